//! Successors that come as a list.

/// Lets the function that takes successors take a whole iterator, array or `Vec` of them.
///
/// The items are states or, where moves have costs, pairs of a state and a cost. Their moves are `()`.
/// `Args` only tells these two forms apart.
///
/// ```
/// use state_space_search::{Emit, bfs, dijkstra};
///
/// let fewest = bfs(1, |&n, go| go.each([n + 1, n * 3]), |&n| n == 19)?;
/// assert_eq!(fewest.unwrap().states(), [1, 2, 6, 18, 19]);
/// let cheapest = dijkstra(1, |&n, go| go.each(vec![(n + 1, 1), (n * 3, 9)]), |&n| n == 19)?;
/// assert_eq!(cheapest.unwrap().cost(), 15);
/// # Ok::<(), state_space_search::Error>(())
/// ```
pub trait Emit<Args> {
    /// A state, or a state and the cost of the move to it.
    type Item;

    /// Emits each of `successors`, in order.
    fn each(&mut self, successors: impl IntoIterator<Item = Self::Item>);
}

impl<S, F: FnMut((), S) + ?Sized> Emit<(S,)> for F {
    type Item = S;

    #[inline(always)]
    fn each(&mut self, successors: impl IntoIterator<Item = S>) {
        for state in successors {
            self((), state);
        }
    }
}

impl<S, C, F: FnMut((), S, C) + ?Sized> Emit<(S, C)> for F {
    type Item = (S, C);

    #[inline(always)]
    fn each(&mut self, successors: impl IntoIterator<Item = (S, C)>) {
        for (state, cost) in successors {
            self((), state, cost);
        }
    }
}
