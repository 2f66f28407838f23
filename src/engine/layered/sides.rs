//! The two sides of a bidirectional search.

use super::{LayeredSearch, ListLayers, SerialExpander};
use crate::control::{Budget, Error, Path, Result};
use crate::engine::driver::{End, Progress};
use crate::engine::replay::follow;
use crate::memory::Spares;
use crate::problem::{Backward, Backwards, Forwards, SearchProblem, checked_goals, hopeful_starts};
use crate::visited::VisitedSet;

type Side<P, V, D> =
    LayeredSearch<Layers<<P as SearchProblem>::State, <P as SearchProblem>::Move, V>, D>;
type Layers<S, M, V> = ListLayers<S, M, V, SerialExpander<S, M>>;

/// Two searches by layers, driven as one. The goal of each is any state that the other has seen.
pub(crate) struct Sides<P: Backward, V> {
    ahead: Side<P, V, Forwards>,
    behind: Side<P, V, Backwards>,
    /// Once they have met: the number of that state behind.
    met: Option<u64>,
}

impl<P: Backward, V: VisitedSet<P::State>> Sides<P, V> {
    pub fn new([ahead, behind]: [Layers<P::State, P::Move, V>; 2]) -> Self {
        Self { ahead: LayeredSearch::new(ahead), behind: LayeredSearch::new(behind), met: None }
    }

    pub fn set(&self) -> &V {
        self.ahead.store.frontier().set()
    }

    pub fn exchange(&mut self, spares: &mut Spares) {
        self.ahead.store.exchange(spares);
        self.behind.store.exchange(spares);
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

    pub fn is_astray(&self, error: &Error) -> bool {
        self.ahead.store.is_astray(error) || self.behind.store.is_astray(error)
    }

    /// Begins again in stores that keep every state.
    #[cold]
    pub fn reseed(&mut self, problem: &P, sets: [V; 2], budget: &mut Budget) -> End {
        let starts = self.ahead.store.starts()?;
        *self = Self::new(sets.map(ListLayers::linked));
        self.seed(problem, starts, budget)
    }

    /// The number of a goal is that of the meeting state ahead.
    pub fn step(&mut self, problem: &P, quota: u64, budget: &mut Budget) -> Result<Progress> {
        let Self { ahead, behind, met } = self;
        if ahead.layer().end < behind.layer().end {
            let progress = ahead.step(
                problem,
                |state| behind.store.frontier().contains(state),
                quota,
                budget,
            )?;
            if let Progress::Goal(id) = progress {
                *met = Some(twin::<P, V>(&behind.store, &ahead.store, id)?);
            }
            return Ok(progress);
        }
        let progress =
            behind.step(problem, |state| ahead.store.frontier().contains(state), quota, budget)?;
        let Progress::Goal(id) = progress else { return Ok(progress) };
        *met = Some(id);
        twin::<P, V>(&ahead.store, &behind.store, id).map(Progress::Goal)
    }

    pub fn path(&self, problem: &P, meeting: u64) -> Result<Path<P::State, P::Move>> {
        let (mut path, set) = (self.ahead.store.path(problem, meeting)?, self.set());
        if let Some(met) = self.met {
            let route = self.behind.store.route::<P, Backwards>(problem, met)?;
            follow(problem, set, &mut path, route.iter().rev().skip(1))?;
        }
        Ok(path)
    }
}

/// The number on `side` of state `id` of `other`, where the two met. It lies in the newest layer,
/// since they would otherwise have met a move earlier; so the first meeting is on a shortest path.
fn twin<P: Backward, V: VisitedSet<P::State>>(
    side: &Layers<P::State, P::Move, V>,
    other: &Layers<P::State, P::Move, V>,
    id: u64,
) -> Result<u64> {
    let (side, meeting) = (side.frontier(), &other.frontier().states()[id]);
    side.layer()
        .find(|&id| side.set().same(&side.states()[id], meeting))
        .ok_or_else(Error::unrepeatable)
}
