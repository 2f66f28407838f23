//! The searches for one answer, one algorithm a file.

mod all_paths;
mod anytime_astar;
mod astar;
mod beam;
mod bfs;
mod bidirectional;
mod branch_and_bound;
mod cost_map;
mod dfs;
mod dijkstra;
mod fallible;
mod functions;
mod ida_star;
mod reach;
mod shorthands;

pub use all_paths::AllPaths;
pub use anytime_astar::{AnytimeAStar, AnytimeAStarRun};
pub(crate) use astar::Reported;
pub use astar::{AStar, AStarRun, Partial};
pub use beam::{Beam, BeamRun};
pub use bfs::{Bfs, BfsRun};
pub use bidirectional::{Bidirectional, BidirectionalRun};
pub(crate) use branch_and_bound::Best;
pub use branch_and_bound::{BranchAndBound, BranchAndBoundRun, ScoreSettings, maximize};
pub use cost_map::CostMap;
pub use dfs::{Dfs, DfsRun};
pub use dijkstra::Dijkstra;
pub use fallible::{Fallible, try_search};
pub use functions::{astar, bfs, count_paths, dfs, dijkstra};
pub use ida_star::{IdaStar, IdaStarRun};
pub use reach::{bfs_reach, dijkstra_reach};
pub use shorthands::{astar_all_paths, dijkstra_all, idastar};

use crate::control::{Path, Report};
use crate::engine::CostedPath;
use crate::problem::SearchProblem;

/// The report of a search without costs.
type Solved<P> = Report<Path<<P as SearchProblem>::State, <P as SearchProblem>::Move>>;
