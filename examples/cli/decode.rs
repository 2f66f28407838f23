//! Turning the bytes of a file or of standard input into UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, UTF_8};

use super::note;

/// A reader of UTF-8, or of UTF-16 with a byte order mark, that gives UTF-8 without such marks. It decodes the bytes
/// as they arrive, so a program can answer one line before the next is typed.
pub struct Decoded<R> {
    input: BufReader<R>,
    decoder: Decoder,
    /// The text that has been decoded and not yet read.
    text: Cursor<String>,
    has_ended: bool,
    has_warned: bool,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R) -> Self {
        let (input, decoder) = (BufReader::new(input), UTF_8.new_decoder());
        Self { input, decoder, text: Cursor::default(), has_ended: false, has_warned: false }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let bytes = self.input.fill_buf()?;
        self.has_ended = bytes.is_empty();
        let capacity = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(capacity.expect("the reader's buffer is small"));
        let (_, used, is_malformed) =
            self.decoder.decode_to_string(bytes, &mut text, self.has_ended);
        self.input.consume(used);
        // The decoder drops the first mark, but files that were joined have one each.
        self.text = Cursor::new(text.replace('\u{FEFF}', ""));
        if is_malformed && !self.has_warned {
            self.has_warned = true;
            note("warning: some bytes of the input are read as \u{FFFD}; save it as UTF-8");
        }
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() && !self.has_ended {
            self.decode_more()?;
        }
        self.text.read(buffer)
    }
}
