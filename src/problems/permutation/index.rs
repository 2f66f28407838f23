//! Numbering the positions, for [`PermutationRank`](crate::PermutationRank).
//!
//! An index is a number in mixed radix. Its digits come from a [`GroupRank`] for the orbits whose pieces all
//! differ, and from a [`MultisetRank`] for each part of the others. The lowest are those that [`TwistBitmaps`] moves.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::Position;
use super::group_rank::GroupRank;
use super::invariants::Invariants;
use super::multiset_rank::MultisetRank;
use super::shuffle::Shuffle;
use super::twist_bitmaps::TwistBitmaps;
use crate::heuristic::prefetch;
use crate::visited::{Bitmap, BitmapMoves, Indexer};
use crate::{Error, Result};

/// Far beyond any memory, and a count of orders times a number of slots still fits 64 bits.
const MAX_BOUND: u128 = 1 << 54;

/// The moves whose results are indexed together.
const MOVES: usize = 16;

const WORDS_A_LINE: usize = 8;

/// The indexer of a [`PermutationPuzzle`](super::PermutationPuzzle).
///
/// Where the pieces all differ, it numbers only the orders that the moves can reach. Equal pieces may leave it
/// indices to spare.
#[derive(Clone)]
pub struct PositionRank<const N: usize = 32>(Arc<Ranking<N>>);

struct Ranking<const N: usize> {
    invariants: Arc<Invariants<N>>,
    distinct: GroupRank<N>,
    others: Vec<MultisetRank>,
    bound: u64,
    bitmaps: Option<TwistBitmaps>,
    moves: Vec<Shuffle<N>>,
}

#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub radix: u64,
    /// 0 until it is given its place.
    pub weight: u64,
    /// It is a digit of the index modulo this, if its group of digits is followed by a gap.
    pub period: Option<u64>,
}

impl Digit {
    pub fn new(radix: u64) -> Self {
        Self { radix, weight: 0, period: None }
    }

    #[inline(always)]
    pub fn of(&self, index: u64) -> u64 {
        self.period.map_or(index, |period| index % period) / self.weight % self.radix
    }
}

impl<const N: usize> PositionRank<N> {
    pub(super) fn new(invariants: Arc<Invariants<N>>, moves: &[Shuffle<N>]) -> Result<Self> {
        let mut distinct = GroupRank::new(&invariants.group, &invariants.layout);
        let mut others: Vec<_> = invariants.components.iter().map(MultisetRank::new).collect();
        let (mut twists, order) = distinct.digits();
        let bitmaps = TwistBitmaps::new(&mut twists);
        let mut bound = bitmaps.as_ref().map_or(1, |bitmaps| u128::from(bitmaps.block_len()));
        let digits =
            twists.into_iter().chain(order).chain(others.iter_mut().flat_map(MultisetRank::digits));
        for digit in digits.filter(|digit| digit.weight == 0) {
            (digit.weight, bound) = (bound as u64, bound.saturating_mul(digit.radix.into()));
        }
        if bound > MAX_BOUND || !invariants.group.is_complete() {
            return Err(Error::too_many_slots(bound));
        }
        distinct.note_weights();
        Ok(Self(Arc::new(Ranking {
            invariants,
            distinct,
            others,
            bound: bound as u64,
            bitmaps,
            moves: moves.to_vec(),
        })))
    }

    pub(super) fn twists(&self) -> Option<&TwistBitmaps> {
        self.0.bitmaps.as_ref()
    }

    /// How many indices in a row differ only in the digits of [`twists`](Self::twists).
    pub(super) fn block_len(&self) -> u64 {
        self.twists().map_or(1, TwistBitmaps::block_len)
    }
}

impl<const N: usize> Ranking<N> {
    #[inline(always)]
    fn index_all(&self, positions: &[Position<N>], indices: &mut [u64]) {
        self.distinct.index_all(positions, indices, &self.invariants.layout);
        for rank in &self.others {
            for (position, index) in positions.iter().zip(&mut *indices) {
                *index = index.wrapping_add(rank.index(&position.0));
            }
        }
    }

    #[inline(always)]
    fn unindex(&self, index: u64) -> [u8; N] {
        let mut position =
            self.distinct.unindex(index, &self.invariants.group, &self.invariants.layout);
        self.others.iter().for_each(|rank| rank.unindex(index, &mut position));
        position
    }
}

impl<const N: usize> Indexer<Position<N>> for PositionRank<N> {
    fn bound(&self) -> u64 {
        self.0.bound
    }

    fn index(&self, &position: &Position<N>) -> u64 {
        let mut index = [0];
        self.0.index_all(&[position], &mut index);
        index[0]
    }

    #[inline(always)]
    fn index_all(&self, positions: &[Position<N>], indices: &mut [u64]) {
        self.0.index_all(positions, indices);
    }

    #[inline(always)]
    fn unindex(&self, index: u64) -> Option<Position<N>> {
        if index < self.0.bound { Some(Position(self.0.unindex(index))) } else { None }
    }

    fn covers(&self, position: &Position<N>) -> bool {
        self.0.invariants.allow(&position.0)
    }

    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        self.0.bitmaps.as_ref().map(|_| &*self.0 as _)
    }
}

impl<const N: usize> BitmapMoves for Ranking<N> {
    fn block_words(&self) -> usize {
        self.bitmaps.as_ref().map_or(0, |bitmaps| bitmaps.block_len() as usize / 64)
    }

    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        self.invariants.layout.shuffler.tuned(
            #[inline(always)]
            || self.pull(layer, block, successors),
        )
    }
}

impl<const N: usize> Ranking<N> {
    /// Each move out of the block, undone, is a move into it.
    #[inline(always)]
    fn pull(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        let Some(bitmaps) = &self.bitmaps else { return false };
        let (len, mut has_written) = (bitmaps.block_len(), false);
        let first = self.unindex(block as u64 * len);
        let (mut neighbours, mut indices) = ([Position(first); MOVES], [0; MOVES]);
        for moves in self.moves.chunks(MOVES) {
            self.invariants
                .layout
                .shuffler
                .apply_each(&first, moves, |at, bytes| neighbours[at] = Position(bytes));
            self.index_all(&neighbours[..moves.len()], &mut indices[..moves.len()]);
            let sources = indices[..moves.len()]
                .iter()
                .filter_map(|index| Some((layer.block((index / len) as usize)?, index % len)));
            for (words, _) in sources.clone() {
                words.iter().step_by(WORDS_A_LINE).for_each(prefetch);
            }
            for (words, twists) in sources {
                bitmaps.pull(words, twists, successors);
                has_written = true;
            }
        }
        has_written
    }
}

impl<const N: usize> fmt::Debug for PositionRank<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PositionRank").field("bound", &self.0.bound).finish_non_exhaustive()
    }
}
