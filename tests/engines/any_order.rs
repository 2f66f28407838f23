//! Successors whose order changes from call to call.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::{Boxed, numbered};
use crate::support::graph::Scrambled;
use crate::support::{agreed, answer, outcome, replay, seeded};

/// The same graph at a cost of 1 a move, which rotates its lists of neighbours by another amount at each call.
fn shuffled(graph: Scrambled) -> Boxed<'static> {
    fn rotated<T>(mut items: Vec<T>, calls: &AtomicU64) -> impl Iterator<Item = T> {
        let random = calls.fetch_add(1, Relaxed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        let by = random as usize % items.len().max(1);
        items.rotate_left(by);
        items.into_iter()
    }
    let [forwards, backwards] = [graph.seed; 2].map(AtomicU64::new);
    let successors = move |node: &u64, go: &mut dyn FnMut(u64, u64)| {
        let mut all = Vec::new();
        graph.successors(node, |edge, to| all.push((edge, to)));
        rotated(all, &forwards).for_each(|(edge, to)| go(edge, to));
    };
    Boxed::new(successors, move |node| graph.is_goal(node)).backward(
        graph.goals(),
        move |node, back| {
            let mut all = Vec::new();
            graph.predecessors(node, |from| all.push(from));
            rotated(all, &backwards).for_each(back);
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    #[test]
    fn every_search_finds_a_shortest_path(nodes in 3..30_000u64, degree in 2..5u64, seed: u64) {
        let steady = Scrambled { nodes, degree, seed };
        let (graph, starts) = (&shuffled(steady), [0, 1]);
        let length = |path: Option<Path<u64, u64>>| path.map(|path| replay(&steady, &starts, &path));
        let costed = |path: Option<Path<u64, u64, u32>>| length(path.map(|path| path.with_cost(0)));
        let fewest = length(answer(Bfs::new(&steady.boxed()).solve_any(starts)));
        each!(strategy in [Hashed, numbered(nodes)] => {
            let (bfs, table) = (|| Bfs::new(graph).visited(strategy), Distances::new(graph).visited(strategy).build()?);
            let mut run = bfs().begin(starts)?;
            let stepped = loop {
                let before = run.stats().expanded;
                let progress = run.step(500)?;
                prop_assert!(run.stats().expanded <= before + 500);
                if let Poll::Ready(report) = progress {
                    break report;
                }
            };
            let Poll::Ready(again) = run.step(1)? else { panic!("the run had ended") };
            let mut run = Bidirectional::new(graph).visited(strategy).begin(starts)?;
            let met = loop {
                if let Poll::Ready(report) = run.step(50)? {
                    break report;
                }
            };
            let lengths = [
                length(answer(Ok(met))),
                length(answer(bfs().solve_any(starts))),
                length(answer(bfs().threads(2).solve_any(starts))),
                length(answer(Ok(stepped))),
                length(answer(Ok(again))),
                length(answer(Bidirectional::new(graph).visited(strategy).solve_any(starts))),
                costed(answer(bfs().all_paths(starts)).and_then(|all| all.paths().next())),
                costed(answer(AStar::new(graph).visited(strategy).solve_any(starts))),
                starts.iter().filter_map(|start| length(table.path(start).unwrap())).min(),
            ];
            prop_assert_eq!(agreed(lengths), fewest);
        });
        let deepened = IdaStar::new(graph).heuristic(&steady.close_estimate()).solve_any(starts);
        prop_assert_eq!(costed(answer(deepened)), fewest);
    }
}

#[test]
fn a_second_search_counts_as_work_and_obeys_the_limits() {
    let steady = Scrambled { nodes: 1 << 17, degree: 3, seed: 11 };
    let graph = &shuffled(steady);
    let (fixed, shuffled) =
        (Bfs::new(&steady.boxed()).solve(0).unwrap(), Bfs::new(graph).solve(0).unwrap());
    assert_eq!(shuffled.stats.depth, fixed.stats.depth);
    assert!(
        shuffled.stats.expanded > fixed.stats.expanded * 5 / 4 && shuffled.stats.stored <= 1 << 17
    );

    // This is room for the log of the first search, and not for the tree of the second.
    let dense = numbered(1 << 17);
    let limits = Limits::new().memory(
        Bfs::new(&steady.boxed()).visited(dense).solve(0).unwrap().stats.peak_bytes * 9 / 8,
    );
    assert!(
        answer(Bfs::new(&steady.boxed()).visited(dense).limits(limits.clone()).solve(0)).is_some()
    );
    assert_eq!(
        outcome(Bfs::new(graph).visited(dense).limits(limits).solve(0)),
        Outcome::Stopped(Stop::Memory)
    );
}

#[test]
fn the_checker_accepts_any_order() {
    let graph = &shuffled(Scrambled { nodes: 300, degree: 3, seed: 5 });
    let checker = Checker::new(graph, [0], 1000).unwrap();
    assert_eq!(
        [checker.moves(), checker.predecessors(), checker.strategy(Hashed)],
        [Ok(()), Ok(()), Ok(())]
    );
}

/// The one move that is made in a batch replays correctly half of the time.
#[test]
fn a_run_that_has_ended_gives_the_same_report_again() {
    let children = |&n: &u64, go: &mut dyn FnMut(u64, u64)| match n {
        0 => (1..=100).for_each(|to| go(0, to)),
        _ => HashSet::from([100 + 2 * n, 101 + 2 * n]).into_iter().for_each(|to| go(0, to)),
    };
    let tree = &Boxed::new(children, |&n| n == 200);
    for _ in 0..40 {
        let mut run = Bfs::new(tree).begin([0]).unwrap();
        let first = std::iter::repeat_with(|| run.step(1000).unwrap()).find(Poll::is_ready);
        assert_eq!(run.step(0).ok(), first);
    }
}
