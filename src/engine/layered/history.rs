//! What a search by batches remembers of how it reached its states.

use alloc::vec::Vec;
use core::ops::Range;

use super::batch::{Batch, Parents};
use super::parent_log::ParentLog;
use super::{Frontier, Paths};
use crate::control::{Budget, Result};
use crate::memory::{SegmentedVec, try_push};
use crate::visited::VisitedSet;

/// It begins at the start of a layer. The states found before then are the nodes of a tree.
pub struct History<M> {
    /// The number of the first state that is expanded in a batch, and of the first found in one.
    first_parent: u64,
    first_child: u64,
    /// The move that led to each state from `first_parent` on, kept until the state is expanded.
    pub(super) steps: SegmentedVec<Option<M>>,
    /// It is there if paths are wanted.
    log: Option<ParentLog>,
}

impl<M> History<M> {
    /// `steps` has an entry for each state of `layer`.
    pub(super) fn new(layer: Range<u64>, steps: SegmentedVec<Option<M>>, paths: Paths) -> Self {
        let log = (paths == Paths::Recorded).then(ParentLog::new);
        Self { first_parent: layer.start, first_child: layer.end, steps, log }
    }

    /// The first states of `ids`, as far as they lie side by side, each state with the move that led to it.
    #[inline]
    pub fn parents<'a, S>(
        &'a self,
        states: &'a SegmentedVec<S>,
        ids: Range<u64>,
    ) -> Parents<'a, S, M> {
        let steps = self.steps.run(ids.start - self.first_parent..ids.end - self.first_parent);
        Parents { states: states.run(ids.start..ids.start + steps.len() as u64), steps }
    }

    /// Takes what is left of a batch whose new states are in `frontier`, and empties it.
    #[inline]
    pub fn record<S: Clone>(
        &mut self,
        batch: &mut Batch<S, M>,
        frontier: &mut Frontier<S, impl VisitedSet<S>>,
        budget: &mut Budget,
    ) -> Result<()> {
        if let Some(log) = &mut self.log {
            log.add_batch(batch.ends(), batch.candidates().kept(), budget)?;
        }
        batch.move_kept_steps(&mut self.steps, budget)?;
        frontier.advance(batch.ends().len() as u64, &mut batch.candidates_mut().error);
        batch.clear(budget);
        Ok(())
    }

    pub fn forget_steps_before(&mut self, id: u64, budget: &mut Budget) {
        self.steps.forget_before(id - self.first_parent, budget, |_| 0);
    }

    /// The node of the tree that led to state `id`, and which successor to take at each move, last first.
    pub fn ordinals(&self, mut id: u64) -> Result<(usize, Vec<u64>)> {
        let log = self.log.as_ref().expect("paths are recorded if they are wanted");
        let mut ordinals = Vec::new();
        while id >= self.first_child {
            let (parent, ordinal) = log.origin(id - self.first_child);
            try_push(&mut ordinals, ordinal)?;
            id = self.first_parent + parent;
        }
        Ok((id as usize, ordinals))
    }
}
