//! The searches as plain functions of closures, with no trait to implement.

use core::cell::RefCell;
use core::hash::Hash;
use core::iter::once;

use crate::control::{Limits, Path, Result, ignore};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, LeastTotal, Query, Recorded};
use crate::engine::layered::{LayeredSearch, TreeLayers};
use crate::heuristic::FnHeuristic;
use crate::memory::SegmentedVec;
use crate::problem::{Cost, FnProblem, SearchProblem, Unpruned};
use crate::visited::{Hashed, Strategy};

/// A path with the fewest moves from `start` to a goal, or `None` if there is none.
///
/// `successors` gets a state, and a function to call with each move and the state it leads to; it
/// must answer alike each time. For limits or another strategy, make an [`FnProblem`] of
/// such closures and give that to [`Bfs`](crate::Bfs).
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
    let (successors, is_goal) = (RefCell::new(successors), RefCell::new(is_goal));
    let problem =
        FnProblem::new(|s: &S, go| successors.borrow_mut()(s, go), |s| is_goal.borrow_mut()(s));
    let store = TreeLayers::new(Hashed.new_set(&problem)?);
    let (mut engine, mut driver) =
        (LayeredSearch::<_, Unpruned>::new(store), Driver::new(&Limits::new()));
    let is_goal = |state: &S| problem.is_goal(state);
    driver.seed(|budget| engine.seed(&problem, once(Ok(start)), is_goal, budget));
    match driver
        .finish(&mut ignore, |quota, budget| engine.step(&problem, is_goal, quota, budget))?
    {
        Some(goal) => engine.store.take_path(goal, driver.budget.stats.depth).map(Some),
        None => Ok(None),
    }
}

/// A cheapest path from `start` to a goal, or `None` if there is none. As [`bfs`], but each move
/// comes with its cost. For limits, see [`FnProblem::weighted`].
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
    astar(start, successors, |_| C::ZERO, is_goal)
}

/// As [`dijkstra`], guided by an `estimate` of the cost that remains, which must never be too high.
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
    let (successors, is_goal) = (RefCell::new(successors), RefCell::new(is_goal));
    let estimate = RefCell::new(estimate);
    let problem = FnProblem::new(
        |s: &S, go| {
            successors.borrow_mut()(s, &mut |step, next, cost| go(Priced { step, cost }, next))
        },
        |s| is_goal.borrow_mut()(s),
    );
    let problem = problem.weighted(|_, priced, _| priced.cost);
    let (heuristic, is_goal) =
        (FnHeuristic(|s: &S| estimate.borrow_mut()(s)), |s: &S| problem.is_goal(s));
    let query = Query { problem: &problem, heuristic: &heuristic, is_goal, priority: LeastTotal };
    let mut engine = BestFirst::new(Hashed.new_set(&problem)?, Recorded(SegmentedVec::new()));
    let mut driver = Driver::new(&Limits::new());
    driver.seed(|budget| engine.seed(&query, once(Ok(start)), budget));
    let Some(goal) =
        driver.finish(&mut ignore, |quota, budget| engine.step(&query, quota, budget))?
    else {
        return Ok(None);
    };
    Ok(Some(
        engine.tree.take_path(&problem, &mut engine.moves, goal)?.map_moves(|priced| priced.step),
    ))
}

/// A move that carries its cost.
struct Priced<M, C> {
    step: M,
    cost: C,
}
