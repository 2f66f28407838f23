//! All best paths: their number, their states and a listing.
//!
//! After Dijkstra's algorithm, an edge lies on a best path if it is tight (its end costs exactly its
//! start plus itself) and tight edges lead on from it to a best goal. Counting and marking go over
//! those edges once, so they take time in proportion to the states.

use alloc::vec::Vec;

use super::CostedPath;
use crate::builder::debug;
use crate::control::{Budget, Error, ErrorKind, Limits, Observer, Path, Report, Result};
use crate::engine::best_first::{BestFirst, Tree};
use crate::heuristic::NoHeuristic;
use crate::memory::SegmentedVec;
use crate::problem::{Cost, Weighted, hopeful_starts};
use crate::visited::VisitedSet;

/// Every cheapest path from some starts to a goal, from [`Bfs::all_paths`](crate::Bfs::all_paths)
/// or [`Dijkstra::all_paths`](crate::Dijkstra::all_paths).
///
/// A path ends at the first goal it meets. Two moves between the same states make two paths. Float
/// costs tie only if their sums are exactly equal.
///
/// ```
/// use state_space_search::{Bfs, FnProblem};
///
/// let grid = FnProblem::new(
///     |&(x, y): &(u8, u8), go| {
///         if x < 19 { go('>', (x + 1, y)) }
///         if y < 19 { go('v', (x, y + 1)) }
///     },
///     |&cell| cell == (19, 19),
/// );
/// let best = Bfs::new(grid).all_paths([(0, 0)])?.into_result()?.expect("there is a way");
/// assert_eq!((best.count()?, best.states().count()), (35_345_263_800, 400));
/// assert!(best.paths().take(3).all(|path| path.len() == 38));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub struct AllPaths<P: Weighted, S> {
    problem: P,
    tree: Tree<P, S>,
    /// By the number of each state. The starts have the first numbers.
    roles: SegmentedVec<Role>,
    starts: u64,
    cost: P::Cost,
    count: Result<u128>,
}

debug!(AllPaths<P, S> { cost, count } where P: Weighted);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Aside,
    OnPath,
    Goal,
}

/// The tight edges, as a list for each state of those that end there.
struct Edges {
    last_into: SegmentedVec<Option<u64>>,
    edges: SegmentedVec<Edge>,
}

struct Edge {
    from: u32,
    earlier: Option<u64>,
}

impl Edges {
    fn sources(&self, to: u64) -> impl Iterator<Item = u64> {
        let edges = core::iter::successors(self.last_into[to], |&edge| self.edges[edge].earlier);
        edges.map(|edge| self.edges[edge].from.into())
    }
}

/// The paths from a state to the goals, and its edges that have yet to add theirs.
#[derive(Clone, Copy)]
struct Tally {
    /// `None` once it has overflowed.
    paths: Option<u128>,
    waiting: u64,
}

impl<P: Weighted, S: VisitedSet<P::State>> AllPaths<P, S> {
    pub(super) fn search(
        problem: P,
        set: S,
        starts: impl IntoIterator<Item = P::State>,
        limits: &Limits,
        watch: Observer<'_>,
    ) -> Result<Report<Self>> {
        let mut budget = Budget::new(limits);
        let paths = Self::find(problem, set, starts, &mut budget, watch);
        budget.report(paths)
    }

    fn find(
        problem: P,
        set: S,
        starts: impl IntoIterator<Item = P::State>,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<Option<Self>> {
        let mut search = BestFirst::new(&problem, &NoHeuristic, set);
        search.wants_all_goals = true;
        search.seed(hopeful_starts(&problem, starts), budget)?;
        let (starts, mut goals, mut best) = (budget.stats.stored, Vec::new(), None);
        while let Some(goal) =
            search.next_goal(|state| problem.is_goal(state), best, budget, watch)?
        {
            best = Some(search.tree.nodes[goal].cost);
            budget.push(&mut goals, goal)?;
        }
        let Some(cost) = best else { return search.check_complete().map(|()| None) };
        let tree = search.into_tree();
        let mut roles = SegmentedVec::filled(Role::Aside, tree.nodes.end(), budget)?;
        goals.iter().for_each(|&goal| roles[goal] = Role::Goal);
        let mut paths = Self { problem, tree, roles, starts, cost, count: Ok(0) };
        let edges = paths.tight_edges(budget)?;
        paths.count = paths.mark_and_count(&edges, goals, budget)?;
        Ok(Some(paths))
    }

    /// Calls `emit` for each tight move from `state`, which has number `from`.
    fn tight_moves(
        &self,
        from: u64,
        state: &P::State,
        mut emit: impl FnMut(P::Move, P::State, u64),
    ) {
        let Tree { table, nodes } = &self.tree;
        self.problem.successors(state, |step, next| {
            let cost = nodes[from].cost.checked_add(self.problem.cost(state, &step, &next));
            if let Some(to) =
                table.find(&next).filter(|&to| to != from && cost == Some(nodes[to].cost))
            {
                emit(step, next, to);
            }
        });
    }

    fn tight_edges(&self, budget: &mut Budget) -> Result<Edges> {
        let ids = self.tree.nodes.ids();
        let (mut last_into, mut edges) =
            (SegmentedVec::filled(None, ids.end, budget)?, SegmentedVec::new());
        for from in
            ids.filter(|&id| self.roles[id] != Role::Goal && self.tree.nodes[id].cost <= self.cost)
        {
            let mut result = budget.tick();
            self.tight_moves(from, &self.tree.table.states()[from], |_, _, to| {
                let edge = Edge { from: from as u32, earlier: last_into[to].replace(edges.end()) };
                _ = edges.push(edge, budget).map_err(|error| result = Err(error));
            });
            result?;
        }
        Ok(Edges { last_into, edges })
    }

    /// The outer error ends the search; the inner one is the answer of [`count`](Self::count).
    fn mark_and_count(
        &mut self,
        edges: &Edges,
        goals: Vec<u64>,
        budget: &mut Budget,
    ) -> Result<Result<u128>> {
        let mut tallies =
            SegmentedVec::filled(Tally { paths: Some(0), waiting: 0 }, self.roles.end(), budget)?;
        let (mut pending, mut unfinished) = (Vec::new(), 0u64);
        goals.iter().try_for_each(|&goal| budget.push(&mut pending, goal))?;
        while let Some(to) = pending.pop() {
            budget.tick()?;
            unfinished += 1;
            for from in edges.sources(to) {
                tallies[from].waiting += 1;
                if core::mem::replace(&mut self.roles[from], Role::OnPath) == Role::Aside {
                    budget.push(&mut pending, from)?;
                }
            }
        }
        let add = |a: Option<u128>, b: Option<u128>| a?.checked_add(b?);
        goals.iter().for_each(|&goal| tallies[goal].paths = Some(1));
        let mut ready = goals;
        while let Some(to) = ready.pop() {
            budget.tick()?;
            unfinished -= 1;
            for from in edges.sources(to) {
                let Tally { paths, waiting } = tallies[from];
                tallies[from] =
                    Tally { paths: add(paths, tallies[to].paths), waiting: waiting - 1 };
                if waiting == 1 {
                    budget.push(&mut ready, from)?;
                }
            }
        }
        let total = (0..self.starts).map(|start| tallies[start].paths).fold(Some(0), add);
        Ok(total.filter(|_| unfinished == 0).ok_or_else(|| {
            let message = match unfinished {
                0 => "there are more than 2^128 best paths, too many to count",
                _ => "a loop of cost zero lies on a best path, so there are infinitely many",
            };
            Error::new(ErrorKind::Overflow, message)
        }))
    }

    /// What each of the paths costs.
    pub fn cost(&self) -> P::Cost {
        self.cost
    }

    /// How many paths there are. It is an error of kind [`Overflow`](ErrorKind::Overflow) if that
    /// is over `u128::MAX`, or infinite because several states on them form a loop of cost zero.
    pub fn count(&self) -> Result<u128> {
        self.count.clone()
    }

    /// The states that lie on any of the paths, each once.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        let on_paths = self.roles.ids().filter(|&id| self.roles[id] != Role::Aside);
        on_paths.map(|id| &self.tree.table.states()[id])
    }

    /// Whether `state` lies on any of the paths.
    pub fn contains(&self, state: &P::State) -> bool {
        self.tree.table.find(state).is_some_and(|id| self.roles[id] != Role::Aside)
    }

    /// The paths, made one at a time, in the order of the starts and the successors. None visits a
    /// state twice, so the listing ends even where the count is infinite. Many loops of cost zero can
    /// make it slow, since it then tries ways that lead only back.
    pub fn paths(&self) -> impl Iterator<Item = CostedPath<P>>
    where
        P::Move: Clone,
    {
        struct Branch<P: Weighted> {
            depth: usize,
            id: u64,
            step: Option<P::Move>,
            state: P::State,
        }
        let start = |id| Branch::<P> {
            depth: 0,
            id,
            step: None,
            state: self.tree.table.states()[id].clone(),
        };
        let mut branches: Vec<_> =
            (0..self.starts).rev().filter(|&id| self.roles[id] != Role::Aside).map(start).collect();
        let mut line: Vec<Branch<P>> = Vec::new();
        core::iter::from_fn(move || {
            loop {
                let branch = branches.pop()?;
                let (id, depth, state) = (branch.id, branch.depth + 1, branch.state.clone());
                line.truncate(branch.depth);
                line.push(branch);
                if self.roles[id] == Role::Goal {
                    let states = line.iter().map(|branch| branch.state.clone()).collect();
                    let moves = line.iter().filter_map(|branch| branch.step.clone()).collect();
                    return Some(Path::from_parts(states, moves, self.cost));
                }
                let first = branches.len();
                self.tight_moves(id, &state, |step, state, to| {
                    // A loop costs nothing, so only the states of equal cost can close one.
                    let cost = |id: u64| self.tree.nodes[id].cost;
                    let mut level =
                        line.iter().rev().take_while(|branch| cost(branch.id) == cost(to));
                    let is_loop = self.count.is_err() && level.any(|branch| branch.id == to);
                    if self.roles[to] != Role::Aside && !is_loop {
                        branches.push(Branch { depth, id: to, step: Some(step), state });
                    }
                });
                branches[first..].reverse();
            }
        })
    }
}
