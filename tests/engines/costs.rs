//! Costs that go wrong elsewhere.

use std::f64::consts::SQRT_2;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use state_space_search::heuristic::{FnHeuristic, Max, Sum};
use state_space_search::*;

use crate::oracles::listed_estimate;
use crate::support::boxed::{Boxed, Estimate};
use crate::support::graph::{Chain, Graph};
use crate::support::{agreed, answer};

/// The cheapest path from node 0, on which all searches by cost must agree.
fn cheapest<C: Cost>(
    edges: &[(usize, usize, C)],
    goal: usize,
) -> Result<Option<(C, Vec<usize>)>, ErrorKind> {
    let graph = Graph::new(edges, goal);
    let paths = [
        Dijkstra::new(&graph).solve(0).map(|report| answer(Ok(report))),
        AStar::new(&graph).solve(0).map(|report| answer(Ok(report))),
        IdaStar::new(&graph).solve(0).map(|report| answer(Ok(report))),
        Dijkstra::new(&graph)
            .all_paths([0])
            .map(|report| answer(Ok(report)).and_then(|all| all.paths().next())),
        dijkstra(
            0,
            |node, go| graph.successors(node, |edge, to| go(edge, to, edges[edge].2)),
            |&node| node == goal,
        ),
    ];
    agreed(paths.map(|path| {
        path.map(|path| path.map(|path| (path.cost(), path.into_moves())))
            .map_err(|error| error.kind())
    }))
}

fn endless() -> Estimate<'static, usize, f64> {
    Estimate::new(|_| Some(f64::INFINITY))
}

#[test]
fn a_sum_never_wraps() {
    assert_eq!(cheapest(&[(0, 1, 200u8), (1, 2, 100), (0, 2, 250)], 2), Ok(Some((250, vec![2]))));
    assert_eq!(cheapest(&[(0, 1, 200u8), (1, 2, 100)], 2), Err(ErrorKind::Overflow));
    assert_eq!(cheapest(&[(0, 1, f64::MAX), (1, 2, f64::MAX)], 2), Err(ErrorKind::Overflow));
    assert_eq!(cheapest(&[(0, 1, u128::MAX - 1), (1, 2, 1)], 2), Ok(Some((u128::MAX, vec![0, 1]))));
    assert_eq!(cheapest(&[(0, 1, u64::MAX - 1), (1, 2, 1)], 2), Ok(Some((u64::MAX, vec![0, 1]))));
    // The only sum that overflows leads back to the start, so nothing was missed.
    assert_eq!(cheapest(&[(0, 1, 200u8), (1, 0, 200)], 2), Ok(None));
    let error =
        Dijkstra::new(&Graph::new(&[(0, 1, 200u8), (1, 2, 100)], 2)).costs([0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overflow);
}

#[test]
fn negative_and_nan_values_are_errors() {
    assert_eq!(cheapest(&[(0, 1, -1)], 1), Err(ErrorKind::InvalidProblem));
    assert_eq!(cheapest(&[(0, 1, f32::NAN)], 1), Err(ErrorKind::InvalidProblem));
    let graph = Graph::new(&[(0, 1, 1.0)], 1);
    for bad in [-1.0, f64::NAN] {
        let (bad, good) = (FnHeuristic(move |_: &usize| bad), FnHeuristic(|_: &usize| 0.0));
        assert_eq!(
            AStar::new(&graph).heuristic(Max(good, bad)).solve(0).unwrap_err().kind(),
            ErrorKind::InvalidProblem
        );
        assert_eq!(
            IdaStar::new(&graph).heuristic(Sum(bad, good)).solve(0).unwrap_err().kind(),
            ErrorKind::InvalidProblem
        );
        for at in [0, 1] {
            let estimate = |&n: &usize| if n == at { bad.0(&n) } else { 0.0 };
            let error = astar(0, |_, go| go((), 1, 1.0), estimate, |&n| n == 1).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidProblem);
        }
    }
    assert_eq!(answer(AStar::new(&graph).heuristic(&endless()).solve(0)), None);
}

#[test]
fn the_cheaper_of_two_moves_is_named() {
    assert_eq!(cheapest(&[(0, 1, 5), (0, 1, 1)], 1), Ok(Some((1, vec![1]))));
}

#[test]
fn a_goal_counts_when_it_is_expanded() {
    assert_eq!(cheapest(&[(0, 2, 1000), (0, 1, 100), (1, 2, 100)], 2), Ok(Some((200, vec![1, 2]))));
}

#[test]
fn an_inconsistent_heuristic_reopens_states() {
    let graph = Graph::new(&[(0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 2, 8), (0, 3, 10)], 3);
    let estimate = listed_estimate(&[9, 6, 0, 0]);
    assert_eq!(answer(AStar::new(&graph).heuristic_fn(estimate).solve(0)).unwrap().cost(), 9);
    assert_eq!(answer(IdaStar::new(&graph).heuristic_fn(estimate).solve(0)).unwrap().cost(), 9);
}

#[test]
fn a_loop_of_no_cost_ends() {
    let graph =
        Graph::new(&[(0, 1, 1u32), (1, 2, 0), (2, 1, 0), (1, 1, 0), (2, 3, 1), (1, 3, 1)], 3);
    let all = answer(Dijkstra::new(&graph).all_paths([0])).unwrap();
    assert_eq!(all.paths().map(Path::into_moves).collect::<Vec<_>>(), [vec![0, 1, 4], vec![0, 5]]);
    assert_eq!(all.states().count(), 4);
    assert!(all.count().unwrap_err().to_string().contains("infinitely many"));
}

/// The loop comes only after so many visits that IDA* has stopped looking for loops.
#[test]
fn ida_star_gets_past_a_late_loop_of_no_cost() {
    let steps = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
        if n == (1 << 18) - 2 {
            go(0, n);
        }
        (0..2).for_each(|bit| go(1, 2 * n + bit));
    };
    let tree = &Boxed::new(steps, |&n| n == (1 << 19) - 4).weighted(|_, &cost, _| cost as u32);
    assert_eq!(
        answer(IdaStar::new(tree).solve(1)).map(|path| (path.cost(), path.len())),
        Some((18, 18))
    );
}

#[test]
fn paths_across_an_open_grid_are_counted_at_once() {
    let count = |side: i32| {
        let steps = |&(x, y): &(i32, i32), go: &mut dyn FnMut((), (i32, i32))| {
            let cells = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            cells
                .into_iter()
                .filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < side)
                .for_each(|cell| go((), cell));
        };
        let all = answer(
            Bfs::new(FnProblem::new(steps, |&cell| cell == (side - 1, side - 1)))
                .all_paths([(0, 0)]),
        )
        .unwrap();
        assert_eq!((all.states().count() as i32, all.paths().take(5).count()), (side * side, 5));
        all.count().map_err(|error| error.kind())
    };
    assert_eq!(count(20), Ok(35_345_263_800));
    // C(68, 34), which is beyond a u64.
    assert_eq!(count(35), Ok(28_453_041_475_240_576_740));
    assert_eq!(count(70), Err(ErrorKind::Overflow));
}

#[test]
fn a_goal_that_is_called_a_dead_end_is_an_error() {
    let graph = Graph::new(&[(0, 1, 1.0)], 1);
    let never = |_: &usize| f64::INFINITY;
    let errors = [
        AStar::new(&graph).heuristic(&endless()).solve(1).unwrap_err(),
        IdaStar::new(&graph).heuristic_fn(never).solve(1).unwrap_err(),
        astar(1, |_, _: &mut dyn FnMut((), _, _)| {}, never, |_| true).unwrap_err(),
    ];
    assert_eq!(agreed(errors).kind(), ErrorKind::InvalidProblem);
}

#[test]
fn a_move_of_infinite_cost_is_a_wall() {
    assert_eq!(cheapest(&[(0, 1, f64::INFINITY)], 1), Ok(None));
    assert_eq!(cheapest(&[(0, 1, f32::INFINITY), (0, 1, 3.0)], 1), Ok(Some((3.0, vec![1]))));
}

type Cell = (i32, i32);

/// An open square with diagonal steps. A move is its cost.
fn open_square(side: i32, goal: Cell) -> impl Weighted<State = Cell, Move = f64, Cost = f64> {
    let steps = move |&(x, y): &Cell, go: &mut dyn FnMut(f64, Cell)| {
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)] {
            if (0..side).contains(&(x + dx)) && (0..side).contains(&(y + dy)) {
                go(if dx * dy == 0 { 1.0 } else { SQRT_2 }, (x + dx, y + dy));
            }
        }
    };
    FnProblem::new(steps, move |&cell| cell == goal).weighted(|_, &cost, _| cost)
}

fn octile(goal: Cell) -> impl Fn(&Cell) -> f64 + Copy {
    move |&(x, y)| {
        let (across, down) = (f64::from(x.abs_diff(goal.0)), f64::from(y.abs_diff(goal.1)));
        (across - down).abs() + across.min(down) * SQRT_2
    }
}

#[test]
fn float_sums_that_differ_by_rounding_are_equal() {
    let count =
        |goal| answer(Dijkstra::new(open_square(30, goal)).all_paths([(0, 0)])).unwrap().count();
    // C(3, 2) and C(20, 10).
    assert_eq!([count((3, 2)), count((20, 10))], [Ok(3), Ok(184_756)]);
    Checker::new(open_square(4, (3, 3)), [(0, 0)], 100)
        .unwrap()
        .heuristic(FnHeuristic(octile((3, 3))))
        .unwrap();

    let (far, near) = ((199, 100), (29, 15));
    let report = AStar::new(open_square(200, far)).heuristic_fn(octile(far)).solve((0, 0)).unwrap();
    assert_eq!(report.stats.expanded, 199);
    let (square, mut expanded) = (open_square(200, far), 0);
    let steps = |cell: &Cell, go: &mut dyn FnMut((), Cell, f64)| {
        expanded += 1;
        square.successors(cell, |cost, to| go((), to, cost));
    };
    assert_eq!(astar((0, 0), steps, octile(far), |&cell| cell == far).unwrap().unwrap().len(), 199);
    assert_eq!(expanded, 199);
    let report =
        IdaStar::new(open_square(30, near)).heuristic_fn(octile(near)).solve((0, 0)).unwrap();
    assert_eq!(report.stats.expanded, 29);
}

#[test]
fn astar_heads_straight_across_an_open_grid() {
    let steps = |&(x, y): &Cell, go: &mut dyn FnMut((), Cell)| {
        let cells = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        cells
            .into_iter()
            .filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < 20_000)
            .for_each(|cell| go((), cell));
    };
    let mut searcher = AStar::new(UnitCost(FnProblem::new(steps, |_| false)));
    for last in [999, 19_999] {
        let manhattan = |&(x, y): &Cell| x.abs_diff(last) + y.abs_diff(last);
        let report = searcher.solve_to((0, 0), |&cell| cell == (last, last), manhattan).unwrap();
        assert_eq!(report.stats.expanded, 2 * last as u64);
    }
}

/// Beyond 584 years, a duration has no key for the radix heap.
#[test]
fn durations_are_costs_to_the_nanosecond() {
    let tick = Duration::from_nanos(1);
    for leg in [Duration::from_millis(700), Duration::from_secs(400 * 365 * 86_400)] {
        let trips = |direct| cheapest(&[(0, 2, direct), (0, 1, leg), (1, 2, leg)], 2);
        assert_eq!(trips(2 * leg + tick), Ok(Some((2 * leg, vec![1, 2]))));
        assert_eq!(trips(2 * leg - tick), Ok(Some((2 * leg - tick, vec![0]))));
    }
    assert_eq!(cheapest(&[(0, 1, Duration::MAX), (1, 2, tick)], 2), Err(ErrorKind::Overflow));
}

#[test]
fn a_limit_on_cost_allows_for_rounding_and_overflow() {
    fn within<C: Cost>(edges: &[(usize, usize, C)], limit: C) -> Result<Outcome<usize>> {
        let graph = Graph::new(edges, 2);
        agreed([
            Dijkstra::new(&graph)
                .max_cost(limit)
                .solve(0)
                .map(|report| report.outcome.map(|path| path.len())),
            IdaStar::new(&graph)
                .max_cost(limit)
                .solve(0)
                .map(|report| report.outcome.map(|path| path.len())),
        ])
    }
    let tenths = [(0, 1, 0.1), (1, 2, 0.2)];
    assert_eq!(
        [0.3, f64::INFINITY].map(|limit| within(&tenths, limit).unwrap()),
        [Outcome::Found(2); 2]
    );
    assert_eq!(
        within(&[(0, 1, (1, 0.5)), (1, 2, (1, 0.5))], (1, f64::INFINITY)),
        Ok(Outcome::Stopped(Stop::Cost))
    );
    assert_eq!(within(&tenths, 0.299), Ok(Outcome::Stopped(Stop::Cost)));
    assert_eq!(within(&[(0, 1, 200u8), (1, 2, 100)], 255), Ok(Outcome::Stopped(Stop::Cost)));
    assert_eq!(within(&tenths, f64::NAN).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(
        within(&tenths, -1.0).unwrap_err().to_string(),
        "the limit on cost is -1.0; it must be a number, zero or more"
    );
}

/// Some of these limits come while the hash table grows, or a page of a sparse index is added.
#[test]
fn a_cost_map_finds_all_its_states_whatever_allocation_was_refused() {
    each!(strategy in [Hashed, Bitset::by(1 << 16, |&n: &u64| n * 40)] => {
        for bytes in (0..40_000).step_by(100) {
            let search = Dijkstra::new(Chain { goal: None }).visited(strategy).limits(Limits::new().memory(bytes));
            let map = search.partial_costs([0]).unwrap();
            let settled = map.states().count() as u64;
            assert_eq!((map.stop(), settled > 20 || bytes < 39_000), (Some(Stop::Memory), true));
            assert!((0..settled + 3).all(|n| map.cost(&n) == (n < settled).then_some(n)), "{bytes}");
        }
    });
}

#[test]
fn a_cost_map_finds_all_its_states_after_a_cancel_while_the_table_grows() {
    let (flag, asked) = (Arc::new(AtomicBool::new(false)), std::cell::Cell::new(0));
    let line = UnitCost(FnProblem::new(|&n: &u64, go| go(asked.replace(n), n + 1), |_| false));
    // Only a table that grows hashes an old state again.
    let key = |&n: &u64| (flag.fetch_or(n == 50 && asked.get() > 1000, Relaxed), n).1;
    let search = Dijkstra::new(&line)
        .visited(Hashed::by_key(key))
        .limits(Limits::new().cancel(flag.clone()));
    let map = search.partial_costs([0]).unwrap();
    assert_eq!(map.stop(), Some(Stop::Cancelled));
    assert!((0..=asked.get()).all(|n| map.cost(&n) == Some(n as u32)));
}

#[test]
fn the_second_part_of_a_pair_breaks_ties() {
    let detour = |direct| cheapest(&[(0, 2, direct), (0, 1, (1u32, 5u8)), (1, 2, (1, 5))], 2);
    assert_eq!(detour((2, 11)), Ok(Some(((2, 10), vec![1, 2]))));
    assert_eq!(detour((2, 9)), Ok(Some(((2, 9), vec![0]))));
    assert_eq!(detour((1, 255)), Ok(Some(((1, 255), vec![0]))));
    // The fewest moves, and then the most gold.
    let gold = [
        (0, 1, (1, -1.0)),
        (1, 0, (1, -8.0)),
        (0, 2, (1, -3.0)),
        (1, 3, (1, -4.0)),
        (2, 3, (1, -1.0)),
    ];
    assert_eq!(cheapest(&gold, 3), Ok(Some(((2, -5.0), vec![0, 3]))));
    // The path whose second part overflows is the cheaper one.
    assert_eq!(
        cheapest(&[(0, 2, (9, 0u8)), (0, 1, (1, 200)), (1, 2, (1, 200))], 2),
        Err(ErrorKind::Overflow)
    );
    assert_eq!(cheapest(&[(0, 1, (1, f64::NAN))], 1), Err(ErrorKind::InvalidProblem));
    assert_eq!(cheapest(&[(0, 1, (0, -1))], 1), Err(ErrorKind::InvalidProblem));
    assert_eq!(cheapest(&[(0, 1, (1, f64::INFINITY))], 1), Ok(None));
}

#[test]
fn a_partial_path_is_within_the_limit_on_cost() {
    let graph = Graph::new(&[(0, 1, 1), (0, 9, 1000)], 9);
    let report = AStar::new(&graph)
        .heuristic_fn(listed_estimate(&[9, 8, 7, 6, 5, 4, 3, 2, 1, 0]))
        .max_cost(10)
        .solve(0)
        .unwrap();
    assert_eq!(report.outcome, Outcome::Stopped(Stop::Cost));
    assert_eq!(report.partial.unwrap().path.states(), [0, 1]);
}
