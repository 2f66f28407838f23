//! The files that the examples' users really have.

use crate::programs::{Ended, run};

/// Runs `example` on files with these names and texts, and then `flags`.
fn run_on(example: &str, files: &[(&str, &str)], flags: &[&str], input: &str) -> Ended {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|(name, text)| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    }));
    run(
        example,
        &Vec::from_iter(paths.iter().map(|path| &**path).chain(flags.iter().copied())),
        input,
    )
}

const ROWS: [&str; 6] = ["......", "....C.", "AA..C.", "..BB..", "......", "x....."];

fn rush_hour_forms(empty: &str) -> Vec<String> {
    let rows = ROWS.map(|row| row.replace('.', empty));
    let each = |form: &dyn Fn(&str) -> String| rows.each_ref().map(|row| form(row)).join("\n");
    let parted = |row: &str, by: &str| Vec::from_iter(row.chars().map(String::from)).join(by);
    vec![
        rows.concat(),
        rows.join("/"),
        rows.join("\r\n"),
        format!("Card 12: beginner\n# the red car is A\n\nLEVEL 3\nNo. 3\n{}\n", rows.join("\n")),
        format!("+------+\n{}\n+------+", each(&|row| format!("|{row}|"))),
        format!("┌──────┐\n{}\n└──────┘", each(&|row| format!("  │{row}│"))),
        each(&|row| format!("| {} |", parted(row, " | "))),
        each(&|row| parted(row, ",").replace(' ', "")),
        each(&|row| parted(row, ";")),
        each(&|row| parted(row, "\t").replace(' ', "")),
        each(&|row| format!("{row} # a row")).replace("       # a row", "      "),
        format!("{rows:?}"),
        format!("{rows:#?}"),
        format!("{:?}", rows.each_ref().map(|row| Vec::from_iter(row.chars()))),
        format!("02 {} 120", rows.concat()),
    ]
}

#[test]
fn every_form_of_a_rush_hour_level_has_one_answer() {
    let expected = run("rush_hour", &[&ROWS.concat()], "").answer();
    assert!(expected.starts_with("2\n"));
    let padded = [
        ROWS.join(" "),
        ROWS.map(|row| format!("    {row} ")).join("\n"),
        ROWS.map(|row| row.replace("", " ")).join("\n \n"),
        format!("2,{},120,,", ROWS.concat()),
    ];
    for form in [".", "o", "-", "_", " "].into_iter().flat_map(rush_hour_forms).chain(padded) {
        let ended = run("rush_hour", &["-"], &form);
        assert_eq!(ended.out, expected, "{form}\n{}", ended.err);
    }
}

#[test]
fn rush_hour_drops_nothing_that_could_be_a_cell() {
    let level = "------/------/AA----/--BB--/------/------";
    for empty in ["-", " "] {
        assert!(run("rush_hour", &[&level.replace('-', empty)], "").answer().starts_with("1\n"));
    }
    for (text, cause) in [
        ("\n\nAA\n  BB\n\n", "row 2 has 4 cells"),
        ("AA    \nBB    ", "2 rows of 6 cells"),
        ("AA../..../....B/..B", "row 3 has 5 cells"),
        ("EASY\nAA...\n.....\n.....\n.....\n.....", "# before a title"),
        ("b...\nAA..\n....\n....", "the level has 'b'"),
        ("1 AAooooooo 2\n1 oAAoooooo 2", "2 rows of 9 cells"),
        ("BBcD\nAA.D\n....\n....", "'c' in BBcD"),
    ] {
        run("rush_hour", &["-"], text).assert_failed(2, cause);
    }
}

const LAKE: &str = "type octile\nheight 3\nwidth 4\nmap\nWWW.\nWWW.\nT@SG\n";

fn game_map(map: &str, queries: &str) -> Ended {
    run_on("game_map", &[("lake.map", map), ("lake.scen", queries)], &[], "")
}

#[test]
fn water_connects_to_water_and_a_bad_query_spoils_only_its_line() {
    let query = |cells: &str| format!("0\tmaps/lake.map\t4\t3\t{}\t0\n", cells.replace(' ', "\t"));
    let queries = ["0 0 2 0", "0 0 3 0", "0 2 3 0", "3 0 2 2", "3 0 1 2", "0 0 1 1", "4 0 0 0"]
        .map(query)
        .concat();
    let ended = game_map(
        &format!("Map of a lake\n# 4 by 3\n{LAKE}"),
        &format!("7 queries\n# new\nversion 1\n{queries}"),
    );
    assert_eq!(ended.out, "2.00000\n-1\nerror\n3.00000\nerror\n1.41421\nerror\n");
    ended.assert_failed(2, "line 6: (0, 2) is not an open cell of the map, but T");
    ended.assert_failed(2, "line 10: (4, 0) lies outside");
    assert!(!ended.err.contains("warning"));
}

#[test]
fn queries_for_another_map_are_told_so() {
    game_map(LAKE, "0 lake.map 512 512 0 0 2 0 2")
        .assert_failed(2, "give the file of lake.map at that size");
    let renamed = game_map(LAKE, &"0 dao\\arena.map 4 3 0 0 2 0 2\n".repeat(2));
    assert_eq!(renamed.err.matches("name the map arena.map").count(), 1);
    assert_eq!(renamed.answer(), "2.00000\n2.00000\n");
}

#[test]
fn a_faulty_first_query_is_no_title() {
    let ended = game_map(
        LAKE,
        "0 lake.map 4 3\n0 lake.map 4 3 0 0 2 0 2 # near\n0 lake.map 4 3 0 0 2 0 2 7",
    );
    assert_eq!(ended.out, "error\n2.00000\nerror\n");
    ended.assert_failed(2, "line 3: found 10 fields");
}

#[test]
fn what_has_two_readings_is_refused() {
    for (example, text, cause) in [
        ("maze", "# # # # #\n# S     #\n# # # # #\n# E     #", "could be floor"),
        ("maze", "S.E\n\nS#E", "two mazes"),
        ("maze", ".,S,#,E\n,,,\n#,#,#,#", "only empty cells"),
        ("maze", "#S\t E#", "not between all"),
        ("sokoban", "#####\n#@$.# easy\n#####\n\n######\n#@ $.#\n######", "'e' in row 2"),
        ("twisty", "(R U R' U')x6", "a repetition or a rotation"),
        ("twisty", "[r] U", "a move or a rotation"),
        ("twisty", r#"["R", "U"]"#, "is a list"),
    ] {
        run(example, if example == "twisty" { &[] } else { &["-"] }, text).assert_failed(2, cause);
    }
    assert!(run("maze", &["-"], "My maze\n  S  #  E\n .  .  .").answer().starts_with("3004\n"));
    run("twisty", &["--moves", "U,M"], "").assert_failed(2, "only a scramble can use it");
}

#[test]
fn twisty_reads_the_notation_of_cubers() {
    let cases = [
        ("R,U", "2 U' R'"),
        ("RUR'U'", "4 U R U' R'"),
        ("(R U)2", "4 U' R' U' R'"),
        ("[R, U] // a commutator", "4 U R U' R'"),
        ("[F:(R U)']# a conjugate", "4 F R U F'"),
        ("(R U)*2", "4 U' R' U' R'"),
        ("Rw", "1 L'"),
        ("r", "1 L'"),
        ("M2", "2 R2 L2"),
        ("z", "0"),
        ("y R", "1 R'"),
        ("R y", "1 F'"),
        ("F x", "1 U'"),
        ("U z", "1 R'"),
        // The three layers of an axis make a rotation, and a wide move is a face and a slice.
        ("R M' L' U E' D' F S B' x'", "0"),
        ("r M R' l M' L' u E U' d E' D' f S' F' b S B'", "0"),
    ];
    let input = Vec::from_iter(cases.iter().map(|case| case.0)).join("\n// next\n");
    assert_eq!(
        Vec::from_iter(run("twisty", &[], input).answer().lines()),
        Vec::from_iter(cases.iter().map(|case| case.1))
    );
    assert_eq!(
        run("twisty", &["--moves", "U,D,R2,L2,F2,B2"], "R2 U F2\nR").answer(),
        "3 F2 U' R2\n-1\n"
    );
}

#[test]
fn twisty_answers_each_block_of_a_scramble_file() {
    let blocks = "\
        Scramble turned\nCORNERS\n5 1 3 4 8 6 7 2\n1 2 0 0 2 0 0 1\nEDGES\n1 9 3 4 5 11 7 8 6 10 2 12\nEnd\n\
        ScrambleState twisted\nCORNERS\n0 1 2 3 4 5 6 7\n1 0 0 0 0 0 0 0\nEnd\n\
        Scramble doubled\nCORNERS\n1 1 3 4 5 6 7 8\nEnd\n\
        ScrambleAlg unended\nR\n\
        ScrambleAlg two # lines\n  R U # first\n\n  F\nEnd\nD";
    let ended = run("twisty", &[], blocks);
    assert_eq!(ended.out, "1 R'\n-1\nerror\nerror\n3 F' U' R'\n1 D'\n");
    ended.assert_failed(2, "line 13: set CORNERS of `Scramble doubled` has piece 1 more often");
    ended.assert_failed(2, "line 17: `ScrambleAlg unended` has no `End`");
}

#[test]
fn only_the_format_of_twsearch_has_rotations() {
    let text = "Name T\nSet P 3 1\nMove w\nP\n2 1 3\nEnd\nMove x\nP\n1 3 2\nEnd";
    assert_eq!(run_on("twisty", &[("three.def", text)], &[], "x").answer(), "1 x\n");
    assert_eq!(run_on("twisty", &[("three.tws", text)], &[], "x").answer(), "0\n");
}

#[test]
fn input_past_a_limit_is_refused_whole() {
    let ended = run("twisty", &[], format!("{}F U\nR", "R ".repeat(1 << 19)));
    ended.assert_failed(2, "line 1: the line is over 1 MiB");
    assert_eq!(ended.out, "error\n1 R'\n");
    let block = format!("ScrambleAlg long\n{}End", format!("{}\n", "R ".repeat(1 << 16)).repeat(9));
    run("twisty", &[], block).assert_failed(2, "the block is over 1 MiB");
    let idle = String::from_iter((0..60_000).map(|number| format!("Move A{number}\nEnd\n")));
    run_on("twisty", &[("idle.tws", &format!("Set P 3 1\n{idle}"))], &[], "")
        .assert_failed(2, "over 1024 moves");
    let board = Vec::from_iter((0..17 * 17).map(|tile| tile.to_string()));
    let board = Vec::from_iter(board.chunks(17).map(|row| row.join(" "))).join("\n");
    run("sliding_puzzle", &[], board).assert_failed(2, "100");
    run("sokoban", &[], format!("#@$.{}#", " ".repeat(300)))
        .assert_failed(2, "over 256 rows or columns");
    #[cfg(unix)]
    for (example, arguments, cause) in [
        ("game_map", &["/dev/zero", "-"][..], "over 64 MiB"),
        ("sokoban", &["/dev/zero"], "over 8 MiB"),
        ("maze", &["/dev/zero"], "over 1 MiB"),
    ] {
        run(example, arguments, "").assert_failed(2, cause);
    }
}
