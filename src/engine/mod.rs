//! The three engines under every algorithm.

pub(crate) mod best_first;
pub(crate) mod depth_first;
pub(crate) mod layered;
#[cfg(feature = "parallel")]
mod pool;
pub(crate) mod replay;

use crate::control::Path;
use crate::problem::{SearchProblem, Weighted};

/// A path with its cost.
pub(crate) type CostedPath<P> =
    Path<<P as SearchProblem>::State, <P as SearchProblem>::Move, <P as Weighted>::Cost>;
