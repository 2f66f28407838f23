//! The [opening](crate::engine::opening) of a best-first search, if its key is the whole state.

use super::tree::{Node, Way};
use super::{BestFirst, CACHED_STATES, Edge, Entry, Query, Status, Ties};
use crate::control::{Budget, Result};
use crate::engine::CostedPath;
use crate::engine::driver::End;
use crate::engine::plain::{self, NodeMap};
use crate::engine::replay::priced;
use crate::engine::successors::Successor;
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::Spares;
use crate::memory::cpu::inlined;
use crate::problem::{Cost, Weighted, successors_of};
use crate::visited::{Key, VisitedSet};

/// The engine takes over shortly before the map would grow eightfold.
const MAX_STATES: usize = 2000;

// Beyond that the engine expands ties in groups, which may lead to another path.
const _: () = assert!(MAX_STATES as u64 <= CACHED_STATES);

/// The loop of a [`BestFirst`] that has no bound, on that engine's fringe but with a flat map for its tree. It expands the
/// same states in the same order, in about two thirds of the time.
pub(crate) struct BestFirstOpening<P: Weighted, Memo, K> {
    map: NodeMap<P::State, P::Move, Label<P::Cost, Memo>, K>,
}

struct Label<C, Memo> {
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

impl<P: Weighted, Memo, K: Key<P::State>> BestFirstOpening<P, Memo, K> {
    #[inline(always)]
    pub fn new(key: K) -> Self {
        Self { map: NodeMap::empty(key) }
    }

    /// Returns the goal, or none if the search is exhausted or has grown too large to go on here.
    #[inline]
    pub fn run<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &mut Query<'_, P, H, impl FnMut(&P::State) -> bool>,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        for start in starts {
            let (start, id) = (start?, self.map.nodes.len());
            budget.tick()?;
            let (memo, estimate) = evaluate_start(&mut query.is_goal, query.heuristic, &start)?;
            self.map.add_start(start, Label::new(P::Cost::ZERO, memo), budget)?;
            let Some(node) = self.map.nodes.get(id) else { continue };
            budget.charge(query.problem.heap_bytes(&node.state))?;
            budget.accept(1)?;
            let entry = Entry { priority: P::Cost::ZERO, id: id as u32, depth: 0, last: None };
            engine.fringe.add(query, entry, estimate, || node.state.clone(), budget)?;
        }
        while self.map.nodes.len() < MAX_STATES
            && let Some(entry) = engine.fringe.open.pop(const { Ties::under::<Memo>() })
        {
            budget.tick()?;
            let node = &mut self.map.nodes[entry.id as usize];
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
            self.expand(engine, query.problem, &entry, budget)?;
            self.relax(engine, query, budget)?;
        }
        Ok(None)
    }

    #[inline(always)]
    fn expand(
        &self,
        BestFirst { fringe, successors, .. }: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        problem: &P,
        entry: &Entry<P::Cost, Option<P::Move>>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (parent, depth, node) = (entry.id, entry.depth + 1, &self.map.nodes[entry.id as usize]);
        let mut generated = 0;
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                let from = (&node.state, node.data.cost);
                let way = fringe.cost_via(problem, from, &step, state, successors, budget);
                let Some((cost, state)) = way else { return };
                let (token, known) = self.map.glance(&state);
                if !matches!(known, Some(known) if !cost.is_below(known.cost)) {
                    let edge = Edge { step, cost, depth, parent };
                    successors.push(Successor { token, state, edge }, 0, budget);
                }
            },
        );
        successors_of(problem, &node.state, node.step.as_ref(), emit);
        budget.stats.expanded += 1;
        budget.stats.generated += generated;
        successors.check()
    }

    #[inline(always)]
    fn relax<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        BestFirst { fringe, successors, .. }: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &Query<'_, P, H, impl Sized>,
        budget: &mut Budget,
    ) -> Result<()> {
        let map = &mut self.map;
        for Successor { token, state, edge: Edge { step, cost, depth, parent } } in
            successors.items.drain()
        {
            let id = match map.find(token, &state) {
                Ok(id) => {
                    let node = &mut map.nodes[id];
                    if !cost.is_below(node.data.cost) {
                        // Of two moves between the same states, a replay takes the cheaper even if by a rounding error.
                        node.data.needs_replay |= !P::KEEPS_MOVES && node.parent == parent;
                        continue;
                    }
                    (node.step, node.parent, node.data.cost) = (Some(step), parent, cost);
                    node.data.status = node.data.status.on_cheaper_way();
                    node.data.needs_replay = node.data.status != Status::Open;
                    id
                }
                Err(vacancy) => {
                    budget.charge(query.problem.heap_bytes(&state))?;
                    budget.accept(1)?;
                    budget.tick()?;
                    let memo = &map.nodes[parent as usize].data.memo;
                    let data = Label::new(cost, query.heuristic.update(memo, &step, &state));
                    map.add(
                        vacancy,
                        token,
                        plain::Node { state, step: Some(step), parent, data },
                        budget,
                    )?
                }
            };
            let (node, entry) =
                (&map.nodes[id], Entry { priority: cost, id: id as u32, depth, last: None });
            let estimate = remaining(query.heuristic, &node.data.memo)?;
            fringe.add(query, entry, estimate, || node.state.clone(), budget)?;
        }
        Ok(())
    }

    /// Whether a run that has met no goal has proved that there is none, and nothing more is asked.
    #[inline(always)]
    pub fn is_conclusive(&self, engine: &BestFirst<P, impl VisitedSet<P::State>, Memo>) -> bool {
        self.map.nodes.len() < MAX_STATES
            && engine.fringe.overflowed.is_empty()
            && !engine.seeks_nearest
    }

    /// The path to state `id`.
    #[inline]
    pub fn take_path(
        &mut self,
        problem: &P,
        set: &impl VisitedSet<P::State>,
        id: u64,
    ) -> Result<CostedPath<P>> {
        let (cost, mut needs_replay) = (self.map.nodes[id as usize].data.cost, false);
        let path = self.map.take_path(id as usize, |label| needs_replay |= label.needs_replay)?;
        if needs_replay {
            priced(problem, set, path.into_states())
        } else {
            Ok(path.with_cost(cost))
        }
    }

    /// Moves the states into the tree of `engine`. The map stays charged, since it is kept for the next query.
    pub fn hand_over(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        budget: &mut Budget,
    ) -> Result<()> {
        // If the copying stops halfway, there is no path to the nearest state. So it does not poll the limits.
        let nearest = engine.fringe.nearest.take();
        for plain::Node { state, step, parent, data } in self.map.nodes.drain() {
            let Label { cost, status, needs_replay, memo } = data;
            let parent = if step.is_some() { parent } else { engine.tree.nodes.end() as u32 };
            engine.tree.registry.append(state, budget)?;
            engine.tree.nodes.push(Node { way: Way { cost, parent, status }, memo }, budget)?;
            if P::KEEPS_MOVES {
                engine.steps.push(step.filter(|_| !needs_replay), budget)?;
            }
        }
        engine.fringe.nearest = nearest;
        engine.tree.registry.rebuild_set(budget)
    }

    /// Swaps the buffers of both with the spares.
    pub fn exchange(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        spares: &mut Spares,
    ) {
        engine.exchange(spares);
        self.map.exchange(spares);
    }
}
