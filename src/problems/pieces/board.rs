//! A position of piece connection, and its text.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use crate::problems::Shape;
use crate::problems::text::{self, Grid, Row, Syntax, Token};
use crate::{Error, Result};

/// A board with at least one piece.
///
/// It parses from [many forms of text](crate::manual::board_formats). It displays as lines of `*`
/// and `.`, or with `{:#}` on one line with `/` between the rows; both parse again.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceBoard {
    shape: Shape,
    mask: u64,
}

impl PieceBoard {
    /// The board with a piece on cell `i` for each set bit `i` of `mask`.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for over 64 cells, if there is no piece, or
    /// if one lies off the board.
    pub fn new(shape: Shape, mask: u64) -> Result<Self> {
        check_shape(shape)?;
        match mask.checked_ilog2() {
            None => Err(Error::invalid_input("the board has no pieces; mark each with *")),
            Some(last) if last as usize >= shape.cells() => {
                Err(Error::invalid_input(format!("a {shape} board has no cell {last}")))
            }
            Some(_) => Ok(Self { shape, mask }),
        }
    }

    /// Parses a board from the bytes of a file: at most 1 MiB of UTF-8, with or without a byte order mark.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput), with the cause, if the bytes are not UTF-8
    /// or the text is not one board.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        text::utf8(bytes)?.parse()
    }

    /// Reads `input` to its end, or to just past 1 MiB, and parses it as
    /// [`from_bytes`](Self::from_bytes) does.
    ///
    /// # Errors
    ///
    /// [`Io`](crate::ErrorKind::Io) if reading fails, and those of `from_bytes`.
    #[cfg(feature = "std")]
    pub fn read(input: impl std::io::Read) -> Result<Self> {
        Self::from_bytes(&text::read(input)?)
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cells that hold pieces: the state of a [`PieceConnection`](super::PieceConnection).
    pub fn mask(&self) -> u64 {
        self.mask
    }

    /// The number of pieces.
    pub fn pieces(&self) -> usize {
        self.mask.count_ones() as usize
    }
}

/// A placement is a bit for each cell.
pub(super) fn check_shape(shape: Shape) -> Result<()> {
    match shape.cells() {
        ..=64 => Ok(()),
        cells => Err(Error::invalid_input(format!(
            "the board is too large: {shape} is {cells} cells, and the most for pieces is 64"
        ))),
    }
}

impl FromStr for PieceBoard {
    type Err = Error;

    #[inline]
    fn from_str(input: &str) -> Result<Self> {
        let syntax =
            Syntax { is_quoted_row: |quoted| quoted.trim().len() > 1, bars_enclose_cells: false };
        let grid = Grid::new(input, syntax)?;
        // `1 1` is a row of pieces, and no board is small enough to have that size.
        let is_binary =
            |row: &Row| row.iter().all(|token| token.text.chars().all(|c| "01".contains(c)));
        let sized = text::without_size(&grid.rows, cells).filter(|_| !is_binary(&grid.rows[0]));
        let rows = sized.unwrap_or_else(|| cells(&grid.rows));
        let pieces = rows.iter().flatten().map(is_piece).collect::<Result<Vec<bool>>>()?;
        let shape = match (rows.len(), text::rectangle(&rows)?) {
            (1, cells @ (9 | 16 | 25 | 36 | 49 | 64)) if !grid.is_one_row => {
                Shape::new(cells.isqrt(), cells.isqrt())
            }
            (rows, columns) => Shape::new(rows, columns),
        };
        grid.check_remarks(|remark| could_be_row(remark, &grid.rows))?;
        Self::new(shape?, pieces.iter().rfold(0, |mask, &piece| mask << 1 | u64::from(piece)))
    }
}

/// One token a cell. A line of several words such as `*.. ..*` is several rows.
#[inline]
fn cells(rows: &[Row]) -> Vec<Row> {
    let is_word = |token: &Token| token.text.chars().count() > 1;
    let words = || rows.iter().flatten().filter(|token| !token.text.is_empty());
    if words().all(is_word) {
        return words().map(|token| token.characters().collect()).collect();
    }
    rows.iter().map(|row| row.iter().flat_map(Token::characters).collect()).collect()
}

/// Whether `remark` is laid out as the last row is, and has a character of the board's or only two kinds of
/// character, as `oo*oO` and `#####` have but no word does.
#[inline]
fn could_be_row(remark: &[&Token], rows: &[Row]) -> bool {
    let Some(last) = rows.last() else { return false };
    let length = |token: &Token| token.text.chars().count();
    let lengths = last.iter().map(length).filter(|&length| length > 0);
    let marks: BTreeSet<char> = remark.iter().flat_map(|token| token.text.chars()).collect();
    let own = if last.iter().any(|token| token.text.contains(['0', '1'])) {
        ['0', '1']
    } else {
        ['.', '*']
    };
    remark.iter().map(|token| length(token)).eq(lengths)
        && (marks.len() <= 2 || own.iter().any(|mark| marks.contains(mark)))
}

#[inline]
fn is_piece(token: &Token) -> Result<bool> {
    match token.text.as_str() {
        "*" | "1" => Ok(true),
        "." | "0" => Ok(false),
        // A row of such cells looks like an empty line, and dropping it would change the distances.
        "" => Err(token.error("a cell is missing; write an empty cell as . or 0")),
        stray => Err(token.error(format_args!(
            "stray character {stray:?}; a piece is * or 1, and an empty cell is . or 0"
        ))),
    }
}

impl fmt::Display for PieceBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in 0..self.shape.cells() {
            if cell > 0 && cell % self.shape.columns() == 0 {
                f.write_str(if f.alternate() { "/" } else { "\n" })?;
            }
            f.write_str(if self.mask >> cell & 1 == 1 { "*" } else { "." })?;
        }
        // Without the slash, 25 cells in a row would be read back as 5x5.
        f.write_str(if self.shape.rows() == 1 && self.shape.cells() > 8 { "/" } else { "" })
    }
}

impl fmt::Debug for PieceBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PieceBoard({self:#})")
    }
}
