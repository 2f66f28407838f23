//! The successors of a few states, gathered before they are stored.

use crate::control::{Budget, Error, Result};
use crate::memory::Buffer;

/// A state that may be new, and the `edge` that leads to it.
pub(crate) struct Successor<S, E> {
    /// The state's hash or index.
    pub token: u64,
    pub state: S,
    pub edge: E,
}

/// An engine cannot store a state while its parent is borrowed, so they wait here. Meanwhile their
/// look-ups are prefetched, and so their cache misses overlap.
pub(crate) struct Successors<S, E> {
    /// Their heap bytes have been charged.
    pub items: Buffer<Successor<S, E>>,
    /// A problem's callback cannot fail, so an error waits too, and later successors are dropped.
    pub error: Option<Error>,
}

impl<S, E> Successors<S, E> {
    #[inline]
    pub fn new() -> Self {
        Self { items: Buffer::new(), error: None }
    }

    #[inline(always)]
    pub fn push(&mut self, successor: Successor<S, E>, heap_bytes: u64, budget: &mut Budget) {
        if self.error.is_some() {
            return;
        }
        match budget.charge(heap_bytes) {
            Ok(()) => _ = self.items.push(successor, budget).map_err(|error| self.fail(error)),
            Err(error) => self.fail(error),
        }
    }

    /// Fails with the error that waits, if one does.
    #[inline(always)]
    pub fn check(&mut self) -> Result<()> {
        if self.error.is_some() { self.error.take().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Notes `error`, unless an earlier one is noted.
    #[inline(always)]
    pub fn fail(&mut self, error: Error) {
        keep_first(&mut self.error, error);
    }
}

#[cold]
pub(crate) fn keep_first(noted: &mut Option<Error>, error: Error) {
    noted.get_or_insert(error);
}
