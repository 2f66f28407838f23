//! The layer loop.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use super::frontier::nth_neighbour;
use super::{Batch, Frontier, Paths, Team};
use crate::control::{Budget, Error, Path, Result, Stop};
use crate::memory::cpu::tuned;
use crate::memory::try_push;
use crate::problem::{Direction, Forwards, SearchProblem};
use crate::visited::{VisitedSet, check_covered};

/// What one call of [`Sweep::advance`] came to.
pub enum Progress {
    /// The layer has more states to expand.
    Partway,
    /// The next layer is complete, and is now the current one.
    Layer,
    /// The state with this number is a goal.
    Goal(u64),
    /// There is no next layer.
    Exhausted,
}

/// A breadth-first search in progress, in direction `D`.
pub struct Sweep<P: SearchProblem, T, D> {
    pub team: T,
    frontier: Frontier<P::State, P::Move>,
    batch: Batch<P::State, P::Move>,
    /// The numbers of the current layer's states. Those after it are the next layer so far.
    layer: Range<u64>,
    next_parent: u64,
    direction: PhantomData<D>,
}

impl<P: SearchProblem, T: Team<P>, D: Direction<P>> Sweep<P, T, D> {
    pub fn new(team: T, paths: Paths) -> Self {
        let (frontier, batch) = (Frontier::new(paths), Batch::new());
        Self { team, frontier, batch, layer: 0..0, next_parent: 0, direction: PhantomData }
    }

    /// Makes `starts` layer 0, and returns the first that is a goal.
    pub fn seed(
        &mut self,
        problem: &P,
        mut starts: impl Iterator<Item = Result<P::State>>,
        is_goal: &mut impl FnMut(&P::State) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<u64>> {
        let mut goal = None;
        loop {
            while let Some(start) = (!self.batch.is_full()).then(|| starts.next()).flatten() {
                let start = start?;
                check_covered(self.team.set(), &start)?;
                let heap = problem.heap_bytes(&start);
                self.batch.push(start, heap, budget)?;
            }
            if self.batch.states.is_empty() {
                break;
            }
            budget.check()?;
            if goal.is_some() {
                // The rest are only checked, so that a bad start is an error wherever it stands.
                self.batch.clear(budget);
                continue;
            }
            let first = self.frontier.states.end();
            self.team.admit(problem, &mut self.batch, &mut self.frontier, budget)?;
            if let Some(trail) = &mut self.frontier.trail {
                for start in self.frontier.states.iter(first..self.frontier.states.end()) {
                    budget.charge(problem.heap_bytes(start))?;
                    trail.add_start(start.clone(), budget)?;
                }
            }
            goal = self.accept(problem, first, is_goal, budget)?;
        }
        self.next_layer(problem, budget);
        Ok(goal)
    }

    /// Expands one batch of the current layer, of at most `quota` states.
    #[inline]
    pub fn advance(
        &mut self,
        problem: &P,
        quota: u64,
        is_goal: &mut impl FnMut(&P::State) -> bool,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let parents = self.next_parent..self.layer.end.min(self.next_parent.saturating_add(quota));
        if !parents.is_empty() {
            let first = self.frontier.states.end();
            self.next_parent += self.team.grow::<D>(
                problem,
                parents,
                &mut self.batch,
                &mut self.frontier,
                budget,
            )?;
            if self.frontier.states.end() > first && budget.is_too_deep(budget.stats.depth + 1) {
                return Err(Stop::Depth.into());
            }
            if let Some(goal) = self.accept(problem, first, is_goal, budget)? {
                budget.stats.depth += 1;
                return Ok(Progress::Goal(goal));
            }
        }
        if self.next_parent < self.layer.end {
            return Ok(Progress::Partway);
        }
        if self.frontier.states.end() == self.layer.end {
            return Ok(Progress::Exhausted);
        }
        budget.stats.depth += 1;
        self.next_layer(problem, budget);
        Ok(Progress::Layer)
    }

    /// Counts the states from `first` on against the limits, up to the first goal among them.
    #[inline]
    fn accept(
        &self,
        problem: &P,
        first: u64,
        is_goal: &mut impl FnMut(&P::State) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<u64>> {
        let states = &self.frontier.states;
        let allowed = first..states.end().min(first.saturating_add(budget.states_left()));
        let mut id = first;
        // The goal test may be slow, and a round of several threads is long.
        for run in states.runs(allowed.clone(), 64usize.clamp(16, 512) as u64) {
            if id > first {
                budget.check()?;
            }
            if let Some(place) = tuned(
                #[inline(always)]
                || run.iter().position(&mut *is_goal),
            ) {
                let goal = id + place as u64;
                return budget.accept(goal + 1 - first).map(|()| Some(goal));
            }
            budget.charge(run.iter().map(|state| problem.heap_bytes(state)).sum())?;
            id += run.len() as u64;
        }
        budget.accept(allowed.end - first)?;
        if allowed.end < states.end() { Err(Stop::States.into()) } else { Ok(None) }
    }

    /// Makes the next layer the current one, and forgets what is no longer needed.
    fn next_layer(&mut self, problem: &P, budget: &mut Budget) {
        let Frontier { states, steps, .. } = &mut self.frontier;
        let previous = core::mem::replace(&mut self.layer, self.next_parent..states.end());
        // Where moves can be undone, a move from one layer ends in it or in one beside it.
        let needed = match (self.team.reads_frontier(), problem.is_reversible()) {
            (false, _) => self.layer.start,
            (true, true) => previous.start,
            (true, false) => 0,
        };
        states.forget_before(needed, budget, |state| problem.heap_bytes(state));
        steps.forget_before(self.layer.start, budget, |_| 0);
        self.team.end_layer(problem, budget);
    }

    /// The numbers of the current layer's states.
    pub fn layer(&self) -> Range<u64> {
        self.layer.clone()
    }

    /// The states by number, from the current layer on.
    pub fn states(&self) -> &crate::memory::SegmentedVec<P::State> {
        &self.frontier.states
    }

    /// The start that led to state `id`, and the ordinals of the way there, last first.
    fn ordinals(&self, id: u64) -> Result<(P::State, Vec<u32>)> {
        let trail = self.frontier.trail.as_ref().expect("paths are recorded if they are wanted");
        trail.ordinals(id).map(|(start, ordinals)| (start.clone(), ordinals))
    }

    fn check_arrival(&self, end: &P::State, id: u64) -> Result<()> {
        let has_arrived = self.team.set().same(end, &self.frontier.states[id]);
        if has_arrived { Ok(()) } else { Err(Error::unrepeatable()) }
    }

    /// The states on the way to state `id`, without that state itself.
    pub fn ancestors(&self, problem: &P, id: u64) -> Result<Vec<P::State>> {
        let (mut state, ordinals) = self.ordinals(id)?;
        let (mut ancestors, mut last) = (Vec::new(), None);
        for &ordinal in ordinals.iter().rev() {
            let (step, next) = nth_neighbour::<P, D>(problem, &state, last.as_ref(), ordinal)?;
            try_push(&mut ancestors, core::mem::replace(&mut state, next))?;
            last = step;
        }
        self.check_arrival(&state, id).map(|()| ancestors)
    }
}

impl<P: SearchProblem, T: Team<P>> Sweep<P, T, Forwards> {
    /// The path to state `id`, replayed from its start.
    pub fn path(&self, problem: &P, id: u64) -> Result<Path<P::State, P::Move>> {
        let (start, ordinals) = self.ordinals(id)?;
        let mut path = Path::new(start)?;
        for &ordinal in ordinals.iter().rev() {
            let (step, next) =
                nth_neighbour::<P, Forwards>(problem, path.end(), path.moves().last(), ordinal)?;
            path.push(step.ok_or_else(Error::unrepeatable)?, next)?;
        }
        self.check_arrival(path.end(), id).map(|()| path)
    }
}
