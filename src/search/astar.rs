//! A*: the cheapest path, guided by a heuristic.

use core::task::Poll;

use super::{AllPaths, CostedPath};
use crate::builder::{debug, run_methods, setter};
use crate::control::{Limits, Observer, Outcome, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::{
    BestFirst, BestFirstOpening, HashedOpening, IndexedOpening, LeastTotal, Query,
};
use crate::engine::driver::{End, Pause};
use crate::engine::opening::{can_open, should_open};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic};
use crate::memory::Spares;
use crate::problem::{
    Cost, MaxCost, SearchProblem, Weighted, checked_starts, fn_mut, hopeful_starts,
};
use crate::visited::{Hashed, Internal, Key, Strategy, VisitedSet};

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
    strategy: V,
    pub(super) limits: Limits,
    max_cost: L,
    pub(super) observer: O,
    wants_nearest: bool,
    spares: Spares,
}

debug!(AStar < P, H, V, O, L > { limits });

/// What an [`AStar`] has learnt without reaching a goal, in [`Report::partial`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partial<S, M, C> {
    /// No solution costs less than this.
    pub lower_bound: C,
    /// The path to a state of the least estimate, among those reached within any limit on cost. It may be one
    /// move longer than a limit on depth, since that state has been reached but not expanded.
    pub path: Path<S, M, C>,
}

/// The report of [`AStar`].
type Reported<P> = Report<
    CostedPath<P>,
    Partial<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>,
>;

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
            wants_nearest: false,
            spares,
        }
    }
}

impl AStar<()> {
    /// A searcher for the closures of [`astar`](crate::astar), which adds limits, statistics, stepping and
    /// a choice of strategy. The estimate goes to [`heuristic_fn`](Self::heuristic_fn). The start comes
    /// later, so the first closure may have to name its type.
    ///
    /// Like `astar`, it keeps its moves, and asks about a state again only if the estimate is
    /// inconsistent. All best paths, the paths of a cost map, and a run that is asked for its report again
    /// do ask again, and must get the same moves.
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
    setter!(heuristic -> AStar<P, G, V, O, L> { problem, strategy, limits, max_cost, observer, wants_nearest, spares });
    setter!(visited -> AStar<P, H, W, O, L> { problem, heuristic, limits, max_cost, observer, wants_nearest, spares });
    setter!(limits);
    setter!(max_cost -> AStar<P, H, V, O, P::Cost> { problem, heuristic, strategy, limits, observer, wants_nearest, spares });
    setter!(observer -> AStar<P, H, V, F, L> { problem, heuristic, strategy, limits, max_cost, wants_nearest, spares });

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
        let mut query = own_query(&self.problem, &self.heuristic);
        let (mut engine, starts) = (self.engine()?, hopeful_starts(&self.problem, starts));
        let Self { strategy, limits, observer, spares, .. } = self;
        let driver = &mut Driver::new(limits);
        search(&mut query, (&mut engine, strategy), starts, driver, observer, spares)
    }

    /// A cheapest path from `start` to a state that `is_goal` accepts, guided by `estimate`. These
    /// take the place of the problem's own goal and of the heuristic, so one searcher can serve
    /// queries with any goals. It keeps its buffers between them, unless there is a memory limit or
    /// a query held over 64 MiB.
    ///
    /// It is fastest under a dense strategy, such as [`Bitset::by`](crate::Bitset::by). There `estimate` may be called
    /// from inside the problem's `successors`, so it must not need a lock or a `RefCell` that `successors` holds.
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
        let (problem, heuristic) = (&self.problem, &FnHeuristic(estimate));
        let mut query = Query { problem, heuristic, is_goal, priority: LeastTotal };
        let (mut engine, starts) = (self.engine()?, checked_starts(problem, [start]));
        let Self { strategy, limits, observer, spares, .. } = self;
        let driver = &mut Driver::new(limits);
        engine.mimics_indexed_opening = IndexedOpening::<P, P::Cost>::SUITS_PROBLEM;
        if const { !V::Set::READS_STORED && IndexedOpening::<P, P::Cost>::SUITS_PROBLEM }
            && IndexedOpening::suits_query(&engine, &starts, &driver.budget)
        {
            let opening = IndexedOpening::new();
            return open(&mut query, (&mut engine, opening), starts, driver, observer, spares);
        }
        search(&mut query, (&mut engine, strategy), starts, driver, observer, spares)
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
        let engine = self.engine()?;
        AllPaths::search(
            self.problem,
            &self.heuristic,
            engine,
            starts,
            &self.limits,
            &mut self.observer,
        )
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
        let (mut engine, mut driver) = (self.engine()?, Driver::new(&self.limits));
        let Self { problem, heuristic, observer, .. } = self;
        let starts = hopeful_starts(&problem, starts);
        driver.seed(|budget| engine.seed(&mut own_query(&problem, &heuristic), starts, budget));
        driver.check_seeding()?;
        Ok(AStarRun { problem, heuristic, observer, engine, driver })
    }

    #[inline(always)]
    pub(super) fn engine<Memo>(&self) -> Result<BestFirst<P, V::Set, Memo>>
    where
        V: Strategy<P>,
    {
        let mut engine =
            BestFirst::new(self.strategy.new_set(&self.problem)?, self.max_cost.checked()?);
        engine.seeks_nearest = self.wants_nearest;
        Ok(engine)
    }
}

/// A search by cost in progress, from [`AStar::begin`] or [`Dijkstra::begin`](crate::Dijkstra::begin).
/// It owns its problem, so it can live in a struct from frame to frame.
#[must_use]
pub struct AStarRun<P, H = NoHeuristic, V = Hashed, O = fn(&Stats)>
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>,
{
    problem: P,
    heuristic: H,
    observer: O,
    engine: BestFirst<P, V::Set, H::Memo>,
    driver: Driver,
}

debug!(AStarRun<P, H, V, O> {} where P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>);

impl<P, H, V, O> AStarRun<P, H, V, O>
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>,
    O: FnMut(&Stats),
{
    run_methods!(Reported<P>);

    fn advance(&mut self, states: u64) -> Result<Poll<Reported<P>>> {
        let Self { problem, heuristic, observer, engine, driver } = self;
        let mut query = own_query(problem, heuristic);
        let step = |quota, budget: &mut _| engine.step(&mut query, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        report(heuristic, engine, driver, end, |engine, id| engine.take_path(problem, id))
            .map(Poll::Ready)
    }
}

/// The query for the problem's own goal.
#[inline(always)]
pub(super) fn own_query<'a, P: Weighted, H>(
    problem: &'a P,
    heuristic: &'a H,
) -> Query<'a, P, H, impl FnMut(&P::State) -> bool> {
    Query { problem, heuristic, is_goal: |state: &_| problem.is_goal(state), priority: LeastTotal }
}

/// Runs a whole query, which begins with a [`HashedOpening`] where it can.
fn search<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>>(
    query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
    (engine, strategy): (&mut BestFirst<P, V::Set, H::Memo>, &V),
    starts: impl Iterator<Item = Result<P::State>>,
    driver: &mut Driver,
    observer: Observer<'_>,
    spares: &mut Spares,
) -> Result<Reported<P>> {
    if const { can_open::<P::State, V::Set>() }
        && engine.bound.is_none()
        && should_open(&starts, &driver.budget)
        && let Some(key) =
            strategy.new_set(query.problem)?.hashed_set_key(Internal).filter(|key| key.is_whole())
    {
        return open(query, (engine, HashedOpening::new(key)), starts, driver, observer, spares);
    }
    spares.lend(|spares| engine.exchange(spares));
    driver.seed(|budget| engine.seed(query, starts, budget));
    let report = finish(query, engine, driver, observer);
    spares.keep(&driver.budget, |spares| engine.exchange(spares));
    report
}

/// Runs a whole query that begins with `opening`.
#[inline(always)]
fn open<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>>(
    query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
    (engine, mut opening): (
        &mut BestFirst<P, impl VisitedSet<P::State>, H::Memo>,
        impl BestFirstOpening<P, H::Memo>,
    ),
    starts: impl Iterator<Item = Result<P::State>>,
    driver: &mut Driver,
    observer: Observer<'_>,
    spares: &mut Spares,
) -> Result<Reported<P>> {
    spares.lend(|spares| {
        engine.exchange_shared(spares);
        opening.exchange(spares);
    });
    let end = opening.run(engine, query, starts, &mut driver.budget);
    let needs_engine = matches!(end, Ok(None)) && !opening.is_conclusive(engine, &driver.budget);
    let report = if needs_engine {
        spares.lend_more(|spares| engine.exchange_tree(spares));
        driver.seed(|budget| opening.hand_over(engine, budget).map(|()| None));
        finish(query, engine, driver, observer)
    } else {
        report(query.heuristic, engine, driver, end, |engine, id| {
            opening.take_path(query.problem, engine.tree.registry.set(), id)
        })
    };
    spares.keep(&driver.budget, |spares| {
        engine.exchange_shared(spares);
        opening.exchange(spares);
        if needs_engine {
            engine.exchange_tree(spares);
        }
    });
    report
}

/// Runs a seeded engine to its end.
fn finish<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>>(
    query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
    engine: &mut BestFirst<P, impl VisitedSet<P::State>, H::Memo>,
    driver: &mut Driver,
    observer: Observer<'_>,
) -> Result<Reported<P>> {
    let end = driver.finish(observer, |quota, budget| engine.step(query, quota, budget));
    report(query.heuristic, engine, driver, end, |engine, id| engine.take_path(query.problem, id))
}

#[inline]
fn report<P: Weighted, V: VisitedSet<P::State>, H: Heuristic<P::State, P::Move, P::Cost>>(
    heuristic: &H,
    engine: &mut BestFirst<P, V, H::Memo>,
    driver: &mut Driver,
    end: End,
    mut path_to: impl FnMut(&mut BestFirst<P, V, H::Memo>, u64) -> Result<CostedPath<P>>,
) -> Result<Reported<P>> {
    let mut report = driver.report(end, |goal| path_to(engine, goal))?;
    let scan = || engine.nearest(heuristic, engine.bound);
    let nearest = match report.outcome {
        Outcome::Stopped(_) if engine.bound.is_none() => engine.fringe.nearest.map(|(_, id)| id),
        Outcome::Stopped(_) => scan(),
        Outcome::Unreachable if engine.seeks_nearest => scan(),
        _ => None,
    };
    if let Some(nearest) = nearest {
        let path = driver.guard(|_| path_to(engine, nearest))?;
        report.partial = Some(Partial { lower_bound: engine.lower_bound, path });
    }
    Ok(report)
}
