#![doc = include_str!("../docs/from-pathfinding.md")]
