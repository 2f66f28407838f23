//! Adding the tables up, move by move.

use alloc::vec::Vec;
use core::fmt;

use super::group::Group;
use super::layout::reflection;
use crate::problems::sliding::{Slide, SlidingBoard, Tiles, Word};
use crate::visited::Indexed;
use crate::{DistanceTable, Heuristic};

pub const MAX_GROUPS: usize = 4;

const NO_GROUP: u8 = u8::MAX;

pub type Table = DistanceTable<Group, Indexed<Group>>;

/// The sum of disjoint pattern databases, built by [`Patterns`](super::Patterns). Where a mirror
/// leaves the goal's blank in place, it is the greater of the sums for the board and for its image.
///
/// On a board with another number of cells than its goal, it estimates 0.
pub struct PatternHeuristic {
    goal: SlidingBoard,
    /// Partition by partition. If there are several, each has [`MAX_GROUPS`] tables.
    tables: Vec<Table>,
    /// The one or two of `all_views` that are in use.
    views: Vec<View>,
    all_views: Vec<View>,
    bytes: u64,
}

/// The board itself or its mirror image, under one partition.
#[derive(Clone, Copy)]
struct View {
    cells: [u8; 32],
    /// By tile: the cell where its image belongs, and the number of the table for that cell's group.
    homes: [u8; 32],
    groups: [u8; 32],
}

/// The memo of [`PatternHeuristic`]: each group's place in its table, which a move advances with a
/// few look-ups.
#[derive(Clone, Copy, Debug, Default)]
pub struct PatternMemo {
    places: [[Place; MAX_GROUPS]; 2],
    sums: [u16; 2],
    /// What an unfinished update has yet to look up.
    pending: [Pending; 2],
}

/// The group that has moved in a view, or [`NO_GROUP`], in the low byte. Above that is the group's new index,
/// or at first what it takes to find the index, since that is a cache miss of its own.
#[derive(Clone, Copy, Debug, Default)]
struct Pending(u64);

impl Pending {
    const LACKS_INDEX: u64 = 1 << 63;

    #[inline(always)]
    fn unindexed(group: usize, placement: u32, blank: u8, order: u16) -> Self {
        let parts = u64::from(placement) << 32 | u64::from(order) << 16 | u64::from(blank) << 8;
        Self(Self::LACKS_INDEX | parts | group as u64)
    }

    #[inline(always)]
    fn group(self) -> usize {
        usize::from(self.0 as u8)
    }

    /// The index in the group's table, which is noted if it has to be found.
    #[inline(always)]
    fn index(&mut self, table: &Table) -> u64 {
        if self.0 & Self::LACKS_INDEX != 0 {
            let parts = self.0 ^ Self::LACKS_INDEX;
            let (placement, blank, order) =
                ((parts >> 32) as u32, (parts >> 8) as u8, (parts >> 16) as u16);
            let index = table.problem().pattern.index_at(placement, blank.into(), order);
            self.0 = index << 8 | self.group() as u64;
        }
        self.0 >> 8
    }
}

/// The cells occupied, the order and the distance. They share one word so that a memo is patched
/// with vector blends: writing a part and then copying the whole would stall.
#[derive(Clone, Copy, Debug, Default)]
struct Place(u64);

impl Place {
    #[inline(always)]
    fn new(occupied: u32, order: u16, moves: u16) -> Self {
        Self(u64::from(occupied) | u64::from(order) << 32 | u64::from(moves) << 48)
    }

    /// 0 on a board of another size.
    #[inline(always)]
    fn occupied(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn order(self) -> u16 {
        (self.0 >> 32) as u16
    }

    #[inline(always)]
    fn moves(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

impl PatternHeuristic {
    /// A heuristic without tables, to [`add`](Self::add) them to.
    pub(super) fn new(goal: &SlidingBoard) -> Self {
        Self { goal: *goal, tables: Vec::new(), views: Vec::new(), all_views: Vec::new(), bytes: 0 }
    }

    /// Adds the tables of a partition, which take `bytes`, and its views.
    #[inline]
    pub(super) fn add(&mut self, tables: Vec<Table>, bytes: u64) {
        let first_table = self.tables.len();
        debug_assert_eq!(first_table % MAX_GROUPS, 0);
        let view = |cells: [u8; 32]| {
            let homes: [u8; 32] = core::array::from_fn(|tile| cells[self.goal.cell_of(tile as u8)]);
            let group =
                |home: u8| tables.iter().position(|table| table.problem().homes >> home & 1 == 1);
            let groups = homes.map(|home| (first_table + group(home).unwrap_or(0)) as u8);
            View { cells, homes, groups }
        };
        let images = [Some(core::array::from_fn(|cell| cell as u8)), reflection(&self.goal)];
        self.all_views.extend(images.into_iter().flatten().map(view));
        self.views = self.all_views.iter().take(2).copied().collect();
        self.tables.extend(tables);
        self.bytes += bytes;
    }

    pub(super) fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The pairs of views to choose from, by their numbers. The first pair is the default.
    pub(in super::super) fn view_pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (1..self.all_views.len()).flat_map(|second| (0..second).map(move |first| [first, second]))
    }

    /// No older memo may be used after this.
    pub(in super::super) fn use_views(&mut self, pair: [usize; 2]) {
        self.views.copy_from_slice(&pair.map(|number| self.all_views[number]));
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// One view's places after `slide`, as yet with the old distances.
    #[inline(always)]
    fn advance(
        &self,
        at: usize,
        parent: &PatternMemo,
        slide: &Slide,
    ) -> ([Place; MAX_GROUPS], Pending) {
        let (places, unmoved) = (&parent.places[at], Pending(NO_GROUP.into()));
        let Some(view) = self.views.get(at) else { return (*places, unmoved) };
        let group = usize::from(view.groups[usize::from(slide.tile % 32)]);
        let before = places[group % MAX_GROUPS];
        let Some(table) = self.tables.get(group).filter(|_| before.occupied() != 0) else {
            return (*places, unmoved);
        };
        let (from, to) =
            (view.cells[usize::from(slide.from % 32)], view.cells[usize::from(slide.to % 32)]);
        let pattern = &table.problem().pattern;
        let shift = pattern.shift(before.occupied(), from.into(), to.into());
        pattern.prefetch_placement(shift.placement);
        let order = pattern.follow(shift, before.order());
        let change = before.0 ^ Place::new(shift.occupied, order, before.moves()).0;
        let patched = core::array::from_fn(|other| {
            Place(places[other].0 ^ change & u64::from(other == group % MAX_GROUPS).wrapping_neg())
        });
        (patched, Pending::unindexed(group, shift.placement, from, order))
    }

    /// The table to read, and the index there.
    #[inline(always)]
    fn entry(&self, pending: &mut Pending) -> Option<(&Table, u64)> {
        let table = self.tables.get(pending.group())?;
        Some((table, pending.index(table)))
    }

    /// Looks up the distance that one view waits for, and returns the view's new sum.
    #[inline(always)]
    fn finish(&self, at: usize, memo: &mut PatternMemo) -> u16 {
        let Some((table, index)) = self.entry(&mut memo.pending[at]) else { return memo.sums[at] };
        let place = &mut memo.places[at][memo.pending[at].group() % MAX_GROUPS];
        let (before, after) =
            (place.moves(), table.distance_near(index, place.moves().into()).unwrap_or(0) as u16);
        *place = Place::new(place.occupied(), place.order(), after);
        memo.sums[at] + after - before
    }

    #[inline]
    fn place(table: &Table, view: &View, board: &SlidingBoard) -> Place {
        let Group { pattern, homes, .. } = table.problem();
        let (mut occupied, mut order, mut len) = (0u32, 0, 0);
        // A mirror is its own inverse, so this goes through the image in reading order.
        for (cell, &original) in view.cells[..board.shape().cells()].iter().enumerate() {
            let home = view.homes[usize::from(board.tiles()[usize::from(original)])];
            if homes >> home & 1 == 1 {
                order |= u64::from((homes % (1 << home)).count_ones()) << (4 * len);
                (occupied, len) = (occupied | 1 << cell, len + 1);
            }
        }
        let order = pattern.orders.rank(order) as u16;
        let index = pattern.index(occupied, view.cells[board.cell_of(0)].into(), order);
        Place::new(occupied, order, table.distance(&index).ok().flatten().unwrap_or(0) as u16)
    }
}

impl<W: Word> Heuristic<Tiles<W>, Slide, u32> for PatternHeuristic {
    type Memo = PatternMemo;

    fn evaluate(&self, tiles: &Tiles<W>) -> PatternMemo {
        let mut memo = PatternMemo::default();
        if tiles.fits(self.goal.shape().cells()) {
            let board = tiles.unpack(self.goal.shape());
            for ((view, places), sum) in self.views.iter().zip(&mut memo.places).zip(&mut memo.sums)
            {
                let first_table = usize::from(view.groups[0]) / MAX_GROUPS * MAX_GROUPS;
                places
                    .iter_mut()
                    .zip(&self.tables[first_table..])
                    .for_each(|(place, table)| *place = Self::place(table, view, &board));
                *sum = places.iter().map(|place| place.moves()).sum();
            }
        }
        memo
    }

    #[inline(always)]
    fn update(&self, parent: &PatternMemo, slide: &Slide, tiles: &Tiles<W>) -> PatternMemo {
        let mut memo = self.begin_update(parent, slide, tiles);
        self.finish_update(&mut memo, tiles);
        memo
    }

    fn uses_prefetch(&self) -> bool {
        true
    }

    #[inline(always)]
    fn begin_update(&self, parent: &PatternMemo, slide: &Slide, _: &Tiles<W>) -> PatternMemo {
        let (first, second) = (self.advance(0, parent, slide), self.advance(1, parent, slide));
        PatternMemo { places: [first.0, second.0], sums: parent.sums, pending: [first.1, second.1] }
    }

    #[inline(always)]
    fn prefetch(&self, memo: &mut PatternMemo) {
        for pending in &mut memo.pending {
            if let Some((table, index)) = self.entry(pending) {
                table.prefetch(index);
            }
        }
    }

    #[inline(always)]
    fn finish_update(&self, memo: &mut PatternMemo, _: &Tiles<W>) {
        memo.sums = [self.finish(0, memo), self.finish(1, memo)];
    }

    #[inline(always)]
    fn estimate(&self, memo: &PatternMemo) -> u32 {
        memo.sums[0].max(memo.sums[1]).into()
    }
}

impl fmt::Debug for PatternHeuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PatternHeuristic");
        fields.field("goal", &self.goal).field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
