//! The puzzles as an expert would give them to `pathfinding`: the same packed states and bit tricks
//! as ours, behind lazy iterators that allocate nothing.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use state_space_search::problems::Shape;
use state_space_search::problems::sliding::SlidingBoard;

/// A sliding puzzle of up to 16 cells, a nibble a cell.
pub struct Sliding {
    pub goal: u64,
    /// For each cell, its neighbours, a byte each with the top bit set.
    neighbours: [u32; 16],
    /// By tile and cell.
    distances: [[u8; 16]; 16],
}

impl Sliding {
    pub fn new(goal: &SlidingBoard) -> Self {
        let shape = goal.shape();
        let distance = |a: usize, b: usize| {
            let (a, b) = (shape.cell(a), shape.cell(b));
            (a.row.abs_diff(b.row) + a.column.abs_diff(b.column)) as u8
        };
        let (mut neighbours, mut distances) = ([0; 16], [[0; 16]; 16]);
        for (cell, &tile) in goal.tiles().iter().enumerate() {
            for other in (0..shape.cells()).rev() {
                if distance(cell, other) == 1 {
                    neighbours[cell] = neighbours[cell] << 8 | 0x80 | other as u32;
                }
                distances[usize::from(tile)][other] =
                    if tile == 0 { 0 } else { distance(cell, other) };
            }
        }
        Self { goal: Self::pack(goal), neighbours, distances }
    }

    pub fn pack(board: &SlidingBoard) -> u64 {
        board.tiles().iter().rfold(0, |word, &tile| word << 4 | u64::from(tile))
    }

    /// Each successor with the tile that moved, and from and to which cell.
    #[inline(always)]
    fn slides(&self, tiles: u64) -> impl Iterator<Item = (u64, [usize; 3])> + use<> {
        const ONES: u64 = 0x1111_1111_1111_1111;
        let blank =
            (tiles.wrapping_sub(ONES) & !tiles & ONES << 3).trailing_zeros() as usize / 4 % 16;
        let mut sources = self.neighbours[blank];
        std::iter::from_fn(move || {
            let from = (sources != 0).then_some(sources as usize % 16)?;
            sources >>= 8;
            let tile = tiles >> (4 * from) & 15;
            Some((tiles ^ tile << (4 * from) ^ tile << (4 * blank), [tile as usize, from, blank]))
        })
    }

    #[inline(always)]
    pub fn successors(&self, tiles: u64) -> impl Iterator<Item = u64> + use<> {
        self.slides(tiles).map(|(next, _)| next)
    }

    pub fn guided(&self, board: &SlidingBoard) -> Guided {
        let each = board.tiles().iter().enumerate();
        let distance = each.map(|(cell, &tile)| self.distances[usize::from(tile)][cell]).sum();
        Guided { tiles: Self::pack(board), distance }
    }

    #[inline(always)]
    pub fn guided_successors(&self, node: Guided) -> impl Iterator<Item = (Guided, u32)> {
        self.slides(node.tiles).map(move |(tiles, [tile, from, to])| {
            let distance = node.distance + self.distances[tile][to] - self.distances[tile][from];
            (Guided { tiles, distance }, 1)
        })
    }

    /// The Manhattan distance from scratch, for a search that keeps only the eight bytes of a state.
    #[inline(always)]
    pub fn manhattan(&self, tiles: u64) -> u32 {
        (0..16)
            .map(|cell| u32::from(self.distances[(tiles >> (4 * cell) & 15) as usize][cell]))
            .sum()
    }
}

/// Tiles that carry their Manhattan distance, so that the peer's heuristic is incremental too.
#[derive(Clone, Copy, Eq)]
pub struct Guided {
    pub tiles: u64,
    pub distance: u8,
}

impl PartialEq for Guided {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl Hash for Guided {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

/// Piece connection on bit masks.
#[derive(Clone, Copy)]
pub struct Pieces {
    all: u64,
    not_first_column: u64,
    not_last_column: u64,
    columns: u32,
}

impl Pieces {
    pub fn new(shape: Shape) -> Self {
        let all = u64::MAX >> (64 - shape.cells());
        let first: u64 = (0..shape.rows()).map(|row| 1 << (row * shape.columns())).sum();
        let last = first << (shape.columns() - 1);
        let columns = shape.columns() as u32;
        Self { all, not_first_column: all & !first, not_last_column: all & !last, columns }
    }

    #[inline(always)]
    fn around(&self, cells: u64) -> u64 {
        let sideways = (cells & self.not_first_column) >> 1 | (cells & self.not_last_column) << 1;
        (sideways | cells >> self.columns | cells << self.columns) & self.all
    }

    #[inline(always)]
    pub fn successors(&self, pieces: u64) -> impl Iterator<Item = u64> {
        let (mut waiting, mut rest, mut targets) = (pieces, 0, 0u64);
        std::iter::from_fn(move || {
            while targets == 0 {
                let piece = (waiting != 0).then(|| waiting & waiting.wrapping_neg())?;
                (waiting, rest, targets) =
                    (waiting ^ piece, pieces ^ piece, self.around(piece) & !pieces);
            }
            let target = targets & targets.wrapping_neg();
            targets ^= target;
            Some(rest | target)
        })
    }

    /// For two pieces or more.
    #[inline(always)]
    pub fn is_connected(&self, pieces: u64) -> bool {
        if pieces & !self.around(pieces) != 0 {
            return false;
        }
        let mut group = pieces & pieces.wrapping_neg();
        loop {
            let grown = group | self.around(group) & pieces;
            if grown == group {
                return group == pieces;
            }
            group = grown;
        }
    }
}

/// The loop that people write by hand: a queue, and a foldhash map from each state to its parent.
pub fn plain_bfs<S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    start: S,
    successors: impl Fn(&S) -> I,
    is_goal: impl Fn(&S) -> bool,
) -> Option<Vec<S>> {
    let mut parents = foldhash::HashMap::default();
    parents.insert(start.clone(), start.clone());
    let mut queue = VecDeque::from([start.clone()]);
    let mut goal = is_goal(&start).then(|| start.clone());
    while goal.is_none() {
        let state = queue.pop_front()?;
        for next in successors(&state) {
            if let Entry::Vacant(entry) = parents.entry(next) {
                let next = entry.key().clone();
                entry.insert(state.clone());
                if is_goal(&next) {
                    goal = Some(next);
                    break;
                }
                queue.push_back(next);
            }
        }
    }
    let parent = |state: &S| (*state != start).then(|| parents[state].clone());
    let mut path: Vec<S> = std::iter::successors(goal, parent).collect();
    path.reverse();
    Some(path)
}
