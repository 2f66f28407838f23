//! What a search by batches remembers of how it reached its states.

use alloc::vec::Vec;
use core::ops::Range;

use super::batch::{Batch, Parents};
use super::parent_log::ParentLog;
use super::{Frontier, Paths};
use crate::control::{Budget, Result};
use crate::memory::{SegmentedVec, try_push};
use crate::problem::SearchProblem;
use crate::visited::VisitedSet;

/// It begins at the start of a layer. The states found before then are the roots.
pub struct History<S, M> {
    /// The number of the first state that is expanded in a batch, and of the first found in one.
    first_parent: u64,
    first_child: u64,
    /// The move that led to each state from `first_parent` on, kept until the state is expanded.
    steps: SegmentedVec<Option<M>>,
    /// If paths are wanted: the log, and copies of the roots, which the frontier will forget.
    log: Option<ParentLog>,
    roots: SegmentedVec<S>,
}

impl<S: Clone, M> History<S, M> {
    pub fn new<P: SearchProblem<State = S>>(
        problem: &P,
        frontier: &Frontier<S, impl VisitedSet<S>>,
        paths: Paths,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (layer, mut steps, mut roots) =
            (frontier.layer(), SegmentedVec::new(), SegmentedVec::new());
        debug_assert_eq!(frontier.states().ids(), 0..layer.end);
        for id in 0..layer.end {
            budget.tick()?;
            if id >= layer.start {
                steps.push(None, budget)?;
            }
            if paths == Paths::Recorded {
                budget.charge(problem.heap_bytes(&frontier.states()[id]))?;
                roots.push(frontier.states()[id].clone(), budget)?;
            }
        }
        let log = (paths == Paths::Recorded).then(ParentLog::new);
        Ok(Self { first_parent: layer.start, first_child: layer.end, steps, log, roots })
    }

    /// As long a start of `ids` as lies side by side, each state with the move that led to it.
    #[inline]
    pub fn parents<'a>(
        &'a self,
        states: &'a SegmentedVec<S>,
        ids: Range<u64>,
    ) -> Parents<'a, S, M> {
        let steps = self.steps.run(ids.start - self.first_parent..ids.end - self.first_parent);
        Parents { states: states.run(ids.start..ids.start + steps.len() as u64), steps }
    }

    /// Takes what is left of a batch whose new states are in `frontier`, and empties it.
    #[inline]
    pub fn record(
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

    pub fn roots(&self) -> &SegmentedVec<S> {
        &self.roots
    }

    /// The root that led to state `id`, and which successor to take at each move, last first.
    pub fn ordinals(&self, mut id: u64) -> Result<(u64, Vec<u64>)> {
        let log = self.log.as_ref().expect("paths are recorded if they are wanted");
        let mut ordinals = Vec::new();
        while id >= self.first_child {
            let (parent, ordinal) = log.origin(id - self.first_child);
            try_push(&mut ordinals, ordinal)?;
            id = self.first_parent + parent;
        }
        Ok((id, ordinals))
    }
}
