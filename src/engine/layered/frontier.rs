//! The queue of a breadth-first search, and its visited set.

use core::ops::Range;

use super::dedup::{Candidates, tuned_for};
use crate::control::{Budget, Error, Result};
use crate::memory::SegmentedVec;
use crate::memory::bits::{Bits, list_ones};
use crate::problem::{HeapBytes, SearchProblem};
use crate::visited::{Internal, LOOKAHEAD, StateTable, Stored, VisitedSet, dense_bound};

/// States in the order they were found, each numbered by its place in that order. Their heap bytes
/// are charged for as long as they are here.
pub struct Frontier<S, V> {
    /// A hashed set lends its key to `table`, and a dense one its indices to `bits`. Any other is asked itself.
    pub(super) set: V,
    pub(super) table: StateTable<S>,
    pub(super) bits: Bits,
    pub(crate) heap_bytes: HeapBytes<S>,
    states: SegmentedVec<S>,
    /// The numbers of the current layer's states. Those after it are the next layer so far.
    layer: Range<u64>,
    previous_layer_start: u64,
    next_parent: u64,
    /// What went wrong with the successor after the newest state. It counts only once the states
    /// before it have been tested, so the outcome does not depend on the size of a batch.
    pending_error: Option<Error>,
}

impl<S: Clone, V: VisitedSet<S>> Frontier<S, V> {
    #[inline]
    pub fn new(set: V, heap_bytes: HeapBytes<S>) -> Self {
        Self {
            heap_bytes,
            set,
            table: StateTable::new(),
            bits: Bits::default(),
            states: SegmentedVec::new(),
            layer: 0..0,
            previous_layer_start: 0,
            next_parent: 0,
            pending_error: None,
        }
    }

    /// Takes over the states of a search that is about to expand `layer`, and the bits that it has set for them.
    pub(super) fn resume(&mut self, states: SegmentedVec<S>, layer: Range<u64>, bits: Bits) {
        (self.states, self.next_parent, self.layer, self.bits) = (states, layer.start, layer, bits);
    }

    #[inline(always)]
    pub fn set(&self) -> &V {
        &self.set
    }

    #[inline(always)]
    pub fn states(&self) -> &SegmentedVec<S> {
        &self.states
    }

    pub fn layer(&self) -> Range<u64> {
        self.layer.clone()
    }

    pub fn contains(&self, state: &S) -> bool {
        let Ok(token) = self.set.token(state) else { return false };
        match self.set.hash_key(Internal) {
            Some(key) => self.table.contains(key, (token, state), &self.states),
            None if dense_bound(&self.set).is_some() => self.bits.contains(token),
            None => self.set.find(token, state, Stored::all(&self.states)).is_some(),
        }
    }

    /// The numbers of up to `quota` states that wait to be expanded, or else the pending error.
    #[inline(always)]
    pub fn parents(&mut self, quota: u64) -> Result<Range<u64>> {
        if self.pending_error.is_some() {
            self.pending_error.take().map_or(Ok(()), Err)?;
        }
        let waiting = self.layer.end - self.next_parent;
        Ok(self.next_parent..self.next_parent + if quota < waiting { quota } else { waiting })
    }

    /// Notes that the next few parents have been expanded, as far as `error` allowed.
    #[inline(always)]
    pub fn advance(&mut self, parents: u64, error: &mut Option<Error>) {
        self.next_parent += parents;
        debug_assert!(self.next_parent <= self.layer.end);
        if error.is_some() {
            core::mem::swap(&mut self.pending_error, error);
        }
    }

    #[inline(always)]
    pub fn is_expanded(&self) -> bool {
        self.next_parent == self.layer.end && self.pending_error.is_none()
    }

    /// Appends a new state to a hashed frontier that has no table yet.
    #[cfg(feature = "parallel")]
    pub fn append(&mut self, state: S, budget: &mut Budget) -> Result<()> {
        self.states.push(state, budget)
    }

    /// Appends those of the candidates that are new.
    #[inline]
    pub fn insert_all<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        candidates: &mut Candidates<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { set, table, bits, states, .. } = self;
        let (first, tokens) = (states.end(), candidates.tokens());
        if const { V::READS_STORED }
            && let Some(key) = set.hash_key(Internal)
        {
            if table.room() <= tokens.len() as u64 {
                table.rebuild(key, tokens.len(), states, budget)?;
            }
            if table.holds_copies() {
                let insert =
                    |hashes: &_, all: &_, new: &mut _| table.insert_copies(key, hashes, all, new);
                candidates.keep_all_at_once(states, budget, insert)?;
            } else {
                tokens.iter().take(LOOKAHEAD).for_each(|&hash| table.prefetch_id(hash));
                candidates.keep_one_by_one(states, budget, |candidate, stored, ahead| {
                    table.prefetch_id(ahead);
                    table.insert_id(key, candidate, stored).is_new()
                })?;
            }
        } else if const { !V::READS_STORED } && dense_bound(set).is_some() {
            bits.expect(tokens, budget)?;
            // Whether a state is new is unpredictable, so the answers are gathered as bits.
            candidates.keep_all_at_once(states, budget, |indices, _, new| {
                tuned_for::<S, V, _>(
                    #[inline(always)]
                    || {
                        indices.iter().for_each(|&index| bits.prefetch(index));
                        list_ones(
                            indices.chunks(64).map(
                                #[inline(always)]
                                |indices| bits.insert_all(indices),
                            ),
                            new,
                        )
                    },
                )
            })?;
        } else {
            set.reserve(tokens, Stored::as_declared::<V>(states), budget)?;
            candidates.keep_one_by_one(states, budget, |(token, state), stored, ahead| {
                set.prefetch(ahead);
                set.insert(token, state, Stored::all(stored)).is_new()
            })?;
        }
        self.charge_from(problem, first, budget)
    }

    /// Appends those of the candidates that another set has found to be new.
    #[cfg(feature = "parallel")]
    pub fn append_kept<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        candidates: &mut Candidates<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let first = self.states.end();
        candidates.append_kept(&mut self.states, budget)?;
        self.charge_from(problem, first, budget)
    }

    #[inline]
    fn charge_from<P>(&self, problem: &P, first: u64, budget: &mut Budget) -> Result<()>
    where
        P: SearchProblem<State = S>,
    {
        budget.charge(
            self.states.sum(first..self.states.end(), |state| self.heap_bytes.of(problem, state)),
        )
    }

    #[inline(always)]
    pub fn next_layer(&mut self) {
        (self.previous_layer_start, self.next_parent) = (self.layer.start, self.layer.end);
        self.layer = self.layer.end..self.states.end();
    }

    /// Forgets the layers that the set can no longer meet. Where moves can be undone, a move from
    /// one layer ends in it or in one beside it.
    #[inline]
    pub fn forget_old_layers<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        budget: &mut Budget,
    ) {
        match (V::READS_STORED, problem.is_reversible()) {
            (false, _) => self.forget_before(self.layer.start, problem, budget),
            (true, true) => self.forget_before(self.previous_layer_start, problem, budget),
            (true, false) => {}
        }
    }

    #[inline]
    pub(super) fn forget_before<P>(&mut self, id: u64, problem: &P, budget: &mut Budget)
    where
        P: SearchProblem<State = S>,
    {
        self.states.forget_before(id, budget, |state| self.heap_bytes.of(problem, state));
    }
}
