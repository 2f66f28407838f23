//! The two limits that come from outside a search: the clock and the cancel flag.

use alloc::sync::Arc;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;
#[cfg(feature = "std")]
use std::time::{Duration, Instant};

use super::{Limits, Result, Stop};

/// A deadline that is cheap to poll. Reading the clock costs as much as expanding a state, so it is
/// read once a stride of ticks, and the stride shrinks when ticks are slow.
#[derive(Clone, Debug)]
pub(super) struct Deadline {
    /// Whether there is a flag or a clock at all.
    is_set: bool,
    ticks_left: u32,
    cancel: Option<Arc<AtomicBool>>,
    #[cfg(feature = "std")]
    clock: Option<Clock>,
    /// There is a time limit, and no way to keep it.
    #[cfg(feature = "std")]
    lacks_clock: bool,
}

/// `Instant::now` panics on WebAssembly with no system beneath it.
#[cfg(feature = "std")]
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

#[cfg(feature = "std")]
#[derive(Clone, Debug)]
struct Clock {
    end: Instant,
    last_read: Instant,
    stride: u32,
    /// The count of cycles at `last_read`.
    last_cycles: u64,
}

/// The most calls by which a search can be late if they suddenly become slow.
#[cfg(feature = "std")]
const MAX_STRIDE: u32 = 64;

/// The stride is fitted to this time, so that a search ends within about a millisecond.
#[cfg(feature = "std")]
const STRIDE_TIME: Duration = Duration::from_micros(500);

/// Within this many cycles, about 0.1 ms, the clock is not read again. That takes the cost of all limits on the
/// 8-puzzle from 7% to 4%.
#[cfg(feature = "std")]
const CYCLES_BETWEEN_READS: u64 = 200_000;

impl Deadline {
    #[inline]
    pub fn start(limits: &Limits) -> Self {
        let is_set = limits.cancel.is_some();
        #[cfg(feature = "std")]
        let clock = limits.time.filter(|_| HAS_CLOCK).and_then(Clock::start);
        #[cfg(feature = "std")]
        let lacks_clock = !HAS_CLOCK && limits.time.is_some();
        #[cfg(feature = "std")]
        let is_set = is_set || clock.is_some() || lacks_clock;
        Self {
            is_set,
            ticks_left: 1,
            cancel: limits.cancel.clone(),
            #[cfg(feature = "std")]
            clock,
            #[cfg(feature = "std")]
            lacks_clock,
        }
    }

    /// The flag and the time left, and no other limit.
    pub fn remaining(&self) -> Limits {
        Limits {
            cancel: self.cancel.clone(),
            #[cfg(feature = "std")]
            time: if self.lacks_clock { Some(Duration::ZERO) } else { self.time_left() },
            ..Limits::new()
        }
    }

    pub fn time_left(&self) -> Option<core::time::Duration> {
        #[cfg(feature = "std")]
        return self.clock.as_ref().map(Clock::remaining);
        #[cfg(not(feature = "std"))]
        None
    }

    #[inline(always)]
    pub fn is_cancelled(&self) -> bool {
        matches!(&self.cancel, Some(flag) if flag.load(Relaxed))
    }

    /// The ticks until the clock is next read: at least one.
    #[inline(always)]
    pub fn ticks_left(&self) -> u32 {
        if self.is_set { self.ticks_left.max(1) } else { u32::MAX }
    }

    /// Counts some ticks, and tells whether it is time for [`end_stride`](Self::end_stride).
    #[inline(always)]
    pub fn is_due(&mut self, ticks: u32) -> bool {
        if !self.is_set {
            return false;
        }
        self.ticks_left = self.ticks_left.saturating_sub(ticks);
        self.ticks_left == 0 || self.is_cancelled()
    }

    /// [`check`](Self::check)s, and sets the next stride.
    #[cold]
    pub fn end_stride(&mut self) -> Result<()> {
        self.check_without_clock()?;
        #[cfg(feature = "std")]
        if let Some(Clock { end, last_read, stride, last_cycles }) = &mut self.clock {
            if let Some(now) = crate::memory::cpu::cycles() {
                if *stride == MAX_STRIDE && now.wrapping_sub(*last_cycles) < CYCLES_BETWEEN_READS {
                    self.ticks_left = MAX_STRIDE;
                    return Ok(());
                }
                *last_cycles = now;
            }
            let now = Instant::now();
            if now >= *end {
                return Err(Stop::Time.into());
            }
            let is_quick = now < *last_read + STRIDE_TIME;
            *stride = if is_quick { MAX_STRIDE.min(*stride * 2) } else { stride.div_ceil(4) };
            (*last_read, self.ticks_left) = (now, *stride);
            return Ok(());
        }
        self.ticks_left = u32::MAX;
        Ok(())
    }

    #[inline]
    fn check_without_clock(&self) -> Result<()> {
        #[cfg(feature = "std")]
        if !HAS_CLOCK && self.lacks_clock {
            return Err(super::Error::invalid_input(
                "this target has no clock for a time limit; limit the states, or use `begin` and `step`",
            ));
        }
        self.check_cancel()
    }

    #[inline(always)]
    pub fn check_cancel(&self) -> Result<()> {
        if self.is_cancelled() { Err(Stop::Cancelled.into()) } else { Ok(()) }
    }

    pub fn check(&self) -> Result<()> {
        self.check_without_clock()?;
        #[cfg(feature = "std")]
        if self.clock.as_ref().is_some_and(|clock| clock.remaining().is_zero()) {
            return Err(Stop::Time.into());
        }
        Ok(())
    }
}

#[cfg(feature = "std")]
impl Clock {
    /// `None` for a time so long that it has no end.
    fn start(time: Duration) -> Option<Self> {
        let now = Instant::now();
        Some(Self { end: now.checked_add(time)?, last_read: now, stride: 1, last_cycles: 0 })
    }

    fn remaining(&self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }
}
