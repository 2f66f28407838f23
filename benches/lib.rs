// Only doctests read these pages, since they lie outside this package and `cargo package` would miss them.
#![cfg_attr(doctest, doc = include_str!("../docs/from-pathfinding.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/state-graphs.md"))]
