//! The size and encoding of the input, and the characters that stand in for plain ones.

use alloc::format;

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

/// The bytes as text. The size is checked first, since `read` may have cut a long input inside a character.
#[inline]
pub fn utf8(bytes: &[u8]) -> Result<&str> {
    check_size(bytes.len())?;
    str::from_utf8(bytes).map_err(|error| {
        let byte = error.valid_up_to() + 1;
        Error::invalid_input(format!("the input is not UTF-8 at byte {byte}; save it as UTF-8"))
    })
}

/// The plain character that `c` stands for, and how many of them.
#[inline]
pub fn plain(c: char) -> core::iter::RepeatN<char> {
    let (plain, count) = match c {
        '…' => ('.', 3),
        '‥' => ('.', 2),
        // Byte order marks, zero-width characters, direction marks and the end-of-file of DOS are dropped.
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
