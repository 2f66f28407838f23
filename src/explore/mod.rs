//! Whole spaces: the census and distance tables.

mod census;
mod depths;
mod distances;
mod table;
#[cfg(feature = "std")]
mod table_file;

pub use census::{Census, Layer, Space};
pub use distances::Distances;
pub use table::DistanceTable;
