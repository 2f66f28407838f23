//! From the bytes that a person gave us to rows of cells. Both puzzles read their boards here.
//!
//! [`decode`] finds the encoding, [`rows`] drops titles and comments and cuts the rest into rows
//! and cells, and each puzzle gives the cells their meaning.

mod decode;
mod rows;

pub(super) use decode::decode;
#[cfg(feature = "std")]
pub(super) use decode::read;
pub(super) use rows::{Row, Token, marks_one_row, rectangle, rows, without_size};
