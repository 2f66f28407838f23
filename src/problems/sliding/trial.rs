//! Ending a search once better tables would pay.

use crate::{Budget, Heuristic, Result, Stop};

/// An iteration takes about six times the work of the one before. So a trial that ends when this many times the last
/// one would pass its length is as likely to end early as late.
const FORESIGHT: u64 = 3;

/// A heuristic that estimates 0, and stops IDA* with [`Stop::States`] after about this many successors. It stops only
/// between iterations. A limit on states would be exact, but would keep the search to one thread.
///
/// Put it first in a [`Max`](crate::heuristic::Max), which counts the look-ups of its first part in each call.
#[derive(Clone, Copy)]
pub(super) struct Trial(pub Option<u64>);

impl Trial {
    /// Takes off the successors of a search.
    pub fn spend(&mut self, generated: u64) {
        self.0 = self.0.map(|left| left.saturating_sub(generated));
    }
}

impl<S, M> Heuristic<S, M, u32> for Trial {
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, _: &S) {}

    #[inline(always)]
    fn estimate(&self, (): &()) -> u32 {
        0
    }

    fn after_iteration(&self, generated: u64, _: &mut Budget) -> Result<()> {
        match self.0 {
            Some(left) if generated.saturating_mul(FORESIGHT) > left => Err(Stop::States.into()),
            _ => Ok(()),
        }
    }
}
