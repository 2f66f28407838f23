//! A game map, with the steps of the Moving AI benchmarks.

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

impl Map {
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
