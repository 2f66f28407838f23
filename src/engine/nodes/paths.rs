//! Following the parents of a node back to its start.

use alloc::vec::Vec;

use super::Node;
use crate::control::{Path, Result};
use crate::memory::try_with_capacity;

/// The moves from a start to node `id`.
#[inline]
pub(crate) fn depth_of<S, M, D, T>(nodes: &[Node<S, M, D, T>], mut id: usize) -> usize {
    let mut depth = 0;
    while nodes[id].parent as usize != id {
        (id, depth) = (nodes[id].parent as usize, depth + 1);
    }
    depth
}

/// The states from a start to node `id`.
pub(crate) fn route<S: Clone, M, D, T>(
    nodes: &[Node<S, M, D, T>],
    mut id: usize,
) -> Result<Vec<S>> {
    let len = depth_of(nodes, id) + 1;
    let mut states = try_with_capacity(len)?;
    for _ in 0..len {
        states.push(nodes[id].state.clone());
        id = nodes[id].parent as usize;
    }
    states.reverse();
    Ok(states)
}

/// The path to node `id`, which is `depth` moves from a start, or `None` if one of its moves is missing. The moves
/// are taken out of the nodes.
#[inline]
pub(crate) fn take_path<S: Clone, M, D, T>(
    nodes: &mut [Node<S, M, D, T>],
    mut id: usize,
    depth: usize,
) -> Result<Option<Path<S, M>>> {
    let (mut states, mut steps) = (try_with_capacity(depth + 1)?, try_with_capacity(depth)?);
    for _ in 0..depth {
        let Some(step) = nodes[id].step.take() else { return Ok(None) };
        states.push(nodes[id].state.clone());
        steps.push(step);
        id = nodes[id].parent as usize;
    }
    debug_assert_eq!(nodes[id].parent as usize, id);
    states.push(nodes[id].state.clone());
    Ok(Some(Path::from_goal_back(states, steps, depth as u64)))
}
