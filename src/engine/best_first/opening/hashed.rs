//! The opening of a hashed search whose key is the whole state.

use super::{BestFirstOpening, FlatNode, Label, admit};
use crate::control::{Budget, Result};
use crate::engine::best_first::{BestFirst, Edge, Query};
use crate::engine::plain::{Node, NodeMap};
use crate::engine::successors::Successor;
use crate::heuristic::Heuristic;
use crate::memory::cpu::inlined;
use crate::memory::{Buffer, Spares};
use crate::problem::{Cost, Weighted, successors_of};
use crate::visited::{Key, VisitedSet};

/// It finds nodes through the map of the closure functions.
pub(crate) struct HashedOpening<P: Weighted, Memo, K> {
    map: NodeMap<P::State, P::Move, Label<P::Cost, Memo>, K>,
}

impl<P: Weighted, Memo, K: Key<P::State>> HashedOpening<P, Memo, K> {
    #[inline(always)]
    pub fn new(key: K) -> Self {
        Self { map: NodeMap::empty(key) }
    }
}

impl<P: Weighted, Memo, K: Key<P::State>> BestFirstOpening<P, Memo> for HashedOpening<P, Memo, K> {
    /// Shortly before the map would grow eightfold.
    const MAX_STATES: usize = 2000;

    #[inline(always)]
    fn nodes(&mut self) -> &mut Buffer<FlatNode<P, Memo>> {
        &mut self.map.nodes
    }

    #[inline(always)]
    fn add_start(
        &mut self,
        _: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        start: P::State,
        label: Label<P::Cost, Memo>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.map.add_start(start, label, budget)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        BestFirst { fringe, successors, .. }: &mut BestFirst<P, impl VisitedSet<P::State>, Memo>,
        query: &Query<'_, P, impl Heuristic<P::State, P::Move, P::Cost, Memo = Memo>, impl Sized>,
        parent: u32,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<()> {
        let (problem, map, mut generated) = (query.problem, &mut self.map, 0);
        let node = &map.nodes[parent as usize];
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                generated += 1;
                let from = (&node.state, node.data.cost);
                let way = fringe.cost_via(problem, from, &step, state, successors, budget);
                let Some((cost, state)) = way else { return };
                let (token, known) = map.glance(&state);
                if !matches!(known, Some(known) if !cost.is_below(known.cost)) {
                    let edge = Edge { step, cost, depth, parent };
                    successors.push(Successor { token, state, edge }, 0, budget);
                }
            },
        );
        successors_of(problem, &node.state, node.step.as_ref(), emit);
        budget.stats.expanded += 1;
        budget.stats.generated += generated;
        successors.check()?;

        for Successor { token, state, edge: Edge { step, cost, .. } } in successors.items.drain() {
            let id = match map.find(token, &state) {
                Ok(id) if !cost.is_below(map.nodes[id].data.cost) => {
                    map.nodes[id].pass_over_way::<P>(parent, cost);
                    continue;
                }
                Ok(id) => {
                    map.nodes[id].take_cheaper_way(parent, step, cost);
                    id
                }
                Err(vacancy) => {
                    admit(problem, &state, budget)?;
                    let node =
                        Node::successor(query.heuristic, (&map.nodes, parent), (step, state, cost));
                    map.add(vacancy, token, node, budget)?
                }
            };
            map.nodes[id].queue((id, depth), fringe, query, budget)?;
        }
        Ok(())
    }

    fn exchange(&mut self, spares: &mut Spares) {
        self.map.exchange(spares);
    }
}
