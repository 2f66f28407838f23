//! A picture made of characters, such as a maze.

use state_space_search::{Error, Result};

use super::note;

/// The rows of the picture in `text`, which may hold only `marks` and spaces. `floor` is the mark that a space
/// stands for inside the picture. White space around it, empty lines and separators are no part of it.
pub fn rows(text: &str, marks: &str, floor: char) -> Result<Vec<Vec<char>>> {
    let text = text.replace('…', "...").replace('\u{A0}', " ").replace('\u{1A}', "");
    let has_floor = text.contains(floor);
    // A tab between marks separates a spreadsheet's cells; before them, it may be indentation.
    let separator =
        [';', ',', '\t'].into_iter().find(|&c| text.lines().any(|line| line.trim().contains(c)));
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let is_stray = |&(_, c): &(usize, char)| {
            !marks.contains(c) && !" \t\"".contains(c) && Some(c) != separator
        };
        if let Some((column, stray)) = (1..).zip(line.chars()).find(is_stray) {
            return Err(Error::invalid_input(format!(
                "line {number}, column {column}: stray character {stray:?}"
            )));
        }
        let line = line.replace('"', "");
        let cell = |field: &str| {
            if field.trim().is_empty() { " ".into() } else { field.trim().to_owned() }
        };
        let row = separator
            .map_or_else(|| line.replace('\t', " "), |c| line.split(c).map(cell).collect());
        // Where the floor has a mark, a line of spaces is no row of floor.
        if !(line.is_empty() || has_floor && row.trim().is_empty()) {
            rows.push(row.chars().collect::<Vec<_>>());
        }
    }
    if crop(&mut rows) && !has_floor {
        note(format_args!(
            "warning: the spaces around the picture are left out; write {floor} for floor there"
        ));
    }
    let is_spaced =
        |row: &Vec<char>| row.iter().enumerate().all(|(at, &c)| (c == ' ') == (at % 2 == 1));
    if has_floor && rows.iter().all(is_spaced) {
        rows.iter_mut().for_each(|row| row.retain(|&c| c != ' '));
    }
    Ok(rows)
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
