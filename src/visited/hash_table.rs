//! A hash table of numbers, for states that are kept elsewhere.
//!
//! It exists beside hashbrown for two things that a batch needs: a bucket can be prefetched, and
//! a look-up touches one cache line. Nothing is ever removed, so a bucket fills from its start.

use crate::run::zeroed::{Zeroable, Zeroed, prefetch};
use crate::run::{Budget, Result};

const SLOTS: usize = 12;

/// The average entries a bucket at which the table is rebuilt. Beyond it, many buckets overflow.
const LOAD: u64 = 9;

/// One cache line: a byte of each entry's hash, how many are in use, and their numbers.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Bucket {
    tags: [u8; SLOTS],
    len: u32,
    ids: [u32; SLOTS],
}

// SAFETY: it holds only integers.
unsafe impl Zeroable for Bucket {}

impl Bucket {
    /// Bit `i` is set if entry `i` has this tag. No tag is 0, so unused entries never match.
    #[inline(always)]
    fn matches(&self, tag: u8) -> u32 {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        // SAFETY: SSE2 is present, and the bucket's first 16 bytes are aligned integers.
        return unsafe {
            use core::arch::x86_64::*;
            let head = _mm_load_si128(core::ptr::from_ref(self).cast());
            _mm_movemask_epi8(_mm_cmpeq_epi8(head, _mm_set1_epi8(tag as i8))) as u32 & 0xFFF
        };
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        self.matches_portably(tag)
    }

    /// In `x = tags ^ tag`, adding 0x7F to the low seven bits of a byte sets its top bit unless
    /// they are zero. The multiplication gathers the top bits of the zero bytes into one byte.
    #[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
    #[inline(always)]
    fn matches_portably(&self, tag: u8) -> u32 {
        const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
        let among_eight = |from: usize| {
            let tags = u64::from_le_bytes(core::array::from_fn(|i| self.tags[from + i]));
            let x = tags ^ (u64::from(tag) * 0x0101_0101_0101_0101);
            let zeros = !(((x & LOW) + LOW) | x | LOW);
            ((zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        among_eight(0) | among_eight(4) << 4
    }
}

#[derive(Debug)]
pub(super) struct HashTable {
    buckets: Zeroed<Bucket>,
    room: u64,
}

/// Where an entry that was not found belongs.
pub(super) struct Vacancy(usize);

impl HashTable {
    pub const MAX_ENTRIES: u64 = u32::MAX as u64 - LOAD;

    pub fn new() -> Self {
        Self { buckets: Zeroed::empty(), room: 0 }
    }

    /// How many more entries fit.
    #[inline]
    pub fn room(&self) -> u64 {
        self.room
    }

    /// The most entries that a table could hold within the budget, in place of this one.
    pub fn affordable(&self, budget: &Budget) -> u64 {
        let buckets = budget.room().saturating_add(self.buckets.bytes()) / size_of::<Bucket>() as u64;
        (buckets.saturating_sub(1) * LOAD).min(Self::MAX_ENTRIES)
    }

    /// Empties the table and sizes it for `entries`. The old one is freed first, so growth never
    /// holds both.
    pub fn reset(&mut self, entries: u64, budget: &mut Budget) -> Result<()> {
        let buckets = entries.div_ceil(LOAD).max(1);
        self.room = 0;
        self.buckets.free(budget);
        self.buckets = Zeroed::new(buckets, budget)?;
        self.room = buckets * LOAD;
        Ok(())
    }

    /// The high half of the hash scaled to the number of buckets, which may be any.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn tag(hash: u64) -> u8 {
        (hash as u8).max(1)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.buckets, self.home(hash));
    }

    /// The entry with this hash that `is_it` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u64, mut is_it: impl FnMut(u32) -> bool) -> Result<u32, Vacancy> {
        let mut at = self.home(hash);
        while let Some(bucket) = self.buckets.get(at) {
            let mut candidates = bucket.matches(Self::tag(hash));
            while candidates != 0 {
                let id = bucket.ids[candidates.trailing_zeros() as usize];
                if is_it(id) {
                    return Ok(id);
                }
                candidates &= candidates - 1;
            }
            if (bucket.len as usize) < SLOTS {
                break;
            }
            at = self.after(at);
        }
        Err(Vacancy(at))
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.buckets.len() { 0 } else { at + 1 }
    }

    /// There must be [`room`](Self::room).
    #[inline(always)]
    pub fn fill(&mut self, Vacancy(at): Vacancy, hash: u64, id: u32) {
        let bucket = &mut self.buckets[at];
        let slot = bucket.len as usize;
        (bucket.tags[slot], bucket.ids[slot]) = (Self::tag(hash), id);
        bucket.len += 1;
        self.room -= 1;
    }

    /// Adds an entry that is known to be absent.
    #[inline(always)]
    pub fn add(&mut self, hash: u64, id: u32) {
        let mut at = self.home(hash);
        while self.buckets[at].len as usize >= SLOTS {
            at = self.after(at);
        }
        self.fill(Vacancy(at), hash, id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn both_ways_of_matching_tags_agree_with_a_loop(
            tags in prop::array::uniform12(prop::sample::select(&[0u8, 1, 2, 12, 127, 128, 129, 255][..])),
            tag in prop::sample::select(&[1u8, 2, 12, 127, 128, 255][..]),
        ) {
            let bucket = Bucket { tags, len: 12, ids: [0; SLOTS] };
            let plain = (0..SLOTS).filter(|&i| tags[i] == tag).map(|i| 1 << i).sum::<u32>();
            prop_assert_eq!(bucket.matches(tag), plain);
            prop_assert_eq!(bucket.matches_portably(tag), plain);
        }
    }
}
