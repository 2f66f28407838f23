//! A hashed `Bfs` begins in a loop of its own, and hands a search that grows over to the layered engine.
//! A dense strategy has no such opening, so it is the oracle here.

use proptest::prelude::*;
use state_space_search::visited::Strategy;
use state_space_search::{Bfs, Bitset, FnProblem, Hashed, Limits, Outcome, Path, SearchProblem};

use crate::support::graph::Scrambled;
use crate::support::seeded;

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
    fn it_changes_no_path_limit_or_report(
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
}
