//! The maps and the scenario files of the Moving AI benchmarks.

use state_space_search::Result;

use super::text::{self, is_number, refuse};

/// Ground, swamp, water, trees, and two marks for what is out of bounds.
const MARKS: &str = ".GSWT@O";

/// Ground and swamp, which connect.
pub const LAND: &[u8] = b".GS";
pub const WATER: u8 = b'W';

/// A map as its file has it.
pub struct Terrain {
    pub width: i32,
    pub height: i32,
    /// Row after row.
    pub marks: Vec<u8>,
}

/// A line of a scenario file. A cell is a column and a row.
pub struct Scenario {
    /// The name of its map, without folders.
    pub map: String,
    pub start: (i32, i32),
    pub goal: (i32, i32),
}

impl Terrain {
    /// Reads `type octile`, `height N`, `width N` and `map`, a line each, and then the rows. A title may come first.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut lines, mut sides, mut has_begun) = (text::lines(text), [0, 0], false);
        let mut last = loop {
            let Some((number, line)) = lines.next() else {
                return refuse("no line says `map`, which comes before the rows");
            };
            match Vec::from_iter(text::words(&line.to_lowercase()).take(3))[..] {
                ["type", "octile"] => {}
                [side @ ("width" | "height"), cells] if has_begun || is_number(cells) => {
                    match cells.parse() {
                        Ok(cells @ 1..=30_000) => sides[usize::from(side == "height")] = cells,
                        _ => {
                            return refuse(format!(
                                "line {number}: {cells:?} is not a size from 1 to 30000"
                            ));
                        }
                    }
                }
                ["map"] if has_begun => break number,
                ref words if !has_begun && !matches!(words[..], ["type", _]) => continue,
                _ => {
                    return refuse(format!(
                        "line {number}: expected `type octile`, `height N`, `width N` or `map`"
                    ));
                }
            }
            has_begun = true;
        };
        let ([width @ (1..), height @ (1..)], mut marks) = (sides, Vec::new()) else {
            return refuse(format!("line {last}: the height and the width must come before `map`"));
        };
        for row in 0..height {
            let Some((number, line)) = lines.next() else {
                return refuse(format!(
                    "line {last}: the map ends here, after {row} of its {height} rows"
                ));
            };
            let line = line.trim_matches(text::is_padding);
            if let Some((column, stray)) =
                (1..).zip(line.chars()).find(|&(_, c)| !MARKS.contains(c))
            {
                return refuse(format!(
                    "line {number}: column {column} is {stray:?}, not one of {MARKS}"
                ));
            }
            if line.len() != width as usize {
                return refuse(format!(
                    "line {number}: this row has {} cells, not {width}",
                    line.len()
                ));
            }
            marks.extend(line.bytes());
            last = number;
        }
        match lines.next() {
            Some((number, _)) => {
                refuse(format!("line {number}: the map has more than its {height} rows"))
            }
            None => Ok(Self { width, height, marks }),
        }
    }

    /// For each cell, whether it is ground or swamp.
    pub fn land(&self) -> Vec<bool> {
        self.marks.iter().map(|mark| LAND.contains(mark)).collect()
    }

    /// For each cell, whether it is water, which connects only to water.
    pub fn water(&self) -> Vec<bool> {
        self.marks.iter().map(|&mark| mark == WATER).collect()
    }

    /// Reads one of the [`queries`]. It has a bucket, the map's name, width and height, the start, the goal and the best length.
    pub fn scenario(&self, line: &str) -> Result<Scenario> {
        // The name may have spaces in it, so the numbers are counted from the end.
        let words = Vec::from_iter(text::words(text::without_comment(line)).take(100));
        let [_, ref name @ .., width, height, x, y, goal_x, goal_y, _] = words[..] else {
            return missing(&words);
        };
        let pair = |a: &str, b: &str| match (a.parse(), b.parse()) {
            (Ok(a), Ok(b)) => Ok((a, b)),
            _ => refuse(format!("{a:?} and {b:?} are not two whole numbers")),
        };
        if name.is_empty()
            || name.len() > 1 && is_number(name[name.len() - 1]) && name[0].ends_with(".map")
        {
            return missing(&words);
        }
        let map = name.join(" ").rsplit(['/', '\\']).next().unwrap_or_default().into();
        if pair(width, height)? != (self.width, self.height) {
            return refuse(format!(
                "this query is for a map of {width} by {height}, not {} by {}; give the file of {map} at that size, \
                 since some maps also come scaled",
                self.width, self.height
            ));
        }
        let [start, goal] = [pair(x, y)?, pair(goal_x, goal_y)?].map(|(x, y)| {
            let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
            match is_inside.then(|| self.marks[(y * self.width + x) as usize]) {
                Some(mark) if LAND.contains(&mark) || mark == WATER => Ok((x, y)),
                Some(mark) => refuse(format!(
                    "({x}, {y}) is not an open cell of the map, but {}",
                    char::from(mark)
                )),
                None => refuse(format!("({x}, {y}) lies outside the map")),
            }
        });
        Ok(Scenario { map, start: start?, goal: goal? })
    }
}

fn missing(words: &[&str]) -> Result<Scenario> {
    let wanted = "bucket, map, width, height, start x and y, goal x and y, length";
    refuse(format!("found {} fields, and not these 9: {wanted}", words.len()))
}

/// The lines of a scenario file that are queries, with their numbers. A title, the version and a row of headings may come first.
pub fn queries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_version =
        |line| text::words(line).next().is_some_and(|word| word.eq_ignore_ascii_case("version"));
    let mut has_version = false;
    let lines = text::lines(text).skip_while(move |&(_, line)| {
        let numbers = text::words(line).filter(|word| word.parse::<f64>().is_ok()).count();
        let is_title = numbers < if has_version { 1 } else { 3 };
        has_version |= is_version(line);
        is_title
    });
    lines.filter(move |(_, line)| !is_version(line))
}
