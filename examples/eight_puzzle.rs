//! Baekjoon 1525: the fewest moves that put an 8-puzzle in order, or -1.

mod cli;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use state_space_search::Result;
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle, Word};

/// Prints the fewest moves that put a sliding puzzle in order, or -1, by breadth-first search. For
/// more than 12 cells, use the sliding_puzzle example.
#[derive(Parser)]
struct Arguments {
    /// Such as "1 0 3/4 2 5/7 8 6" [default: standard input]
    board: Vec<OsString>,
    #[command(flatten)]
    input: cli::sliding::BoardFlags,
    #[command(flatten)]
    flags: cli::solve::SolveFlags,
}

fn answer<W: Word>(
    puzzle: &SlidingPuzzle<W>,
    board: &SlidingBoard,
    flags: &cli::solve::SolveFlags,
) -> Result<()> {
    if flags.stats || cli::is_watched() {
        cli::sliding::explain_unsolvable(board, puzzle.goal());
    }
    flags.answer(puzzle, puzzle.state(board)?, |tiles| puzzle.board(tiles))
}

fn run(Arguments { board, input, flags }: Arguments) -> Result<()> {
    let prompt = "Type three rows of tiles, with 0 for the blank, such as:\n1 0 3\n4 2 5\n7 8 6";
    let board = cli::Input::words(&board, prompt).parse(1, |text| input.parse(text))?;
    let goal = SlidingBoard::solved(board.shape())?;
    match SlidingPuzzle::new(&goal) {
        Ok(puzzle) => answer(&puzzle, &board, &flags),
        Err(_) => answer(&SlidingPuzzle::wide(&goal), &board, &flags),
    }
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
