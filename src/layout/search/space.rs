//! The census with a layout.

use alloc::sync::Arc;

use super::{
    Adapter, ByCode, LayoutThreading, Plain, Query, WithLayout, any_width, at_width, by_width,
    layout_method, threads_method,
};
use crate::builder::debug;
use crate::control::{Result, Stats, Stop, ignore};
use crate::engine::layered::OneThread;
use crate::explore::{Census, Layer, Space};
use crate::layout::{Code, Layout, LayoutStrategy};
use crate::problem::SearchProblem;
use crate::visited::Hashed;

impl<P: SearchProblem, V, O, T> Census<P, V, O, T> {
    layout_method!(Self { problem, strategy, limits, observer, threads } => WithLayout<Census<()>, P, L, V, O, T> where V, problem, {
        algorithm: Census { problem: (), strategy: Hashed, limits: limits.clone(), observer: ignore, threads: OneThread },
        strategy, limits, observer, threads
    });
}

threads_method!(Census<()>);

impl<
    P: SearchProblem,
    L: Layout<P::State>,
    V: LayoutStrategy,
    O: FnMut(&Stats),
    T: LayoutThreading<P, L, V>,
> WithLayout<Census<()>, P, L, V, O, T>
{
    /// Counts all layers, or as many as the limits allow.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails).
    pub fn run(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<LayoutSpace<P, L, V, O, T>> {
        let mut space = self.begin(starts)?;
        space.query.check(any_width!(&mut space.space, space => space.finish()))?;
        Ok(space)
    }

    /// Begins a census whose layers are then taken one by one, with their states.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails).
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<LayoutSpace<P, L, V, O, T>> {
        let Self { rules, limits, observer, threads, .. } = self;
        let query = Arc::new(Query::new::<V>(&rules)?);
        let space = at_width!(query, V, code => {
            let census = Census { problem: Adapter::new(&query, code), strategy: ByCode, limits, observer, threads };
            query.check(census.begin(query.codes(starts, |_| Ok(()))))?
        });
        Ok(LayoutSpace { space, query })
    }
}

type Inner<P, L, V, O, T, const N: usize> = Space<Plain<P, L, V, N>, ByCode, O, T>;

/// A [`Space`] whose states are stored by their layout.
#[must_use]
pub struct LayoutSpace<P, L, V = Hashed, O = fn(&Stats), T = OneThread>
where
    P: SearchProblem,
    L: Layout<P::State>,
    V: LayoutStrategy,
    T: LayoutThreading<P, L, V>,
{
    space: by_width!(Inner<P, L, V, O, T>),
    query: Arc<Query<P, L>>,
}

debug!(LayoutSpace<P, L, V, O, T> {} where P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy, T: LayoutThreading<P, L, V>);

impl<
    P: SearchProblem,
    L: Layout<P::State>,
    V: LayoutStrategy,
    O: FnMut(&Stats),
    T: LayoutThreading<P, L, V>,
> LayoutSpace<P, L, V, O, T>
{
    /// Finishes one more layer, the starts being the first. `None` once the census is complete or stopped.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](WithLayout#how-it-fails).
    pub fn next_layer(&mut self) -> Result<Option<Layer<'_, P::State>>> {
        let is_finished =
            any_width!(&mut self.space, space => space.next_layer().map(|layer| layer.is_some()));
        Ok(self.query.check(is_finished)?.then(|| self.farthest()))
    }

    /// The number of states at depth 0, 1, 2 and so on, for each finished layer.
    pub fn counts(&self) -> &[u64] {
        any_width!(&self.space, space => space.counts())
    }

    /// The number of states in the finished layers.
    pub fn total(&self) -> u64 {
        self.counts().iter().sum()
    }

    /// Whether every state has been counted.
    pub fn is_complete(&self) -> bool {
        self.query.check(Ok(())).is_ok() && any_width!(&self.space, space => space.is_complete())
    }

    /// The limit that ended the census, if one did.
    pub fn stop(&self) -> Option<Stop> {
        any_width!(&self.space, space => space.stop())
    }

    /// The last finished layer, as [`Space::farthest`] gives it.
    pub fn farthest(&self) -> Layer<'_, P::State> {
        let layout = &self.query.rules.layout;
        any_width!(&self.space, space => space.farthest().convert(move |code| code.decode(layout)))
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        any_width!(&self.space, space => space.stats())
    }
}
