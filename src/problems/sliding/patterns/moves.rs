//! The moves of a [`Pattern`] as a table, so that a search need not work them out.

use alloc::vec::Vec;

use super::pattern::{MAX_TILES, Pattern};
use crate::heuristic::LargeTable;
use crate::problems::Direction;
use crate::problems::sliding::nibbles::nibbles;
use crate::{Budget, Result};

/// A turn takes a tile from one place in the order of the tiles to another. There are fewer turns than this.
const TURNS: usize = MAX_TILES * MAX_TILES;

/// The result of every move, in one load where working it out takes a chain of them. For six tiles on 5x5 the table
/// takes 23 MiB.
#[derive(Default)]
pub struct MoveTable {
    tiles: usize,
    /// By order and then by tile, the tile's place in that order.
    places: Vec<[u8; MAX_TILES]>,
    /// By block, place and direction: the next block times [`TURNS`], plus the turn of the order.
    targets: LargeTable<u32>,
}

impl MoveTable {
    #[inline]
    pub fn new(pattern: &Pattern, tiles: usize, budget: &mut Budget) -> Result<Self> {
        let mut table = Self { tiles, ..Self::default() };
        for order in (0..).map_while(|rank| pattern.orders.unrank(rank)) {
            let mut places = [0; MAX_TILES];
            (0..).zip(nibbles(order, tiles)).for_each(|(at, tile)| places[usize::from(tile)] = at);
            budget.reserve(&mut table.places, 1)?;
            table.places.push(places);
        }
        let slots = table.slot(pattern.block_count(), 0, Direction::Up);
        table.targets = LargeTable::zeroed(slots, budget)?;
        for block in 0..pattern.block_count() {
            budget.tick()?;
            pattern.shifts(block, |shift| {
                let slot = table.slot(block, shift.from_place, shift.direction);
                table.targets[slot] =
                    (shift.block * TURNS + pattern.turn(shift.from_place, shift.to_place)) as u32;
            });
        }
        Ok(table)
    }

    #[inline(always)]
    fn slot(&self, block: usize, place: usize, direction: Direction) -> usize {
        (block * self.tiles + place) * Direction::ALL.len() + direction as usize
    }

    /// The slot of the move that takes `tile` in `direction`. It starts loading that slot.
    #[inline(always)]
    pub fn locate(&self, block: usize, order: usize, tile: u8, direction: Direction) -> usize {
        let place = self.places[order][usize::from(tile) % MAX_TILES];
        let slot = self.slot(block, place.into(), direction);
        self.targets.prefetch(slot);
        slot
    }

    /// The block that the move in `slot` leads to, and its turn of the order.
    #[inline(always)]
    pub fn target(&self, slot: usize) -> (usize, usize) {
        let target = self.targets[slot] as usize;
        (target / TURNS, target % TURNS)
    }
}
