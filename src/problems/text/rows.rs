//! Cutting text into rows and cells.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::decode::{check_size, plain};
use crate::{Error, Result};

/// No board has a row this long or this many rows, so reading ends there.
const MAX_TOKENS: usize = 4096;

/// A run of characters between separators, or with no text, a spreadsheet's empty cell.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    line: usize,
    column: usize,
}

pub type Row = Vec<Token>;

impl Token {
    pub fn error(&self, what: impl core::fmt::Display) -> Error {
        Error::invalid_input(format!("line {}, column {}: {what}", self.line, self.column))
    }

    /// Each character as a token of its own. An empty cell stays one.
    pub fn characters(&self) -> impl Iterator<Item = Token> {
        let each = self.text.chars().zip(self.column..);
        each.map(|(c, column)| Token { text: c.into(), line: self.line, column })
            .take(MAX_TOKENS)
            .chain(self.text.is_empty().then(|| self.clone()))
    }
}

/// The rows of the text, none empty. `is_quoted_row` tells `"*..", "..*"`, which is two rows, from
/// quoted cells.
pub fn rows(text: &str, is_quoted_row: impl Fn(&str) -> bool) -> Result<Vec<Row>> {
    check_size(text.len())?;
    let text: String = text.chars().flat_map(plain).collect();
    let text = join_listed_cells(&text.replace("\r\n", "\n"));
    let (mut rows, mut tokens) = (Vec::new(), 0);
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let line = without_comment(line);
        if rows.is_empty() && is_title(line) {
            continue;
        }
        for (column, part) in parts(line, &is_quoted_row) {
            let row = cells(part, number, column);
            if row.iter().any(|token| !token.text.is_empty()) {
                tokens += row.len();
                rows.push(row);
            }
            if tokens > MAX_TOKENS {
                let message =
                    format!("line {number}: the board is too large, with thousands of cells");
                return Err(Error::invalid_input(message));
            }
        }
    }
    if rows.is_empty() {
        return Err(Error::invalid_input("the input holds no board"));
    }
    trim_empty_columns(&mut rows);
    strip_decimals(&mut rows);
    Ok(rows)
}

/// Indented JSON gives each cell a line of its own. Within one list, those lines are one row.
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
fn strip_decimals(rows: &mut [Row]) {
    let is_whole =
        |text: &str| text.strip_suffix(".0").is_some_and(|digits| digits.parse::<u8>().is_ok());
    if rows.iter().flatten().all(|token| token.text.is_empty() || is_whole(&token.text)) {
        rows.iter_mut()
            .flatten()
            .for_each(|token| token.text.truncate(token.text.len().saturating_sub(2)));
    }
}

/// Whether most of the line's words are cells, as in `NaN,0,3`.
fn is_mostly_cells(line: &str) -> bool {
    let words = line.split(|c| " \t,;[]\"".contains(c)).filter(|word| !word.is_empty());
    let cells = words
        .clone()
        .filter(|word| word.chars().all(|c| c.is_ascii_digit() || "*./".contains(c)))
        .count();
    cells * 2 > words.count()
}

/// Whether a `/` ends the board's line, which says that it is one row and not a square.
pub fn marks_one_row(text: &str) -> bool {
    text.lines().map(without_comment).any(|line| line.trim_end().ends_with('/') && !is_title(line))
}

/// `#` begins a comment, except in rows such as `#..#` and a spreadsheet's `#N/A,0,3`.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let is_drawing = after.chars().all(|c| "#.* ".contains(c)) && line.contains(['.', '*']);
    let is_attached = before.ends_with(['.', '*']);
    let is_cell = after.starts_with(|c: char| c.is_ascii_uppercase()) && is_mostly_cells(line);
    if is_drawing || is_attached || is_cell { line } else { before }
}

/// Words rather than cells. A row with a slip in it must not pass for a title and be dropped.
fn is_title(line: &str) -> bool {
    let count = |test: fn(char) -> bool| line.chars().filter(|&c| test(c)).count();
    let mut letters = line.chars().filter(|c| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let has_two_letters = letters.next().is_some_and(|first| letters.any(|c| c != first));
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3);
    let letters = count(char::is_alphabetic);
    has_two_letters
        && !is_mostly_cells(line)
        && letters > count(|c| matches!(c, '*' | '.'))
        && (has_word || letters > count(|c| c.is_ascii_digit()))
}

/// The rows within a line, each with the column where it begins.
fn parts(line: &str, is_quoted_row: impl Fn(&str) -> bool) -> impl Iterator<Item = (usize, &str)> {
    // Semicolons end rows where they stand between groups of cells, as in `[1 2; 3 0]`.
    let is_group = |part: &str| part.split([' ', ',']).filter(|cell| !cell.is_empty()).count() > 1;
    let semicolons_end_rows = line.split(';').any(is_group);
    let mut quoted = line.split('"').skip(1).step_by(2);
    let quotes_end_rows = line.contains('"') && quoted.all(is_quoted_row);
    let ends_row = move |c| {
        "/[](){}".contains(c) || c == ';' && semicolons_end_rows || c == '"' && quotes_end_rows
    };
    line.split(ends_row).scan(1, |column, part| {
        let start = *column;
        *column += part.chars().count() + 1;
        Some((start, part))
    })
}

/// Between commas, semicolons or tabs a cell may be empty; spaces only separate.
fn cells(part: &str, line: usize, mut column: usize) -> Row {
    let is_space = |c| matches!(c, ' ' | '\t' | '"' | '|');
    let is_group = |field: &str| field.split(is_space).filter(|word| !word.is_empty()).count() > 1;
    let delimiter = [',', ';', '\t'].into_iter().find(|&c| part.contains(c));
    // A tab before `1 2 3` is indentation, and a comma after it is punctuation.
    let has_fields = delimiter.is_some_and(|c| !part.split(c).any(is_group));
    let mut row = Row::new();
    for field in part.split(|c| Some(c) == delimiter).take(MAX_TOKENS + 1) {
        let (before, start) = (row.len(), column);
        for word in field.split(is_space) {
            if !word.is_empty() && row.len() <= MAX_TOKENS {
                row.push(Token { text: word.into(), line, column });
            }
            column += word.chars().count() + 1;
        }
        if has_fields && row.len() == before {
            row.push(Token { text: String::new(), line, column: start });
        }
    }
    row
}

/// Removes the empty cells that are margins: columns at either side that hold nothing, and the
/// comma at the end of all lines but the last.
fn trim_empty_columns(rows: &mut [Row]) {
    let margin =
        rows.iter().map(|row| row.iter().take_while(|token| token.text.is_empty()).count());
    let left = margin.min().unwrap_or(0);
    let filled =
        |row: &Row| row.iter().rposition(|token| !token.text.is_empty()).map_or(0, |at| at + 1);
    let width = rows.iter().map(filled).max().unwrap_or(0);
    // In a single row, an empty cell at an end is all that shows a blank there.
    if rows.len() > 1 {
        for row in rows {
            row.truncate(width);
            row.drain(..left);
        }
    }
}

/// The rows after a first one that gives their size, as `3`, `3 4` or `3x4`. A size that does not
/// fit the rest is no size.
pub fn without_size(rows: &[Row], columns_of: impl Fn(&Row) -> usize) -> Option<&[Row]> {
    let (first, rest) = rows.split_first()?;
    let words = first.iter().flat_map(|token| token.text.split(['x', 'X', '×']));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    let size = (rest.len(), columns_of(rest.first()?));
    let fits = match numbers.collect::<Option<Vec<usize>>>()?[..] {
        [side] => size == (side, side) || size == (1, side.saturating_mul(side)) && side > 2,
        [rows, columns] => size == (rows, columns) || size == (columns, rows),
        _ => false,
    };
    fits.then_some(rest)
}

/// The common length of the rows.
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
