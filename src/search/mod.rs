//! The searches for one answer, one algorithm a file.
//!
//! BFS and bidirectional search stand on [`layers`](crate::layers). Dijkstra, A* and all best paths
//! stand on [`best_first`]. IDA* stands alone.

mod all_paths;
mod astar;
mod best_first;
mod bfs;
mod bidirectional;
mod descent;
mod dijkstra;
mod functions;
mod ida_star;
mod line;
mod open_list;
mod replay;

pub use all_paths::AllPaths;
pub use astar::{AStar, Partial};
pub use bfs::{Bfs, BfsRun};
pub use bidirectional::Bidirectional;
pub use dijkstra::{CostMap, Dijkstra};
pub use functions::{astar, bfs, dijkstra};
pub use ida_star::IdaStar;
#[cfg(feature = "cluster")]
pub(crate) use replay::step_to;

use crate::problem::{SearchProblem, Weighted};
use crate::run::Path;

/// A path with its cost.
type CostedPath<P> =
    Path<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>;
