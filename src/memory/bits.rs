//! A table of bits that is cheap to use again.

use alloc::vec::Vec;

use super::Zeroed;
use super::cpu::prefetch;
use crate::control::{Budget, Result};

/// After one insertion for this many words, wiping them all costs little an insertion.
const WORDS_PER_NOTE: usize = 64;

/// A table up to this size stays in the first-level cache, where a prefetch costs more than it saves.
const CACHED_WORDS: usize = 1 << 12;

/// One bit a slot. The first insertions are noted, so that a small search is undone word by word
/// and not by wiping the table.
#[derive(Debug, Default)]
pub struct Bits {
    words: Zeroed<u64>,
    /// Every word that is not zero, unless `needs_wiping`.
    touched: Vec<usize>,
    needs_wiping: bool,
}

impl Bits {
    /// This many slots stay in the second-level cache.
    pub const MAX_PEEKED: u64 = 1 << 22;

    /// Clears the table and sizes it for `slots`.
    pub fn prepare(&mut self, slots: u64, budget: &mut Budget) -> Result<()> {
        if self.words.len() as u64 != slots.div_ceil(64) {
            *self = Self::default();
            self.words = Zeroed::dense(slots.div_ceil(64), budget)?;
            return Ok(());
        }
        budget.charge(self.words.bytes())?;
        core::mem::take(&mut self.touched).iter().for_each(|&word| self.words[word] = 0);
        if self.needs_wiping {
            for mebibyte in self.words.chunks_mut(1 << 17) {
                budget.check()?;
                mebibyte.fill(0);
            }
            self.needs_wiping = false;
        }
        Ok(())
    }

    /// Must come before inserting `slots`.
    #[inline]
    pub fn expect(&mut self, slots: &[u64], budget: &mut Budget) -> Result<()> {
        if self.needs_wiping { Ok(()) } else { self.note(slots, budget) }
    }

    fn note(&mut self, slots: &[u64], budget: &mut Budget) -> Result<()> {
        // A table gets its huge pages long before the notes run out.
        self.words.note_writes(slots.len() as u64, budget)?;
        if self.touched.len() + slots.len() > self.words.len() / WORDS_PER_NOTE {
            self.needs_wiping = true;
            budget.free(core::mem::take(&mut self.touched));
            return Ok(());
        }
        budget.reserve(&mut self.touched, slots.len())?;
        self.touched.extend(slots.iter().map(|&slot| (slot / 64) as usize));
        Ok(())
    }

    /// What has been charged for it.
    pub fn bytes(&self) -> u64 {
        self.words.bytes() + size_of::<usize>() as u64 * self.touched.capacity() as u64
    }

    /// The slots whose bits are set.
    pub fn index_words(&self) -> impl Iterator<Item = IndexWord> {
        (0..).step_by(64).zip(&*self.words).map(|(first, &bits)| IndexWord { first, bits })
    }

    #[inline]
    pub fn prefetch(&self, slot: u64) {
        if self.words.len() > CACHED_WORDS {
            prefetch(self.words.as_ptr().wrapping_add((slot / 64) as usize));
        }
    }

    /// [`contains`](Self::contains) for the slots below [`MAX_PEEKED`](Self::MAX_PEEKED). Any other bit is only prefetched.
    #[inline(always)]
    pub fn peek(&self, slot: u64) -> bool {
        let word = (slot / 64) as usize;
        if word < self.words.len().min(Self::MAX_PEEKED as usize / 64) {
            return self.words[word] >> (slot % 64) & 1 == 1;
        }
        prefetch(self.words.as_ptr().wrapping_add(word));
        false
    }

    /// Sets the bit, and tells whether it was clear.
    #[inline(always)]
    pub fn insert(&mut self, slot: u64) -> bool {
        let (word, bit) = (&mut self.words[(slot / 64) as usize], 1 << (slot % 64));
        core::mem::replace(word, *word | bit) & bit == 0
    }

    /// Sets up to 64 bits in order, without a branch. Bit `i` of the answer is set if slot `i` was
    /// clear.
    #[inline(always)]
    pub fn insert_all(&mut self, slots: &[u64]) -> u64 {
        let (words, mut was_clear) = (&mut self.words[..], 0u64);
        for &slot in slots {
            let word = &mut words[(slot / 64) as usize];
            was_clear = was_clear << 1 | !*word >> (slot % 64) & 1;
            *word |= 1 << (slot % 64);
        }
        was_clear.reverse_bits().unbounded_shr(64 - slots.len() as u32)
    }

    #[inline]
    pub fn contains(&self, slot: u64) -> bool {
        self.words.get((slot / 64) as usize).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }
}

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    core::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Writes the places of the set bits of `words` to `places`, and returns how many there are.
#[inline(always)]
pub fn list_ones(words: impl Iterator<Item = u64>, places: &mut [u32]) -> usize {
    let mut count = 0;
    for (word, first) in words.zip((0..).step_by(64)) {
        for bit in ones(word) {
            places[count] = first + bit;
            count += 1;
        }
    }
    count
}

/// Up to 64 neighbouring indices of a layer: bit `i` stands for index `first + i`.
#[derive(Clone, Copy)]
pub struct IndexWord {
    pub first: u64,
    pub bits: u64,
}

impl IndexWord {
    #[inline]
    pub fn indices(self) -> impl Iterator<Item = u64> {
        ones(self.bits).map(move |bit| self.first + u64::from(bit))
    }
}
