//! Depth-first search.

use proptest::prelude::*;
use state_space_search::{SearchProblem, dfs};

use crate::support::graph::graphs;
use crate::support::{replay, seeded};

proptest! {
    #![proptest_config(seeded())]

    /// Skipping the states seen before does not change which path backtracking finds first.
    #[test]
    fn the_path_is_the_first_that_backtracking_finds((graph, _) in graphs(9)) {
        let mut asked = vec![false; graph.nodes];
        let successors = |&node: &usize, go: &mut dyn FnMut(usize, usize)| {
            assert!(!std::mem::replace(&mut asked[node], true), "asked twice about {node}");
            graph.successors(&node, go);
        };
        let path = dfs(0, successors, |node| graph.is_goal(node))?;
        path.iter().for_each(|path| assert_eq!(replay(&graph, &[0], path), path.cost()));
        let first = graph.simple_paths(0, &[]).into_iter().next();
        prop_assert_eq!(path.map(|path| path.into_moves()), first.map(|(edges, _)| edges));
    }
}

#[test]
fn a_path_may_be_deeper_than_the_call_stack() {
    let line = |&n: &u32, go: &mut dyn FnMut((), u32)| {
        [n.saturating_sub(1), (n + 1).min(300_000)].into_iter().for_each(|to| go((), to));
    };
    assert_eq!(dfs(0, line, |&n| n == 300_000).unwrap().unwrap().len(), 300_000);
    assert_eq!(dfs(0, line, |_| false), Ok(None));
}

/// On the English board, from a hole in the centre to one peg there.
#[test]
fn peg_solitaire_takes_31_jumps() {
    let is_hole = |x: i32, y: i32| x.abs().max(y.abs()) <= 3 && x.abs().min(y.abs()) <= 1;
    let bit = |x: i32, y: i32| 1u64 << ((y + 3) * 7 + x + 3);
    let holes =
        (-3..=3).flat_map(|y| (-3..=3).map(move |x| (x, y))).filter(|&(x, y)| is_hole(x, y));
    let mut jumps = Vec::new();
    for (x, y) in holes.clone() {
        for (dx, dy) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
            if is_hole(x + 2 * dx, y + 2 * dy) {
                jumps.push((bit(x, y) | bit(x + dx, y + dy), bit(x + 2 * dx, y + 2 * dy)));
            }
        }
    }
    let start = holes.map(|(x, y)| bit(x, y)).sum::<u64>() - bit(0, 0);
    let successors = |&pegs: &u64, go: &mut dyn FnMut((), u64)| {
        let legal = jumps.iter().filter(|&&(from, to)| pegs & (from | to) == from);
        legal.for_each(|(from, to)| go((), pegs ^ from ^ to));
    };
    assert_eq!(dfs(start, successors, |&pegs| pegs == bit(0, 0)).unwrap().unwrap().len(), 31);
}
