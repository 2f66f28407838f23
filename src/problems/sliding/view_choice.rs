//! Choosing, for one board, the views of the tables under which its search is smallest.
//!
//! A view is one partition of the tiles, on the board or on its mirror image. The visits under two pairs of views can
//! differ tenfold, and the ratio hardly changes from one iteration of IDA* to the next. So an early iteration, run under
//! each pair, tells which is best, and then which third view adds most to it.

use alloc::vec::Vec;

use super::automaton::Pruned;
use super::patterns::{View, Views};
use super::{Tiles, Word};
use crate::{Budget, Heuristic, IdaStar, Outcome, Result, Stop};

/// A third view spares up to a third of the visits. A fourth costs more time than it spares.
const VIEWS: usize = 3;

/// The best pair must take this many visits for the comparison to count. Larger samples choose hardly better.
const SAMPLE_VISITS: u64 = 5000;

/// The best of `views`. It settles for the best so far if their search finds the goal or meets a limit, since the
/// board's own search will then soon do the same.
pub(super) fn choose_views<W: Word>(
    puzzle: Pruned<'_, W>,
    views: &[View],
    start: Tiles<W>,
    budget: &mut Budget,
) -> Result<Views<VIEWS>> {
    let (shape, all) = (puzzle.0.shape(), 0..views.len());
    if views.len() <= VIEWS {
        return Ok(Views::new(shape, views));
    }
    let chosen =
        |numbers: &[usize]| Views::new(shape, numbers.iter().map(|&number| &views[number]));
    let (mut best, first) = (Vec::from([0, 1]), chosen(&[0, 1]));
    let mut bound = Heuristic::<Tiles<W>, _, _>::estimate(&first, &first.evaluate(&start));
    let mut visits = |numbers: &[usize], bound, most: u64| {
        let limits = budget.remaining().states(most.min(budget.states_left()));
        let search = IdaStar::new(puzzle).heuristic(chosen(numbers)).max_cost(bound);
        let report = search.limits(limits).solve(start)?;
        budget.add_stats(&report.stats);
        Result::<_>::Ok(
            (report.outcome == Outcome::Stopped(Stop::Cost)).then_some(report.stats.stored),
        )
    };
    while let Some(mut least) = visits(&best, bound, u64::MAX)? {
        let mut race = |best: &mut Vec<usize>, least: &mut u64, rivals: Vec<Vec<usize>>| {
            for rival in rivals {
                if let Some(fewer) = visits(&rival, bound, *least)? {
                    (*best, *least) = (rival, fewer);
                }
            }
            Result::<_>::Ok(())
        };
        if least >= SAMPLE_VISITS {
            let pairs = all.clone().flat_map(|b| (0..b).map(move |a| Vec::from([a, b])));
            let rivals = pairs.filter(|pair| *pair != best).collect();
            race(&mut best, &mut least, rivals)?;
        }
        if least >= SAMPLE_VISITS {
            let thirds = all.filter(|third| !best.contains(third));
            let rivals = thirds.map(|third| Vec::from([best[0], best[1], third])).collect();
            race(&mut best, &mut least, rivals)?;
            break;
        }
        // Every solution has the parity of the estimate.
        bound += 2;
    }
    Ok(chosen(&best))
}

#[cfg(test)]
mod tests {
    use super::super::automaton::Automaton;
    use super::super::{Patterns, SlidingBoard, SlidingPuzzle};
    use super::*;
    use crate::Limits;

    #[test]
    fn every_choice_finds_the_path_and_the_chosen_ones_need_nearly_the_fewest_visits() {
        let goal = SlidingBoard::solved("3x4".parse().unwrap()).unwrap();
        let (puzzle, budget) =
            (SlidingPuzzle::new(&goal).unwrap(), &mut Budget::new(&Limits::new()));
        let (plan, automaton) =
            (Patterns::new(&goal, 3).plan, Automaton::new(&puzzle, 1, budget).unwrap());
        let [one_partition, mut tables] =
            [(); 2].map(|()| plan.build(budget, &mut |_| {}).unwrap());
        // The first two scatter their tiles, so the first three views are a poor choice.
        for groups in [
            [0x421, 0x142, 0x284, 0x018],
            [0x209, 0x412, 0x0A4, 0x140],
            [0x007, 0x0C8, 0x130, 0x600],
            [0x013, 0x08C, 0x260, 0x500],
        ] {
            plan.add_partition(&mut tables, groups.into(), budget, &mut |_| {}).unwrap();
        }
        let (mut first, mut chosen, mut fewest) = (0, 0, 0);
        let boards = (0..).map(|seed| {
            let start = puzzle.state(&SlidingBoard::random(&goal, seed)).unwrap();
            (start, IdaStar::new(&puzzle).heuristic(&one_partition).solve(start).unwrap())
        });
        // Easier boards are solved before there is a sample.
        for (start, plain) in
            boards.filter(|(_, plain)| plain.stats.stored > 15 * SAMPLE_VISITS).take(3)
        {
            let solve =
                |views: Views<VIEWS>| IdaStar::new(&puzzle).heuristic(views).solve(start).unwrap();
            let count = tables.views.len();
            let triples =
                (0..count).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
            let visits = triples.map(|numbers| {
                let report = solve(Views::new(goal.shape(), numbers.map(|at| &tables.views[at])));
                assert_eq!(report.outcome, plain.outcome);
                report.stats.stored
            });
            let visits = Vec::from_iter(visits);
            let views = choose_views(Pruned(&puzzle, &automaton), &tables.views, start, budget);
            chosen += solve(views.unwrap()).stats.stored;
            (first, fewest) = (first + visits[0], fewest + visits.iter().min().unwrap());
        }
        assert!(chosen * 10 < fewest * 11 && chosen * 10 < first * 8, "{first} {chosen} {fewest}");
    }
}
