//! "Optimal" and "unreachable" are proofs, or else the search says why it has none.

use proptest::prelude::*;
use state_space_search::heuristic::{FnHeuristic, Max, PatternDatabase, PruningTable};
use state_space_search::*;

use crate::support::boxed::Boxed;
use crate::support::graph::{Graph, graphs};
use crate::support::{agreed, answer, outcome, seeded};

/// The cost from node 0 by each search that takes a heuristic, under each heuristic that counts moves.
fn counted_costs(graph: &Graph<f64>) -> Vec<Result<Option<f64>>> {
    fn each_search<H: Heuristic<usize, usize, f64>>(
        graph: &Graph<f64>,
        heuristic: &H,
    ) -> [Result<Option<f64>>; 5] {
        fn cost<T, U>(
            report: Result<Report<T, U>>,
            cost: impl Fn(T) -> f64,
        ) -> Result<Option<f64>> {
            Ok(report?.into_result()?.map(cost))
        }
        [
            cost(AStar::new(graph).heuristic(heuristic).solve(0), |path| path.cost()),
            cost(AStar::new(graph).heuristic(heuristic).all_paths([0]), |all| all.cost()),
            cost(IdaStar::new(graph).heuristic(heuristic).solve(0), |path| path.cost()),
            cost(AnytimeAStar::new(graph).heuristic(heuristic).solve(0), |found| found.path.cost()),
            cost(Beam::new(graph).heuristic(heuristic).solve(0), |found| found.path.cost()),
        ]
    }
    let (pruning, distances) =
        (PruningTable::new(graph, 1 << 16).unwrap(), Distances::new(graph).build().unwrap());
    pruning.fill(&Limits::new()).unwrap();
    let database =
        Max(FnHeuristic(|_: &usize| 0.0), PatternDatabase::new(&distances, |&node: &usize| node));
    let moves =
        |node: &usize| distances.distance(node).unwrap().map_or(usize::MAX, |moves| moves as usize);
    let by_closure = AStar::new(graph)
        .heuristic_moves(moves)
        .solve(0)
        .map(|report| answer(Ok(report)).map(|path| path.cost()));
    [&each_search(graph, &pruning)[..], &each_search(graph, &database), &[by_closure]].concat()
}

#[test]
fn a_heuristic_that_counts_moves_names_a_cheap_one() {
    let ring: Vec<_> = (0..4)
        .flat_map(|node| [(node, (node + 1) % 4, 1.0), (node, (node + 3) % 4, 0.1)])
        .collect();
    // Here the cheap moves lie behind a state that the estimate keeps every search from expanding.
    let hidden =
        [(0, 1, 2.0), (0, 2, 1.0), (2, 3, 1.0), (0, 4, 1.0), (4, 5, 0.1), (5, 6, 0.1), (6, 1, 0.1)];
    for graph in [Graph::new(&ring, 1), Graph::new(&hidden, 1)] {
        let error = agreed(counted_costs(&graph)).unwrap_err();
        assert!(
            error.to_string().starts_with("a move costs 0.1, but the heuristic counts moves"),
            "{error}"
        );
    }
}

#[test]
fn a_limit_on_cost_is_not_claimed_past_a_cheap_move() {
    let line = Graph::new(&[(0, 1, 0.25), (1, 2, 0.25), (2, 3, 0.25)], 3);
    let moves = |&node: &usize| 3 - node;
    let kinds = [
        AStar::new(&line).heuristic_moves(moves).max_cost(1.0).solve(0).map(drop),
        AStar::new(&line).heuristic_moves(moves).max_cost(1.0).all_paths([0]).map(drop),
        IdaStar::new(&line).heuristic_moves(moves).max_cost(1.0).solve(0).map(drop),
        AnytimeAStar::new(&line).heuristic_moves(moves).max_cost(1.0).solve(0).map(drop),
        Beam::new(&line).heuristic_moves(moves).max_cost(1.0).solve(0).map(drop),
    ];
    assert_eq!(agreed(kinds).unwrap_err().kind(), ErrorKind::InvalidProblem);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn counting_moves_gives_the_right_cost_or_an_error((graph, _) in graphs(8), least in 1..6u32) {
        let quarters = Graph { edges: graph.edges.iter().map(|&(from, to, cost)| (from, to, cost % 9 + least)).collect(), ..graph };
        let edges = quarters.edges.iter().map(|&(from, to, cost)| (from, to, f64::from(cost) / 4.0)).collect();
        let graph = Graph { edges, nodes: quarters.nodes, goals: quarters.goals.clone(), is_reversible: false };
        for cost in counted_costs(&graph) {
            match cost {
                Ok(cost) => prop_assert_eq!(cost, quarters.best_cost(&[0]).map(|cost| f64::from(cost) / 4.0)),
                Err(_) => prop_assert!(quarters.edges.iter().any(|edge| edge.2 < 4)),
            }
        }
    }

    /// The key merges nodes that have nothing in common.
    #[test]
    fn a_keyed_beam_claims_only_what_is_true((graph, starts) in graphs(10), classes in 1..10usize, scores: u64) {
        let key = Hashed::by_key(move |node: &usize| node % classes);
        match outcome(Beam::new(&graph).visited(key).solve_any(starts.clone())) {
            Outcome::Found(found) => {
                let best = graph.best_cost(&starts).unwrap();
                prop_assert!(found.lower_bound <= best && (!found.is_optimal() || found.path.cost() == best));
            }
            Outcome::Unreachable => prop_assert_eq!(graph.best_cost(&starts), None),
            Outcome::Stopped(stop) => prop_assert_eq!(stop, Stop::Width),
        }
        let score = |&node: &usize| scores >> (4 * node) & 15;
        let mut ends = starts.clone();
        for _ in 0..3 {
            let next = |&node: &usize| match graph.is_goal(&node) {
                true => vec![node],
                false => graph.edges.iter().filter(|edge| edge.0 == node).map(|edge| edge.1).collect(),
            };
            ends = ends.iter().flat_map(next).collect();
        }
        match outcome(Beam::new(&graph).score(score).turns(3).visited(key).solve_any(starts)) {
            Outcome::Found(line) => prop_assert!(!line.is_optimal() || Some(line.score()) == ends.iter().map(score).max()),
            Outcome::Unreachable => prop_assert!(ends.is_empty()),
            Outcome::Stopped(stop) => prop_assert_eq!(stop, Stop::Width),
        }
    }
}

#[test]
fn a_beam_keyed_by_the_turn_proves_nothing() {
    // A state is the turn, the gold, and whether the player has the key to a chest.
    type State = (u8, u32, bool);
    let moves = |&(turn, gold, has_key): &State, go: &mut dyn FnMut((), State)| match turn {
        0 => go.each([(1, 1, false), (1, 0, true)]),
        1 => go((), (2, gold + if has_key { 100 } else { 0 }, false)),
        _ => {}
    };
    let by_turn = Hashed::by_key(|state: &State| state.0);
    let game = Beam::new(FnProblem::new(moves, |_| false)).score(|state| state.1).turns(2);
    let line = answer(game.visited(by_turn).solve((0, 0, false))).unwrap();
    assert_eq!((line.score(), line.is_optimal()), (1, false));
    let game = Beam::new(FnProblem::new(moves, |_| false)).score(|state| state.1).turns(2).width(9);
    let mut indexed = game.visited(Bitset::by(3, |state: &State| state.0.into()));
    assert!(!answer(indexed.solve((0, 0, false))).unwrap().is_optimal());
    let mut towards = Beam::new(UnitCost(FnProblem::new(moves, |state| state.1 == 100)))
        .width(9)
        .visited(by_turn);
    assert_eq!(outcome(towards.solve((0, 0, false))), Outcome::Stopped(Stop::Width));
}

#[test]
fn a_wrong_inverse_is_an_error() {
    let cube =
        FnProblem::new(|&n: &u64, go| (0..14).for_each(|bit| go((), n ^ 1 << bit)), |_| false);
    let halved = Bitset::by(1 << 14, |&n: &u64| n).with_inverse(|index| index / 2);
    let error = Census::new(cube).visited(halved).run([0]).unwrap_err();
    assert!(error.to_string().contains("another index"), "{error}");
}

#[test]
fn a_pruning_table_refuses_a_goal_that_is_not_listed() {
    let around = |&n: &u32, go: &mut dyn FnMut((), u32)| go.each([(n + 1) % 20, (n + 19) % 20]);
    let ring = FnProblem::new(around, |&n| n == 0 || n == 8).reversible_to([0]);
    let table = heuristic::PruningTable::new(&ring, 1 << 20).unwrap();
    let error = table.fill(&Limits::new()).unwrap_err();
    assert!(error.to_string().contains("does not list"), "{error}");
}

#[test]
fn a_problem_with_no_cheap_moves_is_not_searched_for_them() {
    let calls = std::cell::Cell::new(0);
    let line = || {
        let steps = |&n: &i32, go: &mut dyn FnMut((), i32)| {
            calls.set(calls.get() + 1);
            go.each([n + 1, n - 1]);
        };
        FnProblem::new(steps, |&n| n == 50).weighted(|_, _, _| 1u32)
    };
    let asked = [line(), line().no_cheap_moves()].map(|line| {
        let mut search = AStar::new(line).heuristic_moves(|n| n.abs_diff(50) as usize);
        assert_eq!(answer(search.solve(0)).unwrap().cost(), 50);
        calls.take()
    });
    assert!(asked[0] > 100 && asked[1] == 50, "{asked:?}");
}

struct OneWay;

impl SearchProblem for OneWay {
    type State = u64;
    type Move = u64;

    fn successors(&self, &n: &u64, mut emit: impl FnMut(u64, u64)) {
        emit(0, (n + 1).min(9));
    }

    fn is_goal(&self, &n: &u64) -> bool {
        n == 9
    }
}

impl Backward for OneWay {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [9]
    }
}

/// The errors of all that search from the goals.
fn from_the_goals(problem: &Boxed<'_>) -> Error {
    agreed([
        Bidirectional::new(problem).solve(2).unwrap_err(),
        Distances::new(problem).build().unwrap_err(),
        PruningTable::new(problem, 1 << 16).unwrap_err(),
    ])
}

#[test]
fn missing_predecessors_show_through_any_wrapper() {
    let forward = || Boxed::new(|n, go| OneWay.successors(n, go), |n| OneWay.is_goal(n));
    let filtering = forward().backward([9], |n, back| {
        OneWay.predecessors(n, |previous| {
            if previous != 5 {
                back(previous)
            }
        })
    });
    assert!(
        from_the_goals(&filtering).to_string().starts_with("the problem has no `predecessors`")
    );

    // This wrapper answers for the goal itself, so no error can be had.
    let late = forward()
        .backward([9], |&n, back| if n == 9 { back(8) } else { OneWay.predecessors(&n, back) });
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        Distances::new(&late).build().is_ok()
    }));
    assert!(
        panic
            .unwrap_err()
            .downcast_ref::<String>()
            .unwrap()
            .starts_with("the problem has no `predecessors`")
    );
}

#[test]
fn the_listed_goals_must_be_the_goals() {
    let steps = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
        [n.saturating_sub(1), (n + 1).min(9)].into_iter().for_each(|to| go(0, to))
    };
    let error = from_the_goals(&Boxed::new(steps, |&n| n == 9).reversible_to([0]));
    assert!(error.to_string().starts_with("a listed goal is no goal"), "{error}");

    let error = Bidirectional::new(&Boxed::new(steps, |&n| n % 9 == 0).reversible_to([9]))
        .solve(1)
        .unwrap_err();
    assert!(error.to_string().contains("a goal that `goals` does not list"), "{error}");
}

#[test]
fn a_factor_of_one_is_exact_where_floats_skip_numbers() {
    let goals = [(0, 2, (1u64 << 60) + 1), (0, 1, (1 << 60) + 100)];
    for edges in [goals, [goals[1], goals[0]]] {
        let graph = Graph { goals: vec![1, 2], ..Graph::new(&edges, 1) };
        assert_eq!(
            answer(AnytimeAStar::new(&graph).factor(1.0).solve(0)).unwrap().path.cost(),
            (1 << 60) + 1
        );
    }
}

#[test]
fn a_maximum_that_overflows_is_a_wall() {
    let edges = [(0, 1, 1), (1, 2, u32::MAX), (1, 3, 2)];
    let walled = Graph::new(&edges, 2);
    let map =
        dijkstra_all(0, |node, go| walled.successors(node, |edge, to| go((), to, edges[edge].2)))
            .unwrap();
    assert_eq!([map.cost(&3), map.cost(&2)], [Some(3), None]);

    let open = Graph::new(&[(0, 1, 1), (1, 3, 2)], 2);
    for (graph, dead_end) in [(&walled, 9), (&open, 3)] {
        let estimate = |&node: &usize| if node == dead_end { u32::MAX } else { 0 };
        let steps = |node: &usize, go: &mut dyn FnMut((), usize, u32)| {
            graph.successors(node, |edge, to| go((), to, graph.edges[edge].2))
        };
        let prefetching = crate::support::prefetching::Prefetching(FnHeuristic(estimate));
        let are_found = [
            astar(0, steps, estimate, |&node| node == 2).unwrap().is_some(),
            answer(AStar::new(graph).heuristic_fn(estimate).solve(0)).is_some(),
            answer(AnytimeAStar::new(graph).heuristic_fn(estimate).solve(0)).is_some(),
            answer(IdaStar::new(graph).heuristic_fn(estimate).solve(0)).is_some(),
            answer(IdaStar::new(graph).heuristic(prefetching).solve(0)).is_some(),
            answer(Beam::new(graph).heuristic_fn(estimate).solve(0)).is_some(),
        ];
        assert_eq!(are_found, [false; 6]);
    }

    // An estimate of more moves than the type can count is no dead end.
    let far = Graph::new(&[(0, 1, 1u8), (1, 2, 1)], 2);
    assert_eq!(
        AStar::new(&far).heuristic_moves(|_| 300).solve(0).unwrap_err().kind(),
        ErrorKind::Overflow
    );
}

#[test]
fn a_state_without_an_index_is_told_why() {
    let down = FnProblem::new(|&n: &i32, go| go((), n - 1), |_| false);
    let error = Bfs::new(down)
        .visited(Bitset::by(10, |&n: &i32| n as u64))
        .solve(3)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("(-1 as a signed number), which is not below the bound of 10"),
        "{error}"
    );

    let stack = FnProblem::new(|_: &[u8; 3], _: &mut dyn FnMut((), _)| {}, |_| false);
    let error =
        Bfs::new(stack).visited(PermutationRank::of_len(3).unwrap()).solve([3, 2, 1]).unwrap_err();
    assert!(error.to_string().contains("items count from 0"), "{error}");
}
