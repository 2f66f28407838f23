//! Dijkstra's algorithm: cheapest paths, with no heuristic.

use super::{AStar, AStarRun, AllPaths, CostMap, CostedPath};
use crate::builder::debug;
use crate::control::{Error, Limits, Report, Result, Stats, Stop};
use crate::engine::best_first::{LeastTotal, Query};
use crate::heuristic::NoHeuristic;
use crate::problem::{Cost, MaxCost, Weighted, checked_starts, fn_mut};
use crate::visited::{Hashed, Strategy};

/// Dijkstra's algorithm: a cheapest path, all of them, or the cost to every state.
///
/// Costs are checked as in [`AStar`], which this is without a heuristic.
///
/// ```
/// use state_space_search::{Dijkstra, SearchProblem, Weighted};
///
/// /// Climb to step 10: one step costs 2.0, and three at once cost 5.0.
/// struct Stairs;
///
/// impl SearchProblem for Stairs {
///     type State = u32;
///     type Move = u32;
///     fn successors(&self, &at: &u32, mut emit: impl FnMut(u32, u32)) {
///         [1, 3].into_iter().filter(|up| at + up <= 10).for_each(|up| emit(up, at + up));
///     }
///     fn is_goal(&self, &at: &u32) -> bool { at == 10 }
/// }
///
/// impl Weighted for Stairs {
///     type Cost = f64;
///     fn cost(&self, _: &u32, &up: &u32, _: &u32) -> f64 { if up == 1 { 2.0 } else { 5.0 } }
/// }
///
/// let path = Dijkstra::new(Stairs).solve(0)?.into_result()?.expect("the top can be reached");
/// assert_eq!(path.cost(), 17.0);
/// assert_eq!(Dijkstra::new(Stairs).costs([0])?.cost(&4), Some(7.0));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "uniform_cost")]
#[must_use]
pub struct Dijkstra<P, V = Hashed, O = fn(&Stats), L = ()>(
    pub(crate) AStar<P, NoHeuristic, V, O, L>,
);

debug!(Dijkstra < P, V, O, L > {});

impl<P: Weighted> Dijkstra<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self(AStar::new(problem))
    }
}

impl Dijkstra<()> {
    /// A searcher for the closures of [`dijkstra`](crate::dijkstra); see [`AStar::from_fn`].
    pub fn from_fn<S: Clone, M, C: Cost>(
        successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
        is_goal: impl FnMut(&S) -> bool,
    ) -> Dijkstra<impl Weighted<State = S, Move = M, Cost = C>> {
        Dijkstra::new(fn_mut::with_costs(successors, is_goal))
    }
}

impl<P: Weighted, V, O: FnMut(&Stats), L: MaxCost<P::Cost>> Dijkstra<P, V, O, L> {
    /// Sets the [visited-set strategy](crate::visited). The default is [`Hashed`].
    pub fn visited<W>(self, strategy: W) -> Dijkstra<P, W, O, L> {
        Dijkstra(self.0.visited(strategy))
    }

    /// Sets the [`Limits`]. There are none by default.
    pub fn limits(self, limits: Limits) -> Self {
        Self(self.0.limits(limits))
    }

    /// Accepts no path that costs more than `cost`, as [`AStar::max_cost`] does.
    pub fn max_cost(self, cost: P::Cost) -> Dijkstra<P, V, O, P::Cost> {
        Dijkstra(self.0.max_cost(cost))
    }

    /// Calls `observer` with the statistics so far, about every 65,536 expansions.
    pub fn observer<F: FnMut(&Stats)>(self, observer: F) -> Dijkstra<P, V, F, L> {
        Dijkstra(self.0.observer(observer))
    }

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<CostedPath<P>>>
    where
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
    ) -> Result<Report<CostedPath<P>>>
    where
        V: Strategy<P>,
    {
        self.0.solve_any(starts).map(|report| Report::new(report.outcome, report.stats))
    }

    /// Begins a search that is then run a little at a time, as [`AStar::begin`] does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<AStarRun<P, NoHeuristic, V, O>>
    where
        V: Strategy<P>,
    {
        self.0.begin(starts)
    }

    /// Every cheapest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn all_paths(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<AllPaths<P, V::Set>>>
    where
        V: Strategy<P>,
    {
        self.0.all_paths(starts)
    }

    /// The least cost from `starts` to every state they reach, or with [`max_cost`](Self::max_cost)
    /// to every state within that. The goal plays no part.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and
    /// [`Stopped`](crate::ErrorKind::Stopped) at one of the [`Limits`]. To keep the states settled
    /// until then, call [`partial_costs`](Self::partial_costs).
    ///
    /// ```
    /// use state_space_search::{Dijkstra, FnProblem};
    ///
    /// // On an endless line, a step to the right costs 200 and a step to the left 500.
    /// let line = FnProblem::new(|&x: &i32, go| { go(200, x + 1); go(500, x - 1) }, |_| false)
    ///     .weighted(|_, &cost, _| cost);
    /// let range = Dijkstra::new(line).max_cost(600).costs([0])?;
    /// assert!(range.iter().eq([(&0, 0), (&1, 200), (&-1, 500), (&2, 400), (&3, 600)]));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn costs(self, starts: impl IntoIterator<Item = P::State>) -> Result<CostMap<P, V>>
    where
        V: Strategy<P>,
    {
        let map = self.settle(starts)?;
        match map.stop {
            None | Some(Stop::Cost) => Ok(map),
            Some(stop) => Err(stop.into()),
        }
    }

    /// As [`costs`](Self::costs), but a limit gives no error. The map holds the cheapest states, as far
    /// as the search has settled them, and [`CostMap::stop`] names the limit. If the limit comes while
    /// the hash table grows, that is finished first, beyond the limit.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn partial_costs(self, starts: impl IntoIterator<Item = P::State>) -> Result<CostMap<P, V>>
    where
        V: Strategy<P>,
    {
        let mut map = self.settle(starts)?;
        map.tree.recover().map(|()| map)
    }

    fn settle(self, starts: impl IntoIterator<Item = P::State>) -> Result<CostMap<P, V>>
    where
        V: Strategy<P>,
    {
        let ((mut driver, mut engine), AStar { problem, mut observer, .. }) =
            (self.0.engine()?, self.0);
        let is_goal = |_: &_| false;
        let mut query =
            Query { problem: &problem, heuristic: &NoHeuristic, is_goal, priority: LeastTotal };
        driver.seed(|budget| engine.seed(&mut query, checked_starts(&problem, starts), budget));
        let end =
            driver.finish(&mut observer, |quota, budget| engine.step(&mut query, quota, budget));
        let stop = end.err().map(Error::into_stop).transpose()?;
        Ok(CostMap { tree: engine.tree, problem, stop, stats: driver.budget.stats })
    }
}
