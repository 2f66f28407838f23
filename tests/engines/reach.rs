//! The iterators over the states around a start.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use state_space_search::{ErrorKind, Result, SearchProblem, bfs_reach, dijkstra_reach};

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

    #[test]
    fn costs_are_those_of_bellman_and_ford((graph, _) in graphs(30)) {
        let mut asked = vec![false; graph.nodes];
        let reach = dijkstra_reach(0, |&node, go| {
            assert!(!std::mem::replace(&mut asked[node], true), "asked twice about {node}");
            graph.successors(&node, |edge, to| go(edge, to, graph.edges[edge].2));
        });
        prop_assert_eq!(by_node(graph.nodes, reach), graph.costs_from(&[0]));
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

/// Many cells tie, and their costs differ by rounding.
#[test]
fn an_endless_plane_comes_in_the_order_of_its_costs() {
    let plane = dijkstra_reach((0, 0), |&cell, go| {
        around(cell).into_iter().for_each(|to| go((), to, if to.0 == cell.0 { 0.1 } else { 0.3 }));
    });
    let tenths = |(x, y): (i32, i32)| 3 * x.abs() + y.abs();
    let cells: Vec<_> = plane.map(Result::unwrap).take_while(|&(_, cost)| cost < 45.05).collect();
    assert!(cells.iter().all(|&(cell, cost)| (cost * 10.0 - f64::from(tenths(cell))).abs() < 1e-9));
    assert!(cells.is_sorted_by_key(|&(cell, _)| tenths(cell)));
    let columns = (-150..=150).map(|x: i32| 2 * (450 - 3 * x.abs()) + 1);
    assert_eq!(cells.len() as i32, columns.sum());
}

#[test]
fn an_error_comes_last_and_loses_no_state() {
    let items = |step: i8| -> Vec<_> {
        let line = dijkstra_reach(0, |&n: &u32, go| go((), n + 1, step));
        line.map(|item| item.map_err(|error| error.kind())).collect()
    };
    assert_eq!(items(60), [Ok((0, 0)), Ok((1, 60)), Ok((2, 120)), Err(ErrorKind::Overflow)]);
    assert_eq!(items(-1), [Ok((0, 0)), Err(ErrorKind::InvalidProblem)]);
    assert_eq!(dijkstra_reach(0, |&n, go| go((), n + 1, f32::INFINITY)).count(), 1);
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

#[test]
fn a_reach_holds_on_to_no_moves() {
    let label = std::rc::Rc::new("step");
    let mut by_moves = bfs_reach(0, |&n: &u32, go| go(label.clone(), n + 1));
    let mut by_cost = dijkstra_reach(0, |&n: &u32, go| go(label.clone(), n + 1, 2));
    assert_eq!((by_moves.nth(9), by_cost.nth(9)), (Some(Ok((9, 9))), Some(Ok((9, 18)))));
    assert_eq!(std::rc::Rc::strong_count(&label), 1);
}

/// Past 65,536 states, wide layers are expanded in batches and thin ones state by state.
#[test]
fn the_order_holds_while_a_large_search_narrows_and_widens() {
    let next = |&(layer, place): &(u32, u32)| {
        let width = [1, 2, 9, 40, 40, 3, 30, 1][layer as usize % 8];
        (0..5).map(move |step| (layer + 1, (place * 5 + 4 - step) % width))
    };
    let (mut queue, mut seen) = (vec![(0, 0)], std::collections::HashSet::new());
    for parent in 0..80_000 {
        let new = next(&queue[parent]).filter(|&state| seen.insert(state));
        queue.extend(new);
    }
    let reach = bfs_reach((0, 0), |state, go| next(state).for_each(|to| go((), to)));
    let expected = queue.iter().map(|&state| (state, u64::from(state.0)));
    assert!(reach.map(Result::unwrap).take(queue.len()).eq(expected));
}
