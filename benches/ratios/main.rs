//! Our speed and memory against `pathfinding`, run by turns, as one Markdown table.

mod arrays;
mod beam;
mod bfs;
mod census;
mod chart;
mod deadlines;
#[path = "../../examples/formats/mod.rs"]
mod formats;
mod graphs;
mod layouts;
mod maps;
#[path = "../../examples/models/mod.rs"]
mod models;
mod optimal;
mod ordinary;
mod owned;
#[path = "../peers/mod.rs"]
mod peers;
mod race;
mod scores;
mod steps;
mod traversals;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use optimal::Boards;
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
use state_space_search::{Path, Report, Result};

#[derive(Parser)]
struct Arguments {
    /// The parts to run
    #[arg(default_values = ["ordinary", "maps", "traversals"])]
    parts: Vec<Part>,
    /// Draw the `deadlines` part, or else `ordinary` and `large`, to this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Take the boards of `costs`, `fifteen` or `deadlines` from this file, one at the end of each line
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    /// Take this Moving AI map, with FILE.scen for its queries, and not maps from a seed
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    #[command(flatten)]
    settings: race::Settings,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Ordinary,
    Large,
    Maps,
    Traversals,
    Arrays,
    Layouts,
    Scores,
    Graphs,
    Bfs,
    Overheads,
    Census,
    Threads,
    Costs,
    Fifteen,
    Steps,
    Beam,
    Deadlines,
}

/// A linear congruential generator, so that every run has the same work.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as u32 % bound
    }
}

fn sliding_puzzle(shape: &str) -> SlidingPuzzle {
    SlidingPuzzle::new(&SlidingBoard::solved(shape.parse().unwrap()).unwrap()).unwrap()
}

/// The boards of a file whose lines end in this many tiles.
fn boards_in(file: &std::path::Path, cells: usize) -> Vec<SlidingBoard> {
    let board = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        words[words.len().saturating_sub(cells)..].join(" ").parse().unwrap()
    };
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(board).collect()
}

fn found<T, U>(report: Result<Report<T, U>>) -> T {
    report.unwrap().into_result().unwrap().expect("every benchmark has a solution")
}

fn moves<S, M, C, U>(report: Result<Report<Path<S, M, C>, U>>) -> u64 {
    found(report).len() as u64
}

fn main() -> std::io::Result<()> {
    let arguments = Arguments::parse();
    // Cargo starts this in `benches`, but the files are named from the project's root.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let boards = std::cell::LazyCell::new(|| Boards::new(arguments.boards.as_deref()));
    // `cargo test --all-targets` runs this too, in a build whose times mean nothing.
    if !arguments.bench {
        return Ok(());
    }
    race::begin(arguments.settings);
    let (mut all, mut drawn) = (Vec::new(), None);
    for &part in &arguments.parts {
        all.extend(match part {
            Part::Ordinary => ordinary::all(),
            Part::Large => ordinary::grids(&[1000, 3162]),
            Part::Maps => maps::all(&arguments.map),
            Part::Traversals => traversals::all(),
            Part::Arrays => arrays::all(),
            Part::Layouts => layouts::all(),
            Part::Scores => scores::all(),
            Part::Graphs => graphs::all(),
            Part::Bfs => bfs::headline(),
            Part::Overheads => bfs::overheads(),
            Part::Census => census::one_thread(),
            Part::Threads => census::threads(),
            Part::Costs => optimal::stored(&boards),
            Part::Fifteen => optimal::fifteen(&boards),
            Part::Beam => beam::all(),
            Part::Deadlines => {
                drawn = Some(deadlines::run(arguments.boards.as_deref()));
                continue;
            }
            Part::Steps => {
                steps::print_all();
                continue;
            }
        });
    }
    arguments
        .chart
        .map_or(Ok(()), |file| std::fs::write(file, drawn.unwrap_or_else(|| chart::draw(&all))))
}
