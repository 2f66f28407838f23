//! The [openings](crate::engine::opening) of a best-first search.

mod hashed;
mod indexed;

pub(crate) use hashed::HashedOpening;
pub(crate) use indexed::IndexedOpening;

use super::tree::{Node, Way};
use super::{BestFirst, CACHED_STATES, Entry, Query, Status, Ties};
use crate::control::{Budget, Result};
use crate::engine::CostedPath;
use crate::engine::driver::{End, REPORT_EVERY, accept_start};
use crate::engine::plain;
use crate::engine::replay::priced;
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::{Buffer, Spares};
use crate::problem::{Cost, SearchProblem, Weighted};
use crate::visited::VisitedSet;

/// Against a memory limit that is ample enough for an opening, this much does not count.
const NEGLIGIBLE_BYTES: u64 = 1 << 20;

type FlatNode<P, Memo> = plain::Node<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Move,
    Label<<P as Weighted>::Cost, Memo>,
>;

pub(crate) struct Label<C, Memo> {
    cost: C,
    status: Status,
    /// Whether the node's move may not be the one that the engine would give, or its cost out of date.
    needs_replay: bool,
    memo: Memo,
}

impl<C, Memo> Label<C, Memo> {
    #[inline(always)]
    fn new(cost: C, memo: Memo) -> Self {
        Self { cost, status: Status::Open, needs_replay: false, memo }
    }
}

impl<S: Clone, M, C: Cost, Memo> plain::Node<S, M, Label<C, Memo>> {
    /// The node of a new state, to which `step` leads from `nodes[parent]`.
    #[inline(always)]
    fn successor(
        heuristic: &impl Heuristic<S, M, C, Memo = Memo>,
        (nodes, parent): (&[Self], u32),
        (step, state, cost): (M, S, C),
    ) -> Self {
        let memo = heuristic.update(&nodes[parent as usize].data.memo, &step, &state);
        Self { state, step: Some(step), parent, data: Label::new(cost, memo) }
    }

    #[inline(always)]
    fn take_cheaper_way(&mut self, parent: u32, step: M, cost: C) {
        (self.step, self.parent, self.data.cost) = (Some(step), parent, cost);
        self.data.status = self.data.status.on_cheaper_way();
        self.data.needs_replay = self.data.status != Status::Open;
    }

    /// Notes a way from `parent` that is no cheaper. Of two moves between the same states, a replay takes
    /// the cheaper even if by a rounding error.
    #[inline(always)]
    fn pass_over_way<P: SearchProblem>(&mut self, parent: u32, cost: C) {
        if !P::KEEPS_MOVES && cost.to_integer().is_none() && self.parent == parent {
            self.data.needs_replay = true;
        }
    }

    /// Puts this node, number `id`, in the fringe.
    #[inline(always)]
    fn queue<P: Weighted<State = S, Move = M, Cost = C>>(
        &self,
        (id, depth): (usize, u32),
        fringe: &mut super::Fringe<S, C, Option<M>>,
        query: &Query<'_, P, impl Heuristic<S, M, C, Memo = Memo>, impl Sized>,
        budget: &mut Budget,
    ) -> Result<()> {
        let entry = Entry { priority: self.data.cost, id: id as u32, depth, last: None };
        let estimate = remaining(query.heuristic, &self.data.memo)?;
        fringe.add(query, entry, estimate, || self.state.clone(), budget)
    }
}

/// Counts a new state against the limits.
#[inline(always)]
fn admit<P: SearchProblem>(problem: &P, state: &P::State, budget: &mut Budget) -> Result<()> {
    budget.charge(problem.heap_bytes(state))?;
    budget.accept(1)?;
    budget.tick()
}

/// The loop of a [`BestFirst`] that has no bound, on that engine's fringe but with its nodes in one flat buffer. It
/// expands the same states in the same order, in about two thirds of the time. An implementation says how a
/// state's node is found.
pub(crate) trait BestFirstOpening<P: Weighted, Memo> {
    /// With this many states, the engine takes over. It must not yet expand ties in groups, which may lead
    /// to another path.
    const MAX_STATES: usize;

    fn nodes(&mut self) -> &mut Buffer<FlatNode<P, Memo>>;

    /// Adds a node that has no move, unless its state is there already.
    fn add_start(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        start: P::State,
        label: Label<P::Cost, Memo>,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Generates and relaxes the successors of node `parent`, which lie `depth` moves from a start.
    fn expand(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &Query<'_, P, impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, impl Sized>,
        parent: u32,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()>;

    /// Swaps its own buffers with the spares.
    fn exchange(&mut self, spares: &mut Spares);

    /// Returns the goal, or none if the search is exhausted or has grown too large to go on here.
    #[inline]
    fn run<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        debug_assert!(Self::MAX_STATES as u64 <= CACHED_STATES || engine.mimics_indexed_opening);
        for start in starts {
            let start = accept_start(engine.tree.registry.set(), start, budget)?;
            let (memo, estimate) = evaluate_start(&mut query.is_goal, query.heuristic, &start)?;
            let id = self.nodes().len();
            self.add_start(engine, start, Label::new(P::Cost::ZERO, memo), budget)?;
            let Some(node) = self.nodes().get(id) else { continue };
            budget.charge(query.problem.heap_bytes(&node.state))?;
            budget.accept(1)?;
            let entry = Entry { priority: P::Cost::ZERO, id: id as u32, depth: 0, last: None };
            engine.fringe.add(query, entry, estimate, || node.state.clone(), budget)?;
        }
        while self.may_go_on(budget)
            && let Some(entry) = engine.fringe.open.pop(const { Ties::under::<Memo>() })
        {
            budget.tick()?;
            let node = &mut self.nodes()[entry.id as usize];
            let status = core::mem::replace(&mut node.data.status, Status::Closed);
            if status == Status::Closed {
                continue;
            }
            if entry.priority > engine.lower_bound {
                engine.lower_bound = entry.priority;
            }
            budget.reach_depth(entry.depth as u64)?;
            if status == Status::Open && (query.is_goal)(&node.state) {
                return Ok(Some(entry.id as u64));
            }
            budget.tick()?;
            self.expand(engine, query, entry.id, entry.depth + 1, budget)?;
        }
        Ok(None)
    }

    /// It has no observer, so it ends when one is due. With an inconsistent heuristic, few states can take that long.
    #[inline(always)]
    fn may_go_on(&mut self, budget: &Budget) -> bool {
        self.nodes().len() < Self::MAX_STATES && budget.stats.expanded < REPORT_EVERY
    }

    /// Whether a run that has met no goal has proved that there is none, and nothing more is asked.
    #[inline(always)]
    fn is_conclusive(
        &mut self,
        engine: &BestFirst<P, impl VisitedSet<P::State>, Memo>,
        budget: &Budget,
    ) -> bool {
        self.may_go_on(budget) && engine.fringe.overflowed.is_empty() && !engine.seeks_nearest
    }

    /// The path to state `id`.
    #[inline]
    fn take_path(
        &mut self,
        problem: &P,
        set: &impl VisitedSet<P::State>,
        id: u64,
    ) -> Result<CostedPath<P>> {
        let (cost, mut needs_replay) = (self.nodes()[id as usize].data.cost, false);
        let path = plain::take_path(self.nodes(), id as usize, |label| {
            needs_replay |= label.needs_replay
        })?;
        if needs_replay {
            priced(problem, set, path.into_states())
        } else {
            Ok(path.with_cost(cost))
        }
    }

    /// Moves the states into the tree of `engine`. The buffers stay charged, since they are kept for the next query.
    /// A memory limit forbids keeping them, so then large ones are freed.
    fn hand_over(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        budget: &mut Budget,
    ) -> Result<()> {
        // If the copying stops halfway, there is no path to the nearest state. So it does not poll the limits.
        let nearest = engine.fringe.nearest.take();
        for plain::Node { state, step, parent, data } in self.nodes().drain() {
            let Label { cost, status, needs_replay, memo } = data;
            let parent = if step.is_some() { parent } else { engine.tree.nodes.end() as u32 };
            engine.tree.registry.append(state, budget)?;
            engine.tree.nodes.push(Node { way: Way { cost, parent, status }, memo }, budget)?;
            if P::KEEPS_MOVES {
                engine.steps.push(step.filter(|_| !needs_replay), budget)?;
            }
        }
        engine.fringe.nearest = nearest;
        if budget.limits_memory() && self.nodes().bytes() > NEGLIGIBLE_BYTES {
            budget.release(core::mem::replace(self.nodes(), Buffer::new()).bytes());
        }
        engine.tree.registry.rebuild_set(budget)
    }
}
