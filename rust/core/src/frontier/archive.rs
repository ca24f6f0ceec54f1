//! Finished layers, sorted by hash and cut down to about 18 bits a position.
//!
//! They are only needed to reconstruct the path, and for that a filter of fingerprints is enough.
//! It has no false negatives. One other position in 4,000 is a false positive, which is a dead end,
//! since no path from there reaches the start in time. No proof rests on it.

use std::sync::{Arc, Mutex};

use super::{BLOCK_WORDS, Block, Context, KeyList, Pool};
use crate::algorithms::{Width, hash, shard_of};
use crate::runtime::{Budget, DataFile, Extent, Stop, lock};

const KEYS_PER_BUCKET: usize = 16;

/// The fingerprints of one shard of a layer: first where each bucket begins, two to a word, then
/// the fingerprints, four to a word.
#[derive(Clone)]
pub struct Filter {
    pub buckets: usize,
    pub storage: Storage,
}

#[derive(Clone)]
pub enum Storage {
    Memory { start: usize, words: usize },
    Disk(Extent),
}

fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[derive(Default)]
pub struct Archive {
    log: Mutex<Vec<Block>>,
    /// For each depth, a filter of each shard.
    pub layers: Vec<Vec<Filter>>,
}

impl Archive {
    /// Stores one shard of a layer, in the file if one is given.
    pub fn store(
        &self,
        shard: &KeyList,
        width: impl Width,
        pool: &Pool,
        file: Option<&Arc<DataFile>>,
    ) -> Result<Filter, Stop> {
        let count = shard.words() / width.words();
        let buckets = count / KEYS_PER_BUCKET + 1;
        let mut starts = vec![0u32; (buckets + 1).next_multiple_of(2)];
        let mut fingerprints = vec![0u16; count.next_multiple_of(4)];
        shard.visit(pool, |keys| {
            for hash in keys.chunks_exact(width.words()).map(hash) {
                starts[bucket_of(hash, buckets)] += 1;
            }
            Ok(())
        })?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        shard.visit(pool, |keys| {
            for hash in keys.chunks_exact(width.words()).map(hash) {
                let start = &mut starts[bucket_of(hash, buckets)];
                *start -= 1;
                fingerprints[*start as usize] = hash as u16;
            }
            Ok(())
        })?;
        let starts = starts.as_chunks().0.iter().map(|&[a, b]| u64::from(a) | u64::from(b) << 32);
        let fingerprints = fingerprints.as_chunks::<4>().0.iter();
        let fingerprints =
            fingerprints.map(|four| four.iter().rfold(0, |word, &it| word << 16 | u64::from(it)));
        let words: Vec<u64> = starts.chain(fingerprints).collect();
        let storage = match file {
            Some(file) => Storage::Disk(file.append(&words)?),
            None => Storage::Memory { start: self.append(&words, pool)?, words: words.len() },
        };
        Ok(Filter { buckets, storage })
    }

    fn append(&self, mut words: &[u64], pool: &Pool) -> Result<usize, Stop> {
        let mut log = lock(&self.log);
        let start = log.last().map_or(0, |last| (log.len() - 1) * BLOCK_WORDS + last.len());
        while !words.is_empty() {
            match log.last_mut().filter(|last| last.len() < BLOCK_WORDS) {
                Some(last) => {
                    let (now, later) = words.split_at(words.len().min(BLOCK_WORDS - last.len()));
                    last.extend_from_slice(now);
                    words = later;
                }
                None => log.push(pool.take()?),
            }
        }
        Ok(start)
    }

    /// Moves the filters that are in memory to a file.
    pub fn spill(&mut self, file: &Arc<DataFile>, context: Context) -> Result<(), Stop> {
        let mut log = lock(&self.log);
        for filter in self.layers.iter_mut().flatten() {
            if let Storage::Memory { start, words } = filter.storage {
                let words: Vec<u64> = (start..start + words).map(|at| word(&log, at)).collect();
                filter.storage = Storage::Disk(file.append(&words)?);
                context.budget.check()?;
            }
        }
        context.pool.give_back(&mut log);
        Ok(())
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.layers.clear();
        pool.give_back(&mut lock(&self.log));
    }

    /// A test for the layer at one depth: true for every key in it, and for hardly any other.
    pub fn filter<'a>(
        &'a self,
        depth: usize,
        budget: &'a Budget,
    ) -> impl FnMut(&[u64]) -> Result<bool, Stop> + 'a {
        let (log, shards) = (lock(&self.log), &self.layers[depth]);
        let (mut read, mut claim) = (Vec::<Vec<u64>>::new(), budget.claim());
        move |key| {
            let hash = hash(key);
            let shard = shard_of(hash, shards.len());
            let Filter { buckets, storage } = &shards[shard];
            Ok(match storage {
                Storage::Memory { start, .. } => holds(hash, *buckets, |at| word(&log, start + at)),
                Storage::Disk(extent) => {
                    if read.get(shard).is_none_or(Vec::is_empty) {
                        if budget.memory_left() < 2 * claim.bytes() {
                            read.clear();
                            claim.set(0)?;
                        }
                        claim.add(extent.words() * 8)?;
                        read.resize(shards.len(), Vec::new());
                        read[shard] = extent.read()?;
                    }
                    holds(hash, *buckets, |at| read[shard][at])
                }
            })
        }
    }
}

fn word(log: &[Block], at: usize) -> u64 {
    log[at / BLOCK_WORDS][at % BLOCK_WORDS]
}

/// Whether the filter made of these words has the hash's fingerprint in its bucket.
fn holds(hash: u64, buckets: usize, word: impl Fn(usize) -> u64) -> bool {
    let bound = |bucket: usize| (word(bucket / 2) >> (bucket % 2 * 32)) as u32 as usize;
    let (bucket, fingerprints) = (bucket_of(hash, buckets), (buckets + 1).div_ceil(2));
    let words = bound(bucket) / 4..bound(bucket + 1).div_ceil(4);
    words.fold(false, |found, at| found | has_fingerprint(word(fingerprints + at), hash as u16))
}

/// Whether one of the word's four fingerprints is this one.
fn has_fingerprint(word: u64, fingerprint: u16) -> bool {
    const EACH: u64 = 0x0001_0001_0001_0001;
    let differences = word ^ (EACH * u64::from(fingerprint));
    differences.wrapping_sub(EACH) & !differences & (EACH << 15) != 0
}
