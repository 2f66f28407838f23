//! The types that hold several items, as the parts see them.

use alloc::boxed::Box;
use alloc::collections::{BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::RangeInclusive;

use crate::control::{Error, ErrorKind, Result};
use crate::layout::Misfit;

/// Far more items than fit 512 bits, and few enough that a layout is measured at once.
const MAX_ITEMS: usize = 4096;

/// A type that holds items: a [`Sequence`], a `BTreeSet` or a `HashSet`. Implement it for one of another crate.
#[diagnostic::on_unimplemented(
    message = "this part of a layout describes several items, but its part of the state is a `{Self}`",
    note = "it suits an array, a `Vec`, a `VecDeque`, a `String` or a set; for another type, convert with `via`"
)]
pub trait Collection {
    /// What it holds.
    type Item;

    /// The numbers of items that it can hold.
    const LENGTHS: RangeInclusive<usize> = 0..=usize::MAX;

    /// Whether collections with the same items in another order are different values. It is false for sets.
    const KEEPS_ORDER: bool = true;

    /// How many items it has.
    fn size(&self) -> usize;

    /// The items, first to last.
    fn items(&self) -> impl Iterator<Item: Borrow<Self::Item>>;

    /// The collection of `size` items, which is among the [`LENGTHS`](Self::LENGTHS). It asks for them first to last.
    fn build(size: usize, item: impl FnMut(usize) -> Self::Item) -> Self;

    /// Puts the items in ascending order, if it keeps an order.
    fn sort_items(&mut self)
    where
        Self::Item: Ord;
}

/// A [`Collection`] that keeps its items in their order: an array, a `Vec`, a `VecDeque`, a boxed slice, a `String`
/// or an `Option`.
#[diagnostic::on_unimplemented(
    message = "this part of a layout describes items in a row, but its part of the state is a `{Self}`",
    note = "it suits an array, a `Vec`, a `VecDeque` or a `String`; a set takes `subset` or `choose`, and a map `via`"
)]
pub trait Sequence: Collection {}

macro_rules! collection {
    ([$($parameters:tt)*] $collection:ty, $sort:expr $(, $constant:item)?) => {
        impl<$($parameters)*> Collection for $collection {
            type Item = T;
            $($constant)?

            #[inline(always)]
            fn size(&self) -> usize {
                self.len()
            }

            #[inline(always)]
            fn items(&self) -> impl Iterator<Item: Borrow<T>> {
                self.iter()
            }

            #[inline(always)]
            fn build(size: usize, item: impl FnMut(usize) -> T) -> Self {
                (0..size).map(item).collect()
            }

            #[inline]
            fn sort_items(&mut self)
            where
                T: Ord,
            {
                let sort: fn(&mut Self) = $sort;
                sort(self);
            }
        }
    };
}

collection!([T] Vec<T>, |items| items.sort_unstable());
collection!([T] VecDeque<T>, |items| items.make_contiguous().sort_unstable());
collection!([T] Box<[T]>, |items| items.sort_unstable());
collection!([T: Ord] BTreeSet<T>, |_| {}, const KEEPS_ORDER: bool = false;);
#[cfg(feature = "std")]
collection!(
    [T: Eq + core::hash::Hash, H: core::hash::BuildHasher + Default] std::collections::HashSet<T, H>,
    |_| {},
    const KEEPS_ORDER: bool = false;
);

impl<T, const N: usize> Collection for [T; N] {
    type Item = T;
    const LENGTHS: RangeInclusive<usize> = N..=N;

    #[inline(always)]
    fn size(&self) -> usize {
        N
    }

    #[inline(always)]
    fn items(&self) -> impl Iterator<Item: Borrow<T>> {
        self.iter()
    }

    #[inline(always)]
    fn build(_: usize, item: impl FnMut(usize) -> T) -> Self {
        core::array::from_fn(item)
    }

    #[inline]
    fn sort_items(&mut self)
    where
        T: Ord,
    {
        self.sort_unstable();
    }
}

impl<T> Collection for Option<T> {
    type Item = T;
    const LENGTHS: RangeInclusive<usize> = 0..=1;

    #[inline(always)]
    fn size(&self) -> usize {
        self.is_some().into()
    }

    #[inline(always)]
    fn items(&self) -> impl Iterator<Item: Borrow<T>> {
        self.iter()
    }

    #[inline(always)]
    fn build(size: usize, mut item: impl FnMut(usize) -> T) -> Self {
        (size > 0).then(|| item(0))
    }

    fn sort_items(&mut self) {}
}

impl Collection for String {
    type Item = char;

    #[inline]
    fn size(&self) -> usize {
        self.chars().count()
    }

    #[inline]
    fn items(&self) -> impl Iterator<Item: Borrow<char>> {
        self.chars()
    }

    #[inline]
    fn build(size: usize, item: impl FnMut(usize) -> char) -> Self {
        (0..size).map(item).collect()
    }

    #[inline]
    fn sort_items(&mut self) {
        let mut letters: Vec<char> = self.chars().collect();
        letters.sort_unstable();
        *self = letters.into_iter().collect();
    }
}

impl<T> Sequence for Vec<T> {}
impl<T> Sequence for VecDeque<T> {}
impl<T> Sequence for Box<[T]> {}
impl<T, const N: usize> Sequence for [T; N] {}
impl<T> Sequence for Option<T> {}
impl Sequence for String {}

/// Fails unless a `C` can hold each of these numbers of items.
pub(super) fn check_lengths<C: Collection>(least: usize, most: usize) -> Result<()> {
    if most > MAX_ITEMS {
        let message = format!("a part of the layout has {most} items; the most is {MAX_ITEMS}");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    match [least, most].into_iter().find(|size| !C::LENGTHS.contains(size)) {
        Some(size) => Err(Error::invalid_input(format!(
            "the layout has values of {size} items, which a `{}` cannot hold",
            core::any::type_name::<C>()
        ))),
        None => Ok(()),
    }
}

#[inline(always)]
pub(super) fn check_size(collection: &impl Collection, size: usize) -> Result<(), Misfit> {
    if collection.size() == size {
        Ok(())
    } else {
        Err(wrong_size(collection.size(), "exactly", size))
    }
}

#[cold]
pub(super) fn wrong_size(found: usize, relation: &str, wanted: usize) -> Misfit {
    Misfit::that(&format_args!("has {found} items, and should have {relation} {wanted}"))
}

/// Calls `visit` with each item and its position, and adds that position to a misfit.
#[inline(always)]
pub(super) fn each_item<C: Collection>(
    collection: &C,
    mut visit: impl FnMut(usize, &C::Item) -> Result<(), Misfit>,
) -> Result<(), Misfit> {
    for (position, item) in collection.items().enumerate() {
        visit(position, item.borrow()).map_err(|misfit| misfit.in_item(position))?;
    }
    Ok(())
}
