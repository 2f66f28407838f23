//! Every algorithm, under every strategy, against naive answers on random graphs.

use std::task::Poll;

use proptest::prelude::*;
use state_space_search::{
    AStar, Bfs, Bidirectional, Bitset, Census, Dijkstra, Distances, Hashed, IdaStar, Limits,
    Outcome, Path, SearchProblem, Stop, UnitCost, astar, bfs, dijkstra,
};

use crate::support::boxed::Numbered;
use crate::support::graph::{Graph, graphs};
use crate::support::{agreed, answer, outcome, replay, seeded};

pub fn cost_of(
    graph: &Graph,
    starts: &[usize],
    path: Option<Path<usize, usize, u32>>,
) -> Option<u32> {
    let path = path?;
    replay(graph, starts, &path);
    assert_eq!(path.cost(), path.moves().iter().map(|&edge| graph.edges[edge].2).sum::<u32>());
    Some(path.cost())
}

/// The nodes at each distance.
fn layers(distances: &[Option<u32>]) -> Vec<Vec<usize>> {
    let at = |depth| {
        (0..distances.len()).filter(|&node| distances[node] == Some(depth)).collect::<Vec<_>>()
    };
    (0..).map(at).take_while(|layer| !layer.is_empty()).collect()
}

/// Admissible, and with its uneven share of the truth far from consistent.
pub fn shaky_estimate(graph: &Graph, shares: u64) -> impl Fn(&usize) -> u32 + Copy + use<> {
    let exact = graph.reversed().costs_from(&graph.goals);
    let estimates = Vec::from_iter(
        (0..graph.nodes).map(|node| exact[node].unwrap_or(999) * (shares >> node & 3) as u32 / 3),
    );
    listed_estimate(&estimates)
}

/// The estimates of up to 40 nodes. Every list gives the same type, so the tests share their copies of a search.
pub fn listed_estimate(estimates: &[u32]) -> impl Fn(&usize) -> u32 + Copy + use<> {
    let mut all = [0; 40];
    all[..estimates.len()].copy_from_slice(estimates);
    move |&node| all[node]
}

/// A dense strategy for up to 40 nodes, whose index cannot be undone.
fn by_number() -> Numbered<usize> {
    Bitset::by(40, |&node| node as u64)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bfs_finds_one_shortest_path_however_it_is_run((graph, starts) in graphs(40), quota in 1..5u64) {
        let (starts, by_number) = (|| starts.clone(), by_number());
        let path = agreed(each!(strategy in [Hashed, Hashed::by_key(|node: &usize| node.to_string()), by_number, graph.dense()] => {
            let search = || Bfs::new(&graph).visited(strategy.clone());
            let mut run = search().begin(starts()).unwrap();
            let stepped = loop {
                let before = run.stats().expanded;
                match run.step(quota).unwrap() {
                    Poll::Ready(report) => break answer(Ok(report)),
                    Poll::Pending => prop_assert_eq!(run.stats().expanded, before + quota),
                }
            };
            prop_assert_eq!(answer(search().distance_any(starts())), stepped.as_ref().map(Path::cost));
            agreed([stepped, answer(search().solve_any(starts())), answer(search().threads(3).solve_any(starts()))])
        }));
        let length = path.map(|path| replay(&graph, &starts(), &path) as u32);
        prop_assert_eq!(length, graph.unweighted().best_cost(&starts()));
    }

    #[test]
    fn bidirectional_search_finds_a_shortest_path((graph, starts) in graphs(40)) {
        let path = agreed(each!(strategy in [Hashed, graph.dense()] => answer(Bidirectional::new(&graph).visited(strategy).solve_any(starts.clone()))));
        prop_assert_eq!(path.map(|path| replay(&graph, &starts, &path) as u32), graph.unweighted().best_cost(&starts));
    }

    #[test]
    fn a_limit_stops_bfs_exactly_when_it_is_passed((graph, starts) in graphs(30), limit in 0..8u32) {
        let depths = graph.unweighted().costs_from(&starts);
        let expected = match graph.unweighted().best_cost(&starts) {
            Some(moves) if moves <= limit => Outcome::Found(moves.into()),
            _ if depths.contains(&Some(limit + 1)) => Outcome::Stopped(Stop::Depth),
            _ => Outcome::Unreachable,
        };
        let search = |limits| Bfs::new(&graph).limits(limits).distance_any(starts.clone()).unwrap();
        prop_assert_eq!(search(Limits::new().depth(limit.into())).outcome, expected);
        let by_cost = Dijkstra::new(UnitCost(&graph)).limits(Limits::new().depth(limit.into())).solve_any(starts.clone());
        prop_assert_eq!(outcome(by_cost).map(|path| path.len() as u64), expected);
        let free = search(Limits::new());
        prop_assert_eq!(search(Limits::new().states(free.stats.stored)).outcome, free.outcome);
        if let Some(fewer) = free.stats.stored.checked_sub(1) {
            let stopped = search(Limits::new().states(fewer));
            prop_assert_eq!((stopped.outcome, stopped.stats.stored), (Outcome::Stopped(Stop::States), fewer));
        }
    }

    #[test]
    fn a_census_gives_each_layer((graph, starts) in graphs(40), threads in 1..4usize, limit in 0..6usize) {
        let (expected, by_number) = (layers(&graph.unweighted().costs_from(&starts)), by_number());
        each!(strategy in [Hashed, by_number, by_number.with_inverse(|index| index as usize), graph.dense(), graph.bitmaps()] => {
            let census = || Census::new(&graph).visited(strategy.clone()).threads(threads);
            let (mut space, mut found) = (census().begin(starts.clone()).unwrap(), Vec::new());
            while let Some(layer) = space.next_layer().unwrap() {
                prop_assert_eq!((layer.depth(), layer.size()), (found.len() as u64, expected[found.len()].len() as u64));
                found.push(layer.collect::<Vec<_>>());
            }
            prop_assert!(space.is_complete());
            prop_assert_eq!(space.farthest().collect::<Vec<_>>(), found.last().cloned().unwrap_or_default());
            let stopped = census().limits(Limits::new().depth(limit as u64)).run(starts.clone()).unwrap();
            prop_assert_eq!(stopped.stop(), (expected.len() > limit + 1).then_some(Stop::Depth));
            prop_assert_eq!(stopped.counts(), &space.counts()[..expected.len().min(limit + 1)]);
            prop_assert_eq!(stopped.farthest().collect::<Vec<_>>(), found.get(limit).or(found.last()).cloned().unwrap_or_default());
            found.iter_mut().for_each(|layer| layer.sort_unstable());
            prop_assert_eq!(&found, &expected);
        });
    }

    #[test]
    fn a_table_knows_every_distance((graph, _) in graphs(40), threads in 1..4usize, is_compact: bool) {
        let expected = graph.unweighted().reversed().costs_from(&graph.goals);
        let mut is_dense = false;
        each!(strategy in [Hashed, by_number(), graph.dense(), graph.bitmaps()] => {
            let builder = Distances::new(&graph).visited(strategy).threads(threads);
            let table = if is_compact { builder.compact() } else { builder }.build();
            let may_be_compact = std::mem::replace(&mut is_dense, true) && graph.is_reversible;
            prop_assert_eq!(table.is_ok(), !is_compact || may_be_compact);
            for (table, node) in table.iter().flat_map(|table| (0..graph.nodes).map(move |node| (table, node))) {
                let path = answer(Bfs::new(&graph).solve(node));
                prop_assert_eq!(table.distance(&node)?, expected[node].map(u64::from));
                prop_assert_eq!(table.best_move(&node)?, path.as_ref().and_then(|path| path.moves().first().copied()));
                prop_assert_eq!(table.path(&node)?, path);
            }
        });
    }

    #[test]
    fn searches_by_cost_find_the_least((graph, starts) in graphs(40), shares: u64) {
        let (best, estimate) = (graph.best_cost(&starts), shaky_estimate(&graph, shares));
        let paths = agreed(each!(strategy in [Hashed, graph.dense()] => {
            let map = Dijkstra::new(&graph).visited(strategy.clone()).costs(starts.clone())?;
            for (node, cost) in graph.costs_from(&starts).into_iter().enumerate() {
                prop_assert_eq!((map.cost(&node), map.path(&node)?.map(|path| (path.cost(), *path.end()))), (cost, cost.map(|cost| (cost, node))));
            }
            let guided = AStar::new(&graph).heuristic_fn(estimate).visited(strategy.clone()).solve_any(starts.clone());
            [answer(Dijkstra::new(&graph).visited(strategy).solve_any(starts.clone())), answer(guided)]
        }));
        prop_assert_eq!(paths.map(|path| cost_of(&graph, &starts, path)), [best; 2]);

        for &start in &starts {
            let steps = |node: &usize, go: &mut dyn FnMut(usize, usize, u32)| {
                graph.successors(node, |edge, to| go(edge, to, graph.edges[edge].2));
            };
            let is_goal = |node: &usize| graph.is_goal(node);
            let paths = [dijkstra(start, steps, is_goal)?, astar(start, steps, estimate, is_goal)?];
            prop_assert_eq!(paths.map(|path| cost_of(&graph, &[start], path)), [graph.best_cost(&[start]); 2]);
            // An estimate that is too high gives no best path, but still a true one.
            let rough = astar(start, steps, |node| estimate(node) * 7, is_goal)?;
            prop_assert_eq!(cost_of(&graph, &[start], rough).is_some(), graph.best_cost(&[start]).is_some());
            prop_assert_eq!(bfs(start, |node, go| graph.successors(node, go), is_goal)?, answer(Bfs::new(&graph).solve(start)));
        }

        // With fewer than 100 moves, such a pair is ordered as 100 times its first part plus its second.
        let edges = graph.edges.iter().map(|&(from, to, cost)| (from, to, (cost, 1u8))).collect();
        let pairs = Graph { edges, nodes: graph.nodes, goals: graph.goals.clone(), is_reversible: false };
        let path = answer(AStar::new(&pairs).heuristic_fn(|node| (estimate(node), 0)).solve_any(starts.clone()));
        let edges = graph.edges.iter().map(|&(from, to, cost)| (from, to, cost * 100 + 1)).collect();
        prop_assert_eq!(path.map(|path| path.cost().0 * 100 + u32::from(path.cost().1)), Graph { edges, ..graph.clone() }.best_cost(&starts));

        let edges = graph.edges.iter().map(|&(from, to, cost)| (from, to, f64::from(cost) / 4.0)).collect();
        let floats = Graph { edges, nodes: graph.nodes, goals: graph.goals.clone(), is_reversible: false };
        let path = answer(AStar::new(floats).heuristic_fn(|node| f64::from(estimate(node)) / 4.0).solve_any(starts));
        prop_assert_eq!(path.map(|path| path.cost() * 4.0), best.map(f64::from));
    }

    #[test]
    fn a_limit_on_cost_admits_exactly_the_paths_within_it((graph, starts) in graphs(9), shares: u64, limit in 0..5u32) {
        let (best, estimate) = (graph.best_cost(&starts), shaky_estimate(&graph, shares));
        let cost = |path: Path<usize, usize, u32>| path.cost();
        let blind = agreed([
            outcome(Dijkstra::new(&graph).max_cost(limit).solve_any(starts.clone())).map(cost),
            outcome(Dijkstra::new(&graph).max_cost(limit).all_paths(starts.clone())).map(|all| all.cost()),
        ]);
        let has_dearer = graph.costs_from(&starts).iter().any(|&cost| cost > Some(limit));
        prop_assert_eq!(blind, match best {
            Some(best) if best <= limit => Outcome::Found(best),
            _ if has_dearer => Outcome::Stopped(Stop::Cost),
            _ => Outcome::Unreachable,
        });
        // These also stop at an estimate, or a cycle, that passes the limit.
        for guided in [
            outcome(AStar::new(&graph).max_cost(limit).heuristic_fn(estimate).solve_any(starts.clone())).map(cost),
            outcome(IdaStar::new(&graph).max_cost(limit).heuristic_fn(estimate).solve_any(starts.clone())).map(cost),
        ] {
            prop_assert!(guided == blind || (blind, guided) == (Outcome::Unreachable, Outcome::Stopped(Stop::Cost)));
        }
    }

    #[test]
    fn a_cost_map_that_is_cut_short_holds_the_cheapest_states((graph, starts) in graphs(40), limit in 0..12u32) {
        let costs = graph.costs_from(&starts);
        each!(strategy in [Hashed, graph.dense()] => {
            let search = || Dijkstra::new(&graph).visited(strategy.clone());
            let within = search().max_cost(limit).costs(starts.clone())?;
            for (node, cost) in costs.iter().enumerate() {
                prop_assert_eq!(within.cost(&node), cost.filter(|&cost| cost <= limit));
            }
            prop_assert_eq!(within.stop(), costs.iter().any(|&cost| cost > Some(limit)).then_some(Stop::Cost));
            let limit = u64::from(limit);
            for limits in [Limits::new().states(limit), Limits::new().depth(limit / 3), Limits::new().memory(limit * 150)] {
                let map = search().limits(limits.clone()).partial_costs(starts.clone())?;
                prop_assert_eq!(search().limits(limits).costs(starts.clone()).err(), map.stop().map(Into::into));
                let dearest = map.iter().map(|(_, cost)| cost).max();
                for (node, &cost) in costs.iter().enumerate() {
                    let listed = map.iter().find(|entry| *entry.0 == node).map(|entry| entry.1);
                    let held = agreed([listed, map.cost(&node), map.path(&node)?.map(|path| path.cost())]);
                    prop_assert!(held == cost || held.is_none() && map.stop().is_some() && cost >= dearest);
                }
            }
        });
    }

    #[test]
    fn the_nearest_state_is_the_cheapest_of_the_least_estimate((graph, starts) in graphs(30), digits: u64) {
        let (graph, estimate) = (Graph { goals: Vec::new(), ..graph }, listed_estimate(&Vec::from_iter((0..30).map(|node| (digits >> (2 * node) & 3) as u32))));
        let search = || AStar::new(&graph).heuristic_fn(estimate);
        prop_assert_eq!(search().solve_any(starts.clone())?.partial, None);
        let report = search().or_nearest().solve_any(starts.clone())?;
        prop_assert_eq!(report.outcome, Outcome::Unreachable);
        let reached = graph.costs_from(&starts).into_iter().enumerate().filter_map(|(node, cost)| Some((estimate(&node), cost?)));
        let path = report.partial.map(|partial| partial.path);
        prop_assert_eq!(path.as_ref().map(|path| (estimate(path.end()), path.cost())), reached.min());
        cost_of(&Graph { goals: (0..graph.nodes).collect(), ..graph.clone() }, &starts, path);
    }

    #[test]
    fn the_nearest_state_within_a_cost_may_lie_beyond_the_bound((graph, starts) in graphs(30), shares: u64, most in 0..20u32) {
        let estimate = shaky_estimate(&graph, shares);
        let report = AStar::new(&graph).heuristic_fn(estimate).max_cost(most).or_nearest().solve_any(starts.clone())?;
        let best = graph.best_cost(&starts);
        let Some(state_space_search::Partial { path, lower_bound, .. }) = report.partial else {
            prop_assert_eq!(report.into_result()?.map(|path| path.cost()), best.filter(|&best| best <= most));
            return Ok(());
        };
        let within = graph.costs_from(&starts).into_iter().enumerate().filter_map(|(node, cost)| Some((estimate(&node), cost.filter(|&cost| cost <= most)?)));
        prop_assert_eq!(Some((estimate(path.end()), path.cost())), within.min());
        prop_assert!(best.is_none_or(|best| most < lower_bound && lower_bound <= best && report.outcome == Outcome::Stopped(Stop::Cost)));
    }

    #[test]
    fn a_stopped_astar_gives_a_true_bound((graph, starts) in graphs(40), shares: u64, states in 1..12u64) {
        let search = AStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares));
        let report = search.limits(Limits::new().states(states)).solve_any(starts.clone())?;
        prop_assert_eq!(report.partial.is_some(), matches!(report.outcome, Outcome::Stopped(_)));
        if let Some(partial) = report.partial {
            prop_assert!(graph.best_cost(&starts).is_none_or(|best| partial.lower_bound <= best));
            replay(&Graph { goals: vec![*partial.path.end()], ..graph.clone() }, &starts, &partial.path);
        }
    }

    #[test]
    fn all_best_paths_are_those_of_an_exhaustive_listing((graph, mut starts) in graphs(8), shares: u64) {
        starts.sort_unstable();
        starts.dedup();
        let best = graph.best_cost(&starts);
        let from = |&start: &usize| graph.simple_paths(start, &[]).into_iter().filter(|path| Some(path.1) == best).map(move |path| (start, path.0));
        let expected: Vec<_> = starts.iter().flat_map(from).collect();
        let listed = |path: Path<usize, usize, u32>| (*path.start(), path.into_moves());
        for estimate in [shaky_estimate(&graph, shares), shaky_estimate(&graph, 0)] {
            let first = answer(IdaStar::new(&graph).heuristic_fn(estimate).solve_any(starts.clone()));
            prop_assert_eq!(cost_of(&graph, &starts, first.clone()), best);
            prop_assert_eq!(first.map(listed), expected.first().cloned());
        }
        each!(strategy in [Hashed, graph.dense()] => {
            let all = answer(Dijkstra::new(&graph).visited(strategy.clone()).all_paths(starts.clone()));
            let guided = answer(AStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)).visited(strategy).all_paths(starts.clone()));
            prop_assert_eq!(&guided.iter().flat_map(|all| all.paths()).map(listed).collect::<Vec<_>>(), &expected);
            prop_assert_eq!(guided.map(|all| (all.count(), all.states().count())), all.as_ref().map(|all| (all.count(), all.states().count())));
            prop_assert_eq!(all.as_ref().map(|all| all.cost()), best);
            prop_assert_eq!(&all.iter().flat_map(|all| all.paths()).map(listed).collect::<Vec<_>>(), &expected);
            if let Some((all, Ok(count))) = all.as_ref().map(|all| (all, all.count())) {
                prop_assert_eq!(count, expected.len() as u128);
                for node in 0..graph.nodes {
                    let is_used = expected.iter().any(|(start, edges)| *start == node || edges.iter().any(|&edge| graph.edges[edge].1 == node));
                    prop_assert_eq!([all.contains(&node), all.states().any(|&other| other == node)], [is_used; 2]);
                }
            }
            let has_free_edges = graph.edges.iter().filter(|edge| edge.2 == 0).count() > 1;
            prop_assert!(has_free_edges || all.is_none_or(|all| all.count().is_ok()));
        });
    }
}
