//! Problems that the examples, the tests and the benchmarks share. Each is written on the public API
//! alone, as yours would be.
#![allow(dead_code, reason = "each program uses its own part")]

pub mod cube2;
pub mod game_map;
pub mod hanoi;
pub mod korf;
pub mod ordinary;
pub mod pancakes;
pub mod rush_hour;
pub mod sokoban;
pub mod spaces;
