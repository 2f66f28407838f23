//! Breadth-first search: the fewest moves.

use core::task::Poll;

use super::{AllPaths, Solved};
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::BestFirst;
use crate::engine::driver::{End, Pause};
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::engine::layered::{LayeredSearch, OneThread, Paths, Threading};
use crate::engine::nodes::IdLookup;
use crate::heuristic::NoHeuristic;
use crate::memory::bits::Bits;
use crate::problem::{Forwards, SearchProblem, UnitCost, fn_mut, hopeful_starts};
use crate::visited::{Hashed, Strategy};

type Engine<P, V, T> = LayeredSearch<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Move,
    <V as Strategy<P>>::Set,
    <T as Threading<P, V>>::Expander,
>;

/// Breadth-first search: a path with the fewest moves.
///
/// Of several such paths it returns the first in the order of the starts and the successors. The
/// goal test runs once for each distinct state. A searcher can answer any number of queries, and
/// keeps a dense strategy's table between them, so a small query stays cheap.
///
/// A large search stores no moves, and finds its path by their places among the successors. If their
/// order has changed meanwhile, as that of a new `HashSet` does, it searches once more, on one thread,
/// and keeps every state and move. The limits on time and memory cover both searches.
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
    pub(crate) problem: P,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
    pub(crate) threads: T,
    /// The table of a dense strategy, kept for the next query.
    pub(crate) bits: Bits,
}

debug!(Bfs < P, V, O, T > { limits });

impl<P: SearchProblem> Bfs<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self::with(problem, Hashed, Limits::new(), ignore, OneThread)
    }
}

impl Bfs<()> {
    /// A searcher for the closures of [`bfs`](crate::bfs), which adds limits, statistics, stepping and
    /// a choice of strategy. The start comes later, so the first closure may have to name its type.
    ///
    /// Like `bfs`, it keeps every state and move, and asks about each state once. Only
    /// [`all_paths`](Self::all_paths), and a run that is asked for its report again, ask again. For threads
    /// or the least memory, make an [`FnProblem`](crate::FnProblem) of the closures.
    ///
    /// ```
    /// use state_space_search::{Bfs, Limits, Outcome, Stop};
    ///
    /// let mut asked = 0;
    /// let report = Bfs::from_fn(|&n, go| { asked += 1; go("add 2", n + 2) }, |&n| n == 7)
    ///     .limits(Limits::new().states(100))
    ///     .solve(0)?;
    /// assert_eq!((report.outcome, asked), (Outcome::Stopped(Stop::States), 100));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn from_fn<S: Clone, M>(
        successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
        is_goal: impl FnMut(&S) -> bool,
    ) -> Bfs<impl SearchProblem<State = S, Move = M>> {
        Bfs::new(fn_mut::without_costs(successors, is_goal))
    }
}

impl<P, V, O, T> Bfs<P, V, O, T> {
    pub(crate) fn with(problem: P, strategy: V, limits: Limits, observer: O, threads: T) -> Self {
        Self { problem, strategy, limits, observer, threads, bits: Bits::default() }
    }

    setter!(visited -> Bfs<P, W, O, T> { problem, limits, observer, threads, bits });
    setter!(limits);
    setter!(observer -> Bfs<P, V, F, T> { problem, strategy, limits, threads, bits });
    setter!(threads -> Bfs<P, V, O, Threads> { problem, strategy, limits, observer, bits });
}

impl<P: SearchProblem, V, O: FnMut(&Stats), T> Bfs<P, V, O, T> {
    /// A shortest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.solve_any([start])
    }

    /// A shortest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.search(starts, Paths::Recorded, Self::advance)
    }

    /// The fewest moves from `start` to a goal. It saves the four bytes a state that a path needs.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn distance(&mut self, start: P::State) -> Result<Report<u64>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.distance_any([start])
    }

    /// The fewest moves from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn distance_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<u64>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        self.search(starts, Paths::Unneeded, |this, engine, driver, states| {
            let Poll::Ready(end) = this.drive(engine, driver, states) else {
                return Ok(Poll::Pending);
            };
            let moves = driver.budget.stats.depth;
            driver.report(end, |_| Ok(moves)).map(Poll::Ready)
        })
    }

    /// Begins a search that is then run a little at a time, such as once a frame of a game.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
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
        let seeded = self.seeded(starts, Paths::Recorded)?;
        Run::new(self, seeded).map(BfsRun)
    }

    /// Runs a whole query by `advance`.
    #[inline(always)]
    fn search<A>(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
        paths: Paths,
        advance: impl Fn(&mut Self, &mut Engine<P, V, T>, &mut Driver, u64) -> Result<Poll<A>>,
    ) -> Result<A>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let (mut engine, mut driver) = self.seeded(starts, paths)?;
        let report = finish(|states| advance(self, &mut engine, &mut driver, states));
        core::mem::swap(engine.bits(), &mut self.bits);
        report
    }

    #[inline(always)]
    fn seeded(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
        paths: Paths,
    ) -> Result<(Engine<P, V, T>, Driver)>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let (mut driver, Self { problem, strategy, threads, bits, .. }) =
            (Driver::new(&self.limits), self);
        let expander = Some(threads.expander(problem, strategy)?);
        let mut engine =
            LayeredSearch::new(strategy.new_set(problem)?, expander, paths, &driver.budget);
        core::mem::swap(engine.bits(), bits);
        let starts = hopeful_starts(problem, starts);
        driver.seed(|budget| engine.seed(problem, starts, |state| problem.is_goal(state), budget));
        Ok((engine, driver))
    }

    /// Expands up to `states` states.
    fn drive(&mut self, engine: &mut Engine<P, V, T>, driver: &mut Driver, states: u64) -> Poll<End>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let problem = &self.problem;
        driver.drive(Pause::After(states), &mut self.observer, |quota, budget| {
            engine.step::<P, Forwards>(problem, |state| problem.is_goal(state), quota, budget)
        })
    }

    /// [`drive`](Self::drive)s, and gives the path if the search has ended. If the path does not replay, the
    /// search begins again as a tree.
    #[inline]
    fn advance(
        &mut self,
        engine: &mut Engine<P, V, T>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Solved<P>>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let Poll::Ready(end) = self.drive(engine, driver, states) else { return Ok(Poll::Pending) };
        let (problem, moves) = (&self.problem, driver.budget.stats.depth);
        match driver.report(end, |goal| engine.take_path(problem, goal, moves)) {
            Err(error) if engine.blames_order(&error) => {
                let (set, starts) =
                    (self.strategy.new_set(problem)?, engine.starts()?.into_iter().map(Ok));
                driver.restart(|budget| {
                    *engine = LayeredSearch::new(set, None, Paths::Recorded, budget);
                    engine.seed(problem, starts, |state| problem.is_goal(state), budget)
                });
                Ok(Poll::Pending)
            }
            report => report.map(Poll::Ready),
        }
    }
}

impl<P: SearchProblem, V, O: FnMut(&Stats)> Bfs<P, V, O> {
    /// Every shortest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn all_paths(
        mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<AllPaths<UnitCost<P>, V::Set>>>
    where
        V: Strategy<P>,
    {
        let driver = Driver::new(&self.limits);
        let engine = BestFirst::new(
            IdLookup::new(self.strategy.new_set(&self.problem)?, &driver.budget),
            None,
        );
        let guide = (&NoHeuristic, |problem: &UnitCost<P>| self.strategy.new_set(&problem.0));
        AllPaths::search(
            UnitCost(self.problem),
            guide,
            starts,
            (engine, driver),
            &mut self.observer,
        )
    }
}

/// A breadth-first search in progress, from [`Bfs::begin`]. It owns its problem, so it can live in
/// a struct from frame to frame.
#[must_use]
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct BfsRun<P, V = Hashed, O = fn(&Stats), T = OneThread>(
    Run<Bfs<P, V, O, T>, Engine<P, V, T>>,
)
where
    P: SearchProblem,
    V: Strategy<P>,
    T: Threading<P, V>;

debug!(BfsRun<P, V, O, T> {} where P: SearchProblem, V: Strategy<P>, T: Threading<P, V>);

impl<P: SearchProblem, V: Strategy<P>, O: FnMut(&Stats), T: Threading<P, V>> BfsRun<P, V, O, T> {
    run_methods!(Solved<P>);
}
