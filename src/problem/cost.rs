//! The numbers that moves cost.

use alloc::format;
use core::fmt::Debug;

use crate::control::{Error, Result};

/// A number that can be added up along a path. Every integer and float type is one.
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of no moves.
    const ZERO: Self;

    /// The sum, or `None` if it does not fit; for a float, if it is not finite.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// A lower bound on the cost of this many moves, for pattern databases: for numbers, `moves`
    /// itself or the largest that fits.
    fn from_moves(moves: u32) -> Self;

    /// The cost as a whole number, for types whose costs all are. It must keep their order. With
    /// it, a search uses a bucket queue where it would use a heap.
    #[inline]
    fn to_integer(self) -> Option<u64> {
        None
    }
}

macro_rules! integer_costs {
    ($($int:ty)*) => {$(
        impl Cost for $int {
            const ZERO: Self = 0;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$int>::checked_add(self, other)
            }

            #[inline]
            fn from_moves(moves: u32) -> Self {
                Self::try_from(moves).unwrap_or(Self::MAX)
            }

            #[inline]
            fn to_integer(self) -> Option<u64> {
                u64::try_from(self).ok()
            }
        }
    )*};
}

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|sum| sum.is_finite())
            }

            #[inline]
            fn from_moves(moves: u32) -> Self {
                // Beyond this, `f32` could round up.
                moves.min(1 << 24) as Self
            }
        }
    )*};
}

integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
float_costs!(f32 f64);

/// `cost` if it is zero or more; `source` says in the error where it came from.
#[inline(always)]
pub(crate) fn checked_cost<C: Cost>(cost: C, source: &'static str) -> Result<C> {
    #[cold]
    fn invalid(cost: &dyn Debug, source: &str) -> Error {
        Error::invalid_problem(format!("{source} is {cost:?}; it must be a number, zero or more"))
    }
    if cost >= C::ZERO { Ok(cost) } else { Err(invalid(&cost, source)) }
}
