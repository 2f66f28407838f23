//! A search by layers that has no goal, and the choice of its store.

use core::mem::replace;

use super::bitmaps::BitmapLayers;
use super::two_bit::{Planes, TwoBitLayers};
use super::{
    Expander, FAIRLY_WIDE, LayeredSearch, Paths, Stage, batches_pay, by_stage, grows_fast,
};
use crate::control::{Budget, Result};
use crate::engine::driver::{Progress, accept_start};
use crate::memory::bits::IndexWord;
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Indexer, VisitedSet, dense_bound};

/// A layer of at most this many bytes stays a list however few the indices are.
const SMALL_LIST_BYTES: u64 = 16 << 10;

/// All layers from some starts, in the smallest and fastest store that the strategy allows.
///
/// Bitmap moves are used from the start. Two bits an index are slow while a layer is thinly spread over them, so they
/// take over only once the layers grow fast, or two lists of them would outweigh the second bit.
pub(crate) struct Traversal<S, M, V, X> {
    store: Store<S, M, V, X>,
    /// The number of indices, if they can be turned back into states.
    inverse_bound: Option<u64>,
    /// How many states the current layer has, and the next so far.
    width: u64,
    found: u64,
}

#[allow(clippy::large_enum_variant, reason = "`Box::new` aborts when memory runs out")]
enum Store<S, M, V, X> {
    Listed(LayeredSearch<S, M, V, X>),
    TwoBit(TwoBitLayers<V, X>),
    Bitmaps(BitmapLayers<V, X>),
    /// The set is on its way from one store to another.
    Moving,
}

impl<S: Clone, M, V: VisitedSet<S>, X> Traversal<S, M, V, X> {
    /// A search whose layer 0 is `starts`. The first of them shows whether the indexer can unindex.
    pub fn new<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        problem: &P,
        (set, expander): (V, X),
        starts: impl Iterator<Item = Result<S>>,
        budget: &mut Budget,
    ) -> Result<Self>
    where
        X: Expander<P, V>,
    {
        let mut starts = starts.peekable();
        let has_inverse = set
            .indexer()
            .zip(starts.peek().and_then(|start| start.as_ref().ok()))
            .is_some_and(|(indexer, start)| {
                indexer.covers(start)
                    && set.token(start).is_ok_and(|index| indexer.unindex(index).is_some())
            });
        let inverse_bound = dense_bound(&set).filter(|_| has_inverse);
        // Bitmap moves give successors, so they serve backward only where those are the predecessors.
        let moves =
            set.indexer().and_then(Indexer::bitmap_moves).filter(|_| D::follows_moves(problem));
        let store = match inverse_bound.zip(moves.map(|moves| moves.block_words())) {
            Some(sizes) if const { !V::READS_STORED } => {
                let mut bitmaps = BitmapLayers::new(problem, set, expander, sizes, budget)?;
                for start in starts {
                    let is_new = bitmaps
                        .add_start(&accept_start(problem, &bitmaps.set, start, budget)?, budget)?;
                    budget.accept(is_new.into())?;
                }
                bitmaps.next_layer();
                Store::Bitmaps(bitmaps)
            }
            _ => {
                let mut search = LayeredSearch::new(set, Some(expander), Paths::Unneeded, budget);
                search.seed(problem, starts, |_| false, budget)?;
                // Threads wait for the choice of the store, which is cheapest to make from the tree.
                if let (Some(_), Stage::Tree(tree)) = (inverse_bound, &search.stage) {
                    search.wants_batches = batches_pay(tree, budget);
                }
                Store::Listed(search)
            }
        };
        Ok(Self { store, inverse_bound, width: budget.stats.stored, found: 0 })
    }

    /// How many states the current layer has.
    pub fn width(&self) -> u64 {
        self.width
    }

    #[inline(always)]
    pub fn step<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress>
    where
        X: Expander<P, V>,
    {
        match &mut self.store {
            Store::Listed(search)
                if self.width < FAIRLY_WIDE || !prefers_two_bits(search, self.inverse_bound) =>
            {
                let progress = search.step::<P, D>(problem, |_| false, quota, budget)?;
                self.width = search.layer().end - search.layer().start;
                Ok(progress)
            }
            _ if const { !V::READS_STORED } => self.step_in_bits::<P, D>(problem, budget),
            _ => unreachable!("a set that reads the stored states gets lists"),
        }
    }

    #[inline(never)]
    fn step_in_bits<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        budget: &mut Budget,
    ) -> Result<Progress>
    where
        X: Expander<P, V>,
    {
        let (new, is_expanded) = match &mut self.store {
            Store::TwoBit(layers) => {
                (layers.expand::<P, D>(problem, budget)?, layers.is_expanded())
            }
            Store::Bitmaps(layers) => (layers.expand(problem, budget)?, layers.is_expanded()),
            _ => {
                return self
                    .take_two_bits(problem, budget)
                    .and_then(|()| self.step_in_bits::<P, D>(problem, budget));
            }
        };
        budget.allowance(budget.stats.depth + 1, new)?;
        budget.accept(new)?;
        self.found += new;
        if !is_expanded || self.found == 0 {
            return Ok(if is_expanded { Progress::Exhausted } else { Progress::Partway });
        }
        (self.width, budget.stats.depth) = (replace(&mut self.found, 0), budget.stats.depth + 1);
        match &mut self.store {
            Store::TwoBit(layers) => layers.next_layer(),
            Store::Bitmaps(layers) => layers.next_layer(),
            _ => {}
        }
        Ok(Progress::Milestone)
    }

    /// Goes over to two bits an index, at the start of a layer. If that fails, the layer is still there.
    #[cold]
    fn take_two_bits(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (Store::Listed(search), Some(bound)) = (&mut self.store, self.inverse_bound) else {
            unreachable!("only lists with an inverse go over to two bits");
        };
        // A tree lists all states that have been seen, so its bits can be freed first.
        if let Stage::Tree(tree) = &mut search.stage {
            budget.release(core::mem::take(&mut tree.map.lookup.by_slot).bytes());
        }
        let planes = Planes::new(bound, budget)?;
        let listed =
            by_stage!(&search.stage, _ => 0, _ => search.layer().start)..search.layer().end;
        if let Stage::Lists(lists) = &search.stage {
            let mut seen = lists.frontier.bits.index_words().filter(|word| word.bits != 0);
            seen.try_for_each(|word| budget.tick().map(|()| planes.add_old(word)))?;
        }
        for id in listed {
            budget.tick()?;
            let index = search.set().token(search.state(id))?;
            planes.add_old(IndexWord { first: index / 64 * 64, bits: 1 << (index % 64) });
            if id >= search.layer().start {
                planes.make_current(index);
            }
        }
        let Store::Listed(LayeredSearch { stage, expander: Some(expander), .. }) =
            replace(&mut self.store, Store::Moving)
        else {
            unreachable!("a traversal has an expander");
        };
        let set = by_stage!(stage, tree => tree.into_map(budget).free_nodes(problem, budget).set, lists => lists.free(problem, budget));
        self.store = Store::TwoBit(TwoBitLayers::new(set, expander, planes));
        Ok(())
    }

    /// The current layer, if it is a list.
    pub fn listed(&self) -> impl Iterator<Item = &S> {
        let search = if let Store::Listed(search) = &self.store { Some(search) } else { None };
        search.into_iter().flat_map(|search| search.layer().map(|id| search.state(id)))
    }

    /// The current layer, if it is kept as bits.
    pub fn index_words(&self) -> impl Iterator<Item = IndexWord> {
        let (two_bit, bitmaps) = match &self.store {
            Store::TwoBit(two_bit) => (Some(two_bit.layer()), None),
            Store::Bitmaps(bitmaps) => (None, Some(bitmaps.layer())),
            _ => (None, None),
        };
        two_bit.into_iter().flatten().chain(bitmaps.into_iter().flatten())
    }

    /// The current layer, however it is kept.
    pub fn layer(&self) -> impl Iterator<Item = S> {
        let indexer = match &self.store {
            Store::TwoBit(TwoBitLayers { set, .. }) | Store::Bitmaps(BitmapLayers { set, .. }) => {
                set.indexer()
            }
            _ => None,
        };
        let indices = self.index_words().flat_map(IndexWord::indices);
        self.listed().cloned().chain(indices.filter_map(move |index| indexer?.unindex(index)))
    }

    /// The store, if it is one of bitmaps.
    pub fn bitmaps(&mut self) -> Option<&mut BitmapLayers<V, X>> {
        if let Store::Bitmaps(bitmaps) = &mut self.store { Some(bitmaps) } else { None }
    }
}

/// It depends on the sizes of the layers alone, so that no limit and no thread changes the order within a layer.
fn prefers_two_bits<S: Clone, M, V: VisitedSet<S>, X>(
    search: &LayeredSearch<S, M, V, X>,
    inverse_bound: Option<u64>,
) -> bool {
    let layer = search.layer();
    let list_bytes = (layer.end - layer.start) * size_of::<S>() as u64;
    inverse_bound
        .is_some_and(|bound| grows_fast(&layer) || list_bytes > SMALL_LIST_BYTES.max(bound / 16))
}
