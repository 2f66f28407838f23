//! A game map and its queries, in the formats of the Moving AI benchmarks.

use state_space_search::{Error, Result};

/// A column and a row, from the top left.
pub type Cell = (i32, i32);

/// A step goes to any of eight neighbours, and cuts no corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Straight,
    Diagonal,
}

pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row after row.
    pub open: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub start: Cell,
    pub goal: Cell,
}

/// The straight and the diagonal steps between two cells, if nothing is in the way.
#[inline]
pub fn octile(a: Cell, b: Cell) -> (u32, u32) {
    let (across, down) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    (across.abs_diff(down), across.min(down))
}

fn invalid<T>(line: usize, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::invalid_input(format!("line {line}: {message}")))
}

/// A spreadsheet may pad a line with its separators, and put quotes around a cell.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{1A}')
}

/// The words of a line. Between semicolons or tabs, a comma is a decimal mark.
fn words(line: &str) -> Vec<&str> {
    let has_decimal_commas = line.contains([';', '\t']);
    line.split(|c| is_padding(c) && !(c == ',' && has_decimal_commas))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The lines that hold anything, with their numbers. They may end in LF, CRLF or CR.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split("\r\n").flat_map(|part| part.split(['\r', '\n']));
    (1..).zip(lines.map(|line| line.trim_matches(is_padding))).filter(|(_, line)| !line.is_empty())
}

impl Map {
    /// Reads `type octile`, `height N`, `width N` and `map`, a line each, and then the rows.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut lines, mut width, mut height) = (numbered_lines(text), None, None);
        let mut last = loop {
            let Some((number, line)) = lines.next() else {
                return Err(Error::invalid_input(
                    "no line says `map`, which comes before the rows",
                ));
            };
            let side = |text: &str| match text.parse() {
                Ok(cells @ 1..=30_000) => Ok(Some(cells)),
                _ => invalid(number, format!("{text:?} is not a size from 1 to 30000")),
            };
            match words(&line.to_lowercase())[..] {
                ["type", "octile"] => {}
                ["width", cells] => width = side(cells)?,
                ["height", cells] => height = side(cells)?,
                ["map"] => break number,
                _ => {
                    return invalid(
                        number,
                        "expected `type octile`, `height N`, `width N` or `map`",
                    );
                }
            }
        };
        let (Some(width), Some(height)) = (width, height) else {
            return invalid(last, "the height and the width must come before `map`");
        };
        let mut open = Vec::new();
        for row in 0..height {
            let Some((number, line)) = lines.next() else {
                return invalid(
                    last,
                    format!("the map ends here, after {row} of its {height} rows"),
                );
            };
            if let Some((at, stray)) =
                line.chars().enumerate().find(|&(_, c)| !".GS@OTW".contains(c))
            {
                return invalid(
                    number,
                    format!("column {} is {stray:?}, not one of .GS@OTW", at + 1),
                );
            }
            if line.len() != width as usize {
                return invalid(number, format!("this row has {} cells, not {width}", line.len()));
            }
            open.extend(line.chars().map(|c| ".GS".contains(c)));
            last = number;
        }
        match lines.next() {
            Some((number, _)) => {
                invalid(number, format!("the map has more than its {height} rows"))
            }
            None => Ok(Self { width, height, open }),
        }
    }

    /// Reads a scenario file. A line has a bucket, the map's name, its width and height, the start,
    /// the goal and the best length, with tabs, spaces, commas or semicolons between them.
    pub fn parse_queries(&self, text: &str) -> Result<Vec<Query>> {
        let mut lines = numbered_lines(text).peekable();
        lines.next_if(|(_, line)| line.to_lowercase().starts_with("version"));
        if lines.peek().is_none() {
            return Err(Error::invalid_input("the file holds no queries"));
        }
        lines.map(|(number, line)| self.parse_query(number, line)).collect()
    }

    fn parse_query(&self, number: usize, line: &str) -> Result<Query> {
        let fields = words(line);
        // The name may have spaces in it, so the numbers are counted from the end.
        let [_, _, .., width, height, x, y, goal_x, goal_y, _] = fields[..] else {
            let wanted = "bucket, map, width, height, start x and y, goal x and y, length";
            return invalid(number, format!("found {} of the 9 fields: {wanted}", fields.len()));
        };
        let pair = |a: &str, b: &str| match (a.parse(), b.parse()) {
            (Ok(a), Ok(b)) => Ok((a, b)),
            _ => invalid(number, format!("{a:?} and {b:?} are not two whole numbers")),
        };
        let (size, query) =
            (pair(width, height)?, Query { start: pair(x, y)?, goal: pair(goal_x, goal_y)? });
        if size != (self.width, self.height) {
            let own = format!("{} by {}", self.width, self.height);
            return invalid(
                number,
                format!("this query is for a map of {width} by {height}, not {own}"),
            );
        }
        match [query.start, query.goal].into_iter().find(|&cell| !self.is_open(cell)) {
            Some(cell) => invalid(number, format!("{cell:?} is not an open cell of the map")),
            None => Ok(query),
        }
    }

    /// The number of a cell of the map, below `open.len()`.
    #[inline]
    pub fn number(&self, (x, y): Cell) -> usize {
        (y * self.width + x) as usize
    }

    #[inline]
    pub fn is_open(&self, (x, y): Cell) -> bool {
        x >= 0 && y >= 0 && x < self.width && y < self.height && self.open[self.number((x, y))]
    }

    #[inline]
    pub fn steps(&self, (x, y): Cell) -> impl Iterator<Item = (Step, Cell)> + use<> {
        let open = |dx, dy| self.is_open((x + dx, y + dy));
        let (east, south, west, north) = (open(1, 0), open(0, 1), open(-1, 0), open(0, -1));
        let ways = [
            (east, Step::Straight, (x + 1, y)),
            (south, Step::Straight, (x, y + 1)),
            (west, Step::Straight, (x - 1, y)),
            (north, Step::Straight, (x, y - 1)),
            (south && east && open(1, 1), Step::Diagonal, (x + 1, y + 1)),
            (south && west && open(-1, 1), Step::Diagonal, (x - 1, y + 1)),
            (north && west && open(-1, -1), Step::Diagonal, (x - 1, y - 1)),
            (north && east && open(1, -1), Step::Diagonal, (x + 1, y - 1)),
        ];
        ways.into_iter().filter_map(|(is_open, step, cell)| is_open.then_some((step, cell)))
    }
}
