//! The priority of weighted A*, and what the engine needs to go on after a goal under it.

use super::{BestFirst, Priority, Status};
use crate::control::{Budget, Result};
use crate::heuristic::{Heuristic, remaining};
use crate::problem::{Cost, Weighted};
use crate::visited::VisitedSet;

/// `g / factor + h`. That is the order of `g + factor * h`, but it overflows no sooner than `g + h`, and
/// an infinite factor gives greedy search.
#[derive(Clone, Copy)]
pub(crate) struct Inflated<C> {
    pub factor: f64,
    /// States that cannot lead to a path below the best so far, or within the limit, are not queued.
    pub best: Option<C>,
    pub max_cost: Option<C>,
}

impl<C: Cost> Priority<C> for Inflated<C> {
    const IS_INFLATED: bool = true;

    #[inline(always)]
    fn admits(&self, g: C, h: C) -> bool {
        g.checked_add(h).is_none_or(|f| {
            self.best.is_none_or(|best| f.is_below(best))
                && self.max_cost.is_none_or(|most| !most.is_below(f))
        })
    }

    #[inline(always)]
    fn of(&self, g: C, h: C) -> Option<C> {
        g.checked_add(h).and(g.divided_by(self.factor).checked_add(h))
    }
}

fn least<C: Cost>(a: Option<C>, b: Option<C>) -> Option<C> {
    a.into_iter().chain(b).reduce(|a, b| if b < a { b } else { a })
}

impl<P: Weighted, V: VisitedSet<P::State>, Memo> BestFirst<P, V, Memo> {
    /// The `g + h` of a state, unless it is a dead end or that overflows.
    #[inline]
    fn total(
        &self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        id: u64,
    ) -> Option<P::Cost> {
        self.tree.cost(id).checked_add(remaining(heuristic, &self.tree.nodes[id].memo).ok()??)
    }

    #[inline]
    pub(super) fn note_unrelaxed(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        id: u64,
    ) {
        self.unrelaxed = least(self.unrelaxed, self.total(heuristic, id));
    }

    /// The least `g + h` of the states that are not fully expanded, if there are any. Some best path goes
    /// through one of them at its true cost, so this is a lower bound, whatever the order was.
    pub fn least_total(
        &self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
    ) -> Option<P::Cost> {
        let waiting = self.tree.nodes.ids().filter(|&id| !self.tree.is_closed(id));
        waiting.map(|id| self.total(heuristic, id)).fold(self.unrelaxed, least)
    }

    /// Leaves a goal unexpanded, to be met again if a cheaper way to it turns up.
    pub fn put_back(&mut self, goal: u64) {
        self.tree.nodes[goal].way.status = Status::Open;
    }

    /// Sorts the states that wait by a new priority.
    pub fn reorder(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        priority: &impl Priority<P::Cost>,
        budget: &mut Budget,
    ) -> Result<()> {
        let tree = &self.tree;
        let of = |id: u32| {
            let id = Some(id.into()).filter(|&id| !tree.is_closed(id))?;
            let (g, h) = (tree.cost(id), remaining(heuristic, &tree.nodes[id].memo).ok()??);
            priority.of(g, h).filter(|_| priority.admits(g, h))
        };
        self.fringe.open.reorder(of, budget)
    }
}
