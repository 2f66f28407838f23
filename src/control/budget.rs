//! The running account of one search against its limits.

use super::account::MemoryAccount;
use super::deadline::Deadline;
use super::{Error, Limits, Outcome, Report, Result, Stats, Stop};

/// What is left of the [`Limits`] of a running search.
///
/// A [`VisitedSet`](crate::visited::VisitedSet) of your own charges its memory here, and a solver
/// made of several searches can carry one set of limits through all of them. A limit that is
/// reached comes back as an error of kind [`Stopped`](crate::ErrorKind::Stopped): pass it on with
/// `?`.
#[derive(Debug)]
pub struct Budget {
    pub(crate) stats: Stats,
    max_depth: u64,
    max_states: u64,
    memory: MemoryAccount,
    deadline: Deadline,
}

impl Budget {
    /// Starts counting against `limits`.
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            stats: Stats::default(),
            max_depth: limits.depth.unwrap_or(u64::MAX),
            max_states: limits.states.unwrap_or(u64::MAX),
            memory: MemoryAccount::new(limits.memory.unwrap_or(u64::MAX)),
            deadline: Deadline::start(limits),
        }
    }

    /// Counts `bytes` as held.
    ///
    /// # Errors
    ///
    /// [`Stop::Memory`] if that would pass the memory limit.
    #[inline(always)]
    pub fn charge(&mut self, bytes: u64) -> Result<()> {
        // Lets the calls for states with nothing on the heap compile away.
        if bytes == 0 { Ok(()) } else { self.charge_some(bytes) }
    }

    fn charge_some(&mut self, bytes: u64) -> Result<()> {
        if !self.memory.charge(bytes) {
            return Err(Stop::Memory.into());
        }
        self.stats.peak_bytes = self.stats.peak_bytes.max(self.memory.held());
        Ok(())
    }

    /// Counts `bytes` as freed.
    #[inline(always)]
    pub fn release(&mut self, bytes: u64) {
        if bytes != 0 {
            self.memory.release(bytes);
        }
    }

    /// The bytes charged and not released.
    #[inline]
    pub fn held(&self) -> u64 {
        self.memory.held()
    }

    /// Polls the time limit and the cancel flag. Call it once a step of a long loop: it reads the
    /// clock only now and then.
    ///
    /// # Errors
    ///
    /// [`Stop::Time`] or [`Stop::Cancelled`].
    #[inline(always)]
    pub fn tick(&mut self) -> Result<()> {
        self.ticks(1)
    }

    /// How many more states the limit on them allows.
    #[inline]
    pub fn states_left(&self) -> u64 {
        self.max_states.saturating_sub(self.stats.stored)
    }

    /// Limits for a search that is part of this one: the time, memory and states still left.
    pub fn remaining(&self) -> Limits {
        Limits {
            depth: (self.max_depth != u64::MAX).then_some(self.max_depth),
            states: (self.max_states != u64::MAX).then(|| self.states_left()),
            memory: self.limits_memory().then(|| self.room()),
            ..self.deadline.remaining()
        }
    }

    /// Adds the work of a search that ran under [`remaining`](Self::remaining).
    pub fn add_stats(&mut self, part: &Stats) {
        self.stats.expanded += part.expanded;
        self.stats.generated += part.generated;
        self.stats.stored += part.stored;
        self.stats.depth = self.stats.depth.max(part.depth);
        self.stats.peak_bytes =
            self.stats.peak_bytes.max(self.held().saturating_add(part.peak_bytes));
    }

    /// Ends the search: `Ok(None)` is unreachable, and a limit is a stop.
    ///
    /// # Errors
    ///
    /// The error in `result`, unless it is a limit.
    #[inline]
    pub fn report<T, U>(&self, result: Result<Option<T>>) -> Result<Report<T, U>> {
        let outcome = match result {
            Ok(Some(answer)) => Outcome::Found(answer),
            Ok(None) => Outcome::Unreachable,
            Err(error) => Outcome::Stopped(error.into_stop()?),
        };
        Ok(Report::new(outcome, self.stats))
    }

    /// Ends a search that keeps its `best` answer so far. A limit does not take that answer away.
    pub(crate) fn report_best<T, U>(
        &self,
        error: Option<Error>,
        best: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Report<T, U>> {
        let stop = error.map(Error::into_stop).transpose()?;
        self.report(match (best()?, stop) {
            (None, Some(stop)) => Err(stop.into()),
            (best, _) => Ok(best),
        })
    }

    /// Forgets the states of a search that has been freed to begin again. Its work and time still count.
    pub(crate) fn restart(&mut self) {
        (self.stats.stored, self.stats.depth) = (0, 0);
        self.release(self.held());
    }

    /// [`tick`](Self::tick) for several steps.
    #[inline(always)]
    pub(crate) fn ticks(&mut self, steps: u32) -> Result<()> {
        if self.deadline.is_due(steps) { self.deadline.end_stride() } else { Ok(()) }
    }

    /// [`tick`](Self::tick) after a long step or a pause: it always reads the clock.
    pub(crate) fn check(&self) -> Result<()> {
        self.deadline.check()
    }

    /// Half of a [`tick`](Self::tick), for a loop that must make no calls. If it is true, leave the
    /// loop and call `ticks(0)`.
    #[inline(always)]
    pub(crate) fn is_due(&mut self) -> bool {
        self.deadline.is_due(1)
    }

    /// The steps that a hot loop may take before it calls [`ticks`](Self::ticks), so that it need not
    /// count each. It must also leave as soon as [`is_cancelled`](Self::is_cancelled).
    #[inline(always)]
    pub(crate) fn ticks_left(&self) -> u32 {
        self.deadline.ticks_left()
    }

    #[inline(always)]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.deadline.is_cancelled()
    }

    /// A [`tick`](Self::tick) that looks only at the cancel flag.
    #[inline(always)]
    pub(crate) fn check_cancel(&self) -> Result<()> {
        self.deadline.check_cancel()
    }

    /// The time until the limit, if there is one. It reads the clock.
    pub(crate) fn time_left(&self) -> Option<core::time::Duration> {
        self.deadline.time_left()
    }

    /// The bytes that may still be charged.
    #[inline]
    pub(crate) fn room(&self) -> u64 {
        self.memory.room()
    }

    #[inline]
    pub(crate) fn limits_memory(&self) -> bool {
        self.memory.is_limited()
    }

    #[inline]
    pub(crate) fn limits_depth(&self) -> bool {
        self.max_depth != u64::MAX
    }

    /// The rule of the depth limit: fails if a state `depth` moves from a start is past it.
    #[inline(always)]
    pub(crate) fn check_depth(&self, depth: u64) -> Result<()> {
        if depth > self.max_depth { Err(Stop::Depth.into()) } else { Ok(()) }
    }

    /// Notes that a search by cost has come to a state this many moves from a start.
    #[inline(always)]
    pub(crate) fn reach_depth(&mut self, depth: u64) -> Result<()> {
        self.check_depth(depth)?;
        self.stats.depth = if depth > self.stats.depth { depth } else { self.stats.depth };
        Ok(())
    }

    /// How many of `new` states, all `depth` moves from a start, the limits allow.
    #[inline(always)]
    pub(crate) fn allowance(&self, depth: u64, new: u64) -> Result<u64> {
        if new > 0 {
            self.check_depth(depth)?;
        }
        let left = self.states_left();
        Ok(if new < left { new } else { left })
    }

    /// The rule of the limit on states: counts `states` more as stored, and fails if not all fit.
    #[inline(always)]
    pub(crate) fn accept(&mut self, states: u64) -> Result<()> {
        self.stats.stored += states;
        if self.stats.stored > self.max_states {
            self.stats.stored = self.max_states;
            return Err(Stop::States.into());
        }
        Ok(())
    }
}

#[cfg(feature = "parallel")]
impl Budget {
    /// The budget of one thread of several, which draw their memory from `common`.
    pub(crate) fn fork(&self, common: &alloc::sync::Arc<core::sync::atomic::AtomicU64>) -> Self {
        let (memory, deadline) = (self.memory.fork(common), self.deadline.clone());
        Self { stats: Stats::default(), memory, deadline, ..*self }
    }

    /// Takes back the budgets of one round of [`fork`](Self::fork).
    pub(crate) fn join(&mut self, forks: impl Iterator<Item = Self>) {
        let before = self.held();
        let mut peak = before;
        for fork in forks {
            peak += self.memory.join(&fork.memory, before);
            self.stats.expanded += fork.stats.expanded;
            self.stats.generated += fork.stats.generated;
            self.stats.depth = self.stats.depth.max(fork.stats.depth);
        }
        self.stats.peak_bytes = self.stats.peak_bytes.max(peak);
    }
}
