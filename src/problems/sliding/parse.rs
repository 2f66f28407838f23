//! Reading a sliding board.

use alloc::format;
use alloc::vec::Vec;
use core::str::FromStr;

use super::SlidingBoard;
use super::board::{MAX_CELLS, too_large};
use crate::problems::Shape;
use crate::problems::text::{self, Row, Token};
use crate::{Error, Result};

impl SlidingBoard {
    /// Parses a board from the bytes of a file: UTF-8, UTF-16 or Windows-1252, of at most 1 MiB.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput), with the cause, if the text is not one
    /// board.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        text::decode(bytes)?.parse()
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
        let rows = text::rows(input, |quoted| quoted.trim().len() > 2)?;
        let is_line = text::marks_one_row(input);
        let read = |rows: &[Row]| board(&cells(rows), is_line);
        // A size is made of numbers that the tiles repeat, so no text has both readings.
        read(&rows).or_else(|error| {
            let columns_of = |_: &Row| cells(&rows[1..])[0].len();
            text::without_size(&rows, columns_of).map_or(Err(error), read)
        })
    }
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
fn board(rows: &[Row], is_line: bool) -> Result<SlidingBoard> {
    let mut rows = rows.to_vec();
    // `1,0,3,4,2,5,7,8,6,` ends in punctuation, since it has its blank already.
    if let [row] = &mut rows[..]
        && row.iter().any(|token| !token.text.is_empty() && tile(token) == Ok(0))
    {
        let margin = |token: &&Token| token.text.is_empty();
        row.truncate(row.len() - row.iter().rev().take_while(margin).count());
        row.drain(..row.iter().take_while(margin).count());
    }
    let tiles = rows.iter().flatten().map(tile).collect::<Result<Vec<u8>>>()?;
    let columns = text::rectangle(&rows)?;
    if tiles.len() > MAX_CELLS {
        return Err(too_large(tiles.len()));
    }
    if columns == 1 && is_square(rows.len()) && !is_line {
        let message = "a cell a line could be a square or one column; write a row a line, or put / at the end for one column";
        return Err(Error::invalid_input(message));
    }
    let shape = if rows.len() > 1 || is_line {
        Shape::new(rows.len(), columns)
    } else {
        flat_shape(columns)
    };
    SlidingBoard::new(shape?, &tiles)
}

#[inline]
fn tile(token: &Token) -> Result<u8> {
    if matches!(&token.text[..], "" | "x" | "X" | "_" | "__" | ".") {
        return Ok(0);
    }
    match token.characters().find(|c| !c.text.starts_with(|c: char| c.is_ascii_digit())) {
        Some(stray) => Err(stray.error(format_args!(
            "stray character {:?}; a tile is a number, and the blank is 0, x, _ or .",
            stray.text
        ))),
        None => token.text.parse().map_err(|_| token.error("this number is too large for a tile")),
    }
}

/// Whether this many cells in a line are taken for a square.
fn is_square(cells: usize) -> bool {
    cells >= 9 && cells.isqrt().pow(2) == cells
}

/// The shape of a board that is written as one line with no breaks between its rows.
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
