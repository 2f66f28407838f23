//! The aim of branch and bound: the best score so far, and the path to it.

use alloc::format;
use alloc::vec::Vec;

use super::{Aim, PathStack, Visit};
use crate::control::{Budget, Error, Path, Result, Stop};
use crate::heuristic::Heuristic;
use crate::memory::{IdMap, SegmentedVec, try_push, try_to_vec};
use crate::problem::{Cost, checked_score};

/// Which scores are the better ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sense {
    Maximize,
    Minimize,
}

/// What branch and bound knows of a state.
#[derive(Clone, Copy)]
pub(crate) struct Rating<K> {
    pub score: K,
    /// No state that counts, among those that this one leads to, has a better score.
    pub bound: K,
    /// Whether the state may be the answer.
    pub counts: bool,
}

/// A function that rates states, as a heuristic, so that the engine keeps each rating with its state.
pub(crate) struct Rater<F>(pub F);

impl<S, M, K: Copy, F: Fn(&S) -> Rating<K>> Heuristic<S, M, u32> for Rater<F> {
    type Memo = Rating<K>;

    #[inline(always)]
    fn evaluate(&self, state: &S) -> Rating<K> {
        self.0(state)
    }

    #[inline(always)]
    fn estimate(&self, _: &Rating<K>) -> u32 {
        0
    }
}

/// The best state so far, and what is needed to tell whether another could be better.
pub(crate) struct Incumbent<S, M, K> {
    sense: Sense,
    best: Option<K>,
    /// The path to the best state.
    states: Vec<S>,
    moves: Vec<M>,
    /// How many of these states are still on the search's path. A better state copies only the rest, so a
    /// score that rises with every move does not take quadratic time.
    shared: usize,
    /// The best score that the states beyond the depth limit could have.
    best_cut: Option<K>,
    /// Only a set that merges different states needs their scores.
    scores: Option<SlotScores<K>>,
}

/// A score for each slot of a set.
struct SlotScores<K> {
    /// Where in `values` each slot's score is.
    places: IdMap,
    values: SegmentedVec<K>,
}

impl<K> SlotScores<K> {
    #[inline(always)]
    fn get(&self, slot: u64) -> Option<&K> {
        self.values.get(self.places.get(slot)?.into())
    }

    #[inline(always)]
    fn set(&mut self, slot: u64, score: K, budget: &mut Budget) -> Result<()> {
        if let Some(place) = self.places.get(slot) {
            self.values[u64::from(place)] = score;
            return Ok(());
        }
        let count = u32::try_from(self.values.end() + 1).map_err(|_| Error::too_many_states())?;
        self.places.set(slot, count - 1, budget)?;
        self.values.push(score, budget)
    }
}

impl<S: Clone, M, K: Cost> Incumbent<S, M, K> {
    pub fn new(sense: Sense, set_merges: bool) -> Self {
        let scores = set_merges
            .then(|| SlotScores { places: IdMap::default(), values: SegmentedVec::new() });
        let (states, moves) = (Vec::new(), Vec::new());
        Self { sense, best: None, states, moves, shared: 0, best_cut: None, scores }
    }

    #[inline(always)]
    fn is_better(&self, a: K, b: K) -> bool {
        if self.sense == Sense::Maximize { a > b } else { a < b }
    }

    /// Whether `a` is better by more than rounding. A cycle must gain that much, or the search would go round it for ever.
    #[inline(always)]
    fn is_clearly_better(&self, a: K, b: K) -> bool {
        if self.sense == Sense::Maximize { b.is_below(a) } else { a.is_below(b) }
    }

    #[inline(always)]
    fn improves(&self, score: K) -> bool {
        self.best.is_none_or(|best| self.is_better(score, best))
    }

    fn better(&self, a: Option<K>, b: K) -> K {
        a.filter(|&a| !self.is_better(b, a)).unwrap_or(b)
    }

    /// The best score that a state, or one that it leads to, could have.
    #[inline(always)]
    fn promise(&self, rating: &Rating<K>) -> K {
        self.better(rating.counts.then_some(rating.score), rating.bound)
    }

    /// The best score that any state could have, given those that have yet to be visited.
    pub fn bound(&self, unvisited: impl Iterator<Item = Rating<K>>) -> Result<Option<K>> {
        let mut bound = self.best_cut.map(|cut| self.better(self.best, cut)).or(self.best);
        for rating in unvisited {
            self.check(&rating, None)?;
            bound = Some(self.better(bound, self.promise(&rating)));
        }
        Ok(bound)
    }

    /// The path to the best state, with its score as the cost.
    pub fn take_path(&mut self) -> Option<Path<S, M, K>> {
        let (states, moves) = (core::mem::take(&mut self.states), core::mem::take(&mut self.moves));
        self.best.take().map(|score| Path::from_parts(states, moves, score))
    }

    /// A copy of that path.
    pub fn path(&self) -> Result<Option<Path<S, M, K>>>
    where
        M: Clone,
    {
        let Some(score) = self.best else { return Ok(None) };
        Ok(Some(Path::from_parts(try_to_vec(&self.states)?, try_to_vec(&self.moves)?, score)))
    }

    /// Makes the end of `path` the best state. The moves are taken out of the path.
    #[cold]
    fn record(&mut self, path: &mut PathStack<S, M>, depth: usize, score: K) -> Result<()> {
        self.best = None;
        self.states.truncate(self.shared);
        self.moves.truncate(self.shared.saturating_sub(1));
        for at in self.shared..=depth {
            try_push(&mut self.states, path.at(at).0.clone())?;
            path.take_step(at).map_or(Ok(()), |step| try_push(&mut self.moves, step))?;
        }
        (self.best, self.shared) = (Some(score), depth + 1);
        Ok(())
    }

    /// For a score that is better than its parent's bound allows: fails unless rounding explains the difference.
    #[cold]
    fn check_rounding(&self, score: K, parent: Rating<K>) -> Result<()> {
        let (low, high, side) = match self.sense {
            Sense::Maximize => (parent.bound, score, "above"),
            Sense::Minimize => (score, parent.bound, "below"),
        };
        // If large terms cancel, the error of their sum is large beside the sum. So the two are also compared with
        // the parent's score added, which is about as large as those terms. A huge score would then hide any
        // difference, so that comparison excuses only one below 1.
        let is_near = low.checked_add(K::from_moves(1)).is_some_and(|beyond| high < beyond);
        let shifted = parent.score.checked_add(low).zip(parent.score.checked_add(high));
        if !low.is_below(high) || is_near && shifted.is_some_and(|(low, high)| !low.is_below(high))
        {
            return Ok(());
        }
        Err(Error::invalid_problem(format!(
            "a state has the score {score:?}, {side} the bound {:?} of the state before it; a bound must hold \
             for every state that can be reached",
            parent.bound
        )))
    }
}

impl<S: Clone, M, K: Cost> Aim<S, M, Rating<K>> for Incumbent<S, M, K> {
    const HAS_SCORES: bool = true;

    #[inline(always)]
    fn visit(
        &mut self,
        (path, depth): (&mut PathStack<S, M>, usize),
        rating: &Rating<K>,
        _: impl FnOnce(&S) -> bool,
        budget: &Budget,
    ) -> Result<Visit> {
        self.shared = self.shared.min(depth);
        if rating.counts && self.improves(rating.score) {
            if budget.states_left() == 0 {
                return Err(Stop::States.into());
            }
            self.record(path, depth, rating.score)?;
        }
        Ok(if self.improves(rating.bound) { Visit::Expand } else { Visit::Prune })
    }

    #[inline(always)]
    fn check(&self, rating: &Rating<K>, parent: Option<&Rating<K>>) -> Result<()> {
        checked_score(rating.score, "a score")?;
        checked_score(rating.bound, "a bound")?;
        match parent {
            Some(parent) if rating.counts && self.is_better(rating.score, parent.bound) => {
                self.check_rounding(rating.score, *parent)
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn wants(&self, rating: &Rating<K>) -> bool {
        self.improves(rating.bound) || rating.counts && self.improves(rating.score)
    }

    #[inline(always)]
    fn note_cut(&mut self, rating: &Rating<K>) {
        self.best_cut = Some(self.better(self.best_cut, self.promise(rating)));
    }

    #[inline(always)]
    fn beats(&self, rating: &Rating<K>, earlier: impl FnOnce() -> Rating<K>) -> bool {
        self.scores.is_some() && self.is_clearly_better(rating.score, earlier().score)
    }

    #[inline(always)]
    fn beats_slot(&self, rating: &Rating<K>, slot: u64, is_on_path: impl FnOnce() -> bool) -> bool {
        let seen = self.scores.as_ref().and_then(|all| all.get(slot));
        seen.is_some_and(|&seen| {
            self.is_better(rating.score, seen)
                && (self.is_clearly_better(rating.score, seen) || !is_on_path())
        })
    }

    #[inline(always)]
    fn note_slot(&mut self, rating: &Rating<K>, slot: u64, budget: &mut Budget) -> Result<()> {
        self.scores.as_mut().map_or(Ok(()), |scores| scores.set(slot, rating.score, budget))
    }
}
