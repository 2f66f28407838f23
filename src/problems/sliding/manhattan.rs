//! The two heuristics that need no tables: Manhattan distance, and linear conflict on top of it.

use super::tiles::check_packs;
use super::{Slide, SlidingBoard, Tiles, Word};
use crate::Heuristic;
use crate::problems::{Direction, Shape};

/// A goal that is too large to pack has no states to estimate, so any goal will do in its place.
fn packable(goal: &SlidingBoard) -> SlidingBoard {
    check_packs(goal.shape()).map_or(SlidingBoard::from_fn(Shape::square(1), |_| 0), |()| *goal)
}

/// The sum of every tile's steps to its place, as if the others were not there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Manhattan {
    cells: usize,
    /// By tile and cell. There are 32 of each so that no packed state can index past them.
    steps: [[u8; 32]; 32],
}

impl Manhattan {
    /// The heuristic for this goal.
    pub fn new(goal: &SlidingBoard) -> Self {
        let (goal, mut steps) = (&packable(goal), [[0; 32]; 32]);
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            steps[usize::from(tile)] =
                core::array::from_fn(|cell| goal.shape().distance(home, cell) as u8);
        }
        Self { cells: goal.shape().cells(), steps }
    }

    #[inline(always)]
    fn steps(&self, tile: u8, cell: u8) -> u16 {
        self.steps[usize::from(tile % 32)][usize::from(cell % 32)].into()
    }
}

impl<W: Word> Heuristic<Tiles<W>, Slide, u32> for Manhattan {
    type Memo = u16;

    fn evaluate(&self, tiles: &Tiles<W>) -> u16 {
        (0..self.cells.min(W::CELLS)).map(|cell| self.steps(tiles.at(cell), cell as u8)).sum()
    }

    #[inline(always)]
    fn update(&self, &steps: &u16, slide: &Slide, _: &Tiles<W>) -> u16 {
        steps
            .wrapping_add(self.steps(slide.tile, slide.to))
            .wrapping_sub(self.steps(slide.tile, slide.from))
    }

    #[inline(always)]
    fn estimate(&self, &steps: &u16) -> u32 {
        steps.into()
    }
}

/// [`Manhattan`], plus two for each tile that has to leave its own row or column to let others of
/// that line pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LinearConflict {
    manhattan: Manhattan,
    rows: Lines,
    columns: Lines,
}

/// The rows, or the columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Lines {
    count: usize,
    len: usize,
    /// From one line to the next, and from one cell to the next within a line.
    across: usize,
    along: usize,
    /// The line of each cell.
    of_cell: [u8; 32],
    /// By tile: the line where it belongs, none for the blank, and its place along that line.
    home: [u8; 32],
    place: [u8; 32],
}

impl Lines {
    fn new(goal: &SlidingBoard, shape: Shape, [across, along]: [usize; 2]) -> Self {
        let (count, len) = (shape.rows(), shape.columns());
        let mut lines = Self {
            count,
            len,
            across,
            along,
            of_cell: [0; 32],
            home: [u8::MAX; 32],
            place: [0; 32],
        };
        for (line, place) in (0..count).flat_map(|line| (0..len).map(move |place| (line, place))) {
            let cell = line * across + place * along;
            lines.of_cell[cell] = line as u8;
            if let tile @ 1.. = usize::from(goal.tiles()[cell]) {
                (lines.home[tile], lines.place[tile]) = (line as u8, place as u8);
            }
        }
        lines
    }

    /// The line's own tiles that are in it, less the longest run of them that is in order.
    ///
    /// Patience sorting finds that run. The tops of its piles are the bits of a mask: a tile covers
    /// the lowest top above it, and each tile that covers one does not lengthen the run.
    #[inline(always)]
    fn conflicts<W: Word>(&self, tiles: Tiles<W>, line: u8) -> u16 {
        let (mut tops, mut conflicts) = (0u32, 0);
        for cell in (0..self.len).map(|place| usize::from(line) * self.across + place * self.along)
        {
            let tile = usize::from(tiles.at(cell % W::CELLS) % 32);
            let bit = u32::from(self.home[tile] == line) << self.place[tile];
            let above = tops & bit.wrapping_neg();
            conflicts += u16::from(above != 0);
            tops = tops ^ above & above.wrapping_neg() | bit;
        }
        conflicts
    }

    fn all_conflicts<W: Word>(&self, tiles: Tiles<W>) -> u16 {
        (0..self.count as u8).map(|line| self.conflicts(tiles, line)).sum()
    }
}

impl LinearConflict {
    /// The heuristic for this goal.
    pub fn new(goal: &SlidingBoard) -> Self {
        let goal = &packable(goal);
        let shape = goal.shape();
        let rows = Lines::new(goal, shape, [shape.columns(), 1]);
        let columns = Lines::new(goal, shape.transposed(), [1, shape.columns()]);
        Self { manhattan: Manhattan::new(goal), rows, columns }
    }
}

impl<W: Word> Heuristic<Tiles<W>, Slide, u32> for LinearConflict {
    type Memo = u16;

    fn evaluate(&self, tiles: &Tiles<W>) -> u16 {
        self.manhattan.evaluate(tiles)
            + 2 * (self.rows.all_conflicts(*tiles) + self.columns.all_conflicts(*tiles))
    }

    /// Only the tile's own line can change, and only if the tile enters or leaves it.
    #[inline(always)]
    fn update(&self, parent: &u16, slide: &Slide, child: &Tiles<W>) -> u16 {
        let estimate = self.manhattan.update(parent, slide, child);
        let is_vertical = matches!(slide.tile_direction(), Direction::Up | Direction::Down);
        let lines = if is_vertical { &self.rows } else { &self.columns };
        let (line, [from, to]) =
            (lines.home[usize::from(slide.tile % 32)], [slide.from, slide.to].map(usize::from));
        if lines.of_cell[from % 32] != line && lines.of_cell[to % 32] != line {
            return estimate;
        }
        let before = lines.conflicts(child.moved(slide.tile, from, to), line);
        estimate.wrapping_add(2 * lines.conflicts(*child, line)).wrapping_sub(2 * before)
    }

    #[inline(always)]
    fn estimate(&self, &estimate: &u16) -> u32 {
        estimate.into()
    }
}
