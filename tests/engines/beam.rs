//! Beam search.

use std::task::Poll;
use std::time::Duration;

use proptest::prelude::*;
use state_space_search::problems::sliding::{Manhattan, SlidingBoard, SlidingPuzzle};
use state_space_search::*;

use crate::anytime::checked;
use crate::oracles::shaky_estimate;
use crate::support::boxed::{Boxed, Estimate};
use crate::support::graph::{Graph, Scrambled, graphs};
use crate::support::{agreed, answer, outcome, replay, seeded};

/// A line scores the costs of its edges, less 1 a move.
struct Earnings<'a>(&'a Graph);

impl Heuristic<usize, usize, i64> for Earnings<'_> {
    type Memo = i64;

    fn evaluate(&self, _: &usize) -> i64 {
        0
    }

    fn update(&self, so_far: &i64, &edge: &usize, _: &usize) -> i64 {
        so_far + i64::from(self.0.edges[edge].2) - 1
    }

    fn estimate(&self, &so_far: &i64) -> i64 {
        so_far
    }
}

/// By trying every line.
fn best_score(graph: &Graph, node: usize, turns: u64) -> Option<i64> {
    if turns == 0 || graph.is_goal(&node) {
        return Some(0);
    }
    let onward = graph.edges.iter().filter(|edge| edge.0 == node);
    onward
        .filter_map(|&(_, to, cost)| Some(best_score(graph, to, turns - 1)? + i64::from(cost) - 1))
        .max()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_narrow_beam_claims_only_what_is_true((graph, starts) in graphs(40), shares: u64, width in 1..5usize, quota in 1..4u64) {
        let search = || Beam::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)).width(width);
        let mut run = search().begin(starts.clone())?;
        let stepped = loop {
            run.best()?.inspect(|found| _ = checked(&graph, &starts, found));
            if let Poll::Ready(report) = run.step(quota)? {
                break report.outcome;
            }
        };
        let others = [search().solve_any(starts.clone()), search().visited(graph.dense()).threads(3).solve_any(starts.clone())];
        match agreed(others.map(outcome).into_iter().chain([stepped])) {
            Outcome::Found(found) => _ = checked(&graph, &starts, &found),
            Outcome::Unreachable => prop_assert_eq!(graph.best_cost(&starts), None),
            Outcome::Stopped(stop) => prop_assert_eq!(stop, Stop::Width),
        }
    }

    #[test]
    fn a_beam_that_is_wide_enough_or_widens_is_exact((graph, starts) in graphs(40), shares: u64) {
        let (search, mut told) = (|| Beam::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)), Vec::new());
        let widening = search().on_path(|found| told.push((checked(&graph, &starts, found), found.lower_bound))).solve_any(starts.clone());
        prop_assert!(told.is_sorted_by(|a, b| a.0 > b.0 && a.1 <= b.1));
        for report in [widening, search().width(graph.nodes).solve_any(starts.clone())] {
            let found = answer(report).map(|found| (checked(&graph, &starts, &found), found.is_optimal()));
            prop_assert_eq!(found, graph.best_cost(&starts).map(|best| (best, true)));
        }
    }

    #[test]
    fn the_bound_is_true_wherever_a_limit_falls((graph, starts) in graphs(40), shares: u64, limit in 0..30u32) {
        let (search, best) = (|| Beam::new(&graph).heuristic_fn(shaky_estimate(&graph, shares)), graph.best_cost(&starts));
        let most = u64::from(limit);
        for limits in [Limits::new().states(most), Limits::new().depth(most / 6), Limits::new().memory(most * 100)] {
            let outcome = outcome(search().limits(limits).solve_any(starts.clone()));
            prop_assert!(outcome.map(|found| checked(&graph, &starts, &found)) != Outcome::Unreachable || best.is_none());
        }
        let shallow = outcome(Beam::new(UnitCost(&graph)).limits(Limits::new().depth(most / 6)).solve_any(starts.clone()));
        if let Some(fewest) = graph.unweighted().best_cost(&starts) {
            prop_assert_eq!(shallow.map(|found| found.path.cost()), if fewest <= limit / 6 { Outcome::Found(fewest) } else { Outcome::Stopped(Stop::Depth) });
        }
        if let Some(best) = best {
            let cheap = outcome(search().max_cost(limit).solve_any(starts.clone())).map(|found| found.path.cost());
            prop_assert_eq!(cheap, if best <= limit { Outcome::Found(best) } else { Outcome::Stopped(Stop::Cost) });
        }
    }

    #[test]
    fn a_score_is_that_of_a_real_line_and_the_best_if_proved((graph, starts) in graphs(9), turns in 0..6u64, width in 1..4usize) {
        let (search, best) = (|| Beam::new(&graph).scorer(Earnings(&graph)).turns(turns), starts.iter().filter_map(|&start| best_score(&graph, start, turns)).max());
        let score = |line: Scored<usize, usize, i64>| {
            let path = &line.path;
            assert!(replay(&Graph { goals: vec![*path.end()], ..graph.clone() }, &starts, path) == turns || graph.is_goal(path.end()));
            assert_eq!(line.score(), path.moves().iter().map(|&edge| i64::from(graph.edges[edge].2) - 1).sum::<i64>());
            (line.score(), line.is_optimal())
        };
        for report in [search().solve_any(starts.clone()), search().width(graph.nodes).solve_any(starts.clone())] {
            prop_assert_eq!(answer(report).map(score), best.map(|best| (best, true)));
        }
        match agreed([1, 3].map(|threads| outcome(search().width(width).threads(threads).solve_any(starts.clone())))).map(score) {
            Outcome::Found((score, is_optimal)) => prop_assert!(Some(score) == best || !is_optimal),
            Outcome::Unreachable => prop_assert_eq!(best, None),
            Outcome::Stopped(stop) => prop_assert_eq!(stop, Stop::Width),
        }
    }
}

/// A plain beam of this width circles for ever on about half of such boards.
#[test]
fn a_beam_does_not_circle_and_holds_few_states() {
    let puzzle = SlidingPuzzle::wide(&SlidingBoard::solved("5x5".parse().unwrap()).unwrap());
    let limits = Limits::new().states(3_000_000).memory(2 << 20);
    let mut search =
        Beam::new(&puzzle).heuristic(Manhattan::new(puzzle.goal())).width(100).limits(limits);
    for seed in 0..20 {
        let start = puzzle.state(&SlidingBoard::random(puzzle.goal(), seed)).unwrap();
        replay(&puzzle, &[start], &answer(search.solve(start)).unwrap().path);
    }
    // With no goal, it ends once every way on would close a cycle.
    let ring = &Boxed::new(
        |&n: &u64, go| [1, 7].into_iter().for_each(|by| go(by, (n + by) % 500)),
        |_| false,
    );
    assert_eq!(outcome(Beam::new(ring).width(1).solve(0)), Outcome::Stopped(Stop::Width));
}

#[test]
fn states_with_one_key_are_merged_and_the_higher_score_stays() {
    // A state is a place and the points so far. The beam keeps one state a place, and cannot know that this loses nothing.
    let walk = FnProblem::new(
        |&(place, points): &(u8, u32), go| {
            go.each((0..3).map(|to| (to, points * 3 + u32::from(to ^ place))))
        },
        |_| false,
    );
    let search =
        Beam::new(walk).visited(Hashed::by_key(|state: &(u8, u32)| state.0)).score(|state| state.1);
    let report = search.turns(12).solve((1, 0)).unwrap();
    assert!(report.stats.stored < 60);
    let line = answer(Ok(report)).unwrap();
    assert_eq!((line.score(), line.is_optimal()), ((3u32.pow(12) - 1) / 2 * 3, false));
}

#[test]
fn a_game_that_ends_long_before_its_last_turn_is_planned_by_its_length() {
    let bits =
        &Boxed::new(|&n: &u64, go| (0..2).for_each(|bit| go(bit, 2 * n + bit)), |&n| n >= 1 << 12);
    let scattered = Estimate::new(|&n: &u64| Some(n * 0x9E37_79B9 % (1 << 32)));
    let search = Beam::new(bits).scorer(scattered).turns(u64::MAX);
    let limits = Limits::new().time(Duration::from_secs(3600)).states(100_000);
    assert!(answer(search.limits(limits).solve(1)).unwrap().is_optimal());
}

#[test]
fn a_width_of_zero_and_a_score_that_is_nan_are_errors() {
    let graph = Graph::new(&[(0, 1, 1u32)], 1);
    let narrow = Beam::new(&graph).width(0).solve(0).unwrap_err();
    assert_eq!(
        (narrow.kind(), narrow.to_string()),
        (ErrorKind::InvalidInput, "the width of a beam must be 1 or more".into())
    );
    for at in [0, 1] {
        let error = Beam::new(&graph)
            .score(|&node| if node == at { f32::NAN } else { -1.0 })
            .solve(0)
            .unwrap_err();
        assert_eq!(error.to_string(), "a score is NaN; it must be a number");
    }
}

#[test]
fn a_scoring_beam_stops_at_a_depth_limit_below_its_turns() {
    let tree =
        &Boxed::new(|&n: &u64, go| (1..=9).for_each(|digit| go(digit, n * 10 + digit)), |_| false);
    let limits = Limits::new().depth(12).states(100_000);
    let report =
        Beam::new(tree).scorer(Estimate::new(|&n: &u64| Some(n))).turns(15).limits(limits).solve(0);
    assert_eq!(outcome(report).map(drop), Outcome::Stopped(Stop::Depth));
}

#[test]
fn a_beam_takes_an_estimate_in_moves() {
    let line = FnProblem::new(|&n: &usize, go| (1..=2).for_each(|by| go(by, n + by)), |&n| n == 9);
    let report =
        Beam::new(UnitCost(line)).heuristic_moves(|n| n.abs_diff(9).div_ceil(2)).width(1).solve(0);
    assert_eq!(answer(report).map(|found| (found.path.len(), found.lower_bound)), Some((5, 5)));
}

#[test]
fn a_beam_with_room_for_all_expands_each_state_once() {
    let graph = Scrambled { nodes: 1 << 12, degree: 2, seed: 5 };
    let aimless = graph.boxed_to(u64::MAX);
    let states = Census::new(&aimless).run([0]).unwrap().total();
    let report = Beam::new(&aimless).width(1 << 12).solve(0).unwrap();
    assert_eq!((report.outcome, report.stats.expanded), (Outcome::Unreachable, states));
}
