//! The [opening](crate::engine::opening) of a breadth-first search.

use core::ops::Range;

use crate::control::{Budget, Observer, Path, Result};
use crate::engine::driver::End;
use crate::engine::plain::{Node, NodeMap};
use crate::memory::Spares;
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::Key;

/// The layered engine takes over at a layer this wide, where its batches pay for the copying.
const MAX_WIDTH: usize = 256;

/// It also takes over shortly before the map would grow from half a megabyte to two.
const MAX_STATES: usize = (1 << 14) - 2 * MAX_WIDTH;

/// The loop of [`bfs`](crate::bfs), with limits and statistics. It takes about half the time that the layered engine
/// does on a small search, whose time goes to setting up and to passing from one thin layer to the next.
pub(crate) struct Opening<S, M, K> {
    map: NodeMap<S, M, (), K>,
    /// The numbers of the current layer's states.
    layer: Range<usize>,
}

impl<S: Clone, M, K: Key<S>> Opening<S, M, K> {
    #[inline(always)]
    pub fn new(key: K) -> Self {
        Self { map: NodeMap::empty(key), layer: 0..0 }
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
        self.layer = 0..self.map.nodes.len();
        while goal.is_none() && self.layer.end < MAX_STATES && self.width() < MAX_WIDTH {
            goal = self.expand_layer(problem, budget)?;
            self.layer = self.layer.end..self.map.nodes.len();
            if self.is_exhausted() {
                break;
            }
            budget.stats.depth += 1;
            if goal.is_none() {
                observer(&budget.stats);
            }
        }
        Ok(goal)
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.layer.end - self.layer.start
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.width() == 0
    }

    #[inline(always)]
    fn expand_layer<P: SearchProblem<State = S, Move = M>>(
        &mut self,
        problem: &P,
        budget: &mut Budget,
    ) -> End {
        let (mut parent, mut failure) = (self.layer.start, None);
        while parent < self.layer.end {
            budget.tick()?;
            let (first, node) = (self.map.nodes.len(), &mut self.map.nodes[parent]);
            let (from, last, mut generated) = (node.state.clone(), node.step.take(), 0);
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
            budget.stats.expanded += 1;
            budget.stats.generated += generated;
            if let Some(error) = failure {
                return Err(error);
            }
            let goal = self.find_goal(problem, first, budget.stats.depth + 1, budget)?;
            if goal.is_some() {
                return Ok(goal);
            }
            parent += 1;
        }
        Ok(None)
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
        self.map.take_path(goal as usize, |()| {})
    }

    pub fn layer(&self) -> Range<u64> {
        self.layer.start as u64..self.layer.end as u64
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
