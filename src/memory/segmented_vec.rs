//! A numbered sequence that grows at the back and forgets at the front.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::needs_drop;
use core::ops::Range;

use super::block::Block;
use crate::control::{Budget, Error, Result};

/// Small enough that the unused end of a segment does not show, and large enough that the directory
/// stays in the cache.
const SEGMENT_BYTES: usize = 32 << 10;

/// The first segment starts at this many items, for the sake of small searches.
const FIRST_ITEMS: u64 = 32;

/// Charged for each segment's place in two lists, each held three times over while it doubles.
const LIST_BYTES: u64 = 3 * (size_of::<Block>() + size_of::<usize>()) as u64;

/// Items in segments of one size, so that growth never moves them or doubles the peak.
///
/// A hashed search reads or writes an item for every successor. One range check in place of the
/// lengths of nested vectors shortens that loop, and is the reason for `unsafe` here.
pub struct SegmentedVec<T> {
    /// Every place from `first` to the capacity exists, and exactly the first `len` are initialised.
    segments: Segments,
    first: u64,
    len: u64,
    items: PhantomData<T>,
}

/// The memory of a [`SegmentedVec`], whose growth does not depend on the type of the items.
struct Segments {
    /// For each segment, the address that item 0 would have if the segment reached back to it. So an
    /// address takes one load, and no branch or mask.
    origins: Vec<*mut u8>,
    blocks: Vec<Block>,
    /// In items.
    capacity: u64,
}

// SAFETY: its pointers lead only into its own blocks.
unsafe impl Send for Segments {}
// SAFETY: as above.
unsafe impl Sync for Segments {}

impl Segments {
    /// Adds room for at least one item. A segment has `segment` items, and is aligned as `empty` is.
    #[cold]
    fn grow(
        &mut self,
        empty: Block,
        item_bytes: u64,
        segment: u64,
        budget: &mut Budget,
    ) -> Result<()> {
        let (number, used) = ((self.capacity / segment) as usize, self.capacity % segment);
        if number == self.blocks.len() {
            budget.charge(LIST_BYTES)?;
            let reserved = self.blocks.try_reserve(1).and(self.origins.try_reserve(1));
            reserved.map_err(|_| Error::allocation(LIST_BYTES))?;
            self.origins.push(empty.start());
            self.blocks.push(empty);
        }
        let items = if number == 0 { (used * 4).max(FIRST_ITEMS).min(segment) } else { segment };
        budget.charge(items * item_bytes)?;
        self.blocks[number].reserve(items * item_bytes)?;
        budget.release(used * item_bytes);
        let skipped = number.wrapping_mul((segment * item_bytes) as usize);
        self.origins[number] = self.blocks[number].start::<u8>().wrapping_sub(skipped);
        self.capacity += items - used;
        Ok(())
    }
}

impl<T> SegmentedVec<T> {
    const SHIFT: u32 = match SEGMENT_BYTES.checked_div(size_of::<T>()) {
        Some(0) => 0,
        Some(items) => items.ilog2(),
        None => 16,
    };
    const SEGMENT: u64 = 1 << Self::SHIFT;

    #[inline(always)]
    pub fn new() -> Self {
        let segments = Segments { origins: Vec::new(), blocks: Vec::new(), capacity: 0 };
        Self { segments, first: 0, len: 0, items: PhantomData }
    }

    pub fn filled(item: T, len: u64, budget: &mut Budget) -> Result<Self>
    where
        T: Clone,
    {
        let mut all = Self::new();
        while all.end() < len {
            budget.tick()?;
            all.extend(
                &[(); 256][..(len - all.end()).min(256) as usize],
                |()| item.clone(),
                budget,
            )?;
        }
        Ok(all)
    }

    /// The number of the next item.
    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.first + self.len
    }

    /// What has been charged for the items' places.
    pub fn bytes(&self) -> u64 {
        self.segments.blocks.iter().map(Block::size).sum()
    }

    /// The numbers of the items not yet forgotten.
    #[inline(always)]
    pub fn ids(&self) -> Range<u64> {
        self.first..self.end()
    }

    #[inline(always)]
    fn has(&self, id: u64) -> bool {
        id.wrapping_sub(self.first) < self.len
    }

    /// # Safety
    ///
    /// `id` must lie between `first` and the capacity.
    #[inline(always)]
    unsafe fn place(&self, id: u64) -> *mut T {
        // SAFETY: the segment of such a place exists.
        let origin = unsafe { *self.segments.origins.get_unchecked((id >> Self::SHIFT) as usize) };
        origin.cast::<T>().wrapping_add(id as usize)
    }

    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<&T> {
        // SAFETY: the item has its place, and is initialised.
        if self.has(id) { Some(unsafe { &*self.place(id) }) } else { None }
    }

    /// The longest start of `ids` that lies in one segment; none of it, if it begins too early.
    #[inline]
    pub fn run(&self, ids: Range<u64>) -> &[T] {
        let end = ids.end.min(self.end()).min((ids.start | (Self::SEGMENT - 1)).saturating_add(1));
        if ids.start < self.first || ids.start >= end {
            return &[];
        }
        // SAFETY: the places lie in one segment and in `first..end`, so they are initialised.
        unsafe { core::slice::from_raw_parts(self.place(ids.start), (end - ids.start) as usize) }
    }

    /// The items of `ids`, as slices of at most `most` items.
    pub fn runs(&self, mut ids: Range<u64>, most: u64) -> impl Iterator<Item = &[T]> {
        core::iter::from_fn(move || {
            let run = self.run(ids.start..ids.end.min(ids.start.saturating_add(most)));
            ids.start += run.len() as u64;
            (!run.is_empty()).then_some(run)
        })
    }

    pub fn iter(&self, ids: Range<u64>) -> impl Iterator<Item = &T> {
        self.runs(ids, u64::MAX).flatten()
    }

    /// The sum of `amount` over the items of `ids`.
    #[inline]
    pub fn sum(&self, mut ids: Range<u64>, amount: impl Fn(&T) -> u64) -> u64 {
        let mut sum = 0;
        while let run @ [_, ..] = self.run(ids.clone()) {
            run.iter().for_each(|item| sum += amount(item));
            ids.start += run.len() as u64;
        }
        sum
    }

    #[inline(always)]
    fn make_room(&mut self, budget: &mut Budget) -> Result<()> {
        if self.end() < self.segments.capacity {
            return Ok(());
        }
        self.segments.grow(Block::empty::<T>(), size_of::<T>() as u64, Self::SEGMENT, budget)
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, budget: &mut Budget) -> Result<()> {
        self.make_room(budget)?;
        // SAFETY: `end` is below `capacity`, so its place exists.
        unsafe { self.place(self.end()).write(item) };
        self.len += 1;
        Ok(())
    }

    /// Appends `make` of each of `sources`.
    #[inline]
    pub fn extend<U>(
        &mut self,
        mut sources: &[U],
        mut make: impl FnMut(&U) -> T,
        budget: &mut Budget,
    ) -> Result<()> {
        while !sources.is_empty() {
            self.make_room(budget)?;
            let end = self.segments.capacity.min((self.end() | (Self::SEGMENT - 1)) + 1);
            let (now, later) = sources.split_at(sources.len().min((end - self.end()) as usize));
            // SAFETY: room has been made for this place.
            let first = unsafe { self.place(self.end()) };
            for (offset, source) in now.iter().enumerate() {
                // SAFETY: these places lie in one segment and below `capacity`.
                unsafe { first.add(offset).write(make(source)) };
            }
            (sources, self.len) = (later, self.len + now.len() as u64);
        }
        Ok(())
    }

    /// Drops the items before `id`, and frees the segments that hold no others.
    #[inline]
    pub fn forget_before(&mut self, id: u64, budget: &mut Budget, heap_bytes: impl Fn(&T) -> u64) {
        let (from, to) = (self.first, id.clamp(self.first, self.end()));
        budget.release(self.sum(from..to, heap_bytes));
        self.drop_before(to);
        for emptied in from >> Self::SHIFT..to >> Self::SHIFT {
            budget.release(core::mem::take(&mut self.segments.blocks[emptied as usize]).size());
        }
    }

    #[inline]
    fn drop_before(&mut self, id: u64) {
        let end = self.end();
        debug_assert!(self.first <= id && id <= end);
        while const { needs_drop::<T>() } && self.first < id {
            // SAFETY: the item is initialised, and is no longer counted by the time it is dropped.
            unsafe {
                let item = self.place(self.first);
                (self.first, self.len) = (self.first + 1, self.len - 1);
                item.drop_in_place();
            }
        }
        (self.first, self.len) = (id, end - id);
    }
}

impl<T> Default for SegmentedVec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for SegmentedVec<T> {
    #[inline]
    fn drop(&mut self) {
        self.drop_before(self.end());
    }
}

#[cold]
fn not_stored(id: u64) -> ! {
    panic!("item {id} is used while it is not stored")
}

impl<T> core::ops::Index<u64> for SegmentedVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: u64) -> &T {
        let Some(item) = self.get(id) else { not_stored(id) };
        item
    }
}

impl<T> core::ops::IndexMut<u64> for SegmentedVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: u64) -> &mut T {
        if !self.has(id) {
            not_stored(id);
        }
        // SAFETY: an item in `first..end` has its place, and is initialised.
        unsafe { &mut *self.place(id) }
    }
}

impl<T> core::fmt::Debug for SegmentedVec<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("SegmentedVec").field(&self.ids()).finish()
    }
}
