//! The bounds that a user sets on a search.

use alloc::sync::Arc;
use core::sync::atomic::AtomicBool;

/// When to give up. One value serves every algorithm; the default sets no limit.
///
/// A search that reaches a limit ends with [`Outcome::Stopped`](crate::Outcome::Stopped). Each
/// query counts from zero. A limit that is not reached changes neither the outcome nor the path.
///
/// A limit on cost has the type of the problem's costs, so the searcher takes it, in
/// [`max_cost`](crate::AStar::max_cost).
///
/// ```
/// use state_space_search::{Bfs, FnProblem, Limits, Outcome, Stop};
///
/// let endless = FnProblem::new(|&n: &u64, go| go((), n + 1), |_| false);
/// let report = Bfs::new(endless).limits(Limits::new().states(100)).solve(0)?;
/// assert_eq!(report.outcome, Outcome::Stopped(Stop::States));
/// assert_eq!(report.stats.stored, 100);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Limits {
    pub(crate) depth: Option<u64>,
    pub(crate) states: Option<u64>,
    pub(crate) memory: Option<u64>,
    #[cfg(feature = "std")]
    pub(crate) time: Option<core::time::Duration>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts no state more than `moves` moves from a start.
    ///
    /// A search by layers looks one layer further without keeping it, and stops only if a new
    /// state is there. A search by cost stops when the best state left is deeper than this, so a
    /// path that it does return is still a cheapest one. [`Dfs`](crate::Dfs) turns back there, and
    /// finds every goal within the depth.
    pub fn depth(mut self, moves: u64) -> Self {
        self.depth = Some(moves);
        self
    }

    /// Accepts at most `states` distinct states, the starts and the goal included, and stops on
    /// meeting one more.
    ///
    /// IDA*, backtracking and a beam forget states, so there every visit counts. A census or a table drops the layer
    /// that would pass the limit.
    pub fn states(mut self, states: u64) -> Self {
        self.states = Some(states);
        self
    }

    /// Holds at most `bytes` bytes: the library's tables, while they are set up and grow too, plus
    /// the [`heap_bytes`](crate::SearchProblem::heap_bytes) of the states in them.
    ///
    /// If the problem has no `heap_bytes`, [`Hashed`](crate::Hashed) estimates them from what `Hash` sees of a
    /// state, which leaves out skipped fields and spare capacity. Under any other strategy, a search of states
    /// that own memory then fails with an error that says what to add.
    ///
    /// What moves own, the path returned, and whatever the problem and the heuristic own, are not counted.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Stops once `time` has passed on the wall clock since the query began, pauses between the
    /// steps of a stepped search included.
    ///
    /// A search ends about a millisecond late, or at most 64 expansions late if they suddenly become slow. It
    /// reads no clock without this limit. Freeing the tables, or a layer of states that own memory, comes on top.
    ///
    /// `wasm32-unknown-unknown` has no clock, so there a search with this limit fails with
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput).
    #[cfg(feature = "std")]
    pub fn time(mut self, time: core::time::Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Stops once `flag` is true. Any thread, or the observer, may set it.
    ///
    /// Each thread looks at it between any two calls of `successors`, `is_goal`, `cost` or the
    /// heuristic. A call that has begun runs to its end. The `serde` feature does not save the flag.
    pub fn cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }
}
