//! Whole spaces. The peer cannot hold the large ones, so they are set against its time a state on 2x5.

use std::hint::black_box;

use pathfinding::prelude::bfs_reach;
use state_space_search::problems::sliding::SlidingPuzzle;
use state_space_search::visited::Strategy;
use state_space_search::{Backward, Census, Hashed, PermutationRank};

use crate::models::cube2::Cube2;
use crate::race::{Race, Score};
use crate::{peers, sliding_puzzle};

const STATES_2X5: u64 = 1_814_400;
const STATES_12: u64 = 239_500_800;

fn count<V: Strategy<SlidingPuzzle, Set: Send + Sync>>(
    puzzle: &SlidingPuzzle,
    strategy: V,
    threads: usize,
) -> u64 {
    let starts: Vec<_> = puzzle.goals().into_iter().collect();
    Census::new(puzzle.clone()).visited(strategy).threads(threads).run(starts).unwrap().total()
}

fn bit_parallel(puzzle: &SlidingPuzzle, threads: usize) -> u64 {
    count(puzzle, puzzle.bit_parallel().unwrap(), threads)
}

pub fn one_thread() -> Vec<Score> {
    let [small, wide, long] = ["2x5", "3x4", "2x6"].map(sliding_puzzle);
    let peer = peers::Sliding::new(small.goal());
    let sliding = Race::new("Census of sliding puzzles", STATES_2X5)
        .entry("pathfinding, 2x5", || {
            bfs_reach(black_box(peer.goal), |&s| peer.successors(s)).count() as u64
        })
        .entry("pathfinding, pruned, 2x5", || {
            bfs_reach(black_box(peers::Sliding::with_move(peer.goal)), |&s| peer.pruned(s)).count()
                as u64
        })
        .entry("hash, 2x5", || count(&small, Hashed, 1))
        .other("rank, 3x4", STATES_12, STATES_12, || count(&wide, PermutationRank, 1))
        .other("bit-parallel, 3x4", STATES_12, STATES_12, || bit_parallel(&wide, 1))
        .other("bit-parallel, 2x6", STATES_12, STATES_12, || bit_parallel(&long, 1));
    let cube = Race::new("Census of cube2, with its move tables", 3_674_160)
        .entry("pathfinding", || {
            let cube = Cube2::new().unwrap();
            bfs_reach(Cube2::SOLVED, |&s| cube.turns(s)).count() as u64
        })
        .entry("rank", || {
            Census::new(Cube2::new().unwrap())
                .visited(PermutationRank)
                .run([Cube2::SOLVED])
                .unwrap()
                .total()
        });
    [sliding.run(), cube.run()].concat()
}

pub fn threads() -> Vec<Score> {
    let puzzle = sliding_puzzle("3x4");
    let race = |strategy: &str, count: &dyn Fn(usize) -> u64| {
        let race = Race::new(format!("Census of 3x4, {strategy}"), STATES_12);
        race.entry("one thread", || count(1)).entry("two threads", || count(2)).run()
    };
    [
        race("bit-parallel", &|threads| bit_parallel(&puzzle, threads)),
        race("rank", &|threads| count(&puzzle, PermutationRank, threads)),
        race("hash", &|threads| count(&puzzle, Hashed, threads)),
    ]
    .concat()
}
