//! Beam search for a score, against the loop that a contestant would write.

use state_space_search::{Beam, FnProblem};

use crate::race::{Race, Score};
use crate::{Random, found};

const TURNS: usize = 60;

/// A walk on a torus of 16x16 cells, which takes each cell's reward once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walk {
    taken: [u64; 4],
    cell: u8,
    points: u64,
}

impl Walk {
    /// No two states tie, so both sides keep the same ones.
    fn score(&self) -> u64 {
        self.points * 256 + u64::from(self.cell)
    }

    #[inline(always)]
    fn steps(self, rewards: &[u32; 256]) -> impl Iterator<Item = (u8, Self)> {
        let (row, column) = (self.cell & 0xF0, self.cell & 0x0F);
        let cells = [
            self.cell.wrapping_add(16),
            self.cell.wrapping_sub(16),
            row | (column + 1) % 16,
            row | (column + 15) % 16,
        ];
        (0..).zip(cells).map(move |(way, cell)| {
            let (mut next, word, bit) =
                (Self { cell, ..self }, usize::from(cell / 64), 1 << (cell % 64));
            next.points +=
                u64::from(next.taken[word] & bit == 0) * u64::from(rewards[usize::from(cell)]);
            next.taken[word] |= bit;
            (way, next)
        })
    }
}

/// The best score and its moves. The buffers serve from turn to turn.
fn plain_loop(start: Walk, rewards: &[u32; 256], width: usize) -> (u64, Vec<u8>) {
    let (mut beam, mut next, mut seen) =
        (vec![(start, u32::MAX)], Vec::new(), foldhash::HashSet::default());
    let mut trail: Vec<(u32, u8)> = Vec::new();
    for _ in 0..TURNS {
        seen.clear();
        for &(walk, id) in &beam {
            next.extend(
                walk.steps(rewards)
                    .filter(|step| seen.insert(step.1))
                    .map(|(way, walk)| (walk, id, way)),
            );
        }
        if next.len() > width {
            next.select_nth_unstable_by_key(width, |child| std::cmp::Reverse(child.0.score()));
            next.truncate(width);
        }
        beam.clear();
        for (walk, parent, way) in next.drain(..) {
            beam.push((walk, trail.len() as u32));
            trail.push((parent, way));
        }
    }
    let (best, last) = beam.into_iter().max_by_key(|end| end.0.score()).unwrap();
    let links = std::iter::successors(trail.get(last as usize), |link| trail.get(link.0 as usize));
    (best.score(), links.map(|link| link.1).collect())
}

pub fn all() -> Vec<Score> {
    let mut random = Random(1525);
    let rewards = &std::array::from_fn(|_| random.below(1 << 30));
    let start = Walk { taken: [0; 4], cell: 0, points: 0 };
    let steps = |walk: &Walk, go: &mut dyn FnMut(u8, Walk)| {
        for (way, next) in walk.steps(rewards) {
            go(way, next);
        }
    };
    let game = &FnProblem::new(steps, |_| false);
    let race = |width: usize| {
        Race::new(format!("`Beam` for a score, width {width}"), (width * TURNS) as u64)
            .entry("plain loop", || std::hint::black_box(plain_loop(start, rewards, width)).0)
            .entry("builder", || {
                found(
                    Beam::new(game)
                        .score(Walk::score)
                        .turns(TURNS as u64)
                        .width(width)
                        .solve(start),
                )
                .score()
            })
            .run()
    };
    [100, 1000, 10_000, 100_000].map(race).concat()
}
