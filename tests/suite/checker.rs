//! The checker passes sound problems, and names the state in a broken one.

use std::fmt::Debug;

use state_space_search::problems::pieces::PieceConnection;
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
    let Level { rules, start } = Level::parse("BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.").unwrap();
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

    fn successors_pruned(&self, n: &u8, (): &(), emit: impl FnMut((), u8)) {
        if self.0 != "pruned" || *n != 3 {
            self.successors(n, emit);
        }
    }

    fn is_goal(&self, &n: &u8) -> bool {
        n == 5
    }

    fn is_hopeless(&self, &n: &u8) -> bool {
        self.0 == "hopeless" && n == 2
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
