//! The test of a move automaton.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;

use super::Checker;
use crate::control::{Budget, Error, Limits, Result};
use crate::problem::{Cost, Weighted};
use crate::search::dijkstra_reach;
use crate::visited::{Hashed, Insertion, StateRegistry, Strategy};

/// The test looks at least this many states far from each state, and farther from the first ones.
const NEIGHBOURHOOD: u64 = 32;

/// Of two paths that cost the same, the shorter is better: the other may have a cycle, which IDA* cuts off.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct CostThenMoves<C>(C, u32);

impl<C: Cost> Cost for CostThenMoves<C> {
    const ZERO: Self = Self(C::ZERO, 0);
    const OVERFLOWS_ARE_GREATEST: bool = C::OVERFLOWS_ARE_GREATEST;

    fn checked_add(self, other: Self) -> Option<Self> {
        Some(Self(self.0.checked_add(other.0)?, self.1.checked_add(other.1)?))
    }

    fn from_moves(moves: u32) -> Self {
        Self(C::from_moves(moves), moves)
    }

    fn is_below(self, other: Self) -> bool {
        self.0.is_below(other.0) || self.0 == other.0 && self.1 < other.1
    }
}

impl<P: Weighted<State: Eq + Hash + Debug>> Checker<P> {
    /// Checks that [`move_automaton`](crate::SearchProblem::move_automaton) allows a cheapest path, and a
    /// path of the fewest moves, from each state explored to the states around it.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn move_automaton(&self) -> Result<()> {
        for (number, start) in (1..).zip(self.states()) {
            let states = (self.explored / number).max(NEIGHBOURHOOD) as usize;
            self.allows_best_paths(start, states, |cost| CostThenMoves(cost, 1))?;
            self.allows_best_paths(start, states, |_| 1u32)?;
        }
        Ok(())
    }

    /// Compares the least costs of the nearest `states` states with and without the automaton.
    fn allows_best_paths<C: Cost>(
        &self,
        start: &P::State,
        states: usize,
        price: impl Fn(P::Cost) -> C,
    ) -> Result<()> {
        let problem = &self.problem;
        let free = dijkstra_reach(start.clone(), |state, go| {
            problem.successors(state, |step, next| {
                let cost = price(problem.cost(state, &step, &next));
                go((), next, cost);
            });
        });
        let mut allowed = dijkstra_reach((start.clone(), 0), |(state, history), go| {
            problem.successors(state, |step, next| {
                let cost = price(problem.cost(state, &step, &next));
                if let Some(history) = problem.move_automaton(*history, &step) {
                    go((), (next, history), cost);
                }
            });
        });
        let (mut reached, mut costs) = (StateRegistry::new(Hashed.new_set(problem)?), Vec::new());
        let mut budget = Budget::new(&Limits::new());
        for item in free.take(states) {
            let (state, least) = item?;
            while reached.find(&state).is_none()
                && costs.last().is_none_or(|&last| !least.is_below(last))
                && let Some(((other, _), cost)) = allowed.next().transpose()?
            {
                if let Insertion::New(_) = reached.add(other, &mut budget)? {
                    costs.push(cost);
                }
            }
            ensure!(
                reached.find(&state).is_some_and(|id| !least.is_below(costs[id as usize])),
                "the move automaton rules out every best path from {start:?} to {state:?}"
            );
        }
        Ok(())
    }
}
