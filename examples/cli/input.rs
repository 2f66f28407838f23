//! The one way in which the examples read: whole and up to a limit, or line by line.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;

use state_space_search::{Error, ErrorKind, Result};

use super::decode::Decoded;
use super::formats::text::{is_remark, plain, refuse};
use super::note;

/// The limit on a line.
const MAX_LINE_BYTES: usize = 1 << 20;

/// A file, standard input or the words of the command line.
pub struct Input {
    /// What its errors begin with.
    prefix: String,
    utf8: Box<dyn Read>,
}

impl Input {
    /// The words of the command line, or standard input if there are none or only `-`. A person at a terminal gets `prompt`.
    pub fn words(words: &[OsString], prompt: &str) -> Self {
        if !words.is_empty() && words != ["-"] {
            return Self::new(
                String::new(),
                io::Cursor::new(words.join(" ".as_ref()).into_encoded_bytes()),
            );
        }
        if io::stdin().is_terminal() {
            note(format_args!(
                "{prompt}\nThen press Ctrl-D on an empty line (on Windows, Ctrl-Z and Enter)."
            ));
        }
        Self::new(String::new(), io::stdin())
    }

    /// The file at `path`, or standard input if that is `-`.
    pub fn file(path: &Path, prompt: &str) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self::words(&[], prompt));
        }
        let prefix = format!("{}: ", path.display());
        File::open(path)
            .map(|file| Self::new(prefix.clone(), file))
            .or_else(|error| refuse(prefix + &unreadable(&error)))
    }

    fn new(prefix: String, bytes: impl Read + 'static) -> Self {
        Self { prefix, utf8: Box::new(Decoded::new(bytes)) }
    }

    /// Gives all the text to `parse`, unless it is over `max_mib` MiB.
    pub fn parse<T>(self, max_mib: u64, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let mut input = self.utf8.take((max_mib << 20) + 1);
        let parsed = match io::read_to_string(&mut input) {
            _ if input.limit() == 0 => refuse(format!("the input is over {max_mib} MiB")),
            Ok(text) => parse(&plain(&text)),
            Err(error) => refuse(unreadable(&error)),
        };
        parsed.map_err(|error| Error::new(error.kind(), format!("{}{error}", self.prefix)))
    }

    /// The lines but for remarks, each with its number and as soon as it has ended. A line that is too long is an
    /// error as soon as it passes the limit.
    pub fn lines(self) -> impl Iterator<Item = (usize, Result<String>)> {
        let (mut bytes, mut last) = (BufReader::new(self.utf8).bytes().fuse(), 0);
        let (mut is_too_long, mut has_failed) = (false, false);
        let lines = std::iter::from_fn(move || {
            let mut line = Vec::new();
            while !has_failed && let Some(byte) = bytes.next() {
                match byte.map(|byte| (std::mem::replace(&mut last, byte), byte)) {
                    Err(error) => {
                        has_failed = true;
                        return Some(Err(Error::new(ErrorKind::InvalidFile, unreadable(&error))));
                    }
                    Ok((b'\r', b'\n')) => {}
                    Ok((_, byte)) if is_too_long => is_too_long = !b"\r\n".contains(&byte),
                    Ok((_, b'\r' | b'\n')) => return Some(Ok(line)),
                    Ok(_) if line.len() == MAX_LINE_BYTES => {
                        is_too_long = true;
                        return Some(refuse("the line is over 1 MiB"));
                    }
                    Ok((_, byte)) => line.push(byte),
                }
            }
            (!line.is_empty()).then_some(Ok(line))
        });
        let lines = lines.map(|line| Ok(plain(&String::from_utf8_lossy(&line?))));
        (1..).zip(lines).filter(|(_, line)| !line.as_ref().is_ok_and(|line| is_remark(line)))
    }
}

fn unreadable(error: &io::Error) -> String {
    format!("could not read the input: {error}")
}
