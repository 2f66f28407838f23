//! What the test programs share.
#![allow(dead_code, reason = "each test program uses its own part")]

/// Evaluates `$body` with each of the strategies as `$name`, and gives the results as an array.
macro_rules! each {
    ($name:ident in [$($strategy:expr),*] => $body:expr) => {
        [$({ let $name = $strategy; $body }),*]
    };
}

pub mod boards;
pub mod boxed;
pub mod counts;
pub mod graph;
#[path = "../../examples/models/mod.rs"]
pub mod models;
pub mod prefetching;
pub mod twisty;

use std::fmt::Debug;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
use state_space_search::{Outcome, Path, Report, Result, SearchProblem};

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1035), failure_persistence: None, ..Config::default() }
}

pub fn sliding(shape: &str) -> SlidingPuzzle {
    SlidingPuzzle::new(&SlidingBoard::solved(shape.parse().unwrap()).unwrap()).unwrap()
}

pub fn outcome<T, U>(report: Result<Report<T, U>>) -> Outcome<T> {
    report.unwrap().outcome
}

/// The answer of a search that must not have stopped.
pub fn answer<T, U>(report: Result<Report<T, U>>) -> Option<T> {
    report.unwrap().into_result().unwrap()
}

/// Checks move by move that `path` leads from one of `starts` to a goal, and returns its length.
pub fn replay<P, C>(problem: &P, starts: &[P::State], path: &Path<P::State, P::Move, C>) -> u64
where
    P: SearchProblem<State: PartialEq + Debug, Move: PartialEq>,
{
    assert!(starts.contains(path.start()) && problem.is_goal(path.end()));
    assert_eq!(path.states().len(), path.len() + 1);
    for (step, pair) in path.moves().iter().zip(path.states().windows(2)) {
        let mut is_legal = false;
        problem.successors(&pair[0], |other, next| is_legal |= other == *step && next == pair[1]);
        assert!(is_legal, "no such move from {:?} to {:?}", pair[0], pair[1]);
    }
    path.len() as u64
}

/// The value that all of `results` have.
#[track_caller]
pub fn agreed<T: PartialEq + Debug>(results: impl IntoIterator<Item = T>) -> T {
    results
        .into_iter()
        .reduce(|first, other| {
            assert_eq!(first, other);
            first
        })
        .unwrap()
}

/// Doubles a time limit until `attempt` answers that its search got far enough within it.
///
/// A slow machine then takes more attempts, but skips no check and fails none.
pub fn with_enough_time(mut attempt: impl FnMut(Duration) -> bool) {
    let mut limits = (0..14).map(|doublings| Duration::from_millis(10 << doublings));
    assert!(limits.any(&mut attempt), "the search stopped early under every time limit");
}
