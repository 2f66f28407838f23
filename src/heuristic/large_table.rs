//! A table for a pattern database of the user's own.

use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::control::{Budget, Error, Result};
use crate::memory::{Zeroable, Zeroed, cpu};

/// The integers that a [`LargeTable`] can hold: `u8`, `u32` and `u64`. The trait is sealed.
pub trait TableEntry: Copy + Zeroable {}

impl TableEntry for u8 {}
impl TableEntry for u32 {}
impl TableEntry for u64 {}

/// A slice of integers that is read at random and is too large for the processor's caches, such as the move table of a
/// pattern database.
///
/// Unlike a `Vec`, it starts on a cache line and asks Linux for huge pages, so that a look-up seldom misses the TLB.
///
/// ```
/// use state_space_search::heuristic::LargeTable;
/// use state_space_search::{Budget, Limits};
///
/// let mut budget = Budget::new(&Limits::new().memory(1 << 20));
/// let mut next = LargeTable::<u32>::zeroed(1000, &mut budget)?;
/// next[7] = 8;
/// next.prefetch(7);
/// assert_eq!(next[6..9], [0, 8, 0]);
/// assert_eq!(budget.held(), next.bytes());
/// assert!(LargeTable::<u32>::zeroed(1 << 20, &mut budget).is_err());
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Default)]
pub struct LargeTable<T>(Zeroed<T>);

impl<T: TableEntry> LargeTable<T> {
    /// A table of `len` zeros, whose memory is charged to `budget`.
    ///
    /// # Errors
    ///
    /// [`Stop::Memory`](crate::Stop::Memory) at the limit, and [`OutOfMemory`](crate::ErrorKind::OutOfMemory) if the
    /// allocator refuses.
    pub fn zeroed(len: usize, budget: &mut Budget) -> Result<Self> {
        let (mut entries, len) = (Zeroed::default(), len as u64);
        // No machine has this much memory, and `reset` multiplies the length.
        if len > u64::MAX / 4 {
            return Err(Error::allocation(len.saturating_mul(size_of::<T>() as u64)));
        }
        entries.reset(len, len, budget)?;
        Ok(Self(entries))
    }

    /// The bytes that were charged for the table. [Release](Budget::release) them if the budget outlives it.
    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    /// Starts loading the entry at `index` into the processor's cache. Any index is harmless, so it checks no bounds.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        cpu::prefetch(self.0.as_ptr().wrapping_add(index));
    }
}

impl<T> Deref for LargeTable<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for LargeTable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> fmt::Debug for LargeTable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LargeTable").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Limits};

    #[test]
    fn a_table_of_any_length_is_zeroed_or_refused() {
        let zeroed = |len| LargeTable::<u64>::zeroed(len, &mut Budget::new(&Limits::new()));
        for len in [0, 1, 1 << 20] {
            let table = zeroed(len).unwrap();
            table.prefetch(usize::MAX);
            assert!(table.len() == len && table.iter().all(|&entry| entry == 0));
        }
        for len in [usize::MAX / 8, usize::MAX / 4, usize::MAX] {
            assert_eq!(zeroed(len).unwrap_err().kind(), ErrorKind::OutOfMemory);
        }
    }
}
