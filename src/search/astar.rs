//! A*: the cheapest path, guided by a heuristic.

use core::task::Poll;

use super::{AllPaths, CostedPath};
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Budget, Limits, Observer, Outcome, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, Buffers, LeastTotal, Query};
use crate::engine::cheap_moves::{check_cheap_moves, claimed_cost};
use crate::engine::driver::{Pause, Progress};
use crate::engine::nodes::{IdLookup, depth_of};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic, remaining};
use crate::problem::{
    Cost, MaxCost, SearchProblem, Weighted, checked_starts, fn_mut, hopeful_starts,
};
use crate::visited::{Hashed, Strategy};

/// The best-first engine as the builders use it, on the set `V`.
pub(super) type Engine<P, V, Memo> =
    BestFirst<P, IdLookup<<P as SearchProblem>::State, V>, Memo, true>;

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
    pub(crate) problem: P,
    pub(crate) heuristic: H,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) max_cost: L,
    pub(crate) observer: O,
    pub(crate) wants_nearest: bool,
    pub(crate) buffers: Buffers,
}

debug!(AStar < P, H, V, O, L > { limits });

/// What an [`AStar`] has learnt without reaching a goal, in [`Report::partial`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partial<S, M, C> {
    /// No solution costs less than this.
    pub lower_bound: C,
    /// The path to a state of the least estimate, among those reached within any limits on cost and depth.
    pub path: Path<S, M, C>,
}

/// The report of [`AStar`].
pub(crate) type Reported<P> = Report<
    CostedPath<P>,
    Partial<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>,
>;

impl<P: Weighted> AStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        let (limits, buffers) = (Limits::new(), Buffers::default());
        Self {
            problem,
            heuristic: NoHeuristic,
            strategy: Hashed,
            limits,
            max_cost: (),
            observer: ignore,
            wants_nearest: false,
            buffers,
        }
    }
}

impl AStar<()> {
    /// A searcher for the closures of [`astar`](crate::astar), which adds limits, statistics, stepping and
    /// a choice of strategy. The estimate goes to [`heuristic_fn`](Self::heuristic_fn). The start comes
    /// later, so the first closure may have to name its type.
    ///
    /// Like `astar`, it keeps its moves, and asks about a state again only if the estimate is
    /// inconsistent. All best paths, the paths of a cost map, a heuristic that counts moves, and a run that is
    /// asked for its report again do ask again, and must get the same moves.
    ///
    /// ```
    /// use state_space_search::{AStar, Limits};
    ///
    /// let steps = |&(x, y): &(u32, u32), go: &mut dyn FnMut(_, _, _)| {
    ///     go('>', (x + 1, y), 2);
    ///     go('v', (x, y + 1), 3);
    /// };
    /// let report = AStar::from_fn(steps, |&cell| cell == (4, 2))
    ///     .heuristic_fn(|&(x, y)| x.abs_diff(4) + y.abs_diff(2))
    ///     .limits(Limits::new().states(1000))
    ///     .solve((0, 0))?;
    /// assert_eq!(report.into_result()?.map(|path| path.cost()), Some(14));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn from_fn<S: Clone, M, C: Cost>(
        successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
        is_goal: impl FnMut(&S) -> bool,
    ) -> AStar<impl Weighted<State = S, Move = M, Cost = C>> {
        AStar::new(fn_mut::with_costs(successors, is_goal))
    }
}

impl<P: Weighted, H, V, O: FnMut(&Stats), L: MaxCost<P::Cost>> AStar<P, H, V, O, L> {
    setter!(heuristic -> AStar<P, G, V, O, L> { problem, strategy, limits, max_cost, observer, wants_nearest, buffers });
    setter!(visited -> AStar<P, H, W, O, L> { problem, heuristic, limits, max_cost, observer, wants_nearest, buffers });
    setter!(limits);
    setter!(max_cost -> AStar<P, H, V, O, P::Cost> { problem, heuristic, strategy, limits, observer, wants_nearest, buffers });
    setter!(observer -> AStar<P, H, V, F, L> { problem, heuristic, strategy, limits, max_cost, wants_nearest, buffers });

    /// If no goal can be reached, puts the path to the nearest state in [`Report::partial`]. That is
    /// the state of the least estimate, and of several such the cheapest. The outcome is still
    /// unreachable. A [hopeless](crate::SearchProblem::is_hopeless) start is not searched, and so has no
    /// nearest state. [`Report::into_result`] drops the path, so take it first.
    ///
    /// With [`max_cost`](Self::max_cost) it is the nearest of all states within that cost: as far as a
    /// unit can get in one turn.
    ///
    /// ```
    /// use state_space_search::{AStar, FnProblem, Outcome, UnitCost};
    ///
    /// // The corridor ends at 5, short of the goal.
    /// let corridor = FnProblem::new(|&x: &u32, go| go((), (x + 1).min(5)), |&x| x == 9);
    /// let report = AStar::new(UnitCost(corridor)).heuristic_fn(|x| 9 - x).or_nearest().solve(2)?;
    /// assert_eq!(report.outcome, Outcome::Unreachable);
    /// assert_eq!(report.partial.unwrap().path.states(), [2, 3, 4, 5]);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn or_nearest(self) -> Self {
        Self { wants_nearest: true, ..self }
    }

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Reported<P>>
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
    pub fn solve_any(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<Reported<P>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (mut driver, mut engine) = self.engine()?;
        let Self { problem, heuristic, strategy, observer, buffers, .. } = self;
        let (query, starts) = (&mut own_query(problem, heuristic), hopeful_starts(problem, starts));
        search((query, strategy), starts, (&mut engine, &mut driver), observer, buffers)
    }

    /// A cheapest path from `start` to a state that `is_goal` accepts, guided by `estimate`. These
    /// take the place of the problem's own goal and of the heuristic, so one searcher can serve
    /// queries with any goals. It keeps its buffers between them, unless there is a memory limit or
    /// a query held over 64 MiB.
    ///
    /// It is fastest under a dense strategy, such as [`Bitset::by`](crate::Bitset::by).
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
    ) -> Result<Reported<P>>
    where
        V: Strategy<P>,
    {
        let (mut driver, mut engine) = self.engine()?;
        let Self { problem, strategy, observer, buffers, .. } = self;
        let query = &mut Query {
            problem,
            heuristic: &FnHeuristic(estimate),
            is_goal,
            priority: LeastTotal,
        };
        search(
            (query, strategy),
            checked_starts(problem, [start]),
            (&mut engine, &mut driver),
            observer,
            buffers,
        )
    }

    /// Every cheapest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn all_paths(
        mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<AllPaths<P, V::Set>>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        self.wants_nearest = false;
        let ((driver, engine), guide) =
            (self.engine()?, (&self.heuristic, |problem: &P| self.strategy.new_set(problem)));
        AllPaths::search(self.problem, guide, starts, (engine, driver), &mut self.observer)
    }

    /// Begins a search that is then run a little at a time, such as once a frame of a game.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    ///
    /// ```
    /// use std::task::Poll;
    /// use state_space_search::{AStar, FnProblem, UnitCost};
    ///
    /// let line = FnProblem::new(|&x: &i32, go| { go('<', x - 1); go('>', x + 1) }, |&x| x == 150);
    /// let mut run = AStar::new(UnitCost(line)).heuristic_fn(|x| x.abs_diff(150)).begin([0])?;
    /// assert!(run.step(100)?.is_pending());
    /// let Poll::Ready(report) = run.step(100)? else { unreachable!() };
    /// assert_eq!(report.into_result()?.map(|path| path.cost()), Some(150));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn begin(self, starts: impl IntoIterator<Item = P::State>) -> Result<AStarRun<P, H, V, O>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (mut driver, mut engine) = self.engine()?;
        let (mut query, starts) =
            (own_query(&self.problem, &self.heuristic), hopeful_starts(&self.problem, starts));
        driver.seed(|budget| engine.seed(&mut query, starts, budget));
        drop(query);
        // The engine has the limit on cost, so the type of the run need not name it.
        let Self { problem, heuristic, strategy, limits, observer, wants_nearest, buffers, .. } =
            self;
        let builder = AStar {
            problem,
            heuristic,
            strategy,
            limits,
            max_cost: (),
            observer,
            wants_nearest,
            buffers,
        };
        Run::new(builder, (engine, driver)).map(AStarRun)
    }

    #[allow(clippy::type_complexity, reason = "the parts of a run")]
    #[inline(always)]
    pub(super) fn engine<Memo>(&self) -> Result<(Driver, Engine<P, V::Set, Memo>)>
    where
        V: Strategy<P>,
    {
        let driver = Driver::new(&self.limits);
        let lookup = IdLookup::new(self.strategy.new_set(&self.problem)?, &driver.budget);
        let mut engine = BestFirst::new(lookup, self.max_cost.checked()?);
        engine.seeks_nearest = self.wants_nearest;
        Ok((driver, engine))
    }

    fn advance(
        &mut self,
        engine: &mut Engine<P, V::Set, H::Memo>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Reported<P>>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let query = &mut own_query(&self.problem, &self.heuristic);
        advance((query, &self.strategy), (engine, driver), &mut self.observer, states)
    }
}

/// A search by cost in progress, from [`AStar::begin`] or [`Dijkstra::begin`](crate::Dijkstra::begin).
/// It owns its problem, so it can live in a struct from frame to frame.
#[must_use]
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct AStarRun<P, H = NoHeuristic, V = Hashed, O = fn(&Stats)>(
    Run<AStar<P, H, V, O>, Engine<P, V::Set, H::Memo>>,
)
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>;

debug!(AStarRun<P, H, V, O> {} where P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>);

impl<P, H, V, O> AStarRun<P, H, V, O>
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>,
    O: FnMut(&Stats),
{
    run_methods!(Reported<P>);
}

/// The query for the problem's own goal.
#[inline(always)]
pub(super) fn own_query<'a, P: Weighted, H>(
    problem: &'a P,
    heuristic: &'a H,
) -> Query<'a, P, H, impl FnMut(&P::State) -> bool> {
    Query { problem, heuristic, is_goal: |state: &_| problem.is_goal(state), priority: LeastTotal }
}

/// Runs a whole query in the buffers of the last.
#[inline(always)]
fn search<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>>(
    (query, strategy): (&mut Query<'_, P, H, impl FnMut(&P::State) -> bool>, &V),
    starts: impl Iterator<Item = Result<P::State>>,
    (engine, driver): (&mut Engine<P, V::Set, H::Memo>, &mut Driver),
    observer: Observer<'_>,
    buffers: &mut Buffers,
) -> Result<Reported<P>> {
    engine.swap_buffers(buffers);
    driver.seed(|budget| engine.seed(query, starts, budget));
    let report = finish(|states| advance((query, strategy), (engine, driver), observer, states));
    engine.swap_buffers(buffers);
    buffers.trim(&driver.budget);
    report
}

/// Expands up to `states` states, and gives the report if the search has ended.
fn advance<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>>(
    (query, strategy): (&mut Query<'_, P, H, impl FnMut(&P::State) -> bool>, &V),
    (engine, driver): (&mut Engine<P, V::Set, H::Memo>, &mut Driver),
    observer: Observer<'_>,
    states: u64,
) -> Result<Poll<Reported<P>>> {
    let step = |quota, budget: &mut Budget| match engine.step(query, quota, budget)? {
        // A path grows longer than its entry says if an ancestor is reopened.
        Progress::Goal(goal) if budget.limits_depth() => budget
            .check_depth(depth_of(&engine.tree.nodes, goal as usize) as u64)
            .map(|()| Progress::Goal(goal)),
        progress => Ok(progress),
    };
    let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
        return Ok(Poll::Pending);
    };
    let Query { problem, heuristic, .. } = *query;
    let mut report = driver.report(end, |goal| engine.tree.take_path(problem, goal as usize))?;
    driver.guard(|Driver { budget, .. }| {
        if let Some(cost) = claimed_cost(&report.outcome, Path::cost, engine.bound) {
            check_cheap_moves(
                (problem, heuristic, |problem: &P| strategy.new_set(problem)),
                engine.tree.starts(),
                cost,
                budget,
            )?;
        }
        let nearest = match report.outcome {
            Outcome::Stopped(_) if engine.bound.is_none() && !budget.limits_depth() => {
                engine.fringe.nearest.map(|(_, id)| id)
            }
            Outcome::Found(_) => None,
            Outcome::Unreachable if !engine.seeks_nearest => None,
            _ => engine.tree.nearest(engine.bound, |memo| remaining(heuristic, memo).ok()?, budget),
        };
        if let Some(nearest) = nearest {
            let path = engine.tree.take_path(problem, nearest)?;
            report.partial = Some(Partial { lower_bound: engine.lower_bound, path });
        }
        Ok(Poll::Ready(report))
    })
}
