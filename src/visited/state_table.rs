//! A hash table of stored states, which forgets those that the engine has forgotten.

use core::ops::Range;

use super::hash_table::HashTable;
use super::{Insertion, Key, StateList};
use crate::control::{Budget, Error, ErrorKind, Result};

/// It holds the numbers of the stored states. For batches of states that are hardly larger than their
/// numbers it holds copies instead, which saves a second cache miss.
#[derive(Debug)]
pub(crate) struct StateTable<S> {
    /// At most one of the two tables has any buckets.
    ids: HashTable<u32>,
    copies: HashTable<S>,
    /// The table's 32-bit numbers count from this state.
    base: u64,
}

/// Past this many states, a search that forgets none gets a table of 4-byte numbers in place of copies.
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
        // While nothing is forgotten the sizes are fixed, however late the first table is made.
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

impl<S: Clone> StateTable<S> {
    #[inline]
    pub fn new() -> Self {
        Self { ids: HashTable::new(), copies: HashTable::new(), base: 0 }
    }

    /// How many more states fit before the table has to be rebuilt.
    #[inline]
    pub fn room(&self) -> u64 {
        self.ids.room() + self.copies.room()
    }

    /// Has the next batch rebuild the table.
    #[cfg(feature = "parallel")]
    pub fn expire(&mut self) {
        self.ids.expire();
        self.copies.expire();
    }

    #[inline]
    pub fn holds_copies(&self) -> bool {
        HashTable::<S>::SUITS && self.copies.bytes() > 0
    }

    fn size_for(&self, more: usize, spare: u64, held: Range<u64>, budget: &Budget) -> Result<Size> {
        Size::new(held, more, spare, self.ids.bytes() + self.copies.bytes(), budget)
    }

    /// Makes a new table of the numbers of the states that are not forgotten, with room for `more`.
    #[inline(never)]
    pub fn rebuild_ids(
        &mut self,
        key: &impl Key<S>,
        more: usize,
        stored: &(impl StateList<S> + ?Sized),
        budget: &mut Budget,
    ) -> Result<()> {
        self.size_for(more, SPARE_IDS, stored.ids(), budget)?.reset(&mut self.ids, budget)?;
        self.base = stored.ids().start;
        refill(&mut self.ids, key, stored, |id, _| id, budget)
    }

    /// Makes a new table, of copies if they are worth their memory.
    #[inline(never)]
    pub fn rebuild(
        &mut self,
        key: &impl Key<S>,
        more: usize,
        stored: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Size { needed, least, wanted, affordable_bytes } =
            self.size_for(more, SPARE_COPIES, stored.ids(), budget)?;
        if const { HashTable::<S>::SUITS }
            && (stored.ids().start > 0 || needed <= MAX_LASTING_COPIES)
            && wanted <= HashTable::<S>::capacity_of(affordable_bytes / 2)
        {
            self.ids.free(budget);
            self.copies.reset(least, wanted, budget)?;
            return refill(&mut self.copies, key, stored, |_, state| state.clone(), budget);
        }
        self.copies.free(budget);
        self.rebuild_ids(key, more, stored, budget)
    }

    #[inline(always)]
    pub fn prefetch_id(&self, hash: u64) {
        self.ids.prefetch(hash);
    }

    /// The number of `state`, in a table of numbers.
    #[inline(always)]
    pub fn find_id(
        &self,
        key: &impl Key<S>,
        (hash, state): (u64, &S),
        stored: &(impl StateList<S> + ?Sized),
    ) -> Option<u64> {
        let id = |&offset: &u32| self.base + offset as u64;
        let is_it =
            |offset: &u32| stored.state(id(offset)).is_some_and(|known| key.same(known, state));
        self.ids.find(hash, is_it).map(id)
    }

    /// Adds `state` to a table of numbers. If it is new, it must be stored next.
    #[inline(always)]
    pub fn insert_id(
        &mut self,
        key: &impl Key<S>,
        (hash, state): (u64, &S),
        stored: &(impl StateList<S> + ?Sized),
    ) -> Insertion {
        let (base, next, mut id) = (self.base, stored.ids().end, 0);
        let is_new = self.ids.insert(
            hash,
            #[inline(always)]
            |&offset| {
                id = base + offset as u64;
                matches!(stored.state(id), Some(known) if key.same(known, state))
            },
            || (next - base) as u32,
        );
        if is_new { Insertion::New(next) } else { Insertion::Seen(id) }
    }

    /// Adds `states` to a table of copies, writes the places of the new ones to `new`, and returns how many there are.
    #[inline]
    pub fn insert_copies(
        &mut self,
        key: &impl Key<S>,
        hashes: &[u64],
        states: &[S],
        new: &mut [u32],
    ) -> usize {
        let mut count = 0;
        hashes.iter().take(LOOKAHEAD).for_each(|&hash| self.copies.prefetch(hash));
        for (place, (state, &hash)) in states.iter().zip(hashes).enumerate() {
            hashes.get(place + LOOKAHEAD).inspect(|&&ahead| self.copies.prefetch(ahead));
            if self.copies.insert(hash, |known| key.same(known, state), || state.clone()) {
                new[count] = place as u32;
                count += 1;
            }
        }
        count
    }

    #[inline]
    pub fn contains(
        &self,
        key: &impl Key<S>,
        (hash, state): (u64, &S),
        stored: &impl StateList<S>,
    ) -> bool {
        self.copies.find(hash, |known| key.same(known, state)).is_some()
            || self.find_id(key, (hash, state), stored).is_some()
    }
}

fn refill<S, E>(
    table: &mut HashTable<E>,
    key: &impl Key<S>,
    stored: &(impl StateList<S> + ?Sized),
    entry: impl Fn(u32, &S) -> E,
    budget: &mut Budget,
) -> Result<()> {
    let (Range { start, end }, mut hashes) = (stored.ids(), [0; LOOKAHEAD]);
    let mut id = start;
    while id < end {
        budget.tick()?;
        let states = stored.run(id..end.min(id + LOOKAHEAD as u64));
        for (state, hash) in states.iter().zip(&mut hashes) {
            *hash = key.hash(state);
            table.prefetch(*hash);
        }
        for (state, &hash) in states.iter().zip(&hashes) {
            table.add(hash, entry((id - start) as u32, state));
            id += 1;
        }
    }
    Ok(())
}
