//! The manual: the pages of `docs/`, whose code is tested from here. It holds no items.

// Of two definitions of a link the first counts, so `pictures.md` puts embedded copies in place of the image files.
#[doc = include_str!("pictures.md")]
#[doc = include_str!("../docs/modelling.md")]
pub mod modelling {}

#[doc = include_str!("../docs/choosing.md")]
pub mod choosing {}

#[doc = include_str!("../docs/best-score.md")]
pub mod best_score {}

// The benchmarks' package tests this page, since it has `petgraph`.
#[cfg(not(doctest))]
#[doc = include_str!("pictures.md")]
#[doc = include_str!("../docs/state-graphs.md")]
pub mod state_graphs {}

#[doc = include_str!("pictures.md")]
#[doc = include_str!("../docs/deadlines.md")]
pub mod deadlines {}

#[cfg(feature = "permutation")]
#[doc = include_str!("../docs/puzzles.md")]
pub mod puzzles {}

// The benchmarks' package tests this page, since it has `pathfinding`.
#[cfg(not(doctest))]
#[doc = include_str!("../docs/from-pathfinding.md")]
pub mod from_pathfinding {}

#[doc = include_str!("../docs/examples.md")]
pub mod examples {}

#[doc = include_str!("../docs/board-formats.md")]
pub mod board_formats {}

#[doc = include_str!("../docs/file-formats.md")]
pub mod file_formats {}

#[doc = include_str!("../docs/clusters.md")]
pub mod clusters {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
