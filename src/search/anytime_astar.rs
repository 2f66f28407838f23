//! Weighted and anytime A*: a path soon, and better ones as time allows.

use alloc::format;
use core::task::Poll;

use super::Partial;
use super::astar::Engine;
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{
    Approximation, Budget, Error, ErrorKind, Limits, Listener, Outcome, Report, Result, Stats,
    Stop, ignore,
};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, Inflated, Query};
use crate::engine::cheap_moves::check_cheap_moves;
use crate::engine::driver::{End, Pause, Progress};
use crate::engine::nodes::IdLookup;
use crate::heuristic::{Heuristic, NoHeuristic, remaining};
use crate::problem::{Cost, MaxCost, SearchProblem, Weighted, hopeful_starts};
use crate::visited::{Hashed, Strategy};

/// The weight of the estimate in each pass. Beyond about 4, a search of a sliding puzzle gets no faster, and its path only
/// gets longer. A pass can cost as much as all of A*, so they are few.
const WEIGHTS: [f64; 8] = [4.0, 2.8, 2.1, 1.65, 1.4, 1.23, 1.12, 1.0];

/// A* that gives the estimate more weight, and so finds a path much sooner.
///
/// With a [`factor`](Self::factor) it is weighted A*, and gives one path. Without one it goes on to
/// cheaper paths in passes under a falling weight, until it has proved one the best. Under a weight above 1, a
/// pass expands no state twice (ARA*, Likhachev et al., 2003). A limit that comes after a path
/// has been given does not take it away: the outcome is found, and the [`Approximation`] says how good the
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

    /// Ends at the first path that is proved to cost at most `factor` times the best. A factor of 1 is plain A*, and an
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
        let (mut passes, mut driver) = self.seeded(starts)?;
        finish(|states| self.advance(&mut passes, &mut driver, states))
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
        let seeded = self.seeded(starts)?;
        // The engine has the limit on cost, so the type of the run need not name it.
        let Self { problem, heuristic, strategy, factor, limits, observer, listener, .. } = self;
        let builder = AnytimeAStar {
            problem,
            heuristic,
            strategy,
            factor,
            limits,
            max_cost: (),
            observer,
            listener,
        };
        Run::new(builder, seeded).map(AnytimeAStarRun)
    }

    fn seeded(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Passes<P, H, V>, Driver)>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let (Self { problem, heuristic, .. }, factor) = (self, self.factor.unwrap_or(WEIGHTS[0]));
        if factor < 1.0 || factor.is_nan() {
            return Err(Error::invalid_input(format!(
                "the factor is {factor}; it must be 1 or more"
            )));
        }
        let priority =
            Inflated { weight: factor, to_beat: None, max_cost: self.max_cost.checked()? };
        let mut driver = Driver::new(&self.limits);
        let mut engine =
            BestFirst::new(IdLookup::new(self.strategy.new_set(problem)?, &driver.budget), None);
        let mut query = query(problem, heuristic, priority);
        driver.seed(|budget| engine.seed(&mut query, hopeful_starts(problem, starts), budget));
        Ok((Passes { engine, priority, factor: self.factor, best: None, is_given: false }, driver))
    }

    fn advance(
        &mut self,
        passes: &mut Passes<P, H, V>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Reported<P>>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: Strategy<P>,
    {
        let Self { problem, heuristic, strategy, observer, listener, .. } = self;
        let step = |quota, budget: &mut _| {
            passes.step((problem, heuristic, strategy), listener, quota, budget)
        };
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        driver
            .guard(|driver| passes.report((problem, heuristic, strategy), end, &driver.budget))
            .map(Poll::Ready)
    }
}

/// The best-first engine from pass to pass, and the best path that it has found.
///
/// A pass ends at a better path, or when no state is left to expand. With a factor, the first pass has that weight.
/// Holding states back can spoil the bound if the estimate is inconsistent, so where the lower bound does not prove
/// the path yet, plain A* raises it until it does.
struct Passes<P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>> {
    engine: Engine<P, V::Set, H::Memo>,
    priority: Inflated<P::Cost>,
    factor: Option<f64>,
    best: Option<Answer<P>>,
    /// Whether `best` is an answer. With a factor, it has to be proved first.
    is_given: bool,
}

impl<P: Weighted<Move: Clone>, H: Heuristic<P::State, P::Move, P::Cost>, V: Strategy<P>>
    Passes<P, H, V>
{
    fn step(
        &mut self,
        parts @ (problem, heuristic, _): (&P, &H, &V),
        listener: &mut impl Listener<Answer<P>>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let is_better =
            match self.engine.step(&mut query(problem, heuristic, self.priority), quota, budget) {
                Ok(Progress::Goal(goal)) => {
                    self.take_path(parts, goal as usize, budget).map(|()| true)?
                }
                Ok(Progress::Exhausted) => false,
                // Nothing but paths too dear for their type was left.
                Err(error)
                    if error.kind() == ErrorKind::Overflow
                        && self.best.is_some()
                        && P::Cost::OVERFLOWS_ARE_GREATEST =>
                {
                    false
                }
                progress => return progress,
            };
        let mut is_done = !is_better && !self.engine.holds_states();
        if let Some(lower_bound) =
            self.best.as_ref().map(|best| self.lower_bound(heuristic).unwrap_or(best.path.cost()))
            && let Some(best) = &mut self.best
        {
            is_done |= self.priority.to_beat.is_some_and(|cost| !lower_bound.is_below(cost));
            let is_answer = if self.factor.is_some() { is_done } else { is_better };
            if is_answer {
                (*best, self.is_given) = (copy(best, lower_bound)?, true);
                listener.tell(|| copy(best, lower_bound))?;
            }
        }
        if is_done {
            return Ok(Progress::Exhausted);
        }
        let lighter = WEIGHTS.into_iter().find(|&weight| weight < self.priority.weight);
        self.priority.weight =
            lighter.filter(|_| is_better && self.factor.is_none()).unwrap_or(1.0);
        self.engine.begin_pass(heuristic, &self.priority, budget).map(|()| Progress::Milestone)
    }

    /// Makes the path to `goal` the best.
    fn take_path(
        &mut self,
        parts @ (problem, ..): (&P, &H, &V),
        goal: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        self.engine.put_back(goal);
        let path = self.engine.tree.take_path(problem, goal)?;
        budget.reach_depth(path.len() as u64)?;
        if self.best.is_none() {
            self.check_cheap_moves(parts, path.cost(), budget)?;
        }
        self.priority.to_beat = Some(path.cost().divided_by(self.factor.unwrap_or(1.0)));
        let lower_bound = self.best.as_ref().map_or(P::Cost::ZERO, |best| best.lower_bound);
        self.best = Some(Approximation::new(path, lower_bound));
        Ok(())
    }

    fn check_cheap_moves(
        &self,
        (problem, heuristic, strategy): (&P, &H, &V),
        cost: P::Cost,
        budget: &Budget,
    ) -> Result<()> {
        let new_set = |problem: &P| strategy.new_set(problem);
        check_cheap_moves((problem, heuristic, new_set), self.engine.tree.starts(), cost, budget)
    }

    fn given(&self) -> Option<&Answer<P>> {
        self.best.as_ref().filter(|_| self.is_given)
    }

    /// It never falls, though under an inconsistent estimate the least total may.
    fn lower_bound(&self, heuristic: &H) -> Option<P::Cost> {
        let least = self.engine.least_total(heuristic)?;
        let earlier = self.best.as_ref().map(|best| best.lower_bound);
        Some(earlier.filter(|&earlier| earlier > least).unwrap_or(least))
    }

    fn report(
        &self,
        parts @ (problem, heuristic, _): (&P, &H, &V),
        end: End,
        budget: &Budget,
    ) -> Result<Reported<P>> {
        let (stop, lower_bound) =
            (end.err().map(Error::into_stop).transpose()?, self.lower_bound(heuristic));
        if let Some(best) = self.given() {
            return budget.report(copy(best, lower_bound.unwrap_or(best.path.cost())).map(Some));
        }
        let stop = match (stop, lower_bound.and(self.priority.max_cost)) {
            (Some(stop), _) => stop,
            // With no limit reached, only the limit on cost leaves a state waiting.
            (None, Some(max_cost)) => {
                self.check_cheap_moves(parts, max_cost, budget).map(|()| Stop::Cost)?
            }
            (None, None) => return budget.report(Ok(None)),
        };
        let (tree, mut report) =
            (&self.engine.tree, Report::new(Outcome::Stopped(stop), budget.stats));
        if let Some(nearest) =
            tree.nearest(self.priority.max_cost, |memo| remaining(heuristic, memo).ok()?, budget)
        {
            let (path, lower_bound) =
                (tree.replay_path(problem, nearest)?, lower_bound.unwrap_or(P::Cost::ZERO));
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
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct AnytimeAStarRun<P, H = NoHeuristic, V = Hashed, O = fn(&Stats), I = ()>(
    Run<AnytimeAStar<P, H, V, O, I>, Passes<P, H, V>>,
)
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: Strategy<P>;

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
        self.0.engine.given().map(|best| copy(best, best.lower_bound)).transpose()
    }
}
