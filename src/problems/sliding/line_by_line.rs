//! A solution as a person would find it: one row or column after another.
//!
//! It takes milliseconds on any board, where a beam can fail to find any, and has two to three times
//! the fewest moves.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Slide, SlidingBoard};
use crate::problems::{Cell, Direction};
use crate::{AStar, Budget, Error, Path, Result};

/// A tile's step takes up to five moves, with those that bring the blank round it.
const MOVES_A_STEP: usize = 5;

/// The cells of the blank and of up to three tiles. The others are not told apart.
type Tracked = [u8; 4];

/// The board must be able to reach the goal. The limits on depth and states do not apply.
#[inline]
pub(super) fn line_by_line(
    start: &SlidingBoard,
    goal: &SlidingBoard,
    budget: &mut Budget,
) -> Result<Path<SlidingBoard, Slide, u32>> {
    let (shape, mut steps, mut board, mut fixed) = (goal.shape(), Vec::new(), *start, 0u128);
    for homes in groups(goal) {
        let mut tracked = [board.cell_of(0) as u8; 4];
        (1..)
            .zip(&homes)
            .for_each(|(at, &home)| tracked[at] = board.cell_of(goal.tiles()[home]) as u8);
        tracked[homes.len() + 1..].fill(u8::MAX);
        let slides = |tracked: &Tracked, go: &mut dyn FnMut(Direction, Tracked, usize)| {
            for side in Direction::ALL {
                let Some(from) =
                    shape.neighbour(tracked[0].into(), side).filter(|from| fixed >> from & 1 == 0)
                else {
                    continue;
                };
                let mut next =
                    tracked.map(|cell| if usize::from(cell) == from { tracked[0] } else { cell });
                next[0] = from as u8;
                go(side.opposite(), next, 1);
            }
        };
        // It overestimates, which makes these searches short.
        let estimate = |tracked: &Tracked| {
            let strays = || {
                tracked[1..]
                    .iter()
                    .map(|&cell| usize::from(cell))
                    .zip(&homes)
                    .filter(|&(cell, &home)| cell != home)
            };
            let approach = strays().map(|(cell, _)| shape.distance(cell, tracked[0].into())).min();
            approach.unwrap_or(0)
                + strays()
                    .map(|(cell, &home)| MOVES_A_STEP * shape.distance(cell, home))
                    .sum::<usize>()
        };
        let search =
            AStar::from_fn(slides, |tracked| estimate(tracked) == 0).heuristic_fn(estimate);
        let limits = budget.remaining().depth(u64::MAX).states(u64::MAX);
        let path = search.limits(limits).solve(tracked)?.into_result()?;
        let path = path.ok_or_else(|| Error::invalid_input("the board cannot reach the goal"))?;
        for (cells, &direction) in path.states().windows(2).zip(path.moves()) {
            let (to, from) = (cells[0][0], cells[1][0]);
            let slide = Slide { tile: board.tiles()[usize::from(from)], from, to, direction };
            board = board.swapped(from.into(), to.into());
            budget.reserve(&mut steps, 1)?;
            steps.push((slide, board));
        }
        homes.iter().for_each(|home| fixed |= 1 << home);
    }
    let moves = steps.len() as u32;
    Ok(Path::from_steps(*start, steps).with_cost(moves))
}

/// The goal's cells in the order they are filled. Lines come off the sides that lack the goal's blank,
/// until 2x2 cells are left. The last two tiles of a line can only go in together.
#[inline]
fn groups(goal: &SlidingBoard) -> Vec<Vec<usize>> {
    let (shape, blank, mut groups) = (goal.shape(), goal.cell_of(0), Vec::new());
    let cells = |rows: Range<usize>, columns: Range<usize>| -> Vec<usize> {
        rows.flat_map(|row| columns.clone().map(move |column| shape.number(Cell { row, column })))
            .collect()
    };
    let take_line = |lines: &mut Range<usize>, kept| {
        let line = if lines.start == kept { lines.next_back() } else { lines.next() }.unwrap_or(0);
        line..line + 1
    };
    let (mut rows, mut columns) = (0..shape.rows(), 0..shape.columns());
    while rows.len().max(columns.len()) > 2 {
        let line = match rows.len() >= columns.len() {
            true => cells(take_line(&mut rows, shape.cell(blank).row), columns.clone()),
            false => cells(rows.clone(), take_line(&mut columns, shape.cell(blank).column)),
        };
        let (singles, pair) = line.split_at(line.len().saturating_sub(2));
        groups.extend(singles.chunks(1).chain([pair]).map(Vec::from));
    }
    groups.push(cells(rows, columns).into_iter().filter(|&cell| cell != blank).collect());
    groups
}
