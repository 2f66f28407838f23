//! The successors of a few hundred states, handled together so that their cache misses overlap.

use alloc::vec::Vec;

use super::trail::Link;
use crate::problem::{Direction, SearchProblem};
use crate::run::store::Store;
use crate::run::{Budget, Error, Result};
use crate::visited::{Stored, VisitedSet};

/// A batch ends with the parent that fills it this far, and so stays in the first-level cache.
pub const STATES: usize = 512;
const HEAP_BYTES: u64 = 256 << 10;

/// How far the prefetches run ahead of the insertions.
const LOOKAHEAD: usize = 16;

/// How a state was reached.
pub struct Edge<M> {
    pub step: Option<M>,
    pub link: Link,
}

/// Parallel vectors, with one place for each successor.
pub struct Batch<S, M> {
    pub states: Vec<S>,
    pub edges: Vec<Edge<M>>,
    pub tokens: Vec<u64>,
    /// The places of the new states, once sifted.
    pub kept: Vec<u32>,
    heap_bytes: u64,
}

impl<S, M> Batch<S, M> {
    pub fn new() -> Self {
        let (states, edges) = (Vec::new(), Vec::new());
        Self { states, edges, tokens: Vec::new(), kept: Vec::new(), heap_bytes: 0 }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.states.len() >= STATES || self.heap_bytes >= HEAP_BYTES
    }

    /// Empties the batch. States that were kept have been moved out, and are charged again there.
    #[inline]
    pub fn clear(&mut self, budget: &mut Budget) {
        self.states.clear();
        self.edges.clear();
        budget.release(core::mem::take(&mut self.heap_bytes));
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<()> {
        let additional = self.states.len().max(8);
        budget.reserve(&mut self.edges, additional)?;
        budget.reserve(&mut self.states, additional)
    }

    #[inline(always)]
    pub fn push(&mut self, state: S, edge: Edge<M>, heap: u64, budget: &mut Budget) -> Result<()> {
        if self.states.len() == self.states.capacity() {
            self.grow(budget)?;
        }
        if heap > 0 {
            budget.charge(heap)?;
            self.heap_bytes += heap;
        }
        self.states.push(state);
        self.edges.push(edge);
        Ok(())
    }

    /// Adds the neighbours of `parents` until `is_done`, and returns how many parents that took.
    #[inline]
    pub fn expand<'a, P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: impl Iterator<Item = (&'a S, Option<&'a M>)>,
        is_done: impl Fn(&Self) -> bool,
        budget: &mut Budget,
    ) -> Result<usize>
    where
        S: 'a,
        M: 'a,
    {
        let mut failure: Option<Error> = None;
        let (mut expanded, before) = (0, self.states.len());
        for (parent, last) in parents {
            budget.tick()?;
            let mut link = Link::first_of(expanded);
            D::neighbours(
                problem,
                parent,
                last,
                #[inline(always)]
                |step, state| {
                    let heap = problem.heap_bytes(&state);
                    if let Err(error) = self.push(state, Edge { step, link }, heap, budget) {
                        failure = Some(error);
                    }
                    link = link.next();
                },
            );
            expanded += 1;
            if failure.is_some() || is_done(self) {
                break;
            }
        }
        budget.stats.expanded += expanded as u64;
        budget.stats.generated += (self.states.len() - before) as u64;
        failure.map_or(Ok(expanded), Err)
    }

    #[inline]
    pub fn compute_tokens(&mut self, set: &impl VisitedSet<S>, budget: &mut Budget) -> Result<()> {
        set.tokens(&self.states, resized(&mut self.tokens, self.states.len(), budget)?)
    }

    /// Moves the new states to `store`, and leaves their edges in the batch.
    #[inline]
    pub fn sift_into(
        &mut self,
        set: &mut impl VisitedSet<S>,
        store: &mut Store<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.compute_tokens(set, budget)?;
        sift(set, store, &mut self.states, &self.tokens, &mut self.kept, budget)?;
        retain(&mut self.edges, &self.kept);
        Ok(())
    }
}

/// Inserts `states`, moves the new ones to `store`, and lists in `kept` where those were.
#[inline]
pub fn sift<S, V: VisitedSet<S>>(
    set: &mut V,
    store: &mut Store<S>,
    states: &mut Vec<S>,
    tokens: &[u64],
    kept: &mut Vec<u32>,
    budget: &mut Budget,
) -> Result<()> {
    set.reserve(tokens, Stored(store), budget)?;
    let places = resized(kept, tokens.len(), budget)?;
    let mut count = 0;
    tokens.iter().take(LOOKAHEAD).for_each(|&token| set.prefetch(token));
    let ahead = |place: usize| tokens[(place + LOOKAHEAD).min(tokens.len() - 1)];
    if V::READS_STORED {
        // The set must see each new state before the next, which may be its twin.
        for (place, (state, &token)) in states.drain(..).zip(tokens).enumerate() {
            set.prefetch(ahead(place));
            if set.insert(token, &state, Stored(store)).is_new() {
                store.push(state, budget)?;
                places[count] = place as u32;
                count += 1;
            }
        }
        kept.truncate(count);
        return Ok(());
    }
    // New or seen is a coin toss to the branch predictor, so there is no branch.
    for (place, (state, &token)) in states.iter().zip(tokens).enumerate() {
        set.prefetch(ahead(place));
        places[count] = place as u32;
        count += usize::from(set.insert(token, state, Stored(store)).is_new());
    }
    kept.truncate(count);
    retain(states, kept);
    store.extend(states.drain(..), budget)
}

/// Keeps the items at `places`, which ascend.
#[inline]
pub fn retain<T>(items: &mut Vec<T>, places: &[u32]) {
    places.iter().enumerate().for_each(|(to, &from)| items.swap(to, from as usize));
    items.truncate(places.len());
}

/// `len` places to write to, with any contents.
#[inline]
pub fn resized<'a, T: Copy + Default>(
    vec: &'a mut Vec<T>,
    len: usize,
    budget: &mut Budget,
) -> Result<&'a mut [T]> {
    budget.reserve(vec, len.saturating_sub(vec.len()).max(8))?;
    vec.resize(len, T::default());
    Ok(vec)
}
