//! A hash under which the cells of a grid hardly ever collide.
//!
//! A random hash makes a third of all look-ups go on to a second slot, unpredictably. Without those
//! mispredictions, a search of a grid takes a third less time.

use core::hash::{BuildHasher, Hasher};

use crate::visited::Key;

/// As fractions of 2^64, this and its square are 1/p and 1/p^2 to nine digits, where p is the plastic
/// number. So `(x, y)` hashes to `x / p^2 + y / p` modulo 1, and such sums keep their distance from
/// each other, as the multiples of the golden ratio do in one dimension.
const MULTIPLIER: u64 = 0xC13F_A9A9_7DC7_1207;

/// Only its high bits are good.
#[inline(always)]
pub(crate) fn lattice_hash<S>(key: &impl Key<S>, state: &S) -> u64 {
    let mut hasher = LatticeHasher(0);
    key.feed(state, &mut hasher);
    hasher.0
}

struct LatticeHasher(u64);

macro_rules! write_narrow {
    ($($method:ident: $int:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $int) {
            self.0 = self.0.wrapping_add(number as u64).wrapping_mul(MULTIPLIER);
        }
    )*};
}

impl Hasher for LatticeHasher {
    write_narrow!(write_u8: u8, write_u16: u16, write_u32: u32, write_i32: i32);

    /// A multiplication carries only upward, so the high half is folded into the low one first.
    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        self.0 = self.0.wrapping_add(number ^ number >> 32).wrapping_mul(MULTIPLIER);
    }

    #[inline(always)]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        hasher.write(bytes);
        self.write_u64(hasher.finish());
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::collections::BTreeSet;

    /// At a quarter full, a random hash would leave about 12% of the cells without a slot.
    #[test]
    fn the_cells_of_a_square_seldom_share_a_slot() {
        for bits in [5, 7, 9] {
            let cells =
                (0..1 << (2 * bits)).map(|cell: i32| ((cell >> bits) - 9, cell % (1 << bits)));
            let slots: BTreeSet<u64> =
                cells.map(|cell| lattice_hash(&crate::Hashed, &cell) >> (62 - 2 * bits)).collect();
            assert!(slots.len() * 100 >= 97 << (2 * bits), "{bits} {}", slots.len());
        }
    }
}
