//! The iterators over the states around a start.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use state_space_search::{ErrorKind, Result, SearchProblem, bfs_reach};

use crate::support::graph::graphs;
use crate::support::seeded;

/// The distance of each node, from an iterator that must give it once and in order.
fn by_node<C: Copy + PartialOrd>(
    nodes: usize,
    reach: impl Iterator<Item = Result<(usize, C)>>,
) -> Vec<Option<C>> {
    let (all, mut distances) = (reach.collect::<Result<Vec<_>>>().unwrap(), vec![None; nodes]);
    assert!(all.is_sorted_by_key(|&(_, distance)| distance));
    for (node, distance) in all {
        assert!(distances[node].replace(distance).is_none(), "{node} came twice");
    }
    distances
}

fn around((x, y): (i32, i32)) -> [(i32, i32); 4] {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn depths_are_those_of_bellman_and_ford((graph, _) in graphs(30)) {
        let depths = by_node(graph.nodes, bfs_reach(0, |node, go| graph.successors(node, go)));
        let expected = graph.unweighted().costs_from(&[0]);
        prop_assert!(depths.into_iter().eq(expected.into_iter().map(|depth| depth.map(u64::from))));
    }
}

/// It is large enough for the successors of several cells to be gathered together.
#[test]
fn an_endless_plane_comes_ring_by_ring() {
    let plane = bfs_reach((0, 0), |&cell, go| around(cell).into_iter().for_each(|to| go((), to)));
    let mut rings = [0; 251];
    for ((x, y), depth) in plane.map(Result::unwrap).take_while(|&(_, depth)| depth <= 250) {
        assert_eq!(depth, (x.abs() + y.abs()) as u64);
        rings[depth as usize] += 1;
    }
    assert!(rings.into_iter().eq((0..=250).map(|depth| (4 * depth).max(1))));
}

#[test]
fn successors_are_asked_for_only_when_needed() {
    let calls = Cell::new(0);
    let tree = bfs_reach(1, |&n: &u32, go| {
        calls.set(calls.get() + 1);
        go((), 2 * n);
        go((), 2 * n + 1);
    });
    assert!(tree.take(6).map(|_| calls.get()).eq([0, 1, 1, 2, 2, 3]));
}

#[test]
fn a_reach_that_a_panic_has_passed_through_gives_an_error() {
    let mut line = bfs_reach(0, |&n: &u32, go| go((), n.checked_sub(1).expect("a bug")));
    assert_eq!(line.next(), Some(Ok((0, 0))));
    assert!(catch_unwind(AssertUnwindSafe(|| line.next())).is_err());
    assert_eq!(line.next().unwrap().unwrap_err().kind(), ErrorKind::Poisoned);
    assert_eq!(line.next(), None);
}
