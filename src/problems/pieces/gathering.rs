//! A heuristic for piece connection.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use super::matching::cheapest_matching;
use super::{PieceConnection, Step};
use crate::problems::Shape;
use crate::rank::Combinations;
use crate::{Backward, Heuristic};

/// Enough for ten pieces on 8x8.
const MAX_GOALS: usize = 1 << 20;

/// A lower bound on the moves that gather the pieces, for [`AStar`](crate::AStar) and
/// [`IdaStar`](crate::IdaStar).
///
/// With up to a million goals, which takes in ten pieces on 8x8, it is the cheapest matching of the
/// pieces onto any goal. Equal pieces never block each other, so that is the exact distance, and the
/// search walks straight to a goal. With more goals it is the much weaker cost of closing up the
/// rows and the columns.
///
/// ```
/// use state_space_search::AStar;
/// use state_space_search::problems::pieces::{Gathering, PieceBoard, PieceConnection};
///
/// let board = PieceBoard::new("7x7".parse()?, [0, 3, 6, 24, 42, 48].iter().map(|cell| 1 << cell).sum())?;
/// let problem = PieceConnection::for_board(&board);
/// let report = AStar::new(&problem).heuristic(Gathering::new(&problem)).solve(board.mask())?;
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(18));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone)]
pub struct Gathering {
    shape: Shape,
    pieces: usize,
    /// The distinct profiles of the goals along each axis, and by row profile the goals themselves.
    /// All are empty if the goals are too many.
    row_profiles: Vec<Profile>,
    column_profiles: Vec<Profile>,
    goals: Vec<Vec<Goal>>,
}

/// For each row, or each column, the pieces up to and including it.
type Profile = Vec<u8>;

#[derive(Clone, Copy)]
struct Goal {
    cells: u64,
    column_profile: usize,
}

#[inline]
fn profiles(shape: Shape, pieces: u64) -> [Profile; 2] {
    let mut counts = [alloc::vec![0; shape.rows()], alloc::vec![0; shape.columns()]];
    for cell in Combinations::items(pieces)
        .take_while(|&cell| cell < shape.cells())
        .map(|cell| shape.cell(cell))
    {
        counts[0][cell.row..].iter_mut().for_each(|count| *count += 1);
        counts[1][cell.column..].iter_mut().for_each(|count| *count += 1);
    }
    counts
}

/// The steps along one axis between two profiles: the pieces that must cross each border.
fn crossings(a: &Profile, b: &Profile) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

impl Gathering {
    /// The heuristic for this problem. It lists the goals, in a fraction of a second and at most
    /// 32 MiB.
    #[inline]
    pub fn new(problem: &PieceConnection) -> Self {
        let (shape, pieces) = (problem.shape(), problem.pieces());
        let (mut by_rows, mut columns) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        let mut column_profiles = Vec::new();
        if problem.goals().into_iter().nth(MAX_GOALS).is_none() {
            for cells in problem.goals() {
                let [rows, profile] = profiles(shape, cells);
                let column_profile = *columns.entry(profile).or_insert_with_key(|profile| {
                    column_profiles.push(profile.clone());
                    column_profiles.len() - 1
                });
                by_rows.entry(rows).or_default().push(Goal { cells, column_profile });
            }
        }
        let (row_profiles, goals) = by_rows.into_iter().unzip();
        Self { shape, pieces, row_profiles, column_profiles, goals }
    }

    /// The estimate for `pieces`, of which an exact one is known to lie in `least..=most`.
    #[inline]
    fn between(&self, pieces: u64, least: u32, mut most: u32) -> u32 {
        let [rows, columns] = profiles(self.shape, pieces);
        if pieces.count_ones() as usize != self.pieces {
            return 0;
        } else if self.goals.is_empty() {
            return closing_up(&rows, &columns, self.pieces);
        }
        // The two axes apart bound a matching from below, which rules out nearly every goal.
        let sideways: Vec<u32> =
            self.column_profiles.iter().map(|goal| crossings(&columns, goal)).collect();
        let least_sideways = sideways.iter().copied().min().unwrap_or(0);
        for (profile, goals) in self.row_profiles.iter().zip(&self.goals) {
            let vertical = crossings(&rows, profile);
            if vertical + least_sideways >= most || most <= least {
                continue;
            }
            for goal in goals {
                if vertical + sideways[goal.column_profile] < most {
                    most = most.min(cheapest_matching(self.shape, pieces, goal.cells));
                }
            }
        }
        most
    }
}

/// A group of `pieces` fills neighbouring rows and neighbouring columns, `pieces + 1` of them at
/// most and enough to hold it.
#[inline]
fn closing_up(rows: &Profile, columns: &Profile, pieces: usize) -> u32 {
    let (vertical, sideways) = (span_costs(rows, pieces), span_costs(columns, pieces));
    let spans =
        (1..=rows.len()).flat_map(|height| (1..=columns.len()).map(move |width| (height, width)));
    let possible =
        spans.filter(|(height, width)| height + width <= pieces + 1 && height * width >= pieces);
    possible
        .map(|(height, width)| vertical[height - 1].saturating_add(sideways[width - 1]))
        .min()
        .unwrap_or(0)
}

/// For 1, 2, 3 and more lines, the fewest steps that put the pieces on just that many neighbours.
#[inline]
fn span_costs(profile: &Profile, pieces: usize) -> Vec<u32> {
    let mut costs = alloc::vec![u32::MAX; profile.len()];
    for first in 0..profile.len() {
        // Pieces keep their order. `reach[i]` is the cost so far with the latest on line `first + i`.
        let mut reach = alloc::vec![u32::MAX; profile.len() - first];
        reach[0] = 0;
        for piece in 0..pieces {
            let line = profile.partition_point(|&count| usize::from(count) <= piece);
            for at in (0..reach.len().min(piece + 1)).rev() {
                let before = reach[at].min(reach[at.saturating_sub(1)]);
                reach[at] = before.saturating_add(line.abs_diff(first + at) as u32);
            }
        }
        costs.iter_mut().zip(reach).for_each(|(cost, reach)| *cost = reach.min(*cost));
    }
    costs
}

impl Heuristic<u64, Step, u32> for Gathering {
    type Memo = u32;

    #[inline]
    fn evaluate(&self, &pieces: &u64) -> u32 {
        self.between(pieces, 0, u32::MAX)
    }

    #[inline]
    fn update(&self, &parent: &u32, _: &Step, &pieces: &u64) -> u32 {
        self.between(pieces, parent.saturating_sub(1), parent.saturating_add(1))
    }

    fn estimate(&self, &moves: &u32) -> u32 {
        moves
    }
}

impl fmt::Debug for Gathering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Gathering");
        fields.field("shape", &self.shape).field("pieces", &self.pieces).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Distances, PermutationRank};

    /// The public tests cannot reach this bound on a board small enough to check.
    #[test]
    fn closing_up_is_a_lower_bound_and_exact_for_two_pieces() {
        for (shape, pieces) in [("4x4", 2), ("4x4", 5), ("3x5", 7), ("2x7", 4)] {
            let problem = PieceConnection::new(shape.parse().unwrap(), pieces).unwrap();
            let table = Distances::new(&problem).visited(PermutationRank).build().unwrap();
            for state in (0..1u64 << problem.shape().cells())
                .filter(|state| state.count_ones() as usize == pieces)
            {
                let [rows, columns] = profiles(problem.shape(), state);
                let (bound, exact) =
                    (closing_up(&rows, &columns, pieces).into(), table.distance(&state).unwrap());
                assert!(
                    if pieces == 2 { exact == Some(bound) } else { exact >= Some(bound) },
                    "{state:b}"
                );
            }
        }
    }
}
