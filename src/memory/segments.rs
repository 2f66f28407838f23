//! The memory of a [`SegmentedVec`](super::SegmentedVec), which does not depend on its items' type.

use alloc::vec::Vec;
use core::ops::Range;

use super::Spares;
use super::block::Block;
use crate::control::{Budget, Error, Result};

/// The first segment starts at this many items, for the sake of small searches.
const FIRST_ITEMS: u64 = 16;

/// Charged for each segment's place in two lists, each held three times over while it doubles.
const LIST_BYTES: u64 = 3 * (size_of::<Block>() + size_of::<usize>()) as u64;

/// Blocks of one size, of which only the first starts smaller.
pub(super) struct Segments {
    /// For each segment below `capacity`, the address that item 0 would have if the segment reached
    /// back to it. So an address takes one load, and no branch or mask.
    origins: *const *mut u8,
    /// In items, as charged. Blocks from the spares may hold more, which changes no figure.
    capacity: u64,
    /// Segment 0, after one unit of alignment. While it is the only segment, `origins` lies there,
    /// which saves a small search an allocation. All blocks are aligned as this one is.
    head: Block,
    rest: Vec<Block>,
    /// Where `origins` lies once there are more segments.
    directory: Block,
}

// SAFETY: its pointers lead only into its own blocks.
unsafe impl Send for Segments {}
// SAFETY: as above.
unsafe impl Sync for Segments {}

impl Segments {
    #[inline(always)]
    pub fn new<T>() -> Self {
        let (head, directory) = (Block::empty::<(T, usize)>(), Block::empty::<usize>());
        Self { origins: core::ptr::null(), capacity: 0, head, rest: Vec::new(), directory }
    }

    #[inline(always)]
    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The address that item 0 would have if segment `number` reached back to it.
    ///
    /// # Safety
    ///
    /// The segment must begin below the capacity, and must not have been freed.
    #[inline(always)]
    pub unsafe fn origin(&self, number: u64) -> *mut u8 {
        // SAFETY: such a segment has its entry, and a directory in the head goes only with the head.
        unsafe { *self.origins.wrapping_add(number as usize) }
    }

    /// Adds room for at least one item. A segment has `segment` items.
    #[cold]
    pub fn grow(&mut self, item_bytes: u64, segment: u64, budget: &mut Budget) -> Result<()> {
        if self.capacity >= segment {
            return self.add_segment(segment * item_bytes, segment, budget);
        }
        // Eightfold at first, where a step costs more than its memory.
        let factor = if self.capacity == FIRST_ITEMS { 8 } else { 4 };
        let items = (self.capacity * factor).max(FIRST_ITEMS).min(segment);
        budget.charge(items * item_bytes)?;
        self.head.reserve(self.head.align() as u64 + items * item_bytes)?;
        budget.release(self.capacity * item_bytes);
        // SAFETY: the head begins with a unit of its alignment, which is at least that of a pointer.
        unsafe { self.head.start::<*mut u8>().write(self.head_items()) };
        (self.origins, self.capacity) = (self.head.start(), items);
        Ok(())
    }

    fn head_items(&self) -> *mut u8 {
        self.head.start::<u8>().wrapping_add(self.head.align())
    }

    fn add_segment(&mut self, bytes: u64, segment: u64, budget: &mut Budget) -> Result<()> {
        budget.charge(bytes + LIST_BYTES)?;
        let number = (self.capacity / segment) as usize;
        if number > self.rest.len() {
            self.rest.try_reserve(1).map_err(|_| Error::allocation(LIST_BYTES))?;
            self.rest.push(self.head.emptied());
        }
        self.rest[number - 1].reserve(bytes)?;
        self.directory.reserve(((number + 1).next_power_of_two() * size_of::<usize>()) as u64)?;
        let origin =
            self.rest[number - 1].start::<u8>().wrapping_sub(number.wrapping_mul(bytes as usize));
        // SAFETY: the directory is aligned for pointers, and has room for `number + 1` of them.
        unsafe {
            self.directory.start::<*mut u8>().write(self.head_items());
            self.directory.start::<*mut u8>().add(number).write(origin);
        }
        (self.origins, self.capacity) = (self.directory.start(), self.capacity + segment);
        Ok(())
    }

    /// Frees full segments of this many bytes.
    pub fn free(&mut self, numbers: Range<u64>, bytes: u64, budget: &mut Budget) {
        for number in numbers {
            let block =
                self.rest.get_mut((number as usize).wrapping_sub(1)).unwrap_or(&mut self.head);
            *block = block.emptied();
            budget.release(bytes);
        }
    }

    /// Gives up all room, and swaps the blocks with the next of the spares.
    pub fn exchange(&mut self, spares: &mut Spares) {
        self.capacity = 0;
        spares.swap_block(&mut self.head);
        spares.swap_block(&mut self.directory);
        spares.segments.swap(&mut self.rest);
        self.rest.retain(|block| block.align() == self.head.align());
    }
}
