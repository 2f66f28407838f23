//! The sliding puzzle, of any shape up to 100 cells and with any goal. The 8-puzzle (Baekjoon 1525)
//! is [`SlidingPuzzle::eight`].
//!
//! A [`SlidingBoard`] is a position as people read and write it. To solve one, call
//! [`SlidingBoard::solve`]. To choose the algorithm yourself, pack it into [`Tiles`], the state of
//! a [`SlidingPuzzle`], which holds up to 25 cells.
//!
//! ```
//! use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
//! use state_space_search::{Bfs, PermutationRank};
//!
//! let board: SlidingBoard = "1 0 3/4 2 5/7 8 6".parse()?;
//! let puzzle = SlidingPuzzle::eight();
//! let report = Bfs::new(&puzzle).visited(PermutationRank).solve(puzzle.state(&board)?)?;
//! let path = report.into_result()?.expect("it can be solved");
//! let moves: Vec<String> = path.moves().iter().map(|slide| slide.to_string()).collect();
//! assert_eq!(moves, ["2 up", "5 left", "6 up"]);
//! # Ok::<(), state_space_search::Error>(())
//! ```

mod approximate;
mod automaton;
mod bit_parallel;
mod board;
mod index;
mod large;
mod line_by_line;
mod manhattan;
mod nibbles;
mod parse;
mod patterns;
mod puzzle;
mod solver;
mod tiles;
mod trial;
mod view_choice;

pub use bit_parallel::TileBitmaps;
pub use board::{SlidingBoard, Unsolvable};
pub use index::{TileCode, TileRank};
pub use manhattan::{LinearConflict, Manhattan};
pub use patterns::{PatternHeuristic, PatternMemo, Patterns, TableProgress};
pub use puzzle::{Slide, SlidingPuzzle};
pub use solver::Solver;
pub use tiles::{Tiles, Word};
