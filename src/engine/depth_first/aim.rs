//! What a depth-first search is after.

use super::PathStack;
use crate::control::{Budget, Result};

/// What follows the visit of a state.
pub(crate) enum Visit {
    /// The search pauses, and gives the path to the state.
    Goal,
    Expand,
    /// Nothing that the state leads to is of use.
    Prune,
}

/// [`FirstGoal`], or the best score, which an [`Incumbent`](super::Incumbent) keeps. A `Memo` is what the
/// heuristic knows of a state. The defaults are those of a search that tells states apart only by its set.
pub(crate) trait Aim<S, M, Memo> {
    /// Whether one state can be better than another that the set calls the same.
    const HAS_SCORES: bool = false;

    /// Called for a state that has just become the end of `path`, at `depth`.
    fn visit(
        &mut self,
        at: (&mut PathStack<S, M>, usize),
        memo: &Memo,
        is_goal: impl FnOnce(&S) -> bool,
        budget: &Budget,
    ) -> Result<Visit>;

    /// Fails if the memo of a state is not valid, or contradicts that of its parent.
    #[inline(always)]
    fn check(&self, _: &Memo, _parent: Option<&Memo>) -> Result<()> {
        Ok(())
    }

    /// Whether the state, or one that it leads to, could be of use. Once that is false, it stays so.
    #[inline(always)]
    fn wants(&self, _: &Memo) -> bool {
        true
    }

    /// Tells that the [`Bound`](super::Bound) has left out a state that is wanted.
    #[inline(always)]
    fn note_cut(&mut self, _: &Memo) {}

    /// Whether a state is better than an `earlier` one on its path, which the set calls the same.
    #[inline(always)]
    fn beats(&self, _: &Memo, _earlier: impl FnOnce() -> Memo) -> bool {
        false
    }

    /// Whether a state is better than the last that was entered with this slot of the set, which may be on its path.
    #[inline(always)]
    fn beats_slot(&self, _: &Memo, _slot: u64, _is_on_path: impl FnOnce() -> bool) -> bool {
        false
    }

    /// Tells that a state with this slot of the set is entered.
    #[inline(always)]
    fn note_slot(&mut self, _: &Memo, _slot: u64, _: &mut Budget) -> Result<()> {
        Ok(())
    }
}

/// The aim of DFS and IDA*.
pub(crate) struct FirstGoal;

impl<S, M, Memo> Aim<S, M, Memo> for FirstGoal {
    #[inline(always)]
    fn visit(
        &mut self,
        (path, depth): (&mut PathStack<S, M>, usize),
        _: &Memo,
        is_goal: impl FnOnce(&S) -> bool,
        _: &Budget,
    ) -> Result<Visit> {
        Ok(if is_goal(path.at(depth).0) { Visit::Goal } else { Visit::Expand })
    }
}
