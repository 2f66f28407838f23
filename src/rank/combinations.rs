//! Ranks of sets of one size.

use alloc::format;

use crate::control::{Error, Result};
use crate::memory::bits::ones;

/// `BINOMIALS[k][n]` is C(n, k). The largest, C(64, 32), is below 2^61.
static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    table[0] = [1; 65];
    let mut k = 1;
    while k <= 64 {
        let mut n = 1;
        while n <= 64 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    table
};

/// The sets of `k` out of `n` items, as bit masks, ranked in the order of their masks.
///
/// ```
/// use state_space_search::rank::Combinations;
///
/// let sets = Combinations::new(25, 5)?;
/// assert_eq!((sets.count(), sets.rank(0b101111)), (53_130, Some(1)));
/// assert_eq!(sets.unrank(0), Some(0b11111));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Combinations {
    items: u8,
    chosen: u8,
}

impl Combinations {
    /// All sets of `chosen` out of `items` items, which is at most 64.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for more items, or more chosen than there
    /// are.
    pub fn new(items: usize, chosen: usize) -> Result<Self> {
        if items > 64 || chosen > items {
            let message = format!("cannot choose {chosen} out of {items} items, of at most 64");
            return Err(Error::invalid_input(message));
        }
        Ok(Self { items: items as u8, chosen: chosen as u8 })
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> u64 {
        BINOMIALS[usize::from(self.chosen)][usize::from(self.items)]
    }

    /// The rank of `set`; `None` if its size is wrong or an item is out of range.
    #[inline]
    pub fn rank(&self, set: u64) -> Option<u64> {
        // The sets before this one agree with it above its k-th item and have k items below that.
        let (mut rest, mut rank) = (set, 0);
        for row in &BINOMIALS[1..=usize::from(self.chosen)] {
            if rest == 0 {
                return None;
            }
            rank += row[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
        (rest == 0 && rank < self.count()).then_some(rank)
    }

    /// The [`rank`](Self::rank) of each set, or `u64::MAX` where it has none, written to the slice
    /// beside it. It is unrolled for sets of up to eight items.
    #[inline(always)]
    pub fn rank_all(&self, sets: &[u64], ranks: &mut [u64]) {
        match self.chosen {
            2 => self.rank_unrolled::<2>(sets, ranks),
            3 => self.rank_unrolled::<3>(sets, ranks),
            4 => self.rank_unrolled::<4>(sets, ranks),
            5 => self.rank_unrolled::<5>(sets, ranks),
            6 => self.rank_unrolled::<6>(sets, ranks),
            7 => self.rank_unrolled::<7>(sets, ranks),
            8 => self.rank_unrolled::<8>(sets, ranks),
            _ => (sets.iter().zip(ranks))
                .for_each(|(&set, rank)| *rank = self.rank(set).unwrap_or(u64::MAX)),
        }
    }

    /// A set that is too small counts item 64 in place of the missing ones, which takes its rank
    /// past the count, as any item out of range does.
    #[inline(always)]
    fn rank_unrolled<const CHOSEN: usize>(&self, sets: &[u64], ranks: &mut [u64]) {
        let count = self.count();
        for (&set, rank) in sets.iter().zip(ranks) {
            let (mut rest, mut sum) = (set, 0);
            for row in &BINOMIALS[1..=CHOSEN] {
                sum += row[rest.trailing_zeros() as usize];
                rest &= rest.wrapping_sub(1);
            }
            *rank = if rest == 0 && sum < count { sum } else { u64::MAX };
        }
    }

    /// The set with this rank; `None` if `rank` is not below the count.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> Option<u64> {
        if rank >= self.count() {
            return None;
        }
        let (mut set, mut item) = (0, usize::from(self.items));
        for row in BINOMIALS[1..=usize::from(self.chosen)].iter().rev() {
            while row[item] > rank {
                item -= 1;
            }
            rank -= row[item];
            set |= 1 << item;
        }
        Some(set)
    }

    /// The items of `set`, lowest first.
    #[inline]
    pub fn items(set: u64) -> impl Iterator<Item = usize> + Clone {
        ones(set).map(|item| item as usize)
    }
}
