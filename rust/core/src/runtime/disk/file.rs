//! Files of words. Nothing is read from one without its checksum being tested.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::Span;
use crate::runtime::Stop;

/// The bytes that all our files take, and may take.
pub struct Quota {
    pub limit: u64,
    pub used: AtomicU64,
}

/// A file that is removed when the last extent in it is dropped, unless it is to be kept.
pub struct DataFile {
    pub(super) number: u64,
    pub(super) path: PathBuf,
    pub(super) file: File,
    pub(super) len: AtomicU64,
    pub(super) quota: Arc<Quota>,
    pub(super) keep: AtomicBool,
}

pub fn failed(error: io::Error) -> Stop {
    Stop::DiskFault(error.kind())
}

/// Waits until what was written is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    let result = file.sync_all();
    // There the standard library asks for F_FULLFSYNC, which SMB shares and some others lack.
    #[cfg(target_vendor = "apple")]
    if let Err(error) = &result {
        use rustix::io::Errno;
        let lacking = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL];
        if Errno::from_io_error(error).is_some_and(|it| lacking.contains(&it)) {
            return Ok(rustix::fs::fsync(file)?);
        }
    }
    result
}

impl DataFile {
    pub fn append(self: &Arc<Self>, words: &[u64]) -> Result<Extent, Stop> {
        let bytes = bytemuck::cast_slice(words);
        let offset = self.append_bytes(bytes)?;
        let span = Span { file: self.number, offset, words: words.len(), checksum: xxh3_64(bytes) };
        Ok(Extent { file: Arc::clone(self), span })
    }

    /// Returns where the bytes begin. Threads may append at the same time.
    pub(super) fn append_bytes(&self, bytes: &[u8]) -> Result<u64, Stop> {
        let Quota { limit, used } = &*self.quota;
        let grow = |used: u64| Some(used + bytes.len() as u64).filter(|total| total <= limit);
        used.fetch_update(Relaxed, Relaxed, grow).map_err(|_| Stop::DiskLimit(*limit))?;
        let offset = self.len.fetch_add(bytes.len() as u64, Relaxed);
        At(&self.file, offset).write_all(bytes).map_err(failed)?;
        Ok(offset)
    }
}

impl Drop for DataFile {
    fn drop(&mut self) {
        if !*self.keep.get_mut() {
            // One that stays behind is removed when the folder is next opened.
            _ = fs::remove_file(&self.path);
            self.quota.used.fetch_sub(*self.len.get_mut(), Relaxed);
        }
    }
}

/// A run of words in a file.
#[derive(Clone)]
pub struct Extent {
    pub(super) file: Arc<DataFile>,
    pub(super) span: Span,
}

impl Extent {
    pub fn words(&self) -> usize {
        self.span.words
    }

    pub fn read(&self) -> Result<Vec<u64>, Stop> {
        let mut words = vec![0; self.span.words];
        let bytes = bytemuck::cast_slice_mut(&mut words);
        match At(&self.file.file, self.span.offset).read_exact(bytes) {
            Ok(()) if xxh3_64(bytes) == self.span.checksum => Ok(words),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(failed(error)),
            _ => Err(Stop::Damaged(self.file.number)),
        }
    }
}

/// A file with an offset of its own, so that threads can use the file at the same time.
struct At<'f>(&'f File, u64);

impl Read for At<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.0, bytes, self.1)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.0, bytes, self.1)?;
        self.1 += count as u64;
        Ok(count)
    }
}

impl Write for At<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::write_at(self.0, bytes, self.1)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_write(self.0, bytes, self.1)?;
        self.1 += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
