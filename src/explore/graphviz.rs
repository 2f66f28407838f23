//! A picture of a small space.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::Hash;

use super::{Census, Numbering, SolvedGraph};
use crate::builder::debug;
use crate::control::{Budget, Error, Limits, Path, Result, Stop};
use crate::problem::SearchProblem;
use crate::visited::{Hashed, HashedSet, StateRegistry, Strategy};

/// Graphviz takes seconds to lay out this many states, and no one can read more.
const DEFAULT_STATES: u64 = 300;

const MARKED: &str = ", color=firebrick, fontcolor=firebrick, penwidth=2";

/// Draws the states around some starts as Graphviz text, which `dot -Tsvg` turns into a picture.
///
/// Each column is one move further from the starts, which are shaded. Goals have a double border. Whole
/// layers are drawn as far as the limits on depth and states allow, which by default is 300 states. A
/// state with a move that leaves the picture is dashed.
///
/// ```
/// use state_space_search::{Bfs, FnProblem, Graphviz};
///
/// let clock = FnProblem::new(|&n: &u8, go| { go("+1", (n + 1) % 4); go("+2", (n + 2) % 4) }, |&n| n == 3);
/// let path = Bfs::new(&clock).solve(0)?.into_result()?.expect("3 can be reached");
/// let text = Graphviz::new(&clock, |n| n.to_string(), |step| step.to_string()).path(&path).draw([0])?;
/// assert!(text.starts_with("digraph {") && text.contains(r#"0 -> 2 [label="+2"];"#));
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "dot")]
#[must_use]
pub struct Graphviz<P: SearchProblem, F, G> {
    problem: P,
    state_label: F,
    move_label: G,
    limits: Limits,
    /// The states of the marked path, and the labels of the moves between them.
    marked: (Vec<P::State>, Vec<String>),
}

debug!(Graphviz<P, F, G> { limits } where P: SearchProblem);

type Drawn<S> = StateRegistry<S, HashedSet<S>>;

impl<P, F, G> Graphviz<P, F, G>
where
    P: SearchProblem<State: Eq + Hash>,
    F: Fn(&P::State) -> String,
    G: Fn(&P::Move) -> String,
{
    /// A picture of `problem`, which may be a reference. The labels may hold any text, of several lines too.
    pub fn new(problem: P, state_label: F, move_label: G) -> Self {
        let limits = Limits::new().states(DEFAULT_STATES);
        Self { problem, state_label, move_label, limits, marked: (Vec::new(), Vec::new()) }
    }

    /// Sets the [`Limits`], in place of the default of 300 states.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Marks `path` in red. All of it is drawn, whatever the limits.
    pub fn path<C>(self, path: &Path<P::State, P::Move, C>) -> Self {
        let labels = path.moves().iter().map(&self.move_label).collect();
        Self { marked: (path.states().to_vec(), labels), ..self }
    }

    /// The text of the picture.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and [`Stopped`](crate::ErrorKind::Stopped)
    /// if the starts alone are too many, or at any limit but those on depth and states.
    pub fn draw(&self, starts: impl IntoIterator<Item = P::State>) -> Result<String> {
        let budget = &mut Budget::new(&self.limits);
        let mut space = Census::new(&self.problem).limits(self.limits.clone()).begin(starts)?;
        let mut drawn = Drawn::new(Hashed.new_set(&self.problem)?);
        while let Some(mut layer) = space.next_layer()? {
            layer.try_for_each(|state| drawn.add(state, budget).map(drop))?;
        }
        check_cut(space.stop(), space.counts())?;
        self.text((drawn, space.counts()), None::<&SolvedGraph<P>>, budget)
    }

    /// The text of a picture of `graph`, from its starts on. Dead ends are blue, and no move leaves a goal.
    ///
    /// # Errors
    ///
    /// As for [`draw`](Self::draw).
    pub fn draw_graph<Q>(&self, graph: &SolvedGraph<Q, impl Numbering<P::State>>) -> Result<String>
    where
        Q: SearchProblem<State = P::State>,
    {
        let (budget, mut states) = (&mut Budget::new(&self.limits), graph.states());
        let (mut drawn, mut layers) = (Drawn::new(Hashed.new_set(&self.problem)?), Vec::new());
        let end = (0..).zip(graph.layers()).try_for_each(|(depth, size)| {
            budget.check_depth(depth).and_then(|()| budget.accept(size))?;
            states
                .by_ref()
                .take(size as usize)
                .try_for_each(|state| drawn.add(state, budget).map(drop))?;
            budget.push(&mut layers, size)
        });
        check_cut(end.err().map(Error::into_stop).transpose()?, &layers)?;
        self.text((drawn, &layers), Some(graph), budget)
    }

    /// The text for the states of these layers and the marked path. With a `graph`, each state is drawn as the one
    /// that stands for it there.
    fn text<Q: SearchProblem<State = P::State>>(
        &self,
        (mut drawn, layers): (Drawn<P::State>, &[u64]),
        graph: Option<&SolvedGraph<Q, impl Numbering<P::State>>>,
        budget: &mut Budget,
    ) -> Result<String> {
        let shown = |state| {
            graph.and_then(|graph| graph.state(graph.number(&state).ok()?)).unwrap_or(state)
        };
        let marked = Vec::from_iter(self.marked.0.iter().cloned().map(shown));
        marked.iter().try_for_each(|state| drawn.add(state.clone(), budget).map(drop))?;
        let (starts, mut text) = (layers.first().copied().unwrap_or(0), Vec::new());
        let mut write = |part: &str| {
            budget.tick().and_then(|()| budget.reserve(&mut text, part.len()))?;
            text.extend_from_slice(part.as_bytes());
            Result::<()>::Ok(())
        };
        write("digraph {\n    rankdir=LR;\n    node [shape=box];\n")?;
        for id in drawn.states().ids() {
            let state = &drawn.states()[id];
            let is_goal = self.problem.is_goal(state);
            let (edges, is_cut) = match graph {
                Some(_) if is_goal => (String::new(), false),
                _ => self.edges((&drawn, id), &marked, shown),
            };
            let is_dead = graph.is_some_and(|graph| graph.distance(state) == Ok(None));
            let fill = if is_dead { Some("lightblue") } else { (id < starts).then_some("gray90") };
            let style = match (fill, is_cut) {
                (Some(fill), true) => format!(", style=\"filled,dashed\", fillcolor={fill}"),
                (Some(fill), false) => format!(", style=filled, fillcolor={fill}"),
                (None, true) => ", style=dashed".into(),
                (None, false) => String::new(),
            };
            let border = if is_goal { ", peripheries=2" } else { "" };
            let mark = if marked.contains(state) { MARKED } else { "" };
            let label = escaped(&(self.state_label)(state));
            write(&format!("    {id} [label=\"{label}\"{style}{border}{mark}];\n{edges}"))?;
        }
        let mut first = 0;
        for &size in layers {
            if size > 1 {
                write("    { rank=same;")?;
                (first..first + size).try_for_each(|id| write(&format!(" {id};")))?;
                write(" }\n")?;
            }
            first += size;
        }
        write("}\n")?;
        // It is made of whole strings.
        Ok(String::from_utf8(text).unwrap_or_default())
    }

    /// The lines of the moves from state `id`, and whether any move leaves the picture.
    fn edges(
        &self,
        (drawn, id): (&Drawn<P::State>, u64),
        marked: &[P::State],
        shown: impl Fn(P::State) -> P::State,
    ) -> (String, bool) {
        let (from, mut lines, mut is_cut) = (&drawn.states()[id], String::new(), false);
        // The moves of a state that another stands for have other names, so the first to the right state is marked.
        let steps = marked.windows(2).zip(self.marked.0.iter().zip(&self.marked.1));
        let mut unmarked: Vec<_> = steps
            .filter(|(ends, _)| ends[0] == *from)
            .map(|(ends, (real, label))| (&ends[1], (real == from).then_some(label)))
            .collect();
        self.problem.successors(from, |step, next| {
            let next = shown(next);
            let Some(to) = drawn.find(&next) else { return is_cut = true };
            let (label, before) = ((self.move_label)(&step), unmarked.len());
            unmarked.retain(|&(end, name)| *end != next || name.is_some_and(|name| *name != label));
            let mark = if unmarked.len() < before { MARKED } else { "" };
            lines += &format!("    {id} -> {to} [label=\"{}\"{mark}];\n", escaped(&label));
        });
        (lines, is_cut)
    }
}

/// Fails unless the `layers` are all there are, or the limit on depth or states has left out only later ones.
#[inline]
fn check_cut(stop: Option<Stop>, layers: &[u64]) -> Result<()> {
    match stop {
        Some(Stop::Depth | Stop::States) if !layers.is_empty() => Ok(()),
        stop => stop.map_or(Ok(()), |stop| Err(stop.into())),
    }
}

/// Graphviz reads backslashes and HTML entities even in a quoted label.
#[inline]
fn escaped(label: &str) -> String {
    let line = |line: &str| {
        let plain = line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        plain.replace(char::is_control, " ")
    };
    label.lines().map(line).collect::<Vec<_>>().join("\\n")
}
