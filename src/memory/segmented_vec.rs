//! A numbered sequence that grows at the back and forgets at the front.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use crate::control::{Budget, Result};

const SEGMENT_BYTES: usize = 64 << 10;

/// Items in segments of one size, so that growth never moves them or doubles the peak.
///
/// The first segment starts small and needs no directory, for the sake of small searches. A forgotten segment stays in
/// the directory, empty, so that an item's number is its address.
///
/// A hashed search reads or writes an item for every successor. One range check in place of the
/// lengths of nested vectors shortens that loop, and is the reason for `unsafe` here.
pub struct SegmentedVec<T> {
    /// Exactly the items `first..end` are initialised, and every place in `first..capacity` exists.
    head: Segment<T>,
    rest: Vec<Segment<T>>,
    first: u64,
    end: u64,
    capacity: u64,
}

type Segment<T> = Vec<MaybeUninit<T>>;

impl<T> SegmentedVec<T> {
    const SHIFT: u32 = match SEGMENT_BYTES.checked_div(size_of::<T>()) {
        Some(0) => 0,
        Some(items) => items.ilog2(),
        None => 16,
    };
    const SEGMENT: usize = 1 << Self::SHIFT;

    pub fn new() -> Self {
        Self { head: Vec::new(), rest: Vec::new(), first: 0, end: 0, capacity: 0 }
    }

    pub fn filled(item: T, len: u64, budget: &mut Budget) -> Result<Self>
    where
        T: Clone,
    {
        let mut store = Self::new();
        while store.end < len {
            budget.chore()?;
            store.extend(
                &[(); 256][..(len - store.end).min(256) as usize],
                |()| item.clone(),
                budget,
            )?;
        }
        Ok(store)
    }

    /// The number of the next item.
    #[inline]
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The numbers of the items not yet forgotten.
    #[inline]
    pub fn ids(&self) -> Range<u64> {
        self.first..self.end
    }

    #[inline(always)]
    fn locate(id: u64) -> (usize, usize) {
        ((id >> Self::SHIFT) as usize, id as usize & (Self::SEGMENT - 1))
    }

    #[inline(always)]
    fn segment(&self, number: usize) -> &Segment<T> {
        self.rest.get(number.wrapping_sub(1)).unwrap_or(&self.head)
    }

    #[inline(always)]
    fn segment_mut(&mut self, number: usize) -> &mut Segment<T> {
        self.rest.get_mut(number.wrapping_sub(1)).unwrap_or(&mut self.head)
    }

    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<&T> {
        let (segment, offset) = Self::locate(id);
        // SAFETY: an item in `first..end` has its place, and is initialised.
        self.ids()
            .contains(&id)
            .then(|| unsafe { self.segment(segment).get_unchecked(offset).assume_init_ref() })
    }

    #[inline(always)]
    pub fn prefetch(&self, id: u64) {
        let (segment, offset) = Self::locate(id);
        super::zeroed::prefetch(self.segment(segment), offset);
    }

    /// The longest start of `ids` that lies in one segment; none of it, if it begins too early.
    #[inline]
    pub fn run(&self, ids: Range<u64>) -> &[T] {
        if ids.is_empty() || !self.ids().contains(&ids.start) {
            return &[];
        }
        let (segment, offset) = Self::locate(ids.start);
        let len = (ids.end.min(self.end) - ids.start).min((Self::SEGMENT - offset) as u64) as usize;
        let places = &self.segment(segment)[offset..offset + len];
        // SAFETY: the places lie in `first..end`, so they are initialised.
        unsafe { core::slice::from_raw_parts(places.as_ptr().cast(), len) }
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

    #[inline(always)]
    pub fn push(&mut self, item: T, budget: &mut Budget) -> Result<()> {
        if self.end == self.capacity {
            self.grow(budget)?;
        }
        let (segment, offset) = Self::locate(self.end);
        // SAFETY: `end` is below `capacity`, so its place exists.
        unsafe { self.segment_mut(segment).get_unchecked_mut(offset) }.write(item);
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
            if self.end == self.capacity {
                self.grow(budget)?;
            }
            let (segment, offset) = Self::locate(self.end);
            let places = &mut self.segment_mut(segment)[offset..];
            let added = places.len().min(sources.len());
            places
                .iter_mut()
                .zip(sources)
                .for_each(|(place, source)| _ = place.write(make(source)));
            (sources, self.end) = (&sources[added..], self.end + added as u64);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<()> {
        let (segment, offset) = Self::locate(self.end);
        if segment > self.rest.len() {
            budget.push(&mut self.rest, Vec::new())?;
        }
        let len =
            if segment == 0 { (offset * 4).max(16).min(Self::SEGMENT) } else { Self::SEGMENT };
        let places = self.segment_mut(segment);
        budget.grow(places, len)?;
        // SAFETY: there is room for `len` places, and a `MaybeUninit` needs no value.
        unsafe { places.set_len(len) };
        self.capacity += (len - offset) as u64;
        Ok(())
    }

    /// Drops the items before `id`, and frees the segments that hold no others.
    #[inline]
    pub fn forget_before(&mut self, id: u64, budget: &mut Budget, heap_bytes: impl Fn(&T) -> u64) {
        let ids = self.first..id.min(self.end);
        if ids.is_empty() {
            return;
        }
        budget.release(self.runs(ids.clone(), u64::MAX).flatten().map(heap_bytes).sum());
        self.drop_before(ids.end);
        for segment in Self::locate(ids.start).0..Self::locate(ids.end).0 {
            budget.free(core::mem::take(self.segment_mut(segment)));
        }
    }

    #[inline]
    fn drop_before(&mut self, id: u64) {
        while core::mem::needs_drop::<T>() && self.first < id {
            let (segment, offset) = Self::locate(self.first);
            self.first += 1;
            // SAFETY: the item was initialised, and has just left `first..end`.
            unsafe { self.segment_mut(segment)[offset].assume_init_drop() };
        }
        self.first = self.first.max(id);
    }
}

impl<T> Drop for SegmentedVec<T> {
    fn drop(&mut self) {
        self.drop_before(self.end);
    }
}

impl<T> core::ops::Index<u64> for SegmentedVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: u64) -> &T {
        self.get(id).expect("an item is read only while it is stored")
    }
}

impl<T> core::ops::IndexMut<u64> for SegmentedVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: u64) -> &mut T {
        assert!(self.ids().contains(&id), "an item is written only while it is stored");
        let (segment, offset) = Self::locate(id);
        // SAFETY: an item in `first..end` has its place, and is initialised.
        unsafe { self.segment_mut(segment).get_unchecked_mut(offset).assume_init_mut() }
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
