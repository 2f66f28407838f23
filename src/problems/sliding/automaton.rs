//! An automaton that rules out the sequences of slides that others can replace (Taylor and Korf, 1993).
//!
//! A breadth-first search from each cell of the blank finds every sequence, up to some length, that ends as
//! a shorter or an earlier one does. So the first shortest solution is never ruled out. A history is the
//! longest end of the moves so far with which such a sequence begins.

use alloc::vec::Vec;

use super::{Slide, SlidingPuzzle, Tiles, Word};
use crate::heuristic::prefetch;
use crate::{Budget, Result, SearchProblem, Weighted};

const NONE: u32 = u32::MAX;

pub(super) struct Automaton {
    /// By history and then by the tile's direction. The history `1 + cell` knows only where the blank is.
    transitions: Vec<[u32; 4]>,
}

/// A sequence that is allowed. The first are the empty ones, by the cell of the blank.
struct Sequence {
    /// With one more move, by its direction.
    longer: [u32; 4],
    without_last: u32,
    without_first: u32,
    /// Its history, if it begins a sequence that is ruled out, and otherwise 0.
    history: u32,
}

/// The cell where the blank began, the board reached, and the number of the sequence.
type End<W> = (u8, Tiles<W>, u32);

impl Automaton {
    /// Looks at the sequences of up to `length` moves.
    pub fn new<W: Word>(
        puzzle: &SlidingPuzzle<W>,
        length: usize,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (cells, held) = (puzzle.shape().cells(), budget.held());
        let (mut sequences, mut histories) = (Vec::new(), Vec::new());
        let (mut older, mut ends) = (Vec::<End<W>>::new(), Vec::new());
        for blank in 0..cells {
            let tiles = Tiles::from_fn(cells, |cell| ((cell + cells - blank) % cells) as u8);
            push(&mut ends, (blank as u8, tiles, blank as u32), budget)?;
            push(&mut histories, blank as u32, budget)?;
            let history = blank as u32 + 1;
            push(
                &mut sequences,
                Sequence { longer: [NONE; 4], without_last: NONE, without_first: NONE, history },
                budget,
            )?;
        }
        for _ in 0..length {
            let mut longer = extend(puzzle, &ends, &mut sequences, budget)?;
            // Sequences are numbered in the order of their moves, so of equal ends the earliest comes first.
            longer.sort_unstable();
            let (mut last, mut earlier, mut result) = (None, older.iter().peekable(), Ok(()));
            longer.retain(|&(origin, tiles, number)| {
                while earlier.next_if(|end| (end.0, end.1) < (origin, tiles)).is_some() {}
                let is_new = last.replace((origin, tiles)) != Some((origin, tiles))
                    && earlier.peek().is_none_or(|end| (end.0, end.1) != (origin, tiles));
                if !is_new && result.is_ok() {
                    result = rule_out(number, &mut sequences, &mut histories, budget);
                }
                is_new
            });
            result?;
            ends.sort_unstable();
            longer.sort_unstable_by_key(|end| end.2);
            budget.release(size_of_val(&older[..]) as u64);
            (older, ends) = (ends, longer);
        }
        let history = |mut number: u32| {
            while number != NONE && sequences[number as usize].history == 0 {
                number = sequences[number as usize].without_first;
            }
            sequences.get(number as usize).map_or(NONE, |sequence| sequence.history)
        };
        let mut transitions = Vec::new();
        budget.reserve(&mut transitions, 1 + histories.len())?;
        transitions.push([NONE; 4]);
        transitions
            .extend(histories.iter().map(|&number| sequences[number as usize].longer.map(history)));
        budget.release(budget.held() - held);
        Ok(Self { transitions })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.transitions[..]) as u64
    }
}

fn push<T>(vec: &mut Vec<T>, item: T, budget: &mut Budget) -> Result<()> {
    budget.reserve(vec, 1).map(|()| vec.push(item))
}

/// Adds a move to each of `ends`, unless what is left without the first move is ruled out already.
fn extend<W: Word>(
    puzzle: &SlidingPuzzle<W>,
    ends: &[End<W>],
    sequences: &mut Vec<Sequence>,
    budget: &mut Budget,
) -> Result<Vec<End<W>>> {
    let mut longer = Vec::new();
    for &(origin, tiles, number) in ends {
        budget.tick()?;
        budget.reserve(&mut longer, 4)?;
        budget.reserve(sequences, 4)?;
        puzzle.successors(&tiles, |slide, next| {
            let (direction, new) = (slide.direction as usize, sequences.len() as u32);
            let suffix = sequences.get(sequences[number as usize].without_first as usize);
            let without_first = suffix.map_or(slide.from.into(), |suffix| suffix.longer[direction]);
            if without_first != NONE {
                sequences[number as usize].longer[direction] = new;
                sequences.push(Sequence {
                    longer: [NONE; 4],
                    without_last: number,
                    without_first,
                    history: 0,
                });
                longer.push((origin, next, new));
            }
        });
    }
    Ok(longer)
}

/// Gives a history to each beginning of the sequence, and lists it under that number less 1.
fn rule_out(
    number: u32,
    sequences: &mut [Sequence],
    histories: &mut Vec<u32>,
    budget: &mut Budget,
) -> Result<()> {
    let mut prefix = sequences[number as usize].without_last;
    sequences[prefix as usize]
        .longer
        .iter_mut()
        .filter(|longer| **longer == number)
        .for_each(|longer| *longer = NONE);
    while sequences[prefix as usize].history == 0 {
        push(histories, prefix, budget)?;
        sequences[prefix as usize].history = histories.len() as u32;
        prefix = sequences[prefix as usize].without_last;
    }
    Ok(())
}

/// A puzzle with its automaton.
#[derive(Clone, Copy)]
pub(super) struct Pruned<'a, W>(pub &'a SlidingPuzzle<W>, pub &'a Automaton);

impl<W: Word> SearchProblem for Pruned<'_, W> {
    type State = Tiles<W>;
    type Move = Slide;

    #[inline(always)]
    fn successors(&self, tiles: &Tiles<W>, emit: impl FnMut(Slide, Tiles<W>)) {
        self.0.successors(tiles, emit);
    }

    #[inline(always)]
    fn successors_after(&self, tiles: &Tiles<W>, last: &Slide, emit: impl FnMut(Slide, Tiles<W>)) {
        self.0.successors_after(tiles, last, emit);
    }

    #[inline(always)]
    fn move_automaton(&self, history: u32, slide: &Slide) -> Option<u32> {
        let history = if history == 0 { 1 + usize::from(slide.to) } else { history as usize };
        let next = self.1.transitions.get(history)?[slide.direction as usize];
        // `NONE` is past the end.
        self.1.transitions.get(next as usize).map(prefetch).map(|()| next)
    }

    #[inline(always)]
    fn is_goal(&self, tiles: &Tiles<W>) -> bool {
        self.0.is_goal(tiles)
    }

    fn is_hopeless(&self, start: &Tiles<W>) -> bool {
        self.0.is_hopeless(start)
    }
}

impl<W: Word> Weighted for Pruned<'_, W> {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &Tiles<W>, _: &Slide, _: &Tiles<W>) -> u32 {
        1
    }

    fn least_cost(&self) -> u32 {
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::sliding::SlidingBoard;
    use crate::{Backward, Checker, IdaStar, Limits, bfs_reach};

    #[test]
    fn it_keeps_the_first_shortest_path_in_fewer_visits() {
        for (shape, length) in [("2x2", 9), ("2x3", 1), ("2x4", 13), ("3x3", 10)] {
            let puzzle =
                SlidingPuzzle::new(&SlidingBoard::solved(shape.parse().unwrap()).unwrap()).unwrap();
            let automaton =
                Automaton::new(&puzzle, length, &mut Budget::new(&Limits::new())).unwrap();
            let (pruned, goal) =
                (Pruned(&puzzle, &automaton), puzzle.goals().into_iter().next().unwrap());
            Checker::new(&pruned, [goal], 1000).unwrap().move_automaton().unwrap();
            let (mut plain_visits, mut pruned_visits) = (0, 0);
            for item in
                bfs_reach(goal, |tiles, go| puzzle.successors(tiles, go)).take(3000).step_by(11)
            {
                let start = item.unwrap().0;
                let (plain, less) = (
                    IdaStar::new(&puzzle).solve(start).unwrap(),
                    IdaStar::new(&pruned).solve(start).unwrap(),
                );
                assert_eq!(plain.outcome, less.outcome);
                (plain_visits, pruned_visits) =
                    (plain_visits + plain.stats.expanded, pruned_visits + less.stats.expanded);
            }
            assert_eq!(pruned_visits < plain_visits, length > 9, "{shape}");
        }
    }
}
