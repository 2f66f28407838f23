//! A socket as timely may have it: one that never fails.
//!
//! timely panics on any fault of a socket. A link notes the fault in an [`Alarm`], swallows later
//! writes, and shows the reader a clean end. To be able to, it hands on only whole messages. Beneath
//! those it has frames of its own, each a length, a checksum and bytes. A frame of no bytes is a
//! heartbeat, which tells a busy peer from a dead one, or a farewell.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use timely_communication::allocator::zero_copy::stream::Stream;
use timely_communication::networking::MessageHeader;

use super::failure;
use crate::control::Error;

const MAX_FRAME: usize = 256 << 10;
const HEADER_BYTES: usize = 48;

/// What a link holds besides the rounds in flight. timely reads and writes through a slab of 1 MiB each, and
/// keeps a second of both while messages in the first are in use. Then come its write buffer and our inbox.
pub(super) const LINK_BYTES: u64 = (4 << 20) + (64 << 10) + 2 * MAX_FRAME as u64;

/// In the place of the checksum, in a frame of no bytes.
const HEARTBEAT: u32 = 0;
const FAREWELL: u32 = 1;

/// The first fault of any link or worker of this process.
pub(super) type Alarm = Arc<OnceLock<Error>>;

pub(super) struct Wire {
    socket: TcpStream,
    /// Held while a frame is written.
    turn: Mutex<()>,
    peer: String,
    own_process: usize,
    timeout: Duration,
    alarm: Alarm,
    pub bytes_sent: AtomicU64,
}

impl Wire {
    pub fn new(
        socket: TcpStream,
        peer: String,
        own_process: usize,
        timeout: Duration,
        alarm: Alarm,
    ) -> io::Result<Arc<Self>> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(Some(timeout))?;
        Ok(Arc::new(Self {
            socket,
            turn: Mutex::new(()),
            peer,
            own_process,
            timeout,
            alarm,
            bytes_sent: AtomicU64::new(0),
        }))
    }

    fn send(&self, checksum: u32, bytes: &[u8]) {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let header = (u64::from(checksum) << 32 | bytes.len() as u64).to_le_bytes();
        match (&self.socket).write_all(&header).and_then(|()| (&self.socket).write_all(bytes)) {
            Ok(()) => _ = self.bytes_sent.fetch_add((header.len() + bytes.len()) as u64, Relaxed),
            Err(error) => self.fail(&error),
        }
    }

    pub fn heartbeat(&self) {
        self.send(HEARTBEAT, &[]);
    }

    /// The time between heartbeats. The peer's time-out may be shorter than ours.
    pub fn pulse(&self) -> Duration {
        (self.timeout / 4).min(Duration::from_millis(250))
    }

    /// Says that the end which follows is the agreed one.
    pub fn farewell(&self) {
        self.send(FAREWELL, &[]);
    }

    /// Ends the connection, and wakes whoever waits on it.
    pub fn cut(&self) {
        _ = self.socket.shutdown(Shutdown::Both);
    }

    fn fail(&self, error: &io::Error) {
        let why = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("it was silent for {:.1?}", self.timeout)
            }
            ErrorKind::UnexpectedEof => "it closed the connection".into(),
            _ => format!("{error}"),
        };
        _ = self.alarm.set(failure(format!("lost {}: {why}", self.peer)));
        self.cut();
    }
}

/// One of timely's handles to a wire. Only one of them is ever read.
pub(super) struct Link {
    wire: Arc<Wire>,
    inbox: Inbox<BufReader<Incoming>>,
}

struct Incoming(Arc<Wire>);

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0.socket).read(buffer)
    }
}

impl Link {
    pub fn new(wire: Arc<Wire>) -> Self {
        Self { inbox: Inbox::new(BufReader::new(Incoming(wire.clone())), wire.own_process), wire }
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.inbox.read(buffer, |error| self.wire.fail(error)))
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.chunks(MAX_FRAME).for_each(|frame| self.wire.send(crc32fast::hash(frame), frame));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(self.wire.clone()))
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// The reader needs no end of file, since timely's last message tells it; the socket closes when
    /// both sides have had theirs.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}

/// Frames in, whole messages out.
struct Inbox<R> {
    input: R,
    own_process: usize,
    bytes: Vec<u8>,
    /// The bytes before `taken` are handed on, and those before `whole` may be.
    taken: usize,
    whole: usize,
    has_farewell: bool,
    has_ended: bool,
}

impl<R: Read> Inbox<R> {
    fn new(input: R, own_process: usize) -> Self {
        Self {
            input,
            own_process,
            bytes: Vec::new(),
            taken: 0,
            whole: 0,
            has_farewell: false,
            has_ended: false,
        }
    }

    fn read(&mut self, buffer: &mut [u8], fail: impl Fn(&io::Error)) -> usize {
        while self.taken == self.whole && !self.has_ended {
            self.bytes.drain(..self.taken);
            (self.taken, self.whole) = (0, 0);
            if let Err(error) = self.read_frame().and_then(|()| self.find_messages()) {
                fail(&error);
                // A header of zeros is timely's last message.
                self.bytes.truncate(self.whole);
                self.bytes.extend([0; HEADER_BYTES]);
                (self.whole, self.has_ended) = (self.bytes.len(), true);
            }
        }
        let len = buffer.len().min(self.whole - self.taken);
        buffer[..len].copy_from_slice(&self.bytes[self.taken..][..len]);
        self.taken += len;
        len
    }

    fn read_frame(&mut self) -> io::Result<()> {
        let mut header = [0; 8];
        self.input.read_exact(&mut header)?;
        let (len, checksum) =
            (u64::from_le_bytes(header) as u32 as usize, (u64::from_le_bytes(header) >> 32) as u32);
        if len == 0 && matches!(checksum, HEARTBEAT | FAREWELL) {
            self.has_farewell |= checksum == FAREWELL;
            return Ok(());
        }
        let start = self.bytes.len();
        self.bytes.try_reserve(len.min(MAX_FRAME))?;
        self.bytes.resize(start + len.min(MAX_FRAME), 0);
        self.input.read_exact(&mut self.bytes[start..])?;
        if len > MAX_FRAME || crc32fast::hash(&self.bytes[start..]) != checksum {
            return Err(io::Error::other("its data arrived damaged"));
        }
        Ok(())
    }

    fn find_messages(&mut self) -> io::Result<()> {
        while let Some(bytes) =
            self.bytes[self.whole..].get(..HEADER_BYTES).filter(|_| !self.has_ended)
        {
            // The fields of timely's header are big-endian: channel, source, targets, length, number.
            let field = |at: usize| u64::from_be_bytes(bytes.as_chunks().0[at]);
            let (own, length) = (self.own_process as u64, field(4));
            if length == 0 && !self.has_farewell {
                return Err(io::Error::other("it failed, or lost another process"));
            } else if length > u32::MAX.into()
                || length > 0 && [field(2), field(3)] != [own, own + 1]
            {
                return Err(io::Error::other("it sent a malformed message"));
            }
            let Some(message) = MessageHeader::try_read(&self.bytes[self.whole..]) else { break };
            (self.whole, self.has_ended) = (self.whole + message.required_bytes(), length == 0);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::cell::Cell;
    use proptest::prelude::*;

    fn message(length: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        let header = MessageHeader {
            channel: 3,
            source: 0,
            target_lower: 1,
            target_upper: 2,
            length,
            seqno: 0,
        };
        header.write_to(&mut bytes).unwrap();
        bytes.resize(HEADER_BYTES + length, 7);
        bytes
    }

    fn framed(bytes: &[u8], frame_len: usize) -> Vec<u8> {
        let frame = |frame: &[u8]| {
            [&(frame.len() as u32).to_le_bytes(), &crc32fast::hash(frame).to_le_bytes(), frame]
                .concat()
        };
        bytes.chunks(frame_len).flat_map(frame).collect()
    }

    /// What timely would get, and whether the alarm went off.
    fn received(input: &[u8]) -> (Vec<u8>, bool) {
        let (mut inbox, has_failed) = (Inbox::new(input, 1), Cell::new(false));
        let (mut all, mut buffer) = (Vec::new(), [0; 100]);
        while let len @ 1.. = inbox.read(&mut buffer, |_| has_failed.set(true)) {
            all.extend(&buffer[..len]);
        }
        (all, has_failed.get())
    }

    fn ends_cleanly(mut bytes: &[u8]) -> bool {
        while let Some(header) = MessageHeader::try_read(bytes) {
            bytes = &bytes[header.required_bytes()..];
            if header.length == 0 {
                return bytes.is_empty();
            }
        }
        false
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn timely_sees_a_clean_end_whatever_arrives(
            lengths in prop::collection::vec(1..200usize, 0..5),
            frame_len in 1..300usize,
            damage: prop::sample::Index,
            bit in 0..8u8,
        ) {
            let messages: Vec<u8> = lengths.into_iter().flat_map(message).collect();
            let farewell = (u64::from(FAREWELL) << 32).to_le_bytes().to_vec();
            let mut input = [framed(&messages, frame_len), farewell, framed(&message(0), frame_len)].concat();
            prop_assert_eq!(received(&input), ([messages, message(0)].concat(), false));
            let at = damage.index(input.len());
            let cut_short = received(&input[..at]);
            input[at] ^= 1u8 << bit;
            for (bytes, has_failed) in [cut_short, received(&input)] {
                prop_assert!(has_failed && ends_cleanly(&bytes));
            }
        }
    }
}
