//! Rules written the obvious way, on `Vec`s and sets. Each model has its layout beside it.

use std::collections::BTreeSet;

use state_space_search::layout::{
    BOOL, Layout, arrangement, choose, exactly, one_of, subset, up_to,
};
use state_space_search::{SearchProblem, layout};

type Cell = (usize, usize);

/// The cells beside `(y, x)` on a square board.
fn beside((y, x): Cell, side: usize) -> impl Iterator<Item = Cell> {
    let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
    around.into_iter().filter(move |&(y, x)| y < side && x < side)
}

/// Baekjoon 1525.
pub struct EightPuzzle;

pub type Board = Vec<Vec<i32>>;

impl EightPuzzle {
    pub fn layout() -> impl Layout<Board> {
        arrangement(0..9).in_rows(3)
    }

    pub fn hardest() -> Board {
        vec![vec![8, 6, 7], vec![2, 5, 4], vec![3, 0, 1]]
    }
}

impl SearchProblem for EightPuzzle {
    type State = Board;
    type Move = ();

    fn successors(&self, board: &Board, mut emit: impl FnMut((), Board)) {
        let blank = board.iter().flatten().position(|&tile| tile == 0).unwrap_or(0);
        for (y, x) in beside((blank / 3, blank % 3), 3) {
            let mut next = board.clone();
            (next[blank / 3][blank % 3], next[y][x]) = (board[y][x], 0);
            emit((), next);
        }
    }

    fn is_goal(&self, board: &Board) -> bool {
        *board == [[1, 2, 3], [4, 5, 6], [7, 8, 0]]
    }
}

/// Baekjoon 1035.
pub struct Pieces;

impl Pieces {
    pub fn layout(pieces: usize) -> impl Layout<BTreeSet<Cell>> {
        choose(pieces, (0..5, 0..5))
    }
}

impl SearchProblem for Pieces {
    type State = BTreeSet<Cell>;
    type Move = ();

    fn successors(&self, pieces: &Self::State, mut emit: impl FnMut((), Self::State)) {
        for &from in pieces {
            for to in beside(from, 5).filter(|to| !pieces.contains(to)) {
                emit((), pieces.iter().map(|&cell| if cell == from { to } else { cell }).collect());
            }
        }
    }

    fn is_goal(&self, pieces: &Self::State) -> bool {
        let mut apart = pieces.clone();
        let mut joined = Vec::from_iter(apart.pop_first());
        while let Some(cell) = joined.pop() {
            joined.extend(beside(cell, 5).filter(|next| apart.remove(next)));
        }
        apart.is_empty()
    }
}

/// Tubes that hold four units each. A pour moves the top colour onto the same, or into an empty tube.
pub struct WaterSort;

pub type Tubes = Vec<Vec<u8>>;

impl WaterSort {
    pub fn layout(tubes: usize, colours: u8) -> impl Layout<Tubes> {
        exactly(tubes, up_to(4, 0..colours))
    }
}

impl SearchProblem for WaterSort {
    type State = Tubes;
    type Move = (usize, usize);

    fn successors(&self, tubes: &Tubes, mut emit: impl FnMut((usize, usize), Tubes)) {
        for from in 0..tubes.len() {
            let Some(&colour) = tubes[from].last() else { continue };
            for to in (0..tubes.len()).filter(|&to| to != from && tubes[to].len() < 4) {
                if tubes[to].last().is_none_or(|&top| top == colour) {
                    let mut next = tubes.clone();
                    while next[from].last() == Some(&colour) && next[to].len() < 4 {
                        next[from].pop();
                        next[to].push(colour);
                    }
                    emit((from, to), next);
                }
            }
        }
    }

    fn is_goal(&self, tubes: &Tubes) -> bool {
        tubes.iter().all(|tube| tube.is_empty() || *tube == [tube[0]; 4])
    }
}

/// Two-phase commit with this many resource managers, as in Gray and Lamport (2006).
pub struct TwoPhaseCommit(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Working,
    Prepared,
    Committed,
    Aborted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Message {
    Prepared(usize),
    Commit,
    Abort,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transaction {
    managers: Vec<Phase>,
    coordinator: Phase,
    /// The managers that the coordinator knows to be prepared.
    heard: Vec<bool>,
    messages: BTreeSet<Message>,
}

impl TwoPhaseCommit {
    pub fn layout(&self) -> impl Layout<Transaction> + use<> {
        use Phase::*;
        let messages = (0..self.0).map(Message::Prepared).chain([Message::Commit, Message::Abort]);
        layout!(Transaction {
            managers: exactly(self.0, one_of([Working, Prepared, Committed, Aborted])),
            coordinator: one_of([Working, Committed, Aborted]),
            heard: exactly(self.0, BOOL),
            messages: subset(one_of(messages)),
        })
    }

    pub fn start(&self) -> Transaction {
        let (managers, heard) = (vec![Phase::Working; self.0], vec![false; self.0]);
        Transaction { managers, coordinator: Phase::Working, heard, messages: BTreeSet::new() }
    }
}

impl SearchProblem for TwoPhaseCommit {
    type State = Transaction;
    type Move = ();

    fn successors(&self, now: &Transaction, mut emit: impl FnMut((), Transaction)) {
        let mut when =
            |is_enabled: bool, change: &dyn Fn(&mut Transaction), sent: Option<Message>| {
                if is_enabled {
                    let mut next = now.clone();
                    change(&mut next);
                    next.messages.extend(sent);
                    emit((), next);
                }
            };
        let (is_open, has) =
            (now.coordinator == Phase::Working, |message| now.messages.contains(&message));
        let all_heard = !now.heard.contains(&false);
        when(
            is_open && all_heard,
            &|next| next.coordinator = Phase::Committed,
            Some(Message::Commit),
        );
        when(is_open, &|next| next.coordinator = Phase::Aborted, Some(Message::Abort));
        for manager in 0..self.0 {
            let (is_working, prepared) =
                (now.managers[manager] == Phase::Working, Message::Prepared(manager));
            when(is_open && has(prepared), &|next| next.heard[manager] = true, None);
            when(is_working, &|next| next.managers[manager] = Phase::Prepared, Some(prepared));
            when(is_working, &|next| next.managers[manager] = Phase::Aborted, None);
            when(has(Message::Commit), &|next| next.managers[manager] = Phase::Committed, None);
            when(has(Message::Abort), &|next| next.managers[manager] = Phase::Aborted, None);
        }
    }

    /// The protocol's promise is that this never happens.
    fn is_goal(&self, now: &Transaction) -> bool {
        now.managers.contains(&Phase::Committed) && now.managers.contains(&Phase::Aborted)
    }
}
