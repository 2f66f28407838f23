//! Piece connection: move equal pieces one step at a time until they form one group, joined by
//! edges. Baekjoon 1035 is the case of a 5x5 board with 1 to 5 pieces; any board up to 64 cells
//! works.
//!
//! A [`PieceBoard`] is a position as people read and write it. The state of a [`PieceConnection`]
//! is its bit mask, with bit `i` for cell `i` in reading order.
//!
//! ```
//! use state_space_search::problems::pieces::{PieceBoard, PieceConnection};
//! use state_space_search::{Bfs, Outcome, PermutationRank};
//!
//! let board: PieceBoard = "*...*/...../...../...../*...*".parse()?;
//! let problem = PieceConnection::for_board(&board);
//! let report = Bfs::new(problem).visited(PermutationRank).distance(board.mask())?;
//! assert_eq!(report.outcome, Outcome::Found(12));
//! # Ok::<(), state_space_search::Error>(())
//! ```

mod board;
mod gathering;
mod groups;
mod index;
mod matching;
mod problem;

pub use board::PieceBoard;
pub use gathering::Gathering;
pub use index::{PieceMask, PieceRank};
pub use problem::{PieceConnection, Step};
