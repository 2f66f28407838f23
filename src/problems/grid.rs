//! The geometry of a rectangular board.

use alloc::format;
use core::fmt;
use core::str::FromStr;

use crate::{Error, Result};

/// The size of a board, of 1 to 100 cells. It is written rows first: `3x4` has 3 rows.
///
/// Cells are numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    rows: u8,
    columns: u8,
}

/// A place on a board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// A direction on a board as it is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Away from the first column.
    Right,
    /// Away from the first row.
    Down,
}

impl Direction {
    /// The four directions, in the order in which moves are tried.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The direction with this number in [`ALL`](Self::ALL), modulo 4. It compiles to no look-up.
    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Self {
        match bits % 4 {
            0 => Self::Up,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Down,
        }
    }

    /// The direction that undoes this one.
    #[inline]
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["up", "left", "right", "down"][*self as usize])
    }
}

impl Shape {
    /// The shape with this many rows and columns.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) unless it has 1 to 100 cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        match rows.saturating_mul(columns) {
            0 => Err(Error::invalid_input(format!("a {rows}x{columns} board has no cells"))),
            1..=100 => Ok(Self { rows: rows as u8, columns: columns as u8 }),
            cells => Err(Error::invalid_input(format!(
                "the board is too large: {rows}x{columns} is {cells} cells, and the most is 100"
            ))),
        }
    }

    pub(super) const fn square(side: u8) -> Self {
        Self { rows: side, columns: side }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// Where the cell with this number lies.
    #[inline]
    pub fn cell(self, number: usize) -> Cell {
        Cell { row: number / self.columns(), column: number % self.columns() }
    }

    pub(super) fn number(self, Cell { row, column }: Cell) -> usize {
        row * self.columns() + column
    }

    pub(super) fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    pub(super) fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    /// The cell one step from cell `number`, if the board goes on there.
    #[inline]
    pub(super) fn neighbour(self, number: usize, direction: Direction) -> Option<usize> {
        let Cell { row, column } = self.cell(number);
        match direction {
            Direction::Up => (row > 0).then(|| number - self.columns()),
            Direction::Left => (column > 0).then(|| number - 1),
            Direction::Right => (column + 1 < self.columns()).then_some(number + 1),
            Direction::Down => (row + 1 < self.rows()).then_some(number + self.columns()),
        }
    }

    /// The steps between two cells.
    pub(super) fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.cell(a), self.cell(b));
        a.row.abs_diff(b.row) + a.column.abs_diff(b.column)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        match text
            .split_once(['x', 'X', '×'])
            .map(|(rows, columns)| (number(rows), number(columns)))
        {
            Some((Some(rows), Some(columns))) => Self::new(rows, columns),
            _ => Err(Error::invalid_input(format!("{text:?} is not a shape such as 3x4"))),
        }
    }
}

/// Counted from 1, as a person would.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row.saturating_add(1), self.column.saturating_add(1))
    }
}

/// Sets of cells as bit masks: steps and flood fills for all of them at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Masks {
    pub all: u64,
    /// For each direction, the cells that have a neighbour there.
    open: [u64; 4],
    /// The columns, or 0 on a board of one row, whose 64 would be too far to shift.
    stride: u32,
}

impl Masks {
    pub fn new(shape: Shape) -> Self {
        let open = Direction::ALL.map(|direction| {
            let cells = (0..shape.cells()).filter(|&n| shape.neighbour(n, direction).is_some());
            cells.map(|n| 1 << n).sum()
        });
        Self { all: u64::MAX >> (64 - shape.cells()), open, stride: shape.columns() as u32 % 64 }
    }

    /// Each cell of `cells` moved one step. Those at that edge drop out, so no row wraps.
    #[inline(always)]
    pub fn step(&self, cells: u64, direction: Direction) -> u64 {
        let cells = cells & self.open[direction as usize];
        match direction {
            Direction::Up => cells >> self.stride,
            Direction::Left => cells >> 1,
            Direction::Right => cells << 1,
            Direction::Down => cells << self.stride,
        }
    }

    /// The cells that share an edge with one of `cells`.
    #[inline(always)]
    pub fn around(&self, cells: u64) -> u64 {
        Direction::ALL.iter().fold(0, |all, &direction| all | self.step(cells, direction))
    }

    /// The cells of `within` that are joined to `seed`.
    #[inline(always)]
    pub fn flood(&self, mut seed: u64, within: u64) -> u64 {
        loop {
            let grown = seed | self.around(seed) & within;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }
}

/// The lowest set bit alone: negating a number keeps that bit and flips all above it.
#[inline(always)]
pub(super) fn lowest(cells: u64) -> u64 {
    cells & cells.wrapping_neg()
}
