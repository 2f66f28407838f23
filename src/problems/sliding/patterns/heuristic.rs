//! The tables of a goal, and the heuristic that users get from them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::layout::reflection;
use super::place::Places;
use super::view::{Table, View};
use super::views::Views;
use crate::Heuristic;
use crate::problems::sliding::{Slide, SlidingBoard, Tiles, Word};

/// The sum of disjoint pattern databases, built by [`Patterns`](super::Patterns). Where a mirror
/// leaves the goal's blank in place, it is the greater of the sums for the board and for its image.
///
/// On a board with another number of cells than its goal, it estimates 0.
pub struct PatternHeuristic {
    goal: SlidingBoard,
    /// Partitions may share a table.
    pub(super) tables: Vec<Arc<Table>>,
    pub(super) partitions: usize,
    /// Of all partitions. Only a [`Solver`](super::super::Solver) has more than one.
    pub(in super::super) views: Vec<View>,
    first_views: Views<2>,
    bytes: u64,
}

/// The memo of [`PatternHeuristic`]: each group's place in its table, which a move advances with a
/// few look-ups.
#[derive(Clone, Copy, Debug, Default)]
pub struct PatternMemo([Places; 2]);

impl PatternHeuristic {
    /// A heuristic without tables, to [`add`](Self::add) them to.
    pub(super) fn new(goal: &SlidingBoard) -> Self {
        let (tables, views, first_views) = (Vec::new(), Vec::new(), Views::new(goal.shape(), []));
        Self { goal: *goal, tables, partitions: 0, views, first_views, bytes: 0 }
    }

    /// Adds the tables of a partition, which take another `bytes`, and its views.
    #[inline]
    pub(super) fn add(&mut self, tables: Vec<Arc<Table>>, bytes: u64) {
        let images = [Some(core::array::from_fn(|cell| cell as u8)), reflection(&self.goal)];
        let view = |cells| View::new(&self.goal, cells?, &tables);
        self.views.extend(images.into_iter().filter_map(view));
        self.first_views = Views::new(self.goal.shape(), &self.views);
        self.tables.extend(tables);
        self.partitions += 1;
        self.bytes += bytes;
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl<W: Word> Heuristic<Tiles<W>, Slide, u32> for PatternHeuristic {
    type Memo = PatternMemo;

    fn evaluate(&self, tiles: &Tiles<W>) -> PatternMemo {
        PatternMemo(self.first_views.evaluate(tiles))
    }

    #[inline(always)]
    fn update(&self, parent: &PatternMemo, slide: &Slide, tiles: &Tiles<W>) -> PatternMemo {
        PatternMemo(self.first_views.update(&parent.0, slide, tiles))
    }

    #[inline(always)]
    fn estimate(&self, memo: &PatternMemo) -> u32 {
        Heuristic::<Tiles<W>, _, _>::estimate(&self.first_views, &memo.0)
    }

    #[inline(always)]
    fn look_ups(&self) -> usize {
        Heuristic::<Tiles<W>, _, _>::look_ups(&self.first_views)
    }

    #[inline(always)]
    fn locate(&self, at: usize, parent: &PatternMemo, slide: &Slide, tiles: &Tiles<W>) -> u64 {
        self.first_views.locate(at, &parent.0, slide, tiles)
    }

    #[inline(always)]
    fn prefetch(&self, at: usize, note: &mut u64) {
        Heuristic::<Tiles<W>, _, _>::prefetch(&self.first_views, at, note);
    }

    #[inline(always)]
    fn read(&self, at: usize, note: &mut u64, tiles: &Tiles<W>) -> Option<u32> {
        self.first_views.read(at, note, tiles)
    }

    #[inline(always)]
    fn update_from(
        &self,
        notes: &[u64],
        parent: &PatternMemo,
        slide: &Slide,
        tiles: &Tiles<W>,
    ) -> PatternMemo {
        PatternMemo(self.first_views.update_from(notes, &parent.0, slide, tiles))
    }
}

impl fmt::Debug for PatternHeuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PatternHeuristic");
        fields.field("goal", &self.goal).field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
