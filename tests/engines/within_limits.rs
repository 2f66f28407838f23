//! What a search finds or leaves behind under a limit keeps to that limit.

use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::{Boxed, Estimate};
use crate::support::graph::{Graph, graphs};
use crate::support::{answer, outcome, replay, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn depth_first_search_finds_every_goal_within_its_depth((graph, starts) in graphs(14), depth in 0..6u32) {
        // A path ends at its first goal.
        let edges = graph.edges.iter().filter(|edge| !graph.is_goal(&edge.0)).map(|edge| (edge.0, edge.1, 1));
        let moves = Graph { edges: edges.collect(), ..graph.clone() }.costs_from(&starts);
        let within: Vec<_> = (0..graph.nodes).filter(|node| graph.is_goal(node) && moves[*node].is_some_and(|moves| moves <= depth)).collect();
        each!(strategy in [Hashed, graph.dense()] => {
            let limits = Limits::new().depth(depth.into()).states(graph.nodes as u64);
            let solutions = Dfs::new(&graph).visited(strategy).limits(limits).solutions(starts.clone());
            let mut ends = Vec::new();
            for path in solutions.map_while(Result::ok) {
                prop_assert!(replay(&graph, &starts, &path) <= depth.into());
                ends.push(*path.end());
            }
            ends.sort();
            prop_assert_eq!(&ends, &within);
        });
    }

    /// The estimate is not even admissible, so that states are opened again.
    #[test]
    fn a_partial_path_keeps_to_the_depth_and_takes_the_cheapest_moves((graph, starts) in graphs(12), digits: u64, limit in 0..8u64) {
        let estimate = Estimate::new(|&node: &usize| Some((digits >> (5 * node) & 31) as u32));
        for (limits, most) in [(Limits::new().depth(limit / 2), limit / 2), (Limits::new().states(limit), u64::MAX)] {
            let mut run = AStar::new(&graph).heuristic(&estimate).limits(limits.clone()).begin(starts.clone())?;
            let Poll::Ready(report) = run.step(u64::MAX)? else { panic!("the run has not ended") };
            prop_assert_eq!(run.step(0)?, Poll::Ready(report.clone()));
            let anytime = AnytimeAStar::new(&graph).heuristic(&estimate).limits(limits).solve_any(starts.clone())?;
            let found = if let Outcome::Found(path) = report.outcome { Some(path) } else { None };
            for path in [report.partial, anytime.partial].into_iter().flatten().map(|partial| partial.path).chain(found) {
                let cheapest = |pair: &[usize]| graph.edges.iter().filter(|edge| [edge.0, edge.1] == pair).map(|edge| edge.2).min().unwrap();
                let taken = path.moves().iter().map(|&edge| graph.edges[edge].2).sum();
                prop_assert_eq!([taken, path.cost()], [path.states().windows(2).map(cheapest).sum::<u32>(); 2]);
                prop_assert!(path.len() as u64 <= most);
            }
        }
    }
}

#[test]
fn depth_first_search_enters_a_state_again_by_a_shorter_path() {
    let graph = Graph::new(&[(0, 1, 1u32), (0, 2, 1), (1, 2, 1), (2, 3, 1)], 3);
    assert_eq!(
        answer(Dfs::new(&graph).limits(Limits::new().depth(2)).solve(0)).unwrap().states(),
        [0, 2, 3]
    );
}

#[test]
fn a_partial_path_goes_as_far_as_the_limit_allows() {
    let line = Boxed::new(
        |&n, go| {
            [(10, n + 1), (5, 100 + n), (1, n + 1)].into_iter().for_each(|(cost, to)| go(cost, to))
        },
        |_| false,
    );
    let (line, estimate) = (
        line.weighted(|_, &cost: &u64, _| cost as u32),
        Estimate::new(|&n: &u64| Some(n.abs_diff(20) as u32)),
    );
    let partial = |limits| {
        AStar::new(&line)
            .heuristic(&estimate)
            .limits(limits)
            .solve(0)
            .unwrap()
            .partial
            .unwrap()
            .path
    };
    assert_eq!(partial(Limits::new().states(2)).moves(), [1]);
    assert_eq!(partial(Limits::new().depth(3)).moves(), [1, 1, 1]);
}

#[test]
fn a_memory_limit_that_cannot_see_the_states_says_what_to_add() {
    let words =
        FnProblem::new(|word: &String, go| go((), format!("{word}a")), |word| word.len() == 5);
    let (limits, start) = (|| Limits::new().memory(1 << 20), String::new);
    each!(strategy in [Bitset::by(9, |word: &String| word.len() as u64), Hashed::by_key(String::len)] => {
        let errors = [
            Bfs::new(&words).visited(strategy).limits(limits()).solve(start()).map(drop),
            Dfs::new(&words).visited(strategy).limits(limits()).solve(start()).map(drop),
            Dijkstra::new(UnitCost(&words)).visited(strategy).limits(limits()).solve(start()).map(drop),
            Beam::new(UnitCost(&words)).visited(strategy).limits(limits()).solve(start()).map(drop),
            Census::new(&words).visited(strategy).limits(limits()).run([start()]).map(drop),
        ];
        assert!(crate::support::agreed(errors).unwrap_err().to_string().contains("`with_heap_bytes`"));
        let told = words.clone().with_heap_bytes(|word| word.capacity() as u64);
        assert_eq!(outcome(Bfs::new(told).visited(strategy).limits(limits()).distance(start())), Outcome::Found(5));
    });
}

/// Rocks lie scattered, and a wall before the goal is open only at its far end.
#[test]
fn anytime_search_on_a_map_with_dead_ends_takes_about_the_work_of_astar() {
    // The release tier runs this file too, on a map of a million cells.
    const SIDE: u64 = if cfg!(debug_assertions) { 150 } else { 1000 };
    for seed in [1, 2, 3u64] {
        let is_rock = |cell: u64| {
            ((cell + seed * SIDE * SIDE).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20)
                .wrapping_mul(0xC13F_A9A9_7DC7_1207)
                >> 61
                == 0
        };
        let is_open = |x: u64, y: u64| {
            x.max(y) < SIDE
                && if x == SIDE - 10 {
                    y < 3
                } else {
                    y < 3 || x > SIDE - 4 || !is_rock(y * SIDE + x)
                }
        };
        let steps = |&cell: &u64, go: &mut dyn FnMut(u64, u64)| {
            let (x, y) = (cell % SIDE, cell / SIDE);
            let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            around
                .into_iter()
                .filter(|&(x, y)| is_open(x, y))
                .for_each(|(x, y)| go(0, y * SIDE + x));
        };
        let (map, start) =
            (Boxed::new(steps, |&cell| cell == SIDE * SIDE - 1), SIDE * SIDE / 2 + 5);
        let estimate =
            Estimate::new(|&cell: &u64| Some((2 * SIDE - 2 - cell % SIDE - cell / SIDE) as u32));
        let plain = AStar::new(&map).heuristic(&estimate).solve(start).unwrap();
        let (work, best) = (plain.stats.expanded, answer(Ok(plain)).unwrap().cost());
        let search = || AnytimeAStar::new(&map).heuristic(&estimate);
        for factor in [1.1, 1.5, 3.0] {
            let weighted = search().factor(factor).solve(start).unwrap();
            assert!(weighted.stats.expanded <= 2 * work, "{} against {work}", weighted.stats);
        }
        let mut run = search().begin([start]).unwrap();
        _ = run.step(2 * work).unwrap();
        assert!(run.best().unwrap().is_some());
        let Poll::Ready(report) = run.step(8 * work).unwrap() else {
            panic!("no proof after {}", run.stats())
        };
        let found = answer(Ok(report)).unwrap();
        assert_eq!((found.path.cost(), found.is_optimal()), (best, true));
    }
}
