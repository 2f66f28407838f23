//! The questions that a state graph answers.

use alloc::vec::Vec;

use super::edges::Predecessors;
use crate::builder::debug;
use crate::control::{Error, Path, Result, Stats};
use crate::engine::replay::descend;
use crate::explore::depths::Depths;
use crate::memory::try_push;
use crate::problem::SearchProblem;
use crate::visited::{Hashed, StateRegistry, Strategy};

/// How a [`SolvedGraph`] stores its states: [`ByStrategy`] or [`ByLayout`](crate::bounds::ByLayout).
pub trait Numbering<S> {
    #[doc(hidden)]
    fn number(&self, state: &S) -> Option<u64>;

    #[doc(hidden)]
    fn state(&self, number: u64) -> S;
}

/// The states of a graph with no layout, under the strategy `V`.
pub struct ByStrategy<P: SearchProblem, V: Strategy<P> = Hashed>(
    pub(super) StateRegistry<P::State, V::Set>,
);

debug!(ByStrategy<P, V> {} where P: SearchProblem, V: Strategy<P>);

impl<P: SearchProblem, V: Strategy<P>> Numbering<P::State> for ByStrategy<P, V> {
    fn number(&self, state: &P::State) -> Option<u64> {
        self.0.find(state)
    }

    fn state(&self, number: u64) -> P::State {
        self.0.states()[number].clone()
    }
}

/// What a graph knows of its states by their numbers alone.
pub(crate) struct Analysis {
    /// How many of the states are starts, and how many there are.
    pub(super) starts: u32,
    pub(super) len: u32,
    pub(super) predecessors: Predecessors,
    pub(super) depths: Depths,
    pub(super) counts: Vec<u64>,
    pub(super) stats: Stats,
}

/// All states that some starts reach, the moves between them, and each state's distance to a goal. It is made by
/// [`StateGraph`](crate::StateGraph).
///
/// The states are numbered from 0 in the order of a breadth-first search, so the starts come first. Of states that count
/// as one, under a key or in `unordered` items, the graph lists one and answers for all.
///
/// # How a question fails
///
/// A state that the starts do not reach, or that `check_start` rejects, is [`InvalidInput`](crate::ErrorKind::InvalidInput):
/// the graph knows nothing of it. A problem whose moves have changed is [`InvalidProblem`](crate::ErrorKind::InvalidProblem).
pub struct SolvedGraph<P: SearchProblem, N = ByStrategy<P>> {
    pub(crate) problem: P,
    pub(crate) states: N,
    pub(crate) analysis: Analysis,
}

debug!(SolvedGraph<P, N> {} where P: SearchProblem);

impl<P: SearchProblem, N: Numbering<P::State>> SolvedGraph<P, N> {
    /// The fewest moves from `state` to a goal, or `None` if it is a dead end.
    ///
    /// # Errors
    ///
    /// If the state is [not in the graph](Self#how-a-question-fails).
    pub fn distance(&self, state: &P::State) -> Result<Option<u64>> {
        Ok(self.analysis.depths.get(self.number(state)?.into()))
    }

    /// The hint: the first move of [`path`](Self::path), or `None` if `state` is a goal or a dead end.
    ///
    /// # Errors
    ///
    /// If the state is [not in the graph](Self#how-a-question-fails).
    pub fn best_move(&self, state: &P::State) -> Result<Option<P::Move>> {
        let closer = self.distance(state)?.and_then(|distance| distance.checked_sub(1));
        closer.map(|distance| Ok(self.first_move_to(distance, state)?.0)).transpose()
    }

    /// A shortest path from `state` to a goal, or `None` if it is a dead end. It is the one that [`Bfs`](crate::Bfs) finds.
    ///
    /// # Errors
    ///
    /// If the state is [not in the graph](Self#how-a-question-fails).
    pub fn path(&self, state: &P::State) -> Result<Option<Path<P::State, P::Move>>> {
        let descent = |distance| {
            descend(&self.problem, (state, distance), |left, state| self.first_move_to(left, state))
        };
        self.distance(state)?.map(descent).transpose()
    }

    /// How many shortest solutions `state` has: 1 for a goal, and 0 for a dead end. Two moves between the same states
    /// make two solutions. It goes over the states on those solutions once.
    ///
    /// # Errors
    ///
    /// If the state is [not in the graph](Self#how-a-question-fails), and [`Overflow`](crate::ErrorKind::Overflow)
    /// if the count does not fit.
    pub fn count_solutions(&self, state: &P::State) -> Result<u128> {
        let start = u64::from(self.number(state)?);
        let Some(distance) = self.analysis.depths.get(start) else { return Ok(0) };
        // The states that are equally far along some shortest solution, each with the number of ways to it.
        let mut layer = alloc::vec![(start, 1u128)];
        for left in (0..distance).rev() {
            let (mut arrivals, mut pushed) = (Vec::new(), Ok(()));
            for (number, ways) in layer.drain(..) {
                self.moves_to(left, &self.states.state(number), |_, _, next| {
                    pushed = pushed.clone().and_then(|()| try_push(&mut arrivals, (next, ways)));
                });
            }
            pushed?;
            arrivals.sort_unstable();
            for same in arrivals.chunk_by(|a, b| a.0 == b.0) {
                try_push(&mut layer, (same[0].0, total_ways(same)?))?;
            }
        }
        if layer.is_empty() { Err(Error::unrepeatable()) } else { total_ways(&layer) }
    }

    /// The states from which no goal can be reached.
    pub fn dead_ends(&self) -> impl Iterator<Item = P::State> {
        self.states_at(None)
    }

    /// Of all states, starts or not, those that can be solved and need the most moves. There are none if no goal was reached.
    pub fn hardest(&self) -> impl Iterator<Item = P::State> {
        self.states_at(Some((self.counts().len() as u64).saturating_sub(1)))
    }

    /// The number of states at distance 0, 1, 2 and so on. All other states are dead ends.
    pub fn counts(&self) -> &[u64] {
        &self.analysis.counts
    }

    /// All states, in the order of their numbers.
    pub fn states(&self) -> impl ExactSizeIterator<Item = P::State> {
        (0..self.analysis.len).map(|number| self.states.state(number.into()))
    }

    /// Each move, as the numbers of the state before it and the state after it. They are in the order of the latter.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        let edges_to = |to| self.analysis.predecessors.of(to).iter().map(move |&from| (from, to));
        (0..self.analysis.len).flat_map(edges_to)
    }

    /// The number of `state`.
    ///
    /// # Errors
    ///
    /// If the state is [not in the graph](Self#how-a-question-fails).
    pub fn number(&self, state: &P::State) -> Result<u32> {
        self.problem.check_start(state)?;
        self.states.number(state).map(|number| number as u32).ok_or_else(|| {
            Error::invalid_input(
                "this state is not in the graph: no start reaches it without passing a goal; add it to the starts",
            )
        })
    }

    /// The state with this number, if there is one.
    pub fn state(&self, number: u32) -> Option<P::State> {
        (number < self.analysis.len).then(|| self.states.state(number.into()))
    }

    /// The problem that the graph was built for.
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The work of building it. `stored` is the number of states, and `generated` that of the moves.
    pub fn stats(&self) -> Stats {
        self.analysis.stats
    }

    /// The number of states at 0, 1, 2 and more moves from the starts.
    pub(crate) fn layers(&self) -> impl Iterator<Item = u64> {
        let Analysis { starts, len, ref predecessors, .. } = self.analysis;
        // The first predecessor of a state is the one that found it.
        let next_layer = move |layer: &core::ops::Range<u32>| {
            let end = (layer.end..len).find(|&number| predecessors.of(number)[0] >= layer.end);
            Some(layer.end..end.unwrap_or(len))
        };
        let sizes =
            core::iter::successors(Some(0..starts), next_layer).map(|layer| layer.len() as u64);
        sizes.take_while(|&size| size > 0)
    }

    fn states_at(&self, distance: Option<u64>) -> impl Iterator<Item = P::State> {
        (0..self.analysis.len.into())
            .filter(move |&number| self.analysis.depths.get(number) == distance)
            .map(|number| self.states.state(number))
    }

    /// Calls `emit` with each move from `state` to a state at `distance`, with that state and its number.
    fn moves_to(
        &self,
        distance: u64,
        state: &P::State,
        mut emit: impl FnMut(P::Move, P::State, u64),
    ) {
        self.problem.successors(state, |step, next| {
            if let Some(number) = self.states.number(&next)
                && self.analysis.depths.get(number) == Some(distance)
            {
                emit(step, next, number);
            }
        });
    }

    fn first_move_to(&self, distance: u64, state: &P::State) -> Result<(P::Move, P::State)> {
        let mut first = None;
        self.moves_to(distance, state, |step, next, _| _ = first.get_or_insert((step, next)));
        first.ok_or_else(Error::unrepeatable)
    }
}

fn total_ways(states: &[(u64, u128)]) -> Result<u128> {
    let sum = states.iter().try_fold(0u128, |sum, &(_, ways)| sum.checked_add(ways));
    sum.ok_or_else(Error::too_many_paths)
}
