//! Whole spaces: the census and distance tables.
//!
//! Both pull layers from a [`Wave`](wave::Wave), which runs the best of three engines that the
//! strategy allows: lists of states ([`layers`](crate::layers)), two bits an index ([`two_bit`]), or
//! whole bitmaps at a time ([`bitmaps`]).

mod bitmaps;
mod census;
mod depths;
mod distances;
mod marks;
mod table;
#[cfg(feature = "std")]
mod table_file;
mod two_bit;
mod wave;

pub use census::{Census, Layer, Space};
pub use distances::Distances;
pub use table::DistanceTable;

/// Up to 64 neighbouring indices of a layer: bit `i` stands for index `first + i`.
#[derive(Clone, Copy)]
struct Stretch {
    first: u64,
    bits: u64,
}

impl Stretch {
    #[inline]
    fn indices(self) -> impl Iterator<Item = u64> {
        crate::run::bits::ones(self.bits).map(move |bit| self.first + u64::from(bit))
    }
}
