//! Worker threads that share one budget.
//!
//! They are our own because a rayon worker that waits for another pool runs other jobs meanwhile.
//! Searches inside a user's `par_iter` would then run inside each other, on each other's clocks.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU64, AtomicUsize};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use crate::control::{Budget, Error, ErrorKind, Result};
use crate::memory::try_with_capacity;

/// More threads than this is a mistake in the input, not a machine.
const MAX_THREADS: usize = 1024;

/// A thread yields this often before it sleeps, for about a millisecond. The phases of a round
/// follow each other sooner than a sleeping thread wakes.
const YIELDS: u32 = 2000;

/// The calling thread and its helpers, which are started when there is first work to share.
#[allow(missing_debug_implementations, reason = "public only as part of a sealed trait")]
pub struct Executor {
    threads: usize,
    helpers: Vec<JoinHandle<()>>,
    shared: Arc<Shared>,
    /// The memory that the threads have not drawn yet.
    common_bytes: Arc<AtomicU64>,
}

/// The counters change only under the lock, and are atomic so that they can be polled without it.
#[derive(Default)]
struct Shared {
    posting: Mutex<Posting>,
    changed: Condvar,
    postings: AtomicUsize,
    busy_helpers: AtomicUsize,
}

#[derive(Default)]
struct Posting {
    job: Option<&'static (dyn Fn() + Sync)>,
    panic: Option<Box<dyn Any + Send>>,
    is_closed: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn wait_until(&self, is_ready: impl Fn() -> bool) -> MutexGuard<'_, Posting> {
        (0..YIELDS).take_while(|_| !is_ready()).for_each(|_| thread::yield_now());
        let waited = self.changed.wait_while(lock(&self.posting), |_| !is_ready());
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, change: impl FnOnce(&mut Posting)) {
        let mut posting = lock(&self.posting);
        change(&mut posting);
        self.postings.fetch_add(1, Relaxed);
        drop(posting);
        self.changed.notify_all();
    }

    /// The life of a helper.
    fn serve(&self) {
        let mut seen = 0;
        loop {
            let posting = self.wait_until(|| self.postings.load(Relaxed) != seen);
            seen = self.postings.load(Relaxed);
            if posting.is_closed {
                return;
            }
            let Some(job) = posting.job else { continue };
            self.busy_helpers.fetch_add(1, Relaxed);
            drop(posting);
            let panic = catch_unwind(AssertUnwindSafe(job)).err();
            let mut posting = lock(&self.posting);
            let later_panic = panic.and_then(|panic| posting.panic.replace(panic));
            self.busy_helpers.fetch_sub(1, Relaxed);
            drop(posting);
            self.changed.notify_all();
            drop(later_panic);
        }
    }

    /// Runs `job` here, and on each helper that wakes before that has ended.
    fn run(&self, job: &(dyn Fn() + Sync)) {
        // SAFETY: a helper takes the job only while it is posted, and counts itself as busy under
        // the same lock. It is withdrawn below, and nothing returns or unwinds until none is busy.
        let posted = unsafe { core::mem::transmute::<&_, &'static (dyn Fn() + Sync)>(job) };
        self.post(|posting| posting.job = Some(posted));
        let own_panic = catch_unwind(AssertUnwindSafe(job)).err();
        lock(&self.posting).job = None;
        let other_panic = self.wait_until(|| self.busy_helpers.load(Relaxed) == 0).panic.take();
        if let Some(panic) = own_panic.or(other_panic) {
            resume_unwind(panic);
        }
    }
}

impl Executor {
    /// `threads` in all; 0 takes one a core.
    pub fn new(threads: usize) -> Result<Self> {
        let threads = match threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            1..=MAX_THREADS => threads,
            _ => {
                let message =
                    format!("{threads} threads were asked for; the most is {MAX_THREADS}");
                return Err(Error::invalid_input(message));
            }
        };
        Ok(Self {
            threads,
            helpers: Vec::new(),
            shared: Arc::default(),
            common_bytes: Arc::default(),
        })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    fn start_helpers(&mut self) -> Result<()> {
        while self.helpers.len() + 1 < self.threads {
            let shared = self.shared.clone();
            self.helpers.push(thread::Builder::new().spawn(move || shared.serve()).map_err(
                |error| Error::io(format_args!("start {} threads", self.threads), error),
            )?);
        }
        Ok(())
    }

    /// Runs `job` on every item, each thread taking the next when it is free. After an error no
    /// more are handed out. A panic in a job is resumed on the caller once the others have ended.
    pub fn for_each<T: Send>(
        &mut self,
        mut items: impl Iterator<Item = T> + Send,
        budget: &mut Budget,
        job: impl Fn(T, &mut Budget) -> Result<()> + Sync,
    ) -> Result<()> {
        if self.threads == 1 || items.size_hint().1.is_some_and(|most| most <= 1) {
            return items.try_for_each(|item| job(item, budget));
        }
        let queue = Mutex::new(items);
        self.repeat(budget, &|budget| {
            let item = lock(&queue).next();
            item.map(|item| job(item, budget))
        })
    }

    /// Calls `do_next` on every thread, until it gives `None` or fails on any.
    fn repeat(
        &mut self,
        budget: &mut Budget,
        do_next: &(dyn Fn(&mut Budget) -> Option<Result<()>> + Sync),
    ) -> Result<()> {
        self.start_helpers()?;
        self.common_bytes.store(budget.room(), Relaxed);
        let (forks, failure) = (Mutex::new(try_with_capacity(self.threads)?), Mutex::new(None));
        self.shared.run(&|| {
            let mut fork = budget.fork(&self.common_bytes);
            while lock(&failure).is_none()
                && let Some(result) = do_next(&mut fork)
            {
                let mut failure = lock(&failure);
                // A fault outranks a limit that another thread has reached meanwhile.
                let is_stop = |error: &Error| matches!(error.kind(), ErrorKind::Stopped(_));
                if result.is_err() && failure.as_ref().is_none_or(is_stop) {
                    *failure = result.err();
                }
            }
            lock(&forks).push(fork);
        });
        budget.join(lock(&forks).drain(..));
        lock(&failure).take().map_or(Ok(()), Err)
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        self.shared.post(|posting| posting.is_closed = true);
        self.helpers.drain(..).for_each(|helper| _ = helper.join());
    }
}
