//! A numbered sequence that grows at the back and forgets at the front.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Budget, Result};

const SEGMENT_BYTES: usize = 64 << 10;

/// Items in segments of one size, so that growth never moves them or doubles the peak.
///
/// The first segment starts small, for the sake of small searches. A forgotten segment stays in
/// the directory as an empty vector, which keeps a look-up to two indexings.
#[derive(Debug)]
pub struct Store<T> {
    segments: Vec<Vec<T>>,
    first: u64,
    end: u64,
}

impl<T> Store<T> {
    const SHIFT: u32 = match SEGMENT_BYTES.checked_div(size_of::<T>()) {
        Some(0) => 0,
        Some(items) => items.ilog2(),
        None => 16,
    };
    const SEGMENT: usize = 1 << Self::SHIFT;

    pub fn new() -> Self {
        Self { segments: Vec::new(), first: 0, end: 0 }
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

    #[inline]
    fn locate(id: u64) -> (usize, usize) {
        ((id >> Self::SHIFT) as usize, id as usize & (Self::SEGMENT - 1))
    }

    #[inline]
    pub fn get(&self, id: u64) -> Option<&T> {
        let (segment, offset) = Self::locate(id);
        self.segments.get(segment)?.get(offset)
    }

    /// The longest start of `ids` that lies in one segment.
    #[inline]
    pub fn run(&self, ids: Range<u64>) -> &[T] {
        let (segment, offset) = Self::locate(ids.start);
        let rest = self.segments.get(segment).and_then(|items| items.get(offset..)).unwrap_or(&[]);
        &rest[..ids.end.saturating_sub(ids.start).min(rest.len() as u64) as usize]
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

    #[inline]
    pub fn push(&mut self, item: T, budget: &mut Budget) -> Result<()> {
        self.open_segment(budget)?.push(item);
        self.end += 1;
        Ok(())
    }

    #[inline]
    pub fn extend(
        &mut self,
        mut items: impl ExactSizeIterator<Item = T>,
        budget: &mut Budget,
    ) -> Result<()> {
        while items.len() > 0 {
            let segment = self.open_segment(budget)?;
            let room = segment.capacity().min(Self::SEGMENT) - segment.len();
            if items.len() <= room {
                let added = items.len();
                segment.extend(items);
                self.end += added as u64;
                break;
            }
            segment.extend(items.by_ref().take(room));
            self.end += room as u64;
        }
        Ok(())
    }

    /// The last segment, with room for an item.
    #[inline]
    fn open_segment(&mut self, budget: &mut Budget) -> Result<&mut Vec<T>> {
        let (segment, offset) = Self::locate(self.end);
        if self.segments.get(segment).is_none_or(|items| offset == items.capacity()) {
            self.grow(budget)?;
        }
        Ok(&mut self.segments[segment])
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<()> {
        let (segment, offset) = Self::locate(self.end);
        if segment == self.segments.len() {
            budget.push(&mut self.segments, Vec::new())?;
        }
        if size_of::<T>() == 0 {
            return Ok(());
        }
        let capacity = if segment == 0 { (offset * 4).max(16) } else { Self::SEGMENT };
        budget.grow(&mut self.segments[segment], capacity.min(Self::SEGMENT))
    }

    /// Gives up the items before `id`, and frees the segments that hold no others.
    #[inline]
    pub fn forget_before(&mut self, id: u64, budget: &mut Budget, heap_bytes: impl Fn(&T) -> u64) {
        for segment in Self::locate(self.first).0..Self::locate(id).0 {
            let items = core::mem::take(&mut self.segments[segment]);
            budget.release(items.iter().map(&heap_bytes).sum());
            budget.free(items);
        }
        self.first = self.first.max(id);
    }
}

impl<T> core::ops::Index<u64> for Store<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: u64) -> &T {
        let (segment, offset) = Self::locate(id);
        &self.segments[segment][offset]
    }
}

impl<T> core::ops::IndexMut<u64> for Store<T> {
    #[inline]
    fn index_mut(&mut self, id: u64) -> &mut T {
        let (segment, offset) = Self::locate(id);
        &mut self.segments[segment][offset]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn matches_a_vec_across_segments_and_frees_what_it_forgets() {
        let mut budget = Budget::new(&Limits::new().memory(1 << 20));
        let mut store = Store::new();
        for chunk in (0..50_000u64).collect::<Vec<_>>().chunks(777) {
            store.push(chunk[0], &mut budget).unwrap();
            store.extend(chunk[1..].iter().copied(), &mut budget).unwrap();
        }
        assert!(store.iter(store.ids()).copied().eq(0..50_000));
        let room = budget.room();
        store.forget_before(20_000, &mut budget, |_| 0);
        assert_eq!(budget.room() - room, 2 * SEGMENT_BYTES as u64);
        assert_eq!((store.get(100), store.get(20_000), store.get(50_000)), (None, Some(&20_000), None));
        assert!(store.iter(store.ids()).copied().eq(20_000..50_000));
    }

    #[test]
    fn holds_items_of_no_size() {
        let mut budget = Budget::new(&Limits::new());
        let mut store = Store::new();
        store.extend(core::iter::repeat_n((), 200_000), &mut budget).unwrap();
        assert_eq!(store.iter(store.ids()).count(), 200_000);
    }
}
