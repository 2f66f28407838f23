//! Counting a whole space, layer by layer.

use alloc::boxed::Box;
use alloc::vec::Vec;

use core::task::Poll;

use crate::builder::{debug, setter};
use crate::control::{Limits, Result, Stats, Stop, ignore};
use crate::engine::Driver;
use crate::engine::driver::{Pause, Progress};
#[cfg(feature = "parallel")]
use crate::engine::layered::Threads;
use crate::engine::layered::{OneThread, Threading, Traversal};
use crate::memory::try_push;
use crate::problem::{Forwards, SearchProblem, checked_starts};
use crate::visited::{Hashed, Strategy};

type Engine<P, V, X> = Traversal<<P as SearchProblem>::State, <P as SearchProblem>::Move, V, X>;

/// Visits every state that some starts reach, layer by layer. The goal plays no part.
///
/// The strategy decides the memory. [`Hashed`] holds every state, or only the last three layers if
/// the problem [is reversible](SearchProblem::is_reversible). An indexer that can
/// [unindex](crate::visited::Indexer::unindex) needs two bits an index once the layers are wide, and one with
/// [bitmap moves](crate::visited::BitmapMoves) one to three.
///
/// ```
/// use state_space_search::problems::sliding::SlidingPuzzle;
/// use state_space_search::{Backward, Census, PermutationRank};
///
/// let puzzle = SlidingPuzzle::eight();
/// let space = Census::new(&puzzle).visited(PermutationRank).run(puzzle.goals())?;
/// assert!(space.is_complete());
/// assert_eq!((space.total(), space.counts()[31]), (181_440, 2));
/// let hardest = space.farthest().next().expect("a layer is never empty");
/// assert_eq!(format!("{:#}", puzzle.board(&hardest)?), "6 4 7/8 5 0/3 2 1");
/// # Ok::<(), state_space_search::Error>(())
/// ```
#[doc(alias = "bfs_reach")]
#[must_use]
pub struct Census<P, V = Hashed, O = fn(&Stats), T = OneThread> {
    pub(crate) problem: P,
    pub(crate) strategy: V,
    pub(crate) limits: Limits,
    pub(crate) observer: O,
    pub(crate) threads: T,
}

debug!(Census < P, V, O, T > { limits });

impl<P: SearchProblem> Census<P> {
    /// A census of `problem`, which may be a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            strategy: Hashed,
            limits: Limits::new(),
            observer: ignore,
            threads: OneThread,
        }
    }
}

impl<P: SearchProblem, V, O: FnMut(&Stats), T> Census<P, V, O, T> {
    setter!(visited -> Census<P, W, O, T> { problem, limits, observer, threads });
    setter!(limits);
    setter!(observer -> Census<P, V, F, T> { problem, strategy, limits, threads });
    setter!(threads -> Census<P, V, O, Threads> { problem, strategy, limits, observer });

    /// Counts all layers, or as many as the limits allow.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    pub fn run(self, starts: impl IntoIterator<Item = P::State>) -> Result<Space<P, V, O, T>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let mut space = self.begin(starts)?;
        space.finish().map(|()| space)
    }

    /// Begins a census whose layers are then taken one by one, with their states.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails).
    ///
    /// ```
    /// use state_space_search::{Census, FnProblem};
    ///
    /// let ring = FnProblem::new(|&n: &u8, go| { go((), (n + 1) % 5); go((), (n + 4) % 5) }, |_| false);
    /// let (mut space, mut layers) = (Census::new(ring).begin([0])?, Vec::new());
    /// while let Some(layer) = space.next_layer()? {
    ///     layers.push(layer.collect::<Vec<u8>>());
    /// }
    /// assert_eq!(layers, [vec![0], vec![1, 4], vec![2, 3]]);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn begin(self, starts: impl IntoIterator<Item = P::State>) -> Result<Space<P, V, O, T>>
    where
        V: Strategy<P>,
        T: Threading<P, V>,
    {
        let Self { problem, strategy, limits, observer, threads } = self;
        let (set, expander) = (strategy.new_set(&problem)?, threads.expander(&problem, &strategy)?);
        let (mut driver, mut engine) = (Driver::new(&limits), None);
        driver.seed(|budget| {
            let starts = checked_starts(&problem, starts);
            engine =
                Some(Traversal::new::<P, Forwards>(&problem, (set, expander), starts, budget)?);
            Ok(None)
        });
        driver.check_seeding()?;
        Ok(Space { problem, observer, driver, engine, counts: Vec::new() })
    }
}

/// A census: its finished layers, and the states of the last. It holds the engine's tables until it
/// is dropped.
#[must_use]
pub struct Space<P, V = Hashed, O = fn(&Stats), T = OneThread>
where
    P: SearchProblem,
    V: Strategy<P>,
    T: Threading<P, V>,
{
    problem: P,
    observer: O,
    driver: Driver,
    /// `None` if a limit was reached among the starts.
    engine: Option<Engine<P, V::Set, T::Expander>>,
    counts: Vec<u64>,
}

debug!(Space<P, V, O, T> { counts } where P: SearchProblem, V: Strategy<P>, T: Threading<P, V>);

impl<P: SearchProblem, V: Strategy<P>, O: FnMut(&Stats), T: Threading<P, V>> Space<P, V, O, T> {
    /// Finishes one more layer, the starts being the first. `None` once the census is complete or
    /// stopped.
    ///
    /// # Errors
    ///
    /// Those of [any search](crate::Error#how-a-search-fails), and
    /// [`Poisoned`](crate::ErrorKind::Poisoned) once a panic has passed through this call.
    pub fn next_layer(&mut self) -> Result<Option<Layer<'_, P::State>>> {
        Ok(self.advance(Pause::AtMilestone)?.then(|| self.farthest()))
    }

    /// Counts the remaining layers.
    pub(crate) fn finish(&mut self) -> Result<()> {
        while self.advance(Pause::After(u64::MAX))? {}
        Ok(())
    }

    /// Returns `false` once the census has ended.
    fn advance(&mut self, pause: Pause) -> Result<bool> {
        let Self { problem, observer, driver, engine: Some(engine), counts } = self else {
            return Ok(false);
        };
        if counts.is_empty() && engine.width() > 0 {
            return try_push(counts, engine.width()).map(|()| true);
        }
        let progress = driver.drive(pause, observer, |quota, budget| {
            // Room first, so that a layer is never finished without its count.
            budget.reserve(counts, 1)?;
            let progress = engine.step::<P, Forwards>(problem, quota, budget)?;
            if let Progress::Milestone = progress {
                counts.push(engine.width());
            }
            Ok(progress)
        });
        match progress {
            Poll::Pending => Ok(true),
            Poll::Ready(end) => {
                end.map(drop).or_else(|error| error.into_stop().map(drop)).map(|()| false)
            }
        }
    }

    /// The number of states at depth 0, 1, 2 and so on, for each finished layer.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The number of states in the finished layers.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Whether every state has been counted.
    pub fn is_complete(&self) -> bool {
        matches!(self.driver.end(), Some(Ok(None)))
    }

    /// The limit that ended the census, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.driver.end()?.clone().err()?.into_stop().ok()
    }

    /// The last finished layer: in a complete census, the states farthest from the starts.
    ///
    /// From the goals, these are the hardest states only if every move can be undone. Otherwise they may reach
    /// no goal at all, and [`Distances`](crate::Distances) is the search to use.
    pub fn farthest(&self) -> Layer<'_, P::State> {
        let engine = self.engine.iter().filter(|_| !self.counts.is_empty());
        let (depth, size) = (
            self.counts.len().saturating_sub(1) as u64,
            self.counts.last().map_or(0, |&size| size),
        );
        let mut states = engine.flat_map(|engine| engine.layer());
        // Boxing `states` itself would compile `nth` for it as well, through every level of its nesting.
        Layer { depth, size, states: Box::new(core::iter::from_fn(move || states.next())) }
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.driver.budget.stats
    }
}

/// The states at one depth, as an iterator. Their order depends on the strategy, but not on the run
/// or on the threads.
pub struct Layer<'a, S> {
    depth: u64,
    size: u64,
    states: Box<dyn Iterator<Item = S> + 'a>,
}

impl<'a, S> Layer<'a, S> {
    pub(crate) fn convert<T>(self, convert: impl Fn(S) -> T + 'a) -> Layer<'a, T>
    where
        S: 'a,
    {
        Layer { depth: self.depth, size: self.size, states: Box::new(self.states.map(convert)) }
    }

    /// The fewest moves from a start to each of its states.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// The number of its states, known without going through them.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl<S> Iterator for Layer<'_, S> {
    type Item = S;

    fn next(&mut self) -> Option<S> {
        self.states.next()
    }
}

impl<S> core::fmt::Debug for Layer<'_, S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Layer")
            .field("depth", &self.depth)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
