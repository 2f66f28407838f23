//! When a builder's search begins with an opening: a short loop on flat nodes like those of the
//! closure functions, which hands its states over to the engine if they become many.
//!
//! Most searches end within it, and so never pay for what the engines do to hold large ones.

use core::mem::needs_drop;

use crate::control::Budget;
use crate::visited::VisitedSet;

/// An opening holds at most about 65,000 states and the successors of one, which is under a third of this.
const AMPLE_BYTES: u64 = 64 << 20;

/// An opening takes all starts before it looks at its size, so they must be a small part of what it may hold.
const MAX_STARTS: usize = 256;

/// Whether an opening may copy such values, and reserve room for tens of thousands of them.
pub(crate) const fn is_light<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 64
}

/// Whether to compile an opening that hashes.
pub(crate) const fn can_open<S, V: VisitedSet<S>>() -> bool {
    V::READS_STORED && is_light::<S>()
}

/// Whether to run it. The states are held twice while they are handed over, so memory must be ample.
#[inline(always)]
pub(crate) fn should_open(starts: &impl Iterator, budget: &Budget) -> bool {
    matches!(starts.size_hint(), (_, Some(..MAX_STARTS))) && budget.room() >= AMPLE_BYTES
}
