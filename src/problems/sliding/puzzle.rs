//! The rules of the sliding puzzle.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::board::class;
use super::tiles::check_packs;
use super::{SlidingBoard, Tiles, Word};
use crate::problems::{Direction, Shape};
use crate::{Backward, Error, Identity, Result, SearchProblem, Weighted};

/// A sliding puzzle: a shape and a goal. Its states are [`Tiles`], and its moves are [`Slide`]s
/// that cost 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SlidingPuzzle<W = u64> {
    goal: SlidingBoard,
    goal_tiles: Tiles<W>,
    goal_class: usize,
    /// By the cell of the blank, and then by the direction of the tile that has just moved, or
    /// [`ANY`]. There are 32 rows so that no packed state can index past them.
    sources: [[Sources; 5]; 32],
}

const ANY: usize = 4;

/// The neighbours of the blank that may slide into it, a byte each from the lowest: a marker bit,
/// the tile's direction, and its cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Sources(u32);

/// A move: one tile slides into the blank. It displays as the tile and its direction, `5 left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Slide {
    pub(super) tile: u8,
    pub(super) from: u8,
    pub(super) to: u8,
    pub(super) direction: Direction,
}

impl Slide {
    /// The number on the tile.
    pub fn tile(self) -> u8 {
        self.tile
    }

    /// The way the tile goes, as a player would say it.
    pub fn tile_direction(self) -> Direction {
        self.direction
    }

    /// The way the blank goes, as most papers and judges say it: the opposite.
    pub fn blank_direction(self) -> Direction {
        self.direction.opposite()
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tile, self.direction)
    }
}

impl SlidingPuzzle {
    /// The 8-puzzle, with the goal `1 2 3/4 5 6/7 8 0`.
    pub fn eight() -> Self {
        Self::build(&SlidingBoard::from_fn(Shape::square(3), |cell| (cell as u8 + 1) % 9))
    }

    /// The puzzle with this goal, of up to 16 cells.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for more cells.
    pub fn new(goal: &SlidingBoard) -> Result<Self> {
        if goal.shape().cells() > 16 {
            return Err(Error::invalid_input(format!(
                "a {} board does not fit a u64, which packs 16 cells; use SlidingPuzzle::wide",
                goal.shape()
            )));
        }
        Ok(Self::build(goal))
    }
}

impl SlidingPuzzle<u128> {
    /// The puzzle with this goal, of up to 25 cells. With more, [`state`](Self::state) and every search fail.
    pub fn wide(goal: &SlidingBoard) -> Self {
        Self::build(goal)
    }
}

impl<W: Word> SlidingPuzzle<W> {
    fn build(goal: &SlidingBoard) -> Self {
        let mut sources = [[Sources::default(); 5]; 32];
        let cells = check_packs(goal.shape()).map_or(0, |()| goal.shape().cells());
        for (blank, sources) in sources.iter_mut().enumerate().take(cells) {
            for blank_direction in Direction::ALL.into_iter().rev() {
                let Some(from) = goal.shape().neighbour(blank, blank_direction) else { continue };
                let source = 0x80 | (blank_direction.opposite() as u32) << 5 | from as u32;
                // A tile that has just moved this way lies on this side of the blank.
                for (last, sources) in sources.iter_mut().enumerate() {
                    if last != blank_direction as usize {
                        sources.0 = sources.0 << 8 | source;
                    }
                }
            }
        }
        Self {
            goal: *goal,
            goal_tiles: Tiles::from_fn(cells, |cell| goal.tiles()[cell]),
            goal_class: goal.class(),
            sources,
        }
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.goal.shape()
    }

    /// The board to reach.
    pub fn goal(&self) -> &SlidingBoard {
        &self.goal
    }

    /// Packs a board of this puzzle's shape.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for another shape, or over 25 cells.
    pub fn state(&self, board: &SlidingBoard) -> Result<Tiles<W>> {
        check_packs(self.shape())?;
        board.check_shape(self.shape())?;
        Ok(Tiles::pack(board))
    }

    /// Unpacks a state of this puzzle.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for any other state.
    pub fn board(&self, state: &Tiles<W>) -> Result<SlidingBoard> {
        self.check_start(state).map(|()| state.unpack(self.shape()))
    }

    #[inline(always)]
    fn slides(
        &self,
        tiles: Tiles<W>,
        to: usize,
        last: usize,
        mut emit: impl FnMut(Slide, Tiles<W>),
    ) {
        let Sources(mut sources) = self.sources[to % 32][last];
        while sources != 0 {
            let from = sources as usize % W::CELLS.next_power_of_two();
            let (tile, direction) = (tiles.at(from), Direction::from_bits(sources >> 5));
            emit(
                Slide { tile, from: from as u8, to: to as u8, direction },
                tiles.moved(tile, from, to),
            );
            sources >>= 8;
        }
    }
}

impl<W: Word> SearchProblem for SlidingPuzzle<W> {
    type State = Tiles<W>;
    type Move = Slide;

    #[inline(always)]
    fn successors(&self, tiles: &Tiles<W>, emit: impl FnMut(Slide, Tiles<W>)) {
        self.slides(*tiles, tiles.blank(), ANY, emit);
    }

    #[inline(always)]
    fn successors_after(&self, tiles: &Tiles<W>, last: &Slide, emit: impl FnMut(Slide, Tiles<W>)) {
        self.slides(*tiles, last.from.into(), last.direction as usize, emit);
    }

    #[inline(always)]
    fn is_goal(&self, tiles: &Tiles<W>) -> bool {
        *tiles == self.goal_tiles
    }

    fn check_start(&self, start: &Tiles<W>) -> Result<()> {
        check_packs(self.shape())?;
        if !start.fits(self.shape().cells()) {
            return Err(Error::invalid_input(format!(
                "this state is not of a {} board",
                self.shape()
            )));
        }
        Ok(())
    }

    fn is_hopeless(&self, start: &Tiles<W>) -> bool {
        let order = (0..self.shape().cells().min(W::CELLS))
            .map(|cell| start.at(cell))
            .filter(|&tile| tile != 0);
        if self.shape().is_line() {
            return order.ne(self.goal.tile_order());
        }
        class(self.shape(), order, start.blank()) != self.goal_class
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl<W: Word> Weighted for SlidingPuzzle<W> {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &Tiles<W>, _: &Slide, _: &Tiles<W>) -> u32 {
        1
    }

    fn least_cost(&self) -> u32 {
        1
    }
}

impl<W: Word> Backward for SlidingPuzzle<W> {
    fn goals(&self) -> impl IntoIterator<Item = Tiles<W>> {
        [self.goal_tiles]
    }

    fn predecessors(&self, tiles: &Tiles<W>, mut emit: impl FnMut(Tiles<W>)) {
        self.successors(tiles, |_, other| emit(other));
    }
}

impl<W> Identity for SlidingPuzzle<W> {
    fn identity(&self) -> String {
        format!("sliding puzzle with goal {:#}", self.goal)
    }
}

impl<W> fmt::Debug for SlidingPuzzle<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlidingPuzzle").field("goal", &self.goal).finish_non_exhaustive()
    }
}
