//! Who expands the batches of a search by layers: one thread, or several.

use core::ops::Range;

use super::batch::BatchSize;
use super::history::History;
use super::{Batch, Frontier};
use crate::control::{Budget, Result};
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Strategy, VisitedSet};

/// Every expander appends the same states in the same order, which is why results do not depend on
/// the number of threads.
pub trait Expander<P: SearchProblem, V: VisitedSet<P::State>> {
    fn threads(&self) -> usize;

    /// Expands the first few of `parents`, and appends the new states to `frontier`.
    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        frontier: &mut Frontier<P::State, V>,
        history: &mut History<P::Move>,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Follows `frontier` to its next layer, and forgets what is no longer needed.
    fn next_layer(
        &mut self,
        problem: &P,
        frontier: &mut Frontier<P::State, V>,
        budget: &mut Budget,
    );

    /// Runs `job` on each item. The problem and the set come as arguments so that the job itself
    /// can be `Sync` when they are not.
    fn for_each<T: Send>(
        &mut self,
        problem: &P,
        set: &V,
        items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &V, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()>;
}

/// One batch at a time, on the calling thread.
pub struct SerialExpander<S, M>(Batch<S, M>);

impl<S, M> SerialExpander<S, M> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(Batch::new())
    }
}

impl<P: SearchProblem, V: VisitedSet<P::State>> Expander<P, V>
    for SerialExpander<P::State, P::Move>
{
    fn threads(&self) -> usize {
        1
    }

    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        frontier: &mut Frontier<P::State, V>,
        history: &mut History<P::Move>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (batch, parents) = (&mut self.0, history.parents(frontier.states(), parents));
        batch.expand::<P, D, V>(
            problem,
            frontier.heap_bytes,
            parents,
            BatchSize::SERIAL,
            budget,
        )?;
        batch.candidates_mut().compute_tokens(frontier.set(), budget)?;
        frontier.insert_all(problem, batch.candidates_mut(), budget)?;
        history.record(batch, frontier, budget)
    }

    fn next_layer(
        &mut self,
        problem: &P,
        frontier: &mut Frontier<P::State, V>,
        budget: &mut Budget,
    ) {
        frontier.forget_old_layers(problem, budget);
    }

    fn for_each<T: Send>(
        &mut self,
        problem: &P,
        set: &V,
        mut items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &V, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        items.try_for_each(|item| job(problem, set, item, budget))
    }
}

/// How many threads a search uses: [`OneThread`], or with the `parallel` feature `Threads`.
///
/// Builders carry it as a type, so that `Send + Sync` is asked of a problem only after
/// `.threads(n)`. It cannot be implemented outside this crate.
pub trait Threading<P: SearchProblem, V: Strategy<P>>: Sealed {
    #[doc(hidden)]
    type Expander: Expander<P, V::Set>;

    #[doc(hidden)]
    fn expander(&self, problem: &P, strategy: &V) -> Result<Self::Expander>;
}

pub trait Sealed {}

impl Sealed for OneThread {}

#[cfg(feature = "parallel")]
impl Sealed for Threads {}

/// The default [`Threading`]: all work is done on the calling thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OneThread;

impl<P: SearchProblem, V: Strategy<P>> Threading<P, V> for OneThread {
    type Expander = SerialExpander<P::State, P::Move>;

    #[inline]
    fn expander(&self, _: &P, _: &V) -> Result<Self::Expander> {
        Ok(SerialExpander::new())
    }
}

/// The [`Threading`] of a builder after `.threads(n)`.
#[cfg(feature = "parallel")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Threads(pub(crate) usize);

#[cfg(feature = "parallel")]
impl<P, V> Threading<P, V> for Threads
where
    P: SearchProblem<State: Send + Sync, Move: Send + Sync> + Sync,
    V: Strategy<P, Set: Send + Sync>,
{
    type Expander = super::sharded::ShardedExpander<P::State, P::Move, V::Set>;

    fn expander(&self, problem: &P, strategy: &V) -> Result<Self::Expander> {
        super::sharded::ShardedExpander::new(self.0, || strategy.new_set(problem))
    }
}
