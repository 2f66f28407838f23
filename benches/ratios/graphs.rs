//! State graphs, against a breadth-first search of the same space.

use std::hash::Hash;

use state_space_search::{Bfs, SearchProblem, StateGraph};

use crate::bfs::HARDEST_2X5;
use crate::layouts::sokoban;
use crate::models::ordinary::EightPuzzle;
use crate::race::{Race, Score};
use crate::{moves, sliding_puzzle};

/// The race of `Bfs` and `StateGraph` with the same setting. The search ends at its goal, so the
/// times a state are compared.
macro_rules! race {
    ($work:expr, $problem:expr, $start:expr $(, $setting:ident($value:expr))?) => {{
        let graph = || StateGraph::new($problem)$(.$setting($value))?.build([$start]).unwrap();
        let search = || Bfs::new($problem)$(.$setting($value))?.solve($start);
        let (stats, distance) = (graph().stats(), moves(search()));
        let work = format!("{} ({} states, {} moves)", $work, stats.stored, stats.generated);
        Race::new(work, search().unwrap().stats.stored)
            .entry("`Bfs`", || moves(search()))
            .other("`StateGraph`", stats.stored, distance, || graph().distance(&$start).unwrap().unwrap())
            .run()
    }};
}

fn plain<P: SearchProblem<State: Eq + Hash>>(
    work: &str,
    problem: &P,
    start: &P::State,
) -> Vec<Score> {
    race!(work, problem, start.clone())
}

pub fn all() -> Vec<Score> {
    let (level, packed) = (&sokoban(), &sliding_puzzle("2x5"));
    [
        plain("Sokoban", level, &level.start),
        race!("Sokoban with a layout", level, level.start.clone(), layout(level.layout())),
        plain("8-puzzle", &EightPuzzle, &EightPuzzle::hardest()),
        race!(
            "8-puzzle with a layout",
            &EightPuzzle,
            EightPuzzle::hardest(),
            layout(EightPuzzle::layout())
        ),
        plain("2x5 sliding, packed", packed, &packed.state(&HARDEST_2X5.parse().unwrap()).unwrap()),
    ]
    .concat()
}
