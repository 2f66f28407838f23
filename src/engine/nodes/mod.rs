//! The flat nodes that breadth-first and best-first search stand on.
//!
//! A [`NodeMap`] keeps each state with its parent and its move, in the order they were found. A [`Lookup`]
//! finds a state's node: a [`HashIndex`] for the closure functions, and a [`StrategyLookup`] for the builders.

mod hash_index;
mod hasher;
mod lookup;
mod paths;

use core::ops::Range;

pub(crate) use hash_index::{HashIndex, Probe};
pub(crate) use hasher::lattice_hash;
pub(crate) use lookup::{IdLookup, Lookup, SeenLookup};
pub(crate) use paths::{depth_of, route, take_path};

use crate::control::{Budget, Error, Limits, Result};
use crate::memory::Buffer;
use crate::problem::SearchProblem;
use crate::visited::StateList;

/// Up to this many nodes, the look-up's table lies in the cache.
const CACHED_NODES: usize = 1 << 16;

/// The capacities of a hashed map as it grows; after these it doubles. Entering the nodes again can take a
/// quarter of a small search, and zeroing a table that fits the cache next to nothing.
const FIRST_CAPACITIES: [usize; 5] = [16, 128, 1 << 11, 1 << 14, 1 << 16];

/// Up to this size, the nodes grow in step with the table, and so are copied seldom.
const RESERVED_BYTES: usize = 4 << 20;

/// With less memory left, a map grows no further ahead than it must, since unused room counts against the limit.
const AMPLE_BYTES: u64 = 16 * RESERVED_BYTES as u64;

/// A state, and how it was reached. The `status` is not part of the `data`, so that it can share a word with the move.
pub(crate) struct Node<S, M, D = (), T = ()> {
    pub state: S,
    /// A start is its own parent.
    pub parent: u32,
    /// The move from the parent. If it is missing, a path has to find it again.
    pub step: Option<M>,
    pub data: D,
    pub status: T,
}

impl<S, M, D, T> StateList<S> for Buffer<Node<S, M, D, T>> {
    #[inline(always)]
    fn ids(&self) -> Range<u64> {
        0..self.len() as u64
    }

    #[inline(always)]
    fn state(&self, id: u64) -> Option<&S> {
        if id < self.len() as u64 { Some(&self[id as usize].state) } else { None }
    }
}

/// Nodes by their numbers, and by their states.
pub(crate) struct NodeMap<S, M, L, D = (), T = ()> {
    pub nodes: Buffer<Node<S, M, D, T>>,
    pub lookup: L,
    /// How many nodes the look-up has room for. It is 0 until the look-up has a table, and once it has failed to grow.
    capacity: usize,
    /// How many both the look-up and `nodes` have room for.
    room: usize,
}

impl<S, M, L: Lookup<S>, D, T> NodeMap<S, M, L, D, T> {
    #[inline(always)]
    pub fn new(lookup: L) -> Self {
        Self { nodes: Buffer::new(), lookup, capacity: 0, room: 0 }
    }

    #[inline(always)]
    pub fn is_cached(&self) -> bool {
        self.nodes.len() < CACHED_NODES
    }

    /// Must come before `more` nodes are added, and before the first look-up.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, budget: &mut Budget) -> Result<()> {
        if self.nodes.len() + more > self.room { self.grow(more, budget) } else { Ok(()) }
    }

    /// The number of `state`, if one read of cached memory finds it. Otherwise its entry is on its way to the
    /// cache by the time [`probe`](Self::probe) needs it.
    #[inline(always)]
    pub fn peek(&self, token: u64, state: &S) -> Option<usize> {
        self.lookup.peek(token, state, &self.nodes)
    }

    #[inline(always)]
    pub fn probe(&self, token: u64, state: &S) -> Probe {
        self.lookup.probe(token, state, &self.nodes)
    }

    /// Adds a node whose state `probe` has not found, and returns its number.
    #[inline(always)]
    pub fn add(
        &mut self,
        probe: Probe,
        token: u64,
        node: Node<S, M, D, T>,
        budget: &mut Budget,
    ) -> Result<usize> {
        let id = self.nodes.len();
        self.lookup
            .add(probe, token, &node.state, &self.nodes, budget)
            .inspect_err(|_| (self.capacity, self.room) = (0, 0))?;
        self.nodes.push(node, budget).map(|()| id)
    }

    /// What a builder does with a start before it adds it. The starts may be endless, so the limits are polled.
    #[inline]
    pub fn check_start(
        &self,
        problem: &impl SearchProblem<State = S>,
        start: &S,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.tick()?;
        self.lookup.heap_bytes().check(problem, start, budget)?;
        self.lookup.check_start(start)
    }

    /// Adds a node that has no parent, and returns its number unless its state is there already.
    #[inline]
    pub fn add_start(
        &mut self,
        state: S,
        data: D,
        status: T,
        budget: &mut Budget,
    ) -> Result<Option<usize>> {
        let token = self.lookup.token(&state)?;
        self.reserve(1, budget)?;
        let (probe, parent) = (self.probe(token, &state), self.nodes.len() as u32);
        if probe.id.is_some() {
            return Ok(None);
        }
        self.add(probe, token, Node { state, parent, step: None, data, status }, budget).map(Some)
    }

    /// The number of any state, even one that the strategy cannot index.
    pub fn find(&self, state: &S) -> Option<usize> {
        let token = self.lookup.check_start(state).and_then(|()| self.lookup.token(state));
        self.probe(token.ok().filter(|_| self.capacity > 0)?, state).id
    }

    /// The states of the nodes that have no parent.
    pub fn starts(&self) -> impl Iterator<Item = &S> {
        starts(&self.nodes)
    }

    /// Makes [`find`](Self::find) work again after a limit has interrupted the map's growth, by finishing that
    /// without limits.
    #[cold]
    pub fn recover(&mut self) -> Result<()> {
        if self.is_intact() { Ok(()) } else { self.grow(0, &mut Budget::new(&Limits::new())) }
    }

    /// Whether [`find`](Self::find) knows every node.
    pub fn is_intact(&self) -> bool {
        self.nodes.is_empty() || self.capacity > 0
    }

    /// Frees the nodes, and gives the look-up.
    pub fn free_nodes(self, problem: &impl SearchProblem<State = S>, budget: &mut Budget) -> L {
        let heap_bytes =
            self.nodes.iter().map(|node| self.lookup.heap_bytes().of(problem, &node.state));
        budget.release(self.nodes.bytes() + heap_bytes.sum::<u64>());
        self.lookup
    }

    /// The same map with other data in its nodes.
    pub fn map_data<E>(
        mut self,
        change: impl Fn(D) -> E,
        budget: &mut Budget,
    ) -> Result<NodeMap<S, M, L, E, T>> {
        let mut nodes = Buffer::new();
        nodes.reserve(self.nodes.len(), budget)?;
        for Node { state, parent, step, data, status } in self.nodes.drain() {
            budget.tick()?;
            nodes.push(Node { state, parent, step, data: change(data), status }, budget)?;
        }
        budget.release(self.nodes.bytes());
        Ok(NodeMap { nodes, lookup: self.lookup, capacity: self.capacity, room: 0 })
    }

    #[cold]
    fn grow(&mut self, more: usize, budget: &mut Budget) -> Result<()> {
        let needed = self.nodes.len() + more;
        if needed > self.capacity {
            let leaps = self.lookup.is_hashed() && budget.room() >= AMPLE_BYTES;
            let first = FIRST_CAPACITIES.into_iter().find(|&capacity| leaps && capacity >= needed);
            let capacity = first.or(needed.max(FIRST_CAPACITIES[0]).checked_next_power_of_two());
            let capacity = capacity.filter(|&capacity| capacity <= 1 << 31);
            self.grow_table(capacity.ok_or_else(Error::too_many_states)?, budget)?;
        }
        self.nodes.reserve(needed, budget)?;
        self.room = self.capacity.min(self.nodes.capacity());
        Ok(())
    }

    fn grow_table(&mut self, capacity: usize, budget: &mut Budget) -> Result<()> {
        // The nodes grow while there is no table, so that an allocator can extend them where they lie.
        self.lookup.free_table(capacity, budget)?;
        (self.capacity, self.room) = (0, 0);
        if budget.room() >= AMPLE_BYTES {
            self.nodes
                .reserve(capacity.min(RESERVED_BYTES / size_of::<Node<S, M, D, T>>()), budget)?;
        }
        self.lookup.rebuild(capacity, &self.nodes, budget)?;
        self.capacity = capacity;
        Ok(())
    }
}

/// The states of the nodes that have no parent, which come first.
pub(crate) fn starts<S, M, D, T>(nodes: &[Node<S, M, D, T>]) -> impl Iterator<Item = &S> {
    (0..).zip(nodes).take_while(|(id, node)| node.parent == *id).map(|(_, node)| &node.state)
}
