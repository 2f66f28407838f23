//! The best-first engine, under Dijkstra, A*, anytime A* and all best paths, as functions and as builders.
//!
//! [`BestFirst`] is the loop. The [`SearchTree`] knows the cheapest path to each state so far, and the
//! [`Fringe`] orders those that wait by their [`Priority`]. What is sought comes with each step, as a [`Query`].

mod anytime;
mod binary_heap;
mod buffers;
mod fringe;
mod open_list;
mod priority;
mod radix_heap;
mod tree;

use core::mem::needs_drop;

pub(crate) use buffers::Buffers;
use fringe::Fringe;
use open_list::Entry;
pub(crate) use priority::{Inflated, LeastTotal, Priority};
use tree::Label;
use tree::{SearchTree, Status};

use super::driver::{End, Progress, STEP};
use super::nodes::{Lookup, Node, NodeMap, Probe};
use super::successors::{Successor, Successors, keep_first};
use crate::control::{Budget, Error, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::cpu::{inlined, prefetch};
use crate::problem::{Cost, SearchProblem, Weighted, successors_of};

/// Past the cache, states that tie are expanded in groups, so that their successors' cache misses
/// overlap. A group can expand states that a search one at a time would never need. So it starts at
/// one state whenever the estimate falls to a new low, and grows by one for every 256 expansions
/// after that, which keeps a group below 0.4% of the work done.
const STALLED_EXPANSIONS_PER_TIE: u64 = 256;

/// The largest group. It already has more successors than a core can fetch at once.
const MAX_TIES: u64 = 16;

/// What a search is asked. It must be the same at every step.
pub(crate) struct Query<'a, P, H, G, F = LeastTotal> {
    pub problem: &'a P,
    pub heuristic: &'a H,
    pub is_goal: G,
    pub priority: F,
}

/// The [`SearchTree`] of a problem.
pub(crate) type Tree<P, L, Memo = ()> = SearchTree<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Move,
    <P as Weighted>::Cost,
    L,
    Memo,
>;

/// How a successor was reached.
struct Edge<M, C> {
    step: M,
    /// The cost of the move, and of the whole path.
    price: C,
    g: C,
    depth: u32,
    parent: u32,
}

/// A best-first search in progress.
///
/// ```text
/// open = starts                                           seed
/// while open is not empty:                                step
///     parent = the state in open of the least priority    close_best
///     if parent is a goal: return it
///     for child in successors(parent):                    expand
///         if child is new, or this path to it is cheaper: relax
///             note the path, and add child to open        Fringe::queue
/// ```
///
/// The successors are relaxed at the top of the next turn, not at the bottom of this one, so that several
/// parents that tie can be expanded first. `Memo` is what the heuristic keeps for each state. Without `LIMITS`
/// it checks no limit, and counts only the expansions.
pub(crate) struct BestFirst<P: Weighted, L, Memo, const LIMITS: bool> {
    pub tree: Tree<P, L, Memo>,
    pub fringe: Fringe<P::State, P::Cost, Memo>,
    /// The successors of the states expanded since the last relaxation, and how many more states may join those.
    successors: Successors<P::State, Edge<P::Move, P::Cost>>,
    ties_left: u64,
    /// The search stops at a state of a greater priority, with [`Stop::Cost`].
    pub bound: Option<P::Cost>,
    /// If so, the search goes on past the bound, through the states whose own cost is within it.
    pub seeks_nearest: bool,
    /// The priority of the first state that it has then left out.
    first_left_out: Option<P::Cost>,
    /// The greatest priority popped: under [`LeastTotal`], no solution is cheaper.
    pub lower_bound: P::Cost,
    /// Under an inflated priority: the least `g + h` of the states whose successors are not all relaxed.
    unrelaxed: Option<P::Cost>,
}

impl<P: Weighted, L: Lookup<P::State>, Memo, const LIMITS: bool> BestFirst<P, L, Memo, LIMITS> {
    /// Moves that own memory would escape the memory limit, so they are found again where the problem allows that.
    const KEEPS_MOVES: bool = !needs_drop::<P::Move>() || !P::HINTS.can_replay;

    #[inline(always)]
    pub fn new(lookup: L, bound: Option<P::Cost>) -> Self {
        Self {
            tree: NodeMap::new(lookup),
            fringe: Fringe::new(),
            successors: Successors::new(),
            ties_left: 0,
            bound,
            seeks_nearest: false,
            first_left_out: None,
            lower_bound: P::Cost::ZERO,
            unrelaxed: Some(P::Cost::ZERO),
        }
    }

    #[inline]
    pub fn seed<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool, impl Priority<P::Cost>>,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        for start in starts {
            let start = start?;
            if LIMITS {
                self.tree.check_start(query.problem, &start, budget)?;
            }
            let (memo, _) = evaluate_start(&mut query.is_goal, query.heuristic, &start)?;
            let label = Label { g: P::Cost::ZERO, memo };
            let Some(id) = self.tree.add_start(start, label, Status::Open, budget)? else {
                continue;
            };
            let node = &self.tree.nodes[id];
            if LIMITS {
                budget.charge(self.tree.lookup.heap_bytes().of(query.problem, &node.state))?;
                budget.accept(1)?;
            }
            self.fringe.queue(query, node, id, 0, budget)?;
        }
        Ok(None)
    }

    /// A goal is returned unexpanded, and the search can go on after it.
    #[inline]
    pub fn step<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool, impl Priority<P::Cost>>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        for _ in 0..quota.min(STEP) {
            let Some((entry, status)) = self.close_best(query, budget)? else {
                return Ok(Progress::Exhausted);
            };
            if status == Status::Open && (query.is_goal)(&self.tree.nodes[entry.id as usize].state)
            {
                return Ok(Progress::Goal(entry.id as u64));
            }
            self.expand(query, entry, budget)?;
        }
        Ok(Progress::Partway)
    }

    /// Closes the state of the least priority, and returns its entry and the status that it had.
    #[inline(always)]
    pub fn close_best<
        H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        F: Priority<P::Cost>,
    >(
        &mut self,
        query: &Query<'_, P, H, impl Sized, F>,
        budget: &mut Budget,
    ) -> Result<Option<(Entry<P::Cost>, Status)>> {
        loop {
            // Successors may wait while the next state ties. If that is a goal, it is still the best.
            if !self.takes_another_tie() {
                self.relax(query, budget)?;
            }
            let Some(entry) = self.fringe.open.pop() else {
                return self.check_complete(query.heuristic).map(|()| None);
            };
            if LIMITS {
                budget.tick()?;
            }
            // A state is queued again for each cheaper path, and the cheapest is popped first.
            let status = self.tree.nodes[entry.id as usize].status;
            if status.is_in_open_list() && (!LIMITS || self.is_within_limits(entry, budget)?) {
                self.tree.nodes[entry.id as usize].status = query.priority.closed();
                return Ok(Some((entry, status)));
            }
        }
    }

    /// Fails at the limits on cost and depth. `false` leaves out a state that is too dear to be the nearest.
    #[inline(always)]
    fn is_within_limits(&mut self, entry: Entry<P::Cost>, budget: &mut Budget) -> Result<bool> {
        let passed = self.bound.filter(|bound| bound.is_below(entry.priority));
        if let Some(bound) = passed {
            if !self.seeks_nearest {
                self.lower_bound = entry.priority;
                return Err(Stop::Cost.into());
            }
            if bound.is_below(self.tree.g(entry.id as usize)) {
                self.first_left_out.get_or_insert(entry.priority);
                return Ok(false);
            }
        } else if entry.priority > self.lower_bound {
            self.lower_bound = entry.priority;
        }
        budget.reach_depth(entry.depth as u64).map(|()| true)
    }

    /// Whether to expand the next state before the successors so far are relaxed.
    #[inline(always)]
    fn takes_another_tie(&mut self) -> bool {
        let Some(id) = (if self.ties_left > 0 { self.fringe.open.next_tie() } else { None }) else {
            return false;
        };
        self.ties_left -= 1;
        prefetch(self.tree.nodes.as_ptr().wrapping_add(id as usize));
        true
    }

    /// Gathers the successors of a closed state, but for those that a peek finds with as cheap a path.
    #[inline(always)]
    pub fn expand<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, F: Priority<P::Cost>>(
        &mut self,
        query: &Query<'_, P, H, impl Sized, F>,
        Entry { id: parent, depth, .. }: Entry<P::Cost>,
        budget: &mut Budget,
    ) -> Result<()> {
        if const { F::IS_INFLATED } {
            self.note_unrelaxed(query.heuristic, parent as usize);
        }
        if LIMITS {
            budget.tick()?;
        }
        let (Self { tree, successors, fringe, .. }, problem) = (self, query.problem);
        let (from, mut generated) = (&tree.nodes[parent as usize], 0);
        let (g, heap_bytes) = (from.data.g, tree.lookup.heap_bytes());
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                if LIMITS && budget.is_cancelled() {
                    return successors.fail(Stop::Cancelled.into());
                }
                let price = problem.cost(&from.state, &step, &state);
                let Some(g) = const { H::UNIT.price() }.add(g, price) else {
                    let bytes = heap_bytes.of(problem, &state);
                    let passed = fringe.pass_over((H::UNIT.price(), price), (state, bytes), budget);
                    return passed.unwrap_or_else(|error| successors.fail(error));
                };
                match tree.lookup.token(&state) {
                    Ok(token) if matches!(tree.peek(token, &state), Some(id) if tree.g(id) <= g) => {
                    }
                    Ok(token) => {
                        let bytes = if LIMITS { heap_bytes.of(problem, &state) } else { 0 };
                        let edge = Edge { step, price, g, depth: depth + 1, parent };
                        successors.push(Successor { token, state, edge }, bytes, budget);
                    }
                    Err(error) => successors.fail(error),
                }
            },
        );
        successors_of(problem, &from.state, from.step.as_ref(), emit);
        budget.stats.expanded += 1;
        if LIMITS {
            budget.stats.generated += generated;
        }
        successors.check()
    }

    /// Stores the gathered successors, and queues those that are new or have become cheaper.
    #[inline(always)]
    fn relax<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, F: Priority<P::Cost>>(
        &mut self,
        query: &Query<'_, P, H, impl Sized, F>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { tree, fringe, successors: Successors { items, error }, .. } = self;
        tree.reserve(items.len(), budget)?;
        for Successor { token, state, edge } in items.drain() {
            let (probe, depth) = (tree.probe(token, &state), edge.depth);
            // After an error the known states still get their cheapest moves, for the sake of a partial path.
            let id = probe.id.unwrap_or(tree.nodes.len());
            if probe.id.is_some() {
                if !Self::improve(tree, query, (id, state), edge, budget) {
                    continue;
                }
            } else if LIMITS && error.is_some() {
                continue;
            } else if let Err(failure) = Self::add(tree, query, (probe, token, state), edge, budget)
            {
                keep_first(error, failure);
                continue;
            }
            if let Err(failure) = fringe.queue(query, &tree.nodes[id], id, depth, budget) {
                keep_first(error, failure);
            }
        }
        self.successors.check()?;
        if const { F::IS_INFLATED } {
            self.unrelaxed = None;
        }
        if !self.tree.is_cached() {
            let stalled = budget.stats.expanded - self.fringe.nearest_since;
            self.ties_left = (stalled / STALLED_EXPANSIONS_PER_TIE).min(MAX_TIES - 1);
        }
        Ok(())
    }

    /// Adds the node of a new state.
    #[inline(always)]
    fn add<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        tree: &mut Tree<P, L, Memo>,
        query: &Query<'_, P, H, impl Sized, impl Sized>,
        (probe, token, state): (Probe, u64, P::State),
        Edge { step, g, parent, .. }: Edge<P::Move, P::Cost>,
        budget: &mut Budget,
    ) -> Result<()> {
        if LIMITS {
            budget.accept(1)?;
            budget.tick()?;
        }
        let memo = query.heuristic.update(&tree.nodes[parent as usize].data.memo, &step, &state);
        let step = if const { Self::KEEPS_MOVES } { Some(step) } else { None };
        let node = Node { state, parent, step, data: Label { g, memo }, status: Status::Open };
        tree.add(probe, token, node, budget).map(drop)
    }

    /// Gives node `id` the path along `edge` if that is cheaper, and tells whether it was.
    #[inline(always)]
    fn improve<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        tree: &mut Tree<P, L, Memo>,
        query: &Query<'_, P, H, impl Sized, impl Sized>,
        (id, mut state): (usize, P::State),
        Edge { step, price, g, parent, .. }: Edge<P::Move, P::Cost>,
        budget: &mut Budget,
    ) -> bool {
        let (known, status) = (tree.g(id), tree.nodes[id].status);
        // Rounding alone does not reopen a state. The tolerance is that of the move and not of the path, so what
        // is lost along a path adds up to no more than the tolerance of the whole.
        let is_cheaper = g < known
            && (!status.is_closed()
                || tree
                    .g(parent as usize)
                    .checked_add(price.with_tolerance())
                    .is_some_and(|g| g < known));
        if is_cheaper {
            // Under symmetry `step` may lead to another state than the stored one, which is replaced. Once a state
            // has been expanded, its children's moves and costs depend on it, so its path has to be replayed.
            if status == Status::Open && tree.lookup.may_merge() {
                core::mem::swap(&mut tree.nodes[id].state, &mut state);
                if !budget.is_cancelled() {
                    let (from, to) = (&tree.nodes[parent as usize], &tree.nodes[id]);
                    tree.nodes[id].data.memo =
                        query.heuristic.update(&from.data.memo, &step, &to.state);
                }
            }
            let node = &mut tree.nodes[id];
            node.step = if Self::KEEPS_MOVES && status == Status::Open { Some(step) } else { None };
            (node.parent, node.data.g, node.status) = (parent, g, status.on_cheaper_path());
        }
        if LIMITS {
            budget.release(tree.lookup.heap_bytes().of(query.problem, &state));
        }
        is_cheaper
    }

    /// With the open list empty: fails if a state was left out for its cost alone.
    #[cold]
    fn check_complete(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost>,
    ) -> Result<()> {
        if let Some(priority) = self.first_left_out {
            self.lower_bound = priority;
            return Err(Stop::Cost.into());
        }
        // A held state may yet lead to these at a cost that fits.
        for state in self.fringe.overflowed.iter().filter(|_| !self.holds_states()) {
            let is_expanded =
                self.tree.find(state).is_some_and(|id| self.tree.nodes[id].status != Status::Open);
            if !is_expanded
                && remaining(heuristic, &heuristic.evaluate(state))?.is_some_and(|h| !h.is_max())
            {
                return Err(if self.bound.is_some() {
                    Stop::Cost.into()
                } else {
                    Error::cost_overflow()
                });
            }
        }
        Ok(())
    }
}
