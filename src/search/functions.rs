//! The searches as plain functions of closures, with no trait to implement.

use core::cell::RefCell;
use core::fmt::Debug;
use core::hash::Hash;

use super::astar::own_query;
use crate::control::{Budget, Limits, Path, Result};
use crate::engine::best_first::BestFirst;
use crate::engine::breadth_first::BreadthFirst;
use crate::engine::driver::Progress;
use crate::engine::nodes::{HashIndex, take_path};
use crate::engine::{CostedPath, path_count, preorder};
use crate::heuristic::{FnHeuristic, Heuristic, NoHeuristic};
use crate::problem::{Cost, Forwards, SearchProblem, Weighted, fn_mut};

/// A path with the fewest moves from `start` to a goal, or `None` if there is none.
///
/// `successors` gets a state, and a function to call with each move and the state it leads to. It
/// is asked about each state once, so it may change as it is called. For limits or another
/// strategy, give the same closures to [`Bfs::from_fn`](crate::Bfs::from_fn).
///
/// If your successors come as a list, pass it to [`go.each`](crate::Emit). If they come from a function
/// `next` that takes `go: impl FnMut(..)`, pass `|state, go| next(state, go)`; the function by itself is
/// "not general enough". If they can fail, see [`try_search`](crate::try_search).
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let path = state_space_search::bfs(
///     1,
///     |&n, go| { go("add 1", n + 1); go("triple", n * 3) },
///     |&n| n == 19,
/// )?;
/// assert_eq!(path.unwrap().moves(), ["add 1", "triple", "triple", "add 1"]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn bfs<S: Clone + Eq + Hash, M>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M>>> {
    let (problem, budget) =
        (&fn_mut::without_costs(successors, is_goal), &mut Budget::new(&Limits::new()));
    let (mut search, is_goal) =
        (BreadthFirst::<S, M, _, false>::new(HashIndex::default()), |state: &S| {
            problem.is_goal(state)
        });
    let mut goal = search.seed(problem, core::iter::once(Ok(start)), is_goal, budget)?;
    loop {
        if let Some(goal) = goal {
            return take_path(&mut search.map.nodes, goal as usize, budget.stats.depth as usize);
        }
        match search.step::<_, Forwards>(problem, is_goal, u64::MAX, budget)? {
            Progress::Goal(id) => goal = Some(id),
            Progress::Exhausted => return Ok(None),
            Progress::Partway | Progress::Milestone => {}
        }
    }
}

/// A cheapest path from `start` to a goal, or `None` if there is none. As [`bfs`], but each move
/// comes with its cost. For limits, see [`Dijkstra::from_fn`](crate::Dijkstra::from_fn).
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let path = state_space_search::dijkstra(
///     1,
///     |&n, go| { go("add 1", n + 1, 1.0); go("triple", n * 3, 4.5) },
///     |&n| n == 19,
/// )?;
/// assert_eq!(path.unwrap().cost(), 10.5);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn dijkstra<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M, C>>> {
    cheapest_path(&fn_mut::with_costs(successors, is_goal), &NoHeuristic, start)
}

/// As [`dijkstra`], guided by an `estimate` of the cost that remains, which must never be too high.
///
/// If the estimate can fall by more than a move costs, even by rounding, a state may be asked about again, and
/// must then have the same successors.
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// let path = state_space_search::astar(
///     (0i32, 0i32),
///     |&(x, y), go| { go('>', (x + 1, y), 2); go('v', (x, y + 1), 3) },
///     |&(x, y)| x.abs_diff(4) + y.abs_diff(2),
///     |&cell| cell == (4, 2),
/// )?;
/// assert_eq!(path.unwrap().cost(), 14);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn astar<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
    estimate: impl FnMut(&S) -> C,
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M, C>>> {
    let estimate = RefCell::new(estimate);
    let heuristic = FnHeuristic(
        #[inline(always)]
        |state: &S| estimate.borrow_mut()(state),
    );
    cheapest_path(&fn_mut::with_costs(successors, is_goal), &heuristic, start)
}

#[inline]
fn cheapest_path<P: Weighted<State: Eq + Hash>, H: Heuristic<P::State, P::Move, P::Cost>>(
    problem: &P,
    heuristic: &H,
    start: P::State,
) -> Result<Option<CostedPath<P>>> {
    let (query, budget) = (&mut own_query(problem, heuristic), &mut Budget::new(&Limits::new()));
    let mut search = BestFirst::<P, _, H::Memo, false>::new(HashIndex::default(), None);
    search.seed(query, core::iter::once(Ok(start)), budget)?;
    loop {
        match search.step(query, u64::MAX, budget)? {
            Progress::Goal(goal) => return search.tree.take_path(problem, goal as usize).map(Some),
            Progress::Exhausted => return Ok(None),
            Progress::Partway | Progress::Milestone => {}
        }
    }
}

/// Some path from `start` to a goal, or `None` if there is none. As [`bfs`], but depth first.
///
/// It follows each state's first move as far as it leads before it tries the second, and never enters
/// a state twice. The path need not be a shortest one. In an endless space it may never turn back.
///
/// # Errors
///
/// Those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// // Place six queens, row by row, so that none attacks another.
/// let path = state_space_search::dfs(
///     Vec::<usize>::new(),
///     |queens, go| for column in 0..6 {
///         let mut above = queens.iter().rev().zip(1..);
///         if above.all(|(&other, rows)| other != column && other.abs_diff(column) != rows) {
///             go(column, [queens, &[column][..]].concat());
///         }
///     },
///     |queens| queens.len() == 6,
/// )?;
/// assert_eq!(path.unwrap().moves(), [1, 3, 5, 0, 2, 4]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn dfs<S: Clone + Eq + Hash, M>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M>>> {
    preorder(start, successors, is_goal)
}

/// How many paths of any length lead from `start` to a goal, in a finite space with no cycles.
///
/// It takes the closures of [`bfs`], and asks about each state once. A path ends at its first goal. Two
/// moves between the same states make two paths. To count only the shortest paths, in any space, use
/// [`Bfs::all_paths`](crate::Bfs::all_paths).
///
/// # Errors
///
/// [`InvalidProblem`](crate::ErrorKind::InvalidProblem) if the search meets a cycle; the message names a
/// state on it. [`Overflow`](crate::ErrorKind::Overflow) if the count does not fit. Also those of
/// [any search](crate::Error#how-a-search-fails).
///
/// ```
/// // The ways to climb ten stairs, one or two at a time.
/// let ways = state_space_search::count_paths(
///     0,
///     |&stair, go| for stride in [1, 2] {
///         if stair + stride <= 10 { go(stride, stair + stride) }
///     },
///     |&stair| stair == 10,
/// )?;
/// assert_eq!(ways, 89);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn count_paths<S: Clone + Eq + Hash + Debug, M>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    is_goal: impl FnMut(&S) -> bool,
) -> Result<u128> {
    path_count(start, successors, is_goal)
}
