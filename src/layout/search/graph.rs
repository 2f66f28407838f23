//! State graphs with a layout.

use alloc::sync::Arc;

use super::{
    Adapter, ByCode, Plain, Query, Rules, Unpriced, WithLayout, any_width, at_width, by_width,
    layout_method,
};
use crate::builder::debug;
use crate::control::{Result, Stats, ignore};
use crate::engine::layered::OneThread;
use crate::explore::{ByStrategy, Numbering, SolvedGraph, StateGraph};
use crate::layout::{Code, Layout, LayoutStrategy};
use crate::problem::SearchProblem;
use crate::visited::Hashed;

impl<P: SearchProblem, V, O> StateGraph<P, V, O> {
    layout_method!(Self { problem, strategy, limits, observer } => WithLayout<StateGraph<()>, P, L, V, O> where V, problem, {
        algorithm: StateGraph { problem: (), strategy: Hashed, limits: limits.clone(), observer: ignore },
        strategy, limits, observer, threads: OneThread
    });
}

impl<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy, O: FnMut(&Stats)>
    WithLayout<StateGraph<()>, P, L, V, O>
{
    /// The graph of all states that `starts` reach.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails), and [`Stopped`](crate::ErrorKind::Stopped) at a limit.
    pub fn build(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<SolvedGraph<P, ByLayout<P, L, V>>> {
        let Self { rules, limits, observer, .. } = self;
        let query = Arc::new(Query::new::<V>(&rules)?);
        let analysis;
        let codes = at_width!(query, V, code => {
            let problem = Adapter::<_, _, _, Unpriced>::new(&query, code);
            let builder = StateGraph { problem, strategy: ByCode, limits, observer };
            let graph = query.check(builder.build(query.codes(starts, |_| Ok(()))))?;
            analysis = graph.analysis;
            graph.states
        });
        drop(query);
        let Rules { problem, layout } = Arc::into_inner(rules).expect("the search has ended");
        Ok(SolvedGraph { problem, states: ByLayout { layout, codes }, analysis })
    }
}

type Codes<P, L, V, const N: usize> = ByStrategy<Plain<P, L, V, N>, ByCode>;

/// The states of a graph with the layout `L`, under the strategy `V`.
pub struct ByLayout<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy = Hashed> {
    layout: L,
    codes: by_width!(Codes<P, L, V>),
}

debug!(ByLayout<P, L, V> {} where P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy);

impl<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy> Numbering<P::State>
    for ByLayout<P, L, V>
{
    fn number(&self, state: &P::State) -> Option<u64> {
        any_width!(&self.codes, codes => codes.number(&Code::encode(&self.layout, state).ok()?))
    }

    fn state(&self, number: u64) -> P::State {
        any_width!(&self.codes, codes => codes.state(number).decode(&self.layout))
    }
}
