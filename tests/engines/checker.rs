//! The checker passes sound problems, and names the state in a broken one.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

use state_space_search::problems::pieces::PieceConnection;
use state_space_search::visited::{Indexed, Indexer};
use state_space_search::*;

use crate::support::models::cube2::Cube2;
use crate::support::models::hanoi::Hanoi;
use crate::support::models::pancakes::Pancakes;
use crate::support::models::rush_hour::Level;
use crate::support::models::spaces::Space;
use crate::support::sliding;

fn check<S: Space<State: Debug>>(space: S) -> Checker<S> {
    let checker = Checker::new(space.clone(), space.starts(), 3000).unwrap();
    checker.moves().and_then(|()| checker.index(PermutationRank)).unwrap();
    checker
}

#[test]
fn the_bundled_problems_keep_their_contracts() {
    for puzzle in ["2x3", "3x3", "4x3", "1x6"].map(sliding) {
        let checker = check(puzzle.clone());
        checker
            .predecessors()
            .and_then(|()| checker.index(Bitset))
            .and_then(|()| checker.index(puzzle.bit_parallel()?))
            .unwrap();
    }
    for (shape, pieces) in [("4x4", 4), ("3x5", 9), ("1x8", 3), ("8x1", 3), ("8x8", 2)] {
        check(PieceConnection::new(shape.parse().unwrap(), pieces).unwrap())
            .predecessors()
            .unwrap();
    }
    check(Pancakes::new(6).unwrap()).predecessors().unwrap();
    check(Hanoi::new(5).unwrap()).predecessors().unwrap();
    check(Cube2::new().unwrap());
    let Level { rules, start } = Level::new("BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.", 'A').unwrap();
    Checker::new(rules, [start], 5000).unwrap().moves().unwrap();
}

/// Counts from 0 to 5, with one fault.
struct Faulty(&'static str);

impl SearchProblem for Faulty {
    type State = u8;
    type Move = ();

    fn successors(&self, &n: &u8, mut emit: impl FnMut((), u8)) {
        emit((), 5.min(n + 1));
    }

    fn successors_pruned(&self, n: &u8, (): &(), mut emit: impl FnMut((), u8)) {
        if self.0 == "added" && *n == 3 {
            emit((), 0);
        }
        if self.0 != "pruned" || *n != 3 {
            self.successors(n, emit);
        }
    }

    fn is_goal(&self, &n: &u8) -> bool {
        n == 5
    }

    fn is_hopeless(&self, &n: &u8) -> bool {
        self.0 == "hopeless" && n == 2 || self.0 == "hopeless goal" && n >= 4
    }

    fn is_reversible(&self) -> bool {
        self.0 == "reversible"
    }
}

impl Backward for Faulty {
    fn goals(&self) -> impl IntoIterator<Item = u8> {
        [5, 4].into_iter().take(match self.0 {
            "few goals" => 0,
            "many goals" => 2,
            _ => 1,
        })
    }

    fn predecessors(&self, &n: &u8, emit: impl FnMut(u8)) {
        let own = n.checked_sub(1).filter(|_| self.0 != "missing" || n != 3);
        own.into_iter()
            .chain((n == 5).then_some(5))
            .chain((self.0 == "extra" && n == 4).then_some(1))
            .for_each(emit);
    }
}

#[test]
fn each_fault_is_found_and_located() {
    let cases = [
        ("pruned", "successors_pruned of 3, reached from 2, leaves out 4"),
        ("hopeless", "2 is called hopeless, but reaches a goal through 3"),
        ("hopeless goal", "the goal 5 is called hopeless"),
        ("added", "successors_pruned of 3, reached from 2, adds 0"),
        ("reversible", "moves are declared reversible, but none leads from 1 back to 0"),
        ("few goals", "5 is a goal, but is not listed"),
        ("many goals", "4 is listed among the goals, but is_goal denies it"),
        ("missing", "2 leads to 3, but is not among its predecessors"),
        ("extra", "1 is a predecessor of 4, but has no move to it"),
    ];
    for (fault, message) in cases {
        let checker = Checker::new(Faulty(fault), [0], 100).unwrap();
        assert_eq!(
            checker.moves().and_then(|()| checker.predecessors()).unwrap_err().to_string(),
            message
        );
    }
    let sound = Checker::new(UnitCost(Faulty("")), [0], 100).unwrap();
    assert_eq!(sound.moves().and_then(|()| sound.predecessors()), Ok(()));
    let too_high = heuristic::FnHeuristic(|&n: &u8| if n == 3 { 3 } else { 0 });
    assert_eq!(
        sound.heuristic(too_high).unwrap_err().to_string(),
        "the heuristic overestimates at 3: 3, but a goal is 2 away"
    );
    assert_eq!(
        sound.index(Bitset::by(4, |&n: &u8| u64::from(n % 4))).unwrap_err().to_string(),
        "states 0 and 4 share the index 0"
    );
}

#[test]
fn a_problem_that_is_not_a_function_of_its_states_is_found() {
    fn fault<S: Clone + Eq + Hash + Debug>(
        start: S,
        next: impl Fn(&S, &mut dyn FnMut((), S)),
    ) -> String {
        Checker::new(FnProblem::new(next, |_| false), [start], 20)
            .unwrap()
            .moves()
            .unwrap_err()
            .to_string()
    }
    let calls = Cell::new(0u8);
    let fickle = |_: &u8, go: &mut dyn FnMut((), u8)| go((), calls.replace(1 - calls.get()));
    assert_eq!(fault(0, fickle), "the successors of 0 differ from call to call");

    /// A place, and a time that `Eq` ignores.
    #[derive(Clone, Debug, Eq)]
    struct At(u8, u8);
    impl PartialEq for At {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Hash for At {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    assert_eq!(
        fault(At(0, 0), |&At(place, time), go| go(
            (),
            At(if time == 2 { 9 } else { 1 - place }, time + 1)
        )),
        "At(0, 0) and At(0, 2) are equal, but differ in their moves or in being a goal"
    );
}

/// The numbers below 6, with one fault.
#[derive(Clone)]
struct FaultyIndex(&'static str);

impl Indexer<u8> for FaultyIndex {
    fn bound(&self) -> u64 {
        if self.0 == "bound" { 5 } else { 6 }
    }

    fn index(&self, &n: &u8) -> u64 {
        n.into()
    }

    fn index_all(&self, states: &[u8], indices: &mut [u64]) {
        let shift = u8::from(self.0 == "index_all");
        states.iter().zip(indices).for_each(|(&n, index)| *index = (n << shift).into());
    }

    fn unindex(&self, index: u64) -> Option<u8> {
        Some(index as u8 >> u8::from(self.0 == "unindex"))
    }

    fn unindex_all(&self, indices: &[u64], states: &mut Vec<u8>) {
        states.extend(
            indices.iter().map(|&index| index as u8).filter(|&n| self.0 != "unindex_all" || n != 2),
        );
    }
}

struct FaultyEstimate(&'static str);

impl Heuristic<u8, (), u32> for FaultyEstimate {
    type Memo = u8;

    fn evaluate(&self, &n: &u8) -> u8 {
        n
    }

    fn update(&self, parent: &u8, (): &(), &child: &u8) -> u8 {
        if self.0 == "update" { *parent } else { child }
    }

    fn estimate(&self, &n: &u8) -> u32 {
        (5 - n).into()
    }

    fn is_dead_end(&self, &n: &u8) -> bool {
        self.0 == "dead end" && n == 1
    }
}

#[test]
fn each_fault_of_an_indexer_or_a_heuristic_is_found_and_located() {
    let checker = Checker::new(UnitCost(Faulty("")), [0], 100).unwrap();
    let check = |fault| {
        checker
            .index(Indexed::new(FaultyIndex(fault)))
            .and_then(|()| checker.heuristic(FaultyEstimate(fault)))
    };
    assert_eq!(check(""), Ok(()));
    for (fault, message) in [
        ("bound", "state 5 has index 5, which is not below the bound of 5"),
        ("index_all", "state 1 has index 1, but index_all gives 2"),
        ("unindex", "state 1 has index 1, but that unindexes to 0"),
        ("unindex_all", "index 2 unindexes to 2, but unindex_all gives Some(3)"),
        ("update", "from 0 to 1, update estimates Some(5) but evaluate Some(4)"),
        ("dead end", "the heuristic calls 1 a dead end, but a goal is 4 away"),
    ] {
        assert_eq!(check(fault).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_key_and_an_index_follow_one_rule_of_symmetry() {
    let steps = |&x: &i32, go: &mut dyn FnMut((), i32)| {
        [x - 1, x + 1].into_iter().filter(|x| x.abs() < 6).for_each(|x| go((), x));
    };
    let (by_key, by_index) =
        (Hashed::by_key(|x: &i32| x.abs()), Bitset::by(6, |x: &i32| x.unsigned_abs().into()));
    let check = |goals: [i32; 2]| {
        let checker =
            Checker::new(FnProblem::new(steps, move |x| goals.contains(x)), [0], 100).unwrap();
        [checker.strategy(by_key), checker.strategy(by_index), checker.index(by_index)]
            .map(|result| result.map_err(|error| error.to_string()))
    };
    assert_eq!(check([-4, 4]), [Ok(()), Ok(()), Ok(())]);
    let asymmetric =
        Err("states -4 and 4 count as one, but differ in their moves or in being a goal".into());
    assert_eq!(
        check([4, 4]),
        [asymmetric.clone(), asymmetric, Err("states -1 and 1 share the index 1".into())]
    );

    let map = Dijkstra::new(UnitCost(FnProblem::new(steps, |_| false)))
        .visited(by_key)
        .costs([0])
        .unwrap();
    assert_eq!(map.path(&3).unwrap().unwrap().states(), [0, -1, -2, -3]);
}

#[test]
fn bitmap_moves_of_another_problem_are_an_error() {
    let puzzle = sliding("3x3");
    let frozen = FnProblem::new(
        |tiles, go| {
            puzzle.successors(tiles, |slide, next| _ = (slide.tile() != 1).then(|| go(slide, next)))
        },
        |_| false,
    );
    assert_eq!(Census::new(&frozen).run(puzzle.goals()).unwrap().total(), 20_160);
    let error = Census::new(&frozen)
        .visited(puzzle.bit_parallel().unwrap())
        .run(puzzle.goals())
        .unwrap_err();
    assert!(error.to_string().contains("bitmap moves are not those of this problem"), "{error}");
    let error =
        Checker::new(&frozen, puzzle.goals(), 5000).unwrap().index(puzzle.bit_parallel().unwrap());
    assert!(
        error
            .unwrap_err()
            .to_string()
            .starts_with("bitmap_moves and successors disagree on the depth of")
    );
}
