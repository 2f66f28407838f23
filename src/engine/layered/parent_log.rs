//! Four bytes a state, from which any path can be replayed.

use alloc::vec::Vec;

use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;

/// Which successor of which parent each new state was.
///
/// Let all successors, new or not, be numbered as they are generated. The log has the number after
/// each parent's last successor, and the number of each successor that was new. A batch has both
/// lists at hand, so logging it costs only two copies.
pub struct ParentLog {
    ends: AscendingList,
    children: AscendingList,
    generated: u64,
}

impl ParentLog {
    pub fn new() -> Self {
        Self { ends: AscendingList::new(), children: AscendingList::new(), generated: 0 }
    }

    /// Logs a batch, whose parents follow those of the last. Both lists count from its start.
    pub fn add_batch(&mut self, ends: &[u32], children: &[u32], budget: &mut Budget) -> Result<()> {
        self.ends.extend(self.generated, ends, budget)?;
        self.children.extend(self.generated, children, budget)?;
        self.generated += u64::from(ends.last().copied().unwrap_or(0));
        Ok(())
    }

    /// The parent of a child, and the child's place among its successors. Parents and children are
    /// each counted from the first in the log.
    pub fn origin(&self, child: u64) -> (u64, u64) {
        let number = self.children.get(child);
        let parent = self.ends.count_up_to(number);
        (parent, number - parent.checked_sub(1).map_or(0, |before| self.ends.get(before)))
    }
}

/// Numbers that never fall, in two bytes each: their low halves, and the places where the rest grows.
struct AscendingList {
    low: SegmentedVec<u16>,
    /// `carries[k]` numbers are below `(k + 1) << 16`.
    carries: Vec<u64>,
}

impl AscendingList {
    fn new() -> Self {
        Self { low: SegmentedVec::new(), carries: Vec::new() }
    }

    fn extend(&mut self, base: u64, offsets: &[u32], budget: &mut Budget) -> Result<()> {
        let high = |offset: &u32| (base + u64::from(*offset)) >> 16;
        while offsets.last().is_some_and(|last| high(last) > self.carries.len() as u64) {
            let below = offsets.partition_point(|offset| high(offset) <= self.carries.len() as u64);
            budget.push(&mut self.carries, self.low.end() + below as u64)?;
        }
        self.low.extend(offsets, |&offset| (base as u16).wrapping_add(offset as u16), budget)
    }

    fn get(&self, at: u64) -> u64 {
        (self.carries.partition_point(|&carry| carry <= at) as u64) << 16 | u64::from(self.low[at])
    }

    /// How many of the numbers are at most `number`.
    fn count_up_to(&self, number: u64) -> u64 {
        let carry = |k: usize| self.carries.get(k).copied().unwrap_or(self.low.end());
        let high = (number >> 16) as usize;
        let (mut from, mut to) = (high.checked_sub(1).map_or(0, carry), carry(high));
        while from < to {
            let middle = from.midpoint(to);
            (from, to) =
                if self.low[middle] <= number as u16 { (middle + 1, to) } else { (from, middle) };
        }
        from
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
        fn an_ascending_list_answers_as_a_vec_does(
            gaps in prop::collection::vec(prop_oneof![0..3u32, Just(1 << 16), 0..200_000u32], 1..40),
            batch in 1..9usize,
        ) {
            let (mut list, mut plain) = (AscendingList::new(), Vec::new());
            for gaps in gaps.chunks(batch) {
                let base = plain.last().copied().unwrap_or(0);
                let offsets: Vec<u32> = (1..=gaps.len()).map(|len| gaps[..len].iter().sum()).collect();
                list.extend(base, &offsets, &mut Budget::new(&Limits::new()))?;
                plain.extend(offsets.iter().map(|&offset| base + u64::from(offset)));
            }
            for (at, &number) in (0..).zip(&plain) {
                prop_assert_eq!(list.get(at), number);
                for probe in [number.saturating_sub(1), number, number + 70_000] {
                    prop_assert_eq!(list.count_up_to(probe), plain.partition_point(|&n| n <= probe) as u64);
                }
            }
        }
    }
}
