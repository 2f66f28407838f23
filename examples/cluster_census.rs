//! Counts a whole space on several processes or hosts.

mod cli;
mod models;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use models::spaces::{Named, Space};
use state_space_search::Result;
use state_space_search::cluster::{Cluster, Encode};

/// Counts a space on a cluster. Start it once for each host, with the same arguments but for
/// --process. Process 0 prints "depth count" for each layer. Links are not authenticated or encrypted.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    census: cli::layers::CensusFlags,
    /// Where each process is reached [default: several workers in this process]
    #[arg(long, value_name = "HOST:PORT,...", value_delimiter = ',', requires = "process")]
    hosts: Vec<String>,
    /// Which of the hosts this is, from 0
    #[arg(long, value_name = "I", requires = "hosts")]
    process: Option<usize>,
    /// Where to listen, such as 0.0.0.0:7101 behind NAT [default: this process's entry of --hosts]
    #[arg(long, value_name = "ADDRESS:PORT", requires = "hosts")]
    listen: Option<SocketAddr>,
    /// The workers in this process; 0 takes one a core
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "hosts")]
    threads: usize,
    /// Save each layer in this folder, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// How long to wait for a process that is missing or silent
    #[arg(long, value_name = "SECONDS", value_parser = cli::seconds, default_value = "30")]
    timeout: Duration,
}

impl Arguments {
    fn count(&self, space: &impl Space<State: Encode>) -> Result<()> {
        let mut cluster = Cluster::new(space)
            .limits(self.census.limits())
            .timeout(self.timeout)
            .threads(self.threads);
        if let Some(process) = self.process {
            cluster = cluster.named_hosts(self.hosts.iter().map(|host| host.trim()), process);
        }
        if let Some(address) = self.listen {
            cluster = cluster.listen(address);
        }
        if let Some(folder) = &self.checkpoint {
            cluster = cluster.checkpoint(folder);
        }
        let bar = cli::progress_bar(None);
        let mut cluster = cluster.observer(|stats| {
            bar.set_message(format!("depth {}", stats.depth));
            bar.set_position(stats.stored);
        });
        let census = cluster.census(space.starts()).inspect_err(|_| bar.finish_and_clear())?;
        bar.finish_and_clear();
        cli::note(format_args!("{}, bytes sent {}", census.stats(), census.bytes_sent()));
        if self.process.unwrap_or(0) > 0 {
            return census.stop().map_or(Ok(()), |stop| Err(stop.into()));
        }
        census
            .counts()
            .iter()
            .enumerate()
            .for_each(|(depth, count)| cli::say(format_args!("{depth} {count}")));
        cli::layers::summarise(census.counts(), census.stop())
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    cli::exit(Named::parse(&arguments.census.space).and_then(|space| match space {
        Named::Sliding(puzzle) => arguments.count(&*puzzle),
        Named::WideSliding(puzzle) => arguments.count(&*puzzle),
        Named::Pieces(space) => arguments.count(&space),
        Named::Pancakes(space) => arguments.count(&space),
        Named::Hanoi(space) => arguments.count(&space),
        Named::Cube2(space) => arguments.count(&space),
    }))
}
