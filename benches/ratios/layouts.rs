//! Rules written the obvious way, with and without a layout.

use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude::bfs;
use state_space_search::layout::Layout;
use state_space_search::{Bfs, Bidirectional, Bitset, Census, PermutationRank, SearchProblem};

use crate::models::ordinary::{EightPuzzle, TwoPhaseCommit, WaterSort};
use crate::models::sokoban::Level;
use crate::race::{Race, Score};

/// Both sides get the same rules. The peer wants an iterator, so its successors are gathered in a `Vec`.
fn peer<P: SearchProblem<State: Eq + Hash>>(problem: &P, start: &P::State) -> u64 {
    let successors = |state: &_| {
        let mut all = Vec::new();
        problem.successors(state, |_, next| all.push(next));
        all
    };
    bfs(black_box(start), successors, |state| problem.is_goal(state)).unwrap().len() as u64 - 1
}

/// The yardstick is `pathfinding` if `with_peer`, and otherwise our search with no layout.
fn shortest<P: SearchProblem<State: Eq + Hash>>(
    work: &str,
    (problem, layout, start): (&P, &impl Layout<P::State>, &P::State),
    with_peer: bool,
) -> Vec<Score> {
    if !Race::is_wanted(work) {
        return Vec::new();
    }
    let (search, moves) = (|| Bfs::new(problem).layout(layout), crate::moves);
    let states = search().solve(start.clone()).unwrap().stats.stored;
    let mut race = Race::new(format!("{work} ({states} states)"), states);
    if with_peer {
        race = race.entry("pathfinding", move || peer(problem, start));
    }
    race = race
        .entry("no layout", move || moves(Bfs::new(problem).solve(start.clone())))
        .entry("hash", move || moves(search().solve(start.clone())));
    if search().visited(Bitset).solve_any([]).is_ok() {
        race = race.entry("bitset", move || moves(search().visited(Bitset).solve(start.clone())));
    }
    if search().visited(PermutationRank).solve_any([]).is_ok() {
        race = race
            .entry("rank", move || moves(search().visited(PermutationRank).solve(start.clone())));
    }
    race.run()
}

fn two_phase_commit() -> Vec<Score> {
    let protocol = &TwoPhaseCommit(8);
    Race::new("census of two-phase commit, 8 managers", 1_745_408)
        .entry("no layout", || Census::new(protocol).run([protocol.start()]).unwrap().total())
        .entry("hash", || {
            Census::new(protocol).layout(protocol.layout()).run([protocol.start()]).unwrap().total()
        })
        .run()
}

pub fn sokoban() -> Level {
    Level::new(&[
        "###########",
        "#   #     #",
        "# $   $   #",
        "#  ## #.  #",
        "# .@$  #  #",
        "#    $    #",
        "#.   #   .#",
        "###########",
    ])
    .unwrap()
}

pub fn all() -> Vec<Score> {
    let level = &sokoban();
    let tubes = ["0123", "4560", "1245", "3601", "2534", "6012", "3456", "", ""];
    let tubes = &tubes.map(|tube| tube.bytes().map(|digit| digit - b'0').collect()).to_vec();
    [
        shortest("Sokoban", (level, &level.layout(), &level.start), false),
        shortest("8-puzzle", (&EightPuzzle, &EightPuzzle::layout(), &EightPuzzle::hardest()), true),
        shortest("water sort, 9 tubes", (&WaterSort, &WaterSort::layout(9, 7), tubes), true),
        two_phase_commit(),
        Race::new("Sokoban from both ends", 1)
            .entry("`Bfs`", || crate::moves(Bfs::new(level).solve(level.start.clone())))
            .entry("`Bidirectional`", || {
                crate::moves(Bidirectional::new(level).solve(level.start.clone()))
            })
            .run(),
    ]
    .concat()
}
