//! A*: the cheapest path, guided by a heuristic.

use crate::builder::{debug, setter};
use crate::control::{Limits, Observer, Outcome, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, LeastTotal, Query};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic};
use crate::memory::Spares;
use crate::problem::{MaxCost, Weighted, checked_starts, hopeful_starts};
use crate::visited::{Hashed, Strategy, VisitedSet};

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
pub struct AStar<P, H = NoHeuristic, V = Hashed, O = fn(&Stats), L = ()> {
    pub(super) problem: P,
    heuristic: H,
    pub(super) strategy: V,
    pub(super) limits: Limits,
    pub(super) max_cost: L,
    pub(super) observer: O,
    spares: Spares,
}

debug!(AStar < P, H, V, O, L > { limits });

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
        Self {
            problem,
            heuristic: NoHeuristic,
            strategy: Hashed,
            limits,
            max_cost: (),
            observer: ignore,
            spares,
        }
    }
}

impl<P: Weighted, H, V, O: FnMut(&Stats), L: MaxCost<P::Cost>> AStar<P, H, V, O, L> {
    setter!(heuristic -> AStar<P, G, V, O, L>, AStar<P, FnHeuristic<F>, V, O, L> { problem, strategy, limits, max_cost, observer, spares });
    setter!(visited -> AStar<P, H, W, O, L> { problem, heuristic, limits, max_cost, observer, spares });
    setter!(limits);
    setter!(max_cost -> AStar<P, H, V, O, P::Cost> { problem, heuristic, strategy, limits, observer, spares });
    setter!(observer -> AStar<P, H, V, F, L> { problem, heuristic, strategy, limits, max_cost, spares });

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Reported<P::State, P::Move, P::Cost>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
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
    ) -> Result<Reported<P::State, P::Move, P::Cost>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (problem, heuristic) = (&self.problem, &self.heuristic);
        let mut query = Query {
            problem,
            heuristic,
            is_goal: |state: &_| problem.is_goal(state),
            priority: LeastTotal,
        };
        let (set, starts) = (self.strategy.new_set(problem)?, hopeful_starts(problem, starts));
        search(
            &mut query,
            set,
            starts,
            &self.limits,
            self.max_cost.checked()?,
            &mut self.observer,
            &mut self.spares,
        )
    }

    /// A cheapest path from `start` to a state that `is_goal` accepts, guided by `estimate`. These
    /// take the place of the problem's own goal and of the heuristic, so one searcher can serve
    /// queries with any goals. It keeps its buffers between them.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    ///
    /// ```
    /// use state_space_search::{AStar, FnProblem, UnitCost};
    ///
    /// let line = FnProblem::new(|&x: &i32, go| { go('<', x - 1); go('>', x + 1) }, |_| false);
    /// let mut searcher = AStar::new(UnitCost(line));
    /// for target in [7, -20] {
    ///     let report = searcher.solve_to(0, |&x| x == target, |&x| x.abs_diff(target))?;
    ///     assert_eq!(report.into_result()?.map(|path| path.cost()), Some(target.unsigned_abs()));
    /// }
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn solve_to(
        &mut self,
        start: P::State,
        is_goal: impl FnMut(&P::State) -> bool,
        estimate: impl Fn(&P::State) -> P::Cost,
    ) -> Result<Reported<P::State, P::Move, P::Cost>>
    where
        V: Strategy<P>,
    {
        let (problem, heuristic) = (&self.problem, &FnHeuristic(estimate));
        let mut query = Query { problem, heuristic, is_goal, priority: LeastTotal };
        let (set, starts) = (self.strategy.new_set(problem)?, checked_starts(problem, [start]));
        search(
            &mut query,
            set,
            starts,
            &self.limits,
            self.max_cost.checked()?,
            &mut self.observer,
            &mut self.spares,
        )
    }
}

fn search<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>>(
    query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
    set: impl VisitedSet<P::State>,
    starts: impl Iterator<Item = Result<P::State>>,
    limits: &Limits,
    max_cost: Option<P::Cost>,
    observer: Observer<'_>,
    spares: &mut Spares,
) -> Result<Reported<P::State, P::Move, P::Cost>> {
    let (mut engine, mut driver) = (BestFirst::new(set, max_cost), Driver::new(limits));
    spares.lend(|spares| engine.exchange(spares));
    driver.seed(|budget| engine.seed(query, starts, budget));
    let end = driver.finish(observer, |quota, budget| engine.step(query, quota, budget));
    let mut report = driver.report(end, |goal| engine.tree.path(query.problem, goal))?;
    if let (Outcome::Stopped(_), Some((_, nearest))) = (&report.outcome, engine.fringe.nearest) {
        let path = engine.tree.path(query.problem, nearest)?;
        report.partial = Some(Partial { lower_bound: engine.lower_bound, path });
    }
    spares.keep(&driver.budget, |spares| engine.exchange(spares));
    Ok(report)
}
