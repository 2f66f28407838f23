//! Layers as lists of states: a plain tree at first, and batches once the search has grown.

use alloc::vec::Vec;

use super::history::History;
use super::tree::NO_PARENT;
use super::{Expander, Frontier, LayerStore, LayeredOpening, LayeredSearch, TreeLayers};
use crate::control::{Budget, Error, Path, Result};
use crate::engine::replay::{follow, nth_neighbour};
use crate::memory::{SegmentedVec, Spares, try_push};
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::{Key, VisitedSet};

/// Batches begin at a layer this wide. Below it, their fixed cost outweighs what they save.
pub(super) const BATCHED_WIDTH: u64 = 64;

/// A tree forgets nothing, so batches also begin at this many states, which take a few megabytes.
const MAX_TREE_STATES: u64 = 1 << 18;

/// Under a memory limit they begin once the search holds an eighth of what is left, since the
/// history starts with a copy of the tree's states and must have room for it.
const TREE_SHARE: u64 = 8;

/// Whether paths will be asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    Recorded,
    Unneeded,
}

/// The store of any strategy. Once it works in batches it forgets old layers, and finds a path by
/// asking for the successors along it again. That goes astray if their order has changed, and the
/// search must then begin again in a store that is [`linked`](Self::linked).
pub(crate) struct ListLayers<S, M, V, X> {
    /// Its frontier serves throughout; its links end where the history begins.
    tree: TreeLayers<S, M, V>,
    history: Option<History<S, M>>,
    /// Without one, the store stays a tree.
    expander: Option<X>,
    paths: Paths,
    wants_batches: bool,
}

impl<S: Clone, M, V: VisitedSet<S>, X> ListLayers<S, M, V, X> {
    #[inline]
    pub fn new(set: V, expander: X, paths: Paths) -> Self {
        Self { expander: Some(expander), paths, ..Self::linked(set) }
    }

    /// A store that never takes up batches. It keeps every state and move, and so asks for the
    /// successors of a state once.
    #[inline]
    pub fn linked(set: V) -> Self {
        let (tree, paths) = (TreeLayers::new(set), Paths::Recorded);
        Self { tree, history: None, expander: None, paths, wants_batches: false }
    }

    /// Whether `error`, from a path of this store, may be due to successors in another order.
    pub fn is_astray(&self, error: &Error) -> bool {
        self.history.is_some() && *error == Error::unrepeatable()
    }

    /// Copies of the starts. Paths must be recorded.
    pub fn starts(&self) -> Result<Vec<S>> {
        let (states, mut starts) = (self.tree_states(), Vec::new());
        for id in self.tree.links.ids().take_while(|&id| self.tree.links[id].parent == NO_PARENT) {
            try_push(&mut starts, states[id].clone())?;
        }
        Ok(starts)
    }

    fn tree_states(&self) -> &SegmentedVec<S> {
        self.history.as_ref().map_or(self.frontier().states(), History::roots)
    }

    pub fn frontier(&self) -> &Frontier<S, V> {
        &self.tree.frontier
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.tree.exchange(spares);
    }

    /// The path to state `id`, which is `moves` from a start. A tree gives up its own moves for it, so
    /// a second call replays them.
    pub fn take_path<P>(&mut self, problem: &P, id: u64, moves: u64) -> Result<Path<S, M>>
    where
        P: SearchProblem<State = S, Move = M>,
    {
        if self.history.is_none() && self.tree.has_move(id) {
            return self.tree.take_path(id, moves);
        }
        self.path(problem, id)
    }

    /// The path to state `id`, replayed from its start.
    pub fn path<P>(&self, problem: &P, id: u64) -> Result<Path<S, M>>
    where
        P: SearchProblem<State = S, Move = M>,
    {
        let (in_tree, ordinals) = self.lineage(id)?;
        let (set, mut path) = (self.frontier().set(), Path::new(in_tree[0].clone())?);
        follow(problem, set, &mut path, in_tree.into_iter().skip(1))?;
        for (count, &ordinal) in ordinals.iter().rev().enumerate() {
            // The first batched layer was expanded without its last moves, so it is replayed so too.
            let last = path.moves().last().filter(|_| count > 0);
            let (step, next) = nth_neighbour::<P, Forwards>(problem, path.end(), last, ordinal)?;
            path.push(step.ok_or_else(Error::unrepeatable)?, next)?;
        }
        self.check_arrival(path.end(), id).map(|()| path)
    }

    /// The states on the way to state `id`, that one included.
    pub fn route<P, D: Direction<P>>(&self, problem: &P, id: u64) -> Result<Vec<S>>
    where
        P: SearchProblem<State = S, Move = M>,
    {
        let ((in_tree, ordinals), mut route, mut last) = (self.lineage(id)?, Vec::new(), None);
        in_tree.into_iter().try_for_each(|state| try_push(&mut route, state.clone()))?;
        for &ordinal in ordinals.iter().rev() {
            let (step, next) =
                nth_neighbour::<P, D>(problem, &route[route.len() - 1], last.as_ref(), ordinal)?;
            try_push(&mut route, next)?;
            last = step;
        }
        self.check_arrival(&route[route.len() - 1], id).map(|()| route)
    }

    /// The way to state `id`: its states in the tree from the start on, and then which successor to
    /// take at each move, last first.
    fn lineage(&self, id: u64) -> Result<(Vec<&S>, Vec<u64>)> {
        let (mut id, ordinals) = match &self.history {
            Some(history) => history.ordinals(id)?,
            None => (id, Vec::new()),
        };
        let (states, mut in_tree) = (self.tree_states(), Vec::new());
        loop {
            try_push(&mut in_tree, &states[id])?;
            id = self.tree.links[id].parent.into();
            if id == NO_PARENT.into() {
                in_tree.reverse();
                return Ok((in_tree, ordinals));
            }
        }
    }

    fn check_arrival(&self, end: &S, id: u64) -> Result<()> {
        let has_arrived = self.frontier().set().same(end, &self.frontier().states()[id]);
        if has_arrived { Ok(()) } else { Err(Error::unrepeatable()) }
    }
}

impl<S: Clone, M, V: VisitedSet<S>, X> LayeredSearch<ListLayers<S, M, V, X>, Forwards> {
    /// Goes on from where `opening` has stopped, in place of [`seed`](Self::seed).
    pub fn take_over(
        &mut self,
        opening: LayeredOpening<S, M, impl Key<S>>,
        budget: &mut Budget,
    ) -> Result<()> {
        (self.layer, self.found) = (opening.layer.clone(), opening.found());
        self.store.tree.take_over(opening, budget)
    }
}

impl<P, V, X> LayerStore<P> for ListLayers<P::State, P::Move, V, X>
where
    P: SearchProblem,
    V: VisitedSet<P::State>,
    X: Expander<P, V>,
{
    type Set = V;

    fn set(&self) -> &V {
        self.frontier().set()
    }

    fn add_start(&mut self, problem: &P, start: P::State, budget: &mut Budget) -> Result<bool> {
        self.tree.add_start(problem, start, budget)
    }

    #[inline]
    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        let (true, Some(expander)) = (self.wants_batches, &mut self.expander) else {
            return LayerStore::<P>::expand::<D>(&mut self.tree, problem, quota, budget);
        };
        let frontier = &mut self.tree.frontier;
        let history = match &mut self.history {
            Some(history) => history,
            None => {
                expander.take_over(problem, frontier, budget)?;
                self.history.insert(History::new(problem, frontier, self.paths, budget)?)
            }
        };
        let (parents, before) = (frontier.parents(quota)?, frontier.states().end());
        if !parents.is_empty() {
            expander.expand::<D>(problem, parents, frontier, history, budget)?;
        }
        Ok(frontier.states().end() - before)
    }

    #[inline]
    fn is_expanded(&self) -> bool {
        self.frontier().is_expanded()
    }

    #[inline]
    fn next_layer(&mut self, problem: &P, budget: &mut Budget) {
        let frontier = &mut self.tree.frontier;
        frontier.next_layer();
        let layer = frontier.layer();
        let Some(expander) = &mut self.expander else { return };
        if let Some(history) = &mut self.history {
            history.forget_steps_before(layer.start, budget);
            expander.next_layer(problem, frontier, budget);
        } else {
            self.wants_batches = layer.end - layer.start >= BATCHED_WIDTH
                || layer.end >= MAX_TREE_STATES
                || budget.held() > budget.room() / TREE_SHARE
                || expander.threads() > 1;
        }
    }

    #[inline]
    fn states(&self) -> Option<&SegmentedVec<P::State>> {
        Some(self.frontier().states())
    }
}
