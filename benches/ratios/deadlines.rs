//! The length of the solutions to 24-puzzles against the time allowed, as a table and as a chart.

use std::fmt::Write;
use std::time::{Duration, Instant};

use state_space_search::problems::sliding::{
    LinearConflict, Manhattan, SlidingBoard, SlidingPuzzle, Solver,
};
use state_space_search::{AnytimeAStar, Approximation, Beam, Limits, Report, Result};

const MILLISECONDS: [u64; 5] = [10, 30, 100, 300, 1000];

/// The label and the colour of each method.
const METHODS: [[&str; 2]; 3] = [
    ["Solver::approximate", "#0072b2"],
    ["Beam, Manhattan", "#009e73"],
    ["AnytimeAStar, linear conflict", "#d55e00"],
];

fn length<S, M, U>(report: Result<Report<Approximation<S, M, u32>, U>>) -> Option<u32> {
    report.unwrap().into_result().ok().flatten().map(|found| found.path.cost())
}

/// Boards from a file whose lines end in 25 tiles, or else 50 from a seed.
fn boards(goal: &SlidingBoard, file: Option<&std::path::Path>) -> Vec<SlidingBoard> {
    let Some(file) = file else {
        return (0..50).map(|seed| SlidingBoard::random(goal, seed)).collect();
    };
    crate::boards_in(file, 25)
}

/// Prints the table, and returns the chart.
pub fn run(file: Option<&std::path::Path>) -> String {
    let goal = SlidingBoard::new("5x5".parse().unwrap(), &Vec::from_iter(0..25)).unwrap();
    let (puzzle, boards) = (&SlidingPuzzle::wide(&goal), boards(&goal, file));
    let solve = |method, board: &SlidingBoard, limits| match (method, puzzle.state(board).unwrap())
    {
        (0, _) => length(Solver::new(&goal).limits(limits).approximate(board)),
        (1, start) => {
            length(Beam::new(puzzle).heuristic(Manhattan::new(&goal)).limits(limits).solve(start))
        }
        (_, start) => length(
            AnytimeAStar::new(puzzle)
                .heuristic(LinearConflict::new(&goal))
                .limits(limits)
                .solve(start),
        ),
    };
    println!(
        "\n| Method | Time a board | Mean length | Unanswered | Longest time |\n|---|--:|--:|--:|--:|"
    );
    let point = |method: usize, milliseconds| {
        let (limit, mut longest, mut lengths) =
            (Duration::from_millis(milliseconds), Duration::ZERO, Vec::new());
        for board in &boards {
            let began = Instant::now();
            lengths.extend(solve(method, board, Limits::new().time(limit)));
            longest = longest.max(began.elapsed());
        }
        let (mean, missing) = (
            f64::from(lengths.iter().sum::<u32>()) / lengths.len() as f64,
            boards.len() - lengths.len(),
        );
        println!("| {} | {limit:?} | {mean:.1} | {missing} | {longest:.1?} |", METHODS[method][0]);
        (missing == 0).then_some(mean)
    };
    chart(std::array::from_fn(|method| {
        MILLISECONDS.map(|milliseconds| point(method, milliseconds))
    }))
}

/// A point is left out unless every board was answered.
fn chart(means: [[Option<f64>; 5]; 3]) -> String {
    let all = || means.iter().flatten().flatten().copied();
    let (low, high) = (
        all().fold(100.0, f64::min) as u32 / 10 * 10,
        (all().fold(120.0, f64::max) as u32).next_multiple_of(10) + 10,
    );
    let x = |milliseconds: u64| 80.0 + ((milliseconds as f64).log10() - 1.0) * 305.0;
    let y = |moves: f64| 340.0 - (moves - f64::from(low)) / f64::from(high - low) * 260.0;
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="740" height="392" font-family="sans-serif" font-size="12" fill="#202124">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Mean moves to solve a random 24-puzzle, against the time allowed</text>
<text x="386" y="380" text-anchor="middle">time a board</text>
"##,
    );
    for moves in (low..=high).step_by(10) {
        let y = y(moves.into());
        _ = writeln!(
            svg,
            r##"<path d="M56 {y:.1} H716" stroke="#e0e0e0"/><text x="48" y="{:.1}" text-anchor="end">{moves}</text>"##,
            y + 4.0
        );
    }
    for milliseconds in MILLISECONDS {
        _ = writeln!(
            svg,
            r#"<text x="{:.1}" y="358" text-anchor="middle">{:?}</text>"#,
            x(milliseconds),
            Duration::from_millis(milliseconds)
        );
    }
    for (([label, colour], means), left) in METHODS.into_iter().zip(means).zip([56, 240, 400]) {
        let points = MILLISECONDS
            .into_iter()
            .zip(means)
            .filter_map(|(time, mean)| Some((x(time), y(mean?))));
        crate::chart::draw_series(&mut svg, points, [label, colour], (left, 56));
    }
    svg + "</svg>\n"
}
