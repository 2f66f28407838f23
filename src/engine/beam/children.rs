//! The successors of a beam's layer, gathered on one thread or on several.

use alloc::vec::Vec;
use core::ops::Range;

use super::Ranking;
use super::tree::Node;
use crate::control::{Budget, Result};
use crate::engine::layered::OneThread;
use crate::memory::cpu::{inlined, tuned};
use crate::problem::{HeapBytes, SearchProblem, successors_of};

pub type NodeOf<P, R> =
    Node<<P as SearchProblem>::State, <P as SearchProblem>::Move, <R as Ranking<P>>::Memo>;

/// The candidates for the next layer, in the order of their parents. Their heap bytes are charged.
pub struct Children<P: SearchProblem, R: Ranking<P>> {
    /// The selection takes them out one by one.
    pub(super) open: Vec<Option<NodeOf<P, R>>>,
    /// The first of the best among those at which a path ends.
    pub(super) best_end: Option<NodeOf<P, R>>,
    pub(super) heap_bytes: HeapBytes<P::State>,
}

/// Some nodes to expand.
pub struct Parents<'a, P: SearchProblem, R: Ranking<P>> {
    pub(super) problem: &'a P,
    pub(super) ranking: &'a R,
    pub(super) nodes: &'a [NodeOf<P, R>],
    pub(super) is_last_turn: bool,
}

impl<P: SearchProblem, R: Ranking<P>> Children<P, R> {
    pub(super) fn new(heap_bytes: HeapBytes<P::State>) -> Self {
        Self { open: Vec::new(), best_end: None, heap_bytes }
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        problem: &P,
        ranking: &R,
        node: NodeOf<P, R>,
        is_last_turn: bool,
        budget: &mut Budget,
    ) -> Result<()> {
        if is_last_turn || problem.is_goal(&node.state) {
            self.add_end(ranking, node);
            return Ok(());
        }
        budget.charge(self.heap_bytes.of(problem, &node.state))?;
        budget.push(&mut self.open, Some(node))
    }

    fn add_end(&mut self, ranking: &R, node: NodeOf<P, R>) {
        let value = |node: &NodeOf<P, R>| ranking.value(&node.memo);
        if self.best_end.as_ref().is_none_or(|best| R::precedes(value(&node), value(best))) {
            self.best_end = Some(node);
        }
    }

    /// Adds the successors of the nodes `ids`.
    #[inline(always)]
    fn expand(
        &mut self,
        parents: &Parents<'_, P, R>,
        ids: Range<usize>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (&Parents { problem, ranking, nodes, is_last_turn }, mut failure) = (parents, None);
        for (id, Node { state: from, step: last, memo, .. }) in
            (ids.start as u32..).zip(&nodes[ids])
        {
            budget.tick()?;
            let mut generated = 0;
            let mut add = inlined(
                #[inline(always)]
                |step, state| {
                    budget.tick()?;
                    let Some(memo) = ranking.child(problem, (from, memo), &step, &state)? else {
                        return Ok(());
                    };
                    self.add(
                        problem,
                        ranking,
                        Node { state, step: Some(step), parent: id, memo },
                        is_last_turn,
                        budget,
                    )
                },
            );
            let emit = inlined(
                #[inline(always)]
                |step, state| {
                    generated += 1;
                    _ = add(step, state).map_err(|error| failure = Some(error));
                },
            );
            // Undoing a move can be the best way to spend a turn.
            successors_of(problem, from, last.as_ref().filter(|_| R::IS_BOUND), emit);
            budget.stats.expanded += 1;
            budget.stats.generated += generated;
            failure.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

/// How many threads a [`Beam`](crate::Beam) uses. It asks for `Send + Sync` only after `.threads(n)`.
pub trait BeamThreading<P: SearchProblem, R: Ranking<P>> {
    #[doc(hidden)]
    type Workers;

    #[doc(hidden)]
    fn workers(&self) -> Result<Self::Workers>;

    /// Adds the successors of the nodes `ids` to `children`, in their order.
    #[doc(hidden)]
    fn expand(
        workers: &mut Self::Workers,
        parents: &Parents<'_, P, R>,
        ids: Range<usize>,
        children: &mut Children<P, R>,
        budget: &mut Budget,
    ) -> Result<()>;
}

impl<P: SearchProblem, R: Ranking<P>> BeamThreading<P, R> for OneThread {
    type Workers = ();

    fn workers(&self) -> Result<()> {
        Ok(())
    }

    fn expand(
        (): &mut (),
        parents: &Parents<'_, P, R>,
        ids: Range<usize>,
        children: &mut Children<P, R>,
        budget: &mut Budget,
    ) -> Result<()> {
        tuned(
            #[inline(always)]
            || children.expand(parents, ids, budget),
        )
    }
}

#[cfg(feature = "parallel")]
impl<P, R> BeamThreading<P, R> for crate::engine::layered::Threads
where
    P: SearchProblem<State: Send + Sync, Move: Send + Sync> + Sync,
    R: Ranking<P, Memo: Send + Sync> + Sync,
{
    type Workers = (crate::engine::executor::Executor, Vec<Children<P, R>>);

    fn workers(&self) -> Result<Self::Workers> {
        Ok((crate::engine::executor::Executor::new(self.0)?, Vec::new()))
    }

    fn expand(
        (executor, tasks): &mut Self::Workers,
        parents: &Parents<'_, P, R>,
        ids: Range<usize>,
        children: &mut Children<P, R>,
        budget: &mut Budget,
    ) -> Result<()> {
        /// Several tasks a thread even out parents that differ in their work.
        const TASKS_A_THREAD: usize = 4;
        let heap_bytes = children.heap_bytes;
        while tasks.len() < TASKS_A_THREAD * executor.threads() {
            budget.push(tasks, Children::new(heap_bytes))?;
        }
        let share = ids.len().div_ceil(tasks.len()).max(1);
        let shares = ids.clone().step_by(share).map(|first| first..ids.end.min(first + share));
        executor.for_each(tasks.iter_mut().zip(shares), budget, |(task, ids), budget| {
            // A local value keeps the threads' writes off each other's cache lines.
            let mut own = core::mem::replace(task, Children::new(heap_bytes));
            let result = OneThread::expand(&mut (), parents, ids, &mut own, budget);
            *task = own;
            result
        })?;
        for task in tasks {
            budget.reserve(&mut children.open, task.open.len())?;
            children.open.append(&mut task.open);
            task.best_end
                .take()
                .into_iter()
                .for_each(|node| children.add_end(parents.ranking, node));
        }
        Ok(())
    }
}
