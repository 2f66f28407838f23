//! Lexicographic ranks of permutations, whole and partial.

use alloc::format;

use super::too_many;
use crate::control::{Error, Result};

/// The orders of the items `0..n`, or of `k` of them, ranked lexicographically (by Lehmer code).
///
/// ```
/// use state_space_search::rank::Permutations;
///
/// let orders = Permutations::new(4)?;
/// assert_eq!((orders.count(), orders.rank(&[0, 1, 3, 2])), (24, Some(1)));
/// assert!(orders.unrank(23).unwrap().eq([3, 2, 1, 0]));
/// assert_eq!(Permutations::partial(16, 6)?.count(), 5_765_760);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permutations {
    items: u8,
    len: u8,
    count: u64,
}

impl Permutations {
    /// All orders of `items` items. Up to 20 fit.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if the count does not fit a `u64`, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 64 items or a list longer than
    /// they allow.
    pub fn new(items: usize) -> Result<Self> {
        Self::partial(items, items)
    }

    /// All lists of `len` different items out of `items`, which is at most 64.
    ///
    /// With `len = items - 2` this is the half rank of a puzzle that reaches only one parity:
    /// the parity settles the order of the last two items.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if the count does not fit a `u64`, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 64 items or a list longer than
    /// they allow.
    pub fn partial(items: usize, len: usize) -> Result<Self> {
        if len > items {
            return Err(Error::invalid_input(format!("cannot take {len} items out of {items}")));
        }
        let count = (0..len)
            .try_fold(1u64, |count, taken| count.checked_mul((items - taken) as u64))
            .ok_or_else(|| too_many(format_args!("the orders of {len} out of {items} items")))?;
        if items > 64 {
            return Err(Error::invalid_input(format!(
                "{items} items are too many; the most is 64"
            )));
        }
        Ok(Self { items: items as u8, len: len as u8, count })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The rank of `order`; `None` if its length is wrong, or an item is repeated or out of range.
    #[inline]
    pub fn rank(&self, order: &[u8]) -> Option<u64> {
        if order.len() != usize::from(self.len) {
            return None;
        }
        let (mut used, mut rank) = (0u64, 0);
        for (&item, radix) in order.iter().zip((1..=u64::from(self.items)).rev()) {
            if item >= self.items || used >> item & 1 == 1 {
                return None;
            }
            let smaller_used = (used & ((1 << item) - 1)).count_ones();
            rank = rank * radix + u64::from(u32::from(item) - smaller_used);
            used |= 1 << item;
        }
        Some(rank)
    }

    /// The items of the order with this rank; `None` if `rank` is not below the count.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> Option<impl ExactSizeIterator<Item = u8> + use<>> {
        let (items, mut weight, mut unused) = (self.items, self.count, u64::MAX);
        (rank < self.count).then_some((0..self.len).map(move |taken| {
            weight /= u64::from(items - taken);
            let skipped = (0..rank / weight).fold(unused, |rest, _| rest & (rest - 1));
            rank %= weight;
            unused ^= 1 << skipped.trailing_zeros();
            skipped.trailing_zeros() as u8
        }))
    }
}
