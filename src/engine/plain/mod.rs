//! The loops of the closure functions, which have no limits, observer or choice of strategy.
//!
//! Without those, each engine comes down to a page or two, over one flat
//! [`NodeMap`](node_map::NodeMap). That takes about a third fewer instructions a state, and a
//! fraction of the time to compile. Every move is kept, so a path needs no second look at any
//! successors, and the closures may change as they are called.
//!
//! A builder's search begins on the same map, in an [`opening`](super::opening).

mod breadth_first;
mod cheapest_first;
mod depth_first;
mod hasher;
mod node_map;
mod path_count;

pub(crate) use breadth_first::{breadth_first, breadth_first_reach};
pub(crate) use cheapest_first::{Remaining, cheapest_first, cheapest_first_reach};
pub(crate) use depth_first::depth_first;
pub(crate) use node_map::{Node, NodeMap, take_path};
pub(crate) use path_count::path_count;
