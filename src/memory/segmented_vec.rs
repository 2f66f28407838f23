//! A numbered sequence that grows at the back and forgets at the front.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::needs_drop;
use core::ops::Range;

use super::Spares;
use super::block::Block;
use crate::control::{Budget, Error, Result};

/// Small enough that the unused end of a segment does not show, and large enough that the directory
/// stays in the cache.
const SEGMENT_BYTES: usize = 64 << 10;

/// The first segment starts at this many items, for the sake of small searches.
const FIRST_ITEMS: u64 = 16;

/// Charged for each place in the directory, which is held three times over while it doubles.
const DIRECTORY_BYTES: u64 = 3 * size_of::<Block>() as u64;

/// Items in segments of one size, so that growth never moves them or doubles the peak. An item's
/// number is its address, so a forgotten segment stays in the directory, empty.
///
/// A hashed search reads or writes an item for every successor. One range check in place of the
/// lengths of nested vectors shortens that loop, and is the reason for `unsafe` here.
pub struct SegmentedVec<T> {
    /// Every place in `first..capacity` exists, and exactly those in `first..end` are initialised.
    segments: Segments,
    first: u64,
    end: u64,
    items: PhantomData<T>,
}

/// The part that does not depend on the type of the items.
struct Segments {
    /// Segment 0, which needs no directory. All segments are aligned as this one is.
    head: Block,
    rest: Vec<Block>,
    /// In items, as charged. Blocks from the spares may hold more, which changes no figure.
    capacity: u64,
}

impl Segments {
    #[cold]
    fn grow(&mut self, item_bytes: u64, segment: u64, budget: &mut Budget) -> Result<()> {
        if self.capacity < segment {
            // Eightfold at first, where a step costs more than its memory.
            let factor = if self.capacity == FIRST_ITEMS { 8 } else { 4 };
            let items = (self.capacity * factor).max(FIRST_ITEMS).min(segment);
            budget.charge(items * item_bytes)?;
            self.head.reserve(items * item_bytes)?;
            budget.release(self.capacity * item_bytes);
            self.capacity = items;
            return Ok(());
        }
        budget.charge(segment * item_bytes + DIRECTORY_BYTES)?;
        let number = (self.capacity / segment) as usize;
        if number > self.rest.len() {
            self.rest.try_reserve(1).map_err(|_| Error::allocation(DIRECTORY_BYTES))?;
            self.rest.push(self.head.emptied());
        }
        self.rest[number - 1].reserve(segment * item_bytes)?;
        self.capacity += segment;
        Ok(())
    }

    fn free(&mut self, numbers: Range<usize>, bytes: u64, budget: &mut Budget) {
        for number in numbers {
            let block = self.rest.get_mut(number.wrapping_sub(1)).unwrap_or(&mut self.head);
            *block = block.emptied();
            budget.release(bytes);
        }
    }

    fn exchange(&mut self, spares: &mut Spares) {
        self.capacity = 0;
        spares.swap_block(&mut self.head);
        spares.segments.swap(&mut self.rest);
        self.rest.retain(|block| block.align() == self.head.align());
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
    pub const fn new() -> Self {
        let segments = Segments { head: Block::empty::<T>(), rest: Vec::new(), capacity: 0 };
        Self { segments, first: 0, end: 0, items: PhantomData }
    }

    pub fn filled(item: T, len: u64, budget: &mut Budget) -> Result<Self>
    where
        T: Clone,
    {
        let mut all = Self::new();
        while all.end < len {
            budget.tick()?;
            all.extend(&[(); 256][..(len - all.end).min(256) as usize], |()| item.clone(), budget)?;
        }
        Ok(all)
    }

    /// The number of the next item.
    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The numbers of the items not yet forgotten.
    #[inline(always)]
    pub fn ids(&self) -> Range<u64> {
        self.first..self.end
    }

    /// Where item `id` belongs. The place exists only if `id` is in `first..capacity`.
    #[inline(always)]
    fn place(&self, id: u64) -> *mut T {
        let Segments { head, rest, .. } = &self.segments;
        let block = if id < Self::SEGMENT { head } else { &rest[(id >> Self::SHIFT) as usize - 1] };
        block.start::<T>().wrapping_add((id & (Self::SEGMENT - 1)) as usize)
    }

    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<&T> {
        // SAFETY: an item in `first..end` has its place, and is initialised.
        if self.first <= id && id < self.end { Some(unsafe { &*self.place(id) }) } else { None }
    }

    /// `id` must be below `end`.
    #[inline(always)]
    pub fn prefetch(&self, id: u64) {
        super::cpu::prefetch(self.place(id));
    }

    /// The longest start of `ids` that lies in one segment; none of it, if it begins too early.
    #[inline]
    pub fn run(&self, ids: Range<u64>) -> &[T] {
        let end = ids.end.min(self.end).min((ids.start | (Self::SEGMENT - 1)).saturating_add(1));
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
        if self.end < self.segments.capacity {
            return Ok(());
        }
        self.segments.grow(size_of::<T>() as u64, Self::SEGMENT, budget)
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, budget: &mut Budget) -> Result<()> {
        self.make_room(budget)?;
        // SAFETY: `end` is below `capacity`, so its place exists.
        unsafe { self.place(self.end).write(item) };
        self.end += 1;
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
            let end = self.segments.capacity.min((self.end | (Self::SEGMENT - 1)) + 1);
            let (now, later) = sources.split_at(sources.len().min((end - self.end) as usize));
            let first = self.place(self.end);
            for (offset, source) in now.iter().enumerate() {
                // SAFETY: these places lie in one segment and below `capacity`.
                unsafe { first.add(offset).write(make(source)) };
            }
            (sources, self.end) = (later, self.end + now.len() as u64);
        }
        Ok(())
    }

    /// Drops the items before `id`, and frees the segments that hold no others.
    #[inline]
    pub fn forget_before(&mut self, id: u64, budget: &mut Budget, heap_bytes: impl Fn(&T) -> u64) {
        let ids = self.first..id.clamp(self.first, self.end);
        budget.release(self.sum(ids.clone(), heap_bytes));
        self.drop_before(ids.end);
        let [from, to] = [ids.start, ids.end].map(|id| (id >> Self::SHIFT) as usize);
        if from < to {
            self.segments.free(from..to, Self::SEGMENT * size_of::<T>() as u64, budget);
        }
    }

    #[inline]
    fn drop_before(&mut self, id: u64) {
        debug_assert!(self.first <= id && id <= self.end);
        while const { needs_drop::<T>() } && self.first < id {
            self.first += 1;
            // SAFETY: the item was initialised, and has just left `first..end`.
            unsafe { self.place(self.first - 1).drop_in_place() };
        }
        self.first = id;
    }

    /// Empties the sequence, and swaps its memory with the next of the spares.
    pub fn exchange(&mut self, spares: &mut Spares) {
        self.drop_before(self.end);
        (self.first, self.end) = (0, 0);
        self.segments.exchange(spares);
    }
}

impl<T> Drop for SegmentedVec<T> {
    #[inline]
    fn drop(&mut self) {
        self.drop_before(self.end);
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
        if id < self.first || id >= self.end {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn matches_a_vec_across_segments_and_frees_what_it_forgets() {
        let mut budget = Budget::new(&Limits::new().memory(1 << 20));
        let mut store = SegmentedVec::new();
        for chunk in (0..50_000u64).collect::<Vec<_>>().chunks(777) {
            store.push(chunk[0], &mut budget).unwrap();
            store.extend(&chunk[1..], |&item| item, &mut budget).unwrap();
        }
        assert!(store.iter(store.ids()).copied().eq(0..50_000));
        let room = budget.room();
        store.forget_before(20_000, &mut budget, |_| 0);
        assert_eq!(budget.room() - room, 2 * SEGMENT_BYTES as u64);
        assert_eq!(
            (store.get(100), store.get(20_000), store.get(50_000)),
            (None, Some(&20_000), None)
        );
        assert!(store.iter(store.ids()).copied().eq(20_000..50_000));
    }

    #[test]
    fn drops_each_item_once() {
        let (item, mut budget) = (alloc::rc::Rc::new(()), Budget::new(&Limits::new()));
        let mut store = SegmentedVec::new();
        store.extend(&[(); 20_000], |_| item.clone(), &mut budget).unwrap();
        store.forget_before(9_000, &mut budget, |_| 0);
        store.forget_before(5, &mut budget, |_| 0);
        assert_eq!(alloc::rc::Rc::strong_count(&item), 11_001);
        drop(store);
        assert_eq!(alloc::rc::Rc::strong_count(&item), 1);
    }

    #[test]
    fn holds_items_of_no_size() {
        let mut budget = Budget::new(&Limits::new());
        let mut store = SegmentedVec::new();
        store.extend(&[(); 200_000], |_| (), &mut budget).unwrap();
        assert_eq!(store.iter(store.ids()).count(), 200_000);
    }
}
