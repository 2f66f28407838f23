//! Whole spaces against published counts.

use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle, Word};
use state_space_search::visited::Strategy;
use state_space_search::*;

use crate::support::models::spaces::{Named, Space};
use crate::support::{agreed, sliding};

/// The states at each depth; of the last three spaces, the first depths only. The 3x3, 4x4 and 5x5
/// puzzles are OEIS A089473, A089484 and A090031, the pancakes A092113 and the cube A079761.
const COUNTS: [(&str, &str); 16] = [
    ("sliding:2x2", "1 2 2 2 2 2 1"),
    ("sliding:2x3", "1 2 3 5 6 7 10 12 12 16 23 25 28 39 44 40 29 21 18 12 6 1"),
    (
        "sliding:3x3",
        "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 \
         23952 20224 24047 15578 14560 6274 3910 760 221 2",
    ),
    (
        "sliding:2x5",
        "1 2 3 6 11 19 30 44 68 112 176 271 411 602 851 1232 1783 2530 3567 4996 6838 9279 12463 \
         16597 21848 28227 35682 44464 54597 65966 78433 91725 104896 116966 126335 131998 133107 \
         128720 119332 106335 91545 75742 60119 45840 33422 23223 15140 9094 5073 2605 1224 528 \
         225 75 20 2",
    ),
    (
        "sliding:3x4",
        "1 2 4 9 20 37 63 122 232 431 781 1392 2494 4442 7854 13899 24215 41802 71167 119888 \
         198363 323206 515778 811000 1248011 1885279 2782396 4009722 5621354 7647872 10065800 \
         12760413 15570786 18171606 20299876 21587248 21841159 20906905 18899357 16058335 \
         12772603 9515217 6583181 4242753 2503873 1350268 643245 270303 92311 27116 5390 1115 86 \
         18",
    ),
    ("pieces:5x5:1", "25"),
    ("pieces:5x5:2", "40 62 68 60 40 20 8 2"),
    ("pieces:5x5:3", "94 280 484 584 484 280 94"),
    ("pieces:5x5:4", "228 769 1618 2330 2553 2177 1500 860 410 152 44 8 1"),
    ("pieces:5x5:5", "571 2268 5495 9020 11141 10448 7626 4252 1768 476 65"),
    ("pancake:8", "1 7 42 251 1191 4281 10561 15011 8520 455"),
    (
        "hanoi:8",
        "1 3 6 12 30 30 66 96 126 210 330 318 462 816 1032 936 1044 1752 2610 3036 3528 3294 4500 \
         6066 8454 9060 8118 5610 2760 894 234 78 18 6",
    ),
    ("cube2", "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644"),
    (
        "sliding:2x7",
        "1 2 3 6 11 20 37 67 117 198 329 557 942 1575 2597 4241 6724 10535 16396 25515 39362 \
         60532 92089 138969",
    ),
    (
        "sliding:4x4",
        "1 2 4 10 24 54 107 212 446 946 1948 3938 7808 15544 30821 60842 119000 231844",
    ),
    ("sliding:5x5", "1 2 4 10 26 64 159 366 862 1904 4538 10238 24098 53186 123435"),
];

pub fn known(name: &str) -> Vec<u64> {
    let row = COUNTS.iter().find(|row| row.0 == name).unwrap();
    row.1.split_whitespace().map(|count| count.parse().unwrap()).collect()
}

/// The counts, which with the farthest states must not depend on the threads.
fn counts<S: Space<State: std::fmt::Debug>, V: Strategy<S, Set: Send + Sync>>(
    space: &S,
    strategy: impl Fn() -> V,
    depth: u64,
) -> Vec<u64> {
    let run = |threads| {
        let census = Census::new(space.clone()).visited(strategy()).threads(threads);
        let layers = census.limits(Limits::new().depth(depth)).run(space.starts()).unwrap();
        (layers.counts().to_vec(), layers.farthest().take(3000).collect::<Vec<_>>())
    };
    agreed([1, 3].map(run)).0
}

fn under_every_strategy<S: Space<State: std::fmt::Debug>>(space: &S) -> Vec<u64> {
    agreed([
        counts(space, || Hashed, 999),
        counts(space, || PermutationRank, 999),
        counts(space, || space.bitset().unwrap(), 999),
    ])
}

fn bit_parallel<W: Word>(puzzle: &SlidingPuzzle<W>, depth: u64) -> Vec<u64> {
    counts(puzzle, || puzzle.bit_parallel().unwrap(), depth)
}

#[test]
fn whole_spaces_match_under_every_strategy() {
    for (name, _) in COUNTS[..13].iter().filter(|row| row.0 != "sliding:3x4") {
        let counts = match Named::parse(name).unwrap() {
            Named::Sliding(puzzle) => {
                agreed([under_every_strategy(&*puzzle), bit_parallel(&puzzle, 999)])
            }
            Named::WideSliding(puzzle) => under_every_strategy(&*puzzle),
            Named::Pieces(space) => under_every_strategy(&space),
            Named::Pancakes(space) => under_every_strategy(&space),
            Named::Hanoi(space) => under_every_strategy(&space),
            Named::Cube2(space) => under_every_strategy(&space),
        };
        assert_eq!(counts, known(name), "{name}");
    }
}

#[test]
fn large_spaces_match() {
    assert_eq!(bit_parallel(&sliding("3x4"), 999), known("sliding:3x4"));
    assert_eq!(bit_parallel(&sliding("2x7"), 23), known("sliding:2x7"));
    assert_eq!(counts(&sliding("3x4"), || PermutationRank, 20), known("sliding:3x4")[..21]);
    assert_eq!(counts(&sliding("4x4"), || Hashed, 17), known("sliding:4x4"));
    let wide = SlidingPuzzle::wide(&SlidingBoard::solved("5x5".parse().unwrap()).unwrap());
    assert_eq!(counts(&wide, || Hashed, 14), known("sliding:5x5"));
}

/// The same states, not only as many, from starts of both colours of the blank's cell.
#[test]
fn dense_engines_give_the_hashed_layers_for_any_shape_and_goal() {
    for (seed, shape) in (0..).zip([
        "1x1", "1x5", "7x1", "1x20", "2x2", "3x2", "2x3", "2x4", "4x2", "3x3", "5x2", "3x4", "4x3",
        "2x6",
    ]) {
        let solved = SlidingBoard::solved(shape.parse().unwrap()).unwrap();
        let mut tiles = SlidingBoard::random(&solved, seed).tiles().to_vec();
        tiles.reverse();
        let goal = SlidingBoard::new(solved.shape(), &tiles).unwrap();
        compare_layers(&SlidingPuzzle::wide(&goal));
        SlidingPuzzle::new(&goal).iter().for_each(compare_layers);
    }
}

fn compare_layers<W: Word>(puzzle: &SlidingPuzzle<W>) {
    let starts =
        (0..5).map(|seed| puzzle.state(&SlidingBoard::random(puzzle.goal(), seed)).unwrap());
    agreed(each!(strategy in [Hashed, PermutationRank, puzzle.bit_parallel().unwrap()] => {
        let census = Census::new(puzzle).visited(strategy).limits(Limits::new().depth(11));
        let (mut space, mut layers) = (census.begin(starts.clone()).unwrap(), Vec::new());
        while let Some(layer) = space.next_layer().unwrap() {
            layers.push(layer.collect::<std::collections::BTreeSet<_>>());
        }
        layers
    }));
}

#[test]
fn memory_is_as_documented() {
    let puzzle = sliding("2x5");
    let bits = |stats: Stats| stats.peak_bytes as f64 * 8.0 / 1_814_400.0;
    let [hashed, ranked, parallel] = each!(strategy in [Hashed, PermutationRank, puzzle.bit_parallel().unwrap()] => {
        bits(Census::new(&puzzle).visited(strategy).run(puzzle.goals()).unwrap().stats())
    });
    // Under 64 bits, the hashed census cannot have kept every state.
    assert!(hashed < 64.0 && ranked < 2.3 && parallel < 1.3, "{hashed} {ranked} {parallel}");
    let start = puzzle.state(&"0 5 3 2 1/9 4 8 7 6".parse().unwrap()).unwrap();
    assert!(bits(Bfs::new(&puzzle).solve(start).unwrap().stats) < 28.0 * 8.0);
    assert!(
        bits(Bfs::new(&puzzle).visited(PermutationRank).solve(start).unwrap().stats) < 13.0 * 8.0
    );
    assert!(
        bits(Bfs::new(&puzzle).visited(PermutationRank).distance(start).unwrap().stats) < 3.0 * 8.0
    );
}
