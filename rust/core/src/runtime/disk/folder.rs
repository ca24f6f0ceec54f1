//! Takes a folder for one search, and leaves in it either nothing or a whole checkpoint.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::{Checkpoint, Files, Loading, Saving, to_bytes};
use super::file::{DataFile, Quota, failed, sync};
use super::header::{self, Header, MARK, Mismatch};
use super::lock::Lock;
use crate::model::{Metric, Puzzle};
use crate::runtime::{Stop, lock};

const PREFIX: &str = "slide-search.";
const CHECKPOINT: &str = "place";
const LEAST_BETWEEN_SAVES: Duration = Duration::from_millis(100);
/// The search runs this many times as long as a save took, before it saves again.
const WORK_PER_SAVE: u32 = 15;

/// Why a folder cannot be used. It is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}: cannot be used for a search's files ({1})")]
    Unusable(PathBuf, io::Error),
    #[error("{0}: another search is using this folder; wait for it, or choose another folder")]
    Busy(PathBuf),
    #[error("{0}: this file is damaged or is not Slide's; move it, or choose another folder")]
    NotOurs(PathBuf),
    #[error("{0}: saved in format {1}, which this version of Slide cannot read; {AFRESH}")]
    Version(PathBuf, u32),
    #[error("{0}: this is the saved search of another puzzle or metric; {AFRESH}")]
    Foreign(PathBuf),
    #[error("{0}: this part of the saved search is damaged or missing; {AFRESH}")]
    Damaged(PathBuf),
}

const AFRESH: &str = "to start afresh, choose another folder or remove the slide-search.* files";

pub struct Folder {
    path: PathBuf,
    header: Header,
    quota: Arc<Quota>,
    next_number: AtomicU64,
    saved: Mutex<Saved>,
    /// The state of the checkpoint that the folder held, until it is resumed.
    found: Mutex<Option<(Vec<u8>, Loading)>>,
    _lock: Lock,
}

/// The files that the current checkpoint needs.
#[derive(Default)]
struct Saved {
    files: Files,
    /// How many bytes of each it needs.
    lengths: Vec<u64>,
    bytes: u64,
    next_due: Option<Instant>,
}

impl Folder {
    /// Also returns the lower bound that a checkpoint in the folder had proved, or 0.
    pub fn open(
        path: &Path,
        limit: Option<u64>,
        puzzle: &Puzzle,
        metric: Metric,
    ) -> Result<(Self, usize), Refusal> {
        let (path, header) = (path.to_owned(), Header::new(puzzle, metric));
        let unusable = |error| Refusal::Unusable(path.clone(), error);
        fs::create_dir_all(&path).map_err(unusable)?;
        let lock = Lock::take(&path)?;
        let (checkpoint, bytes) = read_checkpoint(&name(&path, CHECKPOINT), &header)?.unzip();
        let lengths = checkpoint.as_ref().map_or(&[][..], |it| &it.files);
        let opened =
            lengths.iter().map(|&(number, len)| reopen(&name(&path, number), len, &header));
        let opened: Vec<(File, u64)> = opened.collect::<Result<_, _>>()?;
        remove_leftovers(&path, lengths)?;

        let bytes = bytes.unwrap_or(0);
        let used = bytes + opened.iter().map(|&(_, len)| len).sum::<u64>();
        let limit = match limit {
            Some(limit) => limit,
            None => fs4::available_space(&path).map_err(unusable)? / 2 + used / 2,
        };
        let quota = Arc::new(Quota { limit, used: used.into() });
        let data_file = |(&(number, _), (file, len)): (&(u64, u64), (File, u64))| {
            let (path, quota) = (name(&path, number), Arc::clone(&quota));
            let file = DataFile { number, path, file, len: len.into(), quota, keep: false.into() };
            (number, Arc::new(file))
        };
        let files: Files = lengths.iter().zip(opened).map(data_file).collect();
        let next_number = files.keys().last().map_or(0, |last| last + 1).into();
        let lengths = lengths.iter().map(|&(_, len)| len).collect();
        let lower_bound = checkpoint.as_ref().map_or(0, |it| it.lower_bound);
        let found = Mutex::new(checkpoint.map(|it| (it.state, Loading(files.clone()))));
        let saved = Mutex::new(Saved { files, lengths, bytes, next_due: None });
        Ok((Self { path, header, quota, next_number, saved, found, _lock: lock }, lower_bound))
    }

    /// The state that was saved in the folder, if there is one. It is given out once.
    pub fn resume<State: DeserializeOwned>(&self) -> Result<Option<(State, Loading)>, Stop> {
        let Some((state, loading)) = lock(&self.found).take() else { return Ok(None) };
        let state = postcard::from_bytes(&state);
        Ok(Some((state.map_err(|_| Stop::DiskFault(io::ErrorKind::InvalidData))?, loading)))
    }

    pub fn new_file(&self) -> Result<Arc<DataFile>, Stop> {
        let number = self.next_number.fetch_add(1, Relaxed);
        let (path, quota) = (name(&self.path, number), Arc::clone(&self.quota));
        let file = File::create_new(&path).map_err(failed)?;
        let file = DataFile { number, path, file, len: 0.into(), quota, keep: false.into() };
        file.append_bytes(&self.header.0)?;
        Ok(Arc::new(file))
    }

    pub fn is_save_due(&self) -> bool {
        lock(&self.saved).next_due.is_none_or(|due| Instant::now() >= due)
    }

    /// Replaces the checkpoint. Whenever the process or the machine stops, one of the two is whole.
    pub fn save<State: Serialize>(
        &self,
        lower_bound: usize,
        describe: impl FnOnce(&mut Saving) -> Result<State, Stop>,
    ) -> Result<(), Stop> {
        let (began, mut saving) = (Instant::now(), Saving::default());
        let state = to_bytes(&describe(&mut saving)?);
        let lengths: Vec<u64> = saving.0.values().map(|file| file.len.load(Relaxed)).collect();
        let files = saving.0.keys().copied().zip(lengths.iter().copied()).collect();
        let draft = self.new_file()?;
        draft.append_bytes(&Checkpoint { files, lower_bound, state }.encode(&self.header))?;
        for file in saving.0.values().chain([&draft]) {
            sync(&file.file).map_err(failed)?;
        }
        fs::rename(&draft.path, name(&self.path, CHECKPOINT)).map_err(failed)?;
        draft.keep.store(true, Relaxed);
        // The rename must reach the disk before the old checkpoint's files are removed. Windows
        // cannot open a folder.
        _ = File::open(&self.path).and_then(|folder| sync(&folder));
        let pause = LEAST_BETWEEN_SAVES.max(began.elapsed() * WORK_PER_SAVE);
        let (bytes, next_due) = (draft.len.load(Relaxed), Some(Instant::now() + pause));
        let new = Saved { files: saving.0, lengths, bytes, next_due };
        let old = std::mem::replace(&mut *lock(&self.saved), new);
        self.quota.used.fetch_sub(old.bytes, Relaxed);
        Ok(())
    }

    /// Whether the same search would go on from a checkpoint.
    pub fn has_checkpoint(&self) -> bool {
        lock(&self.saved).bytes > 0
    }

    /// Removes the checkpoint, and so frees its files.
    pub fn forget(&self) {
        let mut saved = lock(&self.saved);
        if saved.bytes > 0 && fs::remove_file(name(&self.path, CHECKPOINT)).is_ok() {
            self.quota.used.fetch_sub(std::mem::take(&mut *saved).bytes, Relaxed);
        }
    }

    pub fn damaged(&self, number: u64) -> Refusal {
        Refusal::Damaged(name(&self.path, number))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let saved = lock(&self.saved);
        for (file, &len) in saved.files.values().zip(&saved.lengths) {
            file.keep.store(true, Relaxed);
            if file.len.load(Relaxed) > len {
                _ = file.file.set_len(len);
            }
        }
    }
}

pub(super) fn name(folder: &Path, suffix: impl std::fmt::Display) -> PathBuf {
    folder.join(format!("{PREFIX}{suffix}"))
}

/// The first bytes of a file, up to the length of a header.
fn beginning(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(header::LEN as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// The checkpoint, and the size of its file.
fn read_checkpoint(path: &Path, header: &Header) -> Result<Option<(Checkpoint, u64)>, Refusal> {
    let unusable = |error| Refusal::Unusable(path.into(), error);
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(facts) if !facts.is_file() => return Err(Refusal::NotOurs(path.into())),
        _ => {}
    }
    let mut file = File::open(path).map_err(unusable)?;
    let mut bytes = beginning(&file).map_err(unusable)?;
    header.check(&bytes).map_err(|mismatch| match mismatch {
        Mismatch::Mark => Refusal::NotOurs(path.into()),
        Mismatch::Version(version) => Refusal::Version(path.into(), version),
        Mismatch::Identity => Refusal::Foreign(path.into()),
    })?;
    file.read_to_end(&mut bytes).map_err(unusable)?;
    let checkpoint = Checkpoint::decode(&bytes).ok_or_else(|| Refusal::Damaged(path.into()))?;
    Ok(Some((checkpoint, bytes.len() as u64)))
}

/// Opens a file of the checkpoint, and says how long it is. A killed search may have added to it.
fn reopen(path: &Path, least: u64, header: &Header) -> Result<(File, u64), Refusal> {
    let open = || -> io::Result<_> {
        let file = File::options().read(true).write(true).open(path)?;
        let len = file.metadata()?.len();
        Ok((len >= least && header.check(&beginning(&file)?).is_ok()).then_some((file, len)))
    };
    match open() {
        Ok(Some(file)) => Ok(file),
        Err(e) if e.kind() != io::ErrorKind::NotFound => Err(Refusal::Unusable(path.into(), e)),
        _ => Err(Refusal::Damaged(path.into())),
    }
}

/// Removes the files that a killed search had made since its last save.
fn remove_leftovers(folder: &Path, needed: &[(u64, u64)]) -> Result<(), Refusal> {
    let unusable = |error| Refusal::Unusable(folder.into(), error);
    for entry in fs::read_dir(folder).map_err(unusable)? {
        let entry = entry.map_err(unusable)?;
        let number = |name: &str| name.strip_prefix(PREFIX)?.parse::<u64>().ok();
        let Some(number) = entry.file_name().to_str().and_then(number) else { continue };
        let path = entry.path();
        if path != name(folder, number) || needed.iter().any(|file| file.0 == number) {
            continue;
        }
        // A kill may have come before the mark was written.
        let is_marked = |bytes: Vec<u8>| bytes.is_empty() || bytes.starts_with(MARK);
        let is_ours = entry.file_type().is_ok_and(|kind| kind.is_file())
            && File::open(&path).and_then(|file| beginning(&file)).is_ok_and(is_marked);
        if !is_ours {
            return Err(Refusal::NotOurs(path));
        }
        fs::remove_file(&path).map_err(unusable)?;
    }
    Ok(())
}
