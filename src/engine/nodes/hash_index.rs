//! A hash table of the numbers of nodes, with linear probing, at most half full.
//!
//! A look-up takes fewer instructions here than in the buckets of a [`StateTable`](crate::visited::StateTable),
//! which is the smaller table and takes copies of states.

use crate::control::{Budget, Result};
use crate::memory::cpu::prefetch;
use crate::memory::{Block, Zeroed};
use crate::visited::hash_of;

/// After this many slots, a probe goes on at a random place. That keeps keys which the lattice hash
/// piles up from costing more.
const PROBES_AT_HOME: u32 = 16;

#[derive(Default)]
pub(crate) struct HashIndex {
    /// A power of two of them. One is 0 if empty. Otherwise the bits of `mask` are a node's number
    /// plus 1, and the rest are its tag: some more bits of its hash.
    slots: Zeroed<u32>,
    mask: u32,
    /// Takes a hash to its slot.
    shift: u32,
}

/// The end of a look-up.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    /// The number of the node that was found.
    pub id: Option<usize>,
    /// In a hash table, the slot that has that node or is to get it.
    pub(super) slot: usize,
}

impl HashIndex {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.mask
    }

    /// The number in a slot. An empty slot or another tag gives one that no node has.
    #[inline(always)]
    fn number(&self, slot: usize, hash: u64) -> usize {
        (self.slots[slot] ^ self.tag(hash)).wrapping_sub(1) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The number in the first slot that a look-up tries, which may be one that no node has.
    #[inline(always)]
    pub fn first_candidate(&self, hash: u64) -> usize {
        self.number(self.home(hash), hash)
    }

    /// Looks for the node that `is_it` accepts. It must refuse the numbers that no node has.
    #[inline(always)]
    pub fn probe(&self, hash: u64, mut is_it: impl FnMut(usize) -> bool) -> Probe {
        let (mut slot, mut probes) = (self.home(hash), 0);
        while self.slots[slot] != 0 {
            let id = self.number(slot, hash);
            if is_it(id) {
                return Probe { id: Some(id), slot };
            }
            probes += 1;
            slot = self.next(slot, probes, hash);
        }
        Probe { id: None, slot }
    }

    #[cold]
    fn next(&self, slot: usize, probes: u32, hash: u64) -> usize {
        if probes == PROBES_AT_HOME {
            self.home(hash_of(&hash))
        } else {
            (slot + 1) & self.mask as usize
        }
    }

    /// Puts `id` where a look-up for `hash` has ended.
    #[inline(always)]
    pub fn set(&mut self, probe: Probe, hash: u64, id: usize) {
        self.slots[probe.slot] = self.tag(hash) | (id as u32 + 1);
    }

    /// Enters the nodes with these hashes, numbered from `first`.
    pub fn add_all(&mut self, hashes: &[u64], first: usize) {
        let mut count = 0;
        // An iterator would take several times as long in a debug build.
        while count < hashes.len() {
            self.set(
                self.probe(
                    hashes[count],
                    #[inline(always)]
                    |_| false,
                ),
                hashes[count],
                first + count,
            );
            count += 1;
        }
    }

    /// How many nodes it has room for.
    pub fn capacity(&self) -> usize {
        self.slots.len() / 2
    }

    /// How much more memory it takes with room for `capacity` nodes.
    pub fn added_bytes(&self, capacity: usize) -> u64 {
        2 * size_of::<u32>() as u64 * capacity.saturating_sub(self.capacity()) as u64
    }

    /// Empties the table, and makes room for `capacity` nodes: a power of two, up to 2^31.
    pub fn reset(&mut self, capacity: usize, budget: &mut Budget) -> Result<()> {
        let len = 2 * capacity as u64;
        (self.mask, self.shift) = ((len - 1) as u32, u64::BITS - len.ilog2());
        if self.slots.len() as u64 != len {
            self.free(budget);
        }
        self.slots.reset(len, len, budget)
    }

    pub fn free(&mut self, budget: &mut Budget) {
        self.slots.free(budget);
    }

    /// Empties the table, and swaps its memory with `other`.
    #[inline]
    pub fn swap_block(&mut self, other: &mut Block) {
        self.slots.swap_block(other);
    }
}
