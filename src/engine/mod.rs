//! The engines under every algorithm: [`layered`], [`best_first`], [`depth_first`] and [`beam`].
//!
//! An engine is a value that does not borrow its problem. It has a `seed` method, which takes the
//! starts, and a `step` method, which expands up to a quota of states and reports its
//! [`Progress`](driver::Progress). The [`Driver`] calls `step` until the search ends or pauses. A
//! builder in `search` or `explore` only picks an engine's parts, and turns its end into an answer.
//!
//! The closure functions need none of that, and have the short loops of [`plain`].

pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod depth_first;
pub(crate) mod driver;
#[cfg(feature = "parallel")]
pub(crate) mod executor;
pub(crate) mod layered;
mod lazily;
pub(crate) mod opening;
pub(crate) mod plain;
mod recent;
pub(crate) mod replay;
mod successors;

pub(crate) use driver::Driver;
pub(crate) use lazily::lazily;

use crate::control::Path;
use crate::problem::{SearchProblem, Weighted};

/// A path with its cost.
pub(crate) type CostedPath<P> =
    Path<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>;
