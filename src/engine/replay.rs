//! Finding the moves of a path again, where they are not stored.

use alloc::vec::Vec;

use super::CostedPath;
use crate::control::{Error, Path, Result};
use crate::memory::try_with_capacity;
use crate::problem::{Cost, Direction, SearchProblem, Weighted};

/// Whether two states count as one.
pub(crate) type Same<'a, S> = &'a dyn Fn(&S, &S) -> bool;

/// The cheapest move from `state` to one that is the same as `target`; of equals, the first. Under
/// symmetry the state that it leads to may differ from `target`, and is returned with it.
fn move_to<P: SearchProblem, C: PartialOrd>(
    problem: &P,
    same: Same<'_, P::State>,
    state: &P::State,
    target: &P::State,
    cost: impl Fn(&P::Move, &P::State) -> Option<C>,
) -> Result<(C, P::Move, P::State)> {
    let mut best = None;
    problem.successors(state, |step, next| {
        if same(&next, target)
            && let Some(cost) = cost(&step, &next)
            && best.as_ref().is_none_or(|(least, _, _)| cost < *least)
        {
            best = Some((cost, step, next));
        }
    });
    best.ok_or_else(Error::unrepeatable)
}

/// The path along `route` by the cheapest moves. Each state is replaced by the one that a real move
/// leads to.
pub(crate) fn priced<P: Weighted>(
    problem: &P,
    same: Same<'_, P::State>,
    mut route: Vec<P::State>,
) -> Result<CostedPath<P>> {
    let (mut moves, mut total) = (try_with_capacity(route.len() - 1)?, P::Cost::ZERO);
    for at in 0..route.len() - 1 {
        // The sums are compared, as in the search, since two prices can round to one sum.
        let cost = |step: &_, to: &_| total.checked_add(problem.cost(&route[at], step, to));
        let (sum, step, next) = move_to(problem, same, &route[at], &route[at + 1], cost)?;
        (total, route[at + 1]) = (sum, next);
        moves.push(step);
    }
    Ok(Path::from_parts(route, moves, total))
}

/// The path along `route` by the first move to each state in turn.
pub(crate) fn follow<P: SearchProblem>(
    problem: &P,
    same: Same<'_, P::State>,
    route: &[P::State],
) -> Result<Path<P::State, P::Move>> {
    let mut path = Path::new(route[0].clone())?;
    for target in &route[1..] {
        let ((), step, next) = move_to(problem, same, path.end(), target, |_, _| Some(()))?;
        path.push(step, next)?;
    }
    Ok(path)
}

/// The path from `start`, which is `distance` moves from a goal. `closer` gives a move to a state at the distance that
/// it is told.
pub(crate) fn descend<P: SearchProblem>(
    problem: &P,
    (start, distance): (&P::State, u64),
    closer: impl Fn(u64, &P::State) -> Result<(P::Move, P::State)>,
) -> Result<Path<P::State, P::Move>> {
    let mut path = Path::new(start.clone())?;
    for left in (0..distance).rev() {
        let (step, next) = closer(left, path.end())?;
        path.push(step, next)?;
    }
    if problem.is_goal(path.end()) {
        return Ok(path);
    }
    Err(Error::invalid_problem(
        "`is_goal` tells apart two states that count as one, under a key or because items are `unordered`",
    ))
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
