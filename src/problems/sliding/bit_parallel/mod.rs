//! Expanding a whole layer of boards at once.
//!
//! There is one plane of bits for each cell of the blank, indexed by the order of the tiles. A
//! sideways move keeps that order, so it is an OR of two planes. A vertical move takes one tile past
//! `columns - 1` others, which a [`Shuffle`] does to a whole block. A wide board is read transposed,
//! since short shuffles are faster.

mod orders;
mod shuffle;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::nibbles::nibbles;
use super::{SlidingBoard, SlidingPuzzle, Tiles, Word};
use crate::problems::{Cell, Direction, Shape};
use crate::visited::{Bitmap, BitmapMoves, Indexed, Indexer};
use crate::{Error, Result};
use orders::Orders;
use shuffle::Shuffle;
pub(super) use shuffle::{merge, scatter};

/// The indexer of [`SlidingPuzzle::bit_parallel`].
#[derive(Clone)]
pub struct TileBitmaps(Arc<Planes>);

struct Planes {
    goal: SlidingBoard,
    /// The shape as it is read.
    shape: Shape,
    orders: Orders,
    /// By the cell of the blank: the parity of the tiles' order, and the moves that end there.
    parities: Vec<usize>,
    arrivals: Vec<Vec<Arrival>>,
}

struct Arrival {
    from: usize,
    /// `None` for a sideways move.
    shuffle: Option<Shuffle>,
}

impl<W: Word> SlidingPuzzle<W> {
    /// The fastest strategy for a [`Census`](crate::Census) or a distance table of this puzzle: it
    /// moves 60 boards with one machine word, in about one bit a board.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorKind::TooLarge) for more than 16 cells, unless they form one line.
    ///
    /// ```
    /// use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
    /// use state_space_search::{Backward, Census};
    ///
    /// let puzzle = SlidingPuzzle::new(&SlidingBoard::solved("2x5".parse()?)?)?;
    /// let space = Census::new(&puzzle).visited(puzzle.bit_parallel()?).run(puzzle.goals())?;
    /// assert_eq!((space.total(), space.farthest().depth()), (1_814_400, 55));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn bit_parallel(&self) -> Result<Indexed<TileBitmaps>> {
        super::tiles::check_packs(self.shape())?;
        let (goal, real) = (*self.goal(), self.shape());
        let is_transposed =
            if real.is_line() { real.columns() == 1 } else { real.columns() > real.rows() };
        let shape = if is_transposed { real.transposed() } else { real };
        if shape.cells() > 16 && !shape.is_line() {
            return Err(Error::too_many_slots((3..=shape.cells() as u128).product()));
        }
        let orders = Orders::new(if shape.is_line() { 0 } else { shape.cells() - 1 })?;
        let mut planes = Planes { goal, shape, orders, parities: Vec::new(), arrivals: Vec::new() };
        let class = planes.read(&goal).class();
        for cell in 0..shape.cells() {
            planes.parities.push((class + shape.cell(cell).row * (shape.columns() - 1)) % 2);
            let arrival = |from: usize| {
                // The tile goes the other way, and its place in the order is its cell or one less.
                let shuffle = match shape.cell(from).row.cmp(&shape.cell(cell).row) {
                    core::cmp::Ordering::Equal => None,
                    core::cmp::Ordering::Less => Some(Shuffle::new(&orders, cell - 1, from)?),
                    core::cmp::Ordering::Greater => Some(Shuffle::new(&orders, cell, from - 1)?),
                };
                Ok(Arrival { from, shuffle })
            };
            let neighbours =
                Direction::ALL.into_iter().filter_map(|way| shape.neighbour(cell, way));
            planes.arrivals.push(neighbours.map(arrival).collect::<Result<_>>()?);
        }
        Ok(Indexed::new(TileBitmaps(Arc::new(planes))))
    }
}

/// `board` in `shape`, which is its own or the transposed one.
fn reshaped(board: &SlidingBoard, shape: Shape) -> SlidingBoard {
    if shape == board.shape() {
        return *board;
    }
    SlidingBoard::from_fn(shape, |cell| {
        let Cell { row, column } = shape.cell(cell);
        board.tiles()[board.shape().number(Cell { row: column, column: row })]
    })
}

impl Planes {
    fn read(&self, board: &SlidingBoard) -> SlidingBoard {
        reshaped(board, self.shape)
    }
}

impl<W: Word> Indexer<Tiles<W>> for TileBitmaps {
    fn bound(&self) -> u64 {
        self.0.shape.cells() as u64 * self.0.orders.slots()
    }

    fn index(&self, tiles: &Tiles<W>) -> u64 {
        let board = self.0.read(&tiles.unpack(self.0.goal.shape()));
        let order = (0..16)
            .zip(board.tile_order())
            .fold(0, |order, (at, tile)| order | u64::from(tile - 1) << (4 * at));
        board.cell_of(0) as u64 * self.0.orders.slots() + self.0.orders.slot(order)
    }

    fn unindex(&self, index: u64) -> Option<Tiles<W>> {
        let Planes { goal, shape, orders, parities, .. } = &*self.0;
        let blank = usize::try_from(index / orders.slots()).ok()?;
        let order = orders.order(index % orders.slots(), *parities.get(blank)?)?;
        let ranked = nibbles(order, orders.items).map(|item| item + 1);
        let mut tiles = ranked.chain(goal.tile_order().filter(|_| shape.is_line()));
        let board = SlidingBoard::from_fn(*shape, |cell| {
            if cell == blank { 0 } else { tiles.next().unwrap_or(0) }
        });
        Some(Tiles::pack(&reshaped(&board, goal.shape())))
    }

    fn covers(&self, tiles: &Tiles<W>) -> bool {
        tiles.reaches(&self.0.goal)
    }

    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        Some(&*self.0)
    }
}

impl BitmapMoves for Planes {
    fn block_words(&self) -> usize {
        self.orders.block_words()
    }

    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        let blocks = self.orders.blocks();
        let mut has_written = false;
        for Arrival { from, shuffle } in self.arrivals.get(block / blocks).into_iter().flatten() {
            let source = |block: usize| layer.block(from * blocks + block);
            has_written |= match shuffle {
                Some(shuffle) => {
                    shuffle.apply(source, self.parities[*from], block % blocks, successors)
                }
                None => source(block % blocks).map(|words| merge(successors, words)).is_some(),
            };
        }
        has_written
    }
}

impl fmt::Debug for TileBitmaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileBitmaps").field("goal", &self.0.goal).finish_non_exhaustive()
    }
}
