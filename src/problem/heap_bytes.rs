//! The memory that a state owns, where the problem does not say.

use core::hash::{Hash, Hasher};
use core::mem::needs_drop;

use super::SearchProblem;
use crate::control::{Budget, Error, Result};
use crate::visited::{Internal, Key, VisitedSet};

/// More than any state owns, and small enough that a wrapper can add several such answers.
const UNKNOWN: u64 = 1 << 56;

/// The default of [`SearchProblem::heap_bytes`].
pub(super) const fn default_for<S>() -> u64 {
    if needs_drop::<S>() { UNKNOWN } else { 0 }
}

/// Tells what to charge for a state: the problem's own figure, or else an estimate, or else nothing.
pub struct HeapBytes<S> {
    estimate: Option<fn(&S) -> u64>,
}

impl<S> HeapBytes<S> {
    /// Takes only the problem's own figures.
    pub(crate) const STATED: Self = Self { estimate: None };

    /// Estimates only under a memory limit, since that takes as long as hashing.
    #[inline]
    pub(crate) fn new(set: &impl VisitedSet<S>, budget: &Budget) -> Self {
        let key = set.hash_key(Internal).filter(|_| needs_drop::<S>() && budget.limits_memory());
        Self { estimate: key.and_then(Key::heap_estimate) }
    }

    #[inline(always)]
    pub(crate) fn of(self, problem: &impl SearchProblem<State = S>, state: &S) -> u64 {
        let stated = problem.heap_bytes(state);
        if const { !needs_drop::<S>() } || stated < UNKNOWN {
            return stated;
        }
        self.estimate.map_or(0, |estimate| estimate(state))
    }

    /// Fails if there is a memory limit, and no way to tell what `start` owns.
    #[inline]
    pub(crate) fn check(
        self,
        problem: &impl SearchProblem<State = S>,
        start: &S,
        budget: &Budget,
    ) -> Result<()> {
        if const { needs_drop::<S>() }
            && budget.limits_memory()
            && self.estimate.is_none()
            && problem.heap_bytes(start) >= UNKNOWN
        {
            return Err(Error::invalid_input(
                "the memory limit cannot see what these states own on the heap; implement \
                 `SearchProblem::heap_bytes` (on an `FnProblem`, call `with_heap_bytes`), or use the \
                 strategy `Hashed`, which estimates it",
            ));
        }
        Ok(())
    }
}

impl<S> Clone for HeapBytes<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for HeapBytes<S> {}

impl<S> core::fmt::Debug for HeapBytes<S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("HeapBytes").finish_non_exhaustive()
    }
}

/// About how many bytes `state` owns, judged by what it feeds a hasher.
///
/// A hasher sees neither spare capacity nor padding, which can each double the size. So a third is added, and
/// the truth then lies between 3/4 and 3/2 of the estimate.
pub(crate) fn estimate_by_hash<S: Hash>(state: &S) -> u64 {
    let mut counter = ByteCounter { bytes: 0, follows_length: false, slice_end: 0 };
    state.hash(&mut counter);
    counter.bytes.saturating_sub(size_of::<S>() as u64) * 4 / 3
}

/// What a collection takes beside its items: three words, and the allocator's header and rounding.
const COLLECTION_BYTES: u64 = 48;

/// Adds up the sizes of what is hashed. A collection shows as a length that is followed by its items, and a
/// string as a slice of bytes.
struct ByteCounter {
    bytes: u64,
    /// Whether the last thing written was a `usize`, which may be a length.
    follows_length: bool,
    /// The address after the last slice. A slice that begins there is a further array in the same allocation.
    slice_end: usize,
}

impl ByteCounter {
    #[inline]
    fn count_item(&mut self, bytes: u64) {
        if core::mem::take(&mut self.follows_length) {
            self.bytes += COLLECTION_BYTES - size_of::<usize>() as u64;
        }
        self.bytes += bytes;
    }
}

macro_rules! count_numbers {
    ($($method:ident: $int:ty),*) => {$(
        #[inline]
        fn $method(&mut self, _: $int) {
            self.count_item(size_of::<$int>() as u64);
        }
    )*};
}

impl Hasher for ByteCounter {
    count_numbers!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    #[inline]
    fn write_usize(&mut self, _: usize) {
        self.bytes += size_of::<usize>() as u64;
        self.follows_length = true;
    }

    /// An enum hashes its variant as a small `isize`, but stores it in one to eight bytes.
    #[inline]
    fn write_isize(&mut self, number: isize) {
        self.count_item(if (0..16).contains(&number) { 4 } else { size_of::<isize>() as u64 });
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if core::mem::take(&mut self.follows_length) {
            self.bytes -= size_of::<usize>() as u64;
        }
        let slice = bytes.as_ptr_range();
        if slice.start.addr() != self.slice_end || bytes.is_empty() {
            self.bytes += COLLECTION_BYTES;
        }
        (self.bytes, self.slice_end) = (self.bytes + bytes.len() as u64, slice.end.addr());
    }

    fn finish(&self) -> u64 {
        self.bytes
    }
}
