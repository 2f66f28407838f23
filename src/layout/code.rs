//! What a search stores in place of a state, under each strategy.

use alloc::format;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::digits::{Fields, MixedRadix, Rank, width};
use super::{Gaps, Layout, Misfit};
use crate::builder::debug;
use crate::control::{Error, ErrorKind, Result};
use crate::visited::{Bitset, Hashed, HashedSet, IndexedSet, Indexer, PermutationRank, VisitedSet};

const MAX_BITS: u32 = 512;

/// Their table takes 128 GiB.
const MAX_INDICES: u64 = 1 << 40;

/// A state as a search stores it.
pub trait Code: Copy + Eq + Hash + Send + Sync + 'static {
    type Set: VisitedSet<Self> + Send + Sync;

    fn new_set(indices: u64) -> Self::Set;
    fn encode<T>(layout: &impl Layout<T>, value: &T) -> Result<Self, Misfit>;
    fn decode<T>(self, layout: &impl Layout<T>) -> T;
}

/// The digits of a state, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words<const N: usize>(pub(super) [u64; N]);

/// An array would be hashed as a length and bytes, which is slower.
impl<const N: usize> Hash for Words<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const N: usize> Code for Words<N> {
    type Set = HashedSet<Self>;

    fn new_set(_: u64) -> Self::Set {
        HashedSet::new(Hashed)
    }

    #[inline]
    fn encode<T>(layout: &impl Layout<T>, value: &T) -> Result<Self, Misfit> {
        let mut fields = Fields { words: [0; N], used: 0 };
        layout.write(value, &mut fields).map(|()| Self(fields.words))
    }

    #[inline]
    fn decode<T>(self, layout: &impl Layout<T>) -> T {
        layout.read(&mut Fields { words: self.0, used: 0 })
    }
}

/// The index of a state under a dense strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index<const HAS_GAPS: bool>(u64);

impl<const HAS_GAPS: bool> Code for Index<HAS_GAPS> {
    type Set = IndexedSet<Below>;

    fn new_set(indices: u64) -> Self::Set {
        IndexedSet::new(Below(indices))
    }

    #[inline]
    fn encode<T>(layout: &impl Layout<T>, value: &T) -> Result<Self, Misfit> {
        MixedRadix::<HAS_GAPS>::number(layout, value).map(Self)
    }

    #[inline]
    fn decode<T>(self, layout: &impl Layout<T>) -> T {
        MixedRadix::<HAS_GAPS>::value(layout, self.0)
    }
}

/// The indexer of states that are their own indices.
#[derive(Debug)]
pub struct Below(u64);

impl<const HAS_GAPS: bool> Indexer<Index<HAS_GAPS>> for Below {
    #[inline(always)]
    fn bound(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn index(&self, state: &Index<HAS_GAPS>) -> u64 {
        state.0
    }

    #[inline(always)]
    fn unindex(&self, index: u64) -> Option<Index<HAS_GAPS>> {
        Some(Index(index))
    }
}

/// What the codes of a layout take.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub(super) words: u32,
    pub(super) indices: u64,
}

/// A strategy that takes its numbers from a layout: [`Hashed`], [`Bitset`] or [`PermutationRank`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used together with a layout",
    note = "the layout numbers the states, so write the bare `Hashed`, `Bitset` or `PermutationRank`",
    note = "to count states as one when only the order of some items differs, give those the layout `unordered`"
)]
pub trait LayoutStrategy {
    /// The code for a layout that packs into `N` words. A dense strategy has one code for all, and so one copy of a search.
    #[doc(hidden)]
    type Code<const N: usize>: Code;

    #[doc(hidden)]
    fn size<T>(layout: &impl Layout<T>) -> Result<Size>;
}

/// A [`LayoutStrategy`] whose tables can be saved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` gives states no index, so its table cannot be saved or loaded",
    note = "use `.visited(PermutationRank)` or `.visited(Bitset)`"
)]
pub trait DenseLayoutStrategy: LayoutStrategy {}

impl DenseLayoutStrategy for Bitset {}
impl DenseLayoutStrategy for PermutationRank {}

impl LayoutStrategy for Hashed {
    type Code<const N: usize> = Words<N>;

    fn size<T>(layout: &impl Layout<T>) -> Result<Size> {
        packed_bits(layout).map(|bits| Size { words: bits.div_ceil(64), indices: 0 })
    }
}

impl LayoutStrategy for Bitset {
    type Code<const N: usize> = Index<true>;

    fn size<T>(layout: &impl Layout<T>) -> Result<Size> {
        dense_size(layout, MixedRadix::<true>::count(layout), "Bitset")
    }
}

impl LayoutStrategy for PermutationRank {
    type Code<const N: usize> = Index<false>;

    fn size<T>(layout: &impl Layout<T>) -> Result<Size> {
        dense_size(layout, Rank::count(layout), "PermutationRank")
    }
}

/// Fails beyond [`MAX_BITS`].
pub(crate) fn packed_bits<T>(layout: &impl Layout<T>) -> Result<u32> {
    let mut bits = 0;
    layout.digits(Gaps::Allowed, &mut |greatest| {
        bits += width(greatest);
        if bits <= MAX_BITS { Ok(()) } else { Err(too_many_bits()) }
    })?;
    Ok(bits)
}

fn too_many_bits() -> Error {
    let message = "a state of this layout takes over 512 bits; leave out of the state what never changes, \
                   or search with no layout";
    Error::new(ErrorKind::TooLarge, message)
}

fn dense_size<T>(layout: &impl Layout<T>, count: Result<u64>, strategy: &str) -> Result<Size> {
    let needed = match count {
        Ok(indices @ ..=MAX_INDICES) => return Ok(Size { words: 1, indices }),
        Ok(indices) => format!("{indices}"),
        Err(error) if error.kind() == ErrorKind::TooLarge => "over 2^64".into(),
        Err(error) => return Err(error),
    };
    let advice = match (Rank::count(layout), packed_bits(layout)) {
        (Ok(ranks @ ..=MAX_INDICES), _) => {
            format!("use `PermutationRank`, which needs {ranks}, or `Hashed`")
        }
        (_, Ok(bits)) => format!("use `Hashed`, which packs a state into {bits} bits"),
        (_, Err(error)) => format!("`Hashed` cannot hold it either: {error}"),
    };
    let message = format!(
        "`{strategy}` needs {needed} indices for this layout, and takes at most 2^40; {advice}"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// The numbers that [`PermutationRank`] gives to the values of a layout, for tables of your own.
///
/// ```
/// use state_space_search::layout::{Ranks, choose};
///
/// let hands = Ranks::new(choose(5, 0..52))?;
/// assert_eq!(hands.count(), 2_598_960);
/// assert_eq!(hands.rank(&[0, 1, 2, 3, 5])?, 1);
/// assert_eq!(hands.unrank(2_598_959), Some([47, 48, 49, 50, 51]));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub struct Ranks<T, L> {
    layout: L,
    count: u64,
    values: PhantomData<fn(&T) -> T>,
}

debug!(Ranks < T, L > { count });

impl<T, L: Layout<T>> Ranks<T, L> {
    /// The ranks of `layout`, which may be a reference.
    ///
    /// # Errors
    ///
    /// If the layout has no values, or 2^64 or more.
    pub fn new(layout: L) -> Result<Self> {
        Ok(Self { count: Rank::count(&layout)?, layout, values: PhantomData })
    }

    /// How many values there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of `value`, which is below the count.
    ///
    /// # Errors
    ///
    /// If it does not fit the layout.
    pub fn rank(&self, value: &T) -> Result<u64> {
        Rank::number(&self.layout, value).map_err(Misfit::in_input)
    }

    /// The value with this number, if that is below the count.
    pub fn unrank(&self, rank: u64) -> Option<T> {
        (rank < self.count).then(|| Rank::value(&self.layout, rank))
    }
}
