//! Numbering the positions, for [`PermutationRank`](crate::PermutationRank).
//!
//! An index is a number in mixed radix. Each [`Component`] gives a digit for the order of its pieces, and one
//! for each orientation that the others do not imply. Orientations are listed by piece where the pieces all
//! differ, and otherwise by slot. The lowest digits are those that [`TwistBitmaps`] moves.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::Position;
use super::components::Component;
use super::shuffle::{Shuffle, Shuffler};
use super::twist_bitmaps::TwistBitmaps;
use crate::rank::Combinations;
use crate::visited::{Bitmap, BitmapMoves, Indexer};
use crate::{Error, Result};

/// Far beyond any memory, and a count of orders times a number of slots still fits 64 bits.
const MAX_BOUND: u128 = 1 << 55;

/// More different pieces than this have over [`MAX_BOUND`] orders.
const MAX_KINDS: usize = 20;

/// The indexer of a [`PermutationPuzzle`](super::PermutationPuzzle). It numbers every order of the pieces,
/// so where the moves reach only some orders, such as the even ones, it has indices to spare.
#[derive(Clone)]
pub struct PositionRank<const N: usize = 32>(Arc<Ranking<N>>);

struct Ranking<const N: usize> {
    parts: Vec<Part>,
    bound: u64,
    bitmaps: Option<TwistBitmaps>,
    shuffler: Shuffler<N>,
    moves: Vec<Shuffle<N>>,
}

/// The digits of one component.
struct Part {
    component: Component,
    is_distinct: bool,
    /// The different pieces, how many there are of each, and by piece its place in these.
    kinds: Vec<u8>,
    counts: [u16; MAX_KINDS],
    kind_of: [u8; 256],
    order: Digit,
    twists: Vec<Digit>,
}

#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub radix: u64,
    pub weight: u64,
    /// It is a digit of the index modulo this, since a group of digits may be followed by a gap.
    pub period: u64,
}

impl Digit {
    fn new(radix: u64) -> Self {
        Self { radix, weight: 0, period: u64::MAX }
    }

    #[inline(always)]
    pub fn of(&self, index: u64) -> u64 {
        index % self.period / self.weight % self.radix
    }
}

impl<const N: usize> PositionRank<N> {
    pub(super) fn new(
        components: &[Component],
        moves: &[Shuffle<N>],
        shuffler: &Shuffler<N>,
    ) -> Result<Self> {
        let size = |component| {
            let twists = (0..twist_digits(component)).map(|_| u128::from(component.orientations));
            twists.fold(orders(&component.pieces), u128::saturating_mul)
        };
        let size = components.iter().map(size).fold(1, u128::saturating_mul);
        if size > MAX_BOUND {
            return Err(Error::too_many_slots(size));
        }
        let mut parts: Vec<_> = components.iter().cloned().map(Part::new).collect();
        let by_piece =
            parts.iter_mut().filter(|part| part.is_distinct).flat_map(|part| &mut part.twists);
        let bitmaps = TwistBitmaps::new(by_piece.collect());
        let mut bound = bitmaps.as_ref().map_or(1, TwistBitmaps::block_len);
        for digit in
            parts.iter_mut().flat_map(|part| part.twists.iter_mut().chain([&mut part.order]))
        {
            if digit.weight == 0 {
                (digit.weight, bound) = (bound, bound * digit.radix);
            }
        }
        Ok(Self(Arc::new(Ranking {
            parts,
            bound,
            bitmaps,
            shuffler: shuffler.clone(),
            moves: moves.to_vec(),
        })))
    }
}

/// The orders of sorted pieces, saturating.
fn orders(pieces: &[u8]) -> u128 {
    let mut equal = 0;
    (0..pieces.len()).fold(1, |orders: u128, at| {
        equal = if at > 0 && pieces[at - 1] == pieces[at] { equal + 1 } else { 1 };
        orders.checked_mul(at as u128 + 1).map_or(u128::MAX, |orders| orders / equal)
    })
}

fn twist_digits(component: &Component) -> usize {
    match component.orientations {
        1 => 0,
        _ => component.slots.len() - usize::from(component.twist_sum.is_some()),
    }
}

impl Part {
    fn new(component: Component) -> Self {
        let (mut kinds, mut counts, mut kind_of) = (Vec::new(), [0; MAX_KINDS], [0; 256]);
        for (kind, equal) in component.pieces.chunk_by(PartialEq::eq).enumerate() {
            kinds.push(equal[0]);
            (counts[kind], kind_of[usize::from(equal[0])]) = (equal.len() as u16, kind as u8);
        }
        let order = Digit::new(orders(&component.pieces) as u64);
        let twists =
            alloc::vec![Digit::new(component.orientations.into()); twist_digits(&component)];
        Self {
            is_distinct: component.is_distinct(),
            component,
            kinds,
            counts,
            kind_of,
            order,
            twists,
        }
    }

    /// Its share of the index of `position`. The orders count in dictionary order.
    #[inline(always)]
    fn index<const N: usize>(&self, position: &[u8; N]) -> u64 {
        let Component { slots, mask, .. } = &self.component;
        let (mut rank, mut twists) = (0u64, 0u64);
        let (mut unused, mut counts, mut orders) = (u32::MAX, self.counts, self.order.radix);
        for (at, &slot) in slots.iter().enumerate() {
            let (byte, left) = (position[usize::from(slot) % N], (slots.len() - at) as u64);
            let kind = usize::from(self.kind_of[usize::from(byte & mask)]);
            if self.is_distinct {
                rank = rank * left + u64::from((unused & ((1 << kind) - 1)).count_ones());
                unused &= !(1 << kind);
            } else {
                rank += orders * u64::from(counts[..kind].iter().sum::<u16>()) / left;
                orders = orders * u64::from(counts[kind]) / left;
                counts[kind] = counts[kind].saturating_sub(1);
            }
            if let Some(digit) = self.twists.get(if self.is_distinct { kind } else { at }) {
                twists = twists.wrapping_add(
                    digit.weight.wrapping_mul(self.component.orientation(byte).into()),
                );
            }
        }
        rank.wrapping_mul(self.order.weight).wrapping_add(twists)
    }

    /// Writes its slots of the position with this index.
    fn unindex(&self, index: u64, position: &mut [u8]) {
        let Component { slots, mask, orientations, twist_sum, .. } = &self.component;
        let (mut rank, mut counts, mut orders) =
            (self.order.of(index), self.counts, self.order.radix);
        let (mut unused, mut implied, mut sum) = ((1u64 << self.kinds.len()) - 1, None, 0);
        for (at, &slot) in slots.iter().enumerate() {
            let left = (slots.len() - at) as u64;
            let kind = if self.is_distinct {
                orders /= left;
                let kind = Combinations::items(unused).nth((rank / orders) as usize).unwrap_or(0);
                (rank, unused) = (rank % orders, unused ^ 1 << kind);
                kind
            } else {
                let mut kind = 0;
                while let skipped = orders * u64::from(counts[kind]) / left
                    && rank >= skipped
                {
                    (rank, kind) = (rank - skipped, kind + 1);
                }
                (orders, counts[kind]) =
                    (orders * u64::from(counts[kind]) / left, counts[kind] - 1);
                kind
            };
            let twist = self
                .twists
                .get(if self.is_distinct { kind } else { at })
                .map(|digit| digit.of(index));
            (sum, implied) =
                (sum + twist.unwrap_or(0), if twist.is_none() { Some(slot) } else { implied });
            position[usize::from(slot)] =
                self.kinds[kind] + (twist.unwrap_or(0) << mask.trailing_ones()) as u8;
        }
        if let (Some(slot), Some(total), orientations @ 2..) =
            (implied, twist_sum, u64::from(*orientations))
        {
            let twist = (u64::from(*total) + orientations - sum % orientations) % orientations;
            position[usize::from(slot)] += (twist << mask.trailing_ones()) as u8;
        }
    }
}

impl<const N: usize> Ranking<N> {
    #[inline(always)]
    fn index(&self, position: &[u8; N]) -> u64 {
        self.parts.iter().fold(0, |index, part| index.wrapping_add(part.index(position)))
    }

    fn unindex(&self, index: u64) -> [u8; N] {
        let mut position = [0; N];
        self.parts.iter().for_each(|part| part.unindex(index, &mut position));
        position
    }
}

impl<const N: usize> Indexer<Position<N>> for PositionRank<N> {
    fn bound(&self) -> u64 {
        self.0.bound
    }

    #[inline(always)]
    fn index(&self, position: &Position<N>) -> u64 {
        self.0.index(&position.0)
    }

    fn unindex(&self, index: u64) -> Option<Position<N>> {
        (index < self.0.bound).then(|| Position(self.0.unindex(index)))
    }

    fn covers(&self, position: &Position<N>) -> bool {
        self.0.parts.iter().all(|part| part.component.allows(&position.0))
    }

    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        self.0.bitmaps.as_ref().map(|_| &*self.0 as _)
    }
}

impl<const N: usize> BitmapMoves for Ranking<N> {
    fn block_words(&self) -> usize {
        self.bitmaps.as_ref().map_or(0, |bitmaps| bitmaps.block_len() as usize / 64)
    }

    /// Each move out of the block, undone, is a move into it.
    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        let Some(bitmaps) = &self.bitmaps else { return false };
        let (len, mut has_written) = (bitmaps.block_len(), false);
        let first = self.unindex(block as u64 * len);
        for shuffle in &self.moves {
            let neighbour = self.index(&self.shuffler.apply(&first, shuffle));
            if let Some(words) = layer.block((neighbour / len) as usize) {
                bitmaps.pull(words, neighbour % len, successors);
                has_written = true;
            }
        }
        has_written
    }
}

impl<const N: usize> fmt::Debug for PositionRank<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PositionRank").field("bound", &self.0.bound).finish_non_exhaustive()
    }
}
