//! Baekjoon 1035: the fewest moves that join the pieces of a board into one group.

mod cli;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use state_space_search::Result;
use state_space_search::problems::pieces::{PieceBoard, PieceConnection};

/// Prints the fewest moves that join all pieces into one group, by breadth-first search.
#[derive(Parser)]
struct Arguments {
    /// Such as "*...*/...../...../...../*...*" [default: standard input]
    board: Vec<OsString>,
    #[command(flatten)]
    flags: cli::solve::SolveFlags,
}

fn run(Arguments { board, flags }: Arguments) -> Result<()> {
    let prompt = "Type five rows, with * for a piece and . for an empty cell, such as:\n*...*\n.....\n.....\n.....\n*...*";
    let board = cli::Input::words(&board, prompt).parse(1, str::parse::<PieceBoard>)?;
    let problem = PieceConnection::for_board(&board);
    flags.answer(&problem, board.mask(), |pieces| problem.board(pieces))
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
