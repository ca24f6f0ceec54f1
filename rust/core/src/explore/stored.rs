//! A distance table as bytes.
//!
//! They are little-endian 64-bit words: the format's version, the number of layers, the end of each
//! layer, the start's number, and all the keys.

use super::layers::Layers;
use super::{DistanceTable, OwnedSpace};
use crate::algorithms::KeyIndex;
use crate::model::{Metric, Puzzle};
use crate::runtime::{Budget, Limits};

/// To be raised whenever a space lays its keys out differently.
const VERSION: u64 = 1;

impl DistanceTable {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Layers { table, ends } = &self.layers;
        let start = self.number(self.owned.puzzle().start()).unwrap_or(usize::MAX);
        let counts = [ends.len()].into_iter().chain(ends.iter().copied()).chain([start]);
        let head = [VERSION].into_iter().chain(counts.map(|count| count as u64));
        head.chain(table.keys().iter().copied()).flat_map(u64::to_le_bytes).collect()
    }

    /// Nothing if the bytes are of another version or puzzle, or if memory runs out.
    pub fn from_bytes(puzzle: &Puzzle, metric: Metric, bytes: &[u8]) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else { return None };
        let mut words = words.iter().copied().map(u64::from_le_bytes);
        words.next().filter(|&version| version == VERSION)?;
        let mut count = || usize::try_from(words.next()?).ok();
        let ends: Vec<usize> = (0..count()?).map(|_| count()).collect::<Option<_>>()?;
        let start = count()?;

        let owned = OwnedSpace::of(puzzle.clone());
        let budget = Budget::new(Limits { memory: Some(usize::MAX), ..Limits::default() }, None);
        let width = owned.space().key_words();
        let (mut index, mut key) = (KeyIndex::new(width, &budget), Vec::new());
        while words.len() >= width {
            key.clear();
            key.extend(words.by_ref().take(width));
            index.insert(&key).ok()?;
        }
        let whole = ends.last().is_none_or(|&end| end == index.len());
        let table = Self { owned, metric, layers: Layers { table: index.into_table(), ends } };
        (whole && table.number(puzzle.start()) == Some(start)).then_some(table)
    }
}
