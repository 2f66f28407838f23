//! The census and breadth-first search across processes and hosts, for spaces that outgrow one
//! machine's memory. See [the manual](crate::manual::clusters).
//!
//! Links are neither authenticated nor encrypted: they belong on a trusted network.

// How the parts fit: `hosts` makes the sockets, `connect` greets
// through them and `link` and `heartbeats` guard them. `all_to_all` puts timely
// on top and offers one operation, a round in which every worker sends a packet to every other.
// `status` adds to each packet how its sender is doing, so that all workers stop or fail together.
// `worker` builds layers out of rounds, and `checkpoint` saves them.

mod all_to_all;
mod builder;
mod checkpoint;
mod connect;
mod encode;
mod heartbeats;
mod hosts;
mod launch;
mod link;
mod status;
mod worker;

pub use builder::{Cluster, ClusterCensus};
pub use encode::Encode;

use crate::control::{Error, ErrorKind};

fn failure(message: impl Into<alloc::borrow::Cow<'static, str>>) -> Error {
    Error::new(ErrorKind::Cluster, message)
}

/// A hash that is the same on every host and in every release: it decides who owns a state.
#[inline(always)]
fn stable_hash(bytes: &[u8]) -> u64 {
    use crate::container::mix;
    let (words, rest) = bytes.as_chunks();
    let hash =
        words.iter().fold(bytes.len() as u64, |hash, &word| mix(hash ^ u64::from_le_bytes(word)));
    if rest.is_empty() {
        hash
    } else {
        mix(hash ^ rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
    }
}
