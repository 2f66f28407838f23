//! The ways to describe a problem by closures.

use std::collections::HashSet;

use proptest::prelude::*;
use state_space_search::*;

use crate::oracles::listed_estimate;
use crate::support::graph::{Graph, Scrambled, graphs};
use crate::support::{agreed, answer, outcome, replay, seeded};

proptest! {
    #![proptest_config(seeded())]

    /// The estimate is not even admissible, so that states are opened again.
    #[test]
    fn from_fn_finds_what_the_trait_does((graph, starts) in graphs(12), digits: u64) {
        let (starts, estimate) = (|| starts.clone(), listed_estimate(&Vec::from_iter((0..12).map(|node| (digits >> (4 * node) & 15) as u32))));
        let moves = |node: &usize, go: &mut dyn FnMut(usize, usize)| graph.successors(node, go);
        let steps = |node: &usize, go: &mut dyn FnMut(usize, usize, u32)| moves(node, &mut |edge, to| go(edge, to, graph.edges[edge].2));
        let is_goal = |node: &usize| graph.is_goal(node);
        prop_assert_eq!(outcome(Bfs::from_fn(moves, is_goal).solve_any(starts())), outcome(Bfs::new(&graph).solve_any(starts())));
        prop_assert_eq!(Dfs::from_fn(moves, is_goal).solve_any(starts()), Dfs::new(&graph).solve_any(starts()));
        prop_assert_eq!(IdaStar::from_fn(steps, is_goal).solve_any(starts()), IdaStar::new(&graph).solve_any(starts()));
        each!(strategy in [Hashed, graph.dense()] => {
            let own = AStar::from_fn(steps, is_goal).heuristic_fn(estimate).visited(strategy.clone()).or_nearest().solve_any(starts())?;
            let by_trait = AStar::new(&graph).heuristic_fn(estimate).visited(strategy).or_nearest().solve_any(starts())?;
            prop_assert_eq!((own.outcome, own.partial), (by_trait.outcome, by_trait.partial));
        });
        prop_assert_eq!(
            outcome(Dijkstra::from_fn(steps, is_goal).all_paths(starts())).map(|all| all.paths().collect::<Vec<_>>()),
            outcome(Dijkstra::new(&graph).all_paths(starts())).map(|all| all.paths().collect::<Vec<_>>())
        );
    }
}

#[test]
fn from_fn_asks_about_a_state_once() {
    let graph = Scrambled { nodes: 1 << 14, degree: 40, seed: 11 };
    let once = || {
        let mut asked = HashSet::new();
        move |node: &u64, go: &mut dyn FnMut(u64, u64)| {
            assert!(asked.insert(*node), "asked twice about {node}");
            graph.successors(node, go);
        }
    };
    let is_goal = |node: &u64| graph.is_goal(node);
    assert_eq!(
        answer(Bfs::from_fn(once(), is_goal).solve(0)),
        answer(Bfs::new(&graph.boxed()).solve(0))
    );
    replay(&graph, &[0], &answer(Dfs::from_fn(once(), is_goal).solve(0)).unwrap());
    let mut moves = once();
    let steps = |node: &u64, go: &mut dyn FnMut(u64, u64, u32)| {
        moves(node, &mut |edge, to| go(edge, to, graph.cost(node, &edge, &to)));
    };
    let path = answer(Dijkstra::from_fn(steps, is_goal).solve(0)).unwrap();
    replay(&graph, &[0], &path);
    assert_eq!(Some(path.cost()), graph.best_cost());
}

/// Nodes 1 and 2 count as one, and so do the goals 3 and 4. The way to 2 is found later, and is cheaper.
#[test]
fn kept_moves_are_real_under_symmetry() {
    let graph = Graph {
        goals: vec![3, 4],
        ..Graph::new(&[(0, 1, 9), (0, 5, 1), (5, 2, 1), (1, 3, 1), (2, 4, 1)], 3)
    };
    let steps = |node: &usize, go: &mut dyn FnMut(usize, usize, u32)| {
        graph.successors(node, |edge, to| go(edge, to, graph.edges[edge].2));
    };
    let search = || {
        AStar::from_fn(steps, |node| graph.is_goal(node))
            .visited(Hashed::by_key(|node: &usize| node.div_ceil(2)))
    };
    // Under the second estimate, node 1 has been expanded by then.
    let paths = [[0; 6], [0, 0, 0, 5, 5, 9]]
        .map(|estimates| answer(search().heuristic_fn(|&node| estimates[node]).solve(0)));
    let path = agreed(paths).unwrap();
    assert_eq!((path.states(), path.moves(), path.cost()), (&[0, 5, 2, 4][..], &[1, 2, 4][..], 3));
}

#[test]
fn closures_give_every_optional_method() {
    type Go<'a> = &'a mut dyn FnMut(usize, [u8; 2]);
    let raise = |dials: &[u8; 2], first: usize, go: Go| {
        for dial in (first..2).filter(|&dial| dials[dial] < 3) {
            go(dial, [dials[0] + u8::from(dial == 0), dials[1] + u8::from(dial == 1)]);
        }
    };
    let plain = FnProblem::new(|dials, go| raise(dials, 0, go), |&dials| dials == [3, 3]);
    let pruned = plain
        .clone()
        .with_check_start(|dials| {
            if dials[0] <= 3 { Ok(()) } else { Err(Error::invalid_input("too high")) }
        })
        .weighted(|_, _, _| 2)
        .with_is_hopeless(|dials| dials[1] > 3)
        .named("dials")
        .with_successors_pruned(|dials, &last, go| raise(dials, last, go));
    Checker::new(&pruned, [[0, 0]], 100).unwrap().moves().unwrap();
    let (all, fewer) =
        (Bfs::new(&plain).solve([0, 0]).unwrap(), Bfs::new(&pruned).solve([0, 0]).unwrap());
    assert_eq!((all.outcome, fewer.stats.generated), (fewer.outcome, 15));
    assert_eq!(Dijkstra::new(&pruned).solve([4, 0]).unwrap_err().to_string(), "too high");
    assert_eq!(
        Bfs::new(&pruned).solve([0, 4]),
        Ok(Report::new(Outcome::Unreachable, Stats::default()))
    );

    let line = FnProblem::new(
        |&x: &i32, go| [1, -1].into_iter().for_each(|by| go(by, x + by)),
        |&x| x == 9,
    )
    .with_successors_after(|&x, &by, go| go(by, x + by));
    let reports = [
        Bfs::new(&line).distance(0).unwrap().stats,
        Dijkstra::new(UnitCost(&line)).solve(0).unwrap().stats,
    ];
    assert!(reports.iter().all(|stats| stats.generated == stats.expanded + 1), "{reports:?}");
}

#[test]
fn successors_may_come_from_a_list_or_a_generic_function() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    struct Stair(u32);
    impl Stair {
        fn above(&self) -> impl Iterator<Item = Self> {
            (1..=2).map(|up| Self(self.0 + up)).filter(|stair| stair.0 <= 10)
        }
    }
    fn next(stair: &Stair, mut go: impl FnMut((), Stair)) {
        go.each(stair.above());
    }
    assert_eq!(
        count_paths(Stair(0), |stair, go| go.each(stair.above()), |stair| stair.0 == 10),
        Ok(89)
    );
    assert_eq!(count_paths(Stair(0), |stair, go| next(stair, go), |stair| stair.0 == 10), Ok(89));
    let priced =
        dijkstra(Stair(0), |stair, go| go.each(stair.above().zip([2, 5])), |stair| stair.0 == 10);
    assert_eq!(priced.unwrap().map(|path| (path.len(), path.cost())), Some((10, 20)));
}

/// The space is endless, and the goal can be reached without the state that fails.
#[test]
fn a_failure_ends_every_search_with_the_users_error() {
    #[derive(Debug, PartialEq)]
    struct Unreadable(u64);
    for goal in [2, 70, 0] {
        let outcomes = (0..7).map(|which| {
            let has_failed = std::cell::Cell::new(false);
            try_search(|fallible| {
                let children = |&n: &u64, go: &mut dyn FnMut((), u64)| {
                    fallible.run(|| {
                        assert!(!has_failed.replace(n == 4));
                        if n == 4 { Err(Unreadable(n)) } else { Ok([2 * n, 2 * n + 1]) }
                            .map(|both| go.each(both))
                    });
                };
                let tree = FnProblem::new(children, |&n| n == goal);
                match which {
                    0 => bfs(1, children, |&n| n == goal).unwrap().map(|path| path.len()),
                    1 => dfs(1, children, |&n| n == goal).unwrap().map(|path| path.len()),
                    2 => bfs_reach(1, children)
                        .flatten()
                        .find(|&(n, _)| n == goal)
                        .map(|(_, moves)| moves as usize),
                    3 => answer(Bfs::new(tree).solve(1)).map(|path| path.len()),
                    4 => answer(Dfs::new(tree).solve(1)).map(|path| path.len()),
                    5 => answer(AStar::new(UnitCost(tree)).solve(1)).map(|path| path.len()),
                    _ => answer(IdaStar::new(UnitCost(tree)).solve(1)).map(|path| path.len()),
                }
            })
        });
        assert_eq!(agreed(outcomes), if goal == 2 { Ok(Some(1)) } else { Err(Unreadable(4)) });
    }
}

#[test]
fn an_estimate_may_count_moves_in_usize() {
    let switch_on = |lamps: &[bool; 9], go: &mut dyn FnMut((), [bool; 9])| {
        go.each((0..9).map(|lamp| std::array::from_fn(|other| lamps[other] || other == lamp)));
    };
    let lamps = UnitCost(FnProblem::new(switch_on, |lamps| !lamps.contains(&false)));
    let off = |lamps: &[bool; 9]| lamps.iter().filter(|&&is_on| !is_on).count();
    let stats = [
        AStar::new(&lamps).heuristic_moves(off).solve([false; 9]).unwrap().stats,
        IdaStar::new(&lamps).heuristic_moves(off).solve([false; 9]).unwrap().stats,
    ];
    assert_eq!(stats.map(|stats| (stats.depth, stats.expanded)), [(9, 9); 2]);
}
