//! Time, memory and states of each strategy on both puzzles, written the obvious way.

mod cli;
#[allow(dead_code, reason = "only two of the models are compared")]
#[path = "models/ordinary.rs"]
mod models;

use std::process::ExitCode;

use clap::Parser;
use models::{EightPuzzle, Pieces};
use state_space_search::Result;
use state_space_search::layout::compare;

/// Prints a table of the strategies on the hardest board of each puzzle.
#[derive(Parser)]
struct Arguments {}

fn run(_: Arguments) -> Result<()> {
    let table = compare(EightPuzzle, EightPuzzle::layout(), EightPuzzle::hardest())?;
    cli::say(format_args!("8-puzzle\n{table}\n"));
    let table =
        compare(Pieces, Pieces::layout(5), [(0, 0), (0, 4), (2, 2), (4, 0), (4, 4)].into())?;
    cli::say(format_args!("piece connection\n{table}"));
    Ok(())
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
