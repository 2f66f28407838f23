//! The team of one thread.

use core::ops::Range;

use super::{Batch, Fill, Frontier, Team};
use crate::control::{Budget, Result};
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Internal, VisitedSet};

/// One set, whose store of states is the frontier itself.
pub struct SerialExpander<V>(pub V);

impl<V> SerialExpander<V> {
    #[inline]
    pub fn new<S>(mut set: V) -> Self
    where
        V: VisitedSet<S>,
    {
        set.waive_slots(Internal);
        Self(set)
    }
}

impl<P: SearchProblem, V: VisitedSet<P::State>> Team<P> for SerialExpander<V> {
    type Set = V;

    fn reads_frontier(&self) -> bool {
        V::READS_STORED
    }

    fn threads(&self) -> usize {
        1
    }

    fn set(&self) -> &V {
        &self.0
    }

    fn admit(
        &mut self,
        _: &P,
        starts: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<()> {
        starts.sift_into(&mut self.0, &mut frontier.states, budget)?;
        frontier.finish(starts, budget)
    }

    #[inline]
    fn grow<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        batch: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<u64> {
        let taken =
            batch.expand::<P, D>(problem, frontier.parents(parents), Fill::UntilFull, budget)?;
        batch.sift_into(&mut self.0, &mut frontier.states, budget)?;
        frontier.finish(batch, budget)?;
        Ok(taken as u64)
    }

    fn for_each<T: Send>(
        &self,
        problem: &P,
        mut items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &V, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        items.try_for_each(|item| job(problem, &self.0, item, budget))
    }

    fn exchange(&mut self, spares: &mut crate::memory::Spares) {
        self.0.exchange(Internal, spares);
    }
}
