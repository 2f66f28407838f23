//! What the engine needs to go on from one pass of anytime A* to the next.

use super::{BestFirst, Entry, Priority, Status};
use crate::control::{Budget, Result};
use crate::engine::nodes::Lookup;
use crate::heuristic::{Heuristic, remaining};
use crate::problem::{Cost, Weighted};

fn least<C: Cost>(a: Option<C>, b: Option<C>) -> Option<C> {
    a.into_iter().chain(b).reduce(|a, b| if b < a { b } else { a })
}

impl<P: Weighted, L: Lookup<P::State>, Memo, const LIMITS: bool> BestFirst<P, L, Memo, LIMITS> {
    /// The `g`, `h` and `f` of a state, unless it is a dead end or `f` overflows.
    #[inline]
    fn costs(
        &self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        id: usize,
    ) -> Option<[P::Cost; 3]> {
        let (g, h) = (self.tree.g(id), remaining(heuristic, &self.tree.nodes[id].data.memo).ok()??);
        Some([g, h, g.checked_add(h)?])
    }

    #[inline]
    pub(super) fn note_unrelaxed(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        id: usize,
    ) {
        self.unrelaxed = least(self.unrelaxed, self.costs(heuristic, id).map(|[_, _, f]| f));
    }

    /// The least `f` of the states that are not fully expanded, if there are any. Some best path goes
    /// through one of them at its true cost, so this is a lower bound, whatever the order was.
    pub fn least_total(
        &self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
    ) -> Option<P::Cost> {
        let waiting = (0..self.tree.nodes.len()).filter(|&id| !self.tree.is_closed(id));
        waiting.map(|id| self.costs(heuristic, id).map(|[_, _, f]| f)).fold(self.unrelaxed, least)
    }

    /// Leaves a goal unexpanded, to be met again if a cheaper path to it turns up.
    pub fn put_back(&mut self, goal: usize) {
        self.tree.nodes[goal].status = Status::Open;
    }

    /// Whether any state waits for the next pass.
    pub fn holds_states(&self) -> bool {
        !self.fringe.held.is_empty()
    }

    /// Begins a pass: the states that wait or were held are sorted by a new priority.
    pub fn begin_pass(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        priority: &impl Priority<P::Cost>,
        budget: &mut Budget,
    ) -> Result<()> {
        for node in self.tree.nodes.iter_mut() {
            budget.tick()?;
            node.status = match node.status {
                Status::Held => Status::Reopened,
                Status::ClosedForPass => Status::Closed,
                status => status,
            };
        }
        while let Some(entry) = self.fringe.open.pop() {
            budget.tick().and_then(|()| self.fringe.held.push(entry, budget))?;
        }
        self.fringe.open.rewind();
        for at in 0..self.fringe.held.len() {
            budget.tick()?;
            let (entry, id) = (self.fringe.held[at], self.fringe.held[at].id as usize);
            let costs = self.costs(heuristic, id).filter(|_| !self.tree.is_closed(id));
            if let Some(priority) = costs.and_then(|[g, h, f]| priority.of(g, h, f)) {
                self.fringe.open.push(Entry { priority, ..entry }, budget)?;
            }
        }
        drop(self.fringe.held.drain());
        Ok(())
    }
}
