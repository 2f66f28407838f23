//! The tests of the puzzles, the files and the examples, as one program so that it is linked once.
#![allow(
    clippy::clone_on_copy,
    reason = "`each!` runs one body on strategies that are `Copy` and on some that are not"
)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/programs.rs"]
mod programs;

mod boards;
mod census;
mod changed_rules;
mod examples;
mod files;
mod formats;
mod heuristics;
mod ksolve;
mod layouts;
mod parsing;
mod permutations;
mod ranks;
mod tables;
