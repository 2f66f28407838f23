//! The bound of IDA*.

use core::hint::select_unpredictable;

use super::Bound;
use crate::control::{Error, Result, Stop};
use crate::problem::Cost;

/// Admits `f = g + h` up to a threshold, which each iteration raises to the least `f` it cut off.
#[derive(Clone, Copy)]
pub(crate) struct Threshold<C> {
    current: C,
    /// The least `f` beyond the threshold, or the threshold itself while there is none.
    next: C,
    has_overflowed: bool,
    /// The threshold does not rise past this.
    pub(super) max_cost: Option<C>,
}

impl<C: Cost> Threshold<C> {
    pub fn new(max_cost: Option<C>) -> Self {
        Self { current: C::ZERO, next: C::ZERO, has_overflowed: false, max_cost }
    }

    /// Takes in what a copy on another thread has cut off.
    #[cfg(feature = "parallel")]
    pub fn merge(&mut self, other: Self) {
        self.admits(other.next);
    }
}

impl<C: Cost> Bound<C> for Threshold<C> {
    const DEEPENS: bool = true;

    /// The answer is unpredictable, so it takes no branch.
    #[inline(always)]
    fn admits(&mut self, f: C) -> bool {
        let is_within = !self.current.is_below(f);
        let beyond = select_unpredictable(is_within, self.next, f);
        if beyond < self.next || self.next <= self.current {
            self.next = beyond;
        }
        is_within
    }

    /// The threshold does not cut off a move that is free, or lost in its rounding, or in the second part of a
    /// pair. And a cycle could raise it to the limit on cost, where no real path does.
    #[inline(always)]
    fn needs_cycle_check(&self, price: C) -> bool {
        let is_lost =
            self.current.checked_add(price).is_some_and(|sum| !self.current.is_below(sum));
        is_lost | !C::OVERFLOWS_ARE_GREATEST | self.max_cost.is_some()
    }

    #[inline(always)]
    fn note_overflow(&mut self) {
        self.has_overflowed = true;
    }

    fn raised(self) -> Result<Option<Self>> {
        let can_rise = self.next > self.current;
        if can_rise && self.max_cost.is_none_or(|max_cost| !max_cost.is_below(self.next)) {
            return Ok(Some(Self { current: self.next, has_overflowed: false, ..self }));
        }
        match self.max_cost {
            _ if !can_rise && !self.has_overflowed => Ok(None),
            Some(_) => Err(Stop::Cost.into()),
            None => Err(Error::cost_overflow()),
        }
    }
}
