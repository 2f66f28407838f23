//! The ratios as a bar chart in SVG.

use std::fmt::Write;

use crate::race::Score;

const SERIES: [(&str, &str); 4] =
    [("plain loop", "#9aa0a6"), ("hash", "#0072b2"), ("bitset", "#e69f00"), ("rank", "#009e73")];

const WIDTH: f64 = 760.0;
const LEFT: f64 = 215.0;
const TOP: f64 = 62.0;
const BAR: f64 = 15.0;

pub fn draw(scores: &[Score]) -> String {
    let colour =
        |score: &Score| SERIES.iter().find(|series| series.0 == score.name).map(|series| series.1);
    let bars: Vec<_> = scores.iter().filter_map(|score| Some((score, colour(score)?))).collect();
    let scale = (WIDTH - LEFT - 110.0) / bars.iter().map(|bar| bar.0.ratio).fold(1.0, f64::max);
    let (mut body, mut y) = (String::new(), TOP);
    for group in bars.chunk_by(|a, b| a.0.work == b.0.work) {
        let work = group[0].0.work.replace('`', "").replace('<', "&lt;");
        let (name, states) = work.split_once(" (").unwrap_or((&work, ""));
        let (x, middle) = (LEFT - 10.0, y + BAR * group.len() as f64 / 2.0);
        _ = writeln!(
            body,
            r#"<text x="{x}" y="{}" text-anchor="end" font-size="13">{name}</text>"#,
            middle - 3.0
        );
        _ = writeln!(
            body,
            r##"<text x="{x}" y="{}" text-anchor="end" fill="#666">{}</text>"##,
            middle + 12.0,
            states.trim_end_matches(')')
        );
        for (score, colour) in group {
            let (length, name, ratio) = (score.ratio * scale, score.name, score.ratio);
            _ = writeln!(
                body,
                r#"<rect x="{LEFT}" y="{y}" width="{length:.1}" height="{}" fill="{colour}"/>"#,
                BAR - 2.0
            );
            _ = writeln!(
                body,
                r#"<text x="{:.1}" y="{}">{ratio:.1}× {name}</text>"#,
                LEFT + length.max(scale) + 5.0,
                y + 11.0
            );
            y += BAR;
        }
        y += 14.0;
    }
    let peer = LEFT + scale;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" font-family="sans-serif" font-size="11" fill="#202124">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Breadth-first search: times faster than pathfinding::bfs</text>
{body}<path d="M{peer:.1} {} V{}" stroke="#202124" stroke-dasharray="3 3"/>
<text x="{peer:.1}" y="{}" text-anchor="middle">pathfinding = 1</text>
</svg>
"##,
        TOP - 8.0,
        y - 10.0,
        TOP - 13.0,
    )
}
