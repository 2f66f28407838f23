//! A problem made of closures.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::hooks::{AutomatonHook, Hook, Hooks, MovesHook};
use super::{Backward, Cost, Hints, Identity, SearchProblem, Weighted};
use crate::control::Result;

/// A [`SearchProblem`] made of closures, which every search accepts. Its methods add costs,
/// predecessors and a name. Those that begin with `with_` give the optional method of that name.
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
pub struct FnProblem<S, M, F, G, W = (), B = (), N = (), H = Hooks> {
    rules: Rules<S, M, F, G>,
    /// Each of these is `()` until it is given.
    cost: W,
    predecessors: B,
    name: N,
    hooks: H,
}

/// In the place of the closure for predecessors, where those are the successors.
#[derive(Clone, Copy, Debug)]
pub struct Mirrored;

struct Rules<S, M, F, G> {
    successors: F,
    is_goal: G,
    goals: Vec<S>,
    is_reversible: bool,
    has_no_cheap_moves: bool,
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
            has_no_cheap_moves: false,
            moves: PhantomData,
        };
        Self { rules, cost: (), predecessors: (), name: (), hooks: Hooks::default() }
    }
}

impl<S, M, F, G, W, B, N, H> FnProblem<S, M, F, G, W, B, N, H> {
    /// Declares that every move can be undone; see [`SearchProblem::is_reversible`].
    #[must_use]
    pub fn reversible(mut self) -> Self {
        self.rules.is_reversible = true;
        self
    }

    /// Declares that every move costs at least 1; see [`Weighted::least_cost`].
    #[must_use]
    pub fn no_cheap_moves(mut self) -> Self {
        self.rules.has_no_cheap_moves = true;
        self
    }

    /// Makes the problem [`Weighted`]: `cost` gets a state, a move from it and the state that leads to.
    pub fn weighted<C: Cost, X: Fn(&S, &M, &S) -> C>(
        self,
        cost: X,
    ) -> FnProblem<S, M, F, G, X, B, N, H> {
        let Self { rules, predecessors, name, hooks, .. } = self;
        FnProblem { rules, cost, predecessors, name, hooks }
    }

    /// Makes the problem [`Backward`], with its list of goals and a closure that reports each state
    /// with a move to the one it is given.
    pub fn backward<X: Fn(&S, &mut dyn FnMut(S))>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: X,
    ) -> FnProblem<S, M, F, G, W, X, N, H> {
        let rules = Rules { goals: goals.into_iter().collect(), ..self.rules };
        FnProblem { rules, predecessors, cost: self.cost, name: self.name, hooks: self.hooks }
    }

    /// Declares the problem [`reversible`](Self::reversible), and makes it [`Backward`] with these goals.
    /// Its predecessors are then its successors.
    pub fn reversible_to(
        self,
        goals: impl IntoIterator<Item = S>,
    ) -> FnProblem<S, M, F, G, W, Mirrored, N, H> {
        let rules = Rules { goals: goals.into_iter().collect(), is_reversible: true, ..self.rules };
        FnProblem {
            rules,
            predecessors: Mirrored,
            cost: self.cost,
            name: self.name,
            hooks: self.hooks,
        }
    }

    /// Gives the problem an [`Identity`], for table files and clusters.
    pub fn named(self, name: impl Into<String>) -> FnProblem<S, M, F, G, W, B, String, H> {
        let Self { rules, cost, predecessors, hooks, .. } = self;
        FnProblem { rules, cost, predecessors, name: name.into(), hooks }
    }
}

/// Defines the method that gives one hook, whose closure has the type `X`.
macro_rules! with_hook {
    ($(#[$doc:meta])* $method:ident($field:ident: $bound:path) -> $hooks:ty { $($kept:ident),* }) => {
        $(#[$doc])*
        #[allow(clippy::type_complexity, reason = "each closure has a type of its own")]
        pub fn $method<X: $bound>(self, $field: X) -> FnProblem<S, M, F, G, W, B, N, $hooks> {
            let Self { rules, cost, predecessors, name, hooks: Hooks { $($kept,)* .. } } = self;
            FnProblem { rules, cost, predecessors, name, hooks: Hooks { $field, $($kept),* } }
        }
    };
}

impl<S, M, F, G, W, B, N, A, R, C, Y, Z, Q>
    FnProblem<S, M, F, G, W, B, N, Hooks<A, R, C, Y, Z, Q>>
{
    with_hook! {
        /// Gives [`SearchProblem::successors_after`]: the closure gets a state, the last move and `emit`.
        with_successors_after(after: Fn(&S, &M, &mut dyn FnMut(M, S))) -> Hooks<X, R, C, Y, Z, Q> { pruned, start, hopeless, heap, automaton }
    }
    with_hook! {
        /// Gives [`SearchProblem::successors_pruned`]: the closure gets a state, the last move and `emit`.
        with_successors_pruned(pruned: Fn(&S, &M, &mut dyn FnMut(M, S))) -> Hooks<A, X, C, Y, Z, Q> { after, start, hopeless, heap, automaton }
    }
    with_hook! {
        /// Gives [`SearchProblem::move_automaton`].
        with_move_automaton(automaton: Fn(u32, &M) -> Option<u32>) -> Hooks<A, R, C, Y, Z, X> { after, pruned, start, hopeless, heap }
    }
    with_hook! {
        /// Gives [`SearchProblem::check_start`].
        with_check_start(start: Fn(&S) -> Result<()>) -> Hooks<A, R, X, Y, Z, Q> { after, pruned, hopeless, heap, automaton }
    }
    with_hook! {
        /// Gives [`SearchProblem::is_hopeless`].
        with_is_hopeless(hopeless: Fn(&S) -> bool) -> Hooks<A, R, C, X, Z, Q> { after, pruned, start, heap, automaton }
    }
    with_hook! {
        /// Gives [`SearchProblem::heap_bytes`], so that the memory limit sees what the states own.
        with_heap_bytes(heap: Fn(&S) -> u64) -> Hooks<A, R, C, Y, X, Q> { after, pruned, start, hopeless, automaton }
    }
}

impl<S: Clone, M, F, G, W, B, N, A, R, C, Y, Z, Q> SearchProblem
    for FnProblem<S, M, F, G, W, B, N, Hooks<A, R, C, Y, Z, Q>>
where
    F: Fn(&S, &mut dyn FnMut(M, S)),
    G: Fn(&S) -> bool,
    A: MovesHook<S, M>,
    R: MovesHook<S, M>,
    C: Hook<S, Result<()>>,
    Y: Hook<S, bool>,
    Z: Hook<S, u64>,
    Q: AutomatonHook<M>,
{
    type State = S;
    type Move = M;
    const HINTS: Hints = Hints { can_replay: true, uses_last_move: A::IS_GIVEN || R::IS_GIVEN };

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

    #[inline(always)]
    fn successors_after(&self, state: &S, last: &M, mut emit: impl FnMut(M, S)) {
        if const { A::IS_GIVEN } {
            self.hooks.after.list(state, last, &mut emit)
        } else {
            self.successors(state, emit)
        }
    }

    #[inline(always)]
    fn successors_pruned(&self, state: &S, last: &M, mut emit: impl FnMut(M, S)) {
        if const { R::IS_GIVEN } {
            self.hooks.pruned.list(state, last, &mut emit)
        } else {
            self.successors_after(state, last, emit)
        }
    }

    #[inline(always)]
    fn move_automaton(&self, history: u32, step: &M) -> Option<u32> {
        self.hooks.automaton.after(history, step)
    }

    fn check_start(&self, start: &S) -> Result<()> {
        self.hooks.start.ask(start).unwrap_or(Ok(()))
    }

    fn is_hopeless(&self, start: &S) -> bool {
        self.hooks.hopeless.ask(start).unwrap_or(false)
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &S) -> u64 {
        self.hooks.heap.ask(state).unwrap_or(super::heap_bytes::default_for::<S>())
    }
}

#[diagnostic::do_not_recommend]
impl<S, M, C: Cost, F, G, W: Fn(&S, &M, &S) -> C, B, N, H> Weighted
    for FnProblem<S, M, F, G, W, B, N, H>
where
    Self: SearchProblem<State = S, Move = M>,
{
    type Cost = C;

    #[inline(always)]
    fn cost(&self, from: &S, step: &M, to: &S) -> C {
        (self.cost)(from, step, to)
    }

    fn least_cost(&self) -> C {
        C::from_moves(self.rules.has_no_cheap_moves.into())
    }
}

#[diagnostic::do_not_recommend]
impl<S: Clone, M, F, G, W, B: Fn(&S, &mut dyn FnMut(S)), N, H> Backward
    for FnProblem<S, M, F, G, W, B, N, H>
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

#[diagnostic::do_not_recommend]
impl<S: Clone, M, F, G, W, N, H> Backward for FnProblem<S, M, F, G, W, Mirrored, N, H>
where
    Self: SearchProblem<State = S>,
{
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.rules.goals.iter().cloned()
    }
}

impl<S, M, F, G, W, B, H> Identity for FnProblem<S, M, F, G, W, B, String, H> {
    fn identity(&self) -> String {
        self.name.clone()
    }
}

impl<S: Clone, M, F: Clone, G: Clone, W: Clone, B: Clone, N: Clone, H: Clone> Clone
    for FnProblem<S, M, F, G, W, B, N, H>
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
            hooks: self.hooks.clone(),
        }
    }
}

impl<S, M, F, G, W, B, N, H> fmt::Debug for FnProblem<S, M, F, G, W, B, N, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnProblem").finish_non_exhaustive()
    }
}
