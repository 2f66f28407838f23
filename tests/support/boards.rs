//! Boards with known answers, solved under every strategy and by every algorithm.

use state_space_search::problems::pieces::{Gathering, PieceBoard, PieceConnection};
use state_space_search::problems::sliding::{Manhattan, SlidingBoard, SlidingPuzzle};
use state_space_search::*;

use super::{agreed, answer, replay, sliding};

pub fn check_sliding_board(text: &str, moves: Option<u64>) {
    let board: SlidingBoard = text.parse().unwrap();
    let (puzzle, wide) = (
        sliding(&board.shape().to_string()),
        SlidingPuzzle::wide(&SlidingBoard::solved(board.shape()).unwrap()),
    );
    let (start, wide_start) = (puzzle.state(&board).unwrap(), wide.state(&board).unwrap());
    let path = agreed(each!(strategy in [Hashed, Bitset, PermutationRank] => {
        let length = |path: Path<_, _>| replay(&puzzle, &[start], &path);
        assert_eq!(answer(Bidirectional::new(&puzzle).visited(strategy).solve(start)).map(length), moves, "{text}");
        let guided = AStar::new(&puzzle).heuristic(Manhattan::new(puzzle.goal())).visited(strategy).solve(start);
        assert_eq!(answer(guided).map(|path| replay(&puzzle, &[start], &path)), moves, "{text}");
        let path = agreed([1, 3].map(|threads| answer(Bfs::new(&puzzle).visited(strategy).threads(threads).solve(start))));
        assert_eq!(path.clone().map(length), moves, "{text}");
        agreed([path.map(Path::into_moves), answer(Bfs::new(&wide).visited(strategy).solve(wide_start)).map(Path::into_moves)])
    }));
    assert_eq!(board.solve().unwrap().map(Path::into_moves), path);
}

pub fn pieces_on(shape: &str, cells: &[u32]) -> PieceBoard {
    PieceBoard::new(shape.parse().unwrap(), cells.iter().map(|cell| 1 << cell).sum()).unwrap()
}

pub fn check_piece_board(board: PieceBoard, moves: u64) {
    let (problem, start) = (PieceConnection::for_board(&board), board.mask());
    let ranked = answer(Bfs::new(&problem).visited(PermutationRank).solve(start)).unwrap();
    assert_eq!(replay(&problem, &[start], &ranked), moves, "{board:#}");
    assert_eq!(answer(Bfs::new(&problem).threads(2).solve(start)).as_ref(), Some(&ranked));
    if board.shape().cells() <= 25 {
        assert_eq!(answer(Bfs::new(&problem).visited(Bitset).solve(start)), Some(ranked));
    }
    assert_eq!(
        replay(&problem, &[start], &answer(Bidirectional::new(&problem).solve(start)).unwrap()),
        moves
    );
    assert_eq!(
        replay(
            &problem,
            &[start],
            &answer(AStar::new(&problem).heuristic(Gathering::new(&problem)).solve(start)).unwrap()
        ),
        moves
    );
}
