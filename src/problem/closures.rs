//! A problem made of two closures.

use core::fmt;
use core::marker::PhantomData;

use super::SearchProblem;

/// A [`SearchProblem`] made of two closures, for when [`bfs`](crate::bfs) is not enough: limits,
/// another strategy, a census.
///
/// ```
/// use state_space_search::{Bfs, Bitset, FnProblem, Outcome};
///
/// let clock = FnProblem::new(|&hour: &u64, go| go("+5", (hour + 5) % 12), |&hour| hour == 1);
/// let report = Bfs::new(clock).visited(Bitset::by(12, |&hour| hour)).distance(0)?;
/// assert_eq!(report.outcome, Outcome::Found(5));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub struct FnProblem<S, M, F, G> {
    successors: F,
    is_goal: G,
    types: PhantomData<fn(&S) -> (M, S)>,
}

impl<S, M, F, G> FnProblem<S, M, F, G>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
{
    /// `successors` gets a state, and a function to call with each move and the state it leads to.
    pub fn new(successors: F, is_goal: G) -> Self {
        Self { successors, is_goal, types: PhantomData }
    }
}

impl<S: Clone, M, F, G> SearchProblem for FnProblem<S, M, F, G>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
{
    type State = S;
    type Move = M;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(M, S)) {
        (self.successors)(state, &mut emit);
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
}

impl<S, M, F: Clone, G: Clone> Clone for FnProblem<S, M, F, G> {
    fn clone(&self) -> Self {
        Self { successors: self.successors.clone(), is_goal: self.is_goal.clone(), types: PhantomData }
    }
}

impl<S, M, F, G> fmt::Debug for FnProblem<S, M, F, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnProblem").finish_non_exhaustive()
    }
}
