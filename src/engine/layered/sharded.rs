//! Expanding a layer on several threads.
//!
//! A round takes some thousands of parents, cut into tasks. The threads expand the tasks, a batch
//! each. A dense set then takes the batches on the calling thread: its insertions are cheap, and
//! copies of its table would not be. A hashed set is split by token into one shard a thread. Each
//! shard goes through all batches in order, and marks which of its own states are new. Either way
//! the batches are appended in order, so the frontier is exactly that of one thread.

use alloc::vec::Vec;
use core::ops::Range;

use super::batch::BatchSize;
use super::dedup::Candidates;
use super::history::History;
use super::{Batch, Expander, Frontier, SerialExpander};
use crate::control::{Budget, Result};
use crate::engine::executor::Executor;
use crate::memory::bits::list_ones;
use crate::memory::try_push;
use crate::problem::{Direction, HeapBytes, SearchProblem};
use crate::visited::VisitedSet;

/// A task is cut off at this size, and is given parents for half of it. So a round holds under a
/// megabyte a thread whatever the fan-out does, and lasts long enough to be worth sharing.
const TASK_SIZE: BatchSize = BatchSize { states: 3072, heap_bytes: 64 << 10 };
const TASKS_A_THREAD: usize = 12;

/// Small layers are cut into tasks of this many parents, in case their states are slow to expand.
const FEW_PARENTS: u64 = 16;

/// Below this many successors, the shards work on the calling thread.
const SHARED_STATES: usize = 2048;

pub struct ShardedExpander<S, M, V> {
    executor: Executor,
    /// Does all the work if there is only one thread.
    serial: SerialExpander<S, M>,
    /// None for a dense set.
    shards: Vec<Shard<S, V>>,
    tasks: Vec<Task<S, M>>,
    /// Fitted to the fan-out of the last round.
    parents_a_task: u64,
}

/// Aligned so that no two threads write to one cache line, or to two that are fetched together.
#[repr(align(128))]
struct Task<S, M> {
    parents: Range<u64>,
    batch: Batch<S, M>,
    /// Where this batch's bits lie in each shard's marks, in words.
    marks: Range<usize>,
}

#[repr(align(128))]
struct Shard<S, V> {
    frontier: Frontier<S, V>,
    /// A bit for each successor of the round.
    marks: Vec<u64>,
    /// The shard's own part of one batch, and its places there.
    own: Candidates<S>,
    places: Vec<u32>,
}

/// The table takes its bucket from the high half of a hash and its tag from the low byte, which
/// leaves the bits between for this.
#[inline(always)]
fn owner(token: u64, shards: usize) -> usize {
    (((token >> 8 & 0xFF_FFFF) * shards as u64) >> 24) as usize
}

impl<S: Clone + Send + Sync, M: Send + Sync, V: VisitedSet<S> + Send + Sync>
    ShardedExpander<S, M, V>
{
    pub fn new(threads: usize, new_set: impl Fn() -> Result<V>) -> Result<Self> {
        let (executor, mut shards) = (Executor::new(threads)?, Vec::new());
        while V::READS_STORED && executor.threads() > 1 && shards.len() < executor.threads() {
            let (frontier, own) = (Frontier::new(new_set()?, HeapBytes::STATED), Candidates::new());
            try_push(&mut shards, Shard { frontier, marks: Vec::new(), own, places: Vec::new() })?;
        }
        let serial = SerialExpander::new();
        Ok(Self { executor, serial, shards, tasks: Vec::new(), parents_a_task: FEW_PARENTS })
    }

    /// A hashed search on several threads begins with batches, so at first the frontier holds only the starts.
    fn share_out_starts(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        frontier: &Frontier<S, V>,
        budget: &mut Budget,
    ) -> Result<()> {
        let shards = self.shards.len();
        for start in frontier.states().iter(frontier.layer()).filter(|_| shards > 0) {
            budget.tick().and_then(|()| budget.charge(frontier.heap_bytes.of(problem, start)))?;
            self.shards[owner(frontier.set().token(start)?, shards)]
                .frontier
                .append(start.clone(), budget)?;
        }
        for shard in &mut self.shards {
            shard.frontier.heap_bytes = frontier.heap_bytes;
            shard.frontier.next_layer();
        }
        Ok(())
    }

    /// Cuts the first of `parents` into tasks, and returns how many. `run` is the length of the
    /// longest start of a range that lies side by side.
    fn plan(
        &mut self,
        mut parents: Range<u64>,
        run: impl Fn(Range<u64>) -> usize,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (most, mut count) = (TASKS_A_THREAD * self.executor.threads(), 0);
        let even_share = (parents.end - parents.start).div_ceil(most as u64).max(FEW_PARENTS);
        let width = self.parents_a_task.min(even_share);
        while count < most && !parents.is_empty() {
            if count == self.tasks.len() {
                budget.push(
                    &mut self.tasks,
                    Task { parents: 0..0, batch: Batch::new(), marks: 0..0 },
                )?;
            }
            let end =
                parents.start + run(parents.start..parents.end.min(parents.start + width)) as u64;
            self.tasks[count].parents = parents.start..end;
            (parents.start, count) = (end, count + 1);
        }
        Ok(count)
    }

    /// A task that was cut off leaves a gap, so those after it are dropped, to be expanded again.
    /// Returns how many stand, and fits the next round's tasks to them.
    fn drop_after_gap(&mut self, count: usize, budget: &mut Budget) -> usize {
        let expanded = |task: &Task<S, M>| task.batch.ends().len() as u64;
        let has_gap = |task: &Task<S, M>| {
            task.parents.start + expanded(task) < task.parents.end
                || task.batch.candidates().error.is_some()
        };
        let kept = self.tasks[..count].iter().position(has_gap).map_or(count, |at| at + 1);
        let fitting = |task: &Task<S, M>| match task.batch.sixteenths_of(TASK_SIZE) {
            0 => self.parents_a_task * 2,
            sixteenths => expanded(task) * 8 / sixteenths,
        };
        let least = self.tasks[..kept].iter().map(fitting).min().unwrap_or(1);
        self.parents_a_task = least.clamp(1, TASK_SIZE.states as u64);
        for task in &mut self.tasks[kept..count] {
            budget.stats.expanded -= expanded(task);
            budget.stats.generated -= u64::from(task.batch.ends().last().copied().unwrap_or(0));
            task.batch.clear(budget);
        }
        kept
    }

    /// Has the shards tell which states of the first `count` batches are new.
    fn dedup_in_shards<P>(&mut self, problem: &P, count: usize, budget: &mut Budget) -> Result<()>
    where
        P: SearchProblem<State = S> + Sync,
    {
        let (tasks, shards, mut words) = (&mut self.tasks[..count], self.shards.len(), 0);
        for task in tasks.iter_mut() {
            task.marks = words..words + task.batch.candidates().tokens().len().div_ceil(64);
            words = task.marks.end;
        }
        // A rebuild takes as long as hundreds of rounds, so all shards do theirs in the same one.
        let share = (words * 64 / shards * 9 / 8) as u64;
        if self.shards.iter().any(|shard| shard.frontier.table.room() < share) {
            self.shards.iter_mut().for_each(|shard| shard.frontier.table.expire());
        }
        let mark = |(number, shard): (usize, &mut Shard<S, V>), budget: &mut Budget| {
            shard.marks.clear();
            budget.resize(&mut shard.marks, words)?;
            let is_own = |token| owner(token, shards) == number;
            tasks.iter().try_for_each(|task| shard.mark(problem, task, is_own, budget))
        };
        let mut all = self.shards.iter_mut().enumerate();
        if words * 64 < SHARED_STATES {
            all.try_for_each(|shard| mark(shard, budget))?;
        } else {
            self.executor.for_each(all, budget, mark)?;
        }
        let gather = |Task { batch, marks, .. }: &mut Task<S, M>, budget: &mut Budget| {
            let union = |word| self.shards.iter().fold(0, |all, shard| all | shard.marks[word]);
            batch.candidates_mut().keep_marked(marks.clone().map(union), budget)
        };
        self.executor.for_each(tasks.iter_mut(), budget, gather)
    }
}

impl<S: Clone, V: VisitedSet<S>> Shard<S, V> {
    /// Inserts the shard's own states of a batch, and marks the new ones.
    fn mark<M>(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        task: &Task<S, M>,
        is_own: impl Fn(u64) -> bool,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.check()?;
        let all = task.batch.candidates();
        let own_bits = |tokens: &[u64]| {
            tokens.iter().rfold(0, |own: u64, &token| own * 2 + u64::from(is_own(token)))
        };
        budget.resize(&mut self.places, all.tokens().len())?;
        let count = list_ones(all.tokens().chunks(64).map(own_bits), &mut self.places);
        self.own.copy_from(all, &self.places[..count], budget)?;
        self.frontier.insert_all(problem, &mut self.own, budget)?;
        let marks = &mut self.marks[task.marks.clone()];
        for place in self.own.kept().iter().map(|&own| self.places[own as usize] as usize) {
            marks[place / 64] |= 1 << (place % 64);
        }
        Ok(())
    }
}

impl<P, V> Expander<P, V> for ShardedExpander<P::State, P::Move, V>
where
    P: SearchProblem<State: Send + Sync, Move: Send + Sync> + Sync,
    V: VisitedSet<P::State> + Send + Sync,
{
    fn threads(&self) -> usize {
        self.executor.threads()
    }

    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        parents: Range<u64>,
        frontier: &mut Frontier<P::State, V>,
        history: &mut History<P::Move>,
        budget: &mut Budget,
    ) -> Result<()> {
        if self.executor.threads() == 1 {
            return self.serial.expand::<D>(problem, parents, frontier, history, budget);
        }
        if parents.start == 0 {
            self.share_out_starts(problem, frontier, budget)?;
        }
        let parents_of = |ids| history.parents(frontier.states(), ids);
        let count = self.plan(parents, |ids| parents_of(ids).states.len(), budget)?;
        self.executor.for_each(self.tasks[..count].iter_mut(), budget, |task, budget| {
            task.batch.expand::<P, D, V>(
                problem,
                frontier.heap_bytes,
                parents_of(task.parents.clone()),
                TASK_SIZE,
                budget,
            )?;
            task.batch.candidates_mut().compute_tokens(frontier.set(), budget)
        })?;
        let count = self.drop_after_gap(count, budget);
        if const { V::READS_STORED } {
            self.dedup_in_shards(problem, count, budget)?;
        }
        for Task { batch, .. } in &mut self.tasks[..count] {
            if const { V::READS_STORED } {
                frontier.append_kept(problem, batch.candidates_mut(), budget)?;
            } else {
                frontier.insert_all(problem, batch.candidates_mut(), budget)?;
            }
            history.record(batch, frontier, budget)?;
        }
        Ok(())
    }

    fn next_layer(
        &mut self,
        problem: &P,
        frontier: &mut Frontier<P::State, V>,
        budget: &mut Budget,
    ) {
        if self.shards.is_empty() {
            return frontier.forget_old_layers(problem, budget);
        }
        frontier.forget_before(frontier.layer().start, problem, budget);
        for shard in &mut self.shards {
            shard.frontier.next_layer();
            shard.frontier.forget_old_layers(problem, budget);
        }
    }

    fn for_each<T: Send>(
        &mut self,
        problem: &P,
        set: &V,
        items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(&P, &V, T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        self.executor.for_each(items, budget, |item, budget| job(problem, set, item, budget))
    }
}
