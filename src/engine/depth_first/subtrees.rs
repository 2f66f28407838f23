//! IDA* on several threads.
//!
//! The calling thread expands the top of the tree in wide batches. A level that is wide enough is cut into
//! tasks, which the threads take in order. A goal cancels only the tasks after its own, so the goal that is
//! left is the one that a single thread finds.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::batches::{Batches, Pace, WIDTH};
use super::levels::Level;
use super::{IdaStarThreading, Team};
use crate::control::{Budget, Result};
use crate::engine::executor::Executor;
use crate::engine::layered::Threads;
use crate::heuristic::Heuristic;
use crate::problem::Weighted;

/// Subtrees differ in size by orders of magnitude, so it takes many tasks to keep the threads even.
/// A task of several states begins with a fuller batch.
const TASKS_A_THREAD: usize = 512;
const STATES_A_TASK: usize = 4;

/// The top of the tree holds about this many nodes at most, for each state that the threads want.
const TOP_NODES: usize = 16;

/// In expansions: how often a thread looks at the others, and how long they all work before the observer
/// gets its turn.
const SLICE: u64 = 256;
const ROUND: u64 = 1 << 16;

const NO_TASK: usize = usize::MAX;

#[allow(missing_debug_implementations, reason = "public only as part of a sealed trait")]
pub struct Subtrees<P: Weighted, Memo> {
    executor: Executor,
    workers: Vec<Worker<P, Memo>>,
    tasks: Option<Tasks>,
}

/// Aligned so that the threads' writes stay off each other's cache lines.
#[repr(align(128))]
struct Worker<P: Weighted, Memo> {
    batches: Batches<P, Memo>,
    /// A task is named by its first state.
    task: usize,
}

/// The states of one level that are being shared out.
struct Tasks {
    next: AtomicUsize,
    end: usize,
    size: usize,
    /// The first task that is known to hold a goal.
    solved: AtomicUsize,
}

impl Tasks {
    fn take(&self) -> Option<Range<usize>> {
        let end = self.end.min(self.solved.load(Relaxed));
        let advance = |first| (first < end).then_some(first + self.size);
        let first = self.next.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(first..self.end.min(first + self.size))
    }

    fn are_taken(&self) -> bool {
        self.next.load(Relaxed) >= self.end.min(self.solved.load(Relaxed))
    }
}

impl<P, H> IdaStarThreading<P, H> for Threads
where
    P: Weighted<State: Eq + Send + Sync, Move: Send + Sync, Cost: Send + Sync> + Sync,
    H: Heuristic<P::State, P::Move, P::Cost, Memo: Send + Sync> + Sync,
{
    type Team = Subtrees<P, H::Memo>;

    /// Threads work past the goal, so they could reach a limit on visits that one thread does not.
    fn team(&self, budget: &Budget) -> Result<Self::Team> {
        let mut executor = Executor::new(self.0)?;
        if budget.states_left() < u64::MAX {
            executor = Executor::new(1)?;
        }
        Ok(Subtrees { executor, workers: Vec::new(), tasks: None })
    }
}

impl<P, H> Team<P, H> for Subtrees<P, H::Memo>
where
    P: Weighted<State: Eq + Send + Sync, Move: Send + Sync, Cost: Send + Sync> + Sync,
    H: Heuristic<P::State, P::Move, P::Cost, Memo: Send + Sync> + Sync,
{
    fn has_helpers(&self) -> bool {
        self.executor.threads() > 1
    }

    fn descend(
        &mut self,
        top: &mut Batches<P, H::Memo>,
        problem: &P,
        heuristic: &H,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some((levels, states)) = top.next().map(|(levels, states)| (levels, states.clone()))
        else {
            return Ok(());
        };
        let (Self { executor, workers, tasks }, shared) = (self, &top.levels[..levels]);
        let wanted = executor.threads() * TASKS_A_THREAD * STATES_A_TASK;
        let Some(current) = tasks else {
            let nodes: usize = shared.iter().map(|level| level.nodes.len()).sum();
            if states.len() < wanted && nodes < wanted * TOP_NODES {
                let pace = Pace { width: wanted * TOP_NODES / 2, enough: 1, quota: u64::MAX };
                return top.descend(&[], problem, heuristic, pace, budget);
            }
            while workers.len() < executor.threads() {
                budget.push(workers, Worker { batches: top.fork(), task: NO_TASK })?;
            }
            for Worker { batches, .. } in workers {
                (batches.bound, batches.cycle_check) = (top.bound, top.cycle_check);
            }
            let size = (states.len() * STATES_A_TASK / wanted).max(1);
            *tasks = Some(Tasks {
                next: states.start.into(),
                end: states.end,
                size,
                solved: NO_TASK.into(),
            });
            return Ok(());
        };
        let round_is_over = AtomicBool::new(false);
        executor.for_each(workers.iter_mut(), budget, |worker, budget| {
            let end = budget.stats.expanded + ROUND;
            while worker.work(current, shared, problem, heuristic, budget)?
                && !round_is_over.load(Relaxed)
            {
                if budget.stats.expanded >= end {
                    round_is_over.store(true, Relaxed);
                }
            }
            Ok(())
        })?;
        if current.are_taken() && workers.iter_mut().all(|worker| worker.batches.next().is_none()) {
            let solved = current.solved.load(Relaxed);
            *tasks = None;
            top.next().into_iter().for_each(|(_, states)| *states = 0..0);
            for Worker { batches, task } in workers {
                top.bound.merge(batches.bound);
                if core::mem::replace(task, NO_TASK) == solved && batches.goal.is_some() {
                    top.abandon();
                    top.levels.truncate(levels);
                    budget.reserve(&mut top.levels, batches.levels.len())?;
                    top.levels.append(&mut batches.levels);
                    top.goal = batches.goal;
                }
            }
        }
        Ok(())
    }

    fn dismiss(&mut self) {
        self.workers = Vec::new();
    }
}

impl<P: Weighted<State: Eq>, Memo> Worker<P, Memo> {
    /// Does a slice of its task, or of the next one. Returns `false` if there is none left for it.
    fn work<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        tasks: &Tasks,
        shared: &[Level<P, Memo>],
        problem: &P,
        heuristic: &H,
        budget: &mut Budget,
    ) -> Result<bool> {
        if self.task > tasks.solved.load(Relaxed) {
            self.batches.abandon();
        }
        if self.batches.next().is_none() {
            // After a goal of its own it gets none, so it keeps the path.
            let Some(states) = tasks.take() else { return Ok(false) };
            self.task = states.start;
            self.batches.begin(states, budget)?;
        }
        let pace = Pace { width: WIDTH, enough: SLICE, quota: u64::MAX };
        self.batches.descend(shared, problem, heuristic, pace, budget)?;
        if self.batches.goal.is_some() {
            tasks.solved.fetch_min(self.task, Relaxed);
        }
        Ok(true)
    }
}
