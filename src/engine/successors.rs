//! The successors of a few states, gathered before they are looked up.

use crate::control::{Budget, Error, Result};
use crate::memory::Buffer;
use crate::visited::VisitedSet;

/// A state that may be new, and the `edge` that leads to it.
pub(crate) struct Successor<S, E> {
    pub token: u64,
    pub state: S,
    pub edge: E,
}

/// The look-up of each successor is prefetched as it arrives, so their cache misses overlap.
/// Gathering them also ends the borrow of the parent before the engine stores its children.
pub(crate) struct Successors<S, E> {
    /// Their heap bytes have been charged.
    pub items: Buffer<Successor<S, E>>,
    /// A problem's callback cannot fail, so an error waits here, and later successors are dropped.
    pub error: Option<Error>,
}

impl<S, E> Successors<S, E> {
    #[inline]
    pub fn new() -> Self {
        Self { items: Buffer::new(), error: None }
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        set: &impl VisitedSet<S>,
        state: S,
        edge: E,
        heap_bytes: u64,
        budget: &mut Budget,
    ) {
        if let Err(error) = self.try_push(set, state, edge, heap_bytes, budget) {
            keep_first(&mut self.error, error);
        }
    }

    #[inline(always)]
    fn try_push(
        &mut self,
        set: &impl VisitedSet<S>,
        state: S,
        edge: E,
        heap_bytes: u64,
        budget: &mut Budget,
    ) -> Result<()> {
        if self.error.is_some() {
            return Ok(());
        }
        let token = set.token(&state)?;
        set.prefetch(token);
        budget.charge(heap_bytes)?;
        self.items.push(Successor { token, state, edge }, budget)
    }
}

/// Notes `error`, unless an earlier one is noted.
#[cold]
pub(crate) fn keep_first(noted: &mut Option<Error>, error: Error) {
    noted.get_or_insert(error);
}
