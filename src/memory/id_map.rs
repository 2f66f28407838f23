//! A number for each index.

use alloc::vec::Vec;

use super::cpu::prefetch;
use super::{SegmentedVec, Zeroed, refuse_oversized};
use crate::control::{Budget, Result};

/// Beyond 16 MiB, a flat table would cost a short search more than it saves. It covers a map of 2048 cells a side.
const MAX_FLAT: u64 = 1 << 22;

/// A flat table may take this share of a memory limit. A short search under a tight limit does better with pages.
const FLAT_SHARE: u64 = 8;

/// A page of 1 KiB: a search that touches scattered indices pays that much for each.
const PAGE_BITS: u32 = 8;
const PAGE: usize = 1 << PAGE_BITS;

/// A flat table if the indices are few, and otherwise a tree of pages, so that a small search stays small.
#[derive(Debug, Default)]
pub struct IdMap {
    /// An entry holds `base` plus the number plus 1. The next query raises `base` past all entries, which
    /// empties the table at no cost.
    flat: Zeroed<u32>,
    base: u32,
    /// One more than the last number put in the flat table. Those numbers ascend.
    count: u32,
    /// Pages and the numbers in them are counted from 1, and 0 is none.
    roots: Vec<u32>,
    pages: SegmentedVec<[u32; PAGE]>,
}

impl IdMap {
    /// Empties the map for indices below `bound`, which get the numbers 0, 1, 2 and so on. A map that has not been
    /// prepared takes any indices and numbers.
    pub fn prepare(&mut self, bound: u64, budget: &mut Budget) -> Result<()> {
        refuse_oversized(u128::from(bound.div_ceil(8)))?;
        let len = if bound <= MAX_FLAT.min(budget.room() / FLAT_SHARE / 4) { bound } else { 0 };
        self.free_pages();
        self.base += core::mem::take(&mut self.count);
        if self.flat.len() as u64 == len && self.base < u32::MAX - MAX_FLAT as u32 {
            return budget.charge(self.flat.bytes());
        }
        *self = Self::default();
        self.flat = Zeroed::dense(len, budget)?;
        Ok(())
    }

    /// Frees the part that cannot serve another query.
    pub fn free_pages(&mut self) {
        (self.roots, self.pages) = Default::default();
    }

    #[inline(always)]
    pub fn get(&self, index: u64) -> Option<u32> {
        if index < self.flat.len() as u64 {
            self.peek(index)
        } else {
            self.leaf(index)?.checked_sub(1)
        }
    }

    /// As [`get`](Self::get) for the flat table. An entry in a page is only prefetched.
    #[inline(always)]
    pub fn peek(&self, index: u64) -> Option<u32> {
        if index < self.flat.len() as u64 {
            return self.flat[index as usize].checked_sub(self.base + 1);
        }
        self.leaf(index).inspect(|&entry| prefetch(entry));
        None
    }

    #[inline(always)]
    pub fn set(&mut self, index: u64, id: u32, budget: &mut Budget) -> Result<()> {
        if index >= self.flat.len() as u64 {
            return self.set_in_page(index, id, budget);
        }
        self.count = id + 1;
        self.flat[index as usize] = self.base + self.count;
        Ok(())
    }

    fn split(index: u64) -> [usize; 3] {
        let root = usize::try_from(index >> (2 * PAGE_BITS)).unwrap_or(usize::MAX);
        [root, (index >> PAGE_BITS) as usize % PAGE, index as usize % PAGE]
    }

    fn leaf(&self, index: u64) -> Option<&u32> {
        let [root, middle, leaf] = Self::split(index);
        let page = |number: u32| self.pages.get(number.checked_sub(1)?.into());
        Some(&page(page(*self.roots.get(root)?)?[middle])?[leaf])
    }

    fn set_in_page(&mut self, index: u64, id: u32, budget: &mut Budget) -> Result<()> {
        let [root, middle, leaf] = Self::split(index);
        if root >= self.roots.len() {
            budget.resize(&mut self.roots, root.saturating_add(1))?;
        }
        if self.roots[root] == 0 {
            self.roots[root] = self.new_page(budget)?;
        }
        let branch = u64::from(self.roots[root] - 1);
        if self.pages[branch][middle] == 0 {
            self.pages[branch][middle] = self.new_page(budget)?;
        }
        let page = u64::from(self.pages[branch][middle] - 1);
        self.pages[page][leaf] = id + 1;
        Ok(())
    }

    #[cold]
    fn new_page(&mut self, budget: &mut Budget) -> Result<u32> {
        self.pages.push([0; PAGE], budget)?;
        Ok(self.pages.end() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn is_empty_for_each_query_even_when_the_stamp_runs_out() {
        let (mut map, mut budget) = (IdMap::default(), Budget::new(&Limits::new()));
        map.prepare(10, &mut budget).unwrap();
        map.base = u32::MAX - MAX_FLAT as u32 - 3;
        for first in 0..4 {
            [(first, 0), (9, 1)]
                .into_iter()
                .for_each(|(index, id)| map.set(index, id, &mut budget).unwrap());
            assert_eq!([first, 8, 9].map(|index| map.get(index)), [Some(0), None, Some(1)]);
            map.prepare(10, &mut budget).unwrap();
            assert!((0..10).all(|index| map.get(index).is_none()));
        }
        assert!(map.base < 10);
    }
}
