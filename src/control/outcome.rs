//! What a search returns.

use core::convert::Infallible;
use core::fmt;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome<T> {
    /// The answer.
    Found(T),
    /// Proved: no goal can be reached.
    ///
    /// The proof rests on the problem's contracts: an index is injective, states with one symmetry
    /// key agree on being a goal, a list of goals is complete, and what it declares reversible, hopeless or a
    /// dead end is.
    Unreachable,
    /// A limit ended the search first. A goal may or may not be reachable.
    Stopped(Stop),
}

impl<T> Outcome<T> {
    /// Transforms the answer, if there is one.
    pub fn map<U>(self, transform: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found(answer) => Outcome::Found(transform(answer)),
            Self::Unreachable => Outcome::Unreachable,
            Self::Stopped(stop) => Outcome::Stopped(stop),
        }
    }
}

/// The limit that ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stop {
    /// [`Limits::depth`](crate::Limits::depth).
    #[error("stopped at the depth limit")]
    Depth,
    /// [`Limits::states`](crate::Limits::states).
    #[error("stopped at the limit on states")]
    States,
    /// `Limits::time`.
    #[error("stopped at the time limit")]
    Time,
    /// [`Limits::memory`](crate::Limits::memory).
    #[error("stopped at the memory limit")]
    Memory,
    /// [`Limits::cancel`](crate::Limits::cancel).
    #[error("cancelled")]
    Cancelled,
    /// The [`max_cost`](crate::AStar::max_cost) of a search by cost.
    #[error("stopped at the limit on cost")]
    Cost,
    /// The [`width`](crate::Beam::width) of a beam, which has dropped states and then died out. Merging
    /// different states under one key also drops them.
    #[error("the beam dropped states and died out; a wider one, or a finer key, may find a path")]
    Width,
}

/// The work of a search, final in a [`Report`] and so far in a call to an observer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Stats {
    /// States whose successors were asked for. States are expanded in batches, so this can pass
    /// the textbook figure by one batch.
    pub expanded: u64,
    /// Successors produced, repeats included. A bit-parallel layer adds only its new states.
    pub generated: u64,
    /// Distinct states accepted, whether or not they are still in memory; for IDA* and backtracking,
    /// visits.
    pub stored: u64,
    /// In a search by layers, the moves to the goal or else to the last finished layer, both sides
    /// of a bidirectional search together. In any other search, the most moves to a state expanded
    /// or found.
    pub depth: u64,
    /// The most memory held at once, as [`Limits::memory`](crate::Limits::memory) counts it.
    pub peak_bytes: u64,
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { expanded, generated, stored, depth, peak_bytes } = self;
        write!(
            f,
            "expanded {expanded}, generated {generated}, stored {stored}, depth {depth}, \
             peak bytes {peak_bytes}"
        )
    }
}

/// The outcome of a search, and what it cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Report<T, U = Infallible> {
    /// Found, unreachable or stopped.
    pub outcome: Outcome<T>,
    /// The work done.
    pub stats: Stats,
    /// The [`Partial`](crate::Partial) of an A* search that was stopped before it had a path, or that has
    /// [`or_nearest`](crate::AStar::or_nearest) and reaches no goal. For
    /// [`BranchAndBound`](crate::BranchAndBound) that was stopped before it had an answer, a bound on the score. `None` otherwise.
    pub partial: Option<U>,
}

impl<T, U> Report<T, U> {
    /// A report of this outcome, for a solver of your own that is built from several searches.
    pub fn new(outcome: Outcome<T>, stats: Stats) -> Self {
        Self { outcome, stats, partial: None }
    }

    /// `Ok(Some(answer))` if found, `Ok(None)` if unreachable, and `Err` if stopped.
    ///
    /// # Errors
    ///
    /// The limit that stopped the search.
    pub fn into_result(self) -> Result<Option<T>, Stop> {
        match self.outcome {
            Outcome::Found(answer) => Ok(Some(answer)),
            Outcome::Unreachable => Ok(None),
            Outcome::Stopped(stop) => Err(stop),
        }
    }

    /// Transforms the answer, if there is one.
    pub fn map<V>(self, transform: impl FnOnce(T) -> V) -> Report<V, U> {
        Report { outcome: self.outcome.map(transform), stats: self.stats, partial: self.partial }
    }
}
