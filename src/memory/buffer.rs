//! A vector whose growth is charged to the budget.

use core::marker::PhantomData;
use core::mem::needs_drop;

use super::block::Block;
use crate::control::{Budget, Result};

/// Items side by side, as in a `Vec`.
///
/// A `Vec` would have its growth compiled into the user's crate for each type of item, and its
/// iterators take several times as long in a debug build.
pub struct Buffer<T> {
    /// Aligned for `T`, with room for at least `capacity` items. The first `len` are initialised.
    block: Block,
    len: usize,
    /// What has been charged. A block from an earlier query may be larger, which changes no figure.
    capacity: usize,
    items: PhantomData<T>,
}

impl<T> Buffer<T> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { block: Block::empty::<T>(), len: 0, capacity: 0, items: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// What has been charged for it.
    pub fn bytes(&self) -> u64 {
        self.capacity as u64 * size_of::<T>() as u64
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, budget: &mut Budget) -> Result<()> {
        if self.len == self.capacity {
            self.capacity = grow(&mut self.block, self.capacity, 0, size_of::<T>(), budget)?;
        }
        // SAFETY: `len` is below `capacity`, so its place exists.
        unsafe { self.block.start::<T>().add(self.len).write(item) };
        self.len += 1;
        Ok(())
    }

    /// Makes room for `len` items in all.
    #[inline(always)]
    pub fn reserve(&mut self, len: usize, budget: &mut Budget) -> Result<()> {
        if len > self.capacity {
            self.capacity = grow(&mut self.block, self.capacity, len, size_of::<T>(), budget)?;
        }
        Ok(())
    }

    /// Appends copies of `item` until there are `len` items.
    pub fn extend_to(&mut self, len: usize, item: T, budget: &mut Budget) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(len, budget)?;
        // Read once, so that the compiler can write many items at a time.
        let start = self.block.start::<T>();
        for at in self.len..len {
            // SAFETY: `at` is below `capacity`, so its place exists.
            unsafe { start.add(at).write(item.clone()) };
        }
        self.len = self.len.max(len);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the item was initialised, and has just left `..len`.
        Some(unsafe { self.block.start::<T>().add(self.len).read() })
    }

    /// Empties the buffer, and gives its items first to last.
    #[inline(always)]
    pub fn drain(&mut self) -> Drain<'_, T> {
        let end = self.len;
        self.len = 0;
        Drain { start: self.block.start(), next: 0, end, buffer: PhantomData }
    }

    /// Empties the buffer, and swaps its memory with `other`. A block of another alignment is freed.
    #[inline]
    pub fn swap_block(&mut self, other: &mut Block) {
        drop(self.drain());
        self.capacity = 0;
        if other.align() != align_of::<T>() {
            *other = Block::empty::<T>();
        }
        core::mem::swap(&mut self.block, other);
    }
}

/// The first capacity holds the successors of a state of most problems, and no more, for the sake
/// of the smallest searches.
const FIRST_CAPACITY: usize = 8;

/// A larger buffer grows by an eighth: its unused end would show in the peak, and allocators move
/// such blocks by remapping their pages.
const DOUBLING_BYTES: u64 = 128 << 10;

/// Makes room for more than `capacity` items and at least `least`, and returns the new capacity.
/// Both sizes are charged for a moment, since an allocator may have to copy.
#[cold]
fn grow(
    block: &mut Block,
    capacity: usize,
    least: usize,
    item_size: usize,
    budget: &mut Budget,
) -> Result<usize> {
    let bytes = |items: usize| (items as u64).saturating_mul(item_size as u64);
    let added = if bytes(capacity) < DOUBLING_BYTES { capacity } else { capacity.div_ceil(8) };
    let new = capacity.saturating_add(added).max(least).max(FIRST_CAPACITY);
    budget.charge(bytes(new))?;
    block.reserve(bytes(new))?;
    budget.release(bytes(capacity));
    Ok(new)
}

impl<T> core::ops::Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the block is aligned, and its first `len` items are initialised.
        unsafe { &*core::ptr::slice_from_raw_parts(self.block.start(), self.len) }
    }
}

impl<T> core::ops::DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { &mut *core::ptr::slice_from_raw_parts_mut(self.block.start(), self.len) }
    }
}

impl<T> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        drop(self.drain());
    }
}

/// The items of [`Buffer::drain`]. It owns those in `next..end`.
pub struct Drain<'a, T> {
    start: *mut T,
    next: usize,
    end: usize,
    buffer: PhantomData<&'a mut Buffer<T>>,
}

impl<T> Iterator for Drain<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        if self.next == self.end {
            return None;
        }
        self.next += 1;
        // SAFETY: the item was in `next..end`, and has just left it.
        Some(unsafe { self.start.add(self.next - 1).read() })
    }
}

impl<T> Drop for Drain<'_, T> {
    #[inline]
    fn drop(&mut self) {
        while const { needs_drop::<T>() } && self.next().is_some() {}
    }
}
