//! Breadth-first search on flat nodes: all of [`bfs`](crate::bfs), and the start of every
//! [search by layers](super::layered).

use core::mem::needs_drop;
use core::ops::Range;

use super::driver::{End, Progress, STEP};
use super::nodes::{Lookup, Node, NodeMap};
use super::successors::{Successor, Successors};
use crate::control::{Budget, Result};
use crate::problem::{Direction, SearchProblem};
use crate::visited::LOOKAHEAD;

/// A breadth-first search in progress. The nodes are also its queue.
///
/// ```text
/// nodes = starts                                         seed
/// for parent in nodes:                                   step
///     for child in successors(parent):                   expand
///         if child is not in nodes:                      add_new
///             add it, and return it if it is a goal
/// ```
///
/// Without `LIMITS` it checks no limit and keeps no statistics but the depth.
pub(crate) struct BreadthFirst<S, M, L, const LIMITS: bool> {
    pub map: NodeMap<S, M, L>,
    /// The numbers of the current layer's nodes. Those after it are the next layer so far.
    layer: Range<usize>,
    next_parent: usize,
    /// Each has its move and its parent.
    successors: Successors<S, (Option<M>, u32)>,
}

impl<S: Clone, M, L: Lookup<S>, const LIMITS: bool> BreadthFirst<S, M, L, LIMITS> {
    #[inline(always)]
    pub fn new(lookup: L) -> Self {
        Self {
            map: NodeMap::new(lookup),
            layer: 0..0,
            next_parent: 0,
            successors: Successors::new(),
        }
    }

    /// The numbers of the current layer's nodes.
    #[inline(always)]
    pub fn layer(&self) -> Range<usize> {
        self.layer.clone()
    }

    /// How many nodes have been expanded.
    #[inline(always)]
    pub fn expanded(&self) -> usize {
        self.next_parent
    }

    /// Makes `starts` layer 0, and returns the first that is a goal.
    #[inline]
    pub fn seed(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        starts: impl Iterator<Item = Result<S>>,
        mut is_goal: impl FnMut(&S) -> bool,
        budget: &mut Budget,
    ) -> End {
        let (mut goal, heap_bytes) = (None, self.map.lookup.heap_bytes());
        for start in starts {
            let start = start?;
            if LIMITS {
                self.map.check_start(problem, &start, budget)?;
            }
            // After a goal the rest are only checked, so that a bad start is an error anywhere.
            if goal.is_none()
                && let Some(id) = self.map.add_start(start, (), (), budget)?
            {
                let start = &self.map.nodes[id].state;
                if LIMITS {
                    budget.charge(heap_bytes.of(problem, start))?;
                    budget.accept(1)?;
                }
                goal = is_goal(start).then_some(id as u64);
            }
        }
        self.layer = 0..self.map.nodes.len();
        Ok(goal)
    }

    /// Expands up to `quota` nodes of the current layer, and goes on to the next layer if that was all.
    #[inline(always)]
    pub fn step<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        mut is_goal: impl FnMut(&S) -> bool,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let end = self.layer.end.min(self.next_parent + quota.min(STEP) as usize);
        while self.next_parent < end {
            if LIMITS {
                budget.tick()?;
            }
            Self::expand::<P, D>(
                problem,
                &self.map,
                self.next_parent,
                &mut self.successors,
                budget,
            );
            self.next_parent += 1;
            // Past the cache, the successors of several parents wait together. States that own memory
            // do not, since they would overflow the allocator's cache.
            if const { !needs_drop::<S>() }
                && self.map.lookup.only_prefetches(self.map.nodes.len())
                && self.next_parent < end
                && self.successors.items.len() < LOOKAHEAD
            {
                continue;
            }
            if let Some(goal) = self.add_new(problem, &mut is_goal, budget)? {
                budget.stats.depth += 1;
                return Ok(Progress::Goal(goal));
            }
        }
        if self.next_parent < self.layer.end {
            return Ok(Progress::Partway);
        }
        if self.layer.end == self.map.nodes.len() {
            return Ok(Progress::Exhausted);
        }
        self.layer = self.layer.end..self.map.nodes.len();
        budget.stats.depth += 1;
        Ok(Progress::Milestone)
    }

    /// Ends the search, and gives its map.
    pub fn into_map(self, budget: &mut Budget) -> NodeMap<S, M, L> {
        budget.release(self.successors.items.bytes());
        self.map
    }

    /// Lets the search go on after an error, from a count of [`expanded`](Self::expanded) nodes before that.
    #[cfg(feature = "std")]
    pub fn rewind(&mut self, expanded: usize) -> Result<()> {
        drop(self.successors.items.drain());
        (self.next_parent, self.successors.error) = (expanded, None);
        self.map.recover()
    }

    /// Gathers those successors of node `parent` that a peek does not find.
    #[inline]
    fn expand<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        problem: &P,
        map: &NodeMap<S, M, L>,
        parent: usize,
        successors: &mut Successors<S, (Option<M>, u32)>,
        budget: &mut Budget,
    ) {
        let (node, mut generated) = (&map.nodes[parent], 0);
        D::neighbours(
            problem,
            &node.state,
            || node.step.as_ref(),
            #[inline(always)]
            |step, state| {
                generated += 1;
                match map.lookup.token(&state) {
                    Ok(token) if map.peek(token, &state).is_some() => {}
                    Ok(token) => {
                        let bytes =
                            if LIMITS { map.lookup.heap_bytes().of(problem, &state) } else { 0 };
                        successors.push(
                            Successor { token, state, edge: (step, parent as u32) },
                            bytes,
                            budget,
                        );
                    }
                    Err(error) => successors.fail(error),
                }
            },
        );
        if LIMITS {
            budget.stats.expanded += 1;
            budget.stats.generated += generated;
        }
    }

    /// Adds the gathered successors that are new, as far as the first goal. An error among them counts only
    /// if no goal comes before it.
    #[inline(always)]
    fn add_new(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        mut is_goal: impl FnMut(&S) -> bool,
        budget: &mut Budget,
    ) -> End {
        let Self { map, successors, .. } = self;
        map.reserve(successors.items.len(), budget)?;
        for Successor { token, state, edge: (step, parent) } in successors.items.drain() {
            let probe = map.probe(token, &state);
            if probe.id.is_some() {
                if LIMITS {
                    budget.release(map.lookup.heap_bytes().of(problem, &state));
                }
                continue;
            }
            if LIMITS {
                budget.check_depth(budget.stats.depth + 1)?;
                budget.accept(1)?;
                budget.tick()?;
            }
            let is_goal = is_goal(&state);
            let id =
                map.add(probe, token, Node { state, parent, step, data: (), status: () }, budget)?;
            if is_goal {
                return Ok(Some(id as u64));
            }
        }
        successors.check().map(|()| None)
    }
}
