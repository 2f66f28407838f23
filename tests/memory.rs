//! Searches under an allocator that counts, and that fails on purpose. It is a program of its own
//! because an allocator is global.
#![allow(
    clippy::clone_on_copy,
    reason = "`each!` runs one body on strategies that are `Copy` or not"
)]

#[macro_use]
mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
use state_space_search::problems::sliding::{Manhattan, SlidingBoard};
use state_space_search::*;
use support::graph::Scrambled;
use support::prefetching::Prefetching;
use support::{answer, sliding};

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    /// The allocations that still succeed.
    static ALLOWED: Cell<u64> = const { Cell::new(u64::MAX) };
}

struct Moody;

// SAFETY: every call goes to the system's allocator unchanged, or reports failure.
unsafe impl GlobalAlloc for Moody {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(allowed) = ALLOWED.get().checked_sub(1) else { return std::ptr::null_mut() };
        ALLOWED.set(allowed);
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Moody = Moody;

/// Calls `test` with each engine, as a function from limits to its statistics.
fn each_search(shape: &str, test: impl Fn(&dyn Fn(Limits) -> Result<Stats>)) {
    let puzzle = &sliding(shape);
    let start = Census::new(puzzle).run(puzzle.goals()).unwrap().farthest().next().unwrap();
    fn stats<T, U>(report: Result<Report<T, U>>) -> Result<Stats> {
        report.and_then(|report| Ok((report.stats, report.into_result()?).0))
    }
    let manhattan = &Manhattan::new(puzzle.goal());
    each!(strategy in [Hashed, PermutationRank] => {
        test(&|limits| stats(Bfs::new(puzzle).visited(strategy).limits(limits).solve(start)));
        test(&|limits| stats(Bfs::new(puzzle).visited(strategy).limits(limits).all_paths([start])));
        test(&|limits| stats(Bidirectional::new(puzzle).visited(strategy).limits(limits).solve(start)));
        test(&|limits| stats(AStar::new(puzzle).heuristic(manhattan).visited(strategy).limits(limits).solve(start)));
        test(&|limits| Ok(Dijkstra::new(puzzle).visited(strategy).limits(limits).costs([start])?.stats()));
        test(&|limits| Ok(StateGraph::new(puzzle).visited(strategy).limits(limits).build([start])?.stats()));
    });
    each!(strategy in [Hashed, PermutationRank, puzzle.bit_parallel().unwrap()] => {
        test(&|limits| Ok(Distances::new(puzzle).visited(strategy.clone()).limits(limits).build()?.stats()));
        test(&|limits| {
            let space = Census::new(puzzle).visited(strategy.clone()).limits(limits).run([start])?;
            space.stop().map_or(Ok(space.stats()), |stop| Err(stop.into()))
        });
    });
    // It has no goal, since the path to one would be too long to count as a small answer.
    let aimless = &FnProblem::new(|state, go| puzzle.successors(state, go), |_| false);
    test(&|limits| stats(Dfs::new(aimless).limits(limits).solve(start)));
    test(&|limits| {
        let search = BranchAndBound::new(aimless, |_| 0, |_| 1).goals_only();
        stats(search.visited(Hashed::by_key(|&tiles: &_| tiles)).limits(limits).solve(start))
    });
    test(&|limits| stats(AnytimeAStar::new(UnitCost(aimless)).limits(limits).solve(start)));
    test(&|limits| {
        let beam =
            Beam::new(aimless).score(|tiles| Heuristic::<_, _, u32>::evaluate(manhattan, tiles));
        stats(beam.turns(30).width(2000).limits(limits).solve(start))
    });
    test(&|limits| stats(IdaStar::new(puzzle).heuristic(manhattan).limits(limits).solve(start)));
    test(&|limits| {
        stats(IdaStar::new(puzzle).heuristic(Prefetching(manhattan)).limits(limits).solve(start))
    });
}

/// The result, and the most bytes that `work` held.
fn measured<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = HELD.get();
    PEAK.set(before);
    (work(), (PEAK.get() - before) as u64)
}

/// An endless binary tree whose states are made by `state` from their numbers, with no `heap_bytes`.
fn assert_limit_holds<S: Clone + Eq + std::hash::Hash>(state: impl Fn(u32) -> S) {
    const LIMIT: u64 = 1 << 20;
    let children = |(n, _): &(u32, S), go: &mut dyn FnMut((), _)| {
        go.each([2 * n, 2 * n + 1].map(|child| (child, state(child))));
    };
    let (tree, limits) = (&FnProblem::new(children, |_| false), || Limits::new().memory(LIMIT));
    let start = || (1, state(1));
    fn stop<T, U>(report: Result<Report<T, U>>) -> Option<Stop> {
        if let Outcome::Stopped(stop) = report.unwrap().outcome { Some(stop) } else { None }
    }
    let searches: [&dyn Fn() -> Option<Stop>; 3] = [
        &|| stop(Bfs::new(tree).limits(limits()).solve(start())),
        &|| Census::new(tree).limits(limits()).run([start()]).unwrap().stop(),
        &|| stop(Dijkstra::new(UnitCost(tree)).limits(limits()).solve(start())),
    ];
    for search in searches {
        let (stop, held) = measured(search);
        assert_eq!(stop, Some(Stop::Memory));
        assert!(
            (LIMIT / 4..LIMIT * 3 / 2).contains(&held),
            "{}: {held}",
            std::any::type_name::<S>()
        );
    }
}

#[test]
fn the_limit_holds_for_states_that_do_not_tell_their_size() {
    assert_limit_holds(|n| vec![n as u8; 1000]);
    assert_limit_holds(|n| vec![(n, n as u8); 50]);
    assert_limit_holds(|n| format!("{n:200}"));
    assert_limit_holds(|n| vec![vec![n; 3]; 20]);
    assert_limit_holds(|n| vec![n.to_string(); 20]);
    assert_limit_holds(|n| (n..n + 40).collect::<std::collections::BTreeSet<_>>());
}

#[test]
fn a_limit_that_cannot_see_the_states_is_an_error() {
    let words = FnProblem::new(|word: &String, go| go((), format!("{word}!")), |_| false);
    let search = Bfs::new(words).visited(Hashed::by_key(String::len));
    let error = search.limits(Limits::new().memory(1 << 20)).solve(String::new()).unwrap_err();
    assert!(error.to_string().contains("with_heap_bytes"), "{error}");
}

#[test]
fn every_allocation_may_fail() {
    each_search("2x3", |search| {
        let attempt = |allowed| {
            ALLOWED.set(allowed);
            let result = search(Limits::new());
            ALLOWED.set(u64::MAX);
            result.err()
        };
        let errors: Vec<_> = (0..).map_while(attempt).collect();
        assert!(
            errors.len() > 3 && errors.iter().all(|error| error.kind() == ErrorKind::OutOfMemory)
        );
    });
}

/// These two do without what they could not allocate, if they can.
#[test]
fn batches_and_pruning_tables_survive_every_failed_allocation() {
    let puzzle = &sliding("2x3");
    let start = puzzle.state(&"450/123".parse().unwrap()).unwrap();
    for allowed in 0..150 {
        let table = heuristic::PruningTable::new(puzzle, 20_000).unwrap();
        ALLOWED.set(allowed);
        let report = IdaStar::new(puzzle).heuristic(&table).solve(start);
        ALLOWED.set(u64::MAX);
        match report {
            Ok(report) => assert_eq!(report.into_result().unwrap().unwrap().len(), 21),
            Err(error) => assert!(error.kind() == ErrorKind::OutOfMemory && allowed < 149),
        }
        // The table is still sound.
        assert_eq!(answer(IdaStar::new(puzzle).heuristic(&table).solve(start)).unwrap().len(), 21);
    }
}

#[test]
fn a_pruning_table_keeps_to_its_memory() {
    let puzzle = &sliding("3x4");
    for bytes in [30_000, 200_000] {
        let table = heuristic::PruningTable::new(puzzle, bytes).unwrap();
        let ((), real) = measured(|| table.fill(&Limits::new()).unwrap());
        assert!(
            (bytes / 2..=bytes).contains(&real) && table.bytes().abs_diff(real) < bytes / 20,
            "{real}"
        );
    }
}

#[test]
#[ignore = "it is slow: `cargo test --test memory -- --ignored`"]
fn an_orbit_table_knows_its_memory() {
    let cube: Definition = include_str!("../examples/puzzles/cube.tws").parse().unwrap();
    let ring = |pieces| [Permutation::new((1..pieces).chain([0]))];
    let rings =
        Definition::new([Orbit::distinct(8)]).with_move("A", ring(8)).with_move("B", ring(2));
    for definition in [cube.only(["U", "R", "F"]).unwrap(), rings] {
        let table = definition.build(Metric::HalfTurn).unwrap().orbit_table(8 << 20);
        let (stopped, real) = measured(|| table.fill(&Limits::new().memory(100_000)).unwrap_err());
        assert!(stopped.kind() == ErrorKind::Stopped(Stop::Memory) && real < 100_000, "{real}");
        let ((), real) = measured(|| table.fill(&Limits::new()).unwrap());
        assert!((table.planned_bytes() / 2..=table.planned_bytes()).contains(&real), "{real}");
    }
}

/// What is not counted: the path, and the ordinals that it is replayed from.
const ANSWER_BYTES: u64 = 2048;

#[test]
#[ignore = "it is slow: `cargo test --test memory -- --ignored`"]
fn peak_bytes_are_true_and_a_limit_holds() {
    each_search("3x3", |search| {
        let (stats, real) = measured(|| search(Limits::new()).unwrap());
        assert!(real <= stats.peak_bytes + ANSWER_BYTES, "{real} against {stats}");
        assert!(stats.peak_bytes <= real + real / 20, "{real} against {stats}");
        for limit in [real / 50, real / 3, real * 9 / 10] {
            let (result, real) = measured(|| search(Limits::new().memory(limit)));
            assert!(real <= limit + ANSWER_BYTES, "{real} against {limit}");
            assert!(result.is_ok() || result == Err(Stop::Memory.into()));
        }
    });
}

#[test]
fn a_search_that_widens_at_once_holds_no_more_under_an_ample_limit() {
    let children = |&n: &u32, go: &mut dyn FnMut((), u32)| match n {
        0 => (1..=250).for_each(|child| go((), child)),
        1..=250 => (0..1000).for_each(|child| go((), n * 1000 + child)),
        _ => {}
    };
    let search = || Bfs::new(FnProblem::new(children, |_| false));
    let [ample, tight] = [1 << 30, 60 << 20].map(|bytes| {
        search().limits(Limits::new().memory(bytes)).solve(0).unwrap().stats.peak_bytes
    });
    assert!(ample <= tight + tight / 10, "{ample} against {tight}");
}

#[test]
fn the_limit_sees_states_on_the_heap() {
    let longer = |word: &Vec<u64>, go: &mut dyn FnMut((), Vec<u64>)| {
        (1..=2).for_each(|child| go((), vec![word[0] * 2 + child; 1000]));
    };
    let words = &FnProblem::new(longer, |_| false).with_heap_bytes(|word| 8 * word.len() as u64);
    const LIMIT: u64 = 4 << 20;
    let limits = || Limits::new().memory(LIMIT);
    let by_layers =
        measured(|| Bfs::new(words).limits(limits()).solve(vec![0]).unwrap().into_result().err());
    let by_cost = measured(|| {
        Dijkstra::new(UnitCost(words)).limits(limits()).solve(vec![0]).unwrap().into_result().err()
    });
    for (stop, real) in [by_layers, by_cost] {
        assert!(
            stop == Some(Stop::Memory) && (LIMIT * 9 / 10..LIMIT * 21 / 20).contains(&real),
            "{real}"
        );
    }
}

#[test]
fn a_reused_searcher_allocates_no_new_table() {
    let puzzle = sliding("3x3");
    let start = puzzle.state(&"103/425/786".parse::<SlidingBoard>().unwrap()).unwrap();
    let mut search = Bfs::new(&puzzle).visited(Bitset);
    let [first, second] = [(); 2].map(|()| measured(|| search.solve(start).unwrap()).1);
    assert!(first > 5_000_000 && second < 5_000, "{first} then {second}");
}

#[test]
#[ignore = "it is slow: `cargo test --test memory -- --ignored`"]
fn the_searches_of_closures_and_the_anytime_ones_survive_every_failed_allocation() {
    let steps =
        |&n: &u32, go: &mut dyn FnMut((), u32, u32)| (1..4).for_each(|by| go((), n + by, by * by));
    let moves = |n: &u32, go: &mut dyn FnMut((), u32)| steps(n, &mut |(), n, _| go((), n));
    let line = FnProblem::new(moves, |&n| n == 90).weighted(|from, (), to| to - from + 1);
    let searches: [&dyn Fn() -> Result<bool>; 11] = [
        &|| {
            Ok(AnytimeAStar::new(&line)
                .heuristic_fn(|&n| 90u32.saturating_sub(n))
                .on_path(|_| {})
                .solve(0)?
                .into_result()?
                .is_some())
        },
        &|| Ok(Beam::new(&line).on_path(|_| {}).solve(0)?.into_result()?.is_some()),
        &|| Ok(Bfs::from_fn(moves, |&n| n == 20_000).solve(0)?.into_result()?.is_some()),
        &|| Ok(Dijkstra::from_fn(steps, |&n| n == 3000).solve(0)?.into_result()?.is_some()),
        &|| {
            let mut kept = AStar::new(&line).visited(Bitset::by(70_000, |&n: &u32| n.into()));
            Ok(kept.solve_to(0, |&n| n == 69_000, |_| 0)?.into_result()?.is_some())
        },
        &|| Ok(dfs(0, moves, |&n| n == 9000)?.is_some()),
        &|| Ok(count_paths(0, |&n, go| go((), n + 1), |&n| n == 9000)? == 1),
        &|| bfs_reach(0, moves).take(9000).try_fold(false, |_, item| Ok(item?.0 == 8999)),
        &|| dijkstra_reach(0, steps).take(9000).try_fold(false, |_, item| Ok(item?.0 == 8999)),
        &|| Ok(bfs(0, moves, |&n| n == 70_000)?.is_some()),
        &|| Ok(astar(0, steps, |n| n % 2 * u32::from(*n < 800), |&n| n == 900)?.is_some()),
    ];
    for search in searches {
        let attempt = |allowed| {
            ALLOWED.set(allowed);
            let result = search();
            ALLOWED.set(u64::MAX);
            result.map(|is_found| assert!(is_found)).err()
        };
        let errors: Vec<_> = (0..).map_while(attempt).collect();
        assert!(errors.iter().all(|error| error.kind() == ErrorKind::OutOfMemory), "{errors:?}");
        assert!(errors.len() >= 8, "only {} allocations", errors.len());
    }
}

#[test]
fn a_kept_searcher_allocates_only_the_path() {
    let graph = Scrambled { nodes: 1 << 14, degree: 3, seed: 3 };
    each!(strategy in [Hashed, Bitset::by(1 << 14, |&node: &u64| node)] => {
        let mut searcher = AStar::new(graph).visited(strategy);
        let mut solve = |goal| answer(searcher.solve_to(0, |&node| node == goal, |_| 0));
        let first = [solve(9999), solve(1 << 20), solve(77)];
        for (goal, path) in [9999, 1 << 20, 77].into_iter().zip(first) {
            // One for the states of the path, and one for its moves.
            ALLOWED.set(2);
            let again = solve(goal);
            ALLOWED.set(u64::MAX);
            assert_eq!(again, path);
        }
    });
}

#[test]
#[ignore = "it is slow: `cargo test --test memory -- --ignored`"]
fn the_limit_holds_in_every_search_for_states_that_grow() {
    /// The empty state has 2,000 successors of 100 kB.
    struct Bloom;
    impl SearchProblem for Bloom {
        type State = Vec<u32>;
        type Move = ();
        fn successors(&self, state: &Vec<u32>, mut emit: impl FnMut((), Vec<u32>)) {
            (0..2000).filter(|_| state.is_empty()).for_each(|child| emit((), vec![child; 25_000]));
        }
        fn is_goal(&self, _: &Vec<u32>) -> bool {
            false
        }
        fn heap_bytes(&self, state: &Vec<u32>) -> u64 {
            4 * state.len() as u64
        }
    }
    const LIMIT: u64 = 8 << 20;
    let limits = || Limits::new().memory(LIMIT);
    // So many starts that the search begins with batches.
    let wide = || (0..100).map(|n| vec![n]).chain([Vec::new()]);
    for (stop, real) in [
        measured(|| {
            Bfs::new(Bloom).limits(limits()).solve(Vec::new()).unwrap().into_result().err()
        }),
        measured(|| {
            Dfs::new(Bloom).limits(limits()).solve(Vec::new()).unwrap().into_result().err()
        }),
        measured(|| {
            Beam::new(UnitCost(Bloom))
                .limits(limits())
                .solve(Vec::new())
                .unwrap()
                .into_result()
                .err()
        }),
        measured(|| Census::new(Bloom).limits(limits()).run(wide()).unwrap().stop()),
        measured(|| {
            AStar::new(UnitCost(Bloom))
                .limits(limits())
                .solve(Vec::new())
                .unwrap()
                .into_result()
                .err()
        }),
        measured(|| {
            IdaStar::new(UnitCost(Bloom))
                .limits(limits())
                .solve(Vec::new())
                .unwrap()
                .into_result()
                .err()
        }),
    ] {
        assert!(stop == Some(Stop::Memory) && real < LIMIT * 21 / 20, "{stop:?} {real}");
    }
}
