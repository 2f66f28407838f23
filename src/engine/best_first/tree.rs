//! The states that a best-first search has reached, and the cheapest known paths to them.

use crate::control::{Budget, Result};
use crate::engine::CostedPath;
use crate::engine::nodes::{Lookup, NodeMap, depth_of, route, take_path};
use crate::engine::replay::priced;
use crate::problem::{Cost, Weighted};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    /// It waits for its first expansion, or is a dead end.
    Open,
    /// A cheaper path to it has turned up since it was expanded. It waits to be expanded again.
    Reopened,
    /// As `Reopened`, but it waits for the next pass of anytime A*.
    Held,
    /// Anytime A* has expanded it, and will not do so again in this pass.
    ClosedForPass,
    Closed,
}

impl Status {
    #[inline(always)]
    pub fn is_in_open_list(self) -> bool {
        matches!(self, Self::Open | Self::Reopened)
    }

    #[inline(always)]
    pub fn is_closed(self) -> bool {
        matches!(self, Self::ClosedForPass | Self::Closed)
    }

    #[inline(always)]
    pub fn on_cheaper_path(self) -> Self {
        match self {
            Self::Closed => Self::Reopened,
            Self::ClosedForPass => Self::Held,
            waiting => waiting,
        }
    }
}

/// What a best-first search knows of a state.
pub(crate) struct Label<C, Memo> {
    /// The cost of the cheapest known path to it.
    pub g: C,
    /// What the heuristic keeps for it.
    pub memo: Memo,
}

pub(crate) type SearchTree<S, M, C, L, Memo = ()> = NodeMap<S, M, L, Label<C, Memo>, Status>;

impl<S: Clone, M, C: Cost, L: Lookup<S>, Memo> SearchTree<S, M, C, L, Memo> {
    #[inline(always)]
    pub fn g(&self, id: usize) -> C {
        self.nodes[id].data.g
    }

    #[inline]
    pub fn is_closed(&self, id: usize) -> bool {
        self.nodes[id].status.is_closed()
    }

    /// The cheapest of the states with the least estimate. It leaves out those that have none, that cost more
    /// than `max_cost`, or that lie past the depth limit.
    #[cold]
    pub fn nearest(
        &self,
        max_cost: Option<C>,
        estimate: impl Fn(&Memo) -> Option<C>,
        budget: &Budget,
    ) -> Option<usize> {
        let mut nearest: Option<(usize, C)> = None;
        for (id, node) in self.nodes.iter().enumerate() {
            let Some(h) = estimate(&node.data.memo) else { continue };
            let is_nearer = nearest.is_none_or(|(best, least)| {
                h.is_below(least) || !least.is_below(h) && node.data.g < self.g(best)
            });
            if is_nearer
                && !max_cost.is_some_and(|most| most.is_below(node.data.g))
                && (!budget.limits_depth()
                    || budget.check_depth(depth_of(&self.nodes, id) as u64).is_ok())
            {
                nearest = Some((id, h));
            }
        }
        nearest.map(|(id, _)| id)
    }

    /// The same tree under a type that does not name the heuristic.
    pub fn without_memos(self, budget: &mut Budget) -> Result<SearchTree<S, M, C, L>> {
        self.map_data(|Label { g, .. }| Label { g, memo: () }, budget)
    }

    /// The path to state `id`, with its moves found again and their costs added up anew.
    #[cold]
    pub fn replay_path<P: Weighted<State = S, Move = M, Cost = C>>(
        &self,
        problem: &P,
        id: usize,
    ) -> Result<CostedPath<P>> {
        priced(problem, &|a, b| self.lookup.same(a, b), route(&self.nodes, id)?)
    }

    /// The path to state `id`. Its moves are taken out of the tree, so a second call replays them.
    #[inline]
    pub fn take_path<P: Weighted<State = S, Move = M, Cost = C>>(
        &mut self,
        problem: &P,
        id: usize,
    ) -> Result<CostedPath<P>> {
        let depth = depth_of(&self.nodes, id);
        match take_path(&mut self.nodes, id, depth)? {
            Some(path) => Ok(path.with_cost(self.g(id))),
            None => self.replay_path(problem, id),
        }
    }
}
