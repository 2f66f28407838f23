//! A problem made of two closures.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::{Backward, SearchProblem};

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
pub struct FnProblem<S, M, F, G, B = ()> {
    successors: F,
    is_goal: G,
    /// For [`Backward`], once given.
    predecessors: B,
    goals: Vec<S>,
    is_reversible: bool,
    types: PhantomData<fn() -> M>,
}

impl<S, M, F, G> FnProblem<S, M, F, G>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
{
    /// `successors` gets a state, and a function to call with each move and the state it leads to.
    pub fn new(successors: F, is_goal: G) -> Self {
        Self {
            successors,
            is_goal,
            predecessors: (),
            goals: Vec::new(),
            is_reversible: false,
            types: PhantomData,
        }
    }

    /// Makes the problem [`Backward`], with its list of goals and a closure that reports each state
    /// with a move to the one it is given.
    pub fn backward<B>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: B,
    ) -> FnProblem<S, M, F, G, B>
    where
        B: Fn(&S, &mut dyn FnMut(S)),
    {
        let Self { successors, is_goal, is_reversible, types, .. } = self;
        FnProblem {
            successors,
            is_goal,
            predecessors,
            goals: goals.into_iter().collect(),
            is_reversible,
            types,
        }
    }
}

impl<S, M, F, G, B> FnProblem<S, M, F, G, B> {
    /// Declares that every move can be undone; see [`SearchProblem::is_reversible`].
    #[must_use]
    pub fn reversible(self) -> Self {
        Self { is_reversible: true, ..self }
    }
}

impl<S: Clone, M, F, G, B> SearchProblem for FnProblem<S, M, F, G, B>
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

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }
}

impl<S: Clone, M, F, G, B> Backward for FnProblem<S, M, F, G, B>
where
    Self: SearchProblem<State = S>,
    B: Fn(&S, &mut dyn FnMut(S)),
{
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.goals.iter().cloned()
    }

    #[inline(always)]
    fn predecessors(&self, state: &S, mut emit: impl FnMut(S)) {
        (self.predecessors)(state, &mut emit);
    }
}

impl<S: Clone, M, F: Clone, G: Clone, B: Clone> Clone for FnProblem<S, M, F, G, B> {
    fn clone(&self) -> Self {
        let (successors, is_goal) = (self.successors.clone(), self.is_goal.clone());
        Self {
            successors,
            is_goal,
            predecessors: self.predecessors.clone(),
            goals: self.goals.clone(),
            ..*self
        }
    }
}

impl<S, M, F, G, B> fmt::Debug for FnProblem<S, M, F, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnProblem").finish_non_exhaustive()
    }
}
