//! The least costs that Dijkstra's algorithm has found.

use super::CostedPath;
use crate::builder::debug;
use crate::control::{Result, Stats, Stop};
use crate::engine::best_first::Tree;
use crate::engine::nodes::IdLookup;
use crate::problem::Weighted;
use crate::visited::{Hashed, Strategy};

/// The least cost from some starts to every state they reach, from
/// [`Dijkstra::costs`](crate::Dijkstra::costs).
///
/// If a limit has [stopped](Self::stop) the search, the map holds only the cheapest states. Their
/// costs are exact, and no state that it lacks is cheaper than any of them.
pub struct CostMap<P: Weighted, V: Strategy<P> = Hashed> {
    pub(super) problem: P,
    pub(super) tree: Tree<P, IdLookup<P::State, V::Set>>,
    pub(super) stop: Option<Stop>,
    pub(super) stats: Stats,
}

debug!(CostMap<P, V> { stop, stats } where P: Weighted, V: Strategy<P>);

impl<P: Weighted, V: Strategy<P>> CostMap<P, V> {
    /// The least cost of `state`, or `None` if it cannot be reached or lies beyond the limit.
    pub fn cost(&self, state: &P::State) -> Option<P::Cost> {
        self.find(state).map(|id| self.tree.g(id))
    }

    /// A cheapest path to `state`, or `None` if it has no [`cost`](Self::cost). Under a strategy with
    /// [symmetry](crate::visited#symmetry), it ends at `state` or at one that counts as the same.
    ///
    /// # Errors
    ///
    /// [`InvalidProblem`](crate::ErrorKind::InvalidProblem) if the successors have changed since
    /// the search.
    pub fn path(&self, state: &P::State) -> Result<Option<CostedPath<P>>> {
        self.find(state).map(|id| self.tree.replay_path(&self.problem, id)).transpose()
    }

    /// The states of that path.
    pub(crate) fn route(&self, state: &P::State) -> Result<Option<alloc::vec::Vec<P::State>>> {
        self.find(state).map(|id| crate::engine::nodes::route(&self.tree.nodes, id)).transpose()
    }

    /// Every state of the map with its cost, in the order they were first met.
    pub fn iter(&self) -> impl Iterator<Item = (&P::State, P::Cost)> {
        let settled = self.tree.nodes.iter().filter(|node| node.status.is_closed());
        settled.map(|node| (&node.state, node.data.g))
    }

    /// The states of [`iter`](Self::iter) alone.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        self.iter().map(|(state, _)| state)
    }

    /// The limit that cut the map short, or `None` if it holds every state that can be reached.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The work it took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn find(&self, state: &P::State) -> Option<usize> {
        self.tree.find(state).filter(|&id| self.tree.is_closed(id))
    }
}
