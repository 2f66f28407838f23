//! Layers in two bits an index, with no lists of states.
//!
//! An index has a bit in each of two planes. Neither is set while it is unseen, and both once it is
//! old. One alone puts it in the current or the next layer, which swap planes at every depth. So
//! the current layer does not change while the next is built, threads only ever set bits, and a
//! census that is stopped still has its last layer.

use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::batch::{BatchSize, Parents};
use super::dirty_blocks::DirtyBlocks;
use super::{Batch, Expander};
use crate::control::{Budget, Error, Result};
use crate::memory::Zeroed;
use crate::memory::bits::{IndexWord, ones};
use crate::memory::cpu::{prefetch, tuned};
use crate::problem::{Direction, HeapBytes, SearchProblem};
use crate::visited::{Indexer, VisitedSet};

/// The indices a word: its low half is plane 0, and its high half plane 1.
const HALF: u32 = usize::BITS / 2;
const LOW: usize = usize::MAX >> HALF;

/// A block is a cache line.
const BLOCK_WORDS: usize = 8;

/// In groups of 64 blocks: the work of a thread at a time, and of all threads in a step. A task
/// outweighs its buffers, and a step has enough tasks to keep 64 threads busy.
const TASK: usize = 8;
const ROUND: usize = 512;

/// Indices are turned into states this many at a time, about enough to fill a batch.
const PARENTS: usize = 256;

/// The store for an indexer that can [`unindex`](Indexer::unindex).
pub(super) struct TwoBitLayers<V, X> {
    pub set: V,
    expander: X,
    planes: Planes,
    /// The first group of the current layer that is not expanded yet, if there may be one.
    next_group: Option<usize>,
}

impl<V, X> TwoBitLayers<V, X> {
    pub fn new(set: V, expander: X, planes: Planes) -> Self {
        Self { set, expander, planes, next_group: Some(0) }
    }

    /// The indices of the current layer.
    pub fn layer(&self) -> impl Iterator<Item = IndexWord> {
        self.planes.layer()
    }

    /// Expands some more of the current layer, and returns how many states that added to the next.
    pub fn expand<P: SearchProblem, D: Direction<P>>(
        &mut self,
        problem: &P,
        budget: &mut Budget,
    ) -> Result<u64>
    where
        V: VisitedSet<P::State>,
        X: Expander<P, V>,
    {
        let (Self { set, expander, planes, next_group }, mut buffer) = (self, [0; ROUND]);
        let Some(first) = *next_group else { return Ok(0) };
        let mut to_retire = (first == 0).then_some(0);
        while let Some(first) = to_retire {
            let groups;
            (groups, to_retire) = next_round(&planes.previous, first, &mut buffer);
            expander.for_each(
                problem,
                set,
                groups.chunks(TASK),
                budget,
                |_, _, groups, budget| {
                    groups.iter().for_each(|&group| planes.retire(group));
                    budget.check()
                },
            )?;
        }
        let (groups, rest) = next_round(&planes.current, first, &mut buffer);
        let (found, is_shared) = (AtomicUsize::new(0), expander.threads() > 1);
        expander.for_each(
            problem,
            set,
            groups.chunks(TASK),
            budget,
            |problem, set, groups, budget| {
                let new =
                    planes.expand_groups::<P, D, V>(problem, set, groups, is_shared, budget)?;
                found.fetch_add(new, Relaxed);
                Ok(())
            },
        )?;
        let found = found.into_inner() as u64;
        *next_group = rest;
        planes.words.note_writes(found, budget).map(|()| found)
    }

    pub fn is_expanded(&self) -> bool {
        self.next_group.is_none()
    }

    pub fn next_layer(&mut self) {
        let Planes { plane, previous, current, next, .. } = &mut self.planes;
        previous.clear();
        core::mem::swap(previous, current);
        core::mem::swap(current, next);
        (*plane, self.next_group) = (HALF - *plane, Some(0));
    }
}

/// A round's worth of the marked groups from `first` on, and where to go on if there may be more.
fn next_round<'a>(
    blocks: &DirtyBlocks,
    first: usize,
    buffer: &'a mut [usize; ROUND],
) -> (&'a [usize], Option<usize>) {
    let len =
        buffer.iter_mut().zip(blocks.groups(first)).map(|(place, group)| *place = group).count();
    (&buffer[..len], (len == ROUND).then(|| buffer[ROUND - 1] + 1))
}

pub(super) struct Planes {
    words: Zeroed<AtomicUsize>,
    /// The shift to the plane of the current layer.
    plane: u32,
    previous: DirtyBlocks,
    current: DirtyBlocks,
    next: DirtyBlocks,
}

impl Planes {
    pub fn new(bound: u64, budget: &mut Budget) -> Result<Self> {
        let blocks = bound.div_ceil(u64::from(HALF) * BLOCK_WORDS as u64);
        let words = Zeroed::dense(blocks * BLOCK_WORDS as u64, budget)?;
        let mut dirty = || DirtyBlocks::new(blocks, budget);
        Ok(Self { words, plane: 0, previous: dirty()?, current: dirty()?, next: dirty()? })
    }

    /// Marks these indices as seen in an earlier layer. The first is a multiple of 64.
    pub fn add_old(&self, IndexWord { first, bits }: IndexWord) {
        for skipped in (0..64).step_by(HALF as usize) {
            let half = (bits >> skipped) as usize & LOW;
            self.words[Self::locate(first + skipped).0].fetch_or(half | half << HALF, Relaxed);
        }
    }

    /// Moves an old index to the current layer.
    pub fn make_current(&self, index: u64) {
        let (at, bit) = Self::locate(index);
        self.words[at].fetch_and(!(1 << (bit + (HALF - self.plane))), Relaxed);
        self.current.mark(at / BLOCK_WORDS);
    }

    /// Puts `index` in the next layer if it is unseen, and tells whether it was.
    #[inline(always)]
    fn insert(&self, index: u64, is_shared: bool) -> bool {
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

    #[inline]
    fn layer(&self) -> impl Iterator<Item = IndexWord> {
        let blocks = self.current.groups(0).flat_map(|group| self.current.blocks(group));
        blocks.flat_map(|block| self.index_words(block))
    }

    /// The current layer's part of a block, two words at a time.
    #[inline(always)]
    fn index_words(&self, block: usize) -> impl Iterator<Item = IndexWord> {
        let half = |at: usize| Self::only_in(self.words[at].load(Relaxed), self.plane) as u64;
        let pairs = (0..BLOCK_WORDS / 2).map(move |pair| block * BLOCK_WORDS + 2 * pair);
        pairs.map(move |at| IndexWord {
            first: at as u64 * u64::from(HALF),
            bits: half(at) | half(at + 1) << HALF,
        })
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

    fn expand_groups<P: SearchProblem, D: Direction<P>, V: VisitedSet<P::State>>(
        &self,
        problem: &P,
        set: &V,
        groups: &[usize],
        is_shared: bool,
        budget: &mut Budget,
    ) -> Result<usize> {
        let (mut batch, mut states, mut count) = (Batch::new(), Vec::new(), 0);
        let heap_bytes = HeapBytes::new(set, budget);
        let mut expand = |indices: &[u64]| {
            unindex_all(set, indices, &mut states, budget)?;
            let mut parents = &states[..];
            while !parents.is_empty() {
                let all = Parents { states: parents, steps: &[] };
                batch.expand::<P, D, V>(problem, heap_bytes, all, BatchSize::SERIAL, budget)?;
                parents = &parents[batch.ends().len()..];
                batch.candidates_mut().compute_tokens(set, budget)?;
                batch.candidates_mut().error.take().map_or(Ok(()), Err)?;
                count += tuned(
                    #[inline(always)]
                    || self.insert_all(batch.candidates().tokens(), is_shared),
                );
                batch.clear(budget);
            }
            Ok::<(), Error>(())
        };
        let (mut indices, mut len) = ([0; PARENTS + BLOCK_WORDS * HALF as usize], 0);
        for &group in groups {
            for block in self.current.blocks(group) {
                for word in self.index_words(block) {
                    for index in word.indices() {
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
    // One state in a few hundred is enough to notice an inverse that is wrong throughout.
    match states.last().zip(indices.last()) {
        Some((state, &index)) if set.token(state) != Ok(index) => Err(Error::invalid_problem(
            alloc::format!("the inverse turns index {index} into a state that has another index"),
        )),
        _ => Ok(()),
    }
}
