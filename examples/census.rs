//! Counts a whole space, layer by layer.

mod cli;
mod models;

use std::process::ExitCode;

use clap::Parser;
use cli::StrategyName;
use models::spaces::{Named, Space};
use state_space_search::problems::sliding::{SlidingPuzzle, Word};
use state_space_search::visited::{Indexer, Strategy};
use state_space_search::{Census, Hashed, PermutationRank, Result, Stop};

/// Prints "depth count" for each layer of a space. A histogram and a hardest state go to standard
/// error.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    census: cli::layers::CensusFlags,
    /// How to remember the states; rank is the generic engine [default: the fastest that fits]
    #[arg(long)]
    strategy: Option<StrategyName>,
    /// 0 takes one a core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
}

fn size(space: &impl Space) -> Option<u64> {
    space.rank_indexer().ok().map(|indexer| indexer.bound())
}

impl Arguments {
    fn count<S: Space>(
        &self,
        space: &S,
        strategy: impl Strategy<S, Set: Send + Sync>,
    ) -> Result<()> {
        let bar = cli::progress_bar(size(space));
        let census = Census::new(space.clone())
            .visited(strategy)
            .threads(self.threads)
            .limits(self.census.limits());
        let mut layers =
            census.observer(|stats| bar.set_position(stats.stored)).begin(space.starts())?;
        while let Some(layer) = layers.next_layer()? {
            bar.suspend(|| cli::say(format_args!("{} {}", layer.depth(), layer.size())));
            bar.set_message(format!("depth {}", layer.depth() + 1));
        }
        bar.finish_and_clear();
        let result = cli::layers::summarise(layers.counts(), layers.stop());
        if let Some(state) = layers.farthest().next() {
            let title =
                if layers.is_complete() { "a hardest state" } else { "a state of the last layer" };
            cli::note(format_args!("{title}:\n{}", space.describe(&state)?));
        }
        result
    }

    /// Whether a table of this many bits a state fits, and is worth having.
    fn suits(&self, space: &impl Space, bits: f64) -> Result<bool> {
        let Some(bytes) = size(space).map(|states| (states as f64 * bits / 8.0) as u64) else {
            return Ok(false);
        };
        let fits = bytes <= self.census.limits.memory().min(1 << 39);
        if !fits || self.census.max_depth.is_none() || bytes < 256 << 20 {
            return Ok(fits);
        }
        // The first layers of a large space may be counted sooner than its table is touched.
        // It has the types of `count`, so that the engine is not compiled once more.
        let trial = Census::new(space.clone()).threads(1);
        let trial = trial.limits(self.census.limits().states(1 << 22)).run(space.starts())?;
        Ok(trial.stop() == Some(Stop::States))
    }

    fn any<S: Space>(&self, space: &S) -> Result<()> {
        match self.strategy {
            Some(StrategyName::Bitset) => self.count(space, space.bitset()?),
            Some(StrategyName::Rank) => self.count(space, PermutationRank),
            None if self.suits(space, 2.05)? => self.count(space, PermutationRank),
            Some(StrategyName::Hash) | None => self.count(space, Hashed),
        }
    }

    fn sliding<W: Word>(&self, puzzle: &SlidingPuzzle<W>) -> Result<()> {
        match self.strategy {
            None if self.suits(puzzle, 1.1)? => self.count(puzzle, puzzle.bit_parallel()?),
            None => self.count(puzzle, Hashed),
            Some(_) => self.any(puzzle),
        }
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    cli::exit(Named::parse(&arguments.census.space).and_then(|space| match space {
        Named::Sliding(puzzle) => arguments.sliding(&puzzle),
        Named::WideSliding(puzzle) => arguments.sliding(&puzzle),
        Named::Pieces(space) => arguments.any(&space),
        Named::Pancakes(space) => arguments.any(&space),
        Named::Hanoi(space) => arguments.any(&space),
        Named::Cube2(space) => arguments.any(&space),
    }))
}
