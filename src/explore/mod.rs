//! Whole spaces: the census, distance tables, state graphs and pictures.
//!
//! The census and the tables run the [layered engine](crate::engine::layered) with no goal, on the best store that the
//! strategy allows.

mod census;
mod depths;
mod distances;
mod graph;
mod graphviz;
mod table;
#[cfg(feature = "std")]
mod table_file;
#[cfg(feature = "std")]
mod verify;

pub use census::{Census, Layer, Space};
pub(crate) use depths::Encoding;
pub use distances::Distances;
pub use graph::{ByStrategy, Numbering, SolvedGraph, StateGraph};
pub use graphviz::Graphviz;
pub use table::DistanceTable;
#[cfg(feature = "std")]
pub(crate) use table_file::check_writable;
