//! Breadth-first search for [`bfs`](crate::bfs).

use core::hash::Hash;
use core::mem::needs_drop;

use super::node_map::{Node, NodeMap};
use crate::control::{Budget, Limits, Path, Result};
use crate::engine::successors::{Successor, Successors};
use crate::memory::cpu::inlined;
use crate::visited::LOOKAHEAD;

/// The nodes are the queue.
///
/// ```text
/// for parent in nodes, for child in successors(parent):
///     if child is not in nodes: add it, and return it if it is a goal
/// ```
#[inline]
pub(crate) fn breadth_first<S: Clone + Eq + Hash, M>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    mut is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M>>> {
    let budget = &mut Budget::new(&Limits::new());
    let (mut map, mut gathered, mut parent) =
        (NodeMap::new(start, (), budget)?, Successors::new(), 0);
    let mut goal = is_goal(&map.nodes[0].state).then_some(0);
    while goal.is_none() && parent < map.nodes.len() {
        let mut emit = inlined(
            #[inline(always)]
            |step, state| {
                if let (token, None) = map.glance(&state) {
                    gathered.push(
                        Successor { token, state, edge: (step, parent as u32) },
                        0,
                        budget,
                    );
                }
            },
        );
        successors(&map.nodes[parent].state, &mut emit);
        gathered.check()?;
        parent += 1;
        // Past the cache, the successors of several parents wait together. States that own memory
        // do not, since they would overflow the allocator's cache.
        let can_wait = !map.is_cached() && !needs_drop::<S>() && parent < map.nodes.len();
        if can_wait && gathered.items.len() < LOOKAHEAD {
            continue;
        }
        for Successor { token, state, edge: (step, parent) } in gathered.items.drain() {
            let Err(vacancy) = map.find(token, &state) else { continue };
            let is_goal = is_goal(&state);
            let id = map.add(
                vacancy,
                token,
                Node { state, step: Some(step), parent, data: () },
                budget,
            )?;
            if is_goal {
                goal = Some(id);
                break;
            }
        }
    }
    goal.map(|goal| map.take_path(goal, |()| {})).transpose()
}
