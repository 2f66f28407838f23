//! The states around a start, nearest first, as iterators.

use core::hash::Hash;

use crate::control::Result;
use crate::engine::plain::breadth_first_reach;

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
