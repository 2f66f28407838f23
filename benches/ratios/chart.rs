//! The ratios on grids against their size, as a line chart in SVG.

use std::fmt::Write;

use crate::race::Score;

/// How the work of each line begins, what else it contains, and the line's label and colour.
const SERIES: [[&str; 4]; 3] = [
    ["`bfs`", " grid (", "bfs", "#0072b2"],
    ["`dijkstra`", "to 9 (", "dijkstra, costs 1 to 9", "#009e73"],
    ["`dijkstra`", "to 9000 (", "dijkstra, costs 1 to 9,000", "#d55e00"],
];
const SIZES: [&str; 7] = ["10", "100", "1,000", "10,000", "100,000", "1 million", "10 million"];

const LEFT: f64 = 56.0;
const RIGHT: f64 = 716.0;
const TOP: f64 = 92.0;
const BOTTOM: f64 = 340.0;

pub fn draw(scores: &[Score]) -> String {
    let line = |[start, part, ..]: [&'static str; 4]| {
        scores.iter().filter(move |score| {
            score.name == "closures" && score.work.starts_with(start) && score.work.contains(part)
        })
    };
    let most =
        SERIES.into_iter().flat_map(line).map(|score| score.ratio).fold(2.0, f64::max).ceil();
    let x = |states: f64| LEFT + (states.log10() - 0.75) / 6.5 * (RIGHT - LEFT);
    let y = |ratio: f64| BOTTOM - ratio / most * (BOTTOM - TOP);
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="740" height="392" font-family="sans-serif" font-size="12" fill="#202124">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Times faster than pathfinding, from corner to corner of a grid</text>
<text x="16" y="46" fill="#555">The same closures on (i32, i32) cells for both: no traits, no hooks, one thread</text>
<text x="386" y="380" text-anchor="middle">states searched</text>
"##,
    );
    for ratio in 0..=most as u32 {
        let (y, stroke) = (y(ratio.into()), if ratio == 1 { "#202124" } else { "#e0e0e0" });
        _ = writeln!(svg, r#"<path d="M{LEFT} {y:.1} H{RIGHT}" stroke="{stroke}"/>"#);
        _ = writeln!(svg, r#"<text x="48" y="{:.1}" text-anchor="end">{ratio}×</text>"#, y + 4.0);
    }
    _ = writeln!(
        svg,
        r#"<text x="{RIGHT}" y="{:.1}" text-anchor="end">pathfinding</text>"#,
        y(1.0) + 15.0
    );
    for (power, size) in (1..).zip(SIZES) {
        _ = writeln!(
            svg,
            r#"<text x="{:.1}" y="358" text-anchor="middle">{size}</text>"#,
            x(10f64.powi(power))
        );
    }
    for (series @ [.., label, colour], left) in SERIES.into_iter().zip([56, 130, 310]) {
        let points = line(series).map(|score| (x(score.states as f64), y(score.ratio)));
        draw_series(&mut svg, points, [label, colour], (left, 74));
    }
    svg + "</svg>\n"
}

/// A line through `points`, and its label at the place given last.
pub fn draw_series(
    svg: &mut String,
    points: impl Iterator<Item = (f64, f64)>,
    [label, colour]: [&str; 2],
    (left, top): (u32, u32),
) {
    let mut line = String::new();
    for (x, y) in points {
        _ = write!(line, "{x:.1},{y:.1} ");
        _ = writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#);
    }
    _ = writeln!(
        svg,
        r#"<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>"#
    );
    _ = writeln!(
        svg,
        r#"<text x="{left}" y="{top}" fill="{colour}" font-weight="bold">● {label}</text>"#
    );
}
