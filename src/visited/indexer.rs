//! Numbering states, for the dense strategies.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{BitmapMoves, VisitedSet};
use crate::control::{Error, Result};

/// Gives each state a number below a bound. [`Indexed`](super::Indexed) makes a strategy of it.
///
/// Different states must get different numbers, or a search will miss some and may call a
/// reachable goal unreachable; [`Checker`](crate::Checker) tests this. The one exception is states
/// that follow [the rule of symmetry](super#symmetry).
pub trait Indexer<S> {
    /// Every index is below this. One that is not is an error of the search.
    fn bound(&self) -> u64;

    /// The number of `state`.
    fn index(&self, state: &S) -> u64;

    /// The state with this number. Provide it for every index in use, or for none: with it, a
    /// census needs only two bits an index once its layers are wide.
    #[inline]
    fn unindex(&self, index: u64) -> Option<S> {
        let _ = index;
        None
    }

    /// Whether `state`, and so everything reachable from it, has a number of its own. An index of
    /// one parity class answers `false` for the other, and such a start is an error.
    #[inline]
    fn covers(&self, state: &S) -> bool {
        let _ = state;
        true
    }

    /// The [`index`](Self::index) of each state, written to the slice of equal length. Override it
    /// if a batch can be done faster.
    #[inline(always)]
    fn index_all(&self, states: &[S], indices: &mut [u64]) {
        states.iter().zip(indices).for_each(|(state, index)| *index = self.index(state));
    }

    /// Appends the [`unindex`](Self::unindex) of each index to `states`, which has room for them.
    /// The indices ascend. Override it if a batch can be done faster.
    #[inline(always)]
    fn unindex_all(&self, indices: &[u64], states: &mut Vec<S>) {
        for &index in indices {
            if let Some(state) = self.unindex(index) {
                states.push(state);
            }
        }
    }

    /// The problem's moves on whole bitmaps of these indices, if it has them. They are used
    /// together with [`unindex`](Self::unindex).
    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        None
    }
}

/// The type of the indexer of a set that has none.
pub(super) enum NoIndexer {}

impl<S> Indexer<S> for NoIndexer {
    fn bound(&self) -> u64 {
        match *self {}
    }

    fn index(&self, _: &S) -> u64 {
        match *self {}
    }
}

macro_rules! forward {
    ($pointer:ty) => {
        impl<S, I: Indexer<S> + ?Sized> Indexer<S> for $pointer {
            #[inline]
            fn bound(&self) -> u64 {
                (**self).bound()
            }

            #[inline]
            fn index(&self, state: &S) -> u64 {
                (**self).index(state)
            }

            #[inline]
            fn unindex(&self, index: u64) -> Option<S> {
                (**self).unindex(index)
            }

            #[inline]
            fn covers(&self, state: &S) -> bool {
                (**self).covers(state)
            }

            #[inline(always)]
            fn index_all(&self, states: &[S], indices: &mut [u64]) {
                (**self).index_all(states, indices);
            }

            #[inline(always)]
            fn unindex_all(&self, indices: &[u64], states: &mut Vec<S>) {
                (**self).unindex_all(indices, states);
            }

            fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
                (**self).bitmap_moves()
            }
        }
    };
}

forward!(&I);
forward!(Arc<I>);

/// [`Indexer::index_all`], with every index below the bound.
#[inline(always)]
pub(crate) fn checked_indices<S>(
    indexer: &impl Indexer<S>,
    states: &[S],
    indices: &mut [u64],
) -> Result<()> {
    indexer.index_all(states, indices);
    let bound = indexer.bound();
    // With no early exit, the test is done a vector at a time.
    if indices.iter().fold(false, |is_bad, &index| is_bad | (index >= bound)) {
        return Err(out_of_range(indices.iter().copied().max().unwrap_or(0), bound));
    }
    Ok(())
}

/// What [`PermutationIndexer`](super::PermutationIndexer) gives a state that is no permutation. No mistake in
/// arithmetic is likely to give the same.
pub(super) const NO_PERMUTATION: u64 = 0xBAD0_BAD0_BAD0_BAD0;

#[cold]
pub(super) fn out_of_range(index: u64, bound: u64) -> Error {
    Error::invalid_problem(match index {
        NO_PERMUTATION => format!(
            "a state is not one of the {bound} permutations that `PermutationRank::of_len` ranks: its items \
             count from 0, and it has each of them once"
        ),
        _ if index.cast_signed() < 0 => format!(
            "a state has index {index} ({} as a signed number), which is not below the bound of {bound}; \
             `Checker::index` names the state",
            index.cast_signed()
        ),
        _ => format!(
            "a state has index {index}, which is not below the bound of {bound}; \
             `Checker::index` names the state"
        ),
    })
}

/// Rejects a start that the set's indexer would confuse with another state.
#[inline]
pub(crate) fn check_covered<S>(set: &impl VisitedSet<S>, start: &S) -> Result<()> {
    if set.indexer().is_some_and(|indexer| !indexer.covers(start)) {
        return Err(Error::invalid_input(
            "a start lies outside the states that this strategy indexes, such as in the other \
             parity class; use Hashed, or a goal of the start's class",
        ));
    }
    Ok(())
}
