//! The path that a depth-first search is on, with a quick test for a state's return.

use alloc::vec::Vec;
use core::hash::Hash;

use crate::control::{Budget, Path, Result};
use crate::visited::hash_of;

/// Buckets are mostly empty, so a test seldom compares states and is well predicted.
const MIN_BUCKETS: usize = 2048;

/// The test takes a fifth of the time of a fast problem. If it has caught fewer than one visit in
/// `RARE` during a spell, it rests for `REST` spells. A loop that slips through costs something, so
/// it is never on a best path and the bound cuts it off in time.
const SPELL: u64 = 1 << 16;
const RARE: u64 = 128;
const REST: u64 = 32;

/// Beyond this depth it never rests, which is what ends the search of a finite space.
const MAX_RESTING_DEPTH: usize = 250;

/// The state at each depth, chained by hash. Backtracking removes nothing: a place is unchained
/// when it is written again, and places deeper than the newest are passed over.
pub(crate) struct Line<S, M> {
    places: Vec<Place<S, M>>,
    /// For each bucket, its first place, counted from 1; 0 is none. Out of date during a rest.
    heads: Vec<u32>,
    is_watchful: bool,
    may_rest: bool,
    /// In this spell or rest.
    visits: u64,
    returns: u64,
}

struct Place<S, M> {
    state: S,
    step: Option<M>,
    hash: u32,
    next: u32,
}

impl<S: Eq + Hash, M> Line<S, M> {
    pub fn new(budget: &mut Budget) -> Result<Self> {
        let heads = budget.filled(MIN_BUCKETS)?;
        Ok(Self {
            places: Vec::new(),
            heads,
            is_watchful: true,
            may_rest: true,
            visits: 0,
            returns: 0,
        })
    }

    /// Whether returns are being tested for.
    pub fn is_watchful(&self) -> bool {
        self.is_watchful
    }

    /// Ends all resting at the next [`review`](Self::review), as a move of no cost requires.
    #[inline(always)]
    pub fn stay_watchful(&mut self) {
        self.may_rest = false;
    }

    /// Counts visits, and begins or ends a rest if it is time.
    pub fn review(&mut self, visits: u64, budget: &mut Budget) -> Result<()> {
        self.visits += visits;
        let may_rest = self.may_rest && self.places.len() < MAX_RESTING_DEPTH;
        if self.is_watchful && self.visits >= SPELL {
            self.is_watchful = !may_rest || self.returns * RARE > self.visits;
        } else if !self.is_watchful && (!may_rest || self.visits >= REST * SPELL) {
            self.is_watchful = true;
            self.heads.fill(0);
            self.chain(0, budget)?;
        } else {
            return Ok(());
        }
        (self.visits, self.returns) = (0, 0);
        Ok(())
    }

    /// Whether `state` is on the line that ends at `depth`.
    #[cold]
    pub fn holds(&self, depth: usize, state: &S) -> bool {
        self.places[..=depth].iter().any(|place| place.state == *state)
    }

    /// Makes `state` the end of the line at `depth`, unless it is found earlier on the line.
    #[inline(always)]
    pub fn enter<const IS_WATCHFUL: bool>(
        &mut self,
        depth: usize,
        state: S,
        step: Option<M>,
        heap_bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        if IS_WATCHFUL {
            let (hash, mask) = (hash_of(&state) as u32, self.heads.len() - 1);
            let mut at = self.heads[hash as usize & mask] as usize;
            while let Some(place) = self.places.get(at.wrapping_sub(1)) {
                if place.hash == hash && at <= depth && place.state == state {
                    self.returns += 1;
                    return Ok(false);
                }
                at = place.next as usize;
            }
            if depth < self.places.len() {
                self.rechain(depth, hash);
            }
        }
        match self.places.get_mut(depth) {
            Some(place) => (place.state, place.step) = (state, step),
            None => self.extend(Place { state, step, hash: 0, next: 0 }, heap_bytes, budget)?,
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
    fn extend(&mut self, place: Place<S, M>, heap_bytes: u64, budget: &mut Budget) -> Result<()> {
        budget.charge(heap_bytes).and_then(|()| budget.push(&mut self.places, place))?;
        if self.places.len() * 4 <= self.heads.len() {
            return self.chain(self.places.len() - 1, budget);
        }
        let heads = budget.filled(self.heads.len() * 2)?;
        budget.free(core::mem::replace(&mut self.heads, heads));
        self.chain(0, budget)
    }

    fn chain(&mut self, first: usize, budget: &mut Budget) -> Result<()> {
        let mask = self.heads.len() - 1;
        for (at, place) in self.places.iter_mut().enumerate().skip(first) {
            budget.tick()?;
            place.hash = hash_of(&place.state) as u32;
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

    /// The line up to `depth`.
    pub fn take_path(&mut self, depth: usize) -> Result<Option<Path<S, M>>> {
        let mut places = self.places.drain(..).take(depth + 1);
        let Some(mut path) = places.next().map(|start| Path::new(start.state)).transpose()? else {
            return Ok(None);
        };
        for Place { state, step, .. } in places {
            step.map(|step| path.push(step, state)).transpose()?;
        }
        Ok(Some(path))
    }
}
