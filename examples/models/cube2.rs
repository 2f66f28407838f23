//! The 2x2x2 cube with one corner fixed, in the half-turn metric.

use std::sync::Arc;

use state_space_search::rank::{MixedRadix, Permutations};
use state_space_search::visited::{Indexer, RankIndex};
use state_space_search::{Identity, Result, SearchProblem};

const ORDERS: usize = 5040;
const TWISTS: usize = 729;
/// The twists of one order, rounded up to whole words.
const BLOCK: usize = 768;

/// For the U, R and F faces: the corner that a quarter turn brings to each place, and its twist.
const FACES: [([usize; 7], [u64; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];

/// A state is the rank of the corners' order times [`BLOCK`], plus the rank of their twists. A turn
/// acts on the two apart, so each has a small table. Move `3 * face + n` is `n + 1` quarter turns.
#[derive(Clone)]
pub struct Cube2 {
    orders: Arc<[[u16; 9]]>,
    twists: Arc<[[u16; 9]]>,
}

/// The results of the nine moves, from those of the three quarter turns.
fn move_table(len: usize, quarter_turn: impl Fn(u64, usize) -> Option<u64>) -> Arc<[[u16; 9]]> {
    let turned =
        |rank| [0, 1, 2].map(|face| quarter_turn(rank, face).expect("a turn gives a cube") as u16);
    let quarters: Vec<[u16; 3]> = (0..len as u64).map(turned).collect();
    let after = |rank, step: usize| {
        (0..=step % 3).fold(rank, |rank: u16, _| quarters[usize::from(rank)][step / 3])
    };
    (0..len as u16).map(|rank| std::array::from_fn(|step| after(rank, step))).collect()
}

impl Cube2 {
    pub const SOLVED: u32 = 0;

    pub fn new() -> Result<Self> {
        let (orders, twists) = (Permutations::new(7)?, MixedRadix::new([3; 6])?);
        let turn_order = |rank, face: usize| {
            let corners: Vec<u8> = orders.unrank(rank)?.collect();
            orders.rank(&FACES[face].0.map(|from| corners[from]))
        };
        let turn_twists = |rank, face: usize| {
            // The twists add up to whole turns, which settles the last.
            let mut all: Vec<u64> = twists.unrank(rank)?.collect();
            all.push(2 * all.iter().sum::<u64>() % 3);
            let (from, added) = FACES[face];
            twists.rank(&std::array::from_fn::<_, 6, _>(|place| {
                (all[from[place]] + added[place]) % 3
            }))
        };
        Ok(Self { orders: move_table(ORDERS, turn_order), twists: move_table(TWISTS, turn_twists) })
    }

    pub fn draw(&self, &cube: &u32) -> String {
        let (order, twists) = (u64::from(cube) / BLOCK as u64, cube % BLOCK as u32);
        let corners: Vec<u8> = Permutations::new(7)
            .into_iter()
            .flat_map(|orders| orders.unrank(order))
            .flatten()
            .collect();
        let twists: Vec<u32> = (0..6).rev().map(|place| twists / 3u32.pow(place) % 3).collect();
        format!("corners {corners:?}, the first six twisted by {twists:?}")
    }

    #[inline(always)]
    pub fn turns(&self, cube: u32) -> [u32; 9] {
        let (orders, twists) =
            (&self.orders[cube as usize / BLOCK], &self.twists[cube as usize % BLOCK]);
        std::array::from_fn(|step| u32::from(orders[step]) * BLOCK as u32 + u32::from(twists[step]))
    }
}

impl SearchProblem for Cube2 {
    type State = u32;
    type Move = u8;

    #[inline(always)]
    fn successors(&self, &cube: &u32, mut emit: impl FnMut(u8, u32)) {
        self.turns(cube).into_iter().zip(0..9).for_each(|(next, step)| emit(step, next));
    }

    fn is_goal(&self, &cube: &u32) -> bool {
        cube == Self::SOLVED
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl Identity for Cube2 {
    fn identity(&self) -> String {
        "2x2x2 cube, half-turn metric".into()
    }
}

impl Indexer<u32> for Cube2 {
    fn bound(&self) -> u64 {
        (ORDERS * BLOCK) as u64
    }

    #[inline]
    fn index(&self, &cube: &u32) -> u64 {
        cube.into()
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<u32> {
        Some(index as u32)
    }
}

impl RankIndex for Cube2 {
    type Indexer = Self;

    fn rank_indexer(&self) -> Result<Self> {
        Ok(self.clone())
    }
}
