//! Four bytes a state, from which any path can be replayed.

use alloc::vec::Vec;

use crate::run::store::Store;
use crate::run::{Budget, Error, ErrorKind, Result, try_push};

/// The most parents in a batch.
pub const PARENTS: u64 = 256;
const ORDINAL_BITS: u32 = 24;

/// A parent's place in its batch, and the child's place among the parent's successors.
#[derive(Clone, Copy, Default)]
pub struct Link(u32);

impl Link {
    #[inline(always)]
    pub fn first_of(parent: usize) -> Self {
        Self((parent as u32) << ORDINAL_BITS)
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// Where the numbers of a batch's parents and children begin.
struct Span {
    parents: u64,
    children: u64,
}

pub struct Trail<S> {
    starts: Vec<S>,
    /// One for each state after the starts.
    links: Store<Link>,
    spans: Store<Span>,
}

impl<S> Trail<S> {
    pub fn new() -> Self {
        Self { starts: Vec::new(), links: Store::new(), spans: Store::new() }
    }

    pub fn add_start(&mut self, start: S, budget: &mut Budget) -> Result<()> {
        budget.push(&mut self.starts, start)
    }

    /// Notes the new states of a batch that had `successors` in all.
    #[inline]
    pub fn add_batch(
        &mut self,
        first_parent: u64,
        successors: usize,
        links: impl ExactSizeIterator<Item = Link>,
        budget: &mut Budget,
    ) -> Result<()> {
        if successors > 1 << ORDINAL_BITS {
            let message = "a state has over 16 million successors, too many to record a path";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if links.len() > 0 {
            self.spans.push(Span { parents: first_parent, children: self.links.end() }, budget)?;
        }
        self.links.extend(links, budget)
    }

    /// The start that led to state `id`, and which successor to take at each move, last first.
    pub fn ordinals(&self, mut id: u64) -> Result<(&S, Vec<u32>)> {
        let (mut ordinals, mut span) = (Vec::new(), self.spans.end());
        while let Some(child) = id.checked_sub(self.starts.len() as u64) {
            // Ancestors lie in earlier batches, so the whole walk passes each span once.
            span -= 1;
            while self.spans[span].children > child {
                span -= 1;
            }
            let Link(link) = self.links[child];
            try_push(&mut ordinals, link % (1 << ORDINAL_BITS))?;
            id = self.spans[span].parents + u64::from(link >> ORDINAL_BITS);
        }
        Ok((&self.starts[id as usize], ordinals))
    }
}
