//! Counting the paths of a graph with no cycles.

use proptest::prelude::*;
use state_space_search::{ErrorKind, Result, SearchProblem, count_paths};

use crate::support::graph::{Graph, graphs};
use crate::support::seeded;

fn count(graph: &Graph) -> Result<u128> {
    count_paths(0, |node, go| graph.successors(node, go), |node| graph.is_goal(node))
}

/// To the far corner, with steps right and down.
fn lattice_paths(width: u32, height: u32) -> Result<u128> {
    let steps = |&(x, y): &(u32, u32), go: &mut dyn FnMut((), (u32, u32))| {
        let inside =
            [(x + 1, y), (x, y + 1)].into_iter().filter(|to| to.0 <= width && to.1 <= height);
        inside.for_each(|to| go((), to));
    };
    count_paths((0, 0), steps, |&cell| cell == (width, height))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_count_is_that_of_a_list_of_all_paths((mut graph, _) in graphs(10)) {
        graph.edges.retain(|edge| edge.0 != edge.1);
        graph.edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1), 1));
        prop_assert_eq!(count(&graph)?, graph.simple_paths(0, &[]).len() as u128);
    }

    #[test]
    fn a_cycle_is_an_error_that_names_a_state_on_it((mut graph, _) in graphs(8)) {
        let counted = count(&graph);
        graph.edges.retain(|edge| !graph.goals.contains(&edge.0));
        let leads = |from, to: usize| graph.costs_from(&[from])[to].is_some();
        let on_cycles = graph.edges.iter().filter(|edge| leads(0, edge.0) && leads(edge.1, edge.0));
        let mut names = on_cycles.map(|edge| format!(" {} leads back", edge.0));
        match counted {
            Ok(_) => prop_assert_eq!(names.next(), None),
            Err(error) => {
                prop_assert_eq!(error.kind(), ErrorKind::InvalidProblem);
                prop_assert!(names.any(|name| error.to_string().contains(&name)), "{}", error);
            }
        }
    }
}

#[test]
fn lattice_paths_are_binomial_coefficients() {
    assert_eq!(lattice_paths(20, 20), Ok(137_846_528_820));
    assert_eq!(lattice_paths(50, 50), Ok(100_891_344_545_564_193_334_812_497_256));
    assert_eq!(lattice_paths(100_000, 2), Ok(100_002 * 100_001 / 2));
}

#[test]
fn a_count_that_does_not_fit_is_an_error() {
    let doubling = |moves: u32| {
        count_paths(0, |&n, go| (0..2).for_each(|way| go(way, n + 1)), |&n| n == moves)
    };
    assert_eq!(doubling(127), Ok(1 << 127));
    assert_eq!(doubling(128).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(lattice_paths(70, 70).unwrap_err().kind(), ErrorKind::Overflow);
}
