//! States and their nodes in the order they were found, and a hash table of their numbers.

use core::hash::Hash;
use core::mem::needs_drop;

use super::hasher::lattice_hash;
use crate::control::{Budget, Error, Path, Result};
use crate::engine::successors::{Successor, Successors};
use crate::memory::cpu::{inlined, prefetch};
use crate::memory::{Buffer, Spares, Zeroed, try_with_capacity};
use crate::visited::{Hashed, Key, LOOKAHEAD, hash_of};

/// Up to this many states the map lies in the cache, and a successor is worth a glance at once.
const CACHED_STATES: usize = 1 << 16;

/// States that own memory are worth a glance only up to this many. Their contents crowd the table out of the cache,
/// and making the next successor takes long enough to hide a prefetch. This saves up to a tenth of such a search.
const CACHED_OWNERS: usize = 1 << 11;

/// The slots of the table as it grows; after these it doubles. Entering the nodes again can take a
/// quarter of a small search, and zeroing a table that fits the cache next to nothing.
const FIRST_SIZES: [u64; 5] = [32, 256, 1 << 12, 1 << 15, 1 << 17];

/// Up to this many, the nodes grow in step with the table, and so are copied seldom.
const RESERVED_NODES: u64 = 1 << 18;

/// After this many slots, a probe goes on at a random place. That keeps keys which the lattice hash
/// piles up from costing more.
const PROBES_AT_HOME: u32 = 16;

/// A state, and how it was reached. A start has no move.
pub(crate) struct Node<S, M, D> {
    pub state: S,
    pub step: Option<M>,
    pub parent: u32,
    pub data: D,
}

/// Linear probing, at most half full.
pub(crate) struct NodeMap<S, M, D, K = Hashed> {
    pub nodes: Buffer<Node<S, M, D>>,
    slots: Slots,
    key: K,
}

#[derive(Default)]
struct Slots {
    /// A power of two of them. One is 0 if empty. Otherwise the bits of `mask` are a node's number
    /// plus 1, and the rest are its tag: some more bits of its hash.
    slots: Zeroed<u32>,
    mask: u32,
    tag_mask: u32,
    /// Takes a hash to its slot.
    shift: u32,
}

/// Where a state that was not found belongs.
pub(crate) struct Vacancy(usize);

impl Slots {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & self.tag_mask
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The number in a slot. An empty slot or another tag gives one that no node has.
    #[inline(always)]
    fn number(&self, at: usize, hash: u64) -> usize {
        (self.slots[at] ^ self.tag(hash)).wrapping_sub(1) as usize
    }

    #[cold]
    fn next(&self, at: usize, probes: u32, hash: u64) -> usize {
        if probes == PROBES_AT_HOME {
            self.home(hash_of(&hash))
        } else {
            (at + 1) & self.mask as usize
        }
    }

    /// Frees the table, and returns the size of the next.
    fn outgrow(&mut self, budget: &mut Budget) -> u64 {
        let old = self.slots.len() as u64;
        self.slots.free(budget);
        FIRST_SIZES.into_iter().find(|&len| len > old).unwrap_or(old * 2)
    }

    /// Makes an empty table of `len` slots.
    fn reset(&mut self, len: u64, budget: &mut Budget) -> Result<()> {
        self.mask = u32::try_from(len - 1).map_err(|_| Error::too_many_states())?;
        self.tag_mask = !self.mask;
        self.shift = u64::BITS - len.ilog2();
        self.slots.reset(len, len, budget)
    }

    /// Enters the nodes with these hashes, numbered from `first`.
    fn add_all(&mut self, hashes: &[u64], first: usize) {
        let mut count = 0;
        while count < hashes.len() {
            let (hash, mut at, mut probes) = (hashes[count], self.home(hashes[count]), 0);
            while self.slots[at] != 0 {
                probes += 1;
                at = self.next(at, probes, hash);
            }
            count += 1;
            self.slots[at] = self.tag(hash) | (first + count) as u32;
        }
    }
}

impl<S: Clone + Eq + Hash, M, D> NodeMap<S, M, D> {
    /// A map whose node 0 is the start.
    #[inline(always)]
    pub fn new(state: S, data: D, budget: &mut Budget) -> Result<Self> {
        let mut map = Self::empty(Hashed);
        map.add_start(state, data, budget)?;
        Ok(map)
    }
}

impl<S: Clone, M, D, K: Key<S>> NodeMap<S, M, D, K> {
    /// Nothing may be looked up until it has a start.
    #[inline(always)]
    pub fn empty(key: K) -> Self {
        Self { nodes: Buffer::new(), slots: Slots::default(), key }
    }

    /// Adds a node that has no move, unless its state is there already.
    #[inline(always)]
    pub fn add_start(&mut self, state: S, data: D, budget: &mut Budget) -> Result<()> {
        if self.nodes.is_empty() {
            self.grow(budget)?;
        }
        self.add_if_new(Node { state, step: None, parent: 0, data }, budget)
    }

    /// What has been charged for it.
    pub fn bytes(&self) -> u64 {
        self.nodes.bytes() + self.slots.slots.bytes()
    }

    /// Must come before the first start or after the last use.
    pub fn exchange(&mut self, spares: &mut Spares) {
        self.nodes.exchange(spares);
        self.slots.slots.exchange(spares);
    }

    #[inline(always)]
    pub fn is_cached(&self) -> bool {
        self.nodes.len() < CACHED_STATES
    }

    /// The hash of `state`, and its node if that takes no more than a look at one cached slot.
    /// Otherwise the slot is on its way to the cache by the time [`find`](Self::find) needs it.
    #[inline(always)]
    pub fn glance(&self, state: &S) -> (u64, Option<&D>) {
        let (hash, nodes) = (lattice_hash(&self.key, state), &*self.nodes);
        if nodes.len() >= const { if needs_drop::<S>() { CACHED_OWNERS } else { CACHED_STATES } } {
            self.slots.prefetch(hash);
            return (hash, None);
        }
        let id = self.slots.number(self.slots.home(hash), hash);
        (
            hash,
            if id < nodes.len() && self.key.same(&nodes[id].state, state) {
                Some(&nodes[id].data)
            } else {
                None
            },
        )
    }

    /// Appends the successors of node `id` that a glance does not find, each with its move and `id`.
    #[inline(always)]
    pub fn gather(
        &self,
        id: usize,
        successors: &mut impl FnMut(&S, &mut dyn FnMut(M, S)),
        gathered: &mut Successors<S, (M, u32)>,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut emit = inlined(
            #[inline(always)]
            |step, state| {
                if let (token, None) = self.glance(&state) {
                    gathered.push(Successor { token, state, edge: (step, id as u32) }, 0, budget);
                }
            },
        );
        successors(&self.nodes[id].state, &mut emit);
        gathered.check()
    }

    /// Adds a successor of node `parent` at once, if it is new. The caller expands a copy of that node's state, and
    /// saves a second look-up, which is a sixth of the time on a maze. A callback cannot fail, so an error
    /// goes to `failure`, and later successors are dropped.
    #[inline(always)]
    pub fn add_successor(
        &mut self,
        (parent, step, state): (usize, Option<M>, S),
        failure: &mut Option<Error>,
        budget: &mut Budget,
    ) where
        D: Default,
    {
        // A table that has failed to grow has no slots.
        if failure.is_none() {
            let node = Node { state, step, parent: parent as u32, data: D::default() };
            _ = self.add_if_new(node, budget).map_err(|error| *failure = Some(error));
        }
    }

    #[inline(always)]
    fn add_if_new(&mut self, node: Node<S, M, D>, budget: &mut Budget) -> Result<()> {
        let hash = lattice_hash(&self.key, &node.state);
        if let Err(vacancy) = self.find(hash, &node.state) {
            self.add(vacancy, hash, node, budget)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, state: &S) -> Result<usize, Vacancy> {
        let (mut at, mut probes, nodes) = (self.slots.home(hash), 0, &*self.nodes);
        while self.slots.slots[at] != 0 {
            let id = self.slots.number(at, hash);
            if id < nodes.len() && self.key.same(&nodes[id].state, state) {
                return Ok(id);
            }
            probes += 1;
            at = self.slots.next(at, probes, hash);
        }
        Err(Vacancy(at))
    }

    /// Adds a node that was not found, and returns its number.
    #[inline(always)]
    pub fn add(
        &mut self,
        Vacancy(at): Vacancy,
        hash: u64,
        node: Node<S, M, D>,
        budget: &mut Budget,
    ) -> Result<usize> {
        let id = self.nodes.len();
        self.nodes.push(node, budget)?;
        self.slots.slots[at] = self.slots.tag(hash) | (id as u32 + 1);
        if id as u32 == self.slots.mask / 2 {
            self.grow(budget)?;
        }
        Ok(id)
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<()> {
        // The nodes grow while there is no table, so that an allocator can extend them where they lie.
        let len = self.slots.outgrow(budget);
        self.nodes.reserve((len / 2).min(RESERVED_NODES) as usize, budget)?;
        self.slots.reset(len, budget)?;
        let (nodes, mut hashes, mut id) = (&*self.nodes, [0; LOOKAHEAD], 0);
        while id < nodes.len() {
            let mut count = 0;
            while count < LOOKAHEAD && id < nodes.len() {
                hashes[count] = lattice_hash(&self.key, &nodes[id].state);
                self.slots.prefetch(hashes[count]);
                (count, id) = (count + 1, id + 1);
            }
            self.slots.add_all(&hashes[..count], id - count);
        }
        Ok(())
    }
}

/// The path to node `last`, whose moves are taken out of `nodes`. `visit` sees the data of each
/// node on it, last first.
#[inline]
pub(crate) fn take_path<S: Clone, M, D>(
    nodes: &mut [Node<S, M, D>],
    last: usize,
    mut visit: impl FnMut(&D),
) -> Result<Path<S, M>> {
    let (mut moves, mut id) = (0, last);
    while nodes[id].step.is_some() {
        (id, moves) = (nodes[id].parent as usize, moves + 1);
    }
    let (mut states, mut steps) = (try_with_capacity(moves + 1)?, try_with_capacity(moves)?);
    id = last;
    loop {
        let node = &mut nodes[id];
        visit(&node.data);
        states.push(node.state.clone());
        let Some(step) = node.step.take() else {
            return Ok(Path::from_goal_back(states, steps, moves as u64));
        };
        steps.push(step);
        id = node.parent as usize;
    }
}
