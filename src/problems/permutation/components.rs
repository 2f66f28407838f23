//! In orbits that have equal pieces: the sets of slots within which pieces travel, and what no move changes there.

use alloc::vec::Vec;

use super::layout::Layout;
use super::shuffle::Shuffle;

/// Slots that the moves connect.
#[derive(Clone)]
pub(super) struct Component {
    pub slots: Vec<u8>,
    /// The bits of a byte that name its piece. If no move twists the pieces, that is all of them.
    pub mask: u8,
    /// The pieces, ascending.
    pub pieces: Vec<u8>,
    /// 1 if no move twists the pieces.
    pub orientations: u8,
    /// The sum of the orientations, modulo their number, if no move changes it.
    pub twist_sum: Option<u8>,
}

impl Component {
    pub fn all<const N: usize>(moves: &[Shuffle<N>], layout: &Layout<N>) -> Vec<Self> {
        let (mut components, mut is_placed) = (Vec::new(), [false; N]);
        for (orbit, first) in layout
            .orbits()
            .filter(|(orbit, _)| !orbit.is_distinct())
            .flat_map(|(orbit, slots)| slots.map(move |slot| (orbit, slot)))
        {
            let (mut slots, mut waiting) = (Vec::new(), Vec::from([first]));
            while let Some(slot) = waiting.pop() {
                if !core::mem::replace(&mut is_placed[slot], true) {
                    slots.push(slot as u8);
                    waiting.extend(moves.iter().map(|it| usize::from(it.sources[slot])));
                }
            }
            if slots.is_empty() {
                continue;
            }
            let twists =
                moves.iter().any(|it| slots.iter().any(|&slot| it.twists[usize::from(slot)] != 0));
            let (mask, orientations) = if twists {
                (layout.piece_masks[first], orbit.orientations as u8)
            } else {
                (u8::MAX, 1)
            };
            let mut component =
                Self { slots, mask, pieces: Vec::new(), orientations, twist_sum: None };
            component.pieces = component.pieces_of(&layout.solved);
            let keeps_sum = moves.iter().all(|it| component.twist_sum_of(&it.twists) == 0);
            component.twist_sum = keeps_sum.then(|| component.twist_sum_of(&layout.solved));
            components.push(component);
        }
        components
    }

    /// Whether `position` agrees with the solved one in what no move changes.
    pub fn allows(&self, position: &[u8]) -> bool {
        self.pieces_of(position) == self.pieces
            && self.twist_sum.is_none_or(|sum| sum == self.twist_sum_of(position))
    }

    #[inline(always)]
    pub fn orientation(&self, byte: u8) -> u8 {
        (u32::from(byte) >> self.mask.trailing_ones()) as u8
    }

    fn pieces_of(&self, position: &[u8]) -> Vec<u8> {
        let mut pieces: Vec<_> =
            self.slots.iter().map(|&slot| position[usize::from(slot)] & self.mask).collect();
        pieces.sort_unstable();
        pieces
    }

    fn twist_sum_of(&self, position: &[u8]) -> u8 {
        let twists =
            self.slots.iter().map(|&slot| u32::from(self.orientation(position[usize::from(slot)])));
        (twists.sum::<u32>() % u32::from(self.orientations)) as u8
    }
}
