//! Depth-first search for [`dfs`](crate::dfs).

use core::hash::Hash;

use super::node_map::{Node, NodeMap, take_path};
use crate::control::{Budget, Limits, Path, Result};
use crate::engine::successors::{Successor, Successors};

/// The stack is on the heap, so a path may be of any length.
///
/// ```text
/// visit(state):
///     if state is in nodes: return
///     add it, and stop if it is a goal
///     for child in successors(state): visit(child)
/// ```
#[inline]
pub(crate) fn depth_first<S: Clone + Eq + Hash, M>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    mut is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M>>> {
    let budget = &mut Budget::new(&Limits::new());
    let (mut map, mut stack, mut id) = (NodeMap::new(start, (), budget)?, Successors::new(), 0);
    while !is_goal(&map.nodes[id].state) {
        let first_child = stack.items.len();
        map.gather(id, &mut successors, &mut stack, budget)?;
        stack.items[first_child..].reverse();
        id = loop {
            let Some(Successor { token, state, edge: (step, parent) }) = stack.items.pop() else {
                return Ok(None);
            };
            if let Err(vacancy) = map.find(token, &state) {
                let node = Node { state, step: Some(step), parent, data: () };
                break map.add(vacancy, token, node, budget)?;
            }
        };
    }
    take_path(&mut map.nodes, id, |()| {}).map(Some)
}
