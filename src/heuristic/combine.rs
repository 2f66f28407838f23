//! Two heuristics as one.

use super::{Heuristic, Unit};
use crate::control::{Budget, Result};
use crate::problem::Cost;

/// The larger of two estimates, which is a lower bound whenever both are. Nest it for more.
///
/// If both read large tables, put first the one that cuts off more states. [`IdaStar`](crate::IdaStar) spares those
/// states the [look-ups](Heuristic::look_ups) of the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max<A, B>(pub A, pub B);

/// The sum of two estimates. Nest it for more.
///
/// It is a lower bound if no move counts towards both, as with pattern databases of disjoint
/// pieces where a move moves one piece. The [look-ups](Heuristic::look_ups) of a part seldom cut a state off, since
/// their bounds leave out the other part.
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
            const UNIT: Unit = A::UNIT.or(B::UNIT);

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
            fn look_ups(&self) -> usize {
                self.0.look_ups() + self.1.look_ups()
            }

            #[inline(always)]
            fn locate(&self, look_up: usize, parent: &Self::Memo, step: &M, child: &S) -> u64 {
                match look_up.checked_sub(self.0.look_ups()) {
                    None => self.0.locate(look_up, &parent.0, step, child),
                    Some(look_up) => self.1.locate(look_up, &parent.1, step, child),
                }
            }

            #[inline(always)]
            fn prefetch(&self, look_up: usize, note: &mut u64) {
                match look_up.checked_sub(self.0.look_ups()) {
                    None => self.0.prefetch(look_up, note),
                    Some(look_up) => self.1.prefetch(look_up, note),
                }
            }

            #[inline(always)]
            fn read(&self, look_up: usize, note: &mut u64, child: &S) -> Option<C> {
                match look_up.checked_sub(self.0.look_ups()) {
                    None => self.0.read(look_up, note, child),
                    Some(look_up) => self.1.read(look_up, note, child),
                }
            }

            #[inline(always)]
            fn update_from(
                &self,
                notes: &[u64],
                parent: &Self::Memo,
                step: &M,
                child: &S,
            ) -> Self::Memo {
                let (first, second) = notes.split_at(self.0.look_ups().min(notes.len()));
                let first = self.0.update_from(first, &parent.0, step, child);
                $name(first, self.1.update_from(second, &parent.1, step, child))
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
