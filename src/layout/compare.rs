//! Running one problem under each strategy.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;
use core::time::Duration;
use std::time::Instant;

use super::Layout;
use crate::control::{Error, ErrorKind, Limits, Report, Result, Stats};
use crate::problem::SearchProblem;
use crate::search::Bfs;
use crate::visited::{Bitset, PermutationRank};

/// A search that takes less than this is run again, up to [`MAX_RUNS`] times, and its best time counts.
const ENOUGH_TIME: Duration = Duration::from_millis(200);
const MAX_RUNS: usize = 9;

/// Finds a shortest path from `start` with no layout, and with `layout` under each strategy. Each search may take 2 GiB.
///
/// Build with `--release`, since other times mean little. A problem with no goal is searched whole.
///
/// # Errors
///
/// Those of [a search with a layout](super::WithLayout#how-it-fails). It is also an error if the layout changes the
/// answer. A strategy that cannot hold the states is no error, but a row with its reason.
///
/// ```
/// use state_space_search::layout::{arrangement, compare};
/// use state_space_search::FnProblem;
///
/// let pancakes = FnProblem::new(
///     |stack: &Vec<u8>, go| for top in 2..=5 {
///         let mut next = stack.clone();
///         next[..top].reverse();
///         go(top, next);
///     },
///     |stack| stack.is_sorted(),
/// );
/// let table = compare(&pancakes, arrangement(0..5), vec![4, 2, 0, 3, 1])?;
/// println!("{table}");
/// assert!(table.rows().iter().all(|row| row.moves == Ok(Some(5))));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn compare<P: SearchProblem<State: Eq + Hash>>(
    problem: P,
    layout: impl Layout<P::State>,
    start: P::State,
) -> Result<Comparison> {
    compare_within(problem, layout, start, Limits::new().memory(2 << 30))
}

/// Does what [`compare`] does, with these limits for each search.
///
/// # Errors
///
/// Those of `compare`.
pub fn compare_within<P: SearchProblem<State: Eq + Hash>>(
    problem: P,
    layout: impl Layout<P::State>,
    start: P::State,
    limits: Limits,
) -> Result<Comparison> {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(Error::invalid_input("this target has no clock to compare the strategies by"));
    }
    let search = |limits: &Limits| Bfs::new(&problem).limits(limits.clone());
    let laid_out = || search(&limits).layout(&layout);
    // These come first, so that a fault of the layout shows before the slowest search.
    let hash = measure("hash", || laid_out().solve(start.clone()))?;
    let bitset = measure("bitset", || laid_out().visited(Bitset).solve(start.clone()))?;
    let rank = measure("rank", || laid_out().visited(PermutationRank).solve(start.clone()))?;
    // Only a search with a memory limit counts what its states own, and that takes time. So it is timed without.
    let counting = Limits { memory: limits.memory.or(Some(u64::MAX / 2)), ..limits.clone() };
    let mut plain = measure("plain", || search(&counting).solve(start.clone()))?;
    if plain.moves.is_ok() && core::mem::needs_drop::<P::State>() {
        plain.time = measure("plain", || {
            search(&Limits { memory: None, ..limits.clone() }).solve(start.clone())
        })?
        .time;
    }
    let differs = |row: &Row| plain.moves.is_ok() && row.moves.is_ok() && row.moves != plain.moves;
    if [&hash, &bitset, &rank].into_iter().any(differs) {
        return Err(Error::invalid_problem(
            "the layout changes the answer, so it counts states as one that are not alike; `Checker::layout` names them",
        ));
    }
    Ok(Comparison { rows: [plain, hash, bitset, rank].into() })
}

fn measure<S, M>(
    strategy: &'static str,
    mut search: impl FnMut() -> Result<Report<crate::Path<S, M>>>,
) -> Result<Row> {
    let mut row = Row { strategy, moves: Ok(None), time: Duration::MAX, stats: Stats::default() };
    let first = Instant::now();
    for _ in 0..MAX_RUNS {
        let (began, report) = (Instant::now(), search());
        row.time = row.time.min(began.elapsed());
        row.moves = match report {
            Ok(report) => {
                row.stats = report.stats;
                report.into_result().map(|path| path.map(|path| path.len())).map_err(Error::from)
            }
            Err(error) if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::OutOfMemory) => {
                Err(error)
            }
            Err(error) => return Err(error),
        };
        if row.moves.is_err() || first.elapsed() > ENOUGH_TIME {
            break;
        }
    }
    Ok(row)
}

/// The result of [`compare`]. It prints as a table.
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    rows: Vec<Row>,
}

/// How one strategy did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// `plain` for no layout, or else `hash`, `bitset` or `rank`.
    pub strategy: &'static str,
    /// The length of a shortest path, `None` if there is none, or why the search did not end.
    pub moves: Result<Option<usize>>,
    /// The best time of its runs.
    pub time: Duration,
    /// Its states and its memory. With no layout, what the states own is [estimated](crate::Limits::memory).
    pub stats: Stats,
}

impl Comparison {
    /// The row with no layout, and those of `Hashed`, `Bitset` and `PermutationRank`.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

impl fmt::Display for Comparison {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "strategy  moves       states    time (ms)  memory (KiB)")?;
        for Row { strategy, moves, time, stats } in &self.rows {
            write!(f, "\n{strategy:<8} ")?;
            match moves {
                Ok(moves) => {
                    let moves = moves.map_or("none".to_string(), |moves| moves.to_string());
                    let (milliseconds, kib) =
                        (time.as_secs_f64() * 1e3, stats.peak_bytes.div_ceil(1024));
                    write!(f, "{moves:>6} {:>12} {milliseconds:>12.3} {kib:>13}", stats.stored)?;
                }
                Err(reason) => write!(f, " {reason}")?,
            }
        }
        Ok(())
    }
}
