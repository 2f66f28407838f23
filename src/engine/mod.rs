//! The engines under every algorithm: [`breadth_first`] and [`layered`], [`best_first`], [`depth_first`] and [`beam`].
//!
//! An engine is a value that does not borrow its problem. It has a `seed` method, which takes the
//! starts, and a `step` method, which expands up to a quota of states and reports its
//! [`Progress`](driver::Progress). A builder has the [`Driver`] call `step` until the search ends or pauses. A
//! closure function calls it in a plain loop, and compiles it without the limits.

pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod breadth_first;
pub(crate) mod cheap_moves;
pub(crate) mod depth_first;
pub(crate) mod driver;
#[cfg(feature = "parallel")]
pub(crate) mod executor;
pub(crate) mod layered;
mod lazily;
pub(crate) mod nodes;
mod path_count;
mod preorder;
pub(crate) mod replay;
pub(crate) mod successors;

pub(crate) use driver::Driver;
pub(crate) use lazily::lazily;
pub(crate) use path_count::path_count;
pub(crate) use preorder::preorder;

use crate::control::Path;
use crate::problem::{SearchProblem, Weighted};

/// A path with its cost.
pub(crate) type CostedPath<P> =
    Path<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>;
