//! Tests of a problem's contracts, for its author's own test suite.

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(Error::invalid_problem(format!($($message)*)));
        }
    };
}

mod automaton;
mod heuristic;
mod strategy;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;

use crate::builder::debug;
use crate::control::{Budget, Error, Limits, Result};
use crate::engine::breadth_first::BreadthFirst;
use crate::engine::driver::Progress;
use crate::engine::nodes::HashIndex;
use crate::problem::{Backward, FnProblem, Forwards, SearchProblem, checked_goals, checked_starts};
use crate::visited::StateRegistry;
use crate::visited::{Hashed, HashedSet, Strategy};

/// Finds the mistakes that make a search silently wrong, and names the state.
///
/// It explores the states nearest to some starts, and each check goes over those. A failed check is
/// an error of kind [`InvalidProblem`](crate::ErrorKind::InvalidProblem). In a large space, start
/// at a goal: a heuristic can be judged only where a goal is in sight.
///
/// ```
/// use state_space_search::{Bitset, Checker, FnProblem};
///
/// let grid = FnProblem::new(
///     |&(x, y): &(u8, u8), go| { go((), ((x + 1) % 5, y)); go((), (x, (y + 1) % 5)) },
///     |&cell| cell == (4, 4),
/// );
/// let checker = Checker::new(grid, [(0, 0)], 10_000)?;
/// checker.moves()?;
/// let error = checker.index(Bitset::by(25, |&(x, y): &(u8, u8)| (x * 4 + y).into())).unwrap_err();
/// assert_eq!(error.to_string(), "states (1, 0) and (0, 4) share the index 4");
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub struct Checker<P: SearchProblem> {
    problem: P,
    table: StateRegistry<P::State, HashedSet<P::State>>,
    /// The states below this number are checked, and all their successors are in the table.
    explored: u64,
    /// The starts have the first numbers.
    starts: u64,
}

debug!(Checker<P> { explored } where P: SearchProblem);

impl<P: SearchProblem<State: Eq + Hash + Debug>> Checker<P> {
    /// Explores at most `states` states, breadth first from `starts`.
    ///
    /// # Errors
    ///
    /// The error of a start that `check_start` rejects, or of a failed allocation.
    pub fn new(
        problem: P,
        starts: impl IntoIterator<Item = P::State>,
        states: u64,
    ) -> Result<Self> {
        // The search is given the plain successors, since what the other methods leave out is to be checked.
        let plain = FnProblem::new(
            |state, go| problem.successors(state, |_, next| go((), next)),
            |_| false,
        );
        let budget = &mut Budget::new(&Limits::new());
        let mut search = BreadthFirst::<_, (), _, false>::new(HashIndex::default());
        search.seed(&plain, checked_starts(&problem, starts), |_| false, budget)?;
        let starts = search.layer().end as u64;
        while let left @ 1.. = states - search.expanded() as u64
            && !matches!(
                search.step::<_, Forwards>(&plain, |_| false, left, budget)?,
                Progress::Exhausted
            )
        {}
        let mut table = StateRegistry::new(Hashed.new_set(&problem)?);
        search.map.nodes.drain().try_for_each(|node| table.add(node.state, budget).map(drop))?;
        drop(plain);
        Ok(Self { problem, starts, table, explored: search.expanded() as u64 })
    }

    /// Whether the states explored are all that the starts reach.
    pub fn is_exhaustive(&self) -> bool {
        self.explored == self.table.states().end()
    }

    fn states(&self) -> impl Iterator<Item = &P::State> {
        self.table.states().iter(0..self.explored)
    }

    fn successors(&self, state: &P::State) -> Vec<(P::Move, P::State)> {
        let mut all = Vec::new();
        self.problem.successors(state, |step, next| all.push((step, next)));
        all
    }

    fn targets(&self, state: &P::State) -> Vec<P::State> {
        self.successors(state).into_iter().map(|(_, next)| next).collect()
    }

    /// Checks that the successors are the same, in any order, each time and for equal states, that
    /// `successors_after` and `successors_pruned` leave out only what they may, and that
    /// `is_reversible` and `is_hopeless` tell the truth.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn moves(&self) -> Result<()> {
        let problem = &self.problem;
        for state in self.states() {
            let siblings = self.targets(state);
            ensure!(
                is_permutation(&siblings, &self.targets(state)),
                "the successors of {state:?} differ from call to call"
            );
            let is_hopeless = problem.is_hopeless(state);
            ensure!(
                !is_hopeless || !problem.is_goal(state),
                "the goal {state:?} is called hopeless"
            );
            let mut seen = siblings.clone();
            for (step, child) in self.successors(state) {
                let all = self.targets(&child);
                if let Some(twin) = self.table.find(&child).map(|id| &self.table.states()[id]) {
                    ensure!(
                        is_permutation(&all, &self.targets(twin))
                            && problem.is_goal(&child) == problem.is_goal(twin),
                        "{twin:?} and {child:?} are equal, but differ in their moves or in being a goal"
                    );
                }
                ensure!(
                    !problem.is_reversible() || all.contains(state),
                    "moves are declared reversible, but none leads from {child:?} back to {state:?}"
                );
                ensure!(
                    !is_hopeless || problem.is_hopeless(&child) || !self.reaches_goal(&child),
                    "{state:?} is called hopeless, but reaches a goal through {child:?}"
                );
                let (mut after, mut pruned) = (Vec::new(), Vec::new());
                problem.successors_after(&child, &step, |_, next| after.push(next));
                problem.successors_pruned(&child, &step, |_, next| pruned.push(next));
                for (method, some, spared) in [("after", after, &[][..]), ("pruned", pruned, &seen)]
                {
                    let is_lost = |next: &&_| {
                        *next != state && !some.contains(next) && !spared.contains(next)
                    };
                    let fault = all.iter().find(is_lost).map(|next| ("leaves out", next));
                    if let Some((how, next)) = fault
                        .or(some.iter().find(|next| !all.contains(next)).map(|next| ("adds", next)))
                    {
                        ensure!(
                            false,
                            "successors_{method} of {child:?}, reached from {state:?}, {how} {next:?}"
                        );
                    }
                }
                seen.extend(all);
            }
        }
        Ok(())
    }

    fn reaches_goal(&self, start: &P::State) -> bool {
        let mut search =
            crate::search::Bfs::new(&self.problem).limits(Limits::new().states(self.explored));
        search
            .distance(start.clone())
            .is_ok_and(|report| matches!(report.into_result(), Ok(Some(_))))
    }

    /// Checks that predecessors mirror successors, and that the goals listed are those of `is_goal`.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn predecessors(&self) -> Result<()>
    where
        P: Backward,
    {
        let predecessors = |state: &P::State| {
            let mut all = Vec::new();
            self.problem.predecessors(state, |previous| all.push(previous));
            all
        };
        // The list may be endless, and then cannot be shown to lack a goal.
        let (mut listed, mut goals) = (BTreeSet::new(), self.problem.goals().into_iter());
        for goal in goals.by_ref().take(1 << 20) {
            ensure!(
                self.problem.is_goal(&goal),
                "{goal:?} is listed among the goals, but is_goal denies it"
            );
            listed.extend(self.table.find(&goal));
        }
        checked_goals(&self.problem).next().transpose()?;
        let is_whole_list = goals.next().is_none();
        for (id, state) in (0..).zip(self.states()) {
            ensure!(
                !is_whole_list || listed.contains(&id) || !self.problem.is_goal(state),
                "{state:?} is a goal, but is not listed"
            );
            for next in self.targets(state) {
                ensure!(
                    predecessors(&next).contains(state),
                    "{state:?} leads to {next:?}, but is not among its predecessors"
                );
            }
            for previous in predecessors(state) {
                ensure!(
                    self.targets(&previous).contains(state),
                    "{previous:?} is a predecessor of {state:?}, but has no move to it"
                );
            }
        }
        Ok(())
    }
}

fn is_permutation<S: Eq>(a: &[S], b: &[S]) -> bool {
    let count = |states: &[S], state: &S| states.iter().filter(|&other| other == state).count();
    a == b || a.len() == b.len() && a.iter().all(|state| count(a, state) == count(b, state))
}
