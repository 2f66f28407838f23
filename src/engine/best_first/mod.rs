//! The loop under Dijkstra, A* and all best paths.

mod open_list;

use alloc::vec::Vec;

use super::CostedPath;
use super::replay::step_to;
use crate::control::{Budget, Error, Observer, Path, Result, Stop};
use crate::heuristic::{Heuristic, evaluate_start, remaining};
use crate::memory::SegmentedVec;
use crate::memory::cpu::{inlined, tuned};
use crate::memory::try_push;
use crate::problem::{Cost, Weighted, checked_cost};
use crate::visited::StateRegistry;
use crate::visited::{Insertion, VisitedSet, check_covered};
use open_list::{Entry, OpenList};

/// States of one priority are expanded together, up to this many, so that their cache misses overlap.
const MAX_BATCH: usize = 32;

/// The cheapest known way to a state. A start is its own parent.
pub(crate) struct Node<C> {
    pub cost: C,
    pub parent: u32,
}

/// The states reached, and by their numbers the ways to them.
pub(crate) struct Tree<P: Weighted, V> {
    pub table: StateRegistry<P::State, V>,
    pub nodes: SegmentedVec<Node<P::Cost>>,
}

impl<P: Weighted, V: VisitedSet<P::State>> Tree<P, V> {
    /// The path to state `id`, replayed from its start.
    pub fn path(&self, problem: &P, mut id: u64) -> Result<CostedPath<P>> {
        let mut ids = Vec::new();
        while u64::from(self.nodes[id].parent) != id {
            try_push(&mut ids, id)?;
            id = self.nodes[id].parent.into();
        }
        let (mut path, mut total) = (Path::new(self.table.states()[id].clone())?, P::Cost::ZERO);
        for &id in ids.iter().rev() {
            let cost = |from: &_, step: &_, to: &_| problem.cost(from, step, to);
            step_to(problem, self.table.set(), &mut path, &self.table.states()[id], cost)?;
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
    /// Its parent's place among the popped entries.
    from: u32,
    step: P::Move,
    state: P::State,
}

/// A best-first search in progress.
pub(crate) struct BestFirst<'a, P: Weighted, V, H: Heuristic<P::State, P::Move, P::Cost>> {
    problem: &'a P,
    heuristic: &'a H,
    pub tree: Tree<P, V>,
    marks: SegmentedVec<Mark<H::Memo>>,
    open: OpenList<P::Cost, P::Move>,
    /// The batch being expanded, all of one priority, and the goals that were in it.
    popped: Vec<Entry<P::Cost, P::Move>>,
    goals: Vec<u64>,
    /// Whether the search goes on after a goal.
    pub wants_all_goals: bool,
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
            tree: Tree { table: StateRegistry::new(set), nodes: SegmentedVec::new() },
            marks: SegmentedVec::new(),
            open: OpenList::new(),
            popped: Vec::new(),
            goals: Vec::new(),
            wants_all_goals: false,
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
            check_covered(self.tree.table.set(), &start)?;
            let memo = evaluate_start(self.problem, self.heuristic, &start)?;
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
        watch: Observer<'_>,
    ) -> Result<Option<u64>> {
        budget.reserve(&mut self.popped, MAX_BATCH)?;
        tuned(
            #[inline(always)]
            || loop {
                if let Some(goal) = self.goals.pop() {
                    return Ok(Some(goal));
                }
                // Small searches go one state at a time, so that they expand none in vain.
                let most = (budget.stats.expanded / 256 + 1).min(MAX_BATCH as u64) as usize;
                let most = most.min(64usize);
                let popped = self.open.pop_into(&mut self.popped, most, budget);
                let Some(priority) =
                    popped.filter(|&priority| bound.is_none_or(|bound| priority <= bound))
                else {
                    self.popped.clear();
                    return Ok(None);
                };
                self.generate(priority, &is_goal, budget)?;
                if self.goals.is_empty() || self.wants_all_goals {
                    self.relax(budget)?;
                }
                budget.notify(watch);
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

    /// Sets aside the goals among the popped entries, and collects the successors of the others.
    #[inline(always)]
    fn generate(
        &mut self,
        priority: P::Cost,
        is_goal: impl Fn(&P::State) -> bool,
        budget: &mut Budget,
    ) -> Result<()> {
        let Self { problem, tree: Tree { table, nodes }, marks, successors, tokens, .. } = self;
        for entry in &self.popped {
            let id = u64::from(entry.id);
            table.states().prefetch(id);
            nodes.prefetch(id);
            marks.prefetch(id);
        }
        for (from, entry) in self.popped.iter().enumerate() {
            let id = u64::from(entry.id);
            if entry.cost > nodes[id].cost {
                budget.tick()?;
                continue;
            }
            if priority > self.lower_bound {
                self.lower_bound = priority;
            }
            if u64::from(entry.depth) > budget.stats.depth {
                if budget.is_too_deep(entry.depth.into()) {
                    // A goal that came first in this batch stands.
                    return if self.goals.is_empty() || self.wants_all_goals {
                        Err(Stop::Depth.into())
                    } else {
                        Ok(())
                    };
                }
                budget.stats.depth = entry.depth.into();
            }
            let state = &table.states()[id];
            if !marks[id].is_expanded && is_goal(state) {
                budget.push(&mut self.goals, id)?;
                if !self.wants_all_goals {
                    return Ok(());
                }
                continue;
            }
            budget.tick()?;
            marks[id].is_expanded = true;
            let mut result = Ok(());
            let emit = inlined(
                #[inline(always)]
                |step, state| {
                    let collected = table.set().token(&state).and_then(|token| {
                        table.set().prefetch(token);
                        budget.charge(problem.heap_bytes(&state))?;
                        budget.push(tokens, token)?;
                        budget.push(successors, Successor { from: from as u32, step, state })
                    });
                    _ = collected.map_err(|error| result = Err(error));
                },
            );
            match &entry.last {
                Some(last) => problem.successors_after(state, last, emit),
                None => problem.successors(state, emit),
            }
            result?;
            budget.stats.expanded += 1;
        }
        Ok(())
    }

    /// Enters the successors, and queues those that are new or have become cheaper.
    #[inline(always)]
    fn relax(&mut self, budget: &mut Budget) -> Result<()> {
        budget.stats.generated += self.tokens.len() as u64;
        let mut successors = core::mem::take(&mut self.successors);
        for (place, Successor { from, step, state }) in successors.drain(..).enumerate() {
            budget.release(self.problem.heap_bytes(&state));
            let Entry { id: parent, depth, cost, .. } = self.popped[from as usize];
            let price = self.problem.cost(&self.tree.table.states()[parent.into()], &step, &state);
            let Some(cost) = cost.checked_add(checked_cost(price, "the cost of a move")?) else {
                self.note_overflow(state, budget)?;
                continue;
            };
            let entry = |id, last| Entry { id: id as u32, depth: depth + 1, cost, last };
            match self.tree.table.insert(self.tokens[place], state, budget)? {
                Insertion::New(id) => {
                    let memo = self.heuristic.update(
                        &self.marks[parent.into()].memo,
                        &step,
                        &self.tree.table.states()[id],
                    );
                    self.admit(entry(id, Some(step)), parent, memo, budget)?;
                }
                // Under symmetry the stored state may not be the one that `step` leads to.
                Insertion::Seen(id) if cost < self.tree.nodes[id].cost => {
                    self.tree.nodes[id] = Node { cost, parent };
                    let estimate = remaining(self.heuristic, &self.marks[id].memo)?;
                    self.queue(entry(id, None), estimate, budget)?;
                }
                Insertion::Seen(_) => {}
            }
        }
        self.successors = successors;
        self.tokens.clear();
        self.popped.clear();
        Ok(())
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
        budget.charge(self.problem.heap_bytes(&self.tree.table.states()[entry.id.into()]))?;
        self.tree.nodes.push(Node { cost: entry.cost, parent }, budget)?;
        let estimate = remaining(self.heuristic, &memo)?;
        self.marks.push(Mark { memo, is_expanded: false }, budget)?;
        self.queue(entry, estimate, budget)
    }

    #[inline(always)]
    fn queue(
        &mut self,
        entry: Entry<P::Cost, P::Move>,
        estimate: Option<P::Cost>,
        budget: &mut Budget,
    ) -> Result<()> {
        let (id, Some(estimate)) = (u64::from(entry.id), estimate) else { return Ok(()) };
        if self.closest.is_none_or(|(least, _)| estimate < least) {
            self.closest = Some((estimate, id));
        }
        match entry.cost.checked_add(estimate) {
            Some(priority) => self.open.push(priority, estimate, entry, budget),
            None => self.note_overflow(self.tree.table.states()[id].clone(), budget),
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
