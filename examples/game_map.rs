//! Shortest paths on a game map, with one searcher that is kept for all queries.

mod cli;
#[path = "models/game_map.rs"]
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod game_map;

use std::cell::RefCell;
use std::collections::HashSet;
use std::f64::consts::SQRT_2;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use cli::Input;
use cli::formats::game_map::{LAND, Scenario, Terrain, WATER, queries};
use cli::formats::text::refuse;
use game_map::{Cell, Map, Step, octile};
use state_space_search::{AStar, Bitset, FnProblem, Result};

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

/// It holds a map of 8,000 cells a side, and those of the benchmarks have about 1,000.
const MAX_MIB: u64 = 64;

fn draw(terrain: &Terrain, query: &Scenario, path: &[Cell], explored: &HashSet<Cell>) {
    let path: HashSet<&Cell> = path.iter().collect();
    let mark = |cell, mark| match mark {
        _ if cell == query.start => 'S',
        _ if cell == query.goal => 'G',
        _ if path.contains(&cell) => '*',
        _ if explored.contains(&cell) => '+',
        _ if LAND.contains(&mark) => '.',
        WATER => '~',
        _ => '@',
    };
    for (y, row) in (0..).zip(terrain.marks.chunks(terrain.width as usize)) {
        cli::say(String::from_iter((0..).zip(row).map(|(x, &byte)| mark((x, y), byte))));
    }
}

fn run(arguments: Arguments) -> Result<()> {
    let terrain = Input::file(&arguments.map, "Type a map.")?.parse(MAX_MIB, Terrain::parse)?;
    let scenarios = Input::file(&arguments.scenarios, "Type the queries.")?;
    let (text, count) = scenarios.parse(MAX_MIB, |text| match queries(text).count() {
        0 => refuse("the file holds no queries"),
        count => Ok((text.to_owned(), count)),
    })?;
    let wanted = match arguments.draw {
        None => 0..count,
        Some(number) if (1..=count).contains(&number) => number - 1..number,
        Some(number) => {
            return refuse(format!("there is no query {number}: they are numbered 1 to {count}"));
        }
    };

    // No step leads from land to water or back, so they are two maps.
    let [land, water] = &[terrain.land(), terrain.water()].map(|open| Map {
        width: terrain.width,
        height: terrain.height,
        open,
    });
    let map_of = |cell| if land.is_open(cell) { land } else { water };
    let walks = FnProblem::new(
        |&cell, go| map_of(cell).steps(cell).for_each(|(step, to)| go(step, to)),
        |_| false,
    )
    .weighted(|_, &step, _| if step == Step::Straight { 1.0 } else { SQRT_2 });
    let cells = Bitset::by(land.open.len() as u64, |&cell| land.number(cell) as u64);
    let mut searcher = AStar::new(walks).visited(cells);

    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_ascii_lowercase();
    let mut named = HashSet::from([stem(&arguments.map)]);
    let lines = queries(&text).take(wanted.end).skip(wanted.start);
    cli::answer_each(lines.map(|(number, line)| (number, terrain.scenario(line))), |query| {
        if named.insert(stem(query.map.as_ref())) {
            cli::note(format_args!(
                "warning: the queries name the map {}, but are answered on {}",
                query.map,
                arguments.map.display()
            ));
        }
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
            draw(
                &terrain,
                &query,
                path.as_ref().map_or(&[], |path| path.states()),
                &explored.borrow(),
            );
        }
        Ok(())
    })
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
