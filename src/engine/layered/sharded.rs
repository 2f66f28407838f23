//! The team of several threads.
//!
//! A round takes some thousands of parents through three parallel phases. Batches are expanded.
//! Each shard of the visited set goes through all batches in order, and marks which of its own
//! states are new. Each batch gathers the marks of all shards. The batches are then appended in order,
//! so the frontier is exactly that of one thread.

use alloc::vec::Vec;
use core::ops::Range;

use super::dedup::{append, dedup, resized};
use super::serial::SerialExpander;
use super::{Batch, Fill, Frontier, Team};
use crate::control::{Budget, Result};
use crate::engine::pool::Pool;
use crate::memory::SegmentedVec;
use crate::memory::bits::ones;
use crate::memory::cpu::tuned;
use crate::memory::try_push;
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Internal, VisitedSet};

/// The successors a thread in a round: enough to outweigh waking it, few enough to stay in cache.
const ROUND_STATES: u64 = 1 << 15;

/// Below this many successors, a round stays on the calling thread.
const SHARED_STATES: usize = 2048;

pub struct ShardedExpander<S, M, V> {
    pool: Pool,
    shards: Vec<Shard<S, V>>,
    tasks: Vec<Task<S, M>>,
    /// Of the last round, to size the next.
    successors_a_parent: u64,
}

#[repr(align(128))]
struct Task<S, M> {
    parents: Range<u64>,
    batch: Batch<S, M>,
    /// Where this batch's bits begin in each shard's marks, in words.
    first_mark: usize,
}

/// A hashed set is split by token, one part a thread. A dense set stays whole: its insertions are
/// cheap, and copies of its table would not be.
#[repr(align(128))]
struct Shard<S, V> {
    solo: SerialExpander<V>,
    states: SegmentedVec<S>,
    /// Where the last complete layer begins and ends.
    layer: Range<u64>,
    marks: Vec<u64>,
    /// Holds the shard's own part of one batch.
    own: Batch<S, ()>,
    places: Vec<u32>,
}

impl<S: Clone + Send + Sync, M: Send + Sync, V: VisitedSet<S> + Send + Sync>
    ShardedExpander<S, M, V>
{
    pub fn new(threads: usize, new_set: impl Fn() -> Result<V>) -> Result<Self> {
        let (pool, mut shards) = (Pool::new(threads)?, Vec::new());
        for _ in 0..if V::READS_STORED { pool.threads() } else { 1 } {
            let shard = Shard {
                solo: SerialExpander::new(new_set()?),
                states: SegmentedVec::new(),
                layer: 0..0,
                marks: Vec::new(),
                own: Batch::new(),
                places: Vec::new(),
            };
            try_push(&mut shards, shard)?;
        }
        Ok(Self { pool, shards, tasks: Vec::new(), successors_a_parent: 1 })
    }

    fn task(&mut self, index: usize, budget: &mut Budget) -> Result<&mut Task<S, M>> {
        if index == self.tasks.len() {
            budget.push(
                &mut self.tasks,
                Task { parents: 0..0, batch: Batch::new(), first_mark: 0 },
            )?;
        }
        Ok(&mut self.tasks[index])
    }

    /// Lists the new states of the first `count` batches in their `kept`.
    fn sift_tasks<P>(&mut self, problem: &P, count: usize, budget: &mut Budget) -> Result<()>
    where
        P: SearchProblem<State = S> + Sync,
    {
        let (tasks, mut words) = (&mut self.tasks[..count], 0);
        for task in tasks.iter_mut() {
            task.first_mark = words;
            words += task.batch.tokens.len().div_ceil(64);
        }
        let pool = self.pool.shared_if(words * 64 >= SHARED_STATES);
        let parts = self.shards.len() as u64;
        pool.for_each((0..).zip(&mut self.shards), budget, |(part, shard), budget| {
            resized(&mut shard.marks, words, budget)?.fill(0);
            // The table takes its bucket from the high half of a hash and its tag from the low byte.
            let is_own = |token: u64| ((token >> 8 & 0xFF_FFFF) * parts) >> 24 == part;
            tasks.iter().try_for_each(|task| shard.mark(problem, task, is_own, budget))
        })?;
        pool.for_each(tasks.iter_mut(), budget, |Task { batch, first_mark, .. }, budget| {
            batch.kept.clear();
            budget.reserve(&mut batch.kept, batch.tokens.len())?;
            for word in 0..batch.tokens.len().div_ceil(64) {
                let marks = self.shards.iter().map(|shard| shard.marks[*first_mark + word]);
                let places = ones(marks.fold(0, |all, marks| all | marks));
                batch.kept.extend(places.map(|bit| word as u32 * 64 + bit));
            }
            Ok(())
        })
    }
}

impl<S: Clone, V: VisitedSet<S>> Shard<S, V> {
    /// Inserts the shard's own states of a batch, and marks the new ones.
    fn mark<M>(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        Task { batch, first_mark, .. }: &Task<S, M>,
        is_own: impl Fn(u64) -> bool,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.check()?;
        let (Batch { states, tokens, kept, .. }, places) = (&mut self.own, &mut self.places);
        tokens.clear();
        places.clear();
        budget.reserve(tokens, batch.tokens.len())?;
        budget.reserve(states, batch.tokens.len())?;
        budget.reserve(places, batch.tokens.len())?;
        tuned(
            #[inline(always)]
            || {
                for (chunk, first) in batch.tokens.chunks(64).zip((0..).step_by(64)) {
                    let own = chunk
                        .iter()
                        .rfold(0, |own: u64, &token| own * 2 + u64::from(is_own(token)));
                    let mut rest = ones(own);
                    places.extend((0..own.count_ones()).map(|_| first + rest.next().unwrap_or(0)));
                }
                tokens.extend(places.iter().map(|&place| batch.tokens[place as usize]));
                states.extend(places.iter().map(|&place| batch.states[place as usize].clone()));
            },
        );
        let before = self.states.end();
        dedup(&mut self.solo.0, &mut self.states, states, tokens, kept, budget)?;
        let new = self.states.iter(before..self.states.end());
        budget.charge(new.map(|state| problem.heap_bytes(state)).sum())?;
        for place in kept.iter().map(|&own| places[own as usize] as usize) {
            self.marks[first_mark + place / 64] |= 1 << (place % 64);
        }
        if !V::READS_STORED {
            self.states.forget_before(before, budget, |state| problem.heap_bytes(state));
        }
        Ok(())
    }
}

impl<P, V> Team<P> for ShardedExpander<P::State, P::Move, V>
where
    P: SearchProblem<State: Send + Sync, Move: Send + Sync> + Sync,
    V: VisitedSet<P::State> + Send + Sync,
{
    type Set = V;

    fn reads_frontier(&self) -> bool {
        self.pool.threads() == 1 && V::READS_STORED
    }

    fn threads(&self) -> usize {
        self.pool.threads()
    }

    fn set(&self) -> &V {
        &self.shards[0].solo.0
    }

    fn admit(
        &mut self,
        problem: &P,
        starts: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<()> {
        if self.pool.threads() == 1 {
            return self.shards[0].solo.admit(problem, starts, frontier, budget);
        }
        starts.compute_tokens(&self.shards[0].solo.0, budget)?;
        core::mem::swap(starts, &mut self.task(0, budget)?.batch);
        self.sift_tasks(problem, 1, budget)?;
        let batch = &mut self.tasks[0].batch;
        append(&mut frontier.states, &mut batch.states, &batch.kept, budget)?;
        frontier.finish(batch, budget)
    }

    fn grow<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        batch: &mut Batch<P::State, P::Move>,
        frontier: &mut Frontier<P::State, P::Move>,
        budget: &mut Budget,
    ) -> Result<u64> {
        if self.pool.threads() == 1 {
            return self.shards[0].solo.grow::<D>(problem, parents, batch, frontier, budget);
        }
        let most = (ROUND_STATES * self.pool.threads() as u64).div_ceil(self.successors_a_parent);
        let (end, mut next, mut count) = (parents.end.min(parents.start + most), parents.start, 0);
        // Small layers are cut finely too, in case their states are slow to expand.
        let width = (end - next).div_ceil(4 * self.pool.threads() as u64).max(16);
        while next < end {
            let taken = frontier.parents(next..end.min(next + width)).states.len() as u64;
            self.task(count, budget)?.parents = next..next + taken;
            (next, count) = (next + taken, count + 1);
        }
        let (set, generated) = (&self.shards[0].solo.0, budget.stats.generated);
        self.pool.for_each(self.tasks[..count].iter_mut(), budget, |task, budget| {
            let parents = frontier.parents(task.parents.clone());
            task.batch.expand::<P, D>(problem, parents, Fill::Everything, budget)?;
            task.batch.compute_tokens(set, budget)
        })?;
        self.successors_a_parent = (budget.stats.generated - generated) / (end - parents.start) + 1;
        self.sift_tasks(problem, count, budget)?;
        for Task { batch, .. } in &mut self.tasks[..count] {
            append(&mut frontier.states, &mut batch.states, &batch.kept, budget)?;
            frontier.finish(batch, budget)?;
        }
        Ok(end - parents.start)
    }

    fn end_layer(&mut self, problem: &P, budget: &mut Budget) {
        for shard in self.shards.iter_mut().filter(|_| problem.is_reversible()) {
            shard.states.forget_before(shard.layer.start, budget, |s| problem.heap_bytes(s));
            shard.layer = shard.layer.end..shard.states.end();
        }
    }

    fn for_each<T: Send>(
        &self,
        problem: &P,
        items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &V, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        let set = &self.shards[0].solo.0;
        self.pool.for_each(items, budget, |item, budget| job(problem, set, item, budget))
    }

    fn exchange(&mut self, spares: &mut crate::memory::Spares) {
        self.shards[0].solo.0.exchange(Internal, spares);
    }
}
