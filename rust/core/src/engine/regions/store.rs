//! The positions that a search has seen, numbered in order. Whole keys are compared.

use hashbrown::HashTable;

use super::{Key, hash};
use crate::algorithms::doubled;
use crate::runtime::{Budget, Claim, Stop};

pub struct KeyStore<'b> {
    words: Vec<u32>,
    /// Where each key starts in `words`, and where the last one ends.
    starts: Vec<usize>,
    /// Hashes and numbers.
    table: HashTable<(u32, u32)>,
    claim: Claim<'b>,
    budget: &'b Budget,
}

/// The most bytes for one entry of the table, as it is while it grows.
const ENTRY_BYTES: usize = 32;

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'b> KeyStore<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self {
            words: Vec::new(),
            starts: vec![0],
            table: HashTable::new(),
            claim: budget.claim(),
            budget,
        }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn key(&self, id: usize) -> Key<'_> {
        Key(&self.words[self.starts[id]..self.starts[id + 1]])
    }

    /// The key's number, and whether it is new.
    pub fn insert(&mut self, key: Key) -> Result<(usize, bool), Stop> {
        let hash = hash(key.0);
        let is_same = |&(other, id): &(u32, u32)| other == hash && self.key(id as usize) == key;
        if let Some(&(_, id)) = self.table.find(spread(hash), is_same) {
            return Ok((id as usize, false));
        }
        let id = self.len();
        if id.is_multiple_of(256) {
            self.claim.add(256 * ENTRY_BYTES)?;
        }
        self.claim.reserve(&mut self.words, key.0.len())?;
        self.words.extend(key.0);
        self.claim.push(&mut self.starts, self.words.len())?;
        let rehash = |&(hash, _): &(u32, u32)| spread(hash);
        if self.table.len() == self.table.capacity() {
            self.table = doubled(self.table.iter().copied(), 1, rehash, self.budget)?;
        }
        let number = u32::try_from(id).map_err(|_| Stop::OutOfMemory)?;
        self.table.insert_unique(spread(hash), (hash, number), rehash);
        Ok((id, true))
    }
}
