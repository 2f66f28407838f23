//! The orders in which a best-first search can expand its states.

use super::Status;
use crate::problem::Cost;

/// The priority of a state that has been reached at cost `g` and has the estimate `h`. The least comes first.
pub(crate) trait Priority<C> {
    /// Whether priorities are no lower bounds, so that the search has to keep track of those itself.
    const IS_INFLATED: bool;

    /// `None` if the state is not worth queueing. `f` is `g + h`.
    fn of(&self, g: C, h: C, f: C) -> Option<C>;

    /// The status of a state that has just been expanded.
    fn closed(&self) -> Status;
}

/// `f = g + h`, the priority of A*, and with no heuristic that of Dijkstra's algorithm.
pub(crate) struct LeastTotal;

impl<C> Priority<C> for LeastTotal {
    const IS_INFLATED: bool = false;

    #[inline(always)]
    fn of(&self, _: C, _: C, f: C) -> Option<C> {
        Some(f)
    }

    #[inline(always)]
    fn closed(&self) -> Status {
        Status::Closed
    }
}

/// `g / weight + h`. That is the order of `g + weight * h`, but it overflows no sooner than `g + h`, and
/// an infinite weight gives greedy search.
#[derive(Clone, Copy)]
pub(crate) struct Inflated<C> {
    pub weight: f64,
    /// States that cannot lead to a path below this cost, or within the limit, are not queued.
    pub to_beat: Option<C>,
    pub max_cost: Option<C>,
}

impl<C: Cost> Priority<C> for Inflated<C> {
    const IS_INFLATED: bool = true;

    #[inline(always)]
    fn of(&self, g: C, h: C, f: C) -> Option<C> {
        let is_worthwhile = self.to_beat.is_none_or(|cost| f.is_below(cost))
            && self.max_cost.is_none_or(|most| !most.is_below(f));
        g.divided_by(self.weight).checked_add(h).filter(|_| is_worthwhile)
    }

    /// Under a weight above 1 most states are first reached by a detour, so reopening them at once would
    /// expand each many times. They are held for the next pass, as in ARA* (Likhachev et al., 2003).
    #[inline(always)]
    fn closed(&self) -> Status {
        if self.weight > 1.0 { Status::ClosedForPass } else { Status::Closed }
    }
}
