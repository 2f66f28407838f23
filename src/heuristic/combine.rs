//! Two heuristics as one.

use super::Heuristic;
use crate::control::{Budget, Result};
use crate::problem::Cost;

/// The larger of two estimates, which is a lower bound whenever both are. Nest it for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max<A, B>(pub A, pub B);

/// The sum of two estimates. Nest it for more.
///
/// It is a lower bound if no move counts towards both, as with pattern databases of disjoint
/// pieces where a move moves one piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum<A, B>(pub A, pub B);

#[inline(always)]
fn larger<C: Cost>(a: C, b: C) -> C {
    if a >= b { a } else { b }
}

/// A sum that does not fit leaves the larger part, which is still a lower bound.
#[inline(always)]
fn added<C: Cost>(a: C, b: C) -> C {
    a.checked_add(b).unwrap_or_else(|| larger(a, b))
}

macro_rules! combination {
    ($name:ident, $combine:ident) => {
        impl<S, M, C: Cost, A, B> Heuristic<S, M, C> for $name<A, B>
        where
            A: Heuristic<S, M, C>,
            B: Heuristic<S, M, C>,
        {
            type Memo = $name<A::Memo, B::Memo>;

            #[inline(always)]
            fn evaluate(&self, state: &S) -> Self::Memo {
                $name(self.0.evaluate(state), self.1.evaluate(state))
            }

            #[inline(always)]
            fn update(&self, parent: &Self::Memo, step: &M, child: &S) -> Self::Memo {
                $name(self.0.update(&parent.0, step, child), self.1.update(&parent.1, step, child))
            }

            #[inline(always)]
            fn estimate(&self, memo: &Self::Memo) -> C {
                let (a, b) = (self.0.estimate(&memo.0), self.1.estimate(&memo.1));
                // A part that is negative or NaN is passed on, for the search to report.
                match (a >= C::ZERO, b >= C::ZERO) {
                    (true, true) => $combine(a, b),
                    (false, _) => a,
                    (_, false) => b,
                }
            }

            #[inline(always)]
            fn is_dead_end(&self, memo: &Self::Memo) -> bool {
                self.0.is_dead_end(&memo.0) || self.1.is_dead_end(&memo.1)
            }

            #[inline(always)]
            fn uses_prefetch(&self) -> bool {
                self.0.uses_prefetch() || self.1.uses_prefetch()
            }

            #[inline(always)]
            fn begin_update(&self, parent: &Self::Memo, step: &M, child: &S) -> Self::Memo {
                let first = self.0.begin_update(&parent.0, step, child);
                $name(first, self.1.begin_update(&parent.1, step, child))
            }

            #[inline(always)]
            fn prefetch(&self, memo: &mut Self::Memo) {
                self.0.prefetch(&mut memo.0);
                self.1.prefetch(&mut memo.1);
            }

            #[inline(always)]
            fn finish_update(&self, memo: &mut Self::Memo, child: &S) {
                self.0.finish_update(&mut memo.0, child);
                self.1.finish_update(&mut memo.1, child);
            }

            fn after_iteration(&self, generated: u64, budget: &mut Budget) -> Result<()> {
                self.0.after_iteration(generated, budget)?;
                self.1.after_iteration(generated, budget)
            }
        }
    };
}

combination!(Max, larger);
combination!(Sum, added);
