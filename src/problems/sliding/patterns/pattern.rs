//! The simpler puzzle of one group of tiles.
//!
//! The other tiles are left out, so the blank roams its region for free, and a move takes one of the
//! group's tiles into that region. A state is its own index: a block for the cells occupied and the
//! blank's region, and within it the rank of the tiles' order.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::heuristic::prefetch;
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
    /// For each way to move a tile within the order, the new rank for each old one.
    turns: Vec<u16>,
    turn_at: [[u32; MAX_TILES]; MAX_TILES],
}

/// The blocks of one set of occupied cells. On 5x5 they all take 1.4 MB, so most reads miss the nearer caches.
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

/// What a move does to the placement, to the blank and to the order.
#[derive(Clone, Copy)]
pub struct Shift {
    pub placement: u32,
    blank: usize,
    from_place: usize,
    to_place: usize,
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
            turn_at: [[0; MAX_TILES]; MAX_TILES],
        };
        pattern.list_blocks(budget)?;
        pattern.list_turns(budget)?;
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
            (self.turn_at[from][to], tables) = ((tables * self.block_len) as u32, tables + 1);
        }
        zeros(&mut self.turns, tables * self.block_len, budget)?;
        for (rank, order) in (0..).map_while(|rank| self.orders.unrank(rank)).enumerate() {
            budget.tick()?;
            self.turns[rank] = rank as u16;
            for (from, to) in turns.clone() {
                self.turns[self.turn_at[from][to] as usize + rank] =
                    self.orders.rank(move_item(order, from, to)) as u16;
            }
        }
        Ok(())
    }

    /// The rank of a set of cells.
    #[inline(always)]
    fn placement(&self, occupied: u32) -> u32 {
        let (high, low) = (occupied >> self.split, occupied % (1 << self.split));
        self.high_ranks[high as usize] + self.low_ranks[low as usize]
    }

    #[inline(always)]
    pub fn prefetch_placement(&self, placement: u32) {
        self.placements.get(placement as usize).inspect(|&entry| prefetch(entry));
    }

    #[inline(always)]
    pub fn block(&self, placement: u32, blank: usize) -> usize {
        let Placement { first_block, region_map } = self.placements[placement as usize];
        first_block as usize + usize::from(self.region_maps[region_map as usize][blank % 32])
    }

    #[inline(always)]
    pub fn index_in(&self, block: usize, order: u16) -> u64 {
        block as u64 * self.block_len as u64 + u64::from(order)
    }

    pub fn index(&self, occupied: u32, blank: usize, order: u16) -> u64 {
        self.index_in(self.block(self.placement(occupied), blank), order)
    }

    /// A tile moves between two neighbouring cells.
    #[inline(always)]
    pub fn shift(&self, before: u32, from: usize, to: usize) -> Shift {
        let occupied = before ^ 1 << from ^ 1 << to;
        let place =
            |occupied: u32, cell: usize| (occupied % (1 << cell)).count_ones() as usize % MAX_TILES;
        Shift {
            placement: self.placement(occupied),
            blank: from,
            from_place: place(before, from),
            to_place: place(occupied, to),
        }
    }

    /// The order after a shift.
    #[inline(always)]
    pub fn follow(&self, shift: Shift, order: u16) -> u16 {
        self.turns[self.turn_at[shift.from_place][shift.to_place] as usize + usize::from(order)]
    }

    fn shifts(&self, block: usize, mut emit: impl FnMut(Shift)) {
        let Some(&Block { occupied, region }) = self.blocks.get(block) else { return };
        for direction in Direction::ALL {
            for from in Combinations::items(
                self.masks.step(region.into(), direction.opposite()) & u64::from(occupied),
            ) {
                let to = self.masks.step(1 << from, direction).trailing_zeros();
                emit(self.shift(occupied, from, to as usize));
            }
        }
    }

    /// Emits the index after each move.
    #[inline]
    pub fn successors(&self, index: u64, mut emit: impl FnMut(u64)) {
        let (block, order) =
            (index / self.block_len as u64, (index % self.block_len as u64) as u16);
        self.shifts(block as usize, |shift| {
            emit(self.index_in(self.block(shift.placement, shift.blank), self.follow(shift, order)))
        });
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
        self.shifts(block, |Shift { placement, blank, from_place, to_place, .. }| {
            let Some(words) = layer.block(self.block(placement, blank)) else { return };
            has_written = true;
            match self.turn_at[to_place][from_place] as usize {
                0 => merge(successors, words),
                turn => scatter(words, &self.turns[turn..], successors),
            }
        });
        has_written
    }
}
