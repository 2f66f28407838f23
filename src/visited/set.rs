//! The traits behind every strategy.

use core::fmt;
use core::ops::Range;

use super::indexer::NoIndexer;
use super::{Indexer, Key};
use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::problem::SearchProblem;

/// What `.visited(..)` takes: a maker of empty [`VisitedSet`]s.
///
/// ```
/// use std::collections::BTreeMap;
/// use state_space_search::visited::{Insertion, Stored, Strategy, VisitedSet};
/// use state_space_search::{Bfs, FnProblem, Outcome, Result, SearchProblem};
///
/// /// For states that can be ordered but not hashed.
/// struct Sorted;
/// struct SortedSet<S>(BTreeMap<S, u64>);
///
/// impl<P: SearchProblem<State: Ord>> Strategy<P> for Sorted {
///     type Set = SortedSet<P::State>;
///     fn new_set(&self, _: &P) -> Result<Self::Set> {
///         Ok(SortedSet(BTreeMap::new()))
///     }
/// }
///
/// impl<S: Ord + Clone> VisitedSet<S> for SortedSet<S> {
///     fn token(&self, _: &S) -> Result<u64> {
///         Ok(0)
///     }
///     fn same(&self, a: &S, b: &S) -> bool {
///         a == b
///     }
///     fn find(&self, _: u64, state: &S, _: Stored<'_, S>) -> Option<u64> {
///         self.0.get(state).copied()
///     }
///     fn insert(&mut self, _: u64, state: &S, _: Stored<'_, S>) -> Insertion {
///         let next = self.0.len() as u64;
///         let slot = *self.0.entry(state.clone()).or_insert(next);
///         if slot == next { Insertion::New(slot) } else { Insertion::Seen(slot) }
///     }
/// }
///
/// let doubling = FnProblem::new(|&n: &u32, go| go((), n * 2), |&n| n == 64);
/// assert_eq!(Bfs::new(doubling).visited(Sorted).distance(1)?.outcome, Outcome::Found(6));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot remember the states of `{P}`",
    note = "`Hashed`, the default, needs `#[derive(PartialEq, Eq, Hash)]` on the state",
    note = "for a problem of your own, call `.layout(..)` on the builder, or write `Bitset::by(bound, index)` or `PermutationRank::of_len(n)?`"
)]
pub trait Strategy<P: SearchProblem> {
    /// The sets it makes.
    type Set: VisitedSet<P::State>;

    /// An empty set. Large allocations wait for [`VisitedSet::reserve`], where limits apply.
    ///
    /// # Errors
    ///
    /// If the strategy does not suit the problem. That ends the search.
    fn new_set(&self, problem: &P) -> Result<Self::Set>;
}

/// The states that a search has seen. Each has a slot: a number that never changes.
///
/// Searches by cost keep pages of data by slot, so slots should be small and close together.
pub trait VisitedSet<S> {
    /// Whether the set keeps no states of its own and compares against the engine's [`Stored`]
    /// ones. The engine then keeps them for it, and a state's slot must be its number there. A set
    /// that wraps a [`HashedSet`](super::HashedSet) must set this too, or its searches fail.
    const READS_STORED: bool = false;

    /// A hash, an index or whatever else speeds up the other methods. States that are the
    /// [`same`](Self::same) have equal tokens.
    ///
    /// # Errors
    ///
    /// If the set cannot hold such a state. That ends the search.
    fn token(&self, state: &S) -> Result<u64>;

    /// Whether the two count as one state.
    fn same(&self, a: &S, b: &S) -> bool;

    /// The slot of `state`, if it has been inserted.
    fn find(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Option<u64>;

    /// Adds `state` unless it is there. Its token has been passed to [`reserve`](Self::reserve).
    /// If the set reads the stored states, a new one is stored next, as number `stored.ids().end`.
    fn insert(&mut self, token: u64, state: &S, stored: Stored<'_, S>) -> Insertion;

    /// The [`token`](Self::token) of each state, written to the slice of equal length.
    ///
    /// # Errors
    ///
    /// As for `token`.
    #[inline(always)]
    fn tokens(&self, states: &[S], tokens: &mut [u64]) -> Result<()> {
        for (state, token) in states.iter().zip(tokens) {
            *token = self.token(state)?;
        }
        Ok(())
    }

    /// Makes room to insert the states with these tokens, and charges `budget` for it.
    ///
    /// # Errors
    ///
    /// Those of the [`Budget`], passed on.
    #[inline]
    fn reserve(
        &mut self,
        tokens: &[u64],
        stored: Stored<'_, S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let _ = (tokens, stored, budget);
        Ok(())
    }

    /// A hint that `token` is about to be looked up.
    #[inline]
    fn prefetch(&self, token: u64) {
        let _ = token;
    }

    /// The indexer, if tokens and slots are its indices. A search may then use it with a table of its
    /// own, in place of the set.
    #[inline]
    fn indexer(&self) -> Option<&impl Indexer<S>> {
        None::<&NoIndexer>
    }

    /// The key, if this is a [`HashedSet`](super::HashedSet). A search then uses it with a table of its own.
    #[doc(hidden)]
    #[inline(always)]
    fn hash_key(&self, _: Internal) -> Option<&impl Key<S>> {
        None::<&core::convert::Infallible>
    }
}

/// An argument that users cannot name, which seals [`VisitedSet::hash_key`].
#[derive(Debug)]
pub struct Internal;

/// The number of indices, if a search is to use the set's indexer with a table of its own.
#[inline(always)]
pub(crate) fn dense_bound<S, V: VisitedSet<S>>(set: &V) -> Option<u64> {
    if const { V::READS_STORED } { None } else { set.indexer().map(Indexer::bound) }
}

/// Whether the set may count unequal states as one.
#[inline(always)]
pub(crate) fn may_merge<S>(set: &impl VisitedSet<S>) -> bool {
    !set.hash_key(Internal).is_some_and(Key::is_whole)
}

/// The answer of [`VisitedSet::insert`], with the state's slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Insertion {
    /// The state was not in the set.
    New(u64),
    /// The state was in the set already.
    Seen(u64),
}

impl Insertion {
    #[inline(always)]
    pub(crate) fn is_new(self) -> bool {
        matches!(self, Self::New(_))
    }
}

/// States that are numbered in the order they were stored.
pub(crate) trait StateList<S> {
    /// The numbers of the states that are not forgotten.
    fn ids(&self) -> Range<u64>;

    fn state(&self, id: u64) -> Option<&S>;

    /// The first few states of `ids`, as far as they lie side by side.
    fn run(&self, ids: Range<u64>) -> &[S] {
        self.state(ids.start).map_or(&[], core::slice::from_ref)
    }
}

impl<S> StateList<S> for SegmentedVec<S> {
    #[inline(always)]
    fn ids(&self) -> Range<u64> {
        self.ids()
    }

    #[inline(always)]
    fn state(&self, id: u64) -> Option<&S> {
        self.get(id)
    }

    #[inline]
    fn run(&self, ids: Range<u64>) -> &[S] {
        self.run(ids)
    }
}

/// The engine's states, numbered in the order they were inserted.
///
/// The oldest are forgotten once no search step can meet them again, and a set may then drop them.
pub struct Stored<'a, S> {
    pub(super) states: &'a dyn StateList<S>,
    /// Whether the engine keeps the states that a set may need to compare against.
    pub(super) are_kept: bool,
}

impl<'a, S> Stored<'a, S> {
    /// The states of an engine that stores each new one at once, and forgets none.
    #[inline(always)]
    pub(crate) fn all(states: &'a impl StateList<S>) -> Self {
        Self { states, are_kept: true }
    }

    /// The states of an engine that does so only for a set `V` that asks for it.
    #[inline(always)]
    pub(crate) fn as_declared<V: VisitedSet<S>>(states: &'a SegmentedVec<S>) -> Self {
        Self { states, are_kept: V::READS_STORED }
    }

    /// The numbers of the states that are not forgotten.
    #[inline(always)]
    pub fn ids(&self) -> Range<u64> {
        self.states.ids()
    }

    /// The state with this number, if it is still in memory.
    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<&'a S> {
        self.states.state(id)
    }
}

impl<S> Clone for Stored<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Stored<'_, S> {}

impl<S> fmt::Debug for Stored<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stored").field(&self.ids()).finish()
    }
}

/// A state's token as a hash. A dense strategy's token is an index, which may have a pattern in its low
/// bits, so it is mixed first.
#[inline(always)]
pub(crate) fn mixed_token<S, V: VisitedSet<S>>(set: &V, state: &S) -> Result<u64> {
    set.token(state).map(|token| if V::READS_STORED { token } else { super::hash_of(&token) })
}
