//! Successors whose order changes from call to call.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::support::graph::Scrambled;
use crate::support::{agreed, answer, outcome, replay, seeded};

/// A graph that rotates its lists of neighbours by another amount at each call.
struct Shuffled(Scrambled, AtomicU64);

impl Shuffled {
    fn new(nodes: u64, degree: u64, seed: u64) -> Self {
        Self(Scrambled { nodes, degree, seed }, AtomicU64::new(seed))
    }

    fn shuffle<T>(&self, mut items: Vec<T>) -> Vec<T> {
        let random = self.1.fetch_add(1, Relaxed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        let by = random as usize % items.len().max(1);
        items.rotate_left(by);
        items
    }
}

impl SearchProblem for Shuffled {
    type State = u64;
    type Move = u64;

    fn successors(&self, node: &u64, mut emit: impl FnMut(u64, u64)) {
        let mut all = Vec::new();
        self.0.successors(node, |edge, to| all.push((edge, to)));
        self.shuffle(all).into_iter().for_each(|(edge, to)| emit(edge, to));
    }

    fn is_goal(&self, node: &u64) -> bool {
        self.0.is_goal(node)
    }
}

impl Backward for Shuffled {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        self.0.goals()
    }

    fn predecessors(&self, node: &u64, emit: impl FnMut(u64)) {
        let mut all = Vec::new();
        self.0.predecessors(node, |from| all.push(from));
        self.shuffle(all).into_iter().for_each(emit);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    #[test]
    fn every_search_finds_a_shortest_path(nodes in 3..30_000u64, degree in 2..5u64, seed: u64) {
        let (graph, starts) = (&Shuffled::new(nodes, degree, seed), [0, 1]);
        let length = |path: Option<Path<u64, u64>>| path.map(|path| replay(&graph.0, &starts, &path));
        let costed = |path: Option<Path<u64, u64, u32>>| length(path.map(|path| path.with_cost(0)));
        let fewest = length(answer(Bfs::new(graph.0).solve_any(starts)));
        each!(strategy in [Hashed, Bitset::by(nodes, |&node: &u64| node)] => {
            let (bfs, table) = (|| Bfs::new(graph).visited(strategy), Distances::new(graph).visited(strategy).build()?);
            let mut run = bfs().begin(starts)?;
            let stepped = loop {
                let before = run.stats().expanded;
                let progress = run.step(500)?;
                prop_assert!(run.stats().expanded <= before + 500);
                if let Poll::Ready(report) = progress {
                    break report;
                }
            };
            let Poll::Ready(again) = run.step(1)? else { panic!("the run had ended") };
            let mut run = Bidirectional::new(graph).visited(strategy).begin(starts)?;
            let met = loop {
                if let Poll::Ready(report) = run.step(50)? {
                    break report;
                }
            };
            let lengths = [
                length(answer(Ok(met))),
                length(answer(bfs().solve_any(starts))),
                length(answer(bfs().threads(2).solve_any(starts))),
                length(answer(Ok(stepped))),
                length(answer(Ok(again))),
                length(answer(Bidirectional::new(graph).visited(strategy).solve_any(starts))),
                costed(answer(bfs().all_paths(starts)).and_then(|all| all.paths().next())),
                costed(answer(AStar::new(UnitCost(graph)).visited(strategy).solve_any(starts))),
                starts.iter().filter_map(|start| length(table.path(start).unwrap())).min(),
            ];
            prop_assert_eq!(agreed(lengths), fewest);
        });
        if let Outcome::Found(path) = outcome(IdaStar::new(UnitCost(graph)).limits(Limits::new().states(50_000)).solve_any(starts)) {
            prop_assert_eq!(costed(Some(path)), fewest);
        }
    }
}

#[test]
fn a_second_search_counts_as_work_and_obeys_the_limits() {
    let graph = &Shuffled::new(1 << 17, 3, 11);
    let (fixed, shuffled) =
        (Bfs::new(graph.0).solve(0).unwrap(), Bfs::new(graph).solve(0).unwrap());
    assert_eq!(shuffled.stats.depth, fixed.stats.depth);
    assert!(
        shuffled.stats.expanded > fixed.stats.expanded * 5 / 4 && shuffled.stats.stored <= 1 << 17
    );

    // This is room for the log of the first search, and not for the tree of the second.
    let dense = Bitset::by(1 << 17, |&node: &u64| node);
    let limits = Limits::new()
        .memory(Bfs::new(graph.0).visited(dense).solve(0).unwrap().stats.peak_bytes * 9 / 8);
    assert!(answer(Bfs::new(graph.0).visited(dense).limits(limits.clone()).solve(0)).is_some());
    assert_eq!(
        outcome(Bfs::new(graph).visited(dense).limits(limits).solve(0)),
        Outcome::Stopped(Stop::Memory)
    );
}

#[test]
fn the_checker_accepts_any_order() {
    let checker = Checker::new(Shuffled::new(300, 3, 5), [0], 1000).unwrap();
    assert_eq!(
        [checker.moves(), checker.predecessors(), checker.strategy(Hashed)],
        [Ok(()), Ok(()), Ok(())]
    );
}

/// The one move that is made in a batch replays correctly half of the time.
#[test]
fn a_run_that_has_ended_gives_the_same_report_again() {
    let children = |&n: &u32, go: &mut dyn FnMut((), u32)| match n {
        0 => go.each(1..=100),
        _ => go.each(std::collections::HashSet::from([100 + 2 * n, 101 + 2 * n])),
    };
    for _ in 0..40 {
        let mut run = Bfs::new(FnProblem::new(children, |&n| n == 200)).begin([0]).unwrap();
        let first = std::iter::repeat_with(|| run.step(1000).unwrap()).find(Poll::is_ready);
        assert_eq!(run.step(0).ok(), first);
    }
}
