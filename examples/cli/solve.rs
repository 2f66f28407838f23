//! Solving one board under a strategy that is chosen at run time.

use std::fmt::Display;
use std::hash::Hash;
use std::time::Instant;

use state_space_search::visited::{BitsetIndex, RankIndex, Strategy};
use state_space_search::{
    Bfs, Bitset, Hashed, Limits, Outcome, Path, PermutationRank, Report, Result, SearchProblem,
};

use super::{LimitFlags, StrategyName, note, say};

#[derive(clap::Args)]
pub struct SolveFlags {
    /// How to remember the boards visited [default: rank if its table is small, else hash]
    #[arg(long)]
    strategy: Option<StrategyName>,
    /// Draw the solution, board by board
    #[arg(long)]
    path: bool,
    /// Report the work done, on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

type Solved<P> = Result<Report<Path<<P as SearchProblem>::State, <P as SearchProblem>::Move>>>;

pub fn search<P>(problem: &P, start: P::State, strategy: StrategyName, limits: Limits) -> Solved<P>
where
    P: BitsetIndex<State: Eq + Hash> + RankIndex,
{
    fn with<P: SearchProblem>(
        problem: P,
        start: P::State,
        strategy: impl Strategy<P>,
        limits: Limits,
    ) -> Solved<P> {
        Bfs::new(problem).visited(strategy).limits(limits).solve(start)
    }
    match strategy {
        StrategyName::Hash => with(problem, start, Hashed, limits),
        StrategyName::Bitset => with(problem, start, Bitset, limits),
        StrategyName::Rank => with(problem, start, PermutationRank, limits),
    }
}

impl SolveFlags {
    /// Prints the fewest moves, or -1.
    pub fn answer<P, B: Display>(
        &self,
        problem: &P,
        start: P::State,
        board: impl Fn(&P::State) -> Result<B>,
    ) -> Result<()>
    where
        P: BitsetIndex<State: Eq + Hash, Move: Display> + RankIndex,
    {
        use state_space_search::visited::Indexer;
        let is_small = problem.rank_indexer().is_ok_and(|indexer| indexer.bound() < 1 << 28);
        let strategy =
            self.strategy.unwrap_or(if is_small { StrategyName::Rank } else { StrategyName::Hash });
        let began = Instant::now();
        let report = search(problem, start, strategy, self.limits.limits())?;
        if self.stats {
            note(format_args!("{}, time {:.1?}", report.stats, began.elapsed()));
        }
        match report.outcome {
            Outcome::Found(path) => say_path(&path, self.path, board)?,
            Outcome::Unreachable => say(-1),
            Outcome::Stopped(stop) => return Err(stop.into()),
        }
        Ok(())
    }
}

/// Prints the length of a path and, if it is to be drawn, its boards.
pub fn say_path<S, M: Display, C, B: Display>(
    path: &Path<S, M, C>,
    is_drawn: bool,
    board: impl Fn(&S) -> Result<B>,
) -> Result<()> {
    say(path.len());
    if is_drawn {
        say(format_args!("\n{}", board(path.start())?));
        for (number, (step, state)) in (1..).zip(path.moves().iter().zip(&path.states()[1..])) {
            say(format_args!("\nmove {number}: {step}\n{}", board(state)?));
        }
    }
    Ok(())
}
