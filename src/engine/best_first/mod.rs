//! The best-first engine, under Dijkstra, A* and all best paths.
//!
//! [`BestFirst`] is the loop. The [`SearchTree`] numbers the states and knows the cheapest way to
//! each so far, and the [`OpenList`] orders those that wait by their [`Priority`]. What is sought
//! comes with each step, as a [`Query`].

mod binary_heap;
mod open_list;
mod radix_heap;
mod tree;

use alloc::vec::Vec;

use open_list::{Entry, OpenList};
pub(crate) use tree::{MoveLog, Recorded, Replayed, SearchTree};
use tree::{Node, Status, Way};

use super::driver::{End, Progress};
use super::successors::{Successor, Successors, keep_first};
use crate::control::{Budget, Error, ErrorKind, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::{SegmentedVec, Spares};
use crate::problem::{Cost, Weighted, checked_cost};
use crate::visited::{Insertion, StateRegistry, VisitedSet, check_covered};

/// The most expansions in a step, so that the driver gets its turn.
const STEP: u64 = 4096;

/// States that tie are expanded together, so that their successors' cache misses overlap: one more
/// for this many expansions since the search last came nearer the goal, up to the maximum. So a
/// search that heads straight there expands none in vain, and any other very few.
const EXPANSIONS_A_TIE: u64 = 256;
const MAX_TIES: u64 = 32;

/// The order in which states are expanded, least first.
pub(crate) trait Priority<C> {
    /// Of a state reached at cost `g` with the estimate `h`; `None` if it overflows.
    fn of(&self, g: C, h: C) -> Option<C>;
}

/// `f = g + h`, the priority of A*, and with no heuristic that of Dijkstra's algorithm.
pub(crate) struct LeastTotal;

impl<C: Cost> Priority<C> for LeastTotal {
    #[inline(always)]
    fn of(&self, g: C, h: C) -> Option<C> {
        g.checked_add(h)
    }
}

/// What a search is asked. It must be the same at every step.
pub(crate) struct Query<'a, P, H, G, F = LeastTotal> {
    pub problem: &'a P,
    pub heuristic: &'a H,
    pub is_goal: G,
    pub priority: F,
}

/// How a successor was reached.
struct Edge<M, C> {
    step: M,
    /// Of the whole path.
    cost: C,
    depth: u32,
    parent: u32,
}

/// A best-first search in progress.
///
/// ```text
/// open = starts                                          seed
/// while open is not empty:                               step, called by the driver
///     parent = the state in open of the least priority
///     if parent is a goal: return it
///     for child in successors(parent):                   expand
///         if child is new, or this way to it is cheaper: relax
///             note the way, and add child to open        enqueue
/// ```
pub(crate) struct BestFirst<P: Weighted, V, Memo, L: MoveLog<P::Move> = Replayed> {
    pub tree: SearchTree<P::State, P::Cost, V, Memo>,
    pub moves: L,
    open: OpenList<P::Cost, L::Last>,
    /// Of the states expanded since the last relaxation, and how many more may join them.
    successors: Successors<P::State, Edge<P::Move, P::Cost>>,
    ties_left: u64,
    /// States of a greater priority are not expanded.
    pub bound: Option<P::Cost>,
    /// The greatest priority popped: under [`LeastTotal`], no solution is cheaper.
    pub lower_bound: P::Cost,
    /// The least estimate so far and the first state that had it, and the expansions until then.
    pub nearest: Option<(P::Cost, u64)>,
    nearest_since: u64,
    /// States that some path reaches at a cost too great for its type.
    overflowed: Vec<P::State>,
}

impl<P: Weighted, V: VisitedSet<P::State>, Memo, L: MoveLog<P::Move>> BestFirst<P, V, Memo, L> {
    #[inline]
    pub fn new(set: V, moves: L) -> Self {
        Self {
            tree: SearchTree { registry: StateRegistry::new(set), nodes: SegmentedVec::new() },
            moves,
            open: OpenList::new(),
            successors: Successors::new(),
            ties_left: 0,
            bound: None,
            lower_bound: P::Cost::ZERO,
            nearest: None,
            nearest_since: 0,
            overflowed: Vec::new(),
        }
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.tree.registry.exchange(spares);
        self.tree.nodes.exchange(spares);
        self.moves.exchange(spares);
        self.open.exchange(spares);
        self.successors.items.exchange(spares);
    }

    pub fn seed<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &Query<'_, P, H, impl Fn(&P::State) -> bool, impl Priority<P::Cost>>,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        for start in starts {
            let start = start?;
            budget.tick()?;
            check_covered(self.tree.registry.set(), &start)?;
            let (memo, heap_bytes) = (
                evaluate_start(&query.is_goal, query.heuristic, &start)?,
                query.problem.heap_bytes(&start),
            );
            let Insertion::New(id) = self.tree.registry.add(start, budget)? else { continue };
            budget.charge(heap_bytes)?;
            budget.accept(1)?;
            let way = Way { cost: P::Cost::ZERO, parent: id as u32, status: Status::Open };
            self.tree.nodes.push(Node { way, memo }, budget)?;
            let last = self.moves.add(None, budget)?;
            self.enqueue(query, id, 0, last, budget)?;
        }
        Ok(None)
    }

    /// A goal is returned unexpanded, and the search can go on after it.
    pub fn step<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &Query<'_, P, H, impl Fn(&P::State) -> bool, impl Priority<P::Cost>>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let pause_at = budget.stats.expanded + quota.min(STEP);
        while budget.stats.expanded < pause_at {
            match if self.ties_left > 0 { self.open.next_tie() } else { None } {
                Some(tie) => self.prefetch_tie(tie),
                None => self.relax(query, budget)?,
            }
            let Some(entry) = self.open.pop() else { return self.check_complete(query) };
            budget.tick()?;
            let way = &mut self.tree.nodes[entry.id as u64].way;
            // A state is queued again for each cheaper way, and the cheapest is popped first.
            let status = core::mem::replace(&mut way.status, Status::Closed);
            if status == Status::Closed {
                continue;
            }
            if matches!(self.bound, Some(bound) if bound.is_below(entry.priority)) {
                return Ok(Progress::Exhausted);
            }
            let cost = way.cost;
            self.note_progress(&entry, budget)?;
            if status == Status::Open
                && (query.is_goal)(&self.tree.registry.states()[entry.id as u64])
            {
                return Ok(Progress::Goal(entry.id as u64));
            }
            budget.tick()?;
            self.expand(query.problem, &entry, cost, budget)?;
        }
        Ok(Progress::Partway)
    }

    #[inline(always)]
    fn prefetch_tie(&mut self, id: u32) {
        self.ties_left -= 1;
        self.tree.registry.states().prefetch(id as u64);
        self.tree.nodes.prefetch(id as u64);
    }

    #[inline(always)]
    fn note_progress(
        &mut self,
        entry: &Entry<P::Cost, L::Last>,
        budget: &mut Budget,
    ) -> Result<()> {
        if entry.priority > self.lower_bound {
            self.lower_bound = entry.priority;
        }
        if entry.depth as u64 > budget.stats.depth {
            budget.check_depth(entry.depth as u64)?;
            budget.stats.depth = entry.depth as u64;
        }
        Ok(())
    }

    /// Gathers the successors of a state that has been reached at `cost`.
    #[inline(always)]
    fn expand(
        &mut self,
        problem: &P,
        entry: &Entry<P::Cost, L::Last>,
        cost: P::Cost,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { tree: SearchTree { registry, .. }, successors, overflowed, .. } = self;
        let (parent, depth, from) =
            (entry.id, entry.depth + 1, &registry.states()[entry.id as u64]);
        let emit = crate::memory::cpu::inlined(
            #[inline(always)]
            |step, state| {
                if budget.is_cancelled() {
                    return keep_first(&mut successors.error, Stop::Cancelled.into());
                }
                let (price, heap_bytes) =
                    (problem.cost(from, &step, &state), problem.heap_bytes(&state));
                match cost.checked_add(price) {
                    Some(cost) if price >= P::Cost::ZERO => {
                        successors.push(
                            registry.set(),
                            state,
                            Edge { step, cost, depth, parent },
                            heap_bytes,
                            budget,
                        );
                    }
                    _ => pass_over(
                        state,
                        price,
                        heap_bytes,
                        overflowed,
                        &mut successors.error,
                        budget,
                    ),
                }
            },
        );
        match L::last(&entry.last) {
            Some(last) => problem.successors_after(from, last, emit),
            None => problem.successors(from, emit),
        }
        budget.stats.expanded += 1;
        if successors.error.is_some() {
            successors.error.take().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    /// Looks the gathered successors up, and queues those that are new or have become cheaper.
    #[inline(always)]
    fn relax<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &Query<'_, P, H, impl Sized, impl Priority<P::Cost>>,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.stats.generated += self.successors.items.len() as u64;
        let mut items =
            core::mem::replace(&mut self.successors.items, crate::memory::Buffer::new());
        for Successor { token, state, edge: Edge { step, cost, depth, parent } } in items.drain() {
            let (SearchTree { registry, nodes }, heap_bytes) =
                (&mut self.tree, query.problem.heap_bytes(&state));
            let (id, last) = match registry.insert(token, state, budget)? {
                Insertion::New(id) => {
                    budget.accept(1)?;
                    budget.tick()?;
                    let memo = query.heuristic.update(
                        &nodes[parent as u64].memo,
                        &step,
                        &registry.states()[id],
                    );
                    nodes.push(
                        Node { way: Way { cost, parent, status: Status::Open }, memo },
                        budget,
                    )?;
                    (id, self.moves.add(Some(step), budget)?)
                }
                Insertion::Seen(id) => {
                    budget.release(heap_bytes);
                    let way = &mut nodes[id].way;
                    if !cost.is_below(way.cost) {
                        continue;
                    }
                    let status =
                        if way.status == Status::Open { Status::Open } else { Status::Reopened };
                    *way = Way { cost, parent, status };
                    self.moves.replace(id, step);
                    (id, L::Last::default())
                }
            };
            self.enqueue(query, id, depth, last, budget)?;
        }
        self.successors.items = items;
        self.ties_left =
            ((budget.stats.expanded - self.nearest_since) / EXPANSIONS_A_TIE).min(MAX_TIES - 1);
        Ok(())
    }

    /// Adds state `id` to the open list, unless it is a dead end.
    #[inline(always)]
    fn enqueue<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &Query<'_, P, H, impl Sized, impl Priority<P::Cost>>,
        id: u64,
        depth: u32,
        last: L::Last,
        budget: &mut Budget,
    ) -> Result<()> {
        let node = &self.tree.nodes[id];
        let Some(estimate) = remaining(query.heuristic, &node.memo)? else { return Ok(()) };
        if !matches!(self.nearest, Some((least, _)) if least <= estimate) {
            (self.nearest, self.nearest_since) = (Some((estimate, id)), budget.stats.expanded);
        }
        match query.priority.of(node.way.cost, estimate) {
            Some(priority) => {
                self.open.push(Entry { priority, id: id as u32, depth, last }, budget)
            }
            None => {
                let state = self.tree.registry.states()[id].clone();
                note_overflow(&mut self.overflowed, query.problem.heap_bytes(&state), state, budget)
            }
        }
    }

    /// With the open list empty: fails if a state was left out for its cost alone.
    #[cold]
    fn check_complete<H: Heuristic<P::State, P::Move, P::Cost>>(
        &self,
        query: &Query<'_, P, H, impl Sized, impl Sized>,
    ) -> Result<Progress> {
        for state in self.overflowed.iter().filter(|_| self.bound.is_none()) {
            let is_expanded = matches!(self.tree.registry.find(state), Some(id) if self.tree.nodes[id].way.status != Status::Open);
            if !is_expanded
                && remaining(query.heuristic, &query.heuristic.evaluate(state))?.is_some()
            {
                return Err(Error::cost_overflow());
            }
        }
        Ok(Progress::Exhausted)
    }
}

/// Deals with a move whose `price` cannot be added: it is invalid, infinite, or makes the sum overflow.
#[cold]
fn pass_over<S, C: Cost>(
    state: S,
    price: C,
    heap_bytes: u64,
    overflowed: &mut Vec<S>,
    first_error: &mut Option<Error>,
    budget: &mut Budget,
) {
    let result = match checked_cost(price, "the cost of a move") {
        Ok(Some(_)) => note_overflow(overflowed, heap_bytes, state, budget),
        Ok(None) => Ok(()),
        Err(error) => Err(error),
    };
    if let Err(error) = result {
        keep_first(first_error, error);
    }
}

#[cold]
fn note_overflow<S>(
    overflowed: &mut Vec<S>,
    heap_bytes: u64,
    state: S,
    budget: &mut Budget,
) -> Result<()> {
    budget.charge(heap_bytes)?;
    budget.push(overflowed, state)
}

/// `number` as the 32 bits in which entries are linked.
#[inline(always)]
fn checked_number(number: u64) -> Result<u32> {
    if number < u32::MAX as u64 {
        return Ok(number as u32);
    }
    Err(Error::new(ErrorKind::TooLarge, "the open list holds at most 2^32 states"))
}
