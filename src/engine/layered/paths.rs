//! The paths of a search by layers.
//!
//! The tree keeps its moves. Past the tree, a path is found by asking for the successors along it again.
//! That fails if their order has changed, and the search must then begin again and stay a tree.

use alloc::vec::Vec;

use super::{LayeredSearch, Stage, by_stage};
use crate::control::{Error, Path, Result};
use crate::engine::nodes::{Node, depth_of, route, starts, take_path};
use crate::engine::replay::{follow, nth_neighbour};
use crate::memory::{try_push, try_to_vec};
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::VisitedSet;

impl<S: Clone, M, V: VisitedSet<S>, X> LayeredSearch<S, M, V, X> {
    /// Whether `error`, from a path of this search, may be due to successors in another order.
    pub fn blames_order(&self, error: &Error) -> bool {
        matches!(self.stage, Stage::Lists(_)) && *error == Error::unrepeatable()
    }

    /// Copies of the starts.
    pub fn starts(&self) -> Result<Vec<S>> {
        let mut copies = Vec::new();
        starts(self.tree_nodes()).try_for_each(|start| try_push(&mut copies, start.clone()))?;
        Ok(copies)
    }

    /// The path to state `id`, which is `depth` moves from a start. The tree gives up its moves for it, so a
    /// second call replays them.
    #[inline]
    pub fn take_path<P: SearchProblem<State = S, Move = M>>(
        &mut self,
        problem: &P,
        id: u64,
        depth: u64,
    ) -> Result<Path<S, M>> {
        if let Stage::Lists(lists) = &self.stage
            && !lists.given.is_empty()
        {
            return follow(problem, &|a, b| self.set().same(a, b), &lists.given);
        }
        let (root, ordinals) = self.lineage(id)?;
        let nodes =
            by_stage!(&mut self.stage, tree => &mut tree.map.nodes, lists => &mut lists.roots);
        debug_assert_eq!(depth_of(nodes, root) + ordinals.len(), depth as usize);
        let mut path = match take_path(nodes, root, depth as usize - ordinals.len())? {
            Some(path) => path,
            None => {
                follow(problem, &|a, b| self.set().same(a, b), &route(self.tree_nodes(), root)?)?
            }
        };
        for (count, &ordinal) in ordinals.iter().rev().enumerate() {
            // The first batched layer was expanded without its last moves, so it is replayed so too.
            let last = path.moves().last().filter(|_| count > 0);
            let (step, next) = nth_neighbour::<P, Forwards>(problem, path.end(), last, ordinal)?;
            path.push(step.ok_or_else(Error::unrepeatable)?, next)?;
        }
        self.check_arrival(path.end(), id)?;
        if let Stage::Lists(lists) = &mut self.stage {
            lists.given = try_to_vec(path.states())?;
        }
        Ok(path)
    }

    /// The states from a start to state `id`.
    pub fn route<P: SearchProblem<State = S, Move = M>, D: Direction<P>>(
        &self,
        problem: &P,
        id: u64,
    ) -> Result<Vec<S>> {
        let (root, ordinals) = self.lineage(id)?;
        let (mut route, mut last) = (route(self.tree_nodes(), root)?, None);
        for &ordinal in ordinals.iter().rev() {
            let (step, next) =
                nth_neighbour::<P, D>(problem, &route[route.len() - 1], last.as_ref(), ordinal)?;
            try_push(&mut route, next)?;
            last = step;
        }
        self.check_arrival(&route[route.len() - 1], id).map(|()| route)
    }

    fn tree_nodes(&self) -> &[Node<S, M>] {
        by_stage!(&self.stage, tree => &tree.map.nodes, lists => &lists.roots)
    }

    /// The last node of the tree on the path to state `id`, and which successor to take at each move after it, last first.
    fn lineage(&self, id: u64) -> Result<(usize, Vec<u64>)> {
        by_stage!(&self.stage, _ => Ok((id as usize, Vec::new())), lists => lists.history.ordinals(id))
    }

    fn check_arrival(&self, end: &S, id: u64) -> Result<()> {
        let has_arrived =
            by_stage!(&self.stage, _ => true, _ => self.set().same(end, self.state(id)));
        if has_arrived { Ok(()) } else { Err(Error::unrepeatable()) }
    }
}
