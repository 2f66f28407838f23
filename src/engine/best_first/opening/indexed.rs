//! The opening of a kept searcher whose registry has a flat table.

use super::{BestFirstOpening, FlatNode, Label, admit};
use crate::control::{Budget, Result};
use crate::engine::best_first::{BestFirst, Edge, Query, Status};
use crate::engine::opening::{is_light, should_open};
use crate::engine::plain::Node;
use crate::engine::successors::Successor;
use crate::heuristic::Heuristic;
use crate::memory::cpu::inlined;
use crate::memory::{Buffer, Spares};
use crate::problem::{Cost, Weighted, successors_of};
use crate::visited::VisitedSet;

/// It finds nodes through the table of the engine's registry, and relaxes each successor inside the problem's
/// callback, which saves up to a tenth of the time. So the heuristic is called from there, and must allow for that.
pub(crate) struct IndexedOpening<P: Weighted, Memo> {
    nodes: Buffer<FlatNode<P, Memo>>,
}

impl<P: Weighted, Memo> IndexedOpening<P, Memo> {
    pub const SUITS_PROBLEM: bool = is_light::<P::State>() && is_light::<P::Move>();

    /// Whether it can begin a query of a problem that it suits.
    #[inline(always)]
    pub fn suits_query(
        engine: &BestFirst<P, impl VisitedSet<P::State>, Memo>,
        starts: &impl Iterator,
        budget: &Budget,
    ) -> bool {
        engine.bound.is_none()
            && should_open(starts, budget)
            && engine.tree.registry.table_len(budget).is_some()
    }

    #[inline(always)]
    pub fn new() -> Self {
        Self { nodes: Buffer::new() }
    }

    /// Stores and queues a successor that is new or has become cheaper.
    #[inline(always)]
    fn relax(
        &mut self,
        BestFirst { tree, fringe, .. }: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &Query<'_, P, impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, impl Sized>,
        Successor { token, state, edge }: Successor<P::State, Edge<P::Move, P::Cost>>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (Edge { step, cost, depth, parent }, (_, table)) =
            (edge, tree.registry.set_and_table());
        let mut id = table.get_or_out_of_range(token);
        if let Some(known) = self.nodes.get_mut(id) {
            // Under symmetry the stored state may not be the one that `step` leads to. It can
            // be replaced, unless the ways to other states already go through it.
            if known.data.status == Status::Open {
                if P::KEEPS_MOVES {
                    known.data.memo = query.heuristic.evaluate(&state);
                }
                known.state = state;
            }
            known.take_cheaper_way(parent, step, cost);
        } else {
            admit(query.problem, &state, budget)?;
            let node = Node::successor(query.heuristic, (&self.nodes, parent), (step, state, cost));
            id = self.nodes.len();
            self.nodes.push(node, budget)?;
            table.add(token);
        }
        self.nodes[id].queue((id, depth), fringe, query, budget)
    }
}

impl<P: Weighted, Memo> BestFirstOpening<P, Memo> for IndexedOpening<P, Memo> {
    /// Most queries on a map end before this.
    const MAX_STATES: usize = 1 << 16;

    #[inline(always)]
    fn nodes(&mut self) -> &mut Buffer<FlatNode<P, Memo>> {
        &mut self.nodes
    }

    #[inline(always)]
    fn add_start(
        &mut self,
        BestFirst { tree, .. }: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        state: P::State,
        data: Label<P::Cost, Memo>,
        budget: &mut Budget,
    ) -> Result<()> {
        if self.nodes.is_empty() {
            tree.registry.prepare(budget)?;
        }
        let (set, table) = tree.registry.set_and_table();
        let token = set.token(&state)?;
        if table.get(token).is_none() {
            self.nodes.push(Node { state, step: None, parent: 0, data }, budget)?;
            table.add(token);
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(
        &mut self,
        engine: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &Query<'_, P, impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, impl Sized>,
        parent: u32,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()> {
        // The nodes may move as they grow, so the parent is copied, and its move is lent.
        let node = &mut self.nodes[parent as usize];
        let (from, g, last) = (node.state.clone(), node.data.cost, node.step.take());
        // The move of a state that was opened again may lead to a symmetric one.
        let own_move = last.as_ref().filter(|_| !node.data.needs_replay);
        let (problem, mut generated) = (query.problem, 0);
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                let BestFirst { tree, fringe, successors, .. } = engine;
                let way = fringe.cost_via(problem, (&from, g), &step, state, successors, budget);
                let Some((cost, state)) = way else { return };
                let (set, table) = tree.registry.set_and_table();
                let token = match set.token(&state) {
                    Ok(token) => token,
                    Err(error) => return successors.fail(error),
                };
                match self.nodes.get_mut(table.get_or_out_of_range(token)) {
                    Some(known) if !cost.is_below(known.data.cost) => {
                        known.pass_over_way::<P>(parent, cost)
                    }
                    _ if successors.error.is_some() => {}
                    _ => {
                        let successor =
                            Successor { token, state, edge: Edge { step, cost, depth, parent } };
                        if let Err(error) = self.relax(engine, query, successor, budget) {
                            engine.successors.fail(error);
                        }
                    }
                }
            },
        );
        successors_of(problem, &from, own_move, emit);
        self.nodes[parent as usize].step = last;
        budget.stats.expanded += 1;
        budget.stats.generated += generated;
        engine.successors.check()
    }

    fn exchange(&mut self, spares: &mut Spares) {
        self.nodes.exchange(spares);
    }
}
