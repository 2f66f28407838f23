//! The layered engine, under BFS, bidirectional search, the census and tables.
//!
//! A [`LayeredSearch`] begins as a plain [`BreadthFirst`] tree. Once its layers are wide it hands over to
//! [`ListLayers`], which works a [`Batch`] at a time on the threads of an [`Expander`], and forgets old layers.
//! A search with no goal is a [`Traversal`], which has two more stores to choose from:
//!
//! | Store | Holds | Serves |
//! |---|---|---|
//! | the tree | every state with its parent and its move | small searches and thin layers |
//! | [`lists`] | the last layers, and four bytes a state for the path | any strategy |
//! | [`two_bit`] | two bits an index | a census, if indices can be turned back into states |
//! | [`bitmaps`] | a bitmap for each of the last layers | a census, if the problem moves bitmaps |

#![allow(missing_debug_implementations, reason = "public only as parts of a sealed trait")]

mod batch;
mod bitmaps;
mod dedup;
mod dirty_blocks;
mod expander;
mod frontier;
mod history;
mod lists;
mod parent_log;
mod paths;
#[cfg(feature = "parallel")]
mod sharded;
mod sides;
mod traversal;
mod two_bit;

use core::ops::Range;

#[cfg(feature = "parallel")]
pub use expander::Threads;
pub(crate) use expander::{Expander, SerialExpander};
pub use expander::{OneThread, Threading};
use lists::ListLayers;
pub(crate) use sides::Sides;
pub(crate) use traversal::Traversal;
pub(crate) use {batch::Batch, frontier::Frontier};
#[cfg(feature = "cluster")]
pub(crate) use {
    batch::{BatchSize, Parents},
    dedup::Candidates,
};

use super::breadth_first::BreadthFirst;
use super::driver::{End, Progress};
use super::nodes::SeenLookup;
use crate::control::{Budget, Result};
use crate::memory::bits::Bits;
use crate::problem::{Direction, SearchProblem};
use crate::visited::VisitedSet;

/// Batches begin at a layer this wide. Below it, their fixed cost outweighs what they save.
const WIDE: u64 = 256;

/// They begin at this width already if the layers grow fast, while there are few states to copy.
const FAIRLY_WIDE: u64 = 64;

/// A tree forgets nothing, so batches also begin at this many states, which take a few megabytes.
const MAX_TREE_STATES: u64 = 1 << 18;

/// Under a memory limit they begin once the tree holds an eighth of what is left, since they
/// start with a copy of its states and must have room for it.
const TREE_SHARE: u64 = 8;

/// Whether the layer with these numbers is fairly wide, and a good part of all states so far.
#[inline(always)]
fn grows_fast(layer: &Range<u64>) -> bool {
    let width = layer.end - layer.start;
    width >= FAIRLY_WIDE && width * 8 >= layer.end
}

/// Whether paths will be asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    Recorded,
    Unneeded,
}

/// A search by layers in progress, on the threads of `X`. States are numbered as they are found.
pub(crate) struct LayeredSearch<S, M, V, X> {
    stage: Stage<S, M, V>,
    /// Without one, the search stays a tree.
    expander: Option<X>,
    paths: Paths,
    /// Whether the next step hands over to the lists.
    wants_batches: bool,
}

#[allow(clippy::large_enum_variant, reason = "`Box::new` aborts when memory runs out")]
enum Stage<S, M, V> {
    Tree(Tree<S, M, V>),
    Lists(ListLayers<S, M, V>),
    /// The set is on its way from the one to the other.
    Moving,
}

type Tree<S, M, V> = BreadthFirst<S, M, SeenLookup<S, V>, true>;

/// Evaluates the first body on the tree, or the second on the lists.
macro_rules! by_stage {
    ($stage:expr, $tree:pat => $in_tree:expr, $lists:pat => $in_lists:expr $(,)?) => {
        match $stage {
            Stage::Tree($tree) => $in_tree,
            Stage::Lists($lists) => $in_lists,
            Stage::Moving => unreachable!("nothing can fail while the set is moved"),
        }
    };
}
use by_stage;

impl<S: Clone, M, V: VisitedSet<S>, X> LayeredSearch<S, M, V, X> {
    /// With no expander it keeps every state and move, and so asks for the successors of a state once.
    #[inline]
    pub fn new(set: V, expander: Option<X>, paths: Paths, budget: &Budget) -> Self {
        let stage = Stage::Tree(BreadthFirst::new(SeenLookup::new(set, budget)));
        Self { stage, expander, paths, wants_batches: false }
    }

    /// Makes `starts` layer 0, and returns the first that is a goal.
    #[inline]
    pub fn seed<P: SearchProblem<State = S, Move = M>>(
        &mut self,
        problem: &P,
        starts: impl Iterator<Item = Result<S>>,
        is_goal: impl FnMut(&S) -> bool,
        budget: &mut Budget,
    ) -> End
    where
        X: Expander<P, V>,
    {
        let Stage::Tree(tree) = &mut self.stage else { unreachable!("a search begins as a tree") };
        let end = tree.seed(problem, starts, is_goal, budget);
        self.wants_batches =
            batches_pay(tree, budget) || self.expander.as_ref().is_some_and(|it| it.threads() > 1);
        end
    }

    #[inline(always)]
    pub fn step<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        is_goal: impl FnMut(&S) -> bool,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress>
    where
        X: Expander<P, V>,
    {
        if const { P::HINTS.can_replay } && self.wants_batches && self.expander.is_some() {
            return self.step_in_batches::<P, D>(problem, is_goal, quota, budget);
        }
        let Stage::Tree(tree) = &mut self.stage else { unreachable!("only batches end the tree") };
        let progress = tree.step::<P, D>(problem, is_goal, quota, budget)?;
        if const { P::HINTS.can_replay }
            && let Progress::Milestone = progress
        {
            self.wants_batches = batches_pay(tree, budget);
        }
        Ok(progress)
    }

    #[inline(never)]
    fn step_in_batches<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        is_goal: impl FnMut(&S) -> bool,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress>
    where
        X: Expander<P, V>,
    {
        let Some(expander) = &mut self.expander else { unreachable!("batches need an expander") };
        if let Stage::Tree(tree) = &self.stage {
            // What can fail comes first, so that a search which stops here still has its last layer.
            let copies = ListLayers::copy_tree(problem, tree, budget)?;
            let Stage::Tree(tree) = core::mem::replace(&mut self.stage, Stage::Moving) else {
                unreachable!()
            };
            self.stage = Stage::Lists(ListLayers::new(problem, tree, copies, self.paths, budget));
        }
        let Stage::Lists(lists) = &mut self.stage else {
            unreachable!("the tree has just handed over")
        };
        lists.step::<P, D>(problem, expander, is_goal, quota, budget)
    }

    pub fn set(&self) -> &V {
        by_stage!(&self.stage, tree => &tree.map.lookup.set, lists => lists.frontier.set())
    }

    /// The numbers of the current layer's states.
    #[inline(always)]
    pub fn layer(&self) -> Range<u64> {
        by_stage!(&self.stage, tree => widened(tree.layer()), lists => lists.frontier.layer())
    }

    /// A state of the current layer or the next.
    #[inline]
    pub fn state(&self, id: u64) -> &S {
        by_stage!(&self.stage, tree => &tree.map.nodes[id as usize].state, lists => &lists.frontier.states()[id])
    }

    /// Whether `state` has been found. It may deny a state of a layer that has been forgotten.
    #[inline]
    pub fn contains(&self, state: &S) -> bool {
        by_stage!(&self.stage, tree => tree.map.find(state).is_some(), lists => lists.frontier.contains(state))
    }

    /// The table of a dense strategy, which a searcher swaps in before the first start and out after the last use.
    pub fn bits(&mut self) -> &mut Bits {
        by_stage!(&mut self.stage, tree => &mut tree.map.lookup.by_slot, lists => &mut lists.frontier.bits)
    }
}

#[inline(always)]
fn widened(ids: Range<usize>) -> Range<u64> {
    ids.start as u64..ids.end as u64
}

#[inline(always)]
fn batches_pay<S: Clone, M, V: VisitedSet<S>>(tree: &Tree<S, M, V>, budget: &Budget) -> bool {
    let layer = widened(tree.layer());
    layer.end - layer.start >= WIDE
        || grows_fast(&layer)
        || layer.end >= MAX_TREE_STATES
        || budget.limits_memory()
            && budget.held().saturating_sub(tree.map.lookup.by_slot.bytes())
                > budget.room() / TREE_SHARE
}
