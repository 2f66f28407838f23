//! The successors of one batch, from their listing to their estimates.

use alloc::vec::Vec;

use super::levels::{Level, Node};
use super::{Bound, Threshold};
use crate::control::{Budget, Error, Result};
use crate::heuristic::{Heuristic, Priced, add_estimate};
use crate::memory::cpu::{PREFETCH_GROUP, inlined, inlined3};
use crate::problem::{Cost, HeapBytes, Weighted, checked_cost, successors_of};

/// A successor that has no memo yet. Many never get one, and without it a batch stays in the first cache.
struct Child<P: Weighted> {
    state: P::State,
    step: P::Move,
    cost: P::Cost,
    history: u32,
    parent: u32,
}

/// Its vectors serve batch after batch. A method that takes the bound by value returns it, with what it has cut off.
pub(super) struct Children<P: Weighted> {
    /// In the order of the moves, until they are moved to a level. Their heap bytes are charged.
    all: Vec<Option<Child<P>>>,
    /// Those that no look-up has cut off, by their indices, each with its note of the current look-up.
    left: Vec<(usize, u64)>,
    /// For each child, its notes of the `look_ups`.
    notes: Vec<u64>,
    look_ups: usize,
    pub heap_bytes: HeapBytes<P::State>,
}

impl<P: Weighted> Children<P> {
    pub fn new(heap_bytes: HeapBytes<P::State>) -> Self {
        Self { all: Vec::new(), left: Vec::new(), notes: Vec::new(), look_ups: 0, heap_bytes }
    }

    #[inline(always)]
    pub fn clear(&mut self, problem: &P, budget: &mut Budget) {
        budget.release(
            self.all.iter().flatten().map(|child| self.heap_bytes.of(problem, &child.state)).sum(),
        );
        self.all.clear();
        self.left.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Adds the successors of `parent`. Returns whether `bound` needs the check for cycles from now on.
    #[inline(always)]
    pub fn generate<H: Heuristic<P::State, P::Move, P::Cost>>(
        &mut self,
        problem: &P,
        (parent, index): (&Node<P, H::Memo>, u32),
        bound: Threshold<P::Cost>,
        budget: &mut Budget,
    ) -> Result<bool> {
        let (mut needs_check, mut failure) = (false, None);
        let (g, history) = (parent.cost, parent.history);
        let mut add = inlined3(
            #[inline(always)]
            |step: P::Move, state: P::State, history: u32| {
                budget.check_cancel()?;
                let price = problem.cost(&parent.state, &step, &state);
                let Some(cost) = const { H::UNIT.price() }.add(g, price) else {
                    return if H::UNIT.price().overflows(price)? {
                        Err(Error::cost_overflow())
                    } else {
                        Ok(())
                    };
                };
                needs_check |= bound.needs_cycle_check(price);
                budget.charge(self.heap_bytes.of(problem, &state))?;
                budget
                    .push(&mut self.all, Some(Child { state, step, cost, history, parent: index }))
            },
        );
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                if let Some(history) = problem.move_automaton(history, &step) {
                    _ = add(step, state, history).map_err(|error: Error| failure = Some(error));
                }
            },
        );
        successors_of(problem, &parent.state, parent.step.as_ref(), emit);
        failure.map_or(Ok(needs_check), Err)
    }

    /// Makes the heuristic's look-ups, each for the children that the ones before have left.
    #[inline(always)]
    pub fn look_up<H: Heuristic<P::State, P::Move, P::Cost>>(
        &mut self,
        heuristic: &H,
        parents: &[Node<P, H::Memo>],
        mut bound: Threshold<P::Cost>,
        budget: &mut Budget,
    ) -> Result<Threshold<P::Cost>> {
        self.look_ups = heuristic.look_ups();
        budget.resize(&mut self.notes, self.all.len() * self.look_ups)?;
        budget.reserve(&mut self.left, self.all.len())?;
        self.left.extend((0..self.all.len()).map(|index| (index, 0)));
        for look_up in 0..self.look_ups {
            self.locate(heuristic, look_up, parents, budget)?;
            bound = self.read(heuristic, look_up, bound, budget)?;
        }
        Ok(bound)
    }

    /// The prefetches follow a group behind, so that whatever the heuristic's `locate` has prefetched is there.
    #[inline(always)]
    fn locate<H: Heuristic<P::State, P::Move, P::Cost>>(
        &mut self,
        heuristic: &H,
        look_up: usize,
        parents: &[Node<P, H::Memo>],
        budget: &mut Budget,
    ) -> Result<()> {
        let (all, mut located): (_, &mut [_]) = (&self.all[..], &mut []);
        for group in self.left.chunks_mut(PREFETCH_GROUP).chain([&mut [][..]]) {
            for (index, note) in &mut *group {
                budget.tick()?;
                if let Some(Some(Child { state, step, parent, .. })) = all.get(*index) {
                    *note = heuristic.locate(look_up, &parents[*parent as usize].memo, step, state);
                }
            }
            for (_, note) in core::mem::replace(&mut located, group) {
                heuristic.prefetch(look_up, note);
            }
        }
        Ok(())
    }

    /// Drops those that the look-up puts beyond `bound`.
    #[inline(always)]
    fn read<H: Heuristic<P::State, P::Move, P::Cost>>(
        &mut self,
        heuristic: &H,
        look_up: usize,
        mut bound: Threshold<P::Cost>,
        budget: &Budget,
    ) -> Result<Threshold<P::Cost>> {
        let (all, left, notes) = (&self.all[..], &mut self.left[..], &mut self.notes[..]);
        let mut count = 0;
        for at in 0..left.len() {
            budget.check_cancel()?;
            let (index, mut note) = left[at];
            let Some(Some(Child { state, cost, .. })) = all.get(index) else { continue };
            // A bound that is no valid cost is left for the estimate to report.
            let h =
                heuristic.read(look_up, &mut note, state).and_then(|h| checked_cost(h, "").ok()?);
            (notes[index * self.look_ups + look_up], left[count].0) = (note, index);
            count +=
                usize::from(h.and_then(|h| cost.checked_add(h)).is_none_or(|f| bound.admits(f)));
        }
        self.left.truncate(count);
        Ok(bound)
    }

    /// Moves those that are left to `level` with their memos, and admits the ones within `bound`.
    #[inline(always)]
    pub fn admit<H: Heuristic<P::State, P::Move, P::Cost>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        parents: &[Node<P, H::Memo>],
        level: &mut Level<P, H::Memo>,
        mut bound: Threshold<P::Cost>,
        budget: &mut Budget,
    ) -> Result<Threshold<P::Cost>> {
        let mut count = 0;
        budget.resize(&mut level.admitted, self.left.len())?;
        for (at, &(index, _)) in self.left.iter().enumerate() {
            budget.tick()?;
            let Some(Child { state, step, cost, history, parent }) = self.all[index].take() else {
                break;
            };
            let notes = &self.notes[index * self.look_ups..][..self.look_ups];
            let memo = heuristic.update_from(notes, &parents[parent as usize].memo, &step, &state);
            match add_estimate(heuristic, &memo, Some(cost))? {
                Priced::Reached { f, .. } => {
                    level.admitted[count] = at as u32;
                    count += usize::from(bound.admits(f));
                }
                Priced::Skipped => {}
                Priced::Overflows => return Err(Error::cost_overflow()),
            }
            let heap_bytes = self.heap_bytes.of(problem, &state);
            budget.release(heap_bytes);
            level.push(
                Node { state, step: Some(step), memo, cost, history, parent },
                heap_bytes,
                budget,
            )?;
        }
        level.admitted.truncate(count);
        Ok(bound)
    }
}
