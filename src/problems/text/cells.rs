//! Cutting a line into rows and cells.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Error;

/// No board has a row this long or this many rows, so reading ends there.
pub const MAX_TOKENS: usize = 4096;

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

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Each character as a token of its own. An empty cell stays one.
    #[inline]
    pub fn characters(&self) -> impl Iterator<Item = Token> {
        let each = self.text.chars().zip(self.column..);
        each.map(|(c, column)| Token { text: c.into(), line: self.line, column })
            .take(MAX_TOKENS)
            .chain(self.text.is_empty().then(|| self.clone()))
    }
}

/// How a puzzle reads what can be read in two ways.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// Tells `"*..", "..*"`, which is two rows, from quoted cells.
    pub is_quoted_row: fn(&str) -> bool,
    /// Whether the nothing in `| 4 |   | 5 |` is a cell. If not, a bar is a space.
    pub bars_enclose_cells: bool,
}

/// The rows of one line that hold anything.
#[inline]
pub fn rows(line: &str, number: usize, syntax: Syntax) -> impl Iterator<Item = Row> {
    parts(line, syntax.is_quoted_row)
        .map(move |(column, part)| cells(part, number, column, syntax))
        .filter(|row| !row.iter().all(Token::is_empty))
}

/// The rows within a line, each with the column where it begins.
#[inline]
fn parts(line: &str, is_quoted_row: fn(&str) -> bool) -> impl Iterator<Item = (usize, &str)> {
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
#[inline]
fn cells(part: &str, line: usize, mut column: usize, syntax: Syntax) -> Row {
    let is_space = |c| matches!(c, ' ' | '\t' | '"' | '|');
    let is_group = |field: &str| field.split(is_space).filter(|word| !word.is_empty()).count() > 1;
    let is_drawn = syntax.bars_enclose_cells && part.contains('|');
    let delimiter =
        is_drawn.then_some('|').or([',', ';', '\t'].into_iter().find(|&c| part.contains(c)));
    // A tab before `1 2 3` is indentation, and a comma after it is punctuation.
    let has_fields = delimiter.is_some_and(|c| !part.split(c).any(is_group));
    let is_framed = is_drawn && part.trim().starts_with('|') && part.trim().ends_with('|');
    let (mut row, last) = (Row::new(), part.matches('|').count());
    for (at, field) in part.split(|c| Some(c) == delimiter).take(MAX_TOKENS + 1).enumerate() {
        let (before, start) = (row.len(), column);
        for word in field.split(is_space) {
            if !word.is_empty() && row.len() <= MAX_TOKENS {
                row.push(Token { text: word.into(), line, column });
            }
            column += word.chars().count() + 1;
        }
        let is_frame = is_framed && (at == 0 || at == last);
        if has_fields && !is_frame && row.len() == before {
            row.push(Token { text: String::new(), line, column: start });
        }
    }
    row
}
