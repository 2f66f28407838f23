//! The bound of plain depth-first search.

use super::Bound;
use crate::control::{Limits, Result, Stop};

/// Admits the states within the depth limit, in a single iteration. Every move must cost 1.
#[derive(Clone, Copy)]
pub(crate) struct MaxDepth {
    moves: u64,
    has_cut: bool,
}

impl MaxDepth {
    pub fn of(limits: &Limits) -> Self {
        Self { moves: limits.depth.unwrap_or(u64::MAX), has_cut: false }
    }
}

impl Bound<u32> for MaxDepth {
    const DEEPENS: bool = false;

    #[inline(always)]
    fn admits(&mut self, depth: u32) -> bool {
        let is_within = u64::from(depth) <= self.moves;
        self.has_cut |= !is_within;
        is_within
    }

    #[inline(always)]
    fn needs_cycle_check(&self, _: u32) -> bool {
        false
    }

    #[inline(always)]
    fn has_cut(&self) -> bool {
        self.has_cut
    }

    fn note_overflow(&mut self) {
        self.has_cut = true;
    }

    fn raised(self) -> Result<Option<Self>> {
        if self.has_cut { Err(Stop::Depth.into()) } else { Ok(None) }
    }
}
