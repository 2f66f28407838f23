//! Move automata: where they apply, and how they are checked.

use state_space_search::{
    AStar, Bfs, Checker, Dfs, FnProblem, IdaStar, SearchProblem, UnitCost, Weighted,
};

use crate::support::answer;

type Cell = (u8, u8);

/// Steps to the right and down on a 7x7 grid, which `rule` may restrict.
fn grid(
    rule: fn(u32, &char) -> Option<u32>,
    cost: fn(Cell, char) -> u32,
) -> impl Weighted<State = Cell, Move = char, Cost = u32> {
    let steps = |&(x, y): &Cell, go: &mut dyn FnMut(char, Cell)| {
        let cells = [('>', (x + 1, y)), ('v', (x, y + 1))];
        cells.into_iter().filter(|(_, (x, y))| *x.max(y) < 7).for_each(|(step, to)| go(step, to));
    };
    FnProblem::new(steps, |&cell| cell == (6, 6))
        .with_move_automaton(rule)
        .weighted(move |&from, &step, _| cost(from, step))
}

fn right_then_down(history: u32, step: &char) -> Option<u32> {
    match step {
        '>' => (history == 0).then_some(0),
        _ => Some(1),
    }
}

#[test]
fn ida_star_finds_the_same_path_in_fewer_visits() {
    let free = IdaStar::new(&grid(|_, _| Some(0), |_, _| 1)).solve((0, 0)).unwrap();
    let pruned = IdaStar::new(&grid(right_then_down, |_, _| 1)).solve((0, 0)).unwrap();
    assert_eq!(free.outcome, pruned.outcome);
    // One path is left to each cell, so no iteration visits more than the 49 cells.
    assert!(pruned.stats.expanded <= 13 * 49 && free.stats.expanded > 4000);
}

#[test]
fn other_searches_ignore_it() {
    let stuck = &grid(|_, _| None, |_, _| 1);
    assert_eq!(answer(IdaStar::new(stuck).solve((0, 0))), None);
    assert_eq!(answer(Bfs::new(stuck).distance((0, 0))), Some(12));
    assert_eq!(answer(AStar::new(stuck).solve((0, 0))).unwrap().cost(), 12);
    assert_eq!(Dfs::new(stuck).backtracking().solutions([(0, 0)]).count(), 924);
}

#[test]
fn wrappers_pass_it_on() {
    let problem = std::rc::Rc::new(grid(right_then_down, |_, _| 1));
    assert_eq!(UnitCost(&problem).move_automaton(1, &'>'), None);
}

#[test]
fn the_checker_finds_a_lost_path() {
    fn check(problem: impl Weighted<State = Cell>) -> Result<(), String> {
        let checker = Checker::new(problem, [(0, 0)], 100).unwrap();
        checker.move_automaton().map_err(|error| error.to_string())
    }
    assert_eq!(check(grid(right_then_down, |_, _| 1)), Ok(()));
    let alternating = |last, &step: &char| (last != step as u32).then_some(step as u32);
    let lost = check(grid(alternating, |_, _| 1)).unwrap_err();
    assert!(lost.contains("every best path from (0, 0) to"), "{lost}");
    // The moves commute, but their costs do not.
    let toll = |from, step| if (from, step) == ((3, 3), '>') { 9 } else { 1 };
    assert!(check(grid(right_then_down, toll)).unwrap_err().contains("every best path"));
}

#[test]
fn the_checker_accepts_no_replacement_with_a_free_cycle() {
    let edges = [(0, 'a', 1, 1), (0, 'c', 2, 5), (1, 'b', 2, 1), (1, 'z', 1, 0)];
    let steps = |&from: &u8, go: &mut dyn FnMut((char, u32), u8)| {
        edges
            .iter()
            .filter(|edge| edge.0 == from)
            .for_each(|&(_, name, to, cost)| go((name, cost), to));
    };
    let problem = FnProblem::new(steps, |&n| n == 2)
        .with_move_automaton(|last, &(name, _)| {
            ((last, name) != ('a' as u32, 'b')).then_some(name as u32)
        })
        .weighted(|_, &(_, cost), _| cost);
    let error = Checker::new(problem, [0], 10).unwrap().move_automaton().unwrap_err();
    assert!(error.to_string().contains("from 0 to 2"), "{error}");
}
