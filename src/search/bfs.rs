//! Breadth-first search: the fewest moves.

use core::task::Poll;

use super::AllPaths;
use crate::builder::{debug, setter};
use crate::control::{Budget, Error, Limits, Observer, Path, Report, Result, Stats, ignore};
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::engine::layered::{OneThread, Paths, Progress, Sweep, Team, Threading};
use crate::memory::Spares;
use crate::problem::{Forwards, SearchProblem, UnitCost, hopeful_starts};
use crate::visited::{Hashed, Strategy};

/// Breadth-first search: a path with the fewest moves.
///
/// Of several such paths it returns the first in the order of the starts and the successors. The
/// goal test runs once for each distinct state. A searcher can answer any number of queries, and
/// keeps a dense strategy's table between them, so a small query stays cheap.
///
/// ```
/// use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
/// use state_space_search::{Bfs, Outcome, PermutationRank};
///
/// let puzzle = SlidingPuzzle::eight();
/// let start = puzzle.state(&"8 6 7/2 5 4/3 0 1".parse::<SlidingBoard>()?)?;
/// match Bfs::new(&puzzle).visited(PermutationRank).solve(start)?.outcome {
///     Outcome::Found(path) => assert_eq!(path.len(), 31),
///     Outcome::Unreachable => unreachable!("this board can be solved"),
///     Outcome::Stopped(_) => unreachable!("no limit was set"),
/// }
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "breadth_first")]
#[must_use]
pub struct Bfs<P, V = Hashed, O = fn(&Stats), T = OneThread> {
    problem: P,
    strategy: V,
    limits: Limits,
    observer: O,
    threads: T,
    spares: Spares,
}

debug!(Bfs < P, V, O, T > { limits });

impl<P: SearchProblem> Bfs<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        let (limits, spares) = (Limits::new(), Spares::default());
        Self { problem, strategy: Hashed, limits, observer: ignore, threads: OneThread, spares }
    }
}

impl<P, V, O, T> Bfs<P, V, O, T> {
    setter!(visited -> Bfs<P, W, O, T> { problem, limits, observer, threads, spares });
    setter!(limits);
    setter!(observer -> Bfs<P, V, F, T> { problem, strategy, limits, threads, spares });
    setter!(threads -> Bfs<P, V, O, Threads> { problem, strategy, limits, observer, spares });
}

impl<P: SearchProblem, V, O: FnMut(&Stats), T> Bfs<P, V, O, T> {
    /// A shortest path from `start` to a goal.
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.solve_any([start])
    }

    /// A shortest path from any of `starts` to a goal.
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let mut query = self.query(starts, Paths::Recorded)?;
        let goal = query.finish(&self.problem, &mut self.observer);
        let report = query.report_path(&self.problem, goal);
        self.spares.keep(&query.budget, |spares| query.sweep.team.exchange(spares));
        report
    }

    /// The fewest moves from `start` to a goal. It saves the four bytes a state that a path needs.
    pub fn distance(&mut self, start: P::State) -> Result<Report<u64>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.distance_any([start])
    }

    /// The fewest moves from any of `starts` to a goal.
    pub fn distance_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<u64>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let mut query = self.query(starts, Paths::Unneeded)?;
        let goal = query.finish(&self.problem, &mut self.observer);
        let report = query.budget.report(goal.map(|goal| goal.map(|_| query.budget.stats.depth)));
        self.spares.keep(&query.budget, |spares| query.sweep.team.exchange(spares));
        report
    }

    /// Begins a search that is then run a little at a time, such as once a frame of a game.
    ///
    /// ```
    /// use std::task::Poll;
    /// use state_space_search::{Bfs, FnProblem};
    ///
    /// let count = FnProblem::new(|&n: &u32, go| go((), n + 1), |&n| n == 2500);
    /// let mut run = Bfs::new(count).begin([0])?;
    /// assert!(run.step(1000)?.is_pending());
    /// assert!(run.step(1000)?.is_pending());
    /// let Poll::Ready(report) = run.step(1000)? else { unreachable!() };
    /// assert_eq!(report.into_result()?.map(|path| path.len()), Some(2500));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn begin(mut self, starts: impl IntoIterator<Item = P::State>) -> Result<BfsRun<P, V, O, T>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let query = self.query(starts, Paths::Recorded)?;
        if let Some(Err(error)) = &query.end {
            error.clone().into_stop()?;
        }
        Ok(BfsRun { problem: self.problem, observer: self.observer, query })
    }

    #[inline]
    fn query(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
        paths: Paths,
    ) -> Result<Query<P, T::Team>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let problem = &self.problem;
        let mut budget = Budget::new(&self.limits);
        let mut sweep = Sweep::new(self.threads.team(problem, &self.strategy)?, paths);
        self.spares.lend(|spares| sweep.team.exchange(spares));
        let starts = hopeful_starts(problem, starts);
        let goal = sweep.seed(problem, starts, &mut |state| problem.is_goal(state), &mut budget);
        Ok(Query { sweep, budget, end: goal.transpose().map(|goal| goal.map(Some)) })
    }
}

impl<P: SearchProblem, V, O: FnMut(&Stats)> Bfs<P, V, O> {
    /// Every shortest path from any of `starts` to a goal.
    pub fn all_paths(
        mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<AllPaths<UnitCost<P>, V::Set>>>
    where
        V: Strategy<P>,
    {
        let set = self.strategy.new_set(&self.problem)?;
        AllPaths::search(UnitCost(self.problem), set, starts, &self.limits, &mut self.observer)
    }
}

/// A breadth-first search in progress, from [`Bfs::begin`]. It owns its problem, so it can live in
/// a struct from frame to frame.
#[must_use]
pub struct BfsRun<P, V = Hashed, O = fn(&Stats), T = OneThread>
where
    P: SearchProblem,
    V: Strategy<P>,
    T: Threading<P, V>,
{
    problem: P,
    observer: O,
    query: Query<P, T::Team>,
}

debug!(BfsRun<P, V, O, T> {} where P: SearchProblem, V: Strategy<P>, T: Threading<P, V>);

impl<P: SearchProblem, V: Strategy<P>, O: FnMut(&Stats), T: Threading<P, V>> BfsRun<P, V, O, T> {
    /// Expands at most `states` more states. Once the search has ended, every call gives its
    /// report again.
    ///
    /// Under [`Hashed`], the step in which the table grows also rehashes the states held.
    pub fn step(&mut self, states: u64) -> Result<Poll<Solved<P>>> {
        if self.query.end.is_none() {
            self.query.end = match self.query.budget.check() {
                Ok(()) => self.query.run(&self.problem, states, &mut self.observer),
                Err(stop) => Some(Err(stop)),
            };
        }
        match self.query.end.clone() {
            Some(goal) => self.query.report_path(&self.problem, goal).map(Poll::Ready),
            None => Ok(Poll::Pending),
        }
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.query.budget.stats
    }
}

type Solved<P> = Report<Path<<P as SearchProblem>::State, <P as SearchProblem>::Move>>;

/// The number of the goal, no goal, or what ended the search early.
type End = Result<Option<u64>, Error>;

struct Query<P: SearchProblem, T> {
    sweep: Sweep<P, T, Forwards>,
    budget: Budget,
    end: Option<End>,
}

impl<P: SearchProblem, T: Team<P>> Query<P, T> {
    /// Expands up to `quota` states; `None` if the search has not ended by then.
    fn run(&mut self, problem: &P, quota: u64, watch: Observer<'_>) -> Option<End> {
        let budget = &mut self.budget;
        let pause_at = budget.stats.expanded.saturating_add(quota);
        loop {
            let quota = pause_at - budget.stats.expanded;
            match self.sweep.advance(problem, quota, &mut |state| problem.is_goal(state), budget) {
                Ok(Progress::Partway) if quota == 0 => return None,
                Ok(Progress::Partway) => budget.notify(watch),
                Ok(Progress::Layer) => watch(&budget.stats),
                Ok(Progress::Goal(goal)) => return Some(Ok(Some(goal))),
                Ok(Progress::Exhausted) => return Some(Ok(None)),
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn finish(&mut self, problem: &P, watch: Observer<'_>) -> End {
        loop {
            if let Some(end) = self.end.take() {
                return end;
            }
            self.end = self.run(problem, u64::MAX, watch);
        }
    }

    fn report_path(&self, problem: &P, goal: End) -> Result<Report<Path<P::State, P::Move>>> {
        let path = |goal: Option<u64>| goal.map(|id| self.sweep.path(problem, id)).transpose();
        self.budget.report(goal.and_then(path))
    }
}
