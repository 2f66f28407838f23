//! The tests of every search on small problems, as one program so that it is linked once.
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
mod best_scores;
mod cases;
mod checker;
mod closures;
mod costs;
mod depth_first;
mod floats;
mod layouts;
mod limits;
mod oracles;
mod path_counts;
mod pictures;
mod proofs;
mod pruning_tables;
mod reach;
mod same_paths;
mod state_graphs;
mod steady;
mod stepping;
mod strategies;
mod within_limits;
