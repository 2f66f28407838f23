//! Telling the new states of a batch from those seen before.

use alloc::vec::Vec;
use core::mem::needs_drop;

use crate::control::{Budget, Error, Result};
use crate::memory::SegmentedVec;
use crate::memory::cpu::tuned;
use crate::visited::{LOOKAHEAD, VisitedSet};

/// [`tuned`] for a dense set. A hashed search gains nothing by it, and is compiled only once.
#[inline(always)]
pub fn tuned_for<S, V: VisitedSet<S>, R>(work: impl FnOnce() -> R) -> R {
    if const { V::READS_STORED } { work() } else { tuned(work) }
}

/// States that may be new.
pub struct Candidates<S> {
    pub(super) states: Vec<S>,
    tokens: Vec<u64>,
    /// The places of the new states, ascending, once they are known.
    kept: Vec<u32>,
    /// Why the state after the last of these has no token.
    pub error: Option<Error>,
}

impl<S> Candidates<S> {
    #[inline]
    pub fn new() -> Self {
        Self { states: Vec::new(), tokens: Vec::new(), kept: Vec::new(), error: None }
    }

    #[cfg(feature = "cluster")]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    pub fn tokens(&self) -> &[u64] {
        &self.tokens
    }

    pub fn kept(&self) -> &[u32] {
        &self.kept
    }

    #[inline]
    pub fn clear(&mut self) {
        self.states.clear();
        self.error = None;
    }

    pub fn free(self, budget: &mut Budget) {
        budget.free(self.states);
        budget.free(self.tokens);
        budget.free(self.kept);
    }

    /// Replaces the states by up to `most` of `states`.
    #[cfg(feature = "cluster")]
    pub fn refill(
        &mut self,
        states: impl Iterator<Item = S>,
        most: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        self.clear();
        budget.reserve(&mut self.states, most)?;
        self.states.extend(states.take(most));
        Ok(())
    }

    /// Replaces the states and their tokens by copies of those of `other` at `places`.
    #[cfg(feature = "parallel")]
    pub fn copy_from(&mut self, other: &Self, places: &[u32], budget: &mut Budget) -> Result<()>
    where
        S: Clone,
    {
        self.clear();
        self.tokens.clear();
        budget.reserve(&mut self.tokens, places.len())?;
        budget.reserve(&mut self.states, places.len())?;
        self.tokens.extend(places.iter().map(|&place| other.tokens[place as usize]));
        self.states.extend(places.iter().map(|&place| other.states[place as usize].clone()));
        Ok(())
    }

    /// Takes the places of the new states from a bit for each.
    #[cfg(feature = "parallel")]
    pub fn keep_marked(
        &mut self,
        marks: impl Iterator<Item = u64>,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.resize(&mut self.kept, self.tokens.len())?;
        let count = crate::memory::bits::list_ones(marks, &mut self.kept);
        self.kept.truncate(count);
        Ok(())
    }

    /// At a state that has no token, it notes the error and drops the states from there on.
    #[inline]
    pub fn compute_tokens<V: VisitedSet<S>>(&mut self, set: &V, budget: &mut Budget) -> Result<()> {
        budget.resize(&mut self.tokens, self.states.len())?;
        if let Err(error) = tuned_for::<S, V, _>(
            #[inline(always)]
            || set.tokens(&self.states, &mut self.tokens),
        ) {
            self.cut_at_error(set, error);
        }
        Ok(())
    }

    #[cold]
    fn cut_at_error(&mut self, set: &impl VisitedSet<S>, of_batch: Error) {
        let mut each = self.states.iter().zip(&mut self.tokens).enumerate();
        let first = each.find_map(|(at, (state, token))| {
            Some((at, set.token(state).map(|own| *token = own).err()?))
        });
        let (len, error) = first.unwrap_or((0, of_batch));
        self.states.truncate(len);
        self.tokens.truncate(len);
        self.error = Some(error);
    }
}

impl<S: Clone> Candidates<S> {
    /// Has `find_new` list the places of the new states and count them, and moves those states to `store`.
    #[inline(always)]
    pub(super) fn keep_all_at_once(
        &mut self,
        store: &mut SegmentedVec<S>,
        budget: &mut Budget,
        find_new: impl FnOnce(&[u64], &[S], &mut [u32]) -> usize,
    ) -> Result<()> {
        budget.resize(&mut self.kept, self.tokens.len())?;
        let count = find_new(&self.tokens, &self.states, &mut self.kept);
        self.kept.truncate(count);
        self.append_kept(store, budget)
    }

    /// Moves each state that `is_new` accepts to `store` before the next, which may be its twin, is asked about.
    /// `is_new` also gets a token to prefetch.
    #[inline(always)]
    pub(super) fn keep_one_by_one(
        &mut self,
        store: &mut SegmentedVec<S>,
        budget: &mut Budget,
        mut is_new: impl FnMut((u64, &S), &SegmentedVec<S>, u64) -> bool,
    ) -> Result<()> {
        let Self { states, tokens, kept, .. } = self;
        budget.resize(kept, tokens.len())?;
        let (places, mut count) = (&mut kept[..], 0);
        for (place, (state, &token)) in states.drain(..).zip(&*tokens).enumerate() {
            if is_new(
                (token, &state),
                store,
                tokens.get(place + LOOKAHEAD).map_or(token, |&ahead| ahead),
            ) {
                store.push(state, budget)?;
                places[count] = place as u32;
                count += 1;
            }
        }
        kept.truncate(count);
        Ok(())
    }

    /// Appends the new states to `store`.
    #[inline]
    pub(super) fn append_kept(
        &mut self,
        store: &mut SegmentedVec<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { states, kept, .. } = self;
        if const { needs_drop::<S>() } {
            kept.iter().enumerate().for_each(|(to, &from)| states.swap(to, from as usize));
            return states
                .drain(..)
                .take(kept.len())
                .try_for_each(|state| store.push(state, budget));
        }
        let states = &states[..];
        store.extend(kept, move |&place| states[place as usize].clone(), budget)
    }
}
