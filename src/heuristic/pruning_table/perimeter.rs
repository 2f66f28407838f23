//! The states nearest to the goals, kept whole.

use alloc::vec::Vec;
use core::ops::Range;

use crate::control::{Budget, ErrorKind, Limits, Result, Stop};
use crate::engine::breadth_first::BreadthFirst;
use crate::engine::driver::{Progress, STEP};
use crate::engine::nodes::{IdLookup, Lookup, Node};
use crate::problem::{Backward, FnProblem, Forwards, checked_goals, unlisted_goal};
use crate::visited::VisitedSet;

/// A breadth-first search from the goals, which grows a layer at a time.
///
/// A filter cannot tell which states are duplicates, since a state that it wrongly claimed would be lost
/// with all behind it. So the filters are filled depth first from the last layer here, which has
/// removed the duplicates and the symmetric states of the first moves.
pub(super) struct Perimeter<S, V> {
    search: BreadthFirst<S, (), IdLookup<S, V>, true>,
    /// The number after the last state of each complete layer. Later states belong to the next.
    ends: Vec<u64>,
}

impl<S: Clone, V: VisitedSet<S>> Perimeter<S, V> {
    /// Its states are measured as under a limit of `bytes`.
    pub fn new(set: V, bytes: u64) -> Self {
        let lookup = IdLookup::new(set, &Budget::new(&Limits::new().memory(bytes)));
        Self { search: BreadthFirst::new(lookup), ends: Vec::new() }
    }

    pub fn nodes(&self) -> &[Node<S, ()>] {
        &self.search.map.nodes
    }

    pub fn layers(&self) -> u64 {
        self.ends.len() as u64
    }

    pub fn last_layer(&self) -> Range<u64> {
        match self.ends[..] {
            [] => 0..0,
            [end] => 0..end,
            [.., start, end] => start..end,
        }
    }

    /// Whether it holds every state that reaches a goal.
    pub fn is_complete(&self) -> bool {
        self.layers() > 0 && self.last_layer().is_empty()
    }

    /// A lower bound on the moves from `state` to a goal, or `None` if it reaches none.
    pub fn distance(&self, state: &S) -> Option<u64> {
        match self.search.map.find(state) {
            Some(id) => Some(self.ends.partition_point(|&end| end <= id as u64) as u64),
            None if !self.search.map.is_intact() => Some(0),
            None => (!self.is_complete()).then_some(self.layers()),
        }
    }

    /// Adds a layer, or returns `false` if `budget` would come to hold over twice `bytes`. After an error, the
    /// next call goes on with the same layer.
    pub fn grow<P: Backward<State = S>>(
        &mut self,
        problem: &P,
        bytes: u64,
        budget: &mut Budget,
    ) -> Result<bool> {
        let limits = Limits { depth: None, states: None, ..budget.remaining() }.memory(2 * bytes);
        let (mut own, mut expanded) = (Budget::new(&limits), self.search.expanded());
        let added = own
            .charge(budget.held())
            .and_then(|()| self.add_layer(problem, &mut expanded, &mut own));
        budget.release(budget.held());
        budget.charge(own.held())?;
        budget.stats.generated += own.stats.generated;
        match added.or_else(|error| self.search.rewind(expanded).and(Err(error))) {
            Err(error) if error.kind() == ErrorKind::Stopped(Stop::Memory) => Ok(false),
            added => added.map(|()| true),
        }
    }

    /// `expanded` keeps the count of the states whose predecessors are all in.
    fn add_layer<P: Backward<State = S>>(
        &mut self,
        problem: &P,
        expanded: &mut usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { search, ends } = self;
        // A table is no limit, so states that cannot be measured count as owning nothing.
        let heap_bytes = search.map.lookup.heap_bytes();
        let reversed = FnProblem::new(
            |state, go| problem.predecessors(state, |previous| go((), previous)),
            |_| false,
        )
        .with_heap_bytes(|state| heap_bytes.of(problem, state));
        search.map.recover()?;
        budget.reserve(ends, 1)?;
        if ends.is_empty() {
            search.seed(&reversed, checked_goals(problem), |_| false, budget)?;
        } else {
            while let Progress::Partway =
                search.step::<_, Forwards>(&reversed, |_| false, STEP, budget)?
            {
                *expanded = search.expanded();
            }
            let found = &search.map.nodes[ends[ends.len() - 1] as usize..];
            if found.iter().any(|node| problem.is_goal(&node.state)) {
                return Err(unlisted_goal());
            }
        }
        ends.push(search.map.nodes.len() as u64);
        Ok(())
    }
}
