//! One iteration of IDA* that expands several states of a depth together, so that the cache misses of
//! their estimates overlap.

use alloc::vec::Vec;
use core::ops::Range;

use super::children::Children;
use super::cycle_check::{CycleCheck, MAX_UNCHECKED_DEPTH};
use super::levels::{Level, Levels, Node, Place};
use super::{Bound, Threshold};
use crate::control::{Budget, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start};
use crate::memory::cpu::tuned;
use crate::problem::{Cost, HeapBytes, Weighted};

/// The successors in a batch. Fewer leave the processor waiting for memory, and more push the
/// entries that were prefetched out of its first cache.
pub(super) const WIDTH: usize = 256;

/// A depth-first search whose stack holds batches. A batch is the first few states that wait at the
/// deepest level, and their children come before everything else that waits. So the stack stays in the
/// order of the moves, and the search ends at the goal that [`DepthFirst`](super::DepthFirst) finds.
///
/// ```text
/// while any state waits:                                      descend
///     for state in the first few that wait:                   expand
///         if state is a goal: keep it, and drop all that wait after it
///         list its children                                   Children::generate
///     drop those that a table puts beyond the bound           Children::look_up
///     estimate the others; those within the bound wait        Children::admit
/// the goal kept last is the first in order
/// ```
///
/// It works ahead of that order, so an error may belong to a state that would never be visited. It also
/// gives up with an error at an overflow or a very long path. The caller then searches without batches.
#[allow(missing_debug_implementations, reason = "public only as part of a sealed trait")]
pub struct Batches<P: Weighted, Memo> {
    /// By depth, after the `shared` levels that the methods take. Those past the deepest are spare.
    pub(super) levels: Vec<Level<P, Memo>>,
    /// By depth, from the last shared level on: which of the level's admitted states wait.
    waiting: Vec<Range<usize>>,
    children: Children<P>,
    pub(super) goal: Option<Place>,
    pub(super) bound: Threshold<P::Cost>,
    pub(super) cycle_check: CycleCheck,
}

impl<P: Weighted<State: Eq>, Memo> Batches<P, Memo> {
    pub(super) fn new(
        bound: Threshold<P::Cost>,
        cycle_check: CycleCheck,
        heap_bytes: HeapBytes<P::State>,
    ) -> Self {
        Self {
            levels: Vec::new(),
            waiting: Vec::new(),
            children: Children::new(heap_bytes),
            goal: None,
            bound,
            cycle_check,
        }
    }

    /// An empty search with the same settings, for another thread.
    #[cfg(feature = "parallel")]
    pub(super) fn fork(&self) -> Self {
        Self::new(self.bound, self.cycle_check, self.children.heap_bytes)
    }

    /// Begins an iteration.
    pub(super) fn seed<'a, H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        starts: impl Iterator<Item = &'a P::State>,
        budget: &mut Budget,
    ) -> Result<()>
    where
        P::State: 'a,
    {
        let (_, level) = Levels::split(&[], &mut self.levels, 0, budget)?;
        for start in starts {
            budget.tick()?;
            let (memo, h) = evaluate_start(|state| problem.is_goal(state), heuristic, start)?;
            if h.is_some_and(|h| self.bound.admits(h)) {
                budget.push(&mut level.admitted, level.nodes.len() as u32)?;
                let (state, cost) = (start.clone(), P::Cost::ZERO);
                let node = Node { state, step: None, memo, cost, history: 0, parent: 0 };
                level.push(node, self.children.heap_bytes.of(problem, start), budget)?;
            }
        }
        let all = 0..level.nodes.len();
        self.begin(all, budget)
    }

    /// Makes these states of the first level the only ones that wait.
    pub(super) fn begin(&mut self, states: Range<usize>, budget: &mut Budget) -> Result<()> {
        self.abandon();
        budget.push(&mut self.waiting, states)
    }

    pub(super) fn abandon(&mut self) {
        self.waiting.clear();
        self.goal = None;
    }

    /// How many levels lead to the states that wait first, and which these are.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(usize, &mut Range<usize>)> {
        while self.waiting.pop_if(|states| Range::is_empty(states)).is_some() {}
        let levels = self.waiting.len();
        self.waiting.last_mut().map(|states| (levels, states))
    }

    /// Expands batches of about `width` successors: one if `quota` is not 0, and more while they total
    /// fewer than `enough` states. It never expands more than `quota` states.
    pub(super) fn descend<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        shared: &[Level<P, Memo>],
        problem: &P,
        heuristic: &H,
        Pace { width, enough, quota }: Pace,
        budget: &mut Budget,
    ) -> Result<()> {
        let first = budget.stats.expanded;
        tuned(
            #[inline(always)]
            || {
                while let done = budget.stats.expanded - first
                    && done < enough.min(quota)
                    && let Some((levels, _)) = self.next()
                {
                    let depth = shared.len().saturating_sub(1) + levels - 1;
                    self.expand(shared, problem, heuristic, (depth, width, quota - done), budget)?;
                }
                Ok(())
            },
        )
    }

    /// Visits the first states that wait at `depth`, and makes their successors within the bound wait.
    #[inline(always)]
    fn expand<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        shared: &[Level<P, Memo>],
        problem: &P,
        heuristic: &H,
        (depth, width, quota): (usize, usize, u64),
        budget: &mut Budget,
    ) -> Result<()> {
        if depth >= MAX_UNCHECKED_DEPTH {
            return Err(Stop::Depth.into());
        }
        let (levels, level) = Levels::split(shared, &mut self.levels, depth + 1, budget)?;
        let (parents, last) = (levels.at(depth), self.waiting.len() - 1);
        let (mut waiting, mut expanded, mut needs_check) = (self.waiting[last].clone(), 0, false);
        self.children.clear(problem, budget);
        // A few states that are left over join this batch, since they would make a thin one.
        while expanded < quota
            && (self.children.len() < width || 2 * waiting.len() < expanded as usize)
            && let Some(next) = waiting.next()
        {
            budget.tick()?;
            let place = Place { depth, index: parents.admitted[next] };
            if self.cycle_check.is_on() && levels.closes_cycle(place) {
                self.cycle_check.note_cycle();
                continue;
            }
            budget.reach_depth(depth as u64)?;
            let parent = &parents.nodes[place.index as usize];
            if problem.is_goal(&parent.state) {
                (self.goal, waiting) = (Some(place), 0..0);
                self.waiting.fill(0..0);
                break;
            }
            needs_check |=
                self.children.generate::<H>(problem, (parent, place.index), self.bound, budget)?;
            expanded += 1;
        }
        self.waiting[last] = waiting;
        budget.stats.expanded += expanded;
        budget.stats.generated += self.children.len() as u64;
        if needs_check {
            self.cycle_check.never_suspend();
        }
        self.cycle_check.review(expanded, depth);
        let bound = self.children.look_up(heuristic, &parents.nodes, self.bound, budget)?;
        self.bound =
            self.children.admit(problem, heuristic, &parents.nodes, level, bound, budget)?;
        budget.push(&mut self.waiting, 0..level.admitted.len())
    }
}

/// How much [`Batches::descend`] does.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub width: usize,
    pub enough: u64,
    pub quota: u64,
}
