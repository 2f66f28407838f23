//! The successors of a few hundred states, handled together so that their cache misses overlap.

use alloc::vec::Vec;

use super::dedup::{Candidates, tuned_for};
use crate::control::{Budget, Error, ErrorKind, Result, Stop};
use crate::memory::SegmentedVec;
use crate::problem::{Direction, HeapBytes, SearchProblem};
use crate::visited::VisitedSet;

/// The room that a batch starts with, and keeps free for the next parent.
const FIRST_ROOM: usize = 32;

/// A run of parents ends with this share of the room still free. Then the last parent usually fits,
/// and need not be expanded twice.
const SLACK_SHARE: usize = 8;

/// A batch ends with the parent that fills it this far.
#[derive(Clone, Copy)]
pub struct BatchSize {
    pub states: usize,
    pub heap_bytes: u64,
}

impl BatchSize {
    /// It stays in the first-level cache, and what its states own in the allocator's.
    pub const SERIAL: Self = Self { states: 384, heap_bytes: 4 << 10 };
}

/// States to expand, and as far as known the moves that led to them.
pub struct Parents<'a, S, M> {
    pub states: &'a [S],
    pub steps: &'a [Option<M>],
}

/// The successors of some parents, and the move to each.
pub struct Batch<S, M> {
    candidates: Candidates<S>,
    steps: Vec<Option<M>>,
    /// For each parent, the place after its last successor.
    ends: Vec<u32>,
    /// What has been charged for the successors.
    heap_bytes: u64,
}

/// Why [`Batch::fill`] has stopped.
enum Halt {
    /// The room is nearly used up, the parents are, or the deadline is due to be polled.
    AfterParent,
    /// A parent with this many successors did not fit, and is left to be expanded again.
    NoRoom(usize),
    MemoryLimit,
}

impl<S, M> Batch<S, M> {
    #[inline]
    pub fn new() -> Self {
        Self { candidates: Candidates::new(), steps: Vec::new(), ends: Vec::new(), heap_bytes: 0 }
    }

    pub fn candidates(&self) -> &Candidates<S> {
        &self.candidates
    }

    pub fn candidates_mut(&mut self) -> &mut Candidates<S> {
        &mut self.candidates
    }

    /// For each parent that was expanded, the place after its last successor.
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }

    /// How full the batch is, in sixteenths of `size`.
    pub fn sixteenths_of(&self, size: BatchSize) -> u64 {
        ((self.steps.len() * 16 / size.states) as u64).max(self.heap_bytes * 16 / size.heap_bytes)
    }

    /// Empties the batch. States that were kept have been moved out, and are charged again there.
    #[inline]
    pub fn clear(&mut self, budget: &mut Budget) {
        self.candidates.clear();
        self.steps.clear();
        self.ends.clear();
        budget.release(core::mem::take(&mut self.heap_bytes));
    }

    /// Gives the memory of an empty batch back.
    pub fn free(self, budget: &mut Budget) {
        self.candidates.free(budget);
        budget.free(self.steps);
        budget.free(self.ends);
    }

    /// Appends the moves to the new states to `steps`.
    #[inline]
    pub fn move_kept_steps(
        &mut self,
        steps: &mut SegmentedVec<Option<M>>,
        budget: &mut Budget,
    ) -> Result<()> {
        let own = &mut self.steps[..];
        steps.extend(self.candidates.kept(), move |&place| own[place as usize].take(), budget)
    }

    /// Fills an empty batch with the neighbours of the first few `parents`, for a set of type `V`.
    pub fn expand<P: SearchProblem<State = S, Move = M>, D: Direction<P>, V: VisitedSet<S>>(
        &mut self,
        problem: &P,
        heap: HeapBytes<S>,
        mut parents: Parents<'_, S, M>,
        size: BatchSize,
        budget: &mut Budget,
    ) -> Result<()> {
        debug_assert!(self.ends.is_empty() && self.steps.is_empty());
        parents.states = &parents.states[..parents.states.len().min(size.states)];
        budget.reserve(&mut self.ends, parents.states.len())?;
        let mut room = FIRST_ROOM;
        while self.ends.len() < parents.states.len() && self.sixteenths_of(size) < 16 {
            if self.steps.len().saturating_add(room) > u32::MAX as usize {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    "a state has over 4 billion successors",
                ));
            }
            budget.reserve(&mut self.steps, room)?;
            budget.reserve(&mut self.candidates.states, room)?;
            let first = self.ends.len();
            match tuned_for::<S, V, _>(
                #[inline(always)]
                || self.fill::<P, D>(problem, heap, &parents, size, budget),
            ) {
                Halt::AfterParent => budget.ticks((self.ends.len() - first) as u32)?,
                Halt::NoRoom(successors) => {
                    budget.ticks((self.ends.len() + 1 - first) as u32)?;
                    room = room.max(successors);
                }
                Halt::MemoryLimit => return Err(Stop::Memory.into()),
            }
        }
        budget.stats.expanded += self.ends.len() as u64;
        budget.stats.generated += self.steps.len() as u64;
        Ok(())
    }

    /// Expands the next parents into the room there is.
    ///
    /// ```text
    /// for parent in parents:
    ///     for (step, state) in successors(parent): push state and step
    ///     push their count to ends
    /// ```
    ///
    /// Unless states own heap memory, the callback makes no function calls, so the loop's variables
    /// stay in registers. It cannot grow the vectors, and only counts the successors that do not fit.
    #[inline(always)]
    fn fill<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &mut self,
        problem: &P,
        heap: HeapBytes<S>,
        parents: &Parents<'_, S, M>,
        size: BatchSize,
        budget: &mut Budget,
    ) -> Halt {
        let (before, first) = (self.steps.len(), self.ends.len());
        debug_assert_eq!(self.candidates.states.len(), before);
        let (states, steps) =
            (self.candidates.states.spare_capacity_mut(), self.steps.spare_capacity_mut());
        let mut room = states.len().min(steps.len());
        let (states, steps) = (&mut states[..room], &mut steps[..room]);
        let (enough, last_steps) = (
            (size.states - before).min(room - room / SLACK_SHARE),
            parents.steps.get(first..).unwrap_or(&[]),
        );
        let (mut len, mut done, mut heap_bytes, mut is_over_limit) = (0, 0, self.heap_bytes, false);
        let waiting = &parents.states[first..];
        let waiting = &waiting[..waiting.len().min(budget.ticks_left() as usize)];
        for (parent, end) in waiting.iter().zip(self.ends.spare_capacity_mut()) {
            D::neighbours(
                problem,
                parent,
                || last_steps.get(done).and_then(Option::as_ref),
                #[inline(always)]
                |step, state| {
                    if len < room {
                        let bytes = heap.of(problem, &state);
                        if budget.charge(bytes).is_ok() {
                            heap_bytes += bytes;
                            states[len].write(state);
                            steps[len].write(step);
                        } else {
                            // With no room left, the later successors are dropped too.
                            (room, is_over_limit) = (len, true);
                        }
                    }
                    len += 1;
                },
            );
            end.write((before + len) as u32);
            done += 1;
            if budget.is_cancelled() || len >= enough || len > room || heap_bytes >= size.heap_bytes
            {
                break;
            }
        }
        self.heap_bytes = heap_bytes;
        // SAFETY: the loop has written the first `done` spare places of `ends`, and the callback the
        // first `len` spare places of the other two, as far as there was room.
        unsafe {
            self.ends.set_len(first + done);
            self.steps.set_len(before + len.min(room));
            self.candidates.states.set_len(self.candidates.states.len() + len.min(room));
        }
        match (len <= room, is_over_limit) {
            (true, _) => Halt::AfterParent,
            (false, true) => Halt::MemoryLimit,
            (false, false) => {
                Halt::NoRoom(self.drop_last_parent(|state| heap.of(problem, state), budget))
            }
        }
    }

    /// Returns how many successors that parent has.
    #[cold]
    fn drop_last_parent(&mut self, heap_bytes: impl Fn(&S) -> u64, budget: &mut Budget) -> usize {
        let [end, start] =
            [self.ends.pop(), self.ends.last().copied()].map(|end| end.unwrap_or(0) as usize);
        let bytes = self.candidates.states.drain(start..).map(|state| heap_bytes(&state)).sum();
        self.steps.truncate(start);
        self.heap_bytes = self.heap_bytes.saturating_sub(bytes);
        budget.release(bytes);
        end.wrapping_sub(start)
    }
}
