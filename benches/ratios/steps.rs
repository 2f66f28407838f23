//! How long the steps of a stepped search take.

use std::time::{Duration, Instant};

use state_space_search::{Bfs, Bitset, Dijkstra, Emit, FnProblem, Hashed, Result};

use crate::models::game_map::{Cell, Map};
use crate::ordinary::four_ways;

const QUOTA: u64 = 1000;

/// The times of the steps of a run, of which `step` tells whether it goes on.
fn timed(mut step: impl FnMut() -> Result<bool>) -> Vec<Duration> {
    let (mut times, mut is_pending) = (Vec::new(), true);
    while is_pending {
        let began = Instant::now();
        is_pending = step().unwrap();
        times.push(began.elapsed());
    }
    times
}

/// Each step's time is its least in five runs, which leaves out the machine's own pauses.
fn print(search: &str, states: i32, run: impl Fn() -> Vec<Duration>) {
    let least =
        |a: Vec<Duration>, b: Vec<Duration>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let mut times: Vec<_> = (0..5).map(|_| run()).reduce(least).unwrap();
    times.sort_unstable();
    println!(
        "| {search} | {states} | {:.0?} | {:.1?} |",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

pub fn print_all() {
    println!("\n| Search | States | Median step | Longest step |\n|---|--:|--:|--:|");
    for side in [316, 1000] {
        let map = &Map { width: side, height: side, open: vec![true; (side * side) as usize] };
        let grid = &FnProblem::new(
            |&cell: &Cell, go| go.each(four_ways(map, cell)),
            |&cell| cell == (side - 1, side - 1),
        )
        .weighted(|_, (), &(x, y)| (x * 7 + y * 13) as u32 % 9 + 1);
        let cells = Bitset::by((side * side) as u64, |&cell: &Cell| map.number(cell) as u64);
        macro_rules! row {
            ($name:literal, $search:expr) => {
                print($name, side * side, || {
                    let mut run = $search.begin([(0, 0)]).unwrap();
                    timed(|| Ok(run.step(QUOTA)?.is_pending()))
                })
            };
        }
        row!("`Bfs`, `Hashed`", Bfs::new(grid).visited(Hashed));
        row!("`Bfs`, `Bitset::by`", Bfs::new(grid).visited(cells));
        row!("`Dijkstra`, `Hashed`", Dijkstra::new(grid).visited(Hashed));
        row!("`Dijkstra`, `Bitset::by`", Dijkstra::new(grid).visited(cells));
    }
}
