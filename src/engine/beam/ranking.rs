//! What a beam prefers: a low cost with its estimate, or a high score.

use crate::control::{Approximation, Budget, Error, Path, Result, Scored};
use crate::engine::cheap_moves::check_cheap_moves;
use crate::heuristic::{Heuristic, NoHeuristic, Priced, evaluate_start, price_child};
use crate::problem::{Cost, MaxCost, SearchProblem, Weighted, checked_score};
use crate::visited::VisitedSet;

/// The order of a beam's states, and what counts as the end of a path: [`ByCost`] or [`ByScore`].
pub trait Ranking<P: SearchProblem> {
    /// A cost or a score.
    type Value: Cost;
    /// What is kept with a state.
    #[doc(hidden)]
    type Memo;
    /// What the search reports: an [`Approximation`] or a [`Scored`] path.
    type Answer;

    /// Whether no path through a state ends better than its rank. The depth of a state then makes no
    /// difference, so the beam also drops a state that it has met in an earlier layer.
    #[doc(hidden)]
    const IS_BOUND: bool;

    /// Whether `a` is better than `b` by more than rounding.
    #[doc(hidden)]
    fn is_better(a: Self::Value, b: Self::Value) -> bool;

    /// Whether `a` is better than `b` at all. Two paths to one state are compared so, since a tolerance would add up.
    #[inline(always)]
    #[doc(hidden)]
    fn precedes(a: Self::Value, b: Self::Value) -> bool {
        if Self::IS_BOUND { a < b } else { a > b }
    }

    /// Looks for a move that would make a bound below `value` false.
    #[doc(hidden)]
    fn check_bounds<V: VisitedSet<P::State>>(
        &self,
        (_problem, _new_set): (&P, impl FnOnce(&P) -> Result<V>),
        _starts: &[P::State],
        _value: Self::Value,
        _: &Budget,
    ) -> Result<()> {
        Ok(())
    }

    /// The memo of a start, or `None` if it is not worth trying.
    #[doc(hidden)]
    fn start(&self, problem: &P, state: &P::State) -> Result<Option<Self::Memo>>;

    /// The memo of a successor, or `None` if it is not worth trying.
    #[doc(hidden)]
    fn child(
        &self,
        problem: &P,
        parent: (&P::State, &Self::Memo),
        step: &P::Move,
        state: &P::State,
    ) -> Result<Option<Self::Memo>>;

    /// What a state is ranked by.
    #[doc(hidden)]
    fn rank(&self, memo: &Self::Memo) -> Self::Value;

    /// What a path that ends at this state is worth.
    #[doc(hidden)]
    fn value(&self, memo: &Self::Memo) -> Self::Value;

    /// The part of the rank that is an estimate. A beam makes progress while it falls.
    #[doc(hidden)]
    fn estimate(&self, _: &Self::Memo) -> Self::Value {
        Self::Value::ZERO
    }

    /// The depth at which every path ends.
    #[doc(hidden)]
    fn turns(&self) -> Option<u64> {
        None
    }

    /// The worst value that is accepted.
    #[doc(hidden)]
    fn limit(&self) -> Result<Option<Self::Value>> {
        Ok(None)
    }

    /// `bound` is the best rank that has been left untried, if any has.
    #[doc(hidden)]
    fn answer(
        path: Path<P::State, P::Move, Self::Value>,
        bound: Option<Self::Value>,
    ) -> Self::Answer;
}

/// A [`Beam`](crate::Beam) towards a goal, which keeps the states of the least cost plus estimate.
#[derive(Clone, Copy, Debug)]
pub struct ByCost<H = NoHeuristic, L = ()> {
    pub(crate) heuristic: H,
    pub(crate) max_cost: L,
}

impl<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, L: MaxCost<P::Cost>> Ranking<P>
    for ByCost<H, L>
{
    type Value = P::Cost;
    type Memo = (P::Cost, H::Memo);
    type Answer = Approximation<P::State, P::Move, P::Cost>;
    const IS_BOUND: bool = true;

    #[inline(always)]
    fn is_better(a: P::Cost, b: P::Cost) -> bool {
        a.is_below(b)
    }

    fn check_bounds<V: VisitedSet<P::State>>(
        &self,
        (problem, new_set): (&P, impl FnOnce(&P) -> Result<V>),
        starts: &[P::State],
        cost: P::Cost,
        budget: &Budget,
    ) -> Result<()> {
        check_cheap_moves((problem, &self.heuristic, new_set), starts.iter(), cost, budget)
    }

    fn start(&self, problem: &P, state: &P::State) -> Result<Option<Self::Memo>> {
        let (memo, estimate) =
            evaluate_start(|state| problem.is_goal(state), &self.heuristic, state)?;
        Ok(estimate.filter(|_| !problem.is_hopeless(state)).map(|_| (P::Cost::ZERO, memo)))
    }

    #[inline(always)]
    fn child(
        &self,
        problem: &P,
        (from, (g, memo)): (&P::State, &Self::Memo),
        step: &P::Move,
        state: &P::State,
    ) -> Result<Option<Self::Memo>> {
        let price = problem.cost(from, step, state);
        let memo = self.heuristic.update(memo, step, state);
        match price_child(&self.heuristic, &memo, *g, price)? {
            Priced::Reached { g, .. } => Ok(Some((g, memo))),
            Priced::Skipped => Ok(None),
            Priced::Overflows => Err(Error::cost_overflow()),
        }
    }

    #[inline(always)]
    fn rank(&self, (g, memo): &Self::Memo) -> P::Cost {
        g.checked_add(self.heuristic.estimate(memo)).unwrap_or(*g)
    }

    #[inline(always)]
    fn value(&self, &(g, _): &Self::Memo) -> P::Cost {
        g
    }

    #[inline(always)]
    fn estimate(&self, (_, memo): &Self::Memo) -> P::Cost {
        self.heuristic.estimate(memo)
    }

    fn limit(&self) -> Result<Option<P::Cost>> {
        self.max_cost.checked()
    }

    fn answer(path: Path<P::State, P::Move, P::Cost>, bound: Option<P::Cost>) -> Self::Answer {
        let bound = bound.unwrap_or(path.cost());
        Approximation::new(path, bound)
    }
}

/// A [`Beam`](crate::Beam) that keeps the states of the highest score, of type `K`.
#[derive(Clone, Copy, Debug)]
pub struct ByScore<H, K> {
    pub(crate) scorer: H,
    pub(crate) turns: Option<u64>,
    pub(crate) score: core::marker::PhantomData<K>,
}

impl<H, K: Cost> ByScore<H, K> {
    #[inline(always)]
    fn checked<S, M>(&self, memo: H::Memo) -> Result<Option<H::Memo>>
    where
        H: Heuristic<S, M, K>,
    {
        if self.scorer.is_dead_end(&memo) {
            return Ok(None);
        }
        checked_score(self.scorer.estimate(&memo), "a score").map(|()| Some(memo))
    }
}

impl<P: SearchProblem, H: Heuristic<P::State, P::Move, K>, K: Cost> Ranking<P> for ByScore<H, K> {
    type Value = K;
    type Memo = H::Memo;
    type Answer = Scored<P::State, P::Move, K>;
    const IS_BOUND: bool = false;

    #[inline(always)]
    fn is_better(a: K, b: K) -> bool {
        a > b
    }

    fn start(&self, _: &P, state: &P::State) -> Result<Option<H::Memo>> {
        self.checked(self.scorer.evaluate(state))
    }

    #[inline(always)]
    fn child(
        &self,
        _: &P,
        (_, memo): (&P::State, &H::Memo),
        step: &P::Move,
        state: &P::State,
    ) -> Result<Option<H::Memo>> {
        self.checked(self.scorer.update(memo, step, state))
    }

    #[inline(always)]
    fn rank(&self, memo: &H::Memo) -> K {
        self.scorer.estimate(memo)
    }

    #[inline(always)]
    fn value(&self, memo: &H::Memo) -> K {
        self.scorer.estimate(memo)
    }

    fn turns(&self) -> Option<u64> {
        self.turns
    }

    fn answer(path: Path<P::State, P::Move, K>, bound: Option<K>) -> Self::Answer {
        let bound = bound.is_none().then_some(path.cost());
        Scored::new(path, bound)
    }
}
