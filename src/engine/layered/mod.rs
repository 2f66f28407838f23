//! The one breadth-first loop, under BFS, bidirectional search, the census and the tables.
//!
//! A [`Sweep`] owns a [`Frontier`], which is the queue of states, and a [`Team`], which is the
//! visited set and the threads. The team expands some of the queue into a [`Batch`], sifts out the
//! states seen before and appends the rest. The sweep applies the limits and the goal test, and
//! turns over to the next layer. A [`ParentLog`](parent_log::ParentLog) notes, for each state, which successor
//! of which parent it was, so a path needs no old states.

#![allow(missing_debug_implementations, reason = "public only as parts of a sealed trait")]

mod any;
mod batch;
mod bitmaps;
mod dedup;
mod dirty_blocks;
mod expander;
mod frontier;
mod lists;
mod parent_log;
mod serial;
#[cfg(feature = "parallel")]
mod sharded;
mod two_bit;

pub(crate) use any::Wave;
pub(crate) use batch::{Batch, Fill, Parents};
pub(crate) use expander::Team;
#[cfg(feature = "parallel")]
pub use expander::Threads;
pub use expander::{OneThread, Threading};
pub(crate) use frontier::{Frontier, Paths};
pub(crate) use lists::{Progress, Sweep};
pub(crate) use serial::SerialExpander;
