//! Parts that a user makes from closures.

use core::fmt::Debug;
use core::marker::PhantomData;

use super::Greatest;
use crate::control::Result;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// A value that `to` turns into one of another type, which has `layout`, and `from` turns back.
///
/// A value that does not come back equal is an error, so a slip in the closures cannot merge two states.
///
/// ```
/// use state_space_search::layout::{Ranks, optional, via};
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Hand { Empty, Holds(u8) }
///
/// let hand = via(
///     optional(0..6),
///     |hand| if let Hand::Holds(block) = *hand { Some(block) } else { None },
///     |block| block.map_or(Hand::Empty, Hand::Holds),
/// );
/// assert_eq!(Ranks::new(hand)?.unrank(6), Some(Hand::Holds(5)));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn via<T: PartialEq + Debug, U>(
    layout: impl Layout<U>,
    to: impl Fn(&T) -> U,
    from: impl Fn(U) -> T,
) -> impl Layout<T> {
    Via { layout, to, from, other: PhantomData }
}

/// A value that `number` turns into a number below `count`, and `value` turns back. It is checked as in [`via`].
pub fn numbered<T: PartialEq + Debug>(
    count: u64,
    number: impl Fn(&T) -> u64,
    value: impl Fn(u64) -> T,
) -> impl Layout<T> {
    via(0..count, number, value)
}

struct Via<U, L, F, G> {
    layout: L,
    to: F,
    from: G,
    other: PhantomData<fn(U) -> U>,
}

impl<T: PartialEq + Debug, U, L: Layout<U>, F: Fn(&T) -> U, G: Fn(U) -> T> Layout<T>
    for Via<U, L, F, G>
{
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        self.layout.digits(gaps, greatest)
    }

    #[inline]
    fn write<W: Writer>(&self, value: &T, to: &mut W) -> Result<(), Misfit> {
        let other = (self.to)(value);
        self.layout.write(&other, to).map_err(|misfit| misfit.converted_from(value))?;
        match (self.from)(other) {
            back if back == *value => Ok(()),
            back => {
                Err(Misfit::new(value, format_args!("comes back from its conversion as {back:?}")))
            }
        }
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> T {
        (self.from)(self.layout.read(from))
    }
}
