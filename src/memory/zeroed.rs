//! Large zero-filled tables.

use core::marker::PhantomData;
use core::sync::atomic::AtomicUsize;

use super::block::Block;
use super::pages::{Advice, HUGE_PAGE, advise};
use crate::control::{Budget, Error, ErrorKind, Result};

/// A plain type, aligned to a cache line at most.
///
/// # Safety
///
/// All-zero bytes must be a valid value, and the type must need no drop.
pub unsafe trait Zeroable {}

// SAFETY: zero is a valid integer.
unsafe impl Zeroable for u8 {}
// SAFETY: as above.
unsafe impl Zeroable for u32 {}
// SAFETY: as above.
unsafe impl Zeroable for u64 {}
// SAFETY: it has the representation of an integer.
unsafe impl Zeroable for AtomicUsize {}

const CACHE_LINE: usize = 64;

/// A table of a dense strategy above this size is refused without trying: a system that
/// overcommits could grant it and kill the process later.
const MAX_DENSE_BYTES: u128 = 1 << 40;

/// Up to a page, writing zeros is quicker than asking the allocator for them.
const WIPED_BYTES: u64 = 4096;

/// A table that will all be used is wiped up to this size. A fresh page that is read before it is written faults twice,
/// which takes a twentieth of a search of 100,000 states. Larger tables get huge pages.
const WIPED_IF_USED_BYTES: u64 = 2 * HUGE_PAGE as u64;

/// A dense table up to this size gets huge pages at once, since it cannot waste more than that.
const EAGER_BYTES: u64 = 16 << 20;

/// A larger one gets them after one write for this many bytes, which bounds what a state can cost.
/// By then, faults on small pages have taken about a twentieth of the time of a search that goes on.
const BYTES_A_WRITE: u64 = 64 << 10;

/// A slice that starts on a cache line and whose pages cost nothing until they are touched.
///
/// `Vec` cannot do this: it has no fallible zeroed allocation, and asking the allocator for the
/// alignment makes it write every page.
pub struct Zeroed<T> {
    block: Block,
    /// Aligned for `T`. `len` valid items lie there, within the block.
    items: *mut T,
    len: usize,
    /// Whether the block came from an earlier query, and so is worth keeping when it is too large.
    is_reused: bool,
    /// The writes until the table gets huge pages, or 0 if it has them.
    writes_left: u64,
    owned: PhantomData<T>,
}

// SAFETY: it owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T> Default for Zeroed<T> {
    #[inline]
    fn default() -> Self {
        let (block, items) = (Block::default(), core::ptr::dangling_mut());
        Self { block, items, len: 0, is_reused: false, writes_left: 0, owned: PhantomData }
    }
}

impl<T: Zeroable> Zeroed<T> {
    /// A table with a place for every index, of which a search may touch very few. Its errors say
    /// what to use instead. Tell it of its use with [`note_writes`](Self::note_writes).
    pub fn dense(len: u64, budget: &mut Budget) -> Result<Self> {
        let (mut table, bytes) = (Self::default(), u128::from(len) * size_of::<T>() as u128);
        refuse_oversized(bytes)?;
        table.allocate(len, WIPED_BYTES, budget).map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => Error::dense_table(bytes, ErrorKind::OutOfMemory),
            _ => error,
        })?;
        if table.bytes() > EAGER_BYTES {
            table.writes_left = table.bytes() / BYTES_A_WRITE;
        }
        table.advise(if table.writes_left > 0 { Advice::Small } else { Advice::Huge });
        Ok(table)
    }

    /// Replaces the table by about `len` zeros and at least `least`, all of which will be used. The
    /// old one is freed first, unless its size will do: wiping is quicker than new pages.
    pub fn reset(&mut self, least: u64, len: u64, budget: &mut Budget) -> Result<()> {
        if !(least.max(len * 3 / 4)..=len * 2).contains(&(self.len as u64)) {
            self.free(budget);
            return self
                .allocate(len, WIPED_IF_USED_BYTES, budget)
                .map(|()| self.advise(Advice::Huge));
        }
        for items in self.chunks_mut(WIPED_BYTES as usize) {
            budget.tick()?;
            // SAFETY: zeros are valid items, and the old ones need no drop.
            unsafe { items.as_mut_ptr().write_bytes(0, items.len()) };
        }
        Ok(())
    }

    /// It writes the zeros itself if they take at most `most_wiped` bytes.
    fn allocate(&mut self, len: u64, most_wiped: u64, budget: &mut Budget) -> Result<()> {
        const { assert!(align_of::<T>() <= CACHE_LINE) };
        debug_assert_eq!(self.len, 0);
        let bytes = Self::bytes_of(len);
        budget.charge(bytes)?;
        if bytes > self.block.size() {
            self.block = Block::default();
        }
        if bytes <= self.block.size().max(most_wiped) {
            self.block.reserve(bytes)?;
            // SAFETY: the block has this many bytes.
            unsafe { self.block.start::<u8>().write_bytes(0, bytes as usize) };
        } else {
            self.block = Block::zeroed(bytes)?;
        }
        // There is a cache line to spare, and the padding is less than that.
        let start = self.block.start::<u8>();
        if len > 0 {
            self.items = start.wrapping_add(start.addr().wrapping_neg() % CACHE_LINE).cast();
        }
        self.len = len as usize;
        Ok(())
    }

    fn advise(&self, advice: Advice) {
        advise(self.items.cast(), self.len * size_of::<T>(), advice);
    }

    /// Counts writes to a [`dense`](Self::dense) table, and gives it huge pages once they pay.
    #[inline]
    pub fn note_writes(&mut self, writes: u64, budget: &Budget) -> Result<()> {
        if self.writes_left > writes {
            self.writes_left -= writes;
        } else if self.writes_left > 0 {
            return self.take_huge_pages(budget);
        }
        Ok(())
    }

    #[cold]
    fn take_huge_pages(&mut self, budget: &Budget) -> Result<()> {
        self.writes_left = 0;
        self.advise(Advice::Huge);
        let (start, bytes) = (self.items.cast::<u8>(), self.len * size_of::<T>());
        for at in (start.addr().wrapping_neg() % HUGE_PAGE..bytes).step_by(HUGE_PAGE) {
            budget.check()?;
            advise(start.wrapping_add(at), HUGE_PAGE.min(bytes - at), Advice::Collapse);
        }
        Ok(())
    }

    fn bytes_of(len: u64) -> u64 {
        let padding = if len > 0 { CACHE_LINE as u64 } else { 0 };
        len.saturating_mul(size_of::<T>() as u64).saturating_add(padding)
    }

    /// What has been charged for it.
    pub fn bytes(&self) -> u64 {
        Self::bytes_of(self.len as u64)
    }

    pub fn free(&mut self, budget: &mut Budget) {
        budget.release(self.bytes());
        (self.items, self.len) = (core::ptr::dangling_mut(), 0);
        if !self.is_reused {
            self.block = Block::default();
        }
    }

    /// Empties the table, and swaps its memory with `other`.
    #[inline]
    pub fn swap_block(&mut self, other: &mut Block) {
        (self.items, self.len) = (core::ptr::dangling_mut(), 0);
        core::mem::swap(&mut self.block, other);
        self.is_reused = self.block.size() > 0;
    }
}

pub fn refuse_oversized(bytes: u128) -> Result<()> {
    if bytes > MAX_DENSE_BYTES {
        return Err(Error::dense_table(bytes, ErrorKind::TooLarge));
    }
    Ok(())
}

impl<T> core::ops::Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` is aligned, and points to `len` values that began as valid zeros.
        unsafe { &*core::ptr::slice_from_raw_parts(self.items, self.len) }
    }
}

impl<T> core::ops::DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { &mut *core::ptr::slice_from_raw_parts_mut(self.items, self.len) }
    }
}

impl<T> core::fmt::Debug for Zeroed<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Zeroed").field("len", &self.len).finish_non_exhaustive()
    }
}
