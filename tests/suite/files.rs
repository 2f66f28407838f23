//! The examples, on files as people keep them.

use crate::programs::run;

#[path = "../../examples/cli/memory.rs"]
mod memory;

/// The first line of the answer, and the notes.
fn first_line(example: &str, arguments: &[&str], input: &str) -> (String, String) {
    let ended = run(example, arguments, input);
    let notes = ended.err.clone();
    (ended.answer().lines().next().unwrap().into(), notes)
}

fn quiet(answer: &str) -> (String, String) {
    (answer.into(), String::new())
}

#[test]
fn rush_hour_frees_the_car_that_is_named() {
    const LEVEL: &str = "AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR.";
    assert_eq!(first_line("rush_hour", &[LEVEL, "--car", "X"], ""), quiet("8"));
    assert_eq!(first_line("rush_hour", &[LEVEL, "--car", "A"], ""), quiet("2"));
    for red in ["X", "Z"] {
        let (answer, notes) = first_line("rush_hour", &[&LEVEL.replace('X', red)], "");
        assert!(answer == "2" && notes.contains(&format!("--car {red}")), "{notes}");
    }
    run("rush_hour", &[&LEVEL.replace('A', "D")], "").assert_failed(2, "--car");
    run("rush_hour", &[LEVEL, "--car", "."], "").assert_failed(2, "horizontal car .");
}

#[test]
fn rush_hour_reads_a_row_of_a_database_or_a_drawing() {
    for level in [
        "60 IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM 2332",
        "60,\"IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM\",2332\r\n",
        "+------+\n|IBBx..|\n|I..LDD|\n|JAAL..|\n|J.KEEM|\n|FFK..M|\n|GGHHHM|\n+------+",
    ] {
        assert_eq!(first_line("rush_hour", &["-"], level), quiet("60"));
    }
    run("rush_hour", &["0 0 0/A A 0/0 0 0"], "").assert_failed(2, "'0'");
}

#[test]
fn columns_beside_the_tiles_are_named_and_can_be_left_out() {
    const TILES: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    let (answer, notes) = first_line("sliding_puzzle", &[], &format!("16 {TILES}"));
    assert!(
        answer == "-1" && notes.contains("1x17") && notes.contains("--columns 2-17"),
        "{notes}"
    );
    assert_eq!(first_line("sliding_puzzle", &[], &format!("16 {TILES}/")).0, "-1");
    for (line, advice, columns) in [
        (format!("7 {TILES}"), "column 1 is no tile, add --columns 2-17", "2-"),
        (format!("7 1 {TILES}"), "column 1 is no tile, add --columns 3-18", "3-18"),
        (
            format!("{TILES} 57").replace(' ', ";"),
            "column 17 is no tile, add --columns 1-16",
            "1-16",
        ),
    ] {
        for example in ["sliding_puzzle", "eight_puzzle"] {
            run(example, &[], &line).assert_failed(2, advice);
            assert_eq!(first_line(example, &["--columns", columns], &line), quiet("1"));
        }
    }
    let list = run(
        "sliding_puzzle",
        &["--lines", "--columns", "2-17"],
        format!("# list\n1 {TILES}\n{TILES}"),
    );
    list.assert_failed(2, "line 3: column 17 is missing");
    assert_eq!(list.out, "1\nerror\n");
    let numbered = "A board\n0,1,2,3\n1,4,,5\n2,7,8,6";
    assert_eq!(first_line("eight_puzzle", &["--columns", "2-4"], numbered), quiet("2"));
    run("eight_puzzle", &["--columns", "0-9"], "").assert_failed(2, "counted from 1");
}

#[test]
fn a_board_for_the_other_goal_gets_a_hint_but_a_judge_does_not() {
    const BOARD: &str = "1 0 2 3/4 5 6 7/8 9 10 11/12 13 14 15";
    let (answer, notes) = first_line("eight_puzzle", &[BOARD, "--stats"], "");
    assert!(
        answer == "-1" && notes.contains("parity") && notes.contains("--goal \"0 1 2 3/4"),
        "{notes}"
    );
    assert!(!first_line("eight_puzzle", &["213/456/780", "--stats"], "").1.contains("hint"));
    assert_eq!(first_line("sliding_puzzle", &[BOARD], ""), quiet("-1"));
}

#[test]
fn lines_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let ended =
            run("sliding_puzzle", &["--lines"], ["123405786", ",,,", "1 1", "12/03"].join(end));
        ended.assert_failed(2, "line 3: ");
        assert_eq!(ended.out, "2\nerror\n1\n");
        assert_eq!(first_line("maze", &["-"], &["S#E", "..."].join(end)), quiet("3004"));
    }
}

#[test]
fn a_broken_cell_does_not_turn_its_line_into_a_comment() {
    let ended =
        run("sliding_puzzle", &["--lines"], "#N/A,2,3,4,0,5,7,8,6\n#Note, 1\n#DIV/0!;0\n12/03");
    ended.assert_failed(2, "line 1: column 1: stray character");
    assert_eq!(ended.out, "error\nerror\n1\n");
}

#[test]
fn white_space_around_a_maze_is_not_floor() {
    for maze in ["S#E\n   ", "   \nS#E", " S\n #\n E", "S \n# \nE "] {
        let (answer, notes) = first_line("maze", &["-"], maze);
        assert!(answer == "-1" && notes.contains("write . for floor"), "{maze:?}: {notes}");
    }
    for maze in [
        "S#E\n   \n###",
        "S#E\n\n...\n  ",
        "\tS#E\n\t...",
        "S # E\n. . .",
        "S,#,E\n.,,.",
        "\"S#E\"\n\"…\"",
    ] {
        assert_eq!(first_line("maze", &["-"], maze), quiet("3004"), "{maze:?}");
    }
    run("maze", &["-"], "\nS;#;E\n.;?;.").assert_failed(2, "line 3, column 3: stray character '?'");
}

#[test]
fn a_scenario_may_come_from_a_spreadsheet() {
    let folder = tempfile::tempdir().unwrap();
    let [map, queries] =
        ["m", "scen"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&map, "type,octile\nheight,2\nwidth,2\nmap,\n\"..\",\n..,\n").unwrap();
    for text in ["version 1,,\n0,\"m\",2,2,0,0,1,1,1.414\n,,", "version 1;;\n0;m;2;2;0;0;1;1;1,414"]
    {
        std::fs::write(&queries, text).unwrap();
        assert_eq!(first_line("game_map", &[&map, &queries], ""), quiet("1.41421"));
    }
}

#[test]
fn the_memory_available_is_that_of_the_tightest_cgroup() {
    let available = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in
            [("proc/meminfo", "MemTotal: 9 kB\nMemAvailable: 8 kB\n")].iter().chain(files)
        {
            std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(name), text).unwrap();
        }
        memory::available(root.path())
    };
    assert_eq!(
        available(&[("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "max\n")]),
        Some(8192)
    );
    let nested = [
        ("proc/self/cgroup", "0::/pod/job\n"),
        ("sys/fs/cgroup/pod/job/memory.max", "6000\n"),
        ("sys/fs/cgroup/pod/memory.max", "5000\n"),
        (
            "sys/fs/cgroup/pod/memory.stat",
            "anon_thp 1\nanon 700\nfile 4000\nshmem 1000\nshmem_thp 1\n",
        ),
    ];
    assert_eq!(available(&nested), Some(3300));
    let version_1 = [
        ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n"),
        ("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"),
        ("sys/fs/cgroup/memory/memory.stat", "total_rss 100\ntotal_shmem 50\n"),
    ];
    assert_eq!(available(&version_1), Some(2850));
}
