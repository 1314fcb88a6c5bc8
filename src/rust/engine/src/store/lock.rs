//! The lock that keeps a second writer away from a file, and lets all readers in.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use same_file::Handle;

/// Whether we got the lock on the file that `path` names now: a rename may have replaced the one that we opened.
pub(super) fn try_lock(file: &File, path: &Path) -> io::Result<bool> {
    match system::try_lock(file) {
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?)),
    }
}

pub(super) use system::unlock;

#[cfg(not(windows))]
mod system {
    use super::{File, TryLockError, io};

    pub fn try_lock(file: &File) -> Result<(), TryLockError> {
        file.try_lock()
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        file.unlock()
    }
}

/// Windows refuses reads of locked bytes, and `File::try_lock()` locks them all, so a step could not read the file
/// that it writes. This locks one byte, far past the end of any file.
#[cfg(windows)]
mod system {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::{LockFile, UnlockFile};

    use super::{File, TryLockError, io};

    /// The upper 32 bits of the byte's offset.
    const FAR: u32 = 1 << 30;

    fn outcome(succeeded: i32) -> io::Result<()> {
        if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn try_lock(file: &File) -> Result<(), TryLockError> {
        // SAFETY: the handle is open, and the call touches no memory of ours.
        outcome(unsafe { LockFile(file.as_raw_handle(), 0, FAR, 1, 0) }).map_err(|error| {
            let is_held = error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32);
            if is_held { TryLockError::WouldBlock } else { TryLockError::Error(error) }
        })
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        // SAFETY: the handle is open, and the call touches no memory of ours.
        outcome(unsafe { UnlockFile(file.as_raw_handle(), 0, FAR, 1, 0) })
    }
}
