//! The numbers of states by their slots, where the slots are too many for a flat table.

use alloc::vec::Vec;

use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;

/// A page of 1 KiB: a search that touches scattered slots pays that much for each.
const PAGE_BITS: u32 = 8;
const PAGE: usize = 1 << PAGE_BITS;

/// A number for each slot, in a tree of pages, so that a small search in a large index stays
/// small. Pages and numbers are counted from 1; 0 is none.
#[derive(Debug)]
pub(super) struct SlotMap {
    roots: Vec<u32>,
    pages: SegmentedVec<[u32; PAGE]>,
}

impl SlotMap {
    #[inline]
    pub fn new() -> Self {
        Self { roots: Vec::new(), pages: SegmentedVec::new() }
    }

    #[inline(always)]
    fn split(slot: u64) -> [usize; 3] {
        let root = usize::try_from(slot >> (2 * PAGE_BITS)).unwrap_or(usize::MAX);
        [root, (slot >> PAGE_BITS) as usize % PAGE, slot as usize % PAGE]
    }

    #[inline(always)]
    pub fn get(&self, slot: u64) -> Option<u64> {
        let [root, middle, leaf] = Self::split(slot);
        let page = |number: u32| Some(&self.pages[u64::from(number.checked_sub(1)?)]);
        page(page(*self.roots.get(root)?)?[middle])?[leaf].checked_sub(1).map(u64::from)
    }

    pub fn set(&mut self, slot: u64, id: u32, budget: &mut Budget) -> Result<()> {
        let [root, middle, leaf] = Self::split(slot);
        if root >= self.roots.len() {
            let missing = (root - self.roots.len()).saturating_add(1);
            budget.reserve(&mut self.roots, missing)?;
            self.roots.resize(root + 1, 0);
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
