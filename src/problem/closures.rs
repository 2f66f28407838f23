//! A problem made of closures.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::{Backward, Cost, Identity, SearchProblem, Weighted};

/// A [`SearchProblem`] made of closures, for when [`bfs`](crate::bfs) is not enough: limits,
/// another strategy, a census. Its methods add costs, predecessors and a name.
///
/// The closures are `Fn`, since threads may share them. With no start to infer it from, the first
/// one names the type of the state.
///
/// ```
/// use state_space_search::{Bfs, Bitset, Dijkstra, FnProblem, Outcome};
///
/// let clock = FnProblem::new(
///     |&hour: &u64, go| [1, 5].into_iter().for_each(|hours| go(hours, (hour + hours) % 12)),
///     |&hour| hour == 3,
/// );
/// let report = Bfs::new(&clock).visited(Bitset::by(12, |&hour| hour)).distance(0)?;
/// assert_eq!(report.outcome, Outcome::Found(3));
///
/// let priced = clock.weighted(|_, &hours, _| if hours == 1 { 2.0 } else { 0.5 });
/// assert_eq!(Dijkstra::new(priced).solve(0)?.into_result()?.map(|path| path.cost()), Some(1.5));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub struct FnProblem<S, M, F, G, W = (), B = (), N = ()> {
    rules: Rules<S, M, F, G>,
    /// Each of these is `()` until it is given.
    cost: W,
    predecessors: B,
    name: N,
}

struct Rules<S, M, F, G> {
    successors: F,
    is_goal: G,
    goals: Vec<S>,
    is_reversible: bool,
    moves: PhantomData<fn() -> M>,
}

impl<S, M, F, G> FnProblem<S, M, F, G>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
{
    /// `successors` gets a state, and a function to call with each move and the state it leads to.
    pub fn new(successors: F, is_goal: G) -> Self {
        let rules = Rules {
            successors,
            is_goal,
            goals: Vec::new(),
            is_reversible: false,
            moves: PhantomData,
        };
        Self { rules, cost: (), predecessors: (), name: () }
    }
}

impl<S, M, F, G, W, B, N> FnProblem<S, M, F, G, W, B, N> {
    /// Declares that every move can be undone; see [`SearchProblem::is_reversible`].
    #[must_use]
    pub fn reversible(mut self) -> Self {
        self.rules.is_reversible = true;
        self
    }

    /// Makes the problem [`Weighted`]: `cost` gets a state, a move from it and the state that leads to.
    pub fn weighted<C: Cost, X: Fn(&S, &M, &S) -> C>(
        self,
        cost: X,
    ) -> FnProblem<S, M, F, G, X, B, N> {
        FnProblem { cost, rules: self.rules, predecessors: self.predecessors, name: self.name }
    }

    /// Makes the problem [`Backward`], with its list of goals and a closure that reports each state
    /// with a move to the one it is given.
    pub fn backward<X: Fn(&S, &mut dyn FnMut(S))>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: X,
    ) -> FnProblem<S, M, F, G, W, X, N> {
        let rules = Rules { goals: goals.into_iter().collect(), ..self.rules };
        FnProblem { rules, predecessors, cost: self.cost, name: self.name }
    }

    /// Gives the problem an [`Identity`], for table files and clusters.
    pub fn named(self, name: impl Into<String>) -> FnProblem<S, M, F, G, W, B, String> {
        FnProblem {
            name: name.into(),
            rules: self.rules,
            cost: self.cost,
            predecessors: self.predecessors,
        }
    }
}

impl<S: Clone, M, F, G, W, B, N> SearchProblem for FnProblem<S, M, F, G, W, B, N>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
{
    type State = S;
    type Move = M;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(M, S)) {
        (self.rules.successors)(state, &mut emit);
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> bool {
        (self.rules.is_goal)(state)
    }

    fn is_reversible(&self) -> bool {
        self.rules.is_reversible
    }
}

#[diagnostic::do_not_recommend]
impl<S, M, C: Cost, F, G, W: Fn(&S, &M, &S) -> C, B, N> Weighted for FnProblem<S, M, F, G, W, B, N>
where
    Self: SearchProblem<State = S, Move = M>,
{
    type Cost = C;

    #[inline(always)]
    fn cost(&self, from: &S, step: &M, to: &S) -> C {
        (self.cost)(from, step, to)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Clone, M, F, G, W, B: Fn(&S, &mut dyn FnMut(S)), N> Backward
    for FnProblem<S, M, F, G, W, B, N>
where
    Self: SearchProblem<State = S>,
{
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.rules.goals.iter().cloned()
    }

    #[inline(always)]
    fn predecessors(&self, state: &S, mut emit: impl FnMut(S)) {
        (self.predecessors)(state, &mut emit);
    }
}

impl<S, M, F, G, W, B> Identity for FnProblem<S, M, F, G, W, B, String> {
    fn identity(&self) -> String {
        self.name.clone()
    }
}

impl<S: Clone, M, F: Clone, G: Clone, W: Clone, B: Clone, N: Clone> Clone
    for FnProblem<S, M, F, G, W, B, N>
{
    fn clone(&self) -> Self {
        let Rules { successors, is_goal, goals, .. } = &self.rules;
        let rules = Rules {
            successors: successors.clone(),
            is_goal: is_goal.clone(),
            goals: goals.clone(),
            ..self.rules
        };
        Self {
            rules,
            cost: self.cost.clone(),
            predecessors: self.predecessors.clone(),
            name: self.name.clone(),
        }
    }
}

impl<S, M, F, G, W, B, N> fmt::Debug for FnProblem<S, M, F, G, W, B, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnProblem").finish_non_exhaustive()
    }
}
