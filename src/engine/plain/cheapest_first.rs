//! Best-first search for [`dijkstra`](crate::dijkstra), [`astar`](crate::astar) and
//! [`dijkstra_reach`](crate::dijkstra_reach).

use core::hash::Hash;

use super::node_map::{Node, NodeMap, take_path};
use crate::control::{Budget, Error, Limits, Path, Result};
use crate::engine::best_first::{Entry, OpenList, Status, Ties};
use crate::engine::lazily;
use crate::engine::successors::{Successor, Successors};
use crate::memory::Buffer;
use crate::memory::cpu::inlined3;
use crate::problem::{Cost, allow_overflow, checked_cost};
use crate::visited::LOOKAHEAD;

/// What a heuristic says of a state, which is asked once and kept: `()` if there is none, or [`Remaining`].
pub(crate) trait Estimate<C>: Copy {
    /// What is kept of a move's cost. Only under a heuristic can a state become cheaper after the search has
    /// passed it, so that a path has to be added up anew.
    type Price: Copy;

    fn cost(self) -> C;
    fn keep(price: C) -> Self::Price;
    fn kept(price: Self::Price) -> Option<C>;
}

impl<C: Cost> Estimate<C> for () {
    type Price = ();

    #[inline(always)]
    fn cost(self) -> C {
        C::ZERO
    }

    #[inline(always)]
    fn keep(_: C) {}

    #[inline(always)]
    fn kept((): ()) -> Option<C> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Remaining<C>(pub C);

impl<C: Cost> Estimate<C> for Remaining<C> {
    type Price = C;

    #[inline(always)]
    fn cost(self) -> C {
        self.0
    }

    #[inline(always)]
    fn keep(price: C) -> C {
        price
    }

    #[inline(always)]
    fn kept(price: C) -> Option<C> {
        Some(price)
    }
}

/// The cheapest known way to a state. It is packed, so that the status shares a word with a move.
#[repr(C, packed)]
struct Way<C, H: Estimate<C>> {
    cost: C,
    /// Of the last move alone.
    price: H::Price,
    estimate: H,
    status: Status,
}

impl<C: Cost, H: Estimate<C>> Way<C, H> {
    #[inline(always)]
    fn at_start(estimate: H) -> Self {
        Self { cost: C::ZERO, price: H::keep(C::ZERO), estimate, status: Status::Open }
    }
}

/// The states that are still to be dealt with.
struct Waiting<S, M, C, Price> {
    /// It has left the open list, and is expanded next.
    next: Option<Entry<C, ()>>,
    open: OpenList<C, ()>,
    /// Each has its move, the cost from the start, the cost of the move and the parent.
    gathered: Successors<S, (M, C, Price, u32)>,
    overflowed: Buffer<S>,
}

impl<S, M, C: Cost, Price> Waiting<S, M, C, Price> {
    /// Only the start waits.
    #[inline(always)]
    fn new(priority: C) -> Self {
        let next = Some(Entry { priority, id: 0, depth: 0, last: () });
        Self { next, open: OpenList::new(), gathered: Successors::new(), overflowed: Buffer::new() }
    }
}

#[inline]
pub(crate) fn cheapest_first<S: Clone + Eq + Hash, M, C: Cost, H: Estimate<C>>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
    mut estimate: impl FnMut(&S) -> H,
    mut is_goal: impl FnMut(&S) -> bool,
) -> Result<Option<Path<S, M, C>>> {
    let (budget, first_estimate) = (&mut Budget::new(&Limits::new()), estimate(&start));
    let Some(priority) = checked_cost(first_estimate.cost(), "an estimate")? else {
        return if is_goal(&start) { Err(Error::goal_is_dead_end()) } else { Ok(None) };
    };
    let (mut map, mut waiting) =
        (NodeMap::new(start, Way::at_start(first_estimate), budget)?, Waiting::new(priority));
    let goal = next_goal(&mut map, &mut waiting, successors, estimate, is_goal, budget)?;
    goal.map(|goal| priced_path(&mut map, goal)).transpose()
}

/// A search with no estimate, in which every state is a goal.
#[inline]
pub(crate) fn cheapest_first_reach<S: Clone + Eq + Hash, M, C: Cost>(
    start: S,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
) -> impl Iterator<Item = Result<(S, C)>> {
    let (mut budget, mut waiting) = (Budget::new(&Limits::new()), Waiting::new(C::ZERO));
    lazily(NodeMap::new(start, Way::at_start(()), &mut budget), move |map| {
        let id = next_goal(
            map,
            &mut waiting,
            // No path is returned, so the moves are not stored.
            #[inline(always)]
            |state, go| {
                successors(
                    state,
                    &mut inlined3(
                        #[inline(always)]
                        |_, to, price| go((), to, price),
                    ),
                );
            },
            |_| (),
            |_| true,
            &mut budget,
        )?;
        Ok(id.map(|id| (map.nodes[id].state.clone(), map.nodes[id].data.cost)))
    })
}

/// The loop of [`BestFirst`](crate::engine::best_first::BestFirst), with `f = g + h`.
#[inline(always)]
fn next_goal<S: Clone + Eq + Hash, M, C: Cost, H: Estimate<C>>(
    map: &mut NodeMap<S, M, Way<C, H>>,
    Waiting { next, open, gathered, overflowed }: &mut Waiting<S, M, C, H::Price>,
    mut successors: impl FnMut(&S, &mut dyn FnMut(M, S, C)),
    mut estimate: impl FnMut(&S) -> H,
    mut is_goal: impl FnMut(&S) -> bool,
    budget: &mut Budget,
) -> Result<Option<usize>> {
    while let Some(Entry { id: parent, depth, .. }) = *next {
        let node = &mut map.nodes[parent as usize];
        let (status, g) =
            (core::mem::replace(&mut node.data.status, Status::Closed), node.data.cost);
        if status == Status::Open && is_goal(&node.state) {
            // If the search goes on, it expands this state with no second goal test.
            node.data.status = Status::Reopened;
            return Ok(Some(parent as usize));
        }
        if status != Status::Closed {
            let mut emit = inlined3(
                #[inline(always)]
                |step, state, price| match g.checked_add(price) {
                    Some(cost) if price >= C::ZERO => match map.glance(&state) {
                        (_, Some(known)) if !cost.is_below(known.cost) => {}
                        (token, _) => gathered.push(
                            Successor { token, state, edge: (step, cost, H::keep(price), parent) },
                            0,
                            budget,
                        ),
                    },
                    _ => pass_over(state, price, overflowed, budget)
                        .unwrap_or_else(|error| gathered.fail(error)),
                },
            );
            successors(&map.nodes[parent as usize].state, &mut emit);
            gathered.check()?;
        }
        // Past the cache, the successors of states that tie wait together.
        if map.is_cached() || gathered.items.len() >= LOOKAHEAD || open.next_tie().is_none() {
            for Successor { token, state, edge: (step, cost, price, parent) } in
                gathered.items.drain()
            {
                let id = match map.find(token, &state) {
                    Ok(id) if !cost.is_below(map.nodes[id].data.cost) => continue,
                    Ok(id) => {
                        let node = &mut map.nodes[id];
                        (node.step, node.parent) = (Some(step), parent);
                        node.data = Way {
                            cost,
                            price,
                            status: node.data.status.on_cheaper_way(),
                            ..node.data
                        };
                        id
                    }
                    Err(vacancy) => {
                        let data =
                            Way { cost, price, estimate: estimate(&state), status: Status::Open };
                        map.add(
                            vacancy,
                            token,
                            Node { state, step: Some(step), parent, data },
                            budget,
                        )?
                    }
                };
                let h = map.nodes[id].data.estimate.cost();
                match cost.checked_add(h) {
                    Some(priority) if h >= C::ZERO => open.push(
                        Entry { priority, id: id as u32, depth: depth + 1, last: () },
                        budget,
                    )?,
                    _ if checked_cost(h, "an estimate")?.is_none() => {}
                    _ => pass_over(map.nodes[id].state.clone(), C::ZERO, overflowed, budget)?,
                }
            }
        }
        *next = open.pop(const { Ties::under::<H>() });
    }
    // A state that was left out for its cost alone might have led to a goal.
    for state in &**overflowed {
        let is_expanded = matches!(map.find(map.glance(state).0, state), Ok(id) if map.nodes[id].data.status != Status::Open);
        if !is_expanded && checked_cost(estimate(state).cost(), "an estimate")?.is_some() {
            return Err(Error::cost_overflow());
        }
    }
    Ok(None)
}

/// Deals with a state whose last move's `price` is invalid, is infinite, or overflows the sum.
#[cold]
fn pass_over<S, C: Cost>(
    state: S,
    price: C,
    overflowed: &mut Buffer<S>,
    budget: &mut Budget,
) -> Result<()> {
    match checked_cost(price, "the cost of a move")? {
        Some(_) => allow_overflow::<C>().and_then(|()| overflowed.push(state, budget)),
        None => Ok(()),
    }
}

/// Adds up the cost anew, since an ancestor may have become cheaper after the search passed it.
fn priced_path<S: Clone + Eq + Hash, M, C: Cost, H: Estimate<C>>(
    map: &mut NodeMap<S, M, Way<C, H>>,
    goal: usize,
) -> Result<Path<S, M, C>> {
    if H::kept(map.nodes[goal].data.price).is_none() {
        let cost = map.nodes[goal].data.cost;
        return Ok(take_path(&mut map.nodes, goal, |_| {})?.with_cost(cost));
    }
    let mut total = Some(C::ZERO);
    let path = take_path(&mut map.nodes, goal, |way| {
        total = total.and_then(|total| total.checked_add(H::kept(way.price)?))
    })?;
    total.map(|total| path.with_cost(total)).ok_or_else(Error::cost_overflow)
}
