//! Telling the new states of a batch from those seen before.

use alloc::vec::Vec;
use core::mem::needs_drop;

use crate::control::{Budget, Error, Result};
use crate::memory::SegmentedVec;
use crate::memory::bits::ones;
use crate::memory::cpu::tuned;
use crate::visited::{Internal, Stored, VisitedSet};

/// How far the prefetches run ahead of the insertions: about as many misses as a core can overlap.
const LOOKAHEAD: usize = 24;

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
        let count = list_ones(marks, &mut self.kept);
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
    /// Inserts the states into `set`, moves the new ones to `store`, and lists where those were.
    ///
    /// ```text
    /// for (place, state) in states:
    ///     if set.insert(state) is new: push state to store, and place to kept
    /// ```
    ///
    /// That is [`store_new`]. The other two loops put off the pushes to `store`, where the set allows.
    #[inline]
    pub(super) fn dedup<V: VisitedSet<S>>(
        &mut self,
        set: &mut V,
        store: &mut SegmentedVec<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { states, tokens, kept, .. } = self;
        debug_assert_eq!(states.len(), tokens.len());
        set.reserve(tokens, Stored::as_declared::<V>(store), budget)?;
        budget.resize(kept, tokens.len())?;
        let count = if const { !V::READS_STORED } {
            tuned(
                #[inline(always)]
                || mark_new(set, Stored::all(store), states, tokens, kept),
            )
        } else if set.reads_stored_now(Internal) {
            let count = store_new(set, store, states, tokens, kept, budget)?;
            kept.truncate(count);
            return Ok(());
        } else {
            list_new(set, Stored::all(store), states, tokens, kept)
        };
        kept.truncate(count);
        self.append_kept(store, budget)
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

/// Writes the places of the set bits of `words` to `places`, and returns how many there are.
#[inline(always)]
pub fn list_ones(words: impl Iterator<Item = u64>, places: &mut [u32]) -> usize {
    let mut count = 0;
    for (word, first) in words.zip((0..).step_by(64)) {
        for bit in ones(word) {
            places[count] = first + bit;
            count += 1;
        }
    }
    count
}

/// For a dense set. Whether a state is new is unpredictable, so the answers are gathered as bits.
#[inline(always)]
fn mark_new<S>(
    set: &mut impl VisitedSet<S>,
    stored: Stored<'_, S>,
    states: &[S],
    tokens: &[u64],
    places: &mut [u32],
) -> usize {
    tokens.iter().for_each(|&token| set.prefetch(token));
    let chunks = states.chunks(64).zip(tokens.chunks(64));
    list_ones(
        chunks.map(
            #[inline(always)]
            |(states, tokens)| set.insert_all(Internal, tokens, states, stored),
        ),
        places,
    )
}

/// For a set whose insertions branch anyway.
#[inline(always)]
fn list_new<S>(
    set: &mut impl VisitedSet<S>,
    stored: Stored<'_, S>,
    states: &[S],
    tokens: &[u64],
    places: &mut [u32],
) -> usize {
    let mut count = 0;
    tokens.iter().take(LOOKAHEAD).for_each(|&token| set.prefetch(token));
    for (place, (state, &token)) in states.iter().zip(tokens).enumerate() {
        tokens.get(place + LOOKAHEAD).inspect(|&&ahead| set.prefetch(ahead));
        if set.insert(token, state, stored).is_new() {
            places[count] = place as u32;
            count += 1;
        }
    }
    count
}

/// A set that reads the store must find each new state there before the next, which may be its
/// twin.
#[inline(always)]
fn store_new<S>(
    set: &mut impl VisitedSet<S>,
    store: &mut SegmentedVec<S>,
    states: &mut Vec<S>,
    tokens: &[u64],
    places: &mut [u32],
    budget: &mut Budget,
) -> Result<usize> {
    let mut count = 0;
    tokens.iter().take(LOOKAHEAD).for_each(|&token| set.prefetch(token));
    for (place, (state, &token)) in states.drain(..).zip(tokens).enumerate() {
        tokens.get(place + LOOKAHEAD).inspect(|&&ahead| set.prefetch(ahead));
        if set.insert(token, &state, Stored::all(store)).is_new() {
            store.push(state, budget)?;
            places[count] = place as u32;
            count += 1;
        }
    }
    Ok(count)
}
