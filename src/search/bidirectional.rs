//! Breadth-first search from both ends.

use core::task::Poll;

use super::Solved;
use crate::builder::{debug, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::driver::Pause;
use crate::engine::layered::{ListLayers, Paths, SerialExpander, Sides};
use crate::engine::replay::GivenRoute;
use crate::memory::Spares;
use crate::problem::Backward;
use crate::visited::{Hashed, Strategy};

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
        let (problem, mut driver, mut sides) =
            (&self.problem, Driver::new(&self.limits), self.sides()?);
        self.spares.lend(|spares| sides.exchange(spares));
        driver.seed(|budget| sides.seed(problem, starts, budget));
        let report = loop {
            let observer = &mut self.observer;
            let end = driver.finish(observer, |quota, budget| sides.step(problem, quota, budget));
            match driver.report(end, |meeting| sides.path(problem, meeting)) {
                Err(error) if sides.is_astray(&error) => {
                    let sets = self.sets()?;
                    driver.restart(|budget| sides.reseed(problem, sets, budget));
                }
                report => break report,
            }
        };
        self.spares.keep(&driver.budget, |spares| sides.exchange(spares));
        report
    }

    /// Begins a search that is then run a little at a time, as [`Bfs::begin`](crate::Bfs::begin) does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<BidirectionalRun<P, V, O>>
    where
        V: Strategy<P>,
    {
        let (mut sides, spare_sets, mut driver) =
            (self.sides()?, Some(self.sets()?), Driver::new(&self.limits));
        driver.seed(|budget| sides.seed(&self.problem, starts, budget));
        driver.check_seeding()?;
        Ok(BidirectionalRun {
            problem: self.problem,
            observer: self.observer,
            sides,
            spare_sets,
            given: GivenRoute::none(),
            driver,
        })
    }

    fn sets(&self) -> Result<[V::Set; 2]>
    where
        V: Strategy<P>,
    {
        Ok([self.strategy.new_set(&self.problem)?, self.strategy.new_set(&self.problem)?])
    }

    fn sides(&self) -> Result<Sides<P, V::Set>>
    where
        V: Strategy<P>,
    {
        Ok(Sides::new(
            self.sets()?.map(|set| ListLayers::new(set, SerialExpander::new(), Paths::Recorded)),
        ))
    }
}

/// A bidirectional search in progress, from [`Bidirectional::begin`].
#[must_use]
pub struct BidirectionalRun<P: Backward, V: Strategy<P> = Hashed, O = fn(&Stats)> {
    problem: P,
    observer: O,
    sides: Sides<P, V::Set>,
    /// Empty sets, in case the search has to begin again.
    spare_sets: Option<[V::Set; 2]>,
    given: GivenRoute<P::State>,
    driver: Driver,
}

debug!(BidirectionalRun<P, V, O> {} where P: Backward, V: Strategy<P>);

impl<P: Backward, V: Strategy<P>, O: FnMut(&Stats)> BidirectionalRun<P, V, O> {
    run_methods!(Solved<P>);

    fn advance(&mut self, states: u64) -> Result<Poll<Solved<P>>> {
        let Self { problem, observer, sides, spare_sets, given, driver } = self;
        let step = |quota, budget: &mut _| sides.step(problem, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), observer, step) else {
            return Ok(Poll::Pending);
        };
        let path = |meeting| {
            given
                .again(problem, sides.set())
                .unwrap_or_else(|| given.keep(sides.path(problem, meeting)?))
        };
        match driver.report(end, path) {
            Err(error) if sides.is_astray(&error) => {
                let sets = spare_sets.take().ok_or(error)?;
                driver.restart(|budget| sides.reseed(problem, sets, budget));
                Ok(Poll::Pending)
            }
            report => report.map(Poll::Ready),
        }
    }
}
