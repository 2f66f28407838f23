//! Ending a search once better tables would pay.

use crate::heuristic::next_iteration_work;
use crate::{Budget, Heuristic, Result, Stop};

/// An iteration on a sliding board is about this many times as large as the one before it.
const BRANCHING_FACTOR: f64 = 6.0;

/// The successors that may be generated before better tables are made, or `None` if there are none to make.
///
/// As a heuristic it estimates 0, and stops IDA* with [`Stop::States`] before an iteration that is expected to need
/// more. A limit on states would be exact, but would keep the search to one thread.
///
/// Put it first in a [`Max`](crate::heuristic::Max). That counts its first part's look-ups in each call, which for
/// the tables would slow the search by a tenth.
#[derive(Clone, Copy)]
pub(super) struct Trial(pub Option<u64>);

impl Trial {
    /// Subtracts the successors that a search has generated.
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
            Some(left) if next_iteration_work(generated, BRANCHING_FACTOR) > left => {
                Err(Stop::States.into())
            }
            _ => Ok(()),
        }
    }
}
