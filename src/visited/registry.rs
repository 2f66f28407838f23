//! States numbered in the order they were met, whatever the strategy.

use alloc::vec::Vec;

use super::{Insertion, Stored, VisitedSet};
use crate::control::{Budget, Error, ErrorKind, Result};
use crate::memory::SegmentedVec;

/// A set and its states. Searches that keep data for each state keep it by these numbers.
#[derive(Debug)]
pub(crate) struct StateRegistry<S, V> {
    pub set: V,
    pub states: SegmentedVec<S>,
    /// Unused if the set's slots are the numbers.
    ids: SlotMap,
}

impl<S, V: VisitedSet<S>> StateRegistry<S, V> {
    pub fn new(set: V) -> Self {
        Self { set, states: SegmentedVec::new(), ids: SlotMap::new() }
    }

    #[inline]
    pub fn reserve(&mut self, tokens: &[u64], budget: &mut Budget) -> Result<()> {
        if self.states.end() + tokens.len() as u64 >= u64::from(u32::MAX) {
            return Err(Error::new(ErrorKind::TooLarge, "this search holds at most 2^32 states"));
        }
        self.set.reserve(tokens, Stored(&self.states), budget)
    }

    /// Answers with the state's number, and keeps the state if it is new.
    #[inline(always)]
    pub fn insert(&mut self, token: u64, state: S, budget: &mut Budget) -> Result<Insertion> {
        match self.set.insert(token, &state, Stored(&self.states)) {
            Insertion::Seen(slot) => Ok(Insertion::Seen(self.id_of(slot))),
            Insertion::New(slot) => {
                let id = self.states.end();
                if !V::READS_STORED {
                    self.ids.set(slot, id as u32, budget)?;
                }
                self.states.push(state, budget)?;
                Ok(Insertion::New(id))
            }
        }
    }

    /// [`insert`](Self::insert) outside a batch.
    pub fn add(&mut self, state: S, budget: &mut Budget) -> Result<Insertion> {
        let token = self.set.token(&state)?;
        self.reserve(&[token], budget)?;
        self.insert(token, state, budget)
    }

    /// The number of any state, even one that the set cannot index.
    pub fn find(&self, state: &S) -> Option<u64> {
        super::check_covered(&self.set, state).ok()?;
        let slot = self.set.find(self.set.token(state).ok()?, state, Stored(&self.states))?;
        Some(self.id_of(slot))
    }

    #[inline(always)]
    fn id_of(&self, slot: u64) -> u64 {
        if V::READS_STORED { slot } else { self.ids.get(slot).into() }
    }
}

const PAGE_BITS: u32 = 8;
const PAGE: usize = 1 << PAGE_BITS;

/// A number for each slot, in a tree of pages, so that a small search in a large index stays
/// small. Pages are counted from 1; 0 is none.
#[derive(Debug)]
struct SlotMap {
    roots: Vec<u32>,
    pages: SegmentedVec<[u32; PAGE]>,
}

impl SlotMap {
    fn new() -> Self {
        Self { roots: Vec::new(), pages: SegmentedVec::new() }
    }

    #[inline(always)]
    fn split(slot: u64) -> [usize; 3] {
        let root = usize::try_from(slot >> (2 * PAGE_BITS)).unwrap_or(usize::MAX);
        [root, (slot >> PAGE_BITS) as usize % PAGE, slot as usize % PAGE]
    }

    /// The slot must have been set.
    #[inline(always)]
    fn get(&self, slot: u64) -> u32 {
        let [root, middle, leaf] = Self::split(slot);
        let page = |number: u32| &self.pages[u64::from(number - 1)];
        page(page(self.roots[root])[middle])[leaf]
    }

    #[inline]
    fn set(&mut self, slot: u64, id: u32, budget: &mut Budget) -> Result<()> {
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
        self.pages[page][leaf] = id;
        Ok(())
    }

    #[cold]
    fn new_page(&mut self, budget: &mut Budget) -> Result<u32> {
        self.pages.push([0; PAGE], budget)?;
        Ok(self.pages.end() as u32)
    }
}
