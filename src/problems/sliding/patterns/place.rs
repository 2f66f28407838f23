//! Where each group of a board is in its table, packed for speed.

pub const MAX_GROUPS: usize = 4;

/// A group's place in its table. It is one word, so that it can be the note of a look-up, and so that [`Places`] are
/// patched with vector blends: writing a part and then copying the whole would stall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place(pub u64);

/// A field of a [`Place`]: its lowest bit, and its number of bits.
#[derive(Clone, Copy)]
pub struct Field(u32, u32);

/// The rank of the order of the group's tiles.
pub const ORDER: Field = Field(0, 16);

/// One more than the group's distance modulo 3, or 0 if the table has no distance there.
pub const RESIDUE: Field = Field(16, 2);

/// The distances of all groups together.
pub const SUM: Field = Field(18, 14);

pub const GROUP: Field = Field(32, MAX_GROUPS.ilog2());

/// The block of the table. Early in a look-up, it is the slot of the move in the [`MoveTable`](super::moves::MoveTable).
pub const BLOCK: Field = Field(34, 30);

impl Place {
    #[inline(always)]
    pub fn get(self, Field(first, bits): Field) -> usize {
        ((self.0 >> first) % (1 << bits)) as usize
    }

    /// `value` must fit the field.
    #[inline(always)]
    pub fn with(self, Field(first, bits): Field, value: usize) -> Self {
        Self(self.0 & !(((1 << bits) - 1) << first) | (value as u64) << first)
    }
}

/// The place of each group. By default none has a residue, so the sum stays 0 whatever moves are made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places(pub [Place; MAX_GROUPS]);

impl Places {
    #[inline(always)]
    pub fn sum(&self) -> u32 {
        self.0[0].get(SUM) as u32
    }

    /// With `moved` as the place of its group, and its sum as that of all.
    #[inline(always)]
    pub fn with(mut self, moved: Place) -> Self {
        for (group, place) in self.0.iter_mut().enumerate() {
            let (kept, is_moved) = (place.with(SUM, moved.get(SUM)), group == moved.get(GROUP));
            place.0 = kept.0 ^ (kept.0 ^ moved.0) & u64::from(is_moved).wrapping_neg();
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_patch_changes_one_place_and_the_sum_of_the_others(words: [u64; MAX_GROUPS], moved: u64) {
            let (before, moved) = (words.map(Place), Place(moved));
            for (group, after) in Places(before).with(moved).0.into_iter().enumerate() {
                let source = if group == moved.get(GROUP) { moved } else { before[group] };
                let others = |place: Place| [ORDER, RESIDUE, GROUP, BLOCK].map(|field| place.get(field));
                prop_assert_eq!((others(after), after.get(SUM)), (others(source), moved.get(SUM)));
            }
        }
    }
}
