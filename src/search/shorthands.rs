//! Builders as functions. They take the start first, so the closures need no type annotations.

use core::hash::Hash;

use super::{AStar, AllPaths, CostMap, Dijkstra, IdaStar};
use crate::control::{Path, Result};
use crate::problem::{Cost, Weighted};
use crate::visited::HashedSet;

/// As [`astar`](crate::astar), but by [`IdaStar`], in memory for one path. It asks about a state many times.
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let path = state_space_search::idastar(
///     1u32,
///     |&n, go| { go("add 1", n + 1, 1); go("triple", n * 3, 1) },
///     |&n| u32::from(n != 19),
///     |&n| n == 19,
/// )?;
/// assert_eq!(path.unwrap().moves(), ["add 1", "triple", "triple", "add 1"]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn idastar<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl Fn(&S, &mut dyn FnMut(M, S, C)),
    estimate: impl Fn(&S) -> C,
    is_goal: impl Fn(&S) -> bool,
) -> Result<Option<Path<S, M, C>>> {
    Ok(IdaStar::from_fn(successors, is_goal).heuristic_fn(estimate).solve(start)?.into_result()?)
}

/// As [`astar`](crate::astar), but every cheapest path, as [`AllPaths`]. With no estimate, pass `|_| 0`.
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let best = state_space_search::astar_all_paths(
///     (0u32, 0u32),
///     |&(x, y), go| { go('>', (x + 1, y), 1); go('v', (x, y + 1), 1) },
///     |&(x, y)| x.abs_diff(3) + y.abs_diff(2),
///     |&cell| cell == (3, 2),
/// )?.unwrap();
/// assert_eq!((best.cost(), best.count()?, best.states().count()), (5, 10, 12));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "astar_bag")]
#[allow(clippy::type_complexity, reason = "the problem's type has no name")]
pub fn astar_all_paths<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl Fn(&S, &mut dyn FnMut(M, S, C)),
    estimate: impl Fn(&S) -> C,
    is_goal: impl Fn(&S) -> bool,
) -> Result<Option<AllPaths<impl Weighted<State = S, Move = M, Cost = C>, HashedSet<S>>>> {
    Ok(AStar::from_fn(successors, is_goal)
        .heuristic_fn(estimate)
        .all_paths([start])?
        .into_result()?)
}

/// The least cost of every state that can be reached from `start`, and the paths to them. The space must
/// be finite; otherwise use [`dijkstra_reach`](crate::dijkstra_reach) or [`Dijkstra::max_cost`].
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let map = state_space_search::dijkstra_all(0, |&hour, go| {
///     go("+1", (hour + 1) % 12, 2);
///     go("+5", (hour + 5) % 12, 3);
/// })?;
/// assert_eq!((map.iter().count(), map.cost(&10)), (12, Some(6)));
/// assert_eq!(map.path(&10)?.unwrap().moves(), ["+5", "+5"]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn dijkstra_all<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl Fn(&S, &mut dyn FnMut(M, S, C)),
) -> Result<CostMap<impl Weighted<State = S, Move = M, Cost = C>>> {
    Dijkstra::from_fn(successors, |_| false).costs([start])
}
