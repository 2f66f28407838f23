//! Large zero-filled tables, and the hints that make random access to them fast.

use alloc::alloc::{Layout, alloc_zeroed, dealloc};
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;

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
unsafe impl Zeroable for u64 {}
// SAFETY: it has the representation of an integer.
unsafe impl Zeroable for AtomicUsize {}

const CACHE_LINE: usize = 64;

/// A table of a dense strategy above this size is refused without trying: a system that
/// overcommits could grant it and kill the process later.
const MAX_DENSE_BYTES: u128 = 1 << 40;

/// A slice that starts on a cache line and whose pages cost nothing until they are touched.
///
/// `Vec` cannot do this: it has no fallible zeroed allocation, and asking the allocator for the
/// alignment makes it write every page.
pub struct Zeroed<T> {
    items: NonNull<T>,
    len: usize,
    allocation: Option<(NonNull<u8>, Layout)>,
}

// SAFETY: it owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    pub fn empty() -> Self {
        Self { items: NonNull::dangling(), len: 0, allocation: None }
    }

    pub fn new(len: u64, budget: &mut Budget) -> Result<Self> {
        const { assert!(align_of::<T>() <= CACHE_LINE) };
        let bytes = len.saturating_mul(size_of::<T>() as u64).saturating_add(CACHE_LINE as u64);
        budget.charge(bytes)?;
        let layout = usize::try_from(bytes).ok().and_then(|size| Layout::array::<u8>(size).ok());
        let layout = layout.ok_or(Error::allocation(bytes))?;
        // SAFETY: the size is at least a cache line, so not zero.
        let start =
            NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(Error::allocation(bytes))?;
        advise_huge_pages(start, layout.size());
        let padding = start.addr().get().wrapping_neg() % CACHE_LINE;
        // SAFETY: the allocation has a cache line to spare, and `padding` is less than that.
        let items = unsafe { start.add(padding) }.cast();
        Ok(Self { items, len: len as usize, allocation: Some((start, layout)) })
    }

    /// [`new`](Self::new) for a table with a place for every index, whose errors say what to use
    /// instead.
    pub fn dense(len: u64, budget: &mut Budget) -> Result<Self> {
        let bytes = u128::from(len) * size_of::<T>() as u128;
        refuse_oversized(bytes)?;
        Self::new(len, budget).map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => Error::dense_table(bytes, ErrorKind::OutOfMemory),
            _ => error,
        })
    }

    /// What [`new`](Self::new) charged.
    pub fn bytes(&self) -> u64 {
        self.allocation.map_or(0, |(_, layout)| layout.size() as u64)
    }

    pub fn free(&mut self, budget: &mut Budget) {
        budget.release(self.bytes());
        *self = Self::empty();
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

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` is aligned, and points to `len` values that began as valid zeros.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr(), self.len) }
    }
}

impl<T> core::ops::DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_ptr(), self.len) }
    }
}

impl<T> Drop for Zeroed<T> {
    fn drop(&mut self) {
        if let Some((start, layout)) = self.allocation {
            // SAFETY: this is what `alloc_zeroed` was given and returned.
            unsafe { dealloc(start.as_ptr(), layout) }
        }
    }
}

impl<T> core::fmt::Debug for Zeroed<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Zeroed").field("len", &self.len).finish_non_exhaustive()
    }
}

/// Random access to a large table otherwise spends most of its time on page faults and TLB misses.
#[cfg(all(feature = "std", target_os = "linux"))]
fn advise_huge_pages(start: NonNull<u8>, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().get().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within the allocation, and the advice changes no contents. If it
        // is refused, the table is only slower.
        unsafe { libc::madvise(start.add(skipped).as_ptr().cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(feature = "std", target_os = "linux")))]
fn advise_huge_pages(_: NonNull<u8>, _: usize) {}

/// Asks the processor to start loading `items[index]`. Any index is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is present.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
