//! Beam search: a good path, or a high score, in bounded time and memory.

use core::marker::PhantomData;
use core::task::Poll;

use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Limits, Listener, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::beam::{BeamSearch, BeamThreading, ByCost, ByScore, Ranking};
use crate::engine::driver::Pause;
use crate::engine::layered::OneThread;
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::heuristic::{FnHeuristic, FnMoves, Heuristic, NoHeuristic};
use crate::problem::{Cost, SearchProblem, Weighted, checked_starts};
use crate::visited::{Hashed, Strategy};

/// Beam search: it goes layer by layer, and keeps only the best states of each. It has two forms.
///
/// | Given | It keeps | It answers with |
/// |---|---|---|
/// | a [`heuristic`](Self::heuristic) | the least cost plus estimate | an [`Approximation`](crate::Approximation): a path to a goal |
/// | a [`score`](Self::score) | the highest score | a [`Scored`](crate::Scored): the best line of [`turns`](Self::turns) moves |
///
/// With a [`width`](Self::width) it makes one pass. Without one it makes ever wider passes, until it has
/// proved its answer the best or reaches a limit. Under a time limit it fits the last pass to the time that
/// is left, so the answer depends on the machine. A limit does not take away an answer that has been found.
///
/// States that the [strategy](Self::visited) counts as the same are merged, and the better one is kept. Under
/// [`Hashed::by_key`] or a set of your own they may be unequal, so there the other counts as dropped. States with
/// one index count as equal, unless their scores or estimates differ.
///
/// The beam holds up to about ten layers, and the paths that lead to the newest. A path towards a goal never comes
/// back to a state. A beam that drops states and then dies out has proved nothing, and ends with
/// [`Stop::Width`](crate::Stop::Width). A cost that overflows is an error.
///
/// ```
/// use state_space_search::problems::sliding::{LinearConflict, SlidingBoard, SlidingPuzzle};
/// use state_space_search::Beam;
///
/// let puzzle = SlidingPuzzle::wide(&SlidingBoard::solved("5x5".parse()?)?);
/// let start = puzzle.state(&SlidingBoard::random(puzzle.goal(), 1))?;
/// let search = Beam::new(&puzzle).heuristic(LinearConflict::new(puzzle.goal()));
/// let found = search.width(1000).solve(start)?.into_result()?.expect("it can be solved");
/// assert!(!found.is_optimal() && found.path.cost() < 2 * found.lower_bound);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Beam<P, R = ByCost, V = Hashed, O = fn(&Stats), I = (), T = OneThread> {
    problem: P,
    ranking: R,
    strategy: V,
    width: Option<usize>,
    limits: Limits,
    observer: O,
    listener: I,
    threads: T,
}

debug!(Beam<P, R, V, O, I, T> { width, limits });

impl<P: SearchProblem> Beam<P> {
    /// A searcher for `problem`, which may be a reference, as yet with no heuristic and no score.
    pub fn new(problem: P) -> Self {
        let (ranking, limits) = (ByCost { heuristic: NoHeuristic, max_cost: () }, Limits::new());
        Self {
            problem,
            ranking,
            strategy: Hashed,
            width: None,
            limits,
            observer: ignore,
            listener: (),
            threads: OneThread,
        }
    }
}

impl<P: Weighted, H, L, V, O, I, T> Beam<P, ByCost<H, L>, V, O, I, T> {
    /// Sets the [`Heuristic`], which may be a reference. One that overestimates still gives real paths, but
    /// a false lower bound, and the search may take a path for the best and end early.
    pub fn heuristic<G: Heuristic<P::State, P::Move, P::Cost>>(
        self,
        heuristic: G,
    ) -> Beam<P, ByCost<G, L>, V, O, I, T> {
        self.ranked(|ranking| ByCost { heuristic, max_cost: ranking.max_cost })
    }

    /// Sets a function as the heuristic.
    pub fn heuristic_fn<F: Fn(&P::State) -> P::Cost>(
        self,
        estimate: F,
    ) -> Beam<P, ByCost<FnHeuristic<F>, L>, V, O, I, T> {
        self.heuristic(FnHeuristic(estimate))
    }

    /// Sets a function that counts moves as the heuristic, as [`AStar::heuristic_moves`](crate::AStar::heuristic_moves) does.
    pub fn heuristic_moves<F: Fn(&P::State) -> usize>(
        self,
        moves: F,
    ) -> Beam<P, ByCost<FnMoves<F>, L>, V, O, I, T> {
        self.heuristic(FnMoves(moves))
    }

    /// Accepts no path that costs more than `cost`, as [`AStar::max_cost`](crate::AStar::max_cost) does.
    pub fn max_cost(self, cost: P::Cost) -> Beam<P, ByCost<H, P::Cost>, V, O, I, T> {
        self.ranked(|ranking| ByCost { heuristic: ranking.heuristic, max_cost: cost })
    }
}

impl<P: SearchProblem, V, O, I, T> Beam<P, ByCost, V, O, I, T> {
    /// Seeks the highest score at the end of a line of play. A line ends after the last of the
    /// [`turns`](Beam::turns), or sooner at a goal. One that runs out of moves before that does not count.
    ///
    /// Call this first, since it decides which other methods there are. To seek the lowest score, negate it. A
    /// score may be negative, but NaN is an error. The manual has
    /// [an example](crate::manual::deadlines#a-high-score).
    pub fn score<K: Cost, F: Fn(&P::State) -> K>(
        self,
        score: F,
    ) -> Beam<P, ByScore<FnHeuristic<F>, K>, V, O, I, T> {
        self.scorer(FnHeuristic(score))
    }

    /// As [`score`](Self::score), but incremental. The score is the [`estimate`](Heuristic::estimate) of
    /// `scorer`, whose [`update`](Heuristic::update) works it out from the parent's and the move. So it need
    /// not be part of the state, and two ways to one state may score differently.
    pub fn scorer<K: Cost, H: Heuristic<P::State, P::Move, K>>(
        self,
        scorer: H,
    ) -> Beam<P, ByScore<H, K>, V, O, I, T> {
        self.ranked(|_| ByScore { scorer, turns: None, score: PhantomData })
    }
}

impl<P, H, K, V, O, I, T> Beam<P, ByScore<H, K>, V, O, I, T> {
    /// Ends every line after `turns` moves. Without this, lines end only at a goal, and a game in which
    /// one can go on for ever may give no answer.
    pub fn turns(mut self, turns: u64) -> Self {
        self.ranking.turns = Some(turns);
        self
    }
}

impl<P, R, V, O, I, T> Beam<P, R, V, O, I, T> {
    setter!(visited -> Beam<P, R, W, O, I, T> { problem, ranking, width, limits, observer, listener, threads });
    setter!(limits);
    setter!(observer -> Beam<P, R, V, F, I, T> { problem, ranking, strategy, width, limits, listener, threads });
    setter!(threads -> Beam<P, R, V, O, I, Threads> { problem, ranking, strategy, width, limits, observer, listener });

    /// Keeps at most `states` states a layer, in a single pass. A width of 0 makes the search fail.
    pub fn width(self, states: usize) -> Self {
        Self { width: Some(states), ..self }
    }

    fn ranked<Q>(self, change: impl FnOnce(R) -> Q) -> Beam<P, Q, V, O, I, T> {
        let Self { problem, ranking, strategy, width, limits, observer, listener, threads } = self;
        Beam {
            problem,
            ranking: change(ranking),
            strategy,
            width,
            limits,
            observer,
            listener,
            threads,
        }
    }
}

impl<P: SearchProblem<Move: Clone>, R: Ranking<P>, V, O: FnMut(&Stats), I: Listener<R::Answer>, T>
    Beam<P, R, V, O, I, T>
{
    setter!(on_path(R::Answer) -> Beam<P, R, V, O, F, T> { problem, ranking, strategy, width, limits, observer, threads });

    /// The best answer found from `start`.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    #[doc(alias = "best")]
    pub fn solve(&mut self, start: P::State) -> Result<Report<R::Answer>>
    where
        V: Strategy<P>,
        T: BeamThreading<P, R>,
    {
        self.solve_any([start])
    }

    /// The best answer found from any of `starts`.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<R::Answer>>
    where
        V: Strategy<P>,
        T: BeamThreading<P, R>,
    {
        let (mut engine, mut driver) = self.seeded(starts)?;
        finish(|states| self.advance(&mut engine, &mut driver, states))
    }

    /// Begins a search that is then run a little at a time, as [`Bfs::begin`](crate::Bfs::begin) does. The
    /// step that ends a layer also selects the next, in time that goes with the width.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<BeamRun<P, R, V, O, I, T>>
    where
        V: Strategy<P>,
        T: BeamThreading<P, R>,
    {
        let seeded = self.seeded(starts)?;
        Run::new(self, seeded).map(BeamRun)
    }

    fn advance(
        &mut self,
        engine: &mut Engine<P, R, V, T>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Report<R::Answer>>>
    where
        V: Strategy<P>,
        T: BeamThreading<P, R>,
    {
        let Self { problem, ranking, strategy, observer, listener, .. } = self;
        let step = |quota, budget: &mut _| {
            engine.step((problem, ranking, strategy), listener, quota, budget)
        };
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        driver.guard(|driver| engine.report(end, &driver.budget)).map(Poll::Ready)
    }

    fn seeded(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Engine<P, R, V, T>, Driver)>
    where
        V: Strategy<P>,
        T: BeamThreading<P, R>,
    {
        let (Self { problem, ranking, .. }, mut driver) = (self, Driver::new(&self.limits));
        let mut engine = BeamSearch::new(
            ranking,
            self.strategy.new_set(problem)?,
            &self.threads,
            self.width,
            &driver.budget,
        )?;
        driver
            .seed(|budget| engine.seed(problem, ranking, checked_starts(problem, starts), budget));
        Ok((engine, driver))
    }
}

type Engine<P, R, V, T> = BeamSearch<P, R, <V as Strategy<P>>::Set, T>;

/// A beam search in progress, from [`Beam::begin`].
#[must_use]
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct BeamRun<P, R = ByCost, V = Hashed, O = fn(&Stats), I = (), T = OneThread>(
    Run<Beam<P, R, V, O, I, T>, Engine<P, R, V, T>>,
)
where
    P: SearchProblem,
    R: Ranking<P>,
    V: Strategy<P>,
    T: BeamThreading<P, R>;

debug!(BeamRun<P, R, V, O, I, T> {} where P: SearchProblem, R: Ranking<P>, V: Strategy<P>, T: BeamThreading<P, R>);

impl<P, R, V, O, I, T> BeamRun<P, R, V, O, I, T>
where
    P: SearchProblem<Move: Clone>,
    R: Ranking<P>,
    V: Strategy<P>,
    O: FnMut(&Stats),
    I: Listener<R::Answer>,
    T: BeamThreading<P, R>,
{
    run_methods!(Report<R::Answer>);

    /// A copy of the best answer so far.
    ///
    /// # Errors
    ///
    /// If there is no memory for the copy.
    pub fn best(&self) -> Result<Option<R::Answer>> {
        self.0.engine.answer()
    }
}
