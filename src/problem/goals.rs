//! The checks before a search against the moves.

use super::Backward;
use crate::control::{Error, Result};

const NO_PREDECESSORS: &str = "the problem has no `predecessors`: implement that method, or if every move can be \
                               undone, return `true` from `is_reversible`";

/// The goals, as the starts of a search against the moves. An item is an error if it is no goal, or if the
/// problem has left out `predecessors`.
pub(crate) fn checked_goals<P: Backward>(problem: &P) -> impl Iterator<Item = Result<P::State>> {
    problem.goals().into_iter().enumerate().map(|(count, goal)| {
        if !problem.is_goal(&goal) {
            return Err(no_goal(count));
        }
        if count == 0 && !problem.is_reversible() {
            probe(&mut || problem.predecessors(&goal, drop))?;
        }
        Ok(goal)
    })
}

#[cold]
pub(crate) fn unlisted_goal() -> Error {
    Error::invalid_problem(
        "the search has met a goal that `goals` does not list; `Checker::predecessors` names it",
    )
}

#[cold]
fn no_goal(count: usize) -> Error {
    Error::invalid_problem(alloc::format!(
        "a listed goal is no goal: `is_goal` denies item {count} of the list, counted from 0"
    ))
}

#[cfg(feature = "std")]
std::thread_local! {
    /// Whether [`probe`] is running and has not yet reached the default of `predecessors`. That method returns
    /// nothing and may lie behind any wrapper, so this is its only way to answer.
    static IS_PROBING: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Fails if `ask` reaches the default of `predecessors`.
#[cfg(feature = "std")]
fn probe(ask: &mut dyn FnMut()) -> Result<()> {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_PROBING.set(self.0);
        }
    }
    let _restore = Restore(IS_PROBING.replace(true));
    ask();
    if IS_PROBING.get() { Ok(()) } else { Err(Error::invalid_problem(NO_PREDECESSORS)) }
}

#[cfg(not(feature = "std"))]
fn probe(ask: &mut dyn FnMut()) -> Result<()> {
    ask();
    Ok(())
}

/// The default of `predecessors` in a problem that is not reversible.
#[cold]
pub(super) fn predecessors_are_missing() {
    #[cfg(feature = "std")]
    if IS_PROBING.replace(false) {
        return;
    }
    panic!("{NO_PREDECESSORS}");
}
