//! A cache of the states met lately, which spares most look-ups on grids and maps.

use core::mem::needs_drop;

use crate::control::{Budget, Result};
use crate::memory::{Buffer, SegmentedVec, Spares};
use crate::visited::VisitedSet;

/// At a search of each size, the cache grows to this many entries. That covers the frontier of a
/// square grid several times over, and stays in the second-level cache.
const SIZES: [(u64, usize); 4] = [(12, 64), (128, 512), (2048, 4096), (1 << 19, 1 << 14)];

/// One state for each value of some bits of the hash, with the cost `C` of a way to it.
///
/// Where short cycles abound, most successors were met a moment ago. Finding one here takes one
/// load, where the hash table takes three that depend on each other. A state that has been pushed
/// out merely goes on to the table.
pub(crate) struct RecentStates<S, C> {
    /// A power of two, or none. Every entry is true: spare ones hold a start.
    entries: Buffer<Entry<S, C>>,
    mask: usize,
    /// The place in [`SIZES`], and the states at which that size is due.
    next_size: usize,
    grows_at: u64,
}

#[derive(Clone)]
struct Entry<S, C> {
    token: u32,
    state: S,
    cost: C,
}

impl<S: Clone, C: Copy> RecentStates<S, C> {
    /// Larger states take too long to copy.
    const SUITS: bool = size_of::<S>() <= 32 && !needs_drop::<S>();

    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: Buffer::new(), mask: 0, next_size: 0, grows_at: SIZES[0].0 }
    }

    /// Whether `state` was met lately, at a cost that `is_as_cheap` accepts. If not, it is noted with
    /// `cost`, and the caller must go on to store it at that cost or less.
    #[inline(always)]
    pub fn has_met(
        &mut self,
        set: &impl VisitedSet<S>,
        token: u64,
        state: &S,
        cost: C,
        is_as_cheap: impl FnOnce(C) -> bool,
    ) -> bool {
        let at = (token >> 32) as usize & self.mask;
        if const { !Self::SUITS } || at >= self.entries.len() {
            return false;
        }
        let entry = &mut self.entries[at];
        if entry.token == token as u32 && set.same(&entry.state, state) && is_as_cheap(entry.cost) {
            return true;
        }
        *entry = Entry { token: token as u32, state: state.clone(), cost };
        false
    }

    /// Grows if a search of this many states calls for it. A dense set needs no cache.
    #[inline(always)]
    pub fn fit<V: VisitedSet<S>>(
        &mut self,
        set: &V,
        states: &SegmentedVec<S>,
        zero: C,
        budget: &mut Budget,
    ) -> Result<()> {
        if const { Self::SUITS && V::READS_STORED } && states.end() >= self.grows_at {
            return self.grow(set.token(&states[0])?, &states[0], zero, budget);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, token: u64, start: &S, cost: C, budget: &mut Budget) -> Result<()> {
        let len = SIZES[self.next_size].1;
        self.entries.extend_to(
            len,
            Entry { token: token as u32, state: start.clone(), cost },
            budget,
        )?;
        (self.mask, self.next_size) = (len - 1, self.next_size + 1);
        self.grows_at =
            if self.next_size < SIZES.len() { SIZES[self.next_size].0 } else { u64::MAX };
        Ok(())
    }

    /// Must come before the first state or after the last use.
    pub fn exchange(&mut self, spares: &mut Spares) {
        self.entries.exchange(spares);
    }
}
