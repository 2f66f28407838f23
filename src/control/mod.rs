//! What every search shares.
//!
//! A search turns its [`Limits`] into a [`Budget`], which it passes to everything that allocates
//! or loops. A limit that is reached travels up as an [`Error`] with `?`, and
//! [`Budget::report`] turns it back into [`Outcome::Stopped`] at the public entry point.

mod budget;
#[cfg(feature = "std")]
mod clock;
mod error;
mod limits;
mod outcome;
mod path;

pub use budget::Budget;
pub(crate) use budget::{Observer, Spares, ignore, try_push};
pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub use outcome::{Outcome, Report, Stats, Stop};
pub use path::Path;
