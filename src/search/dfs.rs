//! Depth-first search: any solution, or all of them.

use core::task::Poll;

use super::Solved;
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::depth_first::{DepthFirst, FirstGoal, MaxDepth, Skip};
use crate::engine::driver::Pause;
use crate::engine::{Driver, lazily};
use crate::heuristic::NoHeuristic;
use crate::problem::{SearchProblem, UnitCost, fn_mut, hopeful_starts};
use crate::visited::{Hashed, Strategy};

/// Depth-first search: a path to a goal, which need not be a shortest one.
///
/// It follows each state's first move as far as it leads before it tries the second. That suits
/// puzzles whose solutions are deep and many. It enters a state once, unless it is
/// [`backtracking`](Self::backtracking) or has met a depth limit. A path ends at its first goal.
///
/// In an endless space it may never turn back, so set [`Limits::depth`]. It turns back at that depth
/// and goes on with the other moves. From then on it enters a state again when it comes by a shorter path, so it
/// finds every goal within the depth. If it has left a move out, it ends as stopped, not as unreachable.
///
/// ```
/// use state_space_search::{Dfs, FnProblem};
///
/// // Eight queens, row by row. A state is the columns of those placed so far.
/// let queens = FnProblem::new(
///     |placed: &Vec<usize>, go| for column in 0..8 {
///         let mut above = placed.iter().rev().zip(1..);
///         if above.all(|(&other, rows)| other != column && other.abs_diff(column) != rows) {
///             go(column, [placed, &[column][..]].concat());
///         }
///     },
///     |placed| placed.len() == 8,
/// );
/// let first = Dfs::new(&queens).solve(vec![])?.into_result()?.expect("it can be done");
/// assert_eq!(first.moves(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// let all: Vec<_> = Dfs::new(&queens).backtracking().solutions([vec![]]).collect::<Result<_, _>>()?;
/// assert_eq!(all.len(), 92);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "depth_first")]
#[must_use]
pub struct Dfs<P, V = Hashed, O = fn(&Stats)> {
    pub(crate) problem: UnitCost<P>,
    pub(crate) strategy: V,
    pub(crate) skip: Skip,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
}

debug!(Dfs < P, V, O > { limits });

type Engine<P, V> = DepthFirst<UnitCost<P>, <V as Strategy<P>>::Set, (), MaxDepth>;

impl<P: SearchProblem> Dfs<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem: UnitCost(problem),
            strategy: Hashed,
            skip: Skip::Seen,
            limits: Limits::new(),
            observer: ignore,
        }
    }
}

impl Dfs<()> {
    /// A searcher for the closures of [`dfs`](crate::dfs); see [`Bfs::from_fn`](crate::Bfs::from_fn). Under a
    /// depth limit it may ask about a state again.
    pub fn from_fn<S: Clone, M>(
        successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
        is_goal: impl FnMut(&S) -> bool,
    ) -> Dfs<impl SearchProblem<State = S, Move = M>> {
        Dfs::new(fn_mut::without_costs(successors, is_goal))
    }
}

impl<P: SearchProblem, V, O: FnMut(&Stats)> Dfs<P, V, O> {
    setter!(visited -> Dfs<P, W, O> { problem, skip, limits, observer });
    setter!(limits);
    setter!(observer -> Dfs<P, V, F> { problem, strategy, skip, limits });

    /// Remembers no states but those on the current path, and so needs memory only for that path and
    /// the moves that branch off it. It enters a state once for each way to it that has no cycle. The
    /// strategy still says which states count as the same.
    pub fn backtracking(self) -> Self {
        Self { skip: Skip::OnPath, ..self }
    }

    /// The first path from `start` to a goal, in the order of the successors.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
    {
        self.solve_any([start])
    }

    /// The first path from any of `starts` to a goal, in the order of the starts and the successors.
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
    {
        let (mut engine, mut driver) = self.seeded(starts)?;
        finish(|states| self.advance(&mut engine, &mut driver, states))
    }

    /// Begins a search that is then run a little at a time, as [`Bfs::begin`](crate::Bfs::begin) does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(self, starts: impl IntoIterator<Item = P::State>) -> Result<DfsRun<P, V, O>>
    where
        V: Strategy<P>,
    {
        let seeded = self.seeded(starts)?;
        Run::new(self, seeded).map(DfsRun)
    }

    /// The solutions from `starts`, each found when it is asked for. There is one path to each goal, or
    /// when [`backtracking`](Self::backtracking) every path that has no cycle.
    ///
    /// # Errors
    ///
    /// An item may be an error of [any search](crate::Error#how-a-search-fails), or
    /// [`Stopped`](crate::ErrorKind::Stopped) at a limit, and is then the last. So where a limit is set,
    /// check the items before you count them.
    pub fn solutions(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> impl Iterator<Item = Result<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
        P::Move: Clone,
    {
        lazily(
            self.begin(starts),
            |DfsRun(Run { builder: Dfs { problem, observer, .. }, engine, driver })| {
                driver.resume();
                let end = driver.finish(observer, |quota, budget| {
                    engine.step(problem, &NoHeuristic, quota, budget)
                });
                end?.map(|depth| {
                    Ok(engine.path(problem, depth, |step| step.clone())?.with_cost(depth))
                })
                .transpose()
            },
        )
    }

    fn seeded(&self, starts: impl IntoIterator<Item = P::State>) -> Result<(Engine<P, V>, Driver)>
    where
        V: Strategy<P>,
    {
        let (problem, mut driver) = (&self.problem, Driver::new(&self.limits));
        let (set, bound) = (self.strategy.new_set(&problem.0)?, MaxDepth::of(&self.limits));
        let mut engine = DepthFirst::new(set, (bound, FirstGoal), self.skip, &driver.budget);
        driver.seed(|budget| engine.seed(problem, hopeful_starts(problem, starts), budget));
        Ok((engine, driver))
    }

    fn advance(
        &mut self,
        engine: &mut Engine<P, V>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Solved<P>>>
    where
        V: Strategy<P>,
    {
        let Self { problem, observer, .. } = self;
        let step = |quota, budget: &mut _| engine.step(problem, &NoHeuristic, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        let path = |depth| Ok(engine.path(problem, depth, Option::take)?.with_cost(depth));
        driver.report(end, path).map(Poll::Ready)
    }
}

/// A depth-first search in progress, from [`Dfs::begin`].
#[must_use]
pub struct DfsRun<P: SearchProblem, V: Strategy<P> = Hashed, O = fn(&Stats)>(
    Run<Dfs<P, V, O>, Engine<P, V>>,
);

debug!(DfsRun<P, V, O> {} where P: SearchProblem, V: Strategy<P>);

impl<P: SearchProblem, V: Strategy<P>, O: FnMut(&Stats)> DfsRun<P, V, O> {
    run_methods!(Solved<P>);
}
