//! Describe a problem once, and get shortest solutions or a map of its whole state space.

#![no_std]
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod builder;
mod checker;
#[cfg(feature = "cluster")]
pub mod cluster;
#[cfg(feature = "std")]
mod container;
mod explore;
pub mod heuristic;
mod layers;
mod problem;
pub mod problems;
pub mod rank;
mod run;
mod search;
pub mod visited;

pub use checker::Checker;
pub use explore::{Census, DistanceTable, Distances, Layer, Space};
#[doc(no_inline)]
pub use heuristic::Heuristic;
#[cfg(feature = "parallel")]
pub use layers::Threads;
pub use layers::{OneThread, Threading};
pub use problem::{Backward, Cost, FnProblem, Identity, SearchProblem, UnitCost, Weighted};
pub use run::{Budget, Error, ErrorKind, Limits, Outcome, Path, Report, Result, Stats, Stop};
pub use search::{
    AStar, AllPaths, Bfs, BfsRun, Bidirectional, CostMap, Dijkstra, IdaStar, Partial, astar, bfs,
    dijkstra,
};
#[doc(no_inline)]
pub use visited::{Bitset, Hashed, PermutationRank};

/// The settings of the unit tests' properties: the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1525);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
