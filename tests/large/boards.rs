//! Hard boards of the two puzzles.

use crate::support::boards::{check_piece_board, check_sliding_board, pieces_on};

#[test]
fn the_hardest_eight_puzzle_takes_31_moves() {
    check_sliding_board("8 6 7/2 5 4/3 0 1", Some(31));
}

#[test]
fn boards_of_six_pieces_have_their_known_answers() {
    check_piece_board(pieces_on("6x6", &[0, 5, 14, 21, 30, 35]), 13);
    check_piece_board(pieces_on("7x7", &[0, 3, 6, 24, 42, 48]), 18);
}
