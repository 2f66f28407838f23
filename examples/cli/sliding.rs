//! Reading a sliding board from a list that has other columns too, and saying why one has no solution.

use std::ops::RangeInclusive;

use state_space_search::problems::sliding::SlidingBoard;
use state_space_search::{Error, Result};

use super::formats::text;
use super::note;

#[derive(clap::Args)]
pub struct BoardFlags {
    /// Take the tiles from these columns of each line, counted from 1, such as 3-18 or 2-
    #[arg(long, value_name = "FIRST-LAST", value_parser = column_range)]
    columns: Option<RangeInclusive<usize>>,
}

fn column_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let end =
        |number: &str, default| if number.is_empty() { Some(default) } else { number.parse().ok() };
    let range = text
        .split_once('-')
        .and_then(|(first, last)| Some(end(first, 1)?..=end(last, usize::MAX)?));
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("write the first and the last column, counted from 1, such as 3-18")
}

impl BoardFlags {
    pub fn parse(&self, text: &str) -> Result<SlidingBoard> {
        if let Some(columns) = &self.columns {
            let lines = text.lines().zip(1..).map(|(line, number)| pick(line, number, columns));
            return lines.collect::<Result<Vec<_>>>()?.join("\n").parse();
        }
        match (text.parse::<SlidingBoard>(), text.lines().find_map(extra_columns)) {
            (Err(error), Some(advice)) => Err(Error::invalid_input(format!("{error}. {advice}"))),
            (Ok(board), Some(advice)) if board.shape().rows() == 1 => {
                note(format_args!("warning: this is read as a {} board. {advice}", board.shape()));
                Ok(board)
            }
            (read, _) => read,
        }
    }
}

/// The columns of a line before its comment.
fn fields(line: &str) -> Vec<&str> {
    text::columns(line.split('#').next().unwrap_or(line).trim_end()).collect()
}

/// The line with only these columns. One that does not begin with a number, such as a title, may lack some.
fn pick(line: &str, number: usize, columns: &RangeInclusive<usize>) -> Result<String> {
    let (fields, first) = (fields(line), *columns.start());
    let last = if *columns.end() == usize::MAX { fields.len().max(first) } else { *columns.end() };
    match fields.get(first - 1..last) {
        Some(tiles) => Ok(tiles.join(",")),
        None if !fields
            .first()
            .is_some_and(|field| field.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            Ok(line.into())
        }
        None => Err(Error::invalid_input(format!(
            "line {number}, column {last} is missing: the line has {}",
            fields.len()
        ))),
    }
}

/// Advice for a line that is a square board and up to four columns more, as in Korf's lists.
fn extra_columns(line: &str) -> Option<String> {
    let fields = fields(line);
    let side = Some(fields.len().isqrt()).filter(|side| (3..=10).contains(side))?;
    let (cells, extra) = (side * side, fields.len() - side * side);
    let is_board = |tiles: &[&str]| (0..cells).all(|tile| tiles.contains(&&tile.to_string()[..]));
    let before = fields.windows(cells).rposition(is_board).filter(|_| (1..=4).contains(&extra))?;
    let (first, last) = (before + 1, before + cells);
    let column = if before > 0 { 1 } else { last + 1 };
    Some(format!(
        "Columns {first} to {last} make a {side}x{side} board. If column {column} is no tile, add --columns {first}-{last}"
    ))
}

/// Says why `board` cannot reach `goal`, and whether it can reach the other usual goal.
pub fn explain_unsolvable(board: &SlidingBoard, goal: &SlidingBoard) {
    let Some(reason) = board.why_unsolvable(goal) else { return };
    note(reason);
    let tiles = Vec::from_iter(0..board.shape().cells() as u8);
    if let Ok(blank_first) = SlidingBoard::new(board.shape(), &tiles)
        && board.why_unsolvable(&blank_first).is_none()
    {
        note(format_args!(
            "hint: it can reach the goal with the blank first: sliding_puzzle --goal \"{blank_first:#}\""
        ));
    }
}
