//! Numbering arrangements from 0 without gaps, and back: the base of every dense table.
//!
//! | Type | Numbers | How many |
//! |---|---|---|
//! | [`Permutations`] | orders of `n` items, or of `k` out of `n` | `n!`, or `n!/(n-k)!` |
//! | [`Combinations`] | sets of `k` out of `n` items, as bit masks | `C(n, k)` |
//! | [`MixedRadix`] | lists of digits, each below its own radix | the product of the radices |
//!
//! Each has `count`, `rank` and `unrank`. A count that does not fit `u64` is an error of the
//! constructor, and an arrangement or a rank that is not valid gives `None`. The orders are part
//! of the API, since saved tables depend on them.

mod combinations;
mod mixed_radix;
mod packed;
mod permutations;

pub use combinations::Combinations;
pub use mixed_radix::MixedRadix;
pub use packed::PackedPermutations;
pub use permutations::Permutations;

use crate::control::{Error, ErrorKind};

fn too_many(what: core::fmt::Arguments<'_>) -> Error {
    Error::new(
        ErrorKind::TooLarge,
        alloc::format!("{what} are more than 2^64, too many to rank; use Hashed"),
    )
}
