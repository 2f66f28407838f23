//! The examples, as a user runs them.

use std::io::{Read, Write};

use crate::support::counts::known;
use state_space_search::problems::Direction;
use state_space_search::problems::sliding::SlidingBoard;

use crate::programs::{eventually, run, start};

#[test]
fn the_judges_get_only_their_number() {
    for strategy in ["hash", "bitset", "rank"] {
        let answer = |example, input| run(example, &["--strategy", strategy], input).answer();
        assert_eq!(answer("eight_puzzle", "1 0 3\n4 2 5\n7 8 6\n"), "3\n");
        assert_eq!(answer("eight_puzzle", "3 6 0\n8 1 2\n7 4 5\n"), "-1\n");
        assert_eq!(answer("piece_connection", "*...*\n.....\n.....\n.....\n*...*\n"), "12\n");
    }
}

#[test]
fn a_path_and_statistics_come_on_request() {
    let ended = run("eight_puzzle", &["123/456/708", "--path", "--stats"], "");
    assert!(ended.err.contains("expanded 1,"));
    assert_eq!(ended.answer(), "1\n\n1 2 3\n4 5 6\n7 0 8\n\nmove 1: 8 left\n1 2 3\n4 5 6\n7 8 0\n");
    assert_eq!(
        run("piece_connection", &["*.*", "--path"], "").answer(),
        "1\n\n*.*\n\nmove 1: row 1, column 3 left\n**.\n"
    );
    assert!(run("eight_puzzle", &["360/812/745", "--stats"], "").err.contains("parity"));
}

#[test]
fn the_status_tells_bad_input_from_a_limit() {
    const FIFTEEN: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";
    run("eight_puzzle", &["1 1 3/4 2 5/7 8 6"], "").assert_failed(2, "repeats");
    run("eight_puzzle", &[], vec![b' '; 2 << 20]).assert_failed(2, "1 MiB");
    run("eight_puzzle", &[FIFTEEN, "--strategy", "bitset"], "").assert_failed(2, "PiB");
    run("eight_puzzle", &[FIFTEEN, "--memory-limit", "8"], "").assert_failed(3, "memory limit");
    run("piece_connection", &["...../....."], "").assert_failed(2, "no pieces");
    run("sliding_puzzle", &[FIFTEEN, "--time-limit", "0.01"], "").assert_failed(3, "time limit");
    run("sliding_puzzle", &["123/450", "--goal", "12/30"], "").assert_failed(2, "goal is 2x2");
    run("census", &["sliding:6x6"], "").assert_failed(2, "too large");
    run("census", &["cube3"], "").assert_failed(2, "cube2");
    run("rush_hour", &["AA.B/..../B.../...."], "").assert_failed(2, "car B");
    run("maze", &["-"], "S.#").assert_failed(2, "no E");
}

#[test]
fn a_census_prints_its_layers_and_nothing_else() {
    let lines = |counts: &[u64]| {
        counts
            .iter()
            .enumerate()
            .map(|(depth, count)| format!("{depth} {count}\n"))
            .collect::<String>()
    };
    for space in ["sliding:3x3", "pieces:5x5:4", "pancake:8", "hanoi:8", "cube2"] {
        let ended = run("census", &[space, "--threads", "2"], "");
        assert!(ended.err.contains("a hardest state") && ended.err.contains("###"));
        assert_eq!(ended.answer(), lines(&known(space)));
    }
    for space in ["sliding:3x4", "sliding:4x4", "sliding:5x5"] {
        let stopped = run("census", &[space, "--max-depth", "9"], "");
        stopped.assert_failed(3, "depth limit");
        assert_eq!(stopped.out, lines(&known(space)[..10]));
    }
}

#[test]
fn a_bad_line_does_not_stop_the_others() {
    let input = "# three boards\n1 0 3 4 2 5 7 8 6\n\n1 1 2 0\n213/456/780\r\n1 2/0 3";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [input.as_bytes(), &utf16] {
        let ended = run("sliding_puzzle", &["--lines"], input);
        ended.assert_failed(2, "line 4: tile 1");
        assert_eq!(ended.out, "3\nerror\n-1\n1\n");
    }
}

#[test]
fn files_and_standard_input_may_be_utf16() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text| Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(order));
        assert_eq!(run("eight_puzzle", &[], utf16("1 0 3\r\n4 2 5\r\n7 8 6")).answer(), "3\n");
        assert_eq!(run("piece_connection", &[], utf16("*…*")).answer(), "3\n");
        std::fs::write(&file, utf16("S.E\r\n")).unwrap();
        assert!(run("maze", &[file.path().to_str().unwrap()], "").answer().starts_with("2\n"));
    }
}

#[test]
fn bytes_of_another_encoding_get_a_warning() {
    let titled = run("eight_puzzle", &[], b"# R\xE4tsel\n1 0 3\n4 2 5\n7 8 6");
    assert!(titled.err.contains("save it as UTF-8"), "{titled:?}");
    assert_eq!(titled.answer(), "3\n");
    for board in [&b"*\x85*"[..], b"\x85..\n*...*", b"*.*\xC3"] {
        run("piece_connection", &[], board).assert_failed(2, "save it as UTF-8");
    }
}

#[test]
fn a_line_is_answered_before_the_input_ends() {
    let mut running = start("sliding_puzzle", &["--lines"]);
    running.0.stdin.as_mut().unwrap().write_all(b"1 2/0 3\n").unwrap();
    let mut output = running.0.stdout.take().unwrap();
    let reader = std::thread::spawn(move || {
        let mut answer = [0; 2];
        output.read_exact(&mut answer).map(|()| answer)
    });
    eventually(|| reader.is_finished());
    assert_eq!(&reader.join().unwrap().unwrap(), b"1\n");
}

#[test]
fn a_deadline_gives_some_solution_and_says_whether_it_is_the_best() {
    let goal = SlidingBoard::solved("10x10".parse().unwrap()).unwrap();
    let (hard, easy) = (SlidingBoard::random(&goal, 1), goal.slide(Direction::Down).unwrap());
    assert_eq!(run("sliding_puzzle", &[], easy.to_string()).answer(), "1\n");
    // Memory ends the search of the hard board, so nothing here waits for the clock.
    let flags = ["--lines", "--within", "600", "--memory-limit", "4"];
    let ended = run("sliding_puzzle", &flags, format!("{hard:#}\n{easy:#}\n213/456/780"));
    let notes = ended.err.clone();
    let [long, 1, -1] =
        ended.answer().lines().map(|line| line.parse().unwrap()).collect::<Vec<i32>>()[..]
    else {
        panic!()
    };
    assert!(
        notes.starts_with(&format!("{long} is not proved best"))
            && notes.ends_with("\n1 is proved best\n"),
        "{notes}"
    );
    let drawn = run("sliding_puzzle", &["--within", "600", "--path"], "1 2/0 3").answer();
    assert_eq!(drawn, "1\n\n1 2\n0 3\n\nmove 1: 3 left\n1 2\n3 0\n");
    run("sliding_puzzle", &["--within", "0"], hard.to_string()).assert_failed(3, "time limit");
}

#[test]
fn tables_are_kept_between_runs() {
    let folder = tempfile::tempdir().unwrap();
    let solve = || {
        run(
            "sliding_puzzle",
            &["0 5 3 2 1/9 4 8 7 6", "--tables", folder.path().to_str().unwrap()],
            "",
        )
    };
    assert_eq!([solve().answer(), solve().answer()], ["55\n"; 2]);
    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&file, "SSSEARCH").unwrap();
    let ended = solve();
    ended.assert_failed(2, "truncated");
    ended.assert_failed(2, &format!("delete {}", file.display()));
}

#[test]
fn the_other_examples_answer() {
    assert_eq!(run("water_jugs", &[], "").answer().lines().count(), 6);
    assert_eq!(
        run("compare_strategies", &[], "")
            .answer()
            .lines()
            .filter(|line| line.contains(" 181439 "))
            .count(),
        4
    );
    let rush_hour = run("rush_hour", &[], "").answer();
    assert!(
        rush_hour.starts_with("51\n")
            && rush_hour.contains("Of 4780 positions, the hardest takes 51 moves")
    );
    let maze = run("maze", &["-", "--turn-cost", "10"], "...\nS#E\n...\n.#.").answer();
    assert_eq!(maze, "34\nOOO\nS#E\nOOO\n.#.\ntiles on best paths: 8\nbest paths: 2\n");
}

#[test]
fn a_game_map_answers_each_query_and_names_a_bad_line() {
    const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n..@@.\n...T.\n@..@.\n";
    const QUERIES: &str = "version 1\n0\tmy map\t5\t3\t0\t0\t2\t2\t2.82843\n0 m 5 3 0 0 4 0 0\n";
    let folder = tempfile::tempdir().unwrap();
    let files = ["map", "scen"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let answer = |map: &str, queries: &str, flags: &[&str]| {
        files
            .iter()
            .zip([map, queries])
            .for_each(|(file, text)| std::fs::write(file, text).unwrap());
        run("game_map", &[&[&files[0][..], &files[1]], flags].concat(), "")
    };
    for end in ["\n", "\r\n", "\r"] {
        let [map, queries] =
            [MAP, QUERIES].map(|text| format!("\u{FEFF}{}", text.replace('\n', end)));
        assert_eq!(answer(&map, &queries, &[]).answer(), "2.82843\n-1\n");
    }
    assert_eq!(answer(MAP, QUERIES, &["--draw", "1"]).answer(), "2.82843\nS.@@.\n.*.@.\n@.G@.\n");
    assert_eq!(answer(MAP, QUERIES, &["--draw", "2"]).answer(), "-1\nS+@@G\n+++@.\n@++@.\n");
    answer(MAP, QUERIES, &["--draw", "3"]).assert_failed(2, "numbered 1 to 2");
    for (from, to, cause) in [
        ("...T.", "...T", "line 6: this row has 4 cells"),
        ("...T.", "..?T.", "line 6: column 3"),
        ("@..@.\n", "", "line 6: the map ends here"),
        ("height 3", "height x", "line 2"),
        ("0 0 4 0 0", "0 0 3 0 0", "line 3: (3, 0) is not an open cell"),
        ("m 5 3", "m 5 4", "line 3: this query is for a map of 5 by 4"),
        ("0 m 5", "m 5", "line 3: found 8 fields"),
        (QUERIES, "version 1\n", "scen: the file holds no queries"),
    ] {
        answer(&MAP.replace(from, to), &QUERIES.replace(from, to), &[]).assert_failed(2, cause);
    }
}

#[test]
fn twisty_solves_scrambles_and_counts_positions() {
    let twisty = |arguments: &[&str], input: &str| run("twisty", arguments, input);
    assert_eq!(twisty(&[], "\u{FEFF}R U2 F'\r\n\r\n# none\r\nR R'").answer(), "3 F U2 R'\n0\n");
    assert_eq!(twisty(&["--quarter-turns", "--threads", "2"], "R U2").answer(), "3 U U R'\n");
    assert_eq!(twisty(&["--moves", "U,R"], "R U\nF").answer(), "2 U' R'\n-1\n");
    let mixed = twisty(&[], "R\nR Q\nU");
    mixed.assert_failed(2, "line 2: there is no move \"Q\"");
    assert_eq!(mixed.out, "1 R'\nerror\n1 U'\n");
    twisty(&["--moves", "U,Q"], "").assert_failed(2, "no move \"Q\"");
    twisty(&["--time-limit", "0"], "R U").assert_failed(3, "time limit");
    twisty(&["--census", "--memory-limit", "1"], "").assert_failed(3, "memory limit");

    let file = tempfile::NamedTempFile::new().unwrap();
    let census = |turn: &str| {
        std::fs::write(
            &file,
            format!(
                "Set P 40 1\nMove A\nP\n{turn} {}\nEnd",
                Vec::from_iter((6..=40).map(|n| n.to_string())).join(" ")
            ),
        )
        .unwrap();
        twisty(&[file.path().to_str().unwrap(), "--census", "--quarter-turns"], "")
    };
    assert_eq!(census("2 3 4 5 1").answer(), "0 1\n1 2\n2 2\n");
    census("2 3 4 5 5").assert_failed(2, "line 4: set P of `Move A`: it is no permutation");
}

#[test]
fn a_closed_pipe_ends_an_example_quietly() {
    let commands: [&[&str]; 9] = [
        &["twisty", "--census"],
        &["eight_puzzle", "867254301", "--path"],
        &["piece_connection", "*...*", "--path"],
        &["water_jugs"],
        &["compare_strategies"],
        &["census", "sliding:3x4"],
        &["rush_hour"],
        &["sliding_puzzle", "867254301", "--path"],
        &["maze"],
    ];
    for command in commands {
        let mut running = start(command[0], &command[1..]);
        drop(running.0.stdout.take());
        let ended = running.wait();
        assert_eq!((ended.status, &ended.err[..]), (Some(0), ""), "{command:?}");
    }
}
