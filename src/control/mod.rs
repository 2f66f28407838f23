//! What every search shares: its limits, and what it returns.
//!
//! A search turns its [`Limits`] into a [`Budget`], which it passes to everything that allocates
//! or loops. The budget is a face over the memory [`account`], the [`deadline`] and the [`Stats`].
//! A limit that is reached travels up as an [`Error`] with `?`, and [`Budget::report`] turns it back
//! into [`Outcome::Stopped`] at the public entry point.

mod account;
pub(crate) mod approximation;
mod budget;
mod deadline;
mod error;
mod limits;
mod outcome;
mod path;

pub(crate) use approximation::Listener;
pub use approximation::{Approximation, Scored};
pub use budget::Budget;
pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub use outcome::{Outcome, Report, Stats, Stop};
pub use path::Path;

/// The user's observer, as the driver sees it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Stats);

/// The default observer.
pub(crate) fn ignore(_: &Stats) {}
