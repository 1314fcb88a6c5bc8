//! The files that are read, with every position and length checked against their size.

use std::fs::{File, Metadata};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use rxscale_engine::{Error, Result};

use crate::fault::{Decoded, Fault, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Parquet,
    Orc,
    Arrow,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parquet => "Parquet",
            Self::Orc => "ORC",
            Self::Arrow => "Arrow IPC",
        }
    }

    /// The format of a file that starts with these bytes.
    fn of(start: &[u8]) -> Option<Self> {
        match start {
            [b'P', b'A', b'R', b'1' | b'E', ..] => Some(Self::Parquet),
            [b'O', b'R', b'C', ..] => Some(Self::Orc),
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xff, 0xff, 0xff, 0xff, ..] => Some(Self::Arrow),
            _ => None,
        }
    }
}

/// A file as it was first seen. It is opened again for each pass, as a folder may have more files than can be open.
#[derive(Debug)]
pub struct Origin {
    shown: PathBuf,
    /// Users' code may change the working directory.
    absolute: PathBuf,
    format: Format,
    state: (u64, Option<SystemTime>),
}

fn state_of(metadata: &Metadata) -> (u64, Option<SystemTime>) {
    (metadata.len(), metadata.modified().ok())
}

impl Origin {
    pub fn new(path: &Path, format: Format) -> Result<Arc<Self>> {
        let metadata = std::fs::metadata(path).map_err(Error::reading(path))?;
        if !metadata.is_file() {
            return Err(Error::reading(path)(io::Error::other("it is not an ordinary file")));
        }
        let absolute = std::path::absolute(path).map_err(Error::reading(path))?;
        Ok(Arc::new(Self { shown: path.to_owned(), absolute, format, state: state_of(&metadata) }))
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    pub fn open(self: &Arc<Self>) -> Result<OpenFile> {
        let file = File::open(&self.absolute).map_err(Error::reading(&self.shown))?;
        if state_of(&file.metadata().map_err(Error::reading(&self.shown))?) != self.state {
            return Err(Error::reading(&self.shown)(io::Error::other("it changed while it was being read")));
        }
        Ok(OpenFile { file: Arc::new(file), origin: self.clone(), held: (0, Bytes::new()) })
    }

    /// The fault as an error that names the file, and the column if it lies in one.
    pub fn explain(&self, fault: Fault, column: Option<&str>) -> Error {
        let path = self.shown.clone();
        let subject = column.map_or("it".to_owned(), |name| format!("column `{name}`"));
        let reason = match fault {
            Fault::Engine(error) => return error,
            Fault::Inexact(value) => return Error::Inexact { path, column: column.unwrap_or_default().into(), value },
            Fault::Damaged(how) => format!("{subject} is damaged ({})", how.trim_end_matches('.')),
            Fault::Refused(why) => format!("{subject} {why}"),
        };
        Error::Foreign { path, format: self.format.name(), reason }
    }
}

#[derive(Clone)]
pub struct OpenFile {
    file: Arc<File>,
    origin: Arc<Origin>,
    /// Bytes that have been read already, and their offset.
    held: (u64, Bytes),
}

impl OpenFile {
    /// The same file, which has read `range` at once, to spare many small reads in it.
    pub fn holding(&self, range: Range<u64>) -> Decoded<Self> {
        Ok(Self { held: (range.start, self.read(range.start, range.end - range.start)?.into()), ..self.clone() })
    }

    pub fn read_shared(&self, offset: u64, len: u64) -> Decoded<Bytes> {
        let (start, held) = &self.held;
        match offset.checked_sub(*start).filter(|at| at.saturating_add(len) <= held.len() as u64) {
            Some(at) => Ok(held.slice(at as usize..(at + len) as usize)),
            None => self.read(offset, len).map(Bytes::from),
        }
    }

    pub fn size(&self) -> u64 {
        self.origin.state.0
    }

    pub fn read(&self, offset: u64, len: u64) -> Decoded<Vec<u8>> {
        ensure(offset.saturating_add(len) <= self.size(), "it points past the end of the file")?;
        let mut bytes = vec![0; usize::try_from(len)?];
        read_exactly(&self.file, &mut bytes, offset).map_err(Error::reading(&self.origin.shown))?;
        Ok(bytes)
    }

    /// The last `len` bytes before the last `skipped` ones.
    pub fn read_back(&self, skipped: u64, len: u64) -> Decoded<Vec<u8>> {
        self.read(self.size().saturating_sub(skipped.saturating_add(len)), len)
    }

    pub fn check_format(&self) -> Decoded<()> {
        let start = self.read(0, self.size().min(8))?;
        Err(Fault::Refused(match Format::of(&start) {
            Some(format) if format == self.origin.format => return Ok(()),
            Some(format) => format!("is in the format {}", format.name()),
            None if start.is_empty() => "is empty".into(),
            None if start.starts_with(b"FEA1") => "is in version 1 of Feather, which is not supported".into(),
            None => "is not a file of that format".into(),
        }))
    }
}

pub fn truncated() -> Fault {
    Fault::Refused("is truncated, or was never finished".into())
}

/// Positioned reads share no offset between threads or forked processes.
fn read_exactly(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset);
    #[cfg(windows)]
    {
        let mut filled = 0;
        while filled < buffer.len() {
            match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[filled..], offset + filled as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => filled += read,
            }
        }
        Ok(())
    }
}
