//! The two puzzles: known answers under every strategy and algorithm.

use std::collections::BTreeSet;

use proptest::prelude::*;
use state_space_search::problems::pieces::{PieceBoard, PieceConnection};
use state_space_search::problems::sliding::{
    LinearConflict, Patterns, SlidingBoard, SlidingPuzzle, Solver, Unsolvable,
};
use state_space_search::problems::{Direction, Shape};
use state_space_search::*;

use crate::support::boards::{check_piece_board, check_sliding_board, pieces_on};
use crate::support::{agreed, answer, replay, seeded, sliding};

#[test]
fn sliding_boards_have_their_known_answers() {
    let cases = [
        ("1 0 3/4 2 5/7 8 6", Some(3)),
        ("3 6 0/8 1 2/7 4 5", None),
        ("1 2 3/4 5 0/6 7 8", Some(13)),
        ("1 2 3/4 5 6/7 8 0", Some(0)),
        ("2 3 1 0", None),
        ("0 1 2 3", Some(3)),
        ("1/0/2", Some(1)),
        ("0", Some(0)),
        ("0 3/2 1", Some(6)),
        ("4 5 0/1 2 3", Some(21)),
    ];
    for (text, moves) in cases {
        check_sliding_board(text, moves);
    }
}

#[test]
fn an_unsolvable_board_is_told_at_once_with_its_reason() {
    for (text, reason) in [
        ("3 6 0/8 1 2/7 4 5", Unsolvable::Parity),
        ("2 3 1 0", Unsolvable::Order),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", Unsolvable::Parity),
    ] {
        let board: SlidingBoard = text.parse().unwrap();
        let puzzle = sliding(&board.shape().to_string());
        assert_eq!(board.why_unsolvable(puzzle.goal()), Some(reason));
        let report = Bfs::new(&puzzle).solve(puzzle.state(&board).unwrap()).unwrap();
        assert_eq!((report.outcome, report.stats.expanded), (Outcome::Unreachable, 0));
    }
}

#[test]
fn a_start_that_does_not_belong_is_an_error() {
    let (eight, other) = (SlidingPuzzle::eight(), sliding("2x3"));
    let foreign = other.state(other.goal()).unwrap();
    let odd = eight.state(&"213/456/780".parse().unwrap()).unwrap();
    let pieces = PieceConnection::new("5x5".parse().unwrap(), 3).unwrap();
    let errors = [
        eight.state(other.goal()).unwrap_err(),
        eight.board(&foreign).unwrap_err(),
        Bfs::new(&eight).solve_any([eight.state(eight.goal()).unwrap(), foreign]).unwrap_err(),
        IdaStar::new(&eight).solve(foreign).unwrap_err(),
        Solver::new(eight.goal()).solve(other.goal()).unwrap_err(),
        // A half rank would take this board for its twin of the other parity.
        Census::new(&eight)
            .visited(PermutationRank)
            .run([eight.state(eight.goal()).unwrap(), odd])
            .unwrap_err(),
        Census::new(&eight).visited(eight.bit_parallel().unwrap()).run([odd]).unwrap_err(),
        Dijkstra::new(&eight).visited(PermutationRank).costs([odd]).unwrap_err(),
        SlidingPuzzle::new(&SlidingBoard::solved("5x5".parse().unwrap()).unwrap()).unwrap_err(),
        Bfs::new(&pieces).solve(0b11).unwrap_err(),
        Bfs::new(&pieces).solve(0b11 | 1 << 25).unwrap_err(),
    ];
    assert_eq!(agreed(errors.map(|error| error.kind())), ErrorKind::InvalidInput);
}

#[test]
fn a_move_reads_as_the_tile_or_as_the_blank() {
    let board: SlidingBoard = "1 2 3/4 5 6/7 0 8".parse().unwrap();
    let path = board.solve().unwrap().unwrap();
    let slide = path.moves()[0];
    assert_eq!(
        (slide.tile(), slide.tile_direction(), slide.blank_direction()),
        (8, Direction::Left, Direction::Right)
    );
    assert_eq!(
        [board.slide(Direction::Left), board.slide(Direction::Up)],
        [Some(*path.end()), None]
    );
}

#[test]
fn random_boards_are_the_solvable_ones_and_never_change() {
    for (goal, reachable) in [("1 2 3/4 5 0", 360), ("3 0/1 2", 12), ("2 0 1 3", 4)] {
        let puzzle = SlidingPuzzle::new(&goal.parse().unwrap()).unwrap();
        let drawn: BTreeSet<_> =
            (0..5000).map(|seed| SlidingBoard::random(puzzle.goal(), seed)).collect();
        let map = Dijkstra::new(&puzzle).costs(puzzle.goals()).unwrap();
        assert_eq!(drawn, map.states().map(|tiles| puzzle.board(tiles).unwrap()).collect());
        assert_eq!(drawn.len(), reachable);
    }
    assert_eq!(
        format!("{:#}", SlidingBoard::random(SlidingPuzzle::eight().goal(), 7)),
        "3 7 0/8 1 5/2 4 6"
    );
}

#[test]
fn piece_boards_have_their_known_answers() {
    let cases = [
        ("*...*/...../...../...../*...*".parse().unwrap(), 12),
        ("....*/*..../...../...../.....".parse().unwrap(), 4),
        ("*...*/...../..*../...../*...*".parse().unwrap(), 10),
        (pieces_on("5x5", &[7]), 0),
        (pieces_on("8x8", &[0, 63]), 13),
        (pieces_on("1x64", &[0, 63]), 62),
        (pieces_on("64x1", &[0, 31, 63]), 61),
    ];
    for (board, moves) in cases {
        check_piece_board(board, moves);
    }
}

/// OEIS A001168 counts the fixed polyominoes. On a board large enough, each touches the top and the
/// left edge in one placement.
#[test]
fn the_goals_are_the_polyominoes() {
    for (pieces, known) in (1..).zip([1, 2, 6, 19, 63, 216, 760, 2725]) {
        let problem = PieceConnection::new("8x8".parse().unwrap(), pieces).unwrap();
        let in_corner = |cells: &u64| cells & 0xFF != 0 && cells & 0x0101_0101_0101_0101 != 0;
        assert_eq!(problem.goals().into_iter().filter(in_corner).count(), known);
    }
}

type Cells = Vec<(usize, usize)>;

/// Every connected set of `count` cells, grown a cell at a time.
fn polyominoes(rows: usize, columns: usize, count: usize) -> BTreeSet<Cells> {
    let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let grow = |group: &Cells| {
        let is_beside = |&cell: &(usize, usize)| {
            group.is_empty() || group.iter().map(|&other| steps(cell, other)).min() == Some(1)
        };
        cells()
            .filter(is_beside)
            .map(|cell| {
                group.iter().copied().chain([cell]).collect::<BTreeSet<_>>().into_iter().collect()
            })
            .collect::<Vec<_>>()
    };
    (0..count)
        .fold(BTreeSet::from([Vec::new()]), |groups, _| groups.iter().flat_map(grow).collect())
}

fn steps(a: (usize, usize), b: (usize, usize)) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

fn matching(pieces: &[(usize, usize)], targets: &[(usize, usize)]) -> usize {
    let Some((&piece, others)) = pieces.split_first() else { return 0 };
    let cost = |at: usize| {
        steps(piece, targets[at]) + matching(others, &[&targets[..at], &targets[at + 1..]].concat())
    };
    (0..targets.len()).map(cost).min().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..seeded() })]

    #[test]
    fn piece_connection_is_the_cheapest_matching_onto_a_polyomino(rows in 1..=5usize, columns in 2..=6usize, picks in prop::collection::vec(0..30usize, 1..=5)) {
        let shape = Shape::new(rows, columns)?;
        let numbers: BTreeSet<_> = picks.iter().map(|pick| pick % shape.cells()).collect();
        let pieces: Cells = numbers.iter().map(|number| (number / columns, number % columns)).collect();
        let expected = polyominoes(rows, columns, pieces.len()).iter().map(|goal| matching(&pieces, goal)).min();
        let board = PieceBoard::new(shape, numbers.iter().map(|number| 1 << number).sum())?;
        let (problem, start) = (PieceConnection::for_board(&board), board.mask());
        let path = agreed(each!(strategy in [Hashed, Bitset, PermutationRank] => answer(Bfs::new(&problem).visited(strategy).solve(start)).unwrap()));
        prop_assert_eq!(Some(replay(&problem, &[start], &path) as usize), expected);
        // Pruning must not change which path is found.
        let unpruned = bfs(start, |state, go| problem.successors(state, go), |state| problem.is_goal(state))?;
        prop_assert_eq!(unpruned, Some(path));
    }
}

#[test]
fn easy_boards_that_are_too_large_to_pack_are_solved_in_the_fewest_moves() {
    for (shape, seed) in [("6x6", 1u64), ("10x10", 2), ("2x13", 3), ("33x3", 4), ("1x100", 5)] {
        let goal =
            SlidingBoard::random(&SlidingBoard::solved(shape.parse().unwrap()).unwrap(), seed);
        let slides = |board: &SlidingBoard, go: &mut dyn FnMut((), SlidingBoard)| {
            go.each(
                [Direction::Up, Direction::Left, Direction::Right, Direction::Down]
                    .into_iter()
                    .filter_map(|way| board.slide(way)),
            );
        };
        let near = bfs_reach(goal, slides).map(Result::unwrap).take(30_000);
        for (board, moves) in near.step_by(if shape == "1x100" { 9 } else { 499 }) {
            let path = answer(Solver::new(&goal).solve(&board)).unwrap();
            let end = path
                .moves()
                .iter()
                .try_fold(board, |board, slide| board.slide(slide.tile_direction()));
            assert_eq!((path.len() as u64, end), (moves, Some(goal)));
        }
    }
}

#[test]
fn a_packed_puzzle_of_over_25_cells_is_an_error() {
    for shape in ["2x13", "4x8", "10x10", "100x1"] {
        let goal = SlidingBoard::solved(shape.parse().unwrap()).unwrap();
        let puzzle = SlidingPuzzle::wide(&goal);
        let errors = [
            puzzle.state(&goal).err(),
            IdaStar::new(&puzzle)
                .heuristic(LinearConflict::new(&goal))
                .solve_any(puzzle.goals())
                .err(),
            Bfs::new(&puzzle).visited(Bitset).solve_any([]).err(),
            Bfs::new(&puzzle).visited(PermutationRank).solve_any([]).err(),
            puzzle.bit_parallel().err(),
            Patterns::new(&goal, 8).build().err(),
        ];
        assert!(agreed(errors).unwrap().to_string().contains("too large to pack"));
    }
    let error = PieceConnection::new("9x9".parse().unwrap(), 2).unwrap_err();
    assert!(error.to_string().contains("the most for pieces is 64"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, ..seeded() })]

    #[test]
    fn every_shape_gets_some_solution(short in 1..=10usize, long in 0..100usize, is_tall: bool, seeds: [u64; 2]) {
        let long = long % (100 / short) + 1;
        let shape = if is_tall { Shape::new(long, short) } else { Shape::new(short, long) }?;
        let goal = SlidingBoard::random(&SlidingBoard::solved(shape)?, seeds[0]);
        let board = SlidingBoard::random(&goal, seeds[1]);
        let found = answer(Solver::new(&goal).limits(Limits::new().states(if shape.cells() <= 10 { 150_000 } else { 5000 })).approximate(&board)).unwrap();
        let mut boards = vec![board];
        found.path.moves().iter().for_each(|slide| boards.extend(boards[boards.len() - 1].slide(slide.tile_direction())));
        prop_assert_eq!((found.path.states(), found.path.end(), found.path.cost() as usize), (&boards[..], &goal, boards.len() - 1));
        if shape.cells() <= 10 {
            prop_assert_eq!((found.lower_bound, found.is_optimal()), (answer(Solver::new(&goal).solve(&board)).unwrap().cost(), true));
        }
    }
}
