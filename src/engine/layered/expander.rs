//! Who does the work of a search by layers: one thread, or several.

use core::ops::Range;

use super::serial::SerialExpander;
use super::{Batch, Frontier};
use crate::control::{Budget, Result};
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Strategy, VisitedSet};

/// The visited set and the threads of one search. Every team appends the same states in the same
/// order, which is why results do not depend on the number of threads.
pub trait Team<P: SearchProblem> {
    type Set: VisitedSet<P::State>;

    /// Whether the visited set reads the frontier's states, which must then be kept for it.
    fn reads_frontier(&self) -> bool;

    fn threads(&self) -> usize;

    /// A set, for its tokens and its indexer.
    fn set(&self) -> &Self::Set;

    /// Appends those of a batch of starts that are new.
    fn admit(
        &mut self,
        problem: &P,
        starts: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Expands the first few of `parents`, appends the new states, and returns how many it took.
    fn grow<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        batch: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<u64>;

    /// Tells that a layer is complete.
    fn end_layer(&mut self, _problem: &P, _budget: &mut Budget) {}

    /// Runs `job` on each item. The problem and the set come as arguments so that the job itself
    /// can be `Sync` when they are not.
    fn for_each<T: Send>(
        &self,
        problem: &P,
        items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &Self::Set, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()>;

    /// Hands reusable tables back to the searcher.
    fn exchange(&mut self, spares: &mut crate::memory::Spares);
}

/// How many threads a search uses: [`OneThread`], or with the `parallel` feature `Threads`.
///
/// Builders carry it as a type, so that `Send + Sync` is asked of a problem only after
/// `.threads(n)`. It cannot be implemented outside this crate.
pub trait Threading<P: SearchProblem, V: Strategy<P>>: Sealed {
    #[doc(hidden)]
    type Team: Team<P, Set = V::Set>;

    #[doc(hidden)]
    fn team(&self, problem: &P, strategy: &V) -> Result<Self::Team>;
}

pub trait Sealed {}

impl Sealed for OneThread {}
#[cfg(feature = "parallel")]
impl Sealed for Threads {}

/// The default [`Threading`]: all work is done on the calling thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OneThread;

impl<P: SearchProblem, V: Strategy<P>> Threading<P, V> for OneThread {
    type Team = SerialExpander<V::Set>;

    #[inline]
    fn team(&self, problem: &P, strategy: &V) -> Result<Self::Team> {
        strategy.new_set(problem).map(SerialExpander::new)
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
    type Team = super::sharded::ShardedExpander<P::State, P::Move, V::Set>;

    fn team(&self, problem: &P, strategy: &V) -> Result<Self::Team> {
        super::sharded::ShardedExpander::new(self.0, || strategy.new_set(problem))
    }
}
