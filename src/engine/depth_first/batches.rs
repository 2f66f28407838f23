//! One iteration of IDA* that expands several states of a depth together, so that the cache misses of
//! their estimates overlap.

use alloc::vec::Vec;
use core::ops::Range;

use super::cycle_check::{CycleCheck, MAX_UNCHECKED_DEPTH};
use super::levels::{Level, Levels, Node, Place};
use super::{Bound, Threshold};
use crate::control::{Budget, Error, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::cpu::{PREFETCH_GROUP, inlined, inlined3, tuned};
use crate::problem::{Cost, Weighted, checked_cost, successors_of};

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
///         begin the estimates of its children
///     finish the estimates; those within the bound wait       admit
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
    pub(super) goal: Option<Place>,
    pub(super) bound: Threshold<P::Cost>,
    pub(super) cycle_check: CycleCheck,
}

impl<P: Weighted<State: Eq>, Memo> Batches<P, Memo> {
    pub(super) fn new(bound: Threshold<P::Cost>, cycle_check: CycleCheck) -> Self {
        Self { levels: Vec::new(), waiting: Vec::new(), goal: None, bound, cycle_check }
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
        let (_, level) = Levels::split(&[], &mut self.levels, 0, problem, budget)?;
        for start in starts {
            budget.tick()?;
            let (memo, h) = evaluate_start(|state| problem.is_goal(state), heuristic, start)?;
            if h.is_some_and(|h| self.bound.admits(h)) {
                budget.push(&mut level.admitted, level.nodes.len() as u32)?;
                let (state, cost) = (start.clone(), P::Cost::ZERO);
                let node = Node { state, step: None, memo, cost, history: 0, parent: 0 };
                level.push(problem, node, budget)?;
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
                    self.admit(heuristic, depth + 1 - shared.len(), budget)?;
                }
                Ok(())
            },
        )
    }

    /// Visits the first states that wait at `depth`, and makes their successors the next level.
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
        let (levels, children) =
            Levels::split(shared, &mut self.levels, depth + 1, problem, budget)?;
        let (parents, last) = (levels.at(depth), self.waiting.len() - 1);
        let (mut waiting, mut expanded, mut needs_check) = (self.waiting[last].clone(), 0, false);
        let mut prefetched = 0;
        // A few states that are left over join this batch, since they would make a thin one.
        while expanded < quota
            && (children.nodes.len() < width || 2 * waiting.len() < expanded as usize)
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
                generate(problem, heuristic, (parent, place.index), self.bound, children, budget)?;
            if children.nodes.len() >= prefetched + PREFETCH_GROUP {
                children.nodes[prefetched..]
                    .iter_mut()
                    .for_each(|node| heuristic.prefetch(&mut node.memo));
                prefetched = children.nodes.len();
            }
            expanded += 1;
        }
        children.nodes[prefetched..].iter_mut().for_each(|node| heuristic.prefetch(&mut node.memo));
        self.waiting[last] = waiting;
        budget.stats.expanded += expanded;
        budget.stats.generated += children.nodes.len() as u64;
        if needs_check {
            self.cycle_check.never_suspend();
        }
        self.cycle_check.review(expanded, depth);
        Ok(())
    }

    /// Makes the states of a new level wait, if they are within the bound.
    #[inline(always)]
    fn admit<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        heuristic: &H,
        level: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let (Level { nodes, admitted }, mut bound, mut count) =
            (&mut self.levels[level], self.bound, 0);
        budget.resize(admitted, nodes.len())?;
        for (index, node) in nodes.iter_mut().enumerate() {
            if budget.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            heuristic.finish_update(&mut node.memo, &node.state);
            if let Some(h) = remaining(heuristic, &node.memo)? {
                let f = node.cost.checked_add(h).ok_or_else(Error::cost_overflow)?;
                admitted[count] = index as u32;
                count += usize::from(bound.admits(f));
            }
        }
        self.bound = bound;
        budget.push(&mut self.waiting, 0..count)
    }
}

/// How much [`Batches::descend`] does.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub width: usize,
    pub enough: u64,
    pub quota: u64,
}

/// Appends the successors of `parent` to `children`, with their estimates begun. Returns whether
/// `bound` needs the check for cycles from now on.
#[inline(always)]
fn generate<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>>(
    problem: &P,
    heuristic: &H,
    (parent, index): (&Node<P, H::Memo>, u32),
    bound: Threshold<P::Cost>,
    children: &mut Level<P, H::Memo>,
    budget: &mut Budget,
) -> Result<bool> {
    let (mut needs_check, mut failure) = (false, None);
    let (g, history) = (parent.cost, parent.history);
    let mut add = inlined3(
        #[inline(always)]
        |step: P::Move, state: P::State, history: u32| {
            if budget.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            let price = problem.cost(&parent.state, &step, &state);
            let Some(price) = checked_cost(price, "the cost of a move")? else { return Ok(()) };
            let cost = g.checked_add(price).ok_or_else(Error::cost_overflow)?;
            needs_check |= bound.needs_cycle_check(price);
            let memo = heuristic.begin_update(&parent.memo, &step, &state);
            let node = Node { state, step: Some(step), memo, cost, history, parent: index };
            children.push(problem, node, budget)
        },
    );
    let emit = inlined(
        #[inline(always)]
        |step, state| {
            if let Some(history) = problem.move_automaton(history, &step) {
                _ = add(step, state, history).map_err(|error: Error| failure = Some(error));
            }
        },
    );
    successors_of(problem, &parent.state, parent.step.as_ref(), emit);
    failure.map_or(Ok(needs_check), Err)
}
