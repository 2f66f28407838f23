//! States numbered in the order they were met, through nothing but the methods of their set.

use super::{Insertion, Stored, VisitedSet, check_covered};
use crate::control::{Budget, Error, Result};
use crate::memory::{IdMap, SegmentedVec};

/// A set and its states. The slots of a set that reads the stored states are their numbers, and any other
/// set's slots are mapped to them.
#[derive(Debug)]
pub(crate) struct StateRegistry<S, V> {
    set: V,
    states: SegmentedVec<S>,
    ids: IdMap,
}

impl<S, V: VisitedSet<S>> StateRegistry<S, V> {
    pub fn new(set: V) -> Self {
        Self { set, states: SegmentedVec::new(), ids: IdMap::default() }
    }

    pub fn set(&self) -> &V {
        &self.set
    }

    pub fn states(&self) -> &SegmentedVec<S> {
        &self.states
    }

    /// Keeps `state` if it is new, and answers with its number.
    #[inline]
    pub fn add(&mut self, state: S, budget: &mut Budget) -> Result<Insertion> {
        self.add_by_token(self.set.token(&state)?, state, budget)
    }

    /// [`add`](Self::add) for a state whose token is known.
    #[inline(always)]
    pub fn add_by_token(&mut self, token: u64, state: S, budget: &mut Budget) -> Result<Insertion> {
        let id = self.states.end();
        self.set.reserve(&[token], Stored::all(&self.states), budget)?;
        match self.set.insert(token, &state, Stored::all(&self.states)) {
            // A faulty set may name a slot that it has never given out.
            Insertion::Seen(slot) => return Ok(Insertion::Seen(self.id_of(slot).unwrap_or(id))),
            Insertion::New(_) if id == u32::MAX as u64 => return Err(Error::too_many_states()),
            Insertion::New(_) if const { V::READS_STORED } => {}
            Insertion::New(slot) => self.ids.set(slot, id as u32, budget)?,
        }
        self.states.push(state, budget)?;
        Ok(Insertion::New(id))
    }

    /// The number of any state, even one that the set cannot index.
    pub fn find(&self, state: &S) -> Option<u64> {
        check_covered(&self.set, state).ok()?;
        self.id_of(self.set.find(self.set.token(state).ok()?, state, Stored::all(&self.states))?)
    }

    #[inline]
    fn id_of(&self, slot: u64) -> Option<u64> {
        if const { V::READS_STORED } { Some(slot) } else { self.ids.get(slot).map(u64::from) }
    }
}
