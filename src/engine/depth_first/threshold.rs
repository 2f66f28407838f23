//! The bound of IDA*.

use core::hint::select_unpredictable;

use super::Bound;
use crate::control::{Error, Result};
use crate::problem::Cost;

/// Admits `f = g + h` up to a threshold, which each iteration raises to the least `f` it cut off.
#[derive(Clone, Copy)]
pub(crate) struct Threshold<C> {
    current: C,
    /// The least `f` beyond the threshold, or the threshold itself while there is none.
    next: C,
    has_overflowed: bool,
}

impl<C: Cost> Threshold<C> {
    pub fn at(f: C) -> Self {
        Self { current: f, next: f, has_overflowed: false }
    }
}

impl<C: Cost> Bound<C> for Threshold<C> {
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

    #[inline(always)]
    fn note_overflow(&mut self) {
        self.has_overflowed = true;
    }

    fn raised(self) -> Result<Option<Self>> {
        match self.next > self.current {
            true => Ok(Some(Self::at(self.next))),
            false if self.has_overflowed => Err(Error::cost_overflow()),
            false => Ok(None),
        }
    }
}
