//! The priority queue of a best-first search.

use core::marker::PhantomData;

use super::Buffers;
use super::binary_heap::BinaryHeap;
use super::radix_heap::RadixHeap;
use crate::control::{Budget, Result};
use crate::problem::Cost;

/// A state that waits to be expanded.
#[derive(Clone, Copy)]
pub(crate) struct Entry<C> {
    pub priority: C,
    pub id: u32,
    /// The moves of the path that queued it.
    pub depth: u32,
}

/// The order of the entries under a heuristic whose memo is `Memo`. An entry that is pushed among its equals
/// comes next, which takes A* straight to the goal.
pub(super) struct Order<Memo>(PhantomData<fn() -> Memo>);

impl<Memo> Order<Memo> {
    /// A heuristic whose memo is empty gives all states one estimate, and the search is Dijkstra's algorithm.
    pub const IS_GUIDED: bool = size_of::<Memo>() > 0;

    /// Only under a heuristic do priorities tie that differ by rounding.
    #[inline(always)]
    pub fn key(priority: impl Cost) -> Option<u64> {
        if Self::IS_GUIDED { priority.tie_key() } else { priority.sort_key() }
    }
}

/// Priorities that never fall go to a radix heap, which compares nothing. The others go to a binary
/// heap: those of an inconsistent heuristic, and all if costs have no [key](Cost::sort_key).
pub(super) struct OpenList<C, Memo> {
    radix: RadixHeap<C, Memo>,
    /// Its entries all come before those of the radix heap.
    binary: BinaryHeap<C>,
    /// Whether every priority so far has had a key.
    has_keys: bool,
}

impl<C: Cost, Memo> OpenList<C, Memo> {
    #[inline]
    pub fn new() -> Self {
        Self { radix: RadixHeap::new(), binary: BinaryHeap::new(), has_keys: true }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>, budget: &mut Budget) -> Result<()> {
        match Order::<Memo>::key(entry.priority) {
            Some(key) if key >= self.radix.floor() && self.has_keys => {
                self.radix.push(key, entry, budget)
            }
            _ => self.push_to_binary(entry.priority, entry.id, entry.depth, budget),
        }
    }

    /// Takes an entry in pieces. A whole one would be passed on the stack, and the radix heap's path
    /// would read it back from there too, and stall on the stores that had just written it.
    #[inline(never)]
    fn push_to_binary(
        &mut self,
        priority: C,
        id: u32,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()> {
        if Order::<Memo>::key(priority).is_none() && core::mem::take(&mut self.has_keys) {
            while let Some(entry) = self.radix.pop() {
                self.binary.push(entry, budget)?;
            }
        }
        self.binary.push(Entry { priority, id, depth }, budget)
    }

    /// An entry of the least priority.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        if self.binary.is_empty() { self.radix.pop() } else { self.binary.pop() }
    }

    /// The number of the next state, if its priority is the radix heap's floor. That is the
    /// greatest priority popped so far, so the lower bound does not rise.
    #[inline(always)]
    pub fn next_tie(&self) -> Option<u32> {
        if self.binary.is_empty() { self.radix.next_at_floor() } else { None }
    }

    /// Lets an empty list take any priority into its radix heap again.
    pub fn rewind(&mut self) {
        self.radix.rewind();
    }

    #[inline]
    pub fn swap_buffers(&mut self, buffers: &mut Buffers) {
        self.radix.swap_buffers(buffers);
        self.binary.swap_buffers(buffers);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use alloc::vec::Vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// `None` pops. Priorities fall and rise by any amount, and the greatest have no key.
        #[test]
        fn pops_the_least_as_a_sorted_list_does(
            steps in prop::collection::vec(prop::option::weighted(0.6, (0..40u128, 0..8u32)), 0..300),
            stride in 0..10u32,
        ) {
            let mut budget = Budget::new(&Limits::new());
            let (mut open, mut plain) = (OpenList::<u128, u128>::new(), Vec::new());
            for step in steps {
                if let Some(priority) = step.map(|(digit, place)| digit << (place * stride)) {
                    open.push(Entry { priority, id: priority as u32, depth: 0 }, &mut budget)?;
                    plain.push(priority);
                    plain.sort_by(|a, b| b.cmp(a));
                } else {
                    let popped = open.pop().map(|entry| (entry.priority, entry.id));
                    prop_assert_eq!(popped, plain.pop().map(|least| (least, least as u32)));
                }
            }
        }
    }
}
