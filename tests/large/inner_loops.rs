//! The loops that have a copy for AVX2, each against an oracle.
//!
//! The dense searches by layers have such copies too, and are held against published counts in `census`.

use std::collections::HashMap;

use state_space_search::heuristic::PruningTable;
use state_space_search::problems::sliding::{Manhattan, Slide, SlidingBoard, SlidingPuzzle, Tiles};
use state_space_search::rank::{PackedPermutations, Permutations};
use state_space_search::*;

use crate::support::counts::known;
use crate::support::prefetching::Prefetching;
use crate::support::{agreed, answer, replay};

/// The moves from each state to the goal, by a search that shares no code with the library's.
fn distances(puzzle: &SlidingPuzzle) -> HashMap<Tiles, u64> {
    let mut layer = Vec::from_iter(puzzle.goals());
    let mut distances = HashMap::from([(layer[0], 0)]);
    for (depth, count) in (1..).zip(known("sliding:3x3")) {
        assert_eq!(layer.len() as u64, count);
        for state in std::mem::take(&mut layer) {
            puzzle.successors(&state, |_, next| {
                distances.entry(next).or_insert_with(|| (layer.push(next), depth).1);
            });
        }
    }
    distances
}

fn starts(puzzle: &SlidingPuzzle, count: u64) -> impl Iterator<Item = Tiles> {
    (0..count).map(|seed| puzzle.state(&SlidingBoard::random(puzzle.goal(), seed)).unwrap())
}

#[test]
fn ida_star_finds_shortest_paths_plainly_and_in_batches() {
    let puzzle = &SlidingPuzzle::eight();
    let (exact, manhattan) = (distances(puzzle), &Manhattan::new(puzzle.goal()));
    for start in starts(puzzle, 300) {
        let path = agreed([
            answer(IdaStar::new(puzzle).heuristic(manhattan).solve(start)),
            answer(IdaStar::new(puzzle).heuristic(Prefetching(manhattan)).solve(start)),
        ]);
        assert_eq!(replay(puzzle, &[start], &path.unwrap()), exact[&start]);
    }
}

#[test]
fn a_filled_pruning_table_is_admissible_and_mostly_as_high_as_its_depth_allows() {
    let puzzle = &SlidingPuzzle::eight();
    let exact = distances(puzzle);
    agreed([1, 3].map(|threads| {
        let table = PruningTable::new(puzzle, 256 << 10).unwrap().threads(threads);
        table.fill(&Limits::new()).unwrap();
        let (depth, mut sharp) = (table.depth().unwrap(), 0);
        for (state, &distance) in &exact {
            let memo = Heuristic::<_, Slide, u32>::evaluate(&table, state);
            let estimate = u64::from(Heuristic::<_, Slide, u32>::estimate(&table, &memo));
            assert!(estimate <= distance, "{estimate} for {state:?}, which takes {distance}");
            sharp += usize::from(estimate == distance.min(depth + 1));
        }
        assert!(depth >= 16 && sharp > exact.len() * 3 / 10, "{sharp} at depth {depth}");
        (depth, sharp)
    }));
}

#[test]
fn a_widening_beam_ends_at_a_shortest_path() {
    let puzzle = &SlidingPuzzle::eight();
    let (exact, manhattan) = (distances(puzzle), &Manhattan::new(puzzle.goal()));
    for start in starts(puzzle, 100) {
        let found = answer(Beam::new(puzzle).heuristic(manhattan).solve(start)).unwrap();
        assert_eq!(
            (replay(puzzle, &[start], &found.path), found.is_optimal()),
            (exact[&start], true)
        );
    }
}

/// Every order of nine items is ranked, and as many evenly spaced ones of the longer kinds.
#[test]
fn packed_permutations_are_ranked_in_bulk_as_plain_ones_are() {
    for (items, len) in [(9, 9), (12, 12), (16, 7), (16, 16)] {
        let plain = Permutations::partial(items, len).unwrap();
        let ranks = Vec::from_iter((0..plain.count()).step_by((plain.count() / 362_880) as usize));
        let words = Vec::from_iter(ranks.iter().map(|&rank| {
            let mut order: Vec<u8> = plain.unrank(rank).unwrap().collect();
            order.extend(Vec::from_iter((0..items as u8).filter(|item| !order.contains(item))));
            order.iter().rfold(0, |word, &item| word << 4 | u64::from(item))
        }));
        // The second batch is too short to fill a vector.
        for count in [words.len(), 3] {
            let mut indices = vec![5; count];
            PackedPermutations::partial(items, len)
                .unwrap()
                .append_ranks(&words[..count], &mut indices);
            assert!(
                indices.into_iter().eq(ranks[..count].iter().map(|rank| 5 * plain.count() + rank))
            );
        }
    }
}
