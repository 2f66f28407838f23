//! Checking a table that has been loaded against the moves of its problem.

use alloc::vec::Vec;

use super::depths::{Depths, Encoding};
use crate::control::{Budget, Result};
use crate::memory::bits::Bits;
use crate::problem::{Backward, HeapBytes};
use crate::visited::{Indexer, VisitedSet};

/// A table of up to this many states is checked whole, and of a larger one this many are.
const CHECKED_STATES: u64 = 1_000_000;

/// Whether the moves agree with a table of these depths and these counts of states at each depth.
pub(super) fn matches_moves<P: Backward, V: VisitedSet<P::State>>(
    problem: &P,
    set: &V,
    (depths, counts): (&Depths, &[u64]),
    budget: &mut Budget,
) -> Result<bool> {
    let (check, quota) = (Check { problem, set, depths, counts }, quota_of_layers(counts));
    // A walk that is thinned out misses what the moves no longer reach, and may die out early.
    let inverse = set.indexer().filter(|indexer| {
        let goal = problem.goals().into_iter().next();
        quota < u64::MAX && goal.is_some_and(|goal| indexer.unindex(indexer.index(&goal)).is_some())
    });
    match inverse {
        Some(indexer) => check.sample(indexer, quota, budget),
        None => check.walk(quota, budget),
    }
}

/// The most states to check at one depth. Smaller layers are checked whole, and leave the rest of their share to the others.
fn quota_of_layers(counts: &[u64]) -> u64 {
    let checked =
        |quota: u64| counts.iter().fold(0, |sum: u64, &count| sum.saturating_add(count.min(quota)));
    if checked(u64::MAX) <= CHECKED_STATES {
        return u64::MAX;
    }
    let (mut low, mut high) = (1, CHECKED_STATES);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) =
            if checked(middle) < CHECKED_STATES { (middle + 1, high) } else { (low, middle) };
    }
    low
}

struct Check<'a, P, V> {
    problem: &'a P,
    set: &'a V,
    depths: &'a Depths,
    counts: &'a [u64],
}

impl<P: Backward, V: VisitedSet<P::State>> Check<'_, P, V> {
    /// What the table holds for `depth`.
    fn entry_for(&self, depth: u64) -> u64 {
        if self.depths.encoding == Encoding::Residues { depth % 3 } else { depth }
    }

    fn entry(&self, state: &P::State) -> Option<u64> {
        self.depths.get(self.set.token(state).ok()?)
    }

    /// Whether a state with this entry may have a move to one at `depth`.
    fn may_precede(&self, entry: u64, depth: u64) -> bool {
        self.depths.encoding == Encoding::Residues || entry <= depth + 1
    }

    /// Whether a state with this entry is a goal or has a move to a nearer state, as it must.
    fn descends(&self, state: &P::State, entry: u64) -> bool {
        entry == 0 && self.problem.is_goal(state) || self.nearer(state, entry).is_some()
    }

    /// The first successor that the table puts one move nearer, and its entry.
    fn nearer(&self, state: &P::State, entry: u64) -> Option<(P::State, u64)> {
        let wanted = match self.depths.encoding {
            Encoding::Residues => (entry + 2) % 3,
            Encoding::Exact(_) => entry.checked_sub(1)?,
        };
        let mut nearer = None;
        self.problem.successors(state, |_, next| {
            if nearer.is_none() && self.entry(&next) == Some(wanted) {
                nearer = Some((next, wanted));
            }
        });
        nearer
    }

    /// Follows the table from `state` towards a goal, until it meets a state in `checked` or has used up `steps`.
    /// That leads into the regions which a new wall has cut off from the walk.
    fn leads_down(
        &self,
        (mut state, mut entry): (P::State, u64),
        checked: &mut Bits,
        steps: &mut u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        while *steps > 0 && mark(checked, self.set.token(&state)?, budget)? {
            *steps -= 1;
            let Some(nearer) = self.nearer(&state, entry) else {
                return Ok(self.descends(&state, entry));
            };
            (state, entry) = nearer;
        }
        Ok(true)
    }

    /// Searches outward from the goals, with the table in place of a visited set, and thins each layer to `quota`.
    fn walk(&self, quota: u64, budget: &mut Budget) -> Result<bool> {
        let (mut layer, mut next) = (Layer::new(), Layer::new());
        for goal in self.problem.goals() {
            budget.tick()?;
            if self.entry(&goal) != Some(0) {
                return Ok(false);
            }
            layer.add(self, goal, budget)?;
        }
        let (mut is_whole, mut checked) = (true, Bits::default());
        if quota < u64::MAX {
            checked.prepare(self.depths.slots, budget)?;
        }
        for depth in 0..=self.counts.len() as u64 {
            let (found, count) =
                (layer.sort(), self.counts.get(depth as usize).copied().unwrap_or(0));
            if found > count || is_whole && found < count {
                return Ok(false);
            }
            is_whole &= found <= quota;
            for &(index, _) in layer.states.iter().filter(|_| quota < u64::MAX) {
                mark(&mut checked, index, budget)?;
            }
            let mut steps = quota;
            for (_, state) in layer.states.iter().step_by(found.div_ceil(quota).max(1) as usize) {
                let mut is_sound = budget.tick().map(|()| true);
                self.problem.predecessors(state, |previous| {
                    let Ok(true) = is_sound else { return };
                    is_sound =
                        match self.entry(&previous).filter(|&entry| self.may_precede(entry, depth))
                        {
                            Some(entry) if entry == self.entry_for(depth + 1) => {
                                next.add(self, previous, budget).map(|()| true)
                            }
                            // While the layers are whole, their counts show a state that has lost its way down.
                            Some(_) if is_whole => Ok(true),
                            Some(entry) => {
                                self.leads_down((previous, entry), &mut checked, &mut steps, budget)
                            }
                            None => Ok(false),
                        };
                });
                if !is_sound? {
                    return Ok(false);
                }
            }
            layer.clear(budget);
            core::mem::swap(&mut layer, &mut next);
        }
        Ok(true)
    }

    /// Checks about `quota` states of each depth against their neighbours, evenly spread over the indices.
    fn sample(
        &self,
        indexer: &impl Indexer<P::State>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        // For each entry: how many states have it, how many of those are to be checked, and the credit towards the next.
        let mut shares: Vec<[u64; 3]> = budget.filled(self.counts.len())?;
        for (depth, &count) in (0..).zip(self.counts) {
            let [all, checked, _] = &mut shares[self.entry_for(depth) as usize];
            (*all, *checked) = (all.saturating_add(count), *checked + count.min(quota));
        }
        for index in 0..self.depths.slots {
            if index % 1024 == 0 {
                budget.tick()?;
            }
            let Some(entry) = self.depths.get(index) else { continue };
            let Some([all, checked, credit]) = shares.get_mut(entry as usize) else {
                return Ok(false);
            };
            *credit += *checked;
            if credit < all {
                continue;
            }
            *credit -= *all;
            budget.tick()?;
            let Some(state) = indexer.unindex(index) else { return Ok(false) };
            let mut is_sound = self.descends(&state, entry);
            self.problem.predecessors(&state, |previous| {
                is_sound &=
                    self.entry(&previous).is_some_and(|other| self.may_precede(other, entry));
            });
            if !is_sound {
                return Ok(false);
            }
        }
        // A compact table does not tell the depths apart, so a walk makes sure of the thin layers.
        if self.depths.encoding == Encoding::Residues { self.walk(quota, budget) } else { Ok(true) }
    }
}

/// Sets the bit of `index`, and tells whether it was clear.
fn mark(bits: &mut Bits, index: u64, budget: &mut Budget) -> Result<bool> {
    budget.tick()?;
    bits.expect(&[index], budget).map(|()| bits.insert(index))
}

/// The states of one depth, each with its index.
struct Layer<S> {
    states: Vec<(u64, S)>,
    heap_bytes: u64,
}

impl<S> Layer<S> {
    fn new() -> Self {
        Self { states: Vec::new(), heap_bytes: 0 }
    }

    fn add<P: Backward<State = S>>(
        &mut self,
        check: &Check<'_, P, impl VisitedSet<S>>,
        state: S,
        budget: &mut Budget,
    ) -> Result<()> {
        HeapBytes::STATED.check(check.problem, &state, budget)?;
        let bytes = HeapBytes::STATED.of(check.problem, &state);
        budget.charge(bytes)?;
        self.heap_bytes += bytes;
        budget.push(&mut self.states, (check.set.token(&state)?, state))
    }

    /// Sorts the states by index, drops the repeats, and returns how many are left.
    fn sort(&mut self) -> u64 {
        self.states.sort_unstable_by_key(|&(index, _)| index);
        self.states.dedup_by_key(|&mut (index, _)| index);
        self.states.len() as u64
    }

    fn clear(&mut self, budget: &mut Budget) {
        self.states.clear();
        budget.release(core::mem::take(&mut self.heap_bytes));
    }
}
