//! IDA* in batches and on threads gives the answers of the plain loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use proptest::prelude::*;
use state_space_search::heuristic::{FnHeuristic, Max, NoHeuristic};
use state_space_search::problems::sliding::Manhattan;
use state_space_search::{
    Checker, ErrorKind, FnProblem, Heuristic, IdaStar, Limits, Outcome, Stop,
};

use crate::oracles::listed_estimate;
use crate::support::boxed::Boxed;
use crate::support::graph::graphs;
use crate::support::prefetching::Prefetching;
use crate::support::{agreed, answer, outcome, seeded, sliding};

/// Its costs have a sign, so that a negative one can be an error.
type Signed<'a> = Boxed<'a, u64, u64, i32>;

/// A tree of three moves a state. One state in `rarity` is a goal, and costs come from `cost`.
fn tree<'a>(seed: u64, rarity: u64, cost: impl Fn(u64) -> i32 + Sync + 'a) -> Signed<'a> {
    let mix = move |n: u64| (n ^ seed).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32);
    Boxed::new(
        |&n: &u64, go| (1..=3).for_each(|step| go(step, n.wrapping_mul(3).wrapping_add(step))),
        move |&n| n > 20_000 && mix(mix(n)) % rarity == 0,
    )
    .weighted(move |_, _, &to| cost(mix(to)))
}

/// The outcome or the error, which every way to run the search must agree on.
fn every_way(problem: &Signed<'_>, limits: Limits) -> Result<Outcome<(Vec<u64>, i32)>, String> {
    let search = || IdaStar::new(problem).limits(limits.clone());
    let reports = [
        search().solve(0),
        search().heuristic(Prefetching(NoHeuristic)).solve(0),
        search().threads(2).solve(0),
        search().heuristic(Max(NoHeuristic, Prefetching(NoHeuristic))).threads(4).solve(0),
    ];
    agreed(reports.map(|report| {
        let report = report.map_err(|error| error.to_string())?;
        Ok(report.outcome.map(|path| (path.moves().to_vec(), path.cost())))
    }))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn small_graphs_give_the_same_outcome((graph, starts) in graphs(9), depth in 0..12u64) {
        let costs = graph.reversed().costs_from(&graph.goals);
        let [half, third] = [2, 3].map(|parts| {
            FnHeuristic(listed_estimate(&Vec::from_iter(costs.iter().map(|cost| cost.unwrap_or(0) / parts))))
        });
        let search = || IdaStar::new(&graph).limits(Limits::new().depth(depth));
        let plain = outcome(search().heuristic(half).solve_any(starts.clone()));
        prop_assert_eq!(&plain, &outcome(search().heuristic(Prefetching(half)).solve_any(starts.clone())));
        let weaker_first = Max(Prefetching(third), Prefetching(half));
        prop_assert_eq!(&plain, &outcome(search().heuristic(weaker_first).solve_any(starts.clone())));
        prop_assert_eq!(&plain, &outcome(search().heuristic(half).threads(3).solve_any(starts)));
    }
}

#[test]
fn the_first_of_many_goals_is_found() {
    for (seed, rarity) in (0..12).zip([3, 300, 30_000].into_iter().cycle()) {
        let found = every_way(&tree(seed, rarity, |n| 1 + (n % 8 / 7) as i32), Limits::new());
        assert!(matches!(found, Ok(Outcome::Found((moves, _))) if moves.len() >= 9));
    }
}

#[test]
fn only_an_error_before_the_goal_counts() {
    let is_error = |seed| {
        let cost = |n| if n % 150_000 == 0 { -1 } else { 1 };
        every_way(&tree(seed, 3000, cost), Limits::new()).is_err()
    };
    let errors = (0..16).filter(|&seed| is_error(seed * 0x1234_5678_9ABC)).count();
    assert!((1..16).contains(&errors), "{errors}");
}

#[test]
fn limits_end_it_as_they_end_the_plain_loop() {
    let problem = tree(1, 100_000, |_| 1);
    let found = every_way(&problem, Limits::new());
    assert_eq!(every_way(&problem, Limits::new().depth(8)), Ok(Outcome::Stopped(Stop::Depth)));
    assert_eq!(every_way(&problem, Limits::new().states(9000)), Ok(Outcome::Stopped(Stop::States)));
    assert_eq!(every_way(&problem, Limits::new().states(1 << 40)), found);
    // This leaves room for one path, but not for batches.
    assert_eq!(every_way(&problem, Limits::new().memory(20_000)), found);
}

#[test]
fn a_long_path_and_a_finite_space_end() {
    let line = |goal| {
        let steps = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
            [n + 1, n.saturating_sub(1)].into_iter().filter(|&n| n < 300).for_each(|n| go(n, n));
        };
        every_way(&Boxed::new(steps, move |&n| n == goal).weighted(|_, _, _| 1), Limits::new())
    };
    assert!(matches!(line(299), Ok(Outcome::Found((_, 299)))));
    assert_eq!(line(300), Ok(Outcome::Unreachable));
}

#[test]
fn a_sliding_puzzle_has_one_path_in_steps_and_on_threads() {
    let puzzle = sliding("3x3");
    let start = puzzle.state(&"867/254/301".parse().unwrap()).unwrap();
    let manhattan = Manhattan::new(puzzle.goal());
    let path = answer(IdaStar::new(&puzzle).heuristic(&manhattan).solve(start));
    assert_eq!(answer(IdaStar::new(&puzzle).heuristic(&manhattan).threads(3).solve(start)), path);
    let mut run = IdaStar::new(&puzzle).heuristic(Prefetching(&manhattan)).begin([start]).unwrap();
    for steps in 1.. {
        let poll = run.step(100).unwrap();
        assert!(run.stats().expanded <= steps * 100);
        if poll.is_ready() {
            break;
        }
    }
    let Ok(Poll::Ready(again)) = run.step(1) else { panic!("it has ended") };
    assert_eq!(again.into_result().unwrap(), path);
}

#[test]
fn threads_share_the_work_and_obey_a_cancel() {
    let (flag, caller, helped) =
        (Arc::new(AtomicBool::new(false)), std::thread::current().id(), AtomicU64::new(0));
    let cost = |_| {
        if std::thread::current().id() != caller && helped.fetch_add(1, Relaxed) == 1000 {
            flag.store(true, Relaxed);
        }
        1
    };
    let endless = &tree(1, u64::MAX, cost);
    let search = IdaStar::new(endless).limits(Limits::new().cancel(flag.clone()));
    assert_eq!(outcome(search.threads(2).solve(0)), Outcome::Stopped(Stop::Cancelled));
    assert_eq!(helped.load(Relaxed), 1001);
}

#[test]
fn a_state_that_one_look_up_cuts_off_is_spared_the_next() {
    let puzzle = sliding("3x3");
    let start = puzzle.state(&"867/254/301".parse().unwrap()).unwrap();
    let (manhattan, calls) = (Manhattan::new(puzzle.goal()), AtomicU64::new(0));
    let counted = Prefetching(FnHeuristic(|_: &_| {
        calls.fetch_add(1, Relaxed);
        0
    }));
    let mut search = IdaStar::new(&puzzle).heuristic(Max(Prefetching(&manhattan), counted));
    let report = search.solve(start).unwrap();
    // `Prefetching` evaluates a state twice.
    assert!(calls.load(Relaxed) / 2 < report.stats.generated * 2 / 3, "{:?}", report.stats);
    assert_eq!(
        answer(Ok(report)),
        answer(IdaStar::new(&puzzle).heuristic(&manhattan).solve(start))
    );
}

#[test]
fn the_checker_compares_the_look_ups_with_the_whole() {
    /// The bound that it reads, and the memo that it then makes. Both should be 0.
    struct Faulty(i32, i32);
    impl Heuristic<u64, u64, i32> for Faulty {
        type Memo = i32;
        fn evaluate(&self, _: &u64) -> i32 {
            0
        }
        fn estimate(&self, &memo: &i32) -> i32 {
            memo
        }
        fn look_ups(&self) -> usize {
            1
        }
        fn read(&self, _: usize, _: &mut u64, _: &u64) -> Option<i32> {
            Some(self.0)
        }
        fn update_from(&self, _: &[u64], _: &i32, _: &u64, _: &u64) -> i32 {
            self.1
        }
    }
    let checker = Checker::new(tree(1, 9, |_| 1), [0], 10).unwrap();
    assert_eq!(checker.heuristic(Faulty(0, 0)), Ok(()));
    for (faulty, words) in
        [(Faulty(0, 7), "update_from estimates Some(7)"), (Faulty(7, 0), "reads the bound 7")]
    {
        let error = checker.heuristic(faulty).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidProblem);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_checker_updates_from_memos_that_were_themselves_updated() {
    /// The memo counts down to the goal, and a faulty update spoils only what the next one reads.
    struct Spoiling(&'static str);
    impl Spoiling {
        fn next(&self, method: &str, &(_, left): &(u32, u32)) -> (u32, u32) {
            (left - 1, if method == self.0 { 9 } else { left - 1 })
        }
    }
    impl Heuristic<u32, (), u32> for Spoiling {
        type Memo = (u32, u32);
        fn evaluate(&self, n: &u32) -> (u32, u32) {
            (5 - n, 5 - n)
        }
        fn update(&self, parent: &(u32, u32), (): &(), _: &u32) -> (u32, u32) {
            self.next("update", parent)
        }
        fn update_from(&self, _: &[u64], parent: &(u32, u32), (): &(), _: &u32) -> (u32, u32) {
            self.next("update_from", parent)
        }
        fn estimate(&self, memo: &(u32, u32)) -> u32 {
            memo.0
        }
    }
    let chain =
        FnProblem::new(|&n: &u32, go| (n + 1..6).take(1).for_each(|n| go((), n)), |&n| n == 5);
    let checker = Checker::new(state_space_search::UnitCost(chain), [0], 10).unwrap();
    assert_eq!(checker.heuristic(Spoiling("")), Ok(()));
    for method in ["update", "update_from"] {
        assert_eq!(
            checker.heuristic(Spoiling(method)).unwrap_err().to_string(),
            format!(
                "from 1 to 2, {method} estimates Some(8) but evaluate Some(3), if {method} also made the memo of 1"
            )
        );
    }
}

#[test]
fn a_rare_cycle_does_not_reach_the_limit_on_cost() {
    let steps = |&n: &u64, go: &mut dyn FnMut(u64, u64)| match n {
        ..32_767 => (1..=2).for_each(|child| go(child, 2 * n + child)),
        _ if n % 1000 == 0 => go(0, (n - 1) / 2),
        _ => {}
    };
    let tree = &Boxed::new(steps, |_| false).weighted(|_, _, _| 1);
    let search = || IdaStar::new(tree).max_cost(60);
    assert_eq!(
        agreed([search().solve(0), search().threads(2).solve(0)].map(outcome)),
        Outcome::Unreachable
    );
}

/// After a large tree that has no cycles comes a cycle that costs less than the bound's rounding.
#[test]
fn a_cycle_that_is_lost_in_rounding_stays_off_the_path() {
    let steps = |&n: &i32, go: &mut dyn FnMut(f32, i32)| match n {
        -1 => [(1e6 - 56.0, 0), (0.25, -2)].into_iter().for_each(|(cost, to)| go(cost, to)),
        -2 => [(0.25, -3), (1e6, -4)].into_iter().for_each(|(cost, to)| go(cost, to)),
        -3 => go(0.25, -2),
        0..16_383 => (1..=2).for_each(|child| go(4.0, 2 * n + child)),
        _ => {}
    };
    let search = || IdaStar::new(FnProblem::new(steps, |&n| n == -4).weighted(|_, &cost, _| cost));
    let paths = [search().solve(-1), search().threads(2).solve(-1)].map(answer);
    assert_eq!(agreed(paths).unwrap().states(), [-1, -2, -4]);
}
