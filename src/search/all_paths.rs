//! All best paths: their number, their states and a listing.
//!
//! After a best-first search, an edge lies on a best path if it is tight (its end costs its
//! start plus itself) and tight edges lead on from it to a best goal. Counting and marking go over
//! those edges once, so they take time in proportion to the states.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::CostedPath;
use super::astar::own_query;
use crate::builder::debug;
use crate::control::{Budget, Error, ErrorKind, Limits, Observer, Path, Report, Result, Stop};
use crate::engine::Driver;
use crate::engine::best_first::{BestFirst, SearchTree};
use crate::heuristic::Heuristic;
use crate::memory::SegmentedVec;
use crate::problem::{Cost, Weighted, hopeful_starts};
use crate::visited::VisitedSet;

/// Every cheapest path from some starts to a goal, from the `all_paths` of [`Bfs`](crate::Bfs::all_paths),
/// [`Dijkstra`](crate::Dijkstra::all_paths) or [`AStar`](crate::AStar::all_paths).
///
/// A path ends at the first goal it meets. Two moves between the same states make two paths. Float
/// sums tie if they differ [only by rounding](Cost::is_below).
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
    tree: SearchTree<P::State, P::Cost, S>,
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
    pub(super) fn search<H: Heuristic<P::State, P::Move, P::Cost>>(
        problem: P,
        heuristic: &H,
        engine: BestFirst<P, S, H::Memo>,
        starts: impl IntoIterator<Item = P::State>,
        limits: &Limits,
        observer: Observer<'_>,
    ) -> Result<Report<Self>> {
        let mut driver = Driver::new(limits);
        let paths = Self::find(problem, heuristic, engine, starts, &mut driver, observer);
        driver.budget.report(paths)
    }

    fn find<H: Heuristic<P::State, P::Move, P::Cost>>(
        problem: P,
        heuristic: &H,
        mut engine: BestFirst<P, S, H::Memo>,
        starts: impl IntoIterator<Item = P::State>,
        driver: &mut Driver,
        observer: Observer<'_>,
    ) -> Result<Option<Self>> {
        let mut query = own_query(&problem, heuristic);
        driver.seed(|budget| engine.seed(&mut query, hopeful_starts(&problem, starts), budget));
        let (starts, mut goals) = (driver.budget.stats.stored, Vec::new());
        // The first goal lowers the bound to its cost, so that the others are those that tie with it.
        loop {
            match driver.finish(observer, |quota, budget| engine.step(&mut query, quota, budget)) {
                Ok(Some(goal)) => driver.budget.push(&mut goals, goal)?,
                Err(error) if goals.is_empty() || error != Stop::Cost.into() => return Err(error),
                _ => break,
            }
            engine.bound = Some(engine.tree.cost(goals[0]));
            driver.resume();
        }
        drop(query);
        let Some(cost) = goals.first().map(|&goal| engine.tree.cost(goal)) else { return Ok(None) };
        let budget = &mut driver.budget;
        let tree = engine.tree.without_memos(budget)?;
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
        self.problem.successors(state, |step, next| {
            let cost = self.tree.cost(from).checked_add(self.problem.cost(state, &step, &next));
            let is_tight = |&to: &u64| {
                to != from && cost.is_some_and(|cost| !self.tree.cost(to).is_below(cost))
            };
            if let Some(to) = self.tree.registry.find(&next).filter(is_tight) {
                emit(step, next, to);
            }
        });
    }

    /// Whether tight moves lead from state `first` to a goal without meeting `blocked`, the states of
    /// its own cost that are on the path so far. A loop costs nothing, so it cannot come back to
    /// them once the cost has risen.
    fn has_way_out(&self, first: u64, mut blocked: BTreeSet<u64>) -> bool {
        let mut pending = Vec::from([first]);
        while let Some(id) = pending.pop() {
            if self.roles[id] == Role::Aside || !blocked.insert(id) {
                continue;
            }
            if self.roles[id] == Role::Goal || self.tree.cost(first).is_below(self.tree.cost(id)) {
                return true;
            }
            self.tight_moves(id, &self.tree.registry.states()[id], |_, _, to| pending.push(to));
        }
        false
    }

    fn tight_edges(&self, budget: &mut Budget) -> Result<Edges> {
        let ids = self.tree.nodes.ids();
        let (mut last_into, mut edges) =
            (SegmentedVec::filled(None, ids.end, budget)?, SegmentedVec::new());
        for from in ids.filter(|&id| self.roles[id] != Role::Goal && self.tree.is_closed(id)) {
            let mut result = budget.tick();
            self.tight_moves(from, &self.tree.registry.states()[from], |_, _, to| {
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
    ///
    /// # Errors
    ///
    /// If they are too many, as above.
    pub fn count(&self) -> Result<u128> {
        self.count.clone()
    }

    /// The states that lie on any of the paths, each once.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        let on_paths = self.roles.ids().filter(|&id| self.roles[id] != Role::Aside);
        on_paths.map(|id| &self.tree.registry.states()[id])
    }

    /// Whether `state` lies on any of the paths.
    pub fn contains(&self, state: &P::State) -> bool {
        self.tree.registry.find(state).is_some_and(|id| self.roles[id] != Role::Aside)
    }

    /// The paths, made one at a time, in the order of the starts and the successors. None visits a
    /// state twice, so the listing ends even where the count is infinite. No way is tried that leads
    /// only back, so the time from one path to the next is polynomial in the number of states. The
    /// paths are allocated like any `Vec`, outside the limits.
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
            state: self.tree.registry.states()[id].clone(),
        };
        let mut branches: Vec<_> =
            (0..self.starts).rev().filter(|&id| self.roles[id] != Role::Aside).map(start).collect();
        let mut path: Vec<Branch<P>> = Vec::new();
        core::iter::from_fn(move || {
            loop {
                let branch = branches.pop()?;
                let (id, depth, state) = (branch.id, branch.depth + 1, branch.state.clone());
                path.truncate(branch.depth);
                path.push(branch);
                if self.roles[id] == Role::Goal {
                    let states = path.iter().map(|branch| branch.state.clone()).collect();
                    let moves = path.iter().filter_map(|branch| branch.step.clone()).collect();
                    return Some(Path::from_parts(states, moves, self.cost));
                }
                let mut onward = Vec::new();
                self.tight_moves(id, &state, |step, state, to| onward.push((step, state, to)));
                for (step, state, to) in onward.into_iter().rev() {
                    let is_level = |id: &u64| !self.tree.cost(*id).is_below(self.tree.cost(to));
                    let level = path.iter().rev().map(|branch| branch.id).take_while(is_level);
                    // Paths that can be counted have no loops to avoid.
                    if self.roles[to] != Role::Aside
                        && (self.count.is_ok() || self.has_way_out(to, level.collect()))
                    {
                        branches.push(Branch { depth, id: to, step: Some(step), state });
                    }
                }
            }
        })
    }
}
