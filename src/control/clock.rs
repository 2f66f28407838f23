//! A deadline that is cheap to poll.

use std::time::{Duration, Instant};

/// Reading the clock costs as much as expanding a state, so it is read once a stride. The stride
/// follows the pace of the work, which keeps a problem with slow moves on time too.
#[derive(Clone, Debug)]
pub(super) struct Clock {
    deadline: Instant,
    last_read: Instant,
    stride: u32,
}

const MAX_STRIDE: u32 = 1024;
const PACE: Duration = Duration::from_micros(500);

impl Clock {
    /// `None` for a time so long that it has no deadline.
    pub fn start(time: Duration) -> Option<Self> {
        let now = Instant::now();
        Some(Self { deadline: now.checked_add(time)?, last_read: now, stride: 1 })
    }

    pub fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The ticks until the next reading, or `None` once the time is up.
    pub fn read(&mut self) -> Option<u32> {
        let now = Instant::now();
        let is_quick = now - self.last_read < PACE;
        self.stride =
            if is_quick { MAX_STRIDE.min(self.stride * 2) } else { self.stride.div_ceil(4) };
        self.last_read = now;
        (now < self.deadline).then_some(self.stride)
    }
}
