//! The simpler puzzle of one group of tiles.
//!
//! The other tiles are left out, so the blank roams its region for free, and a move takes one of the
//! group's tiles into that region. A state is its own index: a block for the cells occupied and the
//! blank's region, and within it the rank of the tiles' order.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::moves::MoveTable;
use crate::problems::grid::{Masks, lowest};
use crate::problems::sliding::bit_parallel::{merge, scatter};
use crate::problems::sliding::nibbles::move_item;
use crate::problems::{Direction, Shape};
use crate::rank::{Combinations, PackedPermutations};
use crate::visited::{Bitmap, BitmapMoves};
use crate::{Budget, Result};

/// The orders of eight tiles fit a `u16`.
pub const MAX_TILES: usize = 8;

/// The rules for a group of some size. Groups of one size share them, which keeps them in the caches.
pub struct Pattern {
    shape: Shape,
    masks: Masks,
    tiles: usize,
    pub orders: PackedPermutations,
    /// The indices a block: the orders, rounded up to whole words.
    block_len: usize,
    /// The rank of a set of cells is a number for its low bits plus one for its high bits.
    split: u32,
    low_ranks: Vec<u32>,
    high_ranks: Vec<u32>,
    /// By the rank of the occupied cells.
    placements: Vec<Placement>,
    /// By the cell of the blank, which of a placement's blocks it is. Many placements share a map.
    region_maps: Vec<[u8; 32]>,
    blocks: Vec<Block>,
    /// For each turn, which is a way to move a tile within the order, the new rank for each old one.
    turns: Vec<u16>,
    /// By the tile's place before and after, the number of the turn.
    turn_numbers: [[u8; MAX_TILES]; MAX_TILES],
    pub moves: MoveTable,
}

/// The blocks of one set of occupied cells.
#[derive(Clone, Copy, Default)]
struct Placement {
    first_block: u32,
    region_map: u32,
}

#[derive(Clone, Copy)]
struct Block {
    occupied: u32,
    region: u32,
}

/// A move out of a block.
#[derive(Clone, Copy)]
pub struct Shift {
    pub direction: Direction,
    /// The block that it leads to.
    pub block: usize,
    /// The tile's place in the order, before and after.
    pub from_place: usize,
    pub to_place: usize,
}

impl Pattern {
    #[inline]
    pub fn new(shape: Shape, tiles: usize, budget: &mut Budget) -> Result<Self> {
        let orders = PackedPermutations::new(tiles)?;
        let mut pattern = Self {
            shape,
            masks: Masks::new(shape),
            tiles,
            orders,
            block_len: (orders.count() as usize).next_multiple_of(64),
            split: shape.cells() as u32 / 2,
            low_ranks: Vec::new(),
            high_ranks: Vec::new(),
            placements: Vec::new(),
            region_maps: Vec::new(),
            blocks: Vec::new(),
            turns: Vec::new(),
            turn_numbers: [[0; MAX_TILES]; MAX_TILES],
            moves: MoveTable::default(),
        };
        pattern.list_blocks(budget)?;
        pattern.list_turns(budget)?;
        pattern.moves = MoveTable::new(&pattern, tiles, budget)?;
        Ok(pattern)
    }

    #[inline]
    fn list_blocks(&mut self, budget: &mut Budget) -> Result<()> {
        let cells = self.shape.cells();
        let sets = Combinations::new(cells, self.tiles)?;
        zeros(&mut self.low_ranks, 1 << self.split, budget)?;
        zeros(&mut self.high_ranks, 1 << (cells - self.split as usize), budget)?;
        zeros(&mut self.placements, sets.count() as usize, budget)?;
        let (mut previous_high, mut known_maps) = (None, BTreeMap::new());
        for (rank, occupied) in (0..).map_while(|rank| sets.unrank(rank)).enumerate() {
            budget.tick()?;
            // Sets ascend, so those with the same high bits are neighbours, in the order of their
            // low bits.
            let (high, low) =
                (occupied as usize >> self.split, occupied as usize % (1 << self.split));
            if previous_high.replace(high) != Some(high) {
                self.high_ranks[high] = rank as u32;
            }
            self.low_ranks[low] = rank as u32 - self.high_ranks[high];
            let (first_block, mut free) = (self.blocks.len(), self.masks.all ^ occupied);
            while free != 0 {
                let region = self.masks.flood(lowest(free), free);
                budget.reserve(&mut self.blocks, 1)?;
                self.blocks.push(Block { occupied: occupied as u32, region: region as u32 });
                free ^= region;
            }
            budget.reserve(&mut self.region_maps, 1)?;
            let region_map = *known_maps
                .entry(region_map(&self.blocks[first_block..]))
                .or_insert_with_key(|&map| {
                    self.region_maps.push(map);
                    self.region_maps.len() as u32 - 1
                });
            self.placements[rank] = Placement { first_block: first_block as u32, region_map };
        }
        Ok(())
    }

    /// The first table is the identity. A vertical move passes fewer tiles than there are columns.
    #[inline]
    fn list_turns(&mut self, budget: &mut Budget) -> Result<()> {
        let (tiles, mut tables) = (self.tiles, 1);
        let places = (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to)));
        let turns =
            places.filter(|&(from, to)| (1..self.shape.columns()).contains(&from.abs_diff(to)));
        for (from, to) in turns.clone() {
            (self.turn_numbers[from][to], tables) = (tables as u8, tables + 1);
        }
        zeros(&mut self.turns, tables * self.block_len, budget)?;
        for (rank, order) in (0..).map_while(|rank| self.orders.unrank(rank)).enumerate() {
            budget.tick()?;
            self.turns[rank] = rank as u16;
            for (from, to) in turns.clone() {
                let at = self.turn(from, to) * self.block_len + rank;
                self.turns[at] = self.orders.rank(move_item(order, from, to)) as u16;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn block(&self, occupied: u32, blank: usize) -> usize {
        let (high, low) = (occupied >> self.split, occupied % (1 << self.split));
        let rank = self.high_ranks[high as usize] + self.low_ranks[low as usize];
        let Placement { first_block, region_map } = self.placements[rank as usize];
        first_block as usize + usize::from(self.region_maps[region_map as usize][blank % 32])
    }

    #[inline(always)]
    pub fn index(&self, block: usize, order: usize) -> u64 {
        block as u64 * self.block_len as u64 + order as u64
    }

    /// A tile moves between two neighbouring cells.
    #[inline(always)]
    fn shift(&self, before: u32, direction: Direction, from: usize, to: usize) -> Shift {
        let occupied = before ^ 1 << from ^ 1 << to;
        let place =
            |occupied: u32, cell: usize| (occupied % (1 << cell)).count_ones() as usize % MAX_TILES;
        let (from_place, to_place) = (place(before, from), place(occupied, to));
        Shift { direction, block: self.block(occupied, from), from_place, to_place }
    }

    /// The number of the turn that takes a tile from one place in the order to another.
    #[inline(always)]
    pub fn turn(&self, from_place: usize, to_place: usize) -> usize {
        self.turn_numbers[from_place][to_place].into()
    }

    /// The order after a turn.
    #[inline(always)]
    pub fn follow(&self, turn: usize, order: usize) -> usize {
        self.turns[turn * self.block_len + order].into()
    }

    pub fn shifts(&self, block: usize, mut emit: impl FnMut(Shift)) {
        let Some(&Block { occupied, region }) = self.blocks.get(block) else { return };
        for direction in Direction::ALL {
            for from in Combinations::items(
                self.masks.step(region.into(), direction.opposite()) & u64::from(occupied),
            ) {
                let to = self.masks.step(1 << from, direction).trailing_zeros();
                emit(self.shift(occupied, direction, from, to as usize));
            }
        }
    }

    /// Emits the index after each move.
    #[inline]
    pub fn successors(&self, index: u64, mut emit: impl FnMut(u64)) {
        let (block, order) =
            (index / self.block_len as u64, (index % self.block_len as u64) as usize);
        self.shifts(block as usize, |Shift { block, from_place, to_place, .. }| {
            emit(self.index(block, self.follow(self.turn(from_place, to_place), order)))
        });
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn bound(&self) -> u64 {
        self.blocks.len() as u64 * self.block_len as u64
    }

    /// The states of the table, including any that cannot reach the goal.
    pub fn states(&self) -> u64 {
        self.blocks.len() as u64 * self.orders.count()
    }
}

/// For each cell, which of `blocks` has it in its region. Occupied cells count as the largest region, so that
/// placements which cut off the same corners have the same map.
#[inline]
fn region_map(blocks: &[Block]) -> [u8; 32] {
    let largest = (0..blocks.len()).max_by_key(|&number| blocks[number].region.count_ones());
    let mut map = [largest.unwrap_or(0) as u8; 32];
    for (number, block) in blocks.iter().enumerate().filter(|&(number, _)| Some(number) != largest)
    {
        Combinations::items(block.region.into()).for_each(|cell| map[cell] = number as u8);
    }
    map
}

fn zeros<T: Copy + Default>(vec: &mut Vec<T>, len: usize, budget: &mut Budget) -> Result<()> {
    budget.reserve(vec, len).map(|()| vec.resize(len, T::default()))
}

impl BitmapMoves for Pattern {
    fn block_words(&self) -> usize {
        self.block_len / 64
    }

    /// Each move out of the block, undone, is a move into it.
    #[inline]
    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        let mut has_written = false;
        self.shifts(block, |Shift { block, from_place, to_place, .. }| {
            let Some(words) = layer.block(block) else { return };
            has_written = true;
            match self.turn(to_place, from_place) {
                0 => merge(successors, words),
                turn => scatter(words, &self.turns[turn * self.block_len..], successors),
            }
        });
        has_written
    }
}
