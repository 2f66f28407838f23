//! The dense set: one bit for each index.

use alloc::sync::Arc;

use super::{Indexer, Insertion, Stored, Strategy, VisitedSet, checked_indices, out_of_range};
use crate::control::{Budget, Result};
use crate::memory::bits::Bits;
use crate::problem::SearchProblem;

/// The dense strategy for any [`Indexer`]: one bit for each index.
///
/// [`Bitset::by`](super::Bitset::by) and
/// [`PermutationRank::of_len`](super::PermutationRank::of_len) make one with no trait to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Indexed<I>(pub(super) I);

impl<I> Indexed<I> {
    /// The strategy of `indexer`, which is cloned for each query; a reference will do.
    pub fn new(indexer: I) -> Self {
        Self(indexer)
    }

    /// The same strategy under a type that can be written down, as a struct's field needs, at the
    /// price of one indirect call a batch.
    ///
    /// ```
    /// use state_space_search::problems::pieces::PieceConnection;
    /// use state_space_search::visited::AnyIndexed;
    /// use state_space_search::{Bfs, BfsRun, Bitset};
    ///
    /// struct Game {
    ///     check: BfsRun<PieceConnection, AnyIndexed<u64>>,
    /// }
    ///
    /// let (level, masks) = (PieceConnection::new("3x3".parse()?, 2)?, Bitset::by(512, |&mask: &u64| mask));
    /// let mut game = Game { check: Bfs::new(level).visited(masks.erased()).begin([0b101])? };
    /// assert!(game.check.step(100)?.is_ready());
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn erased<S>(self) -> AnyIndexed<S>
    where
        I: Indexer<S> + Send + Sync + 'static,
    {
        Indexed(Arc::new(self.0))
    }
}

/// Any dense strategy for states `S`, from [`Indexed::erased`].
pub type AnyIndexed<S> = Indexed<Arc<dyn Indexer<S> + Send + Sync>>;

/// A strategy whose sets have an [`Indexer`], so that its tables can be saved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` gives states no index, so its table cannot be saved or loaded",
    note = "use `.visited(..)` with `PermutationRank`, `Bitset` or `Indexed`"
)]
pub trait DenseStrategy<P: SearchProblem>: Strategy<P> {}

impl<P: SearchProblem, I: Indexer<P::State> + Clone> Strategy<P> for Indexed<I> {
    type Set = IndexedSet<I>;

    fn new_set(&self, _: &P) -> Result<Self::Set> {
        Ok(IndexedSet::new(self.0.clone()))
    }
}

impl<P: SearchProblem, I: Indexer<P::State> + Clone> DenseStrategy<P> for Indexed<I> {}

/// The set of the dense strategies.
#[derive(Debug)]
pub struct IndexedSet<I> {
    indexer: I,
    bits: Bits,
    /// Until then, `bits` is empty.
    is_prepared: bool,
}

impl<I> IndexedSet<I> {
    pub(crate) fn new(indexer: I) -> Self {
        Self { indexer, bits: Bits::default(), is_prepared: false }
    }
}

impl<S, I: Indexer<S>> VisitedSet<S> for IndexedSet<I> {
    #[inline(always)]
    fn token(&self, state: &S) -> Result<u64> {
        let (index, bound) = (self.indexer.index(state), self.indexer.bound());
        if index < bound { Ok(index) } else { Err(out_of_range(index, bound)) }
    }

    fn same(&self, a: &S, b: &S) -> bool {
        self.indexer.index(a) == self.indexer.index(b)
    }

    #[inline]
    fn find(&self, token: u64, _: &S, _: Stored<'_, S>) -> Option<u64> {
        (self.is_prepared && self.bits.contains(token)).then_some(token)
    }

    #[inline(always)]
    fn insert(&mut self, token: u64, _: &S, _: Stored<'_, S>) -> Insertion {
        if self.bits.insert(token) { Insertion::New(token) } else { Insertion::Seen(token) }
    }

    #[inline(always)]
    fn tokens(&self, states: &[S], tokens: &mut [u64]) -> Result<()> {
        checked_indices(&self.indexer, states, tokens)
    }

    #[inline]
    fn reserve(&mut self, tokens: &[u64], _: Stored<'_, S>, budget: &mut Budget) -> Result<()> {
        if !self.is_prepared {
            self.bits.prepare(self.indexer.bound(), budget)?;
            self.is_prepared = true;
        }
        self.bits.expect(tokens, budget)
    }

    #[inline(always)]
    fn prefetch(&self, token: u64) {
        self.bits.prefetch(token);
    }

    #[inline]
    fn indexer(&self) -> Option<&impl Indexer<S>> {
        Some(&self.indexer)
    }
}
