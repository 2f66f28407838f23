//! Encodings, and characters that stand in for plain ones.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::{Error, Result};

const MAX_BYTES: usize = 1 << 20;

#[inline]
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::invalid_input("the input is over 1 MiB, far too long for one board"));
    }
    Ok(())
}

/// Reads just enough to tell that an endless input is too long.
#[cfg(feature = "std")]
pub fn read(input: impl std::io::Read) -> Result<alloc::vec::Vec<u8>> {
    use std::io::Read;
    let mut bytes = alloc::vec::Vec::new();
    input
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::io("read the board", error))?;
    Ok(bytes)
}

/// UTF-8, UTF-16 in either byte order, or else Latin-1 with the ellipsis of Windows-1252.
#[inline]
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    check_size(bytes.len())?;
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => u16::from_be_bytes,
        _ => {
            let legacy = || bytes.iter().map(|&b| if b == 0x85 { '…' } else { b.into() }).collect();
            return Ok(str::from_utf8(bytes).map_or_else(|_| Cow::Owned(legacy()), Cow::Borrowed));
        }
    };
    let (pairs, rest) = bytes.as_chunks();
    let text: Option<String> =
        char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect();
    text.filter(|_| rest.is_empty()).map(Cow::Owned).ok_or_else(|| {
        Error::invalid_input("the input begins as UTF-16, but is cut short or damaged")
    })
}

/// The plain character that `c` stands for, and how many of them.
#[inline]
pub fn plain(c: char) -> core::iter::RepeatN<char> {
    let (plain, count) = match c {
        '…' => ('.', 3),
        '‥' => ('.', 2),
        // Byte order marks, zero-width characters, direction marks, and the end-of-file of DOS.
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{AD}' | '\u{1A}' => (c, 0),
        '！'..='～' => (char::from((u32::from(c) - 0xFEE0) as u8), 1),
        '“' | '”' | '„' | '‘' | '’' | '\'' | '`' => ('"', 1),
        '∗' => ('*', 1),
        '\u{85}' | '\u{2028}' | '\u{2029}' => ('\n', 1),
        '\t' | '\n' | '\r' => (c, 1),
        _ if c.is_whitespace() => (' ', 1),
        _ => (c, 1),
    };
    core::iter::repeat_n(plain, count)
}
