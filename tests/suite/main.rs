//! The tests of the public API, as one program so that it is linked once.
#![allow(
    clippy::clone_on_copy,
    reason = "`each!` runs one body on strategies that are `Copy` and on some that are not"
)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod any_order;
mod anytime;
mod api;
mod automata;
mod batches;
mod beam;
mod boards;
mod cases;
mod census;
mod checker;
mod closures;
mod costs;
mod depth_first;
mod examples;
mod files;
mod heuristics;
mod ksolve;
mod limits;
mod oracles;
mod parsing;
mod path_counts;
mod permutations;
mod pictures;
mod pruning_tables;
mod ranks;
mod reach;
mod steady;
mod stepping;
mod tables;
