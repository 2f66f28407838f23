//! A solution.

use alloc::vec::Vec;

use super::Result;
use crate::memory::{try_push, try_to_vec};

/// A start, and the moves and states that follow it.
///
/// Move `i` leads from state `i` to state `i + 1`. `C` is the type of the cost; in a search
/// without costs, the cost is the number of moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked<S, M, C>")
)]
pub struct Path<S, M, C = u64> {
    states: Vec<S>,
    moves: Vec<M>,
    cost: C,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Path")]
struct Unchecked<S, M, C> {
    states: Vec<S>,
    moves: Vec<M>,
    cost: C,
}

#[cfg(feature = "serde")]
impl<S, M, C> TryFrom<Unchecked<S, M, C>> for Path<S, M, C> {
    type Error = super::Error;

    fn try_from(Unchecked { states, moves, cost }: Unchecked<S, M, C>) -> Result<Self> {
        if states.len() == moves.len() + 1 {
            return Ok(Self { states, moves, cost });
        }
        Err(super::Error::invalid_input(alloc::format!(
            "a path has one more state than moves, but this has {} and {}",
            states.len(),
            moves.len()
        )))
    }
}

impl<S, M, C> Path<S, M, C> {
    /// The number of moves.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Whether there are no moves, because the start is the end.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The sum of the costs of the moves.
    pub fn cost(&self) -> C
    where
        C: Copy,
    {
        self.cost
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The states from the start to the end: one more than the moves.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The first state.
    pub fn start(&self) -> &S {
        &self.states[0]
    }

    /// The last state.
    pub fn end(&self) -> &S {
        &self.states[self.moves.len()]
    }

    /// The moves, owned.
    pub fn into_moves(self) -> Vec<M> {
        self.moves
    }

    /// The states, owned.
    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    /// The states, owned, and the cost: `let (states, cost) = path.into_pair()`.
    pub fn into_pair(self) -> (Vec<S>, C) {
        (self.states, self.cost)
    }

    /// The same path with each state transformed, such as from a packed form to a readable one.
    pub fn map_states<T>(self, transform: impl FnMut(S) -> T) -> Path<T, M, C> {
        let states = self.states.into_iter().map(transform).collect();
        Path { states, moves: self.moves, cost: self.cost }
    }

    /// The same path with each move transformed.
    pub fn map_moves<N>(self, transform: impl FnMut(M) -> N) -> Path<S, N, C> {
        let moves = self.moves.into_iter().map(transform).collect();
        Path { states: self.states, moves, cost: self.cost }
    }

    /// The same path with another cost, which may be of another type.
    pub fn with_cost<D>(self, cost: D) -> Path<S, M, D> {
        Path { states: self.states, moves: self.moves, cost }
    }

    /// A `clone` that fails where that would abort.
    pub(crate) fn try_clone(&self) -> Result<Self>
    where
        S: Clone,
        M: Clone,
        C: Copy,
    {
        let (states, moves) = (try_to_vec(&self.states)?, try_to_vec(&self.moves)?);
        Ok(Self { states, moves, cost: self.cost })
    }

    /// There must be one more state than moves.
    pub(crate) fn from_parts(states: Vec<S>, moves: Vec<M>, cost: C) -> Self {
        debug_assert_eq!(states.len(), moves.len() + 1);
        Self { states, moves, cost }
    }

    /// [`from_parts`](Self::from_parts) that are listed last first.
    pub(crate) fn from_goal_back(mut states: Vec<S>, mut moves: Vec<M>, cost: C) -> Self {
        states.reverse();
        moves.reverse();
        Self::from_parts(states, moves, cost)
    }
}

impl<S, M> Path<S, M> {
    /// A path of your own, from its start and each move with the state that it leads to. Its cost is
    /// the number of moves, until [`with_cost`](Self::with_cost) gives it another.
    ///
    /// ```
    /// let path = state_space_search::Path::from_steps(1, [("add 1", 2), ("triple", 6)]);
    /// assert_eq!(path.states(), [1, 2, 6]);
    /// assert_eq!(path.moves(), ["add 1", "triple"]);
    /// assert_eq!(path.cost(), 2);
    /// assert_eq!(path.with_cost(5.5).cost(), 5.5);
    /// ```
    pub fn from_steps(start: S, steps: impl IntoIterator<Item = (M, S)>) -> Self {
        let mut parts = (Vec::new(), alloc::vec![start]);
        parts.extend(steps);
        let (cost, (moves, states)) = (parts.0.len() as u64, parts);
        Self::from_parts(states, moves, cost)
    }

    pub(crate) fn new(start: S) -> Result<Self> {
        let mut states = Vec::new();
        try_push(&mut states, start)?;
        Ok(Self { states, moves: Vec::new(), cost: 0 })
    }

    pub(crate) fn push(&mut self, step: M, state: S) -> Result<()> {
        try_push(&mut self.states, state)?;
        try_push(&mut self.moves, step)?;
        self.cost += 1;
        Ok(())
    }
}
