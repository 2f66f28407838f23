//! From the bytes that a person gave us to rows of cells. Both puzzles read their boards here.
//!
//! `input` checks the size and the encoding, `source_code` and `remarks` tell what is not the board, `cells` cuts
//! a line into rows and cells, and [`Grid`] puts these together. Each puzzle gives the cells their meaning.
//!
//! Every function here is generic or `#[inline]`, so that only a program that reads a board compiles it.

mod cells;
mod grid;
mod input;
mod remarks;
mod source_code;

pub(super) use cells::{Row, Syntax, Token};
pub(super) use grid::{Grid, rectangle, without_size};
#[cfg(feature = "std")]
pub(super) use input::read;
pub(super) use input::utf8;
pub(super) use remarks::is_null;
