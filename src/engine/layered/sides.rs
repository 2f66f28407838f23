//! The two sides of a bidirectional search.

use alloc::vec::Vec;

use super::{LayeredSearch, Paths, SerialExpander};
use crate::control::{Budget, Error, Path, Result};
use crate::engine::driver::{End, Progress};
use crate::engine::replay::follow;
use crate::memory::bits::Bits;
use crate::memory::try_push;
use crate::problem::{
    Backward, Backwards, Forwards, SearchProblem, checked_goals, hopeful_starts, unlisted_goal,
};
use crate::visited::VisitedSet;

type Side<P, V> = LayeredSearch<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Move,
    V,
    SerialExpander<<P as SearchProblem>::State, <P as SearchProblem>::Move>,
>;

/// Two searches by layers, driven as one. The goal of each is any state that the other has seen.
pub(crate) struct Sides<P: Backward, V> {
    ahead: Side<P, V>,
    behind: Side<P, V>,
    /// Once they have met: the number of that state behind.
    met: Option<u64>,
    /// The states of the path, once it has been asked for.
    route: Vec<P::State>,
}

impl<P: Backward, V: VisitedSet<P::State>> Sides<P, V> {
    pub fn new(sets: [V; 2], budget: &Budget) -> Self {
        let [ahead, behind] = sets.map(|set| {
            Side::<P, V>::new(set, Some(SerialExpander::new()), Paths::Recorded, budget)
        });
        Self { ahead, behind, met: None, route: Vec::new() }
    }

    pub fn swap_bits(&mut self, [ahead, behind]: &mut [Bits; 2]) {
        core::mem::swap(self.ahead.bits(), ahead);
        core::mem::swap(self.behind.bits(), behind);
    }

    pub fn seed(
        &mut self,
        problem: &P,
        starts: impl IntoIterator<Item = P::State>,
        budget: &mut Budget,
    ) -> End {
        let starts = hopeful_starts(problem, starts);
        let goal = self.ahead.seed(problem, starts, |state| problem.is_goal(state), budget)?;
        if goal.is_none() && !self.ahead.layer().is_empty() {
            self.behind.seed(problem, checked_goals(problem), |_| false, budget)?;
        }
        Ok(goal)
    }

    pub fn blames_order(&self, error: &Error) -> bool {
        self.ahead.blames_order(error) || self.behind.blames_order(error)
    }

    /// Begins again with sides that stay trees.
    #[cold]
    pub fn reseed(&mut self, problem: &P, sets: [V; 2], budget: &mut Budget) -> End {
        let starts = self.ahead.starts()?;
        *self = Self::new(sets, budget);
        (self.ahead.expander, self.behind.expander) = (None, None);
        self.seed(problem, starts, budget)
    }

    /// The number of a goal is that of the meeting state ahead.
    pub fn step(&mut self, problem: &P, quota: u64, budget: &mut Budget) -> Result<Progress> {
        let Self { ahead, behind, met, .. } = self;
        if ahead.layer().end < behind.layer().end {
            let has_met = |state: &_| behind.contains(state) || problem.is_goal(state);
            let progress = ahead.step::<P, Forwards>(problem, has_met, quota, budget)?;
            if let Progress::Goal(id) = progress {
                let twin = twin::<P, V>(behind, ahead.state(id));
                let fault = || {
                    if problem.is_goal(ahead.state(id)) {
                        unlisted_goal()
                    } else {
                        Error::unrepeatable()
                    }
                };
                *met = Some(twin.ok_or_else(fault)?);
            }
            return Ok(progress);
        }
        let progress =
            behind.step::<P, Backwards>(problem, |state| ahead.contains(state), quota, budget)?;
        let Progress::Goal(id) = progress else { return Ok(progress) };
        *met = Some(id);
        twin::<P, V>(ahead, behind.state(id)).map(Progress::Goal).ok_or_else(Error::unrepeatable)
    }

    /// The path through the meeting state. A second call gives it again, whatever the order of the successors.
    pub fn path(&mut self, problem: &P, meeting: u64) -> Result<Path<P::State, P::Move>> {
        if self.route.is_empty() {
            self.route = self.route(problem, meeting)?;
        }
        follow(problem, &|a, b| self.ahead.set().same(a, b), &self.route)
    }

    fn route(&self, problem: &P, meeting: u64) -> Result<Vec<P::State>> {
        let mut route = self.ahead.route::<P, Forwards>(problem, meeting)?;
        if let Some(met) = self.met {
            let from_goal = self.behind.route::<P, Backwards>(problem, met)?;
            from_goal
                .into_iter()
                .rev()
                .skip(1)
                .try_for_each(|state| try_push(&mut route, state))?;
        }
        Ok(route)
    }
}

/// The number on `side` of the state where the two have met. It lies in the newest layer, since they would
/// otherwise have met a move earlier; so the first meeting is on a shortest path.
fn twin<P: Backward, V: VisitedSet<P::State>>(
    side: &Side<P, V>,
    meeting: &P::State,
) -> Option<u64> {
    side.layer().find(|&id| side.set().same(side.state(id), meeting))
}
