//! The beam engine: a search by layers that keeps only the best states of each.
//!
//! [`BeamSearch`] is the loop. A [`Ranking`] says which states are the best, and the [`Width`] how many
//! are kept. The successors of a layer wait as [`Children`], and those that are kept join the
//! [`BeamTree`]. Only those are hashed, which is where it gains on a plain loop.

#![allow(missing_debug_implementations, reason = "public only as parts of a sealed trait")]

mod children;
mod ranking;
mod select;
mod tree;
mod width;

use alloc::vec::Vec;
use core::cmp::Ordering;

pub use children::BeamThreading;
use children::{Children, Parents};
pub use ranking::{ByCost, ByScore, Ranking};
use tree::{BeamTree, NO_PARENT, Node};
use width::Width;

use super::driver::{End, Progress, accept_start};
use crate::control::{Budget, Error, Listener, Path, Report, Result, Stop};
use crate::problem::{HeapBytes, SearchProblem};
use crate::visited::{Strategy, VisitedSet};

/// The most expansions in a step, so that the driver gets its turn.
const STEP: u64 = 1 << 14;

/// A beam search in progress. Unless its width is fixed, it is complete anytime beam search (Zhang, 1998).
///
/// ```text
/// repeat, wider each time:                                       end_pass
///     layer = starts
///     while layer is not empty:                                  step, called by the driver
///         children = the successors of layer                     BeamThreading::expand
///         note the best of those at which a path ends            take_end
///         layer = the best distinct others, up to the width      select
/// ```
pub(crate) struct BeamSearch<P: SearchProblem, R: Ranking<P>, V, T: BeamThreading<P, R>> {
    /// It only hashes and compares states.
    set: V,
    workers: T::Workers,
    width: Width,
    limit: Option<R::Value>,
    starts: Vec<P::State>,
    tree: BeamTree<P::State, P::Move, R::Memo>,
    children: Children<P, R>,
    /// The rank and the place of each child that may be kept.
    ranks: Vec<(R::Value, u32)>,
    pass: Pass<R::Value>,
    best: Option<Path<P::State, P::Move, R::Value>>,
    /// The tightest of the bounds of the passes that have ended.
    bound: Option<R::Value>,
}

/// What is known of one pass from the starts.
struct Pass<V> {
    /// Of the children.
    depth: u64,
    next_parent: usize,
    /// The best rank in the newest layer, and among the states left out for the width, the depth or their key.
    best_waiting: Option<V>,
    best_dropped: Option<V>,
    /// The first limit that has left a state out; the width outranks the others.
    cut: Option<Stop>,
    /// Whether a state has given way to one that may differ from it. No width would have kept both.
    has_merged: bool,
    /// The least estimate so far, and the depth at which it was met.
    nearest: Option<(V, u64)>,
}

impl<V> Pass<V> {
    fn new() -> Self {
        Self {
            depth: 0,
            next_parent: 0,
            best_waiting: None,
            best_dropped: None,
            cut: None,
            has_merged: false,
            nearest: None,
        }
    }
}

impl<P: SearchProblem<Move: Clone>, R: Ranking<P>, V: VisitedSet<P::State>, T: BeamThreading<P, R>>
    BeamSearch<P, R, V, T>
{
    pub fn new(
        ranking: &R,
        set: V,
        threads: &T,
        width: Option<usize>,
        budget: &Budget,
    ) -> Result<Self> {
        if width == Some(0) {
            return Err(Error::invalid_input("the width of a beam must be 1 or more"));
        }
        Ok(Self {
            children: Children::new(HeapBytes::new(&set, budget)),
            set,
            workers: threads.workers()?,
            width: Width::new(width),
            limit: ranking.limit()?,
            starts: Vec::new(),
            tree: BeamTree::new(),
            ranks: Vec::new(),
            pass: Pass::new(),
            best: None,
            bound: None,
        })
    }

    pub fn seed(
        &mut self,
        problem: &P,
        ranking: &R,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> End {
        for start in starts {
            let start = accept_start(problem, &self.set, start, budget)?;
            budget.charge(self.children.heap_bytes.of(problem, &start))?;
            budget.push(&mut self.starts, start)?;
        }
        self.begin_pass(problem, ranking, budget).map(|()| None)
    }

    fn begin_pass(&mut self, problem: &P, ranking: &R, budget: &mut Budget) -> Result<()> {
        self.tree.clear(|state| self.children.heap_bytes.of(problem, state), budget);
        self.pass = Pass::new();
        for start in &self.starts {
            budget.tick()?;
            let Some(memo) = ranking.start(problem, start)? else { continue };
            self.pass.best_waiting =
                Self::better(self.pass.best_waiting, Some(ranking.rank(&memo)));
            let node = Node { state: start.clone(), step: None, parent: NO_PARENT, memo };
            self.children.add(problem, ranking, node, ranking.turns() == Some(0), budget)?;
        }
        Ok(())
    }

    /// It never gives a goal: it tells `listener` of each better path, and keeps the last for the report.
    pub fn step(
        &mut self,
        (problem, ranking, strategy): (&P, &R, &impl Strategy<P>),
        listener: &mut impl Listener<R::Answer>,
        quota: u64,
        budget: &mut Budget,
    ) -> Result<Progress> {
        let (first, end) = (self.pass.next_parent, self.tree.layer().end);
        if first < end {
            let ids = first..end.min(first + quota.min(STEP) as usize);
            let is_last_turn = ranking.turns() == Some(self.pass.depth);
            let parents = Parents { problem, ranking, nodes: self.tree.nodes(), is_last_turn };
            self.pass.next_parent = ids.end;
            T::expand(&mut self.workers, &parents, ids, &mut self.children, budget)?;
            return Ok(Progress::Partway);
        }
        let check_bounds = |starts: &[P::State], value, budget: &Budget| {
            ranking.check_bounds(
                (problem, |problem: &P| strategy.new_set(problem)),
                starts,
                value,
                budget,
            )
        };
        if let (None, Some(end)) = (&self.best, &self.children.best_end) {
            check_bounds(&self.starts, ranking.value(&end.memo), budget)?;
        }
        self.take_end(ranking, listener, budget)?;
        self.select(problem, ranking, budget)?;
        let is_stalled = R::IS_BOUND
            && !self.width.is_fixed()
            && self.best.is_none()
            && self.pass.cut == Some(Stop::Width)
            && self
                .pass
                .nearest
                .is_some_and(|(_, depth)| self.pass.depth - depth > self.width.patience());
        if self.tree.layer().is_empty() || is_stalled {
            if let (None, Some(Stop::Cost), Some(limit)) = (&self.best, self.pass.cut, self.limit) {
                check_bounds(&self.starts, limit, budget)?;
            }
            return self.end_pass(problem, ranking, budget);
        }
        (self.pass.depth, self.pass.next_parent) = (self.pass.depth + 1, self.tree.layer().start);
        Ok(Progress::Milestone)
    }

    fn take_end(
        &mut self,
        ranking: &R,
        listener: &mut impl Listener<R::Answer>,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some(end) = self.children.best_end.take() else { return Ok(()) };
        let value = ranking.value(&end.memo);
        if self.best.as_ref().is_some_and(|best| !R::is_better(value, best.cost())) {
            return Ok(());
        }
        if self.limit.is_some_and(|limit| R::is_better(limit, value)) {
            self.pass.cut.get_or_insert(Stop::Cost);
        } else if budget.reach_depth(self.pass.depth).is_err() {
            self.drop_for(Stop::Depth, Some(value));
        } else {
            let path = self.tree.path(&end, value)?;
            self.bound = self.tightest_bound();
            listener.tell(|| Ok(R::answer(path.try_clone()?, self.bound)))?;
            self.best = Some(path);
        }
        Ok(())
    }

    fn drop_for(&mut self, stop: Stop, rank: Option<R::Value>) {
        self.pass.best_dropped = Self::better(self.pass.best_dropped, rank);
        self.pass.cut = self.pass.cut.filter(|&cut| cut == Stop::Width).or(Some(stop));
    }

    fn end_pass(&mut self, problem: &P, ranking: &R, budget: &mut Budget) -> Result<Progress> {
        self.bound = self.tightest_bound();
        if !R::IS_BOUND && self.best.is_none() {
            // If the lines are longer than the depth limit, so are those of a wider beam.
            budget.allowance(self.pass.depth, 1)?;
        }
        let could_improve =
            |best: &Path<_, _, _>| self.bound.is_some_and(|bound| R::is_better(bound, best.cost()));
        if self.pass.cut == Some(Stop::Width)
            && !self.width.is_fixed()
            && (!R::IS_BOUND || self.best.as_ref().is_none_or(could_improve))
        {
            self.width.widen();
            return self.begin_pass(problem, ranking, budget).map(|()| Progress::Milestone);
        }
        let cut = self.pass.cut.filter(|&cut| cut == Stop::Depth || !self.pass.has_merged);
        cut.or(self.pass.has_merged.then_some(Stop::Width))
            .map_or(Ok(Progress::Exhausted), |stop| Err(stop.into()))
    }

    /// The best rank that is left untried, by whichever pass has come closest to a proof; `None` if this
    /// pass has tried everything.
    fn tightest_bound(&self) -> Option<R::Value> {
        let own = Self::better(self.pass.best_waiting, self.pass.best_dropped)?;
        Some(self.bound.filter(|&earlier| R::is_better(own, earlier)).unwrap_or(own))
    }

    /// The best answer so far.
    pub fn answer(&self) -> Result<Option<R::Answer>> {
        // A pass that is stopped as it begins has no bound of its own yet.
        let bound = if self.pass.depth == 0 && self.bound.is_some() {
            self.bound
        } else {
            self.tightest_bound()
        };
        self.best.as_ref().map(|path| Ok(R::answer(path.try_clone()?, bound))).transpose()
    }

    pub fn report(&self, end: End, budget: &Budget) -> Result<Report<R::Answer>> {
        budget.report_best(end.err(), || self.answer())
    }

    #[inline(always)]
    fn order(a: R::Value, b: R::Value) -> Ordering {
        let ascending = if a < b {
            Ordering::Less
        } else if b < a {
            Ordering::Greater
        } else {
            Ordering::Equal
        };
        if R::IS_BOUND { ascending } else { ascending.reverse() }
    }

    #[inline(always)]
    fn better(a: Option<R::Value>, b: Option<R::Value>) -> Option<R::Value> {
        match (a, b) {
            (Some(a), Some(b)) => Some(if Self::order(b, a).is_lt() { b } else { a }),
            _ => a.or(b),
        }
    }
}
