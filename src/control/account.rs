//! The bytes that a search holds, against its memory limit.

#[cfg(feature = "parallel")]
use {
    alloc::sync::Arc,
    core::sync::atomic::{AtomicU64, Ordering::Relaxed},
};

#[derive(Debug)]
pub(super) struct MemoryAccount {
    held: u64,
    /// Never below `held`.
    limit: u64,
    /// For one of several threads: the bytes that none of them has drawn yet. A thread's own limit
    /// rises as it draws, so it is refused only when all together are out of memory.
    #[cfg(feature = "parallel")]
    common: Option<Arc<AtomicU64>>,
}

impl MemoryAccount {
    #[inline]
    pub fn new(limit: u64) -> Self {
        Self {
            held: 0,
            limit,
            #[cfg(feature = "parallel")]
            common: None,
        }
    }

    #[inline]
    pub fn held(&self) -> u64 {
        self.held
    }

    #[inline]
    pub fn is_limited(&self) -> bool {
        self.limit != u64::MAX
    }

    /// The bytes that may still be charged.
    #[inline]
    pub fn room(&self) -> u64 {
        #[cfg(feature = "parallel")]
        if let Some(common) = &self.common {
            return self.limit - self.held + common.load(Relaxed);
        }
        self.limit - self.held
    }

    /// `false` if the bytes do not fit.
    #[inline]
    pub fn charge(&mut self, bytes: u64) -> bool {
        let is_granted = bytes <= self.limit - self.held || self.draw(bytes);
        if is_granted {
            self.held += bytes;
        }
        is_granted
    }

    #[inline]
    pub fn release(&mut self, bytes: u64) {
        self.held = self.held.saturating_sub(bytes);
    }

    /// Raises the limit so that `bytes` more fit, if the common store has enough.
    #[cold]
    fn draw(&mut self, _bytes: u64) -> bool {
        #[cfg(feature = "parallel")]
        if let Some(common) = &self.common {
            let missing = _bytes - (self.limit - self.held);
            if common.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(missing)).is_ok() {
                self.limit += missing;
                return true;
            }
        }
        false
    }
}

#[cfg(feature = "parallel")]
impl MemoryAccount {
    /// An account for a thread, which draws on `common`. It starts from all that is held, since a
    /// thread may free what another allocated.
    pub fn fork(&self, common: &Arc<AtomicU64>) -> Self {
        Self { held: self.held, limit: self.held, common: Some(common.clone()) }
    }

    /// Takes over what a fork has charged and released since this account held `before`, and
    /// returns the most that the fork held beyond that.
    pub fn join(&mut self, fork: &Self, before: u64) -> u64 {
        self.held = (self.held + fork.held).saturating_sub(before);
        fork.limit - before
    }
}
