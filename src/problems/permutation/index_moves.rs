//! Moving an index of [`PositionRank`] without its position.
//!
//! A move takes all positions of a block to one other block, and adds the same twists to each. So one
//! entry for each block and move is enough.

use alloc::vec::Vec;

use super::twist_bitmaps::{MAX_BLOCK_LEN, TwistBitmaps};
use super::{PermutationPuzzle, PositionRank, Turn};
use crate::heuristic::prefetch;
use crate::visited::Indexer;
use crate::{Budget, Error, ErrorKind, Result, SearchProblem};

/// An index, as its block times [`MAX_BLOCK_LEN`] plus its place in the block.
#[derive(Clone, Copy, Debug)]
pub(super) struct SplitIndex(pub u32);

impl SplitIndex {
    /// Of a block that no table has.
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    fn parts(self) -> (u32, u32) {
        (self.0 / MAX_BLOCK_LEN, self.0 % MAX_BLOCK_LEN)
    }
}

pub(super) struct IndexMoves {
    /// By block and turn, where the block's first index goes.
    targets: Vec<SplitIndex>,
    turns: usize,
    block_len: u64,
    twists: Option<TwistBitmaps>,
}

impl IndexMoves {
    /// The memory that [`new`](Self::new) takes, or `None` if there are too many blocks.
    pub fn bytes<const N: usize>(rank: &PositionRank<N>, turns: usize) -> Option<u64> {
        let blocks = rank.bound() / rank.block_len();
        (blocks < SplitIndex::NONE.parts().0.into())
            .then(|| blocks * (turns * size_of::<SplitIndex>()) as u64)
    }

    pub fn new<const N: usize>(
        puzzle: &PermutationPuzzle<N>,
        rank: &PositionRank<N>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (turns, block_len, twists) =
            (puzzle.turn_count(), rank.block_len(), rank.twists().cloned());
        let mut moves = Self { targets: Vec::new(), turns, block_len, twists };
        let blocks = rank.bound() / block_len;
        budget.charge(Self::bytes(rank, turns).unwrap_or(u64::MAX))?;
        (moves.targets.try_reserve_exact(blocks as usize * turns)).map_err(|_| {
            Error::new(ErrorKind::OutOfMemory, "no memory for the moves of an orbit")
        })?;
        for first in (0..blocks).filter_map(|block| rank.unindex(block * block_len)) {
            budget.tick()?;
            puzzle.successors(&first, |_, next| moves.targets.push(moves.split(rank.index(&next))));
        }
        Ok(moves)
    }

    pub fn split(&self, index: u64) -> SplitIndex {
        SplitIndex(
            (index / self.block_len) as u32 * MAX_BLOCK_LEN + (index % self.block_len) as u32,
        )
    }

    #[inline(always)]
    pub fn join(&self, index: SplitIndex) -> u64 {
        let (block, place) = index.parts();
        u64::from(block) * self.block_len + u64::from(place)
    }

    /// Starts loading the first and the last of the targets that [`apply`](Self::apply) will read.
    #[inline(always)]
    pub fn prefetch(&self, index: SplitIndex) {
        let first = index.parts().0 as usize * self.turns;
        if let Some([first, .., last]) = self.targets.get(first..first + self.turns) {
            prefetch(first);
            prefetch(last);
        }
    }

    /// It leaves [`SplitIndex::NONE`] as it is.
    #[inline(always)]
    pub fn apply(&self, index: SplitIndex, Turn(turn): Turn) -> SplitIndex {
        let (block, place) = index.parts();
        match (self.targets.get(block as usize * self.turns + usize::from(turn)), &self.twists) {
            (Some(target), Some(twists)) => {
                let (block, added) = target.parts();
                SplitIndex(block * MAX_BLOCK_LEN + twists.sum(place, added))
            }
            (target, _) => *target.unwrap_or(&SplitIndex::NONE),
        }
    }
}
