//! Layouts on ordinary models: published counts, symmetry, errors, files and the Sokoban example.

use std::collections::{BTreeSet, HashSet, VecDeque};

use state_space_search::layout::*;
use state_space_search::*;

use crate::programs::run;
use crate::support::models::ordinary::{Tubes, TwoPhaseCommit, WaterSort};
use crate::support::{answer, replay};

/// The counts are those of the TLA+ specification's model checks.
#[test]
fn two_phase_commit_has_its_published_states() {
    for (protocol, states) in [(TwoPhaseCommit(3), 288), (TwoPhaseCommit(5), 8832)] {
        let census = Census::new(&protocol).layout(protocol.layout()).visited(PermutationRank);
        assert_eq!(census.threads(2).run([protocol.start()]).unwrap().total(), states);
    }
}

fn tubes() -> Tubes {
    vec![vec![0, 1, 2, 0], vec![], vec![2, 1, 0, 1], vec![2, 2, 1, 0], vec![]]
}

#[test]
fn interchangeable_tubes_give_fewer_states_and_a_real_path() {
    let (layout, plain) =
        (unordered(5, up_to(4, 0..3)), Bfs::new(WaterSort).solve(tubes()).unwrap());
    Checker::new(WaterSort, [tubes()], 500).unwrap().layout(&layout).unwrap();
    let report =
        Bfs::new(WaterSort).layout(&layout).visited(PermutationRank).solve(tubes()).unwrap();
    assert!(report.stats.stored * 3 < plain.stats.stored);
    assert_eq!(replay(&WaterSort, &[tubes()], &answer(Ok(report)).unwrap()), plain.stats.depth);

    let picky = FnProblem::new(
        |tubes, go| WaterSort.successors(tubes, go),
        |tubes: &Tubes| tubes[0].is_empty(),
    );
    let error = Checker::new(picky, [tubes()], 500).unwrap().layout(&layout).unwrap_err();
    assert!(error.to_string().contains("differ in their moves or in being a goal"), "{error}");
}

#[test]
fn a_goal_that_depends_on_the_order_is_an_error() {
    let turn = |&[a, b]: &[u8; 2], go: &mut dyn FnMut((), _)| {
        go.each([[(a + 1) % 3, b], [a, (b + 1) % 3]])
    };
    for (start, goal) in [([1, 0], [0, 1]), ([1, 0], [1, 0]), ([0, 0], [0, 1])] {
        let dials = FnProblem::new(turn, move |dials| *dials == goal);
        let error =
            Bfs::new(dials).layout(unordered(2, 0..3)).visited(Bitset).solve(start).unwrap_err();
        assert!(error.to_string().contains("make it ignore that order"), "{error}");
    }
}

fn complaint<T>(layout: impl Layout<T>, value: T) -> String {
    let error = Ranks::new(layout).and_then(|ranks| ranks.rank(&value)).unwrap_err();
    error.to_string().replace("the state given does not fit its layout: ", "")
}

#[test]
fn a_misfit_names_the_part_and_the_value() {
    struct Pond {
        frogs: Vec<(u8, char)>,
    }
    let pond = layout!(Pond { frogs: up_to(2, (0..5, 'a'..='c')) });
    let halves = numbered(5, |&n: &u64| n / 2, |half| half * 2);
    for (found, wanted) in [
        (
            complaint(&pond, Pond { frogs: vec![(1, 'a'), (2, 'x')] }),
            "`state.frogs[1].1` is 'x', which is outside 'a'..='c'",
        ),
        (
            complaint(&pond, Pond { frogs: vec![(1, 'a'); 3] }),
            "`state.frogs` has 3 items, and should have at most 2",
        ),
        (complaint(optional(-2..2), Some(-3i8)), "`state[0]` is -3, which is outside -2..2"),
        (complaint(one_of(["a", "b"]), "c"), "is \"c\", which is not one of the 2 values listed"),
        (complaint(choose(2, 0..5), vec![3, 1]), "is [3, 1], which is not sorted"),
        (complaint(subset(0..5), VecDeque::from([1, 1])), "repeats an item"),
        (complaint(choose(2, 0..5), HashSet::from([3])), "should have exactly 2"),
        (complaint(arrangement(0..3), [1, 1, 2]), "has more of 1 than the 1 given"),
        (
            complaint(arrangement("aab".chars()), String::from("abb")),
            "has more of 'b' than the 1 given",
        ),
        (
            complaint(arrangement(0..4).in_rows(2), vec![vec![0, 1, 2], vec![3]]),
            "`state[0]` has 3 items",
        ),
        (complaint(&halves, 3), "is 3, which comes back from its conversion as 2"),
        (complaint(&halves, 12), "is 12, and its `conversion` is 6, which is outside 0..5"),
        (
            complaint(exactly(2, BOOL), [true; 3]),
            "values of 2 items, which a `[bool; 3]` cannot hold",
        ),
        (complaint(3..3, 3u8), "the empty range 3..3"),
        (complaint(choose(4, 0..3), BTreeSet::from([1])), "a choice of 4 out of 3"),
        (complaint(arrangement(0..5).in_rows(0), [[0; 5]]), "do not fill rows of 0"),
        (complaint(exactly(usize::MAX, BOOL), vec![]), "the most is 4096"),
    ] {
        assert!(found.contains(wanted), "{found}");
    }
}

#[test]
fn large_parts_have_their_known_counts() {
    fn count<T: PartialEq + std::fmt::Debug>(layout: impl Layout<T>, value: T) -> u64 {
        let ranks = Ranks::new(layout).unwrap();
        assert_eq!(ranks.unrank(ranks.rank(&value).unwrap()), Some(value));
        ranks.count()
    }
    assert_eq!(count(choose(2, 0..1_000_000), [17, 999_999]), 499_999_500_000);
    assert_eq!(
        count(choose(32, 0..64), Vec::from_iter((1..64).step_by(2))),
        1_832_624_140_942_590_534
    );
    assert_eq!(count(arrangement(0..20), Vec::from_iter((0..20).rev())), 2_432_902_008_176_640_000);
    assert_eq!(count(arrangement("mississippi".chars()), String::from("ssssppmiiii")), 34_650);
    assert_eq!(
        count(arrangement((0..66).map(|n| n % 2)), [[1; 33], [0; 33]].concat()),
        7_219_428_434_016_265_740
    );
    assert_eq!(count('\0'..=char::MAX, '\u{E000}'), 1_112_064);
    assert_eq!(count(([0..4, 1..6], ()), ([3, 5], ())), 20);
    assert_eq!(count(i64::MIN..i64::MAX, -1), u64::MAX);
}

/// Saved tables depend on these numbers, so they must never change.
#[test]
fn the_order_of_the_ranks_is_fixed() {
    fn all<T>(layout: impl Layout<T>) -> Vec<T> {
        let ranks = Ranks::new(layout).unwrap();
        (0..).map_while(|rank| ranks.unrank(rank)).collect()
    }
    let words = |all: Vec<String>| all.join(" ");
    assert_eq!(all((BOOL, one_of([7, 3]))), [(false, 7), (true, 7), (false, 3), (true, 3)]);
    assert_eq!(words(all(exactly(2, 'a'..='b'))), "aa ba ab bb");
    assert_eq!(words(all(up_to(2, 'a'..='b'))), " a b aa ba ab bb");
    assert_eq!(words(all(choose(2, 'a'..='d'))), "ab ac bc ad bd cd");
    assert_eq!(words(all(unordered(2, 'a'..='c'))), "aa ab bb ac bc cc");
    assert_eq!(words(all(subset('a'..='c'))), " a b ab c ac bc abc");
    assert_eq!(words(all(arrangement('a'..='c'))), "abc bac cab acb bca cba");
    assert_eq!(words(all(arrangement("aab".chars()))), "aab aba baa");
}

/// A ring of ten cells, which is a `Vec` so that one type serves layouts of any size.
fn ring(name: &str) -> impl Backward<State = Vec<u64>, Move = ()> + Identity + use<> {
    let around = |cells: &Vec<u64>, go: &mut dyn FnMut((), _)| {
        go.each([1, 9].map(|step| vec![(cells[0] + step) % 10; cells.len()]));
    };
    FnProblem::new(around, |cells| cells[0] == 5).reversible_to([vec![5]]).named(name)
}

#[test]
fn a_state_that_does_not_fit_is_never_taken_for_a_dead_end() {
    let (problem, short) = (&ring(""), &exactly(1, 4..=8));
    let bfs = || Bfs::new(problem).layout(short).visited(Bitset);
    assert_eq!(bfs().solve(vec![0]).unwrap_err().kind(), ErrorKind::InvalidInput);
    let mut space = Census::new(problem).layout(short).visited(Bitset).begin([vec![7]]).unwrap();
    let failure = std::iter::repeat_with(|| space.next_layer().err()).take(9).flatten().next();
    assert!(!space.is_complete());
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ring");
    for error in [
        bfs().solve(vec![8]).err(),
        bfs().distance(vec![8]).err(),
        failure,
        Dfs::new(problem).layout(short).visited(Bitset).solutions([vec![7]]).find_map(Result::err),
        Distances::new(problem).layout(short).visited(Bitset).load_or_build(&file).err(),
    ] {
        let error = error.unwrap();
        assert_eq!(error.kind(), ErrorKind::InvalidProblem);
        assert!(error.to_string().contains("which is outside 4..=8"), "{error}");
    }
    assert!(!file.exists());
}

#[test]
fn a_saved_table_loads_under_its_own_layout_alone() {
    let (folder, problem) = (tempfile::tempdir().unwrap(), &ring("ring"));
    let (file, cells) = (folder.path().join("ring"), Vec::from_iter(0..10));
    let table = |cells: &[u64]| {
        let distances = Distances::new(problem).layout(exactly(1, one_of(cells))).visited(Bitset);
        distances.compact().load_or_build(&file)?.distance(&vec![1])
    };
    assert_eq!([table(&cells), table(&cells)], [Ok(Some(4)), Ok(Some(4))]);
    assert_eq!(
        table(&[&cells[3..], &cells[..3]].concat()).unwrap_err().kind(),
        ErrorKind::InvalidFile
    );
}

#[test]
fn a_strategy_that_cannot_fit_says_which_can() {
    let rows = |size, greatest| {
        let table = compare(ring(""), exactly(size, 0..=greatest), vec![0; size]).unwrap();
        table.to_string().lines().skip(1).map(String::from).collect::<Vec<_>>()
    };
    let full = rows(8, u64::MAX);
    assert!(full[..2].iter().all(|row| row.split_whitespace().nth(1) == Some("5")), "{full:?}");
    assert!(
        full[2..].iter().all(|row| row.contains("use `Hashed`, which packs a state into 512 bits"))
    );
    assert!(rows(129, 15)[1].contains("over 512 bits"));
    let still = FnProblem::new(|_: &Vec<u8>, _: &mut dyn FnMut((), _)| {}, |_| true);
    let error =
        Bfs::new(still).layout(arrangement(0..13)).visited(Bitset).distance(vec![]).unwrap_err();
    assert!(error.to_string().contains("use `PermutationRank`, which needs 6227020800"), "{error}");
}

const LEVEL: &str = "######\n#    #\n# @$ #\n#   .#\n######\n";

#[test]
fn sokoban_solves_a_level_under_each_strategy() {
    for strategy in ["plain", "hash", "bitset", "rank"] {
        assert_eq!(
            run("sokoban", &["--strategy", strategy, "--path"], LEVEL).answer(),
            "4\nRurD\n"
        );
    }
    assert_eq!(run("sokoban", &[], "#####\n#$@.#\n#####").answer(), "-1\n");
    assert_eq!(run("sokoban", &["--compare"], LEVEL).answer().lines().count(), 5);
}

#[test]
fn sokoban_counts_states_and_dead_ends() {
    for (level, answer) in [
        ("#####\n#@$.#\n#####", "1\nstates 2\ndead 0\nhardest 1\n"),
        ("#####\n#$@.#\n#####", "-1\nstates 2\ndead 2\nhardest -1\n"),
        // The player has 2 cells before the first push, and 3 before the second, which ends the game.
        ("#######\n# @$ .#\n#######", "2\nstates 6\ndead 0\nhardest 3\n"),
    ] {
        for strategy in ["plain", "hash", "bitset", "rank"] {
            assert_eq!(
                run("sokoban", &["--analyze", "--strategy", strategy], level).answer(),
                answer
            );
        }
    }
    run("sokoban", &["--analyze", "--time-limit", "0"], LEVEL).assert_failed(3, "time limit");
}

#[test]
fn sokoban_reads_collections_and_names_what_is_wrong() {
    let collection =
        format!("; 1\n\n####\n#@*#\n####\nTitle: # 2\n{}Author: -\n", LEVEL.replace(' ', "-"));
    assert_eq!(run("sokoban", &["--level", "2"], collection.replace('\n', "\r\n")).answer(), "4\n");
    let indented = LEVEL.lines().map(|row| format!("\t{row}\n")).collect::<String>();
    let framed =
        format!("#######\n# Set #\n#######\n\n{}", indented.replace("$ #\n", "$ #\n; a note\n"));
    assert_eq!(run("sokoban", &["--level", "1"], framed).answer(), "4\n");
    run("sokoban", &["--level", "3"], collection).assert_failed(2, "levels 1 to 2");
    for (from, to, cause) in [
        ("#   .#", "    .#", "is open"),
        ("# @$ #", "  @$", "is open"),
        ("@", " ", "no player"),
        (".", " ", "as many boxes as targets"),
        ("@$ ", "@$x", "'x' in row 3"),
        (LEVEL, "Title: none", "no level"),
    ] {
        run("sokoban", &[], LEVEL.replace(from, to)).assert_failed(2, cause);
    }
}
