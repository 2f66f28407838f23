//! The [opening](crate::engine::opening) of a breadth-first search.

use core::ops::Range;

use super::lists::BATCHED_WIDTH;
use crate::control::{Budget, Observer, Path, Result};
use crate::engine::driver::End;
use crate::engine::plain::{Node, NodeMap, take_path};
use crate::memory::Spares;
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::Key;

/// The engine takes over once the next layer is this wide, where its batches pay for the copying. If the layers more than
/// double, it does so as soon as it would begin batches itself, since those hold a wide layer in less memory.
const MAX_WIDTH: u64 = 256;

/// It also takes over shortly before the map would grow fourfold.
const MAX_STATES: u64 = (1 << 14) - MAX_WIDTH;

/// The loop of [`bfs`](crate::bfs), with limits and statistics. It takes about half the time that the layered engine
/// does on a small search, whose time goes to setting up and to passing from one thin layer to the next.
pub(crate) struct LayeredOpening<S, M, K> {
    map: NodeMap<S, M, (), K>,
    /// The numbers of the current layer's states, and of the first of them that is not expanded.
    pub(super) layer: Range<u64>,
    pub(super) next_parent: u64,
}

impl<S: Clone, M, K: Key<S>> LayeredOpening<S, M, K> {
    #[inline(always)]
    pub fn new(key: K) -> Self {
        Self { map: NodeMap::empty(key), layer: 0..0, next_parent: 0 }
    }

    /// Returns the first goal, or none if the search is exhausted or has grown too large to go on here.
    #[inline]
    pub fn run<P: SearchProblem<State = S, Move = M>>(
        &mut self,
        problem: &P,
        starts: impl Iterator<Item = Result<S>>,
        observer: Observer<'_>,
        budget: &mut Budget,
    ) -> End {
        let mut goal = None;
        for start in starts {
            let (start, first) = (start?, self.map.nodes.len());
            budget.tick()?;
            // After a goal the rest are only checked, so that a bad start is an error anywhere.
            if goal.is_none() {
                self.map.add_start(start, (), budget)?;
                goal = self.find_goal(problem, first, 0, budget)?;
            }
        }
        self.layer = 0..self.found();
        while goal.is_none() {
            let width = (2 * (self.layer.end - self.layer.start)).clamp(BATCHED_WIDTH, MAX_WIDTH);
            let most = (self.layer.end + width).min(MAX_STATES);
            while goal.is_none() && self.next_parent < self.layer.end && self.found() < most {
                goal = self.expand(problem, budget)?;
            }
            if goal.is_none() && (self.found() >= most || self.is_exhausted()) {
                break;
            }
            self.layer = self.layer.end..self.found();
            budget.stats.depth += 1;
            if goal.is_none() {
                observer(&budget.stats);
            }
        }
        Ok(goal)
    }

    /// How many states it has found.
    #[inline(always)]
    pub(super) fn found(&self) -> u64 {
        self.map.nodes.len() as u64
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.next_parent == self.found()
    }

    /// Expands the next state, and returns the first goal that this adds.
    #[inline(always)]
    fn expand<P: SearchProblem<State = S, Move = M>>(
        &mut self,
        problem: &P,
        budget: &mut Budget,
    ) -> End {
        budget.tick()?;
        let (first, parent) = (self.map.nodes.len(), self.next_parent as usize);
        let (node, mut generated, mut failure) = (&mut self.map.nodes[parent], 0, None);
        let (from, last) = (node.state.clone(), node.step.take());
        Forwards::neighbours(
            problem,
            &from,
            || last.as_ref(),
            #[inline(always)]
            |step, to| {
                generated += 1;
                self.map.add_successor((parent, step, to), &mut failure, budget);
            },
        );
        self.map.nodes[parent].step = last;
        self.next_parent += 1;
        budget.stats.expanded += 1;
        budget.stats.generated += generated;
        match failure {
            Some(error) => Err(error),
            None => self.find_goal(problem, first, budget.stats.depth + 1, budget),
        }
    }

    /// The first goal among the new states, from number `id` on. Those up to it count against the limits.
    #[inline(always)]
    fn find_goal(
        &self,
        problem: &impl SearchProblem<State = S>,
        mut id: usize,
        depth: u64,
        budget: &mut Budget,
    ) -> End {
        while id < self.map.nodes.len() {
            let state = &self.map.nodes[id].state;
            budget.charge(problem.heap_bytes(state))?;
            budget.tick()?;
            budget.allowance(depth, 1)?;
            budget.accept(1)?;
            if problem.is_goal(state) {
                return Ok(Some(id as u64));
            }
            id += 1;
        }
        Ok(None)
    }

    pub fn take_path(&mut self, goal: u64) -> Result<Path<S, M>> {
        take_path(&mut self.map.nodes, goal as usize, |()| {})
    }

    /// Gives `keep` each state in order, with its parent and the move from there, and frees the map. The states'
    /// heap bytes stay charged.
    pub fn hand_over(
        mut self,
        budget: &mut Budget,
        mut keep: impl FnMut(S, Option<(u32, M)>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        for Node { state, parent, step, .. } in self.map.nodes.drain() {
            budget.tick()?;
            keep(state, step.map(|step| (parent, step)), budget)?;
        }
        budget.release(self.map.bytes());
        Ok(())
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.map.exchange(spares);
    }
}
