//! Worker threads that share one budget.

use alloc::format;
use alloc::vec::Vec;
use std::sync::{Mutex, PoisonError};

use crate::control::{Budget, Error, ErrorKind, Result};

/// More threads than this is a mistake in the input, not a machine.
const MAX_THREADS: usize = 1024;

/// The calling thread and its helpers.
pub struct Pool {
    helpers: Option<rayon::ThreadPool>,
    threads: usize,
}

impl Pool {
    /// `threads` in all; 0 takes one a core.
    pub fn new(threads: usize) -> Result<Self> {
        let threads = match threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            1..=MAX_THREADS => threads,
            _ => {
                let message =
                    format!("{threads} threads were asked for; the most is {MAX_THREADS}");
                return Err(Error::invalid_input(message));
            }
        };
        let start = || rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build();
        let helpers = (threads > 1).then(start).transpose().map_err(|error| {
            Error::new(ErrorKind::Io, format!("could not start {threads} threads: {error}"))
        })?;
        Ok(Self { helpers, threads })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// This pool, or for work too small to be worth waking anyone, the calling thread alone.
    pub fn shared_if(&self, is_large: bool) -> &Self {
        static ALONE: Pool = Pool { helpers: None, threads: 1 };
        if is_large { self } else { &ALONE }
    }

    /// Runs `job` on every item, each thread taking the next when it is free. After an error no
    /// more are handed out. A panic in a job is resumed on the caller once the others have ended.
    pub fn for_each<T: Send>(
        &self,
        mut items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        let is_shareable = items.size_hint().1.is_none_or(|most| most > 1);
        let Some(helpers) = self.helpers.as_ref().filter(|_| is_shareable) else {
            return items.try_for_each(|item| job(item, budget));
        };
        let queue = Mutex::new(Ok(items));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().ok()?.next();
        let work =
            |share: &mut Share| {
                while let Some(item) = next() {
                    if let Err(error) = job(item, &mut share.0) {
                        let mut queue = lock();
                        // A fault outranks a limit that another thread has reached meanwhile.
                        if queue.as_ref().err().is_none_or(|first: &Error| {
                            matches!(first.kind(), ErrorKind::Stopped(_))
                        }) {
                            *queue = Err(error);
                        }
                    }
                }
            };
        let (mut shares, common) = (Vec::new(), alloc::sync::Arc::default());
        for _ in 0..self.threads {
            crate::memory::try_push(&mut shares, Share(budget.fork(&common)))?;
        }
        let (own, others) = shares.split_at_mut(1);
        helpers.in_place_scope(|scope| {
            others.iter_mut().for_each(|share| scope.spawn(|_| work(share)));
            work(&mut own[0]);
        });
        budget.join(shares.into_iter().map(|share| share.0));
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }
}

/// A thread writes to its budget at every state, so no two may share a cache line.
#[repr(align(128))]
struct Share(Budget);
