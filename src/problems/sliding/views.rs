//! Choosing, for one board, the two views of the tables under which its search is smallest.
//!
//! A view is one partition of the tiles, on the board or on its mirror image. The visits under two pairs of views can
//! differ tenfold, and the ratio hardly changes from one iteration of IDA* to the next. So an early iteration, run under
//! each pair, tells which is best. The maximum of all views would spare more visits, but each view adds to their cost.

use super::automaton::Pruned;
use super::{PatternHeuristic, Tiles, Word};
use crate::{Budget, Heuristic, IdaStar, Outcome, Result, Stop};

/// The best pair must take this many visits for the comparison to count. A hundred times as many choose only 2% better.
const SAMPLE_VISITS: u64 = 5000;

/// Leaves the best pair in use. It gives up once a search ends for any other reason than its bound, since the board's own
/// search will then soon end in the same way.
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
            for pair in tables.view_pairs() {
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
