//! Breadth-first search for [`bfs`](crate::bfs) and [`bfs_reach`](crate::bfs_reach).

use core::hash::Hash;
use core::mem::needs_drop;

use super::node_map::{Node, NodeMap, take_path};
use crate::control::{Budget, Limits, Path, Result};
use crate::engine::lazily;
use crate::engine::successors::{Successor, Successors};
use crate::memory::cpu::inlined;
use crate::visited::LOOKAHEAD;

/// With fewer nodes waiting, successors are not worth gathering even past the cache: too few would wait together.
const THIN_QUEUE: usize = 4;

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
        goal = expand(&mut map, &mut gathered, &mut parent, &mut successors, &mut is_goal, budget)?;
    }
    goal.map(|goal| take_path(&mut map.nodes, goal, |()| {})).transpose()
}

/// Gives the nodes in order, and expands only when it has none left to give.
#[inline]
pub(crate) fn breadth_first_reach<S: Clone + Eq + Hash, M>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
) -> impl Iterator<Item = Result<(S, u64)>> {
    let (mut budget, mut gathered) = (Budget::new(&Limits::new()), Successors::new());
    let (mut parent, mut next, mut depth, mut first_of_layer) = (0, 0, 0, 0);
    // No path is returned, so the moves are not stored.
    let mut successors =
        move |state: &S, go: &mut dyn FnMut((), S)| successors(state, &mut |_, to| go((), to));
    lazily(NodeMap::new(start, (), &mut budget), move |map| {
        while next == map.nodes.len() {
            if parent == next {
                return Ok(None);
            }
            expand(map, &mut gathered, &mut parent, &mut successors, &mut |_| false, &mut budget)?;
        }
        let node = &map.nodes[next];
        if next > 0 && node.parent as usize >= first_of_layer {
            (depth, first_of_layer) = (depth + 1, next);
        }
        next += 1;
        Ok(Some((node.state.clone(), depth)))
    })
}

/// Expands node `parent`, and returns the number of a goal if it adds one. The nodes are the queue, and
/// `parent` is its head, so this also advances `parent`.
#[inline(always)]
fn expand<S: Clone + Eq + Hash, M>(
    map: &mut NodeMap<S, M, ()>,
    gathered: &mut Successors<S, (M, u32)>,
    parent: &mut usize,
    successors: &mut impl FnMut(&S, &mut dyn FnMut(M, S)),
    is_goal: &mut impl FnMut(&S) -> bool,
    budget: &mut Budget,
) -> Result<Option<usize>> {
    if const { !needs_drop::<S>() }
        && (map.is_cached() || map.nodes.len() < *parent + THIN_QUEUE && gathered.items.is_empty())
    {
        let (first_new, from) = (map.nodes.len(), map.nodes[*parent].state.clone());
        successors(
            &from,
            &mut inlined(
                #[inline(always)]
                |step, to| {
                    map.add_successor((*parent, Some(step), to), &mut gathered.error, budget)
                },
            ),
        );
        gathered.check()?;
        *parent += 1;
        return Ok((first_new..map.nodes.len()).find(|&id| is_goal(&map.nodes[id].state)));
    }
    map.gather(*parent, successors, gathered, budget)?;
    *parent += 1;
    // Past the cache, the successors of several parents wait together. States that own memory
    // do not, since they would overflow the allocator's cache.
    let can_wait = !needs_drop::<S>() && *parent < map.nodes.len();
    if can_wait && gathered.items.len() < LOOKAHEAD {
        return Ok(None);
    }
    for Successor { token, state, edge: (step, parent) } in gathered.items.drain() {
        let Err(vacancy) = map.find(token, &state) else { continue };
        let is_goal = is_goal(&state);
        let node = Node { state, step: Some(step), parent, data: () };
        let id = map.add(vacancy, token, node, budget)?;
        if is_goal {
            return Ok(Some(id));
        }
    }
    Ok(None)
}
