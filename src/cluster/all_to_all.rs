//! Rounds in which every worker sends a packet to every other. timely moves the packets, and its
//! progress tracking tells when a round is whole.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use serde_bytes::ByteBuf;
use timely::communication::allocator::Allocator;
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::Input;
use timely::dataflow::operators::generic::Operator;
use timely::worker::Worker;

use super::failure;
use super::link::{Alarm, LINK_BYTES};
use crate::control::Result;

/// How soon a waiting worker notices the alarm.
const NAP: Duration = Duration::from_millis(10);

/// To whom, from whom, in which round, and what.
type Packet = (usize, usize, u64, ByteBuf);

pub(super) struct AllToAll {
    input: InputHandleVec<u64, Packet>,
    worker: Worker,
    arrived: Rc<RefCell<Vec<Packet>>>,
    /// The rounds before this are whole.
    frontier: Rc<Cell<u64>>,
    next_round: u64,
    alarm: Alarm,
    /// The connections to other processes.
    links: usize,
}

impl AllToAll {
    pub fn new(allocator: Allocator, alarm: Alarm) -> Self {
        let links = if matches!(allocator, Allocator::Tcp(_)) { allocator.peers() - 1 } else { 0 };
        // Spinning would take the core from the threads that carry the packets.
        let config = timely::WorkerConfig::default().idle_spin(Duration::ZERO);
        // A worker with no timer never sleeps.
        let mut worker = Worker::new(config, allocator, Some(Instant::now()));
        let (mut input, arrived, frontier) =
            (InputHandleVec::new(), Rc::<RefCell<Vec<_>>>::default(), Rc::<Cell<u64>>::default());
        let (inbox, progress) = (arrived.clone(), frontier.clone());
        worker.dataflow(|scope| {
            let route = Exchange::new(|packet: &Packet| packet.0 as u64);
            scope.input_from(&mut input).sink(route, "receive", move |(packets, frontier)| {
                packets.for_each(|_, packets| inbox.borrow_mut().append(packets));
                progress.set(frontier.frontier().first().copied().unwrap_or(u64::MAX));
            });
        });
        Self { input, worker, arrived, frontier, next_round: 0, alarm, links }
    }

    pub fn index(&self) -> usize {
        self.worker.index()
    }

    pub fn workers(&self) -> usize {
        self.worker.peers()
    }

    /// The memory that the links hold, whatever is sent.
    pub fn link_bytes(&self) -> u64 {
        self.links as u64 * LINK_BYTES
    }

    /// Sends this worker's packets of the next round, one for each worker in order.
    pub fn send(&mut self, packets: impl Iterator<Item = Vec<u8>>) {
        let (from, round) = (self.index(), *self.input.time());
        packets
            .enumerate()
            .for_each(|(to, bytes)| self.input.send((to, from, round, ByteBuf::from(bytes))));
        self.input.advance_to(round + 1);
        self.worker.step();
    }

    /// Waits for the oldest round not yet received, and returns its packets by sender.
    pub fn receive(&mut self) -> Result<Vec<Vec<u8>>> {
        while self.frontier.get() <= self.next_round {
            wait(&mut self.worker, &self.alarm)?;
        }
        let mut packets: Vec<_> = self
            .arrived
            .borrow_mut()
            .extract_if(.., |packet| packet.2 == self.next_round)
            .collect();
        packets.sort_unstable_by_key(|packet| packet.1);
        self.next_round += 1;
        if packets.iter().map(|packet| packet.1).ne(0..self.workers()) {
            return Err(failure("a process left a round unfinished"));
        }
        Ok(packets.into_iter().map(|packet| packet.3.into_vec()).collect())
    }

    /// Waits until every worker has closed too, so that none is left waiting for this one.
    pub fn close(self) -> Result<()> {
        let Self { input, mut worker, alarm, .. } = self;
        input.close();
        while worker.has_dataflows() {
            wait(&mut worker, &alarm)?;
        }
        Ok(())
    }
}

fn wait(worker: &mut Worker, alarm: &Alarm) -> Result<()> {
    alarm.get().cloned().map_or(Ok(()), Err)?;
    worker.step_or_park(Some(NAP));
    Ok(())
}
