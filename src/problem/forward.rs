//! Types that pass a problem's methods through: references, shared pointers and [`UnitCost`].

use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;

use super::{Backward, Hints, Identity, SearchProblem, Weighted};
use crate::control::Result;

/// A problem in which every move costs 1, so that a search by cost accepts it.
///
/// ```
/// use state_space_search::{AStar, FnProblem, UnitCost};
///
/// let line = FnProblem::new(|&x: &i32, go| { go('<', x - 1); go('>', x + 1) }, |&x| x == 7);
/// let report = AStar::new(UnitCost(line)).heuristic_fn(|x| x.abs_diff(7)).solve(4)?;
/// assert_eq!(report.into_result()?.map(|path| path.cost()), Some(3));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct UnitCost<P>(pub P);

macro_rules! forward {
    ($wrapper:ty, $this:ident => $inner:expr) => {
        impl<P: SearchProblem> SearchProblem for $wrapper {
            type State = P::State;
            type Move = P::Move;
            const HINTS: Hints = P::HINTS;

            #[inline(always)]
            fn successors(&$this, state: &P::State, emit: impl FnMut(P::Move, P::State)) {
                $inner.successors(state, emit)
            }

            #[inline(always)]
            fn is_goal(&$this, state: &P::State) -> bool {
                $inner.is_goal(state)
            }

            #[inline(always)]
            fn successors_after(
                &$this,
                state: &P::State,
                last: &P::Move,
                emit: impl FnMut(P::Move, P::State),
            ) {
                $inner.successors_after(state, last, emit)
            }

            #[inline(always)]
            fn successors_pruned(
                &$this,
                state: &P::State,
                last: &P::Move,
                emit: impl FnMut(P::Move, P::State),
            ) {
                $inner.successors_pruned(state, last, emit)
            }

            #[inline(always)]
            fn move_automaton(&$this, history: u32, step: &P::Move) -> Option<u32> {
                $inner.move_automaton(history, step)
            }

            fn check_start(&$this, start: &P::State) -> Result<()> {
                $inner.check_start(start)
            }

            fn is_hopeless(&$this, start: &P::State) -> bool {
                $inner.is_hopeless(start)
            }

            fn is_reversible(&$this) -> bool {
                $inner.is_reversible()
            }

            #[inline(always)]
            fn heap_bytes(&$this, state: &P::State) -> u64 {
                $inner.heap_bytes(state)
            }
        }

        impl<P: Backward> Backward for $wrapper {
            fn goals(&$this) -> impl IntoIterator<Item = P::State> {
                $inner.goals()
            }

            #[inline(always)]
            fn predecessors(&$this, state: &P::State, emit: impl FnMut(P::State)) {
                $inner.predecessors(state, emit)
            }
        }

        impl<P: Identity> Identity for $wrapper {
            fn identity(&$this) -> String {
                $inner.identity()
            }
        }
    };
}

macro_rules! forward_through {
    ($($pointer:ty),*) => {$(
        forward!($pointer, self => (**self));

        impl<P: Weighted> Weighted for $pointer {
            type Cost = P::Cost;

            #[inline(always)]
            fn cost(&self, from: &P::State, step: &P::Move, to: &P::State) -> P::Cost {
                (**self).cost(from, step, to)
            }

            fn least_cost(&self) -> P::Cost {
                (**self).least_cost()
            }
        }
    )*};
}

// Users may implement these traits for a `Box` of their own type, and an implementation here would
// conflict with theirs. The orphan rule keeps them from doing so for `Rc` and `Arc`.
forward_through!(&P, Rc<P>, Arc<P>);
forward!(UnitCost<P>, self => self.0);

impl<P: SearchProblem> Weighted for UnitCost<P> {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &P::State, _: &P::Move, _: &P::State) -> u32 {
        1
    }

    fn least_cost(&self) -> u32 {
        1
    }
}
