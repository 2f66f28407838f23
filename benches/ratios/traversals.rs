//! Reach, depth-first search and path counts, in ordinary code on open grids.

use std::hint::black_box;

use pathfinding::prelude as peer;
use state_space_search::{Emit, bfs_reach, count_paths, dfs, dijkstra_reach};

use crate::Random;
use crate::models::game_map::{Cell, Map};
use crate::ordinary::{four_ways, race};
use crate::race::Score;

pub fn all() -> Vec<Score> {
    [10, 32, 100, 316, 1000].into_iter().flat_map(on_grid).collect()
}

fn on_grid(side: i32) -> Vec<Score> {
    let (cells, mut random) = ((side * side) as u64, Random(1525));
    let map = &Map { width: side, height: side, open: vec![true; cells as usize] };
    let costs: &Vec<u32> = &map.open.iter().map(|_| random.below(9) + 1).collect();
    let race = |function: &str| race(&format!("{function}, {side}x{side} grid"), cells);
    let (start, column) = (|| black_box((0, 0)), |(x, _): Cell| x as u64);

    let next = |&cell: &Cell| four_ways(map, cell);
    let by_moves = race("`bfs_reach`")
        .entry("pathfinding", || peer::bfs_reach(start(), next).map(column).sum())
        .entry("closures", || {
            bfs_reach(start(), |cell, go| go.each(next(cell)))
                .map(|item| column(item.unwrap().0))
                .sum()
        });

    let priced = |cell: &Cell| next(cell).map(|to| (to, costs[map.number(to)]));
    let by_cost = race("`dijkstra_reach`")
        .entry("pathfinding", || {
            peer::dijkstra_reach(&start(), priced).map(|item| u64::from(item.total_cost)).sum()
        })
        .entry("closures", || {
            let reach = dijkstra_reach(start(), |cell, go| go.each(priced(cell)));
            reach.map(|item| u64::from(item.unwrap().1)).sum()
        });

    // The search winds through every cell before it comes to the one below the start.
    let is_last = |&cell: &Cell| cell == (0, 1);
    let winding = |&(x, y): &Cell| {
        [(x + 1, y), (x, y + 1), (x, y - 1), (x - 1, y)].into_iter().filter(|&to| map.is_open(to))
    };
    let depth_first = race("`dfs`")
        .entry("pathfinding", || peer::dfs(start(), winding, is_last).unwrap().len() as u64 - 1)
        .entry("closures", || {
            dfs(start(), |cell, go| go.each(winding(cell)), is_last).unwrap().unwrap().len() as u64
        });

    let exhaustive = race("`dfs` with no goal")
        .entry("pathfinding", || peer::dfs(start(), next, |&cell| cell.0 < 0).is_none().into())
        .entry("closures", || {
            dfs(start(), |cell, go| go.each(next(cell)), |&cell| cell.0 < 0)
                .unwrap()
                .is_none()
                .into()
        });

    // The goal is near the start, so that the count fits the peer's `usize`. All cells are searched.
    let is_goal = |&cell: &Cell| cell == (8, 8);
    let onward =
        |&(x, y): &Cell| [(x + 1, y), (x, y + 1)].into_iter().filter(|&to| map.is_open(to));
    let counted = race("`count_paths`")
        .entry("pathfinding", || peer::count_paths(start(), onward, is_goal) as u64)
        .entry("closures", || {
            count_paths(start(), |cell, go| go.each(onward(cell)), is_goal).unwrap() as u64
        });

    [by_moves.run(), by_cost.run(), depth_first.run(), exhaustive.run(), counted.run()].concat()
}
