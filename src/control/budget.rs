//! The running account of one search against its limits.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

#[cfg(feature = "std")]
use super::clock::Clock;
use super::{Error, Limits, Outcome, Report, Result, Stats, Stop};
use crate::memory::bits::Bits;

/// Bit tables that a searcher keeps between queries.
pub(crate) type Spares = Vec<Bits>;

/// The observer, as the engines see it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Stats);

/// The default observer.
pub(crate) fn ignore(_: &Stats) {}

/// The observer is called after at most this many expansions.
const WATCH_EVERY: u64 = 1 << 16;

/// What is left of the [`Limits`] of a running search.
///
/// A [`VisitedSet`](crate::visited::VisitedSet) of your own charges its memory here, and a solver
/// made of several searches can carry one set of limits through all of them. A limit that is
/// reached comes back as an error of kind [`Stopped`](crate::ErrorKind::Stopped): pass it on with
/// `?`.
#[derive(Debug)]
pub struct Budget {
    pub(crate) limits: Limits,
    pub(crate) stats: Stats,
    pub(crate) spares: Spares,
    used: u64,
    next_watch: u64,
    ticks_left: u32,
    chores: u8,
    #[cfg(feature = "std")]
    clock: Option<Clock>,
}

impl Budget {
    /// Starts counting against `limits`.
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            stats: Stats::default(),
            spares: Vec::new(),
            used: 0,
            next_watch: WATCH_EVERY,
            ticks_left: 1,
            chores: 0,
            #[cfg(feature = "std")]
            clock: limits.time.and_then(Clock::start),
        }
    }

    /// A budget that takes over a searcher's spare tables.
    #[inline]
    pub(crate) fn reusing(limits: &Limits, spares: &mut Spares) -> Self {
        Self { spares: core::mem::take(spares), ..Self::new(limits) }
    }

    /// Counts `bytes` as held, or fails if that would pass the memory limit.
    #[inline]
    pub fn charge(&mut self, bytes: u64) -> Result<()> {
        // Lets the calls for states with nothing on the heap compile away.
        if bytes == 0 {
            return Ok(());
        }
        if bytes > self.room() {
            return Err(Stop::Memory.into());
        }
        self.used += bytes;
        self.stats.peak_bytes = self.stats.peak_bytes.max(self.used);
        Ok(())
    }

    /// Counts `bytes` as freed.
    #[inline]
    pub fn release(&mut self, bytes: u64) {
        self.used = self.used.saturating_sub(bytes);
    }

    /// The bytes charged and not released.
    pub fn held(&self) -> u64 {
        self.used
    }

    /// Makes room for `additional` more items in `vec` and charges for its growth. A failed
    /// allocation is an error.
    #[inline]
    pub fn reserve<T>(&mut self, vec: &mut Vec<T>, additional: usize) -> Result<()> {
        if vec.capacity() - vec.len() >= additional {
            return Ok(());
        }
        self.grow(vec, vec.len().saturating_add(additional).max(vec.capacity() * 2).max(4))
    }

    /// Fails once the time is up or the search is cancelled. Call it once a step of a long loop:
    /// it reads the clock only now and then.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.ticks(1)
    }

    /// Limits for a search that is part of this one: the time, memory and states still left.
    pub fn remaining(&self) -> Limits {
        Limits {
            states: self.limits.states.map(|_| self.states_left()),
            memory: self.limits.memory.map(|_| self.room()),
            #[cfg(feature = "std")]
            time: self.clock.as_ref().map(Clock::remaining),
            ..self.limits.clone()
        }
    }

    /// Adds the work of a search that ran under [`remaining`](Self::remaining).
    pub fn add_stats(&mut self, part: &Stats) {
        self.stats.expanded += part.expanded;
        self.stats.generated += part.generated;
        self.stats.stored += part.stored;
        self.stats.depth = self.stats.depth.max(part.depth);
        self.stats.peak_bytes =
            self.stats.peak_bytes.max(self.used.saturating_add(part.peak_bytes));
    }

    /// Ends the search: `Ok(None)` is unreachable, a limit is a stop, and other errors stay errors.
    #[inline]
    pub fn report<T, U>(&self, result: Result<Option<T>>) -> Result<Report<T, U>> {
        let outcome = match result {
            Ok(Some(answer)) => Outcome::Found(answer),
            Ok(None) => Outcome::Unreachable,
            Err(error) => Outcome::Stopped(error.into_stop()?),
        };
        Ok(Report::new(outcome, self.stats))
    }

    /// [`tick`](Self::tick) for several steps, taken at the [`pace`](Self::pace).
    #[inline]
    pub(crate) fn ticks(&mut self, steps: u32) -> Result<()> {
        if self.pace().is_cancelled() {
            return Err(Stop::Cancelled.into());
        }
        self.ticks_left = self.ticks_left.saturating_sub(steps);
        if self.ticks_left == 0 && !self.has_time() {
            return Err(Stop::Time.into());
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn pace(&self) -> Pace<'_> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Pace {
            ticks: self.ticks_left as usize,
            cancel: self.limits.cancel.as_deref().unwrap_or(&NEVER),
        }
    }

    /// [`tick`](Self::tick) after a long step or a pause. It always reads the clock, and leaves the
    /// pace of the expansions as it is.
    pub(crate) fn check(&self) -> Result<()> {
        if self.pace().is_cancelled() {
            return Err(Stop::Cancelled.into());
        }
        #[cfg(feature = "std")]
        if self.clock.as_ref().is_some_and(|clock| clock.remaining().is_zero()) {
            return Err(Stop::Time.into());
        }
        Ok(())
    }

    /// [`tick`](Self::tick) for a step of bookkeeping. Such steps are quick, and must not lead the
    /// clock to expect quick expansions.
    #[inline]
    pub(crate) fn chore(&mut self) -> Result<()> {
        self.chores = self.chores.wrapping_add(1);
        if self.chores == 0 { self.check() } else { Ok(()) }
    }

    #[cold]
    fn has_time(&mut self) -> bool {
        self.ticks_left = u32::MAX;
        #[cfg(feature = "std")]
        if let Some(clock) = &mut self.clock {
            let stride = clock.read();
            self.ticks_left = stride.unwrap_or(1);
            return stride.is_some();
        }
        true
    }

    /// The bytes that may still be charged.
    #[inline]
    pub(crate) fn room(&self) -> u64 {
        self.limits.memory.unwrap_or(u64::MAX).saturating_sub(self.used)
    }

    /// How many more states the limit on them allows.
    #[inline]
    pub fn states_left(&self) -> u64 {
        self.limits.states.unwrap_or(u64::MAX).saturating_sub(self.stats.stored)
    }

    /// Counts `states` more as stored, or fails if that would pass their limit.
    #[inline]
    pub(crate) fn accept(&mut self, states: u64) -> Result<()> {
        if states > self.states_left() {
            return Err(Stop::States.into());
        }
        self.stats.stored += states;
        Ok(())
    }

    /// Whether a state `depth` moves from a start is past the depth limit.
    #[inline]
    pub(crate) fn is_too_deep(&self, depth: u64) -> bool {
        self.limits.depth.is_some_and(|limit| depth > limit)
    }

    /// Calls the observer if enough has happened since its last call.
    #[inline]
    pub(crate) fn notify(&mut self, watch: Observer<'_>) {
        if self.stats.expanded >= self.next_watch {
            self.next_watch = self.stats.expanded + WATCH_EVERY;
            watch(&self.stats);
        }
    }

    #[inline]
    pub(crate) fn push<T>(&mut self, vec: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(vec, 1)?;
        vec.push(item);
        Ok(())
    }

    pub(crate) fn filled<T: Clone>(&mut self, item: T, len: usize) -> Result<Vec<T>> {
        let mut vec = Vec::new();
        self.reserve(&mut vec, len)?;
        vec.resize(len, item);
        Ok(vec)
    }

    pub(crate) fn free<T>(&mut self, vec: Vec<T>) {
        self.release(bytes_of::<T>(vec.capacity()));
    }

    #[inline]
    pub(crate) fn grow<T>(&mut self, vec: &mut Vec<T>, capacity: usize) -> Result<()> {
        if size_of::<T>() == 0 {
            return Ok(());
        }
        let unused = vec.capacity() - vec.len();
        self.regrow::<T>(vec.capacity(), capacity, |more| vec.try_reserve_exact(unused + more))
    }

    /// Has `reserve` add to a buffer's capacity. Both sizes are charged for a moment, since an
    /// allocator may have to copy.
    #[inline(never)]
    pub(crate) fn regrow<T>(
        &mut self,
        old: usize,
        new: usize,
        reserve: impl FnOnce(usize) -> Result<(), TryReserveError>,
    ) -> Result<()> {
        self.charge(bytes_of::<T>(new))?;
        reserve(new.saturating_sub(old)).map_err(|_| Error::allocation(bytes_of::<T>(new)))?;
        self.release(bytes_of::<T>(old));
        Ok(())
    }
}

#[cfg(feature = "parallel")]
impl Budget {
    /// The budget of one of `parts` threads, with an equal share of the memory left.
    pub(crate) fn fork(&self, parts: usize) -> Self {
        // A thread may free what another allocated, so its account must be able to go down.
        let ceiling = self.used + self.room() / parts as u64;
        let limits = Limits { memory: Some(ceiling), time: None, ..self.limits.clone() };
        Self { used: self.used, clock: self.clock.clone(), ..Self::new(&limits) }
    }

    /// Takes back the budgets of one round of [`fork`](Self::fork).
    pub(crate) fn join(&mut self, forks: impl Iterator<Item = Self>) {
        let before = self.used;
        let mut peak = before;
        for fork in forks {
            self.used = (self.used + fork.used).saturating_sub(before);
            peak += fork.stats.peak_bytes.saturating_sub(before);
            self.stats.expanded += fork.stats.expanded;
            self.stats.generated += fork.stats.generated;
        }
        self.stats.peak_bytes = self.stats.peak_bytes.max(peak);
    }
}

/// What a hot loop needs in order to tick only once it ends.
#[derive(Clone, Copy)]
pub(crate) struct Pace<'a> {
    /// The steps until the clock is due.
    pub ticks: usize,
    cancel: &'a AtomicBool,
}

impl Pace<'_> {
    #[inline(always)]
    pub fn is_cancelled(self) -> bool {
        self.cancel.load(Relaxed)
    }
}

fn bytes_of<T>(items: usize) -> u64 {
    (items as u64).saturating_mul(size_of::<T>() as u64)
}

/// A push for answers, which no limit may take away but an allocator still can.
#[inline]
pub(crate) fn try_push<T>(vec: &mut Vec<T>, item: T) -> Result<()> {
    vec.try_reserve(1).map_err(|_| Error::allocation(bytes_of::<T>(vec.len() + 1)))?;
    vec.push(item);
    Ok(())
}
