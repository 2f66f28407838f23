//! When a depth-first search looks for cycles.

/// The check takes a fifth of the time of a fast problem. If it has caught fewer than one visit in
/// `RARE` during a trial, it is suspended for `SUSPENDED_TRIALS` times as long. A cycle that slips
/// through costs something, so it is never on a best path and the bound cuts it off in time.
const TRIAL_VISITS: u64 = 1 << 16;
const RARE: u64 = 128;
const SUSPENDED_TRIALS: u64 = 128;

/// Beyond this depth it is never suspended, which is what ends the search of a finite space.
pub(super) const MAX_UNCHECKED_DEPTH: usize = 250;

/// Whether the check is on, and what it has caught lately.
#[derive(Clone, Copy)]
pub(super) struct CycleCheck {
    is_on: bool,
    may_suspend: bool,
    /// Since the check was last suspended or resumed, or its last trial ended.
    visits: u64,
    cycles: u64,
}

impl CycleCheck {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, may_suspend: true, visits: 0, cycles: 0 }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    #[inline(always)]
    pub fn note_cycle(&mut self) {
        self.cycles += 1;
    }

    /// From the next [`review`](Self::review) on, as a move of no cost requires.
    #[inline]
    pub fn never_suspend(&mut self) {
        self.may_suspend = false;
    }

    /// Counts visits, and suspends or resumes the check if it is time. Returns whether it resumed.
    #[inline]
    pub fn review(&mut self, visits: u64, depth: usize) -> bool {
        self.visits += visits;
        let (was_on, may_suspend) = (self.is_on, self.may_suspend && depth < MAX_UNCHECKED_DEPTH);
        if was_on && self.visits >= TRIAL_VISITS {
            self.is_on = !may_suspend || self.cycles * RARE > self.visits;
        } else if !was_on && (!may_suspend || self.visits >= SUSPENDED_TRIALS * TRIAL_VISITS) {
            self.is_on = true;
        } else {
            return false;
        }
        (self.visits, self.cycles) = (0, 0);
        !was_on
    }
}
