//! Layers as lists of states: a plain tree at first, and batches once the search has grown.

use alloc::vec::Vec;

use super::history::History;
use super::tree::NO_PARENT;
use super::{Expander, Frontier, LayerStore, TreeLayers};
use crate::control::{Budget, Error, Path, Result};
use crate::engine::replay::{follow, nth_neighbour};
use crate::memory::{SegmentedVec, Spares, try_push};
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::VisitedSet;

/// Batches begin at a layer this wide. Below it, their fixed cost outweighs what they save.
const BATCHED_WIDTH: u64 = 64;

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
/// asking for the successors along it again.
pub(crate) struct ListLayers<S, M, V, X> {
    /// Its frontier serves throughout; its links end where the history begins.
    tree: TreeLayers<S, M, V>,
    history: Option<History<S, M>>,
    expander: X,
    paths: Paths,
    wants_batches: bool,
}

impl<S: Clone, M, V: VisitedSet<S>, X> ListLayers<S, M, V, X> {
    #[inline]
    pub fn new(set: V, expander: X, paths: Paths) -> Self {
        Self { tree: TreeLayers::new(set), history: None, expander, paths, wants_batches: false }
    }

    pub fn frontier(&self) -> &Frontier<S, V> {
        &self.tree.frontier
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.tree.exchange(spares);
    }

    /// The path to state `id`, which is `moves` from a start. Only one path can be taken.
    pub fn take_path<P>(&mut self, problem: &P, id: u64, moves: u64) -> Result<Path<S, M>>
    where
        P: SearchProblem<State = S, Move = M>,
    {
        if self.history.is_none() { self.tree.take_path(id, moves) } else { self.path(problem, id) }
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
        let (states, (mut id, ordinals)) = match &self.history {
            Some(history) => (history.roots(), history.ordinals(id)?),
            None => (self.frontier().states(), (id, Vec::new())),
        };
        let mut in_tree = Vec::new();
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
        if !self.wants_batches {
            return LayerStore::<P>::expand::<D>(&mut self.tree, problem, quota, budget);
        }
        let frontier = &mut self.tree.frontier;
        let history = match &mut self.history {
            Some(history) => history,
            None => {
                self.expander.take_over(problem, frontier, budget)?;
                self.history.insert(History::new(problem, frontier, self.paths, budget)?)
            }
        };
        let (parents, before) = (frontier.parents(quota)?, frontier.states().end());
        if !parents.is_empty() {
            self.expander.expand::<D>(problem, parents, frontier, history, budget)?;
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
        if let Some(history) = &mut self.history {
            history.forget_steps_before(layer.start, budget);
            self.expander.next_layer(problem, frontier, budget);
        } else {
            self.wants_batches = layer.end - layer.start >= BATCHED_WIDTH
                || layer.end >= MAX_TREE_STATES
                || budget.held() > budget.room() / TREE_SHARE
                || self.expander.threads() > 1;
        }
    }

    #[inline]
    fn states(&self) -> Option<&SegmentedVec<P::State>> {
        Some(self.frontier().states())
    }
}
