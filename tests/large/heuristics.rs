//! Heuristics never overestimate, and the solver finds published optima.

use state_space_search::heuristic::{Max, PatternDatabase, Sum};
use state_space_search::problems::pieces::{Gathering, PieceBoard, PieceConnection};
use state_space_search::problems::sliding::{
    LinearConflict, Manhattan, Patterns, SlidingBoard, SlidingPuzzle, Solver,
};
use state_space_search::*;

use crate::support::models::hanoi::Hanoi;
use crate::support::models::korf::{KORF, korf};
use crate::support::{agreed, answer, replay};

#[test]
fn all_of_korfs_instances_have_their_lengths() {
    let (mut solver, mut sum) = (Solver::new(&korf("0123456789abcdef 0").0), 0);
    for (board, length) in KORF.map(korf) {
        let path = answer(solver.solve(&board)).unwrap();
        let end =
            path.moves().iter().try_fold(board, |board, slide| board.slide(slide.tile_direction()));
        assert_eq!((path.len(), end), (length, Some(korf("0123456789abcdef 0").0)));
        sum += length;
    }
    assert_eq!(sum, 5305);
}

#[test]
fn tables_are_built_only_when_they_pay_and_fit() {
    let (goal, folder) = (korf("0123456789abcdef 0").0, tempfile::tempdir().unwrap());
    let solve = |instance: usize, limits: Limits| {
        let (mut has_built, (board, length)) = (false, korf(KORF[instance - 1]));
        let solver = Solver::new(&goal).folder(folder.path()).limits(limits);
        let path = answer(solver.table_observer(|_| has_built = true).solve(&board)).unwrap();
        assert_eq!(path.len(), length);
        (has_built, std::fs::read_dir(folder.path()).unwrap().count(), path)
    };
    assert!(matches!(solve(12, Limits::new()), (false, 0, _)));
    let (plain, small) =
        (solve(2, Limits::new().memory(100_000)), solve(2, Limits::new().memory(16 << 20)));
    assert_eq!((plain.0, plain.1, small.0, small.1), (false, 0, true, 3));
    assert_eq!(plain.2, small.2);
}

#[test]
fn sliding_heuristics_are_admissible_on_every_state() {
    for goal in [
        "123/456/780",
        "012/345/678",
        "123/804/765",
        "102/345/678",
        "120/345/678",
        "1234/5670",
        "31/05/24",
        "2 0 1 3",
    ] {
        let goal: SlidingBoard = goal.parse().unwrap();
        let puzzle = SlidingPuzzle::new(&goal).unwrap();
        let checker = Checker::new(&puzzle, puzzle.goals(), u64::MAX).unwrap();
        assert!(checker.is_exhaustive());
        checker.heuristic(Manhattan::new(&goal)).unwrap();
        checker.heuristic(LinearConflict::new(&goal)).unwrap();
        checker
            .heuristic(Patterns::new(&goal, 2 + usize::from(goal.tiles()[0]) % 2).build().unwrap())
            .unwrap();
    }
}

#[test]
fn wide_boards_are_solved_alike_by_every_heuristic() {
    for shape in ["4x5", "2x9", "6x3"] {
        let goal = SlidingBoard::random(&SlidingBoard::solved(shape.parse().unwrap()).unwrap(), 3);
        let puzzle = SlidingPuzzle::wide(&goal);
        let start = Census::new(&puzzle)
            .limits(Limits::new().depth(16))
            .run(puzzle.goals())
            .unwrap()
            .farthest()
            .last()
            .unwrap();
        let path = agreed([
            answer(IdaStar::new(&puzzle).heuristic(Manhattan::new(&goal)).solve(start)),
            answer(IdaStar::new(&puzzle).heuristic(LinearConflict::new(&goal)).solve(start)),
            answer(
                IdaStar::new(&puzzle)
                    .heuristic(Patterns::new(&goal, 5).build().unwrap())
                    .solve(start),
            ),
        ]);
        assert_eq!(replay(&puzzle, &[start], &path.unwrap()), 16);
        assert_eq!(
            answer(Solver::new(&goal).solve(&puzzle.board(&start).unwrap())).unwrap().len(),
            16
        );
    }
}

#[test]
fn gathering_is_admissible_on_every_state_and_brings_8x8_within_reach() {
    for (shape, pieces) in [("5x5", 3), ("4x4", 5), ("3x4", 8), ("1x9", 4)] {
        let problem = PieceConnection::new(shape.parse().unwrap(), pieces).unwrap();
        Checker::new(&problem, problem.goals(), u64::MAX)
            .unwrap()
            .heuristic(Gathering::new(&problem))
            .unwrap();
    }
    let board: PieceBoard =
        "*......*/......../...*..../.......*/*......./......../......../*...*..*".parse().unwrap();
    let (problem, limits) = (PieceConnection::for_board(&board), Limits::new().states(10_000));
    let (start, heuristic) = (board.mask(), Gathering::new(&problem));
    let paths = [
        answer(AStar::new(&problem).heuristic(&heuristic).limits(limits.clone()).solve(start)),
        answer(IdaStar::new(&problem).heuristic(&heuristic).limits(limits).solve(start)),
    ];
    assert_eq!(
        agreed(paths.map(|path| replay(&problem, &[start], &path.unwrap()))),
        u64::from(heuristic.evaluate(&start))
    );
}

/// Each move shifts one disc, so the tables of the small and of the large discs add up.
#[test]
fn pattern_databases_of_a_users_problem_combine() {
    let table = Distances::new(Hanoi::new(4).unwrap()).visited(PermutationRank).build().unwrap();
    let [small, middle, large] =
        [0, 4, 8].map(|shift| PatternDatabase::new(&table, move |pegs: &u64| pegs >> shift & 0xFF));
    let (hanoi, heuristic) = (UnitCost(Hanoi::new(8).unwrap()), Max(Sum(small, large), middle));
    let checker = Checker::new(hanoi, [Hanoi::START], u64::MAX).unwrap();
    checker.heuristic(heuristic).unwrap();
    assert!(checker.heuristic(Sum(Sum(small, large), middle)).is_err());
    let (guided, blind) = (
        AStar::new(hanoi).heuristic(heuristic).solve(0).unwrap(),
        AStar::new(hanoi).solve(0).unwrap(),
    );
    assert!(guided.stats.expanded * 2 < blind.stats.expanded);
    // The Frame-Stewart number for eight discs.
    assert_eq!(answer(Ok(guided)).unwrap().cost(), 33);
}
