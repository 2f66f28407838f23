//! Depth-first search for [`dfs`](crate::dfs), on flat nodes.

use core::hash::Hash;

use super::nodes::{HashIndex, Node, NodeMap, depth_of, lattice_hash, take_path};
use super::successors::{Successor, Successors};
use crate::control::{Budget, Limits, Path, Result};
use crate::memory::cpu::inlined;
use crate::visited::Hashed;

/// The stack is on the heap, so a path may be of any length.
///
/// ```text
/// visit(state):
///     if state is in nodes: return
///     add it, and stop if it is a goal
///     for child in successors(state): visit(child)
/// ```
#[inline]
pub(crate) fn preorder<S: Clone + Eq + Hash, M>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    mut is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M>>> {
    let budget = &mut Budget::new(&Limits::new());
    let (mut map, mut stack, mut id) = (NodeMap::new(HashIndex::default()), Successors::new(), 0);
    map.add_start(start, (), (), budget)?;
    while !is_goal(&map.nodes[id].state) {
        let first_child = stack.items.len();
        let mut emit = inlined(
            #[inline(always)]
            |step, state| {
                let token = lattice_hash(&Hashed, &state);
                if map.peek(token, &state).is_none() {
                    stack.push(Successor { token, state, edge: (step, id as u32) }, 0, budget);
                }
            },
        );
        successors(&map.nodes[id].state, &mut emit);
        stack.check()?;
        stack.items[first_child..].reverse();
        map.reserve(1, budget)?;
        id = loop {
            let Some(Successor { token, state, edge: (step, parent) }) = stack.items.pop() else {
                return Ok(None);
            };
            let probe = map.probe(token, &state);
            if probe.id.is_none() {
                let node = Node { state, parent, step: Some(step), data: (), status: () };
                break map.add(probe, token, node, budget)?;
            }
        };
    }
    let depth = depth_of(&map.nodes, id);
    take_path(&mut map.nodes, id, depth)
}
