//! Layouts: all three strategies for an ordinary state, from one declaration.
//!
//! A layout says what values a state can take. From it the crate derives a few packed words for
//! [`Hashed`](crate::Hashed), a cheap index for [`Bitset`](crate::Bitset), and a rank with no gaps for
//! [`PermutationRank`](crate::PermutationRank). The rules, the start, the heuristic and the path stay in your own type.
//!
//! ```
//! use state_space_search::layout::{BOOL, choose};
//! use state_space_search::{Bfs, FnProblem, PermutationRank, layout};
//!
//! #[derive(Clone)]
//! struct Frogs {
//!     pads: Vec<u8>,
//!     is_night: bool,
//! }
//!
//! // A frog hops one pad by day and two by night, and never passes another.
//! let pond = FnProblem::new(
//!     |frogs: &Frogs, go| for frog in 0..3 {
//!         let mut pads = frogs.pads.clone();
//!         pads[frog] += 1 + u8::from(frogs.is_night);
//!         if pads[frog] < *pads.get(frog + 1).unwrap_or(&9) {
//!             go(frog, Frogs { pads, is_night: !frogs.is_night });
//!         }
//!     },
//!     |frogs| frogs.pads == [6, 7, 8],
//! );
//! let frogs = layout!(Frogs { pads: choose(3, 0..9), is_night: BOOL });
//! let start = Frogs { pads: vec![0, 1, 2], is_night: false };
//! let report = Bfs::new(pond).layout(frogs).visited(PermutationRank).solve(start)?;
//! assert_eq!(report.into_result()?.map(|path| path.len()), Some(12));
//! # Ok::<(), state_space_search::Error>(())
//! ```
//!
//! # The parts
//!
//! | For | Write |
//! |---|---|
//! | an integer or a `char` | a range of its own type: `0..9`, `-3..=3`, `'a'..='z'` |
//! | a `bool` | [`BOOL`] |
//! | an enum, or a cell of a level's floor | [`one_of`] a list |
//! | an `Option` | [`optional`] |
//! | a mask of `n` bits | the range `0..1 << n` |
//! | a tuple, or an array whose items differ | a tuple of up to 8 layouts, or an array of them |
//! | a struct | [`layout!`](crate::layout!) |
//! | an array, a `Vec`, a `VecDeque` or a `String` | [`exactly`] so many items, or [`up_to`] so many |
//! | the same, when the order of the items makes no difference | [`unordered`] |
//! | a set, or a sorted `Vec` | any [`subset`], or [`choose`] so many |
//! | given items in any order, flat or as rows | [`arrangement`] |
//! | a map | [`via`] a `Vec` with an `optional` value for each key |
//! | a tuple struct, or an enum with data | [`via`] a tuple or an `Option`; or `one_of` all its values |
//! | anything else | [`via`] another type, [`numbered`] by yourself, or implement [`Layout`] |
//!
//! Parts nest, and their sizes may come from the input. A part holds up to 4,096 items. An item of `choose` or `unordered`
//! must have fewer than 2^64 values, and one of `subset` at most 512.
//!
//! # What a search does with it
//!
//! [`WithLayout`] lists the searches. They store the number of each state, and turn it back into a state to expand
//! it and to test it for a goal. So the rules may be asked about a state again, and must give the same moves.
//! `successors_after` and `successors_pruned` are not used.
//!
//! A state that does not fit is an error that names the part and the value. Different states get different numbers,
//! unless they differ only in the order of [`unordered`] items.
//!
//! `Hashed` takes up to 512 bits a state. The dense strategies take up to 2^40 indices, and each pays a bit for every
//! index, reached or not. [`compare`] shows which is best for your problem.

mod code;
#[cfg(feature = "std")]
mod compare;
mod digits;
mod misfit;
mod parts;
pub(crate) mod search;

pub(crate) use code::{Code, Words, packed_bits};
pub use code::{DenseLayoutStrategy, LayoutStrategy, Ranks};
#[cfg(feature = "std")]
pub use compare::{Comparison, Row, compare, compare_within};
pub use digits::{Gaps, Reader, Writer};
pub use misfit::Misfit;
pub use parts::*;
pub use search::*;

use crate::control::Result;

/// The values that a `T` can take, and how one is written as digits.
///
/// Every value has the same number of digits, and each digit has a greatest value that depends only on its place.
/// The crate packs the digits into words, or reads them as one number. Most new parts are shorter to write with
/// [`via`] or [`numbered`], which also check that no two values merge.
///
/// ```
/// use state_space_search::Result;
/// use state_space_search::layout::{Gaps, Layout, Misfit, Ranks, Reader, Writer};
///
/// /// The even numbers below 100.
/// struct Even;
///
/// impl Layout<u64> for Even {
///     fn digits(&self, _: Gaps, greatest: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
///         greatest(49)
///     }
///     fn write<W: Writer>(&self, &n: &u64, to: &mut W) -> Result<(), Misfit> {
///         if n % 2 == 1 || n >= 100 {
///             return Err(Misfit::new(&n, "is not an even number below 100"));
///         }
///         Ok(to.push(n / 2, 49))
///     }
///     fn read<R: Reader>(&self, from: &mut R) -> u64 {
///         2 * from.pull(49)
///     }
/// }
///
/// assert_eq!(Ranks::new((Even, Even))?.count(), 2500);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no layout for values of type `{T}`",
    label = "each part of this must match the same part of the state",
    note = "a number takes a range of its own type, such as `0..9` or `0..width as u8`; a `bool` takes `BOOL`; an enum takes `one_of([..])`",
    note = "a tuple takes a tuple of as many layouts, a struct `layout!(Name {{ field: .. }})`, and an `Option` `optional(..)`",
    note = "an array, a `Vec` or a `String` takes `exactly`, `up_to`, `unordered` or `arrangement`; a set takes `subset` or `choose`",
    note = "convert any other type, such as a map or a tuple struct, with `via`"
)]
pub trait Layout<T> {
    /// Calls `greatest` with the greatest value of each digit in turn. With [`Gaps::None`], every choice of
    /// digits must stand for a value.
    ///
    /// # Errors
    ///
    /// Those of `greatest`, [`InvalidInput`](crate::ErrorKind::InvalidInput) if the layout has no values, and
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it has too many.
    fn digits(&self, gaps: Gaps, greatest: &mut dyn FnMut(u64) -> Result<()>) -> Result<()>;

    /// Writes the digits of `value`. A search calls this only if [`digits`](Self::digits) has accepted `W::GAPS`.
    ///
    /// # Errors
    ///
    /// If `value` is not one of the layout's.
    fn write<W: Writer>(&self, value: &T, to: &mut W) -> Result<(), Misfit>;

    /// The value whose digits [`write`](Self::write) has written.
    fn read<R: Reader>(&self, from: &mut R) -> T;
}

impl<T, L: Layout<T>> Layout<T> for &L {
    fn digits(&self, gaps: Gaps, greatest: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
        (**self).digits(gaps, greatest)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &T, to: &mut W) -> Result<(), Misfit> {
        (**self).write(value, to)
    }

    #[inline(always)]
    fn read<R: Reader>(&self, from: &mut R) -> T {
        (**self).read(from)
    }
}
