//! The threads of IDA*.

use super::batches::Batches;
use crate::control::{Budget, Result};
use crate::engine::layered::OneThread;
use crate::heuristic::Heuristic;
use crate::problem::Weighted;

/// How many threads an [`IdaStar`](crate::IdaStar) uses. It asks for `Send + Sync` only after `.threads(n)`.
pub trait IdaStarThreading<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> {
    #[doc(hidden)]
    type Team: Team<P, H>;

    #[doc(hidden)]
    fn team(&self, budget: &Budget) -> Result<Self::Team>;
}

/// The threads of one search.
pub trait Team<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> {
    fn has_helpers(&self) -> bool {
        false
    }

    /// Does some of the work that waits in `top`. It is called only if there are helpers.
    fn descend(
        &mut self,
        _top: &mut Batches<P, H::Memo>,
        _: &P,
        _: &H,
        _: &mut Budget,
    ) -> Result<()> {
        Ok(())
    }

    /// Frees what the threads hold. The caller releases it from the budget.
    fn dismiss(&mut self) {}
}

impl<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> IdaStarThreading<P, H> for OneThread {
    type Team = Self;

    fn team(&self, _: &Budget) -> Result<Self> {
        Ok(Self)
    }
}

impl<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> Team<P, H> for OneThread {}
