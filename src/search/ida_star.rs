//! IDA*: the cheapest path, in memory for one path.

use core::hash::Hash;

use super::CostedPath;
use crate::builder::{debug, setter};
use crate::control::{Limits, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::depth_first::{DepthFirst, Threshold};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic};
use crate::problem::{MaxCost, Weighted, hopeful_starts};

/// Iterative-deepening A*: a cheapest path, if the heuristic never overestimates. With no heuristic
/// it is iterative deepening. Of several cheapest paths it returns the first in the order of the
/// starts and the successors, whatever the heuristic.
///
/// It searches depth first, again and again with a growing bound on the cost, and keeps only the
/// path that it is on, on the heap. So it suits huge spaces with few ways to each state and few
/// distinct costs. Each state is visited, and tested for the goal, once for each way to it.
///
/// It cuts off paths that return to a state, which is why states must be `Eq + Hash`. So it ends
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
pub struct IdaStar<P, H = NoHeuristic, O = fn(&Stats), L = ()> {
    problem: P,
    heuristic: H,
    limits: Limits,
    max_cost: L,
    observer: O,
}

debug!(IdaStar < P, H, O, L > { limits });

impl<P: Weighted> IdaStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            heuristic: NoHeuristic,
            limits: Limits::new(),
            max_cost: (),
            observer: ignore,
        }
    }
}

impl<P: Weighted, H, O: FnMut(&Stats), L: MaxCost<P::Cost>> IdaStar<P, H, O, L> {
    setter!(heuristic -> IdaStar<P, G, O, L>, IdaStar<P, FnHeuristic<F>, O, L> { problem, limits, max_cost, observer });
    setter!(limits);
    setter!(max_cost -> IdaStar<P, H, O, P::Cost> { problem, heuristic, limits, observer });
    setter!(observer -> IdaStar<P, H, F, L> { problem, heuristic, limits, max_cost });

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
    {
        self.solve_any([start])
    }

    /// A cheapest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
    {
        let Self { problem, heuristic, limits, max_cost, observer } = self;
        let (mut engine, mut driver) =
            (DepthFirst::new(&*problem, Threshold::new(max_cost.checked()?))?, Driver::new(limits));
        driver.seed(|budget| engine.seed(problem, hopeful_starts(problem, starts), budget));
        let end =
            driver.finish(observer, |quota, budget| engine.step(problem, heuristic, quota, budget));
        driver.report(end, |depth| engine.take_path(depth))
    }
}
