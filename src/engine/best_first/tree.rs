//! The states that a best-first search has reached, and the cheapest known ways to them.

use alloc::vec::Vec;

use crate::control::{Budget, Error, Path, Result};
use crate::engine::CostedPath;
use crate::engine::replay::move_to;
use crate::memory::{SegmentedVec, Spares, try_with_capacity};
use crate::problem::{Cost, Weighted};
use crate::visited::{StateRegistry, VisitedSet};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    /// It waits for its first expansion, or is a dead end.
    Open,
    Closed,
    /// A cheaper way to it has turned up since it was expanded.
    Reopened,
}

/// The cheapest known way to a state. A start is its own parent. It is packed, since the status
/// would otherwise take as much room as a cost.
#[repr(C, packed)]
pub(crate) struct Way<C> {
    pub cost: C,
    pub parent: u32,
    pub status: Status,
}

pub(crate) struct Node<C, Memo> {
    pub way: Way<C>,
    pub memo: Memo,
}

pub(crate) struct SearchTree<S, C, V, Memo = ()> {
    pub registry: StateRegistry<S, V>,
    /// By the number of each state.
    pub nodes: SegmentedVec<Node<C, Memo>>,
}

impl<S: Clone, C: Cost, V: VisitedSet<S>, Memo> SearchTree<S, C, V, Memo> {
    #[inline(always)]
    pub fn cost(&self, id: u64) -> C {
        self.nodes[id].way.cost
    }

    /// The parent of a state that is not a start.
    #[inline]
    fn parent(&self, id: u64) -> Option<u64> {
        Some(self.nodes[id].way.parent as u64).filter(|&parent| parent != id)
    }

    fn depth(&self, mut id: u64) -> usize {
        let mut moves = 0;
        while let Some(parent) = self.parent(id) {
            (id, moves) = (parent, moves + 1);
        }
        moves
    }

    /// The path to state `id`, replayed from its start.
    pub fn path<P: Weighted<State = S, Cost = C>>(
        &self,
        problem: &P,
        mut id: u64,
    ) -> Result<CostedPath<P>> {
        let (depth, states) = (self.depth(id), self.registry.states());
        // The states are listed first, and then each is replaced by the one that a real move leads to.
        let mut route: Vec<S> = try_with_capacity(depth + 1)?;
        for _ in 0..=depth {
            route.push(states[id].clone());
            id = self.nodes[id].way.parent.into();
        }
        route.reverse();
        let mut moves = try_with_capacity(depth)?;
        for at in 0..depth {
            let cost = |step: &_, to: &_| problem.cost(&route[at], step, to);
            let (step, next) =
                move_to(problem, self.registry.set(), &route[at], &route[at + 1], cost)?;
            route[at + 1] = next;
            moves.push(step);
        }
        priced(problem, Path::from_parts(route, moves, ()))
    }

    /// The path to state `id`, whose moves are taken out of `recorded`.
    pub fn take_path<P: Weighted<State = S, Cost = C>>(
        &self,
        problem: &P,
        recorded: &mut Recorded<P::Move>,
        mut id: u64,
    ) -> Result<CostedPath<P>> {
        let depth = self.depth(id);
        let (mut states, mut moves) = (try_with_capacity(depth + 1)?, try_with_capacity(depth)?);
        loop {
            states.push(self.registry.states()[id].clone());
            let Some(step) = recorded.0[id].take() else { break };
            moves.push(step);
            id = self.nodes[id].way.parent as u64;
        }
        priced(problem, Path::from_goal_back(states, moves, ()))
    }
}

/// Adds up the cost anew, since an ancestor may have become cheaper after the search passed it.
fn priced<P: Weighted>(problem: &P, path: Path<P::State, P::Move, ()>) -> Result<CostedPath<P>> {
    let (states, moves, mut total, mut at) = (path.states(), path.moves(), P::Cost::ZERO, 0);
    while at < moves.len() {
        let Some(sum) = total.checked_add(problem.cost(&states[at], &moves[at], &states[at + 1]))
        else {
            return Err(Error::cost_overflow());
        };
        (total, at) = (sum, at + 1);
    }
    Ok(path.with_cost(total))
}

/// What becomes of the move that has led to a state.
pub(crate) trait MoveLog<M> {
    /// What the state's entry in the open list keeps of it.
    type Last: Default;

    /// Takes the move to a new state, which is `None` for a start.
    fn add(&mut self, step: Option<M>, budget: &mut Budget) -> Result<Self::Last>;

    /// Takes a move that is a cheaper way to state `id`. Under symmetry it may lead to a twin.
    fn replace(&mut self, id: u64, step: M);

    /// The move for [`successors_after`](crate::SearchProblem::successors_after).
    fn last(last: &Self::Last) -> Option<&M>;

    fn exchange(&mut self, _: &mut Spares) {}
}

/// A move is kept only until its state is expanded, and a path is replayed.
pub(crate) struct Replayed;

impl<M> MoveLog<M> for Replayed {
    type Last = Option<M>;

    #[inline(always)]
    fn add(&mut self, step: Option<M>, _: &mut Budget) -> Result<Option<M>> {
        Ok(step)
    }

    #[inline(always)]
    fn replace(&mut self, _: u64, _: M) {}

    #[inline(always)]
    fn last(last: &Option<M>) -> Option<&M> {
        last.as_ref()
    }
}

/// The move to each state is kept for good, so a path needs no second look at any successors.
pub(crate) struct Recorded<M>(pub SegmentedVec<Option<M>>);

impl<M> MoveLog<M> for Recorded<M> {
    type Last = ();

    #[inline(always)]
    fn add(&mut self, step: Option<M>, budget: &mut Budget) -> Result<()> {
        self.0.push(step, budget)
    }

    #[inline(always)]
    fn replace(&mut self, id: u64, step: M) {
        self.0[id] = Some(step);
    }

    #[inline(always)]
    fn last((): &()) -> Option<&M> {
        None
    }
}
