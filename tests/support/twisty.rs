//! Permutation puzzles, and the counts of their layers.

use state_space_search::problems::permutation::{
    Definition, Metric, Orbit, Permutation, PermutationPuzzle,
};
use state_space_search::{Census, Limits, PermutationRank};

pub const CUBE: &str = include_str!("../../examples/puzzles/cube.tws");

pub fn cube(metric: Metric) -> PermutationPuzzle {
    CUBE.parse::<Definition>().unwrap().build(metric).unwrap()
}

/// The cube without its edges.
pub fn corners() -> Definition {
    let mut is_edges = false;
    let lines = CUBE.lines().filter(|line| {
        is_edges = *line == "EDGES" || is_edges && *line != "End";
        !is_edges && !line.starts_with("Set EDGES")
    });
    lines.collect::<Vec<_>>().join("\n").parse().unwrap()
}

pub fn top_spin(tokens: usize) -> Definition {
    Definition::new([Orbit::distinct(tokens)])
        .with_move("S", [Permutation::new((1..tokens).chain([0]))])
        .with_move("F", [Permutation::new([3, 2, 1, 0])])
}

pub fn ranked_counts<const N: usize>(puzzle: &PermutationPuzzle<N>) -> Vec<u64> {
    Census::new(puzzle).visited(PermutationRank).run([puzzle.solved()]).unwrap().counts().to_vec()
}

pub fn first_counts<const N: usize>(puzzle: &PermutationPuzzle<N>, depth: u64) -> Vec<u64> {
    Census::new(puzzle)
        .limits(Limits::new().depth(depth))
        .run([puzzle.solved()])
        .unwrap()
        .counts()
        .to_vec()
}
