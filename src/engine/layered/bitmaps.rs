//! Layers as bitmaps, which the problem expands itself.
//!
//! Each block of the next layer is pulled from the current one, so threads share nothing that is
//! written. It takes the place of the previous layer's block. Where moves can be undone, those two
//! layers are all that must be known; otherwise a third bitmap gathers the older ones.

use alloc::vec::Vec;

use crate::control::{Budget, Error, Observer, Result};
use crate::engine::layered::Team;
use crate::memory::bits::IndexWord;
use crate::memory::cpu::tuned;
use crate::memory::refuse_oversized;
use crate::problem::SearchProblem;
use crate::visited::{Bitmap, BitmapMoves};

/// The work of a thread at a time, in words, and the tasks between two calls to the observer.
const TASK_WORDS: usize = 1 << 15;
const ROUND: usize = 128;

pub(crate) struct Bitmaps {
    block_words: usize,
    current: Bitmap,
    /// The previous layer, and block by block the next.
    other: Bitmap,
    /// Has no blocks if moves can be undone.
    older: Bitmap,
}

impl Bitmaps {
    /// An engine with no layer yet: the starts are inserted as the next one.
    pub fn new(
        bound: u64,
        moves: &dyn BitmapMoves,
        is_reversible: bool,
        budget: &mut Budget,
    ) -> Result<Self> {
        refuse_oversized(u128::from(bound / 8))?;
        let block_words = moves.block_words();
        if block_words == 0 {
            return Err(Error::invalid_problem("`block_words` is 0"));
        }
        let blocks =
            usize::try_from(bound.div_ceil(64).div_ceil(block_words as u64)).unwrap_or(usize::MAX);
        let mut bitmap = |blocks| budget.filled(blocks).map(|blocks| Bitmap { blocks });
        let older = bitmap(if is_reversible { 0 } else { blocks })?;
        Ok(Self { block_words, current: bitmap(blocks)?, other: bitmap(blocks)?, older })
    }

    /// Puts a start in the next layer, and tells whether it was new.
    pub fn insert(&mut self, index: u64, budget: &mut Budget) -> Result<bool> {
        let (word, bit) = (index / 64, 1 << (index % 64));
        let block = &mut self.other.blocks[(word / self.block_words as u64) as usize];
        if block.is_empty() {
            *block = budget.filled(self.block_words)?;
        }
        let word = &mut block[(word % self.block_words as u64) as usize];
        Ok(core::mem::replace(word, *word | bit) & bit == 0)
    }

    pub fn layer(&self) -> impl Iterator<Item = IndexWord> {
        (0..).zip(&self.current.blocks).flat_map(|(block, words): (u64, _)| {
            (block * self.block_words as u64..)
                .zip(words)
                .map(|(word, &bits)| IndexWord { first: word * 64, bits })
        })
    }

    /// Makes the next layer the current one.
    pub fn next_layer(&mut self) {
        core::mem::swap(&mut self.current, &mut self.other);
    }

    /// Builds the next layer and returns its size, or gives up once that is above `enough`.
    pub fn expand<P: SearchProblem>(
        &mut self,
        problem: &P,
        team: &impl Team<P>,
        moves: &dyn BitmapMoves,
        enough: u64,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<u64> {
        let (current, block_words) = (&self.current, self.block_words);
        let blocks = TASK_WORDS.div_ceil(block_words);
        let older =
            self.older.blocks.chunks_mut(blocks).chain(core::iter::repeat_with(Default::default));
        let mut tasks = (0..).step_by(blocks).zip(self.other.blocks.chunks_mut(blocks)).zip(older);
        let before = budget.stats.generated;
        for _ in 0..current.blocks.len().div_ceil(blocks * ROUND) {
            team.for_each(
                problem,
                tasks.by_ref().take(ROUND),
                budget,
                |_, _, ((first, others), older), budget| {
                    budget.check()?;
                    let mut next = Vec::new();
                    for (at, other) in others.iter_mut().enumerate() {
                        if next.is_empty() {
                            next = budget.filled(block_words)?;
                        }
                        if let Some(older) = older.get_mut(at) {
                            absorb(older, other, budget);
                        }
                        let seen = [
                            &other[..],
                            &current.blocks[first + at],
                            older.get(at).map_or(&[], |older| older),
                        ];
                        let count = match moves.expand(current, first + at, &mut next) {
                            true => keep_unseen(&mut next, seen),
                            false => 0,
                        };
                        budget.stats.generated += count;
                        if count > 0 {
                            core::mem::swap(other, &mut next);
                            next.fill(0);
                        } else {
                            budget.free(core::mem::take(other));
                        }
                    }
                    budget.free(next);
                    Ok(())
                },
            )?;
            watch(&budget.stats);
            if budget.stats.generated - before > enough {
                break;
            }
        }
        Ok(budget.stats.generated - before)
    }
}

/// Moves the states of `block` into `older`.
fn absorb(older: &mut Vec<u64>, block: &mut Vec<u64>, budget: &mut Budget) {
    if older.is_empty() {
        core::mem::swap(older, block);
    }
    older.iter_mut().zip(&*block).for_each(|(older, word)| *older |= word);
    budget.free(core::mem::take(block));
}

/// Clears the bits that any of `seen` has, and counts the rest.
fn keep_unseen(words: &mut [u64], seen: [&[u64]; 3]) -> u64 {
    tuned(
        #[inline(always)]
        || {
            for seen in seen {
                words.iter_mut().zip(seen).for_each(|(word, seen)| *word &= !seen);
            }
            words.iter().map(|word| u64::from(word.count_ones())).sum()
        },
    )
}
