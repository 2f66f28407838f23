//! Clusters of real processes and real sockets, on loopback.

#[path = "support/programs.rs"]
mod programs;
mod support;

use std::io::Write;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use programs::{Ended, Running, eventually, run, start};
use proptest::prelude::*;
use state_space_search::cluster::{Cluster, Encode};
use state_space_search::*;
use support::graph::{Chain, graphs};
use support::{agreed, answer, replay, seeded, sliding};

/// Free ports below those that the system gives to outgoing connections.
fn addresses(count: usize) -> Vec<SocketAddr> {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let port =
        || 10_000 + (std::process::id() % 200) as u16 * 100 + NEXT.fetch_add(1, Ordering::Relaxed);
    let all = std::iter::repeat_with(|| SocketAddr::from(([127, 0, 0, 1], port())));
    all.take(1000).filter(|address| TcpListener::bind(address).is_ok()).take(count).collect()
}

fn process(hosts: &[SocketAddr], index: usize, arguments: &[&str]) -> Running {
    let (hosts, index) =
        (hosts.iter().map(SocketAddr::to_string).collect::<Vec<_>>().join(","), index.to_string());
    start("cluster_census", &[arguments, &["--hosts", &hosts, "--process", &index]].concat())
}

fn processes(count: usize, arguments: &[&str]) -> Vec<Running> {
    let hosts = addresses(count);
    (0..count).map(|index| process(&hosts, index, arguments)).collect()
}

fn wait(all: Vec<Running>) -> Vec<Ended> {
    all.into_iter().map(Running::wait).collect()
}

/// What all processes print together.
fn printed(all: Vec<Running>) -> String {
    wait(all).into_iter().map(Ended::answer).collect()
}

fn layer(folder: &Path, worker: usize, depth: usize) -> std::path::PathBuf {
    folder.join(format!("worker-{worker}-layer-{depth}.checkpoint"))
}

#[test]
fn any_number_of_processes_gives_the_result_of_one_machine() {
    for space in ["sliding:3x3", "pieces:5x5:4", "pancake:9", "hanoi:6"] {
        let expected = run("census", &[space], "").answer();
        for count in 1..=3 {
            assert_eq!(printed(processes(count, &[space])), expected, "{space} on {count}");
        }
        assert_eq!(run("cluster_census", &[space, "--threads", "3"], "").answer(), expected);
    }
}

#[test]
fn a_killed_process_fails_all_and_a_restart_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["pancake:10", "--checkpoint", folder.path().to_str().unwrap()];
    let mut all = processes(3, &arguments);
    // Nine tenths of the work come after this layer.
    eventually(|| (0..3).all(|worker| layer(folder.path(), worker, 7).exists()));
    drop(all.remove(1));
    for ended in wait(all) {
        ended.assert_failed(1, "lost process");
        assert_eq!(ended.out, "");
    }
    assert!(!layer(folder.path(), 0, 11).exists());
    let resumed = wait(processes(3, &arguments)).remove(0);
    let expanded: u64 = resumed.err.split([' ', ',']).nth(1).unwrap().parse().unwrap();
    assert!((1..3_628_800 - 100_000).contains(&expanded), "{resumed:?}");
    assert_eq!(resumed.answer(), run("census", &["pancake:10"], "").answer());
}

#[cfg(unix)]
#[test]
fn a_frozen_process_is_given_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut all = processes(
        2,
        &["pancake:11", "--timeout", "3", "--checkpoint", folder.path().to_str().unwrap()],
    );
    eventually(|| layer(folder.path(), 1, 3).exists());
    assert!(
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill -STOP {}", all[1].0.id()))
            .status()
            .unwrap()
            .success()
    );
    all.remove(0).wait().assert_failed(1, "silent");
}

#[test]
fn a_peer_that_never_comes_is_named() {
    let hosts = addresses(3);
    let ends =
        wait([0, 2].map(|index| process(&hosts, index, &["pancake:5", "--timeout", "1"])).into());
    for ended in &ends {
        ended.assert_failed(1, &format!("process 1 at {} did not join", hosts[1]));
    }
    ends[0].assert_failed(1, &format!("has not connected to {}", hosts[0]));
    let refusal = TcpStream::connect(hosts[1]).unwrap_err();
    ends[1].assert_failed(1, &format!("connecting to {} gave: {refusal}", hosts[1]));
}

#[test]
fn hosts_may_have_names_and_listen_elsewhere() {
    let hosts = addresses(3);
    // Process 1 is known by an address that is taken, as if it were a router's.
    let _router = TcpListener::bind(hosts[1]).unwrap();
    let (names, own) =
        (format!("localhost:{}, {}", hosts[0].port(), hosts[1]), hosts[2].to_string());
    let named = |flags: &[&str]| {
        start("cluster_census", &[&["pancake:3", "--hosts", &names], flags].concat())
    };
    named(&["--process", "1"])
        .wait()
        .assert_failed(1, &format!("could not listen on {}", hosts[1]));
    let all = vec![named(&["--process", "1", "--listen", &own]), named(&["--process", "0"])];
    assert_eq!(printed(all), "0 1\n1 2\n2 2\n3 1\n");
    let portless =
        Cluster::new(sliding("2x2")).named_hosts(["localhost"], 0).census([]).unwrap_err();
    assert!(portless.to_string().contains("has no port"), "{portless}");
}

#[test]
fn the_memory_charged_grows_with_the_peers() {
    let peak = |count| {
        let hosts = &addresses(count);
        let census =
            move |index| Cluster::new(Chain { goal: None }).hosts(hosts.clone(), index).census([]);
        std::thread::scope(|scope| {
            (1..count).for_each(|index| _ = scope.spawn(move || census(index).unwrap()));
            census(0).unwrap().stats().peak_bytes
        })
    };
    assert!(peak(4) - peak(2) >= 2 * (2 << 20), "timely has two slabs of 1 MiB for each peer");
}

/// Linux counts how often a thread has gone to sleep, which one that spins never does.
#[cfg(target_os = "linux")]
#[test]
fn a_worker_sleeps_while_it_waits_for_another() {
    let (other, pause) = (&std::sync::OnceLock::new(), &std::sync::Once::new());
    let sleeps = |task: &Path| {
        let status = std::fs::read_to_string(Path::new("/proc").join(task).join("status")).unwrap();
        let count = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        count.unwrap().trim().parse::<u64>().unwrap()
    };
    let ends = over_sockets(|hosts, index| {
        if index == 1 {
            other.set(std::fs::read_link("/proc/thread-self").unwrap()).unwrap();
        }
        let hold_up = |_: &Stats| {
            if index == 0 {
                pause.call_once(|| {
                    let before = sleeps(other.wait());
                    eventually(|| sleeps(other.wait()) > before + 20);
                });
            }
        };
        let puzzle = sliding("2x2");
        Cluster::new(&puzzle)
            .hosts(hosts.to_vec(), index)
            .observer(hold_up)
            .census(puzzle.goals())
            .unwrap()
            .total()
    });
    assert_eq!(ends.map(Result::unwrap), [12; 2]);
}

#[test]
fn a_peer_that_does_not_match_fails_both() {
    let hosts = addresses(3);
    for ended in
        wait(vec![process(&hosts[..2], 0, &["pancake:5"]), process(&hosts[..2], 1, &["pancake:6"])])
    {
        ended.assert_failed(1, "another problem");
    }
    for ended in
        wait(vec![process(&hosts[..2], 0, &["pancake:5"]), process(&hosts, 1, &["pancake:5"])])
    {
        ended.assert_failed(1, "in a cluster of");
    }
    process(&hosts, 3, &["pancake:5"]).wait().assert_failed(2, "no process 3");
}

#[test]
fn stray_connections_are_dropped() {
    let hosts = addresses(2);
    let (first, mut strays) = (process(&hosts, 0, &["pancake:4"]), Vec::new());
    eventually(|| {
        strays.extend(TcpStream::connect(hosts[0]));
        strays.len() == 3
    });
    strays[0].write_all(&[b'?'; 100]).unwrap();
    strays[1].write_all(b"SSSC").unwrap();
    assert_eq!(
        printed(vec![first, process(&hosts, 1, &["pancake:4"])]),
        "0 1\n1 3\n2 6\n3 11\n4 3\n"
    );
}

#[test]
fn damaged_and_foreign_checkpoints_are_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let with =
        |count, space| processes(count, &[space, "--checkpoint", folder.path().to_str().unwrap()]);
    let (expected, file) = (printed(with(2, "pancake:7")), layer(folder.path(), 1, 5));
    let mut bytes = std::fs::read(&file).unwrap();
    for ended in [wait(with(2, "pancake:6")), wait(with(3, "pancake:7"))] {
        ended[0].assert_failed(2, "is of \"2 workers");
        assert!(ended.iter().all(|ended| ended.status != Some(0)));
    }
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
    bytes[200] ^= 1;
    std::fs::write(&file, bytes).unwrap();
    for (ended, status) in wait(with(2, "pancake:7")).iter().zip([1, 2]) {
        ended.assert_failed(status, "worker-1-layer-5.checkpoint is damaged");
    }
    std::fs::remove_file(file).unwrap();
    assert_eq!(printed(with(2, "pancake:7")), expected);
}

/// The fixtures were written by release 0.1.0. They must resume in every later one.
#[test]
fn checkpoints_of_format_version_1_resume() {
    let (puzzle, folder) = (sliding("2x2"), tempfile::tempdir().unwrap());
    for file in std::fs::read_dir("tests/fixtures/v1/checkpoints").unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let census =
        Cluster::new(&puzzle).threads(2).checkpoint(folder.path()).census(puzzle.goals()).unwrap();
    assert_eq!((census.counts(), census.stats().expanded), (&[1, 2, 2, 2, 2, 2, 1][..], 9));
}

/// Runs `work` as each of two processes, in threads of this one.
fn over_sockets<T: Send>(
    work: impl Fn(&[SocketAddr], usize) -> T + Sync,
) -> [std::thread::Result<T>; 2] {
    let (hosts, work) = (&addresses(2), &work);
    std::thread::scope(|scope| {
        [0, 1].map(|index| scope.spawn(move || work(hosts, index))).map(|thread| thread.join())
    })
}

#[test]
fn every_process_gets_the_same_shortest_path() {
    let puzzle = sliding("3x3");
    let start = puzzle.state(&"867/254/301".parse().unwrap()).unwrap();
    let networked = over_sockets(|hosts, index| {
        answer(Cluster::new(&puzzle).hosts(hosts.to_vec(), index).solve(start))
    });
    let path = agreed(
        networked
            .map(Result::unwrap)
            .into_iter()
            .chain([answer(Cluster::new(&puzzle).threads(3).solve(start))]),
    );
    assert_eq!(replay(&puzzle, &[start], &path.unwrap()), 31);
}

#[test]
fn one_process_that_reaches_a_limit_stops_all() {
    let cases = [
        (Limits::new().depth(5), Stop::Depth, Some(6)),
        (Limits::new().states(9), Stop::States, Some(9)),
        (Limits::new().memory(1000), Stop::Memory, Some(0)),
        (Limits::new().time(Duration::from_secs(2)), Stop::Time, None),
    ];
    for (limits, stop, total) in cases {
        let ends = over_sockets(|hosts, index| {
            let limits = if index == 1 { limits.clone() } else { Limits::new() };
            let census = Cluster::new(Chain { goal: None })
                .hosts(hosts.to_vec(), index)
                .limits(limits)
                .census([0])
                .unwrap();
            (census.stop(), census.is_complete(), census.total())
        });
        let end = agreed(ends.map(Result::unwrap));
        assert_eq!(end, (Some(stop), false, total.unwrap_or(end.2)));
    }
}

#[test]
fn memory_divides() {
    let puzzle = support::models::pancakes::Pancakes::new(10).unwrap();
    let whole = Census::new(puzzle).run(puzzle.goals()).unwrap().stats().peak_bytes;
    for census in over_sockets(|hosts, index| {
        Cluster::new(puzzle).hosts(hosts.to_vec(), index).census(puzzle.goals()).unwrap()
    }) {
        let part = census.unwrap().stats().peak_bytes;
        assert!(part < whole * 7 / 10, "{part} of {whole}");
    }
}

#[test]
fn a_panic_in_the_problem_reaches_the_caller_and_hangs_nobody() {
    struct Buggy;
    impl SearchProblem for Buggy {
        type State = u8;
        type Move = ();
        fn successors(&self, &n: &u8, mut emit: impl FnMut((), u8)) {
            assert!(n < 9, "the user's own bug");
            emit((), n + 1);
        }
        fn is_goal(&self, _: &u8) -> bool {
            false
        }
    }
    impl Identity for Buggy {
        fn identity(&self) -> String {
            "buggy".into()
        }
    }
    for threads in 1..=4 {
        let panic = std::panic::catch_unwind(|| Cluster::new(Buggy).threads(threads).census([0]))
            .unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"the user's own bug"));
    }
    let ends = over_sockets(|hosts, index| {
        Cluster::new(Buggy).hosts(hosts.to_vec(), index).census([0]).unwrap_err().kind()
    });
    assert!(matches!(ends, [Ok(ErrorKind::Cluster), Err(_)] | [Err(_), Ok(ErrorKind::Cluster)]));
}

type Rich = (u8, Vec<Option<i16>>, String, [bool; 2], char, usize);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_cluster_agrees_with_one_machine_on_random_graphs((graph, starts) in graphs(30), threads in 1..4usize) {
        let mut cluster = Cluster::new(&graph).threads(threads);
        let (census, single) = (cluster.census(starts.clone())?, Census::new(&graph).run(starts.clone())?);
        prop_assert_eq!((census.counts(), census.stats().expanded), (single.counts(), single.total()));
        let length = answer(cluster.solve_any(starts.clone())).map(|path| replay(&graph, &starts, &path) as u32);
        prop_assert_eq!(length, graph.unweighted().best_cost(&starts));
    }

    #[test]
    fn decoding_undoes_encoding_and_takes_nothing_else(value: Rich, long in prop::collection::vec(any::<u8>(), 250..260), noise: Vec<u8>) {
        let (value, mut bytes) = ((value, long), Vec::new());
        value.encode(&mut bytes);
        prop_assert_eq!(<(Rich, Vec<u8>)>::decode(&mut &bytes[..bytes.len() - 1]), None);
        prop_assert_eq!(Encode::decode(&mut &bytes[..]), Some(value));
        let (mut rest, mut again) = (&noise[..], Vec::new());
        if let Some(lists) = Vec::<Vec<u8>>::decode(&mut rest) {
            lists.encode(&mut again);
            prop_assert_eq!([&again, rest].concat(), noise.clone());
        }
    }
}

#[test]
fn a_layout_takes_the_place_of_encode() {
    let protocol = support::models::ordinary::TwoPhaseCommit(3);
    let steps = |state: &_, go: &mut dyn FnMut((), _)| protocol.successors(state, go);
    let named = FnProblem::new(steps, |_| false).named("two-phase commit");
    let census =
        Cluster::new(named).layout(protocol.layout()).threads(2).census([protocol.start()]);
    assert_eq!(census.unwrap().total(), 288);
}

#[test]
fn a_state_that_does_not_fit_ends_the_cluster_and_is_not_saved() {
    let folder = tempfile::tempdir().unwrap();
    let line = &FnProblem::new(|&n: &u8, go| go((), n + 1), |&n| n == 9).named("line");
    let solve =
        |last| Cluster::new(line).layout(0..=last).threads(2).checkpoint(folder.path()).solve(0);
    for _ in 0..2 {
        assert!(solve(5).unwrap_err().to_string().contains("is 6, which is outside 0..=5"));
    }
    assert_eq!(solve(9).unwrap_err().kind(), ErrorKind::InvalidFile);
    assert_eq!(answer(Cluster::new(line).layout(0..=9).threads(2).solve(0)).unwrap().len(), 9);
}
