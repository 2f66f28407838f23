//! IDA*: the cheapest path, in memory for one path.

use alloc::vec::Vec;
use core::hash::Hash;

use super::CostedPath;
use super::line::Line;
use crate::builder::{debug, setter};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic, remaining};
use crate::problem::{Cost, Weighted, checked_cost, hopeful_starts};
use crate::run::cpu::{inlined, tuned};
use crate::run::{Budget, Error, ErrorKind, Limits, Report, Result, Stats, Stop, Watch, ignore};
use crate::visited::numbered::Numbered;
use crate::visited::{Hashed, Strategy};

/// Iterative-deepening A*: a cheapest path, if the heuristic never overestimates. With no heuristic
/// it is iterative deepening.
///
/// It searches depth first, again and again with a growing bound on the cost, and keeps only the
/// path that it is on, on the heap. So it suits huge spaces with few ways to each state and few
/// distinct costs. Each state is visited, and tested for the goal, once for each way to it.
///
/// It never returns to a state on its own path, which is why states must be `Eq + Hash`. So it ends
/// on every finite space, but to prove a goal unreachable it has to try every path without a loop,
/// which in a large space takes for ever in practice: set a limit, or give the problem
/// [`is_hopeless`](crate::SearchProblem::is_hopeless).
///
/// ```
/// use state_space_search::IdaStar;
/// use state_space_search::problems::sliding::{LinearConflict, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::eight();
/// let start = puzzle.state(&"867/254/301".parse()?)?;
/// let report = IdaStar::new(&puzzle).heuristic(LinearConflict::new(puzzle.goal())).solve(start)?;
/// assert_eq!(report.into_result()?.map(|path| path.cost()), Some(31));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "iterative_deepening", alias = "iddfs")]
#[must_use]
pub struct IdaStar<P, H = NoHeuristic, O = fn(&Stats)> {
    problem: P,
    heuristic: H,
    limits: Limits,
    observer: O,
}

debug!(IdaStar < P, H, O > { limits });

impl<P: Weighted> IdaStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        Self { problem, heuristic: NoHeuristic, limits: Limits::new(), observer: ignore }
    }
}

impl<P: Weighted, H, O: FnMut(&Stats)> IdaStar<P, H, O> {
    setter!(heuristic -> IdaStar<P, G, O>, IdaStar<P, FnHeuristic<F>, O> { problem, limits, observer });
    setter!(limits);
    setter!(observer -> IdaStar<P, H, F> { problem, heuristic, limits });

    /// A cheapest path from `start` to a goal.
    pub fn solve(&mut self, start: P::State) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
    {
        self.solve_any([start])
    }

    /// A cheapest path from any of `starts` to a goal.
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
    {
        let mut budget = Budget::new(&self.limits);
        let path = deepen(&self.problem, &self.heuristic, starts, &mut budget, &mut self.observer);
        budget.report(path)
    }
}

fn deepen<P: Weighted<State: Eq + Hash>, H: Heuristic<P::State, P::Move, P::Cost>>(
    problem: &P,
    heuristic: &H,
    starts: impl IntoIterator<Item = P::State>,
    budget: &mut Budget,
    watch: Watch<'_>,
) -> Result<Option<CostedPath<P>>> {
    let mut distinct = Numbered::new(Hashed.new_set(problem)?);
    for start in hopeful_starts(problem, starts) {
        let start = start?;
        budget.tick().and_then(|()| budget.charge(problem.heap_bytes(&start)))?;
        distinct.add(start, budget)?;
    }
    let (stack, line) = (Vec::new(), Line::new(budget)?);
    let mut search = Descent { problem, heuristic, stack, line, cut: Cut::below(P::Cost::ZERO) };
    loop {
        for start in distinct.states.iter(distinct.states.ids()) {
            let found = tuned(
                #[inline(always)]
                || search.descend(start, budget, watch),
            );
            if let Some(path) = found? {
                return Ok(Some(path));
            }
        }
        watch(&budget.stats);
        match search.cut {
            Cut { next: Some(bound), .. } => search.cut = Cut::below(bound),
            Cut { has_overflowed: true, .. } => return Err(Error::cost_overflow()),
            _ => return Ok(None),
        }
    }
}

/// The bound of an iteration, and what it has cut off.
#[derive(Clone, Copy)]
struct Cut<C> {
    bound: C,
    /// The least cost beyond the bound.
    next: Option<C>,
    has_overflowed: bool,
}

impl<C: Cost> Cut<C> {
    fn below(bound: C) -> Self {
        Self { bound, next: None, has_overflowed: false }
    }

    /// Whether a path of this total is within the bound. That is a coin toss, so it takes no branch.
    #[inline(always)]
    fn admits(&mut self, total: C) -> bool {
        let is_within = total <= self.bound;
        if !is_within & self.next.is_none_or(|next| total < next) {
            self.lower_next(total);
        }
        is_within
    }

    #[cold]
    #[inline(always)]
    fn lower_next(&mut self, total: C) {
        self.next = Some(total);
    }
}

/// A state that is within the bound and waits for its turn.
struct Pending<P: Weighted, Memo> {
    state: P::State,
    step: Option<P::Move>,
    memo: Memo,
    cost: P::Cost,
    depth: u32,
}

struct Descent<'a, P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> {
    problem: &'a P,
    heuristic: &'a H,
    /// Always full, so that a successor can be written before it is known to be wanted.
    stack: Vec<Pending<P, H::Memo>>,
    line: Line<P::State, P::Move>,
    cut: Cut<P::Cost>,
}

impl<P: Weighted<State: Eq + Hash>, H: Heuristic<P::State, P::Move, P::Cost>> Descent<'_, P, H> {
    /// One depth-first search from `start`, within the bound.
    #[inline(always)]
    fn descend(
        &mut self,
        start: &P::State,
        budget: &mut Budget,
        watch: Watch<'_>,
    ) -> Result<Option<CostedPath<P>>> {
        budget.tick()?;
        let (mut memo, mut cost) = (self.heuristic.evaluate(start), P::Cost::ZERO);
        if !remaining(self.heuristic, &memo)?.is_some_and(|estimate| self.cut.admits(estimate)) {
            return Ok(None);
        }
        let (mut state, mut step, mut depth, mut len) = (start.clone(), None, 0, 0);
        loop {
            let heap_bytes = self.problem.heap_bytes(&state);
            if self.line.enter(depth as usize, state, step, heap_bytes, budget)? {
                if u64::from(depth) > budget.stats.depth {
                    reach(depth, budget)?;
                }
                budget.accept(1)?;
                if self.problem.is_goal(self.line.at(depth as usize).0) {
                    return Ok(self
                        .line
                        .take_path(depth as usize)?
                        .map(|path| path.with_cost(cost)));
                }
                budget.tick()?;
                len = loop {
                    match self.expand(&memo, cost, depth, len, budget)? {
                        grown if grown < self.stack.len() => break grown,
                        needed => self.grow(needed, &memo, depth, budget)?,
                    }
                };
                budget.stats.expanded += 1;
                budget.notify(watch);
            }
            let Some(top) = len.checked_sub(1) else { return Ok(None) };
            let next = &mut self.stack[top];
            (state, step, memo) = (next.state.clone(), next.step.take(), next.memo.clone());
            (cost, depth, len) = (next.cost, next.depth, top);
        }
    }

    /// Stacks the successors that are within the bound on the first `len`, and returns the new
    /// length. If that leaves no place free, the stack was too short and nothing counts.
    #[inline(always)]
    fn expand(
        &mut self,
        memo: &H::Memo,
        cost: P::Cost,
        depth: u32,
        mut len: usize,
        budget: &mut Budget,
    ) -> Result<usize> {
        let Self { problem, heuristic, stack, line, cut } = self;
        let ((parent, last), stack) = (line.at(depth as usize), &mut stack[..]);
        let (mut failure, mut generated) = (None, 0);
        let mut visit = inlined(
            #[inline(always)]
            |step: P::Move, state: P::State| {
                let price =
                    checked_cost(problem.cost(parent, &step, &state), "the cost of a move")?;
                let memo = heuristic.update(memo, &step, &state);
                let Some(estimate) = remaining(*heuristic, &memo)? else { return Ok(()) };
                let sums = cost
                    .checked_add(price)
                    .and_then(|cost| Some((cost, cost.checked_add(estimate)?)));
                let Some((cost, total)) = sums else {
                    cut.has_overflowed |= !line.holds(depth as usize, &state);
                    return Ok(());
                };
                if let Some(place) = stack.get_mut(len) {
                    *place = Pending { state, step: Some(step), memo, cost, depth: depth + 1 };
                }
                len += usize::from(cut.admits(total));
                Ok(())
            },
        );
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                _ = visit(step, state).map_err(|error| failure = Some(error));
            },
        );
        match last {
            Some(last) => problem.successors_after(parent, last, emit),
            None => problem.successors(parent, emit),
        }
        budget.stats.generated += if len < stack.len() { generated } else { 0 };
        failure.map_or(Ok(len), Err)
    }

    #[cold]
    fn grow(
        &mut self,
        needed: usize,
        memo: &H::Memo,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()> {
        let state = self.line.at(depth as usize).0;
        for _ in self.stack.len()..needed + 64 {
            budget.charge(self.problem.heap_bytes(state))?;
            let filler = Pending {
                state: state.clone(),
                step: None,
                memo: memo.clone(),
                cost: P::Cost::ZERO,
                depth,
            };
            budget.push(&mut self.stack, filler)?;
        }
        Ok(())
    }
}

/// Notes a depth that is greater than any before.
#[cold]
fn reach(depth: u32, budget: &mut Budget) -> Result<()> {
    if budget.is_too_deep(depth.into()) {
        return Err(Stop::Depth.into());
    }
    if depth == u32::MAX / 8 {
        return Err(Error::new(ErrorKind::TooLarge, "a path has grown to 500 million moves"));
    }
    budget.stats.depth = depth.into();
    Ok(())
}
