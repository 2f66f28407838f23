//! The one breadth-first loop, under BFS, bidirectional search, the census and the tables.
//!
//! A [`Sweep`] owns a [`Frontier`], which is the queue of states, and a [`Team`], which is the
//! visited set and the threads. The team expands some of the queue into a [`Batch`], sifts out the
//! states seen before and appends the rest. The sweep applies the limits and the goal test, and
//! turns over to the next layer. A [`Trail`](trail::Trail) notes, for each state, which successor
//! of which parent it was, so a path needs no old states.

#![allow(missing_debug_implementations, reason = "public only as parts of a sealed trait")]

mod batch;
#[cfg(feature = "parallel")]
mod crew;
mod frontier;
mod sift;
mod solo;
mod sweep;
mod team;
mod trail;

pub(crate) use batch::{Batch, Fill, Parents};
pub(crate) use frontier::{Frontier, Paths};
pub(crate) use solo::Solo;
pub(crate) use sweep::{Progress, Sweep};
pub(crate) use team::Team;
#[cfg(feature = "parallel")]
pub use team::Threads;
pub use team::{OneThread, Threading};
