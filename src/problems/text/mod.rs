//! From the bytes that a person gave us to rows of cells. Both puzzles read their boards here.
//!
//! [`decode`] finds the encoding, `source_code` and `remarks` tell what is not the board, `cells` cuts
//! a line into rows and cells, and [`Grid`] puts these together. Each puzzle gives the cells their meaning.
//!
//! Every function here is generic or `#[inline]`, so that only a program that reads a board compiles it.

mod cells;
mod decode;
mod grid;
mod remarks;
mod source_code;

pub(super) use cells::{Row, Syntax, Token};
pub(super) use decode::decode;
#[cfg(feature = "std")]
pub(super) use decode::read;
pub(super) use grid::{Grid, rectangle, without_size};
pub(super) use remarks::is_null;
