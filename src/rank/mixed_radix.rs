//! Ranks of lists of independent digits.

use alloc::vec::Vec;

use super::too_many;
use crate::control::{Error, Result};

/// Lists of digits, each below its own radix, ranked lexicographically. It joins the ranks of a
/// state's independent parts into one index.
///
/// ```
/// use state_space_search::rank::MixedRadix;
///
/// let time = MixedRadix::new([24, 60, 60])?;
/// assert_eq!(time.rank(&[1, 0, 30]), Some(3630));
/// assert!(time.unrank(86_399).unwrap().eq([23, 59, 59]));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MixedRadix {
    radices: Vec<u64>,
    count: u64,
}

impl MixedRadix {
    /// The radices, from the most significant digit to the least. None may be 0.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a radix of 0, and
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if the count does not fit a `u64`.
    pub fn new(radices: impl IntoIterator<Item = u64>) -> Result<Self> {
        let radices: Vec<u64> = radices.into_iter().collect();
        if radices.contains(&0) {
            return Err(Error::invalid_input("a radix is 0, which allows no digit"));
        }
        let count = (radices.iter().try_fold(1u64, |count, &radix| count.checked_mul(radix)))
            .ok_or_else(|| too_many(format_args!("the lists of these {} digits", radices.len())))?;
        Ok(Self { radices, count })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The rank of `digits`; `None` if their number is wrong or one is not below its radix.
    #[inline]
    pub fn rank(&self, digits: &[u64]) -> Option<u64> {
        if digits.len() != self.radices.len() {
            return None;
        }
        (digits.iter().zip(&self.radices))
            .try_fold(0, |rank, (&digit, &radix)| (digit < radix).then(|| rank * radix + digit))
    }

    /// The digits with this rank; `None` if `rank` is not below the count.
    #[inline]
    pub fn unrank(&self, rank: u64) -> Option<impl ExactSizeIterator<Item = u64>> {
        let mut weight = self.count;
        (rank < self.count).then_some(self.radices.iter().map(move |&radix| {
            weight /= radix;
            rank / weight % radix
        }))
    }
}
