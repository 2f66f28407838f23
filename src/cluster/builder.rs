//! The public face of the cluster.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::hash::Hash;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use super::all_to_all::AllToAll;
use super::checkpoint::Checkpoints;
use super::connect::connect;
use super::encode::encoded;
use super::hosts::Hosts;
use super::status::StatusExchange;
use super::worker::{Aim, Worker};
use super::{Encode, launch, stable_hash};
use crate::builder::{debug, setter};
use crate::control::{
    Budget, Error, Limits, Observer, Outcome, Path, Report, Result, Stats, Stop, ignore,
};
use crate::engine::replay::follow;
use crate::problem::{Identity, SearchProblem, checked_starts, hopeful_starts};

const MAX_WORKERS: usize = 1024;

/// A census or a breadth-first search whose states are divided among workers.
///
/// Every process makes the same call with the same starts, and gets the same answer. Limits work as
/// elsewhere, and one process that reaches its own stops all. The memory limit and
/// [`Stats::peak_bytes`] are those of a process; the other statistics are of the whole cluster.
///
/// ```
/// use state_space_search::Backward;
/// use state_space_search::cluster::Cluster;
/// use state_space_search::problems::sliding::SlidingPuzzle;
///
/// let puzzle = SlidingPuzzle::eight();
/// // Across hosts: `.hosts(addresses, process)` in place of `.threads(3)`.
/// let census = Cluster::new(&puzzle).threads(3).census(puzzle.goals())?;
/// assert_eq!((census.is_complete(), census.total()), (true, 181_440));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Cluster<P, O = fn(&Stats)> {
    pub(crate) problem: P,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
    pub(crate) site: Site,
    pub(crate) listen_on: Option<SocketAddr>,
    pub(crate) timeout: Duration,
    pub(crate) folder: Option<PathBuf>,
}

debug!(Cluster<P, O> { limits, site, listen_on, timeout, folder });

#[derive(Clone, Debug)]
pub(crate) enum Site {
    Threads(usize),
    Hosts(Hosts),
}

/// The result of [`Cluster::census`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ClusterCensus {
    counts: Vec<u64>,
    stop: Option<Stop>,
    stats: Stats,
    bytes_sent: u64,
}

impl ClusterCensus {
    /// The number of states at depth 0, 1, 2 and so on, for each finished layer.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The number of states in the finished layers.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Whether every state has been counted.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// The limit that ended the census, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The work done. Layers that were loaded from checkpoints count as stored, but not as expanded.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The bytes that this process wrote to its sockets.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }
}

impl<P: SearchProblem> Cluster<P> {
    /// A cluster for `problem`, which may be a reference: at first, one thread a core in this process.
    pub fn new(problem: P) -> Self {
        let (site, timeout) = (Site::Threads(0), Duration::from_secs(30));
        Self {
            problem,
            limits: Limits::new(),
            observer: ignore,
            site,
            listen_on: None,
            timeout,
            folder: None,
        }
    }
}

impl<P, O: FnMut(&Stats)> Cluster<P, O> {
    setter!(limits);
    setter!(observer -> Cluster<P, F> { problem, limits, site, listen_on, timeout, folder });

    /// Makes this the process numbered `process`, from 0, of one for each address. It listens on its
    /// own address alone, unless [`listen`](Self::listen) says otherwise, and only until all have met. Each process is one worker.
    pub fn hosts(self, addresses: impl IntoIterator<Item = SocketAddr>, process: usize) -> Self {
        self.named_hosts(addresses, process)
    }

    /// As [`hosts`](Self::hosts), with each written as `NAME:PORT` or `ADDRESS:PORT`. A name is resolved
    /// again on each try, and all its addresses are tried, so it need not exist until its host has started.
    pub fn named_hosts(mut self, names: impl IntoIterator<Item: ToString>, process: usize) -> Self {
        let addresses = names.into_iter().map(|name| name.to_string()).collect();
        self.site = Site::Hosts(Hosts { addresses, process });
        self
    }

    /// Listens on this address, and not on the one by which the others reach this process. That is needed
    /// behind NAT, and where a host resolves its own name to 127.0.1.1.
    pub fn listen(mut self, address: SocketAddr) -> Self {
        self.listen_on = Some(address);
        self
    }

    /// Runs this many workers in this process, with no network; 0 takes one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.site = Site::Threads(threads);
        self
    }

    /// How long to wait for the others to join, and how long one may be silent; 30 seconds by
    /// default. A process that is only busy is not silent.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.max(Duration::from_millis(1));
        self
    }

    /// Saves each finished layer in `folder`, and goes on from the last layer that all workers have
    /// there. Files that are damaged, or of another problem, other starts or another number of
    /// workers, are an error.
    pub fn checkpoint(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }
}

impl<P, O: FnMut(&Stats)> Cluster<P, O>
where
    P: SearchProblem<State: Encode + Eq + Hash + Sync> + Identity + Sync,
{
    /// Counts the states that `starts` reach, layer by layer.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails),
    /// [`Cluster`](crate::ErrorKind::Cluster) if a process is missing, fails or does not match, and
    /// those of a checkpoint that cannot be read or written.
    pub fn census(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<ClusterCensus> {
        let starts = checked_starts(&self.problem, starts).collect::<Result<Vec<_>>>()?;
        self.run(&starts, Aim::Count).map(|(census, _)| census)
    }

    /// A shortest path from `start` to a goal. It is the same for any number of workers, but need not
    /// be the one that [`Bfs`](crate::Bfs) finds.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails),
    /// [`Cluster`](crate::ErrorKind::Cluster) if a process is missing, fails or does not match, and
    /// those of a checkpoint that cannot be read or written.
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>> {
        self.solve_any([start])
    }

    /// A shortest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails),
    /// [`Cluster`](crate::ErrorKind::Cluster) if a process is missing, fails or does not match, and
    /// those of a checkpoint that cannot be read or written.
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<Path<P::State, P::Move>>> {
        let starts = hopeful_starts(&self.problem, starts).collect::<Result<Vec<_>>>()?;
        let (census, mut states) = self.run(&starts, Aim::Goal)?;
        if states.is_empty() {
            return Ok(Report::new(
                census.stop.map_or(Outcome::Unreachable, Outcome::Stopped),
                census.stats,
            ));
        }
        states.reverse();
        let path = follow(&self.problem, &|a, b| a == b, &states)?;
        Ok(Report::new(Outcome::Found(path), census.stats))
    }

    /// The layers, and the states of a path from the goal back, if there is one.
    fn run(&mut self, starts: &[P::State], aim: Aim) -> Result<(ClusterCensus, Vec<P::State>)> {
        let Self { problem, limits, observer, site, listen_on, timeout, folder } = self;
        let (workers, local) = match site {
            Site::Hosts(hosts) => (hosts.addresses.len(), 1),
            Site::Threads(0) => std::thread::available_parallelism()
                .map_or((1, 1), |cores| (cores.get(), cores.get())),
            Site::Threads(threads) => (*threads, *threads),
        };
        if workers > MAX_WORKERS {
            return Err(Error::invalid_input(format!(
                "{workers} workers were asked for; the most is {MAX_WORKERS}"
            )));
        }
        if starts.iter().any(|start| encoded(start).is_empty()) {
            return Err(Error::invalid_problem(
                "a state encodes to no bytes; it must take at least one",
            ));
        }
        let identity = format!(
            "{workers} workers from starts {:016x} of {}",
            digest(starts),
            problem.identity()
        );
        let (budget, problem, folder) = (Budget::new(limits), &*problem, folder.as_deref());
        let work = |peers: &mut AllToAll, limits: Limits, observer: Observer<'_>| {
            let limits =
                Limits { memory: limits.memory.map(|bytes| bytes / local as u64), ..limits };
            let checkpoints = folder.map(|folder| Checkpoints {
                folder,
                identity: &identity,
                worker: peers.index(),
            });
            let mut worker = Worker::new(
                problem,
                StatusExchange::new(peers),
                checkpoints,
                Budget::new(&limits),
            )?;
            let (path, stop) = match worker.run(starts, aim, observer) {
                Ok(path) => (path.unwrap_or_default(), None),
                Err(error) => (Vec::new(), Some(error.into_stop()?)),
            };
            let stats = Stats { peak_bytes: worker.budget.stats.peak_bytes, ..worker.stats };
            Ok((ClusterCensus { counts: worker.counts, stop, stats, bytes_sent: 0 }, path))
        };
        let Site::Hosts(hosts) = site else {
            let other = |peers: &mut AllToAll| {
                work(peers, limits.clone(), &mut ignore).map(|(census, _)| census.stats.peak_bytes)
            };
            let ((mut census, path), peaks) =
                launch::in_threads(workers, |peers| work(peers, limits.clone(), observer), other)?;
            census.stats.peak_bytes += peaks.iter().sum::<u64>();
            return Ok((census, path));
        };
        let sockets = match connect(
            hosts,
            *listen_on,
            &format!("{aim:?} on {identity}"),
            *timeout,
            &budget,
        ) {
            Ok(sockets) => sockets,
            Err(error) => {
                return Ok((
                    ClusterCensus { stop: Some(error.into_stop()?), ..Default::default() },
                    Vec::new(),
                ));
            }
        };
        let ((census, path), bytes_sent) = launch::on_network(hosts, sockets, *timeout, |peers| {
            work(peers, budget.remaining(), observer)
        })?;
        Ok((ClusterCensus { bytes_sent, ..census }, path))
    }
}

/// Depends on which starts there are, and not on their order or their repeats.
fn digest<S: Encode>(starts: &[S]) -> u64 {
    let hashes: BTreeSet<u64> = starts.iter().map(|start| stable_hash(&encoded(start))).collect();
    hashes.into_iter().fold(0, u64::wrapping_add)
}
