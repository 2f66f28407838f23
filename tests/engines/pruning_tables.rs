//! The heuristic that needs only the rules.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use proptest::prelude::*;
use state_space_search::heuristic::PruningTable;
use state_space_search::{
    AStar, Backward, Distances, ErrorKind, Heuristic, IdaStar, Limits, Outcome, SearchProblem, Stop,
};

use crate::support::boxed::Boxed;
use crate::support::graph::graphs;
use crate::support::{answer, outcome, seeded, sliding};

const RING: u64 = 30_011;

/// A directed space: add 1, double or triple, modulo a prime. `watch` is called for each state expanded
/// backwards.
fn ring<'a>(watch: impl Fn() + Sync + 'a) -> Boxed<'a> {
    let (half, third) = (RING.div_ceil(2), RING.div_ceil(3));
    Boxed::new(
        |&n: &u64, go| [n + 1, n * 2, n * 3].into_iter().for_each(|next| go(next - n, next % RING)),
        |&n| n == 7,
    )
    .backward([7], move |&n, back| {
        watch();
        [n + RING - 1, n * half, n * third].into_iter().for_each(|previous| back(previous % RING));
    })
}

fn estimate<P: SearchProblem>(
    table: &impl Heuristic<P::State, P::Move, u32>,
    state: &P::State,
) -> Option<u64> {
    let memo = table.evaluate(state);
    (!table.is_dead_end(&memo)).then(|| table.estimate(&memo).into())
}

/// Checks the table against the exact distances, and returns the share of states whose estimate is as
/// high as its depth allows.
fn sharpness<P: Backward<State: Eq + Hash>>(
    problem: &P,
    (table, depth): (&impl Heuristic<P::State, P::Move, u32>, Option<u64>),
    states: &[P::State],
) -> f64 {
    let (exact, mut sharp) = (Distances::new(problem).build().unwrap(), 0.0);
    for state in states {
        let (estimate, distance) = (estimate::<P>(table, state), exact.distance(state).unwrap());
        assert!(
            estimate.unwrap_or(u64::MAX) <= distance.unwrap_or(u64::MAX),
            "{estimate:?} {distance:?}"
        );
        sharp +=
            f64::from(estimate == distance || estimate == Some(depth.map_or(0, |depth| depth + 1)));
    }
    sharp / states.len() as f64
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn it_is_admissible_on_graphs_at_any_size((graph, starts) in graphs(40), bytes in 0..20_000u64) {
        let graph = graph.unweighted();
        let table = PruningTable::new(&graph, bytes).unwrap();
        table.fill(&Limits::new()).unwrap();
        sharpness(&graph, (&table, table.depth()), &Vec::from_iter(0..graph.nodes));
        let path = answer(AStar::new(&graph).heuristic(&table).solve_any(starts.clone()));
        prop_assert_eq!(path.map(|path| path.cost()), graph.best_cost(&starts));
    }

    #[test]
    fn it_leaves_the_path_of_ida_star_alone((graph, starts) in graphs(9), bytes in 0..20_000u64) {
        let graph = graph.unweighted();
        let table = PruningTable::new(&graph, bytes).unwrap();
        let guided = outcome(IdaStar::new(&graph).heuristic(&table).solve_any(starts.clone()));
        prop_assert_eq!(guided, outcome(IdaStar::new(&graph).solve_any(starts)));
    }
}

#[test]
fn more_memory_reaches_deeper_in_a_directed_space() {
    let (ring, states) = (ring(|| {}), Vec::from_iter(0..RING));
    let depths = [0, 300, 2000, 10_000, 100_000, 1 << 25].map(|bytes| {
        let table = PruningTable::new(&ring, bytes).unwrap();
        table.fill(&Limits::new()).unwrap();
        assert!(sharpness(&ring, (&table, table.depth()), &states) > 0.3, "{bytes}");
        assert!(table.bytes() <= bytes.max(2000), "{} of {bytes}", table.bytes());
        table.depth()
    });
    assert!(depths.is_sorted() && depths[0].is_none() && depths[2] < depths[3], "{depths:?}");
}

#[test]
fn a_sliding_puzzle_takes_a_few_bits_a_state() {
    let puzzle = sliding("2x4");
    let goal = puzzle.goals().into_iter().next().unwrap();
    let reach = state_space_search::bfs_reach(goal, |state, go| puzzle.successors(state, go));
    let (states, depths): (Vec<_>, Vec<_>) = reach.map(Result::unwrap).unzip();
    let table = PruningTable::new(&puzzle, 16 << 10).unwrap();
    table.fill(&Limits::new()).unwrap();
    assert!(sharpness(&puzzle, (&table, table.depth()), &states) > 0.3);
    let held = depths.partition_point(|&depth| Some(depth) <= table.depth());
    assert!(held > 2000, "{held}");
}

#[test]
fn symmetric_states_share_their_bits() {
    // Steps of 1, 10 and 100 either way, round a ring whose mirror image keeps the goal.
    let steps = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
        [1, 13, 170]
            .into_iter()
            .flat_map(|step| [step, 2000 - step])
            .for_each(|step| go(step, (n + step) % 2000));
    };
    let ring = Boxed::new(steps, |&n| n == 0).reversible_to([0]);
    let table = PruningTable::by_key(&ring, 20_000, |&n: &u64| n.min(2000 - n)).unwrap();
    table.fill(&Limits::new()).unwrap();
    assert!(sharpness(&ring, (&table, table.depth()), &Vec::from_iter(0..2000)) > 0.5);
    fn mirrors<P: SearchProblem<State = u64>>(
        _: &P,
        table: &impl Heuristic<u64, P::Move, u32>,
    ) -> bool {
        (1..2000).all(|n| estimate::<P>(table, &n) == estimate::<P>(table, &(2000 - n)))
    }
    assert!(mirrors(&ring, &table));
}

#[test]
fn it_deepens_only_as_the_searches_justify() {
    let ring = ring(|| {});
    let table = PruningTable::new(&ring, 1 << 30).unwrap();
    let mut search = IdaStar::new(&ring).heuristic(&table);
    assert_eq!(answer(search.solve(3)).unwrap().len(), 2);
    assert!(table.depth() < Some(4) && table.bytes() < 10_000);
    let (guided, blind) =
        (search.solve(20_000).unwrap(), IdaStar::new(&ring).solve(20_000).unwrap());
    assert_eq!(guided.outcome, blind.outcome);
    assert!(guided.stats.expanded * 20 < blind.stats.expanded && table.depth() >= Some(4));
}

#[test]
fn threads_and_interruptions_give_the_same_table() {
    fn estimates<P: Backward<State = u64>>(table: &PruningTable<P>) -> Vec<Option<u64>> {
        (0..RING).map(|n| estimate::<P>(table, &n)).collect()
    }
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), AtomicU64::new(0));
    let ring = ring(|| _ = flag.fetch_or(calls.fetch_add(1, Relaxed).is_power_of_two(), Relaxed));
    let whole = PruningTable::new(&ring, 400_000).unwrap();
    whole.fill(&Limits::new().depth(11)).unwrap();
    assert_eq!(whole.depth(), Some(11));
    for threads in [1, 3] {
        let (table, mut stops) = (PruningTable::new(&ring, 400_000).unwrap().threads(threads), 0);
        calls.store(0, Relaxed);
        flag.store(false, Relaxed);
        while let Err(error) = table.fill(&Limits::new().depth(11).cancel(flag.clone())) {
            assert_eq!(error.kind(), ErrorKind::Stopped(Stop::Cancelled));
            assert!(stops < 100 && flag.swap(false, Relaxed));
            stops += 1;
        }
        assert!(stops > 2 && estimates(&table) == estimates(&whole), "{stops}");
    }
}

#[test]
fn a_search_stops_while_it_fills_the_table() {
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), AtomicU64::new(0));
    let ring = ring(|| flag.store(calls.fetch_add(1, Relaxed) >= 20, Relaxed));
    let table = PruningTable::new(&ring, 1 << 20).unwrap();
    let mut search =
        IdaStar::new(&ring).heuristic(&table).limits(Limits::new().cancel(flag.clone()));
    assert_eq!(outcome(search.solve(20_000)), Outcome::Stopped(Stop::Cancelled));
    assert_eq!(calls.load(Relaxed), 21);
}

#[test]
fn a_complete_table_proves_a_goal_unreachable() {
    // The odd numbers have no end, and never lead to the even ones.
    let evens = Boxed::new(
        |&n: &u64, go| go(0u64, if n % 2 == 0 { (n + 2) % 20 } else { n + 2 }),
        |&n| n == 0,
    )
    .backward([0], |&n, back| back((n + 18) % 20));
    let table = PruningTable::new(&evens, 1 << 20).unwrap();
    assert_eq!(outcome(IdaStar::new(&evens).heuristic(&table).solve(1)), Outcome::Unreachable);
}

#[test]
fn a_search_does_not_wait_for_another_thread_to_fill_the_table() {
    let (is_first, meeting) = (AtomicBool::new(false), std::sync::Barrier::new(2));
    let ring =
        ring(|| (0..2 * u32::from(is_first.swap(false, Relaxed))).for_each(|_| _ = meeting.wait()));
    let table = PruningTable::new(&ring, 1 << 20).unwrap();
    is_first.store(true, Relaxed);
    std::thread::scope(|scope| {
        scope.spawn(|| table.fill(&Limits::new().depth(3)).unwrap());
        meeting.wait();
        let report = IdaStar::new(&ring).heuristic(&table).solve(3);
        meeting.wait();
        assert_eq!(answer(report).unwrap().len(), 2);
    });
}
