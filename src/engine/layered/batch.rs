//! The successors of a few hundred states, handled together so that their cache misses overlap.

use alloc::vec::Vec;

use super::dedup::{dedup, resized};
use crate::control::{Budget, Error, ErrorKind, Result};
use crate::memory::SegmentedVec;
use crate::memory::cpu::tuned;
use crate::problem::{Direction, SearchProblem};
use crate::visited::VisitedSet;

/// A batch ends with the parent that fills it this far, and so stays in the first-level cache.
pub const STATES: usize = 512;
pub const PARENTS: usize = 256;
const FIRST_ROOM: usize = 32;
const HEAP_BYTES: u64 = 4 << 10;

/// Parallel vectors, with one place for each successor.
pub struct Batch<S, M> {
    pub states: Vec<S>,
    pub steps: Vec<Option<M>>,
    pub tokens: Vec<u64>,
    /// The places of the new states, once sifted.
    pub kept: Vec<u32>,
    /// For each parent, the place after its last successor.
    pub ends: Vec<u32>,
    heap_bytes: u64,
}

impl<S, M> Batch<S, M> {
    pub fn new() -> Self {
        let (states, steps, tokens) = (Vec::new(), Vec::new(), Vec::new());
        Self { states, steps, tokens, kept: Vec::new(), ends: Vec::new(), heap_bytes: 0 }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.states.len() >= STATES || self.heap_bytes >= HEAP_BYTES
    }

    /// Empties the batch. States that were kept have been moved out, and are charged again there.
    #[inline]
    pub fn clear(&mut self, budget: &mut Budget) {
        self.states.clear();
        self.steps.clear();
        self.ends.clear();
        budget.release(core::mem::take(&mut self.heap_bytes));
    }

    /// Gives the memory of an empty batch back.
    pub fn free(self, budget: &mut Budget) {
        budget.free(self.states);
        budget.free(self.steps);
        budget.free(self.tokens);
        budget.free(self.kept);
        budget.free(self.ends);
    }

    #[inline]
    fn reserve(&mut self, additional: usize, budget: &mut Budget) -> Result<()> {
        if self.states.len().saturating_add(additional) > u32::MAX as usize {
            return Err(Error::new(ErrorKind::TooLarge, "a state has over 4 billion successors"));
        }
        budget.reserve(&mut self.steps, additional)?;
        budget.reserve(&mut self.states, additional)
    }

    /// Adds a state that no move led to.
    #[inline]
    pub fn push(&mut self, state: S, heap_bytes: u64, budget: &mut Budget) -> Result<()> {
        self.reserve(if self.states.is_empty() { FIRST_ROOM } else { 1 }, budget)?;
        budget.charge(heap_bytes)?;
        self.heap_bytes += heap_bytes;
        self.states.push(state);
        self.steps.push(None);
        Ok(())
    }

    /// Replaces the states by as many of `states` as fill the batch, for sifting alone.
    #[cfg(feature = "cluster")]
    #[inline]
    pub fn refill(&mut self, states: impl Iterator<Item = S>, budget: &mut Budget) -> Result<()> {
        self.clear(budget);
        budget.reserve(&mut self.states, STATES)?;
        self.states.extend(states.take(STATES));
        Ok(())
    }

    /// Adds the neighbours of `parents`, each of which comes with the move that led to it. Stops
    /// early if `fill` allows it. Returns how many parents it took.
    #[inline]
    pub fn expand<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Parents<'_, S, M>,
        fill: Fill,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (first, before) = (self.ends.len(), self.states.len());
        resized(&mut self.ends, first + parents.states.len(), budget)?;
        let (mut taken, mut wanted) = (0, FIRST_ROOM);
        while taken < parents.states.len() && !(fill == Fill::UntilFull && self.is_full()) {
            self.reserve(wanted, budget)?;
            let (states, steps) =
                (&parents.states[taken..], parents.steps.get(taken..).unwrap_or(&[]));
            let rest = Parents { states, steps };
            let filled = tuned(
                #[inline(always)]
                || self.fill::<P, D>(problem, rest, first + taken, fill, budget),
            );
            taken += filled.parents;
            wanted = wanted.max(filled.widest);
            self.heap_bytes += filled.heap_bytes;
            budget.charge(filled.heap_bytes)?;
            budget.ticks(filled.parents as u32)?;
        }
        self.ends.truncate(first + taken);
        budget.stats.expanded += taken as u64;
        budget.stats.generated += (self.states.len() - before) as u64;
        Ok(taken)
    }

    /// Expands parents into the room there is. The callback calls nothing and cannot fail, which
    /// keeps the loop in registers; so a parent that does not fit is left to be expanded again.
    #[inline(always)]
    fn fill<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Parents<'_, S, M>,
        first_end: usize,
        fill: Fill,
        budget: &Budget,
    ) -> Filled {
        let before = self.states.len();
        let (states, steps) = (self.states.spare_capacity_mut(), self.steps.spare_capacity_mut());
        let room = states.len().min(steps.len());
        let (states, steps) = (&mut states[..room], &mut steps[..room]);
        let limit = if fill == Fill::UntilFull { STATES - before } else { usize::MAX };
        let (limit, ends) = (limit.min(room - room / 4), &mut self.ends[first_end..]);
        let (mut len, mut done, mut heap_bytes) = (0, 0, 0);
        for (parent, end) in parents.states.iter().zip(ends).take(64) {
            D::neighbours(
                problem,
                parent,
                parents.steps.get(done).and_then(Option::as_ref),
                #[inline(always)]
                |step, state| {
                    if len < room {
                        heap_bytes += problem.heap_bytes(&state);
                        states[len].write(state);
                        steps[len].write(step);
                    }
                    len += 1;
                },
            );
            *end = (before + len) as u32;
            done += 1;
            if len >= limit || heap_bytes >= HEAP_BYTES || budget.is_cancelled() {
                break;
            }
        }
        // SAFETY: both vectors had the same length, and the callback has written each of their
        // spare places up to `len`, as far as there is room.
        unsafe {
            self.states.set_len(before + len.min(room));
            self.steps.set_len(before + len.min(room));
        }
        if len <= room {
            return Filled { parents: done, heap_bytes, widest: 0 };
        }
        let start = if done > 1 { self.ends[first_end + done - 2] as usize } else { before };
        heap_bytes -=
            self.states.drain(start..).map(|state| problem.heap_bytes(&state)).sum::<u64>();
        self.steps.truncate(start);
        Filled { parents: done - 1, heap_bytes, widest: before + len - start }
    }

    #[inline]
    pub fn compute_tokens(&mut self, set: &impl VisitedSet<S>, budget: &mut Budget) -> Result<()> {
        let (states, tokens) =
            (&self.states[..], resized(&mut self.tokens, self.states.len(), budget)?);
        tuned(
            #[inline(always)]
            || set.tokens(states, tokens),
        )
    }

    /// Moves the new states to `store`, and lists their places in `kept`.
    #[inline]
    pub fn sift_into(
        &mut self,
        set: &mut impl VisitedSet<S>,
        store: &mut SegmentedVec<S>,
        budget: &mut Budget,
    ) -> Result<()>
    where
        S: Clone,
    {
        self.compute_tokens(set, budget)?;
        dedup(set, store, &mut self.states, &self.tokens, &mut self.kept, budget)
    }
}

/// States to expand, and as far as known the moves that led to them.
pub struct Parents<'a, S, M> {
    pub states: &'a [S],
    pub steps: &'a [Option<M>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    UntilFull,
    #[cfg(feature = "parallel")]
    Everything,
}

struct Filled {
    parents: usize,
    heap_bytes: u64,
    /// The successors of the parent that did not fit, if one did not.
    widest: usize,
}
