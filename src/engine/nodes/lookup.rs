//! Finding the node of a state.

use core::hash::Hash;
use core::mem::needs_drop;

use super::hasher::lattice_hash;
use super::{CACHED_NODES, HashIndex, Probe};
use crate::control::{Budget, Result, Stop};
use crate::memory::IdMap;
use crate::memory::bits::Bits;
use crate::problem::HeapBytes;
use crate::visited::{
    Hashed, Insertion, Internal, Key, LOOKAHEAD, StateList, Stored, VisitedSet, check_covered,
    dense_bound, may_merge,
};

/// For states that own memory, a peek only prefetches from this many nodes on. Their contents crowd the table out of the
/// cache, and making the next successor takes long enough to hide the prefetch. This saves up to a tenth of such a search.
const CACHED_OWNERS: usize = 1 << 11;

/// The table of a [`NodeMap`](super::NodeMap), whose methods of the same names say what these do.
pub(crate) trait Lookup<S> {
    /// A state's hash or index.
    fn token(&self, state: &S) -> Result<u64>;

    /// Whether the two count as one state.
    fn same(&self, a: &S, b: &S) -> bool;

    fn peek(&self, token: u64, state: &S, nodes: &impl StateList<S>) -> Option<usize>;

    fn probe(&self, token: u64, state: &S, nodes: &impl StateList<S>) -> Probe;

    /// Enters `state` as the node that comes next after `nodes`.
    fn add(
        &mut self,
        probe: Probe,
        token: u64,
        state: &S,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Frees what [`rebuild`](Self::rebuild) makes anew, unless the memory limit leaves no room for `capacity` nodes.
    fn free_table(&mut self, capacity: usize, budget: &mut Budget) -> Result<()>;

    /// Makes room for `capacity` nodes in all.
    fn rebuild(
        &mut self,
        capacity: usize,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Whether a map of this many nodes has outgrown the cache, so that a peek finds nothing.
    #[inline(always)]
    fn only_prefetches(&self, nodes: usize) -> bool {
        nodes >= CACHED_NODES
    }

    /// Whether it has to hash all nodes again when it grows.
    #[inline(always)]
    fn is_hashed(&self) -> bool {
        true
    }

    /// Whether unequal states may count as one.
    #[inline(always)]
    fn may_merge(&self) -> bool {
        false
    }

    /// Rejects a start that would be confused with another state.
    #[inline(always)]
    fn check_start(&self, _: &S) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn heap_bytes(&self) -> HeapBytes<S> {
        HeapBytes::STATED
    }
}

impl HashIndex {
    #[inline(always)]
    fn peek_by<S>(
        &self,
        key: &impl Key<S>,
        hash: u64,
        state: &S,
        nodes: &impl StateList<S>,
    ) -> Option<usize> {
        if nodes.ids().end
            >= const { if needs_drop::<S>() { CACHED_OWNERS } else { CACHED_NODES } } as u64
        {
            self.prefetch(hash);
            return None;
        }
        let id = self.first_candidate(hash);
        if has(key, nodes, id, state) { Some(id) } else { None }
    }

    #[inline(always)]
    fn probe_by<S>(
        &self,
        key: &impl Key<S>,
        hash: u64,
        state: &S,
        nodes: &impl StateList<S>,
    ) -> Probe {
        self.probe(
            hash,
            #[inline(always)]
            |id| has(key, nodes, id, state),
        )
    }

    fn rebuild_by<S>(
        &mut self,
        key: &impl Key<S>,
        capacity: usize,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.reset(capacity, budget)?;
        let (mut hashes, mut id) = ([0; LOOKAHEAD], 0);
        while id < nodes.ids().end {
            budget.tick()?;
            let mut count = 0;
            while count < LOOKAHEAD
                && let Some(state) = nodes.state(id)
            {
                hashes[count] = lattice_hash(key, state);
                self.prefetch(hashes[count]);
                (count, id) = (count + 1, id + 1);
            }
            self.add_all(&hashes[..count], id as usize - count);
        }
        Ok(())
    }
}

/// Whether there is a node `id`, and it has `state`.
#[inline(always)]
fn has<S>(key: &impl Key<S>, nodes: &impl StateList<S>, id: usize, state: &S) -> bool {
    matches!(nodes.state(id as u64), Some(known) if key.same(known, state))
}

/// The look-up of the closure functions, which hashes whole states.
impl<S: Eq + Hash> Lookup<S> for HashIndex {
    #[inline(always)]
    fn token(&self, state: &S) -> Result<u64> {
        Ok(lattice_hash(&Hashed, state))
    }

    fn same(&self, a: &S, b: &S) -> bool {
        a == b
    }

    #[inline(always)]
    fn peek(&self, hash: u64, state: &S, nodes: &impl StateList<S>) -> Option<usize> {
        self.peek_by(&Hashed, hash, state, nodes)
    }

    #[inline(always)]
    fn probe(&self, hash: u64, state: &S, nodes: &impl StateList<S>) -> Probe {
        self.probe_by(&Hashed, hash, state, nodes)
    }

    #[inline(always)]
    fn add(
        &mut self,
        probe: Probe,
        hash: u64,
        _: &S,
        nodes: &impl StateList<S>,
        _: &mut Budget,
    ) -> Result<()> {
        self.set(probe, hash, nodes.ids().end as usize);
        Ok(())
    }

    #[inline]
    fn free_table(&mut self, _: usize, budget: &mut Budget) -> Result<()> {
        self.free(budget);
        Ok(())
    }

    #[inline]
    fn rebuild(
        &mut self,
        capacity: usize,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.rebuild_by(&Hashed, capacity, nodes, budget)
    }
}

/// The look-up of a builder. Its set decides at compile time which of three it is:
///
/// | Set | Finds a state in |
/// |---|---|
/// | hashed | `hashes`, by the set's key |
/// | dense | `by_slot`, by the set's indexer |
/// | a user's own | the set itself, whose slots lead into `by_slot` unless they are the nodes' numbers |
pub(crate) struct StrategyLookup<S, V, T> {
    pub set: V,
    pub hashes: HashIndex,
    pub by_slot: T,
    heap_bytes: HeapBytes<S>,
}

/// For a search that only asks whether it has seen a state. Where a bit tells that, the number found is always 0.
pub(crate) type SeenLookup<S, V> = StrategyLookup<S, V, Bits>;

/// For a search that goes back to the nodes that it finds.
pub(crate) type IdLookup<S, V> = StrategyLookup<S, V, IdMap>;

/// What a [`StrategyLookup`] keeps for each slot of its set.
pub(crate) trait SlotTable: Default {
    /// Whether it keeps the numbers of nodes. If not, a user's set has no need of it.
    const HAS_IDS: bool;

    fn prepare(&mut self, bound: u64, budget: &mut Budget) -> Result<()>;
    fn peek(&self, slot: u64) -> Option<usize>;
    fn get(&self, slot: u64) -> Option<usize>;
    fn set(&mut self, slot: u64, id: u64, budget: &mut Budget) -> Result<()>;
}

impl SlotTable for Bits {
    const HAS_IDS: bool = false;

    fn prepare(&mut self, bound: u64, budget: &mut Budget) -> Result<()> {
        self.prepare(bound, budget)
    }

    #[inline(always)]
    fn peek(&self, slot: u64) -> Option<usize> {
        self.peek(slot).then_some(0)
    }

    #[inline(always)]
    fn get(&self, slot: u64) -> Option<usize> {
        self.contains(slot).then_some(0)
    }

    #[inline(always)]
    fn set(&mut self, slot: u64, _: u64, budget: &mut Budget) -> Result<()> {
        self.expect(&[slot], budget)?;
        self.insert(slot);
        Ok(())
    }
}

impl SlotTable for IdMap {
    const HAS_IDS: bool = true;

    fn prepare(&mut self, bound: u64, budget: &mut Budget) -> Result<()> {
        self.prepare(bound, budget)
    }

    #[inline(always)]
    fn peek(&self, slot: u64) -> Option<usize> {
        self.peek(slot).map(|id| id as usize)
    }

    #[inline(always)]
    fn get(&self, slot: u64) -> Option<usize> {
        self.get(slot).map(|id| id as usize)
    }

    #[inline(always)]
    fn set(&mut self, slot: u64, id: u64, budget: &mut Budget) -> Result<()> {
        self.set(slot, id as u32, budget)
    }
}

impl<S, V: VisitedSet<S>, T: SlotTable> StrategyLookup<S, V, T> {
    const MAPS_SLOTS: bool = T::HAS_IDS && !V::READS_STORED;

    #[inline]
    pub fn new(set: V, budget: &Budget) -> Self {
        let heap_bytes = HeapBytes::new(&set, budget);
        Self { set, hashes: HashIndex::default(), by_slot: T::default(), heap_bytes }
    }
}

impl<S, V: VisitedSet<S>, T: SlotTable> Lookup<S> for StrategyLookup<S, V, T> {
    #[inline(always)]
    fn token(&self, state: &S) -> Result<u64> {
        match self.set.hash_key(Internal) {
            Some(key) => Ok(lattice_hash(key, state)),
            None => self.set.token(state),
        }
    }

    fn same(&self, a: &S, b: &S) -> bool {
        self.set.same(a, b)
    }

    #[inline(always)]
    fn peek(&self, token: u64, state: &S, nodes: &impl StateList<S>) -> Option<usize> {
        if let Some(key) = self.set.hash_key(Internal) {
            return self.hashes.peek_by(key, token, state, nodes);
        }
        if dense_bound(&self.set).is_some() {
            return self.by_slot.peek(token);
        }
        self.set.prefetch(token);
        None
    }

    #[inline(always)]
    fn probe(&self, token: u64, state: &S, nodes: &impl StateList<S>) -> Probe {
        if let Some(key) = self.set.hash_key(Internal) {
            return self.hashes.probe_by(key, token, state, nodes);
        }
        if dense_bound(&self.set).is_some() {
            return Probe { id: self.by_slot.get(token), slot: 0 };
        }
        let id = match self.set.find(token, state, Stored::all(nodes)) {
            Some(slot) if Self::MAPS_SLOTS => self.by_slot.get(slot),
            slot => slot.map(|slot| slot as usize),
        };
        Probe { id, slot: 0 }
    }

    #[inline(always)]
    fn add(
        &mut self,
        probe: Probe,
        token: u64,
        state: &S,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let id = nodes.ids().end;
        if self.is_hashed() {
            self.hashes.set(probe, token, id as usize);
            return Ok(());
        }
        if dense_bound(&self.set).is_some() {
            return self.by_slot.set(token, id, budget);
        }
        self.set.reserve(&[token], Stored::all(nodes), budget)?;
        let (Insertion::New(slot) | Insertion::Seen(slot)) =
            self.set.insert(token, state, Stored::all(nodes));
        if Self::MAPS_SLOTS { self.by_slot.set(slot, id, budget) } else { Ok(()) }
    }

    fn free_table(&mut self, capacity: usize, budget: &mut Budget) -> Result<()> {
        if self.is_hashed() && self.hashes.added_bytes(capacity) > budget.room() {
            return Err(Stop::Memory.into());
        }
        self.hashes.free(budget);
        Ok(())
    }

    fn rebuild(
        &mut self,
        capacity: usize,
        nodes: &impl StateList<S>,
        budget: &mut Budget,
    ) -> Result<()> {
        if let Some(key) = self.set.hash_key(Internal) {
            return self.hashes.rebuild_by(key, capacity, nodes, budget);
        }
        match (nodes.state(0), dense_bound(&self.set)) {
            (None, Some(bound)) => self.by_slot.prepare(bound, budget),
            (None, None) => {
                self.by_slot = T::default();
                Ok(())
            }
            // A user's set that a limit has interrupted while it grew finishes that here.
            (Some(start), None) => {
                self.set.reserve(&[self.set.token(start)?], Stored::all(nodes), budget)
            }
            (Some(_), Some(_)) => Ok(()),
        }
    }

    #[inline(always)]
    fn only_prefetches(&self, nodes: usize) -> bool {
        nodes >= CACHED_NODES && dense_bound(&self.set).is_none_or(|bound| bound > Bits::MAX_PEEKED)
    }

    #[inline(always)]
    fn is_hashed(&self) -> bool {
        self.set.hash_key(Internal).is_some()
    }

    #[inline(always)]
    fn may_merge(&self) -> bool {
        may_merge(&self.set)
    }

    #[inline(always)]
    fn check_start(&self, start: &S) -> Result<()> {
        check_covered(&self.set, start)
    }

    #[inline(always)]
    fn heap_bytes(&self) -> HeapBytes<S> {
        self.heap_bytes
    }
}
