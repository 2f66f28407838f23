//! Branch and bound: the best score, with a proof.

use core::cell::RefCell;
use core::hash::Hash;
use core::task::Poll;

use crate::builder::{Run, debug, run_methods, setter};
use crate::control::{Limits, Outcome, Path, Report, Result, Scored, Stats, ignore};
use crate::engine::Driver;
use crate::engine::depth_first::{DepthFirst, Incumbent, MaxDepth, Rater, Rating, Sense, Skip};
use crate::engine::driver::{End, Pause};
use crate::problem::{Cost, SearchProblem, UnitCost, checked_starts, fn_mut};
use crate::visited::{Hashed, Strategy, may_merge};

/// The state of the highest score among all that can be reached from `start`, and a path to it.
///
/// `successors` is that of [`bfs`](crate::bfs), and is asked about each state at most once. Every state counts, the
/// start too, and the space may have cycles. A score is any integer or float, and may be negative.
///
/// `bound` gives a score that no state beyond this one can exceed. It is a total, and not only what is still to gain.
/// With no bound in mind, return the type's `MAX`.
///
/// The search goes depth first, and leaves out what cannot beat the best so far. So it is quick if the bound is tight
/// and the promising moves come first. [`BranchAndBound`] adds limits, a memo by key, and minimising.
///
/// # Errors
///
/// [`InvalidProblem`](crate::ErrorKind::InvalidProblem) if a score or a bound is NaN, or if a score is above the bound
/// of the state before it. Also those of [any search](crate::Error#how-a-search-fails).
///
/// ```
/// // Fill a bag that holds 10 kg. A state is the next item to decide on, the weight and the value.
/// let items = [(5, 10), (4, 40), (6, 30), (3, 50)];
/// let best = state_space_search::maximize(
///     (0, 0, 0),
///     |&(next, weight, value), go| if let Some(&(kg, worth)) = items.get(next) {
///         if weight + kg <= 10 { go("take", (next + 1, weight + kg, value + worth)) }
///         go("leave", (next + 1, weight, value));
///     },
///     |&(_, _, value)| value,
///     |&(next, _, value)| value + items[next..].iter().map(|item| item.1).sum::<i32>(),
/// )?;
/// assert_eq!((best.score(), best.path.moves()), (90, &["leave", "take", "leave", "take"][..]));
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub fn maximize<S: Clone + Eq + Hash, M, K: Cost>(
    start: S,
    successors: impl FnMut(&S, &mut dyn FnMut(M, S)),
    score: impl FnMut(&S) -> K,
    bound: impl FnMut(&S) -> K,
) -> Result<Scored<S, M, K>> {
    let (score, bound) = (RefCell::new(score), RefCell::new(bound));
    let mut search = BranchAndBound::new(
        fn_mut::without_costs(successors, |_| false),
        |state| score.borrow_mut()(state),
        |state| bound.borrow_mut()(state),
    );
    Ok(search.solve(start)?.into_result()?.expect("the start counts, and there is no limit"))
}

/// Branch and bound: the state of the best score, a path to it, and the proof that none is better.
///
/// The score and the bound are those of [`maximize`]. The problem's goals play no part, unless the search is for
/// [`goals_only`](Self::goals_only). Of equal scores it gives the first that it meets, depth first.
///
/// It remembers the states that it has entered. Under [`Hashed::by_key`] or [`Bitset::by`](crate::Bitset::by), it passes over
/// a state if one with the same key and as good a score has been seen. That is the usual memo, and it is right if the
/// key holds all that decides what can still be gained, and every state's score is its total so far. A better state
/// with a known key is entered, and counts in the statistics and the limits as a state of its own.
///
/// A limit does not take away the best state so far. The outcome is then still [`Found`](crate::Outcome::Found), but
/// [`Scored::is_optimal`] may be false, and [`Scored::bound`] tells how good any state could be. If no state has
/// counted yet, the outcome is stopped, and [`Report::partial`] has that bound if one is known. At the depth limit
/// the search turns back, as [`Dfs`](crate::Dfs) does.
///
/// ```
/// use state_space_search::{BranchAndBound, FnProblem, Hashed};
///
/// // Pay 63 with the fewest coins. A state is what is left to pay, and the coins so far.
/// let change = FnProblem::new(
///     |&(left, coins): &(u32, u32), go| for coin in [25, 21, 10, 5, 1] {
///         if coin <= left { go(coin, (left - coin, coins + 1)) }
///     },
///     |&(left, _)| left == 0,
/// );
/// let search = BranchAndBound::new(change, |&(_, coins)| coins, |&(left, coins)| coins + left.div_ceil(25));
/// let mut search = search.minimize().goals_only().visited(Hashed::by_key(|&(left, _): &(u32, u32)| left));
/// let best = search.solve((63, 0))?.into_result()?.expect("it can be paid");
/// assert!(best.is_optimal() && best.path.moves() == [21, 21, 21]);
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "minimize")]
#[must_use]
pub struct BranchAndBound<P, R, B, V = Hashed, O = fn(&Stats)> {
    pub(crate) problem: UnitCost<P>,
    pub(crate) settings: ScoreSettings<R, B>,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
}

debug!(BranchAndBound < P, R, B, V, O > { limits });

/// The score `R` and the bound `B` of a [`BranchAndBound`], and its other settings.
pub struct ScoreSettings<R, B> {
    pub(crate) score: R,
    pub(crate) bound: B,
    pub(crate) sense: Sense,
    pub(crate) counts_all: bool,
    pub(crate) skip: Skip,
    /// Whether states that the set counts as one may differ in their scores. Under a layout they may not.
    pub(crate) may_merge_scores: bool,
}

debug!(ScoreSettings<R, B> { sense, counts_all, skip });

type Engine<P, V, K> = DepthFirst<
    UnitCost<P>,
    <V as Strategy<P>>::Set,
    Rating<K>,
    MaxDepth,
    Incumbent<<P as SearchProblem>::State, <P as SearchProblem>::Move, K>,
>;

/// The report of [`BranchAndBound`].
pub(crate) type Best<P, K> =
    Report<Scored<<P as SearchProblem>::State, <P as SearchProblem>::Move, K>, K>;

impl<P: SearchProblem, K: Cost, R: Fn(&P::State) -> K, B: Fn(&P::State) -> K>
    BranchAndBound<P, R, B>
{
    /// A searcher for the highest `score` in `problem`, which may be a reference. No state beyond a state may score
    /// more than its `bound`.
    pub fn new(problem: P, score: R, bound: B) -> Self {
        let (sense, skip) = (Sense::Maximize, Skip::Seen);
        let settings =
            ScoreSettings { score, bound, sense, counts_all: true, skip, may_merge_scores: true };
        let (problem, limits) = (UnitCost(problem), Limits::new());
        Self { problem, settings, strategy: Hashed, limits, observer: ignore }
    }
}

impl<P, R, B, V, O> BranchAndBound<P, R, B, V, O> {
    setter!(visited -> BranchAndBound<P, R, B, W, O> { problem, settings, limits, observer });
    setter!(limits);
    setter!(observer -> BranchAndBound<P, R, B, V, F> { problem, settings, strategy, limits });

    /// Seeks the lowest score. The bound is then a score that no state beyond this one can fall below.
    pub fn minimize(mut self) -> Self {
        self.settings.sense = Sense::Minimize;
        self
    }

    /// Counts only the problem's goals, so the bound need hold only for those. The outcome is unreachable if there is
    /// none. The search goes on past a goal; if play ends there, give the goal no successors.
    pub fn goals_only(mut self) -> Self {
        self.settings.counts_all = false;
        self
    }

    /// Remembers no states but those on the current path, as [`Dfs::backtracking`](crate::Dfs::backtracking) does.
    /// That is faster where few paths meet.
    pub fn backtracking(mut self) -> Self {
        self.settings.skip = Skip::OnPath;
        self
    }
}

impl<P, K, R, B, V, O> BranchAndBound<P, R, B, V, O>
where
    P: SearchProblem,
    K: Cost,
    R: Fn(&P::State) -> K,
    B: Fn(&P::State) -> K,
    V: Strategy<P>,
    O: FnMut(&Stats),
{
    /// The best state that can be reached from `start`.
    ///
    /// # Errors
    ///
    /// Those of [`maximize`].
    pub fn solve(&mut self, start: P::State) -> Result<Best<P, K>> {
        self.solve_any([start])
    }

    /// The best state that can be reached from any of `starts`.
    ///
    /// # Errors
    ///
    /// Those of [`maximize`].
    pub fn solve_any(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<Best<P, K>> {
        let (mut engine, mut driver) = self.seeded(starts)?;
        let (problem, rater) = (&self.problem, self.settings.rater(&self.problem.0));
        let end = driver.finish(&mut self.observer, |quota, budget| {
            engine.step(problem, &rater, quota, budget)
        });
        let bound = self.bound(&engine)?;
        report(end, engine.aim.take_path(), bound, &driver)
    }

    /// Begins a search that is then run a little at a time, as [`Bfs::begin`](crate::Bfs::begin) does.
    ///
    /// # Errors
    ///
    /// Those of [`maximize`].
    pub fn begin(
        self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<BranchAndBoundRun<P, K, R, B, V, O>> {
        let seeded = self.seeded(starts)?;
        Run::new(self, seeded).map(BranchAndBoundRun)
    }

    fn seeded(
        &self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(Engine<P, V, K>, Driver)> {
        let (Self { problem, settings, .. }, mut driver) = (self, Driver::new(&self.limits));
        let set = self.strategy.new_set(&problem.0)?;
        let aim = Incumbent::new(settings.sense, settings.may_merge_scores && may_merge(&set));
        let mut engine =
            DepthFirst::new(set, (MaxDepth::of(&self.limits), aim), settings.skip, &driver.budget);
        let starts = checked_starts(problem, starts).filter(|start| {
            settings.counts_all || !start.as_ref().is_ok_and(|start| problem.is_hopeless(start))
        });
        driver.seed(|budget| engine.seed(problem, starts, budget));
        Ok((engine, driver))
    }

    /// The best score that any state could have, by what the search has seen so far.
    fn bound(&self, engine: &Engine<P, V, K>) -> Result<Option<K>> {
        engine.aim.bound(engine.unvisited(&self.settings.rater(&self.problem.0)))
    }

    fn advance(
        &mut self,
        engine: &mut Engine<P, V, K>,
        driver: &mut Driver,
        states: u64,
    ) -> Result<Poll<Best<P, K>>>
    where
        P::Move: Clone,
    {
        let (problem, rater) = (&self.problem, self.settings.rater(&self.problem.0));
        let step = |quota, budget: &mut _| engine.step(problem, &rater, quota, budget);
        let Poll::Ready(end) = driver.drive(Pause::After(states), &mut self.observer, step) else {
            return Ok(Poll::Pending);
        };
        // After an error, which may be a panic, the user's functions are not called again.
        end.clone().or_else(|error| error.into_stop().map(|_| None))?;
        driver.guard(|driver| {
            let bound = self.bound(engine)?;
            report(end, engine.aim.path()?, bound, driver).map(Poll::Ready)
        })
    }
}

impl<R, B> ScoreSettings<R, B> {
    #[inline(always)]
    fn rater<'a, P: SearchProblem, K>(
        &'a self,
        problem: &'a P,
    ) -> Rater<impl Fn(&P::State) -> Rating<K> + use<'a, P, K, R, B>>
    where
        R: Fn(&P::State) -> K,
        B: Fn(&P::State) -> K,
    {
        Rater(
            #[inline(always)]
            |state: &P::State| Rating {
                score: (self.score)(state),
                bound: (self.bound)(state),
                counts: self.counts_all || problem.is_goal(state),
            },
        )
    }
}

fn report<S, M, K: Cost>(
    end: End,
    path: Option<Path<S, M, K>>,
    bound: Option<K>,
    driver: &Driver,
) -> Result<Report<Scored<S, M, K>, K>> {
    let best = path.map(|path| Scored::new(path, bound));
    let mut report = driver.budget.report_best(end.err(), || Ok(best))?;
    // Before the first visit, a limit may have cut the list of starts short.
    if matches!(report.outcome, Outcome::Stopped(_)) && report.stats.stored > 0 {
        report.partial = bound;
    }
    Ok(report)
}

/// Branch and bound in progress, from [`BranchAndBound::begin`]. `K` is the type of the scores.
#[must_use]
#[allow(clippy::type_complexity, reason = "a builder and its engine")]
pub struct BranchAndBoundRun<P: SearchProblem, K, R, B, V: Strategy<P> = Hashed, O = fn(&Stats)>(
    Run<BranchAndBound<P, R, B, V, O>, Engine<P, V, K>>,
);

debug!(BranchAndBoundRun<P, K, R, B, V, O> {} where P: SearchProblem, V: Strategy<P>);

impl<P, K, R, B, V, O> BranchAndBoundRun<P, K, R, B, V, O>
where
    P: SearchProblem<Move: Clone>,
    K: Cost,
    R: Fn(&P::State) -> K,
    B: Fn(&P::State) -> K,
    V: Strategy<P>,
    O: FnMut(&Stats),
{
    run_methods!(Best<P, K>);

    /// A copy of the best answer so far, with a bound on all others.
    ///
    /// # Errors
    ///
    /// If there is no memory for the copy, or a start has a score or a bound that is NaN.
    #[allow(clippy::type_complexity, reason = "the public signature reads better without an alias")]
    pub fn best(&self) -> Result<Option<Scored<P::State, P::Move, K>>> {
        let Run { builder, engine, .. } = &self.0;
        let bound = builder.bound(engine)?;
        Ok(engine.aim.path()?.map(|path| Scored::new(path, bound)))
    }
}
