//! Ordinary code on both sides: closures, tuples and no hooks. Both libraries get the same model, as
//! a lazy iterator, so neither allocates a list of successors, and both read it in a `for` loop.

use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude as peer;
use state_space_search::{Bfs, Dijkstra, FnProblem, bfs, dijkstra};

use crate::models::game_map::{Cell, Map};
use crate::race::{Race, Score};
use crate::{Random, found, moves, owned};

/// About this many states are searched between two readings of the clock.
const STATES_A_ROUND: u64 = 20_000;

pub fn race<'a>(work: &str, states: u64) -> Race<'a> {
    Race::new(format!("{work} ({states} states)"), states)
        .repeats(STATES_A_ROUND.div_ceil(states) as u32)
}

/// The states that a search tests for being the goal.
fn count<S>(is_goal: impl Fn(&S) -> bool, search: impl FnOnce(&mut dyn FnMut(&S) -> bool)) -> u64 {
    let mut states = 0;
    search(&mut |state| {
        states += 1;
        is_goal(state)
    });
    states
}

pub fn by_moves<S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    work: &str,
    start: S,
    next: impl Fn(&S) -> I + Copy,
    is_goal: impl Fn(&S) -> bool + Copy,
) -> Vec<Score> {
    if !Race::is_wanted(work) {
        return Vec::new();
    }
    let states = count(is_goal, |is_goal| {
        _ = bfs(
            start.clone(),
            |s, go| {
                for s in next(s) {
                    go((), s);
                }
            },
            is_goal,
        )
    });
    race(work, states)
        .entry("pathfinding", || {
            peer::bfs(black_box(&start), next, is_goal).unwrap().len() as u64 - 1
        })
        .entry("closures", || {
            let path = bfs(
                black_box(start.clone()),
                |s, go| {
                    for s in next(s) {
                        go((), s);
                    }
                },
                is_goal,
            );
            path.unwrap().unwrap().len() as u64
        })
        .entry("builder", || {
            let problem = FnProblem::new(
                |s: &S, go| {
                    for s in next(s) {
                        go((), s);
                    }
                },
                is_goal,
            );
            moves(Bfs::new(problem).solve(black_box(start.clone())))
        })
        .run()
}

pub fn by_cost<S: Clone + Eq + Hash, I: Iterator<Item = (S, u32)>>(
    work: &str,
    start: S,
    next: impl Fn(&S) -> I + Copy,
    is_goal: impl Fn(&S) -> bool + Copy,
) -> Vec<Score> {
    if !Race::is_wanted(work) {
        return Vec::new();
    }
    let states = count(is_goal, |is_goal| {
        _ = dijkstra(
            start.clone(),
            |s, go| {
                for (s, cost) in next(s) {
                    go((), s, cost);
                }
            },
            is_goal,
        )
    });
    race(work, states)
        .entry("pathfinding", || peer::dijkstra(black_box(&start), next, is_goal).unwrap().1.into())
        .entry("closures", || {
            let path = dijkstra(
                black_box(start.clone()),
                |s, go| {
                    for (s, cost) in next(s) {
                        go((), s, cost);
                    }
                },
                is_goal,
            );
            path.unwrap().unwrap().cost().into()
        })
        .entry("builder", || {
            let problem = FnProblem::new(
                |s: &S, go| {
                    for (s, cost) in next(s) {
                        go(cost, s);
                    }
                },
                is_goal,
            );
            let mut search = Dijkstra::new(problem.weighted(|_, &cost, _| cost));
            found(search.solve(black_box(start.clone()))).cost().into()
        })
        .run()
}

pub fn four_ways(map: &Map, (x, y): Cell) -> impl Iterator<Item = Cell> {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(|&cell| map.is_open(cell))
}

/// From corner to corner of open squares, with no costs and with two ranges of them.
pub fn grids(sides: &[i32]) -> Vec<Score> {
    let mut scores = Vec::new();
    for &side in sides {
        let map = &Map { width: side, height: side, open: vec![true; (side * side) as usize] };
        let is_goal = |&cell: &Cell| cell == (side - 1, side - 1);
        scores.extend(by_moves(
            &format!("`bfs`, {side}x{side} grid"),
            (0, 0),
            |&cell| four_ways(map, cell),
            is_goal,
        ));
        for most in [9, 9000] {
            let mut random = Random(1525);
            let costs: &Vec<u32> = &map.open.iter().map(|_| random.below(most) + 1).collect();
            let next = |&cell: &Cell| four_ways(map, cell).map(|to| (to, costs[map.number(to)]));
            scores.extend(by_cost(
                &format!("`dijkstra`, {side}x{side} grid, costs to {most}"),
                (0, 0),
                next,
                is_goal,
            ));
        }
    }
    scores
}

/// A maze with one way between any two cells, dug depth first.
fn maze(rooms: i32) -> Map {
    let side = 2 * rooms + 1;
    let mut map = Map { width: side, height: side, open: vec![false; (side * side) as usize] };
    let (mut random, mut path) = (Random(1035), vec![(1, 1)]);
    map.open[side as usize + 1] = true;
    while let Some(&(x, y)) = path.last() {
        let is_undug = |&(x, y): &Cell| x.min(y) > 0 && x.max(y) < side && !map.is_open((x, y));
        let undug: Vec<Cell> =
            [(x + 2, y), (x, y + 2), (x - 2, y), (x, y - 2)].into_iter().filter(is_undug).collect();
        if undug.is_empty() {
            path.pop();
            continue;
        }
        let room = undug[random.below(undug.len() as u32) as usize];
        for cell in [room, ((x + room.0) / 2, (y + room.1) / 2)] {
            let number = map.number(cell);
            map.open[number] = true;
        }
        path.push(room);
    }
    map
}

/// Searches whose layers have only a few states.
pub fn thin() -> Vec<Score> {
    let mut scores = Vec::new();
    for rooms in [55, 150] {
        let map = &maze(rooms);
        let farthest = peer::bfs_reach((1, 1), |&cell| four_ways(map, cell)).last().unwrap();
        let work = format!("`bfs`, maze of {rooms}x{rooms} rooms");
        scores.extend(by_moves(
            &work,
            (1, 1),
            |&cell| four_ways(map, cell),
            |&cell| cell == farthest,
        ));
    }
    let (large, small) = black_box((40_001, 40_000));
    let pour = |&(a, b): &(i32, i32)| {
        let (into_b, into_a) = (a.min(small - b), b.min(large - a));
        [(large, b), (a, small), (0, b), (a, 0), (a - into_b, b + into_b), (a + into_a, b - into_a)]
            .into_iter()
    };
    scores.extend(by_moves("`bfs`, jugs 80,000 moves deep", (0, 0), pour, |&(a, _)| a == 20_000));
    scores
}

pub fn all() -> Vec<Score> {
    [grids(&[3, 10, 32, 100, 316]), thin(), owned::all()].concat()
}
