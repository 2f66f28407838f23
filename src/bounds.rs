//! The traits and marker types that the builders' signatures mention.
//!
//! A program needs them only to write a function that is generic over a builder's settings, or to spell out the
//! type of one. They are not for implementing, and their items may change in any release.
//!
//! ```
//! use state_space_search::bounds::MaxCost;
//! use state_space_search::{Dijkstra, FnProblem, Hashed, Stats, UnitCost, Weighted};
//!
//! fn is_solvable<P: Weighted<State = u8>, L: MaxCost<P::Cost>>(
//!     mut search: Dijkstra<P, Hashed, fn(&Stats), L>,
//! ) -> bool {
//!     search.solve(0).is_ok_and(|report| matches!(report.into_result(), Ok(Some(_))))
//! }
//!
//! let line = UnitCost(FnProblem::new(|&n: &u8, go| go((), n + 1), |&n| n == 5));
//! assert!(is_solvable(Dijkstra::new(&line)));
//! assert!(!is_solvable(Dijkstra::new(&line).max_cost(4)));
//! ```

pub use crate::control::approximation::Listener;
pub use crate::engine::beam::{BeamThreading, Ranking};
pub use crate::engine::depth_first::IdaStarThreading;
pub use crate::explore::{ByStrategy, Numbering};
pub use crate::layout::search::ByLayout;
pub use crate::problem::closures::Mirrored;
pub use crate::problem::cost::MaxCost;
pub use crate::problem::hooks::{AutomatonHook, Hook, Hooks, MovesHook};
pub use crate::search::ScoreSettings;
pub use crate::visited::key::Key;
