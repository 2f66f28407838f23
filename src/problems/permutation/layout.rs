//! How a definition's orbits lie in the bytes of a position.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::shuffle::{Shuffle, Shuffler};
use super::{Orbit, Permutation};
use crate::{Error, Result};

/// The orbits' slots follow each other, a byte each. Its low bits name the piece, and the rest count its
/// orientation. Unused slots hold 0.
#[derive(Clone)]
pub(super) struct Layout<const N: usize> {
    pub orbits: Vec<Orbit>,
    pub shuffler: Shuffler<N>,
    pub solved: [u8; N],
    /// For each slot, the bits that name its piece, and the first slot of its orbit.
    pub piece_masks: [u8; N],
    pub first_slots: [u8; N],
}

impl<const N: usize> Layout<N> {
    pub fn new(orbits: &[Orbit]) -> Result<Self> {
        let (mut moduli, mut solved, mut piece_masks, mut first_slots) =
            ([0; N], [0; N], [0; N], [0; N]);
        let mut first = 0;
        for (number, orbit) in orbits.iter().enumerate() {
            orbit.check().map_err(|why| Error::invalid_input(format!("orbit {number}: {why}")))?;
            if first + orbit.pieces.len() > N {
                let hint = if orbits.iter().map(|orbit| orbit.pieces.len()).sum::<usize>() <= 256 {
                    "; use a larger one, such as build_wide::<256>"
                } else {
                    "; the most that any holds is 256"
                };
                return Err(Error::invalid_input(format!(
                    "the pieces do not fit a position of {N} bytes{hint}"
                )));
            }
            let stride = orbit.stride();
            for (at, piece) in orbit.pieces.iter().enumerate() {
                let slot = first + at;
                moduli[slot] =
                    if orbit.orientations > 1 { (stride * orbit.orientations) as u8 } else { 0 };
                solved[slot] = (piece + stride * orbit.solved_twists.get(at).unwrap_or(&0)) as u8;
                (piece_masks[slot], first_slots[slot]) = ((stride - 1) as u8, first as u8);
            }
            first += orbit.pieces.len();
        }
        (first..N).for_each(|slot| first_slots[slot] = slot as u8);
        Ok(Self {
            orbits: orbits.to_vec(),
            shuffler: Shuffler::new(moduli),
            solved,
            piece_masks,
            first_slots,
        })
    }

    /// Each orbit, with its slots.
    pub fn orbits(&self) -> impl Iterator<Item = (&Orbit, Range<usize>)> {
        self.orbits.iter().scan(0, |end, orbit| {
            *end += orbit.pieces.len();
            Some((orbit, *end - orbit.pieces.len()..*end))
        })
    }

    /// One shuffle for the permutations of the first orbits. Errors begin with `subject`.
    pub fn shuffle(&self, subject: &str, permutations: &[Permutation]) -> Result<Shuffle<N>> {
        if permutations.len() > self.orbits.len() {
            let (given, orbits) = (permutations.len(), self.orbits.len());
            return Err(Error::invalid_input(format!(
                "{subject} has {given} permutations for {orbits} orbits"
            )));
        }
        let mut shuffle = Shuffle::identity();
        for (number, ((orbit, slots), permutation)) in self.orbits().zip(permutations).enumerate() {
            permutation
                .check(orbit, 0)
                .map_err(|why| Error::invalid_input(format!("{subject}, orbit {number}: {why}")))?;
            for (slot, source) in slots.clone().zip(&permutation.sources) {
                shuffle.sources[slot] = (slots.start + source) as u8;
            }
            for (slot, twist) in slots.zip(&permutation.twists) {
                shuffle.twists[slot] = (twist * orbit.stride()) as u8;
            }
        }
        Ok(shuffle)
    }

    /// Whether `bytes` hold each orbit's pieces, in any order and in valid orientations.
    pub fn holds(&self, bytes: &[u8; N]) -> bool {
        let mut end = 0;
        let are_valid = self.orbits().all(|(orbit, slots)| {
            end = slots.end;
            let (stride, mut surplus) = (orbit.stride(), [0; 256]);
            for (&byte, &piece) in bytes[slots.clone()].iter().zip(&orbit.pieces) {
                surplus[usize::from(byte) % stride] += 1;
                surplus[piece] -= 1;
            }
            surplus == [0i16; 256]
                && bytes[slots].iter().all(|&byte| usize::from(byte) / stride < orbit.orientations)
        });
        are_valid && bytes[end..].iter().all(|&byte| byte == 0)
    }
}
