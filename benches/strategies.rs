//! Three strategies on the hardest board of each puzzle, with `pathfinding` beside them. Both sides
//! prune the same moves.

#[allow(dead_code, reason = "only one of the models is timed here")]
#[path = "../examples/models/ordinary.rs"]
mod ordinary;
mod peers;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, criterion_group, criterion_main};
use pathfinding::prelude::bfs;
use state_space_search::problems::pieces::{PieceBoard, PieceConnection};
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle};
use state_space_search::visited::{BitsetIndex, RankIndex};
use state_space_search::{Bfs, Bitset, Hashed, PermutationRank};

fn strategies<P>(group: &mut BenchmarkGroup<'_, WallTime>, problem: &P, start: P::State)
where
    P: BitsetIndex<State: Copy + Eq + std::hash::Hash> + RankIndex,
{
    let (search, start) = (|| Bfs::new(problem), || black_box(start));
    group.bench_function("hash", |b| b.iter(|| search().visited(Hashed).solve(start()).unwrap()));
    group.bench_function("bitset", |b| b.iter(|| search().visited(Bitset).solve(start()).unwrap()));
    group.bench_function("rank", |b| {
        b.iter(|| search().visited(PermutationRank).solve(start()).unwrap());
    });
}

fn eight_puzzle(criterion: &mut Criterion) {
    let board: SlidingBoard = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let puzzle = SlidingPuzzle::eight();
    let mut group = criterion.benchmark_group("8-puzzle, 31 moves");
    strategies(&mut group, &puzzle, puzzle.state(&board).unwrap());
    let (peer, start) = (
        peers::Sliding::new(puzzle.goal()),
        peers::Sliding::with_move(peers::Sliding::pack(&board)),
    );
    group.bench_function("pathfinding", |b| {
        b.iter(|| bfs(black_box(&start), |&s| peer.pruned(s), |s| s.board() == peer.goal).unwrap());
    });
}

fn piece_connection(criterion: &mut Criterion) {
    for (name, board) in [
        ("5x5 pieces, corners and centre", "*...*/...../..*../...../*...*"),
        ("5x5 pieces, corners", "*...*/...../...../...../*...*"),
    ] {
        let board: PieceBoard = board.parse().unwrap();
        let mut group = criterion.benchmark_group(name);
        strategies(&mut group, &PieceConnection::for_board(&board), board.mask());
        let (peer, start) =
            (peers::Pieces::new(board.shape()), peers::Pieces::with_move(board.mask()));
        group.bench_function("pathfinding", |b| {
            b.iter(|| {
                bfs(black_box(&start), |&s| peer.pruned(s), |s| peer.is_connected(s.board()))
                    .unwrap()
            });
        });
    }
}

fn ordinary_model(criterion: &mut Criterion) {
    use ordinary::EightPuzzle;
    let (layout, start) = (EightPuzzle::layout(), || black_box(EightPuzzle::hardest()));
    let search = || Bfs::new(EightPuzzle).layout(&layout);
    let mut group = criterion.benchmark_group("8-puzzle as rows of `Vec`s, with a layout");
    group.sample_size(20);
    group.bench_function("no layout", |b| b.iter(|| Bfs::new(EightPuzzle).solve(start()).unwrap()));
    group.bench_function("hash", |b| b.iter(|| search().solve(start()).unwrap()));
    group.bench_function("bitset", |b| b.iter(|| search().visited(Bitset).solve(start()).unwrap()));
    group.bench_function("rank", |b| {
        b.iter(|| search().visited(PermutationRank).solve(start()).unwrap())
    });
}

criterion_group!(benches, eight_puzzle, piece_connection, ordinary_model);
criterion_main!(benches);
