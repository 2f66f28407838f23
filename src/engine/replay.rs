//! Finding the moves of a path again, where they are not stored.

use alloc::vec::Vec;

use super::CostedPath;
use crate::control::{Error, Path, Result};
use crate::memory::{try_to_vec, try_with_capacity};
use crate::problem::{Cost, Direction, SearchProblem, Weighted};
use crate::visited::VisitedSet;

/// The cheapest move from `state` to one that is the same as `target`; of equals, the first. Under
/// symmetry the state that it leads to may differ from `target`, and is returned with it.
fn move_to<P: SearchProblem, C: PartialOrd>(
    problem: &P,
    set: &impl VisitedSet<P::State>,
    state: &P::State,
    target: &P::State,
    cost: impl Fn(&P::Move, &P::State) -> C,
) -> Result<(C, P::Move, P::State)> {
    let mut best = None;
    problem.successors(state, |step, next| {
        if set.same(&next, target) {
            let cost = cost(&step, &next);
            if best.as_ref().is_none_or(|(least, _, _)| cost < *least) {
                best = Some((cost, step, next));
            }
        }
    });
    best.ok_or_else(Error::unrepeatable)
}

/// The path along `route` by the cheapest moves. Each state is replaced by the one that a real move
/// leads to.
pub(crate) fn priced<P: Weighted>(
    problem: &P,
    set: &impl VisitedSet<P::State>,
    mut route: Vec<P::State>,
) -> Result<CostedPath<P>> {
    let (mut moves, mut total) = (try_with_capacity(route.len() - 1)?, P::Cost::ZERO);
    for at in 0..route.len() - 1 {
        let cost = |step: &_, to: &_| problem.cost(&route[at], step, to);
        let (price, step, next) = move_to(problem, set, &route[at], &route[at + 1], cost)?;
        total = total.checked_add(price).ok_or_else(Error::cost_overflow)?;
        route[at + 1] = next;
        moves.push(step);
    }
    Ok(Path::from_parts(route, moves, total))
}

/// Extends `path` by the first move to each of `targets` in turn.
pub(crate) fn follow<'a, P: SearchProblem<State: 'a>>(
    problem: &P,
    set: &impl VisitedSet<P::State>,
    path: &mut Path<P::State, P::Move>,
    targets: impl IntoIterator<Item = &'a P::State>,
) -> Result<()> {
    targets.into_iter().try_for_each(|target| {
        let ((), step, next) = move_to(problem, set, path.end(), target, |_, _| ())?;
        path.push(step, next)
    })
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

/// The states of the path that a run has given. Unlike its log, they lead to that path again whatever
/// the order of the successors.
pub(crate) struct GivenRoute<S>(Vec<S>);

impl<S: Clone> GivenRoute<S> {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    pub fn keep<M>(&mut self, path: Path<S, M>) -> Result<Path<S, M>> {
        self.0 = try_to_vec(path.states())?;
        Ok(path)
    }

    /// The path that was kept, if one was.
    pub fn again<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        set: &impl VisitedSet<S>,
    ) -> Option<Result<Path<S, P::Move>>> {
        let (start, rest) = self.0.split_first()?;
        Some(
            Path::new(start.clone())
                .and_then(|mut path| follow(problem, set, &mut path, rest).map(|()| path)),
        )
    }
}
