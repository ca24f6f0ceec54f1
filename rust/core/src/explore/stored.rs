//! A distance table as bytes.
//!
//! They are little-endian 64-bit words: the format's version, the number of layers, the end of each
//! layer, the start's number, and all the keys.

use super::layers::Layers;
use super::{DistanceTable, OwnedSpace};
use crate::algorithms::KeyIndex;
use crate::model::{Metric, Puzzle};
use crate::runtime::{Budget, Stop};

/// To be raised whenever a space lays its keys out differently.
const VERSION: u64 = 1;
const CHUNK_WORDS: usize = 1 << 16;

impl DistanceTable {
    /// The size of its bytes.
    pub fn stored_size(&self) -> usize {
        (3 + self.layers.ends.len() + self.layers.table.keys().len()) * size_of::<u64>()
    }

    /// Its bytes, a part at a time.
    pub fn to_bytes(&self) -> impl Iterator<Item = Vec<u8>> {
        let Layers { table, ends } = &self.layers;
        let start = self.number(self.owned.puzzle().start()).unwrap_or(usize::MAX);
        let counts = [ends.len()].into_iter().chain(ends.iter().copied()).chain([start]);
        let head = [VERSION].into_iter().chain(counts.map(|count| count as u64));
        let bytes = |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let head = head.flat_map(u64::to_le_bytes).collect();
        [head].into_iter().chain(table.keys().chunks(CHUNK_WORDS).map(bytes))
    }

    /// Nothing if the bytes are damaged, or of another version or puzzle.
    pub fn from_bytes(
        puzzle: &Puzzle,
        metric: Metric,
        bytes: &[u8],
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (words, []) = bytes.as_chunks() else { return Ok(None) };
        let mut words = words.iter().copied().map(u64::from_le_bytes);
        let Some((ends, start)) = head(&mut words) else { return Ok(None) };

        let owned = OwnedSpace::of(puzzle.clone());
        let (width, chunk) = (owned.space().key_words(), owned.chunk());
        let (mut index, mut key) = (KeyIndex::new(width, budget), Vec::new());
        for number in 0..words.len() / width {
            key.clear();
            key.extend(words.by_ref().take(width));
            index.insert(&key)?;
            if number.is_multiple_of(chunk) {
                budget.check()?;
            }
        }
        let whole = ends.is_sorted() && ends.last().is_none_or(|&end| end == index.len());
        let table = Self { owned, metric, layers: Layers { table: index.into_table(), ends } };
        Ok((whole && table.number(puzzle.start()) == Some(start)).then_some(table))
    }
}

/// The end of each layer, and the start's number.
fn head(words: &mut impl ExactSizeIterator<Item = u64>) -> Option<(Vec<usize>, usize)> {
    words.next().filter(|&version| version == VERSION)?;
    let left = words.len();
    let mut count = || usize::try_from(words.next()?).ok();
    let layers = count().filter(|&layers| layers < left)?;
    Some(((0..layers).map(|_| count()).collect::<Option<_>>()?, count()?))
}
