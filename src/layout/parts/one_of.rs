//! One of a list of values.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::Debug;
use core::hash::Hash;

use super::{Greatest, no_values};
use crate::control::Result;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};
use crate::visited::hash_of;

/// With this many slots a value, a look-up nearly always ends at its first, and so is well predicted.
const SLOTS_A_VALUE: usize = 16;

/// One of `values`, such as the variants of an enum or the floor cells of a level. Repeats count once.
///
/// The order of the list decides the numbers. For a saved table or a cluster it must be the same on every run.
pub fn one_of<T: Clone + Eq + Hash>(values: impl IntoIterator<Item: Borrow<T>>) -> OneOf<T> {
    let listed: Vec<_> = values.into_iter().collect();
    let slots = vec![usize::MAX; (listed.len() * SLOTS_A_VALUE).next_power_of_two()];
    let mut part = OneOf { values: Vec::new(), slots };
    for value in listed {
        if let Err(slot) = part.find(value.borrow()) {
            part.slots[slot] = part.values.len();
            part.values.push(value.borrow().clone());
        }
    }
    part
}

/// The layout of [`one_of`].
#[derive(Clone, Debug)]
pub struct OneOf<T> {
    pub(super) values: Vec<T>,
    /// A hash table of positions in `values`, with linear probing. An empty slot holds none that exists.
    slots: Vec<usize>,
}

impl<T: Eq + Hash> OneOf<T> {
    /// The position of `value`, or else the slot where it belongs.
    #[inline(always)]
    fn find(&self, value: &T) -> Result<usize, usize> {
        let mut slot = (hash_of(value) >> 32) as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.values.get(self.slots[slot]) {
                Some(listed) if listed == value => return Ok(self.slots[slot]),
                Some(_) => slot += 1,
                None => return Err(slot),
            }
        }
    }

    #[inline(always)]
    pub(super) fn position(&self, value: &T) -> Result<usize, Misfit>
    where
        T: Debug,
    {
        self.find(value).map_err(|_| unlisted(value, self.values.len()))
    }
}

#[cold]
fn unlisted(value: &dyn Debug, count: usize) -> Misfit {
    Misfit::new(value, format_args!("is not one of the {count} values listed"))
}

impl<T: Clone + Eq + Hash + Debug> Layout<T> for OneOf<T> {
    fn digits(&self, _: Gaps, greatest: Greatest<'_>) -> Result<()> {
        let last = self.values.len().checked_sub(1);
        greatest(last.ok_or_else(|| no_values(format_args!("an empty list in `one_of`")))? as u64)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &T, to: &mut W) -> Result<(), Misfit> {
        self.position(value).map(|position| to.push(position as u64, self.values.len() as u64 - 1))
    }

    #[inline(always)]
    fn read<R: Reader>(&self, from: &mut R) -> T {
        self.values[from.pull(self.values.len() as u64 - 1) as usize].clone()
    }
}
