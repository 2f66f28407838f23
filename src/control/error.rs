//! The crate's one error type.

use alloc::borrow::Cow;
#[cfg(feature = "std")]
use alloc::{format, string::String, sync::Arc};
use core::fmt;
#[cfg(feature = "std")]
use core::panic::AssertUnwindSafe;

use super::Stop;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a question could not be answered. The message names the cause.
///
/// ```
/// use state_space_search::{Error, ErrorKind};
///
/// let error = Error::invalid_input("the jug holds at most 5 litres");
/// assert_eq!(error.kind(), ErrorKind::InvalidInput);
/// assert_eq!(error.to_string(), "the jug holds at most 5 litres");
/// ```
///
/// # How a search fails
///
/// A limit is no error but an [`Outcome`](crate::Outcome). Any search can fail with these kinds:
///
/// | Kind | When |
/// |---|---|
/// | [`InvalidInput`](ErrorKind::InvalidInput) | the problem or the strategy rejects a start, or a memory limit cannot see what the states own |
/// | [`InvalidProblem`](ErrorKind::InvalidProblem) | a cost is negative or NaN, a move is too cheap for a heuristic that counts moves, an index is out of range, the goals or the predecessors are wrong, or a path does not replay |
/// | [`Overflow`](ErrorKind::Overflow) | no goal was found, and a path was left out because its cost overflows; with pairs as costs, any overflow |
/// | [`TooLarge`](ErrorKind::TooLarge), [`OutOfMemory`](ErrorKind::OutOfMemory) | its tables cannot be had |
/// | [`Io`](ErrorKind::Io) | its threads cannot be started |
#[derive(Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(Detail);

/// The class of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, start, size or setting is not valid.
    InvalidInput,
    /// A problem, indexer or heuristic broke its contract: an index out of range, a negative cost.
    InvalidProblem,
    /// A table would be too large to index or to allocate; another strategy may fit.
    TooLarge,
    /// A cost or a count does not fit its type.
    Overflow,
    /// The allocator refused memory.
    OutOfMemory,
    /// A file could not be read or written, or a thread could not be started. The error's
    /// [`source`](core::error::Error::source) is the `io::Error`.
    Io,
    /// A file is truncated or corrupt, of another problem, or of a newer format.
    InvalidFile,
    /// A process of a cluster is missing, has failed or does not match.
    Cluster,
    /// A limit was reached. Searches report this as [`Outcome::Stopped`](crate::Outcome::Stopped);
    /// it is an error only after `?` on a [`Stop`], or from a [`Budget`](crate::Budget).
    Stopped(Stop),
    /// A panic has passed through a step of this search, which cannot go on.
    Poisoned,
}

/// What an [`Error`] holds. The variants that store no message need no allocation, so they can report a failed one.
#[derive(Clone, Debug, thiserror::Error)]
enum Detail {
    #[error("{1}")]
    Message(ErrorKind, Cow<'static, str>),
    #[cfg(feature = "std")]
    #[error(transparent)]
    Io(Arc<IoFailure>),
    #[error("{0}")]
    Stopped(Stop),
    #[error("out of memory: could not allocate {0}")]
    Allocation(Size),
    #[error(
        "this strategy needs {1} for its table, more than can be allocated; use a tighter index \
         (PermutationRank) or Hashed, which pays only for the states it reaches"
    )]
    DenseTable(ErrorKind, Size),
}

/// An `io::Error` and a message that says what was being done.
#[cfg(feature = "std")]
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct IoFailure {
    message: String,
    /// The source is never changed, so an [`Error`] can be `UnwindSafe`.
    source: AssertUnwindSafe<std::io::Error>,
}

impl Error {
    /// An error of any kind with this message.
    pub fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Detail::Message(kind, message.into()))
    }

    /// An error of kind [`ErrorKind::InvalidInput`], as
    /// [`check_start`](crate::SearchProblem::check_start) returns.
    pub fn invalid_input(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// An error of kind [`ErrorKind::Io`] that keeps its `source`. With the action `"read the level"`,
    /// its message is "could not read the level: " and then that of the source.
    #[cfg(feature = "std")]
    pub fn io(action: impl fmt::Display, source: std::io::Error) -> Self {
        let message = format!("could not {action}: {source}");
        Self(Detail::Io(Arc::new(IoFailure { message, source: AssertUnwindSafe(source) })))
    }

    /// The error of an [`Indexer`](crate::visited::Indexer) whose table would need `slots` bits.
    /// Its message gives the size and says what to use instead.
    pub fn too_many_slots(slots: u128) -> Self {
        Self::dense_table(slots.div_ceil(8), ErrorKind::TooLarge)
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Detail::Message(kind, _) | Detail::DenseTable(kind, _) => kind,
            #[cfg(feature = "std")]
            Detail::Io(_) => ErrorKind::Io,
            Detail::Stopped(stop) => ErrorKind::Stopped(stop),
            Detail::Allocation(_) => ErrorKind::OutOfMemory,
        }
    }

    pub(crate) fn invalid_problem(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(ErrorKind::InvalidProblem, message)
    }

    pub(crate) fn allocation(bytes: u64) -> Self {
        Self(Detail::Allocation(Size(bytes as f64)))
    }

    pub(crate) fn dense_table(bytes: u128, kind: ErrorKind) -> Self {
        Self(Detail::DenseTable(kind, Size(bytes as f64)))
    }

    pub(crate) fn cost_overflow() -> Self {
        Self::new(ErrorKind::Overflow, "the cost of a path overflows its type; use a wider one")
    }

    pub(crate) fn goal_is_dead_end() -> Self {
        Self::invalid_problem(
            "the heuristic calls a goal a dead end; a pattern database's abstraction must lead into its table",
        )
    }

    #[cold]
    pub(crate) fn poisoned() -> Self {
        let message = "this search is broken: a panic has interrupted one of its steps";
        Self::new(ErrorKind::Poisoned, message)
    }

    #[cold]
    pub(crate) fn too_many_states() -> Self {
        Self::new(ErrorKind::TooLarge, "this search holds at most 2^32 states")
    }

    #[cold]
    pub(crate) fn too_many_paths() -> Self {
        Self::new(ErrorKind::Overflow, "the number of paths does not fit a `u128`")
    }

    /// A path could not be replayed, which only a problem that changes its answers can cause.
    pub(crate) fn unrepeatable() -> Self {
        Self::invalid_problem(
            "the path does not replay: `successors` must give the same moves each time it is asked \
             about a state, `predecessors` must mirror it, and states with one key or index must \
             have matching moves",
        )
    }

    /// The limit that was reached, or else the error itself.
    pub(crate) fn into_stop(self) -> Result<Stop> {
        match self.kind() {
            ErrorKind::Stopped(stop) => Ok(stop),
            _ => Err(self),
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self(Detail::Stopped(stop))
    }
}

impl Detail {
    fn message(&self) -> Option<&str> {
        match self {
            Self::Message(_, message) => Some(message),
            #[cfg(feature = "std")]
            Self::Io(io) => Some(&io.message),
            _ => None,
        }
    }
}

/// Errors are equal if their kinds and messages are. An `io::Error` cannot be compared, so only its message counts.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind()
            && match (&self.0, &other.0) {
                (Detail::Stopped(_), Detail::Stopped(_)) => true,
                (Detail::Allocation(a), Detail::Allocation(b))
                | (Detail::DenseTable(_, a), Detail::DenseTable(_, b)) => a == b,
                (a, b) => a.message().is_some() && a.message() == b.message(),
            }
    }
}

// A `Size` is made only from integers, so it is never NaN.
impl Eq for Error {}

/// Shows the message, since this is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

/// A number of bytes, shown in a readable unit.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Size(f64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut amount = self.0;
        if amount < 1024.0 {
            return write!(f, "{amount} bytes");
        }
        for unit in ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"] {
            amount /= 1024.0;
            if amount < 1024.0 {
                return write!(f, "{amount:.1} {unit}");
            }
        }
        write!(f, "{:.1e} bytes", self.0)
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;
    use core::error::Error as _;

    use super::*;

    #[test]
    fn an_error_without_a_stored_message_has_its_kind_and_text_and_no_source() {
        for (error, kind, text) in [
            (Stop::Time.into(), ErrorKind::Stopped(Stop::Time), "stopped at the time limit"),
            (Error::allocation(1536), ErrorKind::OutOfMemory, "could not allocate 1.5 KiB"),
            (Error::too_many_slots(1 << 53), ErrorKind::TooLarge, "needs 1.0 PiB for its table"),
        ] {
            assert_eq!((error.kind(), error.clone()), (kind, error.clone()));
            assert!(error.to_string().contains(text) && error.source().is_none(), "{error}");
        }
        assert_ne!(Error::from(Stop::Time), Error::from(Stop::Depth));
        assert_ne!(Error::allocation(1), Error::allocation(2));
    }

    #[cfg(feature = "std")]
    #[test]
    fn the_source_of_an_io_error_can_be_downcast() {
        let error = Error::io("read the level", std::io::Error::other("no disk"));
        let copy = std::panic::catch_unwind(|| error.clone()).unwrap();
        let source = copy.source().and_then(|source| source.downcast_ref::<std::io::Error>());
        assert_eq!(source.map(ToString::to_string).as_deref(), Some("no disk"));
        assert_eq!(error, Error::new(ErrorKind::Io, "could not read the level: no disk"));
        assert_ne!(error, Error::invalid_input(error.to_string()));
    }
}
