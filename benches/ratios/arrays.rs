//! The loops on arrays that a contestant writes, as the yardstick. Both sides get the same model, start afresh in
//! each run, and return the path where the work has one.

use std::collections::VecDeque;
use std::hint::black_box;

use state_space_search::{Bfs, Bitset, Census, Dfs, Dijkstra, FnProblem};

use crate::models::game_map::{Cell, Map};
use crate::ordinary::four_ways;
use crate::race::{Race, Score};
use crate::{Random, found, moves};

const SIDE: i32 = 700;
const NONE: u32 = u32::MAX;

/// The states from the start to `goal`. The start is its own parent.
fn path_to<S>(goal: usize, parents: &[u32], state: impl Fn(usize) -> S) -> Vec<S> {
    let (mut path, mut at) = (vec![state(goal)], goal);
    while parents[at] as usize != at {
        at = parents[at] as usize;
        path.push(state(at));
    }
    path.reverse();
    path
}

fn cell_of(map: &Map, number: usize) -> Cell {
    (number as i32 % map.width, number as i32 / map.width)
}

/// Every other row is a wall, which is open at its right end and at its left end by turns.
fn corridor() -> Map {
    let is_open = |(x, y): Cell| y % 2 == 0 || x == if y % 4 == 1 { SIDE - 1 } else { 0 };
    let open = (0..SIDE * SIDE).map(|number| is_open((number % SIDE, number / SIDE))).collect();
    Map { width: SIDE, height: SIDE, open }
}

/// A fifth of the cells are rocks, but none near the start or the goal.
fn rocks() -> Map {
    let mut random = Random(1035);
    let is_near_corner =
        |number: i32| !(4..2 * SIDE - 6).contains(&(number % SIDE + number / SIDE));
    let open =
        (0..SIDE * SIDE).map(|number| random.below(5) > 0 || is_near_corner(number)).collect();
    Map { width: SIDE, height: SIDE, open }
}

fn open_cells(map: &Map) -> u64 {
    map.open.iter().filter(|&&is_open| is_open).count() as u64
}

fn breadth_first(work: &str, map: &Map, goal: Cell) -> Vec<Score> {
    let cells = Bitset::by(map.open.len() as u64, |&cell: &Cell| map.number(cell) as u64);
    let steps = |&cell: &Cell, go: &mut dyn FnMut((), Cell)| {
        for to in four_ways(map, cell) {
            go((), to);
        }
    };
    Race::new(work, open_cells(map))
        .entry("arrays", || {
            let (mut parents, mut queue) =
                (vec![NONE; map.open.len()], VecDeque::from([black_box((0, 0))]));
            parents[0] = 0;
            while let Some(cell) = queue.pop_front().filter(|&cell| cell != goal) {
                for to in four_ways(map, cell) {
                    if parents[map.number(to)] == NONE {
                        parents[map.number(to)] = map.number(cell) as u32;
                        queue.push_back(to);
                    }
                }
            }
            black_box(path_to(map.number(goal), &parents, |number| cell_of(map, number))).len()
                as u64
                - 1
        })
        .entry("`from_fn`", || {
            moves(Bfs::from_fn(steps, |&cell| cell == goal).visited(cells).solve(black_box((0, 0))))
        })
        .entry("`FnProblem`", || {
            moves(
                Bfs::new(FnProblem::new(steps, |&cell| cell == goal))
                    .visited(cells)
                    .solve(black_box((0, 0))),
            )
        })
        .run()
}

/// The answer is the number of layers.
fn census(work: &str, map: &Map) -> Vec<Score> {
    let cells = Bitset::by(map.open.len() as u64, |&cell: &Cell| map.number(cell) as u64);
    let steps = |&cell: &Cell, go: &mut dyn FnMut((), Cell)| {
        for to in four_ways(map, cell) {
            go((), to);
        }
    };
    let census = || Census::new(FnProblem::new(steps, |_| false));
    Race::new(work, open_cells(map))
        .entry("arrays", || {
            let (mut seen, mut counts) = (vec![false; map.open.len()], Vec::new());
            let (mut layer, mut next) = (vec![black_box((0, 0))], Vec::new());
            seen[0] = true;
            while !layer.is_empty() {
                counts.push(layer.len() as u64);
                for cell in layer.drain(..) {
                    for to in four_ways(map, cell) {
                        if !std::mem::replace(&mut seen[map.number(to)], true) {
                            next.push(to);
                        }
                    }
                }
                std::mem::swap(&mut layer, &mut next);
            }
            black_box(counts).len() as u64
        })
        .entry("bitset", || {
            census().visited(cells).run([black_box((0, 0))]).unwrap().counts().len() as u64
        })
        .entry("`with_inverse`", || {
            let cells = cells.with_inverse(|number| cell_of(map, number as usize));
            census().visited(cells).run([black_box((0, 0))]).unwrap().counts().len() as u64
        })
        .run()
}

/// Costs of 0 and 1, against a deque. `number` and `state` take states to the indices below `bound`, and back.
fn zero_one<S: Copy + PartialEq, I: Iterator<Item = (S, u32)>>(
    work: &str,
    (start, goal): (S, S),
    next: impl Fn(S) -> I + Copy,
    (bound, number, state): (usize, impl Fn(S) -> usize + Copy, impl Fn(usize) -> S + Copy),
) -> Vec<Score> {
    let search = || {
        let steps = move |&from: &S, go: &mut dyn FnMut(u32, S)| {
            for (to, cost) in next(from) {
                go(cost, to);
            }
        };
        let problem = FnProblem::new(steps, move |&at| at == goal).weighted(|_, &cost, _| cost);
        Dijkstra::new(problem)
            .visited(Bitset::by(bound as u64, move |&at: &S| number(at) as u64))
            .solve(black_box(start))
    };
    Race::new(work, search().unwrap().stats.stored)
        .entry("deque", || {
            let (mut costs, mut parents) = (vec![NONE; bound], vec![NONE; bound]);
            let mut deque = VecDeque::from([(black_box(start), 0)]);
            (costs[number(start)], parents[number(start)]) = (0, number(start) as u32);
            while let Some((from, g)) = deque.pop_front().filter(|&(from, _)| from != goal) {
                if g > costs[number(from)] {
                    continue;
                }
                for (to, cost) in next(from) {
                    if g + cost < costs[number(to)] {
                        (costs[number(to)], parents[number(to)]) = (g + cost, number(from) as u32);
                        if cost == 0 {
                            deque.push_front((to, g))
                        } else {
                            deque.push_back((to, g + 1))
                        }
                    }
                }
            }
            black_box(path_to(number(goal), &parents, state));
            costs[number(goal)].into()
        })
        .entry("`Dijkstra`", || found(search()).cost().into())
        .run()
}

/// The cell that a walk has reached on a 6x6 grid, and a bit for each cell that it has been to.
type Walk = (u8, u64);

#[inline(always)]
fn longer_walks((cell, visited): Walk, mut go: impl FnMut(Walk)) {
    let (x, y) = (cell % 6, cell / 6);
    let around = [
        (x < 5, cell + 1),
        (y < 5, cell + 6),
        (x > 0, cell.wrapping_sub(1)),
        (y > 0, cell.wrapping_sub(6)),
    ];
    for (is_inside, to) in around {
        if is_inside && visited >> to & 1 == 0 {
            go((to, visited | 1 << to));
        }
    }
}

fn count_walks(walk: Walk) -> u64 {
    let mut count = u64::from(walk.0 == 35);
    if count == 0 {
        longer_walks(walk, |longer| count += count_walks(longer));
    }
    count
}

fn walks() -> Vec<Score> {
    let problem = FnProblem::new(
        |&walk: &Walk, go| longer_walks(walk, |longer| go((), longer)),
        |walk| walk.0 == 35,
    );
    let search = || Dfs::new(&problem).backtracking();
    Race::new("self-avoiding walks across 6x6", 1)
        .entry("recursion", || count_walks(black_box((0, 1))))
        .entry("`solutions`", || {
            search().solutions([black_box((0, 1))]).map(|path| path.map(|_| 1).unwrap()).sum()
        })
        .run()
}

pub fn all() -> Vec<Score> {
    let (open, corridor) =
        (&Map { width: SIDE, height: SIDE, open: vec![true; (SIDE * SIDE) as usize] }, &corridor());
    let mut random = Random(1525);
    let tolls: &Vec<u32> = &open.open.iter().map(|_| random.below(2)).collect();
    let last = black_box(100_000u32);
    let jumps = move |at: u32| {
        [(2 * at, 0), (at.wrapping_sub(1), 1), (at + 1, 1)]
            .into_iter()
            .filter(move |&(to, _)| to <= last)
    };
    [
        breadth_first("BFS, open 700x700 grid", open, (SIDE - 1, SIDE - 1)),
        breadth_first("BFS, 700x700 grid with rocks", &rocks(), (SIDE - 1, SIDE - 1)),
        breadth_first("BFS, winding corridor", corridor, (0, SIDE - 1)),
        census("census, winding corridor", corridor),
        census("census, 700x700 grid", open),
        zero_one(
            "costs 0 and 1, 700x700 grid",
            ((0, 0), (SIDE - 1, SIDE - 1)),
            |cell| four_ways(open, cell).map(|to| (to, tolls[open.number(to)])),
            (open.open.len(), |cell| open.number(cell), |number| cell_of(open, number)),
        ),
        zero_one(
            "costs 0 and 1, Baekjoon 13549",
            (0, 87_381),
            jumps,
            (last as usize + 1, |at| at as usize, |at| at as u32),
        ),
        walks(),
    ]
    .concat()
}
