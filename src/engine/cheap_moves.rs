//! The search for a move that is too cheap for a heuristic which counts moves.

use crate::control::{Budget, Limits, Outcome, Result, Stop};
use crate::engine::best_first::{BestFirst, LeastTotal, Query};
use crate::engine::nodes::IdLookup;
use crate::heuristic::{Heuristic, Unit};
use crate::problem::{Cost, Weighted};
use crate::visited::VisitedSet;

/// They take about a millisecond. No number would be enough for every space, short of a search with no heuristic.
const CHECKED_STATES: u64 = 10_000;

/// No estimate, under which a cheap move is an error all the same.
struct NoMoves;

impl<S, M, C: Cost> Heuristic<S, M, C> for NoMoves {
    type Memo = ();
    const UNIT: Unit = Unit::Moves;

    fn evaluate(&self, _: &S) {}

    fn estimate(&self, (): &()) -> C {
        C::ZERO
    }
}

/// The cost below which `outcome` claims that there is no path.
#[inline]
pub(crate) fn claimed_cost<T, C>(
    outcome: &Outcome<T>,
    cost: impl FnOnce(&T) -> C,
    max_cost: Option<C>,
) -> Option<C> {
    match outcome {
        Outcome::Found(answer) => Some(cost(answer)),
        Outcome::Stopped(Stop::Cost) => max_cost,
        _ => None,
    }
}

/// The check that [`Unit::Moves`] describes, for a search that has found no path below `cost`. It ends at any
/// limit but that on states, and its work does not show in the statistics.
#[inline]
pub(crate) fn check_cheap_moves<
    'a,
    P: Weighted<State: 'a>,
    H: Heuristic<P::State, P::Move, P::Cost>,
    V: VisitedSet<P::State>,
>(
    (problem, _, new_set): (&P, &H, impl FnOnce(&P) -> Result<V>),
    starts: impl Iterator<Item = &'a P::State>,
    cost: P::Cost,
    budget: &Budget,
) -> Result<()> {
    if const { matches!(H::UNIT, Unit::Cost) } || problem.least_cost() >= P::Cost::from_moves(1) {
        return Ok(());
    }
    let budget =
        &mut Budget::new(&Limits { depth: None, ..budget.remaining().states(CHECKED_STATES) });
    let mut engine =
        BestFirst::<P, _, (), true>::new(IdLookup::new(new_set(problem)?, budget), Some(cost));
    let mut query =
        Query { problem, heuristic: &NoMoves, is_goal: |_: &_| false, priority: LeastTotal };
    let result = engine.seed(&mut query, starts.cloned().map(Ok), budget).and_then(|_| {
        while let Some((entry, _)) = engine.close_best(&query, budget)? {
            if !problem.is_goal(&engine.tree.nodes[entry.id as usize].state) {
                engine.expand(&query, entry, budget)?;
            }
        }
        Ok(())
    });
    result.or_else(|error| error.into_stop().map(drop))
}
