//! The visited set of a depth-first search.

use crate::control::{Budget, Result};
use crate::memory::{IdMap, SegmentedVec};
use crate::problem::{HeapBytes, SearchProblem};
use crate::visited::{Insertion, Stored, VisitedSet};

/// A set, with copies of its states if it reads them. A dense set needs nothing but its bits.
pub(super) struct Seen<S, V> {
    set: V,
    states: SegmentedVec<S>,
    heap_bytes: HeapBytes<S>,
    /// Under a depth limit: for each slot, the least depth at which its state has been entered.
    depths: Option<IdMap>,
    last_slot: u64,
    reentries: u64,
}

impl<S: Clone, V: VisitedSet<S>> Seen<S, V> {
    pub fn new(set: V, heap_bytes: HeapBytes<S>, keeps_depths: bool) -> Self {
        let depths = keeps_depths.then(IdMap::default);
        Self { set, states: SegmentedVec::new(), heap_bytes, depths, last_slot: 0, reentries: 0 }
    }

    #[inline(always)]
    pub fn set(&self) -> &V {
        &self.set
    }

    /// The slot of `state`, if it is to be entered at `depth`. That is so if it is new, or better than the last state with
    /// its slot, or nearer than that while the depth limit `has_cut` some path, which may have been one from there.
    #[inline(always)]
    pub fn enter(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        (state, depth): (&S, u32),
        has_cut: bool,
        is_better: impl FnOnce(u64, &V) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<u64>> {
        let (token, stored) = (self.set.token(state)?, Stored::as_declared::<V>(&self.states));
        self.set.reserve(&[token], stored, budget)?;
        self.last_slot = match self.set.insert(token, state, stored) {
            Insertion::New(slot) if V::READS_STORED => {
                budget.charge(self.heap_bytes.of(problem, state))?;
                self.states.push(state.clone(), budget).map(|()| slot)?
            }
            Insertion::New(slot) => slot,
            Insertion::Seen(slot) if is_better(slot, &self.set) => slot,
            Insertion::Seen(slot)
                if has_cut && self.depths.as_ref().and_then(|all| all.get(slot)) > Some(depth) =>
            {
                self.reentries += 1;
                slot
            }
            Insertion::Seen(_) => return Ok(None),
        };
        self.set_depth(depth, budget).map(|()| Some(self.last_slot))
    }

    /// Keeps the state that was entered last from being entered again, so that a goal is given once.
    pub fn bar_last(&mut self, budget: &mut Budget) -> Result<()> {
        self.set_depth(0, budget)
    }

    /// How many states have been entered again since the last call.
    pub fn take_reentries(&mut self) -> u64 {
        core::mem::take(&mut self.reentries)
    }

    #[inline(always)]
    fn set_depth(&mut self, depth: u32, budget: &mut Budget) -> Result<()> {
        self.depths.as_mut().map_or(Ok(()), |depths| depths.set(self.last_slot, depth, budget))
    }
}
