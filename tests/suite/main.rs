//! The tests of the public API, as one program so that it is linked once.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod api;
mod boards;
mod cases;
mod census;
mod checker;
mod costs;
mod examples;
mod heuristics;
mod limits;
mod oracles;
mod parsing;
mod ranks;
mod tables;
