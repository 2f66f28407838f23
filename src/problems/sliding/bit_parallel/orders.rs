//! Where each order of the tiles lies in a plane.

use crate::Result;
use crate::problems::sliding::nibbles::with_parity;
use crate::rank::PackedPermutations;

/// A word holds the 60 orders of the last five items that have the plane's parity.
pub const WORD_ITEMS: usize = 5;
const WORD_ORDERS: u64 = 60;

/// A block holds the orders of the last nine, in 24 KiB.
const BLOCK_ITEMS: usize = 9;

/// The orders of one parity, by their half rank. Four bits a word go unused so that moves among the
/// earlier items shift whole words.
#[derive(Clone, Copy)]
pub struct Orders {
    pub items: usize,
    ranks: PackedPermutations,
}

/// The words that the orders of this many items take.
pub fn words(items: usize) -> u64 {
    (WORD_ITEMS as u64 + 1..=items as u64).product()
}

impl Orders {
    pub fn new(items: usize) -> Result<Self> {
        Ok(Self { items, ranks: PackedPermutations::partial(items, items.saturating_sub(2))? })
    }

    pub fn slots(&self) -> u64 {
        words(self.items) * 64
    }

    pub fn block_words(&self) -> usize {
        words(self.items.min(BLOCK_ITEMS)) as usize
    }

    pub fn blocks(&self) -> usize {
        (BLOCK_ITEMS + 1..=self.items).product()
    }

    /// The slot of a packed order.
    pub fn slot(&self, order: u64) -> u64 {
        let rank = self.ranks.rank(order);
        rank / WORD_ORDERS * 64 + rank % WORD_ORDERS
    }

    /// The packed order in this slot of a plane of this parity; `None` for an unused bit.
    pub fn order(&self, slot: u64, parity: usize) -> Option<u64> {
        let rank = (slot % 64 < WORD_ORDERS).then(|| slot / 64 * WORD_ORDERS + slot % 64)?;
        let order = self.ranks.unrank(rank)?;
        Some(if self.items < 2 { order } else { with_parity(order, self.items, parity) })
    }
}

/// The parity of the inversions that the items before the last five make, in this word of a plane.
/// Their Lehmer digits count those inversions, and are the digits of the word's number.
pub fn leading_parity(mut word: u64) -> usize {
    let (mut sum, mut radix) = (0, WORD_ITEMS as u64 + 1);
    while word > 0 {
        (sum, word, radix) = (sum + word % radix, word / radix, radix + 1);
    }
    sum as usize % 2
}
