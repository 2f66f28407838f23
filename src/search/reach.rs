//! The states around a start, nearest first, as iterators.

use core::hash::Hash;

use crate::control::Result;
use crate::engine::plain::{breadth_first_reach, cheapest_first_reach};
use crate::problem::Cost;

/// Every state that can be reached from `start`, once, with the fewest moves to it, nearest first.
///
/// It takes the `successors` of [`bfs`](crate::bfs). The iterator asks only about states that it has
/// already given, and only when it has none left to give, so the space may be endless.
///
/// # Errors
///
/// An item may be an error of [any search](crate::Error#how-a-search-fails), and is then the last.
///
/// ```
/// // The squares that a knight reaches in at most two moves, on a board without edges.
/// let jumps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
/// let mut squares = Vec::new();
/// for reached in state_space_search::bfs_reach((0, 0), |&(x, y), go| {
///     for (dx, dy) in jumps { go((), (x + dx, y + dy)) }
/// }) {
///     let (square, moves) = reached?;
///     if moves > 2 { break }
///     squares.push(square);
/// }
/// assert_eq!(squares.len(), 41);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn bfs_reach<S: Clone + Eq + Hash, M>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
) -> impl Iterator<Item = Result<(S, u64)>> {
    breadth_first_reach(start, successors)
}

/// As [`bfs_reach`], but with the least cost of each state, cheapest first.
///
/// It takes the `successors` of [`dijkstra`](crate::dijkstra), and asks only about states that it has
/// already given.
///
/// # Errors
///
/// An item may be an error of [any search](crate::Error#how-a-search-fails), and is then the last. If
/// the cost of some state overflows, all other states come first; but with pairs as costs, the error comes at once.
///
/// ```
/// // On an endless line, a step to the right costs 2 and a step to the left costs 5.
/// let line = state_space_search::dijkstra_reach(0, |&x, go| { go('>', x + 1, 2); go('<', x - 1, 5) });
/// let nearest: Vec<_> = line.take(5).collect::<Result<_, _>>()?;
/// assert_eq!(nearest, [(0, 0), (1, 2), (2, 4), (-1, 5), (3, 6)]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn dijkstra_reach<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
) -> impl Iterator<Item = Result<(S, C)>> {
    cheapest_first_reach(start, successors)
}
