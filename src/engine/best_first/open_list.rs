//! The priority queue of Dijkstra and A*.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::control::{Budget, Result};
use crate::problem::Cost;

const BUCKETS: usize = 128;

/// An emptied stack up to this size keeps its storage.
const KEPT_ENTRIES: usize = 1024;

/// A state that waits to be expanded.
pub(crate) struct Entry<C, M> {
    pub id: u32,
    pub depth: u32,
    /// Of the path that queued it. The entry is stale once a cheaper one is known.
    pub cost: C,
    /// The move that led to the stored state, if it came by this path.
    pub last: Option<M>,
}

/// Whole priorities close to the least go to a ring of buckets, and all others to a heap. Among
/// equals the one with the least estimate comes first, which takes A* straight to the goal.
pub(crate) struct OpenList<C, M> {
    /// Priority `p`, if it is in `base..base + BUCKETS`, is at `p % BUCKETS`.
    ring: Vec<Bucket<C, M>>,
    occupied: u128,
    base: u64,
    heap: BinaryHeap<Ranked<C, M>>,
}

struct Bucket<C, M> {
    priority: C,
    /// A stack for each estimate; the last takes all that are greater.
    stacks: Vec<Vec<Entry<C, M>>>,
    occupied: u64,
}

impl<C: Cost, M> OpenList<C, M> {
    pub fn new() -> Self {
        Self { ring: Vec::new(), occupied: 0, base: 0, heap: BinaryHeap::new() }
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        priority: C,
        estimate: C,
        entry: Entry<C, M>,
        budget: &mut Budget,
    ) -> Result<()> {
        let is_near =
            |whole: &u64| whole.checked_sub(self.base).is_some_and(|ahead| ahead < BUCKETS as u64);
        let Some(whole) = priority.to_integer().filter(is_near) else {
            return self.push_to_heap(Ranked { priority, entry }, budget);
        };
        let (at, level) =
            (whole as usize % BUCKETS, estimate.to_integer().unwrap_or(0).min(63) as usize);
        if self.ring.get(at).is_none_or(|bucket| level >= bucket.stacks.len()) {
            self.make_stack(at, level, budget)?;
        }
        let bucket = &mut self.ring[at];
        if bucket.occupied == 0 {
            (bucket.priority, self.occupied) = (priority, self.occupied | 1 << at);
        }
        bucket.occupied |= 1 << level;
        let stack = &mut bucket.stacks[level];
        if stack.len() == stack.capacity() {
            // Most entries of A* are never popped, so room to spare is a large part of its memory.
            budget.reserve(stack, 16)?;
        }
        stack.push(entry);
        Ok(())
    }

    #[cold]
    fn make_stack(&mut self, at: usize, level: usize, budget: &mut Budget) -> Result<()> {
        while self.ring.len() <= at {
            budget.push(
                &mut self.ring,
                Bucket { priority: C::ZERO, stacks: Vec::new(), occupied: 0 },
            )?;
        }
        while self.ring[at].stacks.len() <= level {
            budget.push(&mut self.ring[at].stacks, Vec::new())?;
        }
        Ok(())
    }

    #[inline]
    fn push_to_heap(&mut self, ranked: Ranked<C, M>, budget: &mut Budget) -> Result<()> {
        if self.heap.len() == self.heap.capacity() {
            let mut entries = core::mem::take(&mut self.heap).into_vec();
            budget.reserve(&mut entries, 16)?;
            self.heap = entries.into();
        }
        self.heap.push(ranked);
        Ok(())
    }

    /// Moves at least one and at most `most` entries of the least priority to `out`, which has room
    /// for them, and returns that priority.
    #[inline(always)]
    pub fn pop_into(
        &mut self,
        out: &mut Vec<Entry<C, M>>,
        most: usize,
        budget: &mut Budget,
    ) -> Option<C> {
        let from_base = self.occupied.rotate_right(self.base as u32).trailing_zeros() as usize;
        let at = (self.base as usize).wrapping_add(from_base) % BUCKETS;
        let bucket = self.ring.get_mut(at).filter(|bucket| bucket.occupied != 0);
        let is_least = |bucket: &&mut Bucket<C, M>| {
            self.heap.peek().is_none_or(|top| bucket.priority <= top.priority)
        };
        let Some(bucket) = bucket.filter(is_least) else {
            let Ranked { priority, entry } = self.heap.pop()?;
            if self.occupied == 0 {
                self.base = priority.to_integer().unwrap_or(0);
            }
            out.push(entry);
            return Some(priority);
        };
        self.base = bucket.priority.to_integer().unwrap_or(0);
        let stack = &mut bucket.stacks[bucket.occupied.trailing_zeros() as usize];
        out.extend(stack.drain(stack.len().saturating_sub(most)..).rev());
        if stack.is_empty() {
            if stack.capacity() > KEPT_ENTRIES {
                budget.free(core::mem::take(stack));
            }
            bucket.occupied &= bucket.occupied - 1;
            self.occupied ^= u128::from(bucket.occupied == 0) << at;
        }
        Some(bucket.priority)
    }
}

struct Ranked<C, M> {
    priority: C,
    entry: Entry<C, M>,
}

/// The greatest has the least priority, and of those the greatest cost. NaN never gets this far.
impl<C: Cost, M> Ord for Ranked<C, M> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let order =
            (other.priority, self.entry.cost).partial_cmp(&(self.priority, other.entry.cost));
        order.unwrap_or(Ordering::Equal)
    }
}

impl<C: Cost, M> PartialOrd for Ranked<C, M> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost, M> PartialEq for Ranked<C, M> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost, M> Eq for Ranked<C, M> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// `None` pops. Priorities fall below the ring and beyond it too.
        #[test]
        fn pops_the_least_as_a_sorted_list_does(steps in prop::collection::vec(prop::option::weighted(0.6, 0..400u32), 0..300)) {
            let mut budget = Budget::new(&Limits::new());
            let (mut open, mut plain) = (OpenList::<u32, ()>::new(), Vec::new());
            for step in steps {
                if let Some(priority) = step {
                    open.push(priority, priority % 70, Entry { id: priority, depth: 0, cost: 0, last: None }, &mut budget)?;
                    plain.push(priority);
                    plain.sort_by(|a, b| b.cmp(a));
                } else {
                    let mut out = Vec::new();
                    let popped = open.pop_into(&mut out, 1, &mut budget).map(|priority| (priority, out[0].id));
                    prop_assert_eq!(popped, plain.pop().map(|least| (least, least)));
                }
            }
        }
    }
}
