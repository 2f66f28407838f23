//! The rules of piece connection.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::PieceBoard;
use super::groups::Groups;
use crate::problems::grid::{Masks, lowest};
use crate::problems::{Cell, Direction, Shape};
use crate::{Backward, Error, Identity, Result, SearchProblem, Weighted};

/// Piece connection on one shape with one number of pieces. Its states are bit masks, and its
/// moves are [`Step`]s that cost 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceConnection {
    shape: Shape,
    pieces: usize,
    masks: Masks,
}

/// A move: one piece goes to the empty cell beside it. It displays as `row 1, column 5 down`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Step {
    shape: Shape,
    from: u8,
    direction: Direction,
}

impl Step {
    /// Where the piece was.
    pub fn origin(self) -> Cell {
        self.shape.cell(self.from.into())
    }

    /// The way it went.
    pub fn direction(self) -> Direction {
        self.direction
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.origin(), self.direction)
    }
}

impl PieceConnection {
    /// The problem for boards of this shape with this many pieces.
    pub fn new(shape: Shape, pieces: usize) -> Result<Self> {
        if !(1..=shape.cells()).contains(&pieces) {
            let message = format!("a {shape} board holds 1 to {} pieces, not {pieces}", shape.cells());
            return Err(Error::invalid_input(message));
        }
        Ok(Self { shape, pieces, masks: Masks::new(shape) })
    }

    /// The problem that `board` is a position of.
    pub fn for_board(board: &PieceBoard) -> Self {
        Self { shape: board.shape(), pieces: board.pieces(), masks: Masks::new(board.shape()) }
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of pieces.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// The state of a board with this problem's shape and number of pieces.
    pub fn state(&self, board: &PieceBoard) -> Result<u64> {
        if board.shape() != self.shape {
            let message = format!("the board is {}, but the problem is {}", board.shape(), self.shape);
            return Err(Error::invalid_input(message));
        }
        self.check_start(&board.mask()).map(|()| board.mask())
    }

    /// The board of a state of this problem.
    pub fn board(&self, state: &u64) -> Result<PieceBoard> {
        self.check_start(state).and_then(|()| PieceBoard::new(self.shape, *state))
    }

    #[inline(always)]
    fn steps(&self, pieces: u64, direction: Direction, emit: &mut impl FnMut(Step, u64)) {
        let mut movers = pieces & self.masks.step(!pieces, direction.opposite());
        while movers != 0 {
            let piece = lowest(movers);
            let step = Step { shape: self.shape, from: movers.trailing_zeros() as u8, direction };
            emit(step, pieces ^ piece ^ self.masks.step(piece, direction));
            movers ^= piece;
        }
    }
}

impl SearchProblem for PieceConnection {
    type State = u64;
    type Move = Step;

    #[inline(always)]
    fn successors(&self, &pieces: &u64, mut emit: impl FnMut(Step, u64)) {
        self.steps(pieces, Direction::Up, &mut emit);
        self.steps(pieces, Direction::Left, &mut emit);
        self.steps(pieces, Direction::Right, &mut emit);
        self.steps(pieces, Direction::Down, &mut emit);
    }

    #[inline]
    fn is_goal(&self, &pieces: &u64) -> bool {
        // Nearly every state has a piece that touches no other, which shows without a flood fill.
        let has_loner = pieces & !self.masks.around(pieces) != 0;
        (!has_loner || self.pieces == 1) && self.masks.flood(lowest(pieces), pieces) == pieces
    }

    fn check_start(&self, &start: &u64) -> Result<()> {
        let pieces = PieceBoard::new(self.shape, start)?.pieces();
        if pieces != self.pieces {
            let message = format!("the board has {pieces} pieces, but the problem has {}", self.pieces);
            return Err(Error::invalid_input(message));
        }
        Ok(())
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl Weighted for PieceConnection {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &u64, _: &Step, _: &u64) -> u32 {
        1
    }
}

impl Backward for PieceConnection {
    /// Every placement of every polyomino of this many cells, made as it is asked for.
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        Groups::new(self.masks, self.pieces)
    }

    fn predecessors(&self, pieces: &u64, mut emit: impl FnMut(u64)) {
        self.successors(pieces, |_, other| emit(other));
    }
}

impl Identity for PieceConnection {
    fn identity(&self) -> String {
        format!("piece connection on {} with {} pieces", self.shape, self.pieces)
    }
}
