//! Searches that run a little at a time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::oracles::listed_estimate;
use crate::support::graph::{Scrambled, graphs};
use crate::support::seeded;

/// Steps a run to its end, and checks the work of each step and that the report is given again.
macro_rules! stepped {
    ($run:expr, $quota:expr) => {{
        let mut run = $run.unwrap();
        loop {
            let before = run.stats().expanded;
            let progress = run.step($quota).unwrap();
            let work = run.stats().expanded - before;
            if let Poll::Ready(report) = progress {
                assert!(work <= $quota);
                assert_eq!(run.step($quota).unwrap(), Poll::Ready(report.clone()));
                break report;
            }
            assert_eq!(work, $quota);
        }
    }};
}

/// A run may hold other tables than a whole search does.
fn without_bytes<T, U>(mut report: Report<T, U>) -> Report<T, U> {
    report.stats.peak_bytes = 0;
    report
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_run_ends_as_a_whole_search_does((graph, starts) in graphs(12), quota in 1..5u64, states in 1..60u64) {
        let (starts, limits) = (|| starts.clone(), || Limits::new().states(states));
        let must_pay = |node| !graph.is_goal(&node) && graph.edges.iter().all(|edge| edge.0 != node || edge.2 > 0);
        let estimate = listed_estimate(&Vec::from_iter((0..graph.nodes).map(|node| must_pay(node).into())));
        let deepened = || IdaStar::new(&graph).heuristic_fn(estimate).limits(limits());
        prop_assert_eq!(stepped!(deepened().begin(starts()), quota).outcome, deepened().solve_any(starts())?.outcome);
        each!(strategy in [Hashed, graph.dense()] => {
            let guided = || AStar::new(&graph).heuristic_fn(estimate).visited(strategy.clone()).limits(limits());
            prop_assert_eq!(without_bytes(stepped!(guided().begin(starts()), quota)), without_bytes(guided().solve_any(starts())?));
            let both_ways = || Bidirectional::new(&graph).visited(strategy.clone());
            prop_assert_eq!(stepped!(both_ways().begin(starts()), quota).outcome, both_ways().solve_any(starts())?.outcome);
            let deep = || Dfs::new(&graph).visited(strategy.clone()).limits(limits());
            prop_assert_eq!(stepped!(deep().begin(starts()), quota).outcome, deep().solve_any(starts())?.outcome);
            let blind = || Dijkstra::new(&graph).visited(strategy.clone()).max_cost(300);
            prop_assert_eq!(stepped!(blind().begin(starts()), quota).outcome, blind().solve_any(starts())?.outcome);
        });
    }
}

/// Here states that tie are expanded together, and a step may end among them.
#[test]
fn steps_do_not_change_the_path_of_a_large_search() {
    let graph = &Scrambled { nodes: 1 << 16, degree: 3, seed: 11 }.boxed();
    let whole = without_bytes(AStar::new(graph).solve(0).unwrap());
    assert!(whole.stats.expanded > 20_000);
    for quota in [1, 1000] {
        assert_eq!(without_bytes(stepped!(AStar::new(graph).begin([0]), quota)), whole);
    }
}

#[test]
fn a_panic_while_the_path_is_built_poisons_the_run() {
    let asked = AtomicU64::new(0);
    // A move that owns memory is not stored, so the path is replayed.
    let next = |&n: &u64, go: &mut dyn FnMut(String, u64)| {
        assert_ne!(asked.fetch_add(1, Relaxed), 3, "the fourth call is the replay");
        go(String::new(), n + 1);
    };
    let line = UnitCost(FnProblem::new(next, |&n| n == 3));
    let mut run = AStar::new(line).begin([0]).unwrap();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run.step(9))).is_err());
    assert_eq!(run.step(9).unwrap_err().kind(), ErrorKind::Poisoned);
}
