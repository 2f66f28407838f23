//! Float costs give the cheapest path, however long it is and whatever their magnitudes.

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::{Boxed, Estimate};
use crate::support::graph::{Graph, graphs};
use crate::support::{agreed, answer, seeded};

/// A problem on numbered states, in which a move is its cost.
type Priced<'a, C> = Boxed<'a, u64, C, C>;

fn priced<'a, C: Cost + Sync>(
    edges: impl Fn(u64, &mut dyn FnMut(C, u64)) + Sync + 'a,
    goal: u64,
) -> Priced<'a, C> {
    Boxed::new(move |&node, go| edges(node, go), move |&node| node == goal)
        .weighted(|_, &cost, _| cost)
}

fn of_graph<'a, C: Cost + Sync>(
    graph: &'a Graph,
    cost: impl Fn(u32) -> C + Sync + 'a,
) -> Priced<'a, C> {
    let edges = move |&node: &u64, go: &mut dyn FnMut(C, u64)| {
        graph.successors(&(node as usize), |edge, to| go(cost(graph.edges[edge].2), to as u64));
    };
    Boxed::new(edges, |&node| graph.is_goal(&(node as usize))).weighted(|_, &cost, _| cost)
}

/// The costs that the searches which store their states give from state 0, Dijkstra's first.
fn stored_costs<C: Cost>(
    problem: &Priced<'_, C>,
    estimate: &Estimate<'_, u64, C>,
) -> Vec<Option<C>> {
    let steps = |node: &u64, go: &mut dyn FnMut((), u64, C)| {
        problem.successors(node, |cost, to| go((), to, cost))
    };
    let is_goal = |node: &u64| problem.is_goal(node);
    let guess = |node: &u64| Heuristic::<_, (), C>::evaluate(estimate, node).unwrap();
    let proved =
        |found: Approximation<_, _, C>| found.is_optimal().then(|| found.path.cost()).unwrap();
    vec![
        answer(Dijkstra::new(problem).solve(0)).map(|path| path.cost()),
        dijkstra(0, steps, is_goal).unwrap().map(|path| path.cost()),
        astar(0, steps, guess, is_goal).unwrap().map(|path| path.cost()),
        answer(AStar::new(problem).heuristic(estimate).solve(0)).map(|path| path.cost()),
        answer(AStar::new(problem).heuristic(estimate).all_paths([0])).map(|all| all.cost()),
        answer(AnytimeAStar::new(problem).heuristic(estimate).solve(0)).map(proved),
        answer(Beam::new(problem).heuristic(estimate).solve(0)).map(proved),
    ]
}

fn zero<'a, C: Cost>() -> Estimate<'a, u64, C> {
    Estimate::new(|_| Some(C::ZERO))
}

fn best_paths<C: Cost>(problem: &Priced<'_, C>) -> Option<Result<u128>> {
    answer(Dijkstra::new(problem).all_paths([0])).map(|all| all.count())
}

/// A toll, and then stages that each have these moves.
fn stages<'a, C: Cost + Sync + 'a>(toll: C, count: u64, moves: [C; 2]) -> Priced<'a, C> {
    let edges = move |node, go: &mut dyn FnMut(C, u64)| match node {
        0 => go(toll, 1),
        _ => moves.into_iter().for_each(|cost| go(cost, node + 1)),
    };
    priced(edges, count + 1)
}

#[test]
fn whole_numbers_that_differ_by_one_do_not_tie() {
    let edges = [(0, 2, 3_000_002f32), (0, 1, 2_999_999.0), (1, 2, 1.0)];
    let triangle = priced(
        |node, go| edges.iter().filter(|edge| edge.0 == node).for_each(|edge| go(edge.2, edge.1)),
        2,
    );
    assert_eq!(agreed(stored_costs(&triangle, &zero())), Some(3_000_000.0));
    assert_eq!(answer(IdaStar::new(&triangle).solve(0)).unwrap().cost(), 3_000_000.0);
    assert_eq!(
        Dijkstra::new(&triangle).max_cost(2_999_999.0).solve(0).unwrap().outcome,
        Outcome::Stopped(Stop::Cost)
    );

    let detours = priced(
        |node, go| match node {
            0 => go(3_000_000f32, 2),
            _ if node % 2 == 0 => {
                [(4.0, node + 2), (1.0, node + 1)].into_iter().for_each(|(cost, to)| go(cost, to))
            }
            _ => go(1.0, node + 1),
        },
        202,
    );
    assert_eq!(agreed(stored_costs(&detours, &zero())), Some(3_000_200.0));
    assert_eq!(best_paths(&detours), Some(Ok(1)));

    let tolled = stages(1e13, 1000, [9.0, 1.0]);
    assert_eq!(
        (agreed(stored_costs(&tolled, &zero())), best_paths(&tolled)),
        (Some(1e13 + 1000.0), Some(Ok(1)))
    );
}

#[test]
fn small_differences_do_not_add_up_along_a_long_path() {
    let long = stages(0f32, 100_000, [1.025, 1.0]);
    assert_eq!(
        (agreed(stored_costs(&long, &zero())), best_paths(&long)),
        (Some(100_000.0), Some(Ok(1)))
    );
}

#[test]
fn a_subnormal_cost_is_more_than_none() {
    let forks = Boxed::new(
        |_, go| [(0.0, 1), (1e-321, 2)].into_iter().for_each(|(cost, to)| go(cost, to)),
        |&node| node > 0,
    );
    let forks: Priced<'_, f64> = forks.weighted(|_, &cost, _| cost);
    assert_eq!(agreed(stored_costs(&forks, &zero())), Some(0.0));
    assert_eq!(answer(IdaStar::new(&forks).solve(0)).unwrap().cost(), 0.0);
}

/// Each stage has a detour that saves less than the tolerance of the whole path, and an estimate that hides it
/// until the end of the stage has been expanded.
#[test]
fn reopening_loses_one_tolerance_and_not_one_a_stage() {
    const STAGES: u64 = 12;
    let (toll, saving) = (f64::from(1 << 30), 1.0 / f64::from(1 << 11));
    let edges = |node, go: &mut dyn FnMut(f64, u64)| match node {
        0 => go(toll, 2),
        _ if node % 2 == 0 => {
            [(2.0, node + 2), (1.0, node + 1)].into_iter().for_each(|(cost, to)| go(cost, to))
        }
        _ => go(1.0 - saving, node + 1),
    };
    let last = 2 * STAGES + 2;
    let problem = priced(
        |node, go| if node == last { go(100.0, node + 1) } else { edges(node, go) },
        last + 1,
    );
    let hiding = Estimate::new(|&node| Some(if node % 2 == 1 && node < last { 1.5 } else { 0.0 }));
    let (least, costs) =
        (toll + STAGES as f64 * (2.0 - saving) + 100.0, stored_costs(&problem, &hiding));
    let tolerance = least / 2f64.powi(38);
    assert!(tolerance < STAGES as f64 * saving);
    assert_eq!(costs[0], Some(least));
    assert!(
        costs.iter().all(|cost| (least..=least + tolerance).contains(&cost.unwrap())),
        "{costs:?}"
    );
}

#[test]
fn paths_across_an_octile_grid_are_all_counted_in_f32_too() {
    let edges = |node: u64, go: &mut dyn FnMut(f32, u64)| {
        go(1.0, node + 1);
        go(std::f32::consts::SQRT_2, node + 1001);
    };
    // C(20, 10) and C(40, 20).
    let counts = [10_020, 20_040].map(|goal| best_paths(&priced(edges, goal)).unwrap().unwrap());
    assert_eq!(counts, [184_756, 137_846_528_820]);
}

/// Relaxes every edge in the type of the costs until nothing changes. Rounding never makes a greater sum the
/// smaller, so this gives what the textbook's Dijkstra does.
fn least_sum(graph: &Graph, cost: impl Fn(u32) -> f32) -> Option<f32> {
    let mut sums = vec![f32::INFINITY; graph.nodes];
    sums[0] = 0.0;
    for &(from, to, digits) in graph.edges.iter().cycle().take(graph.nodes * graph.edges.len()) {
        sums[to] = sums[to].min(sums[from] + cost(digits));
    }
    graph.goals.iter().map(|&goal| sums[goal]).filter(|sum| sum.is_finite()).reduce(f32::min)
}

proptest! {
    #![proptest_config(seeded())]

    /// The magnitudes are mixed, and costs of one magnitude differ in their last bits.
    #[test]
    fn dijkstra_is_exact_and_the_others_are_within_the_tolerance((graph, _) in graphs(12), base in 0..3usize) {
        let cost = |digits: u32| [0.1, 1.7, 3.1e4][(digits as usize / 7 + base) % 3] * (1.0 + (digits % 7) as f32 * f32::EPSILON);
        let (problem, least) = (of_graph(&graph, cost), least_sum(&graph, cost));
        let mut costs = stored_costs(&problem, &zero());
        prop_assert_eq!(&costs[..2], [least; 2]);
        if let Some(all) = answer(Dijkstra::new(&problem).all_paths([0])) {
            costs.extend(all.paths().take(20).map(|path| Some(path.moves().iter().sum())));
        }
        for found in costs {
            prop_assert_eq!(found.is_some(), least.is_some());
            prop_assert!(found >= least && found <= least.map(|least| least * (1.0 + 1.0 / 262_144.0)));
        }
    }

    /// A toll on the first move takes the sums to where a float has no fraction left.
    #[test]
    fn whole_floats_give_the_answers_of_integers((mut graph, _) in graphs(8), toll in 1_000_000..16_000_000u32, shares: u64) {
        graph.edges.retain(|edge| edge.1 != 0);
        graph.edges.iter_mut().filter(|edge| edge.0 == 0).for_each(|edge| edge.2 += toll);
        let (whole, float) = (of_graph(&graph, |cost| cost), of_graph(&graph, |cost| cost as f32));
        let remaining = graph.reversed().costs_from(&graph.goals);
        let estimate = Estimate::new(|&node| Some((remaining[node as usize].unwrap_or(0) * (shares >> node & 1) as u32) as f32));
        let best = graph.best_cost(&[0]).map(|cost| cost as f32);
        prop_assert_eq!(agreed(stored_costs(&float, &estimate)), best);
        prop_assert_eq!(answer(IdaStar::new(&float).heuristic(&estimate).solve(0)).map(|path| path.cost()), best);
        prop_assert_eq!(best_paths(&float), best_paths(&whole));
    }

    #[test]
    fn keys_keep_the_order_and_tie_only_within_rounding(bits in 0..f32::MAX.to_bits() - 40, steps in 1..40u32) {
        let (low, high) = (f32::from_bits(bits), f32::from_bits(bits + steps));
        prop_assert!(low.sort_key() < high.sort_key() && low.tie_key() <= high.tie_key());
        prop_assert!(low.tie_key() < high.tie_key() || !low.is_below(high));
    }
}
