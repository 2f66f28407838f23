//! The sliding puzzle's indexers for `Bitset` and `PermutationRank`.

use super::board::parity;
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
        (1..self.cells as usize).rfold(0, |code, cell| code * self.cells + u64::from(tiles.at(cell)))
    }

    fn covers(&self, tiles: &Tiles<W>) -> bool {
        tiles.fits(self.cells as usize)
    }
}

/// The nibbles of `word` as digits in `base`, at most 16. Neighbouring fields are joined in pairs,
/// all at once, and each sum fits the doubled field because the digits are below the base.
#[inline(always)]
fn nibbles_in_base(mut word: u64, mut base: u64) -> u64 {
    for bits in [4, 8, 16, 32] {
        let even_fields = u64::MAX / ((1 << bits) + 1);
        word = (word & even_fields).wrapping_add((word >> bits & even_fields).wrapping_mul(base));
        base = base.wrapping_mul(base);
    }
    word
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
        let (goal, cells) = (*self.goal(), self.shape().cells());
        let ranked = if self.shape().is_line() { 0 } else { cells - 3 };
        let slots = (cells - ranked..=cells).map(|factor| factor as u128).product();
        if slots > u128::from(u64::MAX) {
            return Err(Error::too_many_slots(slots));
        }
        let orders = Permutations::partial(cells - 1, ranked)?;
        let packed = PackedPermutations::partial(cells - 1, ranked).ok();
        Ok(TileRank { goal, class: goal.class(), orders, packed: packed.filter(|_| W::FIELD == 4 && ranked > 0) })
    }
}

/// The tiles without the blank, each less 1. Nibbles past the board end up as rubbish.
#[inline(always)]
fn tile_order(word: u64, blank: usize) -> u64 {
    let before = (1 << (4 * (blank % 16))) - 1;
    (word & before | word >> 4 & !before).wrapping_sub(0x1111_1111_1111_1111)
}

/// [`parity`] of the first `len` nibbles.
#[inline(always)]
fn nibble_parity(word: u64, len: usize) -> usize {
    parity((0..len).map(|at| (word >> (4 * at)) as u8 & 15))
}

impl TileRank {
    /// The parity that the order of the tiles has when the blank is in this cell.
    #[inline(always)]
    fn parity_at(&self, blank: usize) -> usize {
        let columns = self.goal.shape().columns();
        let row = if columns % 2 == 0 { usize::from(blank as u8 / columns as u8) } else { 0 };
        (self.class + row) % 2
    }

    fn index_unpacked<W: Word>(&self, tiles: Tiles<W>) -> Option<u64> {
        let shape = self.goal.shape();
        let mut order = [0; 25];
        let board = tiles.unpack(shape);
        order.iter_mut().zip(board.tile_order()).for_each(|(item, tile)| *item = tile - 1);
        let rank = self.orders.rank(&order[..if shape.is_line() { 0 } else { shape.cells() - 3 }])?;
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
            (order[len - 2], order[len - 1]) = (unused.trailing_zeros() as u8, unused.ilog2() as u8);
            if parity(order.iter().copied()) != self.parity_at(blank) {
                order.swap(len - 2, len - 1);
            }
        }
        let tile = |cell: usize| if cell == blank { 0 } else { order[cell - usize::from(cell > blank)] + 1 };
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
                let order = tile_order(tiles.0.widen() as u64, tiles.blank());
                tiles.blank() as u64 * packed.count() + packed.rank(order)
            }
            None => self.index_unpacked(*tiles).unwrap_or(u64::MAX),
        }
    }

    #[inline]
    fn index_all(&self, states: &[Tiles<W>], indices: &mut [u64]) {
        let Some(packed) = self.packed else {
            return states.iter().zip(indices).for_each(|(tiles, index)| *index = self.index(tiles));
        };
        for (tiles, index) in states.iter().zip(&mut *indices) {
            *index = tile_order(tiles.0.widen() as u64, tiles.blank());
        }
        packed.rank_all(indices);
        for (tiles, index) in states.iter().zip(indices) {
            *index += tiles.blank() as u64 * packed.count();
        }
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<Tiles<W>> {
        let (blank, rank) = (index / self.orders.count(), index % self.orders.count());
        let tiles = self.goal.shape().cells() - 1;
        let blank = usize::try_from(blank).ok().filter(|&blank| blank <= tiles)?;
        let Some(packed) = self.packed else { return self.unindex_unpacked(blank, rank) };
        let mut order = packed.unrank(rank)?;
        // Swaps the last two nibbles if the parity is wrong, by XOR with their difference.
        let last_two = 4 * (tiles - 2);
        let is_wrong = nibble_parity(order, tiles) ^ self.parity_at(blank);
        order ^= ((order >> last_two ^ order >> (last_two + 4)) & 15) * (0x11 << last_two) * is_wrong as u64;
        let (order, before) = (order + (0x1111_1111_1111_1111 >> (64 - 4 * tiles)), (1 << (4 * blank)) - 1);
        Some(Tiles(W::narrow((order & before | (order & !before) << 4).into())))
    }

    fn covers(&self, tiles: &Tiles<W>) -> bool {
        let shape = self.goal.shape();
        tiles.fits(shape.cells()) && tiles.unpack(shape).why_unsolvable(&self.goal).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nibbles_are_read_as_digits(base in 2..=16u64, raw: [u8; 15]) {
            let digits = raw.map(|digit| u64::from(digit) % base);
            let value = |base: u64| digits.iter().fold(0, |value, digit| value * base + digit);
            prop_assert_eq!(nibbles_in_base(value(16), base), value(base));
        }
    }
}
