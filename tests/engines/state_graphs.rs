//! State graphs, against trying everything.

use std::collections::BTreeSet;

use proptest::prelude::*;
use state_space_search::bounds::Numbering;
use state_space_search::*;

use crate::support::boxed::Boxed;
use crate::support::graph::{Chain, Graph, Scrambled, graphs};
use crate::support::{answer, seeded, sliding};

fn check(solved: &SolvedGraph<&Graph, impl Numbering<usize>>, starts: &[usize]) {
    let mut graph = solved.problem().unweighted();
    graph.edges.retain(|edge| !solved.problem().is_goal(&edge.0));
    let (depths, distances) = (graph.costs_from(starts), graph.reversed().costs_from(&graph.goals));
    let reached = || (0..graph.nodes).filter(|&node| depths[node].is_some());
    let at = |distance| BTreeSet::from_iter(reached().filter(|&node| distances[node] == distance));

    let states = Vec::from_iter(solved.states());
    assert_eq!(states.len(), reached().count());
    assert!(states.is_sorted_by_key(|&node| depths[node].unwrap()));
    let mut edges = Vec::from_iter(
        solved.edges().map(|(from, to)| (states[from as usize], states[to as usize], 1)),
    );
    let mut expected =
        Vec::from_iter(graph.edges.iter().copied().filter(|edge| depths[edge.0].is_some()));
    edges.sort();
    expected.sort();
    assert_eq!(edges, expected);

    let most = reached().filter_map(|node| distances[node]).max();
    let sizes =
        most.into_iter().flat_map(|most| 0..=most).map(|distance| at(Some(distance)).len() as u64);
    assert_eq!(solved.counts(), Vec::from_iter(sizes));
    assert_eq!(BTreeSet::from_iter(solved.dead_ends()), at(None));
    assert_eq!(BTreeSet::from_iter(solved.hardest()), at(most.or(Some(0))));
    for node in 0..graph.nodes {
        if depths[node].is_none() {
            assert_eq!(solved.distance(&node).unwrap_err().kind(), ErrorKind::InvalidInput);
            continue;
        }
        assert_eq!(solved.state(solved.number(&node).unwrap()), Some(node));
        assert_eq!(solved.distance(&node), Ok(distances[node].map(u64::from)));
        let path = answer(Bfs::new(*solved.problem()).solve(node));
        assert_eq!(
            solved.best_move(&node),
            Ok(path.as_ref().and_then(|path| path.moves().first().copied()))
        );
        assert_eq!(solved.path(&node), Ok(path));
        let shortest = graph
            .simple_paths(node, &[])
            .into_iter()
            .filter(|path| Some(path.1) == distances[node]);
        assert_eq!(solved.count_solutions(&node), Ok(shortest.count() as u128));
    }
    assert_eq!(solved.state(states.len() as u32), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn answers_as_brute_force_does((graph, starts) in graphs(9)) {
        let builder = || StateGraph::new(&graph);
        check(&builder().build(starts.clone())?, &starts);
        check(&builder().visited(graph.dense()).build(starts.clone())?, &starts);
        check(&builder().layout(0..9usize).build(starts.clone())?, &starts);
    }

    #[test]
    fn a_limit_stops_it_exactly_when_it_is_passed((graph, starts) in graphs(9), limit in 0..9u64) {
        let build = |limits| StateGraph::new(&graph).limits(limits).build(starts.clone()).map(|solved| solved.stats());
        let whole = build(Limits::new())?;
        let expected = |needed, stop: Stop| if needed <= limit { Ok(whole) } else { Err(stop.into()) };
        prop_assert_eq!(build(Limits::new().states(limit)), expected(whole.stored, Stop::States));
        prop_assert_eq!(build(Limits::new().depth(limit)), expected(whole.depth, Stop::Depth));
    }

    #[test]
    fn a_table_lists_its_farthest_states((graph, _) in graphs(12)) {
        let distances = graph.unweighted().reversed().costs_from(&graph.goals);
        let most = distances.iter().flatten().max();
        let expected = BTreeSet::from_iter((0..graph.nodes).filter(|&node| most.is_some() && distances[node].as_ref() == most));
        let dense = Distances::new(&graph).visited(graph.dense());
        for farthest in [
            Distances::new(&graph).build()?.farthest()?,
            if graph.is_reversible { dense.compact() } else { dense }.build()?.farthest()?,
        ] {
            prop_assert_eq!((farthest.len(), &BTreeSet::from_iter(farthest)), (expected.len(), &expected));
        }
    }
}

#[test]
fn a_table_names_its_states_through_a_layout_but_not_without_an_inverse() {
    let chain = Chain { goal: Some(9) };
    let table = Distances::new(chain).visited(crate::support::boxed::numbered(10)).build().unwrap();
    assert!(table.farthest().unwrap_err().to_string().contains("with_inverse"));
    let table = Distances::new(chain).layout(0..10u64).visited(PermutationRank).build().unwrap();
    assert_eq!(table.farthest(), Ok(vec![0]));
}

#[test]
fn a_large_graph_has_the_distances_of_a_table() {
    let problem = &Scrambled { nodes: 1 << 16, degree: 3, seed: 7 }.boxed();
    let (solved, table) =
        (StateGraph::new(problem).build([0]).unwrap(), Distances::new(problem).build().unwrap());
    assert!(solved.states().all(|node| solved.distance(&node) == table.distance(&node)));
    let Stats { stored, generated, peak_bytes, .. } = solved.stats();
    assert!(stored > 50_000 && generated == solved.edges().count() as u64);
    let tight = StateGraph::new(problem).limits(Limits::new().memory(peak_bytes / 2)).build([0]);
    assert_eq!(tight.unwrap_err(), Stop::Memory.into());
}

#[test]
fn the_move_that_undoes_the_last_is_an_edge() {
    let puzzle = sliding("2x3");
    let solved = StateGraph::new(&puzzle)
        .build([puzzle.state(&"450/123".parse().unwrap()).unwrap()])
        .unwrap();
    // The blank has two moves in four of its six cells, and three in the others. None leaves the goal.
    assert_eq!((solved.states().len(), solved.edges().count()), (360, 60 * 14 - 2));
    assert_eq!((solved.dead_ends().count(), solved.counts().len()), (0, 22));
}

#[test]
fn too_many_solutions_are_an_error() {
    let doubled = Boxed::new(|&n, go| (0..2u64).for_each(|way| go(way, n + 1)), |&n| n == 300);
    let solved = StateGraph::new(&doubled).build([0u64]).unwrap();
    assert_eq!((solved.distance(&0), solved.count_solutions(&173)), (Ok(Some(300)), Ok(1 << 127)));
    assert_eq!(solved.count_solutions(&172).unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn under_symmetry_a_hint_is_a_real_move_and_a_picture_has_one_state_of_each_kind() {
    let line = FnProblem::new(
        |&x: &i32, go| [-1, 1].into_iter().for_each(|step| go(step, x + step)),
        |x| x.abs() == 2,
    );
    let solved =
        StateGraph::new(&line).visited(Hashed::by_key(|x: &i32| x.abs())).build([0]).unwrap();
    assert_eq!([-1, 1].map(|x| solved.best_move(&x)), [Ok(Some(-1)), Ok(Some(1))]);
    assert_eq!(solved.count_solutions(&0), Ok(2));
    let text = Graphviz::new(&line, i32::to_string, i32::to_string).draw_graph(&solved).unwrap();
    assert_eq!((text.matches("->").count(), text.contains("dashed")), (4, false));
    let picture = Graphviz::new(&line, i32::to_string, i32::to_string)
        .path(&solved.path(&1).unwrap().unwrap());
    let text = picture.draw_graph(&solved).unwrap();
    assert_eq!(
        text.lines().filter(|line| line.contains("->") && line.contains("firebrick")).count(),
        1
    );
}

#[test]
fn a_false_symmetry_gives_no_path_to_a_state_that_is_no_goal() {
    let line = Boxed::new(
        |&x: &i32, go| [-1, 1].into_iter().for_each(|step| go(step, (x + step).clamp(-2, 2))),
        |&x| x == -2,
    );
    let solved =
        StateGraph::new(&line).visited(Hashed::by_key(|x: &i32| x.abs())).build([0]).unwrap();
    assert_eq!(solved.path(&1).unwrap_err().kind(), ErrorKind::InvalidProblem);
}
