//! The moves that are searched, and their names.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::definition::{Generator, Role};
use super::layout::Layout;
use super::notation::{Effect, Notation};
use super::shuffle::{Shuffle, Shuffler};
use super::{Definition, Metric};
use crate::{Error, Result};

/// With more moves than this, no search gets past a few moves.
pub(super) const MAX_TURNS: usize = 1024;

/// A move of a [`PermutationPuzzle`](super::PermutationPuzzle), whose
/// [`notation`](super::PermutationPuzzle::notation) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn(pub(super) u16);

/// A move that is searched: one of the definition, or a power of that.
#[derive(Clone)]
pub(super) struct Base<const N: usize> {
    name: String,
    /// Which power of the move of that name this is, and that move's order.
    stride: i64,
    named_order: i32,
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
    pub rotations: Vec<Shuffle<N>>,
    pub notation: Notation<N>,
}

impl<const N: usize> Turns<N> {
    pub fn new(definition: &Definition, metric: Metric, layout: &Layout<N>) -> Result<Self> {
        let shuffler = &layout.shuffler;
        let (bases, powers, shuffles, rotations) = Default::default();
        let mut turns =
            Self { bases, powers, shuffles, rotations, notation: Notation::new(shuffler) };
        if definition.generators.len() > MAX_TURNS {
            return Err(Error::invalid_input(too_many_moves()));
        }
        for Generator { name, permutations, role } in &definition.generators {
            let whole = layout.shuffle(&format!("move {name}"), permutations)?;
            let rotation = match role {
                Role::Rotation => {
                    turns.rotations.push(whole);
                    whole
                }
                Role::Move { strides } => {
                    for &stride in strides {
                        let shuffle = shuffler.signed_power(&whole, stride);
                        let [named_order, order] =
                            [whole, shuffle].map(|it| order_of(&it, shuffler));
                        turns.add(
                            Base { name: name.clone(), stride, named_order, shuffle, order },
                            metric,
                        )?;
                    }
                    Shuffle::identity()
                }
            };
            turns.notation.add(name, Effect { whole, rotation })?;
        }
        for (name, moves) in &definition.aliases {
            turns.notation.add(name, turns.notation.read(moves)?)?;
        }
        for (turn, &Power { base, exponent }) in (0..).map(Turn).zip(&turns.powers) {
            let shuffle = shuffler.signed_power(&turns.bases[base].shuffle, exponent.into());
            let name = turns.name(turn).unwrap_or_default();
            if turns.notation.single_move(&name).is_none_or(|effect| effect.whole != shuffle) {
                return Err(Error::invalid_input(format!(
                    "the name {name} stands for two different moves"
                )));
            }
            turns.shuffles.push(shuffle);
        }
        Ok(turns)
    }

    /// Adds the powers of `base` that count as one move.
    fn add(&mut self, base: Base<N>, metric: Metric) -> Result<()> {
        let exponents = (1..base.order).map(|times| nearest(times.into(), base.order) as i32);
        let counted =
            exponents.filter(|exponent| metric == Metric::HalfTurn || exponent.abs() == 1);
        self.powers.extend(counted.map(|exponent| Power { base: self.bases.len(), exponent }));
        if self.powers.len() > MAX_TURNS {
            return Err(Error::invalid_input(format!(
                "with the powers of {} there are over {MAX_TURNS} moves, which is not supported; count only quarter turns",
                base.name
            )));
        }
        self.bases.push(base);
        Ok(())
    }

    /// The same turns, of a puzzle that has only these slots. Its notation still has all slots, so it can read no scramble.
    pub fn only(&self, slots: &Range<usize>) -> Self {
        let mut turns = self.clone();
        let bases = turns.bases.iter_mut().map(|base| &mut base.shuffle);
        for shuffle in bases.chain(&mut turns.shuffles).chain(&mut turns.rotations) {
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
        let Base { name, stride, named_order, .. } = &self.bases[base];
        let mut exponent = i64::from(exponent) * stride;
        if *named_order <= MAX_TURNS as i32 {
            exponent = nearest(exponent, *named_order);
        }
        let prime = if exponent < 0 { "'" } else { "" };
        Some(match exponent.abs() {
            1 => format!("{name}{prime}"),
            times => format!("{name}{times}{prime}"),
        })
    }
}

pub(super) fn too_many_moves() -> String {
    format!("a definition with over {MAX_TURNS} moves and rotations is not supported")
}

fn order_of<const N: usize>(shuffle: &Shuffle<N>, shuffler: &Shuffler<N>) -> i32 {
    let powers =
        core::iter::successors(Some(*shuffle), |power| Some(shuffler.product(power, shuffle)));
    1 + powers.take(MAX_TURNS + 1).take_while(|power| *power != Shuffle::identity()).count() as i32
}

/// The exponent of the same effect that lies between minus half the order, exclusive, and half the order.
fn nearest(exponent: i64, order: i32) -> i64 {
    let (times, order) = (exponent.rem_euclid(order.into()), i64::from(order));
    if 2 * times > order { times - order } else { times }
}
