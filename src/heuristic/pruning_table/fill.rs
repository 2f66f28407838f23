//! Filling a filter with the states around the perimeter.

use core::ops::Range;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use super::filter::Filter;
use crate::control::{Budget, Error, Result};
use crate::engine::nodes::Node;
use crate::memory::cpu::{PREFETCH_GROUP, inlined, inlined3, tuned};
use crate::problem::{Backward, successors_of};
use crate::visited::Key;

/// The hashes that are prefetched before any is inserted. That is more misses than a core can overlap.
const LOOKAHEAD: usize = 64;

/// The work of filling one filter. Its tasks are runs of the perimeter's states.
pub(super) struct Fill<'a, P: Backward, K> {
    pub problem: &'a P,
    pub key: &'a K,
    pub filter: &'a Filter,
    pub nodes: &'a [Node<P::State, ()>],
    /// The states to search from, and how many moves far. The others are only inserted.
    pub last_layer: Range<u64>,
    pub moves: u32,
    pub task_size: u64,
    /// The first state of the first task that has failed, where a later try can go on.
    pub unfinished: AtomicU64,
}

/// Does the tasks from a state on, with this many threads.
pub(super) type Run<P, K> = fn(&Fill<'_, P, K>, u64, usize, &mut Budget) -> Result<()>;

/// The hashes that wait to be inserted.
struct Queue<'a> {
    filter: &'a Filter,
    is_shared: bool,
    hashes: [u64; LOOKAHEAD],
    count: usize,
}

impl Queue<'_> {
    #[inline(always)]
    fn push(&mut self, hash: u64) {
        self.hashes[self.count % LOOKAHEAD] = hash;
        self.count += 1;
        if self.count.is_multiple_of(PREFETCH_GROUP) {
            self.end_group();
        }
    }

    /// Prefetches the newest group, and inserts the oldest, whose places are needed next.
    #[inline(never)]
    fn end_group(&self) {
        let group = |count: usize| &self.hashes[count % LOOKAHEAD..][..PREFETCH_GROUP];
        self.filter.prefetch_to_insert(group(self.count - PREFETCH_GROUP));
        if self.count >= LOOKAHEAD {
            self.filter.insert_all(group(self.count), self.is_shared);
        }
    }

    fn flush(self) {
        self.filter.insert_all(&self.hashes[..self.count.min(LOOKAHEAD)], self.is_shared);
    }
}

impl<P: Backward, K: Key<P::State>> Fill<'_, P, K> {
    pub fn alone(&self, first: u64, budget: &mut Budget) -> Result<()> {
        self.tasks(first).try_for_each(|task| self.work(task, false, budget))
    }

    #[cfg(feature = "parallel")]
    pub fn on_threads(&self, first: u64, threads: usize, budget: &mut Budget) -> Result<()>
    where
        Self: Sync,
    {
        let mut executor = crate::engine::executor::Executor::new(threads)?;
        let is_shared = executor.threads() > 1;
        executor
            .for_each(self.tasks(first), budget, |task, budget| self.work(task, is_shared, budget))
    }

    fn tasks(&self, first: u64) -> impl Iterator<Item = u64> + use<P, K> {
        (first..self.last_layer.end).step_by(self.task_size as usize)
    }

    fn work(&self, first: u64, is_shared: bool, budget: &mut Budget) -> Result<()> {
        let mut queue = Queue { filter: self.filter, is_shared, hashes: [0; LOOKAHEAD], count: 0 };
        for id in first..self.last_layer.end.min(first + self.task_size) {
            let state = &self.nodes[id as usize].state;
            queue.push(self.key.hash(state));
            let result = match self.last_layer.contains(&id) {
                true => self.visit((state, None, 0), self.moves, &mut queue, budget),
                false => budget.tick(),
            };
            result.inspect_err(|_| _ = self.unfinished.fetch_min(first, Relaxed))?;
        }
        budget.stats.generated += queue.count as u64;
        queue.flush();
        Ok(())
    }

    /// Inserts the states within `moves` moves of `state`. Where moves can be undone it goes forwards, so
    /// that it can use the last move and the history of the move automaton.
    fn visit(
        &self,
        (state, last, history): (&P::State, Option<&P::Move>, u32),
        moves: u32,
        queue: &mut Queue<'_>,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.tick()?;
        let (problem, mut failure) = (self.problem, None::<Error>);
        tuned(
            #[inline(always)]
            || {
                let mut reach = inlined3(
                    #[inline(always)]
                    |next: P::State, step: Option<P::Move>, history: u32| {
                        queue.push(self.key.hash(&next));
                        if moves > 1 && failure.is_none() {
                            failure = self
                                .visit((&next, step.as_ref(), history), moves - 1, queue, budget)
                                .err();
                        }
                    },
                );
                if !problem.is_reversible() {
                    return problem.predecessors(state, |previous| reach(previous, None, 0));
                }
                let emit = inlined(
                    #[inline(always)]
                    |step, next| {
                        if let Some(history) = problem.move_automaton(history, &step) {
                            reach(next, Some(step), history);
                        }
                    },
                );
                successors_of(problem, state, last, emit);
            },
        );
        failure.map_or(Ok(()), Err)
    }
}
