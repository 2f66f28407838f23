//! The edges of a state graph, in four bytes each.
//!
//! They are found in the order of their sources, and are needed in the order of their targets. Sorting them all at
//! once would take twice the memory. So they are logged in blocks of neighbouring targets, and each block is sorted alone.

use alloc::vec::Vec;

use crate::control::{Budget, Error, ErrorKind, Result};
use crate::memory::Buffer;

/// A block of a usual puzzle is sorted within the second-level cache.
const BLOCK_BITS: u32 = 14;
const BLOCK: usize = 1 << BLOCK_BITS;

/// The greatest gap that an entry can hold. Such an entry is no edge, and only moves the source on.
const SKIP: u32 = u32::MAX >> BLOCK_BITS;

/// The edges so far, by the block of their target.
#[derive(Default)]
pub(super) struct EdgeLog(Vec<LoggedBlock>);

struct LoggedBlock {
    /// The low bits of each are its target's place in the block. The rest are its source, less that of the entry before.
    entries: Buffer<u32>,
    last_source: u32,
}

impl EdgeLog {
    /// The sources must not fall.
    #[inline]
    pub fn add(&mut self, source: u32, target: u32, budget: &mut Budget) -> Result<()> {
        if target as usize / BLOCK >= self.0.len() {
            self.cover(target as usize + 1, budget)?;
        }
        let LoggedBlock { entries, last_source } = &mut self.0[target as usize / BLOCK];
        let mut gap = source - core::mem::replace(last_source, source);
        while gap >= SKIP {
            entries.push(SKIP << BLOCK_BITS, budget)?;
            gap -= SKIP;
        }
        entries.push((gap << BLOCK_BITS) | (target % BLOCK as u32), budget)
    }

    #[cold]
    fn cover(&mut self, states: usize, budget: &mut Budget) -> Result<()> {
        while self.0.len() * BLOCK < states {
            budget.push(&mut self.0, LoggedBlock { entries: Buffer::new(), last_source: 0 })?;
        }
        Ok(())
    }

    /// The edges by target, in a graph of this many states.
    pub fn sort(mut self, states: usize, budget: &mut Budget) -> Result<Predecessors> {
        self.cover(states, budget)?;
        let mut blocks = Vec::new();
        for (logged, first) in self.0.drain(..).zip((0..).step_by(BLOCK)) {
            let block = logged.sort(BLOCK.min(states - first), budget)?;
            budget.push(&mut blocks, block)?;
        }
        budget.free(self.0);
        Ok(Predecessors(blocks))
    }
}

impl LoggedBlock {
    /// Each edge's source, and its target's place in the block.
    fn edges(&self) -> impl Iterator<Item = (u32, usize)> {
        let mut source = 0;
        self.entries.iter().filter_map(move |&entry| {
            source += entry >> BLOCK_BITS;
            (entry >> BLOCK_BITS != SKIP).then_some((source, entry as usize % BLOCK))
        })
    }

    /// A counting sort.
    fn sort(self, targets: usize, budget: &mut Budget) -> Result<SortedBlock> {
        budget.check()?;
        if self.entries.len() > u32::MAX as usize {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "over 4 billion moves lead to a few states",
            ));
        }
        let (mut ends, mut total) = (budget.filled::<u32>(targets)?, 0);
        self.edges().for_each(|(_, target)| ends[target] += 1);
        // Each end begins as the start of its list, and moves on as the list is filled.
        ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
        let mut sources = budget.filled(total as usize)?;
        for (source, target) in self.edges() {
            sources[ends[target] as usize] = source;
            ends[target] += 1;
        }
        budget.release(self.entries.bytes());
        Ok(SortedBlock { ends, sources })
    }
}

/// For each state, the states that have a move to it.
pub(super) struct Predecessors(Vec<SortedBlock>);

struct SortedBlock {
    /// For each target, the place after the last of its sources.
    ends: Vec<u32>,
    sources: Vec<u32>,
}

impl Predecessors {
    /// They ascend, and a state with several moves to `target` comes once for each.
    #[inline]
    pub fn of(&self, target: u32) -> &[u32] {
        let (block, place) = (&self.0[target as usize / BLOCK], target as usize % BLOCK);
        let start = if place == 0 { 0 } else { block.ends[place - 1] };
        &block.sources[start as usize..block.ends[place] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn sorts_as_a_list_does(
            steps in prop::collection::vec((prop_oneof![0..3u32, SKIP - 1..SKIP + 2, 0..3 * SKIP], 0..3u32, 0..4u32), 0..40),
        ) {
            let (mut log, mut plain, mut source) = (EdgeLog::default(), Vec::new(), 0);
            let (budget, targets) = (&mut Budget::new(&Limits::new()), [0, 1, BLOCK as u32 - 2, BLOCK as u32 - 1]);
            for (gap, block, place) in steps {
                source += gap;
                plain.push((block * BLOCK as u32 + targets[place as usize], source));
                log.add(source, plain[plain.len() - 1].0, budget)?;
            }
            plain.sort();
            let (sorted, mut listed) = (log.sort(3 * BLOCK, budget)?, Vec::new());
            for target in (0..3).flat_map(|block| targets.map(|place| block * BLOCK as u32 + place)) {
                listed.extend(sorted.of(target).iter().map(|&source| (target, source)));
            }
            prop_assert_eq!(listed, plain);
        }
    }
}
