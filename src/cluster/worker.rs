//! One worker's share of a breadth-first search.
//!
//! A layer is built in rounds. In each, a worker expands some of its states and sends every successor
//! to its owner, who keeps it if it is new. A worker sends only when the round before last has
//! arrived, which bounds what is in flight however wide the layer is.

use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;

use super::checkpoint::Checkpoints;
use super::encode::encoded;
use super::status::{StatusExchange, undecodable};
use super::{Encode, stable_hash};
use crate::control::{Budget, Error, Observer, Result, Stats, Stop};
use crate::engine::layered::{Batch, BatchSize, Candidates, Frontier, Parents};
use crate::problem::{Forwards, HeapBytes, SearchProblem};
use crate::visited::{Hashed, HashedSet, Strategy};

/// What a worker sends in a round, to all together.
const ROUND_BYTES: usize = 512 << 10;

/// Two rounds are in flight, and each is held by its sender, timely, the link and its receiver.
const BUFFER_BYTES: u64 = 12 * ROUND_BYTES as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Count,
    Goal,
}

/// Encodes each state into the outbox of its owner, and returns the bytes of all.
#[inline]
fn route<S: Encode>(states: &[S], outboxes: &mut [Vec<u8>]) -> usize {
    let (mut encoded, mut bytes) = (Vec::with_capacity(64), 0);
    for state in states {
        encoded.clear();
        state.encode(&mut encoded);
        let owner = ((stable_hash(&encoded) >> 32) * outboxes.len() as u64) >> 32;
        outboxes[owner as usize].extend_from_slice(&encoded);
        bytes += encoded.len();
    }
    bytes
}

/// The part of the space that one worker owns.
struct Share<'a, P: SearchProblem> {
    problem: &'a P,
    frontier: Frontier<P::State, HashedSet<P::State>>,
    batch: Batch<P::State, P::Move>,
    received: Candidates<P::State>,
}

impl<P: SearchProblem<State: Encode + Eq + Hash>> Share<'_, P> {
    /// Expands a round's worth of `parents`, into an outbox for each owner.
    fn expand(
        &mut self,
        parents: &mut Range<u64>,
        outboxes: &mut [Vec<u8>],
        budget: &mut Budget,
    ) -> Result<()> {
        let share = ROUND_BYTES / outboxes.len() * 9 / 8;
        for outbox in outboxes.iter_mut().filter(|_| parents.end - parents.start > 1000) {
            outbox.try_reserve(share).map_err(|_| Error::allocation(share as u64))?;
        }
        let mut bytes = 0;
        while bytes < ROUND_BYTES && !parents.is_empty() {
            let some = Parents { states: self.frontier.states().run(parents.clone()), steps: &[] };
            self.batch.expand::<P, Forwards, HashedSet<_>>(
                self.problem,
                self.frontier.heap_bytes,
                some,
                BatchSize::SERIAL,
                budget,
            )?;
            parents.start += self.batch.ends().len() as u64;
            bytes += route(self.batch.candidates().states(), outboxes);
            self.batch.clear(budget);
        }
        Ok(())
    }

    /// Keeps those of the encoded states that are new.
    fn take(&mut self, mut bytes: &[u8], sender: usize, budget: &mut Budget) -> Result<()> {
        while !bytes.is_empty() {
            let before = bytes.len();
            let mut is_sound = true;
            let decoded = core::iter::from_fn(|| {
                let state = P::State::decode(Some(&mut bytes).filter(|bytes| !bytes.is_empty())?);
                is_sound = state.is_some();
                state
            });
            self.received.refill(decoded, BatchSize::SERIAL.states, budget)?;
            if !is_sound || bytes.len() == before {
                return Err(undecodable(sender));
            }
            self.received.compute_tokens(self.frontier.set(), budget)?;
            self.frontier.insert_all(self.problem, &mut self.received, budget)?;
            budget.check()?;
        }
        Ok(())
    }
}

pub(super) struct Worker<'a, P: SearchProblem> {
    share: Share<'a, P>,
    status: StatusExchange<'a>,
    checkpoints: Option<Checkpoints<'a>>,
    /// Its statistics count this worker's own work.
    pub budget: Budget,
    /// The numbers of this worker's states in each finished layer.
    layers: Vec<Range<u64>>,
    /// Of all workers together.
    pub counts: Vec<u64>,
    pub stats: Stats,
}

impl<'a, P: SearchProblem<State: Encode + Eq + Hash>> Worker<'a, P> {
    pub fn new(
        problem: &'a P,
        status: StatusExchange<'a>,
        checkpoints: Option<Checkpoints<'a>>,
        budget: Budget,
    ) -> Result<Self> {
        let set = Hashed.new_set(problem)?;
        let heap_bytes = HeapBytes::new(&set, &budget);
        let frontier = Frontier::new(set, heap_bytes);
        let share = Share { problem, frontier, batch: Batch::new(), received: Candidates::new() };
        Ok(Self {
            share,
            status,
            checkpoints,
            budget,
            layers: Vec::new(),
            counts: Vec::new(),
            stats: Stats::default(),
        })
    }

    /// Builds layers to the end, or to a goal; then it returns the states of a path, goal first.
    pub fn run(
        &mut self,
        starts: &[P::State],
        aim: Aim,
        observer: Observer<'_>,
    ) -> Result<Option<Vec<P::State>>> {
        let saved = self
            .budget
            .charge(BUFFER_BYTES + self.status.peers.link_bytes())
            .and_then(|()| self.checkpoints.as_ref().map_or(Ok(0), Checkpoints::survey));
        let saved = self.status.note(saved).unwrap_or(0);
        let saved = self.gather(&saved)?.into_iter().min().unwrap_or(0);
        loop {
            let depth = self.layers.len() as u64;
            match &self.checkpoints {
                Some(checkpoints) if depth < saved => {
                    let take = |bytes: &[u8], budget: &mut Budget| {
                        self.share.take(bytes, checkpoints.worker, budget)
                    };
                    self.status.note(checkpoints.load(depth, &mut self.budget, take));
                }
                _ if depth == 0 => self.seed(starts),
                _ => self.exchange(observer)?,
            }
            if !self.end_layer(depth >= saved)? {
                return Ok(None);
            }
            observer(&self.stats);
            let problem = self.share.problem;
            if aim == Aim::Goal {
                if let Some(goal) = self.least(depth as usize, |state| problem.is_goal(state))? {
                    return self.trace(goal).map(Some);
                }
            } else {
                self.share.frontier.forget_old_layers(problem, &mut self.budget);
            }
        }
    }

    fn own_stats(&self) -> Stats {
        Stats { stored: self.share.frontier.states().end(), ..self.budget.stats }
    }

    fn gather<T: Encode>(&mut self, value: &T) -> Result<Vec<T>> {
        let own = self.own_stats();
        self.status.gather(value, &own)
    }

    fn outboxes(&self) -> Vec<Vec<u8>> {
        alloc::vec![Vec::new(); self.status.peers.workers()]
    }

    /// Every worker has all the starts, and keeps its own.
    fn seed(&mut self, starts: &[P::State]) {
        let (mut outboxes, own) = (self.outboxes(), self.status.peers.index());
        route(starts, &mut outboxes);
        self.status.note(self.share.take(&outboxes[own], own, &mut self.budget));
    }

    /// Builds the next layer. Each round is sent before the last is received, so that the workers
    /// compute while their packets travel.
    fn exchange(&mut self, observer: Observer<'_>) -> Result<()> {
        let mut parents = self.layers.last().cloned().unwrap_or_default();
        self.send_round(&mut parents);
        loop {
            self.send_round(&mut parents);
            if !self.receive_round()? {
                return self.receive_round().map(drop);
            }
            observer(&self.stats);
        }
    }

    fn send_round(&mut self, parents: &mut Range<u64>) {
        let mut outboxes = self.outboxes();
        if !self.status.has_pending_error() {
            self.status.note(self.share.expand(parents, &mut outboxes, &mut self.budget));
        }
        let own = self.own_stats();
        self.status.send(outboxes.into_iter(), &own, !parents.is_empty());
    }

    /// Returns whether any worker had more to expand.
    fn receive_round(&mut self) -> Result<bool> {
        let round = self.status.receive()?;
        (self.stats.expanded, self.stats.generated) = (round.expanded, round.generated);
        self.status.note(self.check_limits(round.stored.saturating_sub(self.stats.stored)));
        for (sender, bytes) in round.payloads.iter().enumerate() {
            if !self.status.has_pending_error() {
                self.status.note(self.share.take(bytes, sender, &mut self.budget));
            }
        }
        Ok(round.has_more)
    }

    /// Whether the layer being built may have `count` states.
    fn check_limits(&self, count: u64) -> Result<()> {
        // This worker's budget counts no states as stored, so those of all workers are added.
        let total = if count == 0 { 0 } else { self.stats.stored.saturating_add(count) };
        let is_allowed = self.budget.allowance(self.layers.len() as u64, total)? == total;
        if is_allowed { Ok(()) } else { Err(Stop::States.into()) }
    }

    /// Counts the layer just built, and saves it if it is new. `false` if it is empty everywhere.
    fn end_layer(&mut self, is_new: bool) -> Result<bool> {
        self.share.frontier.next_layer();
        let layer = self.share.frontier.layer();
        let count =
            self.gather(&(layer.end - layer.start))?.into_iter().fold(0, u64::saturating_add);
        if count == 0 {
            return Ok(false);
        }
        let (depth, states) =
            (self.layers.len() as u64, self.share.frontier.states().iter(layer.clone()));
        let checkpoints = self.checkpoints.as_ref().filter(|_| is_new);
        let kept = (self.check_limits(count).and_then(|()| self.budget.check()))
            .and_then(|()| self.budget.reserve(&mut self.layers, 1))
            .and_then(|()| self.budget.reserve(&mut self.counts, 1))
            .and_then(|()| {
                checkpoints
                    .map_or(Ok(()), |checkpoints| checkpoints.save(depth, states, &mut self.budget))
            });
        self.status.note(kept);
        // The layer counts only once every worker has accepted it.
        self.gather(&true)?;
        self.layers.push(layer);
        self.counts.push(count);
        self.stats = Stats {
            stored: self.stats.stored + count,
            depth,
            peak_bytes: self.budget.stats.peak_bytes,
            ..self.stats
        };
        Ok(true)
    }

    /// Of all workers' states at `depth` that pass `test`, the one with the least bytes. That does not
    /// depend on who owns what, so the path is the same for any number of workers.
    fn least(
        &mut self,
        depth: usize,
        test: impl Fn(&P::State) -> bool,
    ) -> Result<Option<P::State>> {
        let mut own = None;
        let scan =
            self.share.frontier.states().iter(self.layers[depth].clone()).try_for_each(|state| {
                if test(state) {
                    own = own.take().into_iter().chain([encoded(state)]).min();
                }
                self.budget.tick()
            });
        self.status.note(scan);
        let least = self
            .gather(&own)?
            .into_iter()
            .zip(0..)
            .filter_map(|(bytes, sender)| Some((bytes?, sender)))
            .min();
        least
            .map(|(bytes, sender)| {
                P::State::decode(&mut &bytes[..]).ok_or_else(|| undecodable(sender))
            })
            .transpose()
    }

    /// No parents are sent or stored. Each layer is searched once more, for a state that leads on.
    fn trace(&mut self, goal: P::State) -> Result<Vec<P::State>> {
        let (problem, mut states) = (self.share.problem, alloc::vec![goal]);
        for depth in (0..self.layers.len() - 1).rev() {
            let leads_on = |state: &P::State| {
                let mut is_parent = false;
                problem.successors(state, |_, next| is_parent |= states.last() == Some(&next));
                is_parent
            };
            let parent = self.least(depth, leads_on)?.ok_or_else(Error::unrepeatable)?;
            states.push(parent);
        }
        Ok(states)
    }
}
