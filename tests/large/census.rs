//! Whole spaces against published counts.

use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle, Word};
use state_space_search::visited::Strategy;
use state_space_search::*;

use crate::support::counts::{COUNTS, known};
use crate::support::models::spaces::{Named, Space};
use crate::support::{agreed, sliding};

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
fn two_phase_commit_of_eight_takes_under_30_bytes_a_state() {
    let protocol = crate::support::models::ordinary::TwoPhaseCommit(8);
    let census = Census::new(&protocol).layout(protocol.layout()).threads(2);
    let space = census.run([protocol.start()]).unwrap();
    assert_eq!(space.total(), 1_745_408);
    assert!(space.stats().peak_bytes < 30 * space.total(), "{}", space.stats());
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
        if tiles.len() <= 16 {
            compare_layers(&SlidingPuzzle::new(&goal).unwrap());
        }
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

#[test]
fn a_state_graph_takes_four_bytes_a_move_and_few_a_state() {
    let puzzle = sliding("2x5");
    let start = puzzle.state(&"1 2 3 4 5/6 7 8 0 9".parse().unwrap()).unwrap();
    let graph = StateGraph::new(&puzzle).build([start]).unwrap();
    let Stats { stored, generated, peak_bytes, .. } = graph.stats();
    assert_eq!((stored, graph.counts().len(), graph.dead_ends().count()), (1_814_400, 56, 0));
    assert!(
        peak_bytes < 4 * generated + (size_of_val(&start) as u64 + 15) * stored,
        "{peak_bytes}"
    );
}
