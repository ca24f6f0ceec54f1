//! Keys: positions as runs of machine words. All keys of one search are equally long, and none is
//! all zeros, so slices of them need no framing and tables need no flags.

use std::hint::black_box;
use std::ops::Deref;

use hashbrown::HashTable;

use crate::runtime::{Budget, Claim, Stop};

/// A table of fewer words than this stays in the cache by itself.
const WORDS_IN_CACHE: usize = 1 << 17;
const WARMED_TOGETHER: usize = 128;
const SEED: u64 = 0x243f_6a88_85a3_08d3;

/// The length of a key. Code that is generic over this is compiled apart for the short ones.
pub trait Width: Copy + Send + Sync {
    fn words(self) -> usize;

    /// The key of this index.
    #[inline(always)]
    fn nth_mut(self, keys: &mut [u64], index: usize) -> &mut [u64] {
        &mut keys[index * self.words()..][..self.words()]
    }

    /// The bits of the first word that mark used operators, and are no part of the position.
    #[inline(always)]
    fn marks(self) -> u64 {
        0
    }

    /// The `hash` of the key without its marks.
    #[inline(always)]
    fn hash(self, key: &[u64]) -> u64 {
        mix(SEED ^ key[0] & self.marks(), key)
    }

    /// Moves the keys that pass a test to the front, without a branch. The test gets each with its index.
    #[inline(always)]
    fn retain(self, keys: &mut [u64], test: impl Fn(usize, &[u64]) -> bool) -> &[u64] {
        let (words, mut kept) = (self.words(), 0);
        for at in 0..keys.len() / words {
            let passes = test(at, &keys[at * words..][..words]);
            keys.copy_within(at * words..(at + 1) * words, kept);
            kept += words * usize::from(passes);
        }
        &keys[..kept]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Fixed<const WORDS: usize> {
    pub marks: u64,
}

impl<const WORDS: usize> Width for Fixed<WORDS> {
    #[inline(always)]
    fn words(self) -> usize {
        WORDS
    }

    #[inline(always)]
    fn nth_mut(self, keys: &mut [u64], index: usize) -> &mut [u64] {
        &mut keys.as_chunks_mut::<WORDS>().0[index]
    }

    #[inline(always)]
    fn marks(self) -> u64 {
        self.marks
    }
}

impl Width for usize {
    #[inline(always)]
    fn words(self) -> usize {
        self
    }
}

/// Mixes a key. The top bits choose a slot, the middle ones a shard, the lowest a fingerprint.
#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    mix(SEED, key)
}

#[inline(always)]
fn mix(seed: u64, key: &[u64]) -> u64 {
    key.iter().fold(seed, |mixed, word| {
        let product = u128::from(mixed ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// Which of `shards` shards, a power of two, a hash belongs to.
#[inline(always)]
pub fn shard_of(hash: u64, shards: usize) -> usize {
    (hash >> 16) as usize & (shards - 1)
}

/// A table of these entries, with room for as many again. To hash one takes about `words` words.
///
/// A table that grew by itself would be deaf to the budget, for seconds if it is large.
pub fn doubled<T>(
    entries: impl ExactSizeIterator<Item = T>,
    words: usize,
    hash: impl Fn(&T) -> u64,
    budget: &Budget,
) -> Result<HashTable<T>, Stop> {
    let (mut table, mut unchecked) = (HashTable::new(), 0);
    table.try_reserve((2 * entries.len()).max(28), &hash).map_err(|_| Stop::OutOfMemory)?;
    for entry in entries {
        table.insert_unique(hash(&entry), entry, &hash);
        unchecked += words;
        if unchecked > 1 << 16 {
            unchecked = 0;
            budget.check()?;
        }
    }
    Ok(table)
}

/// Keys, numbered in the order of their first arrival.
#[derive(Default)]
pub struct KeyTable {
    words: usize,
    keys: Vec<u64>,
    numbers: HashTable<u32>,
}

impl KeyTable {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    pub fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let found = match *key {
            // Most keys are one word, and need no loop.
            [word] => self.numbers.find(hash(&[word]), |&it| self.keys[it as usize] == word),
            _ => self.numbers.find(hash(key), |&it| self.key(it as usize).iter().eq(key)),
        };
        found.map(|&number| number as usize)
    }

    /// Reads what `find` will read for these keys, so that it is in the cache by then.
    ///
    /// One search waits for three misses in turn. With a loop for each, those of many keys overlap.
    pub fn warm(&self, keys: &[u64]) {
        if self.keys.len() < WORDS_IN_CACHE {
            return;
        }
        let (numbers, mut hashes) = (&self.numbers, [0; WARMED_TOGETHER]);
        for keys in keys.chunks(WARMED_TOGETHER * self.words) {
            let hashes = &mut hashes[..keys.len() / self.words];
            hashes.iter_mut().zip(keys.chunks(self.words)).for_each(|(it, key)| *it = hash(key));
            let home = |&hash: &u64| hash as usize & (numbers.num_buckets() - 1);
            black_box(hashes.iter().filter_map(|it| numbers.get_bucket(home(it))).count());
            let mut found = [0; WARMED_TOGETHER];
            for (number, &hash) in found.iter_mut().zip(&*hashes) {
                *number = numbers.iter_hash(hash).next().map_or(0, |&it| it as usize);
            }
            let found = found[..hashes.len()].iter();
            black_box(found.fold(0, |all, &number| all ^ self.keys[number * self.words]));
        }
    }
}

/// A table that grows within the memory limit.
pub struct KeyIndex<'b> {
    table: KeyTable,
    claim: Claim<'b>,
    budget: &'b Budget,
}

impl Deref for KeyIndex<'_> {
    type Target = KeyTable;

    fn deref(&self) -> &KeyTable {
        &self.table
    }
}

impl<'b> KeyIndex<'b> {
    pub fn new(words: usize, budget: &'b Budget) -> Self {
        let table = KeyTable { words, keys: Vec::new(), numbers: HashTable::new() };
        Self { table, claim: budget.claim(), budget }
    }

    pub fn into_table(self) -> KeyTable {
        self.table
    }

    /// The key's number, which is the old `len()` if the key is new.
    #[inline]
    pub fn insert(&mut self, key: &[u64]) -> Result<usize, Stop> {
        self.find(key).map_or_else(|| self.add(key), Ok)
    }

    fn add(&mut self, key: &[u64]) -> Result<usize, Stop> {
        let Self { table: KeyTable { words, keys, numbers }, claim, budget } = self;
        let number = u32::try_from(numbers.len()).map_err(|_| Stop::OutOfMemory)?;
        claim.reserve(keys, key.len())?;
        let rehash = |&number: &u32| hash(&keys[number as usize * *words..][..*words]);
        if numbers.len() == numbers.capacity() {
            // Doubling adds the table's size, and as much again for a moment.
            claim.add(numbers.allocation_size() * 3 / 2 + 256)?;
            *numbers = doubled(0..number, *words, rehash, budget)?;
        }
        numbers.insert_unique(hash(key), number, rehash);
        keys.extend_from_slice(key);
        Ok(number as usize)
    }

    pub fn clear(&mut self) {
        self.table.keys.clear();
        self.table.numbers.clear();
    }
}
