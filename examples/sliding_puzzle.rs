//! Solves sliding puzzles of any shape in the fewest moves.

mod cli;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use state_space_search::problems::sliding::{SlidingBoard, Solver, TableProgress};
use state_space_search::{Result, Stats};

/// Prints the fewest moves that solve a sliding puzzle of up to 100 cells, or -1.
#[derive(Parser)]
struct Arguments {
    /// Such as "5 1 3 4/2 0 7 8/9 6 10 12/13 14 11 15" [default: standard input]
    board: Vec<OsString>,
    #[command(flatten)]
    input: cli::sliding::BoardFlags,
    /// The board to reach [default: the tiles in order, the blank last]
    #[arg(long, value_name = "BOARD")]
    goal: Option<SlidingBoard>,
    /// Draw the solution, board by board
    #[arg(long)]
    path: bool,
    /// Read a board a line and print an answer a line: a number, "error" or "stopped"
    #[arg(long)]
    lines: bool,
    /// Print the length of the best solution found in this time, which may not be the shortest
    #[arg(long, value_name = "SECONDS", value_parser = cli::seconds)]
    within: Option<Duration>,
    /// Keep large pattern databases in this folder between runs
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// 0 takes one a core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    #[command(flatten)]
    limits: cli::LimitFlags,
}

type Solvers = HashMap<SlidingBoard, Solver<fn(&Stats), Box<dyn FnMut(TableProgress)>>>;

fn show_progress() -> Box<dyn FnMut(TableProgress)> {
    let mut shown = None;
    Box::new(move |progress| {
        let bar = shown.get_or_insert_with(|| {
            cli::progress_bar(Some(progress.total)).with_message("building tables")
        });
        bar.set_position(progress.done);
        if progress.done == progress.total {
            bar.finish_and_clear();
            shown = None;
        }
    })
}

impl Arguments {
    fn answer(&self, board: &SlidingBoard, solvers: &mut Solvers) -> Result<()> {
        let goal = self.goal.map_or_else(|| SlidingBoard::solved(board.shape()), Ok)?;
        let solver = solvers.entry(goal).or_insert_with(|| {
            let solver = Solver::new(&goal)
                .limits(self.limits.within(self.within.unwrap_or(Duration::MAX)))
                .threads(self.threads)
                .table_observer(show_progress());
            self.tables.iter().fold(solver, Solver::folder)
        });
        let (path, lower_bound) = match self.within {
            Some(_) => solver
                .approximate(board)?
                .into_result()?
                .map(|found| (found.path, found.lower_bound))
                .unzip(),
            None => (solver.solve(board)?.into_result()?, None),
        };
        let Some(path) = path else {
            cli::say(-1);
            if cli::is_watched() {
                cli::sliding::explain_unsolvable(board, &goal);
            }
            return Ok(());
        };
        match lower_bound {
            Some(least) if least < path.cost() => cli::note(format_args!(
                "{} is not proved best: the best is at least {least}",
                path.len()
            )),
            Some(least) => cli::note(format_args!("{least} is proved best")),
            None => {}
        }
        cli::solve::say_path(&path, self.path, |&board| Ok(board))
    }
}

fn main() -> ExitCode {
    let (arguments, solvers) = (Arguments::parse(), &mut Solvers::new());
    let input = cli::Input::words(
        &arguments.board,
        "Type a board with 0 for the blank, such as: 1 2 3/4 0 6/7 5 8",
    );
    cli::exit(match arguments.lines {
        true => cli::answer_each(input.lines(), |line| {
            arguments.answer(&arguments.input.parse(&line)?, solvers)
        }),
        false => input
            .parse(1, |text| arguments.input.parse(text))
            .and_then(|board| arguments.answer(&board, solvers)),
    })
}
