//! What part of a state is hashed and compared.

use core::convert::Infallible;
use core::hash::{BuildHasher, Hash, Hasher};

use super::{Hashed, HashedBy};

/// The part of a state that is hashed and compared: all of it for [`Hashed`], and what its function returns for [`HashedBy`].
pub trait Key<S> {
    #[doc(hidden)]
    fn feed(&self, state: &S, hasher: &mut impl Hasher);
    #[doc(hidden)]
    fn same(&self, a: &S, b: &S) -> bool;

    /// Whether only equal states are the same.
    #[inline(always)]
    #[doc(hidden)]
    fn is_whole(&self) -> bool {
        false
    }

    /// A function that estimates what a state owns on the heap, if the whole state can be hashed.
    #[inline(always)]
    #[doc(hidden)]
    fn heap_estimate(&self) -> Option<fn(&S) -> u64> {
        None
    }

    #[inline(always)]
    #[doc(hidden)]
    fn hash(&self, state: &S) -> u64 {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        self.feed(state, &mut hasher);
        // This spreads packed states, whose few changing bits foldhash leaves in clumps.
        hasher.finish().wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

#[inline(always)]
pub(crate) fn hash_of(value: &(impl Eq + Hash)) -> u64 {
    Key::hash(&Hashed, value)
}

impl<S: Eq + Hash> Key<S> for Hashed {
    #[inline(always)]
    fn feed(&self, state: &S, hasher: &mut impl Hasher) {
        state.hash(hasher);
    }

    #[inline(always)]
    fn same(&self, a: &S, b: &S) -> bool {
        a == b
    }

    #[inline(always)]
    fn is_whole(&self) -> bool {
        true
    }

    #[inline(always)]
    fn heap_estimate(&self) -> Option<fn(&S) -> u64> {
        Some(crate::problem::estimate_by_hash)
    }
}

impl<S, K: Eq + Hash, F: Fn(&S) -> K> Key<S> for HashedBy<F> {
    #[inline(always)]
    fn feed(&self, state: &S, hasher: &mut impl Hasher) {
        self.0(state).hash(hasher);
    }

    #[inline(always)]
    fn same(&self, a: &S, b: &S) -> bool {
        self.0(a) == self.0(b)
    }
}

/// The key of a set that has none.
impl<S> Key<S> for Infallible {
    fn feed(&self, _: &S, _: &mut impl Hasher) {
        match *self {}
    }

    fn same(&self, _: &S, _: &S) -> bool {
        match *self {}
    }
}
