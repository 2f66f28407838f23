//! The best-first engine, under Dijkstra, A*, anytime A* and all best paths.
//!
//! [`BestFirst`] is the loop. The [`SearchTree`] numbers the states and knows the cheapest way to
//! each so far, and the [`Fringe`] orders those that wait by their [`Priority`]. What is sought
//! comes with each step, as a [`Query`].

mod anytime;
mod binary_heap;
mod fringe;
mod open_list;
mod opening;
mod radix_heap;
mod tree;

pub(crate) use anytime::Inflated;
use fringe::Fringe;
pub(crate) use open_list::{Entry, OpenList, Ties};
pub(crate) use opening::{BestFirstOpening, HashedOpening, IndexedOpening};
use tree::{Node, Way};
pub(crate) use tree::{SearchTree, Status};

use super::CostedPath;
use super::driver::{End, Progress, accept_start};
use super::recent::RecentStates;
use super::successors::{Successor, Successors};
use crate::control::{Budget, Error, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::cpu::{inlined, prefetch};
use crate::memory::{SegmentedVec, Spares};
use crate::problem::{Cost, Weighted, successors_of};
use crate::visited::{Registered, StateRegistry, VisitedSet};

/// The most expansions in a step, so that the driver gets its turn.
const STEP: u64 = 4096;

/// Up to this many states, the tables lie in the cache and states are expanded one at a time.
const CACHED_STATES: u64 = 1 << 13;

/// Beyond that, states that tie are expanded in groups, so that their successors' cache misses
/// overlap. A group can expand states that a search one at a time would never need. So it starts at
/// one state whenever the estimate falls to a new low, and grows by one for every 256 expansions
/// after that, which keeps a group below 0.4% of the work done.
const STALLED_EXPANSIONS_PER_TIE: u64 = 256;

/// The largest group. It already has more successors than a core can fetch at once.
const MAX_TIES: u64 = 32;

/// The order in which states are expanded, least first.
pub(crate) trait Priority<C> {
    /// Whether priorities are no lower bounds, so that the search has to keep track of those itself.
    const IS_INFLATED: bool = false;

    /// Whether a state with this cost and estimate is worth queueing.
    #[inline(always)]
    fn admits(&self, _g: C, _h: C) -> bool {
        true
    }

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
///             note the way, and add child to open        Fringe::add
/// ```
///
/// `step` relaxes at the top of the next turn, not at the bottom of this one, so that several
/// parents that tie can be expanded first. `Memo` is what the heuristic keeps for each state.
pub(crate) struct BestFirst<P: Weighted, V, Memo> {
    pub tree: SearchTree<P::State, P::Cost, V, Memo>,
    pub fringe: Fringe<P::State, P::Cost, Option<P::Move>>,
    /// If the problem has them kept: the last move of each way, unless it has to be replayed.
    steps: SegmentedVec<Option<P::Move>>,
    /// Of the states expanded since the last relaxation, and how many more may join them.
    successors: Successors<P::State, Edge<P::Move, P::Cost>>,
    ties_left: u64,
    /// Whether an [`IndexedOpening`] could have run this query. The engine then takes that opening's ways, under
    /// every strategy and limit, so that all find the same path.
    pub mimics_indexed_opening: bool,
    recent: RecentStates<P::State, P::Cost>,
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

impl<P: Weighted, V: VisitedSet<P::State>, Memo> BestFirst<P, V, Memo> {
    #[inline(always)]
    pub fn new(set: V, bound: Option<P::Cost>) -> Self {
        Self {
            tree: SearchTree { registry: StateRegistry::new(set), nodes: SegmentedVec::new() },
            fringe: Fringe::new(),
            steps: SegmentedVec::new(),
            successors: Successors::new(),
            ties_left: 0,
            mimics_indexed_opening: false,
            recent: RecentStates::new(),
            bound,
            seeks_nearest: false,
            first_left_out: None,
            lower_bound: P::Cost::ZERO,
            unrelaxed: Some(P::Cost::ZERO),
        }
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.exchange_shared(spares);
        self.exchange_tree(spares);
    }

    /// Of what an opening uses too.
    pub fn exchange_shared(&mut self, spares: &mut Spares) {
        self.tree.registry.exchange_table(spares);
        self.fringe.open.exchange(spares);
        self.successors.items.exchange(spares);
    }

    /// Of the rest.
    pub fn exchange_tree(&mut self, spares: &mut Spares) {
        self.tree.registry.exchange(spares);
        self.tree.nodes.exchange(spares);
        self.recent.exchange(spares);
        if P::KEEPS_MOVES {
            self.steps.exchange(spares);
        }
    }

    pub fn seed<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool, impl Priority<P::Cost>>,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        let SearchTree { registry, nodes } = &mut self.tree;
        for start in starts {
            let start = accept_start(registry.set(), start, budget)?;
            let (memo, estimate) = evaluate_start(&mut query.is_goal, query.heuristic, &start)?;
            let Registered::New(id) = registry.add(start, budget)? else { continue };
            budget.charge(query.problem.heap_bytes(&registry.states()[id]))?;
            budget.accept(1)?;
            if P::KEEPS_MOVES {
                self.steps.push(None, budget)?;
            }
            let way = Way { cost: P::Cost::ZERO, parent: id as u32, status: Status::Open };
            nodes.push(Node { way, memo }, budget)?;
            let entry = Entry { priority: P::Cost::ZERO, id: id as u32, depth: 0, last: None };
            self.fringe.add(query, entry, estimate, || registry.states()[id].clone(), budget)?;
        }
        Ok(None)
    }

    /// A goal is returned unexpanded, and the search can go on after it.
    pub fn step<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, F: Priority<P::Cost>>(
        &mut self,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool, F>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let pause_at = budget.stats.expanded + quota.min(STEP);
        while budget.stats.expanded < pause_at {
            // Successors may wait while the next state ties. If that is a goal, it is still the best.
            if !self.takes_another_tie() {
                self.relax(query, budget)?;
                if const { F::IS_INFLATED } {
                    self.unrelaxed = None;
                }
            }
            let Some(mut entry) = self.fringe.open.pop(const { Ties::under::<Memo>() }) else {
                return self.check_complete(query.heuristic);
            };
            budget.tick()?;
            let (id, way) = (entry.id as u64, &mut self.tree.nodes[entry.id as u64].way);
            let (cost, status) = (way.cost, way.status);
            // A state is queued again for each cheaper way, and the cheapest is popped first.
            if status == Status::Closed {
                continue;
            }
            if entry.priority > self.lower_bound {
                if !matches!(self.bound, Some(bound) if bound.is_below(entry.priority)) {
                    self.lower_bound = entry.priority;
                } else if !self.seeks_nearest {
                    self.lower_bound = entry.priority;
                    return Err(Stop::Cost.into());
                } else if self.bound.is_some_and(|bound| bound.is_below(cost)) {
                    self.first_left_out.get_or_insert(entry.priority);
                    continue;
                }
            }
            budget.reach_depth(entry.depth as u64)?;
            way.status = Status::Closed;
            if status == Status::Open && (query.is_goal)(&self.tree.registry.states()[id]) {
                return Ok(Progress::Goal(id));
            }
            if const { F::IS_INFLATED } {
                self.note_unrelaxed(query.heuristic, id);
                // An entry of a dearer way can tie with the cheapest, so its last move may be wrong.
                entry.last = None;
            }
            budget.tick()?;
            self.expand(query.problem, &entry, cost, budget)?;
        }
        Ok(Progress::Partway)
    }

    /// The path to state `id`. Kept moves are taken for it, so a second call replays them.
    pub fn take_path(&mut self, problem: &P, id: u64) -> Result<CostedPath<P>> {
        match P::KEEPS_MOVES {
            true => self.tree.take_path(problem, id, &mut self.steps),
            false => self.tree.path(problem, id),
        }
    }

    /// The cheapest of the states with the least estimate, of those that cost at most `max_cost`.
    pub fn nearest(
        &self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>,
        max_cost: Option<P::Cost>,
    ) -> Option<u64> {
        self.tree.nearest(max_cost, |memo| remaining(heuristic, memo).ok()?)
    }

    /// Whether to expand the next state before the successors so far are relaxed.
    #[inline(always)]
    fn takes_another_tie(&mut self) -> bool {
        let Some(id) = (if self.ties_left > 0 { self.fringe.open.next_tie() } else { None }) else {
            return false;
        };
        self.ties_left -= 1;
        prefetch(&self.tree.registry.states()[id as u64]);
        true
    }

    /// Gathers the successors of a state that has been reached at `cost`.
    #[inline(always)]
    fn expand(
        &mut self,
        problem: &P,
        entry: &Entry<P::Cost, Option<P::Move>>,
        cost: P::Cost,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { tree: SearchTree { registry, nodes }, successors, recent, fringe, .. } = self;
        let (parent, depth, from) =
            (entry.id, entry.depth + 1, &registry.states()[entry.id as u64]);
        let mut generated = 0;
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                let way = fringe.cost_via(problem, (from, cost), &step, state, successors, budget);
                let Some((cost, state)) = way else { return };
                let token = match registry.set().token(&state) {
                    Ok(token) => token,
                    Err(error) => return successors.fail(error),
                };
                let is_as_cheap = |known| !cost.is_below(known);
                // Drop what is known to be no cheaper. A hashed set misses the cache, so a small table
                // of recent states is asked in its place. A dense set is cheap to ask.
                if const { V::READS_STORED } {
                    if recent.has_met(registry.set(), token, &state, cost, is_as_cheap) {
                        return;
                    }
                } else if matches!(registry.glance(token), Some(id) if is_as_cheap(nodes[id].way.cost))
                {
                    return;
                }
                registry.set().prefetch(token);
                let (edge, heap_bytes) =
                    (Edge { step, cost, depth, parent }, problem.heap_bytes(&state));
                successors.push(Successor { token, state, edge }, heap_bytes, budget);
            },
        );
        successors_of(problem, from, entry.last.as_ref(), emit);
        budget.stats.expanded += 1;
        budget.stats.generated += generated;
        successors.check()
    }

    /// Stores the gathered successors, and queues those that are new or have become cheaper.
    #[inline(always)]
    fn relax<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        query: &Query<'_, P, H, impl Sized, impl Priority<P::Cost>>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (SearchTree { registry, nodes }, heuristic) = (&mut self.tree, query.heuristic);
        for Successor { token, state, edge: Edge { step, cost, depth, parent } } in
            self.successors.items.drain()
        {
            let heap_bytes = query.problem.heap_bytes(&state);
            let (id, estimate, last) = match registry.insert(token, state, budget)? {
                Registered::New(id) => {
                    budget.accept(1)?;
                    budget.tick()?;
                    let memo =
                        heuristic.update(&nodes[parent as u64].memo, &step, &registry.states()[id]);
                    let estimate = remaining(heuristic, &memo)?;
                    nodes.push(
                        Node { way: Way { cost, parent, status: Status::Open }, memo },
                        budget,
                    )?;
                    if P::KEEPS_MOVES {
                        self.steps.push(Some(step), budget)?;
                        (id, estimate, None)
                    } else {
                        (id, estimate, Some(step))
                    }
                }
                Registered::Seen(id, state) => {
                    budget.release(heap_bytes);
                    if !cost.is_below(nodes[id].way.cost) {
                        continue;
                    }
                    let status = nodes[id].way.status.on_cheaper_way();
                    nodes[id].way = Way { cost, parent, status };
                    // Under symmetry the stored state may not be the one that `step` leads to. It can
                    // be replaced, unless the ways to other states already go through it.
                    if P::KEEPS_MOVES && status == Status::Open {
                        nodes[id].memo =
                            heuristic.update(&nodes[parent as u64].memo, &step, &state);
                        registry.replace(id, state);
                        self.steps[id] = Some(step);
                    } else if P::KEEPS_MOVES {
                        self.steps[id] = None;
                    } else if self.mimics_indexed_opening && status == Status::Open {
                        registry.replace(id, state);
                    }
                    (id, remaining(heuristic, &nodes[id].memo)?, None)
                }
            };
            // The priority is `g` here; `Fringe::add` combines it with the estimate.
            let entry = Entry { priority: cost, id: id as u32, depth, last };
            self.fringe.add(query, entry, estimate, || registry.states()[id].clone(), budget)?;
        }
        if nodes.end() >= CACHED_STATES
            && (!self.mimics_indexed_opening
                || nodes.end() >= IndexedOpening::<P, Memo>::MAX_STATES as u64)
        {
            let stalled = budget.stats.expanded - self.fringe.nearest_since;
            self.ties_left = (stalled / STALLED_EXPANSIONS_PER_TIE).min(MAX_TIES - 1);
        }
        self.recent.fit(registry.set(), registry.states(), P::Cost::ZERO, budget)
    }

    /// With the open list empty: fails if a state was left out for its cost alone.
    #[cold]
    fn check_complete(
        &mut self,
        heuristic: &impl Heuristic<P::State, P::Move, P::Cost>,
    ) -> Result<Progress> {
        if let Some(priority) = self.first_left_out {
            self.lower_bound = priority;
            return Err(Stop::Cost.into());
        }
        let SearchTree { registry, nodes } = &self.tree;
        for state in self.fringe.overflowed.iter() {
            let is_expanded =
                matches!(registry.find(state), Some(id) if nodes[id].way.status != Status::Open);
            if !is_expanded && remaining(heuristic, &heuristic.evaluate(state))?.is_some() {
                return Err(if self.bound.is_some() {
                    Stop::Cost.into()
                } else {
                    Error::cost_overflow()
                });
            }
        }
        Ok(Progress::Exhausted)
    }
}
