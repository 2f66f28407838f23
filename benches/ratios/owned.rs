//! Ordinary code whose states own a `Vec`.

use crate::models::game_map::Cell;
use crate::ordinary::{by_cost, by_moves};
use crate::race::Score;

fn pancakes() -> Vec<Score> {
    let flips = |stack: &Vec<u8>| {
        // The peer's iterator may not borrow its parent, so both sides copy it to the stack.
        let stack: [u8; 7] = stack[..].try_into().unwrap();
        (2..=7).map(move |top| {
            let mut next = stack.to_vec();
            next[..top].reverse();
            next
        })
    };
    by_moves("`bfs`, 7 pancakes", vec![0, 2, 6, 4, 1, 5, 3], flips, |stack| stack.is_sorted())
}

/// The player, and the boxes in sorted order.
type Warehouse = (Cell, Vec<Cell>);

fn sokoban() -> Vec<Score> {
    const LEVEL: [&[u8; 8]; 7] =
        [b"########", b"#  #   #", b"# $  $ #", b"#  ##. #", b"# .@$  #", b"#  .   #", b"########"];
    let cells = |mark| {
        let all = (0..8).flat_map(|x| (0..7).map(move |y| (x, y)));
        all.filter(|&(x, y): &Cell| LEVEL[y as usize][x as usize] == mark).collect::<Vec<_>>()
    };
    let is_wall = |(x, y): Cell| LEVEL[y as usize][x as usize] == b'#';
    let moves = |&((x, y), ref boxes): &Warehouse| {
        let boxes: [Cell; 3] = boxes[..].try_into().unwrap();
        [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(move |(dx, dy)| {
            let (to, beyond) = ((x + dx, y + dy), (x + 2 * dx, y + 2 * dy));
            let pushed = boxes.iter().position(|&cell| cell == to);
            if is_wall(to) || pushed.is_some() && (is_wall(beyond) || boxes.contains(&beyond)) {
                return None;
            }
            let mut boxes = boxes.to_vec();
            if let Some(pushed) = pushed {
                boxes[pushed] = beyond;
                boxes.sort_unstable();
            }
            Some((to, boxes))
        })
    };
    let targets = cells(b'.');
    by_moves("`bfs`, Sokoban", (cells(b'@')[0], cells(b'$')), moves, |state| state.1 == targets)
}

/// Advent of Code 2021, day 23: a hall of 11 cells, and then four rooms of 2, each door first.
fn amphipods() -> Vec<Score> {
    const STOPS: [usize; 7] = [0, 1, 3, 5, 7, 9, 10];
    let moves = |burrow: &Vec<u8>| {
        let cells: [u8; 19] = burrow[..].try_into().unwrap();
        (0..4).flat_map(|room| STOPS.map(|stop| (room, stop))).filter_map(move |(room, stop)| {
            let (door, first, own) = (2 + 2 * room, 11 + 2 * room, b'A' + room as u8);
            let places = &cells[first..first + 2];
            let (from, to) = if places.iter().all(|&cell| cell == own || cell == b'.') {
                (
                    Some(stop).filter(|_| cells[stop] == own)?,
                    first + places.iter().rposition(|&cell| cell == b'.')?,
                )
            } else {
                (first + places.iter().position(|&cell| cell != b'.')?, stop)
            };
            if (stop.min(door)..=stop.max(door)).any(|at| at != from && cells[at] != b'.') {
                return None;
            }
            let steps = stop.abs_diff(door) + from.max(to) - first + 1;
            let mut next = cells.to_vec();
            next.swap(from, to);
            Some((next, steps as u32 * 10u32.pow(u32::from(cells[from] - b'A'))))
        })
    };
    by_cost("`dijkstra`, amphipods", b"...........BACDBCDA".to_vec(), moves, |burrow| {
        burrow.ends_with(b"AABBCCDD")
    })
}

pub fn all() -> Vec<Score> {
    [sokoban(), amphipods(), pancakes()].concat()
}
