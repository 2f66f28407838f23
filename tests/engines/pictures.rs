//! Graphviz text.

use std::sync::Arc;

use state_space_search::*;

use crate::support::answer;
use crate::support::graph::{Chain, Graph};

const RED: &str = ", color=firebrick, fontcolor=firebrick, penwidth=2";

fn lines(text: &str) -> Vec<String> {
    text.lines().skip(3).map(|line| line.trim().replace(RED, ", RED")).collect()
}

#[test]
fn of_two_moves_between_the_same_states_the_one_taken_is_marked() {
    let graph = Graph::new(&[(0, 1, 5u32), (0, 1, 1), (1, 2, 1), (1, 0, 1), (0, 3, 1)], 2);
    let path = answer(Dijkstra::new(&graph).solve(0)).unwrap();
    let picture = Graphviz::new(&graph, |node| format!("n{node}"), |edge| format!("e{edge}"));
    assert_eq!(
        lines(&picture.path(&path).draw([0]).unwrap()),
        [
            r#"0 [label="n0", style=filled, fillcolor=gray90, RED];"#,
            r#"0 -> 1 [label="e0"];"#,
            r#"0 -> 1 [label="e1", RED];"#,
            r#"0 -> 2 [label="e4"];"#,
            r#"1 [label="n1", RED];"#,
            r#"1 -> 3 [label="e2", RED];"#,
            r#"1 -> 0 [label="e3"];"#,
            r#"2 [label="n3"];"#,
            r#"3 [label="n2", peripheries=2, RED];"#,
            "{ rank=same; 1; 2; }",
            "}",
        ]
    );
}

#[test]
fn a_picture_of_a_graph_marks_its_dead_ends_and_ends_at_goals() {
    let graph = Graph::new(&[(0, 1, 1u32), (0, 2, 1), (1, 4, 1), (2, 3, 1)], 1);
    let solved = StateGraph::new(&graph).build([0]).unwrap();
    let picture = || Graphviz::new(&graph, |node| format!("n{node}"), |edge| format!("e{edge}"));
    assert_eq!(
        lines(&picture().draw_graph(&solved).unwrap()),
        [
            r#"0 [label="n0", style=filled, fillcolor=gray90];"#,
            r#"0 -> 1 [label="e0"];"#,
            r#"0 -> 2 [label="e1"];"#,
            r#"1 [label="n1", peripheries=2];"#,
            r#"2 [label="n2", style=filled, fillcolor=lightblue];"#,
            r#"2 -> 3 [label="e3"];"#,
            r#"3 [label="n3", style=filled, fillcolor=lightblue];"#,
            "{ rank=same; 1; 2; }",
            "}",
        ]
    );
    for limits in [Limits::new().states(3), Limits::new().depth(1)] {
        let text = picture().limits(limits).draw_graph(&solved).unwrap();
        assert!(text.contains(r#""n2", style="filled,dashed""#) && !text.contains("n3"), "{text}");
    }
}

#[test]
fn labels_are_escaped() {
    let label = |_: &_| "\"]; \\N &lt; é\r\n\0b\\".to_string();
    let text = Graphviz::new(Graph::<u32>::new(&[(0, 0, 1)], 1), label, label).draw([0]).unwrap();
    assert_eq!(text.matches(r#"[label="\"]; \\N &amp;lt; é\n b\\""#).count(), 2, "{text}");
}

#[test]
fn an_endless_space_is_cut_off_but_the_path_is_not() {
    let picture = || Graphviz::new(Chain { goal: None }, u64::to_string, |()| String::new());
    assert!(picture().draw([0]).unwrap().ends_with("    299 [label=\"299\", style=dashed];\n}\n"));
    let path = Path::from_steps(0, (1..=3).map(|n| ((), n)));
    let text = picture().limits(Limits::new().depth(1)).path(&path).draw([0]).unwrap();
    assert_eq!(
        lines(&text)[5..],
        [r#"2 -> 3 [label="", RED];"#, r#"3 [label="3", style=dashed, RED];"#, "}"]
    );
    assert_eq!(picture().draw(0..301), Err(Stop::States.into()));
    let cancelled = Limits::new().cancel(Arc::new(true.into()));
    assert_eq!(picture().limits(cancelled).draw([0]), Err(Stop::Cancelled.into()));
}

#[test]
fn the_text_counts_against_the_memory_limit() {
    let line = FnProblem::new(|&n: &u32, go| go((), n + 1), |_| false);
    let draw = |bytes| {
        let picture = Graphviz::new(&line, |_| "x".repeat(10_000), |()| String::new());
        picture
            .limits(Limits::new().states(100).memory(bytes))
            .draw([0])
            .map(|text| text.len() / 10_000)
    };
    assert_eq!([draw(4_000_000), draw(500_000)], [Ok(100), Err(Stop::Memory.into())]);
}
