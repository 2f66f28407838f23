//! The flags and the report of a census.

use state_space_search::{Limits, Result, Stop};

use super::{LimitFlags, note};

#[derive(clap::Args)]
pub struct CensusFlags {
    /// sliding:3x4, pieces:5x5:5, pancake:11, hanoi:15 or cube2, at any size that fits
    pub space: String,
    /// Stop after this layer
    #[arg(long, value_name = "D")]
    pub max_depth: Option<u64>,
    #[command(flatten)]
    pub limits: LimitFlags,
}

impl CensusFlags {
    pub fn limits(&self) -> Limits {
        self.limits.limits().depth(self.max_depth.unwrap_or(u64::MAX))
    }
}

/// Draws a histogram on standard error, several layers a line in a deep space. A stop is an error.
pub fn summarise(counts: &[u64], stop: Option<Stop>) -> Result<()> {
    let span = counts.len().div_ceil(32).max(1);
    let sums: Vec<u64> = counts.chunks(span).map(|counts| counts.iter().sum()).collect();
    let widest = sums.iter().copied().max().unwrap_or(1) as f64;
    for (first, &sum) in (0..).step_by(span).zip(&sums) {
        let last = counts.len().min(first + span) - 1;
        let depths = if first == last { first.to_string() } else { format!("{first}-{last}") };
        note(format_args!(
            "{depths:>9} |{}",
            "#".repeat((sum as f64 / widest * 60.0).ceil() as usize)
        ));
    }
    let extent = if stop.is_some() { "so far" } else { "in all" };
    note(format_args!("{} states {extent}, in {} layers", sums.iter().sum::<u64>(), counts.len()));
    stop.map_or(Ok(()), |stop| Err(stop.into()))
}
