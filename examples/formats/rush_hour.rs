//! A Rush Hour level. Nothing that could be a cell is dropped.

use state_space_search::Result;

use super::text::{self, is_number, is_spaced, refuse};

const EMPTY: [char; 4] = ['.', 'o', '-', '_'];

fn is_cell(c: char) -> bool {
    c.is_ascii_uppercase() || EMPTY.contains(&c) || c == 'x' || c == ' '
}

fn is_box_drawing(c: char) -> bool {
    ('─'..='╿').contains(&c)
}

/// The cells of the level in `text`, row after row, with `.` for each empty one.
pub fn cells(text: &str) -> Result<String> {
    let is_rule = |line: &str| {
        line.contains(|c| c == '+' || is_box_drawing(c))
            && line.chars().all(|c| "+-= ".contains(c) || is_box_drawing(c) && !"│║┃".contains(c))
    };
    // A line of spaces or separators may be a row of empty cells, and a number alone is a size or a length.
    let is_noise = |line: &str| {
        let is_comment = text::is_remark(line) && !line.chars().all(text::is_padding);
        line.is_empty() || is_comment || is_rule(line) || is_number(line.trim())
    };
    let lines =
        Vec::from_iter(text.lines().filter(|line| !is_noise(line)).map(text::without_comment));
    let last = lines.iter().rposition(|line| !text::is_remark(line)).unwrap_or(0);
    let above = lines[..last].iter().take_while(|line| is_title(line) || text::is_remark(line));
    let first =
        Vec::from_iter(above).iter().rposition(|line| is_title(line)).map_or(0, |at| at + 1);
    let rows = Vec::from_iter(lines[first..].iter().flat_map(|line| rows_of(line)));
    if rows.is_empty() {
        return refuse("the input holds no level");
    }
    if let Some((stray, row)) =
        rows.iter().find_map(|row| Some((row.chars().find(|&c| !is_cell(c))?, row)))
    {
        return refuse(format!(
            "the level has {stray:?} in {row:.40}; a cell is a capital letter, x for a wall, or one of . o - _ and a space"
        ));
    }
    // Spaces are empty cells if that makes a square. If not, they can only be padding where other marks are the empty cells.
    let (as_cells, is_all_spaced) = (square(&rows), rows.iter().all(|row| is_spaced(row)));
    if as_cells.is_ok() && !is_all_spaced || !rows.iter().any(|row| row.contains(EMPTY)) {
        return as_cells;
    }
    let rows = Vec::from_iter(rows.iter().map(|row| row.trim()).filter(|row| !row.is_empty()));
    square(&match rows[..] {
        _ if is_all_spaced => Vec::from_iter(rows.iter().map(|row| row.replace(' ', ""))),
        [line] => line.split_whitespace().map(String::from).collect(),
        _ => rows.iter().map(|row| row.to_string()).collect(),
    })
}

/// Whether `line` has something that no level has. A row with one mistake in it is no title, nor is a
/// level with numbers beside it.
fn is_title(line: &str) -> bool {
    let is_stray =
        |c: char| !is_cell(c) && !text::is_padding(c) && !"/|[]'".contains(c) && !is_box_drawing(c);
    let strays = line.matches(|c: char| is_stray(c) && !c.is_ascii_digit()).count();
    let is_numbered = line.contains(is_stray) && line.len() < 30 && line.matches(EMPTY).count() < 3;
    !line.contains("..")
        && (strays > 1 || is_numbered && line.contains(|c: char| c.is_ascii_digit()))
}

/// The rows on a line, which brackets, slashes or a spreadsheet's separators may part.
fn rows_of(line: &str) -> Vec<String> {
    let line = line.replace('\'', "\"").replace(is_box_drawing, "|");
    // Between the lists of a list there are only commas.
    let is_gap = |part: &str| {
        part.is_empty() || line.contains(['[', ']']) && text::is_remark(part) && !part.contains('"')
    };
    let parts = line.split(['/', '[', ']']).filter(|part| !is_gap(part));
    let rows = parts.flat_map(|part| {
        let part = match part.trim().strip_prefix('|') {
            Some(inside) => inside.strip_suffix('|').unwrap_or(inside),
            None => without_numbers(part),
        };
        let separator = part
            .contains('|')
            .then_some('|')
            .or(text::separator(part))
            .or(part.contains('\t').then_some('\t'))
            .or(part.contains('"').then_some(','));
        let fields = Vec::from_iter(text::fields(part, separator));
        match separator {
            None => vec![part.into()],
            Some(_) if fields.iter().all(|field| field.chars().count() <= 1) => {
                vec![text::row(fields.into_iter())]
            }
            Some(_) => {
                fields.into_iter().filter(|field| !field.is_empty()).map(String::from).collect()
            }
        }
    });
    rows.collect()
}

/// A row of Fogleman's database has a number before the level and one after it.
fn without_numbers(mut part: &str) -> &str {
    if let Some((_, rest)) =
        part.trim_start().split_once(text::is_padding).filter(|(first, _)| is_number(first))
    {
        part = rest;
    }
    let unpadded = part.trim_end_matches(text::is_padding);
    unpadded
        .rsplit_once(text::is_padding)
        .filter(|(_, last)| is_number(last))
        .map_or(part, |(rest, _)| rest)
}

/// The cells of `rows`, which must make a square unless they are one row or one column.
fn square(rows: &[String]) -> Result<String> {
    let width = rows.first().map_or(0, String::len);
    if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
        return refuse(format!(
            "row {number} has {} cells, but row 1, {:?}, has {width}; write . for an empty cell, and # before a title",
            row.len(),
            format!("{:.20}", rows[0])
        ));
    }
    let cells = rows.concat();
    if rows.len() != width && rows.len().min(width) > 1 {
        return refuse(format!("{} rows of {width} cells make no square", rows.len()));
    }
    if cells.len().isqrt().pow(2) != cells.len() || !(4..=64).contains(&cells.len()) {
        return refuse(format!("{} cells make no square from 2x2 to 8x8", cells.len()));
    }
    Ok(cells.replace(|c| c == ' ' || EMPTY.contains(&c), "."))
}
