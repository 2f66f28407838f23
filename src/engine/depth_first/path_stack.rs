//! The path that a depth-first search is on, with a quick check for cycles.

use alloc::vec::Vec;

use super::cycle_check::{CycleCheck, MAX_UNCHECKED_DEPTH};
use crate::control::{Budget, Result};
use crate::memory::try_with_capacity;
use crate::visited::{VisitedSet, mixed_token};

/// Buckets are mostly empty, so a test seldom compares states and is well predicted.
const MIN_BUCKETS: usize = 2048;

/// The state at each depth, chained by hash. Backtracking removes nothing: a place is unchained
/// when it is written again, and places deeper than the newest are passed over.
pub(crate) struct PathStack<S, M> {
    places: Vec<Place<S, M>>,
    /// For each bucket, its first place, counted from 1; 0 is none. Out of date while suspended.
    heads: Vec<u32>,
    check: CycleCheck,
}

struct Place<S, M> {
    state: S,
    step: Option<M>,
    hash: u32,
    next: u32,
}

/// The `set` that its methods take only hashes and compares states.
impl<S, M> PathStack<S, M> {
    pub fn new(checks_cycles: bool) -> Self {
        Self { places: Vec::new(), heads: Vec::new(), check: CycleCheck::new(checks_cycles) }
    }

    /// Must come before the first state.
    pub fn prepare(&mut self, budget: &mut Budget) -> Result<()> {
        budget.resize(&mut self.heads, MIN_BUCKETS)
    }

    pub fn checks_cycles(&self) -> bool {
        self.check.is_on()
    }

    /// From the next [`review`](Self::review) on, as a move of no cost requires.
    pub fn always_check_cycles(&mut self) {
        self.check.never_suspend();
    }

    /// Counts visits, and suspends or resumes the check if it is time.
    pub fn review(
        &mut self,
        set: &impl VisitedSet<S>,
        visits: u64,
        budget: &mut Budget,
    ) -> Result<()> {
        if self.check.review(visits, self.places.len()) {
            self.heads.fill(0);
            self.chain(set, 0, budget)?;
        }
        Ok(())
    }

    /// Whether `state` is on the path that ends at `depth`.
    #[cold]
    pub fn holds(&self, set: &impl VisitedSet<S>, depth: usize, state: &S) -> bool {
        self.places[..=depth].iter().any(|place| set.same(&place.state, state))
    }

    /// Whether the path that ends at `depth` holds any state twice. That needs a check that was suspended,
    /// so the second time comes early.
    #[cold]
    pub fn has_cycle(&self, set: &impl VisitedSet<S>, depth: usize) -> bool {
        let last = depth.min(MAX_UNCHECKED_DEPTH + super::STEP as usize);
        (1..=last).any(|at| self.holds(set, at - 1, &self.places[at].state))
    }

    /// Makes `state` the end of the path at `depth`, unless it is found earlier on the path and is no better than there.
    #[inline(always)]
    pub fn enter(
        &mut self,
        set: &impl VisitedSet<S>,
        (state, step, depth): (S, Option<M>, usize),
        is_better: impl Fn(&S) -> bool,
        heap_bytes: impl Fn(&S) -> u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        if self.check.is_on() {
            let (hash, mask) = (mixed_token(set, &state)? as u32, self.heads.len() - 1);
            let mut at = self.heads[hash as usize & mask] as usize;
            while let Some(place) = self.places.get(at.wrapping_sub(1)) {
                if place.hash == hash
                    && at <= depth
                    && set.same(&place.state, &state)
                    && !is_better(&place.state)
                {
                    self.check.note_cycle();
                    return Ok(false);
                }
                at = place.next as usize;
            }
            if depth < self.places.len() {
                self.rechain(depth, hash);
            }
        }
        budget.charge(heap_bytes(&state))?;
        match self.places.get_mut(depth) {
            Some(place) => {
                budget.release(heap_bytes(&place.state));
                (place.state, place.step) = (state, step);
            }
            None => self.extend(set, Place { state, step, hash: 0, next: 0 }, budget)?,
        }
        Ok(true)
    }

    /// Moves the place at `depth` to the bucket of `hash`.
    #[inline(always)]
    fn rechain(&mut self, depth: usize, hash: u32) {
        let (Place { hash: old_hash, next, .. }, mask) =
            (&self.places[depth], self.heads.len() - 1);
        let (next, mut link) = (*next, &mut self.heads[*old_hash as usize & mask]);
        while *link as usize != depth + 1 {
            let before = *link as usize - 1;
            link = &mut self.places[before].next;
        }
        *link = next;
        let next = core::mem::replace(&mut self.heads[hash as usize & mask], depth as u32 + 1);
        (self.places[depth].hash, self.places[depth].next) = (hash, next);
    }

    #[cold]
    fn extend(
        &mut self,
        set: &impl VisitedSet<S>,
        place: Place<S, M>,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.push(&mut self.places, place)?;
        if !self.check.is_on() {
            return Ok(());
        }
        if self.places.len() * 4 <= self.heads.len() {
            return self.chain(set, self.places.len() - 1, budget);
        }
        let heads = budget.filled(self.heads.len() * 2)?;
        budget.free(core::mem::replace(&mut self.heads, heads));
        self.chain(set, 0, budget)
    }

    fn chain(&mut self, set: &impl VisitedSet<S>, first: usize, budget: &mut Budget) -> Result<()> {
        let mask = self.heads.len() - 1;
        for (at, place) in self.places.iter_mut().enumerate().skip(first) {
            budget.tick()?;
            place.hash = mixed_token(set, &place.state)? as u32;
            place.next =
                core::mem::replace(&mut self.heads[place.hash as usize & mask], at as u32 + 1);
        }
        Ok(())
    }

    /// The state at `depth`, and the move that led to it.
    #[inline(always)]
    pub fn at(&self, depth: usize) -> (&S, Option<&M>) {
        (&self.places[depth].state, self.places[depth].step.as_ref())
    }

    /// Takes the move that led to the state at `depth`.
    pub fn take_step(&mut self, depth: usize) -> Option<M> {
        self.places[depth].step.take()
    }

    /// Copies of the states up to `depth`.
    pub fn states(&self, depth: usize) -> Result<Vec<S>>
    where
        S: Clone,
    {
        let mut states = try_with_capacity(depth + 1)?;
        states.extend(self.places[..=depth].iter().map(|place| place.state.clone()));
        Ok(states)
    }

    /// The moves up to `depth` that `get` finds in their places.
    pub fn moves(
        &mut self,
        depth: usize,
        mut get: impl FnMut(&mut Option<M>) -> Option<M>,
    ) -> Result<Vec<M>> {
        let mut moves = try_with_capacity(depth)?;
        moves.extend(self.places[..=depth].iter_mut().filter_map(|place| get(&mut place.step)));
        Ok(moves)
    }
}
