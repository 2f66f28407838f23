//! Answers that must not depend on the clock, on limits that are not reached, or on threads.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use state_space_search::visited::{HashedSet, Insertion, Stored, Strategy, VisitedSet};
use state_space_search::*;

use crate::same_paths::generous;
use crate::support::boxed::{Boxed, Estimate, numbered};
use crate::support::graph::{Chain, Scrambled};
use crate::support::prefetching::Prefetching;
use crate::support::{agreed, answer, outcome, with_enough_time};

#[test]
fn a_time_limit_does_not_change_the_path_across_a_large_map() {
    const SIDE: i32 = 300;
    let is_open = |(x, y): (i32, i32)| x.min(y) >= 0 && x.max(y) < SIDE && (x != 250 || y < 5);
    let steps = |&(x, y): &(i32, i32), go: &mut dyn FnMut((), (i32, i32))| {
        let cells = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        cells.into_iter().filter(|&cell| is_open(cell)).for_each(|cell| go((), cell));
    };
    let map = UnitCost(FnProblem::new(steps, |&cell| cell == (SIDE - 1, SIDE - 1)));
    let estimate = |&(x, y): &(i32, i32)| (2 * SIDE - 2 - x - y) as u32;
    let solve =
        |limits| AStar::new(&map).heuristic_fn(estimate).limits(limits).solve((0, 100)).unwrap();
    let report = agreed([Limits::new(), generous(), generous(), generous()].map(solve));
    assert!(report.stats.expanded > 50_000);
    assert_eq!(answer(Ok(report)).unwrap().cost(), 96 + 299 + 295);
}

#[test]
fn a_run_that_a_panic_has_passed_through_is_an_error() {
    thread_local!(static FUSE: Cell<Option<&'static str>> = const { Cell::new(None) });
    fn trip(place: &str) {
        assert!(
            FUSE.take().inspect(|&armed| FUSE.set((armed != place).then_some(armed)))
                != Some(place)
        );
    }
    #[derive(Clone, Debug)]
    struct Fragile(u32);
    impl Eq for Fragile {}
    impl PartialEq for Fragile {
        fn eq(&self, other: &Self) -> bool {
            trip("eq");
            self.0 == other.0
        }
    }
    impl std::hash::Hash for Fragile {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    let steps = |n: &Fragile, go: &mut dyn FnMut((), Fragile)| {
        trip("successors");
        [n.0, 9.min(n.0 + 1)].into_iter().for_each(|n| go((), Fragile(n)));
    };
    let chain = FnProblem::new(steps, |n| (trip("is_goal"), n.0 == 5).1);
    for place in ["is_goal", "eq", "successors", "observer"] {
        let mut run = Bfs::new(&chain).observer(|_| trip("observer")).begin([Fragile(0)]).unwrap();
        assert!(run.step(2).unwrap().is_pending());
        FUSE.set(Some(place));
        assert!(catch_unwind(AssertUnwindSafe(|| run.step(100))).is_err());
        assert_eq!([(); 2].map(|()| run.step(100).unwrap_err().kind()), [ErrorKind::Poisoned; 2]);
    }
    let mut space = Census::new(&chain).begin([Fragile(0)]).unwrap();
    assert!(space.next_layer().unwrap().is_some());
    FUSE.set(Some("successors"));
    assert!(catch_unwind(AssertUnwindSafe(|| space.next_layer().is_ok())).is_err());
    assert_eq!(space.next_layer().unwrap_err().kind(), ErrorKind::Poisoned);
    assert!(!space.is_complete());

    // A searcher starts each query afresh.
    let mut searcher = Dijkstra::new(UnitCost(&chain));
    assert_eq!(answer(searcher.solve(Fragile(0))).unwrap().len(), 5);
    FUSE.set(Some("eq"));
    assert!(catch_unwind(AssertUnwindSafe(|| searcher.solve(Fragile(0)))).is_err());
    assert_eq!(answer(searcher.solve(Fragile(1))).unwrap().len(), 4);
}

#[test]
fn a_bad_index_counts_only_if_it_comes_before_the_goal() {
    let tree =
        Boxed::new(|&n: &u64, go| (0..2).for_each(|bit| go(bit, 2 * n + bit)), |&n| n == 70_000);
    for threads in [1, 2, 4] {
        let solve = |bound| Bfs::new(&tree).visited(numbered(bound)).threads(threads).solve(1);
        assert_eq!([80_000, 70_001].map(|bound| answer(solve(bound)).unwrap().len()), [16; 2]);
        assert!(solve(70_000).unwrap_err().to_string().starts_with("a state has index 70000,"));
    }
}

#[test]
fn searches_on_threads_inside_a_rayon_job_do_not_run_inside_each_other() {
    use rayon::prelude::*;
    thread_local!(static NESTING: Cell<u32> = const { Cell::new(0) });
    let graph = &Scrambled { nodes: 20_000, degree: 3, seed: 1 }.boxed();
    let query = |_| {
        let nesting = NESTING.replace(NESTING.get() + 1);
        let total = Census::new(graph).threads(2).run([0]).unwrap().total();
        NESTING.set(nesting);
        (nesting, total)
    };
    let alone = Census::new(graph).run([0]).unwrap().total();
    assert_eq!(agreed((0..64).into_par_iter().map(query).collect::<Vec<_>>()), (0, alone));
}

type Search<'a> = &'a dyn Fn(Limits) -> Outcome<()>;

/// Calls `check` with each search that makes this `kind` of call on a wide tree. Each such call runs `hook`.
fn each_hooked_search(kind: &str, hook: &(dyn Fn() + Sync), mut check: impl FnMut(Search<'_>)) {
    let call = |place: &str| {
        if place == kind {
            hook();
        }
    };
    let children = |&n: &u64, go: &mut dyn FnMut(u64, u64)| {
        call("successors");
        (1..=20).for_each(|child| go(child, 20 * n + child));
    };
    let tree = &Boxed::new(children, |_| (call("is_goal"), false).1)
        .weighted(|_, _, _| (call("cost"), 1u32).1);
    let estimate = &Estimate::new(|_| (call("estimate"), Some(0)).1);
    let searches: [Search<'_>; 8] = [
        &|limits| outcome(Bfs::new(tree).limits(limits).solve(0)).map(drop),
        &|limits| outcome(Bfs::new(tree).limits(limits).threads(2).solve(0)).map(drop),
        &|limits| outcome(Dfs::new(tree).limits(limits.depth(9)).solve(0)).map(drop),
        &|limits| match StateGraph::new(tree).limits(limits).build([0]).unwrap_err().kind() {
            ErrorKind::Stopped(stop) => Outcome::Stopped(stop),
            other => panic!("{other:?}"),
        },
        &|limits| {
            let beam = Beam::new(tree).heuristic(estimate).width(500);
            outcome(beam.limits(limits).solve(0)).map(drop)
        },
        &|limits| outcome(AStar::new(tree).heuristic(estimate).limits(limits).solve(0)).map(drop),
        &|limits| outcome(IdaStar::new(tree).heuristic(estimate).limits(limits).solve(0)).map(drop),
        &|limits| {
            let in_batches = IdaStar::new(tree).heuristic(Prefetching(estimate));
            outcome(in_batches.limits(limits).solve(0)).map(drop)
        },
    ];
    // Branch and bound asks for the score, the bound and the goal of a successor together, as others ask for its estimate.
    if ["successors", "estimate"].contains(&kind) {
        let bound = |_: &_| (call("estimate"), 1).1;
        let search = || BranchAndBound::new(tree, |_| 0, bound).goals_only();
        check(&|limits| outcome(search().limits(limits.depth(9)).solve(0)).map(drop));
    }
    // The first four ask for neither costs nor estimates.
    let skipped = if ["cost", "estimate"].contains(&kind) { 4 } else { 0 };
    searches.into_iter().skip(skipped).for_each(check);
}

#[test]
fn a_cancel_acts_within_one_call_of_the_users_code() {
    for (kind, at) in ["successors", "is_goal", "cost", "estimate"]
        .into_iter()
        .flat_map(|kind| [(kind, 3), (kind, 5003)])
    {
        let (flag, calls, late) =
            (Arc::new(AtomicBool::new(false)), AtomicU64::new(0), AtomicU64::new(0));
        let hook = || {
            late.fetch_add(flag.load(Relaxed).into(), Relaxed);
            flag.fetch_or(calls.fetch_add(1, Relaxed) == at, Relaxed);
        };
        each_hooked_search(kind, &hook, |search| {
            let outcome = search(Limits::new().cancel(flag.clone()));
            // Another thread may be about to begin a call, and a partial path is priced.
            assert!(late.swap(0, Relaxed) <= 1, "{kind}");
            assert_eq!(outcome, Outcome::Stopped(Stop::Cancelled));
            calls.store(0, Relaxed);
            flag.store(false, Relaxed);
        });
    }
}

/// One call outlasts the limit, after many quick ones. What is checked is a count, not a time.
#[test]
fn a_time_limit_is_at_most_64_calls_late() {
    for kind in ["successors", "is_goal"] {
        let (has_slept, calls, late) =
            (AtomicBool::new(false), AtomicU64::new(0), AtomicU64::new(0));
        let pause = Mutex::new(Duration::ZERO);
        let hook = || {
            late.fetch_add(has_slept.load(Relaxed).into(), Relaxed);
            if calls.fetch_add(1, Relaxed) == 3000 {
                std::thread::sleep(*pause.lock().unwrap());
                has_slept.store(true, Relaxed);
            }
        };
        each_hooked_search(kind, &hook, |search| {
            with_enough_time(|limit| {
                *pause.lock().unwrap() = limit;
                calls.store(0, Relaxed);
                assert_eq!(search(Limits::new().time(limit)), Outcome::Stopped(Stop::Time));
                assert!(late.swap(0, Relaxed) <= 64, "{kind}");
                has_slept.swap(false, Relaxed)
            });
        });
    }
}

#[test]
fn a_wrapper_that_leaves_out_reads_stored_is_right_or_an_error() {
    #[derive(Clone, Copy)]
    struct Wrapping;
    struct Wrapper(HashedSet<u64>);
    impl<P: SearchProblem<State = u64>> Strategy<P> for Wrapping {
        type Set = Wrapper;
        fn new_set(&self, problem: &P) -> Result<Wrapper> {
            Hashed.new_set(problem).map(Wrapper)
        }
    }
    impl VisitedSet<u64> for Wrapper {
        fn token(&self, state: &u64) -> Result<u64> {
            self.0.token(state)
        }
        fn same(&self, a: &u64, b: &u64) -> bool {
            a == b
        }
        fn find(&self, token: u64, state: &u64, stored: Stored<'_, u64>) -> Option<u64> {
            self.0.find(token, state, stored)
        }
        fn insert(&mut self, token: u64, state: &u64, stored: Stored<'_, u64>) -> Insertion {
            self.0.insert(token, state, stored)
        }
        fn reserve(
            &mut self,
            tokens: &[u64],
            stored: Stored<'_, u64>,
            budget: &mut Budget,
        ) -> Result<()> {
            self.0.reserve(tokens, stored, budget)
        }
    }
    let graph = Scrambled { nodes: 5000, degree: 3, seed: 2 };
    assert!(
        Census::new(graph)
            .visited(Wrapping)
            .run([0])
            .unwrap_err()
            .to_string()
            .contains("READS_STORED")
    );
    assert_eq!(
        answer(Dijkstra::new(graph).visited(Wrapping).solve(0)).map(|path| path.cost()),
        graph.best_cost()
    );
    assert_eq!(answer(Bfs::new(Chain { goal: Some(9) }).visited(Wrapping).distance(0)), Some(9));
}

#[test]
fn a_room_of_free_moves_does_not_hold_up_the_listing_of_paths() {
    let asked = Cell::new(0);
    let steps = |&(x, y): &(i32, i32), go: &mut dyn FnMut(u32, (i32, i32))| {
        asked.set(asked.get() + 1);
        let cells = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        cells
            .into_iter()
            .filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < 6)
            .for_each(|cell| go(0, cell));
        if (x, y) == (0, 0) {
            go(1, (-9, -9));
        }
    };
    let room = FnProblem::new(steps, |&cell| cell == (-9, -9)).weighted(|_, &cost, _| cost);
    let all = answer(Dijkstra::new(room).all_paths([(0, 0)])).unwrap();
    assert_eq!(all.paths().map(Path::into_moves).collect::<Vec<_>>(), [[1]]);
    assert!(asked.get() < 500, "{asked:?}");
}
