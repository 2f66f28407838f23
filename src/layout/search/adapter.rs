//! A problem on codes, made from one on ordinary states.

#![allow(missing_debug_implementations, reason = "public only as parts of sealed traits")]

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
#[cfg(not(feature = "std"))]
use core::cell::OnceCell as OnceLock;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
#[cfg(feature = "std")]
use std::sync::OnceLock;

use crate::control::{Error, Outcome, Path, Report, Result};
use crate::engine::replay::{Same, follow};
use crate::layout::code::Size;
use crate::layout::{Code, Layout, LayoutStrategy, Misfit};
use crate::memory::{try_push, try_with_capacity};
use crate::problem::{Backward, Hints, Identity, SearchProblem, Weighted};
use crate::visited::{DenseStrategy, Strategy};

pub(super) struct Rules<P, L> {
    pub problem: P,
    pub layout: L,
}

/// One search of a problem with a layout.
pub(super) struct Query<P, L> {
    pub rules: Arc<Rules<P, L>>,
    pub size: Size,
    /// A problem's callbacks cannot fail. So the first error waits here, no state has neighbours from then on, and
    /// [`check`](Self::check) puts the error in the place of the search's answer.
    error: OnceLock<Error>,
    /// Set along with the error, for a search that others must hear of it.
    pub alarm: Option<Arc<AtomicBool>>,
    /// Whether a successor that does not fit is left out. A table of a one-way problem is built from predecessors,
    /// which all fit, so such a state reaches no goal.
    pub skips_misfits: bool,
    /// What the problem's identity lacks.
    pub name_suffix: String,
}

impl<P: SearchProblem, L: Layout<P::State>> Query<P, L> {
    pub fn new<V: LayoutStrategy>(rules: &Arc<Rules<P, L>>) -> Result<Self> {
        let (size, rules, error) = (V::size(&rules.layout)?, rules.clone(), OnceLock::new());
        Ok(Self {
            rules,
            size,
            error,
            alarm: None,
            skips_misfits: false,
            name_suffix: String::new(),
        })
    }

    #[cold]
    fn fail(&self, error: Error) {
        _ = self.error.set(error);
        self.alarm.iter().for_each(|alarm| alarm.store(true, Relaxed));
    }

    pub fn check<T>(&self, result: Result<T>) -> Result<T> {
        self.error.get().map_or(result, |error| Err(error.clone()))
    }

    /// The code of a state that the caller has given.
    pub fn accept<C: Code>(&self, state: &P::State) -> Result<C> {
        self.rules.problem.check_start(state)?;
        C::encode(&self.rules.layout, state).map_err(Misfit::in_input)
    }

    /// As [`accept`](Self::accept), and tries the layout's claim of symmetry on the goal test.
    pub fn accept_start<C: Code>(&self, start: &P::State) -> Result<C> {
        let (code, Rules { problem, layout }) = (self.accept::<C>(start)?, &*self.rules);
        let agrees = problem.is_goal(start) == problem.is_goal(&code.decode(layout));
        if agrees { Ok(code) } else { Err(goal_depends_on_order()) }
    }

    /// Fails unless the real path that stands for a solution ends at a goal.
    pub fn check_solution<K>(
        &self,
        path: Path<P::State, P::Move, K>,
    ) -> Result<Path<P::State, P::Move, K>> {
        if self.rules.problem.is_goal(path.end()) { Ok(path) } else { Err(goal_depends_on_order()) }
    }

    /// The codes of `starts`, as far as the first error. `keep` gets each start.
    pub fn codes<C: Code>(
        &self,
        starts: impl IntoIterator<Item = P::State>,
        mut keep: impl FnMut(P::State) -> Result<()>,
    ) -> impl Iterator<Item = C> {
        starts.into_iter().map_while(move |start| {
            let code = self.accept_start(&start).and_then(|code| keep(start).map(|()| code));
            code.map_err(|error| self.fail(error)).ok()
        })
    }

    /// Runs `search` on the codes of `starts`, and gives its result with the starts that it took.
    pub fn run_from<C: Code, T>(
        &self,
        starts: impl IntoIterator<Item = P::State>,
        search: impl FnOnce(&mut dyn Iterator<Item = C>) -> Result<T>,
    ) -> Result<(T, Vec<P::State>)> {
        let mut kept = Vec::new();
        let result = search(&mut self.codes(starts, |start| try_push(&mut kept, start)));
        self.check(result).map(|answer| (answer, kept))
    }

    /// Has `replay` find real moves along `codes`, from the first of `starts` that has the first code.
    pub fn retrace<C: Code, T>(
        &self,
        starts: &[P::State],
        codes: &[C],
        replay: impl FnOnce(&P, Same<'_, P::State>, Vec<P::State>) -> Result<T>,
    ) -> Result<T> {
        let Rules { problem, layout } = &*self.rules;
        let code = |state: &_| C::encode(layout, state).ok();
        let mut route = try_with_capacity(codes.len())?;
        route.push(
            starts
                .iter()
                .find(|start| code(start) == Some(codes[0]))
                .ok_or_else(no_replay)?
                .clone(),
        );
        route.extend(codes[1..].iter().map(|code| code.decode(layout)));
        let path = replay(problem, &|a, b| code(a) == code(b), route);
        path.map_err(|error| if error == Error::unrepeatable() { no_replay() } else { error })
    }

    pub fn real_path<C: Code>(
        &self,
        starts: &[P::State],
        path: &Path<C, ()>,
    ) -> Result<Path<P::State, P::Move>> {
        self.retrace(starts, path.states(), |problem, same, route| follow(problem, same, &route))
            .and_then(|path| self.check_solution(path))
    }
}

fn goal_depends_on_order() -> Error {
    Error::invalid_problem(
        "`is_goal` tells apart two states that differ only in the order of `unordered` items; make it ignore that \
         order, or use `exactly`",
    )
}

fn no_replay() -> Error {
    Error::invalid_problem(
        "the path that was found does not replay: a state's moves have changed, or items that the layout calls \
         `unordered` are not interchangeable; `Checker::layout` tests that",
    )
}

/// The report with its answer translated, and no partial result.
pub(super) fn translate<T, U, A, B>(
    report: Report<T, U>,
    answer: impl FnOnce(T) -> Result<A>,
) -> Result<Report<A, B>> {
    let outcome = match report.outcome {
        Outcome::Found(found) => Outcome::Found(answer(found)?),
        Outcome::Unreachable => Outcome::Unreachable,
        Outcome::Stopped(stop) => Outcome::Stopped(stop),
    };
    Ok(Report::new(outcome, report.stats))
}

/// What an [`Adapter`] keeps of a move. The move itself is found again when the path is replayed.
pub trait Pricing<P: SearchProblem> {
    type Price;

    fn price(problem: &P, from: &P::State, step: &P::Move, to: &P::State) -> Self::Price;
}

pub enum Unpriced {}

impl<P: SearchProblem> Pricing<P> for Unpriced {
    type Price = ();

    #[inline(always)]
    fn price(_: &P, _: &P::State, _: &P::Move, _: &P::State) {}
}

/// Keeps the cost, which is found while both states are at hand.
pub enum Priced {}

impl<P: Weighted> Pricing<P> for Priced {
    type Price = P::Cost;

    #[inline(always)]
    fn price(problem: &P, from: &P::State, step: &P::Move, to: &P::State) -> P::Cost {
        problem.cost(from, step, to)
    }
}

/// The problem of a [`Query`], with codes `C` for its states.
pub struct Adapter<P, L, C, R>(pub(super) Arc<Query<P, L>>, PhantomData<fn() -> (C, R)>);

impl<P, L, C, R> Adapter<P, L, C, R> {
    pub(super) fn new(query: &Arc<Query<P, L>>, _: PhantomData<C>) -> Self {
        Self(query.clone(), PhantomData)
    }
}

impl<P: SearchProblem, L: Layout<P::State>, C: Code, R: Pricing<P>> SearchProblem
    for Adapter<P, L, C, R>
{
    type State = C;
    type Move = R::Price;
    const HINTS: Hints = Hints { can_replay: true, uses_last_move: false };

    #[inline]
    fn successors(&self, code: &C, mut emit: impl FnMut(R::Price, C)) {
        let (query, Rules { problem, layout }) = (&*self.0, &*self.0.rules);
        if query.error.get().is_some() {
            return;
        }
        let state = code.decode(layout);
        problem.successors(&state, |step, next| match C::encode(layout, &next) {
            Ok(code) => emit(R::price(problem, &state, &step, &next), code),
            Err(_) if query.skips_misfits => {}
            Err(misfit) => query.fail(misfit.in_rules()),
        });
    }

    #[inline]
    fn is_goal(&self, code: &C) -> bool {
        self.0.rules.problem.is_goal(&code.decode(&self.0.rules.layout))
    }

    fn is_hopeless(&self, start: &C) -> bool {
        self.0.rules.problem.is_hopeless(&start.decode(&self.0.rules.layout))
    }

    fn is_reversible(&self) -> bool {
        self.0.rules.problem.is_reversible()
    }
}

impl<P: Weighted, L: Layout<P::State>, C: Code> Weighted for Adapter<P, L, C, Priced> {
    type Cost = P::Cost;

    #[inline(always)]
    fn cost(&self, _: &C, &price: &P::Cost, _: &C) -> P::Cost {
        price
    }

    fn least_cost(&self) -> P::Cost {
        self.0.rules.problem.least_cost()
    }
}

impl<P: Backward, L: Layout<P::State>, C: Code> Backward for Adapter<P, L, C, Unpriced> {
    fn goals(&self) -> impl IntoIterator<Item = C> {
        let Rules { problem, layout } = &*self.0.rules;
        let code =
            |goal| C::encode(layout, &goal).map_err(|misfit| self.0.fail(misfit.in_rules())).ok();
        problem.goals().into_iter().map_while(code)
    }

    #[inline]
    fn predecessors(&self, code: &C, mut emit: impl FnMut(C)) {
        let Rules { problem, layout } = &*self.0.rules;
        if self.0.error.get().is_none() {
            problem.predecessors(&code.decode(layout), |previous| {
                match C::encode(layout, &previous) {
                    Ok(code) => emit(code),
                    Err(misfit) => self.0.fail(misfit.in_rules()),
                }
            });
        }
    }
}

impl<P: Identity, L, C, R> Identity for Adapter<P, L, C, R> {
    fn identity(&self) -> String {
        self.0.rules.problem.identity() + &self.0.name_suffix
    }
}

/// The strategy of every adapter: the set that suits its codes.
pub struct ByCode;

impl<P: SearchProblem, L: Layout<P::State>, C: Code, R: Pricing<P>> Strategy<Adapter<P, L, C, R>>
    for ByCode
{
    type Set = C::Set;

    fn new_set(&self, adapter: &Adapter<P, L, C, R>) -> Result<C::Set> {
        Ok(C::new_set(adapter.0.size.indices))
    }
}

/// The public methods that need this ask for a [`DenseLayoutStrategy`](crate::layout::DenseLayoutStrategy).
impl<P: SearchProblem, L: Layout<P::State>, C: Code, R: Pricing<P>>
    DenseStrategy<Adapter<P, L, C, R>> for ByCode
{
}
