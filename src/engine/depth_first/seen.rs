//! The visited set of a depth-first search.

use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::problem::SearchProblem;
use crate::visited::{Stored, VisitedSet};

/// A set, with copies of its states if it reads them. A dense set needs nothing but its bits.
pub(super) struct Seen<S, V> {
    set: V,
    states: SegmentedVec<S>,
}

impl<S: Clone, V: VisitedSet<S>> Seen<S, V> {
    pub fn new(set: V) -> Self {
        Self { set, states: SegmentedVec::new() }
    }

    #[inline(always)]
    pub fn set(&self) -> &V {
        &self.set
    }

    /// Whether `state` was new.
    #[inline(always)]
    pub fn insert(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        state: &S,
        budget: &mut Budget,
    ) -> Result<bool> {
        let (token, stored) = (self.set.token(state)?, Stored::as_declared::<V>(&self.states));
        self.set.reserve(&[token], stored, budget)?;
        let is_new = self.set.insert(token, state, stored).is_new();
        if is_new && V::READS_STORED {
            budget.charge(problem.heap_bytes(state))?;
            self.states.push(state.clone(), budget)?;
        }
        Ok(is_new)
    }
}
