//! The plain store of a breadth-first search: every state, with its parent and its move.

use core::mem::needs_drop;

use super::{Frontier, LayerStore, LayeredOpening};
use crate::control::{Budget, Error, Path, Result};
use crate::engine::recent::RecentStates;
use crate::engine::successors::{Successor, Successors};
use crate::memory::{SegmentedVec, Spares, try_with_capacity};
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Key, LOOKAHEAD, VisitedSet};

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// How a state was reached.
pub(super) struct Link<M> {
    pub parent: u32,
    step: Option<M>,
}

/// It asks for the successors of a state once, and costs next to nothing to set up or to take from
/// one layer to the next. So it suits small searches and thin layers.
pub(crate) struct TreeLayers<S, M, V> {
    pub(super) frontier: Frontier<S, V>,
    /// By the number of each state.
    pub(super) links: SegmentedVec<Link<M>>,
    successors: Successors<S, Link<M>>,
    recent: RecentStates<S, ()>,
}

impl<S: Clone, M, V: VisitedSet<S>> TreeLayers<S, M, V> {
    #[inline]
    pub fn new(set: V) -> Self {
        let (links, successors) = (SegmentedVec::new(), Successors::new());
        Self { frontier: Frontier::new(set), links, successors, recent: RecentStates::new() }
    }

    /// Copies the states of `opening`, in place of any starts. The visited set takes them in when it builds its
    /// first table.
    pub fn take_over(
        &mut self,
        opening: LayeredOpening<S, M, impl Key<S>>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (layer, next_parent) = (opening.layer.clone(), opening.next_parent);
        opening.hand_over(budget, |state, edge, budget| {
            let (parent, step) = edge.unzip();
            self.frontier.append(state, budget)?;
            self.links.push(Link { parent: parent.unwrap_or(NO_PARENT), step }, budget)
        })?;
        self.frontier.resume(layer, next_parent);
        Ok(())
    }

    /// Whether the move to state `id` is in the tree.
    #[inline]
    pub fn has_move(&self, id: u64) -> bool {
        self.links[id].step.is_some()
    }

    /// The path to state `id`, which is `moves` from a start. Its moves are taken out of the tree.
    pub fn take_path(&mut self, mut id: u64, moves: u64) -> Result<Path<S, M>> {
        let mut states = try_with_capacity(moves as usize + 1)?;
        let mut steps = try_with_capacity(moves as usize)?;
        loop {
            states.push(self.frontier.states()[id].clone());
            let link = &mut self.links[id];
            let Some(step) = link.step.take() else { break };
            steps.push(step);
            id = link.parent as u64;
        }
        debug_assert_eq!(steps.len() as u64, moves);
        Ok(Path::from_goal_back(states, steps, moves))
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.frontier.exchange(spares);
        self.links.exchange(spares);
        self.recent.exchange(spares);
        self.successors.items.exchange(spares);
    }
}

/// Stores a successor and its link, if it is new.
#[inline(always)]
fn insert<P: SearchProblem, V: VisitedSet<P::State>>(
    problem: &P,
    frontier: &mut Frontier<P::State, V>,
    links: &mut SegmentedVec<Link<P::Move>>,
    Successor { token, state, edge }: Successor<P::State, Link<P::Move>>,
    budget: &mut Budget,
) -> Result<()> {
    let heap_bytes = problem.heap_bytes(&state);
    if frontier.insert(token, state, budget)? {
        return links.push(edge, budget);
    }
    budget.release(heap_bytes);
    Ok(())
}

impl<P: SearchProblem, V: VisitedSet<P::State>> LayerStore<P> for TreeLayers<P::State, P::Move, V> {
    type Set = V;

    fn set(&self) -> &V {
        self.frontier.set()
    }

    fn add_start(&mut self, problem: &P, state: P::State, budget: &mut Budget) -> Result<bool> {
        let (id, token) = (self.links.end(), self.frontier.set().token(&state)?);
        budget.charge(problem.heap_bytes(&state))?;
        let start = Successor { token, state, edge: Link { parent: NO_PARENT, step: None } };
        insert(problem, &mut self.frontier, &mut self.links, start, budget)?;
        Ok(self.links.end() > id)
    }

    #[inline]
    fn expand<D: Direction<P>>(
        &mut self,
        problem: &P,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        let Self { frontier, links, successors, recent } = self;
        let (parents, before) = (frontier.parents(quota)?, links.end());
        if before >= NO_PARENT as u64 {
            return Err(Error::too_many_states());
        }
        let (mut parent, mut generated) = (parents.start, 0);
        recent.fit(frontier.set(), frontier.states(), (), budget)?;
        // States that own memory go one parent at a time, so that the allocator's cache suffices.
        let enough = if needs_drop::<P::State>() { 1 } else { LOOKAHEAD };
        while parent < parents.end && successors.items.len() < enough && successors.error.is_none()
        {
            budget.tick()?;
            let (set, states) = (frontier.set(), frontier.states());
            D::neighbours(
                problem,
                &states[parent],
                || links[parent].step.as_ref(),
                #[inline(always)]
                |step, state| {
                    generated += 1;
                    let token = match set.token(&state) {
                        Ok(token) => token,
                        Err(error) => return successors.fail(error),
                    };
                    if recent.has_met(set, token, &state, (), |()| true) {
                        return;
                    }
                    set.prefetch(token);
                    let (edge, heap_bytes) =
                        (Link { parent: parent as u32, step }, problem.heap_bytes(&state));
                    successors.push(Successor { token, state, edge }, heap_bytes, budget);
                },
            );
            parent += 1;
        }
        frontier.advance(parent - parents.start, &mut successors.error);
        budget.stats.expanded += parent - parents.start;
        budget.stats.generated += generated;
        for successor in successors.items.drain() {
            insert(problem, frontier, links, successor, budget)?;
        }
        Ok(links.end() - before)
    }

    #[inline]
    fn is_expanded(&self) -> bool {
        self.frontier.is_expanded()
    }

    #[inline]
    fn next_layer(&mut self, _: &P, _: &mut Budget) {
        self.frontier.next_layer();
    }

    #[inline]
    fn states(&self) -> Option<&SegmentedVec<P::State>> {
        Some(self.frontier.states())
    }
}
