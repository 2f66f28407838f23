//! Ranks of items in ascending order, as digits.

use alloc::vec::Vec;

use super::collections::{check_size, each_item};
use super::{Collection, Greatest, no_values, share, with_zeros};
use crate::control::Result;
use crate::layout::digits::{Rank, too_many_values, width};
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// A table of binomial coefficients is kept up to this many entries. Beyond, each is worked out when it is needed.
const MAX_TABLE: u64 = 1 << 18;

/// A guide has this many entries a position. Few terms then share an entry, and the guides stay in the first-level cache.
const GUIDE_BITS: u32 = 9;

/// `n` choose `k`, if that fits.
#[inline]
fn binomial(n: u64, k: u64) -> Option<u64> {
    let Some(others) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(others)).try_fold(1u64, |ways, taken| share(ways, n - taken, taken + 1))
}

/// The digits of `size` ascending ranks of items.
///
/// With gaps they are the ranks themselves. Without, they are one digit, in the combinatorial number system. Adding
/// its position to each rank turns a list with repeats into one without, so that serves both kinds.
#[derive(Clone)]
pub(super) struct Ascending {
    pub size: usize,
    /// How many ranks there are, or why that is not known.
    items: Result<u64>,
    greatest_item: u64,
    /// 1 if ranks may repeat, and otherwise 0.
    spread: u64,
    /// The combinations are of this many numbers.
    universe: u64,
    count: Option<u64>,
    /// Row `k - 1` has `n` choose `k` for each `n` in the universe.
    table: Vec<u64>,
    /// With a table, one for each position.
    guides: Vec<Guide>,
}

/// For the top bits of a sum, the greatest number whose term is within every sum that has those bits.
#[derive(Clone)]
struct Guide {
    shift: u32,
    numbers: Vec<u32>,
}

impl Ascending {
    #[inline]
    pub fn new(size: usize, items: Result<u64>, spread: u64) -> Self {
        let (greatest_item, k) = (items.as_ref().map_or(0, |items| items - 1), size as u64);
        let universe = (greatest_item + 1).saturating_add(spread * k.saturating_sub(1));
        let count = binomial(universe, k).filter(|_| universe < u64::MAX);
        let mut table = Vec::new();
        if count.is_some() && k.saturating_mul(universe) <= MAX_TABLE {
            table.extend(
                (1..=k)
                    .flat_map(|k| (0..universe).map(move |n| binomial(n, k).unwrap_or(u64::MAX))),
            );
        }
        let guide = |terms: &[u64]| {
            let sums = terms[terms.len() - 1].saturating_mul(2).min(count.unwrap_or(0));
            let shift = width(sums).saturating_sub(GUIDE_BITS);
            let number = |top: u64| terms.partition_point(|&term| term <= top << shift) as u32 - 1;
            Guide { shift, numbers: (0..=sums >> shift).map(number).collect() }
        };
        let guides = table.chunks(universe.min(MAX_TABLE) as usize).map(guide).collect();
        Self { size, items, greatest_item, spread, universe, count, table, guides }
    }

    /// The greatest number whose term at this position is within `sum`. It lies between two entries of the guide, which
    /// are mostly equal.
    #[inline(always)]
    fn number_within(&self, position: usize, sum: u64) -> u64 {
        let (mut low, mut high) = (0, self.universe - 1);
        if let Some(Guide { shift, numbers }) = self.guides.get(position) {
            let top = ((sum >> shift) as usize).min(numbers.len() - 1);
            (low, high) =
                (numbers[top].into(), numbers.get(top + 1).map_or(high, |&next| next.into()));
        }
        while low < high {
            let middle = high - (high - low) / 2;
            (low, high) =
                if self.term(position, middle) <= sum { (middle, high) } else { (low, middle - 1) };
        }
        low
    }

    /// What number `n` adds at this position.
    #[inline(always)]
    fn term(&self, position: usize, n: u64) -> u64 {
        match self.table.is_empty() {
            false => self.table[position * self.universe as usize + n as usize],
            true => binomial(n, position as u64 + 1).unwrap_or(u64::MAX),
        }
    }

    #[inline]
    pub fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        let items = self.items.clone()?;
        match (self.count, gaps) {
            (Some(0), _) => {
                Err(no_values(format_args!("a choice of {} out of {items} items", self.size)))
            }
            (_, Gaps::Allowed) => (0..self.size).try_for_each(|_| greatest(self.greatest_item)),
            (count, Gaps::None) => greatest(count.ok_or_else(too_many_values)? - 1),
        }
    }

    #[inline(always)]
    pub fn write<C: Collection, W: Writer>(
        &self,
        item: &impl Layout<C::Item>,
        value: &C,
        to: &mut W,
    ) -> Result<(), Misfit> {
        check_size(value, self.size)?;
        with_zeros(self.size, |ranks| {
            // An insertion sort with no branch on the data: each rank sinks through those before it.
            each_item(value, |position, value| {
                let mut rank = Rank::number(item, value)?;
                for earlier in &mut ranks[..position] {
                    (*earlier, rank) = (rank.min(*earlier), rank.max(*earlier));
                }
                ranks[position] = rank;
                Ok(())
            })?;
            if self.spread == 0 && ranks.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(twins());
            }
            if W::GAPS == Gaps::Allowed {
                ranks.iter().for_each(|&rank| to.push(rank, self.greatest_item));
            } else {
                let terms = ranks
                    .iter()
                    .enumerate()
                    .map(|(at, rank)| self.term(at, rank + self.spread * at as u64));
                to.push(terms.sum(), self.count.unwrap_or(1) - 1);
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub fn read<R: Reader, T>(&self, from: &mut R, build: impl FnOnce(&[u64]) -> T) -> T {
        with_zeros(self.size, |ranks| {
            if R::GAPS == Gaps::Allowed {
                ranks.fill_with(|| from.pull(self.greatest_item));
                return build(ranks);
            }
            let mut rest = from.pull(self.count.unwrap_or(1) - 1);
            for (position, rank) in ranks.iter_mut().enumerate().rev() {
                let n = self.number_within(position, rest);
                rest -= self.term(position, n);
                *rank = n - self.spread * position as u64;
            }
            build(ranks)
        })
    }
}

#[cold]
pub(super) fn twins() -> Misfit {
    Misfit::that(&"has two items that count as one")
}
