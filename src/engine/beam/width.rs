//! The width of a beam: given, or growing from pass to pass and fitted to the time that is left.

use core::time::Duration;

use crate::control::Budget;

/// Each pass is this many times as wide as the last, so the earlier ones take a third of its time.
const GROWTH: usize = 4;

/// A pass that would take more than one part in this many of the time left is stretched to take it all,
/// since the one after it could not be much wider.
const LAST_PASS_SHARE: usize = 10;

/// The share of the time that is planned with. A pass that ends late is lost.
const SAFETY: f64 = 0.95;

/// The speed is measured over at least this many expansions, and each measurement has this weight.
const SAMPLE: u64 = 128;
const SAMPLE_WEIGHT: f64 = 0.25;

pub(super) struct Width {
    nominal: usize,
    is_fixed: bool,
    /// The time left and the expansions so far, at the last measurement.
    mark: Option<(Duration, u64)>,
    seconds_a_state: Option<f64>,
    /// Decided at the first layer of a pass that has a plan.
    is_stretched: Option<bool>,
}

impl Width {
    pub fn new(fixed: Option<usize>) -> Self {
        let (nominal, is_fixed) = (fixed.unwrap_or(1), fixed.is_some());
        Self { nominal, is_fixed, mark: None, seconds_a_state: None, is_stretched: None }
    }

    pub fn nominal(&self) -> usize {
        self.nominal
    }

    pub fn is_fixed(&self) -> bool {
        self.is_fixed
    }

    /// The layers without progress after which a pass gives way to a wider one.
    pub fn patience(&self) -> u64 {
        32 + self.nominal as u64
    }

    pub fn widen(&mut self) {
        (self.nominal, self.is_stretched) = (self.nominal.saturating_mul(GROWTH), None);
    }

    /// The width of the next layer, of a pass that has about `layers` more to go, if that is known.
    pub fn of_layer(&mut self, layers: Option<u64>, budget: &Budget) -> usize {
        let Some(left) = (if self.is_fixed { None } else { budget.time_left() }) else {
            return self.nominal;
        };
        let (then, before) = *self.mark.get_or_insert((left, budget.stats.expanded));
        if budget.stats.expanded >= before + SAMPLE {
            let sample =
                then.saturating_sub(left).as_secs_f64() / (budget.stats.expanded - before) as f64;
            let mean = self.seconds_a_state.unwrap_or(sample);
            self.seconds_a_state = Some(mean + (sample - mean) * SAMPLE_WEIGHT);
            self.mark = Some((left, budget.stats.expanded));
        }
        let (Some(layers), Some(seconds)) = (layers, self.seconds_a_state) else {
            return self.nominal;
        };
        let affordable = (left.as_secs_f64() * SAFETY / (layers as f64 + 1.0) / seconds) as usize;
        let most = self.nominal.saturating_mul(LAST_PASS_SHARE);
        if *self.is_stretched.get_or_insert(affordable < most) {
            affordable.clamp(1, most)
        } else {
            affordable.clamp(1, self.nominal)
        }
    }
}
