//! The containers that searches allocate, and the hints that make them fast.

pub(crate) mod bits;
pub(crate) mod cpu;
mod segmented_vec;
pub(crate) mod zeroed;

pub(crate) use segmented_vec::SegmentedVec;
