//! The formats of the examples' files. Each reads its lines and fields through [`text`].
#![allow(dead_code, reason = "each program uses its own part")]

pub mod game_map;
pub mod maze;
pub mod rush_hour;
pub mod scrambles;
pub mod sokoban;
pub mod text;
