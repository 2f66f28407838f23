//! Solves a Sokoban level: a plain struct as the state, and a layout in place of any packing.

mod cli;
#[path = "models/sokoban.rs"]
mod model;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use cli::{Input, formats};
use model::{Level, Warehouse};
use state_space_search::bounds::Numbering;
use state_space_search::layout::compare_within;
use state_space_search::{
    Bfs, Bitset, Error, Path, PermutationRank, Result, SolvedGraph, StateGraph,
};

/// Prints the fewest steps that bring every box to a target, or -1.
#[derive(Parser)]
struct Arguments {
    /// Levels with # for a wall, @ for the player, $ for a box and . for a target; + and * are the player and a box
    /// on a target; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which level of a collection, counted from 1 [default: 1]
    #[arg(long, value_name = "N")]
    level: Option<usize>,
    /// How to store the states; plain uses no layout
    #[arg(long, default_value = "hash")]
    strategy: Strategy,
    /// Print the time and the memory of each strategy instead
    #[arg(long, conflicts_with_all = ["strategy", "path", "analyze"])]
    compare: bool,
    /// Also count the states that the level can come to and those that cannot be solved, and give the most steps that
    /// any of the others needs
    #[arg(long)]
    analyze: bool,
    /// Also print the steps: lurd for walking, and LURD for pushing
    #[arg(long)]
    path: bool,
    #[command(flatten)]
    limits: cli::LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strategy {
    Plain,
    Hash,
    Bitset,
    Rank,
}

/// It holds a collection of some 50,000 usual levels.
const MAX_MIB: u64 = 8;

/// The level of the collection in `text` that has this number, or else the first.
fn pick_level(text: &str, wanted: Option<usize>) -> Result<Level> {
    let (levels, number) = (formats::sokoban::levels(text), wanted.unwrap_or(1));
    let rows = levels.get(number.wrapping_sub(1)).ok_or_else(|| {
        Error::invalid_input(match levels.len() {
            0 => "the input has no level: its rows may have only #@+$*. and a space, - or _".into(),
            last => format!("there is no level {number}; the input has levels 1 to {last}"),
        })
    })?;
    if wanted.is_none() && levels.len() > 1 {
        cli::note(format_args!("note: this is level 1 of {}; --level picks another", levels.len()));
    }
    formats::sokoban::check(rows).and_then(|()| Level::new(rows))
}

fn run(arguments: Arguments) -> Result<()> {
    let input = Input::file(&arguments.file, "Type the rows of a level.")?;
    let level = &input.parse(MAX_MIB, |text| pick_level(text, arguments.level))?;
    let (layout, start, limits) = (level.layout(), level.start.clone(), arguments.limits.limits());
    if arguments.compare {
        return compare_within(level, layout, start, limits).map(cli::say);
    }
    if arguments.analyze {
        let graph = StateGraph::new(level).limits(limits);
        return match arguments.strategy {
            Strategy::Plain => analyze(graph.build([start])?, &arguments),
            Strategy::Hash => analyze(graph.layout(layout).build([start])?, &arguments),
            Strategy::Bitset => {
                analyze(graph.layout(layout).visited(Bitset).build([start])?, &arguments)
            }
            Strategy::Rank => {
                analyze(graph.layout(layout).visited(PermutationRank).build([start])?, &arguments)
            }
        };
    }
    let mut search = Bfs::new(level).limits(limits);
    let report = match arguments.strategy {
        Strategy::Plain => search.solve(start),
        Strategy::Hash => search.layout(layout).solve(start),
        Strategy::Bitset => search.layout(layout).visited(Bitset).solve(start),
        Strategy::Rank => search.layout(layout).visited(PermutationRank).solve(start),
    };
    say_solution(report?.into_result()?, &arguments);
    Ok(())
}

fn analyze(
    graph: SolvedGraph<&Level, impl Numbering<Warehouse>>,
    arguments: &Arguments,
) -> Result<()> {
    say_solution(graph.path(&graph.problem().start)?, arguments);
    let (states, solvable) = (graph.states().len() as u64, graph.counts());
    cli::say(format_args!("states {states}\ndead {}", states - solvable.iter().sum::<u64>()));
    cli::say(format_args!("hardest {}", solvable.len() as i64 - 1));
    Ok(())
}

fn say_solution(path: Option<Path<Warehouse, char>>, arguments: &Arguments) {
    match path {
        Some(path) if arguments.path => {
            cli::say(format_args!("{}\n{}", path.len(), String::from_iter(path.moves())))
        }
        Some(path) => cli::say(path.len()),
        None => cli::say(-1),
    }
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
