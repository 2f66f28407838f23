//! Solves sliding puzzles of any shape in the fewest moves.

mod cli;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use state_space_search::problems::sliding::{SlidingBoard, Solver, TableProgress};
use state_space_search::{Error, ErrorKind, Result, Stats};

/// Prints the fewest moves that solve a sliding puzzle of up to 100 cells, or -1.
#[derive(Parser)]
struct Arguments {
    /// Such as "5 1 3 4/2 0 7 8/9 6 10 12/13 14 11 15" [default: standard input]
    board: Vec<OsString>,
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
    /// The threads that build tables; 0 takes one a core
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

    /// Empty lines and comments get no answer. The first bad line, or else a stop, sets the status.
    fn answer_lines(&self, input: impl Read, solvers: &mut Solvers) -> Result<()> {
        let (mut lines, mut failure) =
            (as_utf8(input).map_err(cli::unreadable)?, None::<ErrorKind>);
        for number in 1.. {
            let Some(line) = next_line(&mut lines).map_err(cli::unreadable)? else { break };
            if String::from_utf8_lossy(&line)
                .trim_start_matches('\u{FEFF}')
                .trim_start()
                .chars()
                .next()
                .is_none_or(|first| first == '#')
            {
                continue;
            }
            let Err(error) =
                SlidingBoard::from_bytes(&line).and_then(|board| self.answer(&board, solvers))
            else {
                continue;
            };
            match error.kind() {
                ErrorKind::InvalidInput => failure = Some(error.kind()),
                ErrorKind::Stopped(_) => failure = failure.or(Some(error.kind())),
                _ => return Err(error),
            }
            cli::say(if error.kind() == ErrorKind::InvalidInput { "error" } else { "stopped" });
            cli::note(format_args!(
                "line {number}: {}",
                error.to_string().trim_start_matches("line 1, ")
            ));
        }
        failure.map_or(Ok(()), |kind| Err(Error::new(kind, "not every line was answered")))
    }
}

/// UTF-16, as PowerShell writes it, cannot be cut at the byte of a newline.
fn as_utf8<'a>(input: impl Read + 'a) -> std::io::Result<Box<dyn BufRead + 'a>> {
    let (mut input, mut bytes) = (BufReader::new(input), Vec::new());
    if cli::from_utf16(input.fill_buf()?).is_none() {
        return Ok(Box::new(input));
    }
    input.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(cli::from_utf16(&bytes).unwrap_or_default())))
}

/// Of a line that is too long, just enough is kept for the parser to refuse it.
fn next_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.take((1 << 20) + 1).read_until(b'\n', &mut line)? > 1 << 20 && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn main() -> ExitCode {
    let (arguments, solvers) = (Arguments::parse(), &mut Solvers::new());
    let input = cli::input(
        &arguments.board,
        "Type a board with 0 for the blank, such as: 1 2 3/4 0 6/7 5 8",
    );
    cli::exit(match arguments.lines {
        true => arguments.answer_lines(input, solvers),
        false => SlidingBoard::read(input).and_then(|board| arguments.answer(&board, solvers)),
    })
}
