//! The hook through which a problem expands a whole layer at once.

use alloc::vec::Vec;
use core::fmt;

/// A problem's moves, applied to 64 states a machine word. An [`Indexer`](super::Indexer) offers
/// them through [`bitmap_moves`](super::Indexer::bitmap_moves), and a census or a distance table
/// then never handles single states.
///
/// The indices are cut into blocks of equal size. The engine asks for the successors of a layer
/// one block at a time, in any order and on any thread, and removes the states seen before.
///
/// ```
/// use state_space_search::visited::{Bitmap, BitmapMoves, Indexed, Indexer};
/// use state_space_search::{Census, FnProblem};
///
/// /// Sixteen switches; a move flips one.
/// #[derive(Clone)]
/// struct Switches;
///
/// impl Indexer<u16> for Switches {
///     fn bound(&self) -> u64 { 1 << 16 }
///     fn index(&self, &on: &u16) -> u64 { on.into() }
///     fn unindex(&self, index: u64) -> Option<u16> { index.try_into().ok() }
///     fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> { Some(self) }
/// }
///
/// impl BitmapMoves for Switches {
///     fn block_words(&self) -> usize { 1 }
///
///     fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
///         let word = |block| layer.block(block).map_or(0, |words| words[0]);
///         // Six switches choose the bit in the word, and ten choose the word.
///         for half in [1, 2, 4, 8, 16, 32] {
///             let low = u64::MAX / ((1 << half) + 1);
///             successors[0] |= (word(block) & low) << half | (word(block) >> half) & low;
///         }
///         (0..10).for_each(|switch| successors[0] |= word(block ^ 1 << switch));
///         true
///     }
/// }
///
/// let flips = FnProblem::new(|&on: &u16, go| (0..16).for_each(|i| go(i, on ^ 1 << i)), |_| false);
/// let space = Census::new(flips).visited(Indexed::new(Switches)).run([0])?;
/// assert_eq!(space.counts()[..4], [1, 16, 120, 560]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub trait BitmapMoves: Sync {
    /// The size of a block: index `i` is bit `i % 64` of word `i / 64`, counted across the blocks.
    /// A few thousand words at most keep a block in the cache.
    fn block_words(&self) -> usize;

    /// Sets, in `successors`, the bit of each state of `block` that is one move from a state of
    /// `layer`. The words start as zeros.
    ///
    /// Returns `false` if it wrote nothing, which spares the engine a look at them.
    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool;
}

/// A set of indices, as [`BitmapMoves`] reads it. Empty blocks take no memory.
pub struct Bitmap {
    pub(crate) blocks: Vec<Vec<u64>>,
}

impl Bitmap {
    /// The words of a block, or `None` if it holds no state.
    #[inline]
    pub fn block(&self, block: usize) -> Option<&[u64]> {
        self.blocks.get(block).map(Vec::as_slice).filter(|words| !words.is_empty())
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitmap").field("blocks", &self.blocks.len()).finish()
    }
}
