//! IDA*: the cheapest path, in memory for one path.

use core::hash::Hash;
use core::task::Poll;

use super::CostedPath;
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::cheap_moves::{check_cheap_moves, claimed_cost};
use crate::engine::depth_first::{Deepening, IdaStarThreading, Team, Threshold};
use crate::engine::driver::Pause;
use crate::engine::layered::OneThread;
use crate::heuristic::{Heuristic, NoHeuristic};
use crate::problem::{Cost, MaxCost, SearchProblem, Weighted, fn_mut, hopeful_starts};
use crate::visited::{Hashed, HashedSet, Strategy};

/// Iterative-deepening A*: a cheapest path, if the heuristic never overestimates. With no heuristic
/// it is iterative deepening. Of several cheapest paths it returns the first in the order of the
/// starts and the successors, whatever the heuristic. It skips the paths that the problem's
/// [`move_automaton`](SearchProblem::move_automaton) rules out.
///
/// It searches depth first, again and again with a growing bound on the cost, and keeps only the
/// path that it is on, on the heap. So it suits huge spaces with few ways to each state and few
/// distinct costs. Each state is visited, and tested for the goal, once for each way to it.
///
/// It cuts off paths that return to a state, which is why states must be `Eq + Hash`. So it ends
/// on every finite space, but to prove a goal unreachable it has to try every path without a loop,
/// which in a large space takes for ever in practice: set a limit, or give the problem
/// [`is_hopeless`](crate::SearchProblem::is_hopeless).
///
/// With `.threads(n)` it finds the same path. It keeps to one thread under a limit on states, whose count
/// needs the visits in order, and once a path has 250 moves.
///
/// ```
/// use state_space_search::IdaStar;
/// use state_space_search::problems::sliding::{LinearConflict, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::eight();
/// let start = puzzle.state(&"867/254/301".parse()?)?;
/// let report = IdaStar::new(&puzzle).heuristic(LinearConflict::new(puzzle.goal())).solve(start)?;
/// assert_eq!(report.into_result()?.map(|path| path.cost()), Some(31));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "iterative_deepening", alias = "iddfs")]
#[must_use]
pub struct IdaStar<P, H = NoHeuristic, O = fn(&Stats), L = (), T = OneThread> {
    problem: P,
    heuristic: H,
    limits: Limits,
    max_cost: L,
    observer: O,
    threads: T,
}

debug!(IdaStar < P, H, O, L, T > { limits });

impl<P: Weighted> IdaStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            heuristic: NoHeuristic,
            limits: Limits::new(),
            max_cost: (),
            observer: ignore,
            threads: OneThread,
        }
    }
}

impl IdaStar<()> {
    /// A searcher for the closures of [`astar`](crate::astar), as [`AStar::from_fn`](crate::AStar::from_fn)
    /// is. It asks about a state many times, and must get the same moves each time.
    pub fn from_fn<S: Clone, M, C: Cost>(
        successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
        is_goal: impl FnMut(&S) -> bool,
    ) -> IdaStar<impl Weighted<State = S, Move = M, Cost = C>> {
        IdaStar::new(fn_mut::with_costs(successors, is_goal))
    }
}

impl<P: Weighted, H, O: FnMut(&Stats), L: MaxCost<P::Cost>, T> IdaStar<P, H, O, L, T> {
    setter!(heuristic -> IdaStar<P, G, O, L, T> { problem, limits, max_cost, observer, threads });
    setter!(limits);
    setter!(max_cost -> IdaStar<P, H, O, P::Cost, T> { problem, heuristic, limits, observer, threads });
    setter!(observer -> IdaStar<P, H, F, L, T> { problem, heuristic, limits, max_cost, threads });
    setter!(threads -> IdaStar<P, H, O, L, crate::Threads> { problem, heuristic, limits, max_cost, observer });

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
        T: IdaStarThreading<P, H>,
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
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
        T: IdaStarThreading<P, H>,
    {
        let (mut engine, mut driver) = self.seeded(starts)?;
        finish(|states| self.advance(&mut engine, &mut driver, states))
    }

    fn advance(
        &mut self,
        (engine, team): &mut Engine<P, H::Memo, T::Team>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Report<CostedPath<P>>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
        T: IdaStarThreading<P, H>,
    {
        let Self { problem, heuristic, observer, .. } = self;
        let step = |quota, budget: &mut _| engine.step(problem, heuristic, team, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        let report = driver.report(end, |depth| engine.path(problem, depth))?;
        if let Some(cost) = claimed_cost(&report.outcome, Path::cost, engine.max_cost()) {
            let parts = (&*problem, &*heuristic, |problem: &P| Hashed.new_set(problem));
            driver
                .guard(|driver| check_cheap_moves(parts, engine.starts(), cost, &driver.budget))?;
        }
        Ok(Poll::Ready(report))
    }

    #[allow(clippy::type_complexity, reason = "the parts of a run")]
    fn seeded(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Engine<P, H::Memo, T::Team>, Driver)>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
        T: IdaStarThreading<P, H>,
    {
        let (problem, bound) = (&self.problem, Threshold::new(self.max_cost.checked()?));
        let mut driver = Driver::new(&self.limits);
        let team = self.threads.team(&driver.budget)?;
        let uses_batches = self.heuristic.look_ups() > 0 || team.has_helpers();
        let mut engine =
            Deepening::new(Hashed.new_set(problem)?, bound, uses_batches, &driver.budget);
        driver.seed(|budget| engine.seed(problem, hopeful_starts(problem, starts), budget));
        Ok(((engine, team), driver))
    }
}

impl<P: Weighted, H, O: FnMut(&Stats), L: MaxCost<P::Cost>> IdaStar<P, H, O, L> {
    /// Begins a search that is then run a little at a time, as [`AStar::begin`](crate::AStar::begin)
    /// does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(self, starts: impl IntoIterator<Item = P::State>) -> Result<IdaStarRun<P, H, O>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
    {
        let seeded = self.seeded(starts)?;
        // The engine has the limit on cost, so the type of the run need not name it.
        let Self { problem, heuristic, limits, observer, threads, .. } = self;
        Run::new(IdaStar { problem, heuristic, limits, max_cost: (), observer, threads }, seeded)
            .map(IdaStarRun)
    }
}

/// The iterations, and the threads that share them.
type Engine<P, Memo, T> = (Deepening<P, HashedSet<<P as SearchProblem>::State>, Memo>, T);

/// An IDA* search in progress, from [`IdaStar::begin`].
#[must_use]
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct IdaStarRun<P, H = NoHeuristic, O = fn(&Stats)>(
    Run<IdaStar<P, H, O>, Engine<P, H::Memo, OneThread>>,
)
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>;

debug!(IdaStarRun<P, H, O> {} where P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>);

impl<P, H, O> IdaStarRun<P, H, O>
where
    P: Weighted<State: Eq + Hash>,
    H: Heuristic<P::State, P::Move, P::Cost>,
    O: FnMut(&Stats),
{
    run_methods!(Report<CostedPath<P>>);
}
