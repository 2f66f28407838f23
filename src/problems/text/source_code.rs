//! A board inside source code or JSON, as in `board = [[1, 2], [3, 0]]`.
//!
//! The board is the bracketed list with the most cells, and the rest of the text is blanked. A list is
//! brackets around cells alone, or around other lists, each of which may follow a name such as `vec!`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::remarks::{is_cell_character, is_mostly_cells};
use crate::{Error, Result};

/// The brackets of a list, and the characters of cells between them.
struct List {
    span: Range<usize>,
    cells: usize,
}

/// What an open bracket holds so far, outside the brackets within it.
struct Open {
    start: usize,
    cells: usize,
    has_brackets: bool,
    has_words: bool,
    has_code: bool,
}

#[inline]
fn is_name(c: char) -> bool {
    c.is_alphanumeric() || "_!.".contains(c)
}

/// The board alone, with its lines and columns unchanged; or `None` if the text is not source code.
#[inline]
pub fn board_in_code(text: &str) -> Result<Option<String>> {
    let code: Vec<_> =
        text.split('\n').map(|line| line.split("//").next().unwrap_or(line)).collect();
    let code = code.join("\n");
    let bare = without_constructors(&code);
    let lists = outermost_lists(&bare);
    let Some(board) = lists.iter().rev().max_by_key(|list| list.cells) else { return Ok(None) };
    let is_listed = |at| {
        let next = lists.partition_point(|list| list.span.end <= at);
        lists.get(next).is_some_and(|list| list.span.contains(&at))
    };
    let has_other_rows = only(&bare, |at| !is_listed(at)).lines().any(is_mostly_cells);
    if board.cells < 2 || has_other_rows || !introduces_a_value(&code[..board.span.start]) {
        return Ok(None);
    }
    // A shorter list is a size or a type, as in `b[3][3]` or `.reshape(3, 3)`.
    let is_rival = |list: &&List| list.span != board.span && list.cells >= board.cells.min(3);
    if let Some(rival) = lists.iter().find(is_rival) {
        let line = 1 + code[..rival.span.start.max(board.span.start)].matches('\n').count();
        let message = format!("line {line}: this is a second list of cells; keep only the board");
        return Err(Error::invalid_input(message));
    }
    Ok(Some(only(&bare, |at| board.span.contains(&at))))
}

/// Whether a bracket after this text is code, and not part of a title such as `Puzzle (3, 3)`.
#[inline]
fn introduces_a_value(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before);
    before.trim_end().ends_with('=')
        || line.ends_with(is_name)
        || line.contains(char::is_alphabetic) && line.trim_end().ends_with([':', '(', ']'])
}

/// Blanks each name that stands directly before a bracket. No byte moves.
#[inline]
fn without_constructors(code: &str) -> String {
    let mut bare = String::new();
    for piece in code.split_inclusive(['[', '(', '{']) {
        let before = piece.trim_end_matches(['[', '(', '{']);
        let name = &before[before.trim_end_matches(is_name).len()..];
        if before.len() < piece.len() && name.starts_with(char::is_alphabetic) {
            bare += &before[..before.len() - name.len()];
            bare.extend(name.bytes().map(|_| ' '));
            bare += &piece[before.len()..];
        } else {
            bare += piece;
        }
    }
    bare
}

/// The lists that lie in no other, in the order of the text.
#[inline]
fn outermost_lists(code: &str) -> Vec<List> {
    let (mut lists, mut stack) = (Vec::<List>::new(), Vec::<Open>::new());
    for (at, c) in code.char_indices() {
        if "[({".contains(c) {
            stack.push(Open {
                start: at,
                cells: 0,
                has_brackets: false,
                has_words: false,
                has_code: false,
            });
        } else if "])}".contains(c) {
            let Some(open) = stack.pop() else { continue };
            let is_list = !(open.has_code || open.has_brackets && open.has_words);
            if is_list {
                lists.truncate(lists.partition_point(|list| list.span.start < open.start));
                lists.push(List { span: open.start..at + 1, cells: open.cells });
            }
            if let Some(outer) = stack.last_mut() {
                outer.cells += open.cells;
                outer.has_brackets = true;
                outer.has_code |= !is_list;
            }
        } else if let Some(open) = stack.last_mut() {
            open.cells += usize::from(is_cell_character(c));
            open.has_words |= !c.is_whitespace() && c != ',' && c != ';';
            open.has_code |= c == '=' || c == ':';
        }
    }
    lists
}

/// The text with spaces in place of the characters whose offsets are not kept.
fn only(text: &str, is_kept: impl Fn(usize) -> bool) -> String {
    text.char_indices().map(|(at, c)| if c == '\n' || is_kept(at) { c } else { ' ' }).collect()
}
