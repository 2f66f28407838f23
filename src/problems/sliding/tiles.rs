//! A position of a sliding puzzle, packed into one integer.

use alloc::format;
use core::fmt::Debug;
use core::hash::Hash;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::SlidingBoard;
use crate::problems::Shape;
use crate::{Error, Result};

/// The state of a [`SlidingPuzzle`](super::SlidingPuzzle): its tiles in one integer. Make one with
/// [`state`](super::SlidingPuzzle::state), and read it with [`board`](super::SlidingPuzzle::board).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tiles<W = u64>(pub(super) W);

/// The integer that [`Tiles`] are packed in: `u64` for up to 16 cells, or the slower `u128` for up
/// to 25.
pub trait Word: Packing {}

impl Word for u64 {}
impl Word for u128 {}

/// Fails for a board that no [`Word`] holds.
pub(super) fn check_packs(shape: Shape) -> Result<()> {
    if shape.cells() <= <u128 as Packing>::CELLS {
        return Ok(());
    }
    Err(Error::invalid_input(format!(
        "a {shape} board is too large to pack: the most is 25 cells. `Solver` takes it"
    )))
}

/// One field a cell, the first cell lowest.
pub trait Packing:
    Copy
    + Debug
    + Eq
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + From<u8>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const FIELD: u32;
    const CELLS: usize;

    /// The first cell that holds 0.
    fn blank(self) -> usize;
    fn widen(self) -> u128;
    fn narrow(wide: u128) -> Self;
}

macro_rules! packing {
    ($word:ty, $field:expr, $cells:expr) => {
        impl Packing for $word {
            const FIELD: u32 = $field;
            const CELLS: usize = $cells;

            /// Taking 1 from every field sets the top bit of a zero one. A borrow can mislead only
            /// above the first zero, and `!self` rules out top bits that were set before.
            #[inline(always)]
            fn blank(self) -> usize {
                const ONES: $word =
                    (<$word>::MAX >> (<$word>::BITS - $field * $cells)) / ((1 << $field) - 1);
                let zeros = self.wrapping_sub(ONES) & !self & (ONES << ($field - 1));
                (zeros.trailing_zeros() / $field) as usize
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn narrow(wide: u128) -> Self {
                wide as Self
            }
        }
    };
}

packing!(u64, 4, 16);
packing!(u128, 5, 25);

impl<W: Word> Tiles<W> {
    pub(super) fn from_fn(cells: usize, mut tile: impl FnMut(usize) -> u8) -> Self {
        Self(
            (0..cells).fold(W::from(0), |word, cell| {
                word | W::from(tile(cell)) << (cell as u32 * W::FIELD)
            }),
        )
    }

    pub(super) fn pack(board: &SlidingBoard) -> Self {
        Self::from_fn(board.shape().cells(), |cell| board.tiles()[cell])
    }

    /// The caller vouches that these are the tiles of a board of this shape.
    pub(super) fn unpack(self, shape: Shape) -> SlidingBoard {
        SlidingBoard::from_fn(shape, |cell| self.at(cell))
    }

    /// Whether these are the tiles of a board with this many cells.
    pub(super) fn fits(self, cells: usize) -> bool {
        if cells > W::CELLS {
            return false;
        }
        let seen = (0..cells).fold(0u32, |seen, cell| seen | 1 << self.at(cell));
        let beyond = self.0.widen() >> (cells as u32 * W::FIELD);
        seen == (1 << cells) - 1 && beyond == 0
    }

    /// Whether these are the tiles of a board that can be slid into `goal`.
    pub(super) fn reaches(self, goal: &SlidingBoard) -> bool {
        self.fits(goal.shape().cells()) && self.unpack(goal.shape()).why_unsolvable(goal).is_none()
    }

    #[inline(always)]
    pub(super) fn at(self, cell: usize) -> u8 {
        (self.0 >> (cell as u32 * W::FIELD)).widen() as u8 & ((1 << W::FIELD) - 1)
    }

    #[inline(always)]
    pub(super) fn blank(self) -> usize {
        self.0.blank()
    }

    /// The tiles after `tile` has moved between two cells, one of them blank.
    #[inline(always)]
    pub(super) fn moved(self, tile: u8, from: usize, to: usize) -> Self {
        let tile = W::from(tile);
        Self(self.0 ^ tile << (from as u32 * W::FIELD) ^ tile << (to as u32 * W::FIELD))
    }
}

#[cfg(feature = "cluster")]
impl<W: Word + crate::cluster::Encode> crate::cluster::Encode for Tiles<W> {
    #[inline(always)]
    fn encode(&self, bytes: &mut alloc::vec::Vec<u8>) {
        self.0.encode(bytes);
    }

    /// Takes only what has a blank, which the moves rely on.
    #[inline(always)]
    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        W::decode(bytes).map(Self).filter(|tiles| tiles.blank() < W::CELLS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_blank_is_where_the_board_has_it(columns in 1..=5usize, rows in 1..=5usize, seed: u64) {
            let board = SlidingBoard::random(&SlidingBoard::solved(Shape::new(rows, columns)?)?, seed);
            prop_assert_eq!(Tiles::<u128>::pack(&board).blank(), board.cell_of(0));
            if rows * columns <= 16 {
                prop_assert_eq!(Tiles::<u64>::pack(&board).blank(), board.cell_of(0));
            }
        }
    }
}
