//! Numbering the positions of the orbits whose pieces all differ.
//!
//! Each level of the [`Group`] at which something can change gives a digit. For a slot's piece, the digit says
//! which of the possible pieces is there once the earlier levels have been undone. For a twist, it is the
//! orientation of that slot's own piece, wherever the piece is. The other orientations follow from those.

use alloc::vec::Vec;

use super::Position;
use super::group::Group;
use super::index::Digit;
use super::layout::Layout;
use super::shuffle::Shuffle;

/// The positions that are ranked side by side, since each level waits for the one before.
const LANES: usize = 16;

pub(super) struct GroupRank<const N: usize> {
    levels: Vec<Level<N>>,
    /// By home slot, the pieces whose orientations are digits.
    twists: Vec<(usize, Digit)>,
    /// The slots that those pieces can be in, and by home slot the weight of a piece's orientation.
    twisted_slots: Vec<u8>,
    twist_weights: [u64; N],
}

struct Level<const N: usize> {
    slot: usize,
    digit: Digit,
    /// By the home slot of the piece that is there.
    values: [u8; N],
    /// By value: an element that brings that piece there, and the sources of its inverse.
    elements: Vec<Shuffle<N>>,
    inverses: Vec<[u8; N]>,
}

impl<const N: usize> GroupRank<N> {
    pub fn new(group: &Group<N>, layout: &Layout<N>) -> Self {
        let changing = |levels: usize| {
            let levels = group.chain[levels..][..N].iter().enumerate();
            levels.filter(|(_, level)| !level.inverses.is_empty())
        };
        let levels = changing(0).map(|(slot, level)| {
            let mut values = [0; N];
            (1..)
                .zip(level.inverses.keys())
                .for_each(|(value, &home): (u16, _)| values[usize::from(home)] = value as u8);
            let inverses = Vec::from_iter(
                [Shuffle::identity()].iter().chain(level.inverses.values()).copied(),
            );
            Level {
                slot,
                digit: Digit::new(inverses.len() as u64),
                values,
                elements: inverses.iter().map(|inverse| layout.shuffler.inverse(inverse)).collect(),
                inverses: inverses.iter().map(|inverse| inverse.sources).collect(),
            }
        });
        let (mut twists, mut twisted_slots) = (Vec::new(), Vec::new());
        for (orbit, slots) in layout.orbits() {
            let homes = || changing(N).map(|(home, _)| home).filter(|home| slots.contains(home));
            twists.extend(homes().map(|home| (home, Digit::new(orbit.orientations as u64))));
            twisted_slots
                .extend(slots.clone().filter(|_| homes().next().is_some()).map(|slot| slot as u8));
        }
        Self { levels: levels.collect(), twists, twisted_slots, twist_weights: [0; N] }
    }

    /// The digits of the orientations, and those of the order.
    pub fn digits(&mut self) -> (Vec<&mut Digit>, impl Iterator<Item = &mut Digit>) {
        (
            self.twists.iter_mut().map(|(_, digit)| digit).collect(),
            self.levels.iter_mut().rev().map(|level| &mut level.digit),
        )
    }

    /// Must follow once the digits have their weights.
    pub fn note_weights(&mut self) {
        self.twists.iter().for_each(|&(home, digit)| self.twist_weights[home] = digit.weight);
    }

    /// Sets each index to its position's share.
    #[inline(always)]
    pub fn index_all(&self, positions: &[Position<N>], indices: &mut [u64], layout: &Layout<N>) {
        let mut homes = [Position([0; N]); LANES];
        for (positions, indices) in positions.chunks(LANES).zip(indices.chunks_mut(LANES)) {
            for ((Position(position), Position(homes)), index) in
                positions.iter().zip(&mut homes).zip(&mut *indices)
            {
                for slot in 0..N {
                    homes[slot] = layout.first_slots[slot]
                        .wrapping_add(position[slot] & layout.piece_masks[slot]);
                }
                *index = self.twisted_slots.iter().fold(0, |index: u64, &slot| {
                    let slot = usize::from(slot) % N;
                    let orientation =
                        u64::from(position[slot]) >> layout.piece_masks[slot].trailing_ones();
                    index.wrapping_add(
                        orientation.wrapping_mul(self.twist_weights[usize::from(homes[slot]) % N]),
                    )
                });
            }
            for Level { slot, digit, values, inverses, .. } in &self.levels {
                for (Position(homes), index) in homes.iter_mut().zip(&mut *indices) {
                    let value = values[usize::from(homes[slot % N]) % N];
                    *index = index.wrapping_add(u64::from(value) * digit.weight);
                    *homes = layout.shuffler.gather(&inverses[usize::from(value)], homes);
                }
            }
        }
    }

    /// The position with this index. The orbits that have equal pieces are solved in it.
    #[inline(always)]
    pub fn unindex(&self, index: u64, group: &Group<N>, layout: &Layout<N>) -> [u8; N] {
        let (shuffler, mut element) = (&layout.shuffler, Shuffle::identity());
        for level in &self.levels {
            element = shuffler.product(&element, &level.elements[level.digit.of(index) as usize]);
        }
        let position = shuffler.apply(&layout.solved, &element);
        if self.twists.is_empty() {
            return position;
        }
        let mut by_home = shuffler.gather(&position, &shuffler.inverse(&element).sources);
        for &(home, digit) in &self.twists {
            let mask = layout.piece_masks[home];
            let wanted = by_home[home] & mask | (digit.of(index) << mask.trailing_ones()) as u8;
            let excess = shuffler.difference(home, by_home[home], wanted);
            // If no element does it, the piece is right already or the index is not in use.
            if let Some(undo) = group.chain[N + home].inverses.get(&excess) {
                by_home = shuffler.apply(&by_home, undo);
            } else {
                by_home[home] = wanted;
            }
        }
        shuffler.gather(&by_home, &element.sources)
    }
}
