//! The path that a depth-first search is on, with a quick test for a state's return.

use alloc::vec::Vec;
use core::hash::Hash;

use crate::run::{Budget, Path, Result};
use crate::visited::hash_of;

/// Buckets are mostly empty, so a test seldom compares states and is well predicted.
const MIN_BUCKETS: usize = 2048;

/// The state at each depth, chained by hash. Backtracking removes nothing: a place is unchained
/// when it is written again, and places deeper than the newest are passed over.
pub(super) struct Line<S, M> {
    places: Vec<Place<S, M>>,
    /// For each bucket, its first place, counted from 1; 0 is none.
    heads: Vec<u32>,
}

struct Place<S, M> {
    state: S,
    step: Option<M>,
    hash: u32,
    next: u32,
}

impl<S: Eq + Hash, M> Line<S, M> {
    pub fn new(budget: &mut Budget) -> Result<Self> {
        Ok(Self { places: Vec::new(), heads: budget.filled(0, MIN_BUCKETS)? })
    }

    /// Whether `state` is on the line that ends at `depth`.
    #[cold]
    pub fn holds(&self, depth: usize, state: &S) -> bool {
        self.holds_before(depth + 1, hash_of(state) as u32, state)
    }

    #[inline(always)]
    fn holds_before(&self, depth: usize, hash: u32, state: &S) -> bool {
        let mut at = self.heads[hash as usize & (self.heads.len() - 1)] as usize;
        while let Some(place) = self.places.get(at.wrapping_sub(1)) {
            if place.hash == hash && at <= depth && place.state == *state {
                return true;
            }
            at = place.next as usize;
        }
        false
    }

    /// Makes `state` the end of the line at `depth`, unless it occurs earlier on the line.
    #[inline(always)]
    pub fn enter(
        &mut self,
        depth: usize,
        state: S,
        step: Option<M>,
        heap_bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        let (hash, mask) = (hash_of(&state) as u32, self.heads.len() - 1);
        if self.holds_before(depth, hash, &state) {
            return Ok(false);
        }
        let Some(&Place { hash: old_hash, next, .. }) = self.places.get(depth) else {
            budget.charge(heap_bytes)?;
            return self.extend(Place { state, step, hash, next: 0 }, budget).map(|()| true);
        };
        let mut link = &mut self.heads[old_hash as usize & mask];
        while *link as usize != depth + 1 {
            let before = *link as usize - 1;
            link = &mut self.places[before].next;
        }
        *link = next;
        let next = core::mem::replace(&mut self.heads[hash as usize & mask], depth as u32 + 1);
        self.places[depth] = Place { state, step, hash, next };
        Ok(true)
    }

    #[cold]
    fn extend(&mut self, place: Place<S, M>, budget: &mut Budget) -> Result<()> {
        let mut unchained = self.places.len();
        budget.push(&mut self.places, place)?;
        if self.places.len() * 4 > self.heads.len() {
            let heads = budget.filled(0, self.heads.len() * 2)?;
            budget.free(core::mem::replace(&mut self.heads, heads));
            unchained = 0;
        }
        let mask = self.heads.len() - 1;
        for (at, place) in self.places.iter_mut().enumerate().skip(unchained) {
            budget.tick()?;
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
