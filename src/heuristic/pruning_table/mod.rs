//! A heuristic that needs nothing but the rules.
//!
//! The table has two parts. The [`Perimeter`] holds the states nearest to the goals. For each depth beyond
//! it, a [`Filter`] holds the hashes of all states within that depth. A state that is missing from a filter
//! lies deeper, and that is its estimate. Most states of a search are missing from the deepest one.

mod deepening;
mod fill;
mod filter;
mod perimeter;

use core::hash::Hash;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Acquire;
use std::sync::{Mutex, OnceLock, RwLock};

use deepening::Growth;
use fill::{Fill, Run};
use filter::Filter;
use perimeter::Perimeter;

use super::{Heuristic, Unit};
use crate::builder::debug;
use crate::control::{Budget, Limits, Result};
use crate::problem::{Backward, Cost};
use crate::visited::{Hashed, HashedBy, Key, Strategy};

/// Enough to fill the memory even if each depth has only a fifth more states than the one before.
const MAX_FILTERS: usize = 40;

const DEAD_END: u64 = u64::MAX;

/// A [`Heuristic`] for any problem that can be searched [`Backward`], from nothing but a memory budget.
///
/// It records the states around the goals, and estimates any other state to lie just beyond them. That
/// spares [`IdaStar`](crate::IdaStar) as many of the last moves as the table is deep. It suits puzzles
/// with many moves and short solutions, for which no good estimate is known. It [counts moves](Unit::Moves), so
/// a search fails if it finds one that costs less than 1, or as a pair less than `(1, 0)`.
///
/// The nearest states are kept whole, in about a tenth of the memory, and the goals must fit there. The
/// others take 1 to 16 bits each, as the memory allows. Two states may collide, which can only lower an
/// estimate, so paths stay optimal.
///
/// The table starts empty. IDA* deepens it whenever the searches are long enough to repay the next
/// depth, under the search's time limit and cancel flag. Keep it for later searches, which may run
/// on other threads. For any other algorithm, [`fill`](Self::fill) it first. It cannot be saved, since
/// a state's `Hash` may differ between hosts.
///
/// ```
/// use state_space_search::heuristic::PruningTable;
/// use state_space_search::{FnProblem, IdaStar, UnitCost};
///
/// let sorted = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/// let pancakes = FnProblem::new(
///     |stack: &[u8; 9], go| for top in 2..=9 {
///         let mut next = *stack;
///         next[..top].reverse();
///         go(top, next);
///     },
///     |stack| stack.is_sorted(),
/// ).reversible_to([sorted]);
///
/// let table = PruningTable::new(&pancakes, 4 << 20)?;
/// let report = IdaStar::new(UnitCost(&pancakes)).heuristic(&table).solve([1, 3, 5, 7, 0, 2, 4, 6, 8])?;
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(8));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "perimeter", alias = "bloom")]
pub struct PruningTable<P: Backward, K: Strategy<P> = Hashed> {
    problem: P,
    key: K,
    memory: u64,
    threads: usize,
    /// Chosen by `threads`, where the bounds for threads are known to hold.
    run: Run<P, K>,
    /// It no longer changes once there is a level.
    perimeter: RwLock<Perimeter<P::State, K::Set>>,
    /// The first `level_count` are set.
    levels: [OnceLock<Level>; MAX_FILTERS],
    level_count: AtomicUsize,
    /// Locked while the table deepens.
    growth: Mutex<Growth>,
}

/// The states within `depth` moves of a goal.
struct Level {
    depth: u64,
    filter: Filter,
}

debug!(PruningTable<P, K> { memory } where P: Backward, K: Strategy<P>);

impl<P: Backward<State: Eq + Hash>> PruningTable<P> {
    /// An empty table that may grow to `bytes` bytes. The problem may be a reference.
    ///
    /// # Errors
    ///
    /// If the problem is not reversible and has no `predecessors`, or its first listed goal is no goal.
    pub fn new(problem: P, bytes: u64) -> Result<Self> {
        Self::with_key(problem, bytes, Hashed)
    }
}

impl<P: Backward, Q: Eq + Hash, F: Fn(&P::State) -> Q + Clone> PruningTable<P, HashedBy<F>> {
    /// A table that counts states with equal keys as one, and so reaches deeper in the same memory. Such
    /// states must follow [the rule of symmetry](crate::visited#symmetry).
    ///
    /// # Errors
    ///
    /// If the problem is not reversible and has no `predecessors`, or its first listed goal is no goal.
    pub fn by_key(problem: P, bytes: u64, key: F) -> Result<Self> {
        Self::with_key(problem, bytes, Hashed::by_key(key))
    }
}

impl<P: Backward, K: Key<P::State> + Strategy<P>> PruningTable<P, K> {
    fn with_key(problem: P, memory: u64, key: K) -> Result<Self> {
        crate::problem::checked_goals(&problem).next().transpose()?;
        Ok(Self {
            perimeter: RwLock::new(Perimeter::new(key.new_set(&problem)?, memory)),
            problem,
            key,
            memory,
            threads: 1,
            run: |fill, first, _, budget| Fill::alone(fill, first, budget),
            levels: [const { OnceLock::new() }; MAX_FILTERS],
            level_count: AtomicUsize::new(0),
            growth: Mutex::default(),
        })
    }

    /// Fills the table on `threads` threads, the calling one included; 0 takes one a core.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn threads(self, threads: usize) -> Self
    where
        P: Backward<State: Send + Sync> + Sync,
        K: Sync,
    {
        Self {
            threads,
            run: |fill, first, threads, budget| fill.on_threads(first, threads, budget),
            ..self
        }
    }

    /// Deepens the table now, as far as its memory and the depth in `limits` allow. If another thread is
    /// deepening it, this waits. Searches do not: they use the table as it is.
    ///
    /// # Errors
    ///
    /// [`Stopped`](crate::ErrorKind::Stopped) at the time limit or a cancel. The table can still be
    /// used, and goes on later from where it stopped.
    pub fn fill(&self, limits: &Limits) -> Result<()> {
        self.deepen_to(limits)
    }

    /// The table holds every state within this many moves of a goal. `None` until it holds the goals.
    pub fn depth(&self) -> Option<u64> {
        match self.deepest() {
            Some(level) => Some(level.depth),
            None => self.perimeter.read().ok()?.layers().checked_sub(1),
        }
    }

    /// The memory that it holds so far.
    pub fn bytes(&self) -> u64 {
        self.growth.lock().map_or(0, |growth| growth.bytes())
    }

    #[inline(always)]
    fn deepest(&self) -> Option<&Level> {
        self.levels.get(self.level_count.load(Acquire).wrapping_sub(1))?.get()
    }

    /// The estimate of a state that the deepest filter claims. It is 0 while another thread grows the perimeter.
    #[inline(never)]
    fn near_estimate(&self, hash: u64, state: &P::State) -> u64 {
        let levels = self.levels[..self.level_count.load(Acquire)].iter().filter_map(OnceLock::get);
        match levels.rev().find(|level| !level.filter.contains(hash)) {
            Some(level) => level.depth + 1,
            None => {
                self.perimeter.try_read().map_or(0, |near| near.distance(state).unwrap_or(DEAD_END))
            }
        }
    }
}

/// The memo is the estimate. A note is the state's hash until it is read, and then the estimate.
impl<P: Backward, K: Key<P::State> + Strategy<P>, C: Cost> Heuristic<P::State, P::Move, C>
    for PruningTable<P, K>
{
    type Memo = u64;
    const UNIT: Unit = Unit::Moves;

    #[inline]
    fn evaluate(&self, state: &P::State) -> u64 {
        self.near_estimate(self.key.hash(state), state)
    }

    #[inline(always)]
    fn estimate(&self, &moves: &u64) -> C {
        C::from_moves(moves as u32)
    }

    #[inline(always)]
    fn is_dead_end(&self, &moves: &u64) -> bool {
        moves == DEAD_END
    }

    #[inline(always)]
    fn look_ups(&self) -> usize {
        1
    }

    #[inline(always)]
    fn locate(&self, _: usize, _: &u64, _: &P::Move, child: &P::State) -> u64 {
        self.key.hash(child)
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, &mut hash: &mut u64) {
        if let Some(level) = self.deepest() {
            level.filter.prefetch(hash);
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, note: &mut u64, child: &P::State) -> Option<C> {
        *note = match self.deepest() {
            Some(level) if !level.filter.contains(*note) => level.depth + 1,
            _ => self.near_estimate(*note, child),
        };
        (*note != DEAD_END).then(|| self.estimate(note))
    }

    #[inline(always)]
    fn update_from(&self, notes: &[u64], _: &u64, _: &P::Move, child: &P::State) -> u64 {
        notes.first().copied().unwrap_or_else(|| Heuristic::<_, _, C>::evaluate(self, child))
    }

    fn after_iteration(&self, generated: u64, budget: &mut Budget) -> Result<()> {
        self.deepen_for(generated, budget)
    }
}
