//! The priority queue of Dijkstra and A*.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::problem::Cost;
use crate::run::{Budget, Result};

const BUCKETS: usize = 128;

/// A state that waits to be expanded.
pub(super) struct Entry<C, M> {
    pub id: u32,
    pub depth: u32,
    /// Of the path that queued it. The entry is stale once a cheaper one is known.
    pub cost: C,
    /// The move that led to the stored state, if it came by this path.
    pub last: Option<M>,
}

/// Whole priorities close to the least go to a ring of stacks, and all others to a heap. Among
/// equals the newest or the furthest comes first, which takes A* straight to the goal.
pub(super) struct OpenList<C, M> {
    /// Priority `p`, if it is in `base..base + BUCKETS`, is at `p % BUCKETS`.
    ring: Vec<Bucket<C, M>>,
    occupied: u128,
    base: u64,
    /// The storage of emptied buckets.
    spares: Vec<Vec<Entry<C, M>>>,
    heap: BinaryHeap<Ranked<C, M>>,
}

struct Bucket<C, M> {
    priority: C,
    entries: Vec<Entry<C, M>>,
}

impl<C: Cost, M> OpenList<C, M> {
    pub fn new() -> Self {
        Self { ring: Vec::new(), occupied: 0, base: 0, spares: Vec::new(), heap: BinaryHeap::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, priority: C, entry: Entry<C, M>, budget: &mut Budget) -> Result<()> {
        match priority.to_integer() {
            Some(whole)
                if whole.checked_sub(self.base).is_some_and(|ahead| ahead < BUCKETS as u64) =>
            {
                let at = whole as usize % BUCKETS;
                if self.ring.get(at).is_none_or(|bucket| bucket.entries.is_empty()) {
                    self.open(at, priority, budget)?;
                }
                budget.push(&mut self.ring[at].entries, entry)
            }
            _ => self.push_to_heap(Ranked { priority, entry }, budget),
        }
    }

    #[inline(never)]
    fn open(&mut self, at: usize, priority: C, budget: &mut Budget) -> Result<()> {
        while self.ring.len() <= at {
            budget.push(&mut self.ring, Bucket { priority, entries: Vec::new() })?;
        }
        self.ring[at] = Bucket { priority, entries: self.spares.pop().unwrap_or_default() };
        self.occupied |= 1 << at;
        Ok(())
    }

    #[inline]
    fn push_to_heap(&mut self, ranked: Ranked<C, M>, budget: &mut Budget) -> Result<()> {
        if self.heap.len() == self.heap.capacity() {
            let capacity = self.heap.capacity();
            budget.regrow::<Ranked<C, M>>(capacity, (capacity * 2).max(16), |more| {
                self.heap.try_reserve_exact(more)
            })?;
        }
        self.heap.push(ranked);
        Ok(())
    }

    /// An entry of the least priority, and that priority.
    #[inline(always)]
    pub fn pop(&mut self, budget: &mut Budget) -> Result<Option<(C, Entry<C, M>)>> {
        let mut at = self.base as usize % BUCKETS;
        if self.ring.get(at).is_none_or(|bucket| bucket.entries.is_empty()) {
            if self.occupied == 0 {
                let least = self.heap.pop();
                self.base =
                    least.as_ref().and_then(|least| least.priority.to_integer()).unwrap_or(0);
                return Ok(least.map(|least| (least.priority, least.entry)));
            }
            at = (at + self.occupied.rotate_right(at as u32).trailing_zeros() as usize) % BUCKETS;
        }
        let Bucket { priority, entries } = &mut self.ring[at];
        if self.heap.peek().is_some_and(|least| least.priority < *priority) {
            return Ok(self.heap.pop().map(|least| (least.priority, least.entry)));
        }
        self.base = priority.to_integer().unwrap_or(0);
        let popped = entries.pop().map(|entry| (*priority, entry));
        if entries.is_empty() {
            self.occupied &= !(1 << at);
            budget.push(&mut self.spares, core::mem::take(entries))?;
        }
        Ok(popped)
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
                    open.push(priority, Entry { id: priority, depth: 0, cost: 0, last: None }, &mut budget)?;
                    plain.push(priority);
                    plain.sort_by(|a, b| b.cmp(a));
                } else {
                    let popped = open.pop(&mut budget)?.map(|(priority, entry)| (priority, entry.id));
                    prop_assert_eq!(popped, plain.pop().map(|least| (least, least)));
                }
            }
        }
    }
}
