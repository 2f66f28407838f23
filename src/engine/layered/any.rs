//! The choice of the store for a search that has no goal.

use super::two_bit::TwoBitLayers;
use super::{BitmapLayers, Expander, LayerStore, LayeredSearch, ListLayers, Paths};
use crate::control::{Budget, Result};
use crate::memory::bits::IndexWord;
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Indexer, VisitedSet};

/// The smallest and fastest store that the strategy allows.
#[allow(clippy::large_enum_variant, reason = "`Box::new` aborts when memory runs out")]
pub(crate) enum AnyLayers<S, M, V, X> {
    Lists(ListLayers<S, M, V, X>),
    TwoBit(TwoBitLayers<V, X>),
    Bitmaps(BitmapLayers<V, X>),
}

impl<S: Clone, M, V: VisitedSet<S>, X, D> LayeredSearch<AnyLayers<S, M, V, X>, D> {
    /// A search whose layer 0 is `starts`. The first of them shows whether the indexer can unindex.
    pub fn from_starts<P: SearchProblem<State = S, Move = M>>(
        problem: &P,
        set: V,
        expander: X,
        starts: impl Iterator<Item = Result<S>>,
        budget: &mut Budget,
    ) -> Result<Self>
    where
        X: Expander<P, V>,
        D: Direction<P>,
    {
        let mut starts = starts.peekable();
        let first = starts.peek().and_then(|start| start.as_ref().ok());
        let dense = set.indexer().zip(first).filter(|(indexer, start)| {
            indexer.covers(start)
                && set.token(start).is_ok_and(|index| indexer.unindex(index).is_some())
        });
        // Bitmap moves give successors, so they serve backward only where those are the predecessors.
        let sizes = dense.map(|(indexer, _)| {
            let moves = indexer.bitmap_moves().filter(|_| D::follows_moves(problem));
            (indexer.bound(), moves.map(|moves| moves.block_words()))
        });
        let mut search = Self::new(match sizes {
            Some((bound, None)) if const { !V::READS_STORED } => {
                AnyLayers::TwoBit(TwoBitLayers::new(set, expander, bound, budget)?)
            }
            Some((bound, Some(words))) if const { !V::READS_STORED } => AnyLayers::Bitmaps(
                BitmapLayers::new(problem, set, expander, (bound, words), budget)?,
            ),
            _ => AnyLayers::Lists(ListLayers::new(set, expander, Paths::Unneeded)),
        });
        search.seed(problem, starts, |_| false, budget).map(|_| search)
    }
}

impl<S: Clone, M, V: VisitedSet<S>, X> AnyLayers<S, M, V, X> {
    /// The current layer, if it is a list.
    pub fn listed(&self) -> impl Iterator<Item = &S> {
        let lists = if let Self::Lists(lists) = self { Some(lists.frontier()) } else { None };
        lists.into_iter().flat_map(|frontier| frontier.states().iter(frontier.layer()))
    }

    /// The current layer, if it is kept as bits.
    pub fn index_words(&self) -> impl Iterator<Item = IndexWord> {
        let (two_bit, bitmaps) = match self {
            Self::Lists(_) => (None, None),
            Self::TwoBit(two_bit) => (Some(two_bit.layer()), None),
            Self::Bitmaps(bitmaps) => (None, Some(bitmaps.layer())),
        };
        two_bit.into_iter().flatten().chain(bitmaps.into_iter().flatten())
    }

    /// The current layer, however it is kept.
    pub fn layer<P: SearchProblem<State = S, Move = M>>(&self) -> impl Iterator<Item = S>
    where
        X: Expander<P, V>,
    {
        let indexer = LayerStore::<P>::set(self).indexer();
        let indices = self.index_words().flat_map(IndexWord::indices);
        self.listed().cloned().chain(indices.filter_map(move |index| indexer?.unindex(index)))
    }
}

/// The guards keep a hashed search from compiling the stores that it cannot use.
macro_rules! with_store {
    ($any:expr, $store:ident => $body:expr) => {
        match $any {
            AnyLayers::Lists($store) => $body,
            AnyLayers::TwoBit($store) if const { !V::READS_STORED } => $body,
            AnyLayers::Bitmaps($store) if const { !V::READS_STORED } => $body,
            _ => unreachable!("a set that reads the stored states gets lists"),
        }
    };
}

impl<P, V, X> LayerStore<P> for AnyLayers<P::State, P::Move, V, X>
where
    P: SearchProblem,
    V: VisitedSet<P::State>,
    X: Expander<P, V>,
{
    type Set = V;

    fn set(&self) -> &V {
        with_store!(self, store => LayerStore::<P>::set(store))
    }

    fn add_start(&mut self, problem: &P, start: P::State, budget: &mut Budget) -> Result<bool> {
        with_store!(self, store => store.add_start(problem, start, budget))
    }

    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        with_store!(self, store => store.expand::<D>(problem, quota, budget))
    }

    fn is_expanded(&self) -> bool {
        with_store!(self, store => LayerStore::<P>::is_expanded(store))
    }

    fn next_layer(&mut self, problem: &P, budget: &mut Budget) {
        with_store!(self, store => store.next_layer(problem, budget))
    }
}
