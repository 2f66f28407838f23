//! Four bytes a state, from which any path can be replayed.

use alloc::vec::Vec;

use super::Batch;
use crate::control::{Budget, Result};
use crate::memory::SegmentedVec;
use crate::memory::try_push;

/// The outline of every batch: where each parent's successors end, and which places held new
/// states. That says which successor of which parent a state was, and costs only two copies.
///
/// A batch is logged as its ends, its places, and then how many of each there are. Numbers take one
/// `u16`, or two if the last word of the record says so.
pub struct ParentLog<S> {
    starts: Vec<S>,
    log: SegmentedVec<u16>,
    parents: u64,
    children: u64,
}

impl<S> ParentLog<S> {
    pub fn new() -> Self {
        Self { starts: Vec::new(), log: SegmentedVec::new(), parents: 0, children: 0 }
    }

    pub fn add_start(&mut self, start: S, budget: &mut Budget) -> Result<()> {
        budget.push(&mut self.starts, start)
    }

    /// Logs a sifted batch, whose parents follow those of the last.
    #[inline]
    pub fn add_batch<M>(&mut self, batch: &Batch<S, M>, budget: &mut Budget) -> Result<()> {
        let width = if batch.tokens.len() <= u16::MAX.into() { 1 } else { 2 };
        for numbers in
            [&batch.ends[..], &batch.kept, &[batch.ends.len() as u32, batch.kept.len() as u32]]
        {
            if width == 1 {
                self.log.extend(numbers, |&number| number as u16, budget)?;
                continue;
            }
            for &number in numbers {
                self.log.extend(&[number, number >> 16], |&half| half as u16, budget)?;
            }
        }
        self.parents += batch.ends.len() as u64;
        self.children += batch.kept.len() as u64;
        self.log.push(width, budget)
    }

    /// The start that led to state `id`, and which successor to take at each move, last first.
    pub fn ordinals(&self, mut id: u64) -> Result<(&S, Vec<u32>)> {
        let starts = self.starts.len() as u64;
        let (mut first_parent, mut first_child) = (self.parents, starts + self.children);
        let (mut ordinals, mut end) = (Vec::new(), self.log.end());
        // Ancestors lie in earlier batches, so one pass from the back meets them all.
        while id >= starts {
            let width = u64::from(self.log[end - 1]);
            let number = |from: u64, index: u64| {
                (0..width).rfold(0, |high, half| {
                    high << 16 | u64::from(self.log[from + index * width + half])
                })
            };
            let counts = end - 1 - 2 * width;
            let (parents, children) = (number(counts, 0), number(counts, 1));
            end = counts - (parents + children) * width;
            (first_parent, first_child) = (first_parent - parents, first_child - children);
            if id >= first_child {
                let place = number(end, parents + id - first_child);
                let parent = (0..parents).find(|&parent| number(end, parent) > place).unwrap_or(0);
                let first_place = parent.checked_sub(1).map_or(0, |before| number(end, before));
                try_push(&mut ordinals, (place - first_place) as u32)?;
                id = first_parent + parent;
            }
        }
        Ok((&self.starts[id as usize], ordinals))
    }
}
