//! The parts that layouts are made of.

mod arrangement;
mod ascending;
mod collections;
mod custom;
mod one_of;
mod ranges;
mod records;
mod selections;
mod sequences;

pub use arrangement::{Arrangement, InRows, arrangement};
pub use collections::{Collection, Sequence};
pub use custom::{numbered, via};
pub use one_of::{OneOf, one_of};
pub use ranges::BOOL;
#[doc(hidden)]
pub use records::{field, record};
pub use selections::{Choose, Subset, Unordered, choose, subset, unordered};
pub use sequences::{Exactly, UpTo, exactly, optional, up_to};

use crate::control::{Error, Result};

/// The callback of [`Layout::digits`](super::Layout::digits).
type Greatest<'a> = &'a mut dyn FnMut(u64) -> Result<()>;

#[cold]
fn no_values(part: core::fmt::Arguments<'_>) -> Error {
    Error::invalid_input(alloc::format!("the layout has no values, because of {part}"))
}

/// `whole * part / of`, which is a whole number wherever it is used.
#[inline(always)]
fn share(whole: u64, part: u64, of: u64) -> Option<u64> {
    match whole.checked_mul(part) {
        Some(product) => Some(product / of),
        None => (u128::from(whole) * u128::from(part) / u128::from(of)).try_into().ok(),
    }
}

/// Gives `work` this many zeros, which are on the stack if they are few.
#[inline(always)]
fn with_zeros<R>(len: usize, work: impl FnOnce(&mut [u64]) -> R) -> R {
    let (mut few, mut many) = ([0; 16], alloc::vec::Vec::new());
    work(match few.get_mut(..len) {
        Some(zeros) => zeros,
        None => {
            many.resize(len, 0);
            &mut many
        }
    })
}
