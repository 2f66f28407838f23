//! The forward half of a state graph.

use alloc::vec::Vec;
use core::mem::needs_drop;

use super::edges::EdgeLog;
use crate::control::{Budget, Result};
use crate::engine::driver::{Progress, STEP, accept_start};
use crate::engine::successors::{Successor, Successors};
use crate::problem::{HeapBytes, SearchProblem};
use crate::visited::{Insertion, LOOKAHEAD, StateRegistry, VisitedSet};

/// A breadth-first search that keeps its edges. It does not stand on the nodes of the other searches, whose
/// parents, moves and larger table would double what a state costs.
///
/// ```text
/// states = starts                                        seed
/// for parent in states:                                  step
///     if parent is a goal: note it                       expand
///     else for child in successors(parent):
///         add child to states if it is new               add
///         note the edge from parent to child
/// ```
pub(super) struct Exploration<S, V> {
    pub states: StateRegistry<S, V>,
    pub edges: EdgeLog,
    pub goals: Vec<u32>,
    /// The number of the next state to expand, and that after the last of its layer.
    next_parent: u64,
    layer_end: u64,
    /// Each has the number of its parent.
    successors: Successors<S, u32>,
    heap_bytes: HeapBytes<S>,
}

impl<S, V: VisitedSet<S>> Exploration<S, V> {
    pub fn new(set: V, budget: &Budget) -> Self {
        Self {
            heap_bytes: HeapBytes::new(&set, budget),
            states: StateRegistry::new(set),
            edges: EdgeLog::default(),
            goals: Vec::new(),
            next_parent: 0,
            layer_end: 0,
            successors: Successors::new(),
        }
    }

    pub fn seed(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        starts: impl Iterator<Item = Result<S>>,
        budget: &mut Budget,
    ) -> Result<()> {
        for start in starts {
            let start = accept_start(problem, self.states.set(), start, budget)?;
            let bytes = self.heap_bytes.of(problem, &start);
            if self.states.add(start, budget)?.is_new() {
                budget.charge(bytes).and_then(|()| budget.accept(1))?;
            }
        }
        self.layer_end = self.states.states().end();
        Ok(())
    }

    pub fn step(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let end = self.layer_end.min(self.next_parent + STEP);
        while self.next_parent < end {
            self.expand(problem, budget)?;
            // The successors of several parents wait together, so that their cache misses overlap. States that own
            // memory do not, since they would overflow the allocator's cache.
            if needs_drop::<S>()
                || self.successors.items.len() >= LOOKAHEAD
                || self.next_parent == end
            {
                self.add(problem, budget)?;
            }
        }
        if end < self.layer_end {
            return Ok(Progress::Partway);
        }
        self.layer_end = self.states.states().end();
        if self.layer_end == end {
            return Ok(Progress::Exhausted);
        }
        budget.stats.depth += 1;
        Ok(Progress::Milestone)
    }

    /// Gathers the successors of the next state. It asks for all of them, since a move that another search could
    /// skip, such as the one that undoes the last, is an edge too.
    #[inline(always)]
    fn expand(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { states, successors, heap_bytes, .. } = self;
        let (parent, edge) = (&states.states()[self.next_parent], self.next_parent as u32);
        self.next_parent += 1;
        budget.tick()?;
        if problem.is_goal(parent) {
            return budget.push(&mut self.goals, edge);
        }
        budget.check_cancel()?;
        budget.stats.expanded += 1;
        problem.successors(parent, |_, state| match states.set().token(&state) {
            Ok(token) => {
                states.set().prefetch(token);
                let bytes = heap_bytes.of(problem, &state);
                successors.push(Successor { token, state, edge }, bytes, budget);
            }
            Err(error) => successors.fail(error),
        });
        successors.check()
    }

    #[inline(always)]
    fn add(&mut self, problem: &impl SearchProblem<State = S>, budget: &mut Budget) -> Result<()> {
        budget.stats.generated += self.successors.items.len() as u64;
        for Successor { token, state, edge: parent } in self.successors.items.drain() {
            let bytes = self.heap_bytes.of(problem, &state);
            let child = match self.states.add_by_token(token, state, budget)? {
                Insertion::New(child) => {
                    budget.check_depth(budget.stats.depth + 1)?;
                    budget.accept(1).map(|()| child)?
                }
                Insertion::Seen(child) => {
                    budget.release(bytes);
                    child
                }
            };
            self.edges.add(parent, child as u32, budget)?;
        }
        Ok(())
    }
}
