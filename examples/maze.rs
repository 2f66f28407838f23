//! A maze where turning costs more than walking, and the tiles on all its best paths.

mod cli;

use std::collections::HashSet;
use std::process::ExitCode;

use clap::Parser;
use cli::{Input, formats};
use state_space_search::{Dijkstra, Error, Result, SearchProblem, Weighted};

const SAMPLE: &str = "\
#############
#.....#....E#
#.###.#.###.#
#.#.........#
#.#.#.#.#.#.#
#...........#
#.#.#.###.#.#
#S..#.......#
#############";

/// Prints the least cost from S to E, starting to the east, or -1. Then it draws the maze with an O
/// on each tile of any best path.
#[derive(Parser)]
struct Arguments {
    /// A maze of #, ., S and E, or - for standard input [default: a sample]
    file: Option<std::path::PathBuf>,
    /// What a quarter turn costs; a step costs 1
    #[arg(long, value_name = "COST", default_value_t = 1000)]
    turn_cost: u64,
}

struct Maze {
    rows: Vec<Vec<char>>,
    turn_cost: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walker {
    row: isize,
    column: isize,
    /// The change of row and column in a step.
    heading: (isize, isize),
}

enum Action {
    Step,
    Turn,
}

impl Maze {
    fn tile(&self, row: isize, column: isize) -> char {
        *self.rows.get(row as usize).and_then(|row| row.get(column as usize)).unwrap_or(&'#')
    }

    fn tiles(&self) -> impl Iterator<Item = (isize, isize, char)> {
        (0..).zip(&self.rows).flat_map(|(row, tiles)| {
            (0..).zip(tiles).map(move |(column, &tile)| (row, column, tile))
        })
    }

    /// Every S, once the maze is found sound.
    fn starts(&self) -> Result<Vec<Walker>> {
        if let Some(missing) =
            ['S', 'E'].into_iter().find(|&mark| self.tiles().all(|tile| tile.2 != mark))
        {
            return Err(Error::invalid_input(format!("the maze has no {missing}")));
        }
        Ok(self
            .tiles()
            .filter(|tile| tile.2 == 'S')
            .map(|(row, column, _)| Walker { row, column, heading: (0, 1) })
            .collect())
    }
}

impl SearchProblem for Maze {
    type State = Walker;
    type Move = Action;

    fn successors(&self, &walker: &Walker, mut emit: impl FnMut(Action, Walker)) {
        let (down, right) = walker.heading;
        let (row, column) = (walker.row + down, walker.column + right);
        if self.tile(row, column) != '#' {
            emit(Action::Step, Walker { row, column, ..walker });
        }
        emit(Action::Turn, Walker { heading: (right, -down), ..walker });
        emit(Action::Turn, Walker { heading: (-right, down), ..walker });
    }

    fn is_goal(&self, walker: &Walker) -> bool {
        self.tile(walker.row, walker.column) == 'E'
    }
}

impl Weighted for Maze {
    type Cost = u64;

    fn cost(&self, _: &Walker, action: &Action, _: &Walker) -> u64 {
        match action {
            Action::Step => 1,
            Action::Turn => self.turn_cost,
        }
    }
}

fn run(Arguments { file, turn_cost }: Arguments) -> Result<()> {
    let picture = match file {
        None => formats::maze::parse(SAMPLE)?,
        Some(file) => {
            Input::file(&file, "Type a maze of #, ., S and E.")?.parse(1, formats::maze::parse)?
        }
    };
    if picture.has_lost_spaces {
        cli::note("warning: the spaces around the picture are left out; write . for floor there");
    }
    let maze = Maze { rows: picture.rows, turn_cost };
    let Some(best) = Dijkstra::new(&maze).all_paths(maze.starts()?)?.into_result()? else {
        cli::say(-1);
        return Ok(());
    };
    let used: HashSet<_> = best.states().map(|walker| (walker.row, walker.column)).collect();
    cli::say(best.cost());
    for (row, tiles) in (0..).zip(&maze.rows) {
        let mark = |(column, &tile)| {
            if used.contains(&(row, column)) && !"SE".contains(tile) { 'O' } else { tile }
        };
        cli::say((0..).zip(tiles).map(mark).collect::<String>());
    }
    let paths = best.count().map_or_else(|error| error.to_string(), |count| count.to_string());
    cli::say(format_args!("tiles on best paths: {}\nbest paths: {paths}", used.len()));
    Ok(())
}

fn main() -> ExitCode {
    cli::exit(run(Arguments::parse()))
}
