//! Searches of up to millions of states, on problems that need no puzzle.

use std::time::Duration;

use state_space_search::*;

use crate::support::boxed::numbered;
use crate::support::graph::{Chain, Scrambled};
use crate::support::{agreed, answer};

/// Quadratic time would take hours here, and recursion would overflow the stack.
#[test]
fn a_chain_of_a_million_states() {
    const LAST: u64 = 999_999;
    let (chain, dense) = (Chain { goal: Some(LAST) }, numbered(LAST + 1).with_inverse(|n| n));
    let all = answer(Bfs::new(chain).all_paths([0])).unwrap();
    let lengths = [
        answer(Bfs::new(chain).solve(0)).unwrap().cost(),
        answer(Bfs::new(chain).visited(dense).threads(2).solve(0)).unwrap().cost(),
        answer(Bidirectional::new(chain).solve(0)).unwrap().cost(),
        answer(Dijkstra::new(chain).visited(dense).solve(0)).unwrap().cost(),
        answer(IdaStar::new(chain).heuristic_fn(|n| LAST - n).solve(0)).unwrap().cost(),
        all.paths().map(|path| path.len() as u64).sum(),
        Census::new(chain).visited(dense).run([0]).unwrap().farthest().depth(),
        Distances::new(chain).visited(dense).build().unwrap().path(&0).unwrap().unwrap().cost(),
        Distances::new(chain).build().unwrap().distance(&0).unwrap().unwrap(),
    ];
    assert_eq!(agreed(lengths), LAST);
}

#[test]
fn every_search_tells_its_observer() {
    let graph = Scrambled { nodes: 1 << 18, degree: 3, seed: 5 };
    let (endless, graph) = (&graph.boxed_to(u64::MAX), &graph.boxed());
    let limits = || Limits::new().states(250_000);
    type Observer<'a> = &'a mut dyn FnMut(&Stats);
    let watch = |search: &dyn Fn(Observer<'_>) -> Stats| {
        let mut seen = vec![0];
        let last = search(&mut |stats| seen.push(stats.expanded));
        seen.push(last.expanded);
        assert!(last.expanded > 100_000, "{last}");
        assert!(
            seen.windows(2).all(|pair| (pair[0]..=pair[0] + 70_000).contains(&pair[1])),
            "{seen:?}"
        );
    };
    watch(&|observer| Bfs::new(endless).observer(observer).solve(0).unwrap().stats);
    watch(&|observer| Bfs::new(endless).observer(observer).all_paths([0]).unwrap().stats);
    watch(&|observer| Census::new(graph).observer(observer).run([0]).unwrap().stats());
    watch(&|observer| Distances::new(graph).observer(observer).build().unwrap().stats());
    watch(&|observer| Dijkstra::new(graph).observer(observer).costs([0]).unwrap().stats());
    watch(&|observer| AStar::new(endless).observer(observer).solve(0).unwrap().stats);
    watch(&|observer| {
        IdaStar::new(endless).limits(limits()).observer(observer).solve(0).unwrap().stats
    });
    let chain = Chain { goal: Some(200_000) };
    watch(&|observer| Bidirectional::new(chain).observer(observer).solve(0).unwrap().stats);
}

#[test]
fn threads_and_generous_limits_do_not_change_a_wide_beam() {
    let graph = Scrambled { nodes: 1 << 18, degree: 4, seed: 11 };
    let search = || Beam::new(graph).score(|&node| (node as f64).sin()).turns(30).width(20_000);
    let generous = Limits::new().time(Duration::from_secs(3600)).memory(1 << 30);
    let line =
        agreed([search().solve(0), search().limits(generous).threads(4).solve(0)].map(answer))
            .unwrap();
    assert!(line.score() > 0.999_999 && !line.is_optimal());
}

/// A switch at the root of a large tree makes a cheap cycle, which IDA* stops looking for in between.
#[test]
fn ida_star_does_not_mistake_a_cycle_for_a_long_path() {
    fn tree<C: Cost>(switch: C, level: C) -> impl Weighted<State = (u32, bool), Cost = C> {
        let moves = move |&(n, is_on): &(u32, bool), go: &mut dyn FnMut(C, (u32, bool))| {
            (0..2).filter(|_| n < 1 << 16).for_each(|bit| go(level, (2 * n + bit, false)));
            (0..1).filter(|_| n == 1).for_each(|_| go(switch, (n, !is_on)));
        };
        FnProblem::new(moves, |_| false).weighted(|_, &cost, _| cost)
    }
    assert_eq!(answer(IdaStar::new(tree((0u32, 2u8), (1, 1))).solve((1, false))).map(drop), None);
    let within_depth =
        IdaStar::new(tree(1u32, 1000)).limits(Limits::new().depth(100)).solve((1, false));
    assert_eq!(answer(within_depth).map(drop), None);
}

/// A state is the cells of the next row that are attacked: straight down, and along each diagonal.
fn queens(side: u32) -> impl SearchProblem<State = [u32; 3], Move = u32> {
    let row = (1 << side) - 1;
    let place = move |&[down, left, right]: &[u32; 3], go: &mut dyn FnMut(u32, [u32; 3])| {
        let mut free = row & !(down | left | right);
        while free != 0 {
            let cell = free & free.wrapping_neg();
            go(cell.ilog2(), [down | cell, (left | cell) << 1, (right | cell) >> 1]);
            free ^= cell;
        }
    };
    FnProblem::new(place, move |attacked| attacked[0] == row)
}

/// The count is that of OEIS A000170.
#[test]
fn backtracking_places_queens_in_memory_for_one_path() {
    let search =
        |side| Dfs::new(queens(side)).backtracking().limits(Limits::new().memory(32 << 10));
    assert_eq!(search(12).solutions([[0; 3]]).map(Result::unwrap).count(), 14_200);
    let columns = answer(search(22).solve([0; 3])).unwrap().into_moves();
    assert_eq!(columns.len(), 22);
    for (row, column) in columns.iter().enumerate() {
        let mut below = columns[row + 1..].iter().zip(1..);
        assert!(below.all(|(other, rows)| other != column && other.abs_diff(*column) != rows));
    }
}
