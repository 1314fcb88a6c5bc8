//! Writes a file of any format with the care that a store gets.

use std::io;
use std::path::Path;

use super::Target;
use crate::Result;

/// Bytes on their way to a locked path. Dropping it before [`OutputFile::publish`] leaves the path as it was.
pub struct OutputFile(Target);

impl OutputFile {
    /// A new file beside the target, which a rename will put in its place.
    pub fn create(mut target: Target) -> Result<Self> {
        target.start_replacement()?;
        Ok(Self(target))
    }

    /// More bytes at the end of the file. They wait in a journal until [`OutputFile::settle`].
    pub fn append(mut target: Target) -> Result<Self> {
        target.start_appending()?;
        Ok(Self(target))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The file as it is so far, for reading.
    pub fn reopen(&self) -> io::Result<std::fs::File> {
        self.0.reopen()
    }

    /// The bytes that the file has so far.
    pub fn flushed(&self) -> u64 {
        self.0.flushed()
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.put(bytes)
    }

    /// The slow half of a commit: it syncs, if there is an older file to lose.
    pub fn settle(&mut self) -> Result<()> {
        self.0.settle_bytes()
    }

    /// The last step, after [`OutputFile::settle`].
    pub fn publish(mut self) -> Result<()> {
        self.0.flush()?;
        self.0.keep()
    }
}

impl io::Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(io::Error::other)
    }
}
