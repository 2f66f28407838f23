//! Breadth-first search: one thread, one direction, a new searcher each time, the path returned.

use std::hash::Hash;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use pathfinding::prelude::bfs;
use state_space_search::problems::Direction;
use state_space_search::problems::pieces::{PieceBoard, PieceConnection};
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
use state_space_search::visited::Strategy;
use state_space_search::{Bfs, Bitset, Hashed, Limits, PermutationRank, SearchProblem};

use crate::models::rush_hour::{Level, RushHour};
use crate::peers::{self, Parked, WithMove, plain_bfs};
use crate::race::{Race, Score};
use crate::{found, moves, sliding_puzzle};

// Each is as far from the goal as any board of its shape.
pub const HARDEST_3X3: &str = "8 6 7/2 5 4/3 0 1";
pub const HARDEST_2X5: &str = "0 5 3 2 1/9 4 8 7 6";

const RUSH_HOUR: &str = "BIHH.O.BIJ.DOF..JMDNFAA.MQN....MQ..G.PPEELG.CCKKL";

fn solve<P: SearchProblem, V: Strategy<P>>(problem: P, strategy: V, start: &P::State) -> u64 {
    moves(Bfs::new(problem).visited(strategy).solve(black_box(start.clone())))
}

/// A race of the peer with and without pruning, the plain loop with it, and `Hashed`. The peer's side
/// of each is a start, its successors and its goal test.
fn race<'a, P, S, I, N, J>(
    work: &str,
    (problem, start): (&'a P, P::State),
    (bare, successors, is_goal): (S, impl Fn(&S) -> I + Copy + 'a, impl Fn(&S) -> bool + Copy + 'a),
    (node, pruned, is_goal_node): (
        N,
        impl Fn(&N) -> J + Copy + 'a,
        impl Fn(&N) -> bool + Copy + 'a,
    ),
) -> Race<'a>
where
    P: SearchProblem<State: Eq + Hash>,
    S: Clone + Eq + Hash + 'a,
    I: Iterator<Item = S>,
    N: Clone + Eq + Hash + 'a,
    J: Iterator<Item = N>,
{
    fn length<S>(path: Option<Vec<S>>) -> u64 {
        path.unwrap().len() as u64 - 1
    }
    let (states, plain_start) =
        (Bfs::new(problem).distance(start.clone()).unwrap().stats.stored, node.clone());
    Race::new(format!("{work} ({states} states)"), states)
        .entry("pathfinding, pruned", move || length(bfs(black_box(&node), pruned, is_goal_node)))
        .entry("pathfinding", move || length(bfs(black_box(&bare), successors, is_goal)))
        .entry("plain loop, pruned", move || {
            length(plain_bfs(black_box(plain_start.clone()), pruned, is_goal_node))
        })
        .entry("hash", move || solve(problem, Hashed, &start))
}

fn sliding(work: &str, board: &SlidingBoard, repeats: u32) -> Vec<Score> {
    let puzzle = &sliding_puzzle(&board.shape().to_string());
    let (peer, start) = (&peers::Sliding::new(puzzle.goal()), puzzle.state(board).unwrap());
    let packed = peers::Sliding::pack(board);
    let bare = (packed, |&s: &u64| peer.successors(s), |&s: &u64| s == peer.goal);
    let pruned = (
        peers::Sliding::with_move(packed),
        |&s: &WithMove| peer.pruned(s),
        |s: &WithMove| s.board() == peer.goal,
    );
    let race = race(work, (puzzle, start), bare, pruned);
    let (mut bitset, mut rank) =
        (Bfs::new(puzzle).visited(Bitset), Bfs::new(puzzle).visited(PermutationRank));
    let race = match repeats {
        1 => race
            .entry("bitset", || solve(puzzle, Bitset, &start))
            .entry("rank", || solve(puzzle, PermutationRank, &start))
            .entry("rank, distance only", || {
                found(Bfs::new(puzzle).visited(PermutationRank).distance(start))
            }),
        _ => race
            .entry("bitset, reused", move || moves(bitset.solve(start)))
            .entry("rank, reused", move || moves(rank.solve(start))),
    };
    race.repeats(repeats).run()
}

fn pieces(work: &str, shape: &str, cells: &[u32]) -> Vec<Score> {
    let board =
        PieceBoard::new(shape.parse().unwrap(), cells.iter().map(|cell| 1 << cell).sum()).unwrap();
    let (problem, peer) = (&PieceConnection::for_board(&board), &peers::Pieces::new(board.shape()));
    let start = board.mask();
    let bare = (start, |&s: &u64| peer.successors(s), |&s: &u64| peer.is_connected(s));
    let pruned = (
        peers::Pieces::with_move(start),
        |&s: &WithMove| peer.pruned(s),
        |s: &WithMove| peer.is_connected(s.board()),
    );
    let mut race = race(work, (problem, start), bare, pruned);
    if board.shape().cells() <= 25 {
        race = race.entry("bitset", || solve(problem, Bitset, &start));
    }
    race.entry("rank", || solve(problem, PermutationRank, &start)).run()
}

fn rush_hour() -> Vec<Score> {
    /// The car, the cells swept and the position of each move that `is_wanted` accepts. It owns its
    /// parent, since the peer's iterator may not borrow it.
    fn drives<'a, F: Fn(usize, u64) -> bool + Copy>(
        rules: &'a RushHour,
        state: &[u8],
        is_wanted: F,
    ) -> impl Iterator<Item = (usize, u64, Vec<u8>)> + use<'a, F> {
        let (mut places, len, occupied) = ([0; 26], state.len(), rules.occupied(state));
        places[..len].copy_from_slice(state);
        (0..len).flat_map(move |car| {
            let others =
                rules.lane(car, places[car], occupied).filter(move |&to| to != places[car]);
            others.filter_map(move |to| {
                let swept = rules.cars[car].sweep(places[car], to);
                let mut next = is_wanted(car, swept).then(|| places[..len].to_vec())?;
                next[car] = to;
                Some((car, swept, next))
            })
        })
    }
    let Level { rules, start } = &Level::new(RUSH_HOUR, 'A').unwrap();
    let all = |state: &Vec<u8>| drives(rules, state, |_, _| true).map(|drive| drive.2);
    let pruned = |&Parked { ref places, last }: &Parked| {
        let is_wanted = move |car, swept| {
            last.is_none_or(|(moved, way)| car > moved || car < moved && swept & way != 0)
        };
        drives(rules, places, is_wanted)
            .map(|(car, swept, places)| Parked { places, last: Some((car, swept)) })
    };
    race(
        "Rush Hour 7x7, `Vec<u8>`",
        (rules, start.clone()),
        (start.clone(), all, |state: &Vec<u8>| rules.is_goal(state)),
        (Parked { places: start.clone(), last: None }, pruned, |node: &Parked| {
            rules.is_goal(&node.places)
        }),
    )
    .run()
}

pub fn headline() -> Vec<Score> {
    [
        sliding("8-puzzle, 31 moves", &HARDEST_3X3.parse().unwrap(), 1),
        sliding("2x5 sliding, 55 moves", &HARDEST_2X5.parse().unwrap(), 1),
        pieces("5x5 pieces", "5x5", &[0, 4, 12, 20, 24]),
        pieces("6x6 pieces", "6x6", &[0, 5, 14, 21, 30, 35]),
        pieces("7x7 pieces", "7x7", &[0, 3, 6, 24, 42, 48]),
        rush_hour(),
    ]
    .concat()
}

/// What a search costs apart from its states.
pub fn overheads() -> Vec<Score> {
    let puzzle = &SlidingPuzzle::eight();
    let one_move =
        sliding("8-puzzle, 1 move", &puzzle.goal().slide(Direction::Right).unwrap(), 1000);
    let start = puzzle.state(&HARDEST_3X3.parse().unwrap()).unwrap();
    let limits = Limits::new().depth(99).states(1 << 30).memory(1 << 30);
    let limits = limits.time(Duration::from_secs(99)).cancel(Arc::default());
    let search = || Bfs::new(puzzle).visited(PermutationRank);
    let watched = Race::new("8-puzzle, 31 moves", 181_440)
        .entry("rank", || moves(search().solve(start)))
        .entry("rank, every limit and an observer", || {
            moves(
                search()
                    .limits(limits.clone())
                    .observer(|stats| _ = black_box(stats.depth))
                    .solve(start),
            )
        });
    [one_move, watched.run()].concat()
}
