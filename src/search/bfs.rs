//! Breadth-first search: the fewest moves.

use core::task::Poll;

use super::{AllPaths, Solved};
use crate::builder::{debug, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::best_first::BestFirst;
use crate::engine::driver::Pause;
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::engine::layered::{
    Expander, LayeredOpening, LayeredSearch, ListLayers, OneThread, Paths, Threading,
};
use crate::engine::opening::{can_open, should_open};
use crate::engine::replay::GivenRoute;
use crate::heuristic::NoHeuristic;
use crate::memory::Spares;
use crate::problem::{Forwards, SearchProblem, UnitCost, fn_mut, hopeful_starts};
use crate::visited::{Hashed, Internal, Strategy, VisitedSet};

type Layers<P, V, T> = ListLayers<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Move,
    <V as Strategy<P>>::Set,
    <T as Threading<P, V>>::Expander,
>;
type Engine<P, V, T> = LayeredSearch<Layers<P, V, T>, Forwards>;

/// Builds the path to the goal that a search has found, if the answer needs more than its length.
type TakePath<'a, P> =
    &'a mut dyn FnMut() -> Result<Path<<P as SearchProblem>::State, <P as SearchProblem>::Move>>;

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
    problem: P,
    strategy: V,
    limits: Limits,
    observer: O,
    threads: T,
    spares: Spares,
    opening_spares: Spares,
}

debug!(Bfs < P, V, O, T > { limits });

impl<P: SearchProblem> Bfs<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            strategy: Hashed,
            limits: Limits::new(),
            observer: ignore,
            threads: OneThread,
            spares: Spares::default(),
            opening_spares: Spares::default(),
        }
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
    setter!(visited -> Bfs<P, W, O, T> { problem, limits, observer, threads, spares, opening_spares });
    setter!(limits);
    setter!(observer -> Bfs<P, V, F, T> { problem, strategy, limits, threads, spares, opening_spares });
    setter!(threads -> Bfs<P, V, O, Threads> { problem, strategy, limits, observer, spares, opening_spares });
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
        self.search(starts, Paths::Recorded, |path, _| path())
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
        self.search(starts, Paths::Unneeded, |_, moves| Ok(moves))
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
        let (mut engine, mut driver) = (self.engine(Paths::Recorded)?, Driver::new(&self.limits));
        self.seed(&mut engine, starts, &mut driver);
        driver.check_seeding()?;
        let spare_set = Some(self.strategy.new_set(&self.problem)?);
        Ok(BfsRun {
            problem: self.problem,
            observer: self.observer,
            engine,
            spare_set,
            given: GivenRoute::none(),
            driver,
        })
    }

    /// Runs a whole query, which begins with a [`LayeredOpening`] where it can. `answer` gets the goal's distance.
    fn search<A>(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
        paths: Paths,
        answer: impl Fn(TakePath<'_, P>, u64) -> Result<A>,
    ) -> Result<Report<A>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let (mut driver, starts) = (Driver::new(&self.limits), starts.into_iter());
        if const { can_open::<P::State, V::Set>() && <T::Expander as Expander<P, V::Set>>::IS_SERIAL }
            && should_open(&starts, &driver.budget)
            && let Some(key) = self.strategy.new_set(&self.problem)?.hashed_set_key(Internal)
        {
            let (mut opening, starts) =
                (LayeredOpening::new(key), hopeful_starts(&self.problem, starts));
            self.opening_spares.lend(|spares| opening.exchange(spares));
            let end = opening.run(&self.problem, starts, &mut self.observer, &mut driver.budget);
            if !matches!(end, Ok(None)) || opening.is_exhausted() {
                let moves = driver.budget.stats.depth;
                let report =
                    driver.report(end, |goal| answer(&mut || opening.take_path(goal), moves));
                self.opening_spares.keep(&driver.budget, |spares| opening.exchange(spares));
                return report;
            }
            let mut engine = self.engine(paths)?;
            self.spares.lend(|spares| engine.store.exchange(spares));
            driver.seed(|budget| engine.take_over(opening, budget).map(|()| None));
            return self.finish(&mut engine, &mut driver, answer);
        }
        let mut engine = self.engine(paths)?;
        self.seed(&mut engine, starts, &mut driver);
        self.finish(&mut engine, &mut driver, answer)
    }

    /// Runs a seeded engine to its end.
    fn finish<A>(
        &mut self,
        engine: &mut Engine<P, V, T>,
        driver: &mut Driver,
        answer: impl Fn(TakePath<'_, P>, u64) -> Result<A>,
    ) -> Result<Report<A>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let problem = &self.problem;
        let report = loop {
            let end = driver.finish(&mut self.observer, |quota, budget| {
                engine.step(problem, |state| problem.is_goal(state), quota, budget)
            });
            let moves = driver.budget.stats.depth;
            match driver.report(end, |goal| {
                answer(&mut || engine.store.take_path(problem, goal, moves), moves)
            }) {
                Err(error) if engine.store.is_astray(&error) => {
                    restart::<P, V, T>(problem, engine, self.strategy.new_set(problem)?, driver);
                }
                report => break report,
            }
        };
        self.spares.keep(&driver.budget, |spares| engine.store.exchange(spares));
        report
    }

    #[inline]
    fn engine(&self, paths: Paths) -> Result<Engine<P, V, T>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        if P::KEEPS_MOVES {
            return Ok(LayeredSearch::new(ListLayers::linked(
                self.strategy.new_set(&self.problem)?,
            )));
        }
        let expander = self.threads.expander(&self.problem, &self.strategy)?;
        Ok(LayeredSearch::new(ListLayers::new(
            self.strategy.new_set(&self.problem)?,
            expander,
            paths,
        )))
    }

    fn seed(
        &mut self,
        engine: &mut Engine<P, V, T>,
        starts: impl IntoIterator<Item = P::State>,
        driver: &mut Driver,
    ) where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let (problem, starts) = (&self.problem, hopeful_starts(&self.problem, starts));
        self.spares.lend(|spares| engine.store.exchange(spares));
        driver.seed(|budget| engine.seed(problem, starts, |state| problem.is_goal(state), budget));
    }
}

/// Begins a search again in a store that keeps its moves.
#[cold]
fn restart<P: SearchProblem, V: Strategy<P>, T: Threading<P, V>>(
    problem: &P,
    engine: &mut Engine<P, V, T>,
    set: V::Set,
    driver: &mut Driver,
) {
    driver.restart(|budget| {
        let starts = engine.store.starts()?.into_iter().map(Ok);
        *engine = LayeredSearch::new(ListLayers::linked(set));
        engine.seed(problem, starts, |state| problem.is_goal(state), budget)
    });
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
        let engine = BestFirst::new(self.strategy.new_set(&self.problem)?, None);
        AllPaths::search(
            UnitCost(self.problem),
            &NoHeuristic,
            engine,
            starts,
            &self.limits,
            &mut self.observer,
        )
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
    engine: Engine<P, V, T>,
    /// An empty set, in case the search has to begin again.
    spare_set: Option<V::Set>,
    given: GivenRoute<P::State>,
    driver: Driver,
}

debug!(BfsRun<P, V, O, T> {} where P: SearchProblem, V: Strategy<P>, T: Threading<P, V>);

impl<P: SearchProblem, V: Strategy<P>, O: FnMut(&Stats), T: Threading<P, V>> BfsRun<P, V, O, T> {
    run_methods!(Solved<P>);

    fn advance(&mut self, states: u64) -> Result<Poll<Solved<P>>> {
        let Self { problem, observer, engine, spare_set, given, driver } = self;
        let progress = driver.drive(Pause::After(states), observer, |quota, budget| {
            engine.step(problem, |state| problem.is_goal(state), quota, budget)
        });
        let Poll::Ready(end) = progress else { return Ok(Poll::Pending) };
        let moves = driver.budget.stats.depth;
        let path = |goal| match given.again(problem, engine.store.frontier().set()) {
            Some(path) => path,
            None => given.keep(engine.store.take_path(problem, goal, moves)?),
        };
        match driver.report(end, path) {
            Err(error) if engine.store.is_astray(&error) => {
                restart::<P, V, T>(problem, engine, spare_set.take().ok_or(error)?, driver);
                Ok(Poll::Pending)
            }
            report => report.map(Poll::Ready),
        }
    }
}
