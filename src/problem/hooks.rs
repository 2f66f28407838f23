//! The optional closures of an [`FnProblem`](super::FnProblem). Each is `()` until it is given, so that
//! one that is missing costs nothing.

/// One field for each optional method of [`SearchProblem`](super::SearchProblem) that takes a state or a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks<After = (), Pruned = (), Start = (), Hopeless = (), Heap = (), Automaton = ()> {
    pub(super) after: After,
    pub(super) pruned: Pruned,
    pub(super) start: Start,
    pub(super) hopeless: Hopeless,
    pub(super) heap: Heap,
    pub(super) automaton: Automaton,
}

/// A closure that answers a question about a state, or none.
pub trait Hook<S, R> {
    #[doc(hidden)]
    fn ask(&self, state: &S) -> Option<R>;
}

impl<S, R> Hook<S, R> for () {
    #[inline(always)]
    fn ask(&self, _: &S) -> Option<R> {
        None
    }
}

impl<S, R, F: Fn(&S) -> R> Hook<S, R> for F {
    #[inline(always)]
    fn ask(&self, state: &S) -> Option<R> {
        Some(self(state))
    }
}

/// A closure that lists successors and knows the last move, or none.
pub trait MovesHook<S, M> {
    #[doc(hidden)]
    const IS_GIVEN: bool;

    #[doc(hidden)]
    fn list(&self, state: &S, last: &M, emit: &mut dyn FnMut(M, S));
}

impl<S, M> MovesHook<S, M> for () {
    const IS_GIVEN: bool = false;

    fn list(&self, _: &S, _: &M, _: &mut dyn FnMut(M, S)) {}
}

impl<S, M, F: Fn(&S, &M, &mut dyn FnMut(M, S))> MovesHook<S, M> for F {
    const IS_GIVEN: bool = true;

    #[inline(always)]
    fn list(&self, state: &S, last: &M, emit: &mut dyn FnMut(M, S)) {
        self(state, last, emit);
    }
}

/// A closure that rules out sequences of moves, or none.
pub trait AutomatonHook<M> {
    #[doc(hidden)]
    fn after(&self, history: u32, step: &M) -> Option<u32>;
}

impl<M> AutomatonHook<M> for () {
    #[inline(always)]
    fn after(&self, _: u32, _: &M) -> Option<u32> {
        Some(0)
    }
}

impl<M, F: Fn(u32, &M) -> Option<u32>> AutomatonHook<M> for F {
    #[inline(always)]
    fn after(&self, history: u32, step: &M) -> Option<u32> {
        self(history, step)
    }
}
