//! Solves twisty puzzles in the fewest moves, or counts their positions.

mod cli;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use cli::Input;
use cli::formats::scrambles::{Scramble, scrambles};
use state_space_search::heuristic::Max;
use state_space_search::problems::permutation::{Definition, Metric, PermutationPuzzle, Position};
use state_space_search::visited::{Indexer, RankIndex, Strategy};
use state_space_search::{Census, Hashed, IdaStar, PermutationRank, Result};

/// Reads a scramble a line from standard input, such as "R U2 F'", or the blocks of a ksolve scramble file. For each it prints the fewest moves that
/// solve it and then those moves, or -1.
#[derive(Parser)]
struct Arguments {
    /// A file of twsearch, or a .def file of ksolve+ [default: the 3x3x3 cube]
    definition: Option<PathBuf>,
    /// Print "depth count" for the positions at each distance from solved, and read no scrambles
    #[arg(long)]
    census: bool,
    /// Count only a move and its inverse as one move, not its other powers
    #[arg(long)]
    quarter_turns: bool,
    /// Use only these moves, which may be powers such as R2
    #[arg(long, value_name = "U,R", value_delimiter = ',')]
    moves: Vec<String>,
    /// 0 takes one a core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    #[command(flatten)]
    limits: cli::LimitFlags,
}

/// The other rotation of a cube, and its wide and slice moves. Its centres are fixed, so each is a face turn and a rotation.
const CUBE_ALIASES: [(&str, &str); 10] = [
    ("z", "x y x'"),
    ("Uw", "D y"),
    ("Dw", "U y'"),
    ("Rw", "L x"),
    ("Lw", "R x'"),
    ("Fw", "B z"),
    ("Bw", "F z'"),
    ("M", "R L' x'"),
    ("E", "U D' y'"),
    ("S", "F' B z"),
];

fn cube() -> Result<Definition> {
    let mut cube: Definition = include_str!("puzzles/cube.tws").parse()?;
    for (name, moves) in CUBE_ALIASES {
        cube = cube.with_alias(name, moves);
        // `r` is another name for `Rw`.
        if let Some(face) = name.strip_suffix('w') {
            cube = cube.with_alias(face.to_lowercase(), moves);
        }
    }
    Ok(cube)
}

impl Arguments {
    fn definition(&self) -> Result<Definition> {
        let definition = match &self.definition {
            None => cube()?,
            Some(path) => {
                let is_ksolve_plus =
                    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("def"));
                let parse = if is_ksolve_plus { Definition::from_ksolve_plus } else { str::parse };
                Input::file(path, "Type a ksolve definition.")?.parse(1, parse)?
            }
        };
        match &self.moves[..] {
            [] => Ok(definition),
            moves => definition.only(moves.iter().flat_map(|names| names.split_whitespace())),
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
        let input = Input::words(&[], "Type a scramble a line, such as: R U2 F'");
        cli::answer_each(scrambles(input.lines()), |scramble| {
            let start = match scramble {
                Scramble::Moves(moves) => puzzle.scrambled(&moves)?,
                Scramble::Position(block) => puzzle.position(&block)?,
            };
            let Some(path) = search.solve(start)?.into_result()? else {
                cli::say(-1);
                if cli::is_watched() {
                    self.explain(puzzle.why_unsolvable(&start));
                }
                return Ok(());
            };
            cli::say(format!("{} {}", path.len(), puzzle.notation(path.moves())).trim_end());
            Ok(())
        })
    }

    /// Says why a scramble has no solution.
    fn explain(&self, reason: Option<String>) {
        let reason = reason.unwrap_or_else(|| "no sequence of moves solves this position".into());
        match &self.moves[..] {
            [] => cli::note(reason),
            moves => cli::note(format_args!("with --moves {}, {reason}", moves.join(","))),
        }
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
