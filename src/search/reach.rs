//! The states around a start, nearest first, as iterators.

use core::hash::Hash;

use super::astar::own_query;
use crate::control::{Budget, Limits, Result};
use crate::engine::best_first::BestFirst;
use crate::engine::breadth_first::BreadthFirst;
use crate::engine::driver::Progress;
use crate::engine::lazily;
use crate::engine::nodes::HashIndex;
use crate::heuristic::NoHeuristic;
use crate::memory::cpu::{inlined, inlined3};
use crate::problem::{Cost, Forwards, fn_mut};

/// Past the cache, this many states are expanded together, so that their successors' cache misses overlap.
const PARENTS: u64 = 8;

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
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
) -> impl Iterator<Item = Result<(S, u64)>> {
    // No path is returned, so the moves are not stored.
    let problem = fn_mut::without_costs(
        #[inline(always)]
        move |state, go| {
            successors(
                state,
                &mut inlined(
                    #[inline(always)]
                    |_, next| go((), next),
                ),
            )
        },
        |_| false,
    );
    let (mut search, mut budget) =
        (BreadthFirst::<S, (), _, false>::new(HashIndex::default()), Budget::new(&Limits::new()));
    let (seeded, mut next) =
        (search.seed(&problem, core::iter::once(Ok(start)), |_| false, &mut budget), 0);
    lazily(seeded.map(|_| search), move |search| {
        while next == search.map.nodes.len() {
            let quota = if search.map.is_cached() { 1 } else { PARENTS };
            if let Progress::Exhausted =
                search.step::<_, Forwards>(&problem, |_| false, quota, &mut budget)?
            {
                return Ok(None);
            }
        }
        let depth = budget.stats.depth + u64::from(next >= search.layer().end);
        next += 1;
        Ok(Some((search.map.nodes[next - 1].state.clone(), depth)))
    })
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
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
) -> impl Iterator<Item = Result<(S, C)>> {
    let problem = fn_mut::with_costs(
        #[inline(always)]
        move |state, go| {
            successors(
                state,
                &mut inlined3(
                    #[inline(always)]
                    |_, next, price| go((), next, price),
                ),
            )
        },
        |_| false,
    );
    let (mut search, mut budget) = (
        BestFirst::<_, _, (), false>::new(HashIndex::default(), None),
        Budget::new(&Limits::new()),
    );
    let seeded = search.seed(
        &mut own_query(&problem, &NoHeuristic),
        core::iter::once(Ok(start)),
        &mut budget,
    );
    let mut given = None;
    lazily(seeded.map(|_| search), move |search| {
        let query = &own_query(&problem, &NoHeuristic);
        if let Some((entry, _)) = given {
            search.expand(query, entry, &mut budget)?;
        }
        given = search.close_best(query, &mut budget)?;
        Ok(given
            .map(|(entry, _)| (search.tree.nodes[entry.id as usize].state.clone(), entry.priority)))
    })
}
