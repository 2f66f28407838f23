//! Ranges as layouts.

use core::ops::{Range, RangeInclusive};

use super::{Greatest, no_values};
use crate::control::Result;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// The layout of a `bool`.
pub const BOOL: RangeInclusive<bool> = false..=true;

/// A type whose values can be counted off. Their positions wrap around, so only differences mean anything.
trait Ordinal {
    fn position(self) -> u64;
    fn at(position: u64) -> Self;
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Ordinal for $int {
            #[inline(always)]
            fn position(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn at(position: u64) -> Self {
                position as Self
            }
        }
        ranges!($int);
    )*};
}

impl Ordinal for bool {
    #[inline(always)]
    fn position(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn at(position: u64) -> Self {
        position != 0
    }
}

/// The numbers from 0xD800 that are no `char`.
const SURROGATES: u64 = 0x800;

impl Ordinal for char {
    #[inline(always)]
    fn position(self) -> u64 {
        u64::from(self) - if self > '\u{D7FF}' { SURROGATES } else { 0 }
    }

    #[inline(always)]
    fn at(position: u64) -> Self {
        let code = position + if position > 0xD7FF { SURROGATES } else { 0 };
        Self::from_u32(code as u32).unwrap_or(Self::MAX)
    }
}

/// `$ends` gives the positions of the first and the last value.
macro_rules! range {
    ($range:ty, $value:ty, $this:ident => $ends:expr) => {
        #[diagnostic::do_not_recommend]
        impl Layout<$value> for $range {
            #[inline]
            fn digits(&$this, _: Gaps, greatest: Greatest<'_>) -> Result<()> {
                if <$range>::is_empty($this) {
                    return Err(no_values(format_args!("the empty range {:?}", $this)));
                }
                let (first, last): (u64, u64) = $ends;
                greatest(last.wrapping_sub(first))
            }

            #[inline(always)]
            fn write<W: Writer>(&$this, value: &$value, to: &mut W) -> Result<(), Misfit> {
                let (first, last): (u64, u64) = $ends;
                let (digit, greatest) = (value.position().wrapping_sub(first), last.wrapping_sub(first));
                if digit > greatest {
                    return Err(outside(value, $this));
                }
                to.push(digit, greatest);
                Ok(())
            }

            #[inline(always)]
            fn read<R: Reader>(&$this, from: &mut R) -> $value {
                let (first, last): (u64, u64) = $ends;
                Ordinal::at(first.wrapping_add(from.pull(last.wrapping_sub(first))))
            }
        }
    };
}

macro_rules! ranges {
    ($value:ty) => {
        range!(Range<$value>, $value, self => (self.start.position(), self.end.position().wrapping_sub(1)));
        range!(RangeInclusive<$value>, $value, self => (self.start().position(), self.end().position()));
    };
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
ranges!(bool);
ranges!(char);

#[cold]
fn outside(value: &dyn core::fmt::Debug, range: &dyn core::fmt::Debug) -> Misfit {
    Misfit::new(value, format_args!("is outside {range:?}"))
}
