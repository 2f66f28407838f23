//! The tests that are too slow without optimisation: `cargo test --release --test large`.
//!
//! The library compiles its inner loops a second time for AVX2 only where debug assertions are off, so on a
//! processor that has it, these tests run the copies that the others cannot reach.
#![allow(
    clippy::clone_on_copy,
    reason = "`each!` runs one body on strategies that are `Copy` and on some that are not"
)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod boards;
mod census;
#[path = "../suite/changed_rules.rs"]
mod changed_rules;
mod heuristics;
mod inner_loops;
mod long_searches;
mod permutations;
#[path = "../engines/same_paths.rs"]
mod same_paths;
#[path = "../engines/within_limits.rs"]
mod within_limits;
