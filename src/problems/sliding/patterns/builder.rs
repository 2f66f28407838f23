//! Building the tables, or loading them.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::PatternHeuristic;
use super::group::Group;
use super::layout::{groups, more_partitions};
use super::pattern::{MAX_TILES, Pattern};
use super::place::MAX_GROUPS;
use super::view::Table;
use crate::problems::sliding::SlidingBoard;
use crate::problems::sliding::tiles::check_packs;
use crate::visited::{Indexed, Indexer};
use crate::{Budget, Distances, Error, Limits, Result, Stats};

/// Builds a [`PatternHeuristic`] for any shape of up to 25 cells, and any goal.
///
/// ```
/// use state_space_search::IdaStar;
/// use state_space_search::problems::sliding::{Patterns, SlidingBoard, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&SlidingBoard::solved("3x4".parse()?)?)?;
/// let heuristic = Patterns::new(puzzle.goal(), 4).build()?;
/// let start = puzzle.state(&"0 8 6 9/11 7 10 1/4 3 2 5".parse()?)?;
/// let path = IdaStar::new(&puzzle).heuristic(&heuristic).solve(start)?.into_result()?;
/// assert_eq!(path.map(|path| path.len()), Some(53));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Patterns<O = fn(TableProgress)> {
    pub(in super::super) plan: Plan,
    observer: O,
}

/// Everything but the observer.
#[derive(Clone, Debug)]
pub(in super::super) struct Plan {
    pub goal: SlidingBoard,
    pub group_size: usize,
    pub limits: Limits,
    #[cfg(feature = "std")]
    pub folder: Option<std::path::PathBuf>,
    #[cfg(feature = "parallel")]
    pub threads: usize,
}

/// How far the building of pattern databases has come, in table entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TableProgress {
    /// The entries filled. The last call has it equal to `total`.
    pub done: u64,
    /// The entries of all tables.
    pub total: u64,
}

impl Patterns {
    /// A builder for groups of `group_size` tiles: at most 8, and enough that there are at most four
    /// groups. On 4x4, 6 takes 8 MiB of memory and 8 takes 385 MiB.
    pub fn new(goal: &SlidingBoard, group_size: usize) -> Self {
        let plan = Plan {
            goal: *goal,
            group_size,
            limits: Limits::new(),
            #[cfg(feature = "std")]
            folder: None,
            #[cfg(feature = "parallel")]
            threads: 1,
        };
        Self { plan, observer: |_| {} }
    }
}

impl<O: FnMut(TableProgress)> Patterns<O> {
    /// Sets the limits on time and memory, and the cancel flag, for all tables together.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.plan.limits = limits;
        self
    }

    /// Keeps the tables in `folder`, which is created if need be, and loads those that are there.
    #[cfg(feature = "std")]
    pub fn folder(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.plan.folder = Some(folder.into());
        self
    }

    /// Builds on `threads` threads; 0 takes one a core.
    #[cfg(feature = "parallel")]
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.threads = threads;
        self
    }

    /// Calls `observer` now and then while the tables are built.
    pub fn table_observer<F: FnMut(TableProgress)>(self, observer: F) -> Patterns<F> {
        Patterns { plan: self.plan, observer }
    }

    /// Builds or loads the tables. A limit ends it with an error of kind
    /// [`Stopped`](crate::ErrorKind::Stopped).
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a group size that does not suit the
    /// board, and those of a [`Distances`] build.
    pub fn build(mut self) -> Result<PatternHeuristic> {
        self.plan.build(&mut Budget::new(&self.plan.limits), &mut self.observer)
    }
}

impl Plan {
    // Inlined, so that only a program that builds tables compiles the engine for them.
    #[inline]
    pub fn build(
        &self,
        budget: &mut Budget,
        observer: &mut dyn FnMut(TableProgress),
    ) -> Result<PatternHeuristic> {
        let (shape, size) = (self.goal.shape(), self.group_size);
        check_packs(shape)?;
        let least = (shape.cells() - 1).div_ceil(MAX_GROUPS).max(1);
        if !(least..=MAX_TILES).contains(&size) {
            let message = format!(
                "the groups of a {shape} puzzle hold {least} to {MAX_TILES} tiles, not {size}"
            );
            return Err(Error::invalid_input(message));
        }
        let mut heuristic = PatternHeuristic::new(&self.goal);
        self.add_partition(&mut heuristic, groups(&self.goal, size), budget, observer)?;
        Ok(heuristic)
    }

    /// Adds those further partitions that `heuristic` lacks. An error leaves it with the ones before.
    #[inline]
    pub fn extend(
        &self,
        heuristic: &mut PatternHeuristic,
        budget: &mut Budget,
        observer: &mut dyn FnMut(TableProgress),
    ) -> Result<()> {
        more_partitions(&self.goal)
            .skip(heuristic.partitions - 1)
            .try_for_each(|groups| self.add_partition(heuristic, groups, budget, observer))
    }

    /// Adds the tables of these groups, each a mask of goal cells.
    #[inline]
    pub fn add_partition(
        &self,
        heuristic: &mut PatternHeuristic,
        groups: Vec<u32>,
        budget: &mut Budget,
        observer: &mut dyn FnMut(TableProgress),
    ) -> Result<()> {
        let (held, mut all) = (budget.held(), Vec::<Group>::new());
        for homes in groups {
            let mut others = heuristic.tables.iter().map(|table| table.problem()).chain(&all);
            let pattern = match others.find(|other| other.homes.count_ones() == homes.count_ones())
            {
                Some(other) => other.pattern.clone(),
                None => {
                    Arc::new(Pattern::new(self.goal.shape(), homes.count_ones() as usize, budget)?)
                }
            };
            all.push(Group::new(pattern, &self.goal, homes));
        }
        let (mut done, total) = (0, all.iter().map(|group| group.pattern.states()).sum());
        let mut tables = Vec::new();
        for group in all {
            let shared = heuristic.tables.iter().find(|table| table.problem().homes == group.homes);
            let table = match shared {
                Some(table) => table.clone(),
                None => Arc::new(self.charged_table(&group, budget, |stats| {
                    observer(TableProgress { done: done + stats.stored, total })
                })?),
            };
            done += group.pattern.states();
            observer(TableProgress { done, total });
            tables.push(table);
        }
        heuristic.add(tables, budget.held() - held);
        Ok(())
    }

    fn charged_table(
        &self,
        group: &Group,
        budget: &mut Budget,
        observer: impl FnMut(&Stats),
    ) -> Result<Table> {
        let table =
            self.table(group, budget.remaining().depth(u64::MAX).states(u64::MAX), observer)?;
        // The build has freed all but the table. Its states are no part of a search's count.
        budget.charge(table.stats().peak_bytes)?;
        budget.release(table.stats().peak_bytes);
        budget.charge(group.bound() / 4).map(|()| table)
    }

    fn table(&self, group: &Group, limits: Limits, observer: impl FnMut(&Stats)) -> Result<Table> {
        let distances = Distances::new(group.clone()).visited(Indexed::new(group.clone()));
        let distances = distances.compact().limits(limits).observer(observer);
        #[cfg(feature = "parallel")]
        let distances = distances.threads(self.threads);
        #[cfg(feature = "std")]
        if let Some(folder) = &self.folder {
            std::fs::create_dir_all(folder)
                .map_err(|error| Error::io(format_args!("create {}", folder.display()), error))?;
            return distances.trust_identity().load_or_build(self.file(folder, group.homes));
        }
        distances.build()
    }

    #[cfg(feature = "std")]
    fn file(&self, folder: &std::path::Path, homes: u32) -> std::path::PathBuf {
        folder.join(Group::name(&self.goal, homes) + ".table")
    }

    #[cfg(feature = "std")]
    fn has_files(&self, groups: Vec<u32>) -> bool {
        let has_all = |folder| groups.iter().all(|&homes| self.file(folder, homes).exists());
        self.folder.as_deref().is_some_and(has_all)
    }

    /// Whether the folder has a file for every table of the first partition.
    #[cfg(feature = "std")]
    pub fn is_saved(&self) -> bool {
        check_packs(self.goal.shape()).is_ok()
            && self.has_files(groups(&self.goal, self.group_size))
    }

    /// Whether the tables that [`extend`](Self::extend) adds are all saved. `None` if it would add none, or if there is
    /// no folder to keep them in.
    #[inline]
    pub fn has_saved_more(&self) -> Option<bool> {
        #[cfg(feature = "std")]
        if self.folder.is_some() {
            return more_partitions(&self.goal)
                .map(|groups| self.has_files(groups))
                .reduce(|a, b| a && b);
        }
        None
    }
}

impl<O> fmt::Debug for Patterns<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Patterns").field(&self.plan).finish()
    }
}
