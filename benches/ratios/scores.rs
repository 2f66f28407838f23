//! Branch and bound, against plain recursion with the same bound and memo.

use std::hash::Hash;
use std::hint::black_box;

use foldhash::{HashMap, HashSet};
use state_space_search::{BranchAndBound, FnProblem, Hashed, maximize};

use crate::race::{Race, Score};
use crate::{Random, found};

/// Both sides get these rules.
trait Game {
    type State: Copy + Default + Eq + Hash;

    fn next(&self, state: &Self::State, go: impl FnMut(Self::State));
    fn score(&self, state: &Self::State) -> u32;
    fn bound(&self, state: &Self::State) -> u32;
}

/// The yardstick, which keeps no path. `enters` is its memo.
fn recurse<G: Game>(
    game: &G,
    state: G::State,
    best: &mut u32,
    enters: &mut impl FnMut(&G::State) -> bool,
) {
    *best = game.score(&state).max(*best);
    if game.bound(&state) > *best && enters(&state) {
        game.next(&state, |next| recurse(game, next, best, enters));
    }
}

fn recursion<G: Game>(game: &G, mut enters: impl FnMut(&G::State) -> bool) -> u64 {
    let mut best = 0;
    recurse(game, black_box(G::State::default()), &mut best, &mut enters);
    best.into()
}

macro_rules! search {
    ($game:expr) => {
        BranchAndBound::new(
            FnProblem::new(|state, go| $game.next(state, |next| go((), next)), |_| false),
            |state| $game.score(state),
            |state| $game.bound(state),
        )
    };
}

fn with_no_memo<G: Game>(name: &str, game: &G) -> Vec<Score> {
    Race::new(format!("{name}, no memo"), 1)
        .entry("recursion", || recursion(game, |_| true))
        .entry("`backtracking`", || {
            found(search!(game).backtracking().solve(G::State::default())).score().into()
        })
        .run()
}

fn with_a_set<G: Game>(name: &str, game: &G) -> Vec<Score> {
    Race::new(format!("{name}, a set of states"), 1)
        .entry("recursion", || {
            let mut seen = HashSet::default();
            recursion(game, |state| seen.insert(*state))
        })
        .entry("`maximize`", || {
            let start = G::State::default();
            let best = maximize(
                start,
                |state, go| game.next(state, |next| go((), next)),
                |state| game.score(state),
                |state| game.bound(state),
            );
            best.unwrap().score().into()
        })
        .run()
}

fn with_a_key<G: Game, K: Eq + Hash>(
    name: &str,
    game: &G,
    key: impl Fn(&G::State) -> K + Copy,
) -> Vec<Score> {
    Race::new(format!("{name}, a memo by key"), 1)
        .entry("recursion", || {
            let mut seen = HashMap::default();
            recursion(game, |state| {
                let (known, score) = (seen.entry(key(state)).or_insert(0), game.score(state) + 1);
                std::mem::replace(known, score.max(*known)) < score
            })
        })
        .entry("`by_key`", || {
            found(search!(game).visited(Hashed::by_key(key)).solve(G::State::default()))
                .score()
                .into()
        })
        .run()
}

/// Weights and values, the best ratio first. They are strongly correlated, which makes the bound weak.
struct Knapsack {
    items: Vec<(u32, u32)>,
    capacity: u32,
}

impl Knapsack {
    fn new(count: usize) -> Self {
        let mut random = Random(1525);
        let mut items = Vec::from_iter(
            (0..count).map(|_| random.below(1000) + 1).map(|weight| (weight, weight + 100)),
        );
        items.sort();
        Self { capacity: items.iter().map(|item| item.0).sum::<u32>() / 2, items }
    }
}

impl Game for Knapsack {
    /// The next item, the weight and the value.
    type State = (u32, u32, u32);

    #[inline]
    fn next(&self, &(item, weight, value): &Self::State, mut go: impl FnMut(Self::State)) {
        let Some(&(more, worth)) = self.items.get(item as usize) else { return };
        if weight + more <= self.capacity {
            go((item + 1, weight + more, value + worth));
        }
        go((item + 1, weight, value));
    }

    fn score(&self, state: &Self::State) -> u32 {
        state.2
    }

    /// Dantzig's bound, which may take a part of an item.
    #[inline]
    fn bound(&self, &(item, weight, mut value): &Self::State) -> u32 {
        let mut room = self.capacity - weight;
        for &(more, worth) in &self.items[item as usize..] {
            if more > room {
                return value + worth * room / more;
            }
            (room, value) = (room - more, value + worth);
        }
        value
    }
}

/// A game like day 19 of Advent of Code 2022. Robots gather ore, clay and obsidian, with which more robots are
/// built. The fourth kind opens geodes. These are the prices of the four kinds.
struct Robots([[u16; 3]; 4]);

const MINUTES: u16 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Factory {
    minutes_left: u16,
    robots: [u16; 3],
    stock: [u16; 3],
    /// All that the robots built so far will have opened by the end.
    geodes: u16,
}

impl Default for Factory {
    fn default() -> Self {
        Self { minutes_left: MINUTES, robots: [1, 0, 0], stock: [0; 3], geodes: 0 }
    }
}

impl Game for Robots {
    type State = Factory;

    /// A move waits until a robot can be paid for, and builds it.
    #[inline]
    fn next(&self, now: &Factory, mut go: impl FnMut(Factory)) {
        for (kind, price) in self.0.iter().enumerate().rev() {
            let has_enough = kind < 3 && self.0.iter().all(|price| price[kind] <= now.robots[kind]);
            let wait =
                |good: usize| match (price[good].saturating_sub(now.stock[good]), now.robots[good])
                {
                    (0, _) => 0,
                    (_, 0) => MINUTES,
                    (missing, robots) => missing.div_ceil(robots),
                };
            let minutes = wait(0).max(wait(1)).max(wait(2)) + 1;
            if !has_enough && minutes < now.minutes_left {
                let stock = [0, 1, 2]
                    .map(|good| now.stock[good] + now.robots[good] * minutes - price[good]);
                let mut next = Factory { minutes_left: now.minutes_left - minutes, stock, ..*now };
                match next.robots.get_mut(kind) {
                    Some(robots) => *robots += 1,
                    None => next.geodes += next.minutes_left,
                }
                go(next);
            }
        }
    }

    fn score(&self, state: &Factory) -> u32 {
        state.geodes.into()
    }

    /// As if a robot for geodes could be built every minute.
    fn bound(&self, state: &Factory) -> u32 {
        (state.geodes + state.minutes_left * (state.minutes_left - 1) / 2).into()
    }
}

pub fn all() -> Vec<Score> {
    let robots = &Robots([[4, 0, 0], [3, 0, 0], [3, 16, 0], [3, 0, 12]]);
    [
        with_a_key("knapsack of 200 items", &Knapsack::new(200), |state| (state.0, state.1)),
        with_a_set("knapsack of 200 items", &Knapsack::new(200)),
        with_no_memo("knapsack of 60 items", &Knapsack::new(60)),
        with_a_key("robots", robots, |state| Factory { geodes: 0, ..*state }),
        with_a_set("robots", robots),
        with_no_memo("robots", robots),
    ]
    .concat()
}
