//! What every file begins with: a mark, the version of the format, and whose search it is.

use xxhash_rust::xxh3::xxh3_128;

use super::checkpoint::to_bytes;
use crate::model::{Metric, Puzzle};

pub const MARK: &[u8; 12] = b"slide-search";
/// Packed keys, their hash, the archive's fingerprints and every `Serialize` type are part of the format.
const VERSION: u32 = 1;
pub const LEN: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Header(pub [u8; LEN]);

/// How another header differs from ours.
pub enum Mismatch {
    Mark,
    Version(u32),
    Identity,
}

impl Header {
    pub fn new(puzzle: &Puzzle, metric: Metric) -> Self {
        let mut bytes = [0; LEN];
        bytes[..12].copy_from_slice(MARK);
        bytes[12..16].copy_from_slice(&VERSION.to_le_bytes());
        bytes[16..].copy_from_slice(&identity(puzzle, metric).to_le_bytes());
        Self(bytes)
    }

    /// Compares the beginning of a file with this header.
    pub fn check(&self, file: &[u8]) -> Result<(), Mismatch> {
        let header = file.first_chunk::<LEN>().filter(|it| it.starts_with(MARK));
        let header = header.ok_or(Mismatch::Mark)?;
        match u32::from_le_bytes(header.as_chunks().0[3]) {
            VERSION if *header == self.0 => Ok(()),
            VERSION => Err(Mismatch::Identity),
            version => Err(Mismatch::Version(version)),
        }
    }
}

/// A hash of all that the layers depend on. Words are stored in the machine's own byte order, so
/// that is part of it.
fn identity(puzzle: &Puzzle, metric: Metric) -> u128 {
    let facts = (cfg!(target_endian = "little"), metric.name(), puzzle.identity());
    xxh3_128(&to_bytes(&facts))
}
