//! Additive pattern databases.
//!
//! The tiles are [split into groups](layout). Each group has a simpler [puzzle](pattern) in which
//! only its own moves count, and a compact distance table of that. No move counts twice, so the
//! distances [add up](view) to a lower bound.

mod builder;
mod group;
mod heuristic;
mod layout;
mod moves;
mod pattern;
mod place;
mod view;
mod views;

pub(super) use builder::Plan;
pub use builder::{Patterns, TableProgress};
pub use heuristic::{PatternHeuristic, PatternMemo};
pub(super) use view::View;
pub(super) use views::Views;
