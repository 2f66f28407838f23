//! The iterations of IDA*, each by the loop that suits it.

use super::batches::{Batches, Pace, WIDTH};
use super::cycle_check::CycleCheck;
use super::levels::take_path;
use super::{Bound, DepthFirst, FirstGoal, STEP, Skip, Team, Threshold};
use crate::control::{Budget, ErrorKind, Result, Stop};
use crate::engine::CostedPath;
use crate::engine::driver::{End, Progress};
use crate::heuristic::Heuristic;
use crate::problem::Weighted;
use crate::visited::VisitedSet;

/// A batch has one successor for this many expansions so far, so that a short search does little work
/// past its goal.
const EXPANSIONS_A_SUCCESSOR: u64 = 16;

/// Threads take over after this many expansions, which take about as long as starting them.
const SHARED_AFTER: u64 = 1 << 12;

/// IDA* in progress. It runs [`Batches`] if the heuristic prefetches or there are threads, and otherwise
/// [`DepthFirst`]. Both find the same path. Whatever else happens in batches, such as an error or a lack of
/// memory, `DepthFirst` repeats the iteration and decides.
pub(crate) struct Deepening<P: Weighted, V, Memo> {
    plain: DepthFirst<P, V, Memo, Threshold<P::Cost>>,
    batches: Option<Batches<P, Memo>>,
    phase: Phase,
    /// The bytes held without the batches.
    plain_bytes: u64,
    /// The count of successors when the iteration began.
    generated: u64,
}

/// How far an iteration in batches has come.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unseeded,
    Alone,
    Shared,
    Finished,
}

impl<P: Weighted<State: Eq>, V: VisitedSet<P::State>, Memo: Clone> Deepening<P, V, Memo> {
    pub fn new(set: V, bound: Threshold<P::Cost>, uses_batches: bool, budget: &Budget) -> Self {
        let plain = DepthFirst::new(set, (bound, FirstGoal), Skip::OnPath, budget);
        let batches =
            uses_batches.then(|| Batches::new(bound, CycleCheck::new(true), plain.heap_bytes));
        Self { plain, batches, phase: Phase::Unseeded, plain_bytes: 0, generated: 0 }
    }

    pub fn seed(
        &mut self,
        problem: &P,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        let end = self.plain.seed(problem, starts, budget);
        self.plain_bytes = budget.held();
        end
    }

    pub fn step<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        team: &mut impl Team<P, H>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let progress = match self.batches {
            None => self.plain.step(problem, heuristic, quota, budget)?,
            Some(_) if self.phase == Phase::Finished => return self.raise_bound(),
            Some(_) => match self.step_in_batches(problem, heuristic, team, quota, budget) {
                Err(error) if !is_final(error.kind()) => {
                    self.batches = None;
                    team.dismiss();
                    budget.release(budget.held().saturating_sub(self.plain_bytes));
                    Progress::Partway
                }
                progress => progress?,
            },
        };
        if let Progress::Milestone = progress {
            let generated = budget.stats.generated;
            let last = generated - core::mem::replace(&mut self.generated, generated);
            heuristic.after_iteration(last, budget)?;
        }
        Ok(progress)
    }

    pub fn starts(&self) -> impl Iterator<Item = &P::State> {
        self.plain.starts.iter(self.plain.starts.ids())
    }

    pub fn max_cost(&self) -> Option<P::Cost> {
        self.plain.bound.max_cost
    }

    /// The path to the goal at `depth`.
    pub fn path(&mut self, problem: &P, depth: u64) -> Result<CostedPath<P>> {
        match &mut self.batches {
            Some(Batches { levels, goal: Some(goal), .. }) => {
                take_path(levels, *goal, problem, self.plain.seen.set())
            }
            _ => self.plain.path(problem, depth, Option::take),
        }
    }

    /// `plain` keeps the bound with which the iteration began.
    fn raise_bound(&mut self) -> Result<Progress> {
        let Some(bound) = self.plain.bound.raised()? else { return Ok(Progress::Exhausted) };
        (self.plain.bound, self.phase) = (bound, Phase::Unseeded);
        Ok(Progress::Partway)
    }

    fn step_in_batches<H: Heuristic<P::State, P::Move, P::Cost, Memo = Memo>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        team: &mut impl Team<P, H>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let (Some(batches), before) = (&mut self.batches, budget.stats.expanded) else {
            return Ok(Progress::Partway);
        };
        let phase =
            if team.has_helpers() && before >= SHARED_AFTER { Phase::Shared } else { Phase::Alone };
        if core::mem::replace(&mut self.phase, phase) != phase {
            let starts = self.plain.starts.iter(self.plain.starts.ids());
            batches.bound = self.plain.bound;
            batches.seed(problem, heuristic, starts, budget)?;
        }
        if phase == Phase::Shared {
            team.descend(batches, problem, heuristic, budget)?;
        } else {
            let width = (before / EXPANSIONS_A_SUCCESSOR).clamp(1, WIDTH as u64) as usize;
            // With no states left, one more visit shows whether the limit is really passed.
            let quota = budget.states_left().max(1).min(quota);
            let pace = Pace { width, enough: (before / 4).clamp(1, STEP), quota };
            batches.descend(&[], problem, heuristic, pace, budget)?;
        }
        budget.accept(budget.stats.expanded - before)?;
        if batches.next().is_some() {
            return Ok(Progress::Partway);
        }
        if let Some(goal) = batches.goal {
            return budget.accept(1).map(|()| Progress::Goal(goal.depth as u64));
        }
        (self.plain.bound, self.phase) = (batches.bound, Phase::Finished);
        Ok(Progress::Milestone)
    }
}

/// Whether an error in batches would also end a search without them.
fn is_final(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::Stopped(Stop::Time | Stop::Cancelled | Stop::States))
}
