//! A hash table of small plain entries: the numbers of states, or states that are as small.
//!
//! It exists beside hashbrown for two things that a batch needs: a bucket can be prefetched, and
//! a look-up touches one cache line. Nothing is ever removed, so a bucket fills from its start.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, needs_drop};

use crate::control::{Budget, Result};
use crate::memory::cpu::prefetch;
use crate::memory::{Zeroable, Zeroed};

/// A table of this many entries is several times the size of any cache.
const HUGE_ENTRIES: u64 = 1 << 24;

/// One cache line. It begins with a tag, a byte of the hash, for each entry, and a byte that counts
/// the entries. It ends with the entries: twelve of up to four bytes, or seven of up to eight.
#[repr(C, align(64))]
struct Bucket(UnsafeCell<[MaybeUninit<u8>; 64]>);

// SAFETY: the cell is there for entries with interior mutability, and the table that holds them is
// `Sync` only if they are. Nothing else is written through a shared reference.
unsafe impl Sync for Bucket {}

// SAFETY: it holds only bytes.
unsafe impl Zeroable for Bucket {}

/// Bit `i` is set if byte `i` of `tags` is `tag`.
#[inline(always)]
fn matches(tags: [u64; 2], tag: u8) -> u32 {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: SSE2 is present.
    return unsafe {
        use core::arch::x86_64::*;
        let tags = _mm_set_epi64x(tags[1] as i64, tags[0] as i64);
        _mm_movemask_epi8(_mm_cmpeq_epi8(tags, _mm_set1_epi8(tag as i8))) as u32
    };
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    matches_portably(tags, tag)
}

/// Adding 0x7F to the low seven bits of a byte sets its top bit unless they are zero. The
/// multiplication gathers the top bits of the zero bytes into one byte.
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn matches_portably(tags: [u64; 2], tag: u8) -> u32 {
    const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    let among_eight = |tags: u64| {
        let differences = tags ^ (u64::from(tag) * 0x0101_0101_0101_0101);
        let zeros = !(((differences & LOW) + LOW) | differences | LOW);
        ((zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    among_eight(tags[0]) | among_eight(tags[1]) << 8
}

#[derive(Debug)]
pub(super) struct HashTable<E> {
    buckets: Zeroed<Bucket>,
    room: u64,
    entries: PhantomData<E>,
}

/// The bucket and the slot where an entry that was not found belongs.
type Vacancy = (usize, usize);

impl<E> HashTable<E> {
    /// Whether `E` can be an entry. If not, the table never gets any room.
    pub const SUITS: bool = size_of::<E>() <= 8 && align_of::<E>() <= 8 && !needs_drop::<E>();
    const SLOTS: usize = if size_of::<E>() <= 4 { 12 } else { 7 };
    const FIRST_ENTRY: usize = if size_of::<E>() <= 4 { 16 } else { 8 };

    /// The average entries a bucket at which the table is full. Beyond it, many buckets overflow.
    const LOAD: u64 = if size_of::<E>() <= 4 { 9 } else { 5 };

    /// A huge table waits for memory whatever its load. Six wide entries a bucket take 15% less memory on the
    /// 3x4 puzzle, and 2% more time.
    const HUGE_LOAD: u64 = if size_of::<E>() <= 4 { 9 } else { 6 };

    pub fn new() -> Self {
        Self { buckets: Zeroed::default(), room: 0, entries: PhantomData }
    }

    /// How many more entries fit.
    #[inline]
    pub fn room(&self) -> u64 {
        self.room
    }

    pub fn bytes(&self) -> u64 {
        self.buckets.bytes()
    }

    /// The most entries that a table of this size could hold.
    pub fn capacity_of(bytes: u64) -> u64 {
        (bytes / size_of::<Bucket>() as u64).saturating_sub(1).min(u32::MAX.into()) * Self::LOAD
    }

    #[cfg(feature = "parallel")]
    pub fn expire(&mut self) {
        self.room = 0;
    }

    pub fn free(&mut self, budget: &mut Budget) {
        self.room = 0;
        self.buckets.free(budget);
    }

    /// Empties the table and sizes it for about `entries`, and at least `least`.
    pub fn reset(&mut self, least: u64, entries: u64, budget: &mut Budget) -> Result<()> {
        assert!(Self::SUITS);
        self.room = 0;
        let load = if entries > HUGE_ENTRIES { Self::HUGE_LOAD } else { Self::LOAD };
        self.buckets.reset(least.div_ceil(load), entries.div_ceil(load), budget)?;
        self.room = self.buckets.len() as u64 * load;
        Ok(())
    }

    /// The high half of the hash scaled to the number of buckets, which may be any.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// Never 0, so that unused slots do not match.
    #[inline(always)]
    fn tag(hash: u64) -> u8 {
        hash as u8 | 1
    }

    /// The bytes before the entries, and the number of entries.
    #[inline(always)]
    fn head(bucket: &Bucket) -> ([u64; 2], usize) {
        let words = bucket.0.get().cast::<u64>();
        // SAFETY: the bytes before `FIRST_ENTRY` are aligned, and only ever hold integers.
        unsafe {
            let second = if Self::FIRST_ENTRY > 8 { words.add(1).read() } else { 0 };
            (
                [words.read(), second].map(u64::from_le),
                words.cast::<u8>().add(Self::SLOTS).read().into(),
            )
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The entry with this hash that `is_it` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_it: impl FnMut(&E) -> bool) -> Option<&E> {
        self.probe(hash, is_it).ok()
    }

    /// Adds `entry()` unless `is_it` accepts one that is there, and tells whether it has. There must be
    /// [`room`](Self::room).
    #[inline(always)]
    pub fn insert(
        &mut self,
        hash: u64,
        is_it: impl FnMut(&E) -> bool,
        entry: impl FnOnce() -> E,
    ) -> bool {
        let Err(vacancy) = self.probe(hash, is_it) else { return false };
        // SAFETY: the vacancy has just been found in this table.
        unsafe { self.fill(vacancy, hash, entry()) };
        true
    }

    #[inline(always)]
    fn probe(&self, hash: u64, mut is_it: impl FnMut(&E) -> bool) -> Result<&E, Vacancy> {
        let mut at = self.home(hash);
        while let Some(bucket) = self.buckets.get(at) {
            let (tags, len) = Self::head(bucket);
            let mut candidates = matches(tags, Self::tag(hash)) & ((1 << Self::SLOTS) - 1);
            while candidates != 0 {
                let slot = candidates.trailing_zeros() as usize;
                // SAFETY: a slot gets its tag together with its entry, in `fill`.
                let entry =
                    unsafe { &*bucket.0.get().byte_add(Self::FIRST_ENTRY).cast::<E>().add(slot) };
                if is_it(entry) {
                    return Ok(entry);
                }
                candidates &= candidates - 1;
            }
            if len < Self::SLOTS {
                return Err((at, len));
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
        Err((at, 0))
    }

    /// # Safety
    ///
    /// `slot` must be below `SLOTS`.
    #[inline(always)]
    unsafe fn fill(&mut self, (bucket, slot): Vacancy, hash: u64, entry: E) {
        self.room = self.room.checked_sub(1).expect("room is reserved before an insertion");
        let bytes = self.buckets[bucket].0.get_mut();
        // SAFETY: there are buckets only if `E` suits, and then its `SLOTS` places lie within the
        // bucket and are aligned.
        unsafe { bytes.as_mut_ptr().add(Self::FIRST_ENTRY).cast::<E>().add(slot).write(entry) };
        bytes[slot].write(Self::tag(hash));
        bytes[Self::SLOTS].write(slot as u8 + 1);
    }

    /// Adds an entry that is known to be absent. There must be [`room`](Self::room).
    #[inline(always)]
    pub fn add(&mut self, hash: u64, entry: E) {
        let mut bucket = self.home(hash);
        loop {
            match Self::head(&self.buckets[bucket]).1 {
                slot if slot < Self::SLOTS => {
                    // SAFETY: the guard has checked the slot.
                    return unsafe { self.fill((bucket, slot), hash, entry) };
                }
                _ => bucket = if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 },
            }
        }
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
            tags in prop::array::uniform16(prop::sample::select(&[0u8, 1, 2, 127, 128, 129, 255][..])),
            tag in prop::sample::select(&[1u8, 2, 127, 128, 255][..]),
        ) {
            let plain = (0..16).filter(|&i| tags[i] == tag).map(|i| 1 << i).sum::<u32>();
            let all = u128::from_le_bytes(tags);
            let words = [all as u64, (all >> 64) as u64];
            prop_assert_eq!(matches(words, tag), plain);
            prop_assert_eq!(matches_portably(words, tag), plain);
        }
    }
}
