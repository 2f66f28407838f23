//! The strategy of a hash table.

use core::fmt;
use core::hash::Hash;

use super::{Insertion, Internal, Key, StateTable, Stored, Strategy, VisitedSet};
use crate::control::{Budget, Error, Result};
use crate::problem::SearchProblem;

/// A hash table of the states reached: the default strategy, for any `Eq + Hash` state.
///
/// It pays only for the states it meets, so it suits short searches in vast or endless spaces.
/// About 2 billion states can be held at a time. The hash has a fixed seed,
/// and so no defence against states chosen to collide.
#[doc(alias = "HashSet")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hashed;

impl Hashed {
    /// Treats states with equal keys as one, such as the rotations of a board.
    ///
    /// Such states must follow [the rule of symmetry](super#symmetry).
    ///
    /// ```
    /// use state_space_search::{Bfs, FnProblem, Hashed};
    ///
    /// let line = FnProblem::new(|&x: &i32, go| { go('<', x - 1); go('>', x + 1) }, |x| x.abs() == 9);
    /// let report = Bfs::new(line).visited(Hashed::by_key(|x: &i32| x.abs())).solve(0)?;
    /// assert_eq!(report.stats.stored, 10);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn by_key<S, K: Eq + Hash, F: Fn(&S) -> K + Clone>(key: F) -> HashedBy<F> {
        HashedBy(key)
    }
}

/// The strategy of [`Hashed::by_key`].
#[derive(Clone, Copy)]
pub struct HashedBy<F>(pub(super) F);

impl<F> fmt::Debug for HashedBy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HashedBy").finish_non_exhaustive()
    }
}

impl<P: SearchProblem<State: Eq + Hash>> Strategy<P> for Hashed {
    type Set = HashedSet<P::State>;

    fn new_set(&self, _: &P) -> Result<Self::Set> {
        Ok(HashedSet::new(Hashed))
    }
}

impl<P: SearchProblem, K: Eq + Hash, F: Fn(&P::State) -> K + Clone> Strategy<P> for HashedBy<F> {
    type Set = HashedSet<P::State, Self>;

    fn new_set(&self, _: &P) -> Result<Self::Set> {
        Ok(HashedSet::new(self.clone()))
    }
}

/// The set of [`Hashed`] and [`HashedBy`]. Its table holds the numbers of the engine's [`Stored`] states.
#[derive(Debug)]
pub struct HashedSet<S, K = Hashed> {
    key: K,
    table: StateTable<S>,
}

impl<S: Clone, K> HashedSet<S, K> {
    pub(crate) fn new(key: K) -> Self {
        Self { key, table: StateTable::new() }
    }
}

impl<S: Clone, K: Key<S>> VisitedSet<S> for HashedSet<S, K> {
    const READS_STORED: bool = true;

    #[inline(always)]
    fn token(&self, state: &S) -> Result<u64> {
        Ok(self.key.hash(state))
    }

    fn same(&self, a: &S, b: &S) -> bool {
        self.key.same(a, b)
    }

    #[inline(always)]
    fn find(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Option<u64> {
        self.table.find_id(&self.key, (token, state), stored.states)
    }

    #[inline(always)]
    fn insert(&mut self, token: u64, state: &S, stored: Stored<'_, S>) -> Insertion {
        self.table.insert_id(&self.key, (token, state), stored.states)
    }

    #[inline(always)]
    fn reserve(
        &mut self,
        tokens: &[u64],
        stored: Stored<'_, S>,
        budget: &mut Budget,
    ) -> Result<()> {
        if !stored.are_kept {
            return Err(Error::invalid_problem(
                "a set that wraps a `HashedSet` must declare `const READS_STORED: bool = true`",
            ));
        }
        if self.table.room() >= tokens.len() as u64 {
            Ok(())
        } else {
            self.table.rebuild_ids(&self.key, tokens.len(), stored.states, budget)
        }
    }

    #[inline(always)]
    fn prefetch(&self, token: u64) {
        self.table.prefetch_id(token);
    }

    #[inline(always)]
    fn hash_key(&self, _: Internal) -> Option<&impl Key<S>> {
        Some(&self.key)
    }
}
