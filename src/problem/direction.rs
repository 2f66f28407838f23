//! Lets one engine run along the moves or against them.

use super::{Backward, SearchProblem};

/// Which way a search by layers goes.
pub trait Direction<P: SearchProblem> {
    /// Emits the neighbours of `state`, with their moves where those help the next expansion.
    /// `last` gives the move that led to `state`, if that is known.
    fn neighbours<'a>(
        problem: &P,
        state: &P::State,
        last: impl FnOnce() -> Option<&'a P::Move>,
        emit: impl FnMut(Option<P::Move>, P::State),
    ) where
        P::Move: 'a;

    /// Whether the neighbours are the successors.
    fn follows_moves(_: &P) -> bool {
        true
    }
}

pub(crate) enum Forwards {}
pub(crate) enum Backwards {}

impl<P: SearchProblem> Direction<P> for Forwards {
    #[inline(always)]
    fn neighbours<'a>(
        problem: &P,
        state: &P::State,
        last: impl FnOnce() -> Option<&'a P::Move>,
        mut emit: impl FnMut(Option<P::Move>, P::State),
    ) where
        P::Move: 'a,
    {
        match last() {
            Some(last) if const { P::HINTS.uses_last_move } => problem.successors_pruned(
                state,
                last,
                #[inline(always)]
                |step, next| emit(Some(step), next),
            ),
            _ => problem.successors(
                state,
                #[inline(always)]
                |step, next| emit(Some(step), next),
            ),
        }
    }
}

impl<P: Backward> Direction<P> for Backwards {
    #[inline(always)]
    fn neighbours<'a>(
        problem: &P,
        state: &P::State,
        last: impl FnOnce() -> Option<&'a P::Move>,
        mut emit: impl FnMut(Option<P::Move>, P::State),
    ) where
        P::Move: 'a,
    {
        // The two directions agree then, and forwards moves can be pruned.
        if problem.is_reversible() {
            Forwards::neighbours(problem, state, last, emit);
        } else {
            problem.predecessors(state, |previous| emit(None, previous));
        }
    }

    fn follows_moves(problem: &P) -> bool {
        problem.is_reversible()
    }
}

/// The successors of `state`, less those that its `last` move makes pointless. Unlike [`Forwards`], this
/// suits a search that does not meet the states layer by layer.
#[inline(always)]
pub(crate) fn successors_of<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    last: Option<&P::Move>,
    emit: impl FnMut(P::Move, P::State),
) {
    match last {
        Some(last) if const { P::HINTS.uses_last_move } => {
            problem.successors_after(state, last, emit)
        }
        _ => problem.successors(state, emit),
    }
}
