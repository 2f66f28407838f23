//! The loop under Dijkstra, A* and all best paths.

use alloc::vec::Vec;

use super::CostedPath;
use super::open_list::{Entry, OpenList};
use super::replay::step_to;
use crate::heuristic::{Heuristic, remaining};
use crate::problem::{Cost, Weighted, checked_cost};
use crate::run::cpu::{inlined, tuned};
use crate::run::store::Store;
use crate::run::{Budget, Error, Path, Result, Stop, Watch, try_push};
use crate::visited::numbered::Numbered;
use crate::visited::{Insertion, VisitedSet, check_covered};

/// The cheapest known way to a state. A start is its own parent.
pub(super) struct Node<C> {
    pub cost: C,
    pub parent: u32,
}

/// The states reached, and by their numbers the ways to them.
pub(super) struct Tree<P: Weighted, V> {
    pub table: Numbered<P::State, V>,
    pub nodes: Store<Node<P::Cost>>,
}

impl<P: Weighted, V: VisitedSet<P::State>> Tree<P, V> {
    /// The path to state `id`, replayed from its start.
    pub fn path(&self, problem: &P, mut id: u64) -> Result<CostedPath<P>> {
        let mut ids = Vec::new();
        while u64::from(self.nodes[id].parent) != id {
            try_push(&mut ids, id)?;
            id = self.nodes[id].parent.into();
        }
        let (mut path, mut total) = (Path::new(self.table.states[id].clone())?, P::Cost::ZERO);
        for &id in ids.iter().rev() {
            let cost = |from: &_, step: &_, to: &_| problem.cost(from, step, to);
            step_to(problem, &self.table.set, &mut path, &self.table.states[id], cost)?;
            // Added up anew, since an ancestor may have become cheaper after the search passed it.
            let last =
                cost(&path.states()[path.len() - 1], &path.moves()[path.len() - 1], path.end());
            total = total.checked_add(last).ok_or_else(Error::cost_overflow)?;
        }
        Ok(path.with_cost(total))
    }
}

struct Mark<Memo> {
    memo: Memo,
    is_expanded: bool,
}

struct Successor<P: Weighted> {
    step: P::Move,
    state: P::State,
}

/// A best-first search in progress.
pub(super) struct BestFirst<'a, P: Weighted, V, H: Heuristic<P::State, P::Move, P::Cost>> {
    problem: &'a P,
    heuristic: &'a H,
    pub tree: Tree<P, V>,
    marks: Store<Mark<H::Memo>>,
    open: OpenList<P::Cost, P::Move>,
    successors: Vec<Successor<P>>,
    tokens: Vec<u64>,
    /// The greatest priority popped: no solution is cheaper.
    pub lower_bound: P::Cost,
    /// The least estimate so far, and the first state that had it.
    pub closest: Option<(P::Cost, u64)>,
    /// States that some path reaches at a cost too great for its type.
    overflowed: Vec<P::State>,
}

impl<'a, P, V, H> BestFirst<'a, P, V, H>
where
    P: Weighted,
    V: VisitedSet<P::State>,
    H: Heuristic<P::State, P::Move, P::Cost>,
{
    pub fn new(problem: &'a P, heuristic: &'a H, set: V) -> Self {
        Self {
            problem,
            heuristic,
            tree: Tree { table: Numbered::new(set), nodes: Store::new() },
            marks: Store::new(),
            open: OpenList::new(),
            successors: Vec::new(),
            tokens: Vec::new(),
            lower_bound: P::Cost::ZERO,
            closest: None,
            overflowed: Vec::new(),
        }
    }

    pub fn seed(
        &mut self,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> Result<()> {
        for start in starts {
            let start = start?;
            budget.tick()?;
            check_covered(&self.tree.table.set, &start)?;
            let memo = self.heuristic.evaluate(&start);
            if let Insertion::New(id) = self.tree.table.add(start, budget)? {
                let entry = Entry { id: id as u32, depth: 0, cost: P::Cost::ZERO, last: None };
                self.admit(entry, id as u32, memo, budget)?;
            }
        }
        Ok(())
    }

    /// Expands states, cheapest first, up to the next that `is_goal` accepts. That one is returned
    /// unexpanded. `None` once no state within `bound` is left.
    pub fn next_goal(
        &mut self,
        is_goal: impl Fn(&P::State) -> bool,
        bound: Option<P::Cost>,
        budget: &mut Budget,
        watch: Watch<'_>,
    ) -> Result<Option<u64>> {
        tuned(
            #[inline(always)]
            || {
                while let Some((priority, entry)) = self.open.pop(budget)? {
                    let id = u64::from(entry.id);
                    if bound.is_some_and(|bound| priority > bound) {
                        break;
                    }
                    if entry.cost > self.tree.nodes[id].cost {
                        continue;
                    }
                    if priority > self.lower_bound {
                        self.lower_bound = priority;
                    }
                    if budget.is_too_deep(entry.depth.into()) {
                        return Err(Stop::Depth.into());
                    }
                    budget.stats.depth = budget.stats.depth.max(entry.depth.into());
                    if !self.marks[id].is_expanded && is_goal(&self.tree.table.states[id]) {
                        return Ok(Some(id));
                    }
                    budget.tick()?;
                    self.expand(&entry, budget)?;
                    budget.notify(watch);
                }
                Ok(None)
            },
        )
    }

    /// After the open list has run out: fails if a state was left out for its cost alone.
    pub fn check_complete(&self) -> Result<()> {
        let is_covered =
            |state| self.tree.table.find(state).is_some_and(|id| self.marks[id].is_expanded);
        if self.overflowed.iter().all(is_covered) { Ok(()) } else { Err(Error::cost_overflow()) }
    }

    pub fn into_tree(self) -> Tree<P, V> {
        self.tree
    }

    #[inline(always)]
    fn expand(&mut self, from: &Entry<P::Cost, P::Move>, budget: &mut Budget) -> Result<()> {
        self.generate(from, budget)?;
        let (parent, mut successors) = (u64::from(from.id), core::mem::take(&mut self.successors));
        self.marks[parent].is_expanded = true;
        for (place, Successor { step, state }) in successors.drain(..).enumerate() {
            let cost = self.problem.cost(&self.tree.table.states[parent], &step, &state);
            let Some(cost) = from.cost.checked_add(checked_cost(cost, "the cost of a move")?)
            else {
                self.note_overflow(state, budget)?;
                continue;
            };
            let entry = |id, last| Entry { id: id as u32, depth: from.depth + 1, cost, last };
            match self.tree.table.insert(self.tokens[place], state, budget)? {
                Insertion::New(id) => {
                    let memo = self.heuristic.update(
                        &self.marks[parent].memo,
                        &step,
                        &self.tree.table.states[id],
                    );
                    self.admit(entry(id, Some(step)), from.id, memo, budget)?;
                }
                // Under symmetry the stored state may not be the one that `step` leads to.
                Insertion::Seen(id) if cost < self.tree.nodes[id].cost => {
                    self.tree.nodes[id] = Node { cost, parent: from.id };
                    self.queue(entry(id, None), budget)?;
                }
                Insertion::Seen(_) => {}
            }
        }
        self.successors = successors;
        Ok(())
    }

    /// Collects the successors and their tokens, and prefetches their places in the set.
    #[inline(always)]
    fn generate(&mut self, from: &Entry<P::Cost, P::Move>, budget: &mut Budget) -> Result<()> {
        let (table, mut result) = (&mut self.tree.table, Ok(()));
        self.tokens.clear();
        let emit = inlined(
            #[inline(always)]
            |step, state| {
                let collected = table.set.token(&state).and_then(|token| {
                    table.set.prefetch(token);
                    budget.push(&mut self.tokens, token)?;
                    budget.push(&mut self.successors, Successor { step, state })
                });
                _ = collected.map_err(|error| result = Err(error));
            },
        );
        match &from.last {
            Some(last) => self.problem.successors_after(&table.states[from.id.into()], last, emit),
            None => self.problem.successors(&table.states[from.id.into()], emit),
        }
        budget.stats.expanded += 1;
        budget.stats.generated += self.tokens.len() as u64;
        result.and_then(|()| table.reserve(&self.tokens, budget))
    }

    /// Gives a state that the table has just taken its node and its mark, and queues it.
    #[inline(always)]
    fn admit(
        &mut self,
        entry: Entry<P::Cost, P::Move>,
        parent: u32,
        memo: H::Memo,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.accept(1)?;
        budget.charge(self.problem.heap_bytes(&self.tree.table.states[entry.id.into()]))?;
        self.tree.nodes.push(Node { cost: entry.cost, parent }, budget)?;
        self.marks.push(Mark { memo, is_expanded: false }, budget)?;
        self.queue(entry, budget)
    }

    #[inline(always)]
    fn queue(&mut self, entry: Entry<P::Cost, P::Move>, budget: &mut Budget) -> Result<()> {
        let id = u64::from(entry.id);
        let Some(estimate) = remaining(self.heuristic, &self.marks[id].memo)? else {
            return Ok(());
        };
        if self.closest.is_none_or(|(least, _)| estimate < least) {
            self.closest = Some((estimate, id));
        }
        match entry.cost.checked_add(estimate) {
            Some(priority) => self.open.push(priority, entry, budget),
            None => self.note_overflow(self.tree.table.states[id].clone(), budget),
        }
    }

    #[cold]
    fn note_overflow(&mut self, state: P::State, budget: &mut Budget) -> Result<()> {
        if remaining(self.heuristic, &self.heuristic.evaluate(&state))?.is_none() {
            return Ok(());
        }
        budget.charge(self.problem.heap_bytes(&state))?;
        budget.push(&mut self.overflowed, state)
    }
}
