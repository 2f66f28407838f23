//! One call that solves a board optimally, and picks the method.

use core::fmt;

use super::automaton::{Automaton, Pruned};
use super::large::LargePuzzle;
use super::patterns::Plan;
use super::tiles::check_packs;
use super::trial::Trial;
use super::view_choice::choose_views;
use super::{
    LinearConflict, PatternHeuristic, Patterns, Slide, SlidingBoard, SlidingPuzzle, TableProgress,
    Tiles, Word,
};
use crate::heuristic::Max;
use crate::{
    Budget, Error, ErrorKind, Heuristic, IdaStar, Limits, Outcome, Path, Report, Result, Stats,
    Stop, Weighted,
};

type Solution = Path<SlidingBoard, Slide, u32>;

/// Solves sliding boards of any shape in the fewest moves.
///
/// It runs IDA* under linear conflict, which answers easy boards at once. When the boards so far
/// have cost a fair part of what pattern databases would, it builds those and an automaton of redundant
/// moves, and keeps them for later boards. If they do not fit the memory limit, it goes on without. The path is the same either way.
///
/// A random 4x4 board takes a fraction of a second. One of 20 cells or more can take hours: set a
/// time limit. Beyond 25 cells it has no tables, and solves only boards that are close to the goal. For
/// a good solution in a given time, call [`approximate`](Self::approximate).
///
/// ```
/// use state_space_search::problems::sliding::Solver;
///
/// let mut solver = Solver::new(&"0 1 2/3 4 5/6 7 8".parse()?);
/// let path = solver.solve(&"3 1 2/4 0 5/6 7 8".parse()?)?.into_result()?.expect("it can be solved");
/// assert_eq!(path.moves().iter().map(|slide| slide.tile()).collect::<Vec<_>>(), [4, 3]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Solver<O = fn(&Stats), B = fn(TableProgress)> {
    pub(super) plan: Plan,
    pub(super) observer: O,
    table_observer: B,
    /// Without them it uses linear conflict.
    tables: Option<Tables>,
    /// The work that is left until it makes tables or more of them, if it can.
    trial: Trial,
}

type Tables = (PatternHeuristic, Automaton);

/// The group size of the tables that are built for one run.
const QUICK_GROUPS: usize = 6;

/// The automaton looks at sequences of this many moves. On 5x5 that takes 0.8 MiB and spares two fifths of the
/// visits. Two more moves spare another tenth, but lose it again in cache misses.
const AUTOMATON_MOVES: usize = 12;

/// The trial gets one successor for this many table entries, which is about a fifth of the build's time.
const ENTRIES_A_SUCCESSOR: u64 = 4;

/// Loading tables is about this many times as quick as building them, so their trial is that much shorter.
#[cfg(feature = "std")]
const BUILDING_OVER_LOADING: u64 = 64;

/// Further tables are built after about this many successors, which take about as long as building them does.
const SUCCESSORS_BEFORE_MORE: u64 = 400_000_000;

impl SlidingBoard {
    /// A shortest way to [the usual goal](Self::solved), or `None` if there is none. For another
    /// goal, for limits, or for many boards, use a [`Solver`].
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and of building or loading tables.
    ///
    /// ```
    /// use state_space_search::problems::sliding::SlidingBoard;
    ///
    /// let board: SlidingBoard = "8 6 7/2 5 4/3 0 1".parse()?;
    /// assert_eq!(board.solve()?.map(|path| path.len()), Some(31));
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    // Inlined, so that only a program that calls it compiles the searches.
    #[inline]
    pub fn solve(&self) -> Result<Option<Path<Self, Slide, u32>>> {
        Ok(Solver::new(&Self::solved(self.shape())?).solve(self)?.into_result()?)
    }
}

impl Solver {
    /// A solver for this goal.
    pub fn new(goal: &SlidingBoard) -> Self {
        let cells = goal.shape().cells() as u64;
        let entries: u64 =
            (1..=cells).rev().take(QUICK_GROUPS).product::<u64>() * (cells / 6).max(1);
        Self {
            plan: Patterns::new(goal, QUICK_GROUPS).plan,
            observer: |_| {},
            table_observer: |_| {},
            tables: None,
            trial: Trial(Some(entries / ENTRIES_A_SUCCESSOR)),
        }
    }
}

impl<O: FnMut(&Stats), B: FnMut(TableProgress)> Solver<O, B> {
    /// Sets the [`Limits`] for each board. Those on time and memory cover the tables too.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.plan.limits = limits;
        self
    }

    /// Keeps the tables in `folder` between runs. Since they are then built only once, they are
    /// larger: for 4x4, 374 MiB of files.
    ///
    /// For 5x5 they begin at 185 MiB. Once the boards have taken about a minute of processor time, it builds tables for
    /// three more ways to group the tiles, which makes 690 MiB; later runs load those at once. It goes on without any that do not
    /// fit the memory limit or cannot be saved. Each board then gets the groups that suit it best, which on average
    /// spares most of the work. Choosing them takes some hundred thousand visits, which count against the limits.
    #[cfg(feature = "std")]
    pub fn folder(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.plan.folder = Some(folder.into());
        self.plan.group_size = match self.plan.goal.shape().cells() {
            ..=16 => 8,
            17..=20 => 7,
            _ => QUICK_GROUPS,
        };
        if let (None, Trial(Some(left))) = (&self.tables, &mut self.trial)
            && self.plan.is_saved()
        {
            *left /= BUILDING_OVER_LOADING;
        }
        self
    }

    /// Builds the tables and searches on `threads` threads; 0 takes one a core. The path stays the same.
    #[cfg(feature = "parallel")]
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.threads = threads;
        self
    }

    /// Calls `observer` with the statistics of the running search, as [`IdaStar`] does.
    pub fn observer<F: FnMut(&Stats)>(self, observer: F) -> Solver<F, B> {
        let Self { plan, table_observer, tables, trial, .. } = self;
        Solver { plan, observer, table_observer, tables, trial }
    }

    /// Calls `table_observer` now and then while tables are built.
    pub fn table_observer<F: FnMut(TableProgress)>(self, table_observer: F) -> Solver<O, F> {
        let Self { plan, observer, tables, trial, .. } = self;
        Solver { plan, observer, table_observer, tables, trial }
    }

    /// A shortest way from `board` to the goal. A board of another shape is an error.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and of building or loading tables.
    pub fn solve(
        &mut self,
        board: &SlidingBoard,
    ) -> Result<Report<Path<SlidingBoard, Slide, u32>>> {
        let mut budget = Budget::new(&self.plan.limits);
        let path = match SlidingPuzzle::new(&self.plan.goal) {
            Ok(puzzle) => self.escalate(&puzzle, board, &mut budget),
            Err(_) if check_packs(self.plan.goal.shape()).is_err() => {
                let puzzle = LargePuzzle::new(&self.plan.goal);
                let search =
                    IdaStar::new(&puzzle).heuristic(&puzzle).limits(self.plan.limits.clone());
                return search.observer(&mut self.observer).solve(*board);
            }
            Err(_) => self.escalate(&SlidingPuzzle::wide(&self.plan.goal), board, &mut budget),
        };
        budget.report(path)
    }

    pub(super) fn escalate<W: Word>(
        &mut self,
        puzzle: &SlidingPuzzle<W>,
        board: &SlidingBoard,
        budget: &mut Budget,
    ) -> Result<Option<Solution>> {
        let start = puzzle.state(board)?;
        loop {
            let report = self.attempt(puzzle, start, budget)?;
            budget.add_stats(&report.stats);
            self.trial.spend(report.stats.generated);
            if report.outcome != Outcome::Stopped(Stop::States) || budget.states_left() == 0 {
                return Ok(report.into_result()?);
            }
            self.add_tables(puzzle, budget)?;
            budget.release(budget.held());
        }
    }

    /// Makes the first tables or adds the further ones, and sets the next trial.
    fn add_tables<W: Word>(
        &mut self,
        puzzle: &SlidingPuzzle<W>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some((tables, _)) = &mut self.tables else {
            self.tables = self.make_tables(puzzle, budget)?;
            let is_saved = self.plan.has_saved_more().filter(|_| self.tables.is_some());
            self.trial =
                Trial(is_saved.map(|is_saved| if is_saved { 0 } else { SUCCESSORS_BEFORE_MORE }));
            return Ok(());
        };
        // If this board's limits interrupt it, later boards are solved with the tables so far for a while.
        self.trial = Trial(Some(SUCCESSORS_BEFORE_MORE));
        match self.plan.extend(tables, budget, &mut self.table_observer) {
            Err(error) if !lacks_memory(&error) && error.kind() != ErrorKind::Io => {
                return Err(error);
            }
            _ => self.trial = Trial(None),
        }
        Ok(())
    }

    /// Searches with the tables so far, as far as the trial allows. They stay charged.
    fn attempt<W: Word>(
        &mut self,
        puzzle: &SlidingPuzzle<W>,
        start: Tiles<W>,
        budget: &mut Budget,
    ) -> Result<Report<Solution>> {
        let Self { plan, observer, tables, trial, .. } = self;
        let Some((tables, automaton)) = tables else {
            let heuristic = Max(*trial, LinearConflict::new(puzzle.goal()));
            return search(puzzle, heuristic, start, budget.remaining(), plan, observer);
        };
        budget.charge(tables.bytes() + automaton.bytes())?;
        let puzzle = Pruned(puzzle, automaton);
        if const { W::CELLS > 16 } {
            let views = choose_views(puzzle, &tables.views, start, budget)?;
            return search(puzzle, Max(*trial, views), start, budget.remaining(), plan, observer);
        }
        // These boards get no further tables, so their trial is over.
        search(puzzle, &*tables, start, budget.remaining(), plan, observer)
    }

    /// The largest tables that fit. None of their memory stays charged.
    fn make_tables<W: Word>(
        &mut self,
        puzzle: &SlidingPuzzle<W>,
        budget: &mut Budget,
    ) -> Result<Option<Tables>> {
        for group_size in (QUICK_GROUPS..=self.plan.group_size).rev() {
            let plan = Plan { group_size, ..self.plan.clone() };
            let made = plan.build(budget, &mut self.table_observer).and_then(|tables| {
                let automaton = match Automaton::new(puzzle, AUTOMATON_MOVES, budget) {
                    // That of one move takes almost no memory, and rules nothing out.
                    Err(error) if lacks_memory(&error) => {
                        budget.release(budget.held() - tables.bytes());
                        Automaton::new(puzzle, 1, budget)
                    }
                    automaton => automaton,
                };
                Ok((tables, automaton?))
            });
            budget.release(budget.held());
            if !made.as_ref().is_err_and(lacks_memory) {
                return made.map(Some);
            }
        }
        Ok(None)
    }
}

fn lacks_memory(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Stopped(Stop::Memory) | ErrorKind::OutOfMemory)
}

fn search<W: Word>(
    puzzle: impl Weighted<State = Tiles<W>, Move = Slide, Cost = u32> + Sync,
    heuristic: impl Heuristic<Tiles<W>, Slide, u32, Memo: Send + Sync> + Sync,
    start: Tiles<W>,
    limits: Limits,
    plan: &Plan,
    observer: &mut dyn FnMut(&Stats),
) -> Result<Report<Solution>> {
    let search = IdaStar::new(puzzle).heuristic(heuristic).limits(limits);
    #[cfg(feature = "parallel")]
    let search = search.threads(plan.threads);
    let report = search.observer(observer).solve(start)?;
    Ok(report.map(|path| path.map_states(|tiles| tiles.unpack(plan.goal.shape()))))
}

impl<O, B> fmt::Debug for Solver<O, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(&self.plan).finish()
    }
}
