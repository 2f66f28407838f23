//! A saved table is refused if the moves have changed under its name.

use std::path::Path;

use proptest::prelude::*;
use state_space_search::visited::{AnyIndexed, Indexed, Indexer};
use state_space_search::*;

use crate::support::boxed::Boxed;
use crate::support::seeded;

/// A square room whose goal is cell 0, with walls between some pairs of cells.
fn room(side: u64, walls: &[[u64; 2]]) -> Boxed<'_> {
    let steps = move |&cell: &u64, go: &mut dyn FnMut(u64, u64)| {
        let (x, y) = (cell % side, cell / side);
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let cells = around.into_iter().filter(|&(x, y)| x.max(y) < side).map(|(x, y)| y * side + x);
        cells.filter(|&to| !walls.contains(&[cell.min(to), cell.max(to)])).for_each(|to| go(0, to));
    };
    Boxed::new(steps, |&cell| cell == 0).reversible_to([0])
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Plain,
    WithInverse,
    Compact,
}

struct Cells(u64, Kind);

impl Indexer<u64> for Cells {
    fn bound(&self) -> u64 {
        self.0 * self.0
    }

    fn index(&self, &cell: &u64) -> u64 {
        cell
    }

    fn unindex(&self, index: u64) -> Option<u64> {
        (!matches!(self.1, Kind::Plain)).then_some(index)
    }
}

fn distances<'a>(
    room: &'a Boxed<'a>,
    side: u64,
    kind: Kind,
) -> Distances<&'a Boxed<'a>, AnyIndexed<u64>> {
    let distances = Distances::new(room).visited(Indexed::new(Cells(side, kind)).erased());
    if let Kind::Compact = kind { distances.compact() } else { distances }
}

fn is_refused(room: &Boxed<'_>, side: u64, kind: Kind, file: &Path) -> bool {
    let error = distances(room, side, kind).load_or_build(file).err();
    error.inspect(|error| assert_eq!(error.kind(), ErrorKind::InvalidFile, "{error}")).is_some()
}

#[test]
fn two_walls_that_seal_a_far_corner_are_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, sealed) = (folder.path().join("room"), room(40, &[[1598, 1599], [1559, 1599]]));
    assert!(!is_refused(&room(40, &[]), 40, Kind::Plain, &file));
    assert!(is_refused(&sealed, 40, Kind::Plain, &file));
    let trusted = distances(&sealed, 40, Kind::Plain).trust_identity().load(&file).unwrap();
    assert_eq!(trusted.distance(&1599), Ok(Some(78)));
}

proptest! {
    #![proptest_config(seeded())]

    /// Walls come and go. The oracle is a table that is built anew.
    #[test]
    fn a_table_that_loads_is_right(
        walls in prop::collection::vec((0..49u64, prop_oneof![Just(1), Just(7)]), 1..30),
        changed in 1..3usize,
        kind in prop::sample::select(&[Kind::Plain, Kind::WithInverse, Kind::Compact][..]),
    ) {
        let walls: Vec<_> = walls.into_iter().map(|(cell, offset)| [cell, cell + offset]).collect();
        let rooms = [room(7, &walls), room(7, &walls[changed.min(walls.len())..])];
        for [before, after] in [[&rooms[0], &rooms[1]], [&rooms[1], &rooms[0]]] {
            let folder = tempfile::tempdir()?;
            let file = folder.path().join("room");
            let [old, new] = [before, after].map(|room| distances(room, 7, kind).build().unwrap());
            old.save(&file)?;
            prop_assert!(!is_refused(before, 7, kind, &file));
            let has_changed = (0..49).any(|cell| old.distance(&cell) != new.distance(&cell));
            prop_assert!(!has_changed || is_refused(after, 7, kind, &file));
        }
    }
}

/// A wall across the room, far from the goal, changes the distances of a hundredth of two million cells.
#[cfg(not(debug_assertions))]
#[test]
fn a_large_table_is_checked_at_all_depths() {
    const SIDE: u64 = 1500;
    let walls: Vec<_> = (1400..SIDE)
        .map(|x| [1400 * SIDE + x, 1401 * SIDE + x])
        .chain((1401..1450).map(|y| [y * SIDE + 1399, y * SIDE + 1400]))
        .collect();
    for kind in [Kind::Plain, Kind::WithInverse, Kind::Compact] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("room");
        assert_eq!(
            [(); 2].map(|()| is_refused(&room(SIDE, &[]), SIDE, kind, &file)),
            [false; 2],
            "{kind:?}"
        );
        assert!(is_refused(&room(SIDE, &walls), SIDE, kind, &file), "{kind:?}");
    }
}
