//! One file for each finished layer of each worker. `docs/file-formats.md` has the layout.

use alloc::format;
use alloc::vec::Vec;
use std::fs;
use std::path::{Path, PathBuf};

use super::Encode;
use crate::container::{Kind, Reader, Writer, io_error, remove_abandoned};
use crate::control::{Budget, Error, ErrorKind, Result};

/// States are saved in chunks of about this size, so that neither side holds a layer twice.
const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Checkpoints<'a> {
    pub folder: &'a Path,
    /// Names the problem, the starts and the number of workers.
    pub identity: &'a str,
    pub worker: usize,
}

impl Checkpoints<'_> {
    fn path(&self, depth: u64) -> PathBuf {
        self.folder.join(format!("worker-{}-layer-{depth}.checkpoint", self.worker))
    }

    /// How many layers this worker has saved. Any of them that is of another run is an error, even
    /// if it will not be needed, so that it is never overwritten.
    pub fn survey(&self) -> Result<u64> {
        fs::create_dir_all(self.folder)
            .map_err(|error| io_error("use the folder", self.folder, error))?;
        let own = format!("worker-{}-layer-", self.worker);
        remove_abandoned(self.folder, &|name| name.starts_with(&own));
        let layers = (0..).take_while(|&depth| self.path(depth).exists()).count() as u64;
        (0..layers).try_for_each(|depth| self.open(depth).map(drop).map_err(advise))?;
        Ok(layers)
    }

    fn open(&self, depth: u64) -> Result<Reader> {
        Reader::open(&self.path(depth), Kind::Checkpoint, self.identity)
    }

    pub fn save<'s, S: Encode + 's>(
        &self,
        depth: u64,
        states: impl Iterator<Item = &'s S>,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut file = Writer::create(&self.path(depth), Kind::Checkpoint, self.identity)?;
        [self.worker as u64, depth]
            .iter()
            .try_for_each(|number| file.write(&number.to_le_bytes()))?;
        let (mut chunk, mut states) = (Vec::new(), states.peekable());
        while let Some(state) = states.next() {
            state.encode(&mut chunk);
            if chunk.len() >= CHUNK_BYTES || states.peek().is_none() {
                budget.check()?;
                file.write(&(chunk.len() as u64).to_le_bytes())?;
                file.write(&chunk)?;
                chunk.clear();
            }
        }
        file.write(&0u64.to_le_bytes())?;
        file.finish()
    }

    /// Hands the encoded states of a layer to `take`, a chunk at a time. The file is read twice, so
    /// that damaged bytes never reach the problem's code.
    pub fn load(
        &self,
        depth: u64,
        budget: &mut Budget,
        take: impl FnMut(&[u8], &mut Budget) -> Result<()>,
    ) -> Result<()> {
        self.open(depth)
            .and_then(|mut file| file.verify(budget))
            .and_then(|()| self.read(depth, budget, take))
            .map_err(advise)
    }

    fn read(
        &self,
        depth: u64,
        budget: &mut Budget,
        mut take: impl FnMut(&[u8], &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let mut file = self.open(depth)?;
        if [file.number()?, file.number()?] != [self.worker as u64, depth] {
            return Err(file.refuse("is of another worker or layer than its name says", budget));
        }
        while let len @ 1.. = file.number()? {
            if len > file.body_bytes() {
                return Err(file.refuse("is damaged: a chunk is longer than the file", budget));
            }
            let mut chunk = budget.filled(len as usize)?;
            file.read(&mut chunk, budget)?;
            take(&chunk, budget)?;
            budget.free(chunk);
        }
        file.finish()
    }
}

fn advise(error: Error) -> Error {
    match error.kind() {
        ErrorKind::InvalidFile => Error::new(
            error.kind(),
            format!(
                "{error}; use another folder, or delete the file to go on from the layer before it"
            ),
        ),
        _ => error,
    }
}
