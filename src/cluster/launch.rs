//! Starting the workers of this process, and ending them whatever happens.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::panic::AssertUnwindSafe;
use core::sync::atomic::Ordering::Relaxed;
use std::io;
use std::net::TcpStream;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use timely::communication::Hooks;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::allocator::{Allocator, ProcessBuilder};

use super::all_to_all::AllToAll;
use super::failure;
use super::heartbeats::start_heartbeats;
use super::hosts::Hosts;
use super::link::{Alarm, Link, Wire};
use crate::control::{Error, ErrorKind, Result};

fn could_not_start(error: io::Error) -> Error {
    Error::io("start the cluster's threads", error)
}

fn allocators(workers: usize) -> Vec<ProcessBuilder> {
    ProcessBuilder::new_typed_vector(workers, Hooks::default().refill, None)
}

fn local(builder: ProcessBuilder) -> Allocator {
    Allocator::Process(builder.build())
}

/// Runs `work` among its peers. A panic is caught and handed back, since timely aborts the process
/// if it is dropped during one. Returns also whether the exchange was closed in agreement.
fn with_peers<R>(
    allocator: Allocator,
    alarm: &Alarm,
    work: impl FnOnce(&mut AllToAll) -> Result<R>,
) -> (thread::Result<Result<R>>, bool) {
    let mut peers = AllToAll::new(allocator, alarm.clone());
    let result = catch_unwind(AssertUnwindSafe(|| work(&mut peers)));
    if result.is_err() {
        _ = alarm.set(failure("a worker panicked"));
    }
    (result, peers.close().is_ok())
}

/// Runs `workers` workers as threads: `first` on the calling one, and `other` on the rest.
pub(super) fn in_threads<R, T: Send>(
    workers: usize,
    first: impl FnOnce(&mut AllToAll) -> Result<R>,
    other: impl Fn(&mut AllToAll) -> Result<T> + Sync,
) -> Result<(R, Vec<T>)> {
    let (alarm, other) = (&Alarm::default(), &other);
    let mut allocators = allocators(workers).into_iter();
    thread::scope(|scope| {
        // Workers wait for each other as they are built, so none begins before all threads exist.
        let spawn = |_| {
            let (sender, receiver) = mpsc::channel();
            let work = move || {
                receiver.recv().ok().map(|allocator| with_peers(local(allocator), alarm, other).0)
            };
            thread::Builder::new().spawn_scoped(scope, work).map(|thread| (sender, thread))
        };
        let threads: Vec<_> =
            (1..workers).map(spawn).collect::<io::Result<_>>().map_err(could_not_start)?;
        let own = allocators.next().ok_or_else(|| failure("there are no workers"))?;
        threads
            .iter()
            .zip(allocators)
            .for_each(|((sender, _), allocator)| _ = sender.send(allocator));
        let own = with_peers(local(own), alarm, first).0;
        let others: thread::Result<Vec<_>> = threads
            .into_iter()
            .filter_map(|(_, thread)| thread.join().unwrap_or_else(|panic| Some(Err(panic))))
            .collect();
        let (own, others) =
            own.and_then(|own| Ok((own, others?))).unwrap_or_else(|panic| resume_unwind(panic));
        // The worker that had the error knows its kind; the others have only heard of it.
        let others = others.into_iter().filter(|other| {
            other.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Cluster)
        });
        let others = others.collect::<Result<_>>()?;
        Ok((own?, others))
    })
}

/// Runs this process's one worker over `sockets`. Returns also the bytes that it sent.
pub(super) fn on_network<R>(
    hosts: &Hosts,
    sockets: Vec<Option<TcpStream>>,
    timeout: Duration,
    work: impl FnOnce(&mut AllToAll) -> Result<R>,
) -> Result<(R, u64)> {
    let alarm = Alarm::default();
    let wire = |(peer, socket): (usize, Option<_>)| {
        socket
            .map(|socket| {
                Wire::new(socket, hosts.name(peer), hosts.process, timeout, alarm.clone())
            })
            .transpose()
    };
    let wires: Vec<Option<Arc<Wire>>> = sockets
        .into_iter()
        .enumerate()
        .map(wire)
        .collect::<io::Result<_>>()
        .map_err(could_not_start)?;
    let all = || wires.iter().flatten();
    let result = thread::scope(|scope| {
        let keep_beating = start_heartbeats(scope, all().map(|wire| &**wire))?;
        let links = wires.iter().map(|wire| wire.clone().map(Link::new)).collect();
        let (mut built, threads) = initialize_networking_from_sockets(
            allocators(1),
            links,
            hosts.process,
            1,
            Hooks::default(),
        )?;
        let farewell = |peers: &mut AllToAll| {
            let result = work(peers);
            // After this, a peer that sees the connection end knows that the last round was whole.
            all().filter(|_| alarm.get().is_none()).for_each(|wire| wire.farewell());
            result
        };
        let (result, is_agreed) =
            with_peers(Allocator::Tcp(built.remove(0).build()), &alarm, farewell);
        all().filter(|_| !is_agreed).for_each(|wire| wire.cut());
        drop((threads, keep_beating));
        Ok(result)
    });
    let result = result.map_err(could_not_start)?.unwrap_or_else(|panic| resume_unwind(panic))?;
    Ok((result, all().map(|wire| wire.bytes_sent.load(Relaxed)).sum()))
}
