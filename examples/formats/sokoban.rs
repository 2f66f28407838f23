//! A collection of Sokoban levels.

use state_space_search::Result;

use super::text::refuse;

const MARKS: &str = "#@+$*. -_";

/// A usual level has under 30 rows and columns.
const MAX_SIDE: usize = 256;

/// Fails unless the `rows` of one of the [`levels`] have only valid marks, and are not too many or too long.
pub fn check(rows: &[&str]) -> Result<()> {
    for (number, row) in (1..).zip(rows) {
        if number > MAX_SIDE || row.len() > MAX_SIDE {
            return refuse(format!("the level has over {MAX_SIDE} rows or columns"));
        }
        if let Some(mark) = row.chars().find(|&mark| !MARKS.contains(mark)) {
            return refuse(format!(
                "the level has {mark:?} in row {number}; it may have only #@+$*. and a space, - or _"
            ));
        }
    }
    Ok(())
}

/// The rows of each level in `text`. Titles and empty lines lie between the levels, and `;` begins a comment.
pub fn levels(text: &str) -> Vec<Vec<&str>> {
    // A comment among the rows does not end a level, but one after a closing wall may be all that parts two.
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        let is_inside = lines
            .last()
            .is_some_and(|last| is_row(last) && last.contains(['@', '+', '$', '*', '.']));
        match line.split_once(';') {
            Some((row, _)) if row.trim().is_empty() && is_inside => {}
            parts => lines.push(parts.map_or(line, |(row, _)| row).trim_end()),
        }
    }
    let mut levels = vec![Vec::new()];
    for (at, line) in lines.iter().enumerate() {
        // Between two rows, a line with walls is a row with a mistake in it, and no title.
        let has_walls = |line: &str| {
            line.ends_with('#')
                || line.trim_start().starts_with('#') && line.matches('#').count() > 1
        };
        let is_faulty = has_walls(line)
            && lines.get(at + 1).is_some_and(|next| is_row(next) || has_walls(next));
        match levels.last_mut() {
            Some(rows) if is_row(line) || is_faulty && !rows.is_empty() => rows.push(*line),
            Some(rows) if rows.is_empty() => {}
            _ => levels.push(Vec::new()),
        }
    }
    // A rule or a banner of `#` has no player and no box.
    levels.retain(|rows| rows.iter().any(|row| row.contains(['@', '+', '$', '*'])));
    for rows in &mut levels {
        while rows.iter().all(|row| row.starts_with('\t')) {
            rows.iter_mut().for_each(|row| *row = &row[1..]);
        }
    }
    levels
}

fn is_row(line: &str) -> bool {
    line.contains(['#', '@', '$']) && line.chars().all(|mark| MARKS.contains(mark) || mark == '\t')
}
