//! The searches for one answer, one algorithm a file.

mod bfs;

pub use bfs::{Bfs, BfsRun};
