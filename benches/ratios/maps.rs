//! A* on game maps, with eight ways to step and the octile estimate.

use std::f64::consts::SQRT_2;
use std::path::PathBuf;

use ordered_float::OrderedFloat;
use pathfinding::prelude as peer;
use state_space_search::{AStar, Bitset, FnProblem, astar};

use crate::formats::game_map::{Terrain, queries};
use crate::models::game_map::{Cell, Map, Query, Step, octile};
use crate::race::{Race, Score};
use crate::{Random, found};

/// Of a longer list, this many queries are taken, evenly spread, so that a round takes a second or so.
const QUERIES: usize = 200;

/// A square with `blocks` walls of up to `size` cells a side, and queries between joined cells.
fn drawn(side: i32, blocks: u32, size: u32) -> (Map, Vec<Query>) {
    let mut map = Map { width: side, height: side, open: vec![true; (side * side) as usize] };
    let mut random = Random(1525);
    for _ in 0..blocks {
        let [x, y] = [(); 2].map(|()| random.below(side as u32) as i32);
        let [right, bottom] = [x, y].map(|from| side.min(from + 1 + random.below(size) as i32));
        (y..bottom).for_each(|y| {
            map.open[(y * side + x) as usize..(y * side + right) as usize].fill(false)
        });
    }
    let region = |at| {
        peer::bfs_reach((at, at), |&cell| map.steps(cell).map(|step| step.1)).collect::<Vec<Cell>>()
    };
    let joined = (1..8).map(|eighth| region(side * eighth / 8)).max_by_key(Vec::len).unwrap();
    let mut cell = || joined[1 + random.below(joined.len() as u32 - 1) as usize];
    let queries = (0..QUERIES).map(|_| Query { start: cell(), goal: cell() }).collect();
    (map, queries)
}

/// Runs each map of `files` with the queries in the `.scen` file beside it, or else maps from a seed.
pub fn all(files: &[PathBuf]) -> Vec<Score> {
    if files.is_empty() {
        let kinds = [
            ("50x50, pillars", 50, 25, 4),
            ("256x256, blocks", 256, 120, 28),
            ("512x512, specks", 512, 27_000, 1),
        ];
        return kinds
            .map(|(name, side, blocks, size)| race(name, drawn(side, blocks, size)))
            .concat();
    }
    let given = |file: &PathBuf| {
        let read = |suffix| std::fs::read_to_string(format!("{}{suffix}", file.display())).unwrap();
        let terrain = Terrain::parse(&read("")).unwrap();
        let map = Map { width: terrain.width, height: terrain.height, open: terrain.land() };
        let query = |(_, line)| {
            terrain.scenario(line).map(|it| Query { start: it.start, goal: it.goal }).unwrap()
        };
        let all = Vec::from_iter(queries(&read(".scen")).map(query));
        let some = all.iter().step_by(all.len().div_ceil(QUERIES)).copied().collect();
        race(&file.file_stem().unwrap().to_string_lossy(), (map, some))
    };
    files.iter().flat_map(given).collect()
}

/// One race for a type of cost. It is a macro so that each side gets plain arithmetic on that type.
macro_rules! race {
    ($work:expr, $map:ident, $queries:ident, $cost:ty: $straight:expr, $diagonal:expr; $ordered:expr, $answer:expr) => {{
        let price = |step| if step == Step::Straight { $straight } else { $diagonal };
        let estimate = |cell: Cell, goal: Cell| {
            let (straight, diagonal) = octile(cell, goal);
            straight as $cost * $straight + diagonal as $cost * $diagonal
        };
        let walks = FnProblem::new(
            |&cell, go| {
                for (step, to) in $map.steps(cell) {
                    go(step, to);
                }
            },
            |_| false,
        );
        let cells = Bitset::by($map.open.len() as u64, |&cell| $map.number(cell) as u64);
        let mut searcher = AStar::new(walks.weighted(|_, &step, _| price(step))).visited(cells);
        let total =
            |solve: &mut dyn FnMut(Query) -> u64| $queries.iter().map(|&query| solve(query)).sum();
        Race::new($work, 1)
            .entry("pathfinding", || {
                total(&mut |Query { start, goal }| {
                    let next = |&cell: &Cell| {
                        $map.steps(cell).map(|(step, to)| (to, $ordered(price(step))))
                    };
                    let path = peer::astar(
                        &start,
                        next,
                        |&cell| $ordered(estimate(cell, goal)),
                        |&cell| cell == goal,
                    );
                    $answer(<$cost>::from(path.unwrap().1))
                })
            })
            .entry("closures", || {
                total(&mut |Query { start, goal }| {
                    let path = astar(
                        start,
                        |&cell, go| {
                            for (step, to) in $map.steps(cell) {
                                go((), to, price(step));
                            }
                        },
                        |&cell| estimate(cell, goal),
                        |&cell| cell == goal,
                    );
                    $answer(path.unwrap().unwrap().cost())
                })
            })
            .entry("kept searcher, bitset", || {
                total(&mut |Query { start, goal }| {
                    let report = searcher.solve_to(
                        start,
                        |&cell| cell == goal,
                        |&cell| estimate(cell, goal),
                    );
                    $answer(found(report).cost())
                })
            })
            .run()
    }};
}

fn race(name: &str, (map, queries): (Map, Vec<Query>)) -> Vec<Score> {
    let work = |costs| format!("`astar`, {name}, {costs} ({} queries)", queries.len());
    let whole =
        race!(work("`u32`"), map, queries, u32: 1000, 1414; std::convert::identity, u64::from);
    let thousandths = |cost: f64| (cost * 1000.0).round() as u64;
    [whole, race!(work("`f64`"), map, queries, f64: 1.0, SQRT_2; OrderedFloat, thousandths)]
        .concat()
}
