//! A number for each index, in a table that never needs clearing.

use super::Zeroed;
use crate::control::{Budget, Result};

/// An entry holds `base` plus the number plus 1. The next query raises `base` past all entries,
/// which empties the table at no cost: the base is a generation stamp.
#[derive(Debug, Default)]
pub struct IdTable {
    entries: Zeroed<u32>,
    base: u32,
    /// The numbers given out since `base` was set.
    count: u32,
}

impl IdTable {
    /// Beyond 16 MiB, a table would cost a short search more than it saves. It covers a map of 2048
    /// cells a side.
    pub const MAX_BOUND: u64 = 1 << 22;

    /// Empties the table and sizes it for indices below `bound`.
    pub fn prepare(&mut self, bound: u64, budget: &mut Budget) -> Result<()> {
        debug_assert!(bound <= Self::MAX_BOUND);
        self.base += core::mem::take(&mut self.count);
        if self.entries.len() as u64 == bound && self.base < u32::MAX - Self::MAX_BOUND as u32 {
            return budget.charge(self.entries.bytes());
        }
        *self = Self::default();
        self.entries = Zeroed::dense(bound, budget)?;
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, index: u64) -> Option<u64> {
        let entry =
            if index < self.entries.len() as u64 { self.entries[index as usize] } else { 0 };
        if entry > self.base { Some((entry - self.base - 1) as u64) } else { None }
    }

    /// Like [`get`](Self::get), with one test fewer for a caller that checks the number's range anyway. An index
    /// that has no number gives at least `MAX_BOUND`, since `prepare` keeps `base` that far below `u32::MAX`.
    #[inline(always)]
    pub fn get_or_out_of_range(&self, index: u64) -> usize {
        self.entries[index as usize].wrapping_sub(self.base + 1) as usize
    }

    /// Gives an index that has no number the next one.
    #[inline(always)]
    pub fn add(&mut self, index: u64) {
        self.count += 1;
        self.entries[index as usize] = self.base + self.count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn is_empty_for_each_query_even_when_the_stamp_runs_out() {
        let (mut table, mut budget) = (IdTable::default(), Budget::new(&Limits::new()));
        table.prepare(10, &mut budget).unwrap();
        table.base = u32::MAX - IdTable::MAX_BOUND as u32 - 3;
        for first in 0..4 {
            [first, 9].into_iter().for_each(|index| table.add(index));
            assert_eq!([first, 8, 9].map(|index| table.get(index)), [Some(0), None, Some(1)]);
            table.prepare(10, &mut budget).unwrap();
            assert!((0..10).all(|index| table.get(index).is_none()));
        }
        assert!(table.base < 10);
    }
}
