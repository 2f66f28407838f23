//! Finding the moves of a path again, where they are not stored.

use crate::control::{Error, Path, Result};
use crate::problem::{Direction, SearchProblem};
use crate::visited::VisitedSet;

/// Adds to `path` the cheapest move to a state that is the same as `target`; of equals, the first.
/// Under symmetry that state may differ from `target`, and it is the real one that is kept.
pub(crate) fn step_to<P: SearchProblem, C: PartialOrd>(
    problem: &P,
    set: &impl VisitedSet<P::State>,
    path: &mut Path<P::State, P::Move>,
    target: &P::State,
    cost: impl Fn(&P::State, &P::Move, &P::State) -> C,
) -> Result<()> {
    let mut best = None;
    problem.successors(path.end(), |step, next| {
        if set.same(&next, target) {
            let cost = cost(path.end(), &step, &next);
            if best.as_ref().is_none_or(|(least, _, _)| cost < *least) {
                best = Some((cost, step, next));
            }
        }
    });
    let (_, step, next) = best.ok_or_else(Error::unrepeatable)?;
    path.push(step, next)
}

/// The neighbour that a search by layers met in this place, asked for in the same way again.
pub(crate) fn nth_neighbour<P: SearchProblem, D: Direction<P>>(
    problem: &P,
    state: &P::State,
    last: Option<&P::Move>,
    ordinal: u64,
) -> Result<(Option<P::Move>, P::State)> {
    let (mut place, mut wanted) = (0, None);
    D::neighbours(
        problem,
        state,
        || last,
        |step, next| {
            if place == ordinal {
                wanted = Some((step, next));
            }
            place += 1;
        },
    );
    wanted.ok_or_else(Error::unrepeatable)
}
