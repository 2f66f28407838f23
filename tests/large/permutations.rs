//! Large permutation puzzles against published counts and known solutions.

use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
use state_space_search::*;

use crate::support::twisty::{CUBE, corners, cube, first_counts, ranked_counts, top_spin};
use crate::support::{agreed, answer, replay};

/// The pocket cube is OEIS A079761. The others are from the cayleypy project.
#[test]
fn published_counts_match() {
    assert_eq!(first_counts(&cube(Metric::HalfTurn), 4), [1, 18, 243, 3240, 43239]);
    assert_eq!(first_counts(&cube(Metric::QuarterTurn), 5), [1, 12, 114, 1068, 10011, 93840]);
    let all_corners = corners().build(Metric::HalfTurn).unwrap();
    assert_eq!(first_counts(&all_corners, 4), [1, 18, 243, 2874, 28000]);
    let pocket = corners().only(["U", "R", "F"]).unwrap().build(Metric::HalfTurn).unwrap();
    assert_eq!(
        ranked_counts(&pocket),
        [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]
    );
    assert_eq!(
        ranked_counts::<32>(&top_spin(9).build(Metric::QuarterTurn).unwrap()),
        [
            1, 3, 6, 12, 24, 46, 88, 168, 322, 613, 1137, 2095, 3745, 6385, 10697, 17134, 24461,
            30412, 32269, 27633, 17101, 5884, 1112, 92
        ]
    );
}

#[test]
fn a_cube_has_one_solution_with_any_table_and_threads() {
    let cube = cube(Metric::HalfTurn);
    let start = cube.scrambled("R U2 F' L D2 B R' U F2").unwrap();
    let solutions = [(1 << 17, 1), (1 << 20, 2)].map(|(bytes, threads)| {
        let table = cube.pruning_table(bytes).unwrap().threads(threads);
        let path =
            answer(IdaStar::new(&cube).heuristic(&table).threads(threads).solve(start)).unwrap();
        assert_eq!(replay(&cube, &[start], &path), 9);
        cube.notation(path.moves())
    });
    assert_eq!(agreed(solutions), "F2 U' R B' D2 L' F U2 R'");
}

#[test]
fn a_long_puzzle_spans_several_vectors() {
    let puzzle = top_spin(71).build_wide::<96>(Metric::QuarterTurn).unwrap();
    let path =
        answer(Bfs::new(&puzzle).solve(puzzle.scrambled("S2' F S5 F S70").unwrap())).unwrap();
    assert_eq!(puzzle.notation(path.moves()), "S F S' S' S' S' S' F S S");
    // With an odd number of tokens, both moves are even.
    assert!(puzzle.is_hopeless(&puzzle.arranged([Permutation::new([1, 0])]).unwrap()));
    assert!(!puzzle.is_hopeless(&puzzle.arranged([Permutation::new([1, 2, 0])]).unwrap()));
    let error = Census::new(&puzzle).visited(PermutationRank).run([puzzle.solved()]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

/// The classes under the 24 rotations are those that twsearch reports.
#[test]
fn rotations_give_the_classes_of_the_cube() {
    let cube = cube(Metric::HalfTurn);
    let key = Hashed::by_key(|position: &_| cube.canonical(position));
    let classes = Census::new(&cube)
        .visited(key)
        .limits(Limits::new().depth(4))
        .run([cube.solved()])
        .unwrap();
    assert_eq!((cube.symmetries(), classes.counts()), (24, &[1, 3, 15, 144, 1845][..]));
    Checker::new(&cube, [cube.solved()], 100).unwrap().strategy(key).unwrap();
}

#[test]
fn only_rotations_that_keep_the_moves_and_the_colours_count() {
    let two_faces = CUBE
        .parse::<Definition>()
        .unwrap()
        .only(["U", "R"])
        .unwrap()
        .build(Metric::HalfTurn)
        .unwrap();
    assert_eq!(two_faces.symmetries(), 2);
    // A ring of 40 beads, of which any two neighbours may swap. It has 40 rotations and 40 reflections.
    let ring = |colour: fn(usize) -> usize| {
        let rules = Definition::new([Orbit::coloured((0..40).map(colour))])
            .with_rotation("turn", [Permutation::new((1..40).chain([0]))])
            .with_rotation("mirror", [Permutation::new((0..40).rev())]);
        let swap = |a: usize| {
            Permutation::new((0..40).map(|at| {
                if at == a {
                    (a + 1) % 40
                } else if at == (a + 1) % 40 {
                    a
                } else {
                    at
                }
            }))
        };
        let puzzle = (0..40)
            .fold(rules, |rules, a| rules.with_move(format!("{a}s"), [swap(a)]))
            .build_wide::<64>(Metric::HalfTurn)
            .unwrap();
        let key = Hashed::by_key(|position: &_| puzzle.canonical(position));
        Checker::new(&puzzle, [puzzle.solved()], 1).unwrap().strategy(key).unwrap();
        let classes = Census::new(&puzzle)
            .visited(key)
            .limits(Limits::new().depth(1))
            .run([puzzle.solved()])
            .unwrap();
        (puzzle.symmetries(), classes.counts()[1])
    };
    assert_eq!(
        [ring(|at| at), ring(|at| at / 10), ring(|at| at.min(1))],
        [(80, 1), (8, 1), (2, 1)]
    );
}
