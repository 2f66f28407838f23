//! Weighted and anytime A*: a path soon, and better ones as time allows.

use alloc::format;
use core::task::Poll;

use super::Partial;
use crate::builder::{debug, run_methods, setter};
use crate::control::{
    Approximation, Budget, Error, ErrorKind, Limits, Listener, Outcome, Report, Result, Stats,
    Stop, ignore,
};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, Inflated, Query};
use crate::engine::driver::{End, Pause, Progress};
use crate::heuristic::{Heuristic, NoHeuristic};
use crate::problem::{Cost, MaxCost, SearchProblem, Weighted, hopeful_starts};
use crate::visited::{Hashed, Strategy};

/// The weight of the estimate until there is a path. Beyond about this, a search of a sliding puzzle gets
/// no faster, and its path only gets longer.
const FIRST_FACTOR: f64 = 4.0;

/// After each path, the part of the weight that is above 1 shrinks to this share.
const SHRINKAGE: f64 = 0.6;

/// A* that gives the estimate more weight, and so finds a path much sooner.
///
/// With a [`factor`](Self::factor) it is weighted A*, and ends at its first path. Without one it goes on to
/// cheaper paths under a falling weight, until it has proved one the best. A limit that comes after a path
/// has been found does not take it away: the outcome is found, and the [`Approximation`] says how good the
/// path is known to be.
///
/// It holds every state, as [`AStar`](crate::AStar) does. That suits maps, and spaces with dead ends.
///
/// ```
/// use state_space_search::problems::sliding::{Manhattan, SlidingPuzzle};
/// use state_space_search::AnytimeAStar;
///
/// let puzzle = SlidingPuzzle::eight();
/// let start = puzzle.state(&"867/254/301".parse()?)?;
/// let search = || AnytimeAStar::new(&puzzle).heuristic(Manhattan::new(puzzle.goal()));
///
/// let quick = search().factor(2.0).solve(start)?.into_result()?.expect("it can be solved");
/// assert!(quick.lower_bound <= 31 && quick.path.cost() <= 2 * 31);
///
/// let mut costs = Vec::new();
/// let report = search().on_path(|better| costs.push(better.path.cost())).solve(start)?;
/// assert!(report.into_result()?.is_some_and(|best| best.is_optimal()));
/// assert!(costs.len() > 1 && costs.ends_with(&[31]));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "weighted_astar", alias = "greedy")]
#[must_use]
pub struct AnytimeAStar<P, H = NoHeuristic, V = Hashed, O = fn(&Stats), I = (), L = ()> {
    problem: P,
    heuristic: H,
    strategy: V,
    factor: Option<f64>,
    limits: Limits,
    max_cost: L,
    observer: O,
    listener: I,
}

debug!(AnytimeAStar<P, H, V, O, I, L> { factor, limits });

type Answer<P> =
    Approximation<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>;
type Reported<P> = Report<
    Answer<P>,
    Partial<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>,
>;

impl<P: Weighted> AnytimeAStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        let (heuristic, limits) = (NoHeuristic, Limits::new());
        Self {
            problem,
            heuristic,
            strategy: Hashed,
            factor: None,
            limits,
            max_cost: (),
            observer: ignore,
            listener: (),
        }
    }
}

impl<P: Weighted<Move: Clone>, H, V, O: FnMut(&Stats), I: Listener<Answer<P>>, L: MaxCost<P::Cost>>
    AnytimeAStar<P, H, V, O, I, L>
{
    setter!(heuristic -> AnytimeAStar<P, G, V, O, I, L> { problem, strategy, factor, limits, max_cost, observer, listener });
    setter!(visited -> AnytimeAStar<P, H, W, O, I, L> { problem, heuristic, factor, limits, max_cost, observer, listener });
    setter!(limits);
    setter!(max_cost -> AnytimeAStar<P, H, V, O, I, P::Cost> { problem, heuristic, strategy, factor, limits, observer, listener });
    setter!(observer -> AnytimeAStar<P, H, V, F, I, L> { problem, heuristic, strategy, factor, limits, max_cost, listener });
    setter!(on_path(Answer<P>) -> AnytimeAStar<P, H, V, O, F, L> { problem, heuristic, strategy, factor, limits, max_cost, observer });

    /// Ends at the first path, which costs at most `factor` times the best. A factor of 1 is plain A*, and an
    /// infinite one is greedy search. One below 1, or NaN, makes the search fail.
    pub fn factor(self, factor: f64) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// The best path found from `start` to a goal.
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

    /// The best path found from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve_any(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<Reported<P>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (mut search, mut driver) = self.seeded(starts)?;
        let Self { problem, heuristic, observer, listener, .. } = self;
        let end = driver.finish(observer, |quota, budget| {
            search.step(problem, heuristic, listener, quota, budget)
        });
        driver.guard(|driver| search.report(problem, heuristic, end, &driver.budget))
    }

    /// Begins a search that is then run a little at a time, as [`AStar::begin`](crate::AStar::begin) does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<AnytimeAStarRun<P, H, V, O, I>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (search, driver) = self.seeded(starts)?;
        driver.check_seeding()?;
        let Self { problem, heuristic, observer, listener, .. } = self;
        Ok(AnytimeAStarRun { problem, heuristic, observer, listener, search, driver })
    }

    fn seeded(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Search<P, H, V>, Driver)>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (Self { problem, heuristic, .. }, factor) = (self, self.factor.unwrap_or(FIRST_FACTOR));
        if factor < 1.0 || factor.is_nan() {
            return Err(Error::invalid_input(format!(
                "the factor is {factor}; it must be 1 or more"
            )));
        }
        let priority = Inflated { factor, best: None, max_cost: self.max_cost.checked()? };
        let (mut engine, mut driver) =
            (BestFirst::new(self.strategy.new_set(problem)?, None), Driver::new(&self.limits));
        let mut query = query(problem, heuristic, priority);
        driver.seed(|budget| engine.seed(&mut query, hopeful_starts(problem, starts), budget));
        Ok((Search { engine, priority, improves: self.factor.is_none(), best: None }, driver))
    }
}

/// The best-first engine, and the best path that it has given.
struct Search<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>> {
    engine: BestFirst<P, V::Set, H::Memo>,
    priority: Inflated<P::Cost>,
    improves: bool,
    best: Option<Answer<P>>,
}

impl<P: Weighted<Move: Clone>, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>>
    Search<P, H, V>
{
    fn step(
        &mut self,
        problem: &P,
        heuristic: &H,
        listener: &mut impl Listener<Answer<P>>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let progress =
            self.engine.step(&mut query(problem, heuristic, self.priority), quota, budget)?;
        let Progress::Goal(goal) = progress else { return Ok(progress) };
        self.engine.put_back(goal);
        let path = self.engine.take_path(problem, goal)?;
        budget.reach_depth(path.len() as u64)?;
        let best = Approximation::new(path, self.lower_bound(heuristic).unwrap_or(P::Cost::ZERO));
        listener.tell(|| copy(&best, best.lower_bound))?;
        let (cost, is_done) = (best.path.cost(), !self.improves || best.is_optimal());
        (self.best, self.priority.best) = (Some(best), Some(cost));
        if is_done {
            return Ok(Progress::Goal(goal));
        }
        self.priority.factor = 1.0 + (self.priority.factor - 1.0) * SHRINKAGE;
        self.engine.reorder(heuristic, &self.priority, budget).map(|()| Progress::Milestone)
    }

    fn best(&self) -> Result<Option<Answer<P>>> {
        self.best.as_ref().map(|best| copy(best, best.lower_bound)).transpose()
    }

    /// It never falls, though under an inconsistent estimate the least total may.
    fn lower_bound(&self, heuristic: &H) -> Option<P::Cost> {
        let least = self.engine.least_total(heuristic)?;
        Some(
            self.best
                .as_ref()
                .map(|best| best.lower_bound)
                .filter(|&earlier| earlier > least)
                .unwrap_or(least),
        )
    }

    fn report(&self, problem: &P, heuristic: &H, end: End, budget: &Budget) -> Result<Reported<P>> {
        let stop = match end {
            Ok(Some(_)) => return budget.report(self.best()),
            // Nothing but paths too dear for their type was left.
            Err(error)
                if error.kind() == ErrorKind::Overflow
                    && self.best.is_some()
                    && P::Cost::OVERFLOWS_ARE_GREATEST =>
            {
                None
            }
            Err(error) => Some(error.into_stop()?),
            Ok(None) => None,
        };
        let lower_bound = self.lower_bound(heuristic);
        if let Some(best) = &self.best {
            return budget.report(copy(best, lower_bound.unwrap_or(best.path.cost())).map(Some));
        }
        // With no limit reached, only the limit on cost leaves a state waiting.
        let Some(stop) = stop.or(lower_bound.map(|_| Stop::Cost)) else {
            return budget.report(Ok(None));
        };
        let mut report = Report::new(Outcome::Stopped(stop), budget.stats);
        if let Some(nearest) = self.engine.nearest(heuristic, self.priority.max_cost) {
            let (path, lower_bound) =
                (self.engine.tree.path(problem, nearest)?, lower_bound.unwrap_or(P::Cost::ZERO));
            report.partial = Some(Partial { lower_bound, path });
        }
        Ok(report)
    }
}

fn query<'a, P: SearchProblem, H, F>(
    problem: &'a P,
    heuristic: &'a H,
    priority: F,
) -> Query<'a, P, H, impl FnMut(&P::State) -> bool, F> {
    Query { problem, heuristic, is_goal: |state: &_| problem.is_goal(state), priority }
}

fn copy<S: Clone, M: Clone, C: Cost>(
    best: &Approximation<S, M, C>,
    lower_bound: C,
) -> Result<Approximation<S, M, C>> {
    Ok(Approximation::new(best.path.try_clone()?, lower_bound))
}

/// An anytime search in progress, from [`AnytimeAStar::begin`].
#[must_use]
pub struct AnytimeAStarRun<P, H = NoHeuristic, V = Hashed, O = fn(&Stats), I = ()>
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>,
{
    problem: P,
    heuristic: H,
    observer: O,
    listener: I,
    search: Search<P, H, V>,
    driver: Driver,
}

debug!(AnytimeAStarRun<P, H, V, O, I> {} where P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>);

impl<P, H, V, O, I> AnytimeAStarRun<P, H, V, O, I>
where
    P: Weighted<Move: Clone>,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>,
    O: FnMut(&Stats),
    I: Listener<Answer<P>>,
{
    run_methods!(Reported<P>);

    /// A copy of the best path so far, with the lower bound that was known when it was found.
    ///
    /// # Errors
    ///
    /// If there is no memory for the copy.
    pub fn best(&self) -> Result<Option<Answer<P>>> {
        self.search.best()
    }

    fn advance(&mut self, states: u64) -> Result<Poll<Reported<P>>> {
        let Self { problem, heuristic, observer, listener, search, driver } = self;
        let step = |quota, budget: &mut _| search.step(problem, heuristic, listener, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        driver
            .guard(|driver| search.report(problem, heuristic, end, &driver.budget))
            .map(Poll::Ready)
    }
}
