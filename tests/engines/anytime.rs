//! Weighted and anytime A*.

use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::oracles::{cost_of, shaky_estimate};
use crate::support::boxed::Estimate;
use crate::support::graph::{Graph, Scrambled, graphs};
use crate::support::{agreed, answer, outcome, seeded};

/// Checks that a path replays and that its bound is true, and returns its cost.
pub fn checked(graph: &Graph, starts: &[usize], found: &Approximation<usize, usize, u32>) -> u32 {
    let (cost, best) = (
        cost_of(graph, starts, Some(found.path.clone())).unwrap(),
        graph.best_cost(starts).unwrap(),
    );
    assert!(
        found.lower_bound <= best && (!found.is_optimal() || cost == best),
        "{found:?}, best {best}"
    );
    cost
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_factor_bounds_the_cost((graph, starts) in graphs(40), shares: u64, factor in prop_oneof![Just(1.0), 1.0..6.0, Just(f64::INFINITY)]) {
        let found = agreed(each!(strategy in [Hashed, graph.dense()] => {
            let search = AnytimeAStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)).visited(strategy);
            answer(search.factor(factor).solve_any(starts.clone()))
        }));
        prop_assert_eq!(found.is_some(), graph.best_cost(&starts).is_some());
        if let Some(found) = found {
            prop_assert!(f64::from(checked(&graph, &starts, &found)) / factor <= f64::from(found.lower_bound));
        }
    }

    #[test]
    fn costs_fall_to_the_optimum((graph, starts) in graphs(40), shares: u64, quota in 1..4u64) {
        let (search, mut told) = (|| AnytimeAStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)), Vec::new());
        let whole = search().on_path(|found| told.push((checked(&graph, &starts, found), found.lower_bound))).solve_any(starts.clone())?;
        prop_assert!(told.is_sorted_by(|a, b| a.0 > b.0 && a.1 <= b.1));
        let last = answer(Ok(whole.clone())).map(|found| (checked(&graph, &starts, &found), found.is_optimal()));
        prop_assert_eq!(last, graph.best_cost(&starts).map(|best| (best, true)));
        prop_assert_eq!(told.last().map(|last| last.0), graph.best_cost(&starts));

        let mut run = search().begin(starts.clone())?;
        while run.step(quota)?.is_pending() {
            prop_assert!(run.best()?.is_none_or(|found| told.contains(&(found.path.cost(), found.lower_bound))));
        }
        prop_assert_eq!(run.step(0)?, Poll::Ready(whole));
    }

    #[test]
    fn the_bound_is_true_wherever_a_limit_falls((graph, starts) in graphs(40), shares: u64, limit in 0..30u32) {
        let (search, best) = (|| AnytimeAStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)), graph.best_cost(&starts));
        let most = u64::from(limit);
        for limits in [Limits::new().states(most), Limits::new().depth(most / 6), Limits::new().memory(most * 150)] {
            let report = search().limits(limits).solve_any(starts.clone())?;
            prop_assert!(report.partial.is_none_or(|partial| best.is_none_or(|best| partial.lower_bound <= best)));
            prop_assert!(report.outcome.map(|found| checked(&graph, &starts, &found)) != Outcome::Unreachable || best.is_none());
        }
        prop_assert_eq!(
            outcome(search().max_cost(limit).solve_any(starts.clone())).map(|found| found.path.cost()),
            outcome(AStar::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)).max_cost(limit).solve_any(starts.clone())).map(|path| path.cost())
        );
    }
}

/// Here states that tie are expanded together, and a goal may come among them.
#[test]
fn a_large_search_ends_at_the_optimum() {
    let graph = Scrambled { nodes: 1 << 16, degree: 3, seed: 11 };
    let found = answer(AnytimeAStar::new(&graph.boxed()).solve(0)).unwrap();
    assert_eq!((Some(found.path.cost()), found.is_optimal()), (graph.best_cost(), true));
}

#[test]
fn a_factor_below_one_is_an_error() {
    let line = Scrambled { nodes: 2, degree: 1, seed: 0 }.boxed();
    let solve = |factor| AnytimeAStar::new(&line).factor(factor).solve(0).unwrap_err();
    assert_eq!(solve(0.9).to_string(), "the factor is 0.9; it must be 1 or more");
    assert_eq!(solve(f64::NAN).kind(), ErrorKind::InvalidInput);
}

#[test]
fn narrow_costs_and_floats_are_weighted_too() {
    // The direct move looks better by the estimate, and is dearer.
    fn costs<C: Cost>(direct: C, leg: C) -> [C; 2] {
        let graph = Graph::new(&[(0, 2, direct), (0, 1, leg), (1, 2, leg), (1, 3, direct)], 2);
        let search = || {
            AnytimeAStar::new(&graph).heuristic_fn(|&node| if node == 1 { leg } else { C::ZERO })
        };
        [search().factor(1e9), search()]
            .map(|mut search| answer(search.solve(0)).unwrap().path.cost())
    }
    assert_eq!(costs(250u8, 100), [250, 200]);
    assert_eq!(costs(2.5f32, 1.0), [2.5, 2.0]);
    let seconds = std::time::Duration::from_secs;
    assert_eq!(costs(seconds(5), seconds(2)), [seconds(5), seconds(4)]);
}

/// The graph with its edges both ways, which skips the way back. A move is the node that it leaves,
/// and its cost.
fn two_way(
    edges: &[(usize, usize, u32)],
    goal: usize,
) -> impl Weighted<State = usize, Move = (usize, u32), Cost = u32> {
    let around = |&node: &usize| {
        let both = edges.iter().flat_map(|&(a, b, cost)| [(a, b, cost), (b, a, cost)]);
        both.filter(move |edge| edge.0 == node).map(|(from, to, cost)| ((from, cost), to))
    };
    FnProblem::new(
        move |node, go| around(node).for_each(|(step, to)| go(step, to)),
        move |&node| node == goal,
    )
    .with_successors_after(move |node, last, go| {
        around(node).filter(|next| next.1 != last.0).for_each(|(step, to)| go(step, to))
    })
    .weighted(|_, step, _| step.1)
}

#[test]
fn a_way_that_has_been_replaced_neither_prunes_nor_counts_for_the_depth() {
    let graph = two_way(&[(0, 1, 8), (1, 2, 1), (0, 3, 5), (3, 2, 1), (1, 4, 3)], 4);
    let found = answer(
        AnytimeAStar::new(graph)
            .heuristic(Estimate::new(|&node: &usize| Some([5, 0, 1, 0, 0][node])))
            .solve(0),
    );
    assert_eq!(found.unwrap().path.cost(), 10);

    let graph = two_way(&[(0, 1, 12), (1, 3, 12), (0, 2, 5), (2, 1, 6), (2, 3, 21)], 3);
    let search = AnytimeAStar::new(graph)
        .heuristic(Estimate::new(|&node: &usize| Some([1, 12, 12, 0][node])));
    let outcome =
        outcome(search.limits(Limits::new().depth(2)).solve(0)).map(|found| found.path.len());
    assert!(matches!(outcome, Outcome::Found(2) | Outcome::Stopped(Stop::Depth)), "{outcome:?}");
}
