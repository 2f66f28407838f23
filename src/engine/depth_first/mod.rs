//! The depth-first engine, under DFS, backtracking, IDA* and branch and bound.
//!
//! [`DepthFirst`] is the loop. It keeps the [`Siblings`] that wait at each depth, and the
//! [`PathStack`] of the states that it is on, which checks for cycles. It may keep all the states
//! [`Seen`] instead. A [`Bound`] decides how deep each iteration goes, and an [`Aim`] what is sought.
//!
//! IDA* goes through [`Deepening`], which has a second loop for heuristics that prefetch and for threads:
//! [`Batches`](batches::Batches).

mod aim;
mod batches;
mod children;
mod cycle_check;
mod deepening;
mod incumbent;
mod levels;
mod max_depth;
mod path_stack;
mod seen;
mod siblings;
#[cfg(feature = "parallel")]
mod subtrees;
mod team;
mod threshold;

pub(crate) use aim::FirstGoal;
use aim::{Aim, Visit};
pub(crate) use deepening::Deepening;
pub(crate) use incumbent::{Incumbent, Rater, Rating, Sense};
pub(crate) use max_depth::MaxDepth;
use path_stack::PathStack;
use seen::Seen;
use siblings::{DONE, Node, Siblings};
pub use team::IdaStarThreading;
pub(crate) use team::Team;
pub(crate) use threshold::Threshold;

use super::CostedPath;
use super::driver::{End, Progress, STEP, accept_start};
use super::replay::priced;
use super::successors::keep_first;
use crate::control::{Budget, Error, ErrorKind, Path, Result};
use crate::heuristic::{Heuristic, Priced, evaluate_start, price_child};
use crate::memory::SegmentedVec;
use crate::memory::cpu::{inlined, inlined3, tuned};
use crate::problem::{Cost, HeapBytes, Weighted, allow_overflow, successors_of};
use crate::visited::VisitedSet;

/// The path's hash table has four buckets a state, and numbers them in 32 bits.
const MAX_DEPTH: u32 = u32::MAX / 8;

/// Which states an iteration visits.
pub(crate) trait Bound<C>: Copy {
    /// Whether it starts low and rises. Such a bound cuts off a cycle by itself, so the check for
    /// cycles may be suspended. It must visit states again, so it cannot [`Skip::Seen`]. It seeks
    /// one best path, so it obeys the problem's move automaton.
    const DEEPENS: bool;

    /// Whether to visit a state whose cost and estimate add up to `f`.
    fn admits(&mut self, f: C) -> bool;

    /// Whether a cycle with a move of this price could change the answer, if the check let it slip.
    fn needs_cycle_check(&self, price: C) -> bool;

    /// Whether it has left out a state that a shorter path could bring within the bound, in this iteration.
    fn has_cut(&self) -> bool {
        false
    }

    /// Tells that a state was left out because its `f` overflows.
    fn note_overflow(&mut self);

    /// The bound of the next iteration, or `None` if this one has left out nothing.
    fn raised(self) -> Result<Option<Self>>;
}

/// The states that a search does not enter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Skip {
    OnPath,
    Seen,
}

/// A depth-first search in progress. Siblings are visited first to last, so the path found is the
/// first in the order of the moves.
///
/// ```text
/// repeat: for start in starts: visit(start); raise the bound     step, called by the driver
/// visit(state):                                                  descend
///     if state is on the path, or has been seen: return          PathStack::enter, Seen::enter
///     if state is a goal: stop                                   Aim::visit
///     for child in successors(state):                            expand
///         if g(child) + h(child) is within the bound: visit(child)
/// ```
pub(crate) struct DepthFirst<P: Weighted, V, Memo, B, A = FirstGoal> {
    pub aim: A,
    /// Under [`Skip::OnPath`], only the starts.
    seen: Seen<P::State, V>,
    starts: SegmentedVec<P::State>,
    next_start: u64,
    bound: B,
    siblings: Siblings<P, Memo>,
    /// The place among the siblings to visit next, or [`DONE`].
    next: usize,
    path: PathStack<P::State, P::Move>,
    goal_cost: P::Cost,
    heap_bytes: HeapBytes<P::State>,
}

impl<P, V, Memo: Clone, B: Bound<P::Cost>, A> DepthFirst<P, V, Memo, B, A>
where
    P: Weighted,
    V: VisitedSet<P::State>,
    A: Aim<P::State, P::Move, Memo>,
{
    pub fn new(set: V, (bound, aim): (B, A), skip: Skip, budget: &Budget) -> Self {
        debug_assert!(!B::DEEPENS || skip == Skip::OnPath);
        let heap_bytes = HeapBytes::new(&set, budget);
        let seen = Seen::new(set, heap_bytes, skip == Skip::Seen && budget.limits_depth());
        let (starts, siblings) = (SegmentedVec::new(), Siblings::new(heap_bytes));
        let (path, goal_cost) = (PathStack::new(skip == Skip::OnPath), P::Cost::ZERO);
        Self {
            aim,
            seen,
            starts,
            next_start: 0,
            bound,
            siblings,
            next: DONE,
            path,
            goal_cost,
            heap_bytes,
        }
    }

    pub fn seed(
        &mut self,
        problem: &P,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        for start in starts {
            let start = accept_start(problem, self.seen.set(), start, budget)?;
            // A start that is listed twice is dropped here, or else when its turn comes. With scores it must wait
            // for its turn, since the later of two starts with one key may be the better.
            if A::HAS_SCORES
                || !self.path.checks_cycles()
                || self.seen.enter(problem, (&start, 0), false, |_, _| false, budget)?.is_some()
            {
                budget.charge(self.heap_bytes.of(problem, &start))?;
                self.starts.push(start, budget)?;
            }
        }
        self.path.prepare(budget).map(|()| None)
    }

    /// The number of a goal is its depth. It is not expanded, and the search can go on after it.
    pub fn step<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        if self.next == DONE {
            return self.next_start(problem, heuristic, budget);
        }
        // With no states left, one more visit shows whether the limit is really passed.
        let (visits, before) =
            (STEP.min(budget.states_left()).max(1).min(quota), budget.stats.expanded);
        let (goal, unexpanded) = tuned(
            #[inline(always)]
            || self.descend(problem, heuristic, visits, budget),
        )?;
        let expanded = budget.stats.expanded - before;
        budget.accept(expanded + unexpanded - self.seen.take_reentries())?;
        if let Some(depth) = goal {
            self.seen.bar_last(budget)?;
            return Ok(Progress::Goal(depth.into()));
        }
        budget.ticks(0)?;
        if B::DEEPENS {
            self.path.review(self.seen.set(), expanded, budget)?;
        }
        Ok(Progress::Partway)
    }

    /// The path to the goal at `depth`. `get` takes or copies each move. Moves that an earlier call has
    /// taken are replayed.
    pub fn path(
        &mut self,
        problem: &P,
        depth: u64,
        get: impl FnMut(&mut Option<P::Move>) -> Option<P::Move>,
    ) -> Result<CostedPath<P>> {
        let (states, moves) =
            (self.path.states(depth as usize)?, self.path.moves(depth as usize, get)?);
        match moves.len() as u64 == depth {
            true => Ok(Path::from_parts(states, moves, self.goal_cost)),
            false => priced(problem, &|a, b| self.seen.set().same(a, b), states),
        }
    }

    /// The memos of the states that wait for their visit in this iteration, the starts included.
    pub fn unvisited<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &self,
        heuristic: &H,
    ) -> impl Iterator<Item = Memo> {
        let starts = self.starts.iter(self.next_start..self.starts.end());
        self.siblings.memos(self.next).cloned().chain(starts.map(|start| heuristic.evaluate(start)))
    }

    /// Goes on to the next start, or after the last to the next iteration.
    fn next_start<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        budget: &mut Budget,
    ) -> Result<Progress> {
        if self.next_start == self.starts.end() {
            self.next_start += 1;
            return Ok(Progress::Milestone);
        }
        let Some(start) = self.starts.get(self.next_start) else {
            let Some(bound) = self.bound.raised()? else { return Ok(Progress::Exhausted) };
            (self.bound, self.next_start) = (bound, 0);
            return Ok(Progress::Partway);
        };
        budget.tick()?;
        let (memo, estimate) = evaluate_start(|state| problem.is_goal(state), heuristic, start)?;
        self.aim.check(&memo, None)?;
        if estimate.is_some_and(|estimate| self.bound.admits(estimate)) {
            self.next = self.siblings.begin(problem, start, memo, budget)?;
        }
        self.next_start += 1;
        Ok(Progress::Partway)
    }

    /// Makes up to `visits` visits, and returns the depth of a goal and the number of states that it has visited
    /// and not expanded. The cursor, the bound and the counters are locals meanwhile, so that they stay in registers.
    #[inline(always)]
    fn descend<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        visits: u64,
        budget: &mut Budget,
    ) -> Result<(Option<u32>, u64)> {
        let (mut next, mut left, mut goal, mut unexpanded) = (self.next, visits, None, 0);
        let checks_cycles = self.path.checks_cycles();
        let mut tally = Tally { bound: self.bound, generated: 0, must_check_cycles: false };
        while left > 0
            && next != DONE
            && (checks_cycles || !tally.must_check_cycles)
            && !budget.is_due()
        {
            if const { A::HAS_SCORES } {
                // If a limit interrupts this visit, the state still counts as unvisited.
                self.next = next;
            }
            let (Node { state, step, memo, cost, depth, history }, first_child) =
                self.siblings.take(&mut next);
            if !self.aim.wants(&memo) {
                continue;
            }
            if const { !B::DEEPENS } && !checks_cycles {
                let is_better = |slot, set: &V| {
                    let is_on_path =
                        || depth > 0 && self.path.holds(set, depth as usize - 1, &state);
                    self.aim.beats_slot(&memo, slot, is_on_path)
                };
                let has_cut = tally.bound.has_cut();
                match self.seen.enter(problem, (&state, depth), has_cut, is_better, budget)? {
                    Some(slot) => self.aim.note_slot(&memo, slot, budget)?,
                    None => continue,
                }
            }
            if !self.path.enter(
                self.seen.set(),
                (state, step, depth as usize),
                |earlier| self.aim.beats(&memo, || heuristic.evaluate(earlier)),
                |state| self.heap_bytes.of(problem, state),
                budget,
            )? {
                continue;
            }
            if u64::from(depth) > budget.stats.depth
                && let Err(error) = reach(depth, budget)
            {
                // A cycle that has slipped past the check must not count against the depth limit.
                if B::DEEPENS
                    && depth < MAX_DEPTH
                    && self.path.has_cycle(self.seen.set(), depth as usize)
                {
                    tally.must_check_cycles = true;
                    continue;
                }
                return Err(error);
            }
            left -= 1;
            let is_goal = |state: &_| problem.is_goal(state);
            match self.aim.visit((&mut self.path, depth as usize), &memo, is_goal, budget)? {
                Visit::Expand => {}
                Visit::Prune => {
                    unexpanded += 1;
                    continue;
                }
                Visit::Goal => {
                    (goal, self.goal_cost, unexpanded) = (Some(depth), cost, unexpanded + 1);
                    break;
                }
            }
            let end = self.expand(
                problem,
                heuristic,
                (&memo, cost, depth, history),
                first_child,
                &mut tally,
                budget,
            )?;
            next = self.siblings.push_frame(depth + 1, first_child..end, next, budget)?;
        }
        if tally.must_check_cycles {
            self.path.always_check_cycles();
        }
        (self.next, self.bound) = (next, tally.bound);
        budget.stats.expanded += visits - left - unexpanded;
        budget.stats.generated += tally.generated;
        Ok((goal, unexpanded))
    }

    /// Writes the successors of the path's last state to the places from `first` on, and returns the
    /// place after those within the bound. One that is not is overwritten by the next.
    #[inline(always)]
    fn expand<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        (parent_memo, g, depth, history): (&Memo, P::Cost, u32, u32),
        first: usize,
        tally: &mut Tally<B>,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (set, path, (parent, last)) =
            (self.seen.set(), &self.path, self.path.at(depth as usize));
        let (siblings, aim, mut end, mut failure) =
            (&mut self.siblings, &mut self.aim, first, None);
        let mut add = inlined3(
            #[inline(always)]
            |step: P::Move, state: P::State, history: u32| {
                budget.check_cancel()?;
                let price = problem.cost(parent, &step, &state);
                let memo = heuristic.update(parent_memo, &step, &state);
                aim.check(&memo, Some(parent_memo))?;
                if !aim.wants(&memo) {
                    return Ok(());
                }
                let (cost, f) = match price_child(heuristic, &memo, g, price)? {
                    Priced::Reached { g, f } => (g, f),
                    Priced::Overflows if !path.holds(set, depth as usize, &state) => {
                        return allow_overflow::<P::Cost>().map(|()| tally.bound.note_overflow());
                    }
                    _ => return Ok(()),
                };
                tally.must_check_cycles |= tally.bound.needs_cycle_check(price);
                let is_admitted = tally.bound.admits(f);
                if !is_admitted {
                    aim.note_cut(&memo);
                }
                let node = Node { state, step: Some(step), memo, cost, depth: depth + 1, history };
                siblings.write(problem, end, node, budget)?;
                end += usize::from(is_admitted);
                Ok(())
            },
        );
        let mut generated = 0;
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                let history =
                    if B::DEEPENS { problem.move_automaton(history, &step) } else { Some(0) };
                if let Some(history) = history {
                    generated += 1;
                    _ = add(step, state, history).map_err(|error| keep_first(&mut failure, error));
                }
            },
        );
        successors_of(problem, parent, last, emit);
        tally.generated += generated;
        failure.map_or(Ok(end), Err)
    }
}

/// What the expansions of a step have learnt.
struct Tally<B> {
    bound: B,
    generated: u64,
    /// The bound needs the check, or a cycle has reached the depth limit.
    must_check_cycles: bool,
}

/// Notes a depth that is greater than any before.
#[cold]
fn reach(depth: u32, budget: &mut Budget) -> Result<()> {
    if depth == MAX_DEPTH {
        return Err(Error::new(ErrorKind::TooLarge, "a path has grown to 500 million moves"));
    }
    budget.reach_depth(depth.into())
}
