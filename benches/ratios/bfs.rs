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
use crate::peers::{self, plain_bfs};
use crate::race::{Race, Score};
use crate::{found, moves, sliding_puzzle};

// Each is as far from the goal as any board of its shape.
const HARDEST_2X4: &str = "0 7 2 1/4 3 6 5";
pub const HARDEST_3X3: &str = "8 6 7/2 5 4/3 0 1";
const HARDEST_2X5: &str = "0 5 3 2 1/9 4 8 7 6";
const HARDEST_3X4: &str = "0 8 6 9/11 7 10 1/4 3 2 5";

const RUSH_HOUR: &str = "BIHH.O./BIJ.DOF/..JMDNF/AA.MQN./...MQ../G.PPEEL/G.CCKKL";

fn solve<P: SearchProblem, V: Strategy<P>>(problem: P, strategy: V, start: &P::State) -> u64 {
    moves(Bfs::new(problem).visited(strategy).solve(black_box(start.clone())))
}

/// A race of the peer, the plain loop and `Hashed`.
fn race<'a, P, S, I>(
    work: &str,
    (problem, start): (&'a P, P::State),
    peer_start: S,
    successors: impl Fn(&S) -> I + Copy + 'a,
    is_goal: impl Fn(&S) -> bool + Copy + 'a,
) -> Race<'a>
where
    P: SearchProblem<State: Eq + Hash>,
    S: Clone + Eq + Hash + 'a,
    I: Iterator<Item = S>,
{
    let states = Bfs::new(problem).distance(start.clone()).unwrap().stats.stored;
    let (length, plain_start) =
        (|path: Option<Vec<S>>| path.unwrap().len() as u64 - 1, peer_start.clone());
    Race::new(format!("{work} ({states} states)"), states)
        .entry("pathfinding", move || length(bfs(black_box(&peer_start), successors, is_goal)))
        .entry("plain loop", move || {
            length(plain_bfs(black_box(plain_start.clone()), successors, is_goal))
        })
        .entry("hash", move || solve(problem, Hashed, &start))
}

fn sliding(work: &str, board: &SlidingBoard, repeats: u32) -> Vec<Score> {
    let puzzle = &sliding_puzzle(&board.shape().to_string());
    let (peer, start) = (&peers::Sliding::new(puzzle.goal()), puzzle.state(board).unwrap());
    let (successors, is_goal) = (|&s: &u64| peer.successors(s), |&s: &u64| s == peer.goal);
    let race = race(work, (puzzle, start), peers::Sliding::pack(board), successors, is_goal);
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
    let mut race =
        race(work, (problem, start), start, |&s| peer.successors(s), |&s| peer.is_connected(s));
    if board.shape().cells() <= 25 {
        race = race.entry("bitset", || solve(problem, Bitset, &start));
    }
    race.entry("rank", || solve(problem, PermutationRank, &start)).run()
}

fn rush_hour() -> Vec<Score> {
    /// Owns its parent, since the peer's iterator may not borrow it.
    fn drives<'a>(rules: &'a RushHour, state: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<'a> {
        let (mut places, len, occupied) = ([0; 26], state.len(), rules.occupied(state));
        places[..len].copy_from_slice(state);
        (0..len).flat_map(move |car| {
            rules.lane(car, places[car], occupied).filter(move |&to| to != places[car]).map(
                move |to| {
                    let mut next = places[..len].to_vec();
                    next[car] = to;
                    next
                },
            )
        })
    }
    let Level { rules, start } = &Level::parse(RUSH_HOUR).unwrap();
    race(
        "Rush Hour 7x7, `Vec<u8>`",
        (rules, start.clone()),
        start.clone(),
        |s| drives(rules, s),
        |s| rules.is_goal(s),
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

/// The shapes below and above those of [`headline`]. The peer would need gigabytes and minutes for 3x4, so
/// it sits that one out.
pub fn growth() -> Vec<Score> {
    let small = sliding("2x4 sliding, 36 moves", &HARDEST_2X4.parse().unwrap(), 1);
    let board: SlidingBoard = HARDEST_3X4.parse().unwrap();
    let puzzle = &sliding_puzzle(&board.shape().to_string());
    let start = puzzle.state(&board).unwrap();
    let states = Bfs::new(puzzle).visited(PermutationRank).distance(start).unwrap().stats;
    let large = Race::new(
        format!("3x4 sliding, {} moves ({} states)", states.depth, states.stored),
        states.stored,
    )
    .entry("hash", || solve(puzzle, Hashed, &start))
    .entry("rank", || solve(puzzle, PermutationRank, &start));
    [small, large.run()].concat()
}
