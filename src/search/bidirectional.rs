//! Breadth-first search from both ends.

use crate::builder::{debug, setter};
use crate::control::{Budget, Error, Limits, Observer, Path, Report, Result, Stats, ignore};
use crate::engine::layered::{Paths, Progress, SerialExpander, Sweep};
use crate::engine::replay::step_to;
use crate::memory::Spares;
use crate::problem::{Backward, Backwards, Direction, Forwards, hopeful_starts};
use crate::visited::{Hashed, Internal, Strategy, VisitedSet};

/// Bidirectional breadth-first search: a path with the fewest moves, found from the starts and the
/// goals at once. Where the layers grow steadily, it visits about the square root of the states
/// that [`Bfs`](crate::Bfs) does.
///
/// The side that has stored fewer states takes the next layer, and the search ends as soon as
/// either runs out. The limits apply to both sides together.
///
/// ```
/// use state_space_search::Bidirectional;
/// use state_space_search::problems::sliding::SlidingPuzzle;
///
/// let puzzle = SlidingPuzzle::eight();
/// let report = Bidirectional::new(&puzzle).solve(puzzle.state(&"867/254/301".parse()?)?)?;
/// assert!(report.stats.stored < 20_000); // of 181,440
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(31));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[must_use]
pub struct Bidirectional<P, V = Hashed, O = fn(&Stats)> {
    problem: P,
    strategy: V,
    limits: Limits,
    observer: O,
    spares: Spares,
}

debug!(Bidirectional < P, V, O > { limits });

impl<P: Backward> Bidirectional<P> {
    /// A searcher for `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            strategy: Hashed,
            limits: Limits::new(),
            observer: ignore,
            spares: Spares::default(),
        }
    }
}

impl<P: Backward, V, O: FnMut(&Stats)> Bidirectional<P, V, O> {
    setter!(visited -> Bidirectional<P, W, O> { problem, limits, observer, spares });
    setter!(limits);
    setter!(observer -> Bidirectional<P, V, F> { problem, strategy, limits, spares });

    /// A shortest path from `start` to a goal.
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
    {
        self.solve_any([start])
    }

    /// A shortest path from any of `starts` to a goal.
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<Path<P::State, P::Move>>>
    where
        V: Strategy<P>,
    {
        let team = || self.strategy.new_set(&self.problem).map(SerialExpander::new);
        let mut sides = Sides {
            ahead: Sweep::new(team()?, Paths::Recorded),
            behind: Sweep::new(team()?, Paths::Recorded),
        };
        let mut budget = Budget::new(&self.limits);
        self.spares.lend(|spares| sides.exchange(spares));
        let path = sides.search(&self.problem, starts, &mut budget, &mut self.observer);
        self.spares.keep(&budget, |spares| sides.exchange(spares));
        budget.report(path)
    }
}

type Side<P, V, D> = Sweep<P, SerialExpander<V>, D>;

struct Sides<P: Backward, V> {
    ahead: Side<P, V, Forwards>,
    behind: Side<P, V, Backwards>,
}

impl<P: Backward, V: VisitedSet<P::State>> Sides<P, V> {
    fn exchange(&mut self, spares: &mut Spares) {
        self.ahead.team.0.exchange(Internal, spares);
        self.behind.team.0.exchange(Internal, spares);
    }

    fn search(
        &mut self,
        problem: &P,
        starts: impl IntoIterator<Item = P::State>,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<Option<Path<P::State, P::Move>>> {
        let Self { ahead, behind } = self;
        let starts = hopeful_starts(problem, starts);
        if let Some(goal) =
            ahead.seed(problem, starts, &mut |state| problem.is_goal(state), budget)?
        {
            return ahead.path(problem, goal).map(Some);
        }
        if ahead.layer().is_empty() {
            return Ok(None);
        }
        behind.seed(problem, problem.goals().into_iter().map(Ok), &mut |_| false, budget)?;
        let (front, back) = loop {
            let is_ahead = ahead.layer().end < behind.layer().end;
            let progress = match is_ahead {
                true => ahead.advance(
                    problem,
                    u64::MAX,
                    &mut |state| has_seen(behind, state),
                    budget,
                )?,
                false => behind.advance(
                    problem,
                    u64::MAX,
                    &mut |state| has_seen(ahead, state),
                    budget,
                )?,
            };
            match progress {
                Progress::Partway => budget.notify(watch),
                Progress::Layer => watch(&budget.stats),
                Progress::Exhausted => return Ok(None),
                Progress::Goal(id) if is_ahead => {
                    break (id, twin(behind, ahead.states().get(id))?);
                }
                Progress::Goal(id) => break (twin(ahead, behind.states().get(id))?, id),
            }
        };
        let mut path = ahead.path(problem, front)?;
        for state in behind.ancestors(problem, back)?.iter().rev() {
            step_to(problem, &ahead.team.0, &mut path, state, |_, _, _| ())?;
        }
        Ok(Some(path))
    }
}

#[inline]
fn has_seen<P: Backward, V: VisitedSet<P::State>, D: Direction<P>>(
    side: &Side<P, V, D>,
    state: &P::State,
) -> bool {
    let set = &side.team.0;
    set.token(state).is_ok_and(|token| {
        set.find(token, state, crate::visited::Stored::all(side.states())).is_some()
    })
}

/// The number on this side of the state where the sides met. It lies in the newest layer, since
/// they would otherwise have met a move earlier; so the first meeting is on a shortest path.
fn twin<P: Backward, V: VisitedSet<P::State>, D: Direction<P>>(
    side: &Side<P, V, D>,
    meeting: Option<&P::State>,
) -> Result<u64> {
    let is_twin =
        |&id: &u64| side.states().get(id).zip(meeting).is_some_and(|(a, b)| side.team.0.same(a, b));
    side.layer().find(is_twin).ok_or_else(Error::unrepeatable)
}
