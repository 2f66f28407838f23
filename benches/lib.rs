// Only doctests read the page, since it lies outside this package and `cargo package` would miss it.
#![cfg_attr(doctest, doc = include_str!("../docs/from-pathfinding.md"))]
