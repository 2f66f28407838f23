//! Whole spaces: the census and distance tables.
//!
//! Both run the [layered engine](crate::engine::layered) with no goal, on the best store that the
//! strategy allows.

mod census;
mod depths;
mod distances;
mod table;
#[cfg(feature = "std")]
mod table_file;

pub use census::{Census, Layer, Space};
pub use distances::Distances;
pub use table::DistanceTable;
