//! Memory as the whole process sees it: across threads, and as resident pages. Those figures are
//! global, so the tests take turns. They are slow without optimisation, and run only when named:
//! `cargo test --release --test process_memory`.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use state_space_search::*;
use support::graph::Scrambled;

static TURN: Mutex<()> = Mutex::new(());

/// The allocations of a page or more that still succeed. Smaller ones always do, since the standard
/// library aborts if it cannot have the few bytes that start a thread.
static ALLOWED: AtomicU64 = AtomicU64::new(u64::MAX);

thread_local! {
    static IS_SPARED: Cell<bool> = const { Cell::new(false) };
}

/// For a test that needs all its allocations. They succeed after its turn too, when the test harness allocates
/// on its thread to report the result.
fn take_turn() -> impl Sized {
    IS_SPARED.set(true);
    TURN.lock()
}

struct Moody;

impl Moody {
    fn refuses(layout: Layout) -> bool {
        layout.size() >= 4096
            && !IS_SPARED.get()
            && ALLOWED.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

// SAFETY: every call goes to the system's allocator unchanged, or reports failure.
unsafe impl GlobalAlloc for Moody {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        if Self::refuses(layout) { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if Self::refuses(layout) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Moody = Moody;

#[test]
fn every_table_of_a_search_on_threads_may_fail() {
    let (_turn, graph) = (TURN.lock(), Scrambled { nodes: 1 << 14, degree: 3, seed: 7 });
    let searches: [&dyn Fn() -> Result<bool>; 2] =
        [&|| Ok(Bfs::new(graph).threads(3).solve(0)?.into_result()?.is_some()), &|| {
            Ok(Census::new(support::sliding("3x3"))
                .visited(PermutationRank)
                .threads(3)
                .run(support::sliding("3x3").goals())?
                .is_complete())
        }];
    for search in searches {
        let attempt = |allowed| {
            ALLOWED.store(allowed, Relaxed);
            let result = search();
            ALLOWED.store(u64::MAX, Relaxed);
            result.map(|is_done| assert!(is_done)).err()
        };
        let errors: Vec<_> = (0..).map_while(attempt).collect();
        assert!(
            errors.len() > 8 && errors.iter().all(|error| error.kind() == ErrorKind::OutOfMemory)
        );
    }
}

#[test]
fn threads_need_little_more_memory_than_one_whatever_the_fan_out() {
    const LEAVES: u64 = 1 << 14;
    let _turn = take_turn();
    let steps = |&n: &u64, go: &mut dyn FnMut((), u64)| match n {
        ..LEAVES => (0..2).for_each(|bit| go((), 2 * n + bit)),
        _ => (1..=300).for_each(|seen| go((), seen)),
    };
    let census = |threads, limits| {
        Census::new(FnProblem::new(steps, |_| false))
            .threads(threads)
            .limits(limits)
            .run([1])
            .unwrap()
    };
    let [one, two] = [1, 2].map(|threads| census(threads, Limits::new()).stats());
    assert_eq!((one.expanded, one.generated), (two.expanded, two.generated));
    assert!(two.peak_bytes < one.peak_bytes + (3 << 20), "{one} against {two}");
    // The threads draw on one account, so a limit that all together keep stops none.
    assert!(
        census(4, Limits::new().memory(census(4, Limits::new()).stats().peak_bytes * 9 / 8))
            .is_complete()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_table_is_resident_only_where_it_is_used() {
    let _turn = take_turn();
    let resident_mib = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.split_whitespace().next().unwrap().parse::<i64>().unwrap() >> 10
    };
    let (puzzle, before) = (support::sliding("2x7"), resident_mib());
    let (limits, mut most) = (Limits::new().depth(16), 0);
    let census = Census::new(&puzzle).visited(PermutationRank).limits(limits.clone());
    assert_eq!(
        census.observer(|_| most = most.max(resident_mib())).run(puzzle.goals()).unwrap().total(),
        17_427
    );
    let start = puzzle.state(&problems::sliding::SlidingBoard::random(puzzle.goal(), 1)).unwrap();
    let search = Bfs::new(&puzzle).visited(PermutationRank).limits(limits);
    assert!(
        search.observer(|_| most = most.max(resident_mib())).solve(start).unwrap().stats.stored
            > 17_000
    );
    assert!(most - before < 100, "{before} MiB, then {most}");

    let (chain, before) = (support::graph::Chain { goal: Some(999) }, resident_mib());
    let table = Distances::new(chain)
        .visited(Bitset::by(400_000_000, |&n: &u64| n * 400_000))
        .build()
        .unwrap();
    assert_eq!(table.distance(&0), Ok(support::answer(Bfs::new(chain).distance(0))));
    assert!(resident_mib() - before < 30, "{before} MiB, then {}", resident_mib());
}
