//! The trait, and its two simplest forms.

use core::fmt;

use crate::control::{Budget, Error, Result};
use crate::problem::{Cost, Term, checked_cost};

/// What the estimates of a [`Heuristic`] measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The costs of the problem.
    Cost,
    /// A number of moves, which is a lower bound only if every move costs at least 1.
    ///
    /// A search that meets a cheaper move fails. Such a move may also lie behind states that the estimate has
    /// kept the search from expanding. So before it returns a path, the search goes over the states that cost
    /// less than that path, cheapest first and at most 10,000 of them, within its limits on time and memory. A
    /// cheap move beyond those goes unnoticed. It skips this if the problem's
    /// [`least_cost`](crate::Weighted::least_cost) is 1 or more, as under [`UnitCost`](crate::UnitCost).
    Moves,
}

impl Unit {
    /// The unit of two estimates together.
    pub(crate) const fn or(self, other: Self) -> Self {
        if let Self::Moves = self { self } else { other }
    }

    /// What the cost of a move is to a search under such estimates.
    pub(crate) const fn price(self) -> Term {
        if let Self::Moves = self { Term::CountedPrice } else { Term::Price }
    }
}

/// A lower bound on the cost `C` from a state `S` to a goal, with moves `M`.
///
/// If it never overestimates, the path found is a cheapest one; [`Checker`](crate::Checker) tests
/// this. It need not be consistent. A search keeps a memo with each state, so that the work for a
/// child can start from its parent's.
///
/// ```
/// use state_space_search::{FnProblem, Heuristic, IdaStar, UnitCost};
///
/// /// The number of lamps that are off, kept up to date move by move.
/// struct LampsOff;
///
/// impl Heuristic<u8, u8, u32> for LampsOff {
///     type Memo = u32;
///     fn evaluate(&self, on: &u8) -> u32 { on.count_zeros() }
///     fn update(&self, off: &u32, lamp: &u8, on: &u8) -> u32 {
///         if on >> lamp & 1 == 1 { off - 1 } else { off + 1 }
///     }
///     fn estimate(&self, &off: &u32) -> u32 { off }
/// }
///
/// let lamps = FnProblem::new(|&on: &u8, go| (0..8).for_each(|i| go(i, on ^ 1 << i)), |&on| on == 255);
/// let report = IdaStar::new(UnitCost(lamps)).heuristic(LampsOff).solve(0b0001_0110)?;
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(5));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no heuristic for states `{S}` with costs `{C}`",
    note = "pass a closure to `.heuristic_fn(..)`, or wrap it in `FnHeuristic(..)`",
    note = "an estimate has the type of the problem's costs, which under `UnitCost` is `u32`; `.heuristic_moves(..)` takes `usize`"
)]
pub trait Heuristic<S, M, C> {
    /// What is kept with a state: the estimate itself, or whatever makes the next one cheap.
    type Memo: Clone;

    /// What the estimates measure. A heuristic that wraps another should pass this on.
    const UNIT: Unit = Unit::Cost;

    /// The memo of a state, from scratch.
    fn evaluate(&self, state: &S) -> Self::Memo;

    /// The memo of `child`, which `step` has reached from the state of `parent`.
    #[inline(always)]
    fn update(&self, parent: &Self::Memo, step: &M, child: &S) -> Self::Memo {
        let _ = (parent, step);
        self.evaluate(child)
    }

    /// The estimate. Negative and NaN values are errors. An infinite float is a dead end, and so is an
    /// integer's `MAX` if the sum with it overflows.
    fn estimate(&self, memo: &Self::Memo) -> C;

    /// Whether the state is known to reach no goal, so that the search drops it.
    #[inline(always)]
    fn is_dead_end(&self, memo: &Self::Memo) -> bool {
        let _ = memo;
        false
    }

    /// How many entries an update reads from tables that are too large for the processor's caches.
    ///
    /// If there are any, [`IdaStar`](crate::IdaStar) makes each of these look-ups for many states together, so that
    /// their cache misses overlap. A look-up is a call of [`locate`](Self::locate), then [`prefetch`](Self::prefetch),
    /// then [`read`](Self::read), which pass a `u64` along as a note. A state that one look-up cuts off is spared the
    /// rest. The states that are left get their memos from [`update_from`](Self::update_from). Other searches call
    /// [`update`](Self::update).
    ///
    /// The number may change only between iterations. `locate` and `prefetch` are enough to hide the misses; `read`
    /// and `update_from` save further work. [`Checker::heuristic`](crate::Checker::heuristic) tests these four methods.
    ///
    /// ```
    /// use state_space_search::{Checker, FnProblem, Heuristic, UnitCost, heuristic};
    ///
    /// /// An estimate for each state.
    /// struct Table(Vec<u32>);
    ///
    /// impl Heuristic<usize, (), u32> for Table {
    ///     type Memo = u32;
    ///     fn evaluate(&self, &state: &usize) -> u32 { self.0[state] }
    ///     fn estimate(&self, &entry: &u32) -> u32 { entry }
    ///
    ///     fn look_ups(&self) -> usize { 1 }
    ///     fn locate(&self, _: usize, _: &u32, _: &(), &child: &usize) -> u64 { child as u64 }
    ///     fn prefetch(&self, _: usize, index: &mut u64) { heuristic::prefetch(&self.0[*index as usize]) }
    ///     fn read(&self, _: usize, note: &mut u64, _: &usize) -> Option<u32> {
    ///         let entry = self.0[*note as usize];
    ///         *note = entry.into();
    ///         Some(entry)
    ///     }
    ///     fn update_from(&self, notes: &[u64], _: &u32, _: &(), _: &usize) -> u32 { notes[0] as u32 }
    /// }
    ///
    /// let ring = FnProblem::new(|&n: &usize, go| go((), (n + 1) % 4), |&n| n == 3);
    /// Checker::new(UnitCost(ring), [0], 4)?.heuristic(Table(vec![3, 2, 1, 0]))?;
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    #[inline(always)]
    fn look_ups(&self) -> usize {
        0
    }

    /// Begins one of the [look-ups](Self::look_ups) for `child`, counted from 0. It returns a note of where the
    /// entry is, such as its index.
    #[inline(always)]
    fn locate(&self, look_up: usize, parent: &Self::Memo, step: &M, child: &S) -> u64 {
        let _ = (look_up, parent, step, child);
        0
    }

    /// Passes the entry to [`heuristic::prefetch`](super::prefetch). The fewer instructions it takes, the more of the
    /// loads overlap.
    ///
    /// It is called a few states after `locate`. So if an entry is found through another table, `locate` can
    /// prefetch that table, and this method can read it and change the note.
    #[inline(always)]
    fn prefetch(&self, look_up: usize, note: &mut u64) {
        let _ = (look_up, note);
    }

    /// Reads the entry, which it may keep in the note. It returns a lower bound on the cost that remains from
    /// `child`, which must be at most the child's estimate, or `None` if it has no bound or finds a dead end.
    ///
    /// A child that the bound cuts off is not tested for a dead end. So under a
    /// [`max_cost`](crate::IdaStar::max_cost), a search with no solution may stop at that cost where it could have
    /// proved that there is none.
    #[inline(always)]
    fn read(&self, look_up: usize, note: &mut u64, child: &S) -> Option<C> {
        let _ = (look_up, note, child);
        None
    }

    /// Does what [`update`](Self::update) does. `notes` has the note of each look-up, as `read` left it.
    ///
    /// On several threads, IDA* calls it even if there are no look-ups.
    #[inline(always)]
    fn update_from(&self, notes: &[u64], parent: &Self::Memo, step: &M, child: &S) -> Self::Memo {
        let _ = notes;
        self.update(parent, step, child)
    }

    /// Called by [`IdaStar`](crate::IdaStar) between its iterations, with the number of successors that the
    /// last one generated. A heuristic may improve its tables here, since no older memo is used again.
    ///
    /// # Errors
    ///
    /// An error ends the search. Long work should poll [`Budget::tick`], and pass its error on.
    fn after_iteration(&self, generated: u64, budget: &mut Budget) -> Result<()> {
        let _ = (generated, budget);
        Ok(())
    }
}

impl<S, M, C, H: Heuristic<S, M, C>> Heuristic<S, M, C> for &H {
    type Memo = H::Memo;
    const UNIT: Unit = H::UNIT;

    #[inline(always)]
    fn evaluate(&self, state: &S) -> H::Memo {
        (**self).evaluate(state)
    }

    #[inline(always)]
    fn update(&self, parent: &H::Memo, step: &M, child: &S) -> H::Memo {
        (**self).update(parent, step, child)
    }

    #[inline(always)]
    fn estimate(&self, memo: &H::Memo) -> C {
        (**self).estimate(memo)
    }

    #[inline(always)]
    fn is_dead_end(&self, memo: &H::Memo) -> bool {
        (**self).is_dead_end(memo)
    }

    #[inline(always)]
    fn look_ups(&self) -> usize {
        (**self).look_ups()
    }

    #[inline(always)]
    fn locate(&self, look_up: usize, parent: &H::Memo, step: &M, child: &S) -> u64 {
        (**self).locate(look_up, parent, step, child)
    }

    #[inline(always)]
    fn prefetch(&self, look_up: usize, note: &mut u64) {
        (**self).prefetch(look_up, note);
    }

    #[inline(always)]
    fn read(&self, look_up: usize, note: &mut u64, child: &S) -> Option<C> {
        (**self).read(look_up, note, child)
    }

    #[inline(always)]
    fn update_from(&self, notes: &[u64], parent: &H::Memo, step: &M, child: &S) -> H::Memo {
        (**self).update_from(notes, parent, step, child)
    }

    fn after_iteration(&self, generated: u64, budget: &mut Budget) -> Result<()> {
        (**self).after_iteration(generated, budget)
    }
}

/// Asks the processor to start loading `entry`, for [`Heuristic::prefetch`]. It changes nothing but
/// the speed, and on processors other than x86-64 it does nothing.
#[inline(always)]
pub fn prefetch<T>(entry: &T) {
    crate::memory::cpu::prefetch(entry);
}

/// The checked estimate, or `None` at a dead end.
#[inline(always)]
pub(crate) fn remaining<S, M, C: Cost, H: Heuristic<S, M, C>>(
    heuristic: &H,
    memo: &H::Memo,
) -> Result<Option<C>> {
    if heuristic.is_dead_end(memo) {
        return Ok(None);
    }
    checked_cost(heuristic.estimate(memo), "an estimate")
}

/// What a search makes of a successor.
pub(crate) enum Priced<C> {
    /// The cost of its path, and that plus its estimate.
    Reached {
        g: C,
        f: C,
    },
    /// The move is a wall, or the state a dead end.
    Skipped,
    Overflows,
}

/// Adds up the costs of a state with this `memo`, which a move of this `price` reaches from a state at cost `g`.
#[inline(always)]
pub(crate) fn price_child<S, M, C: Cost, H: Heuristic<S, M, C>>(
    heuristic: &H,
    memo: &H::Memo,
    g: C,
    price: C,
) -> Result<Priced<C>> {
    let g = const { H::UNIT.price() }.add(g, price);
    if g.is_none() && !H::UNIT.price().overflows(price)? {
        return Ok(Priced::Skipped);
    }
    add_estimate(heuristic, memo, g)
}

/// The second half of [`price_child`]. `g` is the cost of the state's path, unless that overflows.
#[inline(always)]
pub(crate) fn add_estimate<S, M, C: Cost, H: Heuristic<S, M, C>>(
    heuristic: &H,
    memo: &H::Memo,
    g: Option<C>,
) -> Result<Priced<C>> {
    if heuristic.is_dead_end(memo) {
        return Ok(Priced::Skipped);
    }
    let h = heuristic.estimate(memo);
    match g.and_then(|g| Some((g, Term::Estimate.add(g, h)?))) {
        Some((g, f)) => Ok(Priced::Reached { g, f }),
        None => Ok(if Term::Estimate.overflows(h)? { Priced::Overflows } else { Priced::Skipped }),
    }
}

/// The memo and the estimate of a start. A goal that is called a dead end is the usual sign of a
/// wrong abstraction, which would otherwise pass for a proof.
pub(crate) fn evaluate_start<S, M, C: Cost, H: Heuristic<S, M, C>>(
    is_goal: impl FnOnce(&S) -> bool,
    heuristic: &H,
    start: &S,
) -> Result<(H::Memo, Option<C>)> {
    let memo = heuristic.evaluate(start);
    let estimate = remaining(heuristic, &memo)?;
    if estimate.is_none() && is_goal(start) {
        return Err(Error::goal_is_dead_end());
    }
    Ok((memo, estimate))
}

/// The estimate 0, and the default: with it, A* is Dijkstra's algorithm and IDA* is iterative
/// deepening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoHeuristic;

impl<S, M, C: Cost> Heuristic<S, M, C> for NoHeuristic {
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, _: &S) {}

    #[inline(always)]
    fn estimate(&self, (): &()) -> C {
        C::ZERO
    }
}

/// A function from a state to its estimate, as a [`Heuristic`].
#[derive(Clone, Copy)]
pub struct FnHeuristic<F>(pub F);

impl<S, M, C: Cost, F: Fn(&S) -> C> Heuristic<S, M, C> for FnHeuristic<F> {
    type Memo = C;

    #[inline(always)]
    fn evaluate(&self, state: &S) -> C {
        self.0(state)
    }

    #[inline(always)]
    fn estimate(&self, &estimate: &C) -> C {
        estimate
    }
}

impl<F> fmt::Debug for FnHeuristic<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FnHeuristic").finish_non_exhaustive()
    }
}

/// The [`Heuristic`] of [`heuristic_moves`](crate::AStar::heuristic_moves).
#[derive(Clone, Copy)]
pub struct FnMoves<F>(pub(crate) F);

impl<S, M, C: Cost, F: Fn(&S) -> usize> Heuristic<S, M, C> for FnMoves<F> {
    /// `u32::MAX` is a dead end.
    type Memo = u32;
    const UNIT: Unit = Unit::Moves;

    #[inline(always)]
    fn evaluate(&self, state: &S) -> u32 {
        match self.0(state) {
            usize::MAX => u32::MAX,
            moves => moves.min(u32::MAX as usize - 1) as u32,
        }
    }

    #[inline(always)]
    fn estimate(&self, &moves: &u32) -> C {
        C::from_moves(moves)
    }

    #[inline(always)]
    fn is_dead_end(&self, &moves: &u32) -> bool {
        moves == u32::MAX
    }
}

impl<F> fmt::Debug for FnMoves<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FnMoves").finish_non_exhaustive()
    }
}
