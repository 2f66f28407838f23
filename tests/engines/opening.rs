//! A hashed `Bfs` or `AStar` begins in a loop of its own, and hands a search that grows over to its engine.
//! A dense strategy has no such opening, so it is the oracle here.

use proptest::prelude::*;
use state_space_search::visited::Strategy;
use state_space_search::{
    AStar, Bfs, Bitset, FnProblem, Hashed, Limits, Outcome, Path, SearchProblem,
};

use crate::support::graph::Scrambled;
use crate::support::{agreed, seeded};

const NODES: u64 = 1 << 15;

/// The outcome, the states stored and the depth, and the last two after each layer.
type Seen = (Outcome<Path<u64, u64>>, (u64, u64), Vec<(u64, u64)>);

/// What a searcher shows of its second query, in which it reuses its buffers.
fn seen<P, V>(problem: P, strategy: V, starts: &[u64], limits: &Limits) -> Seen
where
    P: SearchProblem<State = u64, Move = u64>,
    V: Strategy<P>,
{
    let mut layers = Vec::new();
    let mut searcher = Bfs::new(problem)
        .visited(strategy)
        .limits(limits.clone())
        .observer(|stats| layers.push((stats.stored, stats.depth)));
    let [first, second] = [(); 2].map(|()| searcher.solve_any(starts.to_vec()).unwrap());
    assert_eq!(first, second);
    drop(searcher);
    (second.outcome, (second.stats.stored, second.stats.depth), layers)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    /// One edge a node makes thin layers, which are handed over for their number, and more make wide ones.
    #[test]
    fn a_bfs_keeps_its_path_limits_and_reports(
        (degree, seed) in (1..=3u64, any::<u64>()),
        starts in prop::collection::vec(0..NODES, 1..4),
        (goal, states, depth) in (0..NODES + 4000, 0..NODES * 2, 0..NODES * 2),
    ) {
        let graph = Scrambled { nodes: NODES, degree, seed };
        let problem = &FnProblem::new(|node, go| graph.successors(node, go), |&node| node == goal);
        let depth = if degree == 1 { depth } else { depth % 30 };
        for limits in [Limits::new(), Limits::new().states(states), Limits::new().depth(depth)] {
            let dense = seen(problem, Bitset::by(NODES, |&node: &u64| node), &starts, &limits);
            prop_assert_eq!(seen(problem, Hashed, &starts, &limits), dense);
        }
    }

    /// Each edge has a twin that is cheaper by a rounding error, and the estimate is inconsistent.
    #[test]
    fn an_astar_keeps_its_path_limits_and_partial_answer(
        (bits, degree, seed) in (4..=15u32, 2..=3u64, any::<u64>()),
        (goal, states, depth) in (0..NODES + 9, 0..NODES, 0..30u64),
        starts in prop::collection::vec(0..16u64, 1..4),
    ) {
        let graph = Scrambled { nodes: 1 << bits, degree, seed };
        let (goal, states) = (goal % (graph.nodes + 2), states % graph.nodes);
        let steps = |node: &u64, go: &mut dyn FnMut(u64, u64, f64)| {
            graph.successors(node, |edge, end| {
                let price = ((edge + end) % 7 + 1) as f64 / 10.0;
                go(edge, end, price.next_up());
                go(edge + degree, end, price);
            });
        };
        let (is_goal, estimate) = (|&node: &u64| node == goal, |&node: &u64| ((node ^ goal) % 5) as f64 / 10.0);
        let priced = FnProblem::new(|node, go| steps(node, &mut |edge, end, price| go((edge, price), end)), is_goal)
            .weighted(|_, &(_, price), _| price);
        for limits in [Limits::new(), Limits::new().states(states), Limits::new().depth(depth)] {
            agreed(each!(strategy in [Hashed, Bitset::by(NODES, |&node: &u64| node)] => {
                let mut replayed = AStar::new(&priced).heuristic_fn(estimate).visited(strategy).limits(limits.clone());
                let kept = AStar::from_fn(steps, is_goal).heuristic_fn(estimate).visited(strategy).or_nearest();
                let replayed = replayed.solve_any(starts.clone()).unwrap();
                let kept = kept.limits(limits.clone()).solve_any(starts.clone()).unwrap();
                let work = [replayed.stats, kept.stats].map(|stats| (stats.expanded, stats.stored, stats.depth));
                (replayed.outcome, replayed.partial, kept.outcome, kept.partial, work)
            }));
        }
    }
}
