//! The queue of a breadth-first search, and the way back from any state in it.

use core::ops::Range;

use super::batch::Batch;
use super::trail::{PARENTS, Trail};
use crate::problem::{Direction, SearchProblem};
use crate::run::store::Store;
use crate::run::{Budget, Error, Result};

/// Whether paths will be asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    Recorded,
    Unneeded,
}

/// States in the order they were found, each numbered by its place in that order.
pub struct Frontier<S, M> {
    pub states: Store<S>,
    /// The move that led to each state, kept only until the state is expanded.
    pub steps: Store<Option<M>>,
    pub trail: Option<Trail<S>>,
}

impl<S: Clone, M> Frontier<S, M> {
    pub fn new(paths: Paths) -> Self {
        let trail = (paths == Paths::Recorded).then(Trail::new);
        Self { states: Store::new(), steps: Store::new(), trail }
    }

    /// As long a start of `ids` as one batch can take, each state with the move that led to it.
    #[inline]
    pub fn parents(&self, ids: Range<u64>) -> impl ExactSizeIterator<Item = (&S, Option<&M>)> {
        let ids = ids.start..ids.end.min(ids.start + PARENTS);
        self.states.run(ids.clone()).iter().zip(self.steps.run(ids).iter().map(Option::as_ref))
    }

    /// Takes the edges of a sifted batch. `first_parent` is `None` for a batch of starts.
    #[inline]
    pub fn add_edges(
        &mut self,
        batch: &mut Batch<S, M>,
        first_parent: Option<u64>,
        budget: &mut Budget,
    ) -> Result<()> {
        if let (Some(trail), Some(first)) = (&mut self.trail, first_parent) {
            let links = batch.edges.iter().map(|edge| edge.link);
            trail.add_batch(first, batch.tokens.len(), links, budget)?;
        }
        self.steps.extend(batch.edges.drain(..).map(|edge| edge.step), budget)?;
        batch.clear(budget);
        Ok(())
    }
}

/// The neighbour that the search met in this place, asked for in the same way again.
pub fn nth_neighbour<P: SearchProblem, D: Direction<P>>(
    problem: &P,
    state: &P::State,
    last: Option<&P::Move>,
    ordinal: u32,
) -> Result<(Option<P::Move>, P::State)> {
    let (mut place, mut wanted) = (0u64, None);
    D::neighbours(problem, state, last, |step, next| {
        if place == u64::from(ordinal) {
            wanted = Some((step, next));
        }
        place += 1;
    });
    wanted.ok_or_else(Error::unrepeatable)
}
