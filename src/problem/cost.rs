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
///
/// # Floats
///
/// Dijkstra's algorithm compares floats exactly. Other searches let sums tie that [differ only by
/// rounding](Self::is_below), which keeps them fast on open maps. A path that they call best is within one part
/// in 2^38 of the best for `f64`, and one in 2^18 for `f32`, however long it is. Whole numbers never tie unless
/// they are equal, so while their sums are exact they give the answers that integers would.
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of no moves.
    const ZERO: Self;

    /// Whether a sum that does not fit is greater than all that do, so that a search may pass over such a
    /// path. If not, any overflow is an error. A pair can overflow in its second part and still be cheap.
    const OVERFLOWS_ARE_GREATEST: bool = true;

    /// The sum, or `None` if it does not fit; for a float, if it is not finite.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// A lower bound on the cost of this many moves, for pattern databases: for numbers, `moves`
    /// itself or the largest that fits and is not the [maximum](Self::is_max).
    fn from_moves(moves: u32) -> Self;

    /// Whether this is the greatest value of its type, which stands for infinity once a sum with it overflows.
    /// A move of that cost is then a wall, and a state with that estimate is a dead end.
    #[inline(always)]
    fn is_max(self) -> bool {
        false
    }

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

    /// The [`sort_key`](Self::sort_key) that A* uses. It may give one key to costs of which neither
    /// [is below](Self::is_below) the other.
    #[inline(always)]
    fn tie_key(self) -> Option<u64> {
        self.sort_key()
    }

    /// The greatest cost that rounding could have made of this one.
    ///
    /// An integer stays as it is. A float grows by one part in 2^40 (about 10^12) for `f64`, or one in 2^20
    /// (about a million) for `f32`, but by no more than a quarter.
    #[inline(always)]
    fn with_tolerance(self) -> Self {
        self
    }

    /// Whether this cost is less than `other` by more than [rounding](Self::with_tolerance) can explain.
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self.with_tolerance() < other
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
                Self::try_from(moves).unwrap_or(Self::MAX).min(Self::MAX - 1)
            }

            #[inline(always)]
            fn is_max(self) -> bool {
                self == Self::MAX
            }

            #[inline(always)]
            fn to_integer(self) -> Option<u64> {
                u64::try_from(self).ok()
            }

            #[inline(always)]
            fn divided_by(self, factor: f64) -> Self {
                let mut quotient = self as f64 / factor;
                // From here on a float skips whole numbers, and the conversion may have rounded down.
                if self as f64 >= (1u64 << f64::MANTISSA_DIGITS) as f64 {
                    quotient *= 1.0 + 4.0 * f64::EPSILON;
                }
                let floor = quotient as Self;
                self.min(floor.saturating_add(((floor as f64) < quotient).into()))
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

            /// The bits of a float that is not negative ascend with it.
            #[inline(always)]
            fn sort_key(self) -> Option<u64> {
                Some(self.abs().to_bits() as u64)
            }

            /// The bits are rounded, except at both ends of the range: subnormal numbers have none to
            /// spare, and large whole numbers must stay apart.
            #[inline(always)]
            fn tie_key(self) -> Option<u64> {
                const DROPPED: u32 = <$float>::MANTISSA_DIGITS - 2 - $kept_bits;
                const SMALL: u64 = <$float>::MIN_POSITIVE.to_bits() as u64;
                const LARGE: u64 = ((1u64 << ($kept_bits - 1)) as $float).to_bits() as u64;
                const fn rounded(bits: u64) -> u64 {
                    SMALL + ((bits + (1 << (DROPPED - 1))) >> DROPPED)
                }
                let bits = self.abs().to_bits() as u64;
                Some(if bits < LARGE { rounded(bits).min(bits) } else { bits - (LARGE - rounded(LARGE)) })
            }

            #[inline(always)]
            fn with_tolerance(self) -> Self {
                let tolerance = self.abs() / (1u64 << $kept_bits) as Self;
                self + if tolerance < 0.25 { tolerance } else { 0.25 }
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
    fn is_max(self) -> bool {
        self == Duration::MAX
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

    #[inline(always)]
    fn is_max(self) -> bool {
        self.0.is_max()
    }

    #[inline(always)]
    fn with_tolerance(self) -> Self {
        (self.0, self.1.with_tolerance())
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self < other && (self.0 < other.0 || self.1.is_below(other.1))
    }
}

/// What a search adds to the cost of a path.
#[derive(Clone, Copy)]
pub(crate) enum Term {
    /// The cost of a move.
    Price,
    /// The same under a heuristic that counts moves, where it must be at least 1.
    CountedPrice,
    Estimate,
}

impl Term {
    /// `g + amount`. If there is none, [`overflows`](Self::overflows) tells why.
    #[inline(always)]
    pub fn add<C: Cost>(self, g: C, amount: C) -> Option<C> {
        let least = if let Self::CountedPrice = self { C::from_moves(1) } else { C::ZERO };
        if amount >= least { g.checked_add(amount) } else { None }
    }

    /// Of an amount that could not be added: `true` if the sum overflows, and `false` if the amount stands
    /// for infinity. An amount that is not valid is an error.
    #[cold]
    pub fn overflows<C: Cost>(self, amount: C) -> Result<bool> {
        let source = if let Self::Estimate = self { "an estimate" } else { "the cost of a move" };
        let Some(amount) = checked_cost(amount, source)? else { return Ok(false) };
        if matches!(self, Self::CountedPrice) && amount < C::from_moves(1) {
            return Err(cheap_move(&amount, &C::from_moves(1)));
        }
        Ok(!amount.is_max())
    }
}

fn cheap_move(price: &dyn Debug, least: &dyn Debug) -> Error {
    Error::invalid_problem(format!(
        "a move costs {price:?}, but the heuristic counts moves, so each must cost at least {least:?}; \
         scale the costs up, or estimate costs with `heuristic_fn`"
    ))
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

/// Fails if `score` is NaN. `source` says where it came from.
#[inline(always)]
pub(crate) fn checked_score<K: Cost>(score: K, source: &'static str) -> Result<()> {
    #[cold]
    fn invalid(score: impl Debug, source: &str) -> Error {
        Error::invalid_problem(format!("{source} is {score:?}; it must be a number"))
    }
    if score.partial_cmp(&score).is_some() { Ok(()) } else { Err(invalid(score, source)) }
}

/// What a searcher has for its limit on cost: `()` until `max_cost` gives it a cost.
pub trait MaxCost<C>: Copy {
    #[doc(hidden)]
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
