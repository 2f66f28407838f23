//! Breadth-first search from both ends.

use core::task::Poll;

use super::Solved;
use crate::builder::{Run, debug, finish, run_methods, setter};
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::driver::Pause;
use crate::engine::layered::Sides;
use crate::memory::bits::Bits;
use crate::problem::Backward;
use crate::visited::{Hashed, Strategy};

/// Bidirectional breadth-first search: a path with the fewest moves, found from the starts and the
/// goals at once. Where the layers grow steadily, it visits about the square root of the states
/// that [`Bfs`](crate::Bfs) does.
///
/// The side that has stored fewer states takes the next layer, and the search ends as soon as
/// either runs out. The limits apply to both sides together. Like `Bfs`, it searches once more if the
/// order of the successors or the predecessors changes. Meeting a goal that the problem does not list is an error.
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
    pub(crate) problem: P,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
    /// The tables of a dense strategy, kept for the next query.
    pub(crate) bits: [Bits; 2],
}

debug!(Bidirectional < P, V, O > { limits });

impl<P: Backward> Bidirectional<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self::with(problem, Hashed, Limits::new(), ignore)
    }
}

impl<P, V, O> Bidirectional<P, V, O> {
    pub(crate) fn with(problem: P, strategy: V, limits: Limits, observer: O) -> Self {
        Self { problem, strategy, limits, observer, bits: Default::default() }
    }
}

impl<P: Backward, V, O: FnMut(&Stats)> Bidirectional<P, V, O> {
    setter!(visited -> Bidirectional<P, W, O> { problem, limits, observer, bits });
    setter!(limits);
    setter!(observer -> Bidirectional<P, V, F> { problem, strategy, limits, bits });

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
        let (mut sides, mut driver) = self.seeded(starts)?;
        let report = finish(|states| self.advance(&mut sides, &mut driver, states));
        sides.swap_bits(&mut self.bits);
        report
    }

    /// Begins a search that is then run a little at a time, as [`Bfs::begin`](crate::Bfs::begin) does.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn begin(
        mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<BidirectionalRun<P, V, O>>
    where
        V: Strategy<P>,
    {
        let seeded = self.seeded(starts)?;
        Run::new(self, seeded).map(BidirectionalRun)
    }

    fn sets(&self) -> Result<[V::Set; 2]>
    where
        V: Strategy<P>,
    {
        Ok([self.strategy.new_set(&self.problem)?, self.strategy.new_set(&self.problem)?])
    }

    fn seeded(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Sides<P, V::Set>, Driver)>
    where
        V: Strategy<P>,
    {
        let mut driver = Driver::new(&self.limits);
        let mut sides = Sides::new(self.sets()?, &driver.budget);
        sides.swap_bits(&mut self.bits);
        driver.seed(|budget| sides.seed(&self.problem, starts, budget));
        Ok((sides, driver))
    }

    fn advance(
        &mut self,
        sides: &mut Sides<P, V::Set>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Solved<P>>>
    where
        V: Strategy<P>,
    {
        let problem = &self.problem;
        let step = |quota, budget: &mut _| sides.step(problem, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), &mut self.observer, step) else {
            return Ok(Poll::Pending);
        };
        match driver.report(end, |meeting| sides.path(problem, meeting)) {
            Err(error) if sides.blames_order(&error) => {
                let sets = self.sets()?;
                driver.restart(|budget| sides.reseed(problem, sets, budget));
                Ok(Poll::Pending)
            }
            report => report.map(Poll::Ready),
        }
    }
}

/// A bidirectional search in progress, from [`Bidirectional::begin`].
#[must_use]
pub struct BidirectionalRun<P: Backward, V: Strategy<P> = Hashed, O = fn(&Stats)>(
    Run<Bidirectional<P, V, O>, Sides<P, V::Set>>,
);

debug!(BidirectionalRun<P, V, O> {} where P: Backward, V: Strategy<P>);

impl<P: Backward, V: Strategy<P>, O: FnMut(&Stats)> BidirectionalRun<P, V, O> {
    run_methods!(Solved<P>);
}
