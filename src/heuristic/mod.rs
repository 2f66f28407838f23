//! Estimates of the cost that remains, for [`AStar`](crate::AStar) and
//! [`IdaStar`](crate::IdaStar).
//!
//! For a formula, pass a closure to `.heuristic_fn(..)`, or one that counts moves in `usize` to
//! `.heuristic_moves(..)`. Implement [`Heuristic`] when an estimate
//! can be updated from its parent's. A [`PatternDatabase`] looks estimates up in the table of a
//! simpler problem, and a `PruningTable` needs nothing but the rules. [`Max`] and [`Sum`] combine any of these.
//!
//! A pattern database of your own can keep its indices up to date through a move table in a [`LargeTable`], and read
//! its distances by [`DistanceTable::distance_near`](crate::DistanceTable::distance_near). To build it only
//! when that pays, see [`next_iteration_work`].

mod combine;
mod estimate;
mod forecast;
mod large_table;
mod pattern_database;
#[cfg(feature = "std")]
mod pruning_table;

pub use combine::{Max, Sum};
pub use estimate::{FnHeuristic, FnMoves, Heuristic, NoHeuristic, Unit, prefetch};
pub(crate) use estimate::{Priced, add_estimate, evaluate_start, price_child, remaining};
pub use forecast::next_iteration_work;
pub use large_table::{LargeTable, TableEntry};
pub use pattern_database::PatternDatabase;
#[cfg(feature = "std")]
pub use pruning_table::PruningTable;
