//! The queue of a breadth-first search, and the way back from any state in it.

use core::ops::Range;

use super::batch::{Batch, PARENTS, Parents};
use super::parent_log::ParentLog;
use crate::control::{Budget, Error, Result};
use crate::memory::SegmentedVec;
use crate::problem::{Direction, SearchProblem};

/// Whether paths will be asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    Recorded,
    Unneeded,
}

/// States in the order they were found, each numbered by its place in that order.
pub struct Frontier<S, M> {
    pub states: SegmentedVec<S>,
    /// The move that led to each state, kept only until the state is expanded.
    pub steps: SegmentedVec<Option<M>>,
    pub trail: Option<ParentLog<S>>,
}

impl<S: Clone, M> Frontier<S, M> {
    pub fn new(paths: Paths) -> Self {
        let trail = (paths == Paths::Recorded).then(ParentLog::new);
        Self { states: SegmentedVec::new(), steps: SegmentedVec::new(), trail }
    }

    /// As long a start of `ids` as one batch can take, each state with the move that led to it.
    #[inline]
    pub fn parents(&self, ids: Range<u64>) -> Parents<'_, S, M> {
        let ids = ids.start..ids.end.min(ids.start + PARENTS as u64);
        let (states, steps) = (self.states.run(ids.clone()), self.steps.run(ids));
        let len = states.len().min(steps.len());
        Parents { states: &states[..len], steps: &steps[..len] }
    }

    /// Takes what is left of a batch whose new states have been appended, and empties it.
    #[inline]
    pub fn finish(&mut self, batch: &mut Batch<S, M>, budget: &mut Budget) -> Result<()> {
        if let Some(trail) = self.trail.as_mut().filter(|_| !batch.ends.is_empty()) {
            trail.add_batch(batch, budget)?;
        }
        let steps = &mut batch.steps[..];
        self.steps.extend(&batch.kept, move |&place| steps[place as usize].take(), budget)?;
        batch.clear(budget);
        Ok(())
    }
}

/// The neighbour that the search met in this place, asked for in the same way again.
pub fn nth_neighbour<P: SearchProblem, D: Direction<P>>(
    problem: &P,
    state: &P::State,
    last: Option<&P::Move>,
    ordinal: u32,
) -> Result<(Option<P::Move>, P::State)> {
    let (mut place, mut wanted) = (0u64, None);
    D::neighbours(problem, state, last, |step, next| {
        if place == u64::from(ordinal) {
            wanted = Some((step, next));
        }
        place += 1;
    });
    wanted.ok_or_else(Error::unrepeatable)
}
