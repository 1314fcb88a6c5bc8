//! The file that a write will change: its lock, and the two ways to commit so that nothing is ever lost.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::index::{self, Extent, Slot};
use super::journal;
use super::lock::{try_lock, unlock};
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 20;

/// Holds the right to write a path until it is dropped. Whatever was not committed by then is undone.
pub struct Target {
    path: PathBuf,
    /// The file at `path`, locked.
    existing: Option<File>,
    /// The file that will replace it, or the journal of an append, locked.
    replacement: Option<NamedTempFile>,
    /// While the existing file is being extended, the length to cut it back to.
    kept_bytes: Option<u64>,
    /// While a store is being extended, its committed state.
    extending: Option<Slot>,
    buffer: Vec<u8>,
    /// Where the buffer will be written.
    flushed: u64,
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name is fixed, so that it also keeps out a second writer of a new file, and so that the next writer
/// finds and removes a replacement that a killed process left.
fn replacement_name(path: &Path) -> String {
    format!(".{}.part", path.file_name().unwrap_or_default().to_string_lossy())
}

fn replacement_path(path: &Path) -> PathBuf {
    folder(path).join(replacement_name(path))
}

/// Returns `false` if the writer of the replacement is still at work.
fn remove_abandoned(partial: &Path) -> io::Result<bool> {
    if let Ok(abandoned) = File::open(partial) {
        if !try_lock(&abandoned, partial)? {
            return Ok(false);
        }
        fs::remove_file(partial)?;
    }
    Ok(true)
}

fn create_replacement(path: &Path) -> io::Result<Option<NamedTempFile>> {
    let (name, partial) = (replacement_name(path), replacement_path(path));
    if !remove_abandoned(&partial)? {
        return Ok(None);
    }
    match tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder(path), |path| File::create_new(path)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        Err(error) => Err(error),
        Ok(file) if try_lock(file.as_file(), &partial)? => Ok(Some(file)),
        Ok(mut lost) => {
            lost.disable_cleanup(true);
            Ok(None)
        }
    }
}

impl Target {
    /// Fails with [`Error::Busy`] rather than wait for another writer.
    pub fn lock(path: &Path) -> Result<Self> {
        // A link keeps pointing at the file, and the rename stays within one file system.
        // Users' code may change the working directory before the commit.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(Error::writing(path))?;
        let claim = || match File::options().read(true).write(true).open(&path) {
            Ok(file) if !file.metadata()?.is_file() => Err(io::Error::other("it is not an ordinary file")),
            Ok(file) => Ok(try_lock(&file, &path)?.then_some((Some(file), None))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(create_replacement(&path)?.filter(|_| !path.exists()).map(|new| (None, Some(new))))
            }
            Err(error) => Err(error),
        };
        match claim().map_err(Error::writing(&path))? {
            Some((existing, replacement)) => {
                if let Some(existing) = &existing
                    && let Ok(abandoned) = File::open(replacement_path(&path))
                {
                    journal::undo(&abandoned, existing).map_err(Error::writing(&path))?;
                    // Extending a store needs no right to change the folder, so a failure to tidy it is no error.
                    remove_abandoned(&replacement_path(&path)).ok();
                }
                let (kept_bytes, extending, buffer) = Default::default();
                Ok(Self { path, existing, replacement, kept_bytes, extending, buffer, flushed: 0 })
            }
            None => Err(Error::Busy { path }),
        }
    }

    /// Lets a reader undo an append that was killed, if it may write the file and nobody else is doing so.
    pub fn recover(path: &Path) {
        if fs::canonicalize(path).is_ok_and(|path| replacement_path(&path).exists()) {
            Self::lock(path).ok();
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts a new file, which a rename will put in place.
    pub(super) fn start_replacement(&mut self) -> Result<()> {
        if let Some(existing) = &self.existing {
            let replacement = create_replacement(&self.path).map_err(Error::writing(&self.path))?;
            let replacement = replacement.ok_or_else(|| Error::Busy { path: self.path.clone() })?;
            let permitted =
                existing.metadata().and_then(|old| replacement.as_file().set_permissions(old.permissions()));
            permitted.map_err(Error::writing(&self.path))?;
            self.replacement = Some(replacement);
        }
        Ok(())
    }

    /// Starts the journal of an append, if there is a file to append to.
    pub(super) fn start_appending(&mut self) -> Result<()> {
        let metadata = self.existing.as_ref().map(File::metadata).transpose().map_err(Error::writing(&self.path))?;
        self.kept_bytes = metadata.map(|metadata| metadata.len());
        let Some(kept_bytes) = self.kept_bytes else { return Ok(()) };
        match self.start_replacement() {
            Ok(()) => self.buffer.resize(journal::HEADER_BYTES, 0),
            // Where the file may be written but not its folder, the bytes go straight to its end.
            Err(Error::Write { source, .. }) if source.kind() == io::ErrorKind::PermissionDenied => {
                self.flushed = kept_bytes;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The journal of an append, the file that it is for, and the length that the file had.
    fn journal(&self) -> Option<(&File, &File, u64)> {
        Some((self.replacement.as_ref()?.as_file(), self.existing.as_ref()?, self.kept_bytes?))
    }

    /// The slow half of the commit of a file that is no store.
    pub(super) fn settle_bytes(&mut self) -> Result<()> {
        self.flush()?;
        let Some((journal, file, kept_bytes)) = self.journal() else { return self.sync() };
        journal::apply(journal, file, kept_bytes).map_err(Error::writing(&self.path))
    }

    /// Starts a new store.
    pub(super) fn replace(&mut self) -> Result<()> {
        self.start_replacement()?;
        self.buffer = [&index::MAGIC[..], &index::VERSION.to_le_bytes()].concat();
        self.buffer.resize(index::HEADER_BYTES, 0);
        Ok(())
    }

    /// Goes on after the committed end, dropping what a killed writer left there.
    pub(super) fn extend(&mut self, committed: Slot) -> Result<()> {
        self.extending = Some(committed);
        self.flushed = committed.end();
        self.kept_bytes = Some(self.flushed);
        self.file().set_len(self.flushed).map_err(Error::writing(&self.path))
    }

    fn file(&self) -> &File {
        self.replacement.as_ref().map(NamedTempFile::as_file).or(self.existing.as_ref()).expect("a target holds a file")
    }

    /// The file that is being written, opened once more. An error that a sync reports to one opening is still
    /// reported to the other.
    pub(super) fn reopen(&self) -> io::Result<File> {
        File::open(self.replacement.as_ref().map_or(&*self.path, NamedTempFile::path))
    }

    pub(super) fn flushed(&self) -> u64 {
        self.flushed
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes)).map_err(Error::writing(&self.path))
    }

    pub(super) fn append(&mut self, bytes: &[u8], checksum: u32) -> Result<Extent> {
        let offset = self.flushed + self.buffer.len() as u64;
        self.put(bytes)?;
        Ok(Extent { offset, len: bytes.len() as u64, checksum })
    }

    pub(super) fn put(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() >= BUFFER_BYTES {
            self.flush()?;
            self.flushed += self.write_next(bytes)?;
            return Ok(());
        }
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Writes after the flushed bytes, and returns how many more those are.
    fn write_next(&self, bytes: &[u8]) -> Result<u64> {
        self.write_at(self.flushed, bytes)?;
        if self.existing.is_some() && !bytes.is_empty() {
            start_writeback(self.file(), self.flushed, bytes.len());
        }
        Ok(bytes.len() as u64)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.flushed += self.write_next(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    /// Only an older file makes the wait for the disk worthwhile.
    pub(super) fn sync(&self) -> Result<()> {
        self.existing.as_ref().map_or(Ok(()), |_| self.file().sync_data().map_err(Error::writing(&self.path)))
    }

    /// Makes what was written stay: it renames a new file into place, and lets an extended one keep its length.
    pub(super) fn keep(&mut self) -> Result<()> {
        if let Some((journal, ..)) = self.journal() {
            journal::retire(journal).map_err(Error::writing(&self.path))?;
            self.replacement = None;
        }
        self.kept_bytes = None;
        if let Some(mut replacement) = self.replacement.take() {
            // Unlike tempfile's persist(), this can replace a file that is open on Windows too.
            fs::rename(replacement.path(), &self.path).map_err(Error::writing(&self.path))?;
            replacement.disable_cleanup(true);
            self.existing = Some(replacement.into_file());
        }
        Ok(())
    }

    /// The slow half of a commit, after which readers still see the old state.
    pub(super) fn settle(&mut self, root: Extent) -> Result<Slot> {
        let slot = Slot { generation: self.extending.map_or(1, |old| old.generation + 1), root };
        self.flush()?;
        match self.extending {
            // The second slot stands in while the first is written, and a killed writer may have left it behind.
            Some(committed) => self.write_at(index::SLOT_OFFSETS[1], &committed.to_bytes())?,
            None => index::SLOT_OFFSETS.iter().try_for_each(|&offset| self.write_at(offset, &slot.to_bytes()))?,
        }
        self.sync()?;
        Ok(slot)
    }

    /// Zeros are only written once no slot can lead to them.
    pub(super) fn commit_and_erase(mut self, slot: Slot, obsolete: &[Extent]) -> Result<()> {
        self.commit(slot)?;
        self.sync()?;
        obsolete.iter().try_for_each(|extent| self.write_at(extent.offset, &vec![0; extent.len as usize]))?;
        self.sync()
    }

    pub(super) fn commit(&mut self, slot: Slot) -> Result<()> {
        if self.extending.is_none() {
            return self.keep();
        }
        // At any moment, one of the slots is whole and points at synced data.
        self.write_at(index::SLOT_OFFSETS[0], &slot.to_bytes())?;
        self.keep()?;
        self.sync()?;
        self.write_at(index::SLOT_OFFSETS[1], &slot.to_bytes())
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Some(file) = &self.existing {
            // Readers of a store ignore bytes past the committed end, so a failure here loses nothing.
            if let Some(bytes) = self.kept_bytes {
                let _ = file.set_len(bytes);
            }
            // A forked child may share the lock, which closing alone would not release.
            let _ = unlock(file);
        }
    }
}

/// Lets the disk work while we do, so that the final sync is short.
#[cfg(target_os = "linux")]
fn start_writeback(file: &File, offset: u64, len: usize) {
    use std::os::fd::AsRawFd;
    // SAFETY: the descriptor is open, and the call touches no memory of ours.
    unsafe { libc::sync_file_range(file.as_raw_fd(), offset as _, len as _, libc::SYNC_FILE_RANGE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn start_writeback(_: &File, _: u64, _: usize) {}
