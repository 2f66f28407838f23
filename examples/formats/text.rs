//! Lines, fields and words, as people and spreadsheets save them.

use std::fmt::Display;

use state_space_search::{Error, Result};

/// What a spreadsheet puts between cells. Where semicolons or tabs do that, a comma may be a decimal mark.
const SEPARATORS: [char; 3] = [';', '\t', ','];

/// The error for bad input.
pub fn refuse<T>(message: impl Display) -> Result<T> {
    Err(Error::invalid_input(message.to_string()))
}

/// `text` with LF at the end of each line, and with the usual characters in place of a word processor's.
pub fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{1A}', "");
    text.replace('…', "...").replace('\u{A0}', " ")
}

/// Whether a spreadsheet may pad a line with this character.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(&c) || c == '"'
}

/// Whether `line` is empty or a comment. A spreadsheet saves a broken cell as `#N/A` or `#REF!`, which is no comment.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start_matches(is_padding);
    let Some(comment) = line.strip_prefix('#') else {
        return line.is_empty() || line.starts_with("//");
    };
    let is_broken = |cell: &str| {
        cell == "N/A"
            || cell.ends_with(['!', '?'])
                && !cell.contains([' ', '#'])
                && cell == cell.to_uppercase()
    };
    !comment.split_once(SEPARATORS).is_some_and(|(cell, _)| is_broken(cell.trim_end_matches('"')))
}

/// `line` up to a `#` that follows white space.
pub fn without_comment(line: &str) -> &str {
    line.find(" #").or(line.find("\t#")).map_or(line, |at| &line[..at])
}

/// The lines of `text` but for remarks, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line))
}

/// The first of the separators that stands between two cells of `line`.
pub fn separator(line: &str) -> Option<char> {
    SEPARATORS.into_iter().find(|&separator| line.trim().contains(separator))
}

/// The cells of `line`, with no spaces or quotes around them.
pub fn fields(line: &str, separator: Option<char>) -> impl Iterator<Item = &str> {
    line.split(move |c| Some(c) == separator).map(|field| field.trim().trim_matches('"'))
}

/// The words in the cells of `line`. An empty cell is an empty word.
pub fn columns(line: &str) -> impl Iterator<Item = &str> {
    let separator = separator(line);
    fields(line, separator).flat_map(move |field| {
        field.split_whitespace().chain((field.is_empty() && separator.is_some()).then_some(""))
    })
}

/// The words in the cells of `line`.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    columns(line).filter(|word| !word.is_empty())
}

/// The row of a picture whose marks are in `fields`. An empty field is a space.
pub fn row<'a>(fields: impl Iterator<Item = &'a str>) -> String {
    fields.map(|field| if field.trim().is_empty() { " " } else { field }).collect()
}

/// Whether `row` is single marks with spaces between them.
pub fn is_spaced(row: &str) -> bool {
    row.split_whitespace().all(|word| word.chars().count() == 1)
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
