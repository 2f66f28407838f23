//! The states of a depth-first search in batches, one level for each depth.

use alloc::vec::Vec;

use crate::control::{Budget, Path, Result};
use crate::engine::CostedPath;
use crate::engine::replay::priced;
use crate::memory::try_with_capacity;
use crate::problem::Weighted;
use crate::visited::VisitedSet;

/// A state, and how it was reached.
pub(super) struct Node<P: Weighted, Memo> {
    pub state: P::State,
    pub step: Option<P::Move>,
    pub memo: Memo,
    pub cost: P::Cost,
    /// In the problem's move automaton.
    pub history: u32,
    /// The index in the level before.
    pub parent: u32,
}

/// The successors of one batch that got a memo, in the order of the moves.
pub(super) struct Level<P: Weighted, Memo> {
    pub nodes: Vec<Node<P, Memo>>,
    /// What has been charged for their states.
    heap_bytes: u64,
    /// The indices of those within the bound.
    pub admitted: Vec<u32>,
}

/// Where a node is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub depth: usize,
    pub index: u32,
}

impl<P: Weighted, Memo> Level<P, Memo> {
    #[inline(always)]
    pub fn push(
        &mut self,
        node: Node<P, Memo>,
        heap_bytes: u64,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.charge(heap_bytes)?;
        self.heap_bytes += heap_bytes;
        budget.push(&mut self.nodes, node)
    }
}

/// The levels from the starts down: those that all threads share, and then one thread's own.
pub(super) struct Levels<'a, P: Weighted, Memo> {
    shared: &'a [Level<P, Memo>],
    own: &'a [Level<P, Memo>],
}

impl<'a, P: Weighted<State: Eq>, Memo> Levels<'a, P, Memo> {
    /// The levels above `depth`, and the one at `depth` made empty.
    #[inline(always)]
    pub fn split(
        shared: &'a [Level<P, Memo>],
        own: &'a mut Vec<Level<P, Memo>>,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<(Self, &'a mut Level<P, Memo>)> {
        if shared.len() + own.len() == depth {
            budget.push(own, Level { nodes: Vec::new(), heap_bytes: 0, admitted: Vec::new() })?;
        }
        let (own, below) = own.split_at_mut(depth - shared.len());
        let level = &mut below[0];
        budget.release(core::mem::take(&mut level.heap_bytes));
        level.nodes.clear();
        level.admitted.clear();
        Ok((Self { shared, own }, level))
    }

    #[inline(always)]
    pub fn at(&self, depth: usize) -> &'a Level<P, Memo> {
        self.shared.get(depth).unwrap_or_else(|| &self.own[depth - self.shared.len()])
    }

    /// Whether the state at `place` is also one of its own ancestors.
    #[inline]
    pub fn closes_cycle(&self, place: Place) -> bool {
        let last = &self.at(place.depth).nodes[place.index as usize];
        let mut node = last;
        (0..place.depth).rev().any(|depth| {
            node = &self.at(depth).nodes[node.parent as usize];
            node.state == last.state
        })
    }
}

/// The path to `goal`. It takes the moves out of the levels, and replays them if they are gone.
pub(super) fn take_path<P: Weighted, Memo>(
    levels: &mut [Level<P, Memo>],
    goal: Place,
    problem: &P,
    set: &impl VisitedSet<P::State>,
) -> Result<CostedPath<P>> {
    let (mut states, mut moves) =
        (try_with_capacity(goal.depth + 1)?, try_with_capacity(goal.depth)?);
    let mut index = goal.index as usize;
    let cost = levels[goal.depth].nodes[index].cost;
    for level in levels[..=goal.depth].iter_mut().rev() {
        let node = &mut level.nodes[index];
        states.push(node.state.clone());
        moves.extend(node.step.take());
        index = node.parent as usize;
    }
    if moves.len() == goal.depth {
        return Ok(Path::from_goal_back(states, moves, cost));
    }
    states.reverse();
    priced(problem, &|a, b| set.same(a, b), states)
}
