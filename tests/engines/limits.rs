//! Every search obeys the same limits, and tells its observer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use state_space_search::problems::sliding::{Patterns, SlidingBoard, Solver};
use state_space_search::*;

use crate::cases::everywhere;
use crate::support::counts::known;
use crate::support::graph::{Chain, Graph};
use crate::support::{agreed, outcome, sliding, with_enough_time};

fn each_limit() -> [(Limits, Stop); 5] {
    [
        (Limits::new().depth(14), Stop::Depth),
        (Limits::new().states(100), Stop::States),
        (Limits::new().time(Duration::from_millis(5)), Stop::Time),
        (Limits::new().memory(20_000), Stop::Memory),
        (Limits::new().cancel(Arc::new(true.into())), Stop::Cancelled),
    ]
}

#[test]
fn an_endless_space_is_stopped_and_never_unreachable() {
    let chain = Chain { goal: None };
    for (limits, stop) in each_limit() {
        assert_eq!(agreed(everywhere(&chain, &[0], &limits)), Outcome::Stopped(stop));
        let space = Census::new(chain).limits(limits.clone()).run([0]).unwrap();
        assert_eq!((space.stop(), space.is_complete()), (Some(stop), false));
        let errors = [
            Dijkstra::new(chain).limits(limits.clone()).costs([0]).unwrap_err(),
            Distances::new(chain).limits(limits).build().unwrap_err(),
        ];
        assert_eq!(agreed(errors).kind(), ErrorKind::Stopped(stop));
    }
}

#[test]
fn the_dense_engines_stop_too_and_keep_their_layers() {
    let puzzle = sliding("3x4");
    let known = known("sliding:3x4");
    for (limits, stop) in each_limit() {
        each!(strategy in [PermutationRank, puzzle.bit_parallel().unwrap()] => for threads in [1, 2] {
            let census = Census::new(&puzzle).visited(strategy.clone()).threads(threads);
            let space = census.limits(limits.clone()).run(puzzle.goals()).unwrap();
            assert_eq!(space.stop(), Some(stop));
            // The other limits may end it before its first layer.
            let least = if [Stop::Depth, Stop::States].contains(&stop) { 6 } else { 0 };
            let finished = space.counts().len();
            assert!(finished >= least && (stop != Stop::Depth || finished == 15));
            assert_eq!(space.counts(), &known[..finished]);
            assert_eq!(space.farthest().count() as u64, space.counts().last().copied().unwrap_or(0));
            assert!(stop != Stop::States || space.total() == 73);
        });
    }
}

#[test]
fn a_dense_census_that_is_cancelled_midway_keeps_its_layers() {
    let puzzle = sliding("3x4");
    each!(strategy in [PermutationRank, puzzle.bit_parallel().unwrap()] => for threads in [1, 2] {
        let flag = Arc::new(AtomicBool::new(false));
        let census = Census::new(&puzzle).visited(strategy.clone()).threads(threads).limits(Limits::new().cancel(flag.clone()));
        let mut cancel = |stats: &Stats| flag.store(stats.depth == 9, Ordering::Relaxed);
        let space = census.observer(&mut cancel as &mut dyn FnMut(&Stats)).run(puzzle.goals()).unwrap();
        assert_eq!((space.stop(), space.counts()), (Some(Stop::Cancelled), &known("sliding:3x4")[..10]));
        assert_eq!(space.farthest().count(), 431);
    });
}

/// The observer outlasts the limit, so the census has finished a known layer by then.
#[test]
fn a_dense_census_that_runs_out_of_time_midway_keeps_its_layers() {
    let (puzzle, known) = (sliding("3x4"), known("sliding:3x4"));
    each!(strategy in [PermutationRank, puzzle.bit_parallel().unwrap()] => for threads in [1, 2] {
        with_enough_time(|limit| {
            let census = Census::new(&puzzle).visited(strategy.clone()).threads(threads).limits(Limits::new().time(limit));
            let mut wait = |stats: &Stats| if stats.depth == 6 { std::thread::sleep(limit) };
            let space = census.observer(&mut wait as &mut dyn FnMut(&Stats)).run(puzzle.goals()).unwrap();
            let finished = space.counts().len();
            assert_eq!((space.stop(), space.counts()), (Some(Stop::Time), &known[..finished]));
            assert_eq!(space.farthest().count() as u64, space.counts().last().copied().unwrap_or(0));
            finished > 6
        });
    });
}

#[test]
fn the_solver_and_its_tables_stop() {
    let goal = SlidingBoard::solved("5x5".parse().unwrap()).unwrap();
    for (limits, stop) in each_limit().into_iter().filter(|(_, stop)| *stop != Stop::Memory) {
        assert_eq!(
            outcome(Solver::new(&goal).limits(limits).solve(&SlidingBoard::random(&goal, 1))),
            Outcome::Stopped(stop)
        );
    }
    for (limits, stop) in &each_limit()[2..] {
        assert_eq!(
            Patterns::new(&goal, 6).limits(limits.clone()).build().unwrap_err().kind(),
            ErrorKind::Stopped(*stop)
        );
    }
}

#[test]
fn a_depth_limit_stops_only_if_there_is_more() {
    let ring =
        Graph::new(&[(0, 1, 1u32), (1, 2, 1), (2, 0, 1), (3, 4, 1), (4, 5, 1), (5, 6, 1)], 6);
    let within = |depth| {
        let mut outcomes = everywhere(&ring, &[0], &Limits::new().depth(depth));
        // The two sides of a bidirectional search share the depth.
        outcomes.remove(3);
        agreed(outcomes)
    };
    assert_eq!([within(1), within(2)], [Outcome::Stopped(Stop::Depth), Outcome::Unreachable]);
    assert_eq!(agreed(everywhere(&ring, &[3], &Limits::new().depth(3))), Outcome::Found(3));
    assert_eq!(
        agreed(everywhere(&ring, &[3], &Limits::new().depth(2))),
        Outcome::Stopped(Stop::Depth)
    );
}

#[test]
fn the_observer_sees_every_layer_and_can_cancel() {
    let (puzzle, flag, mut depths) = (sliding("3x3"), Arc::new(AtomicBool::new(false)), Vec::new());
    let observer = |stats: &Stats| {
        depths.push(stats.depth);
        flag.store(stats.depth == 9, Ordering::Relaxed);
    };
    let start = puzzle.state(&"867/254/301".parse().unwrap()).unwrap();
    let report = Bfs::new(&puzzle)
        .limits(Limits::new().cancel(flag.clone()))
        .observer(observer)
        .solve(start)
        .unwrap();
    assert_eq!((report.outcome, depths), (Outcome::Stopped(Stop::Cancelled), (1..=9).collect()));
}

#[test]
fn statistics_count_the_work() {
    let diamond = Graph::new(&[(0, 1, 1u32), (0, 2, 1), (1, 3, 1), (2, 3, 1), (3, 0, 1)], 4);
    let count = |stats: Stats| [stats.expanded, stats.generated, stats.stored, stats.depth];
    let all = [
        Bfs::new(&diamond).solve(0).unwrap().stats,
        Dijkstra::new(&diamond).solve(0).unwrap().stats,
        Census::new(&diamond).visited(diamond.dense()).run([0]).unwrap().stats(),
    ];
    assert_eq!(agreed(all.map(count)), [4, 5, 4, 2]);
}

#[test]
fn a_strategy_that_cannot_fit_says_what_would() {
    let puzzle = sliding("4x4");
    let start = puzzle.state(&SlidingBoard::random(puzzle.goal(), 0)).unwrap();
    let errors = [
        Bfs::new(&puzzle).visited(Bitset).solve(start),
        Bfs::new(&puzzle).visited(PermutationRank).solve(start),
    ];
    for (error, size) in errors.map(Result::unwrap_err).iter().zip(["128.0 PiB", "1.2 TiB"]) {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(
            error.to_string().contains(size) && error.to_string().contains("Hashed"),
            "{error}"
        );
    }
}
