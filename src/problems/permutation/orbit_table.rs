//! A pattern database of one orbit.

use core::fmt;
use core::ops::Range;
use std::sync::{Mutex, OnceLock};

use super::index_moves::{IndexMoves, SplitIndex};
use super::{PermutationPuzzle, Position, PositionRank, Turn};
use crate::heuristic::next_iteration_work;
use crate::visited::{Indexer, RankIndex};
use crate::{
    Budget, DistanceTable, Distances, ErrorKind, Heuristic, Limits, PermutationRank, Result,
};

/// While it is built, an index takes two bits in the table and one in each of two layers.
const INDICES_A_BYTE: u64 = 2;

/// Where the two layers are bitmaps, each has a `Vec` for every block, which takes this much for both.
const BYTES_A_BLOCK: u64 = 64;

/// The search that builds the table holds about this much besides the table and its layers.
const OTHER_BYTES: u64 = 1 << 20;

/// Each fill that a limit interrupts costs a search its answer, so the next waits for this many times the work.
const BACKOFF: u64 = 16;

const DEAD_END: u32 = u32::MAX;

/// A [`Heuristic`] for a [`PermutationPuzzle`]: the fewest moves that solve one orbit alone, such as a cube's
/// corners. It comes from [`PermutationPuzzle::orbit_table`].
///
/// It often sees further than a [`PruningTable`](crate::heuristic::PruningTable), so use the
/// [`Max`](crate::heuristic::Max) of both. It starts empty and estimates 0. [`IdaStar`](crate::IdaStar) fills it
/// once the searches have done about as much work as that takes, under the search's time limit and cancel flag.
/// A fill that is interrupted is lost. So under a time limit of less than some seconds, or for any other algorithm,
/// [`fill`](Self::fill) it first.
///
/// ```
/// use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
/// use state_space_search::{IdaStar, heuristic::Max};
///
/// // Each move turns a ring of small pieces and one of large pieces.
/// let ring = |pieces: usize| Permutation::new((1..pieces).chain([0]));
/// let puzzle = Definition::new([Orbit::distinct(6), Orbit::distinct(13)])
///     .with_move("A", [ring(6), ring(13)])
///     .with_move("B", [ring(2), ring(3)])
///     .build(Metric::QuarterTurn)?;
///
/// let (near, orbit) = (puzzle.pruning_table(1 << 20)?, puzzle.orbit_table(8 << 20));
/// assert_eq!(orbit.orbit(), Some(0));
/// let report = IdaStar::new(&puzzle).heuristic(Max(&near, &orbit)).solve(puzzle.scrambled("A B A' B A2")?)?;
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(6));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "corners")]
pub struct OrbitTable<const N: usize = 32> {
    plan: Option<Plan<N>>,
    #[cfg(feature = "parallel")]
    threads: usize,
    filled: OnceLock<Filled<N>>,
    /// Locked while the table is filled.
    credit: Mutex<Credit>,
}

/// The searches' work so far, and how much of it pays for a try to fill the table. Both count successors.
struct Credit {
    work: u64,
    due: u64,
}

/// An orbit that can have a table.
struct Plan<const N: usize> {
    orbit: usize,
    slots: Range<usize>,
    /// The puzzle that has no other orbit.
    puzzle: PermutationPuzzle<N>,
    rank: PositionRank<N>,
    bytes: u64,
}

struct Filled<const N: usize> {
    distances: DistanceTable<PermutationPuzzle<N>, PermutationRank>,
    moves: IndexMoves,
}

/// What an [`OrbitTable`] keeps with each position.
#[derive(Clone, Copy, Debug)]
pub struct OrbitMemo {
    index: SplitIndex,
    distance: u32,
}

impl OrbitMemo {
    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.index.0) | u64::from(self.distance) << 32
    }

    #[inline(always)]
    fn unpack(note: u64) -> Self {
        Self { index: SplitIndex(note as u32), distance: (note >> 32) as u32 }
    }
}

impl<const N: usize> Plan<N> {
    fn new(orbit: usize, slots: Range<usize>, puzzle: PermutationPuzzle<N>) -> Option<Self> {
        let rank = puzzle.rank_indexer().ok()?;
        let bytes = IndexMoves::bytes(&rank, puzzle.turn_count())?
            + rank.bound() / INDICES_A_BYTE
            + rank.twists().map_or(0, |_| rank.bound() / rank.block_len() * BYTES_A_BLOCK)
            + OTHER_BYTES;
        Some(Self { orbit, slots, puzzle, rank, bytes })
    }
}

impl<const N: usize> OrbitTable<N> {
    pub(super) fn new(puzzle: &PermutationPuzzle<N>, bytes: u64) -> Self {
        let orbits = puzzle.single_orbits().enumerate();
        let plans =
            orbits.filter_map(|(orbit, (slots, puzzle))| Plan::new(orbit, slots, puzzle.ok()?));
        let plan = plans.filter(|plan| plan.bytes <= bytes).max_by_key(|plan| plan.rank.bound());
        // An index takes about as long as a successor. Under symmetry a pruning table reaches further, and leaves
        // less to gain.
        let due =
            plan.as_ref().map_or(0, |plan| plan.rank.bound() * plan.puzzle.symmetries() as u64);
        Self {
            plan,
            #[cfg(feature = "parallel")]
            threads: 1,
            filled: OnceLock::new(),
            credit: Mutex::new(Credit { work: 0, due }),
        }
    }

    /// Fills the table on `threads` threads, the calling one included; 0 takes one a core.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The number of its orbit, counted from 0. `None` if no orbit fits, and then it always estimates 0.
    pub fn orbit(&self) -> Option<usize> {
        self.plan.as_ref().map(|plan| plan.orbit)
    }

    /// About the most memory that it will take, which is while it is filled. It holds none before that.
    pub fn planned_bytes(&self) -> u64 {
        self.plan.as_ref().map_or(0, |plan| plan.bytes)
    }

    /// Fills the table now. If another thread is filling it, this waits.
    ///
    /// # Errors
    ///
    /// [`Stopped`](ErrorKind::Stopped) at any of `limits`, and [`OutOfMemory`](ErrorKind::OutOfMemory). The table
    /// then stays empty.
    pub fn fill(&self, limits: &Limits) -> Result<()> {
        let _turn = self.credit.lock();
        self.fill_locked(limits)
    }

    fn fill_locked(&self, limits: &Limits) -> Result<()> {
        let (Some(Plan { puzzle, rank, .. }), None) = (&self.plan, self.filled.get()) else {
            return Ok(());
        };
        let budget = &mut Budget::new(limits);
        let moves = IndexMoves::new(puzzle, rank, budget)?;
        let builder = Distances::new(puzzle.clone()).visited(PermutationRank).compact();
        #[cfg(feature = "parallel")]
        let builder = builder.threads(self.threads);
        let distances = builder.limits(budget.remaining()).build()?;
        self.filled.get_or_init(|| Filled { distances, moves });
        Ok(())
    }

    /// `None` while the table is empty, or for a position of another puzzle.
    fn memo_of(&self, position: &Position<N>) -> Option<OrbitMemo> {
        let (Plan { slots, rank, .. }, filled) = (self.plan.as_ref()?, self.filled.get()?);
        let mut part = Position([0; N]);
        part.0[..slots.len()].copy_from_slice(&position.0[slots.clone()]);
        Some(match filled.distances.distance(&part).ok()? {
            Some(moves) => {
                OrbitMemo { index: filled.moves.split(rank.index(&part)), distance: moves as u32 }
            }
            None => OrbitMemo { index: SplitIndex::NONE, distance: DEAD_END },
        })
    }
}

/// A memo that has no index passes its distance on to its children. A note is a memo, whose distance is the
/// parent's until it is read.
impl<const N: usize> Heuristic<Position<N>, Turn, u32> for OrbitTable<N> {
    type Memo = OrbitMemo;

    fn evaluate(&self, position: &Position<N>) -> OrbitMemo {
        self.memo_of(position).unwrap_or(OrbitMemo { index: SplitIndex::NONE, distance: 0 })
    }

    #[inline(always)]
    fn update(&self, parent: &OrbitMemo, turn: &Turn, child: &Position<N>) -> OrbitMemo {
        let mut note = self.locate(0, parent, turn, child);
        self.read(0, &mut note, child);
        OrbitMemo::unpack(note)
    }

    #[inline(always)]
    fn estimate(&self, memo: &OrbitMemo) -> u32 {
        memo.distance
    }

    #[inline(always)]
    fn is_dead_end(&self, memo: &OrbitMemo) -> bool {
        memo.distance == DEAD_END
    }

    #[inline(always)]
    fn look_ups(&self) -> usize {
        self.plan.is_some().into()
    }

    #[inline(always)]
    fn locate(&self, _: usize, parent: &OrbitMemo, &turn: &Turn, _: &Position<N>) -> u64 {
        let moved = |filled: &Filled<N>| filled.moves.apply(parent.index, turn);
        OrbitMemo { index: self.filled.get().map_or(parent.index, moved), ..*parent }.pack()
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, &mut note: &mut u64) {
        if let Some(Filled { distances, moves }) = self.filled.get() {
            distances.prefetch(moves.join(OrbitMemo::unpack(note).index));
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, note: &mut u64, _: &Position<N>) -> Option<u32> {
        let (Filled { distances, moves }, before) = (self.filled.get()?, OrbitMemo::unpack(*note));
        let distance = distances.distance_near(moves.join(before.index), before.distance)?;
        *note = OrbitMemo { distance, ..before }.pack();
        Some(distance)
    }

    #[inline(always)]
    fn update_from(
        &self,
        notes: &[u64],
        parent: &OrbitMemo,
        _: &Turn,
        _: &Position<N>,
    ) -> OrbitMemo {
        let memo = notes.first().map_or(*parent, |&note| OrbitMemo::unpack(note));
        self.filled.get().inspect(|filled| filled.moves.prefetch(memo.index));
        memo
    }

    /// If another thread is filling the table, or the system has no memory for it, the search goes on without.
    fn after_iteration(&self, generated: u64, budget: &mut Budget) -> Result<()> {
        let (Some(plan), Ok(mut credit)) = (&self.plan, self.credit.try_lock()) else {
            return Ok(());
        };
        // The number of turns is an upper bound on the branching factor.
        let expected = next_iteration_work(generated, plan.puzzle.turn_count() as f64);
        credit.work = credit.work.saturating_add(expected);
        if credit.work < credit.due {
            return Ok(());
        }
        credit.due = credit.work.saturating_mul(BACKOFF);
        let limits = budget.remaining().depth(u64::MAX).states(u64::MAX).memory(u64::MAX);
        match self.fill_locked(&limits) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(()),
            result => result,
        }
    }
}

impl<const N: usize> fmt::Debug for OrbitTable<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("OrbitTable");
        fields.field("orbit", &self.orbit()).field("is_filled", &self.filled.get().is_some());
        fields.finish_non_exhaustive()
    }
}
