//! Layers in two bits an index, with no lists of states.
//!
//! An index has a bit in each of two planes. Neither is set while it is unseen, and both once it is
//! old. One alone puts it in the current or the next layer, which swap planes at every depth. So
//! the current layer does not change while the next is built, threads only ever set bits, and a
//! census that is stopped still has its last layer.

use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::dirty_blocks::DirtyBlocks;
use crate::control::{Budget, Error, Observer, Result};
use crate::engine::layered::{Batch, Fill, Parents, Team};
use crate::memory::bits::IndexWord;
use crate::memory::bits::ones;
use crate::memory::cpu::tuned;
use crate::memory::{Zeroed, cpu::prefetch};
use crate::problem::{Direction, SearchProblem};
use crate::visited::{Indexer, VisitedSet};

/// The indices a word: its low half is plane 0, and its high half plane 1.
const HALF: u32 = usize::BITS / 2;
const LOW: usize = usize::MAX >> HALF;
const BLOCK_WORDS: usize = 8;

/// In groups of marks: the work of a thread at a time, and of all between two calls to the observer.
const TASK: usize = 8;
const ROUND: usize = 512;

const PARENTS: usize = 256;

pub(crate) struct TwoBit {
    words: Zeroed<AtomicUsize>,
    /// The shift to the plane of the current layer.
    plane: u32,
    previous: DirtyBlocks,
    current: DirtyBlocks,
    next: DirtyBlocks,
}

impl TwoBit {
    /// An engine with no layer yet: the starts are inserted as the next one.
    pub fn new(bound: u64, budget: &mut Budget) -> Result<Self> {
        let blocks = bound.div_ceil(u64::from(HALF) * BLOCK_WORDS as u64);
        let words = Zeroed::dense(blocks * BLOCK_WORDS as u64, budget)?;
        let mut marks = || DirtyBlocks::new(blocks, budget);
        Ok(Self { words, plane: 0, previous: marks()?, current: marks()?, next: marks()? })
    }

    /// Puts `index` in the next layer if it is unseen, and tells whether it was.
    #[inline(always)]
    pub fn insert(&self, index: u64, is_shared: bool) -> bool {
        let (at, bit) = Self::locate(index);
        let (word, both) = (&self.words[at], (1 | 1 << HALF) << bit);
        let (before, new) = (word.load(Relaxed), 1 << (bit + (HALF - self.plane)));
        if before & both != 0 {
            return false;
        }
        self.next.mark(at / BLOCK_WORDS);
        if is_shared {
            return word.fetch_or(new, Relaxed) & new == 0;
        }
        word.store(before | new, Relaxed);
        true
    }

    #[inline(always)]
    fn locate(index: u64) -> (usize, u32) {
        ((index / u64::from(HALF)) as usize, index as u32 % HALF)
    }

    /// Inserts all of `indices`, and returns how many were unseen.
    #[inline(always)]
    fn insert_all(&self, indices: &[u64], is_shared: bool) -> usize {
        let (words, mut count) = (&self.words[..], 0);
        indices
            .iter()
            .for_each(|&index| prefetch(words.as_ptr().wrapping_add(Self::locate(index).0)));
        for indices in indices.chunks(64) {
            // A first look with no branch leaves the second little to mispredict.
            let unseen = indices.iter().rfold(0, |unseen: u64, &index| {
                let (at, bit) = Self::locate(index);
                unseen * 2 + u64::from(words[at].load(Relaxed) >> bit & (1 | 1 << HALF) == 0)
            });
            for at in ones(unseen) {
                count += usize::from(self.insert(indices[at as usize], is_shared));
            }
        }
        count
    }

    /// The indices of a word that have their bit in the plane at `shift` and not in the other.
    #[inline(always)]
    fn only_in(word: usize, shift: u32) -> usize {
        (word & !word.rotate_left(HALF)) >> shift & LOW
    }

    /// The current layer's part of a block, two words at a time.
    #[inline(always)]
    fn stretches(&self, block: usize) -> impl Iterator<Item = IndexWord> {
        let half = |at: usize| Self::only_in(self.words[at].load(Relaxed), self.plane) as u64;
        let pairs = (0..BLOCK_WORDS / 2).map(move |pair| block * BLOCK_WORDS + 2 * pair);
        pairs.map(move |at| IndexWord {
            first: at as u64 * u64::from(HALF),
            bits: half(at) | half(at + 1) << HALF,
        })
    }

    pub fn layer(&self) -> impl Iterator<Item = IndexWord> {
        let blocks = self.current.groups().flat_map(|group| self.current.blocks(group));
        blocks.flat_map(|block| self.stretches(block))
    }

    /// Makes the next layer the current one.
    pub fn next_layer(&mut self) {
        self.plane = HALF - self.plane;
        core::mem::swap(&mut self.previous, &mut self.current);
        core::mem::swap(&mut self.current, &mut self.next);
    }

    /// Builds the next layer and returns its size, or gives up once that is above `enough`.
    pub fn expand<P: SearchProblem, D: Direction<P>>(
        &self,
        problem: &P,
        team: &impl Team<P>,
        enough: u64,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<u64> {
        in_rounds(&self.previous, budget, |groups, budget| {
            team.for_each(problem, groups.chunks(TASK), budget, |_, _, groups, budget| {
                groups.iter().for_each(|&group| self.retire(group));
                budget.check()
            })?;
            Ok(true)
        })?;
        self.previous.clear();
        let (mut count, is_shared) = (0, team.threads() > 1);
        in_rounds(&self.current, budget, |groups, budget| {
            let found = AtomicUsize::new(0);
            team.for_each(problem, groups.chunks(TASK), budget, |problem, set, groups, budget| {
                let new = self.expand_groups::<P, D>(problem, set, groups, is_shared, budget)?;
                found.fetch_add(new, Relaxed);
                Ok(())
            })?;
            count += found.into_inner() as u64;
            budget.notify(watch);
            Ok(count <= enough)
        })?;
        Ok(count)
    }

    /// Makes the previous layer's indices old, which frees its plane for the next.
    fn retire(&self, group: usize) {
        for block in self.previous.blocks(group) {
            for word in &self.words[block * BLOCK_WORDS..][..BLOCK_WORDS] {
                let before = word.load(Relaxed);
                word.store(
                    before | Self::only_in(before, HALF - self.plane) << self.plane,
                    Relaxed,
                );
            }
        }
    }

    fn expand_groups<P: SearchProblem, D: Direction<P>>(
        &self,
        problem: &P,
        set: &impl VisitedSet<P::State>,
        groups: &[usize],
        is_shared: bool,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (mut batch, mut states, mut count) = (Batch::new(), Vec::new(), 0);
        let mut expand = |indices: &[u64]| {
            unindex_all(set, indices, &mut states, budget)?;
            let mut parents = &states[..];
            while !parents.is_empty() {
                let all = Parents { states: parents, steps: &[] };
                parents =
                    &parents[batch.expand::<P, D>(problem, all, Fill::UntilFull, budget)?..];
                batch.compute_tokens(set, budget)?;
                count += tuned(
                    #[inline(always)]
                    || self.insert_all(&batch.tokens, is_shared),
                );
                batch.clear(budget);
            }
            Ok::<(), Error>(())
        };
        let (mut indices, mut len) = ([0; PARENTS + BLOCK_WORDS * HALF as usize], 0);
        for &group in groups {
            for block in self.current.blocks(group) {
                for stretch in self.stretches(block) {
                    for index in stretch.indices() {
                        indices[len] = index;
                        len += 1;
                    }
                }
                if len >= PARENTS {
                    expand(&indices[..core::mem::take(&mut len)])?;
                }
            }
        }
        expand(&indices[..len])?;
        batch.free(budget);
        budget.free(states);
        Ok(count)
    }
}

/// Hands the marked groups to `round` a few hundred at a time, for as long as it returns `true`.
fn in_rounds(
    marks: &DirtyBlocks,
    budget: &mut Budget,
    mut round: impl FnMut(&[usize], &mut Budget) -> Result<bool>,
) -> Result<()> {
    let (mut rest, mut groups) = (marks.groups(), [0; ROUND]);
    loop {
        let len = groups.iter_mut().zip(&mut rest).map(|(place, group)| *place = group).count();
        if len == 0 || !round(&groups[..len], budget)? {
            return Ok(());
        }
    }
}

fn unindex_all<S>(
    set: &impl VisitedSet<S>,
    indices: &[u64],
    states: &mut Vec<S>,
    budget: &mut Budget,
) -> Result<()> {
    states.clear();
    budget.reserve(states, indices.len())?;
    if let Some(indexer) = set.indexer() {
        tuned(
            #[inline(always)]
            || indexer.unindex_all(indices, states),
        );
    }
    if states.len() != indices.len() {
        return Err(Error::invalid_problem(
            "`unindex` answers for some indices in use, but not for all",
        ));
    }
    Ok(())
}
