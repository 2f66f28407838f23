//! One position for each class of those that differ by a rotation.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::layout::Layout;
use super::shuffle::Shuffle;
use super::turns::Turns;
use crate::{Error, Result};

/// No solid has over 120 symmetries.
const MAX_ROTATIONS: usize = 256;

/// The images whose fingerprints are summed side by side.
const LANES: usize = 32;

/// A fingerprint leaves these bits for its lane, so that the greatest one tells where it is.
const LANE_BITS: u16 = LANES as u16 - 1;

/// Whole orbits are fingerprinted until there are this many slots, which leaves few ties.
const FINGERPRINTED_SLOTS: usize = 8;

/// The rotations that take moves to moves and the solved position to itself, once its pieces are renamed.
///
/// The canonical position is the image with the greatest fingerprint, and of those the greatest bytes. The
/// fingerprints of all images are a few vector additions, so usually only one image is made.
#[derive(Clone)]
pub(super) struct Symmetries<const N: usize> {
    rotations: Vec<Rotation<N>>,
    /// For each chunk of rotations and each slot that counts: by its byte, what it adds to the fingerprints.
    terms: Vec<[Terms; 256]>,
    slots: Vec<u8>,
}

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Terms([u16; LANES]);

#[derive(Clone)]
struct Rotation<const N: usize> {
    shuffle: Shuffle<N>,
    /// At its orbit's first slot plus its number, the byte that each piece becomes if it is untwisted.
    renamed: [u8; N],
}

impl<const N: usize> Rotation<N> {
    /// `None` if it would have to tell equal pieces apart.
    fn new(shuffle: Shuffle<N>, layout: &Layout<N>) -> Option<Self> {
        let (turned, mut renamed) = (layout.shuffler.apply(&layout.solved, &shuffle), [0; N]);
        for slot in 0..N {
            let piece = turned[slot] & layout.piece_masks[slot];
            let untwisted =
                layout.shuffler.difference(slot, layout.solved[slot], turned[slot] - piece);
            renamed[usize::from(layout.first_slots[slot] + piece)] = untwisted;
        }
        Some(Self { shuffle, renamed })
            .filter(|it| it.image(&layout.solved, layout) == layout.solved)
    }

    #[inline(always)]
    fn image(&self, position: &[u8; N], layout: &Layout<N>) -> [u8; N] {
        let mut renaming =
            Shuffle { sources: [0; N], twists: layout.shuffler.apply(position, &self.shuffle) };
        for slot in 0..N {
            let piece = renaming.twists[slot] & layout.piece_masks[slot];
            renaming.sources[slot] = layout.first_slots[slot].wrapping_add(piece);
            renaming.twists[slot] ^= piece;
        }
        layout.shuffler.apply(&self.renamed, &renaming)
    }
}

impl<const N: usize> Symmetries<N> {
    pub fn new(turns: &Turns<N>, layout: &Layout<N>) -> Result<Self> {
        let (shuffler, moves) = (&layout.shuffler, BTreeSet::from_iter(&turns.shuffles));
        let keeps_moves = |rotation: &Shuffle<N>| {
            let inverse = shuffler.inverse(rotation);
            moves.iter().all(|it| {
                moves.contains(&shuffler.product(&shuffler.product(&inverse, it), rotation))
            })
        };
        let rotations: Vec<_> = all_rotations(turns, layout)?
            .into_iter()
            .filter(keeps_moves)
            .filter_map(|it| Rotation::new(it, layout))
            .collect();
        let mut slots = Vec::new();
        for (_, orbit) in layout.orbits() {
            let is_moved =
                moves.iter().any(|it| orbit.clone().any(|slot| it.sources[slot] != slot as u8));
            if is_moved && slots.len() < FINGERPRINTED_SLOTS && rotations.len() > 1 {
                slots.extend(orbit.map(|slot| slot as u8));
            }
        }
        let mut terms =
            vec![[Terms([0; LANES]); 256]; rotations.len().div_ceil(LANES) * slots.len()];
        for (number, rotation) in rotations.iter().enumerate().filter(|_| !slots.is_empty()) {
            let (terms, inverse) =
                (&mut terms[number / LANES * slots.len()..], shuffler.inverse(&rotation.shuffle));
            for byte in 0..=u8::MAX {
                let image = rotation.image(&[byte; N], layout);
                for (terms, &slot) in terms.iter_mut().zip(&slots) {
                    let target = inverse.sources[usize::from(slot)];
                    terms[usize::from(byte)].0[number % LANES] =
                        term(target, image[usize::from(target)]);
                }
            }
        }
        Ok(Self { rotations, terms, slots })
    }

    pub fn count(&self) -> usize {
        self.rotations.len()
    }

    #[inline(always)]
    pub fn canonical(&self, position: &[u8; N], layout: &Layout<N>) -> [u8; N] {
        if self.rotations.len() == 1 {
            return *position;
        }
        // The greatest fingerprint, above the number of its rotation.
        let (mut best, mut is_tied) = (0, false);
        for chunk in 0..self.rotations.len().div_ceil(LANES) {
            let fingerprints = self.fingerprints(chunk, position);
            let greatest = fingerprints.iter().fold(0, |greatest, &next| next.max(greatest));
            let class = greatest | LANE_BITS;
            let equals: u16 =
                fingerprints.iter().map(|&it| u16::from(it | LANE_BITS == class)).sum();
            let found =
                usize::from(class) << 16 | (chunk * LANES) | usize::from(greatest & LANE_BITS);
            is_tied |= equals > 1 || found >> 16 == best >> 16;
            best = best.max(found);
        }
        match self.rotations.get(best & 0xFFFF) {
            Some(rotation) if !is_tied => rotation.image(position, layout),
            _ => self.break_tie((best >> 16) as u16, position, layout),
        }
    }

    /// The fingerprints of a chunk's images, each with its lane in the low bits.
    #[inline(always)]
    fn fingerprints(&self, chunk: usize, position: &[u8; N]) -> [u16; LANES] {
        let mut sums: [u16; LANES] = core::array::from_fn(|lane| lane as u16);
        for (terms, &slot) in self.terms[chunk * self.slots.len()..].iter().zip(&self.slots) {
            let Terms(terms) = &terms[usize::from(position[usize::from(slot) % N])];
            for lane in 0..LANES {
                sums[lane] = sums[lane].wrapping_add(terms[lane]);
            }
        }
        sums
    }

    /// The greatest of the images whose fingerprint is `class`.
    #[inline(never)]
    fn break_tie(&self, class: u16, position: &[u8; N], layout: &Layout<N>) -> [u8; N] {
        let fingerprints = (0..).flat_map(|chunk| self.fingerprints(chunk, position));
        let tied =
            self.rotations.iter().zip(fingerprints).filter(|(_, it)| it | LANE_BITS == class);
        tied.map(|(rotation, _)| rotation.image(position, layout)).max().unwrap_or(*position)
    }
}

/// What a byte in a slot adds to a fingerprint. Any scattered numbers will do.
fn term(slot: u8, byte: u8) -> u16 {
    let mixed = u32::from_le_bytes([slot, byte, 1, 0]).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x9E37_79B9) >> 16) as u16 & !LANE_BITS
}

/// The products of the rotations that are declared.
fn all_rotations<const N: usize>(
    turns: &Turns<N>,
    layout: &Layout<N>,
) -> Result<BTreeSet<Shuffle<N>>> {
    let (mut all, mut waiting) = (BTreeSet::new(), vec![Shuffle::identity()]);
    while let Some(rotation) = waiting.pop() {
        if all.insert(rotation) {
            waiting.extend(
                turns.rotations.iter().map(|declared| layout.shuffler.product(&rotation, declared)),
            );
        }
        if all.len() > MAX_ROTATIONS {
            return Err(Error::invalid_input(format!(
                "the rotations have over {MAX_ROTATIONS} products, so they are not rotations of one puzzle"
            )));
        }
    }
    Ok(all)
}
