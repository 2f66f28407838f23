//! Moving one item of every order in a block.
//!
//! Taking an item from one place to another rewrites only the Lehmer digits between them. So the
//! plane falls into groups, by the earlier digits, and every group is rearranged alike, in runs that
//! share the later digits.

use alloc::vec::Vec;

use super::orders::{Orders, WORD_ITEMS, leading_parity, words};
use crate::Result;
use crate::problems::sliding::nibbles::move_item;
use crate::rank::{Combinations, PackedPermutations};

pub enum Shuffle {
    /// The runs are whole words.
    Runs {
        run_words: usize,
        /// For each run of a group, the run that it comes from.
        sources: Vec<u32>,
    },
    /// The runs are shorter, and the states go one by one. The last digit is implied by the parity,
    /// so there is a table for each parity that a group's own items can have.
    Bits {
        group_words: usize,
        targets: [Vec<u16>; 2],
        /// For each group of a block, the parity of its earlier digits within the block.
        parities: Vec<u8>,
    },
}

impl Shuffle {
    /// The shuffle that takes the item at place `from` to place `to`.
    #[inline]
    pub fn new(orders: &Orders, from: usize, to: usize) -> Result<Self> {
        let (first, last, items) = (from.min(to), from.max(to), orders.items);
        if last + WORD_ITEMS < items {
            let runs = PackedPermutations::partial(items - first, last - first + 1)?;
            let source = |run| {
                Some(runs.rank(move_item(runs.unrank(run)?, to - first, from - first)) as u32)
            };
            let sources = (0..runs.count()).filter_map(source).collect();
            return Ok(Self::Runs { run_words: words(items - last - 1) as usize, sources });
        }
        let first = first.min(items.saturating_sub(WORD_ITEMS));
        let group = Orders::new(items - first)?;
        let target = |slot, parity| {
            Some(group.slot(move_item(group.order(slot, parity)?, from - first, to - first)) as u16)
        };
        let targets = [0, 1].map(|parity| {
            (0..group.slots()).map(|slot| target(slot, parity).unwrap_or(0)).collect()
        });
        let group_words = words(group.items) as usize;
        let starts = (0..orders.block_words() as u64).step_by(group_words);
        Ok(Self::Bits {
            group_words,
            targets,
            parities: starts.map(|word| leading_parity(word) as u8).collect(),
        })
    }

    /// Adds to `out`, which is `block` of the target plane, what comes from the plane whose blocks
    /// `source` gives and whose orders have this parity. Returns whether there was anything.
    pub fn apply<'a>(
        &self,
        source: impl Fn(usize) -> Option<&'a [u64]>,
        parity: usize,
        block: usize,
        out: &mut [u64],
    ) -> bool {
        match self {
            &Self::Runs { run_words, ref sources } if run_words * sources.len() > out.len() => {
                let (block_words, mut has_written) = (out.len(), false);
                let piece = run_words.min(block_words);
                for (out, word) in out.chunks_mut(piece).zip((block * block_words..).step_by(piece))
                {
                    let (run, within) = (word / run_words, word / run_words % sources.len());
                    let from =
                        (run - within + sources[within] as usize) * run_words + word % run_words;
                    let words = source(from / block_words);
                    has_written |=
                        words.map(|words| merge(out, &words[from % block_words..])).is_some();
                }
                has_written
            }
            Self::Runs { run_words, sources } => {
                source(block).map(|words| move_runs(words, *run_words, sources, out)).is_some()
            }
            Self::Bits { group_words, targets, parities } => {
                let Some(words) = source(block) else { return false };
                let parity = parity ^ leading_parity((block * out.len()) as u64);
                let groups =
                    words.chunks_exact(*group_words).zip(out.chunks_exact_mut(*group_words));
                for ((words, out), &leading) in groups.zip(parities) {
                    scatter(words, &targets[(parity ^ usize::from(leading)) % 2], out);
                }
                true
            }
        }
    }
}

#[inline]
pub fn merge(out: &mut [u64], words: &[u64]) {
    out.iter_mut().zip(words).for_each(|(out, word)| *out |= word);
}

fn move_runs(words: &[u64], run_words: usize, sources: &[u32], out: &mut [u64]) {
    let group_words = run_words * sources.len();
    for (words, out) in words.chunks_exact(group_words).zip(out.chunks_exact_mut(group_words)) {
        if run_words == 1 {
            out.iter_mut().zip(sources).for_each(|(out, &source)| *out |= words[source as usize]);
            continue;
        }
        for (out, &source) in out.chunks_exact_mut(run_words).zip(sources) {
            merge(out, &words[source as usize * run_words..]);
        }
    }
}

/// Sets bit `targets[i]` of `out` for each set bit `i` of `words`.
#[inline]
pub fn scatter(words: &[u64], targets: &[u16], out: &mut [u64]) {
    for (&word, targets) in words.iter().zip(targets.as_chunks::<64>().0) {
        for bit in Combinations::items(word) {
            let target = usize::from(targets[bit]);
            out[target / 64] |= 1 << (target % 64);
        }
    }
}
