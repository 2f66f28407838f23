//! The strategy of a direct index.

use core::fmt;

use super::{DenseStrategy, Indexed, IndexedSet, Indexer, Strategy};
use crate::control::Result;
use crate::problem::SearchProblem;

/// One bit for each value of a cheap index, which may have gaps: a bit mask, a cell's number,
/// digits read as a number.
///
/// It is the fastest strategy while the table is small. Bare, it uses the problem's
/// [`BitsetIndex`]; [`Bitset::by`] takes a closure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitset;

impl Bitset {
    /// The strategy of `index`, which must give different states different numbers below `bound`.
    ///
    /// ```
    /// use state_space_search::{Bfs, Bitset, FnProblem, Outcome};
    ///
    /// let rook = FnProblem::new(
    ///     |&(x, y): &(u8, u8), go| (0..8).for_each(|i| { go((), (i, y)); go((), (x, i)) }),
    ///     |&cell| cell == (7, 7),
    /// );
    /// let cells = Bitset::by(64, |&(x, y): &(u8, u8)| (x * 8 + y).into());
    /// assert_eq!(Bfs::new(rook).visited(cells).distance((0, 0))?.outcome, Outcome::Found(2));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn by<S, F: Fn(&S) -> u64 + Clone>(bound: u64, index: F) -> Indexed<FnIndexer<F>> {
        Indexed(FnIndexer { bound, index, inverse: () })
    }
}

impl<F> Indexed<FnIndexer<F>> {
    /// Adds the closure that turns an index back into its state; see [`Indexer::unindex`]. A census or a
    /// distance table then needs only two bits an index once its layers are wide.
    ///
    /// ```
    /// use state_space_search::{Bitset, Census, FnProblem};
    ///
    /// let switches = FnProblem::new(|&on: &u16, go| (0..16).for_each(|i| go(i, on ^ 1 << i)), |_| false);
    /// let masks = Bitset::by(1 << 16, |&on: &u16| on.into()).with_inverse(|index| index as u16);
    /// let space = Census::new(switches).visited(masks).run([0])?;
    /// assert_eq!(space.counts()[..4], [1, 16, 120, 560]);
    /// assert!(space.stats().peak_bytes < 40_000);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn with_inverse<S, U: Fn(u64) -> S + Clone>(self, inverse: U) -> Indexed<FnIndexer<F, U>>
    where
        F: Fn(&S) -> u64,
    {
        Indexed(FnIndexer { bound: self.0.bound, index: self.0.index, inverse })
    }
}

/// A problem that names the indexer of the bare [`Bitset`].
#[diagnostic::on_unimplemented(
    message = "the bare `Bitset` does not know how to index the states of `{Self}`",
    note = "call `.layout(..)` on the builder, write `Bitset::by(bound, |state| index)`, or implement `BitsetIndex`"
)]
pub trait BitsetIndex: SearchProblem {
    /// The type of the indexer.
    type Indexer: Indexer<Self::State>;

    /// The indexer. It is asked for once a query, so it should be cheap to make.
    ///
    /// # Errors
    ///
    /// If the states cannot be indexed, such as
    /// [`Error::too_many_slots`](crate::Error::too_many_slots).
    fn bitset_indexer(&self) -> Result<Self::Indexer>;
}

impl<P: BitsetIndex> Strategy<P> for Bitset {
    type Set = IndexedSet<P::Indexer>;

    fn new_set(&self, problem: &P) -> Result<Self::Set> {
        problem.bitset_indexer().map(IndexedSet::new)
    }
}

impl<P: BitsetIndex> DenseStrategy<P> for Bitset {}

/// The indexer of [`Bitset::by`].
#[derive(Clone, Copy)]
pub struct FnIndexer<F, U = ()> {
    bound: u64,
    index: F,
    inverse: U,
}

impl<S, F: Fn(&S) -> u64> Indexer<S> for FnIndexer<F> {
    #[inline]
    fn bound(&self) -> u64 {
        self.bound
    }

    #[inline]
    fn index(&self, state: &S) -> u64 {
        (self.index)(state)
    }
}

impl<S, F: Fn(&S) -> u64, U: Fn(u64) -> S> Indexer<S> for FnIndexer<F, U> {
    #[inline]
    fn bound(&self) -> u64 {
        self.bound
    }

    #[inline]
    fn index(&self, state: &S) -> u64 {
        (self.index)(state)
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<S> {
        Some((self.inverse)(index))
    }
}

impl<F, U> fmt::Debug for FnIndexer<F, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnIndexer").field("bound", &self.bound).finish_non_exhaustive()
    }
}
