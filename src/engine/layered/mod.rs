//! The layered engine: breadth-first search, under BFS, bidirectional search, the census and tables.
//!
//! [`LayeredSearch`] is the loop. It applies the limits and the goal test, and leaves the states to
//! a [`LayerStore`], of which there are four:
//!
//! | Store | Holds | Serves |
//! |---|---|---|
//! | [`TreeLayers`] | every state with its parent and its move | a small search, and the start of the next |
//! | [`ListLayers`] | the last layers, and four bytes a state for the path | any strategy |
//! | [`two_bit`] | two bits an index | a census, if indices can be turned back into states |
//! | [`bitmaps`] | a bitmap for each of the last layers | a census, if the problem moves bitmaps |
//!
//! The first two keep their queue and their visited set in a [`Frontier`]. The second works a
//! [`Batch`] at a time, on the threads of an [`Expander`].

#![allow(missing_debug_implementations, reason = "public only as parts of a sealed trait")]

mod any;
mod batch;
mod bitmaps;
mod dedup;
mod dirty_blocks;
mod expander;
mod frontier;
mod history;
mod lists;
mod opening;
mod parent_log;
#[cfg(feature = "parallel")]
mod sharded;
mod sides;
mod tree;
mod two_bit;

use core::marker::PhantomData;
use core::ops::Range;

pub(crate) use any::AnyLayers;
pub(crate) use bitmaps::BitmapLayers;
#[cfg(feature = "parallel")]
pub use expander::Threads;
pub(crate) use expander::{Expander, SerialExpander};
pub use expander::{OneThread, Threading};
pub(crate) use lists::{ListLayers, Paths};
pub(crate) use opening::LayeredOpening;
pub(crate) use sides::Sides;
pub(crate) use tree::TreeLayers;
pub(crate) use {batch::Batch, frontier::Frontier};
#[cfg(feature = "cluster")]
pub(crate) use {
    batch::{BatchSize, Parents},
    dedup::Candidates,
};

use super::driver::{End, Progress, accept_start};
use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::problem::{Direction, SearchProblem};
use crate::visited::VisitedSet;

/// Where a search by layers keeps its current layer, the next one so far, and the states seen.
pub(crate) trait LayerStore<P: SearchProblem> {
    type Set: VisitedSet<P::State>;

    fn set(&self) -> &Self::Set;

    /// Puts a start in the next layer, and tells whether it was new.
    fn add_start(&mut self, problem: &P, start: P::State, budget: &mut Budget) -> Result<bool>;

    /// Expands some more of the current layer, and returns how many states that added to the next.
    /// A store of lists expands at most `quota` states.
    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<u64>;

    /// Whether all of the current layer has been expanded.
    fn is_expanded(&self) -> bool;

    /// Makes the next layer the current one.
    fn next_layer(&mut self, problem: &P, budget: &mut Budget);

    /// The states by number, from the current layer on. A store without them finds no goals.
    fn states(&self) -> Option<&SegmentedVec<P::State>> {
        None
    }
}

/// A breadth-first search in progress, in direction `D`. States are numbered as they are found.
///
/// ```text
/// layer = starts                                         seed
/// while layer is not empty:                              step, called by the driver
///     for parent in layer, for child in successors:      LayerStore::expand
///         if child is not in seen: add it to seen and to next
///     for each child that was added: if goal, return it  find_goal
///     layer = next                                       next_layer
/// ```
///
/// One step takes a part of the layer through both `for` loops.
pub(crate) struct LayeredSearch<L, D> {
    pub store: L,
    /// The numbers of the current layer's states. Those from there to `found` are the next layer.
    layer: Range<u64>,
    found: u64,
    direction: PhantomData<D>,
}

impl<L, D> LayeredSearch<L, D> {
    #[inline]
    pub fn new(store: L) -> Self {
        Self { store, layer: 0..0, found: 0, direction: PhantomData }
    }

    /// The numbers of the current layer's states.
    pub fn layer(&self) -> Range<u64> {
        self.layer.clone()
    }

    /// Makes `starts` layer 0, and returns the first that is a goal.
    #[inline]
    pub fn seed<P: SearchProblem>(
        &mut self,
        problem: &P,
        starts: impl Iterator<Item = Result<P::State>>,
        mut is_goal: impl FnMut(&P::State) -> bool,
        budget: &mut Budget,
    ) -> End
    where
        L: LayerStore<P>,
    {
        let mut goal = None;
        for start in starts {
            let start = accept_start(self.store.set(), start, budget)?;
            // After a goal the rest are only checked, so that a bad start is an error anywhere.
            if goal.is_none() && self.store.add_start(problem, start, budget)? {
                budget.accept(1)?;
                if self.store.states().is_some_and(|states| is_goal(&states[self.found])) {
                    goal = Some(self.found);
                }
                self.found += 1;
            }
        }
        self.next_layer(problem, budget);
        Ok(goal)
    }

    #[inline]
    pub fn step<P: SearchProblem>(
        &mut self,
        problem: &P,
        is_goal: impl FnMut(&P::State) -> bool,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress>
    where
        L: LayerStore<P>,
        D: Direction<P>,
    {
        let new = self.store.expand::<D>(problem, quota, budget)?;
        if let Some(goal) = self.find_goal(new, is_goal, budget)? {
            budget.stats.depth += 1;
            return Ok(Progress::Goal(goal));
        }
        if !self.store.is_expanded() {
            return Ok(Progress::Partway);
        }
        if self.found == self.layer.end {
            return Ok(Progress::Exhausted);
        }
        budget.stats.depth += 1;
        self.next_layer(problem, budget);
        Ok(Progress::Milestone)
    }

    /// The first goal among the `new` newest states. Those up to it count against the limits.
    #[inline]
    fn find_goal<P: SearchProblem>(
        &mut self,
        new: u64,
        mut is_goal: impl FnMut(&P::State) -> bool,
        budget: &mut Budget,
    ) -> End
    where
        L: LayerStore<P>,
    {
        let first = self.found;
        let allowed = first + budget.allowance(budget.stats.depth + 1, new)?;
        let mut id = first;
        while id < allowed
            && let Some(states) = self.store.states()
        {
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
        self.found += new;
        budget.accept(new)?;
        Ok(None)
    }

    #[inline]
    fn next_layer<P: SearchProblem>(&mut self, problem: &P, budget: &mut Budget)
    where
        L: LayerStore<P>,
    {
        self.layer = self.layer.end..self.found;
        self.store.next_layer(problem, budget);
    }
}
