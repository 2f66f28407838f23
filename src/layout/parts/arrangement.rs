//! Given items in any order.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::Debug;
use core::hash::Hash;

use super::collections::{check_lengths, check_size, each_item};
use super::{Collection, Greatest, OneOf, Sequence, no_values, one_of, share, with_zeros};
use crate::control::Result;
use crate::layout::digits::too_many_values;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// An array, a `Vec` or a `String` that holds `items` in any order. Some of them may be equal.
///
/// ```
/// use state_space_search::layout::{Ranks, arrangement};
///
/// let words = Ranks::<String, _>::new(arrangement("banana".chars()))?;
/// assert_eq!(words.count(), 60);
/// let boards = Ranks::<[[u8; 3]; 3], _>::new(arrangement(0..9).in_rows(3))?;
/// assert_eq!(boards.count(), 362_880);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn arrangement<T: Clone + Eq + Hash + Debug>(
    items: impl IntoIterator<Item: Borrow<T>>,
) -> Arrangement<T> {
    let items: Vec<T> = items.into_iter().map(|item| item.borrow().clone()).collect();
    let kinds: OneOf<T> = one_of(&items);
    let (mut copies, mut count) = (vec![0; kinds.values.len()], Some(1u64));
    for (placed, kind) in (1..).zip(items.iter().flat_map(|item| kinds.position(item))) {
        copies[kind] += 1;
        count = count.and_then(|count| share(count, placed, copies[kind]));
    }
    Arrangement { kinds, copies, size: items.len(), count }
}

/// The layout of [`arrangement`].
///
/// With gaps, the digits are the kinds of all items but the last, which follows from them. Without, the digit is the
/// place of the arrangement in dictionary order. If all items differ, Lehmer's code gives a rank with no division.
#[derive(Clone, Debug)]
pub struct Arrangement<T> {
    kinds: OneOf<T>,
    /// How many items there are of each kind.
    copies: Vec<u64>,
    size: usize,
    count: Option<u64>,
}

impl<T: Clone + Eq + Hash + Debug> Arrangement<T> {
    /// The same items in rows of `width`, as in a `Vec<Vec<T>>` or a `[[T; 3]; 3]`.
    pub fn in_rows(self, width: usize) -> InRows<T> {
        InRows { flat: self, width }
    }

    /// Whether the items all differ, and a word has a bit for each.
    #[inline(always)]
    fn is_permutation(&self) -> bool {
        self.copies.len() == self.size && self.size <= 64
    }

    fn all_digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        match gaps {
            Gaps::Allowed => {
                (1..self.size).try_for_each(|_| greatest(self.copies.len() as u64 - 1))
            }
            Gaps::None if self.is_permutation() => {
                (0..self.size as u64).rev().try_for_each(greatest)
            }
            Gaps::None => greatest(self.count.ok_or_else(too_many_values)? - 1),
        }
    }

    /// `list` puts the kind of each item into its place.
    #[inline(always)]
    fn write_kinds<W: Writer>(
        &self,
        to: &mut W,
        list: impl FnOnce(&mut [u64]) -> Result<(), Misfit>,
    ) -> Result<(), Misfit> {
        with_zeros(self.size + self.copies.len() * usize::from(!self.is_permutation()), |scratch| {
            let (kinds, left) = scratch.split_at_mut(self.size);
            list(kinds)?;
            if self.is_permutation() {
                let mut used = 0u64;
                for (&kind, greatest) in kinds.iter().zip((0..self.size as u64).rev()) {
                    if used >> kind & 1 == 1 {
                        return Err(self.too_many(kind));
                    }
                    if W::GAPS == Gaps::None {
                        to.push(
                            kind - u64::from((used & ((1 << kind) - 1)).count_ones()),
                            greatest,
                        );
                    }
                    used |= 1 << kind;
                }
            } else {
                left.copy_from_slice(&self.copies);
                let (mut rank, mut orders) = (0, self.count.unwrap_or(0));
                for (&kind, places) in kinds.iter().zip((1..=self.size as u64).rev()) {
                    let own = left[kind as usize];
                    left[kind as usize] = own.checked_sub(1).ok_or_else(|| self.too_many(kind))?;
                    if W::GAPS == Gaps::None {
                        rank +=
                            share(orders, left[..kind as usize].iter().sum(), places).unwrap_or(0);
                        orders = share(orders, own, places).unwrap_or(0);
                    }
                }
                if W::GAPS == Gaps::None {
                    to.push(rank, self.count.unwrap_or(1) - 1);
                }
            }
            if let (Gaps::Allowed, [listed @ .., _]) = (W::GAPS, kinds) {
                listed.iter().for_each(|&kind| to.push(kind, self.copies.len() as u64 - 1));
            }
            Ok(())
        })
    }

    #[cold]
    fn too_many(&self, kind: u64) -> Misfit {
        let (item, copies) = (&self.kinds.values[kind as usize], self.copies[kind as usize]);
        Misfit::that(&format_args!("has more of {item:?} than the {copies} given"))
    }

    /// `build` gets a function from a place to its item.
    #[inline(always)]
    fn read_kinds<R: Reader, C>(
        &self,
        from: &mut R,
        build: impl FnOnce(&dyn Fn(usize) -> T) -> C,
    ) -> C {
        with_zeros(self.size, |kinds| {
            match (R::GAPS, &mut *kinds) {
                (_, []) => {}
                (Gaps::Allowed, [listed @ .., last]) => {
                    listed.fill_with(|| from.pull(self.copies.len() as u64 - 1));
                    let all: u64 =
                        (0..).zip(&self.copies).map(|(kind, copies)| kind * copies).sum();
                    // Digits that no value has, as in a table of another layout, must still give some kind.
                    *last = all.wrapping_sub(listed.iter().sum()).min(self.copies.len() as u64 - 1);
                }
                (Gaps::None, kinds) if self.is_permutation() => {
                    kinds
                        .iter_mut()
                        .zip((0..self.size as u64).rev())
                        .for_each(|(kind, most)| *kind = from.pull(most));
                    for place in (0..self.size).rev() {
                        let own = kinds[place];
                        kinds[place + 1..]
                            .iter_mut()
                            .for_each(|later| *later += u64::from(*later >= own));
                    }
                }
                (Gaps::None, kinds) => self.unrank(from.pull(self.count.unwrap_or(1) - 1), kinds),
            }
            build(&|place| self.kinds.values[kinds[place] as usize].clone())
        })
    }

    #[inline]
    fn unrank(&self, mut rank: u64, kinds: &mut [u64]) {
        with_zeros(self.copies.len(), |left| {
            left.copy_from_slice(&self.copies);
            let mut orders = self.count.unwrap_or(0);
            for (place, places) in kinds.iter_mut().zip((1..=self.size as u64).rev()) {
                let mut kind = 0;
                orders = loop {
                    match share(orders, left[kind], places).unwrap_or(0) {
                        with_it if rank < with_it => break with_it,
                        with_it => (rank, kind) = (rank - with_it, kind + 1),
                    }
                };
                (*place, left[kind]) = (kind as u64, left[kind] - 1);
            }
        });
    }
}

impl<T: Clone + Eq + Hash + Debug, C: Sequence<Item = T>> Layout<C> for Arrangement<T> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        check_lengths::<C>(self.size, self.size)?;
        self.all_digits(gaps, greatest)
    }

    #[inline]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        check_size(value, self.size)?;
        self.write_kinds(to, |kinds| {
            each_item(value, |place, item| {
                self.kinds.position(item).map(|kind| kinds[place] = kind as u64)
            })
        })
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        self.read_kinds(from, |item| C::build(self.size, item))
    }
}

/// The layout of [`Arrangement::in_rows`].
#[derive(Clone, Debug)]
pub struct InRows<T> {
    flat: Arrangement<T>,
    width: usize,
}

impl<T: Clone + Eq + Hash + Debug, C: Sequence<Item: Sequence<Item = T>>> Layout<C> for InRows<T> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        let (size, width) = (self.flat.size, self.width);
        if size.checked_rem(width) != Some(0) {
            return Err(no_values(format_args!("{size} items that do not fill rows of {width}")));
        }
        check_lengths::<C>(size / width, size / width)?;
        check_lengths::<C::Item>(width, width)?;
        self.flat.all_digits(gaps, greatest)
    }

    #[inline]
    fn write<W: Writer>(&self, value: &C, to: &mut W) -> Result<(), Misfit> {
        let Self { flat, width } = self;
        check_size(value, flat.size / width)?;
        flat.write_kinds(to, |kinds| {
            each_item(value, |y, row| {
                check_size(row, *width)?;
                each_item(row, |x, item| {
                    flat.kinds.position(item).map(|kind| kinds[y * width + x] = kind as u64)
                })
            })
        })
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> C {
        let Self { flat, width } = self;
        flat.read_kinds(from, |item| {
            C::build(flat.size / width, |y| <C::Item>::build(*width, |x| item(y * width + x)))
        })
    }
}
