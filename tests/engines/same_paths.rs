//! One algorithm gives one path, whatever the strategy, the threads and the limits that are not reached.
//!
//! The large tests include this file too, and run more cases of it.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::numbered;
use crate::support::graph::Scrambled;
use crate::support::{agreed, answer, outcome, replay, seeded};

/// A case takes most of a second without optimisation.
const CASES: u32 = if cfg!(debug_assertions) { 5 } else { 24 };

pub fn generous() -> Limits {
    let limits = Limits::new().depth(1 << 30).states(1 << 30).memory(1 << 30);
    limits.time(Duration::from_secs(3600)).cancel(Arc::default())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: CASES, ..seeded() })]

    /// The graphs are large enough for batches, rounds of threads and ties that are expanded together.
    #[test]
    fn no_limit_strategy_or_thread_changes_a_path(nodes in 2..30_000u64, degree in 2..5u64, seed: u64) {
        let scrambled = Scrambled { nodes, degree, seed };
        let (graph, unit) = (&scrambled.boxed(), &scrambled.boxed_to(nodes - 1));
        let (estimate, mut results) = (scrambled.close_estimate(), Vec::new());
        for limits in [Limits::new(), generous()] {
            results.extend(each!(strategy in [Hashed, numbered(nodes)] => {
                let on_threads = [1, 2, 4].map(|threads| {
                    let census = Census::new(graph).visited(strategy).limits(limits.clone()).threads(threads);
                    let space = census.run([0]).unwrap();
                    let search = Bfs::new(graph).visited(strategy).limits(limits.clone());
                    (answer(search.threads(threads).solve(0)), space.counts().to_vec(), space.farthest().collect::<Vec<_>>())
                });
                let mut by_cost = AStar::new(graph).visited(strategy).limits(limits.clone());
                let all = answer(Dijkstra::new(graph).visited(strategy).limits(limits.clone()).all_paths([0]));
                (
                    agreed(on_threads),
                    answer(Bidirectional::new(graph).visited(strategy).limits(limits.clone()).solve(0)),
                    answer(by_cost.solve(0)),
                    answer(by_cost.solve_to(0, |node| graph.is_goal(node), |&node| (node != nodes - 1).into())),
                    all.map(|all| all.paths().take(5).collect::<Vec<_>>()),
                    outcome(IdaStar::new(unit).limits(limits.clone().states(50_000)).solve(0)),
                    answer(IdaStar::new(unit).heuristic(&estimate).limits(limits.clone()).solve(0)),
                )
            }));
        }
        let ((shortest, _, _), both_ways, cheapest, guided, all, _, deepened) = agreed(results);
        let plain = bfs(0, |node, go| graph.successors(node, go), |node| graph.is_goal(node)).unwrap();
        prop_assert_eq!(&shortest, &plain);
        prop_assert_eq!(both_ways.map(|path| replay(graph, &[0], &path)), plain.as_ref().map(Path::cost));
        let costs = [cheapest, guided, all.map(|all| all[0].clone())].map(|path| path.map(|path| path.cost()));
        prop_assert_eq!(agreed(costs), scrambled.best_cost());
        prop_assert_eq!(deepened.map(Path::into_moves), plain.map(Path::into_moves));
    }
}
