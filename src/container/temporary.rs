//! The name under which a file is written before it is whole.
//!
//! The name is random, so that processes with the same id, as in two containers, can share a folder. The writer
//! holds a lock on the file, which the system drops if the writer is killed. So a file that can be locked is
//! abandoned. The `tempfile` crate has no such lock, and it takes nearly as long to build as this crate does.

use alloc::borrow::ToOwned;
use alloc::format;
use core::hash::BuildHasher;
use std::fs::{self, File, TryLockError};
use std::hash::RandomState;
use std::io;
use std::path::{Path, PathBuf};

/// `NAME.DIGITS-DIGITS.tmp`. Dropping it removes the file.
pub(super) struct Temporary(PathBuf);

impl Temporary {
    /// Creates and locks a new file, to become `path`.
    #[inline]
    pub fn beside(path: &Path) -> io::Result<(Self, File)> {
        loop {
            let (mut name, random) = (path.as_os_str().to_owned(), RandomState::new().hash_one(()));
            name.push(format!(".{}-{}.tmp", random >> 32, random as u32));
            let file = File::create_new(&name)?;
            let temporary = Self(name.into());
            // Another writer may have taken the file for abandoned before it is locked here. Where the system has
            // no locks, the file is written without one, and no writer can take it.
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_taken && temporary.0.try_exists()? {
                return Ok((temporary, file));
            }
        }
    }

    /// Gives the file its own name, once all of it is on the disk.
    #[inline]
    pub fn persist(self, file: File, path: &Path) -> io::Result<()> {
        file.sync_all()?;
        fs::rename(&self.0, path)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// Removes what killed writers left in `folder`, of the files whose own names `is_ours` accepts.
#[inline]
pub(crate) fn remove_abandoned(folder: &Path, is_ours: &dyn Fn(&str) -> bool) {
    for entry in fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
        if own_name(&entry.file_name().to_string_lossy()).is_some_and(is_ours)
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// The name that a file was to get, if `name` is a temporary one.
#[inline]
fn own_name(name: &str) -> Option<&str> {
    let (own, numbers) = name.strip_suffix(".tmp")?.rsplit_once('.')?;
    let (first, second) = numbers.split_once('-')?;
    (first.parse::<u64>().is_ok() && second.parse::<u64>().is_ok()).then_some(own)
}
