//! The containers that searches allocate, and the hints that make them fast.
//!
//! Every container grows by a fallible call that charges the [`Budget`](crate::Budget) first. The
//! three in the hot loops, [`Buffer`], [`SegmentedVec`] and [`Zeroed`], stand on the untyped
//! [`Block`]. So their growth is compiled once, in this crate, and a searcher can keep
//! their memory for its next query without naming the types of the items.

pub(crate) mod bits;
mod block;
mod buffer;
pub(crate) mod cpu;
mod id_map;
mod pages;
mod segmented_vec;
#[cfg(test)]
mod tests;
mod vecs;
mod zeroed;

pub(crate) use block::Block;
pub(crate) use buffer::Buffer;
pub(crate) use id_map::IdMap;
pub(crate) use segmented_vec::SegmentedVec;
pub(crate) use vecs::{try_push, try_to_vec, try_with_capacity};
pub(crate) use zeroed::{Zeroable, Zeroed, refuse_oversized};
