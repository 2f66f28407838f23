//! A set of hashes that may claim too many, and never too few.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use crate::control::{Budget, Result};
use crate::memory::Zeroed;
use crate::memory::cpu::{prefetch, prefetch_to_write};

/// The bits of a hash that choose a bit in a word.
const FIELD: u32 = usize::BITS.ilog2();

/// A Bloom filter that keeps all the bits of a hash in one word, so that a look-up is one cache miss.
pub(super) struct Filter {
    words: Zeroed<AtomicUsize>,
    /// The fields of the hash that choose its second and third bit. A crowded filter repeats a field, and
    /// so sets fewer bits.
    shifts: [u32; 2],
}

impl Filter {
    /// A filter of `bytes` bytes, for about `states` states.
    pub fn new(bytes: u64, states: f64, budget: &mut Budget) -> Result<Self> {
        let (mut words, len) = (Zeroed::default(), (bytes / size_of::<usize>() as u64).max(1));
        words.reset(len, len, budget)?;
        Ok(Self { words, shifts: [1, 2].map(|bit| FIELD * bit.min(Self::bits(bytes, states) - 1)) })
    }

    /// The bits to set for a hash: those that leave about half of all bits set, and at most three.
    fn bits(bytes: u64, states: f64) -> u32 {
        (bytes as f64 * 8.0 / states * core::f64::consts::LN_2).round().clamp(1.0, 3.0) as u32
    }

    /// The share of other states that such a filter would claim.
    pub fn false_positives(bytes: u64, states: f64) -> f64 {
        let bits = f64::from(Self::bits(bytes, states));
        (1.0 - (-bits * states / (bytes as f64 * 8.0)).exp()).powf(bits)
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.words.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn mask(&self, hash: u64) -> usize {
        let bit = |shift: u32| 1usize.wrapping_shl(hash.wrapping_shr(shift) as u32);
        bit(0) | bit(self.shifts[0]) | bit(self.shifts[1])
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.words.as_ptr().wrapping_add(self.place(hash)));
    }

    #[inline(always)]
    pub fn prefetch_to_insert(&self, hashes: &[u64]) {
        let words = self.words.as_ptr();
        prefetch_to_write(hashes.iter().map(|&hash| words.wrapping_add(self.place(hash))));
    }

    #[inline(always)]
    pub fn contains(&self, hash: u64) -> bool {
        !self.words[self.place(hash)].load(Relaxed) & self.mask(hash) == 0
    }

    /// `is_shared` says whether other threads insert meanwhile.
    #[inline]
    pub fn insert_all(&self, hashes: &[u64], is_shared: bool) {
        for &hash in hashes {
            let (word, mask) = (&self.words[self.place(hash)], self.mask(hash));
            if is_shared {
                word.fetch_or(mask, Relaxed);
            } else {
                word.store(word.load(Relaxed) | mask, Relaxed);
            }
        }
    }

    /// About how many distinct states it holds, judged by the bits that are set in its first words.
    pub fn states(&self) -> f64 {
        let sample = &self.words[..self.words.len().min(1 << 16)];
        let ones: u32 = sample.iter().map(|word| word.load(Relaxed).count_ones()).sum();
        let share = f64::from(ones) / (sample.len() as f64 * f64::from(usize::BITS) + 1.0);
        let bits = f64::from(self.shifts[1] / FIELD + 1);
        -(1.0 - share).ln() * self.words.len() as f64 * f64::from(usize::BITS) / bits
    }

    pub fn bytes(&self) -> u64 {
        self.words.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Limits;
    use crate::visited::hash_of;

    #[test]
    fn it_misses_nothing_and_errs_about_as_predicted() {
        for bytes in [2500, 5000, 10_000, 40_000] {
            let filter = Filter::new(bytes, 20_000.0, &mut Budget::new(&Limits::new())).unwrap();
            (0..20_000).for_each(|n| filter.insert_all(&[hash_of(&n)], n % 2 == 0));
            assert!((0..20_000).all(|n| filter.contains(hash_of(&n))));
            let claimed = (20_000..120_000).filter(|n| filter.contains(hash_of(n))).count() as f64;
            let predicted = Filter::false_positives(bytes, 20_000.0);
            assert!((claimed / 1e5 - predicted).abs() < 0.03, "{bytes}: {claimed} {predicted}");
            assert!(
                (18_000.0..22_000.0).contains(&filter.states()),
                "{bytes}: {}",
                filter.states()
            );
        }
    }
}
