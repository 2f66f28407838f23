//! Small spaces against published counts. The large tests have the other spaces.

use state_space_search::*;

use crate::support::counts::known;
use crate::support::sliding;

#[test]
fn small_sliding_puzzles_match_under_every_strategy() {
    for shape in ["2x2", "2x3"] {
        let puzzle = sliding(shape);
        each!(strategy in [Hashed, Bitset, PermutationRank, puzzle.bit_parallel().unwrap()] => {
            let space = Census::new(&puzzle).visited(strategy).run(puzzle.goals()).unwrap();
            assert_eq!(space.counts(), known(&format!("sliding:{shape}")));
        });
    }
}
