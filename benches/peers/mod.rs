//! The puzzles as an expert would give them to `pathfinding`: the same packed states and bit tricks
//! as ours, behind lazy iterators that allocate nothing. A node can also carry its last move and hash
//! only its board, and then prunes the same moves as ours.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use state_space_search::problems::Shape;
use state_space_search::problems::sliding::SlidingBoard;

/// A board in the low seven bytes, and the last move in the top one.
#[derive(Clone, Copy, Eq)]
pub struct WithMove(u64);

impl WithMove {
    #[inline(always)]
    fn new(board: u64, last: usize) -> Self {
        Self(board | (last as u64) << 56)
    }

    #[inline(always)]
    pub fn board(self) -> u64 {
        self.0 << 8 >> 8
    }

    #[inline(always)]
    fn last(self) -> usize {
        (self.0 >> 56) as usize
    }
}

/// Compares and hashes nodes by one of their parts.
macro_rules! identified_by {
    ($node:ty, $this:ident => $part:expr) => {
        impl PartialEq for $node {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                ({
                    let $this = self;
                    $part
                }) == {
                    let $this = other;
                    $part
                }
            }
        }

        impl std::hash::Hash for $node {
            #[inline(always)]
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                let $this = self;
                std::hash::Hash::hash(&$part, hasher);
            }
        }
    };
}

identified_by!(WithMove, node => node.board());

/// A sliding puzzle of up to 16 cells, a nibble a cell.
pub struct Sliding {
    pub goal: u64,
    /// By the cell of the blank and the cell that it came from: its other neighbours, a byte each
    /// with the top bit set.
    neighbours: [[u32; 16]; 16],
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
        let (mut neighbours, mut distances) = ([[0; 16]; 16], [[0; 16]; 16]);
        for (cell, &tile) in goal.tiles().iter().enumerate() {
            for other in (0..shape.cells()).rev() {
                for (previous, list) in neighbours[cell].iter_mut().enumerate() {
                    if distance(cell, other) == 1 && other != previous {
                        *list = *list << 8 | 0x80 | other as u32;
                    }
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

    /// The cell of the blank, twice: it has come from nowhere.
    #[inline(always)]
    fn resting(tiles: u64) -> usize {
        const ONES: u64 = 0x1111_1111_1111_1111;
        (tiles.wrapping_sub(ONES) & !tiles & ONES << 3).trailing_zeros() as usize / 4 % 16 * 0x11
    }

    /// Each successor with the tile that moved, and from and to which cell. `last` has the cell of
    /// the blank in its high nibble, and the one that it came from in the low.
    #[inline(always)]
    fn slides(&self, tiles: u64, last: usize) -> impl Iterator<Item = (u64, [usize; 3])> + use<> {
        let blank = last / 16 % 16;
        let mut sources = self.neighbours[blank][last % 16];
        std::iter::from_fn(move || {
            let from = (sources != 0).then_some(sources as usize % 16)?;
            sources >>= 8;
            let tile = tiles >> (4 * from) & 15;
            Some((tiles ^ tile << (4 * from) ^ tile << (4 * blank), [tile as usize, from, blank]))
        })
    }

    #[inline(always)]
    pub fn successors(&self, tiles: u64) -> impl Iterator<Item = u64> + use<> {
        self.slides(tiles, Self::resting(tiles)).map(|(next, _)| next)
    }

    /// For up to 14 cells.
    pub fn with_move(tiles: u64) -> WithMove {
        WithMove::new(tiles, Self::resting(tiles))
    }

    #[inline(always)]
    pub fn pruned(&self, node: WithMove) -> impl Iterator<Item = WithMove> + use<> {
        self.slides(node.board(), node.last())
            .map(|(next, [_, from, to])| WithMove::new(next, from * 16 + to))
    }

    pub fn guided(&self, board: &SlidingBoard) -> Guided {
        let tiles = Self::pack(board);
        Guided { tiles, distance: self.manhattan(tiles) as u8, last: Self::resting(tiles) as u8 }
    }

    #[inline(always)]
    pub fn guided_successors(&self, node: Guided) -> impl Iterator<Item = (Guided, u32)> {
        self.slides(node.tiles, node.last.into()).map(move |(tiles, [tile, from, to])| {
            let distance = node.distance + self.distances[tile][to] - self.distances[tile][from];
            (Guided { tiles, distance, last: (from * 16 + to) as u8 }, 1)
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

/// Tiles that carry their Manhattan distance and their last move, so that the peer's heuristic is
/// incremental too.
#[derive(Clone, Copy, Eq)]
pub struct Guided {
    pub tiles: u64,
    pub distance: u8,
    last: u8,
}

identified_by!(Guided, node => node.tiles);

/// A Rush Hour position, with the car that moved last and the cells that it swept.
#[derive(Clone, Eq)]
pub struct Parked {
    pub places: Vec<u8>,
    pub last: Option<(usize, u64)>,
}

identified_by!(Parked, node => &node.places);

/// Piece connection on bit masks.
pub struct Pieces {
    all: u64,
    not_first_column: u64,
    not_last_column: u64,
    columns: u32,
    /// By the last step, which is 64 times its direction plus its cell: for each direction, the cells
    /// from which a step is not pruned.
    movable: [[u64; 4]; 256],
}

/// The last step of a start.
const NO_STEP: usize = 255;

impl Pieces {
    pub fn new(shape: Shape) -> Self {
        let all = u64::MAX >> (64 - shape.cells());
        let first: u64 = (0..shape.rows()).map(|row| 1 << (row * shape.columns())).sum();
        let last = first << (shape.columns() - 1);
        let columns = shape.columns() as u32;
        let ways = [all << columns & all, all & !first, all & !last, all >> columns];
        let turns = Self::turns(columns);
        // An earlier step could have gone first, unless it moves the same piece or enters the cell
        // that was left.
        let is_kept = |last: usize, step: usize| {
            let ends = |step: usize| {
                (1u64 << (step % 64), (1u64 << (step % 64)).rotate_left(turns[step / 64]))
            };
            let ((left, moved), (from, to)) = (ends(last), ends(step));
            last == NO_STEP
                || (from, to) != (moved, left) && (step >= last || from == moved || to == left)
        };
        let kept = |last, way: usize| {
            (0..64)
                .filter(|cell| is_kept(last, way * 64 + cell))
                .map(|cell| 1u64 << cell)
                .sum::<u64>()
        };
        let movable =
            std::array::from_fn(|last| std::array::from_fn(|way| ways[way] & kept(last, way)));
        Self { all, not_first_column: all & !first, not_last_column: all & !last, columns, movable }
    }

    /// The rotations of a mask that take a step up, left, right and down.
    #[inline(always)]
    fn turns(columns: u32) -> [u32; 4] {
        [columns.wrapping_neg(), 63, 1, columns]
    }

    /// For up to 56 cells.
    pub fn with_move(pieces: u64) -> WithMove {
        WithMove::new(pieces, NO_STEP)
    }

    #[inline(always)]
    pub fn pruned(&self, node: WithMove) -> impl Iterator<Item = WithMove> + use<> {
        let (pieces, turns, movable) =
            (node.board(), Self::turns(self.columns), &self.movable[node.last()]);
        let mut movers: [u64; 4] =
            std::array::from_fn(|way| pieces & movable[way] & !pieces.rotate_right(turns[way]));
        let mut way = 0;
        std::iter::from_fn(move || {
            while *movers.get(way)? == 0 {
                way += 1;
            }
            let cell = movers[way].trailing_zeros() as usize;
            movers[way] &= movers[way] - 1;
            let next = pieces ^ 1 << cell ^ (1u64 << cell).rotate_left(turns[way]);
            Some(WithMove::new(next, way * 64 + cell))
        })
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
