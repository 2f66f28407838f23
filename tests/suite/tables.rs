//! Distance tables and their files.

use std::fs;

use state_space_search::problems::pieces::PieceConnection;
use state_space_search::problems::sliding::{Patterns, SlidingBoard, SlidingPuzzle};
use state_space_search::*;

use crate::support::counts::known;
use crate::support::graph::{Chain, Graph};
use crate::support::{answer, sliding};

#[test]
fn five_tables_answer_every_input_of_baekjoon_1035() {
    let mut inputs = 0;
    for pieces in 1..=5 {
        let problem = PieceConnection::new("5x5".parse().unwrap(), pieces).unwrap();
        let table = Distances::new(&problem).visited(PermutationRank).build().unwrap();
        let (sets, mut counts) =
            (rank::Combinations::new(25, pieces).unwrap(), vec![0; table.counts().len()]);
        for state in (0..).map_while(|rank| sets.unrank(rank)) {
            let distance = table.distance(&state).unwrap();
            counts[distance.unwrap() as usize] += 1;
            inputs += 1;
            assert!(inputs % 499 != 0 || distance == answer(Bfs::new(&problem).distance(state)));
        }
        assert_eq!(counts, known(&format!("pieces:5x5:{pieces}")));
        assert_eq!(counts, table.counts());
    }
    assert_eq!(inputs, 68_405);
}

#[test]
fn every_kind_of_table_comes_back_from_its_file() {
    let (puzzle, folder) = (SlidingPuzzle::eight(), tempfile::tempdir().unwrap());
    let file = folder.path().join("eight.table");
    let boards =
        (0..40).map(|seed| puzzle.state(&SlidingBoard::random(puzzle.goal(), seed)).unwrap());
    let solved: Vec<_> =
        boards.map(|start| (start, answer(Bfs::new(&puzzle).solve(start)))).collect();
    each!(strategy in [PermutationRank, Bitset, puzzle.bit_parallel().unwrap()] => {
        let builder = || Distances::new(&puzzle).visited(strategy.clone());
        for built in [builder().build(), builder().compact().threads(2).build()] {
            built.unwrap().save(&file).unwrap();
            let table = builder().load(&file).unwrap();
            assert_eq!(table.counts(), known("sliding:3x3"));
            assert!(solved.iter().all(|(start, path)| table.path(start).unwrap() == *path));
            assert_eq!(table.distance(&puzzle.state(&"213/456/780".parse().unwrap()).unwrap()), Ok(None));
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn depths_past_255_and_65535_are_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for last in [254, 255, 256, 65_534, 65_535, 70_000] {
        let builder = || {
            Distances::new(Chain { goal: Some(last) }).visited(Bitset::by(last + 2, |&n: &u64| n))
        };
        builder().build().unwrap().save(&file).unwrap();
        let table = builder().load(&file).unwrap();
        assert!((0..=last + 1).all(|n| table.distance(&n) == Ok(last.checked_sub(n))));
    }
}

fn refusal<T: std::fmt::Debug>(result: Result<T>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidFile, "{error}");
    error.to_string()
}

#[test]
fn any_damage_to_a_file_is_found() {
    let (puzzle, file) = (sliding("2x2"), tempfile::NamedTempFile::new().unwrap());
    let builder =
        || Distances::new(&puzzle).visited(PermutationRank).limits(Limits::new().memory(1 << 20));
    builder().build().unwrap().save(&file).unwrap();
    let sound = fs::read(&file).unwrap();
    let load = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        refusal(builder().load_or_build(&file))
    };
    for at in 0..sound.len() {
        assert!(load(&sound[..at]).contains("truncated"));
        let mut flipped = sound.clone();
        flipped[at] ^= 0x40;
        let cause = match at {
            ..8 => "not a file of",
            8..12 => "newer",
            _ => "damaged",
        };
        assert!(load(&flipped).contains(cause), "{at}");
        assert_eq!(fs::read(&file).unwrap(), flipped);
    }
    assert!(load(&[&sound[..], &[0]].concat()).contains("damaged"));

    // Sizes that are absurd, under checksums that match.
    let body = 32 + puzzle.identity().len();
    for at in [16, body, body + 16, body + 24] {
        let mut forged = sound.clone();
        forged[at..at + 8].copy_from_slice(&(1u64 << 50).to_le_bytes());
        let (header, rest) = (crc32(&forged[..28]), crc32(&forged[32..sound.len() - 4]));
        forged[28..32].copy_from_slice(&header);
        forged[sound.len() - 4..].copy_from_slice(&rest);
        assert!(!load(&forged).contains("checksum"));
    }
}

fn crc32(bytes: &[u8]) -> [u8; 4] {
    let shift = |crc: u32, _| crc >> 1 ^ (0xEDB8_8320 * (crc & 1));
    (!bytes.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift)))
        .to_le_bytes()
}

#[test]
fn a_table_of_anything_else_is_refused() {
    let (puzzle, file) = (sliding("2x3"), tempfile::NamedTempFile::new().unwrap());
    Distances::new(&puzzle).visited(PermutationRank).build().unwrap().save(&file).unwrap();
    let other_goal = SlidingPuzzle::new(&"012/345".parse().unwrap()).unwrap();
    assert!(
        refusal(Distances::new(other_goal).visited(PermutationRank).load(&file))
            .contains("goal 1 2 3/4 5 0")
    );
    assert!(
        refusal(Distances::new(&puzzle).visited(Bitset).load(&file)).contains("another indexer")
    );

    // These have the same name and the same bound.
    let graph = Graph::new(&[(0, 1, 1u32), (1, 2, 1), (2, 3, 1)], 3);
    let [forward, backward] =
        [0, 3].map(|flip| Bitset::by(4, move |&node: &usize| node as u64 ^ flip));
    Distances::new(&graph).visited(forward).build().unwrap().save(&file).unwrap();
    refusal(Distances::new(&graph).visited(backward).load(&file));
    refusal(Distances::new(Graph { goals: vec![2], ..graph.clone() }).visited(forward).load(&file));
    refusal(
        Distances::new(Graph::new(&[(0, 2, 1u32), (1, 2, 1), (2, 3, 1)], 3))
            .visited(forward)
            .load(&file),
    );
}

#[test]
fn the_error_of_a_file_keeps_its_source() {
    const fn may_cross_a_panic<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>(_: &T) {}
    let table = Distances::new(sliding("2x2")).visited(PermutationRank).build().unwrap();
    let error = table.save(tempfile::tempdir().unwrap().path().join("missing/table")).unwrap_err();
    let source = std::error::Error::source(&error).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
    assert!(error.to_string().ends_with(&source.unwrap().to_string()), "{error}");
    assert_eq!(error, Error::new(ErrorKind::Io, error.to_string()));
    may_cross_a_panic(&error);
}

#[test]
fn a_failed_save_leaves_nothing_behind() {
    let (puzzle, folder) = (sliding("2x2"), tempfile::tempdir().unwrap());
    let table = Distances::new(&puzzle).visited(PermutationRank).build().unwrap();
    fs::create_dir_all(folder.path().join("taken/inside")).unwrap();
    for name in ["taken", "missing/table"] {
        assert_eq!(table.save(folder.path().join(name)).unwrap_err().kind(), ErrorKind::Io);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The fixtures were written by release 0.1.0. They must load in every later one.
#[test]
fn files_of_format_version_1_load() {
    let (puzzle, folder) = (sliding("2x3"), std::path::Path::new("tests/fixtures/v1"));
    let pieces = PieceConnection::new("5x5".parse().unwrap(), 2).unwrap();
    let hardest = puzzle.state(&"450/123".parse().unwrap()).unwrap();
    let builder = || Distances::new(&puzzle);
    let distances = [
        builder()
            .visited(PermutationRank)
            .load(folder.join("rank.table"))
            .unwrap()
            .distance(&hardest),
        builder()
            .visited(Bitset)
            .load(folder.join("bitset-compact.table"))
            .unwrap()
            .distance(&hardest),
        builder()
            .visited(puzzle.bit_parallel().unwrap())
            .load(folder.join("bit-parallel.table"))
            .unwrap()
            .distance(&hardest),
    ];
    assert!(distances.iter().all(|distance| *distance == Ok(Some(21))));
    let table =
        Distances::new(&pieces).visited(PermutationRank).load(folder.join("pieces.table")).unwrap();
    assert_eq!(table.distance(&(1 | 1 << 24)), Ok(Some(7)));

    let patterns = folder.join("patterns");
    let heuristic = Patterns::new(puzzle.goal(), 3).folder(&patterns).build().unwrap();
    assert_eq!(fs::read_dir(patterns).unwrap().count(), 2, "the saved tables were not used");
    Checker::new(&puzzle, puzzle.goals(), 360).unwrap().heuristic(heuristic).unwrap();
}

#[test]
fn a_save_removes_what_a_killed_writer_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let kept = ["other.1-0.tmp", "table", "table.backup.tmp", "table.tmp"];
    for name in kept.iter().chain(&["table.1-0.tmp", "table.4000000000-17.tmp"]) {
        std::fs::write(folder.path().join(name), "begun").unwrap();
    }
    let table = Distances::new(sliding("2x3")).visited(PermutationRank).build().unwrap();
    // Each of these would fail if another removed its file, or chose the same name.
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..20).for_each(|_| table.save(folder.path().join("table")).unwrap()));
        }
    });
    let mut names =
        Vec::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, kept);
}
