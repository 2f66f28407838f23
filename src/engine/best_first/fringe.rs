//! The states that a best-first search has reached and not expanded.

use super::open_list::{Entry, OpenList};
use super::{Priority, Query};
use crate::control::{Budget, Result, Stop};
use crate::engine::successors::Successors;
use crate::memory::Buffer;
use crate::problem::{Cost, SearchProblem, Weighted, allow_overflow, checked_cost};

pub(crate) struct Fringe<S, C, L> {
    pub(super) open: OpenList<C, L>,
    /// States that some path reaches at a cost too great for its type.
    pub(super) overflowed: Buffer<S>,
    /// The least estimate so far and the first state that had it.
    pub nearest: Option<(C, u64)>,
    /// How many states had been expanded when `nearest` last changed.
    pub(super) nearest_since: u64,
}

impl<S: Clone, C: Cost, L: Default> Fringe<S, C, L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { open: OpenList::new(), overflowed: Buffer::new(), nearest: None, nearest_since: 0 }
    }

    /// Queues a state, unless it has no estimate and so is a dead end. `entry` comes with the cost
    /// of its path for a priority.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        query: &Query<'_, impl SearchProblem<State = S>, impl Sized, impl Sized, impl Priority<C>>,
        entry: Entry<C, L>,
        estimate: Option<C>,
        state: impl FnOnce() -> S,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some(estimate) = estimate else { return Ok(()) };
        if !matches!(self.nearest, Some((least, _)) if least <= estimate) {
            (self.nearest, self.nearest_since) =
                (Some((estimate, entry.id as u64)), budget.stats.expanded);
        }
        if !query.priority.admits(entry.priority, estimate) {
            return Ok(());
        }
        match query.priority.of(entry.priority, estimate) {
            Some(priority) => self.open.push(Entry { priority, ..entry }, budget),
            // The sum overflows, through no fault of a move's price.
            None => self.pass_over(query.problem, state(), C::ZERO, budget),
        }
    }

    /// The cost of the way to `state` by `step`, from a state that has been reached at cost `g`. There is none if the
    /// move cannot be taken, or if `successors` has been given an error.
    #[inline(always)]
    pub(super) fn cost_via<P: Weighted<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        (from, g): (&S, C),
        step: &P::Move,
        state: S,
        successors: &mut Successors<S, impl Sized>,
        budget: &mut Budget,
    ) -> Option<(C, S)> {
        if budget.is_cancelled() {
            successors.fail(Stop::Cancelled.into());
            return None;
        }
        let price = problem.cost(from, step, &state);
        match g.checked_add(price) {
            Some(cost) if price >= C::ZERO => Some((cost, state)),
            _ => {
                _ = self.pass_over(problem, state, price, budget).map_err(|it| successors.fail(it));
                None
            }
        }
    }

    /// Deals with a state whose last move's `price` is invalid, is infinite, or overflows the sum.
    #[cold]
    fn pass_over(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        state: S,
        price: C,
        budget: &mut Budget,
    ) -> Result<()> {
        if checked_cost(price, "the cost of a move")?.is_none() {
            return Ok(());
        }
        allow_overflow::<C>()?;
        budget.charge(problem.heap_bytes(&state))?;
        self.overflowed.push(state, budget)
    }
}
