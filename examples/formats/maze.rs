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

/// Reads a maze. A title, white space around it, empty lines and separators are no part of it.
pub fn parse(text: &str) -> Result<Picture> {
    let is_title =
        |line: &str| line.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase));
    let lines = (1..).zip(text.lines()).skip_while(|(_, line)| line.is_empty() || is_title(line));
    let has_dots = lines.clone().any(|(_, line)| line.contains('.'));
    let (separator, mut rows) =
        (lines.clone().find_map(|(_, line)| text::separator(line)), Vec::new());
    for (number, line) in lines {
        let is_stray = |&(_, c): &(usize, char)| !"#.SE \t\"".contains(c) && Some(c) != separator;
        if let Some((column, stray)) = (1..).zip(line.chars()).find(is_stray) {
            return refuse(format!("line {number}, column {column}: stray character {stray:?}"));
        }
        let filled =
            Vec::from_iter(text::fields(line, separator).filter(|field| !field.is_empty()));
        if let (Some(separator), true) =
            (separator, filled.len() > 1 && filled.concat().len() > filled.len())
        {
            return refuse(format!(
                "line {number}: {separator:?} stands between some of its cells, but not between all"
            ));
        }
        rows.push(match separator {
            Some(separator) if line.contains(separator) => {
                text::row(text::fields(line, Some(separator)))
            }
            // Where the floor has a mark, a line of spaces is no row of floor.
            _ if has_dots && line.trim().is_empty() => String::new(),
            _ => line.replace('\t', " ").replace('"', ""),
        });
    }
    let is_whole =
        |part: &&[String]| ['S', 'E'].iter().all(|&mark| part.iter().any(|row| row.contains(mark)));
    if rows.split(String::is_empty).filter(is_whole).count() > 1 {
        return refuse("an empty line parts two mazes; give one at a time");
    }
    rows.retain(|row| !row.is_empty());
    if separator.is_none() && rows.iter().all(|row| text::is_spaced(row)) {
        close_gaps(&mut rows, has_dots)?;
    }
    let mut rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.chars())));
    let has_lost_spaces = crop(&mut rows) && !has_dots;
    if has_dots && rows.iter().any(|row| row.iter().all(|&c| c == ' ')) {
        return refuse(
            "a row of the maze has only empty cells; write . for floor, or delete the row",
        );
    }
    Ok(Picture { rows, has_lost_spaces })
}

/// Removes the spaces from rows in which no two marks touch, if they only part the cells.
fn close_gaps(rows: &mut [String], has_dots: bool) -> Result<()> {
    let marks = |row: &String| row.split_whitespace().count();
    if has_dots && rows.iter().all(|row| marks(row) == marks(&rows[0])) {
        rows.iter_mut().for_each(|row| row.retain(|c| c != ' '));
    } else if rows.iter().any(|row| row.contains("# #")) {
        return refuse(
            "the spaces between the walls could be floor or could part the cells; write . for all floor, and no spaces",
        );
    }
    Ok(())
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
