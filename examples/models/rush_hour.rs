//! Rush Hour on any square board up to 8x8: a problem whose states live on the heap.

use std::fmt;

use state_space_search::{Error, Result, SearchProblem};

/// The cars of a level. A state says how far each is from the top or left end of its lane.
pub struct RushHour {
    pub side: u8,
    /// The first is the red car, which has to reach the right edge.
    pub cars: Vec<Car>,
    pub walls: u64,
}

pub struct Car {
    pub name: char,
    pub is_horizontal: bool,
    /// The cells that it covers at each place of its lane.
    pub places: Vec<u64>,
}

/// One car slides any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    pub car: char,
    index: u8,
    is_horizontal: bool,
    cells: i8,
}

pub struct Level {
    pub rules: RushHour,
    pub start: Vec<u8>,
}

impl Level {
    /// The level whose square of up to 64 `cells` is given row after row: a capital letter for each cell of a car,
    /// `x` for a wall and `.` for an empty cell.
    pub fn new(cells: &str, red: char) -> Result<Self> {
        let cells: Vec<char> = cells.chars().collect();
        let side = cells.len().isqrt();
        let invalid = |message: String| Err(Error::invalid_input(message));
        let mask =
            |name| (0..cells.len()).filter(|&at| cells[at] == name).map(|at| 1u64 << at).sum();
        let (mut cars, mut start) = (Vec::new(), Vec::new());
        let others = ('A'..='Z').filter(|&name| name != red);
        for name in red
            .is_ascii_uppercase()
            .then_some(red)
            .into_iter()
            .chain(others)
            .filter(|name| cells.contains(name))
        {
            let covered: u64 = mask(name);
            let (first, len) = (covered.trailing_zeros() as usize, covered.count_ones() as usize);
            let is_horizontal = covered >> first & 2 != 0;
            let (place, stride) =
                if is_horizontal { (first % side, 1) } else { (first / side, side) };
            let at = |to: usize| {
                (to..to + len).map(|i| 1 << (first - place * stride + i * stride)).sum()
            };
            if len < 2 || place + len > side || at(place) != covered {
                return invalid(format!("car {name} is not a straight line of two cells or more"));
            }
            cars.push(Car { name, is_horizontal, places: (0..=side - len).map(at).collect() });
            start.push(place as u8);
        }
        if !cars.first().is_some_and(|car| car.name == red && car.is_horizontal) {
            return invalid(format!(
                "the level needs a horizontal car {red}, which leaves to the right; --car names another"
            ));
        }
        Ok(Self { rules: RushHour { side: side as u8, cars, walls: mask('x') }, start })
    }
}

impl Car {
    /// The cells that it covers on the way between two places.
    pub fn sweep(&self, from: u8, to: u8) -> u64 {
        let way = &self.places[from.min(to).into()..usize::from(from.max(to)) + 1];
        way.iter().fold(0, |all, cells| all | cells)
    }
}

impl RushHour {
    /// A car that looks more like the red one than the first does: X, as on the game's cards, or else one in the
    /// exit's usual row, if the first is not.
    pub fn likelier_red_car(&self) -> Option<char> {
        let is_at_exit =
            |car: &Car| car.places[0].trailing_zeros() as u8 / self.side == (self.side - 1) / 2;
        let others = || self.cars[1..].iter().filter(|car| car.is_horizontal);
        let at_exit = others().find(|car| is_at_exit(car) && !is_at_exit(&self.cars[0]));
        others().find(|car| car.name == 'X').or(at_exit).map(|car| car.name)
    }

    pub fn occupied(&self, state: &[u8]) -> u64 {
        let each = self.cars.iter().zip(state);
        each.fold(self.walls, |cells, (car, &place)| cells | car.places[usize::from(place)])
    }

    /// The places that a car can reach, its own included.
    pub fn lane(&self, car: usize, place: u8, occupied: u64) -> std::ops::Range<u8> {
        let (places, place) = (&self.cars[car].places, usize::from(place));
        let is_free = |cells: &&u64| **cells & occupied & !places[place] == 0;
        let back = places[..place].iter().rev().take_while(is_free).count();
        (place - back) as u8..(place + places[place..].iter().take_while(is_free).count()) as u8
    }

    /// Emits the moves of each car that `is_wanted` accepts, by car and by the cells it would cross.
    #[inline]
    fn drives(
        &self,
        state: &[u8],
        is_wanted: impl Fn(usize, u64) -> bool,
        mut emit: impl FnMut(Drive, Vec<u8>),
    ) {
        let occupied = self.occupied(state);
        for (index, (car, &from)) in self.cars.iter().zip(state).enumerate() {
            for to in self.lane(index, from, occupied) {
                if to != from && is_wanted(index, car.sweep(from, to)) {
                    let mut next = state.to_vec();
                    next[index] = to;
                    let (is_horizontal, cells) = (car.is_horizontal, to as i8 - from as i8);
                    emit(Drive { car: car.name, index: index as u8, is_horizontal, cells }, next);
                }
            }
        }
    }

    pub fn draw(&self, state: &[u8]) -> String {
        let cell = |at: u8| {
            let mut each = self.cars.iter().zip(state);
            let car = each.find(|&(car, &place)| car.places[usize::from(place)] >> at & 1 == 1);
            car.map_or(if self.walls >> at & 1 == 1 { 'x' } else { '.' }, |(car, _)| car.name)
        };
        let row = |row| (0..self.side).map(|column| cell(row * self.side + column)).collect();
        (0..self.side).map(row).collect::<Vec<String>>().join("\n")
    }
}

impl SearchProblem for RushHour {
    type State = Vec<u8>;
    type Move = Drive;

    fn successors(&self, state: &Vec<u8>, emit: impl FnMut(Drive, Vec<u8>)) {
        self.drives(state, |_, _| true, emit);
    }

    /// The same car again is one move from the parent. An earlier car could have gone first, unless
    /// it crosses the way that the last one came.
    fn successors_pruned(&self, state: &Vec<u8>, last: &Drive, emit: impl FnMut(Drive, Vec<u8>)) {
        let moved = usize::from(last.index);
        let way = self.cars[moved].sweep(state[moved].wrapping_sub(last.cells as u8), state[moved]);
        self.drives(state, |car, swept| car > moved || car < moved && swept & way != 0, emit);
    }

    fn is_goal(&self, state: &Vec<u8>) -> bool {
        usize::from(state[0]) + 1 == self.cars[0].places.len()
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn heap_bytes(&self, state: &Vec<u8>) -> u64 {
        state.len() as u64 + 16
    }
}

impl fmt::Display for Drive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = if self.is_horizontal { ["left", "right"] } else { ["up", "down"] };
        write!(f, "{} {} {}", self.car, ways[usize::from(self.cells > 0)], self.cells.abs())
    }
}
