//! Answers that may not be the best.

use super::{Path, Result};
use crate::problem::Cost;

/// The best path that a search has found, which may not be the best there is, from
/// [`AnytimeAStar`](crate::AnytimeAStar) or a [`Beam`](crate::Beam) towards a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Approximation<S, M, C> {
    /// A path to a goal.
    pub path: Path<S, M, C>,
    /// No path to a goal costs less than this, if the heuristic never overestimates.
    pub lower_bound: C,
}

impl<S, M, C: Cost> Approximation<S, M, C> {
    /// A path with a bound, for a solver of your own. A bound above the path's cost is lowered to that.
    pub fn new(path: Path<S, M, C>, lower_bound: C) -> Self {
        let lower_bound = if lower_bound.is_below(path.cost()) { lower_bound } else { path.cost() };
        Self { path, lower_bound }
    }

    /// Whether the path is proved to be a cheapest one, because it costs no more than the lower bound.
    pub fn is_optimal(&self) -> bool {
        !self.lower_bound.is_below(self.path.cost())
    }
}

/// The best line of play that [`BranchAndBound`](crate::BranchAndBound), or a [`Beam`](crate::Beam) with a score, has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scored<S, M, K> {
    /// The moves, with the final score as their [`cost`](Path::cost).
    pub path: Path<S, M, K>,
    bound: Option<K>,
}

impl<S, M, K: Copy> Scored<S, M, K> {
    pub(crate) fn new(path: Path<S, M, K>, bound: Option<K>) -> Self {
        Self { path, bound }
    }

    /// The score at the end of the path.
    pub fn score(&self) -> K {
        self.path.cost()
    }

    /// A score that no line can beat. Branch and bound always knows one, even if a limit has stopped it. A beam
    /// knows one only if its answer is optimal.
    pub fn bound(&self) -> Option<K> {
        self.bound
    }

    /// Whether it is proved that no line has a better score. A beam proves that only if it has dropped no state,
    /// either for its width or under a key.
    pub fn is_optimal(&self) -> bool
    where
        K: PartialEq,
    {
        self.bound == Some(self.score())
    }
}

/// What a searcher calls with each better answer: `()` until `on_path` gives it a closure.
pub trait Listener<A> {
    /// `answer` is called only if someone listens.
    #[doc(hidden)]
    fn tell(&mut self, answer: impl FnOnce() -> Result<A>) -> Result<()>;
}

impl<A> Listener<A> for () {
    fn tell(&mut self, _: impl FnOnce() -> Result<A>) -> Result<()> {
        Ok(())
    }
}

impl<A, F: FnMut(&A)> Listener<A> for F {
    fn tell(&mut self, answer: impl FnOnce() -> Result<A>) -> Result<()> {
        answer().map(|answer| self(&answer))
    }
}
