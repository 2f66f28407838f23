//! Visited-set strategies: how a search remembers where it has been.
//!
//! | Strategy | Needs | Memory |
//! |---|---|---|
//! | [`Hashed`] | `Eq + Hash`, or a key function | the states reached, and 6 to 50 bytes each |
//! | [`Bitset`] | an injective index below a bound | a bit an index |
//! | [`PermutationRank`] | the state as an arrangement | a bit an arrangement |
//!
//! Every strategy finds the same path. The dense ones are a table of bits and an [`Indexer`], so
//! most new strategies are only a new indexer, used through [`Indexed`]. For anything else,
//! implement [`Strategy`] and [`VisitedSet`].
//!
//! The engine owns the states and the batching. For each batch of successors it asks the set for
//! their tokens, lets it reserve room, and then inserts them in order, prefetching a little ahead.

mod bitmap;
mod bitset;
mod hash_table;
mod hashed;
mod indexed;
mod indexer;
mod permutation_rank;
mod registry;
mod set;
mod slot_map;

pub use bitmap::{Bitmap, BitmapMoves};
pub use bitset::{Bitset, BitsetIndex, FnIndexer};
pub(crate) use hashed::hash_of;
pub use hashed::{Hashed, HashedBy, HashedSet};
pub use indexed::{AnyIndexed, DenseStrategy, Indexed, IndexedSet};
pub use indexer::Indexer;
pub(crate) use indexer::check_covered;
use indexer::{checked_indices, out_of_range};
pub use permutation_rank::{PermutationIndexer, PermutationRank, RankIndex};
pub(crate) use registry::StateRegistry;
pub(crate) use set::Internal;
pub use set::{Insertion, Stored, Strategy, VisitedSet};
