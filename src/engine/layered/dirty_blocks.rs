//! Which blocks of a large table a layer touches.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use crate::control::{Budget, Result};
use crate::memory::Zeroed;
use crate::memory::bits::ones;

const BITS: usize = usize::BITS as usize;

/// A bit for each block, and above those a bit for each word of them, so that a thin layer is found
/// without a scan. Several threads may mark at once.
pub(crate) struct DirtyBlocks {
    groups: Zeroed<AtomicUsize>,
    summary: Zeroed<AtomicUsize>,
}

impl DirtyBlocks {
    pub fn new(blocks: u64, budget: &mut Budget) -> Result<Self> {
        let groups = Zeroed::dense(blocks.div_ceil(BITS as u64), budget)?;
        Ok(Self { summary: Zeroed::dense(groups.len().div_ceil(BITS) as u64, budget)?, groups })
    }

    #[inline(always)]
    pub fn mark(&self, block: usize) {
        let (group, bit) = (block / BITS, 1 << (block % BITS));
        if self.groups[group].load(Relaxed) & bit == 0
            && self.groups[group].fetch_or(bit, Relaxed) == 0
        {
            self.summary[group / BITS].fetch_or(1 << (group % BITS), Relaxed);
        }
    }

    /// The groups from `first` on that have a marked block, ascending.
    pub fn groups(&self, first: usize) -> impl Iterator<Item = usize> + Send {
        let words = self.summary.iter().enumerate().skip(first / BITS);
        words.flat_map(|(at, word)| set_bits(at, word)).skip_while(move |&group| group < first)
    }

    /// The marked blocks of a group, ascending.
    pub fn blocks(&self, group: usize) -> impl Iterator<Item = usize> {
        set_bits(group, &self.groups[group])
    }

    pub fn clear(&self) {
        self.groups(0).for_each(|group| self.groups[group].store(0, Relaxed));
        self.summary
            .iter()
            .filter(|word| word.load(Relaxed) != 0)
            .for_each(|word| word.store(0, Relaxed));
    }
}

#[inline]
fn set_bits(at: usize, word: &AtomicUsize) -> impl Iterator<Item = usize> + use<> {
    ones(word.load(Relaxed) as u64).map(move |bit| at * BITS + bit as usize)
}
