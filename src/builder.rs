//! The settings and methods that the builders and their runs share, so that each has one name and one meaning.

use core::task::Poll;

use crate::control::Result;
use crate::engine::Driver;

/// Defines setters inside the `impl` of a builder with these type parameters and fields.
///
/// A setter that changes a type parameter has to name the whole new type and move every field,
/// which is why the caller lists them.
macro_rules! setter {
    (limits) => {
        /// Sets the [`Limits`](crate::Limits). There are none by default.
        pub fn limits(mut self, limits: $crate::control::Limits) -> Self {
            self.limits = limits;
            self
        }
    };
    (visited -> $name:ident<$($parameter:ty),*> { $($field:ident),* }) => {
        /// Sets the [visited-set strategy](crate::visited). The default is
        /// [`Hashed`](crate::Hashed).
        pub fn visited<W>(self, strategy: W) -> $name<$($parameter),*> {
            $name { strategy, $($field: self.$field),* }
        }
    };
    (observer -> $name:ident<$($parameter:ty),*> { $($field:ident),* }) => {
        /// Calls `observer` with the statistics so far, on the calling thread: after each layer
        /// or iteration, and in between about every 65,536 expansions.
        pub fn observer<F: FnMut(&$crate::control::Stats)>(self, observer: F) -> $name<$($parameter),*> {
            $name { observer, $($field: self.$field),* }
        }
    };
    (heuristic -> $name:ident<P, G $(, $rest:ty)*> { $($field:ident),* }) => {
        /// Sets the [`Heuristic`](crate::Heuristic), which may be a reference.
        pub fn heuristic<G>(self, heuristic: G) -> $name<P, G $(, $rest)*>
        where
            G: $crate::heuristic::Heuristic<P::State, P::Move, P::Cost>,
        {
            $name { heuristic, $($field: self.$field),* }
        }

        /// Sets a function as the heuristic. It must never overestimate the cost to a goal.
        pub fn heuristic_fn<F: Fn(&P::State) -> P::Cost>(self, estimate: F) -> $name<P, $crate::heuristic::FnHeuristic<F> $(, $rest)*> {
            self.heuristic($crate::heuristic::FnHeuristic(estimate))
        }

        /// Sets a function that [counts moves](crate::heuristic::Unit::Moves) as the heuristic. It must never
        /// overestimate the moves to a goal, and `usize::MAX` is a dead end. The search fails if it
        /// finds a move that costs less than 1.
        pub fn heuristic_moves<F: Fn(&P::State) -> usize>(self, moves: F) -> $name<P, $crate::heuristic::FnMoves<F> $(, $rest)*> {
            self.heuristic($crate::heuristic::FnMoves(moves))
        }
    };
    (max_cost -> $name:ident<$($parameter:ty),*> { $($field:ident),* }) => {
        /// Accepts no path that costs more than `cost`. If only dearer ones are left to try, the
        /// search stops with [`Stop::Cost`](crate::Stop::Cost). Floats may pass the limit
        /// [by rounding](crate::Cost::is_below). A limit that is negative or NaN makes the search fail.
        pub fn max_cost(self, cost: P::Cost) -> $name<$($parameter),*> {
            $name { max_cost: cost, $($field: self.$field),* }
        }
    };
    (on_path($answer:ty) -> $name:ident<$($parameter:ty),*> { $($field:ident),* }) => {
        /// Calls `listener` with each answer that is better than the one before, on the calling thread.
        pub fn on_path<F: FnMut(&$answer)>(self, listener: F) -> $name<$($parameter),*> {
            $name { listener, $($field: self.$field),* }
        }
    };
    (threads -> $name:ident<$($parameter:ty),*> { $($field:ident),* }) => {
        /// Works on `threads` threads, the calling one included; 0 takes one a core. The results
        /// are those of one thread. A panic in the problem's code is passed on to the caller.
        #[cfg(feature = "parallel")]
        pub fn threads(self, threads: usize) -> $name<$($parameter),*> {
            $name { threads: $crate::engine::layered::Threads(threads), $($field: self.$field),* }
        }
    };
}

/// A search in progress, behind each of the public `*Run` types.
///
/// The builder has a method `advance`, which steps the engine and turns its end into a report. Its `solve` calls
/// the same method, through [`finish`].
pub(crate) struct Run<B, E> {
    pub builder: B,
    pub engine: E,
    pub driver: Driver,
}

impl<B, E> Run<B, E> {
    /// Fails if seeding did, for any reason but a limit.
    pub fn new(builder: B, (engine, driver): (E, Driver)) -> Result<Self> {
        driver.check_seeding().map(|()| Self { builder, engine, driver })
    }
}

/// Calls `advance` with no pause until it gives its report.
#[inline(always)]
pub(crate) fn finish<R>(mut advance: impl FnMut(u64) -> Result<Poll<R>>) -> Result<R> {
    loop {
        if let Poll::Ready(report) = advance(u64::MAX)? {
            return Ok(report);
        }
    }
}

/// Defines the public methods of a type that wraps a [`Run`].
macro_rules! run_methods {
    ($report:ty) => {
        /// Expands at most `states` more states. Once the search has ended, every call gives its
        /// report again.
        ///
        /// A step can take longer than its states do: the last one builds the path, and one in which a
        /// table grows goes over all the states held. The manual says
        /// [how long that takes](crate::manual::modelling#a-little-each-frame).
        ///
        /// # Errors
        ///
        /// Those of [any search](crate::Error#how-a-search-fails), and
        /// [`Poisoned`](crate::ErrorKind::Poisoned) once a panic has passed through a step.
        pub fn step(&mut self, states: u64) -> $crate::control::Result<core::task::Poll<$report>> {
            let $crate::builder::Run { builder, engine, driver } = &mut self.0;
            builder.advance(engine, driver, states)
        }

        /// The work done so far.
        pub fn stats(&self) -> $crate::control::Stats {
            self.0.driver.budget.stats
        }
    };
}

/// Implements `Debug` without asking it of problems and closures: only the fields named are shown.
macro_rules! debug {
    ($name:ident<$($parameter:ident),*> { $($field:ident),* } $(where $($bound:tt)*)?) => {
        impl<$($parameter),*> core::fmt::Debug for $name<$($parameter),*> $(where $($bound)*)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}

pub(crate) use {debug, run_methods, setter};
