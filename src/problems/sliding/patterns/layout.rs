//! Which tiles go together, and which mirror image gives a second estimate.

use alloc::vec::Vec;

use crate::problems::sliding::SlidingBoard;
use crate::problems::{Cell, Shape};

/// The goal cells of each group, as masks.
///
/// Neighbouring tiles hinder each other most, so groups should be compact. They are cut from a walk
/// that snakes through strips of the board. Small groups start at the blank, which leaves the short
/// last group far from it and halves the search; large ones start opposite, which on 4x4 gives two
/// whole halves.
#[inline]
pub fn groups(goal: &SlidingBoard, size: usize) -> Vec<u32> {
    let (shape, blank) = (goal.shape(), goal.cell_of(0));
    let Cell { row: blank_row, column: blank_column } = shape.cell(blank);
    let in_turn = |step: usize, blank: usize, len: usize| {
        if (blank * 2 < len) == (size > 6) { len - 1 - step } else { step }
    };
    let (height, mut walk) = (if size == 5 || size == 6 { 3 } else { 2 }, Vec::new());
    for (strip, first) in (0..shape.rows()).step_by(height).enumerate() {
        for step in 0..shape.columns() {
            let step = if strip % 2 == 0 { step } else { shape.columns() - 1 - step };
            let column = in_turn(step, blank_column, shape.columns());
            let rows = (first..shape.rows().min(first + height))
                .map(|step| in_turn(step, blank_row, shape.rows()));
            walk.extend(
                rows.map(|row| shape.number(Cell { row, column })).filter(|&cell| cell != blank),
            );
        }
    }
    walk.chunks(size).map(|cells| cells.iter().map(|cell| 1 << cell).sum()).collect()
}

/// Pictures of more ways to split a 5x5 board whose blank belongs at the top left, a letter for each group.
/// Among ten compact ones, these add most to [`groups`]: on Korf's 50 boards, all ten together spare only another
/// tenth of the visits.
const MORE_PARTITIONS: [&[u8; 29]; 3] = [
    b".aabb/aaabb/ccabb/ccddd/ccddd",
    b".dddc/dddcc/aabbc/aabbc/aabbc",
    b".cddd/ccddd/cbbaa/cbbaa/cbbaa",
];

/// Further partitions into groups of six, as masks. Only 5x5 has any. Each picture is flipped so that its blank is in
/// the corner nearest to the goal's blank, and that corner then joins the group that the goal's blank lies in.
#[inline]
pub fn more_partitions(goal: &SlidingBoard) -> impl Iterator<Item = Vec<u32>> {
    let (shape, blank) = (goal.shape(), goal.cell_of(0));
    let flipped = |place: usize, blank: usize| if blank > 2 { 4 - place } else { place };
    let letter = move |picture: &[u8; 29], cell: usize| {
        picture[flipped(cell / 5, blank / 5) * 6 + flipped(cell % 5, blank % 5)]
    };
    MORE_PARTITIONS.into_iter().filter(move |_| shape == Shape::square(5)).map(move |picture| {
        let group_of = |cell| match letter(picture, cell) {
            b'.' => letter(picture, blank),
            group => group,
        };
        let cells = |group| (0..25).filter(move |&cell| cell != blank && group_of(cell) == group);
        (b'a'..=b'd').map(|group| cells(group).map(|cell| 1 << cell).sum()).collect()
    })
}

/// A mirror image of the board, cell by cell, that leaves the goal's blank where it is. A position
/// and its image, with the tiles renamed to match, are equally far from the goal.
pub fn reflection(goal: &SlidingBoard) -> Option<[u8; 32]> {
    let (shape, blank) = (goal.shape(), goal.cell_of(0));
    let mirrors: [fn(Shape, Cell) -> Cell; 4] = [
        |_, cell| Cell { row: cell.column, column: cell.row },
        |shape, cell| Cell {
            row: shape.rows() - 1 - cell.column,
            column: shape.columns() - 1 - cell.row,
        },
        |shape, cell| Cell { column: shape.columns() - 1 - cell.column, ..cell },
        |shape, cell| Cell { row: shape.rows() - 1 - cell.row, ..cell },
    ];
    let image = |mirror: &fn(Shape, Cell) -> Cell| {
        core::array::from_fn(|cell| {
            shape.number(mirror(shape, shape.cell(cell % shape.cells()))) as u8
        })
    };
    let diagonals = if shape.rows() == shape.columns() { 0 } else { 2 };
    mirrors[diagonals..]
        .iter()
        .map(image)
        .find(|image: &[u8; 32]| usize::from(image[blank]) == blank)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_partition_has_every_tile_once_wherever_the_blank_belongs() {
        for blank in 0..25 {
            let goal =
                SlidingBoard::from_fn(Shape::square(5), |cell| ((cell + 25 - blank) % 25) as u8);
            assert_eq!(more_partitions(&goal).count(), 3);
            for groups in more_partitions(&goal).chain([groups(&goal, 6)]) {
                assert!(groups.iter().all(|group| group.count_ones() == 6));
                assert_eq!(groups.iter().fold(1 << blank, |all, group| all | group), (1 << 25) - 1);
            }
        }
    }
}
