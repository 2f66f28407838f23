//! Time, memory and states of each strategy on both puzzles.

mod cli;

use std::hash::Hash;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use cli::StrategyName;
use state_space_search::problems::pieces::{PieceBoard, PieceConnection};
use state_space_search::problems::sliding::SlidingPuzzle;
use state_space_search::visited::{BitsetIndex, RankIndex};
use state_space_search::{Limits, Result};

/// Prints a table of the three strategies on an easy and a hard board of each puzzle.
#[derive(Parser)]
struct Arguments {}

fn compare<P>(name: &str, problem: &P, start: P::State) -> Result<()>
where
    P: BitsetIndex<State: Eq + Hash> + RankIndex,
{
    for (&strategy, label) in StrategyName::value_variants().iter().zip(["hash", "bitset", "rank"])
    {
        let (mut best, solve) =
            (Duration::MAX, || cli::solve::search(problem, start.clone(), strategy, Limits::new()));
        for _ in 0..9 {
            let began = Instant::now();
            _ = solve()?;
            best = best.min(began.elapsed());
        }
        let (stats, milliseconds) = (solve()?.stats, best.as_secs_f64() * 1e3);
        let (moves, states, kib) = (stats.depth, stats.stored, stats.peak_bytes.div_ceil(1024));
        cli::say(format_args!(
            "{name:<16} {label:<8} {moves:>5} {states:>8} {milliseconds:>9.3} {kib:>12}"
        ));
    }
    Ok(())
}

fn run(_: Arguments) -> Result<()> {
    cli::say("puzzle           strategy moves   states time (ms) memory (KiB)");
    let puzzle = SlidingPuzzle::eight();
    for board in ["1 0 3/4 2 5/7 8 6", "8 6 7/2 5 4/3 0 1"] {
        compare("8-puzzle", &puzzle, puzzle.state(&board.parse()?)?)?;
    }
    for board in ["....*/*..../...../...../.....", "*...*/...../..*../...../*...*"] {
        let board: PieceBoard = board.parse()?;
        compare("piece connection", &PieceConnection::for_board(&board), board.mask())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
