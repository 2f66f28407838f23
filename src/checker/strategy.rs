//! Tests of what a strategy claims.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;

use super::Checker;
use crate::control::{Budget, Error, ErrorKind, Limits, Result, ignore};
use crate::engine::Driver;
use crate::engine::layered::{SerialExpander, Traversal};
use crate::layout::{Code, Layout, Misfit, Words, packed_bits};
use crate::problem::{Forwards, SearchProblem};
use crate::visited::{DenseStrategy, Indexer, Insertion, StateRegistry, Strategy, VisitedSet};

impl<P: SearchProblem<State: Eq + Hash + Debug>> Checker<P> {
    /// Checks that the strategy's set finds each state that it was given, and that states which it
    /// counts as one follow [the rule of symmetry](crate::visited#symmetry).
    ///
    /// # Errors
    ///
    /// The first fault found, or an error of the strategy itself.
    pub fn strategy<V: Strategy<P>>(&self, strategy: V) -> Result<()> {
        let (mut classes, mut twins) =
            (StateRegistry::new(strategy.new_set(&self.problem)?), Vec::new());
        let mut budget = Budget::new(&Limits::new());
        for state in self.table.states().iter(self.table.states().ids()) {
            let (Insertion::New(id) | Insertion::Seen(id)) =
                classes.add(state.clone(), &mut budget)?;
            let first = classes.states().get(id).filter(|first| classes.set().same(first, state));
            ensure!(
                first.is_some() && classes.find(state) == Some(id),
                "the set does not find {state:?} where it has put it"
            );
            twins.extend(
                first.filter(|&first| first != state).map(|first| (first.clone(), state.clone())),
            );
        }
        let asymmetry =
            twins.iter().find(|(a, b)| !self.are_symmetric(a, b, |a, b| classes.set().same(a, b)));
        if let Some((a, b)) = asymmetry {
            ensure!(
                false,
                "states {a:?} and {b:?} count as one, but differ in their moves or in being a goal"
            );
        }
        Ok(())
    }

    /// Checks that every state fits `layout`, and that items which it calls
    /// [`unordered`](crate::layout::unordered) follow [the rule of symmetry](crate::visited#symmetry).
    ///
    /// # Errors
    ///
    /// The first fault found, or an error of the layout itself.
    pub fn layout(&self, layout: impl Layout<P::State>) -> Result<()> {
        packed_bits(&layout)?;
        let code = |state: &_| <Words<8> as Code>::encode(&layout, state);
        for state in self.table.states().iter(self.table.states().ids()) {
            // A search expands the state that a code turns back into, in place of all that have this code.
            let stand_in = Code::decode(code(state).map_err(Misfit::in_rules)?, &layout);
            ensure!(
                stand_in == *state
                    || code(&stand_in) == code(state)
                        && self
                            .are_symmetric(state, &stand_in, |a, b| code(a).ok() == code(b).ok()),
                "the layout counts {state:?} and {stand_in:?} as one, but they differ in their moves or in being a goal"
            );
        }
        Ok(())
    }

    fn are_symmetric(
        &self,
        a: &P::State,
        b: &P::State,
        same: impl Fn(&P::State, &P::State) -> bool,
    ) -> bool {
        let covers = |some: &[P::State], all: &[P::State]| {
            all.iter().all(|a| some.iter().any(|b| same(a, b)))
        };
        let (from_a, from_b) = (self.targets(a), self.targets(b));
        self.problem.is_goal(a) == self.problem.is_goal(b)
            && covers(&from_a, &from_b)
            && covers(&from_b, &from_a)
    }

    /// Checks that the strategy's index is below its bound, that only
    /// [symmetric](crate::visited#symmetry) states share one, and that `index_all`, `unindex`,
    /// `unindex_all` and `bitmap_moves` agree with it.
    ///
    /// # Errors
    ///
    /// The first fault found, or an error of the strategy itself.
    pub fn index<V: DenseStrategy<P>>(&self, strategy: V) -> Result<()> {
        let set = strategy.new_set(&self.problem)?;
        let Some(indexer) = set.indexer() else { return Ok(()) };
        let same = |a: &_, b: &_| indexer.index(a) == indexer.index(b);
        let (mut owners, mut first_shared) = (BTreeMap::new(), None);
        for states in self.table.states().runs(self.table.states().ids(), 100) {
            let mut batched = [0; 100];
            indexer.index_all(states, &mut batched[..states.len()]);
            for (state, batched) in states.iter().zip(batched) {
                let (index, bound) = (indexer.index(state), indexer.bound());
                ensure!(
                    index < bound,
                    "state {state:?} has index {index}, which is not below the bound of {bound}"
                );
                ensure!(
                    index == batched,
                    "state {state:?} has index {index}, but index_all gives {batched}"
                );
                let owner = *owners.entry(index).or_insert(state);
                if owner != state {
                    // An index that is no symmetry should have had no collision at all.
                    let (a, b, index) = *first_shared.get_or_insert((owner, state, index));
                    ensure!(
                        self.are_symmetric(owner, state, same),
                        "states {a:?} and {b:?} share the index {index}"
                    );
                }
                if let Some(back) = indexer.unindex(index).filter(|back| back != state) {
                    ensure!(
                        same(&back, state) && self.are_symmetric(&back, state, same),
                        "state {state:?} has index {index}, but that unindexes to {back:?}"
                    );
                }
            }
        }
        check_unindex_all(indexer, &Vec::from_iter(owners.into_keys()))?;
        if indexer.bitmap_moves().is_some() { self.bitmap_moves(strategy) } else { Ok(()) }
    }

    /// Runs a census of the states explored, in which each layer is also expanded by `successors`.
    fn bitmap_moves<V: Strategy<P>>(&self, strategy: V) -> Result<()> {
        let (problem, mut driver) =
            (&self.problem, Driver::new(&Limits::new().states(self.explored)));
        let (set, starts) =
            (strategy.new_set(problem)?, self.table.states().iter(0..self.starts).cloned().map(Ok));
        let census = Traversal::new::<P, Forwards>(
            problem,
            (set, SerialExpander::new()),
            starts,
            &mut driver.budget,
        );
        let result = census.and_then(|mut census| {
            let Some(layers) = census.bitmaps() else { return Ok(None) };
            layers.to_verify = u64::MAX;
            let end = driver.finish(&mut ignore, |quota, budget| {
                census.step::<P, Forwards>(problem, quota, budget)
            });
            if let Some(state) = census.bitmaps().and_then(|layers| layers.disputed::<P::State>()) {
                ensure!(false, "bitmap_moves and successors disagree on the depth of {state:?}");
            }
            end
        });
        // No census can use bitmaps that are too large.
        let is_fault =
            |error: &Error| !matches!(error.kind(), ErrorKind::Stopped(_) | ErrorKind::TooLarge);
        result.err().filter(is_fault).map_or(Ok(()), Err)
    }
}

fn check_unindex_all<S: PartialEq + Debug>(
    indexer: &impl Indexer<S>,
    indices: &[u64],
) -> Result<()> {
    for indices in indices.chunks(100) {
        let mut batched = Vec::with_capacity(indices.len());
        indexer.unindex_all(indices, &mut batched);
        let mut batched = batched.into_iter();
        for (index, state) in
            indices.iter().filter_map(|&index| Some((index, indexer.unindex(index)?)))
        {
            let other = batched.next();
            ensure!(
                other.as_ref() == Some(&state),
                "index {index} unindexes to {state:?}, but unindex_all gives {other:?}"
            );
        }
    }
    Ok(())
}
