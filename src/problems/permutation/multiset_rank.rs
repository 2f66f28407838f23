//! Numbering the positions of a [`Component`], whose pieces may be equal.
//!
//! One digit counts the orders of its pieces, in dictionary order. Each slot has a digit for its orientation,
//! but for the last if the others imply it.

use alloc::vec;
use alloc::vec::Vec;

use super::components::Component;
use super::index::Digit;

/// More different pieces than this have more orders than can be indexed.
const MAX_KINDS: usize = 20;

pub(super) struct MultisetRank {
    component: Component,
    /// The different pieces, how many there are of each, and by piece its place in these.
    kinds: Vec<u8>,
    counts: [u16; MAX_KINDS],
    kind_of: [u8; 256],
    order: Digit,
    twists: Vec<Digit>,
}

impl MultisetRank {
    /// If the orders do not fit 64 bits, their radix saturates, and the rank must not be used.
    pub fn new(component: &Component) -> Self {
        let (mut kinds, mut counts, mut kind_of) = (Vec::new(), [0; MAX_KINDS], [0; 256]);
        let (mut orders, mut pieces) = (Some(1u64), 0);
        for (kind, equal) in component.pieces.chunk_by(PartialEq::eq).enumerate() {
            kinds.push(equal[0]);
            (counts[kind % MAX_KINDS], kind_of[usize::from(equal[0])]) =
                (equal.len() as u16, kind as u8);
            for count in 1..=equal.len() as u64 {
                pieces += 1;
                orders = orders.and_then(|orders| Some(orders.checked_mul(pieces)? / count));
            }
        }
        let twists = match component.orientations {
            1 => Vec::new(),
            ways => vec![
                Digit::new(ways.into());
                component.slots.len() - usize::from(component.twist_sum.is_some())
            ],
        };
        Self {
            component: component.clone(),
            kinds,
            counts,
            kind_of,
            order: Digit::new(orders.unwrap_or(u64::MAX)),
            twists,
        }
    }

    pub fn digits(&mut self) -> impl Iterator<Item = &mut Digit> {
        self.twists.iter_mut().chain([&mut self.order])
    }

    /// Its share of the index of `position`.
    #[inline(always)]
    pub fn index(&self, position: &[u8]) -> u64 {
        let Component { slots, mask, .. } = &self.component;
        let (mut rank, mut counts, mut orders) = (0, self.counts, self.order.radix);
        for (&slot, left) in slots.iter().zip((2..=slots.len() as u64).rev()) {
            let kind = usize::from(self.kind_of[usize::from(position[usize::from(slot)] & mask)]);
            rank += orders * u64::from(counts[..kind].iter().sum::<u16>()) / left;
            orders = orders * u64::from(counts[kind]) / left;
            counts[kind] = counts[kind].saturating_sub(1);
        }
        slots.iter().zip(&self.twists).fold(
            self.order.weight.wrapping_mul(rank),
            |index, (&slot, digit)| {
                index.wrapping_add(
                    digit.weight
                        * u64::from(self.component.orientation(position[usize::from(slot)])),
                )
            },
        )
    }

    /// Writes its slots of the position with this index.
    pub fn unindex(&self, index: u64, position: &mut [u8]) {
        let Component { slots, mask, orientations, twist_sum, .. } = &self.component;
        let (mut rank, mut counts, mut orders) =
            (self.order.of(index), self.counts, self.order.radix);
        let (ways, mut sum) = (u64::from(*orientations), 0);
        for (at, &slot) in slots.iter().enumerate() {
            let (left, mut kind) = ((slots.len() - at) as u64, 0);
            while let skipped = orders * u64::from(counts[kind]) / left
                && rank >= skipped
            {
                (rank, kind) = (rank - skipped, kind + 1);
            }
            (orders, counts[kind]) = (orders * u64::from(counts[kind]) / left, counts[kind] - 1);
            let implied = || (u64::from(twist_sum.unwrap_or(0)) + ways - sum % ways) % ways;
            let twist = self.twists.get(at).map_or_else(implied, |digit| digit.of(index));
            sum += twist;
            position[usize::from(slot)] = self.kinds[kind] | (twist << mask.trailing_ones()) as u8;
        }
    }
}
