//! Dijkstra's algorithm and A* with a layout.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::adapter::{Priced, translate};
use super::{
    Adapter, ByCode, Query, Rules, WithLayout, any_width, at_width, by_width, layout_method,
};
use crate::builder::debug;
use crate::control::{Path, Report, Result, Stats};
use crate::engine::CostedPath;
use crate::engine::layered::OneThread;
use crate::engine::replay::priced;
use crate::heuristic::{FnHeuristic, FnMoves, Heuristic, NoHeuristic, Unit};
use crate::layout::{Code, Layout, LayoutStrategy};
use crate::problem::{MaxCost, Weighted};
use crate::search::{AStar, CostMap, Dijkstra, Partial, Reported};
use crate::visited::Hashed;

/// What a [`WithLayout`] keeps of an [`AStar`] or a [`Dijkstra`]: the heuristic `H` and the limit on cost `K`.
#[derive(Debug)]
pub struct CostSettings<H = NoHeuristic, K = ()> {
    heuristic: H,
    max_cost: K,
    wants_nearest: bool,
}

impl<P: Weighted, H, V, O, K> AStar<P, H, V, O, K> {
    layout_method!(
        Self { problem, heuristic, strategy, limits, max_cost, observer, wants_nearest, .. }
        => WithLayout<CostSettings<H, K>, P, L, V, O> where V, problem, {
            algorithm: CostSettings { heuristic, max_cost, wants_nearest },
            strategy, limits, observer, threads: OneThread
        }
    );
}

impl<P: Weighted, V, O, K> Dijkstra<P, V, O, K> {
    /// Stores states by their [layout](mod@crate::layout), as [`AStar::layout`] does.
    pub fn layout<L: Layout<P::State>>(
        self,
        layout: L,
    ) -> WithLayout<CostSettings<NoHeuristic, K>, P, L, V, O>
    where
        V: LayoutStrategy,
    {
        self.0.layout(layout)
    }
}

/// A heuristic for codes. It evaluates each state anew, since a parent's memo may be that of its items in another order.
struct Decoding<'a, P, L, H>(&'a Rules<P, L>, &'a H);

impl<P: Weighted, L: Layout<P::State>, C: Code, H: Heuristic<P::State, P::Move, P::Cost>>
    Heuristic<C, P::Cost, P::Cost> for Decoding<'_, P, L, H>
{
    type Memo = H::Memo;
    const UNIT: Unit = H::UNIT;

    #[inline]
    fn evaluate(&self, code: &C) -> H::Memo {
        self.1.evaluate(&code.decode(&self.0.layout))
    }

    #[inline]
    fn update(&self, parent: &H::Memo, _: &P::Cost, child: &C) -> H::Memo {
        // An empty memo tells nothing of the state, so Dijkstra's algorithm need not decode it.
        if size_of::<H::Memo>() == 0 { parent.clone() } else { self.evaluate(child) }
    }

    #[inline(always)]
    fn estimate(&self, memo: &H::Memo) -> P::Cost {
        self.1.estimate(memo)
    }

    #[inline(always)]
    fn is_dead_end(&self, memo: &H::Memo) -> bool {
        self.1.is_dead_end(memo)
    }
}

impl<P: Weighted, L: Layout<P::State>, H, K: MaxCost<P::Cost>, V, O: FnMut(&Stats)>
    WithLayout<CostSettings<H, K>, P, L, V, O>
{
    /// Sets the [`Heuristic`], which may be a reference.
    pub fn heuristic<G: Heuristic<P::State, P::Move, P::Cost>>(
        self,
        heuristic: G,
    ) -> WithLayout<CostSettings<G, K>, P, L, V, O> {
        self.map_algorithm(|CostSettings { max_cost, wants_nearest, .. }| CostSettings {
            heuristic,
            max_cost,
            wants_nearest,
        })
    }

    /// Sets a function as the heuristic. It must never overestimate the cost to a goal.
    pub fn heuristic_fn<F: Fn(&P::State) -> P::Cost>(
        self,
        estimate: F,
    ) -> WithLayout<CostSettings<FnHeuristic<F>, K>, P, L, V, O> {
        self.heuristic(FnHeuristic(estimate))
    }

    /// Sets a function that counts moves as the heuristic, as [`AStar::heuristic_moves`] does.
    pub fn heuristic_moves<F: Fn(&P::State) -> usize>(
        self,
        moves: F,
    ) -> WithLayout<CostSettings<FnMoves<F>, K>, P, L, V, O> {
        self.heuristic(FnMoves(moves))
    }

    /// Accepts no path that costs more than `max_cost`, as [`AStar::max_cost`] does.
    pub fn max_cost(self, max_cost: P::Cost) -> WithLayout<CostSettings<H, P::Cost>, P, L, V, O> {
        self.map_algorithm(|CostSettings { heuristic, wants_nearest, .. }| CostSettings {
            heuristic,
            max_cost,
            wants_nearest,
        })
    }

    /// If no goal can be reached, reports the path to the nearest state, as [`AStar::or_nearest`] does.
    pub fn or_nearest(self) -> Self {
        self.map_algorithm(|settings| CostSettings { wants_nearest: true, ..settings })
    }

    /// A cheapest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails).
    pub fn solve(&mut self, start: P::State) -> Result<Reported<P>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: LayoutStrategy,
    {
        self.solve_any([start])
    }

    /// A cheapest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails).
    pub fn solve_any(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<Reported<P>>
    where
        H: Heuristic<P::State, P::Move, P::Cost>,
        V: LayoutStrategy,
    {
        let Self { algorithm, rules, limits, observer, .. } = self;
        let (query, heuristic) =
            (&Arc::new(Query::new::<V>(rules)?), Decoding(rules, &algorithm.heuristic));
        let report = at_width!(query, V, code => {
            let search = AStar::new(Adapter::<_, _, _, Priced>::new(query, code)).heuristic(heuristic);
            let mut search = algorithm.apply_to(search.visited(ByCode).limits(limits.clone()).observer(observer));
            let (mut report, starts) = query.run_from(starts, |codes| search.solve_any(codes))?;
            let real = |path: Path<_, _, _>| query.retrace(&starts, path.states(), priced);
            let partial = report.partial.take().map(|Partial { lower_bound, path }| {
                real(path).map(|path| Partial { lower_bound, path })
            });
            Report { partial: partial.transpose()?, ..translate(report, |path| query.check_solution(real(path)?))? }
        });
        Ok(any_width!(report, report => report))
    }
}

impl<H, K: Copy> CostSettings<H, K> {
    /// `search` with this limit on cost, and this wish for the nearest state.
    fn apply_to<Q, G, V, O>(&self, search: AStar<Q, G, V, O>) -> AStar<Q, G, V, O, K> {
        let AStar { problem, heuristic, strategy, limits, observer, buffers, .. } = search;
        let Self { max_cost, wants_nearest, .. } = *self;
        AStar { problem, heuristic, strategy, limits, max_cost, observer, wants_nearest, buffers }
    }
}

impl<P: Weighted, L: Layout<P::State>, K: MaxCost<P::Cost>, V: LayoutStrategy, O: FnMut(&Stats)>
    WithLayout<CostSettings<NoHeuristic, K>, P, L, V, O>
{
    /// The least cost from `starts` to every state they reach, as by [`Dijkstra::costs`].
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails), and [`Stopped`](crate::ErrorKind::Stopped) at one of
    /// the [`Limits`](crate::Limits).
    pub fn costs(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<LayoutCostMap<P, L, V>> {
        let Self { algorithm, rules, limits, observer, .. } = self;
        let (query, kept) = (Arc::new(Query::new::<V>(&rules)?), &mut Vec::new());
        let map = at_width!(query, V, code => {
            let search = AStar::new(Adapter::new(&query, code)).visited(ByCode).limits(limits).observer(observer);
            let (map, starts) = query.run_from(starts, |codes| Dijkstra(algorithm.apply_to(search)).costs(codes))?;
            *kept = starts;
            map
        });
        Ok(LayoutCostMap { map, query, starts: core::mem::take(kept) })
    }
}

type Inner<P, L, V, const N: usize> =
    CostMap<Adapter<P, L, <V as LayoutStrategy>::Code<N>, Priced>, ByCode>;

/// A [`CostMap`] whose states are stored by their layout.
pub struct LayoutCostMap<P: Weighted, L: Layout<P::State>, V: LayoutStrategy = Hashed> {
    map: by_width!(Inner<P, L, V>),
    query: Arc<Query<P, L>>,
    starts: Vec<P::State>,
}

debug!(LayoutCostMap<P, L, V> {} where P: Weighted, L: Layout<P::State>, V: LayoutStrategy);

impl<P: Weighted, L: Layout<P::State>, V: LayoutStrategy> LayoutCostMap<P, L, V> {
    /// The least cost of `state`, or `None` if it cannot be reached or lies beyond the limit.
    pub fn cost(&self, state: &P::State) -> Option<P::Cost> {
        any_width!(&self.map, map => map.cost(&Code::encode(&self.query.rules.layout, state).ok()?))
    }

    /// A cheapest path from a start to `state`, if it has a cost.
    ///
    /// # Errors
    ///
    /// If the path does not replay.
    pub fn path(&self, state: &P::State) -> Result<Option<CostedPath<P>>> {
        any_width!(&self.map, map => {
            let Ok(code) = Code::encode(&self.query.rules.layout, state) else { return Ok(None) };
            map.route(&code)?.map(|codes| self.query.retrace(&self.starts, &codes, priced)).transpose()
        })
    }

    /// The states and their costs, in the order they were found.
    pub fn iter(&self) -> impl Iterator<Item = (P::State, P::Cost)> {
        let layout = &self.query.rules.layout;
        let all: Box<dyn Iterator<Item = _>> = any_width!(&self.map, map => Box::new(map.iter().map(|(code, cost)| (code.decode(layout), cost))));
        all
    }

    /// The work of the search.
    pub fn stats(&self) -> Stats {
        any_width!(&self.map, map => map.stats())
    }
}
