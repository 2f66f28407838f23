//! The sliding puzzle's indexers for `Bitset` and `PermutationRank`.

use alloc::vec::Vec;

use super::board::parity;
use super::nibbles::{
    TAIL, TAIL_RANKS, join, nibbles, nibbles_in_base, split, with_parity, with_tail,
};
use super::tiles::check_packs;
use super::{SlidingBoard, SlidingPuzzle, Tiles, Word};
use crate::rank::{PackedPermutations, Permutations};
use crate::visited::{BitsetIndex, Indexer, RankIndex};
use crate::{Error, Result};

/// The indexer of the bare [`Bitset`](crate::Bitset): the tiles read as a number in base `cells`,
/// without the first, which the others imply. It takes 5 MiB for 9 cells and 119 MiB for 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileCode {
    cells: u64,
    bound: u64,
}

impl<W: Word> BitsetIndex for SlidingPuzzle<W> {
    type Indexer = TileCode;

    fn bitset_indexer(&self) -> Result<TileCode> {
        check_packs(self.shape())?;
        let cells = self.shape().cells() as u64;
        let slots = u128::from(cells).pow(cells as u32 - 1);
        Ok(TileCode { cells, bound: slots.try_into().map_err(|_| Error::too_many_slots(slots))? })
    }
}

impl<W: Word> Indexer<Tiles<W>> for TileCode {
    fn bound(&self) -> u64 {
        self.bound
    }

    #[inline(always)]
    fn index(&self, tiles: &Tiles<W>) -> u64 {
        if W::FIELD == 4 {
            return nibbles_in_base(tiles.0.widen() as u64 >> 4, self.cells);
        }
        (1..self.cells as usize)
            .rfold(0, |code, cell| code * self.cells + u64::from(tiles.at(cell)))
    }

    fn covers(&self, tiles: &Tiles<W>) -> bool {
        tiles.fits(self.cells as usize)
    }
}

/// The indexer of the bare [`PermutationRank`](crate::PermutationRank): the cell of the blank, then
/// the rank of the order of the tiles. It numbers the `cells!/2` boards that can reach the goal,
/// without gaps, and rejects the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileRank {
    goal: SlidingBoard,
    class: usize,
    /// All tiles but the last two, whose order the parity settles. On a line, none.
    orders: Permutations,
    packed: Option<PackedPermutations>,
}

impl<W: Word> RankIndex for SlidingPuzzle<W> {
    type Indexer = TileRank;

    fn rank_indexer(&self) -> Result<TileRank> {
        check_packs(self.shape())?;
        let (goal, cells) = (*self.goal(), self.shape().cells());
        let ranked = if self.shape().is_line() { 0 } else { cells - 3 };
        let slots = (cells - ranked..=cells).map(|factor| factor as u128).product();
        if slots > u128::from(u64::MAX) {
            return Err(Error::too_many_slots(slots));
        }
        let orders = Permutations::partial(cells - 1, ranked)?;
        let packed = PackedPermutations::partial(cells - 1, ranked).ok();
        Ok(TileRank {
            goal,
            class: goal.class(),
            orders,
            packed: packed.filter(|_| W::FIELD == 4 && ranked > 0),
        })
    }
}

impl TileRank {
    /// The parity that the order of the tiles has when the blank is in this cell.
    #[inline(always)]
    fn parity_at(&self, blank: usize) -> usize {
        let columns = self.goal.shape().columns();
        let row =
            if columns.is_multiple_of(2) { usize::from(blank as u8 / columns as u8) } else { 0 };
        (self.class + row) % 2
    }

    fn index_unpacked<W: Word>(&self, tiles: Tiles<W>) -> Option<u64> {
        let shape = self.goal.shape();
        let mut order = [0; 25];
        let board = tiles.unpack(shape);
        order.iter_mut().zip(board.tile_order()).for_each(|(item, tile)| *item = tile - 1);
        let rank =
            self.orders.rank(&order[..if shape.is_line() { 0 } else { shape.cells() - 3 }])?;
        Some(board.cell_of(0) as u64 * self.orders.count() + rank)
    }

    fn unindex_unpacked<W: Word>(&self, blank: usize, rank: u64) -> Option<Tiles<W>> {
        let (shape, mut order) = (self.goal.shape(), [0; 25]);
        let order = &mut order[..shape.cells() - 1];
        if shape.is_line() {
            order.iter_mut().zip(self.goal.tile_order()).for_each(|(item, tile)| *item = tile - 1);
        } else {
            let (len, ranked) = (order.len(), self.orders.unrank(rank)?);
            let mut unused = (1u32 << len) - 1;
            for (place, item) in order.iter_mut().zip(ranked) {
                (*place, unused) = (item, unused ^ 1 << item);
            }
            (order[len - 2], order[len - 1]) =
                (unused.trailing_zeros() as u8, unused.ilog2() as u8);
            if parity(order.iter().copied()) != self.parity_at(blank) {
                order.swap(len - 2, len - 1);
            }
        }
        let tile = |cell: usize| {
            if cell == blank { 0 } else { order[cell - usize::from(cell > blank)] + 1 }
        };
        Some(Tiles::from_fn(shape.cells(), tile))
    }
}

impl<W: Word> Indexer<Tiles<W>> for TileRank {
    #[inline]
    fn bound(&self) -> u64 {
        self.goal.shape().cells() as u64 * self.orders.count()
    }

    #[inline]
    fn index(&self, tiles: &Tiles<W>) -> u64 {
        match self.packed {
            Some(packed) => {
                let (order, blank) = split(tiles.0.widen() as u64);
                blank * packed.count() + packed.rank(order)
            }
            None => self.index_unpacked(*tiles).unwrap_or(u64::MAX),
        }
    }

    #[inline(always)]
    fn index_all(&self, states: &[Tiles<W>], indices: &mut [u64]) {
        let Some(packed) = self.packed else {
            return states
                .iter()
                .zip(indices)
                .for_each(|(tiles, index)| *index = self.index(tiles));
        };
        let mut orders = [0; 64];
        for (states, indices) in states.chunks(orders.len()).zip(indices.chunks_mut(orders.len())) {
            for ((tiles, order), index) in states.iter().zip(&mut orders).zip(&mut *indices) {
                (*order, *index) = split(tiles.0.widen() as u64);
            }
            packed.append_ranks(&orders, indices);
        }
    }

    #[inline(always)]
    fn unindex(&self, index: u64) -> Option<Tiles<W>> {
        let (blank, rank) = (index / self.orders.count(), index % self.orders.count());
        let tiles = self.goal.shape().cells() - 1;
        let blank = usize::try_from(blank).ok().filter(|&blank| blank <= tiles)?;
        let Some(packed) = self.packed else { return self.unindex_unpacked(blank, rank) };
        let order = with_parity(packed.unrank(rank)?, tiles, self.parity_at(blank));
        Some(Tiles(W::narrow(join(order, tiles, blank).into())))
    }

    /// Neighbouring indices differ only in the last few tiles, so the rest is worked out once.
    #[inline(always)]
    fn unindex_all(&self, indices: &[u64], states: &mut Vec<Tiles<W>>) {
        let tiles = self.goal.shape().cells() - 1;
        let Some(packed) = self.packed.filter(|_| tiles >= TAIL) else {
            return states.extend(indices.iter().filter_map(|&index| self.unindex(index)));
        };
        let (mut head, mut blank, mut sorted, mut tail_parity) = (u64::MAX, 0, 0, 0);
        for &index in indices {
            if index / TAIL_RANKS != head {
                head = index / TAIL_RANKS;
                let order = packed.unrank(head * TAIL_RANKS % packed.count());
                let Some(order) = order.filter(|_| index < Indexer::<Tiles<W>>::bound(self)) else {
                    return;
                };
                (blank, sorted) = ((index / packed.count()) as usize, order);
                tail_parity = self.parity_at(blank) ^ parity(nibbles(sorted, tiles));
            }
            let order = with_tail(sorted, tiles, index - head * TAIL_RANKS, tail_parity);
            states.push(Tiles(W::narrow(join(order, tiles, blank).into())));
        }
    }

    fn covers(&self, tiles: &Tiles<W>) -> bool {
        tiles.reaches(&self.goal)
    }
}
