//! Ready-made problems. They use only the crate's public API, so whatever makes them fast is
//! open to a problem of your own.
//!
//! Boards are read from text in the many ways that people write them; see
//! [the board formats](crate::manual::board_formats).

mod grid;
#[cfg(feature = "permutation")]
pub mod permutation;
pub mod pieces;
#[cfg(feature = "serde")]
mod serialized;
pub mod sliding;
mod text;

pub use grid::{Cell, Direction, Shape};
