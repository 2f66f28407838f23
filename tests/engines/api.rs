//! Promises about types.

use std::fmt::Debug;

use state_space_search::problems::pieces::*;
use state_space_search::problems::sliding::*;
use state_space_search::problems::{Cell, Direction, Shape};
use state_space_search::rank::*;
use state_space_search::visited::{Bitmap, HashedSet, Indexed, IndexedSet};
use state_space_search::*;

type P = SlidingPuzzle;
type Solution = Path<Tiles, Slide>;

// These fail at compile time.
const fn shareable<T: Send + Sync + Debug>() {}
const fn value<T: Send + Sync + Debug + Clone + Eq>() {}

const _: () = {
    value::<(
        Error,
        ErrorKind,
        Stop,
        Stats,
        Solution,
        Outcome<Solution>,
        Report<Solution, Partial<Tiles, Slide, u32>>,
    )>();
    value::<(
        Shape,
        Cell,
        Direction,
        SlidingBoard,
        P,
        SlidingPuzzle<u128>,
        Tiles,
        Slide,
        Unsolvable,
        TableProgress,
    )>();
    value::<(
        PieceBoard,
        PieceConnection,
        Step,
        Manhattan,
        LinearConflict,
        TileCode,
        TileRank,
        PieceMask,
        PieceRank,
    )>();
    value::<(
        Hashed,
        Bitset,
        PermutationRank,
        Permutations,
        PackedPermutations,
        Combinations,
        MixedRadix,
        OneThread,
        Threads,
    )>();
    shareable::<(
        Limits,
        Budget,
        Bfs<P>,
        BfsRun<P>,
        Bidirectional<P>,
        Dijkstra<P>,
        AStar<P, Manhattan>,
        IdaStar<P>,
        Checker<P>,
    )>();
    shareable::<(
        Census<P>,
        Space<P>,
        Space<P, Hashed, fn(&Stats), Threads>,
        Distances<P>,
        DistanceTable<P, PermutationRank>,
    )>();
    shareable::<(
        CostMap<P>,
        AllPaths<P, HashedSet<Tiles>>,
        IndexedSet<TileRank>,
        Indexed<TileBitmaps>,
        Bitmap,
    )>();
    shareable::<(
        Dfs<P>,
        DfsRun<P>,
        IdaStarRun<P, Manhattan>,
        BidirectionalRun<P>,
        AStarRun<P, Manhattan>,
    )>();
    shareable::<(
        AnytimeAStar<P>,
        AnytimeAStarRun<P, Manhattan>,
        Beam<P>,
        BeamRun<P, ByCost<Manhattan>>,
    )>();
    shareable::<(Solver, Patterns, PatternHeuristic, PatternMemo, Gathering)>();
};

/// It has no `Hash`, no `Eq`, no `Debug` and no `Send`, and its moves cannot be cloned.
#[derive(Clone)]
struct Bare(std::rc::Rc<u64>);
struct Opaque;

#[test]
fn a_bound_is_asked_for_only_where_it_is_used() {
    let problem =
        FnProblem::new(|n: &Bare, go| go(Opaque, Bare(((*n.0 + 3) % 10).into())), |n| *n.0 == 1);
    let dense = Bitset::by(10, |n: &Bare| *n.0);
    let report = Bfs::new(&problem).visited(dense).solve(Bare(0.into())).unwrap();
    assert_eq!(report.into_result().unwrap().map(|path| path.len()), Some(7));
    let deepest = Dfs::new(&problem).visited(dense).solve(Bare(0.into())).unwrap();
    assert_eq!(deepest.into_result().unwrap().map(|path| path.len()), Some(7));
    assert_eq!(
        Dijkstra::new(UnitCost(&problem))
            .visited(dense)
            .costs([Bare(0.into())])
            .unwrap()
            .cost(&Bare(9.into())),
        Some(3)
    );
}

#[test]
fn errors_and_stops_pass_through_the_question_mark() {
    fn boxed(report: Report<u64>) -> Result<Option<u64>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(report.into_result()?)
    }
    let stopped = Report::new(Outcome::Stopped(Stop::Depth), Stats::default());
    assert_eq!(boxed(stopped).unwrap_err().to_string(), Error::from(Stop::Depth).to_string());
}

#[test]
fn a_problem_can_be_shared() {
    let puzzle = std::sync::Arc::<P>::from(Box::new(SlidingPuzzle::eight()));
    let start = puzzle.state(&"123/450/678".parse().unwrap()).unwrap();
    let (mut elsewhere, local) = (Bidirectional::new(puzzle.clone()), std::rc::Rc::new(P::eight()));
    let paths = [
        std::thread::spawn(move || elsewhere.solve(start)).join().unwrap(),
        Bfs::new(puzzle.clone()).visited(PermutationRank).threads(2).solve(start),
        Bfs::new(local.clone()).visited(Bitset).solve(start),
    ];
    assert_eq!(paths.map(|path| crate::support::answer(path).unwrap().len()), [13; 3]);
    assert_eq!(crate::support::answer(Dijkstra::new(local).solve(start)).unwrap().cost(), 13);
}

#[test]
fn errors_that_differ_only_beyond_their_message_are_unequal() {
    let [small, large] = [1 << 60, (1 << 60) + (1 << 20)].map(Error::too_many_slots);
    assert_eq!(small.to_string(), large.to_string());
    assert_ne!(small, large);
    assert_eq!(small, small.clone());
}
