//! The builders after `.layout(..)`. Each runs its plain form on an [`Adapter`], and translates what goes in and out.

mod adapter;
#[cfg(feature = "cluster")]
mod cluster;
mod costs;
mod graph;
mod paths;
mod scores;
mod space;
mod table;

use alloc::sync::Arc;

use adapter::{Adapter, ByCode, Query, Rules, Unpriced};
pub use costs::{CostSettings, LayoutCostMap};
pub use graph::ByLayout;
pub use space::LayoutSpace;
pub use table::LayoutTable;

use super::{Layout, LayoutStrategy};
use crate::builder::{debug, setter};
use crate::control::{Limits, Stats};
use crate::engine::layered::{OneThread, Threading};
use crate::problem::SearchProblem;
use crate::visited::Hashed;

/// A builder that stores states by their [layout](mod@crate::layout). `A` holds the settings of its algorithm.
///
/// Its settings may come before `.layout(..)` or after it.
///
/// | From | It can |
/// |---|---|
/// | [`Bfs`](crate::Bfs) | `solve`, `solve_any`, `distance`, on threads |
/// | [`Bidirectional`](crate::Bidirectional) | `solve`, `solve_any` |
/// | [`Dfs`](crate::Dfs) | `solve`, `solve_any`, `solutions` |
/// | [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar) | `solve`, `solve_any`, and with no heuristic `costs` |
/// | [`BranchAndBound`](crate::BranchAndBound) | `solve`, `solve_any` |
/// | [`StateGraph`](crate::StateGraph) | `build` |
/// | [`Census`](crate::Census) | `run`, `begin`, on threads |
/// | [`Distances`](crate::Distances) | `build`, `load`, `load_or_build`, on threads |
/// | `Cluster` | `census`, `solve`, `solve_any` |
///
/// # How it fails
///
/// Besides the errors of [any search](crate::Error#how-a-search-fails), a start that does not fit the layout is
/// [`InvalidInput`](crate::ErrorKind::InvalidInput), and any other such state
/// [`InvalidProblem`](crate::ErrorKind::InvalidProblem). A layout that is too large for the strategy is
/// [`TooLarge`](crate::ErrorKind::TooLarge), and the message says which strategy can hold it.
#[must_use]
pub struct WithLayout<A, P, L, V = Hashed, O = fn(&Stats), T = OneThread> {
    algorithm: A,
    rules: Arc<Rules<P, L>>,
    strategy: V,
    limits: Limits,
    observer: O,
    threads: T,
}

debug!(WithLayout < A, P, L, V, O, T > { limits });

impl<A, P, L, V, O, T> WithLayout<A, P, L, V, O, T> {
    /// Sets the [visited-set strategy](crate::visited): the bare `Hashed`, which is the default, `Bitset` or `PermutationRank`.
    pub fn visited<W: LayoutStrategy>(self, strategy: W) -> WithLayout<A, P, L, W, O, T> {
        let Self { algorithm, rules, limits, observer, threads, .. } = self;
        WithLayout { algorithm, rules, strategy, limits, observer, threads }
    }

    setter!(limits);
    setter!(observer -> WithLayout<A, P, L, V, F, T> { algorithm, rules, strategy, limits, threads });

    fn map_algorithm<B>(self, change: impl FnOnce(A) -> B) -> WithLayout<B, P, L, V, O, T> {
        let Self { algorithm, rules, strategy, limits, observer, threads } = self;
        WithLayout { algorithm: change(algorithm), rules, strategy, limits, observer, threads }
    }
}

/// The adapter for a search without costs, if the layout packs into `N` words.
type Plain<P, L, V, const N: usize> = Adapter<P, L, <V as LayoutStrategy>::Code<N>, Unpriced>;

/// The [`Threading`] of a search with a layout. After `.threads(n)`, the problem and the layout must be `Send + Sync`.
pub trait LayoutThreading<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy>:
    Copy
    + Threading<Plain<P, L, V, 1>, ByCode>
    + Threading<Plain<P, L, V, 2>, ByCode>
    + Threading<Plain<P, L, V, 4>, ByCode>
    + Threading<Plain<P, L, V, 8>, ByCode>
{
}

impl<P: SearchProblem, L: Layout<P::State>, V: LayoutStrategy> LayoutThreading<P, L, V>
    for OneThread
{
}

#[cfg(feature = "parallel")]
impl<P: SearchProblem + Send + Sync, L: Layout<P::State> + Send + Sync, V: LayoutStrategy>
    LayoutThreading<P, L, V> for crate::Threads
{
}

/// Something of a search on codes of one, two, four or eight words. A layout's size is known only at run time, but
/// the engines are fastest, and smallest, on a type of a fixed size.
enum ByWidth<A, B, C, D> {
    One(A),
    Two(B),
    Four(C),
    Eight(D),
}

/// The [`ByWidth`] of a type that takes the number of words as its last parameter.
macro_rules! by_width {
    ($name:ident<$($parameter:ty),*>) => {
        $crate::layout::search::ByWidth<
            $name<$($parameter),*, 1>,
            $name<$($parameter),*, 2>,
            $name<$($parameter),*, 4>,
            $name<$($parameter),*, 8>,
        >
    };
}

/// Evaluates `$body` with `$code`, a `PhantomData` of the narrowest code that holds the states of `$query`.
macro_rules! at_width {
    ($query:expr, $strategy:ty, $code:ident => $body:expr) => {{
        use core::marker::PhantomData;

        use $crate::layout::LayoutStrategy;
        use $crate::layout::search::ByWidth;
        match $query.size.words {
            ..=1 => ByWidth::One({
                let $code = PhantomData::<<$strategy as LayoutStrategy>::Code<1>>;
                $body
            }),
            2 => ByWidth::Two({
                let $code = PhantomData::<<$strategy as LayoutStrategy>::Code<2>>;
                $body
            }),
            3..=4 => ByWidth::Four({
                let $code = PhantomData::<<$strategy as LayoutStrategy>::Code<4>>;
                $body
            }),
            _ => ByWidth::Eight({
                let $code = PhantomData::<<$strategy as LayoutStrategy>::Code<8>>;
                $body
            }),
        }
    }};
}

/// Evaluates `$body` on what a [`ByWidth`] holds.
macro_rules! any_width {
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            $crate::layout::search::ByWidth::One($inner) => $body,
            $crate::layout::search::ByWidth::Two($inner) => $body,
            $crate::layout::search::ByWidth::Four($inner) => $body,
            $crate::layout::search::ByWidth::Eight($inner) => $body,
        }
    };
}

/// Defines `layout` on a builder. `$parts` takes the builder apart, and the fields in braces make a [`WithLayout`] of it.
macro_rules! layout_method {
    ($parts:pat => $result:ty $(where $strategy:ident)?, $problem:expr, { $($fields:tt)* }) => {
        /// Stores states by their [layout](mod@crate::layout), which may be a reference. That takes less time and far
        /// less memory, and lets the bare `Bitset` and `PermutationRank` serve any state.
        pub fn layout<L: $crate::layout::Layout<P::State>>(self, layout: L) -> $result
        $(where $strategy: $crate::layout::LayoutStrategy)?
        {
            let $parts = self;
            let rules = alloc::sync::Arc::new($crate::layout::search::Rules { problem: $problem, layout });
            $crate::layout::WithLayout { rules, $($fields)* }
        }
    };
}

/// Defines `threads` for the builder `$algorithm` with a layout.
macro_rules! threads_method {
    ($algorithm:ty) => {
        impl<P, L, V, O, T> $crate::layout::WithLayout<$algorithm, P, L, V, O, T> {
            $crate::builder::setter!(
                threads -> WithLayout<$algorithm, P, L, V, O, $crate::Threads> { algorithm, rules, strategy, limits, observer }
            );
        }
    };
}

use {any_width, at_width, by_width, layout_method, threads_method};
