//! Depth-first search.

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::Boxed;
use crate::support::graph::{Chain, Graph, graphs};
use crate::support::{agreed, answer, outcome, replay, seeded};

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

    #[test]
    fn backtracking_lists_every_path_without_a_cycle((graph, starts) in graphs(8), depth in 0..9usize) {
        let distinct = starts.iter().enumerate().filter(|&(at, start)| !starts[..at].contains(start));
        let expected: Vec<_> = distinct.flat_map(|(_, &start)| graph.simple_paths(start, &[])).map(|path| path.0).collect();
        each!(strategy in [Hashed, graph.dense()] => {
            let search = || Dfs::new(&graph).visited(strategy.clone()).backtracking();
            let listed: Vec<_> = search().solutions(starts.clone()).collect::<Result<_>>()?;
            listed.iter().for_each(|path| assert_eq!(replay(&graph, &starts, path), path.cost()));
            prop_assert_eq!(answer(search().solve_any(starts.clone())), listed.first().cloned());
            prop_assert!(listed.iter().map(Path::moves).eq(&expected));

            let mut shallow: Vec<_> = search().limits(Limits::new().depth(depth as u64)).solutions(starts.clone()).collect();
            let is_stopped = shallow.pop_if(|last| *last == Err(Stop::Depth.into())).is_some();
            prop_assert!(is_stopped || shallow.len() == listed.len());
            prop_assert_eq!(shallow, listed.into_iter().filter(|path| path.len() <= depth).map(Ok).collect::<Vec<_>>());
        });
    }

    #[test]
    fn a_visited_set_gives_one_path_to_each_goal((graph, starts) in graphs(40)) {
        let paths: Vec<_> = agreed(each!(strategy in [Hashed, Hashed::by_key(usize::to_string), graph.dense()] => {
            Dfs::new(&graph).visited(strategy).solutions(starts.clone()).collect::<Result<_>>()?
        }));
        let mut ends: Vec<_> = paths.iter().map(|path| (replay(&graph, &starts, path), *path.end()).1).collect();
        ends.sort_unstable();
        let edges = graph.edges.iter().filter(|edge| !graph.is_goal(&edge.0)).copied().collect();
        let costs = Graph { edges, ..graph.clone() }.costs_from(&starts);
        prop_assert!(ends.into_iter().eq((0..graph.nodes).filter(|node| graph.is_goal(node) && costs[*node].is_some())));
        let function = dfs(0, |node, go| graph.successors(node, go), |node| graph.is_goal(node))?;
        prop_assert_eq!(answer(Dfs::new(&graph).solve(0)), function);
    }
}

#[test]
fn a_path_may_be_deeper_than_the_call_stack() {
    let line = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
        [n.saturating_sub(1), (n + 1).min(300_000)].into_iter().for_each(|to| go(to, to));
    };
    assert_eq!(dfs(0, line, |&n| n == 300_000).unwrap().unwrap().len(), 300_000);
    assert_eq!(dfs(0, line, |_| false), Ok(None));
    let line = Boxed::new(line, |&n| n == 300_000);
    for mut search in [Dfs::new(&line), Dfs::new(&line).backtracking()] {
        assert_eq!(answer(search.solve(0)).unwrap().len(), 300_000);
    }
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
    assert_eq!(
        answer(Dfs::from_fn(successors, |&pegs| pegs == bit(0, 0)).solve(start)).unwrap().len(),
        31
    );
}

#[test]
fn solutions_are_lazy_and_end_with_a_limit() {
    let comb = Boxed::new(|&n: &u64, go| (1..=2).for_each(|by| go(by, n + by)), |n| n % 2 == 1);
    let ends = Dfs::new(&comb).solutions([0]).map(|path| *path.unwrap().end());
    assert!(ends.take(3).eq([1, 3, 5]));
    let limited = Dfs::new(&comb).limits(Limits::new().states(5)).solutions([0]);
    assert!(limited.map(|path| path.map(|path| *path.end())).eq([
        Ok(1),
        Ok(3),
        Err(Stop::States.into())
    ]));
    let endless = Dfs::new(Chain { goal: None }).limits(Limits::new().depth(9)).solve(0);
    assert_eq!(outcome(endless), Outcome::Stopped(Stop::Depth));
}
