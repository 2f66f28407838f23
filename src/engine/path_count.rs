//! Counting the paths of a graph with no cycles, for [`count_paths`](crate::count_paths).

use alloc::format;
use core::convert::Infallible;
use core::fmt::Debug;
use core::hash::Hash;

use super::nodes::{HashIndex, Node, NodeMap, lattice_hash};
use crate::control::{Budget, Error, Limits, Result};
use crate::engine::successors::{Successor, Successors};
use crate::memory::cpu::inlined;
use crate::visited::Hashed;

/// The paths from a state to the goals. It is packed, so that a node needs no padding to 16 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Count {
    paths: u128,
    /// Until then, the state is on the path that the search is following.
    is_final: bool,
}

/// The recursion runs on the nodes' parents and a stack of their children, so it may be of any depth.
///
/// ```text
/// count(state):
///     if state is in nodes: return its count, or fail if it has none yet
///     add it, with 1 if it is a goal, or else the sum of count(child) over successors(state)
/// ```
#[inline]
pub(crate) fn path_count<S: Clone + Eq + Hash + Debug, M>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    mut is_goal: impl FnMut(&S) -> bool,
) -> Result<u128> {
    const OPEN: Count = Count { paths: 0, is_final: false };
    let budget = &mut Budget::new(&Limits::new());
    let mut map = NodeMap::<S, Infallible, _, _>::new(HashIndex::default());
    map.add_start(start, OPEN, (), budget)?;
    let (mut children, mut id) = (Successors::new(), 0);
    loop {
        let mut paths = u128::from(is_goal(&map.nodes[id].state));
        if paths == 0 {
            let mut emit = inlined(
                #[inline(always)]
                |_, state| {
                    let token = lattice_hash(&Hashed, &state);
                    match map.peek(token, &state).map(|known| map.nodes[known].data) {
                        Some(known) if known.is_final => match paths.checked_add(known.paths) {
                            Some(sum) => paths = sum,
                            None => children.fail(Error::too_many_paths()),
                        },
                        _ => children.push(Successor { token, state, edge: id as u32 }, 0, budget),
                    }
                },
            );
            successors(&map.nodes[id].state, &mut emit);
            children.check()?;
            map.reserve(1, budget)?;
        }
        // Adds up the children of `id`, and then of its ancestors, as far as the next new state.
        id = loop {
            let more = if children.items.last().is_some_and(|child| child.edge as usize == id)
                && let Some(Successor { token, state, edge: parent }) = children.items.pop()
            {
                let probe = map.probe(token, &state);
                match probe.id {
                    Some(known) if map.nodes[known].data.is_final => map.nodes[known].data.paths,
                    Some(_) => return Err(cycle_through(&state)),
                    None => {
                        map.nodes[id].data.paths = paths;
                        let node = Node { state, step: None, parent, data: OPEN, status: () };
                        break map.add(probe, token, node, budget)?;
                    }
                }
            } else if id == 0 {
                return Ok(paths);
            } else {
                map.nodes[id].data = Count { paths, is_final: true };
                id = map.nodes[id].parent as usize;
                map.nodes[id].data.paths
            };
            paths = paths.checked_add(more).ok_or_else(Error::too_many_paths)?;
        };
    }
}

#[cold]
fn cycle_through(state: &dyn Debug) -> Error {
    Error::invalid_problem(format!(
        "paths are counted only where there is no cycle, and {state:?} leads back to itself"
    ))
}
