//! Input with a question on each line.

use std::io::{BufRead, BufReader, Read};

use state_space_search::{Error, ErrorKind, Result};

use super::{note, say, unreadable};

/// Calls `answer` for each line but empty ones and comments. If that fails, the line's answer is "error" or
/// "stopped". The first bad line, or else a stop, sets the status.
pub fn answer_each(input: impl Read, mut answer: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut failure = None::<ErrorKind>;
    for (number, line) in (1..).zip(split_lines(BufReader::new(input))) {
        let line = line.map_err(unreadable)?;
        // A line that is too long may have been cut inside a character.
        let line = String::from_utf8_lossy(&line);
        if !is_question(&line) {
            continue;
        }
        let Err(error) = answer(&line) else {
            continue;
        };
        match error.kind() {
            ErrorKind::InvalidInput => failure = Some(error.kind()),
            ErrorKind::Stopped(_) => failure = failure.or(Some(error.kind())),
            _ => return Err(error),
        }
        say(if error.kind() == ErrorKind::InvalidInput { "error" } else { "stopped" });
        note(format_args!("line {number}: {}", error.to_string().trim_start_matches("line 1, ")));
    }
    failure.map_or(Ok(()), |kind| Err(Error::new(kind, "not every line was answered")))
}

/// A spreadsheet saves an empty line as its separators, and a broken cell as `#N/A` or `#REF!`, which is no comment.
fn is_question(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || "\u{1A},;\"".contains(c));
    let Some(comment) = line.strip_prefix('#') else { return !line.is_empty() };
    let is_broken = |cell: &str| {
        cell == "N/A"
            || cell.ends_with(['!', '?'])
                && !cell.contains([' ', '#'])
                && cell == cell.to_uppercase()
    };
    comment
        .split_once([',', ';', '\t'])
        .is_some_and(|(cell, _)| is_broken(cell.trim_end_matches('"')))
}

/// The lines of `input`, which may end in LF, CRLF or CR. Each is given as soon as it has ended. Of a line that
/// is too long, just enough is kept for the parser to refuse it.
fn split_lines(input: impl BufRead) -> impl Iterator<Item = std::io::Result<Vec<u8>>> {
    let (mut bytes, mut last) = (input.bytes().fuse(), 0);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for byte in &mut bytes {
            match byte.map(|byte| (std::mem::replace(&mut last, byte), byte)) {
                Err(error) => return Some(Err(error)),
                Ok((b'\r', b'\n')) => {}
                Ok((_, b'\r' | b'\n')) => return Some(Ok(line)),
                Ok((_, byte)) => line.extend((line.len() <= 1 << 20).then_some(byte)),
            }
        }
        (!line.is_empty()).then_some(Ok(line))
    })
}
