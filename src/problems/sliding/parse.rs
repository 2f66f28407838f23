//! Reading a sliding board.

use alloc::format;
use alloc::vec::Vec;
use core::str::FromStr;

use super::SlidingBoard;
use super::board::{MAX_CELLS, too_large};
use crate::problems::Shape;
use crate::problems::text::{self, Grid, Row, Syntax, Token};
use crate::{Error, Result};

impl SlidingBoard {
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
}

impl FromStr for SlidingBoard {
    type Err = Error;

    #[inline]
    fn from_str(input: &str) -> Result<Self> {
        // The space between two bars is the blank only if the board has no other.
        let syntax =
            Syntax { is_quoted_row: |quoted| quoted.trim().len() > 2, bars_enclose_cells: false };
        parse(input, syntax)
            .or_else(|_| parse(input, Syntax { bars_enclose_cells: true, ..syntax }))
    }
}

#[inline]
fn parse(input: &str, syntax: Syntax) -> Result<SlidingBoard> {
    let grid = Grid::new(input, syntax)?;
    let read = |rows| board(rows, grid.is_one_row);
    // A size is made of numbers that the tiles repeat, so no text has both readings.
    let board = read(cells(&grid.rows))
        .or_else(|error| text::without_size(&grid.rows, cells).map_or(Err(error), read))?;
    // The board is whole, so a further row would be made of the next tiles.
    let (first, columns) = (board.shape().cells(), board.shape().columns());
    let is_next = |token: &&&Token| {
        tile(token).is_ok_and(|tile| (first..=first + columns).contains(&tile.into()))
    };
    grid.check_remarks(|row| {
        row.len() == columns && row.iter().filter(is_next).count() * 2 > columns
    })?;
    Ok(board)
}

/// Splits rows such as `103` into digits. Beyond ten cells, tiles have two digits and need spaces.
#[inline]
fn cells(rows: &[Row]) -> Vec<Row> {
    let words = || rows.iter().flatten().filter(|token| !token.text.is_empty());
    let longer = |len: usize| words().filter(|token| token.text.chars().count() > len).count();
    let is_word_a_row = words().count() == rows.len() && longer(1) > 0;
    let is_line_of_rows = rows.len() == 1 && longer(2) == 3 && words().count() == 3;
    if is_word_a_row && (rows.len() <= 10 || longer(1) == rows.len()) || is_line_of_rows {
        return words().map(|token| token.characters().collect()).collect();
    }
    rows.to_vec()
}

#[inline]
fn board(mut rows: Vec<Row>, is_line: bool) -> Result<SlidingBoard> {
    // `1,0,3,4,2,5,7,8,6,` ends in punctuation, since it has its blank already.
    if let [row] = &mut rows[..]
        && row.iter().any(|token| !token.text.is_empty() && tile(token) == Ok(0))
    {
        let margin = |token: &&Token| token.text.is_empty();
        row.truncate(row.len() - row.iter().rev().take_while(margin).count());
        row.drain(..row.iter().take_while(margin).count());
    }
    let cells = rows.iter().map(Vec::len).sum();
    if cells > MAX_CELLS {
        return Err(too_large(cells));
    }
    let mut tiles = rows.iter().flatten().map(tile).collect::<Result<Vec<u8>>>()?;
    let columns = text::rectangle(&rows)?;
    if columns == 1 && is_square(rows.len()) && !is_line {
        let message = "a cell a line could be a square or one column; write a row a line, or put / at the end for one column";
        return Err(Error::invalid_input(message));
    }
    let shape = if rows.len() > 1 || is_line {
        Shape::new(rows.len(), columns)
    } else {
        flat_shape(columns)
    }?;
    // With no other blank, 9 is that of a 3x3 board. A single row that counts from 1 has more likely lost it.
    if !tiles.contains(&0)
        && shape.rows().min(shape.columns()) > 1
        && let Some(blank) = tiles.iter_mut().find(|tile| usize::from(**tile) == shape.cells())
    {
        *blank = 0;
    }
    SlidingBoard::new(shape, &tiles)
}

#[inline]
fn tile(token: &Token) -> Result<u8> {
    let text = &token.text[..];
    if matches!(text, "" | "x" | "X" | "_" | "__" | "." | "*" | "-" | "--" | "-1")
        || text::is_null(text)
    {
        return Ok(0);
    }
    // NumPy and pandas write whole floats as `7.` and `7.0`.
    let digits = text
        .strip_suffix(".0")
        .or(text.strip_suffix('.'))
        .filter(|it| !it.is_empty())
        .unwrap_or(text);
    match token
        .characters()
        .take(digits.len())
        .find(|c| !c.text.starts_with(|c: char| c.is_ascii_digit()))
    {
        Some(stray) => Err(stray.error(format_args!(
            "stray character {:?}; a tile is a number, and the blank is 0 or a mark such as _",
            stray.text
        ))),
        None => digits.parse().map_err(|_| token.error("this number is too large for a tile")),
    }
}

/// Whether this many cells in a line are taken for a square.
fn is_square(cells: usize) -> bool {
    cells >= 9 && cells.isqrt().pow(2) == cells
}

/// The shape of a board that is written as one line with no breaks between its rows.
#[inline]
fn flat_shape(cells: usize) -> Result<Shape> {
    match (cells, (2..cells).rfind(|rows| cells.is_multiple_of(*rows) && rows * rows <= cells)) {
        _ if is_square(cells) => Shape::new(cells.isqrt(), cells.isqrt()),
        (4, _) | (_, None) => Shape::new(1, cells),
        (_, Some(rows)) => Err(Error::invalid_input(format!(
            "{cells} cells in one line could be {rows}x{columns}, {columns}x{rows} or 1x{cells}, or a \
             square board with tiles missing; put / between the rows, or at the end for one row",
            columns = cells / rows
        ))),
    }
}
