//! Piece connection's indexers for `Bitset` and `PermutationRank`.

use super::PieceConnection;
use crate::rank::Combinations;
use crate::visited::{BitsetIndex, Indexer, RankIndex};
use crate::{Error, Result};

/// The indexer of the bare [`Bitset`](crate::Bitset): the mask itself. It takes 4 MiB for 25 cells,
/// and twice as much for each cell more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceMask {
    bound: u64,
}

impl BitsetIndex for PieceConnection {
    type Indexer = PieceMask;

    fn bitset_indexer(&self) -> Result<PieceMask> {
        let slots = 1u128 << self.shape().cells();
        Ok(PieceMask { bound: slots.try_into().map_err(|_| Error::too_many_slots(slots))? })
    }
}

impl Indexer<u64> for PieceMask {
    #[inline]
    fn bound(&self) -> u64 {
        self.bound
    }

    #[inline(always)]
    fn index(&self, &pieces: &u64) -> u64 {
        pieces
    }

    #[inline(always)]
    fn unindex(&self, index: u64) -> Option<u64> {
        (index < self.bound).then_some(index)
    }
}

/// The indexer of the bare [`PermutationRank`](crate::PermutationRank): the rank among the
/// `C(cells, pieces)` arrangements of equal pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceRank(Combinations);

impl RankIndex for PieceConnection {
    type Indexer = PieceRank;

    fn rank_indexer(&self) -> Result<PieceRank> {
        Combinations::new(self.shape().cells(), self.pieces()).map(PieceRank)
    }
}

impl Indexer<u64> for PieceRank {
    #[inline]
    fn bound(&self) -> u64 {
        self.0.count()
    }

    #[inline(always)]
    fn index(&self, &pieces: &u64) -> u64 {
        self.0.rank(pieces).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn index_all(&self, states: &[u64], indices: &mut [u64]) {
        self.0.rank_all(states, indices);
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<u64> {
        self.0.unrank(index)
    }
}
