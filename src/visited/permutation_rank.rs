//! The strategy of a rank without gaps.

use alloc::vec::Vec;

use super::indexer::NO_PERMUTATION;
use super::{DenseStrategy, Indexed, IndexedSet, Indexer, Strategy};
use crate::control::Result;
use crate::problem::SearchProblem;
use crate::rank::Permutations;

/// One bit for each arrangement of the pieces, and none to spare.
///
/// It is the smallest strategy, and on large spaces the fastest, when a search covers much of the
/// space. Bare, it uses the problem's [`RankIndex`]; [`PermutationRank::of_len`] ranks states that
/// are permutations themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PermutationRank;

impl PermutationRank {
    /// The strategy for states, `[u8; N]` or `Vec<u8>`, that hold each of `0..len` once.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorKind::TooLarge) beyond 20 items.
    ///
    /// ```
    /// use state_space_search::{Census, FnProblem, PermutationRank};
    ///
    /// let pancakes = FnProblem::new(
    ///     |stack: &[u8; 4], go| for top in 2..=4 {
    ///         let mut next = *stack;
    ///         next[..top].reverse();
    ///         go(top, next);
    ///     },
    ///     |stack| stack.is_sorted(),
    /// );
    /// let space = Census::new(pancakes).visited(PermutationRank::of_len(4)?).run([[0, 1, 2, 3]])?;
    /// assert_eq!(space.counts(), [1, 3, 6, 11, 3]);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn of_len(len: usize) -> Result<Indexed<PermutationIndexer>> {
        Ok(Indexed(PermutationIndexer(Permutations::new(len)?)))
    }
}

/// A problem that names the indexer of the bare [`PermutationRank`].
#[diagnostic::on_unimplemented(
    message = "the bare `PermutationRank` does not know how to rank the states of `{Self}`",
    note = "call `.layout(..)` on the builder, write `PermutationRank::of_len(n)?` for states that hold each of 0..n once, or implement `RankIndex`"
)]
pub trait RankIndex: SearchProblem {
    /// The type of the indexer.
    type Indexer: Indexer<Self::State>;

    /// The indexer. It is asked for once a query, so it should be cheap to make.
    ///
    /// # Errors
    ///
    /// If the states cannot be indexed, such as
    /// [`Error::too_many_slots`](crate::Error::too_many_slots).
    fn rank_indexer(&self) -> Result<Self::Indexer>;
}

impl<P: RankIndex> Strategy<P> for PermutationRank {
    type Set = IndexedSet<P::Indexer>;

    fn new_set(&self, problem: &P) -> Result<Self::Set> {
        problem.rank_indexer().map(IndexedSet::new)
    }
}

impl<P: RankIndex> DenseStrategy<P> for PermutationRank {}

/// The indexer of [`PermutationRank::of_len`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PermutationIndexer(Permutations);

impl<const N: usize> Indexer<[u8; N]> for PermutationIndexer {
    fn bound(&self) -> u64 {
        self.0.count()
    }

    #[inline]
    fn index(&self, order: &[u8; N]) -> u64 {
        self.0.rank(order).unwrap_or(NO_PERMUTATION)
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<[u8; N]> {
        let mut items = self.0.unrank(index).filter(|items| items.len() == N)?;
        Some(core::array::from_fn(|_| items.next().unwrap_or(0)))
    }
}

impl Indexer<Vec<u8>> for PermutationIndexer {
    fn bound(&self) -> u64 {
        self.0.count()
    }

    #[inline]
    fn index(&self, order: &Vec<u8>) -> u64 {
        self.0.rank(order).unwrap_or(NO_PERMUTATION)
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<Vec<u8>> {
        self.0.unrank(index).map(Iterator::collect)
    }
}
