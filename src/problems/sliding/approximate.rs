//! The best solution that a [`Solver`] finds within its limits.

use super::large::LargePuzzle;
use super::line_by_line::line_by_line;
use super::{LinearConflict, Slide, SlidingBoard, SlidingPuzzle, Solver, TableProgress};
use crate::{
    Approximation, Beam, Budget, ErrorKind, Heuristic, Limits, Outcome, Report, Result, Stats,
    Stop, Weighted,
};

type Found = Approximation<SlidingBoard, Slide, u32>;

/// On a board of up to 16 cells, the beam gets this many states. They take it to within a few percent of
/// the fewest moves, and the rest of the time is better spent on a proof.
const STATES_BEFORE_PROOF: u64 = 100_000;

impl<O: FnMut(&Stats), B: FnMut(TableProgress)> Solver<O, B> {
    /// The shortest way from `board` to the goal that can be found within the [limits](Self::limits). Set
    /// one on time, since without any it goes on until it has a proof.
    ///
    /// It first solves the board a row or column at a time, which takes milliseconds even on 10x10. Then
    /// a [`Beam`] looks for shorter ways. On up to 16 cells it also tries [`solve`](Self::solve). The
    /// limits on depth and states bound only these later searches, and not the first solution.
    ///
    /// # Errors
    ///
    /// Those of [`solve`](Self::solve).
    ///
    /// ```
    /// use state_space_search::Limits;
    /// use state_space_search::problems::sliding::{SlidingBoard, Solver};
    ///
    /// let goal = SlidingBoard::solved("7x7".parse()?)?;
    /// let mut solver = Solver::new(&goal).limits(Limits::new().states(100_000));
    /// let found = solver.approximate(&SlidingBoard::random(&goal, 1))?.into_result()?.expect("it can be solved");
    /// assert!(*found.path.end() == goal && !found.is_optimal());
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn approximate(
        &mut self,
        board: &SlidingBoard,
    ) -> Result<Report<Approximation<SlidingBoard, Slide, u32>>> {
        let (mut budget, mut best) = (Budget::new(&self.plan.limits), None);
        match self.improve(board, &mut best, &mut budget) {
            Err(error) if best.is_none() || !matches!(error.kind(), ErrorKind::Stopped(_)) => {
                budget.report(Err(error))
            }
            _ => budget.report(Ok(best)),
        }
    }

    fn improve(
        &mut self,
        board: &SlidingBoard,
        best: &mut Option<Found>,
        budget: &mut Budget,
    ) -> Result<()> {
        let goal = self.plan.goal;
        board.check_shape(goal.shape())?;
        if board.why_unsolvable(&goal).is_some() {
            return Ok(());
        }
        let (large, wide, narrow) =
            (LargePuzzle::new(&goal), SlidingPuzzle::wide(&goal), SlidingPuzzle::new(&goal));
        let best = best.insert(Approximation::new(
            line_by_line(board, &goal, budget)?,
            large.evaluate(board).into(),
        ));
        let mut limits = budget.remaining();
        if narrow.is_ok() {
            limits = limits.states(STATES_BEFORE_PROOF.min(budget.states_left()));
        }
        let stats = match wide.state(board) {
            Ok(start) => self.run_beam(
                (&wide, &LinearConflict::new(&goal)),
                start,
                |tiles| tiles.unpack(goal.shape()),
                limits,
                best,
            ),
            Err(_) => self.run_beam((&large, &large), *board, |board| board, limits, best),
        };
        budget.add_stats(&stats?);
        if let (Ok(puzzle), false) = (narrow, best.is_optimal())
            && let Some(path) = self.escalate(&puzzle, board, budget)?
        {
            *best = Approximation::new(path, u32::MAX);
        }
        Ok(())
    }

    /// Looks for a shorter path than `best`, and raises its lower bound.
    fn run_beam<P: Weighted<State: Eq + core::hash::Hash, Move = Slide, Cost = u32>>(
        &mut self,
        (puzzle, heuristic): (&P, &impl Heuristic<P::State, Slide, u32>),
        start: P::State,
        unpack: impl Fn(P::State) -> SlidingBoard,
        limits: Limits,
        best: &mut Found,
    ) -> Result<Stats> {
        if best.is_optimal() {
            return Ok(Stats::default());
        }
        let beam = Beam::new(puzzle).heuristic(heuristic).max_cost(best.path.cost() - 1);
        let report = beam.limits(limits).observer(&mut self.observer).solve(start)?;
        match report.outcome {
            Outcome::Found(found) => {
                *best = Approximation::new(found.path.map_states(unpack), found.lower_bound)
            }
            Outcome::Stopped(Stop::Cost) | Outcome::Unreachable => {
                best.lower_bound = best.path.cost()
            }
            Outcome::Stopped(_) => {}
        }
        Ok(report.stats)
    }
}
