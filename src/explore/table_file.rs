//! Saving and loading distance tables, in the format of `docs/file-formats.md`.

use alloc::vec::Vec;
use std::path::Path;

use super::depths::{Depths, Encoding};
use super::table::Entries;
use super::verify::matches_moves;
use super::{DistanceTable, Distances};
use crate::container::{Kind, Reader, Writer, mix, remove_abandoned};
use crate::control::{Budget, Error, ErrorKind, Limits, Result, Stats};
use crate::engine::layered::Threading;
use crate::problem::{Backward, Identity, checked_goals};
use crate::visited::{DenseStrategy, Indexer, VisitedSet};

/// The slots, the fingerprint, the encoding and the number of layers.
const FIELDS: u64 = 4;

impl<P: Backward + Identity, V: DenseStrategy<P>> DistanceTable<P, V> {
    /// Writes the table to a file, atomically: on any failure, a file that was there stays whole.
    /// It also removes what an earlier save to `path` left when its process was killed.
    /// See [the format](crate::manual::file_formats).
    ///
    /// # Errors
    ///
    /// [`Io`](crate::ErrorKind::Io) if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let Entries::Dense { set, depths } = &self.entries else { return Err(no_indexer()) };
        let fingerprint = fingerprint(&self.problem, set, &mut Budget::new(&Limits::new()))?;
        let width = match depths.encoding {
            Encoding::Exact(width) => width.into(),
            Encoding::Residues => 0,
        };
        let fields = [depths.slots, fingerprint, width, self.counts.len() as u64];
        let mut file = create(path.as_ref(), &self.problem.identity())?;
        fields
            .iter()
            .chain(&self.counts)
            .try_for_each(|number| file.write(&number.to_le_bytes()))?;
        file.write(&depths.bytes)?;
        file.finish()
    }
}

impl<P: Backward + Identity, V: DenseStrategy<P>, O: FnMut(&Stats), T> Distances<P, V, O, T> {
    /// Loads tables without checking them against the moves, which takes about as long as building a table of a
    /// million states. Use it only if the problem's [`identity`](Identity::identity) changes whenever its rules do.
    pub fn trust_identity(mut self) -> Self {
        self.checks_moves = false;
        self
    }

    /// Reads a table that [`DistanceTable::save`] wrote, compact or not as it was then.
    ///
    /// A file that is cut short, damaged, of a newer format, or of another problem, goal or indexer
    /// is an error of kind [`InvalidFile`](crate::ErrorKind::InvalidFile). So is a table that the problem's moves
    /// contradict. All of a table of up to a million states is checked against them, and of a larger one a
    /// million states from all depths. The limits on memory and time and the cancel flag apply.
    ///
    /// # Errors
    ///
    /// [`Io`](crate::ErrorKind::Io) if it cannot be read, `InvalidFile` as above, and
    /// [`Stopped`](crate::ErrorKind::Stopped) at a limit.
    pub fn load(self, path: impl AsRef<Path>) -> Result<DistanceTable<P, V>> {
        self.read(path.as_ref()).map_err(|error| advise(error, path.as_ref()))
    }

    fn read(self, path: &Path) -> Result<DistanceTable<P, V>> {
        let (mut budget, set) = (Budget::new(&self.limits), self.strategy.new_set(&self.problem)?);
        let slots = set.indexer().ok_or_else(no_indexer)?.bound();
        let mut file = Reader::open(path, Kind::Table, &self.problem.identity())?;
        let [saved_slots, saved_fingerprint, width, layers] =
            [file.number()?, file.number()?, file.number()?, file.number()?];
        if saved_slots != slots
            || saved_fingerprint != fingerprint(&self.problem, &set, &mut budget)?
        {
            return Err(file.refuse(
                "was built with another indexer, other goals or other moves",
                &mut budget,
            ));
        }
        let encoding = match width {
            0 if self.problem.is_reversible() => Encoding::Residues,
            1 | 2 | 4 | 8 => Encoding::Exact(width as u8),
            _ => {
                return Err(
                    file.refuse("has an encoding that does not suit this problem", &mut budget)
                );
            }
        };
        let size =
            layers.saturating_add(FIELDS).saturating_mul(8).saturating_add(encoding.bytes(slots));
        if layers > slots || size != file.body_bytes() {
            return Err(file.refuse("is damaged: its parts do not add up to its size", &mut budget));
        }
        let mut counts = Vec::new();
        for _ in 0..layers {
            budget.tick().and_then(|()| budget.push(&mut counts, file.number()?))?;
        }
        let mut depths = Depths::new(slots, encoding, &mut budget)?;
        depths.bytes.note_writes(u64::MAX, &budget)?;
        file.read(&mut depths.bytes, &mut budget)?;
        file.finish()?;
        if self.checks_moves
            && !matches_moves(&self.problem, &set, (&depths, &counts), &mut budget)?
        {
            let message = alloc::format!(
                "{} was built with other moves: they contradict its distances",
                path.display()
            );
            return Err(Error::new(ErrorKind::InvalidFile, message));
        }
        budget.stats.stored = counts.iter().fold(0, |sum, &count| count.saturating_add(sum));
        budget.stats.depth = layers.saturating_sub(1);
        Ok(DistanceTable {
            problem: self.problem,
            entries: Entries::Dense { set, depths },
            counts,
            stats: budget.stats,
        })
    }

    /// [`load`](Self::load)s the file if there is one, and otherwise [`build`](Self::build)s the
    /// table and saves it there. A file that does not load is an error, and is left as it is.
    ///
    /// # Errors
    ///
    /// Those of `load`, `build` and `save`.
    pub fn load_or_build(self, path: impl AsRef<Path>) -> Result<DistanceTable<P, V>>
    where
        T: Threading<P, V>,
    {
        if path.as_ref().exists() {
            return self.load(path);
        }
        check_writable(path.as_ref())?;
        let table = self.build()?;
        table.save(path).map(|()| table)
    }
}

/// A folder that cannot be written to should show before a long build, and not after it.
#[inline]
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    create(path, "").map(drop)
}

#[inline]
fn create(path: &Path, identity: &str) -> Result<Writer> {
    if let (Some(folder), Some(own)) = (path.parent(), path.file_name()) {
        remove_abandoned(folder, &|name| name == own.to_string_lossy());
    }
    Writer::create(path, Kind::Table, identity)
}

#[inline]
fn advise(error: Error, path: &Path) -> Error {
    if error.kind() != ErrorKind::InvalidFile {
        return error;
    }
    let advice = "to build this table anew, use another path or delete";
    Error::new(error.kind(), alloc::format!("{error}; {advice} {}", path.display()))
}

fn no_indexer() -> Error {
    Error::invalid_problem("the strategy claims to be dense, but its set has no indexer")
}

/// A hash of the goals' indices and of the indices along a walk back from a goal. It tells goals and
/// indexers apart without their having names, but misses a change of the rules that the walk does not meet.
/// The order of the goals and of the predecessors does not enter it.
fn fingerprint<P: Backward>(
    problem: &P,
    set: &impl VisitedSet<P::State>,
    budget: &mut Budget,
) -> Result<u64> {
    const STEPS: u64 = 256;
    let (mut sum, mut least) = (0u64, None);
    let mut note = |step: u64, state: P::State, least: &mut Option<(u64, P::State)>| {
        let hash = mix(mix(step) ^ set.token(&state).unwrap_or(u64::MAX));
        sum = sum.wrapping_add(hash);
        if least.as_ref().is_none_or(|(least, _)| hash < *least) {
            *least = Some((hash, state));
        }
    };
    for goal in checked_goals(problem) {
        budget.tick()?;
        note(0, goal?, &mut least);
    }
    for step in 1..=STEPS {
        let Some((_, state)) = least.take() else { break };
        budget.tick()?;
        problem.predecessors(&state, |previous| note(step, previous, &mut least));
    }
    Ok(sum)
}
