//! The strategy of a hash table.

use core::fmt;
use core::hash::{BuildHasher, Hash};

use super::hash_table::HashTable;
use super::{Insertion, Stored, Strategy, VisitedSet};
use crate::problem::SearchProblem;
use crate::run::{Budget, Error, ErrorKind, Result};

/// A hash table of the states reached: the default strategy, for any `Eq + Hash` state.
///
/// It pays only for the states it meets, so it suits short searches in vast or endless spaces.
/// Each state is stored once, and up to 4 billion can be held at a time. The hash has a fixed seed,
/// and so no defence against states chosen to collide.
#[doc(alias = "HashSet")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hashed;

impl Hashed {
    /// Treats states with equal keys as one, such as the rotations of a board.
    ///
    /// Such states must agree on being a goal, and their moves must lead to equal keys at equal
    /// costs. The path still consists of real states and moves from the real start.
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
pub struct HashedBy<F>(F);

impl<F> fmt::Debug for HashedBy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HashedBy").finish_non_exhaustive()
    }
}

/// What part of a state is hashed and compared.
pub trait Key<S> {
    fn hash(&self, state: &S) -> u64;
    fn same(&self, a: &S, b: &S) -> bool;
}

/// The second multiplication spreads packed states, whose few changing bits one leaves in clumps.
#[inline(always)]
fn hash_of(key: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

impl<S: Eq + Hash> Key<S> for Hashed {
    #[inline(always)]
    fn hash(&self, state: &S) -> u64 {
        hash_of(state)
    }

    #[inline(always)]
    fn same(&self, a: &S, b: &S) -> bool {
        a == b
    }
}

impl<S, K: Eq + Hash, F: Fn(&S) -> K> Key<S> for HashedBy<F> {
    #[inline(always)]
    fn hash(&self, state: &S) -> u64 {
        hash_of(&self.0(state))
    }

    #[inline(always)]
    fn same(&self, a: &S, b: &S) -> bool {
        self.0(a) == self.0(b)
    }
}

impl<P: SearchProblem<State: Eq + Hash>> Strategy<P> for Hashed {
    type Set = HashedSet;

    fn new_set(&self, _: &P) -> Result<HashedSet> {
        Ok(HashedSet::new(Hashed))
    }
}

impl<P: SearchProblem, K: Eq + Hash, F: Fn(&P::State) -> K + Clone> Strategy<P> for HashedBy<F> {
    type Set = HashedSet<Self>;

    fn new_set(&self, _: &P) -> Result<Self::Set> {
        Ok(HashedSet::new(self.clone()))
    }
}

/// The set of [`Hashed`] and [`HashedBy`].
#[derive(Debug)]
pub struct HashedSet<K = Hashed> {
    key: K,
    table: HashTable,
    /// The table's 32-bit numbers count from this state.
    base: u64,
}

impl<K> HashedSet<K> {
    fn new(key: K) -> Self {
        Self { key, table: HashTable::new(), base: 0 }
    }

    /// Makes a new table of the states that are not forgotten, with room for `additional` more.
    #[inline(never)]
    fn rebuild<S>(&mut self, additional: u64, stored: Stored<'_, S>, budget: &mut Budget) -> Result<()>
    where
        K: Key<S>,
    {
        const CHUNK: usize = 64;
        let ids = stored.ids();
        let needed = ids.end - ids.start + additional;
        let least = needed + needed / 8;
        if least > HashTable::MAX_ENTRIES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "a hash table holds about 4 billion states; use a dense strategy or a cluster",
            ));
        }
        // Small tables grow faster, since rebuilding costs more than their memory. Near the memory
        // limit, half of what is left goes to the states themselves.
        let wanted = (needed * 4).min(needed * 2 + (1 << 18)).max(16);
        let affordable = (self.table.affordable(budget) + needed) / 2;
        self.table.reset(wanted.min(affordable).max(least), budget)?;
        self.base = ids.start;
        let (mut id, mut hashes) = (0, [0; CHUNK]);
        for states in stored.0.runs(ids, CHUNK as u64) {
            budget.tick()?;
            for (state, hash) in states.iter().zip(&mut hashes) {
                *hash = self.key.hash(state);
                self.table.prefetch(*hash);
            }
            for &hash in &hashes[..states.len()] {
                self.table.add(hash, id);
                id += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_at<S>(&self, id: u32, state: &S, stored: Stored<'_, S>) -> bool
    where
        K: Key<S>,
    {
        stored.get(self.base + u64::from(id)).is_some_and(|known| self.key.same(known, state))
    }
}

impl<S, K: Key<S>> VisitedSet<S> for HashedSet<K> {
    const READS_STORED: bool = true;

    #[inline(always)]
    fn token(&self, state: &S) -> Result<u64> {
        Ok(self.key.hash(state))
    }

    fn same(&self, a: &S, b: &S) -> bool {
        self.key.same(a, b)
    }

    #[inline]
    fn find(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Option<u64> {
        let id = self.table.find(token, |id| self.is_at(id, state, stored)).ok()?;
        Some(self.base + u64::from(id))
    }

    #[inline(always)]
    fn insert(&mut self, token: u64, state: &S, stored: Stored<'_, S>) -> Insertion {
        match self.table.find(token, |id| self.is_at(id, state, stored)) {
            Ok(id) => Insertion::Seen(self.base + u64::from(id)),
            Err(vacancy) => {
                let id = stored.ids().end;
                self.table.fill(vacancy, token, (id - self.base) as u32);
                Insertion::New(id)
            }
        }
    }

    #[inline]
    fn reserve(&mut self, tokens: &[u64], stored: Stored<'_, S>, budget: &mut Budget) -> Result<()> {
        if self.table.room() >= tokens.len() as u64 {
            return Ok(());
        }
        self.rebuild(tokens.len() as u64, stored, budget)
    }

    #[inline(always)]
    fn prefetch(&self, token: u64) {
        self.table.prefetch(token);
    }
}
