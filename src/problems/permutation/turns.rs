//! The moves that are searched, and the names of all moves.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::Metric;
use super::definition::{Generator, Role, unknown_move};
use super::layout::Layout;
use super::shuffle::{Shuffle, Shuffler};
use crate::{Error, Result};

/// With more moves than this, no search gets past a few moves.
pub(super) const MAX_TURNS: usize = 1024;

/// A move of a [`PermutationPuzzle`](super::PermutationPuzzle), whose
/// [`notation`](super::PermutationPuzzle::notation) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn(pub(super) u16);

/// A move or a rotation of the definition.
#[derive(Clone)]
pub(super) struct Base<const N: usize> {
    name: String,
    pub role: Role,
    pub shuffle: Shuffle<N>,
    /// How often it must be repeated to change nothing, or [`MAX_TURNS`] + 2 if more often.
    pub order: i32,
}

/// A turn is a power of a base.
#[derive(Clone, Copy)]
pub(super) struct Power {
    pub base: usize,
    /// From minus half the order, exclusive, to half the order.
    pub exponent: i32,
}

#[derive(Clone)]
pub(super) struct Turns<const N: usize> {
    pub bases: Vec<Base<N>>,
    /// By turn. The powers of a base stand together, as `R`, `R2`, `R'`.
    pub powers: Vec<Power>,
    pub shuffles: Vec<Shuffle<N>>,
}

impl<const N: usize> Turns<N> {
    pub fn new(generators: &[Generator], metric: Metric, layout: &Layout<N>) -> Result<Self> {
        let shuffler = &layout.shuffler;
        let mut turns = Self { bases: Vec::new(), powers: Vec::new(), shuffles: Vec::new() };
        for (base, Generator { name, permutations, role }) in generators.iter().enumerate() {
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(Error::invalid_input(format!(
                    "the name of a move must be one word, not {name:?}"
                )));
            }
            if turns.bases.iter().any(|base| base.name == *name) {
                return Err(Error::invalid_input(format!("there are two moves named {name}")));
            }
            let shuffle = layout.shuffle(&format!("move {name}"), permutations)?;
            let powers = core::iter::successors(Some(shuffle), |power| {
                Some(shuffler.product(power, &shuffle))
            });
            let order = 1 + powers
                .take(MAX_TURNS + 1)
                .take_while(|power| *power != Shuffle::identity())
                .count() as i32;
            turns.bases.push(Base { name: name.clone(), role: *role, shuffle, order });
            let exponents =
                (1..order).map(|times| if 2 * times > order { times - order } else { times });
            let counts = |exponent: &i32| {
                *role == Role::Move && (metric == Metric::HalfTurn || exponent.abs() == 1)
            };
            turns.powers.extend(exponents.filter(counts).map(|exponent| Power { base, exponent }));
            if turns.powers.len() > MAX_TURNS {
                return Err(Error::invalid_input(format!(
                    "with the powers of {name} there are over {MAX_TURNS} moves, which is not supported; count only quarter turns"
                )));
            }
        }
        for (turn, &Power { base, exponent }) in (0..).map(Turn).zip(&turns.powers) {
            let shuffle = raised(shuffler, &turns.bases[base].shuffle, exponent.into());
            let name = turns.name(turn).unwrap_or_default();
            if turns.parse(&name, shuffler)? != shuffle {
                return Err(Error::invalid_input(format!(
                    "the name {name} stands for two different moves"
                )));
            }
            turns.shuffles.push(shuffle);
        }
        Ok(turns)
    }

    /// The same turns, of a puzzle that has only these slots.
    pub fn only(&self, slots: &Range<usize>) -> Self {
        let mut turns = self.clone();
        let bases = turns.bases.iter_mut().map(|base| &mut base.shuffle);
        for shuffle in bases.chain(&mut turns.shuffles) {
            let whole = core::mem::replace(shuffle, Shuffle::identity());
            for (at, slot) in slots.clone().enumerate() {
                shuffle.sources[at] = whole.sources[slot] - slots.start as u8;
                shuffle.twists[at] = whole.twists[slot];
            }
        }
        turns
    }

    pub fn name(&self, turn: Turn) -> Option<String> {
        let &Power { base, exponent } = self.powers.get(usize::from(turn.0))?;
        let (name, prime) = (&self.bases[base].name, if exponent < 0 { "'" } else { "" });
        Some(match exponent.abs() {
            1 => format!("{name}{prime}"),
            times => format!("{name}{times}{prime}"),
        })
    }

    /// The shuffle of a word such as `R`, `R2` or `R2'`. The longest name that fits counts.
    pub fn parse(&self, word: &str, shuffler: &Shuffler<N>) -> Result<Shuffle<N>> {
        let readings = self
            .bases
            .iter()
            .filter_map(|base| Some((base, exponent(word.strip_prefix(&base.name)?)?)));
        match readings.max_by_key(|(base, _)| base.name.len()) {
            Some((base, exponent)) => Ok(raised(shuffler, &base.shuffle, exponent)),
            None => Err(unknown_move(word, self.bases.iter().map(|base| &*base.name))),
        }
    }
}

/// What follows the name in a move. Word processors make the prime curly.
fn exponent(suffix: &str) -> Option<i64> {
    let (digits, sign) =
        suffix.strip_suffix(['\'', '’', '′']).map_or((suffix, 1), |digits| (digits, -1));
    match digits {
        "" => Some(sign),
        _ if digits.starts_with('+') => None,
        _ => digits.parse::<u32>().ok().map(|times| sign * i64::from(times)),
    }
}

fn raised<const N: usize>(
    shuffler: &Shuffler<N>,
    shuffle: &Shuffle<N>,
    exponent: i64,
) -> Shuffle<N> {
    let power = shuffler.power(shuffle, exponent.unsigned_abs());
    if exponent < 0 { shuffler.inverse(&power) } else { power }
}
