//! A position of a sliding puzzle, unpacked.

use alloc::format;
use core::fmt;

use crate::problems::{Direction, Shape};
use crate::{Error, Result};

/// As many as any [`Shape`] has.
pub(super) const MAX_CELLS: usize = 100;

/// A position of a sliding puzzle: tiles 1 and up, and the blank, 0, once each.
///
/// It parses from [many forms of text](crate::manual::board_formats). It displays as lines, or
/// with `{:#}` on one line with `/` between the rows; both parse again.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SlidingBoard {
    shape: Shape,
    tiles: [u8; MAX_CELLS],
}

/// Why one board cannot be slid into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Unsolvable {
    /// The boards differ in shape.
    #[error("the board and the goal differ in shape")]
    Shape,
    /// The boards differ in the parity that every move preserves.
    #[error(
        "the board has the wrong parity: each move swaps two cells and takes the blank one step, \
         and here an odd number of swaps would have to take it an even distance, or the reverse"
    )]
    Parity,
    /// The board is one row or column, and its tiles are in another order.
    #[error("tiles in a single line cannot pass each other, and these are out of order")]
    Order,
}

impl SlidingBoard {
    /// The board with these tiles, in reading order.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) unless each tile and the blank is there once.
    #[inline]
    pub fn new(shape: Shape, tiles: &[u8]) -> Result<Self> {
        let cells = shape.cells();
        if tiles.len() != cells {
            let message = format!("a {shape} board has {cells} cells, not {}", tiles.len());
            return Err(Error::invalid_input(message));
        }
        for (at, &tile) in tiles.iter().enumerate() {
            let earlier = tiles[..at].iter().position(|&other| other == tile);
            let fault = match earlier {
                Some(first) => format!("repeats the one at {}", shape.cell(first)),
                None if usize::from(tile) < cells => continue,
                None => format!("is too large for a {shape} board, which holds 0 to {}", cells - 1),
            };
            let missing = name((0..).find(|tile| !tiles.contains(tile)).unwrap_or(0));
            return Err(Error::invalid_input(format!(
                "{} at {} {fault}, and {missing} is missing",
                name(tile),
                shape.cell(at)
            )));
        }
        Ok(Self::from_fn(shape, |cell| tiles[cell]))
    }

    /// The usual goal: the tiles in order, and the blank last.
    ///
    /// # Errors
    ///
    /// None: every shape has such a board.
    pub fn solved(shape: Shape) -> Result<Self> {
        let cells = shape.cells();
        Ok(Self::from_fn(shape, |cell| ((cell + 1) % cells) as u8))
    }

    /// A board drawn uniformly from those that can reach `goal`. A seed always gives the same one.
    pub fn random(goal: &Self, mut seed: u64) -> Self {
        // SplitMix64, scaled to the range by the high half of a product.
        let mut below = |bound: usize| {
            seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
            let mixed = (seed ^ seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            ((u128::from(mixed ^ mixed >> 31) * bound as u128) >> 64) as usize
        };
        let (mut board, cells) = (*goal, goal.shape.cells());
        if goal.shape.is_line() {
            let (blank, mut tiles) = (below(cells), goal.tile_order());
            return Self::from_fn(goal.shape, |cell| {
                if cell == blank { 0 } else { tiles.next().unwrap_or(0) }
            });
        }
        (1..cells).for_each(|cell| board.tiles.swap(cell, below(cell + 1)));
        if board.why_unsolvable(goal).is_some() {
            // Swapping two tiles pairs each unsolvable board with a solvable one.
            let (one, two) = (board.cell_of(1), board.cell_of(2));
            board.tiles.swap(one, two);
        }
        board
    }

    /// The caller vouches for the shape and the tiles.
    pub(super) fn from_fn(shape: Shape, mut tile: impl FnMut(usize) -> u8) -> Self {
        let mut tiles = [0; MAX_CELLS];
        (0..shape.cells()).for_each(|cell| tiles[cell] = tile(cell));
        Self { shape, tiles }
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles in reading order, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.shape.cells()]
    }

    /// The board after a tile slides this way into the blank; `None` if no tile can.
    #[must_use]
    pub fn slide(&self, tile_direction: Direction) -> Option<Self> {
        let blank = self.cell_of(0);
        Some(self.swapped(blank, self.shape.neighbour(blank, tile_direction.opposite())?))
    }

    /// The board with the contents of two cells swapped.
    #[inline(always)]
    pub(super) fn swapped(mut self, a: usize, b: usize) -> Self {
        self.tiles.swap(a, b);
        self
    }

    /// The reason why this board cannot reach `goal`, or `None` if it can. No search is needed.
    pub fn why_unsolvable(&self, goal: &Self) -> Option<Unsolvable> {
        if self.shape != goal.shape {
            Some(Unsolvable::Shape)
        } else if self.shape.is_line() {
            self.tile_order().ne(goal.tile_order()).then_some(Unsolvable::Order)
        } else {
            (self.class() != goal.class()).then_some(Unsolvable::Parity)
        }
    }

    pub(super) fn check_shape(&self, of_goal: Shape) -> Result<()> {
        if self.shape == of_goal {
            return Ok(());
        }
        Err(Error::invalid_input(format!("the board is {}, but the goal is {of_goal}", self.shape)))
    }

    pub(super) fn cell_of(&self, tile: u8) -> usize {
        self.tiles().iter().position(|&other| other == tile).unwrap_or(0)
    }

    /// The tiles in reading order, without the blank.
    pub(super) fn tile_order(&self) -> impl Iterator<Item = u8> + Clone {
        self.tiles().iter().copied().filter(|&tile| tile != 0)
    }

    /// The parity that moves preserve. Sideways, the order of the tiles stays. Up or down, one
    /// tile passes `columns - 1` others, which flips the parity of the order if the columns are even.
    pub(super) fn class(&self) -> usize {
        class(self.shape, self.tile_order(), self.cell_of(0))
    }
}

/// [`SlidingBoard::class`], from the tiles in reading order and the cell of the blank.
#[inline]
pub(super) fn class(shape: Shape, order: impl Iterator<Item = u8>, blank: usize) -> usize {
    (parity(order) + shape.cell(blank).row * (shape.columns() - 1)) % 2
}

/// The number of pairs out of order, modulo 2, of items below 128.
pub(super) fn parity(items: impl Iterator<Item = u8>) -> usize {
    // Bit `j` of `odd_above` is the parity of the number of earlier items above `j`.
    let (mut odd_above, mut parity) = (0u128, 0);
    for item in items {
        parity ^= odd_above >> item;
        odd_above ^= (1 << item) - 1;
    }
    parity as usize % 2
}

pub(super) fn too_large(cells: usize) -> Error {
    Error::invalid_input(format!(
        "the board is too large: it has {cells} cells, and a sliding puzzle has at most {MAX_CELLS}"
    ))
}

fn name(tile: u8) -> alloc::string::String {
    if tile == 0 { "the blank".into() } else { format!("tile {tile}") }
}

impl fmt::Display for SlidingBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.shape.cells() > 10 && !f.alternate() { 2 } else { 1 };
        for (cell, tile) in self.tiles().iter().enumerate() {
            let gap = match (cell, cell % self.shape.columns()) {
                (0, _) => "",
                (_, 0) if f.alternate() => "/",
                (_, 0) => "\n",
                _ => " ",
            };
            write!(f, "{gap}{tile:width$}")?;
        }
        // Without the slash, nine numbers in a line could be a 3x3 board.
        f.write_str(if self.shape.is_line() && self.shape.cells() > 5 { "/" } else { "" })
    }
}

impl fmt::Debug for SlidingBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SlidingBoard({self:#})")
    }
}
