//! Building a distance table.

use alloc::vec::Vec;

use super::depths::{Depths, Encoding};
use super::table::{DistanceTable, Entries};
use crate::builder::{debug, setter};
use crate::control::{Budget, Error, Limits, Result, Stats, ignore};
use crate::engine::Driver;
use crate::engine::driver::Progress;
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::engine::layered::{OneThread, Threading, Traversal};
use crate::memory::bits::IndexWord;
use crate::problem::{Backward, Backwards, HeapBytes, checked_goals};
use crate::visited::StateRegistry;
use crate::visited::{Hashed, Indexer, Strategy, VisitedSet};

/// Builds or loads a [`DistanceTable`]: the fewest moves from every state to a goal.
///
/// Under a dense strategy the table takes a byte an index, and two or more past depth 254. Under
/// [`Hashed`] it holds the states that reach a goal. A limit ends the work with an error of kind
/// [`Stopped`](crate::ErrorKind::Stopped), since part of a table would prove nothing.
///
/// ```
/// use state_space_search::problems::sliding::SlidingPuzzle;
/// use state_space_search::{Distances, PermutationRank};
///
/// let puzzle = SlidingPuzzle::eight();
/// let table = Distances::new(&puzzle).visited(PermutationRank).build()?;
/// let state = puzzle.state(&"1 0 3/4 2 5/7 8 6".parse()?)?;
/// assert_eq!(table.distance(&state)?, Some(3));
/// assert_eq!(table.best_move(&state)?.map(|slide| slide.tile()), Some(2));
/// assert_eq!(table.distance(&puzzle.state(&"3 6 0/8 1 2/7 4 5".parse()?)?)?, None);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Distances<P, V = Hashed, O = fn(&Stats), T = OneThread> {
    pub(crate) problem: P,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
    pub(crate) threads: T,
    pub(crate) encoding: Encoding,
    /// Whether a table that is loaded is checked against the moves.
    pub(crate) checks_moves: bool,
}

debug!(Distances<P, V, O, T> { limits, encoding, checks_moves });

impl<P: Backward> Distances<P> {
    /// A builder for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        let (limits, encoding) = (Limits::new(), Encoding::Exact(1));
        Self {
            problem,
            strategy: Hashed,
            limits,
            observer: ignore,
            threads: OneThread,
            encoding,
            checks_moves: true,
        }
    }
}

impl<P: Backward, V, O: FnMut(&Stats), T> Distances<P, V, O, T> {
    setter!(visited -> Distances<P, W, O, T> { problem, limits, observer, threads, encoding, checks_moves });
    setter!(limits);
    setter!(observer -> Distances<P, V, F, T> { problem, strategy, limits, threads, encoding, checks_moves });
    setter!(threads -> Distances<P, V, O, Threads> { problem, strategy, limits, observer, encoding, checks_moves });

    /// Keeps only each distance modulo 3, in two bits an index. A best move is found as quickly as
    /// before, but a distance by walking to the goal.
    ///
    /// That is sound only where neighbours differ by at most 1, so building fails unless the
    /// problem [is reversible](crate::SearchProblem::is_reversible) and the strategy dense.
    pub fn compact(self) -> Self {
        Self { encoding: Encoding::Residues, ..self }
    }

    /// Searches outward from all goals, against the moves.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails),
    /// [`Stopped`](crate::ErrorKind::Stopped) at a limit, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if the table cannot be
    /// [`compact`](Self::compact).
    pub fn build(self) -> Result<DistanceTable<P, V>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let Self { problem, strategy, limits, mut observer, threads, encoding, .. } = self;
        let (mut driver, set) = (Driver::new(&limits), strategy.new_set(&problem)?);
        if encoding == Encoding::Residues && !(problem.is_reversible() && set.indexer().is_some()) {
            return Err(Error::invalid_input(
                "a compact table needs a dense strategy and a problem that declares its moves reversible",
            ));
        }
        let mut entries = match set.indexer().map(Indexer::bound) {
            Some(slots) => {
                Entries::Dense { depths: Depths::new(slots, encoding, &mut driver.budget)?, set }
            }
            None => Entries::Listed { states: StateRegistry::new(set), ends: Vec::new() },
        };
        let (seen, expander) =
            (strategy.new_set(&problem)?, threads.expander(&problem, &strategy)?);
        let goals = checked_goals(&problem)
            .map(|goal| goal.and_then(|goal| problem.check_start(&goal).map(|()| goal)));
        let mut counts = Vec::new();
        let mut engine =
            Traversal::new::<P, Backwards>(&problem, (seen, expander), goals, &mut driver.budget)?;
        let mut progress =
            if engine.width() == 0 { Progress::Exhausted } else { Progress::Milestone };
        driver.finish(&mut observer, |quota, budget| {
            if let Progress::Milestone = progress {
                record(&problem, &engine, &mut entries, budget)?;
                budget.push(&mut counts, engine.width())?;
            }
            progress = engine.step::<P, Backwards>(&problem, quota, budget)?;
            Ok(progress)
        })?;
        drop(engine);
        Ok(DistanceTable { problem, entries, counts, stats: driver.budget.stats })
    }
}

/// Enters the current layer.
fn record<P: Backward, V: VisitedSet<P::State>, X>(
    problem: &P,
    layers: &Traversal<P::State, P::Move, V, X>,
    entries: &mut Entries<P::State, V>,
    budget: &mut Budget,
) -> Result<()> {
    let depth = budget.stats.depth;
    match entries {
        Entries::Dense { set, depths } => {
            depths.prepare_layer(depth, budget)?;
            for state in layers.listed() {
                budget.tick()?;
                depths.set(IndexWord { first: set.token(state)?, bits: 1 }, depth);
            }
            layers.index_words().filter(|word| word.bits != 0).try_for_each(|word| {
                depths.set(word, depth);
                budget.tick()
            })
        }
        Entries::Listed { states, ends } => {
            let heap_bytes = HeapBytes::new(states.set(), budget);
            for state in layers.listed() {
                budget.tick().and_then(|()| budget.charge(heap_bytes.of(problem, state)))?;
                states.add(state.clone(), budget)?;
            }
            budget.push(ends, states.states().end())
        }
    }
}
