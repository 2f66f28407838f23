//! Items whose order carries no meaning: subsets, combinations and interchangeable parts.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::Debug;
use core::marker::PhantomData;

use super::ascending::{Ascending, twins};
use super::collections::{check_lengths, each_item};
use super::{Collection, Greatest, Sequence, with_zeros};
use crate::builder::debug;
use crate::control::{Error, ErrorKind, Result};
use crate::layout::digits::Rank;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};
use crate::memory::bits::ones;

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
        "is not sorted, or repeats an item; sort it in the rules, or use `up_to` or `exactly` if its order matters and `unordered` if not",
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
/// That is a claim of [symmetry](crate::visited#symmetry), which [`Checker::layout`](crate::Checker::layout) tests:
/// the moves must treat all positions alike, and the goal test must ignore the order, which `state == goal` does not.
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
