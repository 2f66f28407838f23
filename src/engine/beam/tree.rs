//! The states that a beam has kept: its last few layers, and the ancestors of its newest.

use alloc::vec::Vec;
use core::ops::Range;

use crate::control::{Budget, Error, Path, Result};
use crate::engine::nodes::{HashIndex, Probe};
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
    /// The nodes from `first_listed` on, by their places in that list. It has to be made anew if it is stale.
    table: HashIndex,
    is_stale: bool,
    first_listed: usize,
}

impl<S: Clone, M: Clone, Memo> BeamTree<S, M, Memo> {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            layer_start: 0,
            survivors: 0,
            table: HashIndex::default(),
            is_stale: true,
            first_listed: 0,
        }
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
        self.is_stale = true;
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
        self.is_stale = true;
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
            self.is_stale = true;
        }
        let needed = self.nodes.len() - self.first_listed + width;
        if !self.is_stale && needed <= self.table.capacity() {
            return Ok(());
        }
        let until_cut = if lists_all { LAYERS_BETWEEN_CUTS * width } else { 0 };
        self.table.reset((needed + until_cut + 1).min(1 << 30).next_power_of_two(), budget)?;
        // Of two nodes of one state the later is the better, and must be found first.
        for id in (self.first_listed..self.nodes.len()).rev() {
            budget.tick()?;
            self.table.add_all(&[mixed_token(set, &self.nodes[id].state)?], id - self.first_listed);
        }
        self.is_stale = false;
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        self.table.prefetch(hash);
    }

    /// The look-up of `state`, and its node if the table has one.
    #[inline(always)]
    pub fn find(&self, set: &impl VisitedSet<S>, hash: u64, state: &S) -> (Probe, Option<usize>) {
        let listed = &self.nodes[self.first_listed..];
        let probe = self.table.probe(hash, |place| {
            listed.get(place).is_some_and(|node| set.same(&node.state, state))
        });
        (probe, probe.id.map(|place| self.first_listed + place))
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
            (probe, _) => {
                debug_assert!(self.nodes.len() < self.nodes.capacity());
                self.table.set(probe, hash, self.nodes.len() - self.first_listed);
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
