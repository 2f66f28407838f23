//! Dijkstra's algorithm: cheapest paths, with no heuristic.

use super::{AStar, AllPaths, CostedPath};
use crate::builder::debug;
use crate::control::{Limits, Report, Result, Stats};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, LeastTotal, Query, SearchTree};
use crate::heuristic::NoHeuristic;
use crate::problem::{MaxCost, Weighted, checked_starts};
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
pub struct Dijkstra<P, V = Hashed, O = fn(&Stats), L = ()>(AStar<P, NoHeuristic, V, O, L>);

debug!(Dijkstra < P, V, O, L > {});

impl<P: Weighted> Dijkstra<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self(AStar::new(problem))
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
        let AStar { problem, strategy, limits, max_cost, mut observer, .. } = self.0;
        let set = strategy.new_set(&problem)?;
        AllPaths::search(problem, set, starts, &limits, max_cost.checked()?, &mut observer)
    }

    /// The least cost from `starts` to every state they reach. The goal plays no part. A limit
    /// ends it with an error of kind [`Stopped`](crate::ErrorKind::Stopped).
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and the limit.
    pub fn costs(self, starts: impl IntoIterator<Item = P::State>) -> Result<CostMap<P, V>>
    where
        V: Strategy<P>,
    {
        let AStar { problem, strategy, limits, max_cost, mut observer, .. } = self.0;
        let mut query = Query {
            problem: &problem,
            heuristic: &NoHeuristic,
            is_goal: |_: &_| false,
            priority: LeastTotal,
        };
        let (mut engine, mut driver) = (
            BestFirst::new(strategy.new_set(&problem)?, max_cost.checked()?),
            Driver::new(&limits),
        );
        driver.seed(|budget| engine.seed(&mut query, checked_starts(&problem, starts), budget));
        driver.finish(&mut observer, |quota, budget| engine.step(&mut query, quota, budget))?;
        Ok(CostMap { tree: engine.tree, problem, stats: driver.budget.stats })
    }
}

/// The least cost from some starts to every state they reach, from [`Dijkstra::costs`].
pub struct CostMap<P: Weighted, V: Strategy<P> = Hashed> {
    problem: P,
    tree: SearchTree<P::State, P::Cost, V::Set>,
    stats: Stats,
}

debug!(CostMap<P, V> { stats } where P: Weighted, V: Strategy<P>);

impl<P: Weighted, V: Strategy<P>> CostMap<P, V> {
    /// The least cost of `state`, or `None` if it cannot be reached.
    pub fn cost(&self, state: &P::State) -> Option<P::Cost> {
        self.tree.registry.find(state).map(|id| self.tree.cost(id))
    }

    /// A cheapest path to `state`, or `None` if it cannot be reached. Under a strategy with
    /// [symmetry](crate::visited#symmetry), it ends at `state` or at one that counts as the same.
    ///
    /// # Errors
    ///
    /// [`InvalidProblem`](crate::ErrorKind::InvalidProblem) if the successors have changed since
    /// the search.
    pub fn path(&self, state: &P::State) -> Result<Option<CostedPath<P>>> {
        self.tree.registry.find(state).map(|id| self.tree.path(&self.problem, id)).transpose()
    }

    /// Every state reached, in the order they were first met.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        self.tree.registry.states().iter(self.tree.registry.states().ids())
    }

    /// The work it took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
