//! How a problem is described: [`SearchProblem`], and the small traits that add to it.

pub(crate) mod closures;
pub(crate) mod cost;
mod direction;
mod emit;
pub(crate) mod fn_mut;
mod forward;
mod goals;
mod heap_bytes;
pub(crate) mod hooks;

use alloc::string::String;

use crate::control::Result;

pub use closures::FnProblem;
pub use cost::Cost;
pub(crate) use cost::{MaxCost, Term, allow_overflow, checked_cost, checked_score};
pub(crate) use direction::{Backwards, Direction, Forwards, successors_of};
pub use emit::Emit;
pub use forward::UnitCost;
pub(crate) use goals::{checked_goals, unlisted_goal};
pub(crate) use heap_bytes::{HeapBytes, estimate_by_hash};

/// What this crate's own problem types tell the engines at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Hints {
    /// Whether a search may drop its moves, and ask for the successors again to find them.
    pub(crate) can_replay: bool,
    /// Whether the last move can change the successors. If not, they are asked for in one place only, where the
    /// compiler then inlines them.
    pub(crate) uses_last_move: bool,
}

/// The rules and the goal of a problem. Starts go to the search, so one problem serves many
/// queries.
///
/// A search takes a problem by value, by reference, or in an `Rc` or an `Arc`. For one in a `Box`, pass
/// `&*boxed` or `Arc::from(boxed)`.
///
/// ```
/// use state_space_search::{Bfs, SearchProblem};
///
/// /// Reach a number by adding one and doubling.
/// struct Reach(u32);
///
/// impl SearchProblem for Reach {
///     type State = u32;
///     type Move = &'static str;
///
///     fn successors(&self, &n: &u32, mut emit: impl FnMut(&'static str, u32)) {
///         emit("add 1", n + 1);
///         emit("double", n * 2);
///     }
///
///     fn is_goal(&self, &n: &u32) -> bool {
///         n == self.0
///     }
/// }
///
/// let path = Bfs::new(Reach(10)).solve(2)?.into_result()?.expect("10 can be reached");
/// assert_eq!(path.moves(), ["double", "add 1", "double"]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not describe a search problem",
    note = "implement `SearchProblem` for it, or make one from closures with `FnProblem::new`"
)]
pub trait SearchProblem {
    /// A position. Small `Copy` states, such as a packed integer, are the fastest.
    type State: Clone;

    /// The name of a move, as a [`Path`](crate::Path) reports it; `()` if none is needed.
    type Move;

    /// Only this crate can name the type, and so change the value.
    #[doc(hidden)]
    const HINTS: Hints = Hints { can_replay: true, uses_last_move: true };

    /// Calls `emit` with each move from `state` and the state it leads to.
    ///
    /// A state must have finitely many, since no limit can interrupt this call. The space itself may
    /// be endless.
    ///
    /// A search may ask about a state again, and must then get the same moves. They may come in any
    /// order, but only a fixed one gives the same path every time, and spares a large
    /// [`Bfs`](crate::Bfs) a second search.
    fn successors(&self, state: &Self::State, emit: impl FnMut(Self::Move, Self::State));

    /// Whether `state` is a goal.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// [`successors`](Self::successors) of a state that `last` has just led to. It may leave out
    /// the move that undoes `last`, which saves a look-up, and no other.
    #[inline(always)]
    fn successors_after(
        &self,
        state: &Self::State,
        last: &Self::Move,
        emit: impl FnMut(Self::Move, Self::State),
    ) {
        let _ = last;
        self.successors(state, emit);
    }

    /// [`successors_after`](Self::successors_after) as a search by layers asks for them, which can
    /// spare more. Where moves commute, this saves most of the work.
    ///
    /// Call the state before `last` the parent. A move may be left out if it leads to the parent,
    /// to a successor of the parent, or to a successor of a state that the parent emits before
    /// `state`. The search has seen all of those by now, so the path found stays the same. The
    /// usual rule is to skip a move that is listed before `last` and has nothing to do with it.
    #[inline(always)]
    fn successors_pruned(
        &self,
        state: &Self::State,
        last: &Self::Move,
        emit: impl FnMut(Self::Move, Self::State),
    ) {
        self.successors_after(state, last, emit);
    }

    /// Rules out sequences of moves, such as two turns of one face of a cube. It is one transition of
    /// a finite automaton: `history` is 0 at a start, and sums up the moves since. The answer is the
    /// history after `step`, or `None` if `step` may not come now.
    ///
    /// For each sequence that is ruled out, one that is allowed must lead from the same state to the
    /// same state, with no more moves and no greater cost.
    /// [`Checker::move_automaton`](crate::Checker::move_automaton) tests this.
    ///
    /// Only [`IdaStar`](crate::IdaStar) and the filling of a `PruningTable` use it. A search that
    /// remembers states does not, because the two ways of pruning together can lose every best path
    /// (Burch and Holte, 2012).
    #[inline(always)]
    fn move_automaton(&self, history: u32, step: &Self::Move) -> Option<u32> {
        let _ = (history, step);
        Some(0)
    }

    /// Rejects a start that does not belong to this problem, such as a board of another size.
    ///
    /// # Errors
    ///
    /// Why the start does not belong, usually as
    /// [`Error::invalid_input`](crate::Error::invalid_input).
    fn check_start(&self, start: &Self::State) -> Result<()> {
        let _ = start;
        Ok(())
    }

    /// Whether `start` is known to reach no goal, as by a parity argument. Such a start is
    /// answered without a search.
    fn is_hopeless(&self, start: &Self::State) -> bool {
        let _ = start;
        false
    }

    /// Whether every move can be undone by one move.
    ///
    /// If so, a search by layers can forget all but the last ones, which saves most of its memory.
    /// A false claim makes it count states twice or never end; [`Checker`](crate::Checker) tests
    /// the claim.
    fn is_reversible(&self) -> bool {
        false
    }

    /// The bytes that `state` owns on the heap, so that the memory limit can count them. Add about
    /// 16 an allocation for the allocator's own use.
    ///
    /// If the state's type owns memory, the default answers "unknown", which is any number from 2^56 up.
    /// [`Limits::memory`](crate::Limits::memory) says what a search does then.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> u64 {
        let _ = state;
        heap_bytes::default_for::<Self::State>()
    }
}

/// A problem whose moves have costs, for [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar)
/// and [`IdaStar`](crate::IdaStar). If every move costs 1, wrap the problem in [`UnitCost`]
/// instead.
#[diagnostic::on_unimplemented(
    message = "this search needs to know what the moves of `{Self}` cost",
    note = "if every move costs 1, pass `UnitCost(problem)`; otherwise implement `Weighted`, or on an `FnProblem` call `.weighted(..)`"
)]
pub trait Weighted: SearchProblem {
    /// Any integer or float type, a `Duration`, a pair, or a [`Cost`] of your own.
    type Cost: Cost;

    /// The cost of `step`, which leads from `from` to `to`. Negative and NaN costs are errors. A move of
    /// infinite cost is never taken, nor is one that costs an integer's `MAX` if the sum overflows.
    fn cost(&self, from: &Self::State, step: &Self::Move, to: &Self::State) -> Self::Cost;

    /// A cost that no move falls below. If it is 1 or more, a search under a heuristic that
    /// [counts moves](crate::heuristic::Unit::Moves) does not have to look for cheaper ones.
    fn least_cost(&self) -> Self::Cost {
        Self::Cost::ZERO
    }
}

/// A problem that can be searched from its goals, for [`Bidirectional`](crate::Bidirectional) and
/// [`DistanceTable`](crate::DistanceTable).
#[diagnostic::on_unimplemented(
    message = "this search starts from the goals, and `{Self}` does not list them",
    note = "implement `Backward`: the list of goals, and unless it is reversible the states that lead to a state; or on an `FnProblem` call `.backward(..)` or `.reversible_to(..)`"
)]
pub trait Backward: SearchProblem {
    /// Every goal, in the same order each time: an array, a `Vec` or any iterator. A listed state that
    /// [`is_goal`](SearchProblem::is_goal) denies is an error of the search.
    fn goals(&self) -> impl IntoIterator<Item = Self::State>;

    /// Calls `emit` with each state that has a move to `state`.
    ///
    /// A problem that [is reversible](SearchProblem::is_reversible) may leave this out, since those
    /// are its successors. If any other problem leaves it out, a search from the goals fails with an error,
    /// also through a problem that wraps it.
    ///
    /// # Panics
    ///
    /// The default does in a problem that is not reversible, unless a search is asking about its first goal
    /// and the `std` feature is on. It has no answer to give, and "none" would pass for a proof.
    fn predecessors(&self, state: &Self::State, mut emit: impl FnMut(Self::State)) {
        if self.is_reversible() {
            self.successors(state, |_, other| emit(other));
        } else {
            goals::predecessors_are_missing();
        }
    }
}

/// A problem with a name, so that a file or a peer of another problem can be refused.
#[diagnostic::on_unimplemented(
    message = "files and clusters need a name for the problem `{Self}`",
    note = "implement `Identity`, with a text that changes whenever the rules or the goal do; or on an `FnProblem` call `.named(..)`"
)]
pub trait Identity {
    /// A text that is the same on every host and in every run, and differs whenever the rules or
    /// the goal differ: `"pancakes 11"`, or a level's map.
    fn identity(&self) -> String;
}

/// Checks each start, and drops those that cannot reach a goal.
pub(crate) fn hopeful_starts<P: SearchProblem>(
    problem: &P,
    starts: impl IntoIterator<Item = P::State>,
) -> impl Iterator<Item = Result<P::State>> {
    checked_starts(problem, starts)
        .filter(|start| !start.as_ref().is_ok_and(|start| problem.is_hopeless(start)))
}

pub(crate) fn checked_starts<P: SearchProblem>(
    problem: &P,
    starts: impl IntoIterator<Item = P::State>,
) -> impl Iterator<Item = Result<P::State>> {
    starts.into_iter().map(|start| problem.check_start(&start).map(|()| start))
}
