//! Connecting every pair of processes, in bounded time and with a handshake.
//!
//! A process dials those before it in the list and accepts those after it. Both ends of a connection
//! send a greeting. Nothing here blocks on one connection, so a stray one delays nobody.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use super::encode::encoded;
use super::hosts::Hosts;
use super::{Encode, failure, stable_hash};
use crate::control::{Budget, Result};

const MAGIC: u64 = u64::from_le_bytes(*b"SSSCLUST");
const GREETING_BYTES: usize = 40;

/// Beyond this many, the oldest connection that has not greeted is dropped.
const MAX_STRANGERS: usize = 64;

/// How long a failed dial waits for the next: long enough to spare the name server, and short beside a run.
const REDIAL: Duration = Duration::from_millis(50);

struct Pending {
    socket: TcpStream,
    /// The process that was dialled, if this end dialled.
    dialled: Option<usize>,
    greeting: Vec<u8>,
}

struct Handshake<'a> {
    hosts: &'a Hosts,
    /// The magic, the release, the number of processes, the job and this process.
    greeting: [u64; 5],
    pending: Vec<Pending>,
    sockets: Vec<Option<TcpStream>>,
    /// The last dial, if it failed: whom, why and when.
    failed_dial: Option<(usize, String, Instant)>,
}

/// A socket to each other process. `job` names the work, which must be the same on all.
pub(super) fn connect(
    hosts: &Hosts,
    listen_on: Option<SocketAddr>,
    job: &str,
    timeout: Duration,
    budget: &Budget,
) -> Result<Vec<Option<TcpStream>>> {
    hosts.check()?;
    let ((listener, own), began) = (hosts.listen(listen_on)?, Instant::now());
    let (release, size) =
        (stable_hash(env!("CARGO_PKG_VERSION").as_bytes()), hosts.addresses.len());
    let greeting = [MAGIC, release, size as u64, stable_hash(job.as_bytes()), hosts.process as u64];
    let mut handshake = Handshake {
        hosts,
        greeting,
        pending: Vec::new(),
        sockets: (0..size).map(|_| None).collect(),
        failed_dial: None,
    };
    while let Some(missing) =
        (0..size).find(|&other| other != hosts.process && handshake.sockets[other].is_none())
    {
        budget.check()?;
        if began.elapsed() > timeout {
            let why = match &handshake.failed_dial {
                Some((other, why, _)) if *other == missing => why.clone(),
                _ if missing < hosts.process => {
                    "something answers there, but does not greet".into()
                }
                _ => format!("it has not connected to {own}, where this process listens"),
            };
            return Err(failure(format!(
                "{} did not join within {timeout:.1?}: {why}",
                hosts.name(missing)
            )));
        }
        handshake.dial(timeout.min(Duration::from_millis(500)));
        listener
            .incoming()
            .take(MAX_STRANGERS)
            .map_while(|socket| socket.ok())
            .for_each(|socket| handshake.greet(socket, None));
        std::thread::sleep(Duration::from_millis(5));
        for pending in core::mem::take(&mut handshake.pending) {
            handshake.listen(pending)?;
        }
    }
    Ok(handshake.sockets)
}

impl Handshake<'_> {
    /// Tries the first earlier process that is still missing.
    fn dial(&mut self, patience: Duration) {
        let is_missing = |&other: &usize| {
            self.sockets[other].is_none()
                && self.pending.iter().all(|pending| pending.dialled != Some(other))
        };
        let Some(other) = (0..self.hosts.process).find(is_missing) else { return };
        if self.failed_dial.as_ref().is_some_and(|(.., when)| when.elapsed() < REDIAL) {
            return;
        }
        self.failed_dial = match self.hosts.dial(other, patience) {
            Ok(socket) => {
                self.greet(socket, Some(other));
                None
            }
            Err(why) => Some((other, why, Instant::now())),
        };
    }

    fn greet(&mut self, mut socket: TcpStream, dialled: Option<usize>) {
        let bytes = encoded(&self.greeting);
        if socket.set_nonblocking(true).and_then(|()| socket.write_all(&bytes)).is_ok() {
            self.pending.push(Pending { socket, dialled, greeting: Vec::new() });
        }
        if self.pending.len() > MAX_STRANGERS + self.sockets.len() {
            self.pending.remove(
                self.pending.iter().position(|pending| pending.dialled.is_none()).unwrap_or(0),
            );
        }
    }

    /// Reads what there is of a greeting. The connection is then accepted, dropped or kept waiting.
    fn listen(&mut self, mut pending: Pending) -> Result<()> {
        let missing = (GREETING_BYTES - pending.greeting.len()) as u64;
        let read = (&pending.socket).take(missing).read_to_end(&mut pending.greeting);
        let Some([MAGIC, release, size, job, process]) =
            <[u64; 5]>::decode(&mut &pending.greeting[..])
        else {
            if read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                self.pending.push(pending);
            }
            return Ok(());
        };
        let [_, own_release, own_size, own_job, own_process] = self.greeting;
        let is_expected = pending
            .dialled
            .map_or(own_process < process && process < size, |dialled| dialled as u64 == process);
        let difference = if release != own_release {
            "runs another release of the library".into()
        } else if size != own_size {
            format!("is in a cluster of {size} processes, not {own_size}")
        } else if job != own_job {
            "has another problem, other starts or another kind of search".into()
        } else if !is_expected || self.sockets[process as usize].is_some() {
            "has a number that is taken, or the hosts in another order".into()
        } else {
            self.sockets[process as usize] = Some(pending.socket);
            return Ok(());
        };
        Err(failure(format!("the peer that calls itself process {process} {difference}")))
    }
}
