//! Distance tables with a layout.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{
    Adapter, ByCode, LayoutThreading, Plain, Query, Unpriced, WithLayout, any_width, at_width,
    by_width, layout_method, threads_method,
};
use crate::builder::debug;
use crate::control::{Error, Path, Result, Stats, ignore};
use crate::engine::layered::OneThread;
use crate::engine::replay::descend;
use crate::explore::{DistanceTable, Distances, Encoding};
use crate::layout::{Code, Layout, LayoutStrategy};
use crate::memory::try_with_capacity;
use crate::problem::Backward;
use crate::visited::Hashed;
#[cfg(feature = "std")]
use crate::{layout::DenseLayoutStrategy, problem::Identity};

impl<P: Backward, V, O, T> Distances<P, V, O, T> {
    layout_method!(
        Self { problem, strategy, limits, observer, threads, encoding, checks_moves }
        => WithLayout<Distances<()>, P, L, V, O, T> where V, problem, {
            algorithm: Distances {
                problem: (), strategy: Hashed, limits: limits.clone(), observer: ignore, threads: OneThread, encoding, checks_moves
            },
            strategy, limits, observer, threads
        }
    );
}

threads_method!(Distances<()>);

/// The table that `$make` gets from the plain builder `$distances`.
macro_rules! table {
    ($this:ident, $distances:ident => $make:expr) => {{
        let WithLayout { algorithm: Distances { encoding, checks_moves, .. }, rules, limits, observer, threads, .. } = $this;
        let mut query = Query::new::<V>(&rules)?;
        query.skips_misfits = !rules.problem.is_reversible();
        let query = Arc::new(query);
        let table = at_width!(query, V, code => {
            let problem = Adapter::<_, _, _, Unpriced>::new(&query, code);
            let $distances = Distances { problem, strategy: ByCode, limits, observer, threads, encoding, checks_moves };
            query.check($make)?
        });
        Ok(LayoutTable { table, query })
    }};
}

impl<
    P: Backward,
    L: Layout<P::State>,
    V: LayoutStrategy,
    O: FnMut(&Stats),
    T: LayoutThreading<P, L, V>,
> WithLayout<Distances<()>, P, L, V, O, T>
{
    /// Keeps only each distance modulo 3, as [`Distances::compact`] does.
    pub fn compact(self) -> Self {
        self.map_algorithm(|distances| Distances { encoding: Encoding::Residues, ..distances })
    }

    /// Searches outward from all goals, against the moves.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`Distances::build`].
    pub fn build(self) -> Result<LayoutTable<P, L, V>> {
        table!(self, distances => distances.build())
    }
}

#[cfg(feature = "std")]
impl<
    P: Backward + Identity,
    L: Layout<P::State>,
    V: DenseLayoutStrategy,
    O: FnMut(&Stats),
    T: LayoutThreading<P, L, V>,
> WithLayout<Distances<()>, P, L, V, O, T>
{
    /// Loads tables without checking them against the moves, as [`Distances::trust_identity`] does. The identity must
    /// then change with the layout too.
    pub fn trust_identity(self) -> Self {
        self.map_algorithm(|distances| Distances { checks_moves: false, ..distances })
    }

    /// Reads a table that [`LayoutTable::save`] wrote under the same layout and strategy.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`Distances::load`].
    pub fn load(self, path: impl AsRef<std::path::Path>) -> Result<LayoutTable<P, L, V>> {
        // A table of another layout can lead to states that do not fit, so an error of the file comes first.
        table!(self, distances => Ok(distances.load(path.as_ref())?))
    }

    /// [`load`](Self::load)s the file if there is one, and otherwise [`build`](Self::build)s the table and saves it there.
    ///
    /// # Errors
    ///
    /// Those of `load`, `build` and `save`.
    pub fn load_or_build(self, path: impl AsRef<std::path::Path>) -> Result<LayoutTable<P, L, V>> {
        if path.as_ref().exists() {
            return self.load(path);
        }
        // The plain method would save a table that a misfit has cut short.
        crate::explore::check_writable(path.as_ref())?;
        self.build().and_then(|table| table.save(path).map(|()| table))
    }
}

type Inner<P, L, V, const N: usize> = DistanceTable<Plain<P, L, V, N>, ByCode>;

/// A [`DistanceTable`] whose states are stored by their layout. A look-up fails for a state that does not fit the
/// layout or that `check_start` rejects.
pub struct LayoutTable<P: Backward, L: Layout<P::State>, V: LayoutStrategy = Hashed> {
    table: by_width!(Inner<P, L, V>),
    query: Arc<Query<P, L>>,
}

debug!(LayoutTable<P, L, V> {} where P: Backward, L: Layout<P::State>, V: LayoutStrategy);

impl<P: Backward, L: Layout<P::State>, V: LayoutStrategy> LayoutTable<P, L, V> {
    /// The fewest moves from `state` to a goal, or `None` if it reaches none.
    ///
    /// # Errors
    ///
    /// If the state is refused, or the problem breaks a contract.
    pub fn distance(&self, state: &P::State) -> Result<Option<u64>> {
        any_width!(&self.table, table => table.look_up(&self.query.accept(state)?))
    }

    /// The first move of [`path`](Self::path), or `None` if `state` is a goal or reaches none.
    ///
    /// # Errors
    ///
    /// If the state is refused, or the problem breaks a contract.
    pub fn best_move(&self, state: &P::State) -> Result<Option<P::Move>> {
        let closer = self.distance(state)?.and_then(|distance| distance.checked_sub(1));
        closer.map(|distance| Ok(self.move_to(distance, state)?.0)).transpose()
    }

    /// A shortest path from `state` to a goal, or `None` if it reaches none.
    ///
    /// # Errors
    ///
    /// If the state is refused, or the problem breaks a contract.
    pub fn path(&self, state: &P::State) -> Result<Option<Path<P::State, P::Move>>> {
        let descent = |distance| {
            descend(self.problem(), (state, distance), |left, state| self.move_to(left, state))
        };
        self.distance(state)?.map(descent).transpose()
    }

    /// The first move from `state` to one at `distance`.
    fn move_to(&self, distance: u64, state: &P::State) -> Result<(P::Move, P::State)> {
        let (mut found, layout) = (None, &self.query.rules.layout);
        self.problem().successors(state, |step, next| {
            let is_closer = || {
                any_width!(&self.table, table => {
                    Code::encode(layout, &next).is_ok_and(|code| table.look_up(&code) == Ok(Some(distance)))
                })
            };
            if found.is_none() && is_closer() {
                found = Some((step, next));
            }
        });
        found.ok_or_else(Error::unrepeatable)
    }

    /// The number of states at distance 0, 1, 2 and so on.
    pub fn counts(&self) -> &[u64] {
        any_width!(&self.table, table => table.counts())
    }

    /// The states that need the most moves, as [`DistanceTable::farthest`] lists them.
    ///
    /// # Errors
    ///
    /// If there is no memory for the list.
    pub fn farthest(&self) -> Result<Vec<P::State>> {
        any_width!(&self.table, table => {
            let codes = table.farthest()?;
            let mut states = try_with_capacity(codes.len())?;
            states.extend(codes.into_iter().map(|code| code.decode(&self.query.rules.layout)));
            Ok(states)
        })
    }

    /// The problem that the table was built for.
    pub fn problem(&self) -> &P {
        &self.query.rules.problem
    }

    /// The work of building or loading it.
    pub fn stats(&self) -> Stats {
        any_width!(&self.table, table => table.stats())
    }

    /// Writes the table to a file, as [`DistanceTable::save`] does.
    ///
    /// # Errors
    ///
    /// [`Io`](crate::ErrorKind::Io) if the file cannot be written.
    #[cfg(feature = "std")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()>
    where
        P: Identity,
        V: DenseLayoutStrategy,
    {
        any_width!(&self.table, table => table.save(path))
    }
}
