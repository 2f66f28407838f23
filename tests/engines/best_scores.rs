//! Branch and bound, against trying everything.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::Poll;

use proptest::prelude::*;
use state_space_search::*;

use crate::support::boxed::Boxed;
use crate::support::graph::{Graph, graphs};
use crate::support::{agreed, answer, outcome, replay, seeded};

/// A graph with a score for each node, and how far each node's bound is from the tightest.
#[derive(Debug)]
struct Case {
    graph: Graph,
    starts: Vec<usize>,
    scores: Vec<i64>,
    slack: Vec<i64>,
    /// -1 if the search minimises.
    sign: i64,
    goals_only: bool,
}

type Rate<'a> = Box<dyn Fn(&usize) -> i64 + 'a>;

impl Case {
    /// The best score within `depth` moves of `starts`, times the sign.
    fn best(&self, starts: &[usize], depth: u32) -> Option<i64> {
        let moves = self.graph.unweighted().costs_from(starts);
        let counted =
            (0..self.graph.nodes).filter(|node| !self.goals_only || self.graph.is_goal(node));
        counted
            .filter(|&node| moves[node].is_some_and(|moves| moves <= depth))
            .map(|node| self.scores[node])
            .max()
    }

    /// A node's bound leaves out its own score, unless it lies on a cycle.
    fn search(&self, backtracks: bool) -> BranchAndBound<&Graph, Rate<'_>, Rate<'_>> {
        let bound = |node: usize| {
            let next = self.graph.edges.iter().filter(|edge| edge.0 == node).map(|edge| edge.1);
            self.best(&Vec::from_iter(next), u32::MAX).unwrap_or(-99) + self.slack[node]
        };
        let bounds = Vec::from_iter((0..self.graph.nodes).map(bound));
        let score: Rate<'_> = Box::new(|&node| self.sign * self.scores[node]);
        let mut search = BranchAndBound::new(
            &self.graph,
            score,
            Box::new(move |&node: &usize| self.sign * bounds[node]) as Rate<'_>,
        );
        search = if self.sign < 0 { search.minimize() } else { search };
        search = if self.goals_only { search.goals_only() } else { search };
        if backtracks { search.backtracking() } else { search }
    }

    /// Checks the path, the bound and the claim of `found`, and returns its score times the sign.
    fn check(&self, found: &Scored<usize, usize, i64>) -> i64 {
        let (end, best) = (*found.path.end(), self.best(&self.starts, u32::MAX).unwrap());
        replay(&Graph { goals: vec![end], ..self.graph.clone() }, &self.starts, &found.path);
        assert!(!self.goals_only || self.graph.is_goal(&end));
        assert_eq!(self.sign * found.score(), self.scores[end]);
        assert!(self.sign * found.bound().unwrap() >= best);
        assert_eq!(found.is_optimal(), found.bound() == Some(found.score()));
        self.scores[end]
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let numbers = |range| prop::collection::vec(range, 10);
    (graphs(10), numbers(-20..20i64), numbers(0..9), any::<[bool; 2]>()).prop_map(
        |((graph, starts), scores, slack, [minimises, goals_only])| Case {
            graph,
            starts,
            scores,
            slack,
            sign: if minimises { -1 } else { 1 },
            goals_only,
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn finds_and_proves_the_best_node(case in cases(), backtracks: bool) {
        let starts = || case.starts.clone();
        let found = agreed([
            answer(case.search(backtracks).solve_any(starts())),
            answer(case.search(backtracks).visited(case.graph.dense()).solve_any(starts())),
            answer(case.search(backtracks).layout(0..10usize).visited(PermutationRank).solve_any(starts())),
        ]);
        prop_assert_eq!(found.as_ref().map(|found| case.check(found)), case.best(&case.starts, u32::MAX));
        prop_assert!(found.is_none_or(|found| found.is_optimal()));
    }

    #[test]
    fn a_stopped_search_has_a_true_bound(case in cases(), backtracks: bool, limit in 0..6u32) {
        let best = case.best(&case.starts, u32::MAX);
        let solve = |limits| case.search(backtracks).limits(limits).solve_any(case.starts.clone()).unwrap();
        let (shallow, short) = (solve(Limits::new().depth(limit.into())), solve(Limits::new().states(limit.into())));
        prop_assert!(short.stats.stored <= limit.into());
        let [within_depth, _] = [shallow, short].map(|report| match report.outcome {
            Outcome::Found(found) => Some(case.check(&found)),
            Outcome::Unreachable => best.inspect(|_| panic!("a false proof")),
            Outcome::Stopped(_) => {
                assert!(report.stats.stored == 0 || report.partial.map(|bound| case.sign * bound) >= best);
                None
            }
        });
        prop_assert_eq!(within_depth, case.best(&case.starts, limit));
    }

    #[test]
    fn each_step_has_a_true_bound_and_the_last_the_whole_answer(case in cases(), backtracks: bool) {
        let mut run = case.search(backtracks).begin(case.starts.clone())?;
        while run.step(1)?.is_pending() {
            run.best()?.inspect(|found| _ = case.check(found));
        }
        let whole = Poll::Ready(case.search(backtracks).solve_any(case.starts.clone())?);
        prop_assert_eq!([run.step(1)?, run.step(0)?], [whole.clone(), whole]);
    }

    /// A state is a node and the gold so far, which each edge adds to, up to a full purse. Cycles gain gold too.
    #[test]
    fn a_key_keeps_the_better_of_two_states((graph, starts) in graphs(6), backtracks: bool, depth in 0..12u64) {
        let steps = |&(node, gold): &(usize, u32), go: &mut dyn FnMut(u64, _)| {
            graph.successors(&node, |edge, to| go(edge as u64, (to, 5.min(gold + graph.edges[edge].2 % 3))));
        };
        let game = &Boxed::new(steps, |(node, _)| graph.is_goal(node));
        let starts = Vec::from_iter(starts.into_iter().zip(0..));
        let limits = if depth < 6 { Limits::new().depth(depth) } else { Limits::new() };
        let mut space = Census::new(game).limits(limits.clone()).begin(starts.clone())?;
        let mut most = None;
        while let Some(layer) = space.next_layer()? {
            most = most.max(layer.filter(|state| game.is_goal(state)).map(|state| state.1).max());
        }
        let found = each!(strategy in [Hashed::by_key(|state: &(usize, u32)| state.0), Bitset::by(6, |state: &(usize, u32)| state.0 as u64)] => {
            let search = BranchAndBound::new(game, |state| state.1, |_| 5).goals_only().visited(strategy).limits(limits.clone());
            if backtracks { search.backtracking() } else { search }.solve_any(starts.clone())?.into_result().ok().flatten()
        });
        let found = agreed(found).inspect(|found| _ = replay(game, &starts, &found.path));
        prop_assert_eq!(found.map(|found| found.score()), most);
    }

    #[test]
    fn a_knapsack_of_floats_gets_the_best_of_all_subsets(items in prop::collection::vec((1..9u32, -3.0..9.0f64), 0..9)) {
        let best = maximize(
            (0, 0, 0),
            |&(next, weight, taken): &(usize, u32, u32), go| if next < items.len() {
                go((), (next + 1, weight, taken));
                if weight + items[next].0 <= 15 {
                    go((), (next + 1, weight + items[next].0, taken | 1 << next));
                }
            },
            |state| sum(&items, state.2).1,
            // It adds in another order than the score does.
            |state| items[state.0..].iter().rev().map(|item| item.1.max(0.0)).sum::<f64>() + sum(&items, state.2).1,
        )?;
        let subsets = (0..1 << items.len()).map(|taken| sum(&items, taken)).filter(|total| total.0 <= 15);
        prop_assert!((best.score() - subsets.map(|total| total.1).fold(0.0, f64::max)).abs() < 1e-9);
    }
}

fn sum(items: &[(u32, f64)], taken: u32) -> (u32, f64) {
    let chosen = items.iter().enumerate().filter(|(at, _)| taken >> at & 1 == 1);
    chosen.fold((0, 0.0), |total, (_, item)| (total.0 + item.0, total.1 + item.1))
}

/// A line of states with these scores and bounds.
fn line(ratings: &[(f64, f64)]) -> Result<f64> {
    let next = |&at: &usize, go: &mut dyn FnMut((), usize)| go((), (at + 1).min(ratings.len() - 1));
    maximize(0, next, |&at| ratings[at].0, |&at| ratings[at].1).map(|best| best.score())
}

#[test]
fn a_false_bound_and_a_nan_are_errors_but_rounding_is_not() {
    for (ratings, words) in [
        (&[(0.0, 9.0), (1.0, 5.0), (7.0, 7.0)][..], "the score 7.0, above the bound 5.0"),
        (&[(f64::MIN, 3.0), (6.0, 6.0)], "the score 6.0, above the bound 3.0"),
        (&[(f64::NAN, 9.0)], "a score is NaN"),
        (&[(0.0, 9.0), (f64::NAN, 9.0)], "a score is NaN"),
        (&[(0.0, 9.0), (1.0, f64::NAN)], "a bound is NaN"),
    ] {
        let error = line(ratings).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidProblem && error.to_string().contains(words),
            "{error}"
        );
    }
    assert_eq!(line(&[(0.0, 0.3), (0.1 + 0.2, 1.0)]), Ok(0.1 + 0.2));
    assert_eq!(line(&[(-0.3, 0.0), (0.1 + 0.2 - 0.3, 1.0)]), Ok(0.1 + 0.2 - 0.3));
    assert_eq!(line(&[(f64::NEG_INFINITY, f64::INFINITY), (-4.0, f64::INFINITY)]), Ok(-4.0));
}

#[test]
fn a_gain_by_rounding_counts_unless_it_comes_from_a_cycle() {
    let best = |edges: &[(usize, usize, f64)], backtracks| {
        let graph = Graph::new(edges, 9);
        let steps = |&(node, sum): &(usize, f64), go: &mut dyn FnMut(u64, _)| {
            graph.successors(&node, |edge, to| go(0, (to, sum + edges[edge].2)));
        };
        let search = BranchAndBound::new(Boxed::new(steps, |_| false), |state| state.1, |_| 4.0);
        let search = search
            .visited(Hashed::by_key(|state: &(usize, f64)| state.0))
            .limits(Limits::new().states(99));
        answer(if backtracks { search.backtracking() } else { search }.solve((0, 0.0))).unwrap()
    };
    for backtracks in [false, true] {
        let ring = best(&[(0, 1, 1.1), (1, 2, 2.2), (2, 0, -3.3)], backtracks);
        assert!(ring.is_optimal() && ring.path.len() == 2);
        assert_eq!(best(&[(0, 1, 0.3), (0, 1, 0.1 + 0.2)], backtracks).score(), 0.1 + 0.2);
    }
}

fn counting() -> Boxed<'static> {
    Boxed::new(|&n, go| go(1, n + 1), |_| false)
}

#[test]
fn the_bound_ends_an_endless_space_whose_score_rises_with_every_move() {
    let endless = counting();
    let report = BranchAndBound::new(&endless, |&n| n, |_| 50_000).solve(0).unwrap();
    assert_eq!((report.stats.expanded, report.stats.stored), (50_000, 50_001));
    assert!(answer(Ok(report)).is_some_and(|best| best.is_optimal() && best.path.len() == 50_000));
}

#[test]
fn a_cancel_or_a_full_memory_keeps_the_best_so_far() {
    let (endless, flag) = (counting(), Arc::new(AtomicBool::new(false)));
    let score = |&n: &u64| (flag.fetch_or(n == 700, Relaxed), n).1;
    let solve =
        |limits| outcome(BranchAndBound::new(&endless, score, |_| 1 << 40).limits(limits).solve(0));
    for limits in [Limits::new().cancel(flag.clone()), Limits::new().memory(300_000)] {
        let Outcome::Found(best) = solve(limits) else { panic!("the start counts") };
        assert!(best.score() >= 699 && best.path.len() as u64 == best.score());
        assert_eq!((best.is_optimal(), best.bound()), (false, Some(1 << 40)));
    }
    assert_eq!(solve(Limits::new().cancel(flag.clone())), Outcome::Stopped(Stop::Cancelled));
}

#[test]
fn a_score_that_reads_the_order_of_unordered_items_is_an_error() {
    let pair = FnProblem::new(|_: &Vec<u8>, _: &mut dyn FnMut((), _)| {}, |_| false);
    let search =
        BranchAndBound::new(pair, |items| items[0], |_| 9).layout(layout::unordered(2, 0..9u8));
    let error = search.visited(PermutationRank).solve(vec![7, 2]).unwrap_err();
    assert!(error.to_string().contains("`unordered`"), "{error}");
}
