//! The state graph: all states and moves from some starts, solved backward from the goals among them.
//!
//! [`Exploration`] numbers the states and logs the [`edges`]. [`Distances`] then runs on the numbers alone.

mod edges;
mod exploration;
mod solved;

use edges::Predecessors;
use exploration::Exploration;
use solved::Analysis;
pub use solved::{ByStrategy, Numbering, SolvedGraph};

use super::table::Entries;
use super::{DistanceTable, Distances};
use crate::builder::{debug, setter};
use crate::control::{Budget, Limits, Result, Stats, ignore};
use crate::engine::Driver;
use crate::problem::{Backward, SearchProblem, checked_starts};
use crate::visited::{Bitset, Hashed, Strategy};

/// Builds a [`SolvedGraph`], which knows the dead ends, the best move from every state and the hardest states.
///
/// It needs only the forward rules. It explores all that the starts reach, keeps the moves between those states, and
/// then works back from the goals that it has met. A goal ends play, so no move from it is followed.
///
/// Beside the states themselves, it takes about 4 bytes a move, and under [`Hashed`] about 15 a state. A limit ends the
/// work with an error of kind [`Stopped`](crate::ErrorKind::Stopped), since part of a graph could not tell a dead end.
///
/// ```
/// use state_space_search::{FnProblem, StateGraph};
///
/// // Land exactly on 10, with steps of 3 and 4.
/// let steps = FnProblem::new(
///     |&n: &u32, go| for step in [3, 4] { if n + step <= 10 { go(step, n + step) } },
///     |&n| n == 10,
/// );
/// let graph = StateGraph::new(steps).build([0])?;
/// assert_eq!((graph.distance(&0)?, graph.best_move(&4)?), (Some(3), Some(3)));
/// assert_eq!(Vec::from_iter(graph.dead_ends()), [8, 9]);
/// assert_eq!(graph.count_solutions(&0)?, 3);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "retrograde")]
#[must_use]
pub struct StateGraph<P, V = Hashed, O = fn(&Stats)> {
    pub(crate) problem: P,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
}

debug!(StateGraph < P, V, O > { limits });

impl<P: SearchProblem> StateGraph<P> {
    /// A builder for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self { problem, strategy: Hashed, limits: Limits::new(), observer: ignore }
    }
}

impl<P: SearchProblem, V, O: FnMut(&Stats)> StateGraph<P, V, O> {
    setter!(visited -> StateGraph<P, W, O> { problem, limits, observer });
    setter!(limits);
    setter!(observer -> StateGraph<P, V, F> { problem, strategy, limits });

    /// The graph of all states that `starts` reach.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and [`Stopped`](crate::ErrorKind::Stopped) at a limit.
    pub fn build(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<SolvedGraph<P, ByStrategy<P, V>>>
    where
        V: Strategy<P>,
    {
        let Self { problem, strategy, limits, mut observer } = self;
        let mut driver = Driver::new(&limits);
        let mut search = Exploration::new(strategy.new_set(&problem)?, &driver.budget);
        search.seed(&problem, checked_starts(&problem, starts), &mut driver.budget)?;
        let starts = search.states.states().end() as u32;
        driver.finish(&mut observer, |_, budget| search.step(&problem, budget))?;
        let (Exploration { states, edges, goals, .. }, budget) = (search, &mut driver.budget);
        let len = states.states().end() as u32;
        let predecessors = edges.sort(len as usize, budget)?;
        let analysis = solve((starts, len), predecessors, &goals, budget)?;
        Ok(SolvedGraph { problem, states: ByStrategy(states), analysis })
    }
}

/// A graph as a problem whose states are numbers. It can be searched only from its goals.
struct Numbered<'a> {
    predecessors: &'a Predecessors,
    /// They ascend.
    goals: &'a [u32],
}

impl SearchProblem for Numbered<'_> {
    type State = u32;
    type Move = ();

    fn successors(&self, _: &u32, _: impl FnMut((), u32)) {
        unreachable!("building a table asks only for predecessors")
    }

    #[inline]
    fn is_goal(&self, number: &u32) -> bool {
        self.goals.binary_search(number).is_ok()
    }
}

impl Backward for Numbered<'_> {
    #[inline]
    fn goals(&self) -> impl IntoIterator<Item = u32> {
        self.goals.iter().copied()
    }

    #[inline]
    fn predecessors(&self, &number: &u32, emit: impl FnMut(u32)) {
        self.predecessors.of(number).iter().copied().for_each(emit);
    }
}

/// Finds each state's distance to a goal. It is inline so that only a program with a state graph compiles it.
#[inline]
fn solve(
    (starts, len): (u32, u32),
    predecessors: Predecessors,
    goals: &[u32],
    budget: &mut Budget,
) -> Result<Analysis> {
    let DistanceTable { entries, counts, stats, .. } =
        Distances::new(Numbered { predecessors: &predecessors, goals })
            .visited(Bitset::by(len.max(1).into(), |&number: &u32| number.into()))
            .limits(Limits { depth: None, states: None, ..budget.remaining() })
            .build()?;
    budget.add_stats(&Stats { peak_bytes: stats.peak_bytes, ..Stats::default() });
    let Entries::Dense { depths, .. } = entries else { unreachable!("the strategy is dense") };
    Ok(Analysis { starts, len, predecessors, depths, counts, stats: budget.stats })
}
