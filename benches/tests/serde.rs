//! The forms of docs/file-formats.md, which later versions must go on reading.

use std::fmt::Debug;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_str, to_string};
use state_space_search::problems::pieces::PieceBoard;
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
use state_space_search::problems::{Cell, Direction, Shape};
use state_space_search::{Bfs, Limits, Outcome, Path, Stats, Stop};

#[track_caller]
fn has_form<T: Serialize + DeserializeOwned + Debug>(value: T, json: &str) {
    assert_eq!(to_string(&value).unwrap(), json);
    assert_eq!(format!("{:?}", from_str::<T>(json).unwrap()), format!("{value:?}"));
}

#[track_caller]
fn is_refused<T: DeserializeOwned + Debug>(json: &str, cause: &str) {
    let message = from_str::<T>(json).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn each_type_has_its_documented_form() {
    has_form(
        Path::from_steps(1, [("add 1".to_string(), 2)]),
        r#"{"states":[1,2],"moves":["add 1"],"cost":1}"#,
    );
    has_form(
        [Outcome::Found(7), Outcome::Unreachable, Outcome::Stopped(Stop::Time)],
        r#"[{"Found":7},"Unreachable",{"Stopped":"Time"}]"#,
    );
    has_form(
        Stats::default(),
        r#"{"expanded":0,"generated":0,"stored":0,"depth":0,"peak_bytes":0}"#,
    );
    has_form(
        Limits::new().depth(9).time(Duration::from_secs(2)),
        r#"{"depth":9,"states":null,"memory":null,"time":{"secs":2,"nanos":0}}"#,
    );
    has_form(
        "1 2/3 0".parse::<SlidingBoard>().unwrap(),
        r#"{"shape":{"rows":2,"columns":2},"tiles":[1,2,3,0]}"#,
    );
    has_form(
        PieceBoard::new("8x8".parse().unwrap(), 1 << 63 | 1).unwrap(),
        r#"{"shape":{"rows":8,"columns":8},"pieces":[0,63]}"#,
    );
    has_form((Cell { row: 0, column: 4 }, Direction::Up), r#"[{"row":0,"column":4},"Up"]"#);
}

/// Version 0.2.0 wrote these files. JSON pins the names of fields and variants, and postcard their order.
#[test]
fn the_files_of_the_first_release_with_serde_open() {
    #[track_caller]
    fn opens<T: DeserializeOwned + Debug>(name: &str, value: T) {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/serde-0.2.0");
        let [json, binary] = ["json", "postcard"]
            .map(|form| std::fs::read(format!("{folder}/{name}.{form}")).unwrap());
        for read in
            [serde_json::from_slice::<T>(&json).unwrap(), postcard::from_bytes(&binary).unwrap()]
        {
            assert_eq!(format!("{read:?}"), format!("{value:?}"));
        }
    }
    opens(
        "path",
        Path::from_steps(1, [("add 1".to_string(), 2), ("triple".into(), 6)]).with_cost(5.5),
    );
    let stops = [
        Stop::Depth,
        Stop::States,
        Stop::Time,
        Stop::Memory,
        Stop::Cancelled,
        Stop::Cost,
        Stop::Width,
    ];
    opens(
        "outcomes",
        [&[Outcome::Found(7), Outcome::Unreachable][..], &stops.map(Outcome::Stopped)].concat(),
    );
    let mut stats = Stats::default();
    (stats.expanded, stats.generated, stats.stored, stats.depth, stats.peak_bytes) =
        (1, 2, 3, 4, 5 << 32);
    opens("stats", stats);
    opens(
        "limits",
        [Limits::new(), Limits::new().depth(1).states(2).memory(3).time(Duration::new(4, 5))],
    );
    opens("sliding-board", "1 2 3/4 0 5".parse::<SlidingBoard>().unwrap());
    opens("piece-board", "*../.**".parse::<PieceBoard>().unwrap());
    let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    opens("grid", (Shape::new(2, 3).unwrap(), Cell { row: 1, column: 2 }, directions));
}

#[test]
fn a_solution_survives_the_trip_and_limits_from_a_file_apply() {
    let puzzle = SlidingPuzzle::eight();
    let start = puzzle.state(&"123/450/678".parse().unwrap()).unwrap();
    let solve = |limits| Bfs::new(&puzzle).limits(from_str(limits).unwrap()).solve(start).unwrap();
    assert_eq!(solve(r#"{"depth":12}"#).outcome, Outcome::Stopped(Stop::Depth));
    let report = solve("{}").map(|path| {
        path.map_states(|tiles| puzzle.board(&tiles).unwrap())
            .map_moves(|slide| slide.tile_direction())
    });
    let saved = (report.outcome, report.stats);
    assert_eq!(saved, from_str(&to_string(&saved).unwrap()).unwrap());
}

#[test]
fn a_value_that_breaks_its_rules_is_refused() {
    is_refused::<Path<u8, u8>>(r#"{"states":[],"moves":[],"cost":0}"#, "one more state than moves");
    is_refused::<Limits>(r#"{"dept":9}"#, "unknown field `dept`");
    let square = |rest: &str| format!(r#"{{"shape":{{"rows":2,"columns":2}},{rest}}}"#);
    is_refused::<SlidingBoard>(&square(r#""tiles":[1,1,3,0]"#), "tile 1");
    is_refused::<SlidingBoard>(r#"{"shape":{"rows":0,"columns":2},"tiles":[]}"#, "0x2");
    for (pieces, cause) in
        [("[4]", "no cell 4"), ("[64]", "no cell 64"), ("[1,1]", "two pieces"), ("[]", "no pieces")]
    {
        is_refused::<PieceBoard>(&square(&format!(r#""pieces":{pieces}"#)), cause);
    }
}
