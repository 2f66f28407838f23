//! Choosing a beam's next layer from the children of the last.

use core::cell::Cell;
use core::ops::Range;

use super::{BeamSearch, BeamThreading, Pass, Ranking};
use crate::control::{Budget, Error, Path, Result, Stop};
use crate::problem::SearchProblem;
use crate::visited::{LOOKAHEAD, VisitedSet, dense_bound, may_merge, mixed_token};

impl<P: SearchProblem<Move: Clone>, R: Ranking<P>, V: VisitedSet<P::State>, T: BeamThreading<P, R>>
    BeamSearch<P, R, V, T>
{
    /// Makes the best distinct children the new layer.
    pub(super) fn select(&mut self, problem: &P, ranking: &R, budget: &mut Budget) -> Result<()> {
        let heap = self.children.heap_bytes;
        let heap_bytes = |state: &_| heap.of(problem, state);
        let best_rank = self.rank_children(ranking, budget)?;
        let planned = self.best.as_ref().map(|best| best.len() as u64).or(ranking.turns());
        let layers_left =
            planned.map(|layers| layers.saturating_sub(self.pass.depth).max(layers / 16));
        let width = self.width.of_layer(layers_left, budget).min(self.ranks.len());
        self.tree.begin_layer(&self.set, width, R::IS_BOUND, budget)?;
        let (mut tried, mut round) = (0, width);
        // Duplicates leave gaps, which ever larger rounds of the next best fill.
        while self.tree.layer().len() < width && tried < self.ranks.len() {
            let order = |a: &(R::Value, u32), b: &(R::Value, u32)| Self::order(a.0, b.0);
            let rest = &mut self.ranks[tried..];
            let len = round.min(rest.len());
            if len < rest.len() {
                rest.select_nth_unstable_by(len, order);
            }
            if tried > 0 {
                rest[..len].sort_unstable_by(order);
            }
            let missing = width - self.tree.layer().len();
            tried += self.insert(problem, ranking, tried..tried + len, width, budget)?;
            round =
                if len == missing { 2 * (width - self.tree.layer().len()) + 8 } else { 2 * round };
        }
        let best_left =
            self.ranks[tried..].iter().map(|child| Some(child.0)).fold(None, Self::better);
        if self.has_new(ranking, tried)? {
            self.drop_for(Stop::Width, best_left);
        } else if let Some(rank) = best_left.filter(|_| has_key(&self.set)) {
            Self::note_merge(&mut self.pass, rank);
        }
        budget.release(
            self.children.open.drain(..).flatten().map(|node| heap_bytes(&node.state)).sum(),
        );
        let kept = self.tree.layer().len() as u64;
        self.pass.best_waiting = best_rank.filter(|_| kept > 0);
        if kept > 0 && budget.reach_depth(self.pass.depth).is_err() {
            self.drop_for(Stop::Depth, best_rank);
            self.tree.clear(heap_bytes, budget);
            return Ok(());
        }
        budget.accept(kept)?;
        self.tree.cut(self.width.nominal(), heap_bytes, budget)
    }

    /// Lists the children that could lead to a better path, and returns the best of their ranks.
    fn rank_children(&mut self, ranking: &R, budget: &mut Budget) -> Result<Option<R::Value>> {
        let Self { ranks, children, pass, .. } = self;
        let to_beat = self.best.as_ref().filter(|_| R::IS_BOUND).map(Path::cost);
        let mut best_rank = None;
        ranks.clear();
        u32::try_from(children.open.len()).map_err(|_| Error::too_many_states())?;
        budget.reserve(ranks, children.open.len())?;
        for (place, node) in (0..).zip(children.open.iter().flatten()) {
            let (rank, estimate) = (ranking.rank(&node.memo), ranking.estimate(&node.memo));
            if self.limit.is_some_and(|limit| R::is_better(limit, rank)) {
                pass.cut.get_or_insert(Stop::Cost);
            } else if to_beat.is_none_or(|cost| R::is_better(rank, cost)) {
                ranks.push((rank, place));
                best_rank = Self::better(best_rank, Some(rank));
                if pass.nearest.is_none_or(|(least, _)| estimate < least) {
                    pass.nearest = Some((estimate, pass.depth));
                }
            }
        }
        Ok(best_rank)
    }

    /// Offers the tree the children at these places of `ranks` until its layer is full, and returns how
    /// many that took.
    fn insert(
        &mut self,
        problem: &P,
        ranking: &R,
        places: Range<usize>,
        width: usize,
        budget: &mut Budget,
    ) -> Result<usize> {
        let Self { set, tree, children, ranks, pass, .. } = self;
        let worth =
            |memo: &_| if R::IS_BOUND { ranking.estimate(memo) } else { ranking.rank(memo) };
        let are_unequal = Cell::new(false);
        let is_better = |new: &_, known: &_| {
            are_unequal.set(dense_bound(set).is_some() && worth(new) != worth(known));
            R::precedes(ranking.value(new), ranking.value(known))
        };
        let (mut offered, mut hashes) = (0, [0; LOOKAHEAD]);
        for group in ranks[places].chunks(LOOKAHEAD) {
            budget.tick()?;
            for (node, own) in
                group.iter().flat_map(|child| &children.open[child.1 as usize]).zip(&mut hashes)
            {
                *own = mixed_token(set, &node.state)?;
                tree.prefetch(*own);
            }
            for (child, &hash) in group.iter().zip(&hashes) {
                if tree.layer().len() == width {
                    return Ok(offered);
                }
                let loser = children.open[child.1 as usize]
                    .take()
                    .and_then(|node| tree.insert(set, hash, node, is_better));
                if let Some(loser) = loser {
                    budget.release(children.heap_bytes.of(problem, &loser.state));
                    if are_unequal.take() || has_key(set) {
                        Self::note_merge(pass, ranking.rank(&loser.memo));
                    }
                }
                offered += 1;
            }
        }
        Ok(offered)
    }

    /// Notes that a state of this rank has given way to one that may differ from it.
    #[inline(always)]
    fn note_merge(pass: &mut Pass<R::Value>, rank: R::Value) {
        (pass.has_merged, pass.best_dropped) = (true, Self::better(pass.best_dropped, Some(rank)));
    }

    /// Whether any child in `ranks` from `first` on is more than a duplicate.
    fn has_new(&self, ranking: &R, first: usize) -> Result<bool> {
        for node in
            self.ranks[first..].iter().flat_map(|child| &self.children.open[child.1 as usize])
        {
            let (_, known) =
                self.tree.find(&self.set, mixed_token(&self.set, &node.state)?, &node.state);
            if known.is_none_or(|id| {
                R::precedes(ranking.value(&node.memo), ranking.value(&self.tree.nodes()[id].memo))
            }) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether the set merges states by a key of the user's choice. An index must tell apart all states that are not symmetric.
#[inline(always)]
fn has_key<S>(set: &impl VisitedSet<S>) -> bool {
    may_merge(set) && dense_bound(set).is_none()
}
