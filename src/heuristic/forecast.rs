//! The one rule by which heuristics foresee the work of IDA*.

/// The successors that the next iteration of [`IdaStar`](crate::IdaStar) is expected to generate, if the last one
/// generated `generated` and a whole iteration is `branching_factor` times as large as the one before it.
///
/// The next iteration may meet the goal anywhere, so half of it is expected. A heuristic that builds its tables on
/// demand weighs this against their cost in [`after_iteration`](super::Heuristic::after_iteration). The work done so
/// far is a poor guide, since the iteration that finds the goal is often the largest and is never reported.
///
/// ```
/// assert_eq!(state_space_search::heuristic::next_iteration_work(1000, 6.0), 3000);
/// ```
pub fn next_iteration_work(generated: u64, branching_factor: f64) -> u64 {
    (generated as f64 * branching_factor / 2.0) as u64
}
