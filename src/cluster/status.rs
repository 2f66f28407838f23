//! How each worker is doing, sent with every packet so that all stop or fail together.
//!
//! A worker that meets a limit or an error does not leave. It notes the error, which goes out with
//! its next packets, and all workers end on receiving that round.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::all_to_all::AllToAll;
use super::encode::encoded;
use super::{Encode, failure};
use crate::control::{Error, ErrorKind, Result, Stats, Stop};

const STOPS: [Stop; 5] = [Stop::Depth, Stop::States, Stop::Time, Stop::Memory, Stop::Cancelled];

/// The states expanded, generated and stored by one worker, whether it has more to expand in this
/// layer, and its pending error: the number of a stop, or one beyond them and a message.
type Status = ([u64; 3], bool, Option<(u8, String)>);

/// What all workers have said in one round.
#[derive(Default)]
pub(super) struct Round {
    /// By sender.
    pub payloads: Vec<Vec<u8>>,
    pub has_more: bool,
    pub expanded: u64,
    pub generated: u64,
    pub stored: u64,
}

pub(super) struct StatusExchange<'a> {
    pub peers: &'a mut AllToAll,
    pending_error: Option<Error>,
}

impl<'a> StatusExchange<'a> {
    pub fn new(peers: &'a mut AllToAll) -> Self {
        Self { peers, pending_error: None }
    }

    pub fn has_pending_error(&self) -> bool {
        self.pending_error.is_some()
    }

    /// Notes an error for the next round.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.pending_error.get_or_insert(error)).ok()
    }

    /// The status follows the payload, so that the payload is not copied; its length comes last.
    pub fn send(&mut self, payloads: impl Iterator<Item = Vec<u8>>, own: &Stats, has_more: bool) {
        let code = |error: &Error| {
            STOPS.iter().take_while(|&&stop| error.kind() != ErrorKind::Stopped(stop)).count()
        };
        let pending_error =
            self.pending_error.as_ref().map(|error| (code(error) as u8, error.to_string()));
        let (status, mut bytes): (Status, _) =
            (([own.expanded, own.generated, own.stored], has_more, pending_error), Vec::new());
        status.encode(&mut bytes);
        (bytes.len() as u32).encode(&mut bytes);
        self.peers.send(payloads.map(|mut payload| {
            payload.extend_from_slice(&bytes);
            payload
        }));
    }

    /// Fails, on every worker alike, if any had a pending error. An error counts before a stop.
    pub fn receive(&mut self) -> Result<Round> {
        let mut round = Round { payloads: self.peers.receive()?, ..Round::default() };
        let mut stopped = None;
        for (sender, packet) in round.payloads.iter_mut().enumerate() {
            let ([expanded, generated, stored], has_more, pending_error) =
                take_status(packet).ok_or_else(|| undecodable(sender))?;
            match pending_error.map(|(code, message)| (STOPS.get(usize::from(code)), message)) {
                Some((Some(&stop), _)) => stopped = stopped.or(Some(stop)),
                Some((None, message)) => {
                    let own = self
                        .pending_error
                        .take()
                        .filter(|error| !matches!(error.kind(), ErrorKind::Stopped(_)));
                    return Err(own.unwrap_or_else(|| {
                        failure(format!("process {sender} failed: {message}"))
                    }));
                }
                None => {}
            }
            round.has_more |= has_more;
            round.expanded = round.expanded.saturating_add(expanded);
            round.generated = round.generated.saturating_add(generated);
            round.stored = round.stored.saturating_add(stored);
        }
        stopped.map_or(Ok(round), |stop| Err(stop.into()))
    }

    /// Everybody's `value`, by sender.
    pub fn gather<T: Encode>(&mut self, value: &T, own: &Stats) -> Result<Vec<T>> {
        self.send(core::iter::repeat_n(encoded(value), self.peers.workers()), own, false);
        let values = self.receive()?.payloads.into_iter().enumerate();
        values
            .map(|(sender, bytes)| T::decode(&mut &bytes[..]).ok_or_else(|| undecodable(sender)))
            .collect()
    }
}

fn take_status(packet: &mut Vec<u8>) -> Option<Status> {
    let (rest, len) = packet.split_last_chunk()?;
    let start = rest.len().checked_sub(u32::from_le_bytes(*len) as usize)?;
    let status = Status::decode(&mut &rest[start..]);
    packet.truncate(start);
    status
}

pub(super) fn undecodable(sender: usize) -> Error {
    failure(format!(
        "the bytes from process {sender} do not decode: `Encode::decode` must undo `encode`"
    ))
}
