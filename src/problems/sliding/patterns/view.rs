//! One sum of tables, kept up to date move by move.
//!
//! A slide moves one group, so an update reads one entry:
//!
//! ```text
//! the group's cells and order after the slide, and the rank of those cells     locate
//! the block of these, with the blank's region                                  prefetch
//! the distance there, which is one more or one less than before                read
//! the parent's places, with that of the group replaced                         advance
//! ```

use alloc::sync::Arc;

use super::group::Group;
use crate::DistanceTable;
use crate::problems::sliding::{Slide, SlidingBoard};
use crate::visited::Indexed;

pub const MAX_GROUPS: usize = 4;

pub type Table = DistanceTable<Group, Indexed<Group>>;

/// The board itself or its mirror image, under one partition of the tiles.
#[derive(Clone)]
pub struct View {
    /// By cell, its image.
    cells: [u8; 32],
    /// By tile: the cell where its image belongs, and the group of that cell.
    homes: [u8; 32],
    groups: [u8; 32],
    /// By group. A partition with fewer groups repeats a table, which no tile belongs to.
    tables: [Arc<Table>; MAX_GROUPS],
    group_count: usize,
}

/// Each group's place in its table. By default there are none, as on a board of another size, and the sum is 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places([Place; MAX_GROUPS]);

impl Places {
    #[inline(always)]
    pub fn sum(&self) -> u32 {
        self.0[0].entry().sum()
    }

    #[inline(always)]
    fn with_sum(mut self, sum: u32) -> Self {
        for place in &mut self.0 {
            *place = Place::new(place.occupied(), place.entry().with_sum(sum));
        }
        self
    }
}

/// The cells that a group occupies, and above them its [`Entry`]. They share one word so that [`Places`] are patched
/// with vector blends: writing a part and then copying the whole would stall.
#[derive(Clone, Copy, Debug, Default)]
struct Place(u64);

impl Place {
    #[inline(always)]
    fn new(occupied: u32, entry: Entry) -> Self {
        Self(u64::from(occupied) | u64::from(entry.0) << 32)
    }

    #[inline(always)]
    fn occupied(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry((self.0 >> 32) as u32)
    }
}

/// From the low end: the order of a group's tiles in 16 bits, the two bits that its table holds, and the sum of all
/// groups' distances.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    #[inline(always)]
    fn new(order: u16, residue: u32, sum: u32) -> Self {
        Self(u32::from(order) | residue << 16 | sum << 18)
    }

    #[inline(always)]
    fn order(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    fn residue(self) -> u32 {
        self.0 >> 16 & 3
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        self.0 >> 18
    }

    #[inline(always)]
    fn with_order(self, order: u16) -> Self {
        Self::new(order, self.residue(), self.sum())
    }

    #[inline(always)]
    fn with_sum(self, sum: u32) -> Self {
        Self::new(self.order(), self.residue(), sum)
    }
}

/// What a look-up knows so far. From the low end: the group's [`Entry`], the group in two bits, and its block in the
/// table. At first it has the blank's cell in a byte and then the rank of the group's cells, in place of the block.
#[derive(Clone, Copy)]
pub struct Note(pub u64);

impl Note {
    #[inline(always)]
    fn new(entry: Entry, group: usize, block: u32) -> Self {
        Self(u64::from(entry.0) | (group as u64) << 32 | u64::from(block) << 34)
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry(self.0 as u32)
    }

    #[inline(always)]
    fn group(self) -> usize {
        (self.0 >> 32) as usize % MAX_GROUPS
    }

    #[inline(always)]
    fn block(self) -> u32 {
        (self.0 >> 34) as u32
    }
}

impl View {
    /// `None` if there are no tables.
    pub fn new(goal: &SlidingBoard, cells: [u8; 32], tables: &[Arc<Table>]) -> Option<Self> {
        let homes: [u8; 32] = core::array::from_fn(|tile| cells[goal.cell_of(tile as u8)]);
        let group =
            |home: u8| tables.iter().position(|table| table.problem().homes >> home & 1 == 1);
        let (groups, first) = (homes.map(|home| group(home).unwrap_or(0) as u8), tables.first()?);
        let all = core::array::from_fn(|group| tables.get(group).unwrap_or(first).clone());
        Some(Self { cells, homes, groups, tables: all, group_count: tables.len() })
    }

    #[inline]
    pub fn places(&self, board: &SlidingBoard) -> Places {
        let (mut places, mut sum) = ([Place::default(); MAX_GROUPS], 0);
        for (place, table) in places.iter_mut().zip(&self.tables[..self.group_count]) {
            *place = self.place(table, board);
            sum += place.entry().sum();
        }
        Places(places).with_sum(sum)
    }

    /// Its sum is its own distance.
    #[inline]
    fn place(&self, table: &Table, board: &SlidingBoard) -> Place {
        let Group { pattern, homes, .. } = table.problem();
        let (mut occupied, mut order, mut len) = (0u32, 0, 0);
        // A mirror is its own inverse, so this goes through the image in reading order.
        for (cell, &original) in self.cells[..board.shape().cells()].iter().enumerate() {
            let home = self.homes[usize::from(board.tiles()[usize::from(original)])];
            if homes >> home & 1 == 1 {
                order |= u64::from((homes % (1 << home)).count_ones()) << (4 * len);
                (occupied, len) = (occupied | 1 << cell, len + 1);
            }
        }
        let order = pattern.orders.rank(order) as u16;
        let index = pattern.index(occupied, self.cells[board.cell_of(0)].into(), order);
        let distance = table.distance(&index).ok().flatten().unwrap_or(0);
        Place::new(occupied, Entry::new(order, table.residue(index), distance as u32))
    }

    /// Where the image of the tile comes from, and where it goes.
    #[inline(always)]
    fn cells_of(&self, slide: &Slide) -> (usize, usize) {
        let image = |cell: u8| usize::from(self.cells[usize::from(cell % 32)] % 32);
        (image(slide.from), image(slide.to))
    }

    #[inline(always)]
    pub fn locate(&self, parent: &Places, slide: &Slide) -> Note {
        let group = usize::from(self.groups[usize::from(slide.tile % 32)]) % MAX_GROUPS;
        let (before, (from, to)) = (parent.0[group], self.cells_of(slide));
        if before.occupied() == 0 {
            return Note(0);
        }
        let pattern = &self.tables[group].problem().pattern;
        let shift = pattern.shift(before.occupied(), from, to);
        pattern.prefetch_placement(shift.placement);
        let entry = before.entry().with_order(pattern.follow(shift, before.entry().order()));
        Note::new(entry, group, shift.placement << 8 | from as u32)
    }

    #[inline(always)]
    pub fn prefetch(&self, note: Note) -> Note {
        let (table, placement, blank) =
            (&self.tables[note.group()], note.block() >> 8, note.block() as u8);
        let pattern = &table.problem().pattern;
        let block = pattern.block(placement, blank.into());
        table.prefetch(pattern.index_in(block, note.entry().order()));
        Note::new(note.entry(), note.group(), block as u32)
    }

    /// Returns the new sum too.
    #[inline(always)]
    pub fn read(&self, note: Note) -> (Note, u32) {
        let (table, before) = (&self.tables[note.group()], note.entry());
        let residue =
            table.residue(table.problem().pattern.index_in(note.block() as usize, before.order()));
        let sum = before.sum() + rise(before.residue(), residue) - 1;
        (Note::new(Entry::new(before.order(), residue, sum), note.group(), 0), sum)
    }

    #[inline(always)]
    pub fn advance(&self, parent: &Places, slide: &Slide, note: Note) -> Places {
        let (before, (from, to)) = (parent.0[note.group()], self.cells_of(slide));
        if before.occupied() == 0 {
            return *parent;
        }
        let moved = Place::new(before.occupied() ^ 1 << from ^ 1 << to, note.entry());
        let mut places = parent.with_sum(note.entry().sum());
        for (group, place) in places.0.iter_mut().enumerate() {
            place.0 ^= (place.0 ^ moved.0) & u64::from(group == note.group()).wrapping_neg();
        }
        places
    }
}

/// One more than the change of a distance whose [residue](DistanceTable::residue) goes from `before` to `after`.
#[inline(always)]
fn rise(before: u32, after: u32) -> u32 {
    const BY_BEFORE_AND_AFTER: [[u8; 4]; 4] = [[1; 4], [1, 1, 2, 0], [1, 0, 1, 2], [1, 2, 0, 1]];
    BY_BEFORE_AND_AFTER[before as usize % 4][after as usize % 4].into()
}
