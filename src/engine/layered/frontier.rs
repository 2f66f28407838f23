//! The queue of a breadth-first search, and its visited set.

use core::ops::Range;

use super::dedup::Candidates;
use crate::control::{Budget, Error, Result};
use crate::memory::{SegmentedVec, Spares};
use crate::problem::SearchProblem;
use crate::visited::{Internal, Stored, VisitedSet};

/// States in the order they were found, each numbered by its place in that order. Their heap bytes
/// are charged for as long as they are here.
pub struct Frontier<S, V> {
    set: V,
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
    pub fn new(set: V) -> Self {
        let states = SegmentedVec::new();
        Self {
            set,
            states,
            layer: 0..0,
            previous_layer_start: 0,
            next_parent: 0,
            pending_error: None,
        }
    }

    #[inline(always)]
    pub fn set(&self) -> &V {
        &self.set
    }

    #[inline(always)]
    pub fn states(&self) -> &SegmentedVec<S> {
        &self.states
    }

    #[cfg(feature = "parallel")]
    pub fn set_mut(&mut self) -> &mut V {
        &mut self.set
    }

    pub fn layer(&self) -> Range<u64> {
        self.layer.clone()
    }

    pub fn contains(&self, state: &S) -> bool {
        let stored = Stored::all(&self.states);
        self.set.token(state).is_ok_and(|token| self.set.has_seen(Internal, token, state, stored))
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

    /// Appends `state` if it is new. The caller has charged its heap bytes.
    #[inline(always)]
    pub fn insert(&mut self, token: u64, state: S, budget: &mut Budget) -> Result<bool> {
        self.set.reserve(&[token], Stored::all(&self.states), budget)?;
        if !self.set.insert(token, &state, Stored::all(&self.states)).is_new() {
            return Ok(false);
        }
        self.states.push(state, budget)?;
        Ok(true)
    }

    /// Appends a state that is known to be new, and does not tell the set.
    #[inline(always)]
    pub fn append(&mut self, state: S, budget: &mut Budget) -> Result<()> {
        self.states.push(state, budget)
    }

    /// Goes on in the middle of a layer whose states have been [appended](Self::append).
    pub fn resume(&mut self, layer: Range<u64>, next_parent: u64) {
        (self.layer, self.next_parent) = (layer, next_parent);
    }

    /// Appends those of the candidates that are new.
    #[inline]
    pub fn insert_all<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        candidates: &mut Candidates<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let first = self.states.end();
        candidates.dedup(&mut self.set, &mut self.states, budget)?;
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
        budget.charge(self.states.sum(first..self.states.end(), |state| problem.heap_bytes(state)))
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
        self.states.forget_before(id, budget, |state| problem.heap_bytes(state));
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.set.exchange(Internal, spares);
        self.states.exchange(spares);
    }
}
