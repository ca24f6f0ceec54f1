//! Keeps other searches out of a folder. The system lifts the lock if the process dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::folder::{Refusal, name};

pub struct Lock {
    path: PathBuf,
    file: Handle,
    /// The folder itself is locked too, since anyone may remove the file. Windows and NFS can lock
    /// only the file.
    folder: Option<File>,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, Refusal> {
        let path = name(folder, "lock");
        if fs::symlink_metadata(&path).is_ok_and(|facts| !facts.is_file() || facts.len() > 0) {
            return Err(Refusal::NotOurs(path));
        }
        let whole = File::open(folder).ok();
        if whole.as_ref().is_some_and(|it| !try_lock(it)) {
            return Err(Refusal::Busy(folder.into()));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.and_then(Handle::from_file);
        let file = file.map_err(|error| Refusal::Unusable(folder.into(), error))?;
        if !hold(&file, &path) {
            return Err(Refusal::Busy(folder.into()));
        }
        Ok(Self { path, file, folder: whole })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            _ = fs::remove_file(&self.path);
        }
        // Closing would not be enough, if a child has been forked.
        _ = self.folder.as_ref().map(File::unlock);
    }
}

/// Some network drives have no locks, and there the checksums still guard the answer.
fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// A lock holds the file and not its name, which a search that has just ended may have removed.
fn hold(file: &Handle, path: &Path) -> bool {
    try_lock(file.as_file()) && is_at(file, path)
}

fn is_at(file: &Handle, path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|named| named == *file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_lost_its_name_before_it_was_locked_holds_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = name(folder.path(), "lock");
        let first = Lock::take(folder.path()).unwrap();
        let late = Handle::from_path(&path).unwrap();
        drop(first);
        assert!(!hold(&late, &path));
        let _next = Lock::take(folder.path()).unwrap();
        assert!(!hold(&late, &path));
    }
}
