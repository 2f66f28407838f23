//! What the example programs share: input, output, limits and exit statuses.
#![allow(dead_code, reason = "each program uses its own part")]

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use state_space_search::{Error, ErrorKind, Limits, Result};

#[allow(unused_imports, reason = "some programs read nothing")]
pub use self::input::Input;

mod decode;
#[path = "../formats/mod.rs"]
pub mod formats;
mod input;
pub mod layers;
pub mod memory;
pub mod sliding;
pub mod solve;

/// Ends a program: 0 answered, 2 bad input, 3 stopped by a limit, and 1 for any other failure.
pub fn exit(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    note(format_args!("error: {error}"));
    ExitCode::from(match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::InvalidFile | ErrorKind::TooLarge => 2,
        ErrorKind::Stopped(_) | ErrorKind::OutOfMemory => 3,
        _ => 1,
    })
}

/// Prints a line of the answer. If nobody reads it any more, the program ends quietly.
pub fn say(line: impl Display) {
    if let Err(error) = writeln!(io::stdout(), "{line}") {
        let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
        if !is_closed {
            note(format_args!("error: could not write the answer: {error}"));
        }
        std::process::exit(i32::from(!is_closed));
    }
}

/// Prints a line on standard error.
pub fn note(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Calls `answer` for each question, which comes with the number of its line. If the question is bad or is stopped,
/// its answer is "error" or "stopped". The first bad one, or else a stop, sets the status.
pub fn answer_each<Q>(
    questions: impl Iterator<Item = (usize, Result<Q>)>,
    mut answer: impl FnMut(Q) -> Result<()>,
) -> Result<()> {
    let mut failure = None::<ErrorKind>;
    for (number, question) in questions {
        let Err(error) = question.and_then(&mut answer) else { continue };
        match error.kind() {
            ErrorKind::InvalidInput => failure = Some(error.kind()),
            ErrorKind::Stopped(_) => failure = failure.or(Some(error.kind())),
            _ => return Err(error),
        }
        say(if error.kind() == ErrorKind::InvalidInput { "error" } else { "stopped" });
        note(format_args!("line {number}: {}", error.to_string().trim_start_matches("line 1, ")));
    }
    failure.map_or(Ok(()), |kind| Err(Error::new(kind, "not every line was answered")))
}

/// Whether a person reads the notes, rather than a judge or a script.
pub fn is_watched() -> bool {
    io::stderr().is_terminal()
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum StrategyName {
    Hash,
    Bitset,
    Rank,
}

#[derive(clap::Args)]
pub struct LimitFlags {
    /// Stop after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop before the tables pass this size [default: nine tenths of the memory available, where that is known]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<u64>,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().map_err(|_| "this is not a number")?;
    Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string())
}

impl LimitFlags {
    /// Without a limit, a space that is too large would end with the process being killed.
    pub fn memory(&self) -> u64 {
        let default = || memory::available("/".as_ref()).map(|bytes| bytes / 10 * 9);
        self.memory_limit
            .map(|mib| mib.saturating_mul(1 << 20))
            .or_else(default)
            .unwrap_or(u64::MAX)
    }

    pub fn limits(&self) -> Limits {
        self.within(Duration::MAX)
    }

    /// The limits, with at most this much time.
    pub fn within(&self, time: Duration) -> Limits {
        Limits::new()
            .memory(self.memory())
            .time(self.time_limit.map_or(time, |limit| limit.min(time)))
    }
}

/// A bar on standard error, which shows only on a terminal.
pub fn progress_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {percent}% {elapsed}"),
        None => (ProgressBar::no_length(), "{msg} {human_pos} states {elapsed}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
