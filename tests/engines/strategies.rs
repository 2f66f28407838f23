//! A search gives the same paths, stops and reports under every strategy, under a memory limit that it does
//! not reach, and from a searcher that is kept between queries.

use proptest::prelude::*;
use state_space_search::visited::Strategy;
use state_space_search::{
    AStar, Bfs, Bitset, Census, Emit, ErrorKind, FnProblem, Hashed, Limits, Outcome, Path,
    SearchProblem, Weighted,
};

use crate::support::boxed::{Boxed, numbered};
use crate::support::graph::Scrambled;
use crate::support::{agreed, answer, replay, seeded};

const NODES: u64 = 1 << 15;

/// A memory limit that no search here reaches, but that leaves no room to trade memory for speed.
const MODEST_MEMORY: u64 = 60 << 20;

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

    /// One edge a node makes many thin layers, and more edges make a few wide ones.
    #[test]
    fn strategies_agree_on_the_path_limits_and_reports_of_a_bfs(
        (degree, seed) in (1..=3u64, any::<u64>()),
        starts in prop::collection::vec(0..NODES, 1..4),
        (goal, states, depth) in (0..NODES + 4000, 0..NODES * 2, 0..NODES * 2),
    ) {
        let graph = Scrambled { nodes: NODES, degree, seed };
        let problem = &graph.boxed_to(goal);
        let depth = if degree == 1 { depth } else { depth % 30 };
        for limits in [Limits::new(), Limits::new().states(states), Limits::new().depth(depth)] {
            let dense = seen(problem, numbered(NODES), &starts, &limits);
            prop_assert_eq!(seen(problem, Hashed, &starts, &limits), dense);
        }
    }

    /// Each edge has a twin that is cheaper by a rounding error, and the estimate is inconsistent.
    #[test]
    fn strategies_agree_on_the_path_limits_and_partial_answer_of_an_astar(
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
            agreed(each!(strategy in [Hashed, numbered(NODES)] => {
                let mut replayed = AStar::new(&priced).heuristic_fn(estimate).visited(strategy).limits(limits.clone());
                let kept = AStar::from_fn(steps, is_goal).heuristic_fn(estimate).visited(strategy).or_nearest();
                let replayed = replayed.solve_any(starts.clone()).unwrap();
                let kept = kept.limits(limits.clone()).solve_any(starts.clone()).unwrap();
                let work = [replayed.stats, kept.stats].map(|stats| (stats.expanded, stats.stored, stats.depth));
                (replayed.outcome, replayed.partial, kept.outcome, kept.partial, work)
            }));
        }
    }

    /// Most graphs are small and a few are large. The estimate is inconsistent, and one searcher serves every query.
    #[test]
    fn a_memory_limit_does_not_change_the_answers_of_a_kept_dense_searcher(
        (bits, seed) in (prop_oneof![9 => 4..=12u32, 1 => Just(17)], any::<u64>()),
        (goals, states, depth) in (any::<[u32; 2]>(), any::<u32>(), 0..20u64),
    ) {
        let graph = Scrambled { nodes: 1 << bits, degree: 3, seed };
        let twins = |node: &u64, go: &mut dyn FnMut(u64, u64)| {
            graph.successors(node, |edge, end| [edge, edge + 3].into_iter().for_each(|edge| go(edge, end)));
        };
        let problem = FnProblem::new(twins, |_| false).weighted(|_, &edge, &end| {
            let price = ((edge % 3 + end) % 7 + 1) as f64 / 10.0;
            if edge < 3 { price.next_up() } else { price }
        });
        let limited = [Limits::new().states(u64::from(states) % graph.nodes), Limits::new().depth(depth)];
        for limits in [Limits::new()].into_iter().chain(limited) {
            agreed([limits.clone().memory(MODEST_MEMORY), limits].map(|limits| {
                let nodes = numbered(graph.nodes);
                let mut searcher = AStar::new(&problem).visited(nodes).limits(limits).or_nearest();
                goals.map(|goal| {
                    let goal = u64::from(goal) % (graph.nodes + 2);
                    let estimate = |&node: &u64| ((node ^ goal) % 5) as f64 / 10.0;
                    let report = searcher.solve_to(0, |&node| node == goal, estimate).unwrap();
                    (report.outcome, report.partial, report.stats.expanded, report.stats.stored, report.stats.depth)
                })
            }));
        }
    }

    /// Half of the estimates are exact and the rest 0, so states are opened again, some by a way to their mirror image.
    #[test]
    fn a_kept_dense_searcher_gives_a_real_best_path_under_symmetry(salt in 0..1000i32, goal in 1..=DIAL / 2) {
        let dial = Dial { salt, goal };
        let mut costs = vec![1000; DIAL as usize];
        (costs[goal as usize], costs[(DIAL - goal) as usize]) = (0, 0);
        for at in (0..DIAL * 40).map(|count| count % DIAL) {
            dial.successors(&at, |turn, to| {
                costs[at as usize] = costs[at as usize].min(dial.cost(&at, &turn, &to) + costs[to as usize]);
            });
        }
        let estimate = |&at: &i32| costs[at as usize] * ((mirrored(at) * 7 + salt) % 5 % 2) as u32;
        let mut searchers = [Limits::new(), Limits::new().memory(MODEST_MEMORY)].map(|limits| {
            AStar::new(&dial).visited(Bitset::by(DIAL as u64, |&at: &i32| mirrored(at) as u64)).limits(limits)
        });
        for start in 0..DIAL {
            let reports = searchers.each_mut().map(|it| it.solve_to(start, |at| dial.is_goal(at), estimate).unwrap());
            let (path, _) = agreed(reports.map(|report| (report.outcome, report.stats.expanded)));
            let Outcome::Found(path) = path else { panic!("{path:?}") };
            replay(&dial, &[start], &path);
            let prices = path.states().windows(2).map(|pair| dial.cost(&pair[0], &0, &pair[1]));
            prop_assert_eq!([prices.sum(), path.cost()], [costs[start as usize]; 2]);
        }
    }
}

const DIAL: i32 = 101;

/// It turns either way, looks the same in a mirror, and does not undo its last turn.
struct Dial {
    salt: i32,
    goal: i32,
}

fn mirrored(at: i32) -> i32 {
    at.min(DIAL - at)
}

impl SearchProblem for Dial {
    type State = i32;
    type Move = i32;

    fn successors(&self, at: &i32, emit: impl FnMut(i32, i32)) {
        self.successors_after(at, &0, emit);
    }

    fn successors_after(&self, at: &i32, last: &i32, mut emit: impl FnMut(i32, i32)) {
        for turn in [1, -1, 23, -23].into_iter().filter(|turn| turn + last != 0) {
            emit(turn, (at + turn).rem_euclid(DIAL));
        }
    }

    fn is_goal(&self, &at: &i32) -> bool {
        mirrored(at) == self.goal
    }
}

impl Weighted for Dial {
    type Cost = u32;

    fn cost(&self, &from: &i32, _: &i32, &to: &i32) -> u32 {
        ((mirrored(from) + self.salt) * (mirrored(to) + self.salt) % 19 + 1) as u32
    }
}

#[test]
fn a_kept_dense_searcher_recovers_from_an_index_out_of_range() {
    let line = &Boxed::new(|&n: &u64, go| go(0u64, n + 1), |_| false).weighted(|_, _, _| 2u32);
    let mut searcher = AStar::new(line).visited(numbered(10));
    for start in [3, 10, 3] {
        let error = searcher.solve_to(start, |&n| n == 20, |_| 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidProblem, "{error}");
        assert_eq!(
            answer(searcher.solve_to(2, |&n| n == 9, |_| 0)).map(|path| path.cost()),
            Some(14)
        );
    }
}

/// The cheap way through each diamond looks dear, so everything after it is searched twice.
#[test]
fn the_observer_hears_of_a_long_search_of_few_states() {
    const DIAMONDS: u64 = 17;
    let weight = |node: u64| 1 << (DIAMONDS - node / 2);
    let diamonds = |&node: &u64, go: &mut dyn FnMut(u64, u64)| match node % 2 {
        0 if node < 2 * DIAMONDS => [(weight(node), node + 2), (0, node + 1)]
            .into_iter()
            .for_each(|(price, to)| go(price, to)),
        0 => go(1 << 30, node + 1),
        _ => go(0, node + 1),
    };
    let problem = Boxed::new(diamonds, |_| false).weighted(|_, &price, _| price);
    let (goal, mut calls) = (2 * DIAMONDS + 1, 0);
    let estimate = |&node: &u64| if node % 2 == 1 && node != goal { 2 * weight(node) } else { 0 };
    let expanded = agreed(each!(strategy in [Hashed, numbered(goal + 1)] => {
        let mut searcher = AStar::new(&problem).visited(strategy).observer(|_| calls += 1);
        let report = searcher.solve_to(0, |&node| node == goal, estimate).unwrap();
        let expanded = report.stats.expanded;
        assert_eq!(report.into_result().unwrap().unwrap().cost(), 1 << 30);
        expanded
    }));
    assert!(expanded > 1 << 17 && calls >= 4, "{calls} calls in twice {expanded} expansions");
}

#[test]
fn a_larger_memory_limit_does_not_raise_the_peak_of_a_long_search() {
    let line = FnProblem::new(|&[n, ..]: &[u64; 8], go| go((), [n + 1; 8]), |_| false)
        .weighted(|_, (), _| 1u32);
    agreed([MODEST_MEMORY, 64 << 20].map(|bytes| {
        let numbers = Bitset::by(300_000, |state: &[u64; 8]| state[0]);
        let mut searcher = AStar::new(&line).visited(numbers).limits(Limits::new().memory(bytes));
        searcher.solve_to([0; 8], |state| state[0] == 299_999, |_| 0).unwrap().stats.peak_bytes
    }));
}

/// A corridor of `lead` states, then a strip that widens slowly, and then a 14-cube, whose layers grow fast.
/// So a census goes over to two bits an index from the tree, or from the lists.
#[test]
fn two_bits_take_over_from_any_store() {
    const CUBE: u64 = 1 << 14;
    for (lead, strip) in [(1, 0), (50, 0), (3, 6000)] {
        let cube = lead + strip;
        let next = |&n: &u64, go: &mut dyn FnMut((), u64)| match n {
            _ if n >= cube => go.each((0..14).map(|bit| cube + ((n - cube) ^ 1 << bit))),
            _ if n + 1 < lead => go((), n + 1),
            _ if n < lead && strip > 0 => go.each((1..=30).map(|lane| n + lane)),
            _ => go.each([0, (n + 30).min(cube), (n + n / 12).min(cube)]),
        };
        let problem = &FnProblem::new(next, |_| false);
        let numbers = Bitset::by(cube + CUBE, |&n: &u64| n).with_inverse(|index| index);
        let plain = Census::new(problem).run([0]).unwrap();
        for threads in [1, 3] {
            let dense = Census::new(problem).visited(numbers).threads(threads).run([0]).unwrap();
            assert_eq!(dense.counts(), plain.counts());
            assert!(dense.farthest().eq(plain.farthest()));
        }
    }
}
