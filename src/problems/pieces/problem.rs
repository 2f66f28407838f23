//! The rules of piece connection.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::cmp::Ordering;
use core::fmt;
use core::num::NonZeroU8;

use super::PieceBoard;
use super::groups::Groups;
use crate::problems::grid::{Masks, lowest};
use crate::problems::{Cell, Direction, Shape};
use crate::{Backward, Error, Identity, Result, SearchProblem, Weighted};

/// Piece connection on one shape with one number of pieces. Its states are bit masks, and its
/// moves are [`Step`]s that cost 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PieceConnection {
    shape: Shape,
    pieces: usize,
    masks: Masks,
    /// For each direction, the cells from which a piece may go that way.
    movable: [u64; 4],
    /// The same after each step, by its code, without the steps that are pruned.
    movable_after: Box<[[u64; 4]; 256]>,
}

/// A move: one piece goes to the empty cell beside it. It displays as `row 1, column 5 down`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Step {
    /// 64 times the direction, plus the cell. Steps are listed in the order of their codes.
    code: u8,
    columns: NonZeroU8,
}

impl Step {
    /// Where the piece was.
    pub fn origin(self) -> Cell {
        let (cell, columns) = (self.code % 64, self.columns.get());
        Cell { row: (cell / columns).into(), column: (cell % columns).into() }
    }

    /// The way it went.
    pub fn direction(self) -> Direction {
        Direction::from_bits((self.code / 64).into())
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Step({self})")
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.origin(), self.direction())
    }
}

impl PieceConnection {
    /// The problem for boards of this shape with this many pieces.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 64 cells, no pieces, or more pieces
    /// than cells.
    pub fn new(shape: Shape, pieces: usize) -> Result<Self> {
        super::board::check_shape(shape)?;
        if !(1..=shape.cells()).contains(&pieces) {
            let message =
                format!("a {shape} board holds 1 to {} pieces, not {pieces}", shape.cells());
            return Err(Error::invalid_input(message));
        }
        Ok(Self::build(shape, pieces))
    }

    /// The problem that `board` is a position of.
    pub fn for_board(board: &PieceBoard) -> Self {
        Self::build(board.shape(), board.pieces())
    }

    fn build(shape: Shape, pieces: usize) -> Self {
        let masks = Masks::new(shape);
        let movable = Direction::ALL.map(|direction| masks.step(masks.all, direction.opposite()));
        // A step that is listed before the last could have been made first, unless it moves the
        // same piece or enters the cell that was left.
        let movable_after = core::array::from_fn(|code| {
            let (last, left) = (Direction::ALL[code / 64], 1u64 << (code % 64));
            let moved = masks.step(left, last);
            Direction::ALL.map(|direction| {
                let later = match direction.cmp(&last) {
                    Ordering::Less => 0,
                    Ordering::Equal => left.wrapping_neg(),
                    Ordering::Greater => u64::MAX,
                };
                let involved = moved | masks.step(left, direction.opposite());
                let undoing = if direction == last.opposite() { moved } else { 0 };
                movable[direction as usize] & (later | involved) & !undoing
            })
        });
        Self { shape, pieces, masks, movable, movable_after: Box::new(movable_after) }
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
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for any other board.
    pub fn state(&self, board: &PieceBoard) -> Result<u64> {
        if board.shape() != self.shape {
            let message =
                format!("the board is {}, but the problem is {}", board.shape(), self.shape);
            return Err(Error::invalid_input(message));
        }
        self.check_start(&board.mask()).map(|()| board.mask())
    }

    /// The board of a state of this problem.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for any other state.
    pub fn board(&self, state: &u64) -> Result<PieceBoard> {
        self.check_start(state).and_then(|()| PieceBoard::new(self.shape, *state))
    }

    #[inline(always)]
    fn steps(&self, pieces: u64, movable: &[u64; 4], mut emit: impl FnMut(Step, u64)) {
        let columns = NonZeroU8::new(self.shape.columns() as u8).unwrap_or(NonZeroU8::MIN);
        // On the cells that `movable` allows, rotating the mask is a step that stays on the board.
        let stride = u32::from(columns.get());
        let turns = [stride.wrapping_neg(), 63, 1, stride];
        for direction in 0..4 {
            let turn = turns[direction];
            let mut movers = pieces & movable[direction] & !pieces.rotate_right(turn);
            while movers != 0 {
                let (piece, code) =
                    (lowest(movers), direction as u8 * 64 + movers.trailing_zeros() as u8);
                emit(Step { code, columns }, pieces ^ piece ^ piece.rotate_left(turn));
                movers ^= piece;
            }
        }
    }
}

impl fmt::Debug for PieceConnection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PieceConnection");
        fields.field("shape", &self.shape).field("pieces", &self.pieces).finish_non_exhaustive()
    }
}

impl SearchProblem for PieceConnection {
    type State = u64;
    type Move = Step;

    #[inline(always)]
    fn successors(&self, &pieces: &u64, emit: impl FnMut(Step, u64)) {
        self.steps(pieces, &self.movable, emit);
    }

    #[inline(always)]
    fn successors_pruned(&self, &pieces: &u64, last: &Step, emit: impl FnMut(Step, u64)) {
        self.steps(pieces, &self.movable_after[usize::from(last.code)], emit);
    }

    #[inline(always)]
    fn is_goal(&self, &pieces: &u64) -> bool {
        // Nearly every state has a piece that touches no other, which shows without a flood fill.
        let has_loner = pieces & !self.masks.around(pieces) != 0;
        (!has_loner || self.pieces == 1) && self.masks.flood(lowest(pieces), pieces) == pieces
    }

    fn check_start(&self, &start: &u64) -> Result<()> {
        let pieces = PieceBoard::new(self.shape, start)?.pieces();
        if pieces != self.pieces {
            let message =
                format!("the board has {pieces} pieces, but the problem has {}", self.pieces);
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

    fn least_cost(&self) -> u32 {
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
