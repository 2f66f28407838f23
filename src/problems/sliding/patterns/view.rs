//! One sum of tables, kept up to date move by move.
//!
//! A slide moves one group, so an update reads one entry. Each step starts loading what the next one needs:
//!
//! ```text
//! find the slide in the table of the group's moves                     locate
//! take the new block and order from there                              prefetch
//! read the distance, which is one more or one less than before         read
//! ```

use alloc::sync::Arc;

use super::group::Group;
use super::place::{BLOCK, GROUP, MAX_GROUPS, ORDER, Place, Places, RESIDUE, SUM};
use crate::DistanceTable;
use crate::problems::sliding::{Slide, SlidingBoard};
use crate::problems::{Direction, Shape};
use crate::visited::Indexed;

pub type Table = DistanceTable<Group, Indexed<Group>>;

/// The board itself or its mirror image, under one partition of the tiles.
#[derive(Clone)]
pub struct View {
    /// The image of each cell, and of each direction.
    cells: [u8; 32],
    directions: [Direction; 4],
    /// By tile: the group of its image, and the number of that image within the group.
    tiles: [(u8, u8); 32],
    /// By group. A partition with fewer groups repeats a table, which no tile belongs to.
    tables: [Arc<Table>; MAX_GROUPS],
    group_count: usize,
}

impl View {
    /// `None` if there are no tables.
    pub fn new(goal: &SlidingBoard, cells: [u8; 32], tables: &[Arc<Table>]) -> Option<Self> {
        let (first, group_count) = (tables.first()?, tables.len());
        let tiles = core::array::from_fn(|tile| {
            let home = cells[goal.cell_of(tile as u8)];
            let mut groups = (0..).zip(tables.iter().map(|table| table.problem().homes));
            let (group, homes) = groups.find(|(_, homes)| homes >> home & 1 == 1).unwrap_or((0, 0));
            (group, (homes % (1 << home)).count_ones() as u8)
        });
        let directions =
            Direction::ALL.map(|way| image_of(way, goal.shape(), &cells).unwrap_or(way));
        let tables = core::array::from_fn(|group| tables.get(group).unwrap_or(first).clone());
        Some(Self { cells, directions, tiles, tables, group_count })
    }

    #[inline]
    pub fn places(&self, board: &SlidingBoard) -> Places {
        (0..self.group_count).fold(Places::default(), |places, group| {
            let (table, (block, order)) = (&self.tables[group], self.block_and_order(group, board));
            let index = table.problem().pattern.index(block, order);
            let distance = table.distance(&index).ok().flatten().unwrap_or(0);
            let place = Place(0).with(GROUP, group).with(BLOCK, block).with(ORDER, order);
            let sum = places.sum() as usize + distance as usize;
            places.with(place.with(RESIDUE, residue(table, index)).with(SUM, sum))
        })
    }

    #[inline]
    fn block_and_order(&self, group: usize, board: &SlidingBoard) -> (usize, usize) {
        let (mut occupied, mut order) = (0u32, 0);
        // A mirror is its own inverse, so this goes through the image in reading order.
        for (cell, &original) in self.cells[..board.shape().cells()].iter().enumerate() {
            let tile = board.tiles()[usize::from(original)];
            let (own_group, number) = self.tiles[usize::from(tile)];
            if tile != 0 && usize::from(own_group) == group {
                order |= u64::from(number) << (4 * occupied.count_ones());
                occupied |= 1 << cell;
            }
        }
        let (pattern, blank) =
            (&self.tables[group].problem().pattern, self.cells[board.cell_of(0)]);
        (pattern.block(occupied, blank.into()), pattern.orders.rank(order) as usize)
    }

    #[inline(always)]
    pub fn locate(&self, parent: &Places, slide: &Slide) -> Place {
        let (group, tile) = self.tiles[usize::from(slide.tile % 32)];
        let (group, direction) =
            (usize::from(group) % MAX_GROUPS, self.directions[slide.direction as usize]);
        let (place, moves) = (parent.0[group], &self.tables[group].problem().pattern.moves);
        let slot = moves.locate(place.get(BLOCK), place.get(ORDER), tile, direction);
        place.with(GROUP, group).with(BLOCK, slot)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: Place) -> Place {
        let table = &self.tables[place.get(GROUP)];
        let pattern = &table.problem().pattern;
        let (block, turn) = pattern.moves.target(place.get(BLOCK));
        let order = pattern.follow(turn, place.get(ORDER));
        table.prefetch(pattern.index(block, order));
        place.with(BLOCK, block).with(ORDER, order)
    }

    #[inline(always)]
    pub fn read(&self, place: Place) -> Place {
        let table = &self.tables[place.get(GROUP)];
        let found =
            residue(table, table.problem().pattern.index(place.get(BLOCK), place.get(ORDER)));
        let (residue, change) = RESIDUE_AND_CHANGE[place.get(RESIDUE)][found];
        let sum = place.get(SUM).saturating_add_signed(change.into());
        place.with(RESIDUE, residue.into()).with(SUM, sum)
    }
}

/// The [`RESIDUE`] field for the entry at `index`.
#[inline(always)]
fn residue(table: &Table, index: u64) -> usize {
    table.distance_mod_3(index).map_or(0, |remainder| (remainder + 1) as usize)
}

/// The new residue and the change of the distance, indexed by a place's residue and the one found after a move.
/// A place without a residue keeps both.
const RESIDUE_AND_CHANGE: [[(u8, i8); 4]; 4] = [
    [(0, 0); 4],
    [(0, 0), (1, 0), (2, 1), (3, -1)],
    [(0, 0), (1, -1), (2, 0), (3, 1)],
    [(0, 0), (1, 1), (2, -1), (3, 0)],
];

/// Where a step in `direction` goes in the image that `cells` makes.
fn image_of(direction: Direction, shape: Shape, cells: &[u8; 32]) -> Option<Direction> {
    let image = |cell: usize| usize::from(cells[cell]);
    let (from, to) =
        (0..shape.cells()).find_map(|cell| Some((cell, shape.neighbour(cell, direction)?)))?;
    Direction::ALL.into_iter().find(|&way| shape.neighbour(image(from), way) == Some(image(to)))
}
