//! Visited-set strategies: how a search remembers where it has been.
//!
//! | Strategy | Needs | Memory |
//! |---|---|---|
//! | [`Hashed`] | `Eq + Hash`, or a key function | the states reached, and 6 to 50 bytes each |
//! | [`Bitset`] | an injective index below a bound | a bit an index |
//! | [`PermutationRank`] | the state as an arrangement | a bit an arrangement |
//!
//! A [layout](mod@crate::layout) gives any state what all three need. A search by cost takes up to 4 bytes an index in place of the bit.
//!
//! Every strategy finds the same path. The dense ones are a table of bits and an [`Indexer`], so
//! most new strategies are only a new indexer, used through [`Indexed`]. For anything else,
//! implement [`Strategy`] and [`VisitedSet`].
//!
//! # Symmetry
//!
//! A strategy may count different states as one, such as the rotations of a board, by giving them
//! one key ([`Hashed::by_key`]) or one index. The rule is the same for both: such states agree on
//! being a goal, and their moves lead to states that count as one, at equal costs.
//! [`Checker`](crate::Checker) tests it, apart from the costs.
//!
//! Counts are then counts of classes, and a look-up answers for the state's whole class. A path
//! always consists of real moves from the real start, so a path to a given state may end at
//! another of its class.
//!
//! # Writing a set
//!
//! The engine owns the states and the batching. For each successor, or batch of them, it asks the
//! set for the tokens, lets it reserve room, and then inserts them in order, prefetching a little
//! ahead.

mod bitmap;
mod bitset;
mod forward;
mod hash_table;
mod hashed;
mod indexed;
mod indexer;
pub(crate) mod key;
mod permutation_rank;
mod registry;
mod set;
mod state_table;

pub use bitmap::{Bitmap, BitmapMoves};
pub use bitset::{Bitset, BitsetIndex, FnIndexer};
pub use hashed::{Hashed, HashedBy, HashedSet};
pub use indexed::{AnyIndexed, DenseStrategy, Indexed, IndexedSet};
pub use indexer::Indexer;
pub(crate) use indexer::check_covered;
use indexer::{checked_indices, out_of_range};
pub(crate) use key::{Key, hash_of};
pub use permutation_rank::{PermutationIndexer, PermutationRank, RankIndex};
pub(crate) use registry::StateRegistry;
pub use set::{Insertion, Stored, Strategy, VisitedSet};
pub(crate) use set::{Internal, StateList, dense_bound, may_merge, mixed_token};
pub(crate) use state_table::{LOOKAHEAD, StateTable};
