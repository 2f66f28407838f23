//! The states that a best-first search has reached, and the cheapest known ways to them.

use alloc::vec::Vec;

use crate::control::{Budget, Path, Result};
use crate::engine::CostedPath;
use crate::engine::replay::priced;
use crate::memory::{SegmentedVec, try_with_capacity};
use crate::problem::{Cost, Weighted};
use crate::visited::{StateRegistry, VisitedSet};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    /// It waits for its first expansion, or is a dead end.
    Open,
    Closed,
    /// A cheaper way to it has turned up since it was expanded, or a search has paused at it. It
    /// waits to be expanded, and needs no goal test.
    Reopened,
}

impl Status {
    #[inline(always)]
    pub fn on_cheaper_way(self) -> Self {
        if let Self::Open = self { Self::Open } else { Self::Reopened }
    }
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

    /// A search that has stopped may have numbered a state and given it no node.
    pub fn is_closed(&self, id: u64) -> bool {
        self.nodes.get(id).is_some_and(|node| node.way.status == Status::Closed)
    }

    /// The cheapest of the states with the least estimate, leaving out those that have none, and those
    /// that cost more than `max_cost`.
    #[cold]
    pub fn nearest(
        &self,
        max_cost: Option<C>,
        estimate: impl Fn(&Memo) -> Option<C>,
    ) -> Option<u64> {
        let within = self
            .nodes
            .ids()
            .filter(|&id| !max_cost.is_some_and(|most| most.is_below(self.cost(id))));
        let estimated = within.filter_map(|id| Some((id, estimate(&self.nodes[id].memo)?)));
        let nearest = estimated.reduce(|(best, least), (id, own)| {
            let is_nearer =
                own.is_below(least) || !least.is_below(own) && self.cost(id) < self.cost(best);
            if is_nearer { (id, own) } else { (best, least) }
        });
        nearest.map(|(id, _)| id)
    }

    /// The same tree under a type that does not name the heuristic.
    pub fn without_memos(mut self, budget: &mut Budget) -> Result<SearchTree<S, C, V>> {
        let mut nodes = SegmentedVec::new();
        for id in self.nodes.ids() {
            budget.tick()?;
            nodes.push(Node { way: Way { ..self.nodes[id].way }, memo: () }, budget)?;
            self.nodes.forget_before(id + 1, budget, |_| 0);
        }
        Ok(SearchTree { registry: self.registry, nodes })
    }

    /// The parent of a state that is not a start.
    #[inline]
    fn parent(&self, id: u64) -> Option<u64> {
        Some(self.nodes[id].way.parent as u64).filter(|&parent| parent != id)
    }

    /// The states from the start to state `id`.
    fn route(&self, mut id: u64) -> Result<Vec<S>> {
        let (mut len, mut last) = (1, id);
        while let Some(parent) = self.parent(last) {
            (last, len) = (parent, len + 1);
        }
        let mut route = try_with_capacity(len)?;
        for _ in 0..len {
            route.push(self.registry.states()[id].clone());
            id = self.nodes[id].way.parent.into();
        }
        route.reverse();
        Ok(route)
    }

    /// The path to state `id`, replayed from its start. Its cost is added up anew, since an ancestor may
    /// have become cheaper after the search passed it.
    pub fn path<P: Weighted<State = S, Cost = C>>(
        &self,
        problem: &P,
        id: u64,
    ) -> Result<CostedPath<P>> {
        priced(problem, self.registry.set(), self.route(id)?)
    }

    /// The path to state `last`, with its moves taken from `steps` if they are all there.
    pub fn take_path<P: Weighted<State = S, Cost = C>>(
        &self,
        problem: &P,
        last: u64,
        steps: &mut SegmentedVec<Option<P::Move>>,
    ) -> Result<CostedPath<P>> {
        let (route, mut id) = (self.route(last)?, last);
        let mut moves = try_with_capacity(route.len() - 1)?;
        while let Some(parent) = self.parent(id) {
            let Some(step) = steps[id].take() else {
                return priced(problem, self.registry.set(), route);
            };
            moves.push(step);
            id = parent;
        }
        moves.reverse();
        Ok(Path::from_parts(route, moves, self.cost(last)))
    }
}
