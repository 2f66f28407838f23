//! IDA*: the cheapest path, in memory for one path.

use core::hash::Hash;
use core::task::Poll;

use super::CostedPath;
use crate::builder::{debug, run_methods, setter};
use crate::control::{Limits, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::depth_first::{DepthFirst, Skip, Threshold};
use crate::engine::driver::Pause;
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
pub struct IdaStar<P, H = NoHeuristic, O = fn(&Stats), L = ()> {
    problem: P,
    heuristic: H,
    limits: Limits,
    max_cost: L,
    observer: O,
}

debug!(IdaStar < P, H, O, L > { limits });

impl<P: Weighted> IdaStar<P> {
    /// A searcher for `problem`, which may be a reference, as yet without a heuristic.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            heuristic: NoHeuristic,
            limits: Limits::new(),
            max_cost: (),
            observer: ignore,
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

impl<P: Weighted, H, O: FnMut(&Stats), L: MaxCost<P::Cost>> IdaStar<P, H, O, L> {
    setter!(heuristic -> IdaStar<P, G, O, L> { problem, limits, max_cost, observer });
    setter!(limits);
    setter!(max_cost -> IdaStar<P, H, O, P::Cost> { problem, heuristic, limits, observer });
    setter!(observer -> IdaStar<P, H, F, L> { problem, heuristic, limits, max_cost });

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Report<CostedPath<P>>>
    where
        P::State: Eq + Hash,
        H: Heuristic<P::State, P::Move, P::Cost>,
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
    {
        let (mut engine, mut driver) = self.seeded(starts)?;
        let Self { problem, heuristic, observer, .. } = self;
        let end =
            driver.finish(observer, |quota, budget| engine.step(problem, heuristic, quota, budget));
        driver.report(end, |depth| engine.path(problem, depth, Option::take))
    }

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
        let (engine, driver) = self.seeded(starts)?;
        driver.check_seeding()?;
        let Self { problem, heuristic, observer, .. } = self;
        Ok(IdaStarRun { problem, heuristic, observer, engine, driver })
    }

    fn seeded<Memo: Clone>(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Engine<P, Memo>, Driver)>
    where
        P::State: Eq + Hash,
    {
        let (problem, bound) = (&self.problem, Threshold::new(self.max_cost.checked()?));
        let (mut engine, mut driver) = (
            DepthFirst::new(Hashed.new_set(problem)?, bound, Skip::OnPath),
            Driver::new(&self.limits),
        );
        driver.seed(|budget| engine.seed(problem, hopeful_starts(problem, starts), budget));
        Ok((engine, driver))
    }
}

type Engine<P, Memo> =
    DepthFirst<P, HashedSet<<P as SearchProblem>::State>, Memo, Threshold<<P as Weighted>::Cost>>;

/// An IDA* search in progress, from [`IdaStar::begin`].
#[must_use]
pub struct IdaStarRun<P, H = NoHeuristic, O = fn(&Stats)>
where
    P: Weighted,
    H: Heuristic<P::State, P::Move, P::Cost>,
{
    problem: P,
    heuristic: H,
    observer: O,
    engine: Engine<P, H::Memo>,
    driver: Driver,
}

debug!(IdaStarRun<P, H, O> {} where P: Weighted, H: Heuristic<P::State, P::Move, P::Cost>);

impl<P, H, O> IdaStarRun<P, H, O>
where
    P: Weighted<State: Eq + Hash>,
    H: Heuristic<P::State, P::Move, P::Cost>,
    O: FnMut(&Stats),
{
    run_methods!(Report<CostedPath<P>>);

    fn advance(&mut self, states: u64) -> Result<Poll<Report<CostedPath<P>>>> {
        let Self { problem, heuristic, observer, engine, driver } = self;
        let step = |quota, budget: &mut _| engine.step(problem, heuristic, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        driver.report(end, |depth| engine.path(problem, depth, Option::take)).map(Poll::Ready)
    }
}
