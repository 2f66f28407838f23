//! The numbers that moves cost.

use alloc::format;
use core::fmt::Debug;
use core::time::Duration;

use crate::control::{Error, Result};

/// A number that can be added up along a path. Every integer and float type is one, and so is
/// [`Duration`].
///
/// So is a pair, such as `(distance, turns)`, whose second part decides only where the first ties. The
/// first part must be `Ord`, since rounding would blur the ties of a float.
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of no moves.
    const ZERO: Self;

    /// Whether a sum that does not fit is greater than all that do, so that a search may pass over such a
    /// path. If not, any overflow is an error. A pair can overflow in its second part and still be cheap.
    const OVERFLOWS_ARE_GREATEST: bool = true;

    /// The sum, or `None` if it does not fit; for a float, if it is not finite.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// A lower bound on the cost of this many moves, for pattern databases: for numbers, `moves`
    /// itself or the largest that fits.
    fn from_moves(moves: u32) -> Self;

    /// The cost as a whole number, for types whose costs all are. It must keep their order. It is
    /// the default [`sort_key`](Self::sort_key).
    #[inline]
    fn to_integer(self) -> Option<u64> {
        None
    }

    /// A whole number by which costs can be sorted: a greater cost never has a smaller key, and
    /// costs with one key count as a tie. With it, a search uses a radix heap, which is about twice
    /// as fast as the binary heap that it uses otherwise.
    #[inline(always)]
    fn sort_key(self) -> Option<u64> {
        self.to_integer()
    }

    /// Whether this cost is less than `other` by more than rounding can explain.
    ///
    /// For integers that is `<`. Two floats count as equal if they differ by at most one part in
    /// 2^40 (about 10^12) for `f64`, or one in 2^20 (about a million) for `f32`.
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self < other
    }

    /// This cost divided by a factor of at least 1, and rounded up, for weighted A*. The default leaves it
    /// as it is, which makes such a search plain A*.
    #[inline(always)]
    fn divided_by(self, factor: f64) -> Self {
        let _ = factor;
        self
    }
}

macro_rules! integer_costs {
    ($($int:ty)*) => {$(
        impl Cost for $int {
            const ZERO: Self = 0;

            #[inline(always)]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$int>::checked_add(self, other)
            }

            #[inline]
            fn from_moves(moves: u32) -> Self {
                Self::try_from(moves).unwrap_or(Self::MAX)
            }

            #[inline(always)]
            fn to_integer(self) -> Option<u64> {
                u64::try_from(self).ok()
            }

            #[inline(always)]
            fn divided_by(self, factor: f64) -> Self {
                let exact = self as f64 / factor;
                let floor = exact as Self;
                self.min(floor.saturating_add(((floor as f64) < exact).into()))
            }
        }
    )*};
}

macro_rules! float_costs {
    ($($float:ty, $kept_bits:literal;)*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;

            #[inline(always)]
            fn checked_add(self, other: Self) -> Option<Self> {
                let sum = self + other;
                if sum.abs() < Self::INFINITY { Some(sum) } else { None }
            }

            #[inline]
            fn from_moves(moves: u32) -> Self {
                // Beyond this, `f32` could round up.
                moves.min(1 << 24) as Self
            }

            /// The bits of a float that is not negative ascend with it. These are rounded.
            #[inline(always)]
            fn sort_key(self) -> Option<u64> {
                const DROPPED: u32 = <$float>::MANTISSA_DIGITS - 2 - $kept_bits;
                Some((self.abs().to_bits() as u64 + (1 << (DROPPED - 1))) >> DROPPED)
            }

            #[inline(always)]
            fn is_below(self, other: Self) -> bool {
                self * (1.0 + 1.0 / (1u64 << $kept_bits) as Self) < other
            }

            #[inline(always)]
            fn divided_by(self, factor: f64) -> Self {
                self / factor as Self
            }
        }
    )*};
}

integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
// The bits of the mantissa that count. Each addition can be off by half of the last bit, so `f64`
// keeps sums of thousands of moves equal. `f32` has few bits to spare, and does so for some dozens.
float_costs!(f32, 20; f64, 40;);

impl Cost for Duration {
    const ZERO: Self = Duration::ZERO;

    #[inline(always)]
    fn checked_add(self, other: Self) -> Option<Self> {
        Duration::checked_add(self, other)
    }

    /// A nanosecond a move, which is the shortest duration above zero.
    #[inline]
    fn from_moves(moves: u32) -> Self {
        Duration::from_nanos(moves.into())
    }

    #[inline(always)]
    fn to_integer(self) -> Option<u64> {
        u64::try_from(self.as_nanos()).ok()
    }

    #[inline]
    fn divided_by(self, factor: f64) -> Self {
        self.to_integer().map_or(self, |nanos| Duration::from_nanos(nanos.divided_by(factor)))
    }
}

impl<A: Cost + Ord, B: Cost> Cost for (A, B) {
    const ZERO: Self = (A::ZERO, B::ZERO);
    const OVERFLOWS_ARE_GREATEST: bool = false;

    #[inline(always)]
    fn checked_add(self, other: Self) -> Option<Self> {
        Some((self.0.checked_add(other.0)?, self.1.checked_add(other.1)?))
    }

    #[inline]
    fn from_moves(moves: u32) -> Self {
        (A::from_moves(moves), B::ZERO)
    }

    /// The second part may be negative, where its own `is_below` is not strict.
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self < other && (self.0 < other.0 || self.1.is_below(other.1))
    }
}

/// Fails unless a search may pass over a path whose cost overflows.
#[inline(always)]
pub(crate) fn allow_overflow<C: Cost>() -> Result<()> {
    if C::OVERFLOWS_ARE_GREATEST { Ok(()) } else { Err(Error::cost_overflow()) }
}

/// `cost`, or `None` if it is infinite. One that is negative or NaN is an error, in which `source`
/// says where it came from.
#[inline(always)]
pub(crate) fn checked_cost<C: Cost>(cost: C, source: &'static str) -> Result<Option<C>> {
    #[cold]
    fn invalid(cost: &dyn Debug, source: &str) -> Error {
        Error::invalid_problem(format!("{source} is {cost:?}; it must be a number, zero or more"))
    }
    match C::ZERO.checked_add(cost) {
        Some(cost) if cost >= C::ZERO => Ok(Some(cost)),
        // A pair with a NaN in it can be above zero, but is not equal to itself.
        None if cost >= C::ZERO && cost.partial_cmp(&cost).is_some() => Ok(None),
        _ => Err(invalid(&cost, source)),
    }
}

/// What a searcher has for its limit on cost: `()` until `max_cost` gives it a cost.
pub trait MaxCost<C>: Copy {
    /// The limit, which is an error if it is negative or NaN.
    fn checked(self) -> Result<Option<C>>;
}

impl<C> MaxCost<C> for () {
    #[inline]
    fn checked(self) -> Result<Option<C>> {
        Ok(None)
    }
}

impl<C: Cost> MaxCost<C> for C {
    fn checked(self) -> Result<Option<C>> {
        match checked_cost(self, "the limit on cost") {
            Ok(_) => Ok(Some(self)),
            Err(error) => Err(Error::invalid_input(format!("{error}"))),
        }
    }
}
