//! Permutation puzzles against a model that moves one piece at a time.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use proptest::prelude::*;
use state_space_search::heuristic::Max;
use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
use state_space_search::visited::{Indexer, RankIndex};
use state_space_search::{
    Bfs, Budget, Checker, ErrorKind, FnProblem, Heuristic, IdaStar, Limits, Outcome,
    PermutationRank, SearchProblem, Stop, bfs_reach,
};

use crate::support::twisty::{CUBE, corners, cube, first_counts, ranked_counts, top_spin};
use crate::support::{agreed, answer, outcome, seeded};

/// A small puzzle: for each orbit its colours and orientations, and for each move and orbit its sources
/// and twists.
#[derive(Clone, Debug)]
struct Model {
    orbits: Vec<(Vec<usize>, usize)>,
    moves: Vec<Arrangement>,
    metric: Metric,
}

/// For each orbit and slot: a colour or a source, and an orientation.
type Arrangement = Vec<Vec<(usize, usize)>>;

fn permutations(arrangement: &Arrangement) -> Vec<Permutation> {
    let permutation = |orbit: &Vec<(usize, usize)>| {
        Permutation::new(orbit.iter().map(|slot| slot.0)).twisted(orbit.iter().map(|slot| slot.1))
    };
    arrangement.iter().map(permutation).collect()
}

impl Model {
    fn definition(&self) -> Definition {
        let orbits =
            self.orbits.iter().map(|(colours, ways)| Orbit::coloured(colours).orientations(*ways));
        let moves = self.moves.iter().zip('A'..);
        moves.fold(Definition::new(orbits), |all, (step, name)| {
            all.with_move(name, permutations(step))
        })
    }

    fn solved(&self) -> Arrangement {
        self.orbits
            .iter()
            .map(|(colours, _)| colours.iter().map(|&colour| (colour, 0)).collect())
            .collect()
    }

    fn apply(&self, position: &Arrangement, step: &Arrangement) -> Arrangement {
        let moved = |orbit: usize, &(source, twist): &(usize, usize)| {
            let (colour, orientation) = position[orbit][source];
            (colour, (orientation + twist) % self.orbits[orbit].1)
        };
        (0..step.len())
            .map(|orbit| step[orbit].iter().map(|slot| moved(orbit, slot)).collect())
            .collect()
    }

    /// The distance of every position. The powers of a move are found by repeating it.
    fn distances(&self) -> HashMap<Arrangement, u64> {
        let reach = bfs_reach(self.solved(), |position, go| {
            for step in &self.moves {
                let powers = std::iter::successors(Some(self.apply(position, step)), |it| {
                    Some(self.apply(it, step))
                });
                let powers: Vec<_> = powers.take_while(|power| power != position).collect();
                let counts = |at: usize| {
                    self.metric == Metric::HalfTurn || at == 0 || at + 1 == powers.len()
                };
                (0..powers.len())
                    .filter(|&at| counts(at))
                    .for_each(|at| go((), powers[at].clone()));
            }
        });
        reach.map(Result::unwrap).collect()
    }
}

/// A model of up to some hundred positions, and any arrangement of its pieces.
fn models() -> impl Strategy<Value = (Model, Arrangement)> {
    let shapes = vec![
        vec![(5, 1)],
        vec![(4, 2)],
        vec![(3, 3)],
        vec![(3, 5)],
        vec![(2, 7)],
        vec![(3, 1), (3, 2)],
        vec![(2, 3), (2, 4)],
    ];
    prop::sample::select(shapes).prop_flat_map(|shape: Vec<(usize, usize)>| {
        let orbit = |&(slots, ways): &(usize, usize)| {
            let distinct = Just(Vec::from_iter(0..slots));
            (prop_oneof![2 => distinct, 1 => prop::collection::vec(0..3usize, slots)], Just(ways))
        };
        // Moves often leave slots alone, so that some commute and some split their orbit.
        let step = |&(slots, ways): &(usize, usize)| {
            let changes = prop::collection::vec((0..slots, 0..slots, 0..ways, any::<bool>()), 0..4);
            changes.prop_map(move |changes| {
                let mut step = Vec::from_iter((0..slots).map(|slot| (slot, 0)));
                for (a, b, twist, keeps_sum) in changes {
                    step.swap(a, b);
                    step[a].1 = (step[a].1 + twist) % ways;
                    step[b].1 = (step[b].1 + usize::from(keeps_sum) * (ways - twist)) % ways;
                }
                step
            })
        };
        let (orbits, step) =
            (Vec::from_iter(shape.iter().map(orbit)), Vec::from_iter(shape.iter().map(step)));
        let metric = prop_oneof![Just(Metric::HalfTurn), Just(Metric::QuarterTurn)];
        (orbits, prop::collection::vec(step.clone(), 1..4), metric, step)
            .prop_map(|(orbits, moves, metric, any)| (Model { orbits, moves, metric }, any))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases / 2, ..seeded() })]

    #[test]
    fn every_strategy_counts_as_the_model_does((model, _) in models()) {
        let (distances, puzzle) = (model.distances(), model.definition().build(model.metric).unwrap());
        let layers = (0..).map(|depth| distances.values().filter(|&&it| it == depth).count() as u64);
        let expected: Vec<_> = layers.take_while(|&count| count > 0).collect();
        prop_assert_eq!(&ranked_counts(&puzzle), &expected);
        prop_assert_eq!(&first_counts(&puzzle, u64::MAX), &expected);
        let checker = Checker::new(&puzzle, [puzzle.solved()], 12).unwrap();
        checker.moves().and(checker.index(PermutationRank)).and(checker.move_automaton()).unwrap();
    }

    #[test]
    fn pruned_and_unpruned_searches_agree((model, any) in models()) {
        let puzzle = model.definition().build(model.metric).unwrap();
        let start = puzzle.arranged(permutations(&any)).unwrap();
        let distance = model.distances().get(&model.apply(&model.solved(), &any)).copied();
        let is_distinct = model.orbits.iter().all(|(colours, _)| colours.iter().collect::<HashSet<_>>().len() == colours.len());
        prop_assert!(puzzle.is_hopeless(&start) == distance.is_none() || distance.is_none() && !is_distinct);

        let unpruned = FnProblem::new(|position, go| puzzle.successors(position, go), |it| puzzle.is_goal(it));
        let path = answer(Bfs::new(&unpruned).solve(start)).map(|path| path.into_moves());
        prop_assert_eq!(path.as_ref().map(|moves| moves.len() as u64), distance);
        let table = puzzle.pruning_table(if distance.is_some() { 2000 } else { 1 << 22 }).unwrap();
        prop_assert_eq!(answer(IdaStar::new(&puzzle).heuristic(&table).solve(start)).map(|path| path.into_moves()), path);
    }

    #[test]
    fn an_orbit_table_gives_the_distances_of_its_orbit((model, any) in models()) {
        let puzzle = model.definition().build(model.metric).unwrap();
        let table = puzzle.orbit_table(1 << 24);
        table.fill(&Limits::new()).unwrap();
        let orbit = table.orbit().unwrap();
        let alone = Model {
            orbits: vec![model.orbits[orbit].clone()],
            moves: model.moves.iter().map(|step| vec![step[orbit].clone()]).collect(),
            metric: model.metric,
        };
        let distance = alone.distances().get(&alone.apply(&alone.solved(), &vec![any[orbit].clone()])).copied();
        let memo = table.evaluate(&puzzle.arranged(permutations(&any)).unwrap());
        prop_assert_eq!((!table.is_dead_end(&memo)).then(|| u64::from(table.estimate(&memo))), distance);
        Checker::new(&puzzle, [puzzle.solved()], 40).unwrap().heuristic(&table).unwrap();
    }
}

#[test]
fn the_automaton_leaves_the_canonical_sequences_of_the_cube() {
    for (metric, sequences) in
        [(Metric::HalfTurn, [18, 243, 3240, 43254]), (Metric::QuarterTurn, [12, 114, 1068, 10011])]
    {
        let (cube, mut turns, mut histories) = (cube(metric), Vec::new(), vec![0]);
        cube.successors(&cube.solved(), |turn, _| turns.push(turn));
        for count in sequences {
            let after = |&history: &u32| {
                turns
                    .iter()
                    .filter_map(|turn| cube.move_automaton(history, turn))
                    .collect::<Vec<_>>()
            };
            histories = histories.iter().flat_map(after).collect();
            assert_eq!(histories.len(), count);
        }
    }
}

/// Under these moves the corners have 29,160 positions.
#[test]
fn the_corners_table_fills_when_it_pays_and_leaves_the_path() {
    let cube = CUBE.parse::<Definition>().unwrap().only(["U", "R"]).unwrap();
    let cube = cube.build(Metric::HalfTurn).unwrap();
    assert_eq!(cube.orbit_table(1 << 20).orbit(), None);
    let (near, corners) = (cube.pruning_table(1 << 12).unwrap(), cube.orbit_table(8 << 20));
    let start = cube.scrambled("R U2 R' U R2 U' R U R2").unwrap();
    let solve = |start| IdaStar::new(&cube).heuristic(Max(&near, &corners)).solve(start).unwrap();
    let estimate = || corners.estimate(&corners.evaluate(&start));

    assert_eq!(solve(cube.scrambled("R U R").unwrap()).into_result().unwrap().unwrap().len(), 3);
    let stopped = corners.fill(&Limits::new().states(100)).unwrap_err();
    assert_eq!((stopped.kind(), estimate()), (ErrorKind::Stopped(Stop::States), 0));

    let plain = IdaStar::new(&cube).heuristic(&near).solve(start).unwrap();
    let searches = (0..20).map(|_| solve(start)).take_while(|_| estimate() == 0).count();
    let report = solve(start);
    assert!(searches < 20 && report.stats.generated * 2 < plain.stats.generated);
    assert_eq!(report.outcome, plain.outcome);
    Checker::new(&cube, [start], 50).unwrap().heuristic(&corners).unwrap();
}

#[test]
fn an_orbit_table_that_was_interrupted_waits_longer() {
    let puzzle = top_spin(6).build(Metric::QuarterTurn).unwrap();
    let (table, cancelled) =
        (puzzle.orbit_table(1 << 24), Limits::new().cancel(Arc::new(true.into())));
    let fails = |_: &u32| table.after_iteration(1000, &mut Budget::new(&cancelled)).is_err();
    assert_eq!(Vec::from_iter((1..=300).filter(fails)), [1, 16, 256]);
}

#[test]
fn an_impossible_cube_is_told_at_once() {
    let (cube, none, swap) =
        (cube(Metric::HalfTurn), Permutation::default, || Permutation::new([1, 0]));
    let is_hopeless = |orbits: [Permutation; 2]| {
        let search = IdaStar::new(&cube)
            .limits(Limits::new().states(10))
            .solve(cube.arranged(orbits).unwrap());
        outcome(search) == Outcome::Unreachable
    };
    assert!(
        is_hopeless([swap(), none()])
            && is_hopeless([none(), swap()])
            && !is_hopeless([swap(), swap()])
    );
    assert!(
        is_hopeless([none().twisted([1]), none()])
            && !is_hopeless([none().twisted([1, 2]), none()])
    );
    assert!(
        is_hopeless([none(), none().twisted([1])])
            && !is_hopeless([none(), none().twisted([1, 1])])
    );

    // Two faces reach only 120 of the 720 orders of their corners, which no parity explains.
    let two_faces = corners().only(["U", "R"]).unwrap().build(Metric::HalfTurn).unwrap();
    assert_eq!(ranked_counts(&two_faces).iter().sum::<u64>(), 120 * 243);
    // The 243 orientations of an order take 320 bits.
    assert_eq!(two_faces.rank_indexer().unwrap().bound(), 120 * 320);
    assert!(two_faces.is_hopeless(&two_faces.arranged([Permutation::new([1, 2, 0])]).unwrap()));
}

#[test]
fn a_bad_definition_is_told_what_is_wrong() {
    let three = || Definition::new([Orbit::distinct(3).orientations(2)]);
    let turn = || Permutation::new([1, 2, 0]);
    let long = Permutation::new(
        [(1..7).chain([0]), (8..18).chain([7]), (19..31).chain([18])].into_iter().flatten(),
    );
    let cases = [
        (
            three().with_move("A", [Permutation::new([0, 0, 1])]),
            "move A, orbit 0: it is no permutation, since 2 is missing",
        ),
        (three().with_move("A", [Permutation::new(0..)]), "more than the orbit's 3 slots"),
        (three().with_move("A", [turn().twisted([2])]), "the orientation 2 is not below 2"),
        (three().with_move("A", [turn(), turn()]), "move A has 2 permutations for 1 orbits"),
        (three().with_move("A B", [turn()]), "one word"),
        (
            three().with_move("A", [turn()]).with_move("A'", [turn()]),
            "A' stands for two different moves",
        ),
        (Definition::new([Orbit::distinct(usize::MAX)]), "do not fit a position of 32 bytes"),
        (three().with_rotation("A", [turn()]).with_move("A", [turn()]), "two moves named A"),
        (Definition::new([Orbit::distinct(0)]), "no pieces"),
        (Definition::new([Orbit::distinct(3).orientations(0)]), "at least 1 orientation"),
        (Definition::new([Orbit::distinct(20).orientations(5)]), "the most is 4"),
        (
            Definition::new([Orbit::distinct(32)])
                .with_move("A", [long.clone()])
                .with_move("B", [long]),
            "powers of B",
        ),
        (
            top_spin(9)
                .with_rotation("a", [turn()])
                .with_rotation("b", [Permutation::new((1..9).chain([0]))]),
            "over 256 products",
        ),
    ];
    for (definition, message) in cases {
        let error = definition.build(Metric::HalfTurn).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(message),
            "{error}"
        );
    }
    assert!(three().only(["A"]).unwrap_err().to_string().contains("no move \"A\""));
}

#[test]
fn scrambles_have_powers_and_primes() {
    let cube = cube(Metric::QuarterTurn);
    agreed(
        ["R'", "R3", "R R R", " R7\tU4 ", "R’", "R2' R1", "y F' y'"]
            .map(|moves| cube.scrambled(moves).unwrap()),
    );
    for bad in ["Q", "r", "R''", "R-1", "R+1", "RQ", "R99999999999"] {
        let error = cube.scrambled(&format!("U {bad} F")).unwrap_err().to_string();
        assert_eq!(error, format!("there is no move {bad:?}; the moves are U D R L F B x y"));
    }
    for (bad, cause) in [
        ("(R U", "lacks a closing )"),
        ("[R, U)", ") that closes nothing"),
        ("[R, U, F]", "stray ','"),
        ("R: U", "stray ':'"),
        (&"(".repeat(101), "100 deep"),
    ] {
        assert!(cube.scrambled(bad).unwrap_err().to_string().contains(cause), "{bad}");
    }
    let foreign = top_spin(9).build(Metric::HalfTurn).unwrap().solved();
    assert_eq!(IdaStar::new(&cube).solve(foreign).unwrap_err().kind(), ErrorKind::InvalidInput);
}
