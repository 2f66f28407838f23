//! Searches whose successor function can fail.

use core::cell::OnceCell;

/// Runs a search whose successors can fail, and returns their first error in place of its result.
///
/// `search` is any of this crate's searches on one thread. Its successor function does its work inside
/// [`Fallible::run`]. After an error that work is skipped, so no state has successors any more, and the
/// search ends with the states that it already holds. What it then returns is dropped.
///
/// # Errors
///
/// The first error that was given to `run`. The search's own errors are in the `Ok` value.
///
/// ```
/// use std::num::ParseIntError;
/// use state_space_search::{Emit, bfs, try_search};
///
/// let rooms = ["1 2", "3", "0 x", ""];
/// let doors = |room: usize| -> Result<Vec<usize>, ParseIntError> {
///     rooms[room].split_whitespace().map(str::parse).collect()
/// };
/// let way = |goal| try_search(|fallible| {
///     bfs(0, |&room, go| fallible.run(|| doors(room).map(|next| go.each(next))), |&room| room == goal)
/// });
/// assert_eq!(way(3)??.unwrap().states(), [0, 1, 3]);
/// assert_eq!(way(4).unwrap_err().to_string(), "invalid digit found in string");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn try_search<T, E>(search: impl FnOnce(&Fallible<E>) -> T) -> Result<T, E> {
    let fallible = Fallible(OnceCell::new());
    let result = search(&fallible);
    fallible.0.into_inner().map_or(Ok(result), Err)
}

/// Keeps the first error of a [`try_search`].
#[derive(Debug)]
pub struct Fallible<E>(OnceCell<E>);

impl<E> Fallible<E> {
    /// Calls `work` and keeps its error, unless there has been an error already.
    #[inline]
    pub fn run(&self, work: impl FnOnce() -> Result<(), E>) {
        if self.0.get().is_none()
            && let Err(error) = work()
        {
            self.0.get_or_init(|| error);
        }
    }
}
