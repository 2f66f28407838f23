//! A*: the cheapest path, guided by a heuristic.

use crate::builder::{debug, setter};
use crate::control::{Limits, Outcome, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, LeastTotal, Query, Replayed};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic};
use crate::memory::Spares;
use crate::problem::{Weighted, hopeful_starts};
use crate::visited::{Hashed, Strategy};

/// A* search: a cheapest path, if the heuristic never overestimates.
///
/// A goal counts when it is expanded, not when it is first seen, and a state is opened again when a
/// cheaper way to it turns up, so the heuristic need not be consistent. Sums are checked: a path
/// whose cost overflows is passed over, and if no other is found, that is an error.
///
/// ```
/// use state_space_search::problems::sliding::{Manhattan, SlidingPuzzle};
/// use state_space_search::{AStar, Limits};
///
/// let puzzle = SlidingPuzzle::eight();
/// let start = puzzle.state(&"867/254/301".parse()?)?;
/// let mut search = AStar::new(&puzzle).heuristic(Manhattan::new(puzzle.goal()));
/// assert_eq!(search.solve(start)?.into_result()?.map(|path| path.cost()), Some(31));
///
/// let partial = search.limits(Limits::new().states(1000)).solve(start)?.partial.expect("it stopped");
/// assert!((21..=31).contains(&partial.lower_bound));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct AStar<P, H = NoHeuristic, V = Hashed, O = fn(&Stats)> {
    pub(super) problem: P,
    heuristic: H,
    pub(super) strategy: V,
    pub(super) limits: Limits,
    pub(super) observer: O,
    spares: Spares,
}

debug!(AStar < P, H, V, O > { limits });

/// What a stopped [`AStar`] had learnt, in [`Report::partial`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partial<S, M, C> {
    /// No solution costs less than this.
    pub lower_bound: C,
    /// The path to the most promising state: the first that had the least estimate.
    pub path: Path<S, M, C>,
}

/// The report of [`AStar`].
type Reported<S, M, C> = Report<Path<S, M, C>, Partial<S, M, C>>;

impl<P: Weighted> AStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        let (limits, spares) = (Limits::new(), Spares::default());
        Self { problem, heuristic: NoHeuristic, strategy: Hashed, limits, observer: ignore, spares }
    }
}

impl<P: Weighted, H, V, O: FnMut(&Stats)> AStar<P, H, V, O> {
    setter!(heuristic -> AStar<P, G, V, O>, AStar<P, FnHeuristic<F>, V, O> { problem, strategy, limits, observer, spares });
    setter!(visited -> AStar<P, H, W, O> { problem, heuristic, limits, observer, spares });
    setter!(limits);
    setter!(observer -> AStar<P, H, V, F> { problem, heuristic, strategy, limits, spares });

    /// A cheapest path from `start` to a goal.
    pub fn solve(&mut self, start: P::State) -> Result<Reported<P::State, P::Move, P::Cost>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        self.solve_any([start])
    }

    /// A cheapest path from any of `starts` to a goal.
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Reported<P::State, P::Move, P::Cost>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let problem = &self.problem;
        let is_goal = |state: &_| problem.is_goal(state);
        let query = Query { problem, heuristic: &self.heuristic, is_goal, priority: LeastTotal };
        let (mut engine, mut driver) =
            (BestFirst::new(self.strategy.new_set(problem)?, Replayed), Driver::new(&self.limits));
        self.spares.lend(|spares| engine.exchange(spares));
        driver.seed(|budget| engine.seed(&query, hopeful_starts(problem, starts), budget));
        let end =
            driver.finish(&mut self.observer, |quota, budget| engine.step(&query, quota, budget));
        let mut report = driver.report(end, |goal| engine.tree.path(problem, goal))?;
        if let (Outcome::Stopped(_), Some((_, nearest))) = (&report.outcome, engine.nearest) {
            let path = engine.tree.path(problem, nearest)?;
            report.partial = Some(Partial { lower_bound: engine.lower_bound, path });
        }
        self.spares.keep(&driver.budget, |spares| engine.exchange(spares));
        Ok(report)
    }
}
