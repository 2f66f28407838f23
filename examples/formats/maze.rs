//! A maze of `#`, `.`, `S` and `E`.

use state_space_search::Result;

use super::text::{self, refuse};

/// A maze as its file has it.
pub struct Picture {
    /// A space is floor.
    pub rows: Vec<Vec<char>>,
    /// Whether spaces around it were left out that may have been meant as floor.
    pub has_lost_spaces: bool,
}

/// Reads a maze. White space around it, empty lines and separators are no part of it.
pub fn parse(text: &str) -> Result<Picture> {
    let (has_dots, separator) = (text.contains('.'), text.lines().find_map(text::separator));
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let is_stray = |&(_, c): &(usize, char)| !"#.SE \t\"".contains(c) && Some(c) != separator;
        if let Some((column, stray)) = (1..).zip(line.chars()).find(is_stray) {
            return refuse(format!("line {number}, column {column}: stray character {stray:?}"));
        }
        let row = match separator {
            Some(_) => text::row(text::fields(line, separator)),
            None => line.replace('\t', " ").replace('"', ""),
        };
        // Where the floor has a mark, a line of spaces is no row of floor.
        if !(line.is_empty() || has_dots && row.trim().is_empty()) {
            rows.push(row.chars().collect::<Vec<_>>());
        }
    }
    let has_lost_spaces = crop(&mut rows) && !has_dots;
    let is_spaced =
        |row: &Vec<char>| row.iter().enumerate().all(|(at, &c)| (c == ' ') == (at % 2 == 1));
    if has_dots && rows.iter().all(is_spaced) {
        rows.iter_mut().for_each(|row| row.retain(|&c| c != ' '));
    }
    Ok(Picture { rows, has_lost_spaces })
}

/// Cuts the rows down to the least rectangle that holds all marks. Returns whether that removed any space.
fn crop(rows: &mut Vec<Vec<char>>) -> bool {
    let (is_mark, size) = (|c: &char| *c != ' ', rows.concat().len());
    let has_mark = |row: &Vec<char>| row.iter().any(is_mark);
    rows.truncate(rows.iter().rposition(has_mark).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().position(has_mark).unwrap_or(0));
    let left = rows.iter().filter_map(|row| row.iter().position(is_mark)).min().unwrap_or(0);
    let right = rows.iter().filter_map(|row| row.iter().rposition(is_mark)).max().unwrap_or(0);
    for row in rows.iter_mut() {
        *row = row.iter().copied().take(right + 1).skip(left).collect();
    }
    rows.concat().len() < size
}
