//! The rules and linear conflict for boards that are too large to pack.

use super::board::MAX_CELLS;
use super::{Slide, SlidingBoard};
use crate::problems::Direction;
use crate::{Heuristic, Result, SearchProblem, Weighted};

/// A sliding puzzle whose states are whole boards. It is its own heuristic.
pub(super) struct LargePuzzle {
    goal: SlidingBoard,
    /// The row and the column of each cell, and of each tile in the goal.
    places: [[u8; 2]; MAX_CELLS],
    homes: [[u8; 2]; MAX_CELLS],
}

impl LargePuzzle {
    #[inline]
    pub fn new(goal: &SlidingBoard) -> Self {
        let place =
            |cell| [goal.shape().cell(cell).row as u8, goal.shape().cell(cell).column as u8];
        let homes = core::array::from_fn(|tile| place(goal.cell_of(tile as u8)));
        Self { goal: *goal, places: core::array::from_fn(place), homes }
    }

    #[inline(always)]
    fn slides(
        &self,
        board: &SlidingBoard,
        to: usize,
        last: Option<Direction>,
        mut emit: impl FnMut(Slide, SlidingBoard),
    ) {
        for side in Direction::ALL {
            // The tile that has just moved lies on the side that it moved to.
            if let Some(from) = board.shape().neighbour(to, side).filter(|_| last != Some(side)) {
                let slide = Slide {
                    tile: board.tiles()[from],
                    from: from as u8,
                    to: to as u8,
                    direction: side.opposite(),
                };
                emit(slide, board.swapped(from, to));
            }
        }
    }

    #[inline(always)]
    fn steps(&self, tile: u8, cell: u8) -> u16 {
        let (home, place) = (self.homes[usize::from(tile)], self.places[usize::from(cell)]);
        u16::from(home[0].abs_diff(place[0]) + home[1].abs_diff(place[1]))
    }

    /// The tiles that must leave a row (axis 0) or a column (axis 1) to let others of that line pass: its
    /// own tiles, less the longest run of them that is in order, which patience sorting finds.
    #[inline]
    fn conflicts(&self, board: &SlidingBoard, axis: usize, line: u8) -> u16 {
        let (shape, number) = (board.shape(), usize::from(line));
        let (first, stride, len) = match axis {
            0 => (number * shape.columns(), 1, shape.columns()),
            _ => (number, shape.columns(), shape.rows()),
        };
        let (mut tops, mut conflicts) = (0u128, 0);
        for tile in (0..len).map(|place| board.tiles()[first + place * stride]) {
            let home = self.homes[usize::from(tile)];
            let bit = u128::from(tile != 0 && home[axis] == line) << home[1 - axis];
            let above = tops & bit.wrapping_neg();
            conflicts += u16::from(above != 0);
            tops = tops ^ above & above.wrapping_neg() | bit;
        }
        conflicts
    }
}

impl SearchProblem for LargePuzzle {
    type State = SlidingBoard;
    type Move = Slide;

    #[inline(always)]
    fn successors(&self, board: &SlidingBoard, emit: impl FnMut(Slide, SlidingBoard)) {
        self.slides(board, board.cell_of(0), None, emit);
    }

    #[inline(always)]
    fn successors_after(
        &self,
        board: &SlidingBoard,
        last: &Slide,
        emit: impl FnMut(Slide, SlidingBoard),
    ) {
        self.slides(board, last.from.into(), Some(last.direction), emit);
    }

    #[inline(always)]
    fn is_goal(&self, board: &SlidingBoard) -> bool {
        *board == self.goal
    }

    #[inline]
    fn check_start(&self, start: &SlidingBoard) -> Result<()> {
        start.check_shape(self.goal.shape())
    }

    #[inline]
    fn is_hopeless(&self, start: &SlidingBoard) -> bool {
        start.why_unsolvable(&self.goal).is_some()
    }
}

impl Weighted for LargePuzzle {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &SlidingBoard, _: &Slide, _: &SlidingBoard) -> u32 {
        1
    }

    fn least_cost(&self) -> u32 {
        1
    }
}

impl Heuristic<SlidingBoard, Slide, u32> for LargePuzzle {
    type Memo = u16;

    #[inline]
    fn evaluate(&self, board: &SlidingBoard) -> u16 {
        let tiles = (0..).zip(board.tiles()).filter(|&(_, &tile)| tile != 0);
        let conflicts = |axis, lines| {
            (0..lines).map(|line| self.conflicts(board, axis, line as u8)).sum::<u16>()
        };
        tiles.map(|(cell, &tile)| self.steps(tile, cell)).sum::<u16>()
            + 2 * (conflicts(0, board.shape().rows()) + conflicts(1, board.shape().columns()))
    }

    /// Only the tile's own line can change, and only if the tile enters or leaves it.
    #[inline(always)]
    fn update(
        &self,
        &parent: &u16,
        &Slide { tile, from, to, direction }: &Slide,
        child: &SlidingBoard,
    ) -> u16 {
        let estimate = parent + self.steps(tile, to) - self.steps(tile, from);
        let axis = usize::from(matches!(direction, Direction::Left | Direction::Right));
        let (line, [from, to]) = (self.homes[usize::from(tile)][axis], [from, to].map(usize::from));
        if self.places[from][axis] != line && self.places[to][axis] != line {
            return estimate;
        }
        estimate + 2 * self.conflicts(child, axis, line)
            - 2 * self.conflicts(&child.swapped(from, to), axis, line)
    }

    #[inline(always)]
    fn estimate(&self, &estimate: &u16) -> u32 {
        estimate.into()
    }
}
