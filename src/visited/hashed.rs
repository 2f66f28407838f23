//! The strategy of a hash table.

use core::fmt;
use core::hash::{BuildHasher, Hash};

use super::hash_table::{HashTable, Vacancy};
use super::{Insertion, Internal, Stored, Strategy, VisitedSet};
use crate::control::{Budget, Error, ErrorKind, Result};
use crate::memory::Spares;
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
pub(crate) fn hash_of(key: &impl Hash) -> u64 {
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

/// The set of [`Hashed`] and [`HashedBy`].
///
/// Its table holds the numbers of the engine's stored states. Where a state is hardly larger than
/// its number and nobody asks for slots, it holds copies instead, which saves a second cache miss.
#[derive(Debug)]
pub struct HashedSet<S, K = Hashed> {
    key: K,
    ids: HashTable<u32>,
    /// The table's 32-bit numbers count from this state.
    base: u64,
    copies: HashTable<S>,
    may_copy: bool,
    is_copying: bool,
}

/// A search that forgets nothing goes over to numbers at this many states, to save memory.
const MAX_LASTING_COPIES: u64 = 1 << 19;

impl<S: Clone, K: Key<S>> HashedSet<S, K> {
    fn new(key: K) -> Self {
        let (ids, copies) = (HashTable::new(), HashTable::new());
        Self { key, ids, base: 0, copies, may_copy: false, is_copying: false }
    }

    #[inline(always)]
    fn is_copying(&self) -> bool {
        HashTable::<S>::SUITS && self.is_copying
    }

    /// Makes a new table of the states that are not forgotten, with room for `additional` more.
    #[inline(never)]
    fn rebuild(
        &mut self,
        additional: u64,
        stored: Stored<'_, S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let ids = stored.ids();
        let needed = ids.end - ids.start + additional;
        // Small tables grow faster, since rebuilding costs more than their memory.
        let wanted = (needed * 4).min(needed * 2 + (1 << 17)).max(10);
        let (least, most) = (needed + needed / 8, u64::from(u32::MAX) / 2);
        if least > most {
            let message =
                "a hash table holds about 2 billion states; use a dense strategy or a cluster";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        // Near the memory limit, half of what is left goes to the states themselves.
        let bytes = budget.room().saturating_add(self.ids.bytes() + self.copies.bytes()) / 2;
        self.is_copying = self.may_copy
            && (ids.start > 0 || needed <= MAX_LASTING_COPIES)
            && wanted <= HashTable::<S>::capacity_of(bytes / 2);
        self.base = ids.start;
        if self.is_copying() {
            self.ids.free(budget);
            self.copies.reset(least, wanted, budget)?;
            refill(&mut self.copies, &self.key, stored, |_, state| state.clone(), budget)
        } else {
            self.copies.free(budget);
            let affordable = HashTable::<u32>::capacity_of(bytes) + needed / 2;
            self.ids.reset(least, wanted.min(affordable).clamp(least, most), budget)?;
            refill(&mut self.ids, &self.key, stored, |id, _| id, budget)
        }
    }

    #[inline(always)]
    fn find_id(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Result<u64, Vacancy> {
        let id = |&offset: &u32| self.base + u64::from(offset);
        let is_it =
            |offset: &u32| stored.get(id(offset)).is_some_and(|known| self.key.same(known, state));
        self.ids.find(token, is_it).map(id)
    }
}

fn refill<S, E>(
    table: &mut HashTable<E>,
    key: &impl Key<S>,
    stored: Stored<'_, S>,
    entry: impl Fn(u32, &S) -> E,
    budget: &mut Budget,
) -> Result<()> {
    const CHUNK: usize = 32;
    let (mut offset, mut hashes) = (0, [0; CHUNK]);
    for states in stored.states.runs(stored.ids(), CHUNK as u64) {
        budget.tick()?;
        for (state, hash) in states.iter().zip(&mut hashes) {
            *hash = key.hash(state);
            table.prefetch(*hash);
        }
        for (state, &hash) in states.iter().zip(&hashes) {
            table.add(hash, entry(offset, state));
            offset += 1;
        }
    }
    Ok(())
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

    #[inline]
    fn find(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Option<u64> {
        if self.is_copying() {
            return self.copies.find(token, |known| self.key.same(known, state)).ok().map(|_| 0);
        }
        self.find_id(token, state, stored).ok()
    }

    #[inline(always)]
    fn insert(&mut self, token: u64, state: &S, stored: Stored<'_, S>) -> Insertion {
        let next = stored.ids().end;
        if self.is_copying() {
            match self.copies.find(token, |known| self.key.same(known, state)) {
                Ok(_) => return Insertion::Seen(0),
                Err(vacancy) => self.copies.fill(vacancy, token, state.clone()),
            }
        } else {
            match self.find_id(token, state, stored) {
                Ok(id) => return Insertion::Seen(id),
                Err(vacancy) => self.ids.fill(vacancy, token, (next - self.base) as u32),
            }
        }
        Insertion::New(next)
    }

    #[inline]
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
        if self.ids.room() + self.copies.room() >= tokens.len() as u64 {
            return Ok(());
        }
        self.rebuild(tokens.len() as u64, stored, budget)
    }

    #[inline(always)]
    fn prefetch(&self, token: u64) {
        if self.is_copying() { self.copies.prefetch(token) } else { self.ids.prefetch(token) }
    }

    fn waive_slots(&mut self, _: Internal) {
        self.may_copy = true;
    }

    #[inline(always)]
    fn reads_stored_now(&self, _: Internal) -> bool {
        !self.is_copying()
    }

    fn exchange(&mut self, _: Internal, spares: &mut Spares) {
        self.ids.exchange(spares);
        self.copies.exchange(spares);
    }
}
