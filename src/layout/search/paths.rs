//! Breadth-first, bidirectional and depth-first search with a layout.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::adapter::translate;
use super::{
    Adapter, ByCode, LayoutThreading, Query, Unpriced, WithLayout, any_width, at_width,
    layout_method, threads_method,
};
use crate::control::{Path, Report, Result, Stats, ignore};
use crate::engine::layered::OneThread;
use crate::engine::lazily;
use crate::layout::{Layout, LayoutStrategy};
use crate::memory::try_push;
use crate::problem::{Backward, SearchProblem, UnitCost};
use crate::search::{Bfs, Bidirectional, Dfs};
use crate::visited::Hashed;

/// Defines `solve` and `solve_any` by `$search`, which makes the plain builder for the adapter `$problem`.
macro_rules! solve_methods {
    ($what:literal, $this:ident, $problem:ident => $search:expr) => {
        #[doc = concat!($what, " from `start` to a goal.")]
        ///
        /// # Errors
        ///
        /// Those of [a search with a layout](Self#how-it-fails).
        pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>> {
            self.solve_any([start])
        }

        #[doc = concat!($what, " from any of `starts` to a goal.")]
        ///
        /// # Errors
        ///
        /// Those of [a search with a layout](Self#how-it-fails).
        pub fn solve_any(
            &mut $this,
            starts: impl IntoIterator<Item = P::State>,
        ) -> Result<Report<Path<P::State, P::Move>>> {
            let query = &Arc::new(Query::new::<V>(&$this.rules)?);
            let report = at_width!(query, V, code => {
                let $problem = Adapter::<_, _, _, Unpriced>::new(query, code);
                let (report, starts) = query.run_from(starts, |codes| $search.solve_any(codes))?;
                translate(report, |path| query.real_path(&starts, &path))
            });
            any_width!(report, report => report)
        }
    };
}

impl<P: SearchProblem, V, O, T> Bfs<P, V, O, T> {
    layout_method!(Self { problem, strategy, limits, observer, threads, .. } => WithLayout<Bfs<()>, P, L, V, O, T> where V, problem, {
        algorithm: Bfs::with((), Hashed, limits.clone(), ignore, OneThread), strategy, limits, observer, threads
    });
}

threads_method!(Bfs<()>);

impl<
    P: SearchProblem,
    L: Layout<P::State>,
    V: LayoutStrategy,
    O: FnMut(&Stats),
    T: LayoutThreading<P, L, V>,
> WithLayout<Bfs<()>, P, L, V, O, T>
{
    solve_methods!("A shortest path", self, problem => self.bfs(problem));

    /// The fewest moves from `start` to a goal. It saves the four bytes a state that a path needs.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails).
    pub fn distance(&mut self, start: P::State) -> Result<Report<u64>> {
        let query = &Arc::new(Query::new::<V>(&self.rules)?);
        let report = at_width!(query, V, code => {
            self.bfs(Adapter::<_, _, _, Unpriced>::new(query, code)).distance(query.accept_start(&start)?)
        });
        query.check(any_width!(report, report => report))
    }

    fn bfs<Q>(&mut self, problem: Q) -> Bfs<Q, ByCode, &mut O, T> {
        Bfs::with(problem, ByCode, self.limits.clone(), &mut self.observer, self.threads)
    }
}

impl<P: Backward, V, O> Bidirectional<P, V, O> {
    layout_method!(Self { problem, strategy, limits, observer, .. } => WithLayout<Bidirectional<()>, P, L, V, O> where V, problem, {
        algorithm: Bidirectional::with((), Hashed, limits.clone(), ignore), strategy, limits, observer, threads: OneThread
    });
}

impl<P: Backward, L: Layout<P::State>, V: LayoutStrategy, O: FnMut(&Stats)>
    WithLayout<Bidirectional<()>, P, L, V, O>
{
    solve_methods!("A shortest path", self, problem => {
        Bidirectional::with(problem, ByCode, self.limits.clone(), &mut self.observer)
    });
}

impl<P: SearchProblem, V, O> Dfs<P, V, O> {
    layout_method!(Self { problem, strategy, skip, limits, observer } => WithLayout<Dfs<()>, P, L, V, O> where V, problem.0, {
        algorithm: Dfs { problem: UnitCost(()), strategy: Hashed, skip, limits: limits.clone(), observer: ignore },
        strategy, limits, observer, threads: OneThread
    });
}

impl<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy, O: FnMut(&Stats)>
    WithLayout<Dfs<()>, P, L, V, O>
{
    /// Remembers no states but those on the current path, as [`Dfs::backtracking`] does.
    pub fn backtracking(self) -> Self {
        self.map_algorithm(|dfs| Dfs { skip: crate::engine::depth_first::Skip::OnPath, ..dfs })
    }

    solve_methods!("The first path", self, problem => {
        let (skip, limits) = (self.algorithm.skip, self.limits.clone());
        Dfs { problem: UnitCost(problem), strategy: ByCode, skip, limits, observer: &mut self.observer }
    });

    /// The solutions from `starts`, each found when it is asked for, as by [`Dfs::solutions`].
    ///
    /// # Errors
    ///
    /// An item may be an error of [a search with a layout](Self#how-it-fails), or
    /// [`Stopped`](crate::ErrorKind::Stopped) at a limit, and is then the last.
    pub fn solutions(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> impl Iterator<Item = Result<Path<P::State, P::Move>>> {
        let Self { algorithm: Dfs { skip, .. }, rules, limits, observer, .. } = self;
        let search = Query::new::<V>(&rules).map(Arc::new).and_then(|query| {
            let mut kept = Vec::new();
            let paths = at_width!(query, V, code => {
                let (problem, mut codes) = (UnitCost(Adapter::<_, _, _, Unpriced>::new(&query, code)), Vec::new());
                query.codes(starts, |start| try_push(&mut kept, start)).try_for_each(|code| try_push(&mut codes, code))?;
                Dfs { problem, strategy: ByCode, skip, limits, observer }.solutions(codes)
            });
            Ok((query, kept, paths))
        });
        lazily(search, |(query, starts, paths)| {
            any_width!(paths, paths => {
                query.check(paths.next().transpose())?.map(|path| query.real_path(starts, &path)).transpose()
            })
        })
    }
}
