//! When a table gets its next depth, and how much memory that takes.

use core::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::TryLockError;

use super::fill::Fill;
use super::filter::Filter;
use super::{Level, PruningTable};
use crate::control::{Budget, Error, ErrorKind, Limits, Result};
use crate::heuristic::next_iteration_work;
use crate::problem::Backward;
use crate::visited::{Key, Strategy};

/// The perimeter stops growing at this part of the memory. Its last growth may double that.
const PERIMETER_SHARE: u64 = 16;

/// A filter takes this many bits a state if it can, and then claims under 1% of the other states. With
/// less than one bit it would claim most of them.
const MOST_BITS: f64 = 16.0;
const LEAST_BITS: f64 = 1.0;

/// The bytes that a filter takes beyond its words, to align them.
const PADDING: u64 = 128;

/// A depth is not worth filling if that would meet each state more often than this.
const MOST_VISITS: f64 = 64.0;

/// A depth is filled once the searches are expected to have done a quarter of the work that this takes, since more
/// work usually follows.
const EAGERNESS: f64 = 4.0;

/// A thread takes about this many insertions at a time, so that taking them costs little in comparison.
const TASK_WORK: f64 = 16_384.0;

/// What a table knows about its own growth.
#[derive(Default)]
pub(super) struct Growth {
    /// The last two depths.
    before: Size,
    last: Size,
    /// The searches' work that no depth has used up, in successors.
    credit: f64,
    perimeter_bytes: u64,
    filter_bytes: u64,
    perimeter_is_full: bool,
    is_finished: bool,
    /// A filter that a limit has interrupted, the state to go on from, and the work so far.
    unfinished: Option<(Filter, u64, u64)>,
}

/// The states within a depth, and the successors generated to add the last of them.
#[derive(Clone, Copy, Default)]
struct Size {
    states: f64,
    work: f64,
}

impl Growth {
    pub fn bytes(&self) -> u64 {
        let unfinished = self.unfinished.as_ref().map_or(0, |(filter, ..)| filter.bytes());
        self.perimeter_bytes + self.filter_bytes + unfinished
    }

    /// The ratios of the last depth to the one before it.
    fn factors(&self) -> Size {
        let factor =
            |last: f64, before: f64| if before > 0.0 { (last / before).max(1.0) } else { 1.0 };
        Size {
            states: factor(self.last.states, self.before.states),
            work: factor(self.last.work, self.before.work),
        }
    }

    fn predicted(&self) -> Size {
        let Size { states, work } = self.factors();
        Size { states: self.last.states * states, work: self.last.work * work }
    }

    fn record(&mut self, states: f64, work: u64) {
        (self.before, self.last) = (self.last, Size { states, work: work as f64 });
    }

    /// The size of the next filter. It leaves half of the memory to the one after it, if that could use it.
    fn filter_size(&self, memory: u64) -> Option<u64> {
        let (Size { states, work }, left) =
            (self.predicted(), memory.saturating_sub(self.bytes() + PADDING) as f64);
        let has_successor = left / 2.0 >= states * self.factors().states * LEAST_BITS / 4.0;
        let bytes = (states * MOST_BITS / 8.0).min(if has_successor { left / 2.0 } else { left });
        (bytes >= (states * LEAST_BITS / 8.0).max(8.0) && work <= states * MOST_VISITS)
            .then_some(bytes as u64)
    }
}

impl<P: Backward, K: Key<P::State> + Strategy<P>> PruningTable<P, K> {
    /// Adds the depths that the searches have paid for, given the successors of their last iteration.
    pub(super) fn deepen_for(&self, generated: u64, budget: &Budget) -> Result<()> {
        let growth = &mut *match self.growth.try_lock() {
            Ok(growth) => growth,
            // Another thread is deepening the table, and waiting for it could pass this search's limits.
            Err(TryLockError::WouldBlock) => return Ok(()),
            Err(TryLockError::Poisoned(_)) => return Err(Error::poisoned()),
        };
        // The search branches about as the table does. An iteration that generates nothing still earns some credit.
        growth.credit += next_iteration_work(generated + 1, growth.factors().states).max(1) as f64;
        while !growth.is_finished {
            let Size { states, work } = growth.predicted();
            let bytes = growth.filter_size(self.memory).filter(|_| growth.perimeter_is_full);
            let saving = 1.0 - bytes.map_or(0.0, |bytes| Filter::false_positives(bytes, states));
            if growth.credit * saving * EAGERNESS < work {
                break;
            }
            if self.deepen(growth, budget.remaining())? {
                growth.credit = (growth.credit - work - 1.0).max(0.0) / growth.factors().states;
            }
        }
        Ok(())
    }

    pub(super) fn deepen_to(&self, limits: &Limits) -> Result<()> {
        let (growth, budget) =
            (&mut *self.growth.lock().map_err(|_| Error::poisoned())?, Budget::new(limits));
        while !growth.is_finished
            && self.depth().is_none_or(|depth| limits.depth.is_none_or(|most| depth < most))
        {
            self.deepen(growth, budget.remaining())?;
        }
        Ok(())
    }

    /// Adds a depth, or else changes its plan and returns `false`. Of `limits`, only the time and the
    /// cancel flag count. If the system has less memory than was allowed, the table stays as it is.
    fn deepen(&self, growth: &mut Growth, limits: Limits) -> Result<bool> {
        let mut budget = Budget::new(&limits.memory(u64::MAX));
        budget.check()?;
        if !growth.perimeter_is_full {
            return self.grow_perimeter(growth, &mut budget);
        }
        let added = match self.add_filter(growth, &mut budget) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => false,
            added => added?,
        };
        growth.is_finished = !added;
        Ok(added)
    }

    fn grow_perimeter(&self, growth: &mut Growth, budget: &mut Budget) -> Result<bool> {
        let (share, mut perimeter) =
            (self.memory / PERIMETER_SHARE, self.perimeter.write().map_err(|_| Error::poisoned())?);
        budget.charge(growth.perimeter_bytes)?;
        let added = perimeter.grow(&self.problem, share, budget);
        growth.perimeter_bytes = budget.held();
        let (added, states) = (added?, perimeter.nodes().len() as f64);
        if added {
            growth.record(states, budget.stats.generated);
        }
        let next_bytes = growth.predicted().states * size_of::<P::State>() as f64;
        growth.perimeter_is_full = !added || next_bytes > share as f64;
        growth.is_finished = perimeter.is_complete() || !added && perimeter.layers() == 0;
        Ok(added)
    }

    fn add_filter(&self, growth: &mut Growth, budget: &mut Budget) -> Result<bool> {
        let (count, Size { states, work }) = (self.level_count.load(Relaxed), growth.predicted());
        let Some(slot) = self.levels.get(count) else { return Ok(false) };
        let (filter, first, earlier_work) =
            match (growth.unfinished.take(), growth.filter_size(self.memory)) {
                (Some(unfinished), _) => unfinished,
                (None, Some(bytes)) => (Filter::new(bytes, states, budget)?, 0, 0),
                (None, None) => return Ok(false),
            };
        let perimeter = self.perimeter.read().map_err(|_| Error::poisoned())?;
        let last_layer = perimeter.last_layer();
        let fill = Fill {
            problem: &self.problem,
            key: &self.key,
            filter: &filter,
            nodes: perimeter.nodes(),
            moves: count as u32 + 1,
            task_size: (last_layer.end as f64 * TASK_WORK / work).clamp(1.0, TASK_WORK) as u64,
            last_layer,
            unfinished: u64::MAX.into(),
        };
        let result = (self.run)(&fill, first, self.threads, budget);
        let (unfinished, work) =
            (fill.unfinished.into_inner(), earlier_work + budget.stats.generated);
        if let Err(error) = result {
            growth.unfinished =
                Some((filter, if unfinished == u64::MAX { first } else { unfinished }, work));
            return Err(error);
        }
        growth.filter_bytes += filter.bytes();
        growth.record(filter.states(), work);
        slot.get_or_init(|| Level { depth: perimeter.layers() + count as u64, filter });
        self.level_count.store(count + 1, Release);
        Ok(true)
    }
}
