//! The test of a heuristic.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::{Arguments, Debug};
use core::hash::Hash;

use super::Checker;
use crate::control::{Error, Result};
use crate::heuristic::{Heuristic, remaining};
use crate::problem::{Cost, SearchProblem, Weighted};
use crate::search::Dijkstra;

impl<P: SearchProblem<State: Eq + Hash + Debug>> Checker<P> {
    /// Checks that `heuristic` never exceeds the cost of a path to a goal among the states
    /// explored, and that `update` and the look-ups agree with `evaluate`, move after move.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn heuristic<H: Heuristic<P::State, P::Move, P::Cost>>(&self, heuristic: H) -> Result<()>
    where
        P: Weighted,
    {
        let all = self.table.states();
        let memos: Vec<_> = all.iter(all.ids()).map(|state| heuristic.evaluate(state)).collect();
        let (mut edges, mut reversed) =
            (Vec::new(), Reversed(all.ids().map(|_| Vec::new()).collect()));
        for (from, state) in self.states().enumerate() {
            for (step, next) in self.successors(state) {
                let to = self.table.find(&next).ok_or_else(Error::unrepeatable)? as usize;
                reversed.0[to].push((from as u64, self.problem.cost(state, &step, &next)));
                edges.push(Edge { from, state, step, to, next });
            }
        }
        check_updates(&heuristic, &memos, &edges, "update", |parent, edge| {
            Ok(heuristic.update(parent, &edge.step, &edge.next))
        })?;
        check_updates(&heuristic, &memos, &edges, "update_from", |parent, edge| {
            let estimate = remaining(&heuristic, &memos[edge.to])?;
            update_by_look_ups(&heuristic, parent, &edge.step, &edge.next, estimate)
        })?;
        let goals = all.ids().filter(|&id| self.problem.is_goal(&all[id]));
        let costs = Dijkstra::new(reversed).costs(goals)?;
        for id in costs.states() {
            let (state, Some(cost)) = (&all[*id], costs.cost(id)) else { continue };
            match remaining(&heuristic, &memos[*id as usize])? {
                Some(estimate) => {
                    ensure!(
                        !cost.is_below(estimate),
                        "the heuristic overestimates at {state:?}: {estimate:?}, but a goal is {cost:?} away"
                    );
                }
                None => {
                    ensure!(
                        false,
                        "the heuristic calls {state:?} a dead end, but a goal is {cost:?} away"
                    );
                }
            }
        }
        Ok(())
    }
}

/// A move from `state` to `next`, whose numbers are `from` and `to`.
struct Edge<'a, S, M> {
    from: usize,
    state: &'a S,
    step: M,
    to: usize,
    next: S,
}

/// Checks `update` twice on each edge: from the memo that `evaluate` gave, and from one that was handed
/// down from a start as in a search. Only the second shows what an update spoils for the next.
fn check_updates<S: Debug, M, C: Cost, H: Heuristic<S, M, C>>(
    heuristic: &H,
    evaluated: &[H::Memo],
    edges: &[Edge<S, M>],
    method: &str,
    update: impl Fn(&H::Memo, &Edge<S, M>) -> Result<H::Memo>,
) -> Result<()> {
    let mut inherited: Vec<Option<H::Memo>> = evaluated.iter().map(|_| None).collect();
    for edge @ &Edge { from, state, to, ref next, .. } in edges {
        let expected = remaining(heuristic, &evaluated[to])?;
        let checked = |parent: &H::Memo, origin: Arguments| {
            let memo = update(parent, edge)?;
            let found = remaining(heuristic, &memo)?;
            ensure!(
                found.zip(expected).map_or(found == expected, |(a, b)| is_close(a, b)),
                "from {state:?} to {next:?}, {method} estimates {found:?} but evaluate {expected:?}{origin}"
            );
            Ok(memo)
        };
        let mut memo = checked(&evaluated[from], format_args!(""))?;
        if let Some(parent) = &inherited[from] {
            memo = checked(parent, format_args!(", if {method} also made the memo of {state:?}"))?;
        }
        // No search expands a dead end, so its memo need not serve as a parent's.
        if expected.is_some() && remaining(heuristic, &evaluated[from])?.is_some() {
            inherited[to].get_or_insert(memo);
        }
    }
    Ok(())
}

/// Updates as IDA* does in batches, and checks the bound of each look-up against the child's `estimate`.
fn update_by_look_ups<S: Debug, M, C: Cost, H: Heuristic<S, M, C>>(
    heuristic: &H,
    parent: &H::Memo,
    step: &M,
    child: &S,
    estimate: Option<C>,
) -> Result<H::Memo> {
    let mut notes = Vec::new();
    for look_up in 0..heuristic.look_ups() {
        let mut note = heuristic.locate(look_up, parent, step, child);
        heuristic.prefetch(look_up, &mut note);
        if let Some((bound, estimate)) = heuristic.read(look_up, &mut note, child).zip(estimate) {
            ensure!(
                !estimate.is_below(bound),
                "at {child:?}, look-up {look_up} reads the bound {bound:?}, but the estimate is only {estimate:?}"
            );
        }
        notes.push(note);
    }
    Ok(heuristic.update_from(&notes, parent, step, child))
}

fn is_close<C: Cost>(a: C, b: C) -> bool {
    !a.is_below(b) && !b.is_below(a)
}

/// For each state's number, the numbers of the states with a move to it, and what those cost.
struct Reversed<C>(Vec<Vec<(u64, C)>>);

impl<C: Cost> SearchProblem for Reversed<C> {
    type State = u64;
    type Move = C;

    fn successors(&self, &id: &u64, mut emit: impl FnMut(C, u64)) {
        self.0[id as usize].iter().for_each(|&(from, cost)| emit(cost, from));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

impl<C: Cost> Weighted for Reversed<C> {
    type Cost = C;

    fn cost(&self, _: &u64, &cost: &C, _: &u64) -> C {
        cost
    }
}
