//! The states that a best-first search has reached and not expanded.

use super::open_list::{Entry, OpenList, Order};
use super::{Label, Priority, Query, Status};
use crate::control::{Budget, Result};
use crate::engine::nodes::Node;
use crate::heuristic::Heuristic;
use crate::memory::Buffer;
use crate::problem::{Cost, Term, allow_overflow};

pub(crate) struct Fringe<S, C, Memo> {
    pub(super) open: OpenList<C, Memo>,
    /// The states that wait for the next pass of anytime A*.
    pub(super) held: Buffer<Entry<C>>,
    /// States that some path reaches at a cost too great for its type.
    pub(super) overflowed: Buffer<S>,
    /// The least estimate so far and the first state that had it.
    pub nearest: Option<(C, usize)>,
    /// How many states had been expanded when `nearest` last changed.
    pub(super) nearest_since: u64,
}

impl<S: Clone, C: Cost, Memo> Fringe<S, C, Memo> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let (held, overflowed) = (Buffer::new(), Buffer::new());
        Self { open: OpenList::new(), held, overflowed, nearest: None, nearest_since: 0 }
    }

    /// Queues node `id`, which is `depth` moves from a start, unless it is a dead end.
    #[inline(always)]
    pub(super) fn queue<M, H: Heuristic<S, M, C, Memo = Memo>, F: Priority<C>>(
        &mut self,
        query: &Query<'_, impl Sized, H, impl Sized, F>,
        node: &Node<S, M, Label<C, Memo>, Status>,
        id: usize,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()> {
        let Label { g, ref memo } = node.data;
        if query.heuristic.is_dead_end(memo) {
            return Ok(());
        }
        let h = query.heuristic.estimate(memo);
        let Some(f) = Term::Estimate.add(g, h) else {
            return self.pass_over((Term::Estimate, h), (node.state.clone(), 0), budget);
        };
        if (Order::<Memo>::IS_GUIDED || id == 0)
            && !matches!(self.nearest, Some((least, _)) if least <= h)
        {
            (self.nearest, self.nearest_since) = (Some((h, id)), budget.stats.expanded);
        }
        let Some(priority) = query.priority.of(g, h, f) else { return Ok(()) };
        let entry = Entry { priority, id: id as u32, depth };
        if const { F::IS_INFLATED } && node.status == Status::Held {
            return self.held.push(entry, budget);
        }
        self.open.push(entry, budget)
    }

    /// Deals with a state to whose path `amount` could not be added. The state owns `heap_bytes`.
    #[cold]
    pub(super) fn pass_over(
        &mut self,
        (term, amount): (Term, C),
        (state, heap_bytes): (S, u64),
        budget: &mut Budget,
    ) -> Result<()> {
        if !term.overflows(amount)? {
            return Ok(());
        }
        allow_overflow::<C>()?;
        budget.charge(heap_bytes)?;
        self.overflowed.push(state, budget)
    }
}
