//! Ruling out moves that cancel, merge or commute.
//!
//! Of the sequences that differ only so, the shortest and then the first in the order of the moves is
//! allowed. So IDA* finds the same path as without the automaton.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::shuffle::Shuffler;
use super::turns::{MAX_TURNS, Power, Turns};
use super::{Metric, Turn};

/// Keeps the table within the processor's second cache. A history that does not fit is forgotten, which
/// only allows more.
const MAX_ENTRIES: usize = 1 << 17;

const RULED_OUT: u16 = u16::MAX;

/// What the moves so far leave open to one base.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    /// It has just turned this far, with nothing since but moves that commute with it.
    Turned(i32),
    /// A turn of it would merge with an earlier one, or should have come earlier.
    Closed,
}

const FREE: Status = Status::Turned(0);

#[derive(Clone)]
pub(super) struct Automaton {
    /// By history and then by turn, the next history.
    transitions: Vec<u16>,
    turns: usize,
}

impl Automaton {
    pub fn new<const N: usize>(turns: &Turns<N>, metric: Metric, shuffler: &Shuffler<N>) -> Self {
        let shuffles = || turns.bases.iter().map(|base| &base.shuffle);
        let commuting =
            |a| shuffles().map(|b| shuffler.product(a, b) == shuffler.product(b, a)).collect();
        let commutes: Vec<Vec<bool>> = shuffles().map(commuting).collect();
        let after = |history: &[Status], Power { base, exponent }| {
            let own = turned(history[base], exponent, turns.bases[base].order, metric)?;
            let status = |other: usize| match commutes[base][other] {
                false => FREE,
                true if other == base => own,
                true if other < base => Status::Closed,
                true => history[other],
            };
            Some((0..history.len()).map(status).collect::<Vec<_>>())
        };
        let most = (MAX_ENTRIES / turns.powers.len().max(1)).min(RULED_OUT.into());
        let mut histories = vec![vec![FREE; turns.bases.len()]];
        let (mut numbers, mut transitions) =
            (BTreeMap::from([(histories[0].clone(), 0)]), Vec::new());
        let mut done = 0;
        while let Some(history) = histories.get(done).cloned() {
            transitions.extend(turns.powers.iter().map(|&power| match after(&history, power) {
                None => RULED_OUT,
                Some(next) if histories.len() >= most => numbers.get(&next).copied().unwrap_or(0),
                Some(next) => *numbers.entry(next).or_insert_with_key(|next| {
                    histories.push(next.clone());
                    histories.len() as u16 - 1
                }),
            }));
            done += 1;
        }
        Self { transitions, turns: turns.powers.len() }
    }

    #[inline(always)]
    pub fn after(&self, history: u32, turn: Turn) -> Option<u32> {
        let next = *self.transitions.get(history as usize * self.turns + usize::from(turn.0))?;
        (next != RULED_OUT).then_some(next.into())
    }
}

/// The status of a base after a turn of its own, or `None` if that is ruled out. Quarter turns may repeat up
/// to half of the way round, and that far only forwards.
fn turned(status: Status, exponent: i32, order: i32, metric: Metric) -> Option<Status> {
    let Status::Turned(before) = status else { return None };
    let total = before + exponent;
    match metric {
        Metric::HalfTurn => Some(Status::Closed),
        // The true order is not known, so the count cannot rule anything out.
        Metric::QuarterTurn if order > MAX_TURNS as i32 => {
            (before * exponent >= 0).then_some(Status::Turned(exponent))
        }
        Metric::QuarterTurn => (before * exponent >= 0 && -order < 2 * total && 2 * total <= order)
            .then_some(Status::Turned(total)),
    }
}
