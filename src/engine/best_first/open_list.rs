//! The priority queue of a best-first search.

use alloc::vec::Vec;

use super::binary_heap::BinaryHeap;
use super::radix_heap::RadixHeap;
use crate::control::{Budget, Result};
use crate::memory::Spares;
use crate::problem::Cost;

/// A state that waits to be expanded.
pub(crate) struct Entry<C, L> {
    pub priority: C,
    pub id: u32,
    /// The moves of the path that queued it, and what is kept of the last of them.
    pub depth: u32,
    pub last: L,
}

/// The order of entries of one priority. Either way, one that is pushed among its equals comes next,
/// which takes A* straight to the goal.
#[derive(Clone, Copy)]
pub(crate) enum Ties {
    AnyOrder,
    /// Where they are many, those that were waiting are sorted by depth.
    DeepestFirst,
}

impl Ties {
    /// Deepest first if there is a heuristic. One whose `Memo` is empty gives all states one estimate.
    pub const fn under<Memo>() -> Self {
        if size_of::<Memo>() == 0 { Self::AnyOrder } else { Self::DeepestFirst }
    }
}

/// Priorities that never fall go to a radix heap, which compares nothing. The others go to a binary
/// heap: those of an inconsistent heuristic, and all if costs have no [key](Cost::sort_key).
pub(crate) struct OpenList<C, L> {
    radix: RadixHeap<C, L>,
    /// Its entries all come before those of the radix heap.
    binary: BinaryHeap<C, L>,
    /// Whether every priority so far has had a key.
    has_keys: bool,
}

impl<C: Cost, L: Default> OpenList<C, L> {
    #[inline]
    pub fn new() -> Self {
        Self { radix: RadixHeap::new(), binary: BinaryHeap::new(), has_keys: true }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C, L>, budget: &mut Budget) -> Result<()> {
        match entry.priority.sort_key() {
            Some(key) if key >= self.radix.floor() && self.has_keys => {
                self.radix.push(key, entry, budget)
            }
            _ => self.push_to_binary(entry.priority, entry.id, entry.depth, entry.last, budget),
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
        last: L,
        budget: &mut Budget,
    ) -> Result<()> {
        if priority.sort_key().is_none() && core::mem::take(&mut self.has_keys) {
            while let Some(entry) = self.radix.pop(Ties::AnyOrder) {
                self.binary.push(entry, budget)?;
            }
        }
        self.binary.push(Entry { priority, id, depth, last }, budget)
    }

    /// An entry of the least priority.
    #[inline(always)]
    pub fn pop(&mut self, ties: Ties) -> Option<Entry<C, L>> {
        if self.binary.is_empty() { self.radix.pop(ties) } else { self.binary.pop() }
    }

    /// The number of the next state, if its priority is the radix heap's floor. That is the
    /// greatest priority popped so far, so the lower bound does not rise.
    #[inline(always)]
    pub fn next_tie(&self) -> Option<u32> {
        if self.binary.is_empty() { self.radix.next_at_floor() } else { None }
    }

    /// Gives each entry the priority that `priority` has for its number, or drops it if there is none.
    pub fn reorder(
        &mut self,
        mut priority: impl FnMut(u32) -> Option<C>,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut kept = Vec::new();
        while let Some(entry) = self.pop(Ties::AnyOrder) {
            budget.tick()?;
            if let Some(priority) = priority(entry.id) {
                budget.push(&mut kept, Entry { priority, ..entry })?;
            }
        }
        self.radix.rewind();
        kept.drain(..)
            .try_for_each(|entry| budget.tick().and_then(|()| self.push(entry, budget)))?;
        budget.free(kept);
        Ok(())
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.radix.exchange(spares);
        self.binary.exchange(spares);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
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
            let (mut open, mut plain) = (OpenList::<u128, ()>::new(), Vec::new());
            for step in steps {
                if let Some(priority) = step.map(|(digit, place)| digit << (place * stride)) {
                    open.push(Entry { priority, id: priority as u32, depth: 0, last: () }, &mut budget)?;
                    plain.push(priority);
                    plain.sort_by(|a, b| b.cmp(a));
                } else {
                    let popped = open.pop(Ties::DeepestFirst).map(|entry| (entry.priority, entry.id));
                    prop_assert_eq!(popped, plain.pop().map(|least| (least, least as u32)));
                }
            }
        }
    }
}
