//! The closures of [`bfs`](crate::bfs) and [`dijkstra`](crate::dijkstra) as a problem.

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;

use super::{Cost, Hints, SearchProblem, Weighted};
use crate::memory::cpu::{inlined, inlined3};

/// It relies on two habits of the engines, which is why users never get hold of one. They ask for the
/// cost of a move while it is being emitted, and they do not ask for successors from within `emit`.
struct FnMutProblem<S, M, C, F, G> {
    successors: RefCell<F>,
    is_goal: RefCell<G>,
    /// The cost of the move that is being emitted.
    price: Cell<C>,
    types: PhantomData<fn() -> (S, M)>,
}

#[inline(always)]
pub(crate) fn with_costs<S: Clone, M, C: Cost>(
    successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
    is_goal: impl FnMut(&S) -> bool,
) -> impl Weighted<State = S, Move = M, Cost = C> {
    FnMutProblem::new(successors, is_goal, C::ZERO)
}

#[inline(always)]
pub(crate) fn without_costs<S: Clone, M>(
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    is_goal: impl FnMut(&S) -> bool,
) -> impl SearchProblem<State = S, Move = M> {
    FnMutProblem::new(
        #[inline(always)]
        move |state, go| {
            successors(
                state,
                &mut inlined(
                    #[inline(always)]
                    |step, next| go(step, next, ()),
                ),
            )
        },
        is_goal,
        (),
    )
}

impl<S, M, C, F: FnMut(&S, &mut dyn FnMut(M, S, C)), G> FnMutProblem<S, M, C, F, G> {
    #[inline(always)]
    fn new(successors: F, is_goal: G, price: C) -> Self {
        let (successors, is_goal) = (RefCell::new(successors), RefCell::new(is_goal));
        Self { successors, is_goal, price: Cell::new(price), types: PhantomData }
    }
}

impl<S: Clone, M, C, F, G> SearchProblem for FnMutProblem<S, M, C, F, G>
where
    F: FnMut(&S, &mut dyn FnMut(M, S, C)),
    G: FnMut(&S) -> bool,
{
    type State = S;
    type Move = M;
    const HINTS: Hints = Hints { can_replay: false, uses_last_move: false };

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(M, S)) {
        (self.successors.borrow_mut())(
            state,
            &mut inlined3(
                #[inline(always)]
                |step, next, price| {
                    self.price.set(price);
                    emit(step, next);
                },
            ),
        );
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal.borrow_mut())(state)
    }
}

impl<S, M, C: Cost, F, G> Weighted for FnMutProblem<S, M, C, F, G>
where
    Self: SearchProblem<State = S, Move = M>,
{
    type Cost = C;

    #[inline(always)]
    fn cost(&self, _: &S, _: &M, _: &S) -> C {
        self.price.get()
    }
}
