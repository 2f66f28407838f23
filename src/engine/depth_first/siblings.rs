//! The stack of a depth-first search: the states that wait for their visit.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use crate::control::{Budget, Result};
use crate::problem::{Cost, HeapBytes, Weighted};

/// The place after the last.
pub(super) const DONE: usize = usize::MAX;

/// A state, and how it was reached.
pub(super) struct Node<P: Weighted, Memo> {
    pub state: P::State,
    pub step: Option<P::Move>,
    pub memo: Memo,
    pub cost: P::Cost,
    pub depth: u32,
    /// In the problem's move automaton.
    pub history: u32,
}

/// The children of one state on the path.
#[derive(Clone, Copy)]
struct Frame {
    /// The place after the last of them.
    end: usize,
    /// The place to visit after them.
    resume: usize,
}

impl Frame {
    /// The place to visit after `place`, which lies in this frame, and all that it leads to.
    #[inline(always)]
    fn after(self, place: usize) -> usize {
        debug_assert!(place < self.end);
        select_unpredictable(place + 1 < self.end, place + 1, self.resume)
    }
}

/// Where a search goes next is unpredictable, so these methods choose the place without a branch.
pub(super) struct Siblings<P: Weighted, Memo> {
    /// The children of each state on the path, one frame after another. The rest are left over, and
    /// are overwritten. All heap bytes here are charged.
    nodes: Vec<Node<P, Memo>>,
    /// By depth.
    frames: Vec<Frame>,
    heap_bytes: HeapBytes<P::State>,
}

impl<P: Weighted, Memo: Clone> Siblings<P, Memo> {
    pub fn new(heap_bytes: HeapBytes<P::State>) -> Self {
        Self { nodes: Vec::new(), frames: Vec::new(), heap_bytes }
    }

    /// Makes `start` the only state that waits, and returns its place.
    pub fn begin(
        &mut self,
        problem: &P,
        start: &P::State,
        memo: Memo,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (state, cost) = (start.clone(), P::Cost::ZERO);
        let start = Node { state, step: None, memo, cost, depth: 0, history: 0 };
        self.write(problem, 0, start, budget)?;
        self.push_frame(0, 0..1, DONE, budget)
    }

    /// The node at place `next`, and the place for its first child. It moves `next` on.
    #[inline(always)]
    pub fn take(&mut self, next: &mut usize) -> (Node<P, Memo>, usize) {
        let Node { state, step, memo, cost, depth, history } = &mut self.nodes[*next];
        let frame = self.frames[*depth as usize];
        *next = frame.after(*next);
        (
            Node {
                state: state.clone(),
                step: step.take(),
                memo: memo.clone(),
                cost: *cost,
                depth: *depth,
                history: *history,
            },
            frame.end,
        )
    }

    /// The memos of the nodes that wait, from place `next` on.
    pub fn memos(&self, mut next: usize) -> impl Iterator<Item = &Memo> {
        core::iter::from_fn(move || {
            let node = self.nodes.get(next)?;
            next = self.frames[node.depth as usize].after(next);
            Some(&node.memo)
        })
    }

    /// Puts `node` at `place`, which is at most one past the last. It waits only once it is in a frame.
    #[inline(always)]
    pub fn write(
        &mut self,
        problem: &P,
        place: usize,
        node: Node<P, Memo>,
        budget: &mut Budget,
    ) -> Result<()> {
        debug_assert!(place <= self.nodes.len());
        budget.charge(self.heap_bytes.of(problem, &node.state))?;
        let Some(old) = self.nodes.get_mut(place) else {
            return budget.push(&mut self.nodes, node);
        };
        budget.release(self.heap_bytes.of(problem, &old.state));
        *old = node;
        Ok(())
    }

    /// Makes the nodes at `places` wait at `depth`, before the place `resume`. Returns the next place.
    #[inline(always)]
    pub fn push_frame(
        &mut self,
        depth: u32,
        places: Range<usize>,
        resume: usize,
        budget: &mut Budget,
    ) -> Result<usize> {
        debug_assert!(places.end <= self.nodes.len() && depth as usize <= self.frames.len());
        match self.frames.get_mut(depth as usize) {
            Some(frame) => *frame = Frame { end: places.end, resume },
            None => budget.push(&mut self.frames, Frame { end: places.end, resume })?,
        }
        Ok(select_unpredictable(places.end > places.start, places.start, resume))
    }
}
