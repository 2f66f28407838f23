//! The strength of the heuristics, and the threads of the solver. The large tests check every state.

use state_space_search::heuristic::PatternDatabase;
use state_space_search::problems::sliding::{
    LinearConflict, Manhattan, Patterns, SlidingBoard, SlidingPuzzle, Solver,
};
use state_space_search::*;

use crate::support::answer;
use crate::support::models::hanoi::Hanoi;
use crate::support::models::korf::{KORF, korf};

#[test]
fn the_solver_uses_its_threads_before_it_has_tables() {
    let (goal, (board, length)) = (korf("0123456789abcdef 0").0, korf(KORF[11]));
    let [one, two] = [1, 2].map(|threads| {
        let solver = Solver::new(&goal).threads(threads);
        solver.table_observer(|_| panic!("this board needs no tables")).solve(&board).unwrap()
    });
    // Threads begin an iteration again when they take over, and work past the goal.
    assert!(two.stats.expanded > one.stats.expanded, "{} against {}", two.stats, one.stats);
    assert_eq!(two.outcome, one.outcome);
    assert_eq!(answer(Ok(two)).unwrap().len(), length);
}

#[test]
fn each_sliding_heuristic_is_as_strong_as_it_should_be() {
    let puzzle = SlidingPuzzle::eight();
    let (goal, exact) =
        (puzzle.goal(), Distances::new(&puzzle).visited(PermutationRank).build().unwrap());
    fn estimate<S, M, H: Heuristic<S, M, u32>>(heuristic: &H, state: &S) -> u32 {
        heuristic.estimate(&heuristic.evaluate(state))
    }
    let (steps, conflicts) = (Manhattan::new(goal), LinearConflict::new(goal));
    let reversed_row = puzzle.state(&"321/456/870".parse().unwrap()).unwrap();
    assert_eq!([estimate(&steps, &reversed_row), estimate(&conflicts, &reversed_row)], [6, 12]);
    let [halves, whole] = [4, 8].map(|size| Patterns::new(goal, size).build().unwrap());
    for state in (0..2000).map(|seed| puzzle.state(&SlidingBoard::random(goal, seed)).unwrap()) {
        assert!(estimate(&halves, &state) >= estimate(&steps, &state));
        assert_eq!(Some(estimate(&whole, &state).into()), exact.distance(&state).unwrap());
    }
    assert!([1, 9].iter().all(|&size| Patterns::new(goal, size).build().is_err()));
}

#[test]
fn a_large_pattern_database_prefetches_and_keeps_the_path() {
    let hanoi = UnitCost(Hanoi::new(4).unwrap());
    let solve = |bound| {
        let table =
            Distances::new(hanoi).visited(Bitset::by(bound, |&pegs: &u64| pegs)).build().unwrap();
        let database = PatternDatabase::new(&table, |&pegs: &u64| pegs);
        let path = answer(IdaStar::new(hanoi).heuristic(database).solve(0)).unwrap();
        (Heuristic::<_, (), u32>::look_ups(&database), path)
    };
    let (small, large) = (solve(256), solve(1 << 23));
    assert!((small.0, large.0) == (0, 1) && small.1 == large.1 && large.1.len() == 9);
}
