//! Reading ksolve files.

use proptest::prelude::*;
use state_space_search::SearchProblem;
use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};

use crate::support::seeded;

const TOY: &str = "Name Toy\nSet A 3 3\nSet B 2 1\nSolved\nA\n7 7 2\nEnd\nMove M\nA\n2 3 1\n0 1 2\nEnd\nMove Nv\nB\n2 1\nEnd\n";

#[test]
fn a_move_lists_its_twists_by_piece() {
    let expected =
        Definition::new([Orbit::coloured("aab".chars()).orientations(3), Orbit::distinct(2)])
            .with_move("M", [Permutation::new([1, 2, 0]).twisted([1, 2, 0])])
            .with_rotation("Nv", [Permutation::default(), Permutation::new([1, 0])]);
    let [read, expected] =
        [TOY.parse().unwrap(), expected].map(|it: Definition| it.build(Metric::HalfTurn).unwrap());
    for scramble in ["", "M", "M2 Nv"] {
        assert_eq!(read.scrambled(scramble).unwrap(), expected.scrambled(scramble).unwrap());
    }
    assert_eq!(read.symmetries(), 2);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let forms = [
        TOY.replace('\n', "\r\n"),
        TOY.replace('\n', "\r"),
        TOY.replace('\n', " # a comment\n\n  ").replace(' ', "\t"),
        format!("\u{FEFF}{}", TOY.trim_end()),
    ];
    for form in forms {
        assert_eq!(form.parse::<Definition>().unwrap(), TOY.parse().unwrap());
    }
}

#[test]
fn the_newer_commands_count_from_0_and_list_twists_by_slot() {
    let newer = TOY
        .replace("Solved\nA\n7 7 2", "StartState\nA\n6 6 1")
        .replace("Move M\nA\n2 3 1\n0 1 2", "MoveTransformation M\nA\n1 2 0\n1 2 0");
    assert_eq!(newer.parse::<Definition>().unwrap(), TOY.parse().unwrap());
}

#[test]
fn a_position_has_the_labels_and_the_twists_of_the_solved_one() {
    let toy = TOY
        .replace("7 7 2", "7 7 2\n1 0 2")
        .parse::<Definition>()
        .unwrap()
        .build(Metric::HalfTurn)
        .unwrap();
    let turned = toy.scrambled("M").unwrap();
    assert_eq!(toy.position("Scramble one\nA\n7 2 7\n1 1 1\nEnd"), Ok(turned));
    assert_eq!(toy.position("ScrambleState one\nA\n6 1 6\n1 1 1\nB\n0 1\nEnd"), Ok(turned));
    assert_eq!(toy.why_unsolvable(&turned), None);
    let swapped = toy.position("Scramble two\nB\n2 1\nEnd").unwrap();
    assert!(toy.why_unsolvable(&swapped).unwrap().contains("pieces of B"));
    for (block, cause) in [
        ("Solved\nEnd", "begins with"),
        ("Scramble a\nA\n7 7 2\n0 0 3\nEnd", "not below 3"),
        ("Scramble a\nEnd\nM", "goes on after"),
    ] {
        assert!(toy.position(block).unwrap_err().to_string().contains(cause), "{block}");
    }
}

#[test]
fn a_power_can_be_the_move_and_joined_moves_must_have_one_reading() {
    let turn = || [Permutation::new((1..6).chain([0]))];
    let ring = Definition::new([Orbit::distinct(6)]).with_move("A", turn());
    let evens = ring.clone().only(["A2"]).unwrap().build(Metric::QuarterTurn).unwrap();
    let mut turns = Vec::new();
    evens.successors(&evens.solved(), |turn, _| turns.push(turn));
    assert_eq!(evens.notation(&turns), "A2 A2'");
    let both = ring.with_move("AA", turn()).build(Metric::HalfTurn).unwrap();
    assert_eq!(both.scrambled("AA"), both.scrambled("A"));
    assert!(both.scrambled("AAA").unwrap_err().to_string().contains("more than one way"));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        ("2 3 1", "2 3 3", "line 10: set A of `Move M`: it is no permutation, since 1 is missing"),
        ("2 3 1", "1 2 0", "line 10: set A of `Move M`: it is no permutation, since 3 is missing"),
        ("2 3 1", "2 1", "line 10: set A of `Move M` needs 3 numbers, not 2"),
        ("0 1 2", "0 1 3", "line 10: set A of `Move M`: the orientation 3 is not below 3"),
        ("0 1 2", "0 -1 2", "line 11: \"-1\" is not a number"),
        (
            "7 7 2",
            "7 7 2\n? 0 0",
            "line 7: `?`, an orientation that does not matter, is not supported",
        ),
        ("Solved", "Illegal A 1 2\nSolved", "line 4: the command \"Illegal\" is not supported"),
        ("B 2 1", "B 254 1", "line 3: set B makes 257 pieces"),
        ("B 2 1", "B 2 0", "line 3: set B: a piece has at least 1 orientation"),
        ("B 2 1", "B 2", "line 3: `Set` takes"),
        ("Set B", "Set A", "line 3: there is already a set A"),
        ("Move Nv", "Move M", "line 13: there is already a move M"),
        ("Nv\nB", "Nv\nC", "line 14: `Move Nv` goes on with \"C\""),
        ("2 1\nEnd\n", "2 1\n", "line 13: `Move Nv` has no `End`"),
        ("2 1\nEnd\n", "2 1\nB\n1 2\nEnd", "line 16: set B of `Move Nv` is given twice"),
        ("Move M", "Move x", "no `Move` that can be searched"),
    ];
    for (good, bad, message) in cases {
        let error = TOY.replace(good, bad).parse::<Definition>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_read_or_refused_by_line(at in 0..TOY.len(), cut in 0..4usize, text in "[0-9AB \n]{0,3}") {
        let damaged = [&TOY[..at], &text, TOY.get(at + cut..).unwrap_or("")].concat();
        match damaged.parse::<Definition>() {
            Ok(definition) => prop_assert!(definition.build_wide::<256>(Metric::QuarterTurn).is_ok()),
            Err(error) => prop_assert!(["line ", "the definition has no"].iter().any(|it| error.to_string().starts_with(it))),
        }
    }
}
