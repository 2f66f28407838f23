//! Ranks of permutations that are packed four bits an item.

use alloc::format;

use super::Permutations;
use crate::control::{Error, Result};
use crate::memory::cpu::tuned;

/// The numbers 0 to 15, one a nibble.
const ASCENDING: u64 = 0xFEDC_BA98_7654_3210;

/// The states ranked side by side: two 256-bit vectors, whose latencies overlap.
const LANES: usize = 8;

/// For each radix, 2^64 / radix rounded up. The high half of a product with it is the exact
/// quotient of any rank, since ranks are below 2^45 and the rounding error is below 16 / 2^64.
const RECIPROCALS: [u64; 17] = {
    let mut table = [0; 17];
    let mut radix = 2;
    while radix <= 16 {
        table[radix] = u64::MAX / radix as u64 + 1;
        radix += 1;
    }
    table
};

/// [`Permutations`] of up to 16 items packed in a `u64`, the first in the lowest four bits. The
/// ranks are the same, and several times faster to compute.
///
/// For speed, the input is not checked: a word that is no such order gets a meaningless rank.
///
/// ```
/// use state_space_search::rank::PackedPermutations;
///
/// let orders = PackedPermutations::new(4)?;
/// assert_eq!(orders.rank(0x2310), 1); // 0, 1, 3, 2
/// assert_eq!(orders.unrank(23), Some(0x0123));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedPermutations {
    items: u32,
    /// The places that hold a choice: the last item of a whole permutation is forced.
    digits: u32,
    count: u64,
}

impl PackedPermutations {
    /// All orders of `items` items.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 16 items, or a list longer than
    /// they allow.
    pub fn new(items: usize) -> Result<Self> {
        Self::partial(items, items)
    }

    /// All lists of `len` different items out of `items`. Later nibbles are ignored.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 16 items, or a list longer than
    /// they allow.
    pub fn partial(items: usize, len: usize) -> Result<Self> {
        if items > 16 {
            return Err(Error::invalid_input(format!("a u64 packs 16 items, not {items}")));
        }
        let count = Permutations::partial(items, len)?.count();
        Ok(Self { items: items as u32, digits: len.min(items.saturating_sub(1)) as u32, count })
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The rank of `order`.
    #[inline]
    pub fn rank(&self, order: u64) -> u64 {
        self.rank_lanes([order], [0])[0]
    }

    /// Appends the rank of each order to the index beside it, as its last digit:
    /// `index = index * count + rank(order)`. It uses vector instructions where there are any.
    #[inline]
    pub fn append_ranks(&self, orders: &[u64], indices: &mut [u64]) {
        let (orders, last_orders) = orders[..orders.len().min(indices.len())].as_chunks::<LANES>();
        let (indices, last_indices) = indices.split_at_mut(orders.len() * LANES);
        tuned(
            #[inline(always)]
            || {
                for (orders, indices) in orders.iter().zip(indices.as_chunks_mut().0) {
                    *indices = self.rank_lanes(*orders, *indices);
                }
                for (&order, index) in last_orders.iter().zip(last_indices) {
                    [*index] = self.rank_lanes([order], [*index]);
                }
            },
        );
    }

    /// Nibble `i` of a counter holds how many unused items are below `i`, which is the Lehmer
    /// digit of `i`. Using an item takes one from every nibble above it.
    #[inline(always)]
    fn rank_lanes<const N: usize>(&self, mut orders: [u64; N], mut ranks: [u64; N]) -> [u64; N] {
        let mut counters = [ASCENDING; N];
        for place in 0..self.digits {
            let radix = u64::from(self.items - place);
            for lane in 0..N {
                let shift = (orders[lane] & 15) * 4;
                orders[lane] >>= 4;
                ranks[lane] =
                    ranks[lane].wrapping_mul(radix).wrapping_add(counters[lane] >> shift & 15);
                counters[lane] = counters[lane].wrapping_sub(0x1111_1111_1111_1110 << shift);
            }
        }
        ranks
    }

    /// The order with this rank, followed by the items that it leaves out, ascending; `None` if
    /// `rank` is not below the count.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> Option<u64> {
        if rank >= self.count {
            return None;
        }
        // From the last place to the first: put the digit in front, and make way for it by
        // adding one to each later item that is not smaller.
        let mut len = self.items - self.digits;
        let mut order = ASCENDING & low_nibbles(len);
        for _ in 0..self.digits {
            let radix = len + 1;
            let rest = ((u128::from(rank) * u128::from(RECIPROCALS[radix as usize])) >> 64) as u64;
            let digit = rank - rest * u64::from(radix);
            order = (order + nibbles_at_least(order, digit)) << 4 | digit;
            (rank, len) = (rest, radix);
        }
        Some(order & low_nibbles(len))
    }
}

#[inline]
fn low_nibbles(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - 4 * count).unwrap_or(0)
}

/// 1 in each nibble of `word` that is at least `least`. Alternate nibbles get a byte each, where
/// adding `16 - least` carries into the fifth bit exactly for those.
#[inline(always)]
fn nibbles_at_least(word: u64, least: u64) -> u64 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    let bias = (16 - least) * 0x0101_0101_0101_0101;
    let carries = |nibbles: u64| ((nibbles & LOW) + bias) & 0x1010_1010_1010_1010;
    carries(word) >> 4 | carries(word >> 4)
}
