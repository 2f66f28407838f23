//! Directed graphs as problems, and the naive answers that the searches are held against.

use proptest::prelude::*;
use state_space_search::visited::{Bitmap, BitmapMoves, Indexed, Indexer};
use state_space_search::{Backward, Cost, Identity, SearchProblem, Weighted};

use super::boxed::{Boxed, Estimate};

/// A move is the number of an edge.
#[derive(Clone, Debug)]
pub struct Graph<C = u32> {
    pub nodes: usize,
    pub edges: Vec<(usize, usize, C)>,
    pub goals: Vec<usize>,
    pub is_reversible: bool,
}

impl<C: Cost> Graph<C> {
    pub fn new(edges: &[(usize, usize, C)], goal: usize) -> Self {
        let nodes = edges.iter().map(|edge| edge.0.max(edge.1)).fold(goal, usize::max) + 1;
        Self { nodes, edges: edges.to_vec(), goals: vec![goal], is_reversible: false }
    }

    /// An index that can be undone, which a census turns into two bits a node.
    pub fn dense(&self) -> Indexed<Nodes> {
        Indexed::new(Nodes { count: self.nodes, edges: None })
    }

    /// The same with bitmap moves.
    pub fn bitmaps(&self) -> Indexed<Nodes> {
        Indexed::new(Nodes {
            count: self.nodes,
            edges: Some(self.edges.iter().map(|edge| [edge.0, edge.1]).collect()),
        })
    }
}

impl Graph {
    pub fn unweighted(&self) -> Self {
        Self {
            edges: self.edges.iter().map(|&(from, to, _)| (from, to, 1)).collect(),
            ..self.clone()
        }
    }

    pub fn reversed(&self) -> Self {
        Self {
            edges: self.edges.iter().map(|&(from, to, cost)| (to, from, cost)).collect(),
            ..self.clone()
        }
    }

    /// By Bellman and Ford: relax every edge until nothing changes.
    pub fn costs_from(&self, starts: &[usize]) -> Vec<Option<u32>> {
        let mut costs: Vec<_> =
            (0..self.nodes).map(|node| starts.contains(&node).then_some(0)).collect();
        loop {
            let before = costs.clone();
            for &(from, to, cost) in &self.edges {
                costs[to] = [costs[to], costs[from].map(|so_far| so_far + cost)]
                    .into_iter()
                    .flatten()
                    .min();
            }
            if costs == before {
                return costs;
            }
        }
    }

    pub fn best_cost(&self, starts: &[usize]) -> Option<u32> {
        let costs = self.costs_from(starts);
        self.goals.iter().filter_map(|&goal| costs[goal]).min()
    }

    /// The edges of every path without a loop from `start` to its first goal, in the order of the
    /// edges, with its cost.
    pub fn simple_paths(&self, start: usize, visited: &[usize]) -> Vec<(Vec<usize>, u32)> {
        if self.goals.contains(&start) {
            return vec![(Vec::new(), 0)];
        }
        let visited = [visited, &[start]].concat();
        let onward = self
            .edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.0 == start && !visited.contains(&edge.1));
        let extend = |(number, &(_, to, cost)): (usize, &(usize, usize, u32))| {
            self.simple_paths(to, &visited)
                .into_iter()
                .map(move |(rest, total)| ([vec![number], rest].concat(), total + cost))
        };
        onward.flat_map(extend).collect()
    }
}

/// A graph of up to `most` nodes and some starts, with loops, parallel edges, and costs that are zero,
/// small or beyond the bucket queue. A third of them are undirected, and say so.
pub fn graphs(most: usize) -> impl Strategy<Value = (Graph, Vec<usize>)> {
    (1..=most, 0..3).prop_flat_map(|(nodes, kind)| {
        let (some, cost) =
            (prop::collection::vec(0..nodes, 0..4), prop_oneof![4 => 0..3u32, 1 => 0..400u32]);
        let edges = prop::collection::vec(
            (0..nodes, 0..nodes, cost),
            0..=nodes * if kind == 0 { 1 } else { 3 },
        );
        (edges, some.clone(), some).prop_map(move |(edges, goals, starts)| {
            let mut graph = Graph { nodes, edges, goals, is_reversible: kind == 0 };
            if graph.is_reversible {
                graph.edges.extend(graph.reversed().edges);
            }
            (graph, starts)
        })
    })
}

impl<C: Cost> SearchProblem for Graph<C> {
    type State = usize;
    type Move = usize;

    fn successors(&self, &node: &usize, mut emit: impl FnMut(usize, usize)) {
        self.edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.0 == node)
            .for_each(|(number, edge)| emit(number, edge.1));
    }

    fn is_goal(&self, node: &usize) -> bool {
        self.goals.contains(node)
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }
}

impl<C: Cost> Weighted for Graph<C> {
    type Cost = C;

    fn cost(&self, _: &usize, &edge: &usize, _: &usize) -> C {
        self.edges[edge].2
    }
}

impl<C: Cost> Backward for Graph<C> {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.goals.clone()
    }

    fn predecessors(&self, &node: &usize, mut emit: impl FnMut(usize)) {
        self.edges.iter().filter(|edge| edge.1 == node).for_each(|edge| emit(edge.0));
    }
}

/// It leaves out the edges and the goals, as a careless name would.
impl<C> Identity for Graph<C> {
    fn identity(&self) -> String {
        format!("graph of {} nodes", self.nodes)
    }
}

#[derive(Clone)]
pub struct Nodes {
    count: usize,
    edges: Option<Vec<[usize; 2]>>,
}

/// Spreads the nodes over many words and blocks.
const SPACING: usize = 37;

impl Indexer<usize> for Nodes {
    fn bound(&self) -> u64 {
        (self.count * SPACING) as u64
    }

    fn index(&self, &node: &usize) -> u64 {
        (node * SPACING) as u64
    }

    fn unindex(&self, index: u64) -> Option<usize> {
        Some(index as usize / SPACING)
    }

    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        self.edges.as_ref().map(|_| self as _)
    }
}

impl BitmapMoves for Nodes {
    fn block_words(&self) -> usize {
        2
    }

    fn expand(&self, layer: &Bitmap, block: usize, successors: &mut [u64]) -> bool {
        for [from, to] in self.edges.iter().flatten().map(|edge| edge.map(|node| node * SPACING)) {
            if to / 128 == block
                && layer
                    .block(from / 128)
                    .is_some_and(|words| words[from / 64 % 2] >> (from % 64) & 1 == 1)
            {
                successors[to / 64 % 2] |= 1 << (to % 64);
            }
        }
        true
    }
}

/// The numbers up to a goal, or without end, each leading to the next.
#[derive(Clone, Copy)]
pub struct Chain {
    pub goal: Option<u64>,
}

impl SearchProblem for Chain {
    type State = u64;
    type Move = ();

    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
        if Some(n) != self.goal {
            emit((), n + 1);
        }
    }

    fn is_goal(&self, &n: &u64) -> bool {
        n == self.goal.unwrap_or(u64::MAX)
    }
}

impl Weighted for Chain {
    type Cost = u64;

    fn cost(&self, _: &u64, (): &(), _: &u64) -> u64 {
        1
    }
}

impl Backward for Chain {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.goal.unwrap_or(u64::MAX)]
    }

    fn predecessors(&self, &n: &u64, emit: impl FnMut(u64)) {
        n.checked_sub(1).map(emit);
    }
}

impl Identity for Chain {
    fn identity(&self) -> String {
        format!("chain to {:?}", self.goal)
    }
}

/// A large directed graph whose edges and costs come from a seed. Edge 0 leads to the next
/// node, and the goal is the last.
#[derive(Clone, Copy)]
pub struct Scrambled {
    pub nodes: u64,
    pub degree: u64,
    pub seed: u64,
}

impl Scrambled {
    fn offset(&self, edge: u64) -> u64 {
        if edge == 0 { 1 } else { (self.seed ^ edge).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33 }
    }

    /// Each edge permutes the numbers below a power of two, and is missing where that leaves the graph.
    fn end(&self, node: u64, edge: u64) -> Option<u64> {
        let (offset, mask) = (self.offset(edge), self.nodes.next_power_of_two() - 1);
        Some(((node ^ (offset >> 8 & 0xFF)) * (2 * edge + 1) + offset) & mask)
            .filter(|&end| end < self.nodes)
    }

    /// From node 0, by relaxing the edges of each node whose cost has fallen.
    pub fn best_cost(&self) -> Option<u32> {
        let (mut costs, mut queue) =
            (vec![u32::MAX; self.nodes as usize], std::collections::VecDeque::from([0]));
        costs[0] = 0;
        while let Some(node) = queue.pop_front() {
            self.successors(&node, |edge, end| {
                let cost = costs[node as usize] + self.cost(&node, &edge, &end);
                if cost < costs[end as usize] {
                    costs[end as usize] = cost;
                    queue.push_back(end);
                }
            });
        }
        costs.pop().filter(|&cost| cost != u32::MAX)
    }

    /// The fewest moves to the goal, less two. With it IDA* ends soon on any of these graphs, though only
    /// after several iterations.
    pub fn close_estimate(&self) -> Estimate<'static> {
        let mut moves = vec![None; self.nodes as usize];
        let mut queue = std::collections::VecDeque::from([(self.nodes - 1, 0u32)]);
        while let Some((node, depth)) = queue.pop_front() {
            if moves[node as usize].is_none() {
                moves[node as usize] = Some(depth.saturating_sub(2));
                self.predecessors(&node, |source| queue.push_back((source, depth + 1)));
            }
        }
        Estimate::new(move |&node| moves[node as usize])
    }

    /// The same problem as the type that many tests share.
    pub fn boxed(self) -> Boxed<'static> {
        self.boxed_to(self.nodes - 1).weighted(move |from, edge, to| self.cost(from, edge, to))
    }

    /// The same edges at a cost of 1 each, with another goal. It may lie outside the graph.
    pub fn boxed_to(self, goal: u64) -> Boxed<'static> {
        Boxed::new(move |node, go| self.successors(node, go), move |&node| node == goal)
            .backward([goal], move |node, back| self.predecessors(node, back))
    }
}

impl SearchProblem for Scrambled {
    type State = u64;
    type Move = u64;

    fn successors(&self, &node: &u64, mut emit: impl FnMut(u64, u64)) {
        (0..self.degree).for_each(|edge| _ = self.end(node, edge).map(|end| emit(edge, end)));
    }

    fn is_goal(&self, &node: &u64) -> bool {
        node == self.nodes - 1
    }
}

impl Weighted for Scrambled {
    type Cost = u32;

    fn cost(&self, &from: &u64, &edge: &u64, _: &u64) -> u32 {
        ((from / 3 + edge) % 3 + 1) as u32
    }
}

impl Backward for Scrambled {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.nodes - 1]
    }

    fn predecessors(&self, &node: &u64, mut emit: impl FnMut(u64)) {
        let mask = self.nodes.next_power_of_two() - 1;
        for edge in 0..self.degree {
            let (factor, offset) = (2 * edge + 1, self.offset(edge));
            // Newton's method doubles the correct bits of the inverse of an odd number.
            let inverse = (0..4)
                .fold(factor, |x, _| x.wrapping_mul(2u64.wrapping_sub(factor.wrapping_mul(x))));
            let source =
                (node.wrapping_sub(offset).wrapping_mul(inverse) ^ (offset >> 8 & 0xFF)) & mask;
            (source < self.nodes).then(|| emit(source));
        }
    }
}
