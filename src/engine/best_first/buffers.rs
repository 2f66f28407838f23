//! The memory that a searcher keeps from one query to the next.

use super::BestFirst;
use crate::control::Budget;
use crate::engine::nodes::IdLookup;
use crate::memory::{Block, IdMap};
use crate::problem::Weighted;
use crate::visited::VisitedSet;

/// A search that held more than this frees its buffers: it has spent far longer on its states than
/// on allocating, and an idle searcher should stay small.
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// The containers of a [`BestFirst`], emptied.
#[derive(Default)]
pub(crate) struct Buffers {
    nodes: Block,
    hashes: Block,
    ids: IdMap,
    successors: Block,
    pub(super) radix_slots: Block,
    pub(super) radix_tops: Block,
    pub(super) binary_heap: Block,
}

impl<P: Weighted, V: VisitedSet<P::State>, Memo> BestFirst<P, IdLookup<P::State, V>, Memo, true> {
    /// Must come before the first start or after the last use.
    #[inline]
    pub fn swap_buffers(&mut self, buffers: &mut Buffers) {
        self.tree.nodes.swap_block(&mut buffers.nodes);
        self.tree.lookup.hashes.swap_block(&mut buffers.hashes);
        core::mem::swap(&mut self.tree.lookup.by_slot, &mut buffers.ids);
        self.successors.items.swap_block(&mut buffers.successors);
        self.fringe.open.swap_buffers(buffers);
    }
}

impl Buffers {
    /// Frees what is not worth keeping after a query with this budget. A dense strategy's table is charged in
    /// full by each query, so it can be kept under a memory limit. The rest cannot.
    #[inline]
    pub fn trim(&mut self, budget: &Budget) {
        self.ids.free_pages();
        if budget.limits_memory() || budget.held() > MAX_KEPT_BYTES {
            *self = Self { ids: core::mem::take(&mut self.ids), ..Self::default() };
        }
    }
}
