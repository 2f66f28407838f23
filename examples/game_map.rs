//! Shortest paths on a game map, with one searcher that is kept for all queries.

mod cli;
#[path = "models/game_map.rs"]
mod game_map;

use std::cell::RefCell;
use std::collections::HashSet;
use std::f64::consts::SQRT_2;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use game_map::{Cell, Map, Query, Step, octile};
use state_space_search::{AStar, Bitset, Error, FnProblem, Result};

/// Prints the length of a shortest path for each query of a Moving AI scenario file, or -1.
#[derive(Parser)]
struct Arguments {
    /// A .map file
    map: PathBuf,
    /// A .scen file of queries on that map
    scenarios: PathBuf,
    /// Answer only this query, counted from 1, and draw its path (*) and the cells explored (+)
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
}

fn read<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let parsed = cli::open(file).and_then(cli::long_text).and_then(|text| parse(&text));
    parsed.map_err(|error| Error::new(error.kind(), format!("{}: {error}", file.display())))
}

fn draw(map: &Map, query: Query, path: &[Cell], explored: &HashSet<Cell>) {
    let path: HashSet<&Cell> = path.iter().collect();
    let mark = |cell| match cell {
        _ if cell == query.start => 'S',
        _ if cell == query.goal => 'G',
        _ if path.contains(&cell) => '*',
        _ if explored.contains(&cell) => '+',
        _ if map.is_open(cell) => '.',
        _ => '@',
    };
    (0..map.height)
        .for_each(|y| cli::say((0..map.width).map(|x| mark((x, y))).collect::<String>()));
}

fn run(arguments: Arguments) -> Result<()> {
    let map = read(&arguments.map, Map::parse)?;
    let mut queries = read(&arguments.scenarios, |text| map.parse_queries(text))?;
    if let Some(number) = arguments.draw {
        let message =
            format!("there is no query {number}: they are numbered 1 to {}", queries.len());
        queries = vec![*queries.get(number.wrapping_sub(1)).ok_or(Error::invalid_input(message))?];
    }

    let walks =
        FnProblem::new(|&cell, go| map.steps(cell).for_each(|(step, to)| go(step, to)), |_| false)
            .weighted(|_, &step, _| if step == Step::Straight { 1.0 } else { SQRT_2 });
    let cells = Bitset::by(map.open.len() as u64, |&cell| map.number(cell) as u64);
    let mut searcher = AStar::new(walks).visited(cells);

    for query in queries {
        let explored = RefCell::new(HashSet::new());
        let is_goal = |&cell: &Cell| {
            if arguments.draw.is_some() {
                explored.borrow_mut().insert(cell);
            }
            cell == query.goal
        };
        let estimate = |&cell: &Cell| {
            let (straight, diagonal) = octile(cell, query.goal);
            f64::from(straight) + f64::from(diagonal) * SQRT_2
        };
        let path = searcher.solve_to(query.start, is_goal, estimate)?.into_result()?;
        cli::say(path.as_ref().map_or("-1".into(), |path| format!("{:.5}", path.cost())));
        if arguments.draw.is_some() {
            draw(&map, query, path.as_ref().map_or(&[], |path| path.states()), &explored.borrow());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
