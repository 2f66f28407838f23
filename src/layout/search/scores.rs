//! Branch and bound with a layout.

use alloc::sync::Arc;
use core::marker::PhantomData;

use super::adapter::translate;
use super::{Adapter, ByCode, Query, Unpriced, WithLayout, any_width, at_width, layout_method};
use crate::control::{Error, Report, Result, Scored, Stats};
use crate::engine::depth_first::{Sense, Skip};
use crate::engine::layered::OneThread;
use crate::engine::replay::follow;
use crate::layout::{Code, Layout, LayoutStrategy};
use crate::problem::{Cost, SearchProblem, UnitCost};
use crate::search::{Best, BranchAndBound, ScoreSettings};

impl<P: SearchProblem, R, B, V, O> BranchAndBound<P, R, B, V, O> {
    layout_method!(
        Self { problem, settings, strategy, limits, observer } => WithLayout<ScoreSettings<R, B>, P, L, V, O> where V,
        problem.0,
        { algorithm: settings, strategy, limits, observer, threads: OneThread }
    );
}

impl<P, K, R, B, L, V, O> WithLayout<ScoreSettings<R, B>, P, L, V, O>
where
    P: SearchProblem,
    K: Cost,
    R: Fn(&P::State) -> K,
    B: Fn(&P::State) -> K,
    L: Layout<P::State>,
    V: LayoutStrategy,
    O: FnMut(&Stats),
{
    /// Seeks the lowest score, as [`BranchAndBound::minimize`] does.
    pub fn minimize(self) -> Self {
        self.map_algorithm(|settings| ScoreSettings { sense: Sense::Minimize, ..settings })
    }

    /// Counts only the problem's goals, as [`BranchAndBound::goals_only`] does.
    pub fn goals_only(self) -> Self {
        self.map_algorithm(|settings| ScoreSettings { counts_all: false, ..settings })
    }

    /// Remembers no states but those on the current path, as [`BranchAndBound::backtracking`] does.
    pub fn backtracking(self) -> Self {
        self.map_algorithm(|settings| ScoreSettings { skip: Skip::OnPath, ..settings })
    }

    /// The best state that can be reached from `start`.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`maximize`](crate::maximize).
    pub fn solve(&mut self, start: P::State) -> Result<Best<P, K>> {
        self.solve_any([start])
    }

    /// The best state that can be reached from any of `starts`.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`maximize`](crate::maximize).
    pub fn solve_any(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<Best<P, K>> {
        let Self { algorithm, rules, limits, observer, .. } = self;
        let ScoreSettings { ref score, ref bound, sense, counts_all, skip, .. } = *algorithm;
        let (query, layout) = (&Arc::new(Query::new::<V>(rules)?), &rules.layout);
        let report = at_width!(query, V, code => {
            let problem = UnitCost(Adapter::<_, _, _, Unpriced>::new(query, code));
            let (score_of_code, bound_of_code) = (decoding(layout, score, code), decoding(layout, bound, code));
            let settings = ScoreSettings {
                score: score_of_code, bound: bound_of_code, sense, counts_all, skip, may_merge_scores: false,
            };
            let mut search = BranchAndBound { problem, settings, strategy: ByCode, limits: limits.clone(), observer };
            let (report, starts) = query.run_from(starts, |codes| search.solve_any(codes))?;
            let partial = report.partial;
            let real = translate::<_, _, _, K>(report, |best| {
                let path = query.retrace(&starts, best.path.states(), |problem, same, route| follow(problem, same, &route))?;
                let path = if counts_all { path } else { query.check_solution(path)? };
                check_score(score(path.end()), best.score())?;
                Ok(Scored::new(path.with_cost(best.score()), best.bound()))
            })?;
            Report { partial, ..real }
        });
        Ok(any_width!(report, report => report))
    }
}

/// Turns a function of states into one of their codes.
fn decoding<S, K, C: Code>(
    layout: &impl Layout<S>,
    function: &impl Fn(&S) -> K,
    _: PhantomData<C>,
) -> impl Fn(&C) -> K {
    |code| function(&code.decode(layout))
}

/// Fails unless the real end of the path has the score of the state that stood for it, but for rounding.
fn check_score<K: Cost>(real: K, found: K) -> Result<()> {
    if !real.is_below(found) && !found.is_below(real) {
        return Ok(());
    }
    Err(Error::invalid_problem(
        "the score tells apart two states that differ only in the order of `unordered` items; make it ignore that \
         order, or use `exactly`",
    ))
}
