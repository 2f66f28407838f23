//! Items in a row, each with the same layout.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::collections::{check_lengths, check_size, each_item, wrong_size};
use super::{Greatest, Sequence};
use crate::builder::debug;
use crate::control::Result;
use crate::layout::digits::{Rank, too_many_values};
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// An array, a `Vec` or a `String` of `size` items. A grid is `exactly(height, exactly(width, cell))`.
pub fn exactly<L>(size: usize, item: L) -> Exactly<L> {
    Exactly { size, item }
}

/// The layout of [`exactly`].
#[derive(Clone, Debug)]
pub struct Exactly<L> {
    size: usize,
    item: L,
}

impl<C: Sequence, L: Layout<C::Item>> Layout<C> for Exactly<L> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        check_lengths::<C>(self.size, self.size)?;
        (0..self.size).try_for_each(|_| self.item.digits(gaps, greatest))
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        check_size(value, self.size)?;
        each_item(value, |_, item| self.item.write(item, to))
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        C::build(self.size, |_| self.item.read(from))
    }
}

/// A `Vec`, a `VecDeque` or a `String` of at most `most` items, such as a stack.
pub fn up_to<T, L: Layout<T>>(most: usize, item: L) -> UpTo<T, L> {
    let (mut padding, items) = (Vec::new(), Rank::count(&item).unwrap_or(u64::MAX));
    // There are 1 + n + n^2 + ... rows of n kinds of items. Where that overflows, an item is padded to its digits.
    let rows =
        (0..most.min(1 << 16)).try_fold(1u64, |rows, _| rows.checked_mul(items)?.checked_add(1));
    if rows.is_none() {
        // `digits` reports an error here again. No item that fits has over 512 digits that are not always 0.
        _ = item.digits(Gaps::Allowed, &mut |greatest| {
            padding.extend(Some(greatest).filter(|&greatest| greatest > 0));
            if padding.len() > 512 { Err(too_many_values()) } else { Ok(()) }
        });
    }
    UpTo { most, item, items, rows, padding, values: PhantomData }
}

/// An `Option`.
pub fn optional<T, L: Layout<T>>(item: L) -> UpTo<T, L> {
    up_to(1, item)
}

/// The layout of [`up_to`] and [`optional`].
///
/// A row is one digit if that fits 64 bits: its items, each plus 1, read as a number in bijective notation. Otherwise it
/// is its length, its items, and zeros for those that it lacks.
#[derive(Clone)]
pub struct UpTo<T, L> {
    most: usize,
    item: L,
    items: u64,
    rows: Option<u64>,
    /// The greatest values of an item's digits.
    padding: Vec<u64>,
    values: PhantomData<fn(&T) -> T>,
}

debug!(UpTo < T, L > { most });

impl<T, C: Sequence<Item = T>, L: Layout<T>> Layout<C> for UpTo<T, L> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        check_lengths::<C>(0, self.most)?;
        match (self.rows, gaps) {
            (Some(rows), _) => greatest(rows - 1),
            (None, Gaps::None) => Rank::count(&self.item).and(Err(too_many_values())),
            (None, Gaps::Allowed) => {
                greatest(self.most as u64)?;
                (0..self.most).try_for_each(|_| self.item.digits(gaps, greatest))
            }
        }
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        let size = value.size();
        if size > self.most {
            return Err(wrong_size(size, "at most", self.most));
        }
        if let Some(rows) = self.rows {
            let (mut number, mut weight) = (0, 1);
            each_item(value, |_, item| {
                number += (Rank::number(&self.item, item)? + 1) * weight;
                weight *= self.items;
                Ok(())
            })?;
            to.push(number, rows - 1);
            return Ok(());
        }
        to.push(size as u64, self.most as u64);
        each_item(value, |_, item| self.item.write(item, to))?;
        (size..self.most).flat_map(|_| &self.padding).for_each(|&greatest| to.push(0, greatest));
        Ok(())
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        if let Some(rows) = self.rows {
            let mut number = from.pull(rows - 1);
            let (mut size, mut shorter) = (0, 1);
            while shorter <= number {
                (size, shorter) = (size + 1, shorter * self.items + 1);
            }
            return C::build(size, |_| {
                let rank = (number - 1) % self.items;
                number = (number - 1) / self.items;
                Rank::value(&self.item, rank)
            });
        }
        let size = from.pull(self.most as u64) as usize;
        let value = C::build(size, |_| self.item.read(from));
        (size..self.most).flat_map(|_| &self.padding).for_each(|&greatest| _ = from.pull(greatest));
        value
    }
}
