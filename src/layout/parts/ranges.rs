//! Ranges as layouts.

use core::fmt::Debug;
use core::ops::{Range, RangeInclusive};

use super::{Greatest, no_values};
use crate::control::Result;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// The layout of a `bool`.
pub const BOOL: RangeInclusive<bool> = false..=true;

/// A type whose values can be counted off. Their positions wrap around, so only differences mean anything.
pub trait Ordinal: Copy + PartialOrd + Debug {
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

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// `$first` and `$last` are the positions of the ends.
macro_rules! range {
    ($range:ident, $this:ident => $first:expr, $last:expr) => {
        #[diagnostic::do_not_recommend]
        impl<T: Ordinal> Layout<T> for $range<T> {
            fn digits(&$this, _: Gaps, greatest: Greatest<'_>) -> Result<()> {
                if $this.is_empty() {
                    return Err(no_values(format_args!("the empty range {:?}", $this)));
                }
                greatest($last.wrapping_sub($first))
            }

            #[inline(always)]
            fn write<W: Writer>(&$this, value: &T, to: &mut W) -> Result<(), Misfit> {
                let (digit, greatest) = (value.position().wrapping_sub($first), $last.wrapping_sub($first));
                if digit > greatest {
                    return Err(outside(value, $this));
                }
                to.push(digit, greatest);
                Ok(())
            }

            #[inline(always)]
            fn read<R: Reader>(&$this, from: &mut R) -> T {
                T::at($first.wrapping_add(from.pull($last.wrapping_sub($first))))
            }
        }
    };
}

range!(Range, self => self.start.position(), self.end.position().wrapping_sub(1));
range!(RangeInclusive, self => self.start().position(), self.end().position());

#[cold]
fn outside(value: &dyn Debug, range: &dyn Debug) -> Misfit {
    Misfit::new(value, format_args!("is outside {range:?}"))
}
