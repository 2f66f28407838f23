//! The one loop that steps every engine, and with it the observer, pausing and poisoning.

use core::task::Poll;

use crate::control::{Budget, Error, Limits, Observer, Report, Result};
use crate::problem::{HeapBytes, SearchProblem};
use crate::visited::{VisitedSet, check_covered};

/// The observer is called after about this many expansions: some milliseconds of a fast problem.
const REPORT_EVERY: u64 = 1 << 16;

/// The most expansions in a step of a loop that takes states one by one, so that the driver gets its turn.
pub(crate) const STEP: u64 = 4096;

/// What one step of an engine came to. A step expands at most its quota of states, and returns
/// after a few thousand at most.
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    /// There is more to expand.
    Partway,
    /// A layer or an iteration is complete.
    Milestone,
    /// The engine has met a goal, and gives the path to it for this number.
    Goal(u64),
    /// There is nothing left to expand.
    Exhausted,
}

/// When [`Driver::drive`] returns from a search that has not ended.
#[derive(Clone, Copy)]
pub(crate) enum Pause {
    AtMilestone,
    /// After this many expansions.
    After(u64),
}

/// How a search ended: with a goal's number, with none, or at a limit or an error.
pub(crate) type End = Result<Option<u64>>;

/// What an engine with a set does with a start as it is seeded. The starts may be endless, so the limits are polled.
#[inline]
pub(crate) fn accept_start<S>(
    problem: &impl SearchProblem<State = S>,
    set: &impl VisitedSet<S>,
    start: Result<S>,
    budget: &mut Budget,
) -> Result<S> {
    let start = start?;
    budget.tick()?;
    HeapBytes::new(set, budget).check(problem, &start, budget)?;
    check_covered(set, &start).map(|()| start)
}

/// A run of an engine: its budget, and how it ended.
#[derive(Debug)]
pub(crate) struct Driver {
    pub budget: Budget,
    next_report: u64,
    end: Option<End>,
    /// Set while the engine or the observer runs, so it stays set if a panic passes through them.
    is_poisoned: bool,
}

impl Driver {
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            budget: Budget::new(limits),
            next_report: REPORT_EVERY,
            end: None,
            is_poisoned: false,
        }
    }

    /// Seeds the engine. A start that is a goal, or an error, ends the run.
    #[inline]
    pub fn seed(&mut self, seed: impl FnOnce(&mut Budget) -> End) {
        match seed(&mut self.budget) {
            Ok(None) => {}
            end => self.end_with(end),
        }
    }

    /// Begins the run again. `seed` must replace the engine with a new one, and seed that.
    pub fn restart(&mut self, seed: impl FnOnce(&mut Budget) -> End) {
        self.end = None;
        self.budget.restart();
        self.guard(|driver| driver.seed(seed));
    }

    /// Runs `work`, which calls the user's code outside a step. A panic in it poisons the run.
    #[inline]
    pub fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.is_poisoned = true;
        let result = work(self);
        self.is_poisoned = false;
        result
    }

    /// Fails if seeding did, for any reason but a limit.
    pub fn check_seeding(&self) -> Result<()> {
        match &self.end {
            Some(Err(error)) => error.clone().into_stop().map(drop),
            _ => Ok(()),
        }
    }

    /// Steps the engine until it ends or it is time to pause. A run that has ended gives its end
    /// again. `step` gets a quota of states.
    #[inline]
    pub fn drive(
        &mut self,
        pause: Pause,
        observer: Observer<'_>,
        mut step: impl FnMut(u64, &mut Budget) -> Result<Progress>,
    ) -> Poll<End> {
        let pause_at = self.enter(pause);
        while self.end.is_none() {
            let quota = pause_at - self.budget.stats.expanded;
            match step(quota, &mut self.budget) {
                Ok(Progress::Partway) if quota == 0 => break,
                Ok(Progress::Partway) if self.budget.stats.expanded < self.next_report => {}
                Ok(Progress::Partway) => self.notify(observer),
                Ok(Progress::Milestone) => {
                    self.notify(observer);
                    if let Pause::AtMilestone = pause {
                        break;
                    }
                }
                Ok(Progress::Goal(goal)) => self.end_with(Ok(Some(goal))),
                Ok(Progress::Exhausted) => self.end_with(Ok(None)),
                Err(error) => self.end_with(Err(error)),
            }
        }
        self.leave()
    }

    /// [`drive`](Self::drive)s to the end.
    #[inline]
    pub fn finish(
        &mut self,
        observer: Observer<'_>,
        step: impl FnMut(u64, &mut Budget) -> Result<Progress>,
    ) -> End {
        match self.drive(Pause::After(u64::MAX), observer, step) {
            Poll::Ready(end) => end,
            Poll::Pending => unreachable!("no search lives to expand 2^64 states"),
        }
    }

    /// The report of a run that has ended. `answer` gets the goal's number, and knows no limits.
    #[inline]
    pub fn report<T, U>(
        &mut self,
        end: End,
        answer: impl FnOnce(u64) -> Result<T>,
    ) -> Result<Report<T, U>> {
        let answer = match end {
            Ok(Some(goal)) => Ok(Some(self.guard(|_| answer(goal))?)),
            Ok(None) => Ok(None),
            Err(error) => Err(error),
        };
        self.budget.report(answer)
    }

    /// Lets a run that has met a goal go on to the next.
    pub fn resume(&mut self) {
        self.end.take_if(|end| matches!(end, Ok(Some(_))));
    }

    /// How the run ended, if it has.
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// Returns the count of expansions at which to pause.
    fn enter(&mut self, pause: Pause) -> u64 {
        if core::mem::replace(&mut self.is_poisoned, true) {
            self.end_with(Err(Error::poisoned()));
        } else if let (None, Err(stop)) = (&self.end, self.budget.check()) {
            self.end_with(Err(stop));
        }
        match pause {
            Pause::After(quota) => self.budget.stats.expanded.saturating_add(quota),
            Pause::AtMilestone => u64::MAX,
        }
    }

    fn end_with(&mut self, end: End) {
        self.end = Some(end);
    }

    fn leave(&mut self) -> Poll<End> {
        self.is_poisoned = false;
        self.end.clone().map_or(Poll::Pending, Poll::Ready)
    }

    #[inline]
    fn notify(&mut self, observer: Observer<'_>) {
        self.next_report = self.budget.stats.expanded + REPORT_EVERY;
        observer(&self.budget.stats);
    }
}
