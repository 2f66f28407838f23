//! A priority queue for whole keys that are never below the last one popped.
//!
//! Keys are read as digits in base 64. An entry lies at the level of the highest digit in which its
//! key differs from the floor, the last key popped, and there in the bucket of its own digit. So a
//! bucket of level 0 holds one key, and the first bucket of the lowest level holds the least. When
//! level 0 is empty, that bucket is spread over the levels below it.

use core::marker::PhantomData;
use core::num::NonZero;

use super::Buffers;
use super::open_list::{Entry, Order};
use crate::control::{Budget, Error, Result};
use crate::memory::Buffer;
use crate::problem::Cost;

/// A word has a bit for each bucket of a level.
const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;

/// Room for these levels is made at once. They serve most costs, and growing takes a twentieth of a tiny search.
const FIRST_LEVELS: usize = 3;

/// After this many entries of one key, the ties of the next are put in order. Where they are so many,
/// A* spends most of its time on the last key, and taking the deepest first cuts that to a third.
const MANY_TIES: u32 = 256;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// Each bucket is a stack, linked through one pool of slots, so no bucket allocates.
pub(super) struct RadixHeap<C, Memo> {
    floor: u64,
    slots: Buffer<Slot<C>>,
    first_free: u32,
    /// The top of each bucket, up to the highest level used.
    tops: Buffer<u32>,
    /// A bit for each bucket that is not empty.
    buckets: [u64; LEVELS],
    /// The entries popped since the floor last rose.
    ties: u32,
    order: PhantomData<Order<Memo>>,
}

struct Slot<C> {
    entry: Entry<C>,
    next: u32,
}

impl<C: Cost> Slot<C> {
    #[inline(always)]
    fn key<Memo>(&self) -> u64 {
        Order::<Memo>::key(self.entry.priority).unwrap_or(u64::MAX)
    }
}

/// The bucket of `key`, counted across the levels.
#[inline(always)]
fn bucket_of(key: u64, floor: u64) -> usize {
    const BASE: u64 = BUCKETS as u64;
    let change = key ^ floor;
    // Most keys are near the floor, and a bit scan is slow on some processors.
    let level = if change < BASE * BASE * BASE {
        (change >= BASE) as u32 + (change >= BASE * BASE) as u32
    } else {
        change.ilog2() / DIGIT_BITS
    };
    level as usize * BUCKETS + (key >> (level * DIGIT_BITS)) as usize % BUCKETS
}

impl<C: Cost, Memo> RadixHeap<C, Memo> {
    #[inline]
    pub fn new() -> Self {
        let (slots, tops) = (Buffer::new(), Buffer::new());
        Self {
            floor: 0,
            slots,
            first_free: NONE,
            tops,
            buckets: [0; LEVELS],
            ties: 0,
            order: PhantomData,
        }
    }

    #[inline(always)]
    pub fn floor(&self) -> u64 {
        self.floor
    }

    /// Lets an empty heap take keys from 0 again.
    pub fn rewind(&mut self) {
        debug_assert_eq!(self.buckets, [0; LEVELS]);
        self.floor = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, entry: Entry<C>, budget: &mut Budget) -> Result<()> {
        debug_assert!(key >= self.floor);
        let bucket = bucket_of(key, self.floor);
        if bucket >= self.tops.len() {
            self.tops.reserve(FIRST_LEVELS * BUCKETS, budget)?;
            self.tops.extend_to((bucket | (BUCKETS - 1)) + 1, NONE, budget)?;
        }
        let (mut at, slot) = (self.first_free, Slot { entry, next: self.tops[bucket] });
        if at == NONE {
            at = u32::try_from(self.slots.len() + 1).map_err(|_| Error::too_many_states())? - 1;
            self.slots.push(slot, budget)?;
        } else {
            self.first_free = core::mem::replace(&mut self.slots[at as usize], slot).next;
        }
        self.set_top(bucket, at);
        Ok(())
    }

    #[inline(always)]
    fn set_top(&mut self, bucket: usize, slot: u32) {
        self.tops[bucket] = slot;
        self.buckets[bucket / BUCKETS] |= 1 << (bucket % BUCKETS);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        let floor = self.floor;
        let at = if self.buckets[0] == 0 { self.spread_least_bucket() } else { NONE };
        let at = if at == NONE { self.unlink_least(floor)? } else { at };
        let Slot { entry, next } = &mut self.slots[at as usize];
        (*next, self.first_free) = (self.first_free, at);
        Some(*entry)
    }

    /// Takes the top slot off the first bucket of level 0.
    #[inline(always)]
    fn unlink_least(&mut self, last_key: u64) -> Option<u32> {
        let bucket = NonZero::new(self.buckets[0])?.trailing_zeros() as usize;
        self.floor = self.floor & !(BUCKETS as u64 - 1) | bucket as u64;
        if Order::<Memo>::IS_GUIDED {
            if self.ties >= MANY_TIES && self.floor != last_key {
                self.sort_by_depth(bucket);
            }
            self.ties = self.ties.wrapping_add(1) * (self.floor == last_key) as u32;
        }
        let top = &mut self.tops[bucket];
        let at = core::mem::replace(top, self.slots[*top as usize].next);
        self.buckets[0] ^= ((*top == NONE) as u64) << bucket;
        Some(at)
    }

    /// A bucket sort, deepest first. Depths that differ by a multiple of 64 stay mixed.
    #[cold]
    fn sort_by_depth(&mut self, bucket: usize) {
        let (mut firsts, mut lasts, mut deepest, mut at) =
            ([NONE; 64], [NONE; 64], 0, self.tops[bucket]);
        while let Some(&Slot { entry: Entry { depth, .. }, next }) = self.slots.get(at as usize) {
            match core::mem::replace(&mut lasts[depth as usize % 64], at) {
                NONE => firsts[depth as usize % 64] = at,
                last => self.slots[last as usize].next = at,
            }
            (deepest, at) = (deepest.max(depth as usize), next);
        }
        for list in
            (deepest + 1..=deepest + 64).map(|depth| depth % 64).filter(|&list| lasts[list] != NONE)
        {
            self.slots[lasts[list] as usize].next = core::mem::replace(&mut at, firsts[list]);
        }
        self.tops[bucket] = at;
    }

    /// The number of the next state, if its key is the floor.
    #[inline(always)]
    pub fn next_at_floor(&self) -> Option<u32> {
        let &top = self.tops.get(self.floor as usize % BUCKETS)?;
        self.slots.get(top as usize).map(|slot| slot.entry.id)
    }

    /// Raises the floor to the least key, which takes its bucket's entries to lower levels. A lone
    /// entry's slot is returned instead.
    #[inline]
    fn spread_least_bucket(&mut self) -> u32 {
        let mut level = 1;
        while self.buckets[level] == 0 {
            level += 1;
            if level == LEVELS {
                return NONE;
            }
        }
        let bucket = level * BUCKETS + self.buckets[level].trailing_zeros() as usize;
        self.buckets[level] &= self.buckets[level] - 1;
        let top = core::mem::replace(&mut self.tops[bucket], NONE);
        let (mut at, mut floor) =
            (self.slots[top as usize].next, self.slots[top as usize].key::<Memo>());
        if at == NONE {
            self.floor = floor;
            return top;
        }
        if level == 1 {
            self.floor = floor;
            self.spread_by_last_digit(top);
            return NONE;
        }
        while at != NONE {
            let slot = &self.slots[at as usize];
            (at, floor) = (slot.next, floor.min(slot.key::<Memo>()));
        }
        (at, self.floor) = (top, floor);
        while at != NONE {
            let slot = &mut self.slots[at as usize];
            let bucket = bucket_of(slot.key::<Memo>(), floor);
            let next = core::mem::replace(&mut slot.next, self.tops[bucket]);
            self.set_top(bucket, at);
            at = next;
        }
        NONE
    }

    /// Fills the empty level 0 from a list whose keys differ in their last digit only. That needs no search
    /// for the least key: the floor may be any of them until the next entry is unlinked.
    #[inline(always)]
    fn spread_by_last_digit(&mut self, mut at: u32) {
        let (slots, tops, mut buckets) = (&mut *self.slots, &mut self.tops[..BUCKETS], 0);
        while at != NONE {
            let slot = &mut slots[at as usize];
            let digit = slot.key::<Memo>() as usize % BUCKETS;
            buckets |= 1 << digit;
            at = core::mem::replace(&mut slot.next, core::mem::replace(&mut tops[digit], at));
        }
        self.buckets[0] = buckets;
    }

    /// Must come before the first entry or after the last use.
    #[inline]
    pub fn swap_buffers(&mut self, buffers: &mut Buffers) {
        self.slots.swap_block(&mut buffers.radix_slots);
        self.tops.swap_block(&mut buffers.radix_tops);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_bucket_is_the_highest_digit_that_differs(floor: u64, change: u64, shift in 0..65u32) {
            let key = floor ^ change.unbounded_shr(shift);
            let digit = |number: u64, level: usize| (number >> (6 * level)) as usize % 64;
            let level = (0..LEVELS).rfind(|&level| digit(key, level) != digit(floor, level)).unwrap_or(0);
            prop_assert_eq!(bucket_of(key, floor), level * 64 + digit(key, level));
        }
    }
}
