//! The memory that a searcher keeps from one query to the next.

use alloc::vec::Vec;
use core::mem::swap;

use super::IdTable;
use super::bits::Bits;
use super::block::Block;
use crate::control::Budget;

/// A search that held more than this frees its buffers: it has spent far longer on its states than
/// on allocating, and an idle searcher should stay small.
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// Most searchers answer one query, and stocking the spares takes a sixth of a search of ten states. So a
/// first query that held less than this keeps nothing.
const MIN_FIRST_BYTES: u64 = 16 << 10;

/// The containers of an engine, emptied. An engine's `exchange` method swaps each of its containers
/// with the next spare, always in the same order: once as a query begins and once as it ends.
#[derive(Debug, Default)]
pub struct Spares {
    has_served: bool,
    is_stocked: bool,
    blocks: Shelf<Block>,
    pub(super) segments: Shelf<Vec<Block>>,
    pub(crate) bits: Shelf<Bits>,
    pub(crate) ids: Shelf<IdTable>,
}

impl Spares {
    /// Hands the spares to a new engine.
    #[inline]
    pub(crate) fn lend(&mut self, exchange: impl FnOnce(&mut Self)) {
        self.rewind();
        self.lend_more(exchange);
    }

    /// Hands over the next spares, which the engine has done without so far.
    #[inline]
    pub(crate) fn lend_more(&mut self, exchange: impl FnOnce(&mut Self)) {
        if self.is_stocked {
            exchange(self);
        }
    }

    /// Takes the containers of an engine that has ended. A dense strategy's table is charged in
    /// full by each query, so it can be kept under a memory limit. The rest cannot.
    #[inline]
    pub(crate) fn keep(&mut self, budget: &Budget, exchange: impl FnOnce(&mut Self)) {
        if !core::mem::replace(&mut self.has_served, true) && budget.held() < MIN_FIRST_BYTES {
            return;
        }
        self.rewind();
        exchange(self);
        self.is_stocked = true;
        if budget.limits_memory() || budget.held() > MAX_KEPT_BYTES {
            self.blocks.items.fill_with(Block::default);
            self.segments.items.clear();
        }
    }

    #[inline]
    fn rewind(&mut self) {
        (self.blocks.next, self.segments.next, self.bits.next, self.ids.next) = (0, 0, 0, 0);
    }

    /// Swaps `block` with the next spare one. Either way it stays aligned as it was.
    #[inline]
    pub(super) fn swap_block(&mut self, block: &mut Block) {
        match self.blocks.items.get_mut(self.blocks.next) {
            Some(spare) if spare.align() == block.align() => {
                swap(spare, block);
                self.blocks.next += 1;
            }
            _ => self.shelve_block(block),
        }
    }

    /// There is no spare that would do, so `block` is left empty.
    #[cold]
    fn shelve_block(&mut self, block: &mut Block) {
        self.blocks.swap(&mut core::mem::replace(block, block.emptied()));
    }
}

/// The spares of one kind.
#[derive(Debug, Default)]
pub(crate) struct Shelf<T> {
    items: Vec<T>,
    next: usize,
}

impl<T: Default> Shelf<T> {
    /// Swaps `item` with the next spare, or with a default one. With no memory for a place on the
    /// shelf, the item is dropped.
    #[inline]
    pub fn swap(&mut self, item: &mut T) {
        match self.items.get_mut(self.next) {
            Some(spare) => swap(item, spare),
            None => self.add(item),
        }
        self.next += 1;
    }

    #[cold]
    fn add(&mut self, item: &mut T) {
        let item = core::mem::take(item);
        if self.next == self.items.len() && self.items.try_reserve(1).is_ok() {
            self.items.push(item);
        }
    }
}
