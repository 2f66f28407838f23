//! The checksummed file that tables and checkpoints share. `docs/file-formats.md` has the layout.

mod temporary;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use self::temporary::Temporary;
pub(crate) use self::temporary::remove_abandoned;
use crate::control::{Budget, Error, ErrorKind, Result};

const MAGIC: [u8; 8] = *b"SSSEARCH";
const VERSION: u32 = 1;

/// The magic, the version, the kind, the lengths of the body and of the identity, and their checksum.
const HEADER_BYTES: usize = 32;
const MAX_IDENTITY_BYTES: usize = 1 << 20;

/// Small enough to be checksummed while it is still in the cache.
const CHUNK: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Table = 1,
    #[cfg(feature = "cluster")]
    Checkpoint = 2,
}

/// The finaliser of SplitMix64. Hashes that are stored or sent use it, since it never changes.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

pub(crate) fn io_error(action: &str, path: &Path, error: io::Error) -> Error {
    Error::io(format_args!("{action} {}", path.display()), error)
}

/// Writes under a temporary name, which [`finish`](Self::finish) replaces and dropping removes.
pub(crate) struct Writer {
    file: BufWriter<File>,
    path: PathBuf,
    temporary: Temporary,
    kind: Kind,
    identity_bytes: u32,
    written: u64,
    checksum: Hasher,
}

impl Writer {
    #[inline]
    pub fn create(path: &Path, kind: Kind, identity: &str) -> Result<Self> {
        if identity.len() > MAX_IDENTITY_BYTES {
            return Err(Error::invalid_input(
                "the problem's identity is over 1 MiB; use a digest of it",
            ));
        }
        let failed = |error| io_error("write", path, error);
        let (temporary, file) = Temporary::beside(path).map_err(failed)?;
        let (mut file, identity_bytes) = (BufWriter::new(file), identity.len() as u32);
        file.write_all(&[0; HEADER_BYTES]).map_err(failed)?;
        let mut writer = Self {
            file,
            path: path.into(),
            temporary,
            kind,
            identity_bytes,
            written: 0,
            checksum: Hasher::new(),
        };
        writer.write(identity.as_bytes()).map(|()| writer)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        self.written += bytes.len() as u64;
        self.file.write_all(bytes).map_err(|error| io_error("write", &self.path, error))
    }

    #[inline]
    pub fn finish(self) -> Result<()> {
        let Self { mut file, path, temporary, kind, identity_bytes, written, checksum } = self;
        let body_bytes = written - u64::from(identity_bytes);
        let (version, kind) = (VERSION.to_le_bytes(), (kind as u32).to_le_bytes());
        let mut header =
            [&MAGIC[..], &version, &kind, &body_bytes.to_le_bytes(), &identity_bytes.to_le_bytes()]
                .concat();
        header.extend(crc32fast::hash(&header).to_le_bytes());
        let commit = || {
            file.write_all(&checksum.finalize().to_le_bytes())?;
            file.rewind()?;
            file.write_all(&header)?;
            temporary.persist(file.into_inner()?, &path)
        };
        commit().map_err(|error| io_error("write", &path, error))?;
        // Makes the new name survive a power cut, where the system allows it.
        if let Some(Ok(folder)) = path.parent().map(|folder| File::open(folder.join("."))) {
            _ = folder.sync_all();
        }
        Ok(())
    }
}

/// Reads the body of a file whose header is sound. Nothing read counts before
/// [`finish`](Self::finish) has passed.
pub(crate) struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    body_bytes: u64,
    /// The bytes before the final checksum.
    left: u64,
    checksum: Hasher,
}

impl Reader {
    #[inline]
    pub fn open(path: &Path, kind: Kind, identity: &str) -> Result<Self> {
        let failed = |error| io_error("read", path, error);
        let file = File::open(path).map_err(failed)?;
        let (size, mut header) = (file.metadata().map_err(failed)?.len(), Vec::new());
        let mut reader = Self {
            file: BufReader::new(file),
            path: path.into(),
            body_bytes: 0,
            left: 0,
            checksum: Hasher::new(),
        };
        reader.file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header).map_err(failed)?;
        let identity_bytes = reader.check_header(&header, kind, size)?;
        let mut saved = alloc::vec![0; identity_bytes];
        reader.take(&mut saved)?;
        if saved != identity.as_bytes() {
            let brief = |text: &str| text.chars().take(200).collect::<String>();
            let (saved, wanted) = (brief(&String::from_utf8_lossy(&saved)), brief(identity));
            let mut budget = Budget::new(&crate::control::Limits::new());
            return Err(
                reader.refuse(format_args!("is of {saved:?}, not of {wanted:?}"), &mut budget)
            );
        }
        Ok(reader)
    }

    /// Returns the length of the identity. Every length is held against the size of the file first.
    fn check_header(&mut self, header: &[u8], kind: Kind, size: u64) -> Result<usize> {
        let field = |at: usize, len: usize| {
            header[at..at + len].iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
        };
        if header.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
            return Err(self.invalid("is not a file of state-space-search"));
        } else if header.len() < HEADER_BYTES {
            return Err(self.invalid(format_args!("is truncated: it has only {size} bytes")));
        } else if field(8, 4) > VERSION.into() {
            let version = field(8, 4);
            return Err(self.invalid(format_args!("has format version {version}, newer than the version {VERSION} that this release reads")));
        } else if field(28, 4) != crc32fast::hash(&header[..28]).into()
            || field(8, 4) == 0
            || field(24, 4) > MAX_IDENTITY_BYTES as u64
        {
            return Err(self.invalid("is damaged: its header is corrupt"));
        } else if field(12, 4) != kind as u64 {
            return Err(self.invalid(
                "is of another kind: a checkpoint is no table, and a table no checkpoint",
            ));
        }
        (self.body_bytes, self.left) = (field(16, 8), field(16, 8).saturating_add(field(24, 4)));
        match self.left.saturating_add(HEADER_BYTES as u64 + 4) {
            whole if whole > size => {
                Err(self.invalid(format_args!("is truncated: it has {size} of {whole} bytes")))
            }
            whole if whole < size => {
                Err(self.invalid(format_args!("is damaged: it has {size} bytes, not {whole}")))
            }
            _ => Ok(field(24, 4) as usize),
        }
    }

    pub fn body_bytes(&self) -> u64 {
        self.body_bytes
    }

    fn take(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.left = (self.left.checked_sub(bytes.len() as u64))
            .ok_or_else(|| self.invalid("is damaged: it ends too soon"))?;
        self.file.read_exact(bytes).map_err(|error| io_error("read", &self.path, error))?;
        self.checksum.update(bytes);
        Ok(())
    }

    pub fn read(&mut self, bytes: &mut [u8], budget: &mut Budget) -> Result<()> {
        bytes.chunks_mut(CHUNK).try_for_each(|chunk| budget.check().and_then(|()| self.take(chunk)))
    }

    pub fn number(&mut self) -> Result<u64> {
        let mut bytes = [0; 8];
        self.take(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    pub fn finish(&mut self) -> Result<()> {
        let mut saved = [0; 4];
        self.file.read_exact(&mut saved).map_err(|error| io_error("read", &self.path, error))?;
        if self.left > 0 || u32::from_le_bytes(saved) != self.checksum.clone().finalize() {
            return Err(self.invalid("is damaged: its checksum does not match"));
        }
        Ok(())
    }

    /// The error for contents that do not suit. It reads on first, to blame damage if there is any.
    pub fn refuse(&mut self, why: impl Display, budget: &mut Budget) -> Error {
        self.verify(budget).err().unwrap_or_else(|| self.invalid(why))
    }

    /// Reads to the end, for the checksum alone.
    pub fn verify(&mut self, budget: &mut Budget) -> Result<()> {
        let mut buffer = [0; 1 << 14];
        while self.left > 0 {
            self.read(&mut buffer[..self.left.min(1 << 14) as usize], budget)?;
        }
        self.finish()
    }

    fn invalid(&self, why: impl Display) -> Error {
        Error::new(ErrorKind::InvalidFile, format!("{} {why}", self.path.display()))
    }
}
