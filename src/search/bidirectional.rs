//! Breadth-first search from both ends.

use crate::builder::{debug, setter};
use crate::control::{Budget, Error, Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::driver::{End, Progress};
use crate::engine::layered::{LayeredSearch, ListLayers, Paths, SerialExpander};
use crate::engine::replay::follow;
use crate::memory::Spares;
use crate::problem::{Backward, Backwards, Forwards, SearchProblem, hopeful_starts};
use crate::visited::{Hashed, Strategy, VisitedSet};

/// Bidirectional breadth-first search: a path with the fewest moves, found from the starts and the
/// goals at once. Where the layers grow steadily, it visits about the square root of the states
/// that [`Bfs`](crate::Bfs) does.
///
/// The side that has stored fewer states takes the next layer, and the search ends as soon as
/// either runs out. The limits apply to both sides together. Like `Bfs`, it searches once more if the
/// order of the successors or the predecessors changes.
///
/// ```
/// use state_space_search::Bidirectional;
/// use state_space_search::problems::sliding::SlidingPuzzle;
///
/// let puzzle = SlidingPuzzle::eight();
/// let report = Bidirectional::new(&puzzle).solve(puzzle.state(&"867/254/301".parse()?)?)?;
/// assert!(report.stats.stored < 20_000); // of 181,440
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(31));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Bidirectional<P, V = Hashed, O = fn(&Stats)> {
    problem: P,
    strategy: V,
    limits: Limits,
    observer: O,
    spares: Spares,
}

debug!(Bidirectional < P, V, O > { limits });

impl<P: Backward> Bidirectional<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            strategy: Hashed,
            limits: Limits::new(),
            observer: ignore,
            spares: Spares::default(),
        }
    }
}

impl<P: Backward, V, O: FnMut(&Stats)> Bidirectional<P, V, O> {
    setter!(visited -> Bidirectional<P, W, O> { problem, limits, observer, spares });
    setter!(limits);
    setter!(observer -> Bidirectional<P, V, F> { problem, strategy, limits, spares });

    /// A shortest path from `start` to a goal.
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
    {
        let (problem, mut driver) = (&self.problem, Driver::new(&self.limits));
        let store = || {
            self.strategy
                .new_set(problem)
                .map(|set| ListLayers::new(set, SerialExpander::new(), Paths::Recorded))
        };
        let mut sides = Sides::new(store()?, store()?);
        self.spares.lend(|spares| sides.exchange(spares));
        driver.seed(|budget| sides.seed(problem, starts, budget));
        let report = loop {
            let observer = &mut self.observer;
            let end = driver.finish(observer, |quota, budget| sides.step(problem, quota, budget));
            match driver.report(end, |meeting| sides.path(problem, meeting)) {
                Err(error) if sides.is_astray(&error) => {
                    let sets = (self.strategy.new_set(problem)?, self.strategy.new_set(problem)?);
                    driver.restart(|budget| sides.reseed(problem, sets, budget));
                }
                report => break report,
            }
        };
        self.spares.keep(&driver.budget, |spares| sides.exchange(spares));
        report
    }
}

type Side<P, V, D> =
    LayeredSearch<Layers<<P as SearchProblem>::State, <P as SearchProblem>::Move, V>, D>;
type Layers<S, M, V> = ListLayers<S, M, V, SerialExpander<S, M>>;

/// Two searches by layers, driven as one. The goal of each is any state that the other has seen.
struct Sides<P: Backward, V> {
    ahead: Side<P, V, Forwards>,
    behind: Side<P, V, Backwards>,
    /// Once they have met: the number of that state behind.
    met: Option<u64>,
}

impl<P: Backward, V: VisitedSet<P::State>> Sides<P, V> {
    fn new(ahead: Layers<P::State, P::Move, V>, behind: Layers<P::State, P::Move, V>) -> Self {
        Self { ahead: LayeredSearch::new(ahead), behind: LayeredSearch::new(behind), met: None }
    }

    fn exchange(&mut self, spares: &mut Spares) {
        self.ahead.store.exchange(spares);
        self.behind.store.exchange(spares);
    }

    fn seed(
        &mut self,
        problem: &P,
        starts: impl IntoIterator<Item = P::State>,
        budget: &mut Budget,
    ) -> End {
        let starts = hopeful_starts(problem, starts);
        let goal = self.ahead.seed(problem, starts, |state| problem.is_goal(state), budget)?;
        if goal.is_none() && !self.ahead.layer().is_empty() {
            self.behind.seed(problem, problem.goals().into_iter().map(Ok), |_| false, budget)?;
        }
        Ok(goal)
    }

    fn is_astray(&self, error: &Error) -> bool {
        self.ahead.store.is_astray(error) || self.behind.store.is_astray(error)
    }

    /// Begins again in stores that keep every state.
    #[cold]
    fn reseed(&mut self, problem: &P, (ahead, behind): (V, V), budget: &mut Budget) -> End {
        let starts = self.ahead.store.starts()?;
        *self = Self::new(ListLayers::linked(ahead), ListLayers::linked(behind));
        self.seed(problem, starts, budget)
    }

    /// The number of a goal is that of the meeting state ahead.
    fn step(&mut self, problem: &P, quota: u64, budget: &mut Budget) -> Result<Progress> {
        let Self { ahead, behind, met } = self;
        if ahead.layer().end < behind.layer().end {
            let progress = ahead.step(
                problem,
                |state| behind.store.frontier().contains(state),
                quota,
                budget,
            )?;
            if let Progress::Goal(id) = progress {
                *met = Some(twin::<P, V>(&behind.store, &ahead.store, id)?);
            }
            return Ok(progress);
        }
        let progress =
            behind.step(problem, |state| ahead.store.frontier().contains(state), quota, budget)?;
        let Progress::Goal(id) = progress else { return Ok(progress) };
        *met = Some(id);
        twin::<P, V>(&ahead.store, &behind.store, id).map(Progress::Goal)
    }

    fn path(&self, problem: &P, meeting: u64) -> Result<Path<P::State, P::Move>> {
        let (mut path, set) =
            (self.ahead.store.path(problem, meeting)?, self.ahead.store.frontier().set());
        if let Some(met) = self.met {
            let route = self.behind.store.route::<P, Backwards>(problem, met)?;
            follow(problem, set, &mut path, route.iter().rev().skip(1))?;
        }
        Ok(path)
    }
}

/// The number on `side` of state `id` of `other`, where the two met. It lies in the newest layer,
/// since they would otherwise have met a move earlier; so the first meeting is on a shortest path.
fn twin<P: Backward, V: VisitedSet<P::State>>(
    side: &Layers<P::State, P::Move, V>,
    other: &Layers<P::State, P::Move, V>,
    id: u64,
) -> Result<u64> {
    let (side, meeting) = (side.frontier(), &other.frontier().states()[id]);
    side.layer()
        .find(|&id| side.set().same(&side.states()[id], meeting))
        .ok_or_else(Error::unrepeatable)
}
