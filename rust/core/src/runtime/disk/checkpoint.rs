//! A checkpoint: an engine's state, and the files that the state points into.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::file::{DataFile, Extent};
use super::header::{self, Header};
use crate::runtime::{Budget, Stop};

/// An extent as it is saved.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Span {
    pub(super) file: u64,
    pub(super) offset: u64,
    pub(super) words: usize,
    pub(super) checksum: u64,
}

pub type Files = BTreeMap<u64, Arc<DataFile>>;

/// Records which files a checkpoint needs.
#[derive(Default)]
pub struct Saving(pub(super) Files);

impl Saving {
    pub fn span(&mut self, extent: &Extent) -> Span {
        self.0.entry(extent.span.file).or_insert_with(|| Arc::clone(&extent.file));
        extent.span
    }
}

/// Turns the spans of a checkpoint back into extents.
pub struct Loading(pub(super) Files);

impl Loading {
    /// Reads the extent too, so that damage shows now and not at the end of the search.
    pub fn extent(&self, span: Span, budget: &Budget) -> Result<Extent, Stop> {
        budget.check()?;
        let file = self.0.get(&span.file).ok_or(Stop::Damaged(span.file))?;
        let extent = Extent { file: Arc::clone(file), span };
        extent.read().map(|_| extent)
    }
}

pub struct Checkpoint {
    /// The number and the length of each file.
    pub files: Vec<(u64, u64)>,
    /// No solution is shorter.
    pub lower_bound: usize,
    /// The engine's own state, as postcard writes it.
    pub state: Vec<u8>,
}

impl Checkpoint {
    /// What follows the header.
    pub fn encode(&self, header: &Header) -> Vec<u8> {
        let mut bytes =
            [&header.0[..], &to_bytes(&(&self.files, self.lower_bound)), &self.state].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes.split_off(header::LEN)
    }

    /// Reads a whole file, if it is undamaged.
    pub fn decode(file: &[u8]) -> Option<Self> {
        let (content, checksum) = file.split_last_chunk()?;
        let is_whole = xxh3_64(content).to_le_bytes() == *checksum;
        let body = content.get(header::LEN..).filter(|_| is_whole)?;
        let ((files, lower_bound), state) = postcard::take_from_bytes(body).ok()?;
        Some(Self { files, lower_bound, state: state.to_vec() })
    }
}

pub fn to_bytes(data: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(data).expect("plain data can be written")
}
