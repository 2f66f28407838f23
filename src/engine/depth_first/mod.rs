//! One depth-first search within a bound: an iteration of IDA*.

mod path_stack;

use alloc::vec::Vec;
use core::hash::Hash;
use core::hint::select_unpredictable;

use super::CostedPath;
use crate::control::{Budget, Error, ErrorKind, Observer, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::cpu::{inlined, tuned};
use crate::problem::{Cost, Weighted, checked_cost};
use path_stack::Line;

/// The most visits between two settlements with the budget.
const BURST: u64 = 4096;

/// The bound of an iteration, and what it has cut off.
#[derive(Clone, Copy)]
pub(crate) struct Cut<C> {
    bound: C,
    /// The least total beyond the bound, or the bound itself while there is none.
    next: C,
    pub has_overflowed: bool,
}

impl<C: Cost> Cut<C> {
    pub fn below(bound: C) -> Self {
        Self { bound, next: bound, has_overflowed: false }
    }

    pub fn next(&self) -> Option<C> {
        (self.next > self.bound).then_some(self.next)
    }

    /// Whether a path of this total is within the bound. That is a coin toss, so it takes no branch.
    #[inline(always)]
    fn admits(&mut self, total: C) -> bool {
        let is_within = total <= self.bound;
        let beyond = select_unpredictable(is_within, self.next, total);
        if beyond < self.next || self.next <= self.bound {
            self.next = beyond;
        }
        is_within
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

/// Siblings are visited first to last, so the path found is the first in the order of the moves.
#[derive(Clone, Copy)]
struct Family {
    /// The place in the stack after the last of them.
    end: usize,
    /// Where to go on after them.
    sequel: usize,
}

const DONE: usize = usize::MAX;

/// Why a burst has ended.
enum Pause<C> {
    /// Its visits are used up, or the stack is empty.
    Spent,
    Goal {
        depth: u32,
        cost: C,
    },
}

pub(crate) struct Descent<'a, P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>> {
    problem: &'a P,
    heuristic: &'a H,
    /// The successors of each state on the line, one family after another. The rest is filler, so
    /// that a successor can be written before it is known to be wanted.
    stack: Vec<Pending<P, H::Memo>>,
    /// By depth.
    families: Vec<Family>,
    /// The place in the stack to visit next, or [`DONE`].
    next: usize,
    line: Line<P::State, P::Move>,
}

impl<'a, P: Weighted<State: Eq + Hash>, H: Heuristic<P::State, P::Move, P::Cost>>
    Descent<'a, P, H>
{
    pub fn new(problem: &'a P, heuristic: &'a H, budget: &mut Budget) -> Result<Self> {
        Ok(Self {
            problem,
            heuristic,
            stack: Vec::new(),
            families: Vec::new(),
            next: DONE,
            line: Line::new(budget)?,
        })
    }

    /// Searches from `start` within the bound of `cut`.
    pub fn run(
        &mut self,
        start: &P::State,
        cut: &mut Cut<P::Cost>,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<Option<CostedPath<P>>> {
        budget.tick()?;
        let memo = evaluate_start(self.problem, self.heuristic, start)?;
        if !remaining(self.heuristic, &memo)?.is_some_and(|estimate| cut.admits(estimate)) {
            return Ok(None);
        }
        grow(self.problem, &mut self.stack, 1, start, &memo, budget)?;
        self.stack[0] =
            Pending { state: start.clone(), step: None, memo, cost: P::Cost::ZERO, depth: 0 };
        self.families.clear();
        budget.push(&mut self.families, Family { end: 1, sequel: DONE })?;
        self.next = 0;
        while self.next != DONE {
            // With no states left, one more visit shows whether the limit is really passed.
            let visits = BURST.min(64usize as u64).min(budget.states_left()).max(1);
            let before = budget.stats.expanded;
            let pause = tuned(
                #[inline(always)]
                || match self.line.is_watchful() {
                    true => self.burst::<true>(visits, cut, budget),
                    false => self.burst::<false>(visits, cut, budget),
                },
            )?;
            let expanded = budget.stats.expanded - before;
            if let Pause::Goal { depth, cost } = pause {
                budget.accept(expanded + 1)?;
                return Ok(self.line.take_path(depth as usize)?.map(|path| path.with_cost(cost)));
            }
            budget.accept(expanded)?;
            budget.ticks(visits as u32)?;
            self.line.review(expanded, budget)?;
            budget.notify(watch);
        }
        Ok(None)
    }

    /// Makes up to `visits` visits. The counters are locals meanwhile, so that they stay in registers.
    #[inline(always)]
    fn burst<const IS_WATCHFUL: bool>(
        &mut self,
        visits: u64,
        shared_cut: &mut Cut<P::Cost>,
        budget: &mut Budget,
    ) -> Result<Pause<P::Cost>> {
        let Self { problem, heuristic, stack, families, line, .. } = self;
        let (problem, heuristic) = (*problem, *heuristic);
        let (mut next, mut cut, mut left, mut generated) = (self.next, *shared_cut, visits, 0);
        let pause = loop {
            if left == 0 || next == DONE || budget.is_cancelled() {
                break Pause::Spent;
            }
            let top = &mut stack[next];
            let (state, memo, cost, depth) =
                (top.state.clone(), top.memo.clone(), top.cost, top.depth);
            let Family { end: len, sequel } = families[depth as usize];
            next = select_unpredictable(next + 1 < len, next + 1, sequel);
            let heap_bytes = problem.heap_bytes(&state);
            if !line.enter::<IS_WATCHFUL>(
                depth as usize,
                state,
                top.step.take(),
                heap_bytes,
                budget,
            )? {
                continue;
            }
            if u64::from(depth) > budget.stats.depth {
                reach(depth, budget)?;
            }
            let (parent, last) = line.at(depth as usize);
            if problem.is_goal(parent) {
                break Pause::Goal { depth, cost };
            }
            let mut is_free = false;
            let end = loop {
                let (places, mut end, mut count, mut failure) =
                    (&mut stack[..], len, 0, None::<Error>);
                let mut visit = inlined(
                    #[inline(always)]
                    |step: P::Move, state: P::State| {
                        let price = problem.cost(parent, &step, &state);
                        let Some(price) = checked_cost(price, "the cost of a move")? else {
                            return Ok(());
                        };
                        let memo = heuristic.update(&memo, &step, &state);
                        let Some(estimate) = remaining(heuristic, &memo)? else { return Ok(()) };
                        let sums = cost
                            .checked_add(price)
                            .and_then(|cost| Some((cost, cost.checked_add(estimate)?)));
                        let Some((reached, total)) = sums else {
                            cut.has_overflowed |= !line.holds(depth as usize, &state);
                            return Ok(());
                        };
                        is_free |= reached <= cost;
                        if let Some(place) = places.get_mut(end) {
                            *place = Pending {
                                state,
                                step: Some(step),
                                memo,
                                cost: reached,
                                depth: depth + 1,
                            };
                        }
                        end += usize::from(cut.admits(total));
                        Ok(())
                    },
                );
                let emit = inlined(
                    #[inline(always)]
                    |step, state| {
                        count += 1;
                        _ = visit(step, state).map_err(|error| failure = Some(error));
                    },
                );
                match last {
                    Some(last) => problem.successors_after(parent, last, emit),
                    None => problem.successors(parent, emit),
                }
                failure.map_or(Ok(()), Err)?;
                if end <= stack.len() {
                    generated += count;
                    break end;
                }
                // They did not all fit, so they are asked for again.
                grow(problem, stack, end, parent, &memo, budget)?;
            };
            match families.get_mut(depth as usize + 1) {
                Some(family) => *family = Family { end, sequel: next },
                None => budget.push(families, Family { end, sequel: next })?,
            }
            next = select_unpredictable(end > len, len, next);
            left -= 1;
            if is_free {
                line.stay_watchful();
                if !IS_WATCHFUL {
                    break Pause::Spent;
                }
            }
        };
        (self.next, *shared_cut) = (next, cut);
        budget.stats.expanded += visits - left;
        budget.stats.generated += generated;
        Ok(pause)
    }
}

#[cold]
fn grow<P: Weighted, Memo: Clone>(
    problem: &P,
    stack: &mut Vec<Pending<P, Memo>>,
    needed: usize,
    state: &P::State,
    memo: &Memo,
    budget: &mut Budget,
) -> Result<()> {
    for _ in stack.len()..needed + 32 {
        budget.charge(problem.heap_bytes(state))?;
        budget.push(
            stack,
            Pending {
                state: state.clone(),
                step: None,
                memo: memo.clone(),
                cost: P::Cost::ZERO,
                depth: 0,
            },
        )?;
    }
    Ok(())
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
