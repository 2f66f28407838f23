//! Sokoban, written the obvious way, and its levels as text.

use std::collections::BTreeSet;

use state_space_search::layout::{Layout, choose, one_of};
use state_space_search::{Error, Result, SearchProblem, layout};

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

impl Level {
    pub fn layout(&self) -> impl Layout<Warehouse> + use<> {
        let cell = || one_of(&self.floor);
        layout!(Warehouse { player: cell(), boxes: choose(self.targets.len(), cell()) })
    }

    /// The level with these rows, from [`levels`].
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
        for (y, row) in (1..).zip(rows) {
            if let Some(mark) = row.chars().find(|&mark| !MARKS.contains(mark)) {
                return refuse(format!(
                    "has {mark:?} in row {y}; it may have only #@+$*. and a space, - or _"
                ));
            }
        }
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

const MARKS: &str = "#@+$*. -_";

fn refuse(complaint: String) -> Result<Level> {
    Err(Error::invalid_input(format!("the level {complaint}")))
}

/// The rows of each level in `text`. Titles and empty lines lie between the levels, and `;` begins a comment.
pub fn levels(text: &str) -> Vec<Vec<&str>> {
    // A comment among the rows does not end a level, but one after a closing wall may be all that parts two.
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        let is_inside = lines
            .last()
            .is_some_and(|last| is_row(last) && last.contains(['@', '+', '$', '*', '.']));
        match line.split_once(';') {
            Some((row, _)) if row.trim().is_empty() && is_inside => {}
            parts => lines.push(parts.map_or(line, |(row, _)| row).trim_end()),
        }
    }
    let mut levels = vec![Vec::new()];
    for (at, line) in lines.iter().enumerate() {
        // Between two rows, a line that ends in a wall is a row with a mistake in it, and no title.
        let is_between =
            at > 0 && is_row(lines[at - 1]) && lines.get(at + 1).is_some_and(|next| is_row(next));
        match levels.last_mut() {
            Some(rows) if is_row(line) || is_between && line.ends_with('#') => rows.push(*line),
            _ => levels.push(Vec::new()),
        }
    }
    // A rule or a banner of `#` has no player and no box.
    levels.retain(|rows| rows.iter().any(|row| row.contains(['@', '+', '$', '*'])));
    for rows in &mut levels {
        while rows.iter().all(|row| row.starts_with('\t')) {
            rows.iter_mut().for_each(|row| *row = &row[1..]);
        }
    }
    levels
}

fn is_row(line: &str) -> bool {
    line.contains(['#', '@', '$']) && line.chars().all(|mark| MARKS.contains(mark) || mark == '\t')
}
