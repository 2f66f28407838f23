//! Twisty puzzles, and any other whose moves permute pieces. It needs the `permutation` feature.
//!
//! A [`Definition`] lists the pieces and the moves, or is parsed from a ksolve file. From it comes a
//! [`PermutationPuzzle`], which every search accepts. With a
//! [`PruningTable`](crate::heuristic::PruningTable), IDA* solves it optimally.
//!
//! ```
//! use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
//! use state_space_search::{Census, IdaStar, PermutationRank};
//!
//! // Five burnt pancakes: a flip reverses the top ones, and turns each of them over.
//! let mut rules = Definition::new([Orbit::distinct(5).orientations(2)]);
//! for top in 1..=5 {
//!     rules = rules.with_move(format!("F{top}"), [Permutation::new((0..top).rev()).twisted(vec![1; top])]);
//! }
//! let puzzle = rules.build(Metric::HalfTurn)?;
//!
//! let space = Census::new(&puzzle).visited(PermutationRank).run([puzzle.solved()])?;
//! assert_eq!(space.counts(), [1, 5, 20, 80, 280, 680, 1214, 1127, 389, 40, 4]);
//!
//! let table = puzzle.pruning_table(1 << 20)?;
//! let report = IdaStar::new(&puzzle).heuristic(&table).solve(puzzle.scrambled("F2 F5 F1 F1 F3")?)?;
//! let path = report.into_result()?.expect("a scramble can be undone");
//! assert_eq!(puzzle.notation(path.moves()), "F3 F5 F2");
//! # Ok::<(), state_space_search::Error>(())
//! ```

mod automaton;
mod components;
mod definition;
mod group;
mod group_rank;
mod index;
mod index_moves;
mod invariants;
mod ksolve;
mod layout;
mod multiset_rank;
mod notation;
mod orbit_table;
mod puzzle;
mod shuffle;
mod symmetry;
mod turns;
mod twist_bitmaps;

pub use definition::{Definition, Metric, Orbit, Permutation};
pub use index::PositionRank;
pub use orbit_table::{OrbitMemo, OrbitTable};
pub use puzzle::{PermutationPuzzle, Piece, Position};
pub use turns::Turn;
