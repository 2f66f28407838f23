//! Listing the connected sets of cells of one size.

use crate::problems::grid::{Masks, lowest};

/// Decides on one cell at a time, the lowest that touches the group: in, or out for good. Each set
/// results from exactly one line of decisions.
pub(super) struct Groups {
    masks: Masks,
    size: u32,
    /// The decisions still to try. Each entry has a smaller group than the next.
    pending: [Choice; 65],
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Choice {
    group: u64,
    /// The group, and the cells that may still join it.
    allowed: u64,
}

impl Groups {
    pub fn new(masks: Masks, size: usize) -> Self {
        let mut pending = [Choice::default(); 65];
        pending[0].allowed = masks.all;
        Self { masks, size: size as u32, pending, len: 1 }
    }
}

impl Iterator for Groups {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        while let Some(top) = self.len.checked_sub(1) {
            let Choice { group, allowed } = self.pending[top];
            if group.count_ones() == self.size {
                self.len = top;
                return Some(group);
            }
            // Giving up on a group that is walled in keeps the time between two sets short.
            let (touching, reach) = match group {
                0 => (allowed, allowed),
                _ => {
                    (self.masks.around(group) & allowed & !group, self.masks.flood(group, allowed))
                }
            };
            if reach.count_ones() < self.size {
                self.len = top;
                continue;
            }
            let cell = lowest(touching);
            self.pending[top].allowed ^= cell;
            self.pending[top + 1] = Choice { group: group | cell, allowed };
            self.len += 1;
        }
        None
    }
}
