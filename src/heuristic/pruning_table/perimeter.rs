//! The states nearest to the goals, kept whole.

use alloc::vec::Vec;
use core::ops::Range;

use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::problem::{Backward, checked_goals};
use crate::visited::{Registered, StateRegistry, VisitedSet};

/// A breadth-first search from the goals, which grows a layer at a time.
///
/// A filter cannot tell which states are duplicates, since a state that it wrongly claimed would be lost
/// with all behind it. So the filters are filled depth first from the last layer here, which has
/// removed the duplicates and the symmetric states of the first moves.
pub(super) struct Perimeter<S, V> {
    registry: StateRegistry<S, V>,
    /// The number after the last state of each complete layer. Later states belong to the next.
    ends: Vec<u64>,
    /// The states below this number have been expanded.
    expanded: u64,
}

impl<S: Clone, V: VisitedSet<S>> Perimeter<S, V> {
    pub fn new(set: V) -> Self {
        Self { registry: StateRegistry::new(set), ends: Vec::new(), expanded: 0 }
    }

    pub fn states(&self) -> &SegmentedVec<S> {
        self.registry.states()
    }

    pub fn layers(&self) -> u64 {
        self.ends.len() as u64
    }

    pub fn last_layer(&self) -> Range<u64> {
        match self.ends[..] {
            [] => 0..0,
            [end] => 0..end,
            [.., start, end] => start..end,
        }
    }

    /// Whether it holds every state that reaches a goal.
    pub fn is_complete(&self) -> bool {
        self.layers() > 0 && self.last_layer().is_empty()
    }

    /// A lower bound on the moves from `state` to a goal, or `None` if it reaches none.
    pub fn distance(&self, state: &S) -> Option<u64> {
        match self.registry.find(state) {
            Some(id) => Some(self.ends.partition_point(|&end| end <= id) as u64),
            None => (!self.is_complete()).then_some(self.layers()),
        }
    }

    /// Adds a layer, or returns `false` once `budget` holds over `bytes`. After an error, the next call
    /// goes on with the same layer.
    pub fn grow<P: Backward<State = S>>(
        &mut self,
        problem: &P,
        bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        let result = self.add_layer(problem, bytes, budget);
        self.registry.recover().and(result)
    }

    fn add_layer<P: Backward<State = S>>(
        &mut self,
        problem: &P,
        bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        if self.ends.is_empty() {
            for goal in checked_goals(problem) {
                if !self.add(problem, goal?, bytes, budget)? {
                    return Ok(false);
                }
            }
        }
        while self.expanded < self.last_layer().end {
            let (state, mut fits) = (self.states()[self.expanded].clone(), Ok(true));
            problem.predecessors(&state, |previous| {
                if let Ok(true) = fits {
                    fits = self.add(problem, previous, bytes, budget);
                }
            });
            if !fits? {
                return Ok(false);
            }
            self.expanded += 1;
        }
        budget.push(&mut self.ends, self.registry.states().end()).map(|()| true)
    }

    fn add<P: Backward<State = S>>(
        &mut self,
        problem: &P,
        state: S,
        bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        budget.tick()?;
        budget.stats.generated += 1;
        if budget.held() >= bytes {
            return Ok(false);
        }
        let heap_bytes = problem.heap_bytes(&state);
        if let Registered::New(_) = self.registry.add(state, budget)? {
            budget.charge(heap_bytes)?;
        }
        Ok(true)
    }
}
