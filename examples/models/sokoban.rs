//! Sokoban, written the obvious way.

use std::collections::BTreeSet;

use state_space_search::layout::{Layout, choose, one_of};
use state_space_search::{Backward, Error, Result, SearchProblem, layout};

/// A row and a column.
pub type Cell = (i32, i32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warehouse {
    pub player: Cell,
    /// Sorted, since the boxes are alike.
    pub boxes: Vec<Cell>,
}

pub struct Level {
    is_wall: Vec<Vec<bool>>,
    /// Every cell where the player or a box can be.
    floor: BTreeSet<Cell>,
    targets: Vec<Cell>,
    pub start: Warehouse,
}

const STEPS: [(char, Cell); 4] = [('l', (0, -1)), ('u', (-1, 0)), ('r', (0, 1)), ('d', (1, 0))];

impl SearchProblem for Level {
    type State = Warehouse;
    /// One of `lurd`, and a capital for a push.
    type Move = char;

    fn successors(&self, state: &Warehouse, mut emit: impl FnMut(char, Warehouse)) {
        let ((y, x), boxes) = (state.player, &state.boxes);
        let is_wall = |(y, x): Cell| self.is_wall[y as usize][x as usize];
        for (letter, (dy, dx)) in STEPS {
            let (player, beyond) = ((y + dy, x + dx), (y + 2 * dy, x + 2 * dx));
            match boxes.iter().position(|&cell| cell == player) {
                None if !is_wall(player) => {
                    emit(letter, Warehouse { player, boxes: boxes.clone() })
                }
                Some(pushed) if !is_wall(beyond) && !boxes.contains(&beyond) => {
                    let mut boxes = boxes.clone();
                    boxes[pushed] = beyond;
                    boxes.sort();
                    emit(letter.to_ascii_uppercase(), Warehouse { player, boxes });
                }
                _ => {}
            }
        }
    }

    fn is_goal(&self, state: &Warehouse) -> bool {
        state.boxes == self.targets
    }
}

/// For a search from both ends.
impl Backward for Level {
    fn goals(&self) -> impl IntoIterator<Item = Warehouse> {
        let free = self.floor.iter().filter(|cell| !self.targets.contains(cell));
        free.map(|&player| Warehouse { player, boxes: self.targets.clone() })
    }

    /// The player steps back, and may pull the box that is ahead.
    fn predecessors(&self, state: &Warehouse, mut emit: impl FnMut(Warehouse)) {
        let ((y, x), boxes) = (state.player, &state.boxes);
        for (_, (dy, dx)) in STEPS {
            let player = (y - dy, x - dx);
            if self.floor.contains(&player) && !boxes.contains(&player) {
                emit(Warehouse { player, boxes: boxes.clone() });
                if let Some(pulled) = boxes.iter().position(|&cell| cell == (y + dy, x + dx)) {
                    let mut boxes = boxes.clone();
                    boxes[pulled] = (y, x);
                    boxes.sort();
                    emit(Warehouse { player, boxes });
                }
            }
        }
    }
}

impl Level {
    pub fn layout(&self) -> impl Layout<Warehouse> + use<> {
        let cell = || one_of(&self.floor);
        layout!(Warehouse { player: cell(), boxes: choose(self.targets.len(), cell()) })
    }

    /// The level with these rows: `#` is a wall, `@` the player, `$` a box and `.` a target; `+` and `*` are on a target.
    pub fn new(rows: &[&str]) -> Result<Self> {
        let marked = |marks: &str| {
            let cells = (0..)
                .zip(rows)
                .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| ((y, x), mark)));
            cells
                .filter(|&(_, mark)| marks.contains(mark))
                .map(|(cell, _)| cell)
                .collect::<Vec<Cell>>()
        };
        let (players, boxes, targets) = (marked("@+"), marked("$*"), marked(".*+"));
        let player = match players[..] {
            [player] => player,
            [] => return refuse("has no player: mark one with @, or with + on a target".into()),
            _ => return refuse(format!("has {} players, and must have one", players.len())),
        };
        if boxes.len() != targets.len() {
            return refuse(format!(
                "must have as many boxes as targets, but has {} and {}",
                boxes.len(),
                targets.len()
            ));
        }
        let is_wall: Vec<Vec<bool>> =
            rows.iter().map(|row| row.chars().map(|mark| mark == '#').collect()).collect();
        let (mut floor, mut waiting) = (BTreeSet::from([player]), vec![player]);
        while let Some((y, x)) = waiting.pop() {
            for (_, (dy, dx)) in STEPS {
                let next = (y + dy, x + dx);
                match is_wall.get(next.0 as usize).and_then(|row| row.get(next.1 as usize)) {
                    None => {
                        return refuse(format!(
                            "is open: the player can leave it from row {}, column {}",
                            y + 1,
                            x + 1
                        ));
                    }
                    Some(false) if floor.insert(next) => waiting.push(next),
                    Some(_) => {}
                }
            }
        }
        floor.extend(&boxes);
        Ok(Self { is_wall, floor, targets, start: Warehouse { player, boxes } })
    }
}

fn refuse(complaint: String) -> Result<Level> {
    Err(Error::invalid_input(format!("the level {complaint}")))
}
