//! Where a layout's digits go: side by side in some words, or into one number.

use super::{Layout, Misfit};
use crate::control::{Error, ErrorKind, Result};

/// Whether some choices of digits may stand for no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gaps {
    /// For `Hashed` and `Bitset`, which want digits that are quick to find.
    Allowed,
    /// For `PermutationRank`.
    None,
}

/// Takes the digits of a value from [`Layout::write`].
pub trait Writer {
    /// Which digits it wants.
    const GAPS: Gaps;

    /// Appends `digit`, which must not be above `greatest`.
    fn push(&mut self, digit: u64, greatest: u64);
}

/// Gives the digits of a value to [`Layout::read`], in the order in which they were written.
pub trait Reader {
    /// Which digits it has.
    const GAPS: Gaps;

    /// The next digit, which was written with this `greatest`.
    fn pull(&mut self, greatest: u64) -> u64;
}

/// The bits that a digit takes.
#[inline(always)]
pub(super) fn width(greatest: u64) -> u32 {
    u64::BITS - greatest.leading_zeros()
}

/// Digits as fields of bits, the first lowest. A field may lie across two words.
pub(super) struct Fields<const N: usize> {
    pub words: [u64; N],
    pub used: u32,
}

impl<const N: usize> Writer for Fields<N> {
    const GAPS: Gaps = Gaps::Allowed;

    #[inline(always)]
    fn push(&mut self, digit: u64, greatest: u64) {
        let (word, shift) = (self.used as usize / 64, self.used % 64);
        self.words[word % N] |= digit << shift;
        if N > 1 && shift + width(greatest) > 64 {
            self.words[(word + 1) % N] |= digit >> (64 - shift);
        }
        self.used += width(greatest);
    }
}

impl<const N: usize> Reader for Fields<N> {
    const GAPS: Gaps = Gaps::Allowed;

    #[inline(always)]
    fn pull(&mut self, greatest: u64) -> u64 {
        let (word, shift) = (self.used as usize / 64, self.used % 64);
        let above = self.words[(word + 1) % N].unbounded_shl(64 - shift);
        self.used += width(greatest);
        (self.words[word % N] >> shift | above) & u64::MAX.unbounded_shr(greatest.leading_zeros())
    }
}

/// Digits as one number in a mixed radix, the first lowest.
pub(super) struct MixedRadix<const HAS_GAPS: bool> {
    number: u64,
    weight: u64,
}

impl<const HAS_GAPS: bool> Writer for MixedRadix<HAS_GAPS> {
    const GAPS: Gaps = if HAS_GAPS { Gaps::Allowed } else { Gaps::None };

    #[inline(always)]
    fn push(&mut self, digit: u64, greatest: u64) {
        self.number += digit * self.weight;
        self.weight *= greatest + 1;
    }
}

impl<const HAS_GAPS: bool> Reader for MixedRadix<HAS_GAPS> {
    const GAPS: Gaps = <Self as Writer>::GAPS;

    #[inline(always)]
    fn pull(&mut self, greatest: u64) -> u64 {
        let digit = self.number % (greatest + 1);
        self.number /= greatest + 1;
        digit
    }
}

impl<const HAS_GAPS: bool> MixedRadix<HAS_GAPS> {
    /// How many numbers there are. The other functions need this to have succeeded.
    pub fn count<T>(layout: &impl Layout<T>) -> Result<u64> {
        let mut count = 1u64;
        layout.digits(<Self as Writer>::GAPS, &mut |greatest| {
            let product = greatest.checked_add(1).and_then(|radix| count.checked_mul(radix));
            count = product.ok_or_else(too_many_values)?;
            Ok(())
        })?;
        Ok(count)
    }

    #[inline(always)]
    pub fn number<T>(layout: &impl Layout<T>, value: &T) -> Result<u64, Misfit> {
        let mut digits = Self { number: 0, weight: 1 };
        layout.write(value, &mut digits).map(|()| digits.number)
    }

    #[inline(always)]
    pub fn value<T>(layout: &impl Layout<T>, number: u64) -> T {
        layout.read(&mut Self { number, weight: 1 })
    }
}

/// Numbers with no gaps, by which a part also sorts and counts its items.
pub(super) type Rank = MixedRadix<false>;

#[cold]
pub(super) fn too_many_values() -> Error {
    Error::new(
        ErrorKind::TooLarge,
        "a layout, or an item of one, has too many values to number in 64 bits",
    )
}
