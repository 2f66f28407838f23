//! Searches that go wrong elsewhere.

use std::cell::RefCell;
use std::collections::HashSet;

use state_space_search::*;

use crate::support::boxed::{Boxed, numbered};
use crate::support::graph::{Graph, Scrambled};
use crate::support::models::rush_hour::Level;
use crate::support::{agreed, answer, outcome, replay, sliding};

/// The outcome, in moves, of each algorithm that looks for a path.
pub fn everywhere<P>(problem: &P, starts: &[P::State], limits: &Limits) -> Vec<Outcome<usize>>
where
    P: Backward<State: Eq + std::hash::Hash + Send + Sync, Move: Send + Sync> + Sync,
{
    let (starts, limits, unit) = (|| starts.to_vec(), || limits.clone(), UnitCost(problem));
    vec![
        outcome(Bfs::new(problem).limits(limits()).solve_any(starts())).map(|path| path.len()),
        outcome(Bfs::new(problem).limits(limits()).threads(2).distance_any(starts()))
            .map(|moves| moves as usize),
        outcome(Bfs::new(problem).limits(limits()).all_paths(starts()))
            .map(|all| all.cost() as usize),
        outcome(Bidirectional::new(problem).limits(limits()).solve_any(starts()))
            .map(|path| path.len()),
        outcome(Dijkstra::new(unit).limits(limits()).solve_any(starts())).map(|path| path.len()),
        outcome(AStar::new(unit).limits(limits()).solve_any(starts())).map(|path| path.len()),
        outcome(IdaStar::new(unit).limits(limits()).solve_any(starts())).map(|path| path.len()),
    ]
}

#[test]
fn the_smallest_problems() {
    let (lone, pair) = (Graph::<u32>::new(&[], 0), Graph::new(&[(0, 1, 1u32)], 1));
    assert_eq!(agreed(everywhere(&lone, &[0], &Limits::new())), Outcome::Found(0));
    assert_eq!(
        agreed(everywhere(&lone, &[0], &Limits::new().depth(0).states(1))),
        Outcome::Found(0)
    );
    assert_eq!(agreed(everywhere(&pair, &[], &Limits::new())), Outcome::Unreachable);
    assert_eq!(agreed(everywhere(&pair, &[0, 0], &Limits::new())), Outcome::Found(1));
    assert_eq!(answer(Bfs::new(&pair).all_paths([0, 0])).unwrap().count(), Ok(1));
}

fn identical(index: u64) -> u64 {
    index
}

#[test]
fn a_state_with_a_hundred_thousand_successors() {
    let hub = Boxed::new(
        |&n: &u64, go| (1..=if n == 0 { 100_000 } else { 1 }).for_each(|i| go(i, n + i * 2)),
        |&n| n == 200_002,
    );
    assert_eq!(answer(Bfs::new(&hub).solve(0)).unwrap().moves(), [100_000, 1]);
    assert_eq!(answer(Bfs::new(&hub).threads(2).solve(0)).unwrap().moves(), [100_000, 1]);
    assert_eq!(answer(IdaStar::new(&hub).solve(0)).unwrap().moves(), [100_000, 1]);
}

#[test]
fn a_searcher_answers_again_as_a_new_one_does() {
    let puzzle = sliding("3x3");
    let [easy, medium, hard] = ["103/425/786", "123/450/678", "867/254/301"]
        .map(|board| puzzle.state(&board.parse().unwrap()).unwrap());
    let limits = Limits::new().states(100_000);
    each!(strategy in [Hashed, Bitset, PermutationRank] => {
        let bfs = || Bfs::new(&puzzle).visited(strategy).limits(limits.clone());
        let both = || Bidirectional::new(&puzzle).visited(strategy).limits(limits.clone());
        let by_cost = || Dijkstra::new(&puzzle).visited(strategy).limits(limits.clone());
        let mut reused = (bfs(), both(), by_cost());
        assert_eq!(outcome(bfs().solve(hard)), Outcome::Stopped(Stop::States));
        for start in [easy, easy, medium, hard, easy, medium, medium] {
            assert_eq!(reused.0.solve(start), bfs().solve(start));
            assert_eq!(reused.1.solve(start), both().solve(start));
            assert_eq!(reused.2.solve(start), by_cost().solve(start));
        }
    });
}

#[test]
fn the_goal_test_runs_once_a_distinct_state() {
    let tested = RefCell::new(HashSet::new());
    let torus = FnProblem::new(
        |&(x, y): &(u8, u8), go| {
            [(1, 0), (0, 1), (1, 1), (29, 0)]
                .into_iter()
                .for_each(|(dx, dy)| go((), ((x + dx) % 30, (y + dy) % 30)))
        },
        |&cell| !tested.borrow_mut().insert(cell),
    );
    let check = |outcome: Outcome<usize>| {
        assert_eq!((outcome, tested.take().len()), (Outcome::Unreachable, 900))
    };
    check(outcome(Bfs::new(&torus).solve_any([(0, 0), (0, 0)])).map(|path| path.len()));
    check(outcome(Dijkstra::new(UnitCost(&torus)).solve((0, 0))).map(|path| path.len()));
    let uneven = |&(x, y): &(u8, u8)| u32::from(x) * u32::from(y) % 7;
    check(
        outcome(AStar::new(UnitCost(&torus)).heuristic_fn(uneven).solve((0, 0)))
            .map(|path| path.len()),
    );
}

#[test]
fn a_goal_with_no_predecessors_ends_an_endless_search() {
    let walled =
        &Boxed::new(|&n: &u64, go| go(0u64, n + 1), |&n| n < 3).backward([2, 1, 0], |_, _| {});
    let report = Bidirectional::new(walled).solve(3).unwrap();
    assert_eq!(report.outcome, Outcome::Unreachable);
    assert!(report.stats.stored < 10);
}

#[test]
fn only_a_reversible_problem_may_leave_out_its_predecessors() {
    /// Ten states in a ring, which is one-way unless it is reversible.
    struct Ring {
        is_reversible: bool,
    }
    impl SearchProblem for Ring {
        type State = u8;
        type Move = ();
        fn successors(&self, &n: &u8, mut emit: impl FnMut((), u8)) {
            [1, 9]
                .into_iter()
                .take(1 + usize::from(self.is_reversible))
                .for_each(|by| emit((), (n + by) % 10));
        }
        fn is_goal(&self, &n: &u8) -> bool {
            n == 0
        }
        fn is_reversible(&self) -> bool {
            self.is_reversible
        }
    }
    impl Backward for Ring {
        fn goals(&self) -> impl IntoIterator<Item = u8> {
            [0]
        }
    }
    fn distance(ring: &impl Backward<State = u8>) -> Result<Option<u64>> {
        agreed([
            Bidirectional::new(ring)
                .solve(3)
                .map(|report| answer(Ok(report)).map(|path| path.cost())),
            Distances::new(ring).build().and_then(|table| table.distance(&3)),
            Checker::new(ring, [0], 99)
                .and_then(|checker| checker.predecessors())
                .map(|()| Some(3)),
        ])
    }
    let two_way = Ring { is_reversible: true };
    let closures =
        FnProblem::new(|n, go| two_way.successors(n, go), |&n| n == 0).reversible_to([0]);
    assert_eq!([distance(&two_way), distance(&closures)], [Ok(Some(3)), Ok(Some(3))]);
    let error = distance(&UnitCost(Ring { is_reversible: false })).unwrap_err();
    assert!(error.to_string().starts_with("the problem has no `predecessors`"));
}

#[test]
fn water_jugs_are_not_taken_for_reversible() {
    let pour = |&(a, b): &(u8, u8), go: &mut dyn FnMut(u8, (u8, u8))| {
        let (into_b, into_a) = (a.min(3 - b), b.min(5 - a));
        let moves =
            [(5, b), (a, 3), (0, b), (a, 0), (a - into_b, b + into_b), (a + into_a, b - into_a)];
        (0..).zip(moves).for_each(|(step, next)| go(step, next));
    };
    assert_eq!(bfs((0, 0), pour, |&(a, _)| a == 4).unwrap().unwrap().len(), 6);
    assert_eq!(bfs((0, 0), pour, |&jugs| jugs == (1, 1)), Ok(None));
    let space = Census::new(FnProblem::new(pour, |_| false)).run([(0, 0)]).unwrap();
    assert_eq!((space.is_complete(), space.total()), (true, 16));
}

#[test]
fn rush_hour_takes_51_moves_among_4780_states() {
    let Level { rules, start } = Level::new("BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.", 'A').unwrap();
    let solve = |threads| answer(Bfs::new(&rules).threads(threads).solve(start.clone())).unwrap();
    assert_eq!(replay(&rules, std::slice::from_ref(&start), &agreed([1, 2].map(solve))), 51);
    assert_eq!(answer(Dijkstra::new(UnitCost(&rules)).solve(start.clone())).unwrap().cost(), 51);
    assert_eq!(Census::new(&rules).run([start]).unwrap().total(), 4780);
}

#[test]
fn a_path_under_symmetry_is_made_of_real_moves() {
    const JUMPS: [(i32, i32); 8] =
        [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];
    let canonical = |&(x, y): &(i32, i32)| (x.abs().min(y.abs()), x.abs().max(y.abs()));
    let jumps = |&(x, y): &(i32, i32), go: &mut dyn FnMut((i32, i32), (i32, i32))| {
        JUMPS.iter().for_each(|&jump| go(jump, (x + jump.0, y + jump.1)))
    };
    let knight = FnProblem::new(jumps, |cell| canonical(cell) == (0, 0))
        .backward([(0, 0)], |cell, back| jumps(cell, &mut |_, other| back(other)));
    let (start, symmetric) = ((-17, 9), Hashed::by_key(canonical));
    let (plain, folded) = (
        Bfs::new(&knight).solve(start).unwrap(),
        Bfs::new(&knight).visited(symmetric).solve(start).unwrap(),
    );
    assert!(folded.stats.stored < plain.stats.stored);
    let lengths = [
        replay(&knight, &[start], &answer(Ok(plain)).unwrap()),
        replay(&knight, &[start], &answer(Ok(folded)).unwrap()),
        replay(
            &knight,
            &[start],
            &answer(Bidirectional::new(&knight).visited(symmetric).solve(start)).unwrap(),
        ),
        replay(
            &knight,
            &[start],
            &answer(Dijkstra::new(UnitCost(&knight)).visited(symmetric).solve(start)).unwrap(),
        ),
    ];
    assert_eq!(agreed(lengths), 10);
}

#[test]
fn a_broken_problem_is_an_error() {
    let chain = &Boxed::new(|&n: &u64, go| go(0u64, n + 1), |&n| n == 20);
    let too_low = numbered(10);
    let errors = [
        Bfs::new(chain).visited(too_low).solve(0).unwrap_err(),
        Bfs::new(chain).visited(too_low).threads(2).solve(0).unwrap_err(),
        Dijkstra::new(chain).visited(too_low).solve(0).unwrap_err(),
        Census::new(chain).visited(too_low.with_inverse(identical)).run([0]).unwrap_err(),
    ];
    assert_eq!(
        agreed(errors).to_string(),
        "a state has index 10, which is not below the bound of 10; `Checker::index` names the state"
    );

    let stack = FnProblem::new(|_: &Vec<u8>, _: &mut dyn FnMut((), _)| {}, |_| false);
    let error = Bfs::new(stack)
        .visited(PermutationRank::of_len(3).unwrap())
        .solve(vec![1, 2, 3])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidProblem);

    let calls = std::cell::Cell::new(0);
    // A move that owns memory is not stored, so the path is replayed.
    let fickle = |&n: &u32, go: &mut dyn FnMut(String, u32)| {
        go(String::new(), n + calls.replace(calls.get() + 1) + 1);
    };
    let search = Dijkstra::new(UnitCost(FnProblem::new(fickle, |&n| n == 6)));
    let error = search.visited(Hashed::by_key(|&n: &u32| n)).solve(0).unwrap_err();
    assert!(error.to_string().contains("same moves"));
}

#[test]
fn the_closure_functions_ask_about_a_state_once() {
    let (mut fuel, mut seen) = (8, HashSet::from([1]));
    let burn = |&n: &u32, go: &mut dyn FnMut((), u32)| {
        if fuel > 0 {
            fuel -= 1;
            go((), n + 1);
        }
    };
    assert_eq!(bfs(1, burn, |&n| n == 9).unwrap().unwrap().len(), 8);
    let unseen = |&n: &u32, go: &mut dyn FnMut((), u32, u32)| {
        [n - 1, n + 1].into_iter().filter(|&n| n > 0 && seen.insert(n)).for_each(|n| go((), n, 2));
    };
    assert_eq!(dijkstra(1, unseen, |&n| n == 9).unwrap().unwrap().cost(), 16);
}

/// Past 65,536 states their look-ups are prefetched.
#[test]
fn the_closure_functions_agree_with_the_builders_on_large_spaces() {
    let graph = Scrambled { nodes: 1 << 18, degree: 3, seed: 11 };
    let is_goal = |node: &u64| graph.is_goal(node);
    let report = Bfs::new(&graph.boxed()).solve(0).unwrap();
    assert!(report.stats.stored > 100_000, "{}", report.stats);
    assert_eq!(bfs(0, |node, go| graph.successors(node, go), is_goal).unwrap(), answer(Ok(report)));
    let steps = |node: &u64, go: &mut dyn FnMut(u64, u64, u32)| {
        graph.successors(node, |edge, to| go(edge, to, graph.cost(node, &edge, &to)));
    };
    assert_eq!(dijkstra(0, steps, is_goal).unwrap().map(|path| path.cost()), graph.best_cost());

    #[derive(Clone, PartialEq, Eq)]
    struct Colliding(u32);
    impl std::hash::Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            hasher.write_u32(self.0.min(100));
        }
    }
    let around = |n: &Colliding, go: &mut dyn FnMut((), _)| {
        [n.0 / 2, n.0 + 1].into_iter().for_each(|n| go((), Colliding(n)))
    };
    assert_eq!(bfs(Colliding(0), around, |n| n.0 == 700).unwrap().unwrap().len(), 700);
}

#[test]
fn a_panic_on_a_worker_thread_reaches_the_caller() {
    let tree = Boxed::new(
        |&n: &u64, go| {
            assert!(n != 90_001, "the user's own bug");
            (1..=2).for_each(|child| go(child, (2 * n + child).min(1 << 20)));
        },
        |_| false,
    );
    let runs: [&dyn Fn() -> bool; 2] = [&|| Bfs::new(&tree).threads(4).solve(0).is_ok(), &|| {
        Census::new(&tree)
            .visited(numbered(2 << 20).with_inverse(identical))
            .threads(4)
            .run([0])
            .is_ok()
    }];
    for run in runs {
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"the user's own bug"));
    }
}
