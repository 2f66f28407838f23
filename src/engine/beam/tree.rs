//! The states that a beam has kept: its last few layers, and the ancestors of its newest.

use alloc::vec::Vec;
use core::ops::Range;

use crate::control::{Budget, Error, Path, Result};
use crate::memory::cpu::prefetch;
use crate::memory::try_push;
use crate::visited::{VisitedSet, mixed_token};

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// Dead branches are cut off once they could be this many layers. Until then they keep the beam from
/// going back to their states.
const LAYERS_BETWEEN_CUTS: usize = 8;

/// The same where old layers are of no use. A cut goes over all nodes, so it is not made at every layer.
const UNLISTED_LAYERS_BETWEEN_CUTS: usize = 2;

/// A state, and how it was reached.
pub struct Node<S, M, Memo> {
    pub state: S,
    pub step: Option<M>,
    pub parent: u32,
    pub memo: Memo,
}

/// The heap bytes of its states are charged.
pub(super) struct BeamTree<S, M, Memo> {
    /// A parent comes before its children.
    nodes: Vec<Node<S, M, Memo>>,
    layer_start: usize,
    /// How many nodes the last cut has left.
    survivors: usize,
    /// A hash table of the nodes from `first_listed` on, with linear probing, at most half full. A slot is
    /// 0, or has the node's place in that list, plus 1, in the bits of the mask, and hash bits above them.
    slots: Vec<u32>,
    first_listed: usize,
}

impl<S: Clone, M: Clone, Memo> BeamTree<S, M, Memo> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), layer_start: 0, survivors: 0, slots: Vec::new(), first_listed: 0 }
    }

    #[inline(always)]
    pub fn nodes(&self) -> &[Node<S, M, Memo>] {
        &self.nodes
    }

    /// The numbers of the newest layer's nodes.
    #[inline(always)]
    pub fn layer(&self) -> Range<usize> {
        self.layer_start..self.nodes.len()
    }

    pub fn clear(&mut self, heap_bytes: impl Fn(&S) -> u64, budget: &mut Budget) {
        budget.release(self.nodes.drain(..).map(|node| heap_bytes(&node.state)).sum());
        (self.layer_start, self.survivors, self.first_listed) = (0, 0, 0);
        self.slots.clear();
    }

    /// Cuts off the branches that do not lead to the newest layer, if they have become many for a beam of this
    /// `width`. A thin layer must not bring that about, or a beam with room to spare would go round in circles.
    pub fn cut(
        &mut self,
        width: usize,
        heap_bytes: impl Fn(&S) -> u64,
        budget: &mut Budget,
    ) -> Result<()> {
        const DEAD: u32 = u32::MAX;
        let layer = self.layer();
        let allowed = match self.first_listed {
            0 => LAYERS_BETWEEN_CUTS.saturating_mul(width.max(layer.len())),
            _ => UNLISTED_LAYERS_BETWEEN_CUTS * layer.len(),
        };
        if layer.start < allowed.saturating_add(2 * self.survivors) {
            return Ok(());
        }
        let mut places: Vec<u32> = budget.filled(layer.end)?;
        places[..layer.start].fill(DEAD);
        for id in (0..layer.end).rev() {
            if places[id] != DEAD && self.nodes[id].parent != NO_PARENT {
                places[self.nodes[id].parent as usize] = 0;
            }
        }
        let (mut id, mut kept) = (0, 0);
        self.nodes.retain_mut(|node| {
            id += 1;
            if places[id - 1] == DEAD {
                budget.release(heap_bytes(&node.state));
                return false;
            }
            node.parent = places.get(node.parent as usize).map_or(NO_PARENT, |&place| place);
            (places[id - 1], kept) = (kept, kept + 1);
            true
        });
        budget.free(places);
        self.layer_start = self.nodes.len() - layer.len();
        self.survivors = self.layer_start;
        self.slots.clear();
        Ok(())
    }

    /// Begins a layer of at most `width` nodes. The older ones stay in the table if it `lists_all`.
    pub fn begin_layer(
        &mut self,
        set: &impl VisitedSet<S>,
        width: usize,
        lists_all: bool,
        budget: &mut Budget,
    ) -> Result<()> {
        self.layer_start = self.nodes.len();
        if self.nodes.len().saturating_add(width) > 1 << 30 {
            return Err(Error::too_many_states());
        }
        budget.reserve(&mut self.nodes, width)?;
        if !lists_all {
            self.first_listed = self.layer_start;
            self.slots.clear();
        }
        let needed = 2 * (self.nodes.len() - self.first_listed + width);
        if needed < self.slots.len() {
            return Ok(());
        }
        let until_cut = if lists_all { 2 * LAYERS_BETWEEN_CUTS * width } else { 0 };
        self.slots.clear();
        budget
            .resize(&mut self.slots, (needed + until_cut + 1).min(1 << 31).next_power_of_two())?;
        // Of two nodes of one state the later is the better, and must be found first.
        for id in (self.first_listed..self.nodes.len()).rev() {
            budget.tick()?;
            let hash = mixed_token(set, &self.nodes[id].state)?;
            let mut at = self.home(hash);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = self.slot(hash, id);
        }
        Ok(())
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    fn slot(&self, hash: u64, id: usize) -> u32 {
        hash as u32 & !(self.slots.len() as u32 - 1) | (id - self.first_listed + 1) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The slot of `state`, and its node if the table has one.
    #[inline(always)]
    pub fn find(&self, set: &impl VisitedSet<S>, hash: u64, state: &S) -> (usize, Option<usize>) {
        let (mask, mut at) = (self.slots.len() as u32 - 1, self.home(hash));
        while self.slots[at] != 0 {
            let id = (self.slots[at] & mask) as usize - 1 + self.first_listed;
            if (self.slots[at] ^ hash as u32) & !mask == 0 && set.same(&self.nodes[id].state, state)
            {
                return (at, Some(id));
            }
            at = (at + 1) & mask as usize;
        }
        (at, None)
    }

    /// Adds `node` to the layer, unless the table has its state with a memo that is as good. Returns the
    /// node that loses, which may be one of the layer.
    #[inline(always)]
    pub fn insert(
        &mut self,
        set: &impl VisitedSet<S>,
        hash: u64,
        node: Node<S, M, Memo>,
        is_better: impl Fn(&Memo, &Memo) -> bool,
    ) -> Option<Node<S, M, Memo>> {
        match self.find(set, hash, &node.state) {
            (_, Some(id)) if !is_better(&node.memo, &self.nodes[id].memo) => Some(node),
            (_, Some(id)) if id >= self.layer_start => {
                Some(core::mem::replace(&mut self.nodes[id], node))
            }
            (at, _) => {
                debug_assert!(self.nodes.len() < self.nodes.capacity());
                self.slots[at] = self.slot(hash, self.nodes.len());
                self.nodes.push(node);
                None
            }
        }
    }

    /// The path to `last`, which is a start or a child of a node.
    pub fn path<'a, C>(&'a self, mut last: &'a Node<S, M, Memo>, cost: C) -> Result<Path<S, M, C>> {
        let (mut states, mut moves) = (Vec::new(), Vec::new());
        loop {
            try_push(&mut states, last.state.clone())?;
            let Some(step) = &last.step else {
                return Ok(Path::from_goal_back(states, moves, cost));
            };
            try_push(&mut moves, step.clone())?;
            last = &self.nodes[last.parent as usize];
        }
    }
}
