//! Input with a question on each line.

use std::io::{BufRead, BufReader, Cursor, Read};

use state_space_search::{Error, ErrorKind, Result};

use super::{from_utf16, note, say, unreadable};

/// Calls `answer` for each line but empty ones and comments. If that fails, the line's answer is "error" or
/// "stopped". The first bad line, or else a stop, sets the status.
pub fn answer_each(input: impl Read, mut answer: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let (mut lines, mut failure) = (as_utf8(input).map_err(unreadable)?, None::<ErrorKind>);
    for number in 1.. {
        let Some(line) = next_line(&mut lines).map_err(unreadable)? else { break };
        if String::from_utf8_lossy(&line)
            .trim_start_matches('\u{FEFF}')
            .trim_start()
            .chars()
            .next()
            .is_none_or(|first| first == '#')
        {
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

/// UTF-16, as PowerShell writes it, cannot be cut at the byte of a newline.
fn as_utf8<'a>(input: impl Read + 'a) -> std::io::Result<Box<dyn BufRead + 'a>> {
    let (mut input, mut bytes) = (BufReader::new(input), Vec::new());
    if from_utf16(input.fill_buf()?).is_none() {
        return Ok(Box::new(input));
    }
    input.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(from_utf16(&bytes).unwrap_or_default())))
}

/// Of a line that is too long, just enough is kept for the parser to refuse it.
fn next_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.take((1 << 20) + 1).read_until(b'\n', &mut line)? > 1 << 20 && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}
