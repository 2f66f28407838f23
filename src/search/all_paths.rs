//! All best paths: their number, their states and a listing.
//!
//! After a best-first search, an edge lies on a best path if it is tight (its end costs its
//! start plus itself) and tight edges lead on from it to a best goal. Counting and marking go over
//! those edges once, so they take time in proportion to the states.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::CostedPath;
use super::astar::{Engine, own_query};
use crate::builder::debug;
use crate::control::{Budget, Error, ErrorKind, Observer, Path, Report, Result, Stop};
use crate::engine::Driver;
use crate::engine::best_first::Tree;
use crate::engine::cheap_moves::check_cheap_moves;
use crate::engine::nodes::IdLookup;
use crate::heuristic::Heuristic;
use crate::memory::SegmentedVec;
use crate::problem::{Cost, Weighted, hopeful_starts};
use crate::visited::VisitedSet;

/// Every cheapest path from some starts to a goal, from the `all_paths` of [`Bfs`](crate::Bfs::all_paths),
/// [`Dijkstra`](crate::Dijkstra::all_paths) or [`AStar`](crate::AStar::all_paths).
///
/// A path ends at the first goal it meets. Two moves between the same states make two paths. Float
/// sums tie if they differ [only by rounding](Cost::is_below). If such differences could add up along a path
/// to more than [the tolerance](Cost#floats), only equal sums tie.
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
    tree: Tree<P, IdLookup<P::State, S>>,
    ties: Ties,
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

/// Which sums make an edge tight.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    WithinRounding,
    Exact,
}

/// The tight edges, as a list for each state of those that end there.
struct Edges<C> {
    last_into: SegmentedVec<Option<u64>>,
    edges: SegmentedVec<Edge<C>>,
}

struct Edge<C> {
    from: u32,
    price: C,
    earlier: Option<u64>,
}

impl<C: Copy> Edges<C> {
    fn sources(&self, to: u64) -> impl Iterator<Item = (u64, C)> {
        let edges = core::iter::successors(self.last_into[to], |&edge| self.edges[edge].earlier);
        edges.map(|edge| (self.edges[edge].from.into(), self.edges[edge].price))
    }
}

/// The paths from a state to the goals, and its edges that have yet to add theirs.
#[derive(Clone, Copy)]
struct Tally<C> {
    /// `None` once it has overflowed.
    paths: Option<u128>,
    /// The least and the greatest cost of those paths, if there are any.
    costs: Option<(C, C)>,
    waiting: u64,
}

impl<C: Cost> Tally<C> {
    const NONE: Self = Self { paths: Some(0), costs: None, waiting: 0 };

    /// Adds the paths of `next`, to which a move of this price leads.
    fn add(&mut self, price: C, next: Self) {
        self.paths = self.paths.zip(next.paths).and_then(|(own, more)| own.checked_add(more));
        let Some((low, high)) = next.costs else { return };
        let [low, high] = [low, high].map(|rest| price.checked_add(rest).unwrap_or(rest));
        let (least, most) = self.costs.unwrap_or((low, high));
        self.costs =
            Some((if low < least { low } else { least }, if high > most { high } else { most }));
    }
}

impl<P: Weighted, S: VisitedSet<P::State>> AllPaths<P, S> {
    pub(super) fn search<H: Heuristic<P::State, P::Move, P::Cost>>(
        problem: P,
        guide: (&H, impl FnOnce(&P) -> Result<S>),
        starts: impl IntoIterator<Item = P::State>,
        (engine, mut driver): (Engine<P, S, H::Memo>, Driver),
        observer: Observer<'_>,
    ) -> Result<Report<Self>> {
        let paths = Self::find(problem, guide, engine, starts, &mut driver, observer);
        driver.budget.report(paths)
    }

    fn find<H: Heuristic<P::State, P::Move, P::Cost>>(
        problem: P,
        (heuristic, new_set): (&H, impl FnOnce(&P) -> Result<S>),
        mut engine: Engine<P, S, H::Memo>,
        starts: impl IntoIterator<Item = P::State>,
        driver: &mut Driver,
        observer: Observer<'_>,
    ) -> Result<Option<Self>> {
        let mut query = own_query(&problem, heuristic);
        driver.seed(|budget| engine.seed(&mut query, hopeful_starts(&problem, starts), budget));
        let (starts, mut goals) = (driver.budget.stats.stored, Vec::new());
        // The first goal lowers the bound to its cost, so that the others are those that tie with it.
        let end = loop {
            match driver.finish(observer, |quota, budget| engine.step(&mut query, quota, budget)) {
                Ok(Some(goal)) => driver.budget.push(&mut goals, goal)?,
                Err(error) if error != Stop::Cost.into() => return Err(error),
                end => break end,
            }
            engine.bound = Some(engine.tree.g(goals[0] as usize));
            driver.resume();
        };
        drop(query);
        let budget = &mut driver.budget;
        let Some(cost) = engine.bound else { return Ok(None) };
        check_cheap_moves((&problem, heuristic, new_set), engine.tree.starts(), cost, budget)?;
        if goals.is_empty() {
            return end.map(|_| None);
        }
        let (tree, roles) = (engine.tree.without_memos(budget)?, SegmentedVec::new());
        let mut paths =
            Self { problem, tree, ties: Ties::WithinRounding, roles, starts, cost, count: Ok(0) };
        let held = budget.held();
        if !paths.mark_and_count(&goals, budget)? {
            (paths.ties, paths.roles) = (Ties::Exact, SegmentedVec::new());
            budget.release(budget.held() - held);
            paths.mark_and_count(&goals, budget)?;
        }
        Ok(Some(paths))
    }

    fn g(&self, id: u64) -> P::Cost {
        self.tree.g(id as usize)
    }

    fn state(&self, id: u64) -> &P::State {
        &self.tree.nodes[id as usize].state
    }

    /// Calls `emit` with each tight move from `state`, which has number `from`, its price, and the state that it leads
    /// to with its number.
    fn tight_moves(
        &self,
        from: u64,
        state: &P::State,
        mut emit: impl FnMut((P::Move, P::Cost), P::State, u64),
    ) {
        self.problem.successors(state, |step, next| {
            let price = self.problem.cost(state, &step, &next);
            let Some((g, to)) = self.g(from).checked_add(price).zip(self.tree.find(&next)) else {
                return;
            };
            let is_tight = g <= self.tree.g(to)
                || self.ties == Ties::WithinRounding && !self.tree.g(to).is_below(g);
            if is_tight && to as u64 != from {
                emit((step, price), next, to as u64);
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
            if self.roles[id] == Role::Goal || self.g(first).is_below(self.g(id)) {
                return true;
            }
            self.tight_moves(id, self.state(id), |_, _, to| pending.push(to));
        }
        false
    }

    fn tight_edges(&self, budget: &mut Budget) -> Result<Edges<P::Cost>> {
        let (mut last_into, mut edges) =
            (SegmentedVec::filled(None, self.roles.end(), budget)?, SegmentedVec::new());
        for from in self
            .roles
            .ids()
            .filter(|&id| self.roles[id] != Role::Goal && self.tree.is_closed(id as usize))
        {
            let mut result = budget.tick();
            self.tight_moves(from, self.state(from), |(_, price), _, to| {
                let edge =
                    Edge { from: from as u32, price, earlier: last_into[to].replace(edges.end()) };
                _ = edges.push(edge, budget).map_err(|error| result = Err(error));
            });
            result?;
        }
        Ok(Edges { last_into, edges })
    }

    /// Sets the roles and the count. Returns whether the costs of all paths are known to lie within the tolerance.
    fn mark_and_count(&mut self, goals: &[u64], budget: &mut Budget) -> Result<bool> {
        self.roles = SegmentedVec::filled(Role::Aside, self.tree.nodes.len() as u64, budget)?;
        goals.iter().for_each(|&goal| self.roles[goal] = Role::Goal);
        let (edges, mut tallies) = (
            self.tight_edges(budget)?,
            SegmentedVec::filled(Tally::NONE, self.roles.end(), budget)?,
        );
        let (mut pending, mut unfinished) = (Vec::new(), 0u64);
        goals.iter().try_for_each(|&goal| budget.push(&mut pending, goal))?;
        while let Some(to) = pending.pop() {
            budget.tick()?;
            unfinished += 1;
            for (from, _) in edges.sources(to) {
                tallies[from].waiting += 1;
                if core::mem::replace(&mut self.roles[from], Role::OnPath) == Role::Aside {
                    budget.push(&mut pending, from)?;
                }
            }
        }
        for &goal in goals {
            tallies[goal] =
                Tally { paths: Some(1), costs: Some((P::Cost::ZERO, P::Cost::ZERO)), waiting: 0 };
            budget.push(&mut pending, goal)?;
        }
        while let Some(to) = pending.pop() {
            budget.tick()?;
            unfinished -= 1;
            let next = tallies[to];
            for (from, price) in edges.sources(to) {
                tallies[from].add(price, next);
                tallies[from].waiting -= 1;
                if tallies[from].waiting == 0 {
                    budget.push(&mut pending, from)?;
                }
            }
        }
        let mut total = Tally::NONE;
        (0..self.starts).for_each(|start| total.add(P::Cost::ZERO, tallies[start]));
        self.count = total.paths.filter(|_| unfinished == 0).ok_or_else(|| {
            let message = match unfinished {
                0 => "there are more than 2^128 best paths, too many to count",
                _ => "a loop of cost zero lies on a best path, so there are infinitely many",
            };
            Error::new(ErrorKind::Overflow, message)
        });
        // The search itself may have used up a quarter of the tolerance.
        let is_close =
            |(least, most): (P::Cost, _)| !least.with_tolerance().with_tolerance().is_below(most);
        Ok(unfinished == 0 && total.costs.is_none_or(is_close))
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
        on_paths.map(|id| self.state(id))
    }

    /// Whether `state` lies on any of the paths.
    pub fn contains(&self, state: &P::State) -> bool {
        self.tree.find(state).is_some_and(|id| self.roles[id as u64] != Role::Aside)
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
        let start = |id| Branch::<P> { depth: 0, id, step: None, state: self.state(id).clone() };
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
                self.tight_moves(id, &state, |(step, _), state, to| onward.push((step, state, to)));
                for (step, state, to) in onward.into_iter().rev() {
                    let is_level = |id: &u64| !self.g(*id).is_below(self.g(to));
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
