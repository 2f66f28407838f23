//! The greatest of several views' sums.

use super::place::{Place, Places, SUM};
use super::view::View;
use crate::Heuristic;
use crate::problems::Shape;
use crate::problems::sliding::{Slide, Tiles, Word};

/// Up to `N` views as a heuristic, with a look-up for each. A note is a [`Place`].
pub struct Views<const N: usize> {
    shape: Shape,
    views: [Option<View>; N],
}

impl<const N: usize> Views<N> {
    /// Takes the first `N`.
    pub fn new<'a>(shape: Shape, views: impl IntoIterator<Item = &'a View>) -> Self {
        let mut views = views.into_iter().cloned().fuse();
        Self { shape, views: core::array::from_fn(|_| views.next()) }
    }

    #[inline(always)]
    fn get(&self, at: usize) -> Option<&View> {
        self.views.get(at)?.as_ref()
    }
}

impl<W: Word, const N: usize> Heuristic<Tiles<W>, Slide, u32> for Views<N> {
    type Memo = [Places; N];

    fn evaluate(&self, tiles: &Tiles<W>) -> [Places; N] {
        let board = tiles.fits(self.shape.cells()).then(|| tiles.unpack(self.shape));
        let places = |at| Some(self.get(at)?.places(board.as_ref()?));
        core::array::from_fn(|at| places(at).unwrap_or_default())
    }

    #[inline(always)]
    fn update(&self, parent: &[Places; N], slide: &Slide, _: &Tiles<W>) -> [Places; N] {
        let mut memo = *parent;
        for (view, places) in self.views.iter().flatten().zip(&mut memo) {
            *places = places.with(view.read(view.prefetch(view.locate(places, slide))));
        }
        memo
    }

    #[inline(always)]
    fn estimate(&self, memo: &[Places; N]) -> u32 {
        memo.iter().fold(0, |most, places| most.max(places.sum()))
    }

    #[inline(always)]
    fn look_ups(&self) -> usize {
        self.views.iter().flatten().count()
    }

    #[inline(always)]
    fn locate(&self, at: usize, parent: &[Places; N], slide: &Slide, _: &Tiles<W>) -> u64 {
        self.get(at).map_or(0, |view| view.locate(&parent[at], slide).0)
    }

    #[inline(always)]
    fn prefetch(&self, at: usize, note: &mut u64) {
        if let Some(view) = self.get(at) {
            *note = view.prefetch(Place(*note)).0;
        }
    }

    #[inline(always)]
    fn read(&self, at: usize, note: &mut u64, _: &Tiles<W>) -> Option<u32> {
        *note = self.get(at)?.read(Place(*note)).0;
        Some(Place(*note).get(SUM) as u32)
    }

    #[inline(always)]
    fn update_from(
        &self,
        notes: &[u64],
        parent: &[Places; N],
        _: &Slide,
        _: &Tiles<W>,
    ) -> [Places; N] {
        let mut memo = *parent;
        for (at, places) in memo.iter_mut().enumerate() {
            notes.get(at).inspect(|&&note| *places = places.with(Place(note)));
        }
        memo
    }
}
