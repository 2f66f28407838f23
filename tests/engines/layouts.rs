//! Random nested layouts, against a list of their values and against the searches with no layout.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use state_space_search::layout::*;
use state_space_search::{
    AStar, Bfs, Bidirectional, Bitset, Census, Dfs, Dijkstra, Distances, Hashed, PermutationRank,
    Result,
};

use crate::support::boxed::Boxed;
use crate::support::{answer, seeded};

/// Every part's values as one type, so that the searches are compiled once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Value {
    Number(i64),
    List(Vec<Value>),
}

#[derive(Clone, Debug)]
enum Shape {
    Range(i64, i64),
    OneOf(Vec<i64>),
    Arrangement(Vec<i64>),
    Pair(Box<Shape>, Box<Shape>),
    Exactly(usize, Box<Shape>),
    UpTo(usize, Box<Shape>),
    Choose(usize, Box<Shape>),
    Unordered(usize, Box<Shape>),
    Subset(Box<Shape>),
}

fn shapes(has_symmetry: bool) -> impl Strategy<Value = Shape> {
    let leaf = prop_oneof![
        (-3..3i64, 0..4i64).prop_map(|(first, more)| Shape::Range(first, first + more)),
        prop::collection::vec(-9..9i64, 1..4).prop_map(Shape::OneOf),
        prop::collection::vec(0..4i64, 0..5).prop_map(Shape::Arrangement),
    ];
    let nested = leaf.prop_recursive(3, 8, 2, move |inner| {
        (0..6, 0..4usize, inner.clone(), inner).prop_map(
            move |(kind, size, item, other)| match kind {
                0 => Shape::Pair(item.into(), other.into()),
                1 => Shape::UpTo(size, item.into()),
                2 => Shape::Choose(size, item.into()),
                3 => Shape::Subset(item.into()),
                4 if has_symmetry => Shape::Unordered(size, item.into()),
                _ => Shape::Exactly(size, item.into()),
            },
        )
    });
    nested.prop_filter("it must have a few values", |shape| shape.values().is_some())
}

/// All rows of `size` out of `items` that `keeps` accepts at each step, unless they are many.
fn rows(items: &[Value], size: usize, keeps: fn(&[Value]) -> bool) -> Option<Vec<Vec<Value>>> {
    (0..size).try_fold(vec![Vec::new()], |shorter, _| {
        let longer = shorter.iter().flat_map(|row| {
            items.iter().map(move |item| [&row[..], std::slice::from_ref(item)].concat())
        });
        Some(longer.filter(|row| keeps(row)).take(700).collect::<Vec<_>>())
            .filter(|rows| rows.len() < 700)
    })
}

impl Shape {
    /// The oracle: one value of each class, found by trying. `None` if there are none or many.
    fn values(&self) -> Option<Vec<Value>> {
        let ascends = |row: &[Value]| row.is_sorted_by(|a, b| a < b);
        let numbers = |all: &[i64]| {
            Vec::from_iter(BTreeSet::from_iter(all).into_iter().map(|&n| Value::Number(n)))
        };
        let lists = match self {
            Self::Range(first, last) => return Some((*first..=*last).map(Value::Number).collect()),
            Self::OneOf(all) => return Some(numbers(all)),
            Self::Arrangement(all) => {
                let copies =
                    |row: &[Value], n| row.iter().filter(|&item| *item == Value::Number(n)).count();
                let mut rows = rows(&numbers(all), all.len(), |_| true)?;
                rows.retain(|row| {
                    all.iter().all(|&n| copies(row, n) == all.iter().filter(|&&m| m == n).count())
                });
                rows
            }
            Self::Pair(a, b) => {
                let (firsts, seconds) = (a.values()?, b.values()?);
                firsts
                    .iter()
                    .flat_map(|a| seconds.iter().map(|b| vec![a.clone(), b.clone()]))
                    .take(700)
                    .collect()
            }
            Self::Exactly(size, item) => rows(&item.values()?, *size, |_| true)?,
            Self::Choose(size, item) => rows(&item.values()?, *size, ascends)?,
            Self::Unordered(size, item) => rows(&item.values()?, *size, |row| row.is_sorted())?,
            Self::UpTo(most, item) => {
                let items = item.values()?;
                (0..=*most)
                    .map(|size| rows(&items, size, |_| true))
                    .collect::<Option<Vec<_>>>()?
                    .concat()
            }
            Self::Subset(item) => {
                let items = item.values().filter(|items| items.len() < 10)?;
                (0..=items.len())
                    .map(|size| rows(&items, size, ascends))
                    .collect::<Option<Vec<_>>>()?
                    .concat()
            }
        };
        (1..700).contains(&lists.len()).then(|| lists.into_iter().map(Value::List).collect())
    }

    fn layout(&self) -> Part {
        let inner = |shape: &Shape| Nested(Box::new(shape.layout()));
        let numbers = |all: &[i64]| all.iter().map(|&n| Value::Number(n)).collect::<Vec<_>>();
        match self {
            Self::Range(first, last) => Part::Range(*first..=*last),
            Self::OneOf(all) => Part::OneOf(one_of(numbers(all))),
            Self::Arrangement(all) => Part::Arrangement(arrangement(numbers(all))),
            Self::Pair(a, b) => Part::Pair((inner(a), inner(b))),
            Self::Exactly(size, item) => Part::Exactly(exactly(*size, inner(item))),
            Self::UpTo(most, item) => Part::UpTo(up_to(*most, inner(item))),
            Self::Choose(size, item) => Part::Choose(choose(*size, inner(item))),
            Self::Unordered(size, item) => Part::Unordered(unordered(*size, inner(item))),
            Self::Subset(item) => Part::Subset(subset(inner(item))),
        }
    }
}

enum Part {
    Range(std::ops::RangeInclusive<i64>),
    OneOf(OneOf<Value>),
    Pair((Nested, Nested)),
    Arrangement(Arrangement<Value>),
    Exactly(Exactly<Nested>),
    UpTo(UpTo<Value, Nested>),
    Choose(Choose<Value, Nested>),
    Unordered(Unordered<Value, Nested>),
    Subset(Subset<Value, Nested>),
}

/// A part as a user would add one.
struct Nested(Box<Part>);

/// Matches the parts of lists with `$list`, and the others with the arms that follow.
macro_rules! by_part {
    ($part:expr, $name:ident => $list:expr, $($others:tt)*) => {
        match &*$part.0 {
            Part::Arrangement($name) => $list,
            Part::Exactly($name) => $list,
            Part::UpTo($name) => $list,
            Part::Choose($name) => $list,
            Part::Unordered($name) => $list,
            Part::Subset($name) => $list,
            $($others)*
        }
    };
}

impl Layout<Value> for Nested {
    fn digits(&self, gaps: Gaps, greatest: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
        by_part!(self, part => Layout::<Vec<Value>>::digits(part, gaps, greatest),
            Part::Range(part) => part.digits(gaps, greatest),
            Part::OneOf(part) => part.digits(gaps, greatest),
            Part::Pair(part) => part.digits(gaps, greatest),
        )
    }

    fn write<W: Writer>(&self, value: &Value, to: &mut W) -> Result<(), Misfit> {
        let (number, list) = match value {
            Value::Number(number) => (*number, &Vec::new()),
            Value::List(list) => (0, list),
        };
        by_part!(self, part => part.write(list, to),
            Part::Range(part) => part.write(&number, to),
            Part::OneOf(part) => part.write(value, to),
            Part::Pair(part) => part.write(&(list[0].clone(), list[1].clone()), to),
        )
    }

    fn read<R: Reader>(&self, from: &mut R) -> Value {
        by_part!(self, part => Value::List(part.read(from)),
            Part::Range(part) => Value::Number(part.read(from)),
            Part::OneOf(part) => part.read(from),
            Part::Pair(part) => Value::List(<[Value; 2]>::from(part.read(from)).into()),
        )
    }
}

fn layout_of(shape: &Shape) -> Nested {
    Nested(Box::new(shape.layout()))
}

/// A graph on `values` with two or three moves from each, whose goal is the last.
fn graph(values: &[Value], seed: usize) -> Boxed<'_, Value, usize, u32> {
    let places: BTreeMap<_, _> = values.iter().zip(0..).collect();
    let target =
        move |from: usize, step: usize| (from * (2 * step + 1) + step * seed + 1) % values.len();
    let (goal, back) = (&values[values.len() - 1], places.clone());
    let moves = move |value: &Value, go: &mut dyn FnMut(usize, Value)| {
        (0..3).for_each(|step| go(step, values[target(places[value], step)].clone()));
    };
    Boxed::new(moves, move |value| value == goal)
        .weighted(move |_, &step, _| ((step * seed) % 5) as u32)
        .backward([goal.clone()], move |value, go| {
            let to = back[value];
            let sources =
                (0..values.len()).filter(|&from| (0..3).any(|step| target(from, step) == to));
            sources.for_each(|from| go(values[from].clone()));
        })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ranks_are_a_bijection_onto_the_count(shape in shapes(true)) {
        let (values, ranks) = (shape.values().unwrap(), Ranks::new(layout_of(&shape))?);
        let found: BTreeSet<u64> = values.iter().map(|value| ranks.rank(value).unwrap()).collect();
        prop_assert!(found.into_iter().eq(0..values.len() as u64));
        prop_assert_eq!((ranks.count(), ranks.unrank(ranks.count())), (values.len() as u64, None));
        for rank in 0..ranks.count() {
            prop_assert_eq!(ranks.rank(&ranks.unrank(rank).unwrap())?, rank);
        }
    }

    /// The starts of a census come back out of their codes. Copies of a shape make codes of every width.
    #[test]
    fn codes_turn_back_into_their_values(shape in shapes(false), copies in 1..90usize, is_padded: bool) {
        let values = shape.values().unwrap();
        let still = &Boxed::<Value>::new(|_, _| {}, |_| false);
        let layout = &layout_of(&shape);
        each!(strategy in [Hashed, Bitset, PermutationRank] => {
            let space = Census::new(still).layout(layout).visited(strategy).run(values.clone())?;
            prop_assert_eq!(space.farthest().collect::<BTreeSet<_>>(), BTreeSet::from_iter(values.clone()));
        });
        let wide = if is_padded { Shape::UpTo(copies, shape.into()) } else { Shape::Exactly(copies, shape.into()) };
        let row = |first: usize| {
            let size = if is_padded { first * 7 % (copies + 1) } else { copies };
            Value::List(values.iter().cycle().skip(first).take(size).cloned().collect())
        };
        let rows: BTreeSet<_> = (0..9).map(row).collect();
        match Census::new(still).layout(&layout_of(&wide)).run(rows.clone()) {
            Ok(space) => prop_assert_eq!(space.farthest().collect::<BTreeSet<_>>(), rows),
            Err(error) => prop_assert!(values.len() > 4 && error.to_string().contains("512 bits"), "{}", error),
        }
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..seeded() })]

    #[test]
    fn every_search_agrees_with_the_plain_one(shape in shapes(false), seed in 0..99usize) {
        let (values, layout) = (&shape.values().unwrap(), &layout_of(&shape));
        let (problem, start) = (&graph(values, seed), || values[0].clone());
        let estimate = |_: &Value| 0;
        let (table, costs) = (Distances::new(problem).build()?, Dijkstra::new(problem).costs([start()])?);
        let space = Census::new(problem).run([start()])?;
        each!(strategy in [Hashed, Bitset, PermutationRank] => {
            prop_assert_eq!(
                answer(Bfs::new(problem).layout(layout).visited(strategy).solve(start())),
                answer(Bfs::new(problem).solve(start()))
            );
            let own = Census::new(problem).visited(strategy).layout(layout).run([start()])?;
            prop_assert_eq!(own.counts(), space.counts());
        });
        each!(strategy in [Hashed, PermutationRank] => {
            prop_assert_eq!(
                answer(Bidirectional::new(problem).layout(layout).visited(strategy).solve(start())),
                answer(Bidirectional::new(problem).solve(start()))
            );
            prop_assert_eq!(
                answer(Dfs::new(problem).layout(layout).visited(strategy).solve(start())),
                answer(Dfs::new(problem).solve(start()))
            );
            let guided = AStar::new(problem).layout(layout).visited(strategy).heuristic_fn(estimate).solve(start());
            prop_assert_eq!(answer(guided), answer(AStar::new(problem).heuristic_fn(estimate).solve(start())));
            let own = Distances::new(problem).layout(layout).visited(strategy).build()?;
            for value in values.iter().step_by(7) {
                prop_assert_eq!(own.path(value)?, table.path(value)?);
                prop_assert_eq!(own.best_move(value)?, table.best_move(value)?);
            }
        });
        let dijkstra = || Dijkstra::new(problem).layout(layout).visited(PermutationRank);
        prop_assert_eq!(answer(dijkstra().solve(start())), answer(Dijkstra::new(problem).solve(start())));
        let own = dijkstra().costs([start()])?;
        prop_assert!(own.iter().eq(costs.iter().map(|(value, cost)| (value.clone(), cost))));
        for value in values.iter().step_by(7) {
            prop_assert_eq!((own.cost(value), own.path(value)?), (costs.cost(value), costs.path(value)?));
        }
    }
}
