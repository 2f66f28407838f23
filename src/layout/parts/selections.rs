//! Items whose order carries no meaning: subsets, combinations and interchangeable parts.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::Debug;
use core::marker::PhantomData;

use super::collections::{check_lengths, check_size, each_item};
use super::{Collection, Greatest, Sequence, no_values, with_zeros};
use crate::builder::debug;
use crate::control::{Error, ErrorKind, Result};
use crate::layout::digits::{Rank, too_many_values};
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};
use crate::memory::bits::ones;

/// A table of binomial coefficients is kept up to this many entries. Beyond, each is worked out when it is needed.
const MAX_TABLE: u64 = 1 << 18;

/// `n` choose `k`, if that fits.
#[inline]
fn binomial(n: u64, k: u64) -> Option<u64> {
    let Some(others) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(others)).try_fold(1u64, |ways, taken| {
        u64::try_from(u128::from(ways) * u128::from(n - taken) / u128::from(taken + 1)).ok()
    })
}

/// The digits of `size` ascending ranks of items.
///
/// With gaps they are the ranks themselves. Without, they are one digit, in the combinatorial number system. Adding
/// its position to each rank turns a list with repeats into one without, so that serves both kinds.
#[derive(Clone)]
struct Ascending {
    size: usize,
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
}

impl Ascending {
    #[inline]
    fn new(size: usize, items: Result<u64>, spread: u64) -> Self {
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
        Self { size, items, greatest_item, spread, universe, count, table }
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
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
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
    fn write<C: Collection, W: Writer>(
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
    fn read<R: Reader, T>(&self, from: &mut R, build: impl FnOnce(&[u64]) -> T) -> T {
        with_zeros(self.size, |ranks| {
            if R::GAPS == Gaps::Allowed {
                ranks.fill_with(|| from.pull(self.greatest_item));
                return build(ranks);
            }
            let mut rest = from.pull(self.count.unwrap_or(1) - 1);
            for (position, rank) in ranks.iter_mut().enumerate().rev() {
                // A binary search for the greatest number whose term is within the rest.
                let (mut n, mut span) = (0, self.universe);
                while span > 1 {
                    let middle = n + span / 2;
                    n = core::hint::select_unpredictable(
                        self.term(position, middle) <= rest,
                        middle,
                        n,
                    );
                    span -= span / 2;
                }
                rest -= self.term(position, n);
                *rank = n - self.spread * position as u64;
            }
            build(ranks)
        })
    }
}

#[cold]
fn twins() -> Misfit {
    Misfit::that(&"has two items that count as one")
}

/// Fails if the order of the items is part of the value and is not ascending, since a selection does not keep it.
#[inline(always)]
fn check_sorted<C: Collection<Item: Ord + Debug>>(value: &C) -> Result<(), Misfit> {
    if !C::KEEPS_ORDER || value.items().is_sorted_by(|a, b| a.borrow() < b.borrow()) {
        return Ok(());
    }
    let items: Vec<_> = value.items().collect();
    let items: Vec<&C::Item> = items.iter().map(Borrow::borrow).collect();
    Err(Misfit::new(
        &items,
        "is not sorted, or repeats an item; sort it in the rules, or use `unordered`",
    ))
}

/// The collection of the items with these ranks, in the items' own order.
#[inline(always)]
fn sorted<C: Collection<Item: Ord>>(item: &impl Layout<C::Item>, ranks: &[u64]) -> C {
    let mut value = C::build(ranks.len(), |position| Rank::value(item, ranks[position]));
    value.sort_items();
    value
}

/// `size` different items: a set, or a `Vec`, an array or a `String` that the rules keep sorted.
pub fn choose<T, L: Layout<T>>(size: usize, item: L) -> Choose<T, L> {
    Choose { ranks: Ascending::new(size, Rank::count(&item), 0), item, values: PhantomData }
}

/// The layout of [`choose`].
#[derive(Clone)]
pub struct Choose<T, L> {
    ranks: Ascending,
    item: L,
    values: PhantomData<fn(&T) -> T>,
}

debug!(Choose < T, L > {});

impl<T: Ord + Debug, C: Collection<Item = T>, L: Layout<T>> Layout<C> for Choose<T, L> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        check_lengths::<C>(self.ranks.size, self.ranks.size)?;
        self.ranks.digits(gaps, greatest)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        check_sorted(value)?;
        self.ranks.write(&self.item, value, to)
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        self.ranks.read(from, |ranks| sorted(&self.item, ranks))
    }
}

/// `size` interchangeable items, such as the tubes of a water sort. States that differ only in their order count as one.
///
/// That is a claim of [symmetry](crate::visited#symmetry), which [`Checker::layout`](crate::Checker::layout) tests.
/// A path still consists of real moves from the real start.
pub fn unordered<T, L: Layout<T>>(size: usize, item: L) -> Unordered<T, L> {
    Unordered { ranks: Ascending::new(size, Rank::count(&item), 1), item, values: PhantomData }
}

/// The layout of [`unordered`].
#[derive(Clone)]
pub struct Unordered<T, L> {
    ranks: Ascending,
    item: L,
    values: PhantomData<fn(&T) -> T>,
}

debug!(Unordered < T, L > {});

impl<T, C: Sequence<Item = T>, L: Layout<T>> Layout<C> for Unordered<T, L> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        check_lengths::<C>(self.ranks.size, self.ranks.size)?;
        self.ranks.digits(gaps, greatest)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        self.ranks.write(&self.item, value, to)
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        self.ranks
            .read(from, |ranks| C::build(ranks.len(), |at| Rank::value(&self.item, ranks[at])))
    }
}

/// Any set of items, in a bit for each that there can be: a set, or a `Vec` or a `String` that the rules keep sorted.
pub fn subset<T, L: Layout<T>>(item: L) -> Subset<T, L> {
    Subset { items: Rank::count(&item).unwrap_or(0), item, values: PhantomData }
}

/// The layout of [`subset`].
#[derive(Clone)]
pub struct Subset<T, L> {
    items: u64,
    item: L,
    values: PhantomData<fn(&T) -> T>,
}

debug!(Subset < T, L > { items });

impl<T, L> Subset<T, L> {
    /// A digit has the bits of 64 items, and the last those that are left.
    #[inline(always)]
    fn masks(&self) -> impl Iterator<Item = u64> {
        (0..self.items.div_ceil(64))
            .map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(self.items))
    }
}

impl<T: Ord + Debug, C: Collection<Item = T>, L: Layout<T>> Layout<C> for Subset<T, L> {
    fn digits(&self, _: Gaps, greatest: Greatest<'_>) -> Result<()> {
        if Rank::count(&self.item)? > 512 {
            let message = alloc::format!(
                "a subset of {} items takes over 512 bits; if it holds few at a time, use `choose` or `up_to`",
                self.items
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        check_lengths::<C>(0, self.items as usize)?;
        self.masks().try_for_each(greatest)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        check_sorted(value)?;
        let (mut words, mut repeated) = ([0u64; 8], 0);
        each_item(value, |_, item| {
            let rank = Rank::number(&self.item, item)?;
            let (word, bit) = (&mut words[rank as usize / 64 % 8], 1 << (rank % 64));
            (repeated, *word) = (repeated | *word & bit, *word | bit);
            Ok(())
        })?;
        self.masks().zip(words).for_each(|(mask, word)| to.push(word, mask));
        if repeated == 0 { Ok(()) } else { Err(twins()) }
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        let mut words = [0u64; 8];
        self.masks().zip(&mut words).for_each(|(mask, word)| *word = from.pull(mask));
        with_zeros(words.iter().map(|word| word.count_ones() as usize).sum(), |ranks| {
            let present = (0..)
                .zip(words)
                .flat_map(|(at, word)| ones(word).map(move |bit| 64 * at + u64::from(bit)));
            ranks.iter_mut().zip(present).for_each(|(place, rank)| *place = rank);
            sorted(&self.item, ranks)
        })
    }
}
