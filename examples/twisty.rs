//! Solves twisty puzzles in the fewest moves, or counts their positions.

mod cli;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use state_space_search::heuristic::Max;
use state_space_search::problems::permutation::{Definition, Metric, PermutationPuzzle, Position};
use state_space_search::visited::{Indexer, RankIndex, Strategy};
use state_space_search::{Census, Error, Hashed, IdaStar, PermutationRank, Result};

/// Reads a scramble a line from standard input, such as "R U2 F'". For each it prints the fewest moves that
/// solve it and then those moves, or -1.
#[derive(Parser)]
struct Arguments {
    /// A ksolve file [default: the 3x3x3 cube]
    definition: Option<PathBuf>,
    /// Print "depth count" for the positions at each distance from solved, and read no scrambles
    #[arg(long)]
    census: bool,
    /// Count only a move and its inverse as one move, not its other powers
    #[arg(long)]
    quarter_turns: bool,
    /// Use only these moves
    #[arg(long, value_name = "U,R", value_delimiter = ',')]
    moves: Vec<String>,
    /// 0 takes one a core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    #[command(flatten)]
    limits: cli::LimitFlags,
}

impl Arguments {
    fn definition(&self) -> Result<Definition> {
        let definition: Definition = match &self.definition {
            None => include_str!("puzzles/cube.tws").parse()?,
            Some(path) => {
                cli::open(path).and_then(cli::text).and_then(|text| text.parse()).map_err(
                    |error| Error::new(error.kind(), format!("{}: {error}", path.display())),
                )?
            }
        };
        match &self.moves[..] {
            [] => Ok(definition),
            moves => definition.only(moves.iter().map(|name| name.trim())),
        }
    }

    fn run<const N: usize>(&self, definition: &Definition) -> Result<()> {
        let metric = if self.quarter_turns { Metric::QuarterTurn } else { Metric::HalfTurn };
        let puzzle = &definition.build_wide::<N>(metric)?;
        let fits = |indexer: &dyn Indexer<Position<N>>| {
            indexer.bound() / 2 <= self.limits.memory().min(1 << 39)
        };
        match self.census {
            true if puzzle.rank_indexer().is_ok_and(|indexer| fits(&indexer)) => {
                self.count(puzzle, PermutationRank)
            }
            true => self.count(puzzle, Hashed),
            false => self.solve(puzzle),
        }
    }

    fn count<'a, const N: usize>(
        &self,
        puzzle: &'a PermutationPuzzle<N>,
        strategy: impl Strategy<&'a PermutationPuzzle<N>, Set: Send + Sync>,
    ) -> Result<()> {
        let census = Census::new(puzzle)
            .visited(strategy)
            .threads(self.threads)
            .limits(self.limits.limits());
        let mut layers = census.begin([puzzle.solved()])?;
        while let Some(layer) = layers.next_layer()? {
            cli::say(format_args!("{} {}", layer.depth(), layer.size()));
        }
        cli::layers::summarise(layers.counts(), layers.stop())
    }

    fn solve<const N: usize>(&self, puzzle: &PermutationPuzzle<N>) -> Result<()> {
        // The rest of the memory is for the search and the program.
        let bytes = self.limits.memory() / 16 * 15;
        let orbit = puzzle.orbit_table(bytes / 8).threads(self.threads);
        let near = puzzle.pruning_table(bytes - orbit.planned_bytes())?.threads(self.threads);
        let mut search = IdaStar::new(puzzle)
            .heuristic(Max(&near, &orbit))
            .threads(self.threads)
            .limits(self.limits.limits());
        cli::lines::answer_each(
            cli::input(&[], "Type a scramble a line, such as: R U2 F'"),
            |line| {
                match search.solve(puzzle.scrambled(line)?)?.into_result()? {
                    Some(path) => cli::say(
                        format!("{} {}", path.len(), puzzle.notation(path.moves())).trim_end(),
                    ),
                    None => cli::say(-1),
                }
                Ok(())
            },
        )
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    cli::exit(arguments.definition().and_then(|definition| match definition.slots() {
        ..=32 => arguments.run::<32>(&definition),
        33..=64 => arguments.run::<64>(&definition),
        _ => arguments.run::<256>(&definition),
    }))
}
