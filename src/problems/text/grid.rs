//! The rows of a whole text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::cells::{self, MAX_TOKENS, Row, Syntax, Token};
use super::input::{check_size, plain};
use super::remarks::{is_rule, is_title, plain_frame, without_comment};
use super::source_code::board_in_code;
use crate::{Error, Result};

pub struct Grid {
    /// At least one, and none empty.
    pub rows: Vec<Row>,
    /// A `/` ends a line, which says that a board of one line is one row and not a square.
    pub is_one_row: bool,
    /// The titles, comments and frames that were left out, cut up as if they were rows.
    remarks: Vec<Row>,
}

impl Grid {
    #[inline]
    pub fn new(text: &str, syntax: Syntax) -> Result<Self> {
        check_size(text.len())?;
        let text: String = text.chars().flat_map(plain).map(plain_frame).collect();
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let bare = text.split('\n').map(without_comment).collect::<Vec<_>>().join("\n");
        let bare = join_listed_cells(&board_in_code(&bare)?.unwrap_or(bare));
        let mut grid = Self { rows: Vec::new(), is_one_row: false, remarks: Vec::new() };
        let (mut tokens, mut remarks) = (0, Vec::new());
        for (line, number) in bare.split('\n').zip(1..) {
            if is_rule(line) || grid.rows.is_empty() && is_title(line) {
                remarks.push((line, number));
                continue;
            }
            grid.is_one_row |= line.trim_end().ends_with('/');
            for row in cells::rows(line, number, syntax) {
                tokens += row.len();
                grid.rows.push(row);
                if tokens > MAX_TOKENS {
                    let message =
                        format!("line {number}: the board is too large, with thousands of cells");
                    return Err(Error::invalid_input(message));
                }
            }
        }
        if grid.rows.is_empty() {
            return Err(Error::invalid_input("the input holds no board"));
        }
        let is_comment =
            |line: &str| line.trim_start().starts_with('#') && without_comment(line) != line;
        remarks.extend(text.split('\n').zip(1..).filter(|(line, _)| is_comment(line)));
        let remarks =
            remarks.into_iter().flat_map(|(line, number)| cells::rows(line, number, syntax));
        grid.remarks = remarks.collect();
        drop_margins(&mut grid.rows);
        strip_decimals(&mut grid.rows);
        Ok(grid)
    }

    /// Fails if a line that was left out could be a row of the board, given its cells that hold anything.
    pub fn check_remarks(&self, could_be_row: impl Fn(&[&Token]) -> bool) -> Result<()> {
        let is_row = |row: &&Row| {
            could_be_row(&Vec::from_iter(row.iter().filter(|token| !token.is_empty())))
        };
        let Some(row) = self.remarks.iter().find(is_row) else { return Ok(()) };
        let words = row.iter().map(|token| &token.text[..]).collect::<Vec<_>>().join(" ");
        Err(row[0].error(format_args!(
            "{:?} could be a row with stray characters, or a title or comment; correct it or remove it",
            words.trim()
        )))
    }
}

/// Indented JSON gives each cell a line of its own. Within one list, those lines are one row.
#[inline]
fn join_listed_cells(text: &str) -> String {
    let is_listed = |list: &str| {
        list.contains(',')
            && list
                .lines()
                .all(|line| !line.trim().trim_end_matches(',').contains([',', ' ', '\t', '#']))
    };
    let pieces = text.split_inclusive(['[', ']']).scan(false, |is_open, piece| {
        let is_list = core::mem::replace(is_open, piece.ends_with('[')) && piece.ends_with(']');
        Some(if is_list && is_listed(piece) { piece.replace('\n', " ") } else { piece.into() })
    });
    pieces.collect()
}

/// A spreadsheet may write every 7 as 7.0.
#[inline]
fn strip_decimals(rows: &mut [Row]) {
    let is_whole =
        |text: &str| text.strip_suffix(".0").is_some_and(|digits| digits.parse::<u8>().is_ok());
    if rows.iter().flatten().all(|token| token.text.is_empty() || is_whole(&token.text)) {
        rows.iter_mut()
            .flatten()
            .for_each(|token| token.text.truncate(token.text.len().saturating_sub(2)));
    }
}

/// Removes the empty cells that are margins: columns at either side that hold nothing, and the
/// comma at the end of all lines but the last.
#[inline]
fn drop_margins(rows: &mut [Row]) {
    let margin = rows.iter().map(|row| row.iter().take_while(|token| token.is_empty()).count());
    let left = margin.min().unwrap_or(0);
    let filled = |row: &Row| row.iter().rposition(|token| !token.is_empty()).map_or(0, |at| at + 1);
    let width = rows.iter().map(filled).max().unwrap_or(0);
    // In a single row, an empty cell at an end is all that shows a blank there.
    if rows.len() > 1 {
        for row in rows {
            row.truncate(width);
            row.drain(..left);
        }
    }
}

/// The rows after a first one that gives their size, as `3`, `3 4` or `3x4`, each cut into its cells by
/// `cells`. A size that does not fit the rest is no size. Two numbers also fold a single line into rows.
#[inline]
pub fn without_size(rows: &[Row], cells: fn(&[Row]) -> Vec<Row>) -> Option<Vec<Row>> {
    let (first, rest) = rows.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let words = first.iter().flat_map(|token| token.text.split(['x', 'X', '×']));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    let rest = cells(rest);
    let size = (rest.len(), rest.first()?.len());
    let fits = match numbers.collect::<Option<Vec<usize>>>()?[..] {
        [side] => size == (side, side) || size == (1, side.saturating_mul(side)) && side > 2,
        [rows, columns] if rows.min(columns) > 1 && size == (1, rows.saturating_mul(columns)) => {
            return Some(rest[0].chunks(columns).map(<[Token]>::to_vec).collect());
        }
        [rows, columns] => size == (rows, columns) || size == (columns, rows),
        _ => false,
    };
    fits.then_some(rest)
}

/// The common length of the rows.
#[inline]
pub fn rectangle(rows: &[Row]) -> Result<usize> {
    // The odd row out is the one to blame, even if it is the first.
    let votes = |len: &usize| rows.iter().filter(|row| row.len() == *len).count();
    let columns = rows.iter().take(64).rev().map(Vec::len).max_by_key(votes).unwrap_or(0);
    match rows.iter().zip(1..).find(|(row, _)| row.len() != columns) {
        Some((row, number)) => Err(row[0].error(format_args!(
            "row {number} has {} cells, but another has {columns}; the rows must be equally long",
            row.len()
        ))),
        None => Ok(columns),
    }
}
