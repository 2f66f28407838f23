//! Looking distances up.

use alloc::vec::Vec;

use super::depths::{Depths, Encoding};
use crate::builder::debug;
use crate::control::{Error, Path, Result, Stats};
use crate::memory::try_push;
use crate::problem::SearchProblem;
use crate::visited::StateRegistry;
use crate::visited::{Hashed, Indexer, Strategy, VisitedSet, check_covered};

#[allow(clippy::large_enum_variant, reason = "`Box::new` aborts when memory runs out")]
pub(super) enum Entries<S, V> {
    /// A depth for each index. The set is kept only for its indexer.
    Dense { set: V, depths: Depths },
    /// The states layer by layer, and the number after the last of each.
    Listed { states: StateRegistry<S, V>, ends: Vec<u64> },
}

/// The fewest moves from every state to a goal, made by [`Distances`](crate::Distances). It answers
/// any number of queries without a search, from any number of threads.
///
/// A look-up fails only for a state that [`check_start`](SearchProblem::check_start) rejects, or
/// when the problem breaks a contract.
pub struct DistanceTable<P: SearchProblem, V: Strategy<P> = Hashed> {
    pub(super) problem: P,
    pub(super) entries: Entries<P::State, V::Set>,
    pub(super) counts: Vec<u64>,
    pub(super) stats: Stats,
}

debug!(DistanceTable<P, V> { counts } where P: SearchProblem, V: Strategy<P>);

impl<P: SearchProblem, V: Strategy<P>> DistanceTable<P, V> {
    /// The fewest moves from `state` to a goal, or `None` if it reaches none.
    ///
    /// # Errors
    ///
    /// If `check_start` rejects the state, or the problem breaks a contract.
    pub fn distance(&self, state: &P::State) -> Result<Option<u64>> {
        self.problem.check_start(state)?;
        self.look_up(state)
    }

    /// The first move of [`path`](Self::path), or `None` if `state` is a goal or reaches none.
    ///
    /// # Errors
    ///
    /// If `check_start` rejects the state, or the problem breaks a contract.
    pub fn best_move(&self, state: &P::State) -> Result<Option<P::Move>> {
        self.problem.check_start(state)?;
        let Some(entry) = self.entry(state)? else { return Ok(None) };
        Ok(self.descend(state, entry)?.map(|next| next.step))
    }

    /// A shortest path from `state` to a goal, or `None` if it reaches none. It is the one that
    /// [`Bfs`](crate::Bfs) finds.
    ///
    /// # Errors
    ///
    /// If `check_start` rejects the state, or the problem breaks a contract.
    pub fn path(&self, state: &P::State) -> Result<Option<Path<P::State, P::Move>>> {
        self.problem.check_start(state)?;
        let Some(entry) = self.entry(state)? else { return Ok(None) };
        let mut path = Path::new(state.clone())?;
        self.walk(state, entry, |step, next| path.push(step, next.clone()))?;
        Ok(Some(path))
    }

    /// The distance of the state with this index, which is at most one move from a state at distance
    /// `neighbour`. It reads one entry even in a compact table, which suits a heuristic that keeps
    /// its indices up to date move by move.
    ///
    /// `None` if the state reaches no goal, or the strategy has no such index.
    #[inline(always)]
    pub fn distance_near(&self, index: u64, neighbour: u32) -> Option<u32> {
        let Entries::Dense { depths, .. } = &self.entries else { return None };
        let entry = depths.get(index)? as u32;
        Some(match depths.encoding {
            Encoding::Exact(_) => entry,
            Encoding::Residues => {
                neighbour.wrapping_add(steps_to_residue(neighbour, entry)).saturating_sub(1)
            }
        })
    }

    /// Starts loading the entry with this index into the processor's cache, for
    /// [`Heuristic::prefetch`](crate::Heuristic::prefetch). Any index is harmless.
    #[inline(always)]
    pub fn prefetch(&self, index: u64) {
        if let Entries::Dense { depths, .. } = &self.entries {
            depths.prefetch(index);
        }
    }

    /// What a [compact](crate::Distances::compact) table stores for this index: the state's distance modulo 3. It is
    /// quicker than [`distance_near`](Self::distance_near). A move changes a distance by at most 1, so the remainders
    /// before and after it tell the change.
    ///
    /// `None` if the state reaches no goal, the strategy has no such index, or the table is not compact.
    ///
    /// ```
    /// use state_space_search::problems::sliding::SlidingPuzzle;
    /// use state_space_search::visited::{Indexer, RankIndex};
    /// use state_space_search::{Distances, PermutationRank};
    ///
    /// let puzzle = SlidingPuzzle::new(&"1 2/3 0".parse()?)?;
    /// let index = puzzle.rank_indexer()?.index(&puzzle.state(&"2 3/0 1".parse()?)?);
    /// let builder = || Distances::new(&puzzle).visited(PermutationRank);
    /// let table = builder().compact().build()?;
    /// assert_eq!(table.distance_near(index, 4), Some(5));
    /// assert_eq!(table.distance_mod_3(index), Some(2));
    /// assert_eq!(table.distance_mod_3(u64::MAX), None);
    /// assert_eq!(builder().build()?.distance_mod_3(index), None);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    #[inline(always)]
    pub fn distance_mod_3(&self, index: u64) -> Option<u32> {
        match &self.entries {
            Entries::Dense { depths, .. } if self.is_compact() => {
                (depths.residue(index) as u32).checked_sub(1)
            }
            _ => None,
        }
    }

    /// The number of states at distance 0, 1, 2 and so on.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The states that reach a goal and need the most moves.
    ///
    /// A dense table goes over all its indices for them. A [compact](crate::Distances::compact) one also walks to the goal
    /// from a third of its states, which can take far longer than building it did.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if the strategy is dense and cannot
    /// [turn an index back into a state](crate::visited::Indexer::unindex).
    pub fn farthest(&self) -> Result<Vec<P::State>> {
        let mut farthest = Vec::new();
        let Some(distance) = (self.counts.len() as u64).checked_sub(1) else { return Ok(farthest) };
        match &self.entries {
            Entries::Listed { states, .. } => {
                let all = states.states();
                let mut last_layer =
                    all.iter(all.end() - self.counts[distance as usize]..all.end());
                last_layer.try_for_each(|state| try_push(&mut farthest, state.clone()))?;
            }
            Entries::Dense { set, depths } => {
                let entry = if self.is_compact() { distance % 3 } else { distance };
                for index in (0..depths.slots).filter(|&index| depths.get(index) == Some(entry)) {
                    let state = set.indexer().and_then(|indexer| indexer.unindex(index)).ok_or_else(|| {
                        Error::invalid_input(
                            "this table cannot name its states, since its index has no inverse; add one with \
                             `with_inverse`, or use a layout or `Hashed`",
                        )
                    })?;
                    if self.look_up(&state)? == Some(distance) {
                        try_push(&mut farthest, state)?;
                    }
                }
            }
        }
        Ok(farthest)
    }

    /// The problem that the table was built for.
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The work of building or loading it.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// [`distance`](Self::distance) without the check of the state.
    #[inline]
    pub(crate) fn look_up(&self, state: &P::State) -> Result<Option<u64>> {
        match self.entry(state)? {
            Some(entry) if self.is_compact() => self.walk(state, entry, |_, _| Ok(())).map(Some),
            entry => Ok(entry),
        }
    }

    /// The bytes of a dense table whose look-ups read one entry, and otherwise 0.
    #[inline]
    pub(crate) fn direct_bytes(&self) -> usize {
        match &self.entries {
            Entries::Dense { depths, .. } if !self.is_compact() => depths.bytes.len(),
            _ => 0,
        }
    }

    /// The index of `state` in a dense table, if it has one.
    #[inline(always)]
    pub(crate) fn index_of(&self, state: &P::State) -> Option<u64> {
        let Entries::Dense { set, .. } = &self.entries else { return None };
        check_covered(set, state).ok()?;
        set.token(state).ok()
    }

    #[inline]
    fn is_compact(&self) -> bool {
        matches!(&self.entries, Entries::Dense { depths, .. } if depths.encoding == Encoding::Residues)
    }

    /// The distance, or in a compact table its residue.
    #[inline]
    fn entry(&self, state: &P::State) -> Result<Option<u64>> {
        match &self.entries {
            Entries::Dense { set, .. } if check_covered(set, state).is_err() => Ok(None),
            Entries::Dense { set, depths } => Ok(depths.get(set.token(state)?)),
            Entries::Listed { states, ends } => {
                Ok(states.find(state).map(|id| ends.partition_point(|&end| end <= id) as u64))
            }
        }
    }

    /// The first move to a state that is closer; `None` at a goal.
    fn descend(&self, state: &P::State, entry: u64) -> Result<Option<Closer<P>>> {
        let wanted = match entry {
            0 if !self.is_compact() || self.problem.is_goal(state) => return Ok(None),
            0 => 2,
            _ => entry - 1,
        };
        let mut closer = None;
        self.problem.successors(state, |step, state| {
            if closer.is_none() && self.entry(&state).is_ok_and(|entry| entry == Some(wanted)) {
                closer = Some(Closer { step, state, entry: wanted });
            }
        });
        closer.map(Some).ok_or_else(Error::unrepeatable)
    }

    /// Descends to a goal, and returns the number of moves.
    fn walk(
        &self,
        start: &P::State,
        mut entry: u64,
        mut visit: impl FnMut(P::Move, &P::State) -> Result<()>,
    ) -> Result<u64> {
        let mut state = start.clone();
        for moves in 0..self.counts.len() as u64 {
            let Some(next) = self.descend(&state, entry)? else { return Ok(moves) };
            (state, entry) = (next.state, next.entry);
            visit(next.step, &state)?;
        }
        Err(Error::unrepeatable())
    }
}

/// Which of `distance - 1`, `distance` and `distance + 1`, counted from 0, has this residue modulo 3.
#[inline(always)]
fn steps_to_residue(distance: u32, residue: u32) -> u32 {
    // Modulo 3, subtracting the distance is the same as adding it twice.
    ((u64::from(residue) + 1 + 2 * u64::from(distance)) % 3) as u32
}

struct Closer<P: SearchProblem> {
    step: P::Move,
    state: P::State,
    entry: u64,
}
