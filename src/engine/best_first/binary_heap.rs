//! A binary heap of entries, for priorities that can only be compared.

use super::Buffers;
use super::open_list::Entry;
use crate::control::{Budget, Result};
use crate::memory::Buffer;

/// It stands on a [`Buffer`], where the standard one could neither be charged nor kept for the next query.
pub(super) struct BinaryHeap<C>(Buffer<Entry<C>>);

impl<C: PartialOrd> BinaryHeap<C> {
    #[inline]
    pub fn new() -> Self {
        Self(Buffer::new())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    /// Of equal priorities, the deeper state comes first. NaN never gets this far.
    #[inline]
    fn precedes(a: &Entry<C>, b: &Entry<C>) -> bool {
        a.priority < b.priority || a.priority == b.priority && a.depth > b.depth
    }

    pub fn push(&mut self, entry: Entry<C>, budget: &mut Budget) -> Result<()> {
        self.0.push(entry, budget)?;
        let (mut at, entries) = (self.0.len() - 1, &mut *self.0);
        while at > 0 && Self::precedes(&entries[at], &entries[(at - 1) / 2]) {
            entries.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        let (mut top, entries, mut at) = (self.0.pop()?, &mut *self.0, 0);
        if let Some(first) = entries.first_mut() {
            core::mem::swap(&mut top, first);
        }
        while 2 * at + 1 < entries.len() {
            let (left, right) = (2 * at + 1, (2 * at + 2).min(entries.len() - 1));
            let child = left + usize::from(Self::precedes(&entries[right], &entries[left]));
            if !Self::precedes(&entries[child], &entries[at]) {
                break;
            }
            entries.swap(at, child);
            at = child;
        }
        Some(top)
    }

    #[inline]
    pub fn swap_buffers(&mut self, buffers: &mut Buffers) {
        self.0.swap_block(&mut buffers.binary_heap);
    }
}
