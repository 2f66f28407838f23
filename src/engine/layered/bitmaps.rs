//! Layers as bitmaps, which the problem expands itself.
//!
//! Each block of the next layer is pulled from the current one, so threads share nothing that is
//! written. It takes the place of the previous layer's block. Where moves can be undone, those two
//! layers are all that must be known; otherwise a third bitmap gathers the older ones.

use alloc::format;
use alloc::vec::Vec;

use super::Expander;
use crate::control::{Budget, Error, Result};
use crate::memory::bits::IndexWord;
use crate::memory::cpu::tuned;
use crate::memory::refuse_oversized;
use crate::problem::SearchProblem;
use crate::visited::{Bitmap, BitmapMoves, Indexer, VisitedSet};

/// The work of a thread at a time, in words, and the tasks of a step. A task fits the second-level
/// cache, and a step has enough of them to keep 64 threads busy.
const TASK_WORDS: usize = 1 << 15;
const ROUND: usize = 128;

/// The layers of this many states are also expanded by `successors`, to catch bitmap moves that are
/// of another problem. That takes under a millisecond.
const VERIFIED_STATES: u64 = 256;

/// The store for an indexer that has [`BitmapMoves`].
pub(crate) struct BitmapLayers<V, X> {
    pub(super) set: V,
    expander: X,
    bitmaps: Bitmaps,
    /// The first block of the next layer that is not built yet.
    next_block: usize,
    /// The states of the current layer that do not count as expanded yet, and those of the next.
    waiting: u64,
    found: u64,
    /// How many more states may be expanded by `successors`, and the next layer according to it.
    pub to_verify: u64,
    expected: Option<Vec<u64>>,
    /// An index on which the two have disagreed.
    disputed: Option<u64>,
}

struct Bitmaps {
    block_words: usize,
    current: Bitmap,
    /// The previous layer, and block by block the next.
    other: Bitmap,
    /// Has no blocks if moves can be undone.
    older: Bitmap,
}

impl<V, X> BitmapLayers<V, X> {
    /// The set's indexer has this bound, and bitmap moves on blocks of this many words.
    pub fn new(
        problem: &impl SearchProblem,
        set: V,
        expander: X,
        (bound, block_words): (u64, usize),
        budget: &mut Budget,
    ) -> Result<Self> {
        refuse_oversized(u128::from(bound / 8))?;
        if block_words == 0 {
            return Err(Error::invalid_problem("`block_words` is 0"));
        }
        let blocks =
            usize::try_from(bound.div_ceil(64).div_ceil(block_words as u64)).unwrap_or(usize::MAX);
        let mut bitmap = |blocks| budget.filled(blocks).map(|blocks| Bitmap { blocks });
        let older = bitmap(if problem.is_reversible() { 0 } else { blocks })?;
        let bitmaps =
            Bitmaps { block_words, current: bitmap(blocks)?, other: bitmap(blocks)?, older };
        let (to_verify, expected, disputed) = (VERIFIED_STATES, None, None);
        Ok(Self {
            set,
            expander,
            bitmaps,
            next_block: 0,
            waiting: 0,
            found: 0,
            to_verify,
            expected,
            disputed,
        })
    }

    /// The indices of the current layer.
    pub fn layer(&self) -> impl Iterator<Item = IndexWord> {
        self.bitmaps.words(&self.bitmaps.current)
    }

    /// A state on whose depth the bitmap moves and the successors have disagreed.
    pub fn disputed<S>(&self) -> Option<S>
    where
        V: VisitedSet<S>,
    {
        self.set.indexer()?.unindex(self.disputed?)
    }

    /// The indices of the next layer by the problem's own successors, ascending.
    fn expect<P: SearchProblem>(&self, problem: &P, budget: &mut Budget) -> Result<Vec<u64>>
    where
        V: VisitedSet<P::State>,
    {
        let (mut expected, mut result) = (Vec::new(), Ok(()));
        for state in self
            .layer()
            .flat_map(IndexWord::indices)
            .filter_map(|index| self.set.indexer()?.unindex(index))
        {
            budget.tick()?;
            problem.successors(&state, |_, next| {
                let noted =
                    self.set.token(&next).and_then(|index| budget.push(&mut expected, index));
                _ = noted.map_err(|error| result = Err(error));
            });
        }
        expected.retain(|&index| !self.bitmaps.has_seen(index));
        expected.sort_unstable();
        expected.dedup();
        result.map(|()| expected)
    }

    /// Compares the finished next layer with what was expected.
    fn verify(&mut self, budget: &mut Budget) -> Result<()> {
        let Some(expected) = self.expected.take() else { return Ok(()) };
        let mut built = self.bitmaps.words(&self.bitmaps.other).flat_map(IndexWord::indices);
        let differing = |&own: &u64| {
            built.next().map_or(Some(own), |other| (other != own).then(|| own.min(other)))
        };
        self.disputed = expected.iter().find_map(differing).or_else(|| built.next());
        budget.free(expected);
        self.disputed.map_or(Ok(()), |index| {
            Err(Error::invalid_problem(format!(
                "the strategy's bitmap moves are not those of this problem: they disagree with \
                 `successors` on the depth of the state with index {index}"
            )))
        })
    }

    /// Puts a start in the next layer, and tells whether it was new.
    pub fn add_start<S>(&mut self, start: &S, budget: &mut Budget) -> Result<bool>
    where
        V: VisitedSet<S>,
    {
        let index = self.set.token(start)?;
        let (block, word) = self.bitmaps.locate(index);
        let block = &mut self.bitmaps.other.blocks[block];
        budget.resize(block, self.bitmaps.block_words)?;
        let is_new = block[word] >> (index % 64) & 1 == 0;
        block[word] |= 1 << (index % 64);
        self.found += u64::from(is_new);
        Ok(is_new)
    }

    /// Builds some more of the next layer, and returns how many states that added.
    pub fn expand<P: SearchProblem>(&mut self, problem: &P, budget: &mut Budget) -> Result<u64>
    where
        V: VisitedSet<P::State>,
        X: Expander<P, V>,
    {
        if self.next_block == 0 {
            self.expected = (self.waiting <= self.to_verify)
                .then(|| self.expect(problem, budget))
                .transpose()?;
            self.to_verify = self.to_verify.saturating_sub(self.waiting);
        }
        let Bitmaps { block_words, current, other, older } = &mut self.bitmaps;
        let moves = self.set.indexer().and_then(Indexer::bitmap_moves);
        let moves =
            moves.ok_or_else(|| Error::invalid_problem("`bitmap_moves` has come and gone"))?;
        let (first, task, all) =
            (self.next_block, TASK_WORDS.div_ceil(*block_words), current.blocks.len());
        let older = older
            .blocks
            .chunks_mut(task)
            .skip(first / task)
            .chain(core::iter::repeat_with(Default::default));
        let tasks = (first..).step_by(task).zip(other.blocks[first..].chunks_mut(task)).zip(older);
        let before = budget.stats.generated;
        self.expander.for_each(
            problem,
            &self.set,
            tasks.take(ROUND),
            budget,
            |_, _, ((first, others), older), budget| {
                build_blocks(moves, *block_words, current, first, others, older, budget)
            },
        )?;
        self.next_block = all.min(first + task * ROUND);
        // The states of a layer count as expanded evenly over its steps.
        let share = self.waiting / (all - first).div_ceil(task * ROUND).max(1) as u64;
        (self.waiting, budget.stats.expanded) =
            (self.waiting - share, budget.stats.expanded + share);
        let found = budget.stats.generated - before;
        self.found += found;
        if self.next_block == all {
            self.verify(budget)?;
        }
        Ok(found)
    }

    pub fn is_expanded(&self) -> bool {
        self.next_block == self.bitmaps.current.blocks.len()
    }

    pub fn next_layer(&mut self) {
        core::mem::swap(&mut self.bitmaps.current, &mut self.bitmaps.other);
        (self.next_block, self.waiting, self.found) = (0, self.found, 0);
    }
}

impl Bitmaps {
    /// The block of an index, and its word there.
    fn locate(&self, index: u64) -> (usize, usize) {
        let (word, words) = (index / 64, self.block_words as u64);
        ((word / words) as usize, (word % words) as usize)
    }

    fn has_seen(&self, index: u64) -> bool {
        let (block, word) = self.locate(index);
        let all = [&self.current, &self.other, &self.older];
        all.iter()
            .filter_map(|bitmap| bitmap.block(block))
            .any(|words| words[word] >> (index % 64) & 1 == 1)
    }

    fn words<'a>(&'a self, bitmap: &'a Bitmap) -> impl Iterator<Item = IndexWord> {
        (0..).zip(&bitmap.blocks).flat_map(|(block, words): (u64, _)| {
            let numbered = (block * self.block_words as u64..).zip(words);
            numbered.map(|(word, &bits)| IndexWord { first: word * 64, bits })
        })
    }
}

/// Replaces `others`, the previous layer's blocks from `first` on, by those of the next layer. The
/// new states count as generated.
fn build_blocks(
    moves: &dyn BitmapMoves,
    block_words: usize,
    current: &Bitmap,
    first: usize,
    others: &mut [Vec<u64>],
    older: &mut [Vec<u64>],
    budget: &mut Budget,
) -> Result<()> {
    budget.check()?;
    let mut next = Vec::new();
    for (at, other) in others.iter_mut().enumerate() {
        budget.tick()?;
        budget.resize(&mut next, block_words)?;
        if let Some(older) = older.get_mut(at) {
            absorb(older, other, budget);
        }
        let seen =
            [&other[..], &current.blocks[first + at], older.get(at).map_or(&[], |older| older)];
        let count = if moves.expand(current, first + at, &mut next) {
            keep_unseen(&mut next, seen)
        } else {
            0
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
