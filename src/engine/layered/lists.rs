//! Layers as lists of states, which are expanded in batches.

use alloc::vec::Vec;

use super::history::History;
use super::{Expander, Frontier, Paths, Tree, widened};
use crate::control::{Budget, Result};
use crate::engine::driver::{End, Progress};
use crate::engine::nodes::{Lookup, Node};
use crate::memory::{Buffer, SegmentedVec};
use crate::problem::{Direction, SearchProblem};
use crate::visited::VisitedSet;

/// A breadth-first search that has outgrown its tree. It forgets old layers.
///
/// ```text
/// while layer is not empty:                              step, called by the driver
///     for parent in layer, for child in successors:      Expander::expand
///         if child is not in seen: add it to seen and to next
///     for each child that was added: if goal, return it  find_goal
///     layer = next                                       next_layer
/// ```
///
/// One step takes a part of the layer through both `for` loops.
pub(super) struct ListLayers<S, M, V> {
    pub frontier: Frontier<S, V>,
    pub history: History<M>,
    /// The nodes of the tree, if paths are wanted. The history begins where they end.
    pub roots: Buffer<Node<S, M>>,
    /// The states of the path that has been given. Unlike the history, they lead to that path again whatever
    /// the order of the successors.
    pub given: Vec<S>,
}

/// The states of a tree, and an empty move for each state of its current layer.
type Copies<S, M> = (SegmentedVec<S>, SegmentedVec<Option<M>>);

impl<S: Clone, M, V: VisitedSet<S>> ListLayers<S, M, V> {
    #[cold]
    pub fn copy_tree(
        problem: &impl SearchProblem<State = S>,
        tree: &Tree<S, M, V>,
        budget: &mut Budget,
    ) -> Result<Copies<S, M>> {
        let (mut states, mut steps) = (SegmentedVec::new(), SegmentedVec::new());
        for node in tree.map.nodes.iter() {
            budget.tick()?;
            budget.charge(tree.map.lookup.heap_bytes().of(problem, &node.state))?;
            states.push(node.state.clone(), budget)?;
        }
        tree.layer().try_for_each(|_| steps.push(None, budget))?;
        Ok((states, steps))
    }

    /// Goes on from a tree that is about to begin a layer.
    #[cold]
    pub fn new(
        problem: &impl SearchProblem<State = S>,
        tree: Tree<S, M, V>,
        (states, steps): Copies<S, M>,
        paths: Paths,
        budget: &mut Budget,
    ) -> Self {
        let (layer, heap_bytes) = (widened(tree.layer()), tree.map.lookup.heap_bytes());
        let map = tree.into_map(budget);
        let (roots, mut lookup) = match paths {
            Paths::Recorded => (map.nodes, map.lookup),
            Paths::Unneeded => (Buffer::new(), map.free_nodes(problem, budget)),
        };
        lookup.hashes.free(budget);
        let mut frontier = Frontier::new(lookup.set, heap_bytes);
        frontier.resume(states, layer.clone(), lookup.by_slot);
        Self { frontier, history: History::new(layer, steps, paths), roots, given: Vec::new() }
    }

    /// Frees the lists of a dense search that records no paths, and gives its set.
    pub fn free(mut self, problem: &impl SearchProblem<State = S>, budget: &mut Budget) -> V {
        self.frontier.forget_before(u64::MAX, problem, budget);
        budget.release(
            self.frontier.states().bytes()
                + self.frontier.bits.bytes()
                + self.history.steps.bytes(),
        );
        self.frontier.set
    }

    #[inline]
    pub fn step<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        expander: &mut impl Expander<P, V>,
        is_goal: impl FnMut(&S) -> bool,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let Self { frontier, history, .. } = self;
        let (parents, first_new) = (frontier.parents(quota)?, frontier.states().end());
        if !parents.is_empty() {
            expander.expand::<D>(problem, parents, frontier, history, budget)?;
        }
        if let Some(goal) = find_goal(frontier.states(), first_new, is_goal, budget)? {
            budget.stats.depth += 1;
            return Ok(Progress::Goal(goal));
        }
        if !frontier.is_expanded() {
            return Ok(Progress::Partway);
        }
        if frontier.states().end() == frontier.layer().end {
            return Ok(Progress::Exhausted);
        }
        budget.stats.depth += 1;
        frontier.next_layer();
        history.forget_steps_before(frontier.layer().start, budget);
        expander.next_layer(problem, frontier, budget);
        Ok(Progress::Milestone)
    }
}

/// The first goal among the states from number `first` on. Those up to it count against the limits.
#[inline]
fn find_goal<S>(
    states: &SegmentedVec<S>,
    first: u64,
    mut is_goal: impl FnMut(&S) -> bool,
    budget: &mut Budget,
) -> End {
    let allowed = first + budget.allowance(budget.stats.depth + 1, states.end() - first)?;
    let mut id = first;
    while id < allowed {
        let from = id;
        for state in states.run(id..allowed.min(id + budget.ticks_left() as u64)) {
            if budget.is_cancelled() {
                break;
            }
            if is_goal(state) {
                budget.accept(id + 1 - first)?;
                return Ok(Some(id));
            }
            id += 1;
        }
        budget.ticks((id - from) as u32)?;
    }
    budget.accept(states.end() - first).map(|()| None)
}
