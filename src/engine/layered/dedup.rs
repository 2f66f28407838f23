//! Telling the new states of a batch from those seen before.

use alloc::vec::Vec;
use core::mem::needs_drop;

use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::memory::bits::ones;
use crate::memory::cpu::tuned;
use crate::visited::{Internal, Stored, VisitedSet};

/// How far the prefetches run ahead of the insertions.
const LOOKAHEAD: usize = 24;

/// Inserts `states`, moves the new ones to `store`, and lists in `kept` where those were.
#[inline]
pub fn dedup<S: Clone, V: VisitedSet<S>>(
    set: &mut V,
    store: &mut SegmentedVec<S>,
    states: &mut Vec<S>,
    tokens: &[u64],
    kept: &mut Vec<u32>,
    budget: &mut Budget,
) -> Result<()> {
    set.reserve(tokens, Stored::as_declared::<V>(store), budget)?;
    let places = resized(kept, tokens.len(), budget)?;
    let count = tuned(
        #[inline(always)]
        || match V::READS_STORED {
            false => Ok(mark_new(set, Stored::all(store), states, tokens, places)),
            true if set.reads_stored_now(Internal) => {
                store_new(set, store, states, tokens, places, budget)
            }
            true => Ok(list_new(set, Stored::all(store), states, tokens, places)),
        },
    )?;
    kept.truncate(count);
    if !set.reads_stored_now(Internal) {
        append(store, states, kept, budget)?;
    }
    states.clear();
    Ok(())
}

/// New or seen is a coin toss to the branch predictor, so the answers are gathered as bits.
#[inline(always)]
fn mark_new<S>(
    set: &mut impl VisitedSet<S>,
    stored: Stored<'_, S>,
    states: &[S],
    tokens: &[u64],
    places: &mut [u32],
) -> usize {
    tokens.iter().for_each(|&token| set.prefetch(token));
    let mut count = 0;
    for ((states, tokens), first) in states.chunks(64).zip(tokens.chunks(64)).zip((0..).step_by(64))
    {
        for bit in ones(set.insert_all(Internal, tokens, states, stored)) {
            places[count] = first + bit;
            count += 1;
        }
    }
    count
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

/// Appends the states at `places`, which ascend.
#[inline]
pub fn append<S: Clone>(
    store: &mut SegmentedVec<S>,
    states: &mut Vec<S>,
    places: &[u32],
    budget: &mut Budget,
) -> Result<()> {
    if needs_drop::<S>() {
        places.iter().enumerate().for_each(|(to, &from)| states.swap(to, from as usize));
        return states.drain(..places.len()).try_for_each(|state| store.push(state, budget));
    }
    let states = &states[..];
    store.extend(places, move |&place| states[place as usize].clone(), budget)
}

/// `len` places to write to, with any contents.
#[inline]
pub fn resized<'a, T: Copy + Default>(
    vec: &'a mut Vec<T>,
    len: usize,
    budget: &mut Budget,
) -> Result<&'a mut [T]> {
    budget.reserve(vec, len.saturating_sub(vec.len()))?;
    vec.resize(len, T::default());
    Ok(vec)
}
