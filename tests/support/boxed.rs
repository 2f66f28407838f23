//! One problem type, one heuristic type and one dense strategy for many tests.
//!
//! A search is compiled once for each combination of these three types, and every closure has a type of its
//! own. Tests that agree on the types of their states, moves and costs share one copy if they box their closures.

use state_space_search::visited::{FnIndexer, Indexed};
use state_space_search::{Backward, Bitset, Cost, Heuristic, Identity, SearchProblem, Weighted};

type Ask<'a, S, R> = Box<dyn Fn(&S) -> R + Sync + 'a>;
type Successors<'a, S, M> = Box<dyn Fn(&S, &mut dyn FnMut(M, S)) + Sync + 'a>;
type Predecessors<'a, S> = Box<dyn Fn(&S, &mut dyn FnMut(S)) + Sync + 'a>;
type Price<'a, S, M, C> = Box<dyn Fn(&S, &M, &S) -> C + Sync + 'a>;

/// A problem of boxed closures, whose methods are named as those of `FnProblem` are. A test of the optional
/// methods of `SearchProblem` needs that type instead.
///
/// Pass it to a search by reference, since `Boxed` and `&Boxed` would be two types.
pub struct Boxed<'a, S = u64, M = u64, C = u32> {
    successors: Successors<'a, S, M>,
    is_goal: Ask<'a, S, bool>,
    cost: Price<'a, S, M, C>,
    goals: Vec<S>,
    predecessors: Option<Predecessors<'a, S>>,
    is_reversible: bool,
    name: &'a str,
}

impl<'a, S, M> Boxed<'a, S, M> {
    /// A problem in which every move costs 1.
    pub fn new(
        successors: impl Fn(&S, &mut dyn FnMut(M, S)) + Sync + 'a,
        is_goal: impl Fn(&S) -> bool + Sync + 'a,
    ) -> Self {
        Self {
            successors: Box::new(successors),
            is_goal: Box::new(is_goal),
            cost: Box::new(|_, _, _| 1),
            goals: Vec::new(),
            predecessors: None,
            is_reversible: false,
            name: "boxed",
        }
    }
}

impl<'a, S, M, C> Boxed<'a, S, M, C> {
    pub fn weighted<K>(self, cost: impl Fn(&S, &M, &S) -> K + Sync + 'a) -> Boxed<'a, S, M, K> {
        Boxed {
            successors: self.successors,
            is_goal: self.is_goal,
            cost: Box::new(cost),
            goals: self.goals,
            predecessors: self.predecessors,
            is_reversible: self.is_reversible,
            name: self.name,
        }
    }

    pub fn backward(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: impl Fn(&S, &mut dyn FnMut(S)) + Sync + 'a,
    ) -> Self {
        Self { goals: Vec::from_iter(goals), predecessors: Some(Box::new(predecessors)), ..self }
    }

    pub fn reversible_to(self, goals: impl IntoIterator<Item = S>) -> Self {
        Self { goals: Vec::from_iter(goals), is_reversible: true, ..self }
    }

    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }
}

impl<S: Clone, M, C> SearchProblem for Boxed<'_, S, M, C> {
    type State = S;
    type Move = M;

    fn successors(&self, state: &S, mut emit: impl FnMut(M, S)) {
        (self.successors)(state, &mut emit);
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }
}

impl<S: Clone, M, C: Cost> Weighted for Boxed<'_, S, M, C> {
    type Cost = C;

    fn cost(&self, from: &S, step: &M, to: &S) -> C {
        (self.cost)(from, step, to)
    }
}

impl<S: Clone, M, C> Backward for Boxed<'_, S, M, C> {
    fn goals(&self) -> impl IntoIterator<Item = S> {
        assert!(self.is_reversible || self.predecessors.is_some(), "the test gave no goals");
        self.goals.iter().cloned()
    }

    fn predecessors(&self, state: &S, mut emit: impl FnMut(S)) {
        match &self.predecessors {
            Some(predecessors) => predecessors(state, &mut emit),
            None => (self.successors)(state, &mut |_, other| emit(other)),
        }
    }
}

impl<S, M, C> Identity for Boxed<'_, S, M, C> {
    fn identity(&self) -> String {
        self.name.into()
    }
}

/// A heuristic of a boxed closure, which answers `None` for a dead end. Pass it by reference too.
pub struct Estimate<'a, S = u64, C = u32>(Ask<'a, S, Option<C>>);

impl<'a, S, C> Estimate<'a, S, C> {
    pub fn new(estimate: impl Fn(&S) -> Option<C> + Sync + 'a) -> Self {
        Self(Box::new(estimate))
    }
}

impl<S, M, C: Cost> Heuristic<S, M, C> for Estimate<'_, S, C> {
    type Memo = Option<C>;

    fn evaluate(&self, state: &S) -> Option<C> {
        (self.0)(state)
    }

    fn estimate(&self, memo: &Option<C>) -> C {
        memo.unwrap_or(C::ZERO)
    }

    fn is_dead_end(&self, memo: &Option<C>) -> bool {
        memo.is_none()
    }
}

/// A dense strategy whose index is a function pointer, so that all such strategies are one type.
pub type Numbered<S> = Indexed<FnIndexer<fn(&S) -> u64>>;

/// The dense strategy for states that are their own indices, below `bound`.
pub fn numbered(bound: u64) -> Numbered<u64> {
    Bitset::by(bound, |&n| n)
}
