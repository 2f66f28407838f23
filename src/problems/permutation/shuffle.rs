//! Moving packed pieces, 32 at a time where the processor can.

/// A permutation of all slots, with a twist for each. Unused slots stay in place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(32))]
pub(super) struct Shuffle<const N: usize> {
    /// For each slot, the slot whose piece moves there.
    pub sources: [u8; N],
    /// For each slot, what is added to that piece's byte.
    pub twists: [u8; N],
}

impl<const N: usize> Shuffle<N> {
    pub fn identity() -> Self {
        Self { sources: core::array::from_fn(|slot| slot as u8), twists: [0; N] }
    }
}

/// The arithmetic of one puzzle's bytes.
#[derive(Clone)]
pub(super) struct Shuffler<const N: usize> {
    /// For each slot, the value at which its byte wraps round: at most 128, or 0 if it never twists.
    moduli: [u8; N],
    /// True only if the processor has AVX2.
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl<const N: usize> Shuffler<N> {
    pub fn new(moduli: [u8; N]) -> Self {
        const {
            assert!(
                N.is_multiple_of(32) && N > 0 && N <= 256,
                "a position has 32, 64, ... or 256 bytes"
            )
        };
        Self {
            moduli,
            #[cfg(target_arch = "x86_64")]
            has_avx2: std::is_x86_feature_detected!("avx2"),
        }
    }

    #[inline(always)]
    pub fn apply(&self, bytes: &[u8; N], shuffle: &Shuffle<N>) -> [u8; N] {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: the processor has AVX2.
            return unsafe { self.apply_avx2(bytes, shuffle) };
        }
        self.apply_plainly(bytes, shuffle)
    }

    /// Runs `work`, with the shuffles in it inlined. The searches do that for their own loops.
    #[inline(always)]
    pub fn tuned<R>(&self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            #[target_feature(enable = "avx2")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the processor has AVX2.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    /// Calls `emit` with the number of each shuffle and its result. With the choice of instructions outside the
    /// loop, a result that `emit` drops is never computed.
    #[inline(always)]
    pub fn apply_each(
        &self,
        bytes: &[u8; N],
        shuffles: &[Shuffle<N>],
        mut emit: impl FnMut(usize, [u8; N]),
    ) {
        let bytes = *bytes;
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            for (number, shuffle) in shuffles.iter().enumerate() {
                // SAFETY: the processor has AVX2.
                emit(number, unsafe { self.apply_avx2(&bytes, shuffle) });
            }
            return;
        }
        for (number, shuffle) in shuffles.iter().enumerate() {
            emit(number, self.apply_plainly(&bytes, shuffle));
        }
    }

    /// A sum that is below its modulus would wrap round to a greater byte if that were taken off.
    #[cfg_attr(target_arch = "x86_64", cold, inline(never))]
    fn apply_plainly(&self, bytes: &[u8; N], Shuffle { sources, twists }: &Shuffle<N>) -> [u8; N] {
        core::array::from_fn(|slot| {
            let sum = bytes[usize::from(sources[slot]) % N].wrapping_add(twists[slot]);
            sum.min(sum.wrapping_sub(self.moduli[slot]))
        })
    }

    /// The instruction picks among 16 bytes, and gives 0 for an index with its top bit set. So each 16 are
    /// tried in turn, with the indices of all others pushed past 127.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn apply_avx2(&self, bytes: &[u8; N], shuffle: &Shuffle<N>) -> [u8; N] {
        use core::arch::x86_64::*;
        use core::mem::transmute;

        let mut moved = [0; N];
        for (at, moved) in moved.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            // SAFETY: a vector is any 32 bytes.
            let load =
                |all: &[u8; N]| unsafe { transmute::<[u8; 32], __m256i>(all.as_chunks().0[at]) };
            let (sources, mut sum) = (load(&shuffle.sources), load(&shuffle.twists));
            for (lane, &bytes) in bytes.as_chunks::<16>().0.iter().enumerate() {
                // SAFETY: half a vector is any 16 bytes.
                let bytes =
                    _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; 16], __m128i>(bytes) });
                let indices = _mm256_xor_si256(sources, _mm256_set1_epi8((lane * 16) as i8));
                let indices = _mm256_adds_epu8(indices, _mm256_set1_epi8(0x70));
                sum = _mm256_add_epi8(sum, _mm256_shuffle_epi8(bytes, indices));
            }
            let reduced = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, load(&self.moduli)));
            // SAFETY: any vector is 32 bytes.
            *moved = unsafe { transmute::<__m256i, [u8; 32]>(reduced) };
        }
        moved
    }

    /// For each slot, the byte of its source, untwisted.
    #[inline(always)]
    pub fn gather(&self, bytes: &[u8; N], &sources: &[u8; N]) -> [u8; N] {
        let mut untwisted = self.clone();
        untwisted.moduli = [0; N];
        untwisted.apply(bytes, &Shuffle { sources, twists: [0; N] })
    }

    /// The shuffle that does `first` and then `second`.
    #[inline(always)]
    pub fn product(&self, first: &Shuffle<N>, second: &Shuffle<N>) -> Shuffle<N> {
        Shuffle {
            sources: self.gather(&first.sources, &second.sources),
            twists: self.apply(&first.twists, second),
        }
    }

    pub fn inverse(&self, shuffle: &Shuffle<N>) -> Shuffle<N> {
        let mut inverse = Shuffle::identity();
        for (slot, &source) in shuffle.sources.iter().enumerate() {
            inverse.sources[usize::from(source)] = slot as u8;
            inverse.twists[usize::from(source)] = self.difference(slot, 0, shuffle.twists[slot]);
        }
        inverse
    }

    fn power(&self, shuffle: &Shuffle<N>, exponent: u64) -> Shuffle<N> {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Shuffle::identity(), |power, bit| {
            let square = self.product(&power, &power);
            if exponent >> bit & 1 == 1 { self.product(&square, shuffle) } else { square }
        })
    }

    /// A negative exponent undoes the shuffle.
    pub fn signed_power(&self, shuffle: &Shuffle<N>, exponent: i64) -> Shuffle<N> {
        let power = self.power(shuffle, exponent.unsigned_abs());
        if exponent < 0 { self.inverse(&power) } else { power }
    }

    /// The twist that takes a byte in `slot` from `before` to `after`.
    pub fn difference(&self, slot: usize, after: u8, before: u8) -> u8 {
        let wrap = if after < before { self.moduli[slot] } else { 0 };
        after.wrapping_sub(before).wrapping_add(wrap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_shuffle_gathers_and_adds(
            sources in Just(Vec::from_iter(0..160u8)).prop_shuffle(),
            values in prop::collection::vec(any::<[u8; 2]>(), 160),
            modulus in 1..=128u8,
        ) {
            let [bytes, twists] = [0, 1].map(|part| core::array::from_fn(|slot| values[slot][part] % modulus));
            let (shuffler, shuffle) = (Shuffler::new([modulus; 160]), Shuffle { sources: sources.try_into().unwrap(), twists });
            let expected: [u8; 160] = core::array::from_fn(|slot| (bytes[usize::from(shuffle.sources[slot])] + twists[slot]) % modulus);
            prop_assert_eq!(shuffler.apply(&bytes, &shuffle), expected);
            prop_assert_eq!(shuffler.apply_plainly(&bytes, &shuffle), expected);
            prop_assert_eq!(shuffler.apply(&expected, &shuffler.inverse(&shuffle)), bytes);
            let thrice = shuffler.apply(&shuffler.apply(&expected, &shuffle), &shuffle);
            prop_assert_eq!(shuffler.apply(&bytes, &shuffler.power(&shuffle, 3)), thrice);
        }
    }
}
