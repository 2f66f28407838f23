//! Describe a problem once, and get shortest solutions or a map of its whole state space.
//!
//! ```
//! // Measure 4 litres with jugs of 5 and 3.
//! let path = state_space_search::bfs(
//!     (0, 0),
//!     |&(a, b), go| {
//!         let poured = i32::min(a, 3 - b);
//!         go("fill A", (5, b));
//!         go("empty B", (a, 0));
//!         go("pour A into B", (a - poured, b + poured));
//!     },
//!     |&(a, _)| a == 4,
//! )?;
//! assert_eq!(path.map(|path| path.len()), Some(6));
//! # Ok::<(), state_space_search::Error>(())
//! ```
//!
//! These functions take closures:
//!
//! | To get | Call |
//! |---|---|
//! | a best path | [`bfs`], [`dijkstra`] or [`astar`]; in little memory, [`idastar`] |
//! | every best path | [`astar_all_paths`] |
//! | the least cost of every state | [`dijkstra_all`] |
//! | the state of the highest score | [`maximize`] |
//! | any path, depth first | [`dfs`] |
//! | the states around a start, nearest first | [`bfs_reach`] or [`dijkstra_reach`] |
//! | the number of paths, where there are no cycles | [`count_paths`] |
//!
//! To add limits, give the same closures to a builder, as in [`Bfs::from_fn`]. For everything else,
//! implement [`SearchProblem`] or wrap the closures in [`FnProblem`], and hand the problem to a builder:
//!
//! | To get | Use | The problem also needs |
//! |---|---|---|
//! | the fewest moves | [`Bfs`] | |
//! | the same, from both ends | [`Bidirectional`] | [`Backward`] |
//! | the least cost | [`Dijkstra`] | [`Weighted`] or [`UnitCost`] |
//! | the same, guided | [`AStar`], or in little memory [`IdaStar`] | also a [`Heuristic`] |
//! | the same with no estimate of your own | [`IdaStar`] with a `heuristic::PruningTable` | [`Backward`] |
//! | a good path by a deadline, or within a factor of the best | [`AnytimeAStar`] | [`Weighted`] and a [`Heuristic`] |
//! | the same in a huge space, or the best score after some turns | [`Beam`] | the same, or a score |
//! | the best score, proved | [`BranchAndBound`] | a score and a bound |
//! | any solution or all of them, as by backtracking | [`Dfs`] | |
//! | every best path | [`Bfs::all_paths`], [`Dijkstra::all_paths`], [`AStar::all_paths`] | |
//! | all states, layer by layer | [`Census`] | |
//! | every state's distance to a goal | [`Distances`] | [`Backward`] |
//! | dead ends, hints and the hardest states | [`StateGraph`] | |
//! | a picture of a small space | [`Graphviz`] | |
//!
//! The builders share their verbs. `.layout(..)` says what [values a state can take](mod@layout), which saves time
//! and most of the memory. `.visited(..)` picks a [strategy](visited), `.limits(..)` sets
//! [`Limits`], `.observer(..)` reports progress, and `.solve(start)` returns a [`Report`], whose
//! [`Outcome`] is found, unreachable or stopped. [`Checker`] tests a problem of your own,
//! [`problems`] has some that are ready-made, and the [`manual`] has the rest.
//!
//! # Promises
//!
//! - A path replays move by move, and is a shortest one unless it comes from a depth-first search or
//!   inside an [`Approximation`]. With floats as costs it is the cheapest to within the tolerance of [`Cost`].
//! - If successors come in a fixed order, one algorithm gives the same path on
//!   every run, under every strategy, with any number of threads, and under any limit that is not reached.
//!   The exception is a [`Beam`] that fits its width to a time limit.
//! - Bad input, an index out of range, an overflow and a failed allocation of a search's tables are
//!   [`Error`]s, not panics. Only small allocations, such as those for a message, a thread or a copy of a
//!   path, can abort. The library never prints.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | time limits, files, `PruningTable`, huge pages, AVX2 where present; without it, `no_std + alloc` |
//! | `parallel` | `.threads(n)` on [`Bfs`], [`IdaStar`], [`Beam`], [`Census`], [`Distances`] and `PruningTable` |
//! | `permutation` | `problems::permutation`: twisty puzzles, from their moves or a ksolve file |
//! | `cluster` | the `cluster` module: the census and BFS across hosts |
//! | `serde` | `Serialize` and `Deserialize` for paths, boards, limits, outcomes and statistics |

#![no_std]
#![warn(clippy::missing_errors_doc)]
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod bounds;
mod builder;
mod checker;
#[cfg(feature = "cluster")]
pub mod cluster;
#[cfg(feature = "std")]
mod container;
mod control;
mod engine;
mod explore;
pub mod heuristic;
pub mod layout;
#[cfg(any(doc, doctest))]
pub mod manual;
mod memory;
mod problem;
pub mod problems;
pub mod rank;
mod search;
pub mod visited;

pub use checker::Checker;
pub use control::{
    Approximation, Budget, Error, ErrorKind, Limits, Outcome, Path, Report, Result, Scored, Stats,
    Stop,
};
pub use engine::beam::{ByCost, ByScore};
#[cfg(feature = "parallel")]
pub use engine::layered::Threads;
pub use engine::layered::{OneThread, Threading};
pub use explore::{
    Census, DistanceTable, Distances, Graphviz, Layer, SolvedGraph, Space, StateGraph,
};
#[doc(no_inline)]
pub use heuristic::Heuristic;
pub use problem::{Backward, Cost, Emit, FnProblem, Identity, SearchProblem, UnitCost, Weighted};
pub use search::{
    AStar, AStarRun, AllPaths, AnytimeAStar, AnytimeAStarRun, Beam, BeamRun, Bfs, BfsRun,
    Bidirectional, BidirectionalRun, BranchAndBound, BranchAndBoundRun, CostMap, Dfs, DfsRun,
    Dijkstra, Fallible, IdaStar, IdaStarRun, Partial, astar, astar_all_paths, bfs, bfs_reach,
    count_paths, dfs, dijkstra, dijkstra_all, dijkstra_reach, idastar, maximize, try_search,
};
#[doc(no_inline)]
pub use visited::{Bitset, Hashed, PermutationRank};

/// The settings of the unit tests' properties: the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1525);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
