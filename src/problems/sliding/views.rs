//! Choosing, for one board, the two views of the tables under which its search is smallest.
//!
//! A view is one partition of the tiles, on the board or on its mirror image. The visits under two pairs of views can
//! differ tenfold, and the ratio hardly changes from one iteration of IDA* to the next. So an early iteration, run under
//! each pair, tells which is best. The maximum of all views would spare more visits, but each view adds to their cost.

use super::automaton::Pruned;
use super::{PatternHeuristic, Tiles, Word};
use crate::{Budget, Heuristic, IdaStar, Outcome, Result, Stop};

/// The best pair must take this many visits for the comparison to count. Larger samples choose hardly better.
const SAMPLE_VISITS: u64 = 5000;

/// Leaves the best pair in use. It gives up if the best pair's search finds the goal or meets a limit, since the
/// board's own search will then soon do the same.
pub(super) fn choose_views<W: Word>(
    puzzle: Pruned<'_, W>,
    tables: &mut PatternHeuristic,
    start: Tiles<W>,
    budget: &mut Budget,
) -> Result<()> {
    let mut pairs = tables.view_pairs();
    let (Some(mut best), Some(_)) = (pairs.next(), pairs.next()) else { return Ok(()) };
    tables.use_views(best);
    let mut bound = Heuristic::<Tiles<W>, _, _>::estimate(tables, &tables.evaluate(&start));
    let mut visits = |tables: &PatternHeuristic, bound, most: u64| {
        let limits = budget.remaining().states(most.min(budget.states_left()));
        let report =
            IdaStar::new(puzzle).heuristic(tables).max_cost(bound).limits(limits).solve(start)?;
        budget.add_stats(&report.stats);
        Result::<_>::Ok(
            (report.outcome == Outcome::Stopped(Stop::Cost)).then_some(report.stats.stored),
        )
    };
    while let Some(mut least) = visits(tables, bound, u64::MAX)? {
        if least >= SAMPLE_VISITS {
            for pair in tables.view_pairs().filter(move |&pair| pair != best) {
                tables.use_views(pair);
                if let Some(fewer) = visits(tables, bound, least)? {
                    (best, least) = (pair, fewer);
                }
            }
            tables.use_views(best);
            if least >= SAMPLE_VISITS {
                break;
            }
        }
        // Every solution has the parity of the estimate.
        bound += 2;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::automaton::Automaton;
    use super::super::{Patterns, SlidingBoard, SlidingPuzzle};
    use super::*;
    use crate::Limits;

    #[test]
    fn every_pair_finds_the_path_and_the_chosen_ones_need_nearly_the_fewest_visits() {
        let goal = SlidingBoard::solved("3x4".parse().unwrap()).unwrap();
        let (puzzle, budget) =
            (SlidingPuzzle::new(&goal).unwrap(), &mut Budget::new(&Limits::new()));
        let (plan, automaton) =
            (Patterns::new(&goal, 3).plan, Automaton::new(&puzzle, 1, budget).unwrap());
        let [one_partition, mut tables] =
            [(); 2].map(|()| plan.build(budget, &mut |_| {}).unwrap());
        for groups in [
            [0x007, 0x0C8, 0x130, 0x600],
            [0x111, 0x222, 0x444, 0x088],
            [0x013, 0x08C, 0x260, 0x500],
        ] {
            plan.add_partition(&mut tables, groups.into(), budget, &mut |_| {}).unwrap();
        }
        let (mut first, mut chosen, mut fewest) = (0, 0, 0);
        for seed in 0..12 {
            let start = puzzle.state(&SlidingBoard::random(&goal, seed)).unwrap();
            let solve = |tables: &PatternHeuristic| {
                IdaStar::new(&puzzle).heuristic(tables).solve(start).unwrap()
            };
            let plain = solve(&one_partition);
            let visits = tables.view_pairs().map(|pair| {
                tables.use_views(pair);
                let report = solve(&tables);
                assert_eq!(report.outcome, plain.outcome);
                report.stats.stored
            });
            let visits = alloc::vec::Vec::from_iter(visits);
            choose_views(Pruned(&puzzle, &automaton), &mut tables, start, budget).unwrap();
            chosen += solve(&tables).stats.stored;
            (first, fewest) = (first + visits[0], fewest + visits.iter().min().unwrap());
        }
        assert!(chosen * 10 < fewest * 11 && chosen * 10 < first * 8, "{first} {chosen} {fewest}");
    }
}
