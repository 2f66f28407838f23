//! Each exported function is a test, which fails by trapping.

use std::time::Duration;

use state_space_search::heuristic::PruningTable;
use state_space_search::problems::permutation::{Definition, Metric};
use state_space_search::problems::sliding::{Manhattan, SlidingBoard, SlidingPuzzle, Solver};
use state_space_search::*;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn report(text: *const u8, length: usize);
}

macro_rules! tests {
    ($(fn $name:ident() $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {
            std::panic::set_hook(Box::new(|panic| {
                let text = panic.to_string();
                report(text.as_ptr(), text.len());
            }));
            fn run() -> Result<()> $body
            run().unwrap();
        }
    )*};
}

const HARDEST: &str = "8 6 7/2 5 4/3 0 1";

type Cell = (u32, u32);

/// Right and down, on a grid of 30 by 30.
fn steps(&(x, y): &Cell) -> impl Iterator<Item = Cell> + use<> {
    [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 30 && y < 30)
}

fn length<S, M, C, U>(report: Report<Path<S, M, C>, U>) -> Result<Option<usize>> {
    Ok(report.into_result()?.map(|path| path.len()))
}

tests! {
    fn the_functions_answer() {
        let (is_end, rest) = (|&cell: &Cell| cell == (29, 29), |&(x, y): &Cell| 58 - x - y);
        let lengths = [
            bfs((0, 0), |at, go| steps(at).for_each(|to| go((), to)), is_end)?.map(|it| it.len()),
            dfs((0, 0), |at, go| steps(at).for_each(|to| go((), to)), is_end)?.map(|it| it.len()),
            dijkstra((0, 0), |at, go| steps(at).for_each(|to| go((), to, 0.5)), is_end)?.map(|it| it.len()),
            astar((0, 0), |at, go| steps(at).for_each(|to| go((), to, 1)), rest, is_end)?.map(|it| it.len()),
            idastar((0, 0), |at, go| steps(at).for_each(|to| go((), to, 1)), rest, is_end)?.map(|it| it.len()),
        ];
        assert_eq!(lengths, [Some(58); 5]);
        assert_eq!(bfs_reach((0, 0), |at, go| steps(at).for_each(|to| go((), to))).count(), 900);
        assert_eq!(dijkstra_reach((0, 0), |at, go| steps(at).for_each(|to| go((), to, 1u64 << 40))).count(), 900);
        // 58 choose 29.
        assert_eq!(count_paths((0, 0), |at, go| steps(at).for_each(|to| go((), to)), is_end)?, 30_067_266_499_541_040);
        Ok(())
    }

    fn the_builders_answer() {
        let puzzle = &SlidingPuzzle::eight();
        let (start, h) = (puzzle.state(&HARDEST.parse()?)?, &Manhattan::new(puzzle.goal()));
        let table = PruningTable::new(puzzle, 1 << 20)?;
        let lengths = [
            length(Bfs::new(puzzle).solve(start)?)?,
            length(Bfs::new(puzzle).visited(Bitset).solve(start)?)?,
            length(Bidirectional::new(puzzle).visited(PermutationRank).solve(start)?)?,
            length(AStar::new(puzzle).heuristic(h).solve(start)?)?,
            length(IdaStar::new(puzzle).heuristic(h).solve(start)?)?,
            length(IdaStar::new(puzzle).heuristic(&table).solve(start)?)?,
            length(Solver::new(puzzle.goal()).solve(&HARDEST.parse()?)?)?,
            AnytimeAStar::new(puzzle).heuristic(h).solve(start)?.into_result()?.map(|it| it.path.len()),
            Beam::new(puzzle).heuristic(h).width(30_000).solve(start)?.into_result()?.map(|it| it.path.len()),
        ];
        assert_eq!(lengths, [Some(31); 9]);
        assert!(length(Dfs::new(puzzle).solve(start)?)? >= Some(31));
        let space = Census::new(puzzle).visited(puzzle.bit_parallel()?).run(puzzle.goals())?;
        assert_eq!(space.total(), 181_440);
        Ok(())
    }

    fn a_cube_is_solved() {
        let cube = include_str!("../../examples/puzzles/cube.tws").parse::<Definition>()?.build(Metric::HalfTurn)?;
        let table = cube.pruning_table(16 << 20)?;
        assert_eq!(length(IdaStar::new(&cube).heuristic(&table).solve(cube.scrambled("R U2 F' L D B2 R' U")?)?)?, Some(8));
        Ok(())
    }

    fn slots_beyond_32_bits_are_kept_apart() {
        const FAR: u64 = 1 << 32;
        let swap = |&n: &u64, go: &mut dyn FnMut((), u64)| go((), n ^ FAR);
        let pair = FnProblem::new(swap, |&n| n == 5).reversible_to([5]);
        let slots = || Bitset::by(FAR + 64, |&n: &u64| n);
        assert_eq!(length(Bfs::new(&pair).visited(slots()).solve(FAR + 5)?)?, Some(1));
        assert_eq!(length(Dijkstra::new(UnitCost(&pair)).visited(slots()).solve(FAR + 5)?)?, Some(1));
        let table = Distances::new(&pair).visited(slots()).compact().build()?;
        assert_eq!([table.distance(&(FAR + 5))?, table.distance(&(FAR + 6))?], [Some(1), None]);
        assert_eq!(Distances::new(&pair).visited(slots()).build().unwrap_err().kind(), ErrorKind::OutOfMemory);
        Ok(())
    }

    fn a_time_limit_is_an_error() {
        let (puzzle, limits) = (&SlidingPuzzle::eight(), || Limits::new().time(Duration::from_secs(1)));
        let (start, h) = (puzzle.state(&HARDEST.parse()?)?, &Manhattan::new(puzzle.goal()));
        let large = SlidingBoard::solved("5x5".parse()?)?;
        let (mut solver, board) = (Solver::new(&large).limits(limits()), SlidingBoard::random(&large, 1));
        for error in [
            Bfs::new(puzzle).limits(limits()).solve(start).err(),
            AStar::new(puzzle).limits(limits()).solve(start).err(),
            IdaStar::new(puzzle).limits(limits()).solve(start).err(),
            Dfs::new(puzzle).limits(limits()).solve(start).err(),
            AnytimeAStar::new(puzzle).heuristic(h).limits(limits()).solve(start).err(),
            Beam::new(puzzle).heuristic(h).limits(limits()).solve(start).err(),
            Census::new(puzzle).limits(limits()).run([start]).err(),
            PruningTable::new(puzzle, 1 << 20)?.fill(&limits()).err(),
            solver.solve(&board).err(),
            solver.approximate(&board).err(),
        ] {
            assert!(error.as_ref().is_some_and(|error| error.to_string().contains("no clock")), "{error:?}");
        }
        Ok(())
    }

    fn files_and_threads_are_errors() {
        let puzzle = &SlidingPuzzle::eight();
        let distances = || Distances::new(puzzle).visited(PermutationRank);
        let start = puzzle.state(&HARDEST.parse()?)?;
        for error in [
            distances().build()?.save("table").err(),
            distances().load_or_build("table").err(),
            Bfs::new(puzzle).threads(2).solve(start).err(),
        ] {
            assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::Io));
        }
        assert_eq!(length(Bfs::new(puzzle).threads(0).solve(start)?)?, Some(31));
        Ok(())
    }
}
