//! The strategy of a hash table.

use core::fmt;
use core::hash::Hash;
use core::ops::Range;

use super::hash_table::{HashTable, Vacancy};
use super::{Batching, Insertion, Internal, Key, Stored, Strategy, VisitedSet};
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

/// The set of [`Hashed`] and [`HashedBy`].
///
/// Its table holds the numbers of the engine's stored states. In a search by batches, and where a
/// state is hardly larger than its number, it holds copies instead, which saves a second cache miss.
#[derive(Debug)]
pub struct HashedSet<S, K = Hashed> {
    key: K,
    /// At most one of the two tables has any buckets.
    ids: HashTable<u32>,
    copies: HashTable<S>,
    /// The table's 32-bit numbers count from this state.
    base: u64,
}

/// A search that forgets nothing goes over to numbers at this many states, to save memory.
const MAX_LASTING_COPIES: u64 = 1 << 19;

/// A large table has room for three quarters more than it holds, and for about a megabyte more.
const SPARE_IDS: u64 = 1 << 17;
const SPARE_COPIES: u64 = 1 << 16;

/// How far prefetches run ahead of insertions: about as many misses as a core can overlap.
pub(crate) const LOOKAHEAD: usize = 24;

/// The entries that a new table must have room for, and those that it should.
struct Size {
    needed: u64,
    least: u64,
    wanted: u64,
    /// Near the memory limit, half of what is left goes to the states themselves.
    affordable_bytes: u64,
}

impl Size {
    /// Half of the numbers, so that those of forgotten states cannot wrap round.
    const MOST: u64 = u32::MAX as u64 / 2;

    const FIRST: u64 = 18;

    /// Small tables grow faster, since rebuilding costs more than their memory.
    fn grown(entries: u64) -> u64 {
        (entries * 8).min(entries * 4 + 256).max(Self::FIRST)
    }

    fn new(
        held: Range<u64>,
        tokens: usize,
        spare: u64,
        old_bytes: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let needed = held.end - held.start + tokens as u64;
        let mut wanted = if held.start > 0 { Self::grown(needed) } else { Self::FIRST };
        // While nothing is forgotten the sizes are fixed, even if the first table comes late, after an opening.
        while wanted < 2 * needed {
            wanted = Self::grown(wanted);
        }
        let wanted = wanted.min(needed * 7 / 4 + spare);
        let least = needed + needed / 8;
        if least > Self::MOST {
            let message =
                "a hash table holds about 2 billion states; use a dense strategy or a cluster";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Self {
            needed,
            least,
            wanted,
            affordable_bytes: budget.room().saturating_add(old_bytes) / 2,
        })
    }

    fn reset(&self, ids: &mut HashTable<u32>, budget: &mut Budget) -> Result<()> {
        let affordable = HashTable::<u32>::capacity_of(self.affordable_bytes) + self.needed / 2;
        ids.reset(self.least, self.wanted.min(affordable).clamp(self.least, Self::MOST), budget)
    }
}

impl<S: Clone, K: Key<S>> HashedSet<S, K> {
    #[inline]
    fn new(key: K) -> Self {
        Self { key, ids: HashTable::new(), copies: HashTable::new(), base: 0 }
    }

    fn size_for(
        &self,
        tokens: usize,
        spare: u64,
        stored: Stored<'_, S>,
        budget: &Budget,
    ) -> Result<Size> {
        Size::new(stored.ids(), tokens, spare, self.ids.bytes() + self.copies.bytes(), budget)
    }

    /// Makes a new table of the numbers of the states that are not forgotten.
    #[inline(never)]
    fn rebuild_ids(
        &mut self,
        tokens: usize,
        stored: Stored<'_, S>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.size_for(tokens, SPARE_IDS, stored, budget)?.reset(&mut self.ids, budget)?;
        self.base = stored.ids().start;
        refill(&mut self.ids, &self.key, stored, |id, _| id, budget)
    }

    /// Makes a new table, of copies if they are worth their memory.
    #[inline(never)]
    fn rebuild(&mut self, tokens: usize, stored: Stored<'_, S>, budget: &mut Budget) -> Result<()> {
        let Size { needed, least, wanted, affordable_bytes } =
            self.size_for(tokens, SPARE_COPIES, stored, budget)?;
        if const { HashTable::<S>::SUITS }
            && (stored.ids().start > 0 || needed <= MAX_LASTING_COPIES)
            && wanted <= HashTable::<S>::capacity_of(affordable_bytes / 2)
        {
            self.ids.free(budget);
            self.copies.reset(least, wanted, budget)?;
            return refill(&mut self.copies, &self.key, stored, |_, state| state.clone(), budget);
        }
        self.copies.free(budget);
        self.rebuild_ids(tokens, stored, budget)
    }

    #[inline(always)]
    fn find_id(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Result<u64, Vacancy> {
        let found = self.ids.find(
            token,
            #[inline(always)]
            |&offset| matches!(stored.get(self.base + offset as u64), Some(known) if self.key.same(known, state)),
        );
        Ok(self.base + *found? as u64)
    }
}

fn refill<S, E>(
    table: &mut HashTable<E>,
    key: &impl Key<S>,
    stored: Stored<'_, S>,
    entry: impl Fn(u32, &S) -> E,
    budget: &mut Budget,
) -> Result<()> {
    let (mut offset, mut hashes) = (0, [0; LOOKAHEAD]);
    for states in stored.states.runs(stored.ids(), LOOKAHEAD as u64) {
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

    #[inline(always)]
    fn find(&self, token: u64, state: &S, stored: Stored<'_, S>) -> Option<u64> {
        self.find_id(token, state, stored).ok()
    }

    #[inline(always)]
    fn insert(&mut self, token: u64, state: &S, stored: Stored<'_, S>) -> Insertion {
        let vacancy = match self.find_id(token, state, stored) {
            Ok(id) => return Insertion::Seen(id),
            Err(vacancy) => vacancy,
        };
        self.ids.fill(vacancy, token, (stored.states.end() - self.base) as u32);
        Insertion::New(stored.states.end())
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
        if self.ids.room() >= tokens.len() as u64 {
            Ok(())
        } else {
            self.rebuild_ids(tokens.len(), stored, budget)
        }
    }

    #[inline(always)]
    fn prefetch(&self, token: u64) {
        self.ids.prefetch(token);
    }

    #[inline(always)]
    fn hashed_set_key(&self, _: Internal) -> Option<&impl Key<S>> {
        Some(&self.key)
    }

    #[inline]
    fn reserve_batch(
        &mut self,
        _: Internal,
        tokens: &[u64],
        stored: Stored<'_, S>,
        budget: &mut Budget,
    ) -> Result<Batching> {
        if self.room_left(Internal) < tokens.len() as u64 {
            self.rebuild(tokens.len(), stored, budget)?;
        }
        let has_copies = const { HashTable::<S>::SUITS } && self.copies.room() > 0;
        Ok(if has_copies { Batching::AllAtOnce } else { Batching::OneByOne })
    }

    #[inline]
    fn insert_batch(
        &mut self,
        _: Internal,
        tokens: &[u64],
        states: &[S],
        _: Stored<'_, S>,
        new: &mut [u32],
    ) -> usize {
        let mut count = 0;
        tokens.iter().take(LOOKAHEAD).for_each(|&token| self.copies.prefetch(token));
        for (place, (state, &token)) in states.iter().zip(tokens).enumerate() {
            tokens.get(place + LOOKAHEAD).inspect(|&&ahead| self.copies.prefetch(ahead));
            if let Err(vacancy) = self.copies.find(token, |known| self.key.same(known, state)) {
                self.copies.fill(vacancy, token, state.clone());
                new[count] = place as u32;
                count += 1;
            }
        }
        count
    }

    #[inline]
    fn has_seen(&self, _: Internal, token: u64, state: &S, stored: Stored<'_, S>) -> bool {
        self.copies.find(token, |known| self.key.same(known, state)).is_ok()
            || self.find_id(token, state, stored).is_ok()
    }

    fn room_left(&self, _: Internal) -> u64 {
        self.ids.room() + self.copies.room()
    }

    fn expire_table(&mut self, _: Internal) {
        self.ids.expire();
        self.copies.expire();
    }

    fn exchange(&mut self, _: Internal, spares: &mut Spares) {
        self.ids.exchange(spares);
        self.copies.exchange(spares);
    }
}
