//! A distance table of a simpler problem, used as a heuristic.

use super::{Heuristic, Unit};
use crate::builder::debug;
use crate::explore::DistanceTable;
use crate::problem::{Cost, SearchProblem};
use crate::visited::Strategy;

/// Look-ups in a table up to this size mostly hit the caches, so batches would gain nothing.
const CACHE_BYTES: usize = 4 << 20;

/// Past the end of any table.
const NO_ENTRY: u64 = u64::MAX;

/// Estimates by looking up the distance of a state's abstraction: the state with some of its
/// detail left out, such as with only a few pieces told apart.
///
/// The estimate is a lower bound if goals abstract to goals, and each move abstracts to one move or to
/// none. It [counts moves](Unit::Moves), so a search fails if it finds one that costs less than 1. A state whose
/// abstraction is not in the table is a dead end. Build, save and load the [`DistanceTable`] as any other;
/// combine databases with [`Max`](super::Max) and [`Sum`](super::Sum).
///
/// ```
/// use state_space_search::heuristic::{PatternDatabase, Sum};
/// use state_space_search::{AStar, Distances, FnProblem, UnitCost};
///
/// // A lock of two dials, which turn by 3 or back by 1. One dial alone is an abstraction of it.
/// let turns = |dial: u8| [(dial + 3) % 40, (dial + 39) % 40];
/// let dial = FnProblem::new(|&d: &u8, go| turns(d).into_iter().for_each(|d| go((), d)), |&d| d == 0)
///     .backward([0], |&d, back| { back((d + 37) % 40); back((d + 1) % 40) });
/// let table = Distances::new(&dial).build()?;
///
/// let lock = FnProblem::new(
///     |&[a, b]: &[u8; 2], go| {
///         turns(a).into_iter().for_each(|a| go("left", [a, b]));
///         turns(b).into_iter().for_each(|b| go("right", [a, b]));
///     },
///     |&dials| dials == [0, 0],
/// );
/// let left = PatternDatabase::new(&table, |dials: &[u8; 2]| dials[0]);
/// let right = PatternDatabase::new(&table, |dials: &[u8; 2]| dials[1]);
/// let report = AStar::new(UnitCost(lock)).heuristic(Sum(left, right)).solve([5, 31])?;
/// assert_eq!(report.stats.expanded, 8);
/// assert_eq!(report.into_result()?.map(|path| path.len()), Some(8));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct PatternDatabase<T, F> {
    table: T,
    abstraction: F,
}

debug!(PatternDatabase < T, F > {});

impl<T, F> PatternDatabase<T, F> {
    /// `table` is a [`DistanceTable`] of the simpler problem, or a reference to one, and
    /// `abstraction` turns a state into one of that problem.
    pub fn new<S, A>(table: T, abstraction: F) -> Self
    where
        F: Fn(&S) -> A,
    {
        Self { table, abstraction }
    }
}

macro_rules! heuristic {
    ($table:ty) => {
        impl<S, M, C, P, V, F> Heuristic<S, M, C> for PatternDatabase<$table, F>
        where
            C: Cost,
            P: SearchProblem,
            V: Strategy<P>,
            F: Fn(&S) -> P::State,
        {
            type Memo = Option<u32>;
            const UNIT: Unit = Unit::Moves;

            #[inline]
            fn evaluate(&self, state: &S) -> Option<u32> {
                // Where the table cannot tell, 0 is a safe estimate.
                let moves = self.table.look_up(&(self.abstraction)(state)).unwrap_or(Some(0))?;
                Some(moves.try_into().unwrap_or(u32::MAX))
            }

            #[inline]
            fn estimate(&self, moves: &Option<u32>) -> C {
                C::from_moves(moves.unwrap_or(0))
            }

            #[inline]
            fn is_dead_end(&self, moves: &Option<u32>) -> bool {
                moves.is_none()
            }

            #[inline]
            fn look_ups(&self) -> usize {
                (self.table.direct_bytes() > CACHE_BYTES).into()
            }

            /// The note is the index, if the state has one.
            #[inline]
            fn locate(&self, _: usize, _: &Option<u32>, _: &M, child: &S) -> u64 {
                self.table.index_of(&(self.abstraction)(child)).unwrap_or(NO_ENTRY)
            }

            #[inline]
            fn prefetch(&self, _: usize, &mut index: &mut u64) {
                self.table.prefetch(index);
            }

            #[inline]
            fn read(&self, _: usize, &mut index: &mut u64, _: &S) -> Option<C> {
                self.table.distance_near(index, 0).map(C::from_moves)
            }

            #[inline]
            fn update_from(&self, notes: &[u64], _: &Option<u32>, _: &M, child: &S) -> Option<u32> {
                match *notes {
                    [index] if index != NO_ENTRY => self.table.distance_near(index, 0),
                    _ => Heuristic::<S, M, C>::evaluate(self, child),
                }
            }
        }
    };
}

heuristic!(DistanceTable<P, V>);
heuristic!(&DistanceTable<P, V>);
