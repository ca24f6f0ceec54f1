//! Finished layers, sorted by hash and cut down to about 18 bits a position.
//!
//! They are only needed to walk back from the goal, and for that a filter is enough: it never
//! denies a position that the layer held, and one in 4,000 that it wrongly admits is a dead end,
//! since no path from there reaches the start in time. No proof rests on it.

use std::sync::{Arc, Mutex};

use super::pile::{BLOCK_WORDS, Block, Pile, Pool};
use crate::algorithms::{Width, hash, part_of};
use crate::runtime::{Budget, DataFile, Extent, Stop, lock};

const KEYS_PER_BUCKET: usize = 16;

/// One part of a layer: first where each bucket begins, two to a word, then the fingerprints, four
/// to a word.
#[derive(Clone)]
pub struct Digest {
    pub buckets: usize,
    pub home: Home,
}

#[derive(Clone)]
pub enum Home {
    Log { start: usize, words: usize },
    Disk(Extent),
}

fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[derive(Default)]
pub struct Archive {
    log: Mutex<Vec<Block>>,
    /// For each depth, a digest of each part.
    pub layers: Vec<Vec<Digest>>,
}

impl Archive {
    /// Stores one part of a layer, in the file if one is given.
    pub fn digest(
        &self,
        part: &Pile,
        width: impl Width,
        pool: &Pool,
        file: Option<&Arc<DataFile>>,
    ) -> Result<Digest, Stop> {
        let count = part.words() / width.words();
        let buckets = count / KEYS_PER_BUCKET + 1;
        let mut starts = vec![0u32; (buckets + 1).next_multiple_of(2)];
        let mut prints = vec![0u16; count.next_multiple_of(4)];
        part.visit(pool, |keys| {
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
        part.visit(pool, |keys| {
            for hash in keys.chunks_exact(width.words()).map(hash) {
                let start = &mut starts[bucket_of(hash, buckets)];
                *start -= 1;
                prints[*start as usize] = hash as u16;
            }
            Ok(())
        })?;
        let starts = starts.as_chunks().0.iter().map(|&[a, b]| u64::from(a) | u64::from(b) << 32);
        let prints = prints.as_chunks::<4>().0.iter();
        let prints =
            prints.map(|four| four.iter().rfold(0, |word, &it| word << 16 | u64::from(it)));
        let words: Vec<u64> = starts.chain(prints).collect();
        let home = match file {
            Some(file) => Home::Disk(file.append(&words)?),
            None => Home::Log { start: self.append(&words, pool)?, words: words.len() },
        };
        Ok(Digest { buckets, home })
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

    /// Moves the digests that are in memory to a file.
    pub fn spill(
        &mut self,
        file: &Arc<DataFile>,
        pool: &Pool,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut log = lock(&self.log);
        for digest in self.layers.iter_mut().flatten() {
            if let Home::Log { start, words } = digest.home {
                let words: Vec<u64> = (start..start + words).map(|at| word(&log, at)).collect();
                digest.home = Home::Disk(file.append(&words)?);
                budget.check()?;
            }
        }
        pool.give_back(&mut log);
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
        let (log, parts) = (lock(&self.log), &self.layers[depth]);
        let (mut read, mut claim) = (Vec::<Vec<u64>>::new(), budget.claim());
        move |key| {
            let hash = hash(key);
            let part = part_of(hash, parts.len());
            let Digest { buckets, home } = &parts[part];
            Ok(match home {
                Home::Log { start, .. } => holds(hash, *buckets, |at| word(&log, start + at)),
                Home::Disk(extent) => {
                    if read.get(part).is_none_or(Vec::is_empty) {
                        if budget.memory_left() < 2 * claim.bytes() {
                            read.clear();
                            claim.set(0)?;
                        }
                        claim.add(extent.words() * 8)?;
                        read.resize(parts.len(), Vec::new());
                        read[part] = extent.read()?;
                    }
                    holds(hash, *buckets, |at| read[part][at])
                }
            })
        }
    }
}

fn word(log: &[Block], at: usize) -> u64 {
    log[at / BLOCK_WORDS][at % BLOCK_WORDS]
}

/// Whether the digest made of these words has the hash's fingerprint in its bucket.
fn holds(hash: u64, buckets: usize, word: impl Fn(usize) -> u64) -> bool {
    let bound = |bucket: usize| (word(bucket / 2) >> (bucket % 2 * 32)) as u32 as usize;
    let (bucket, prints) = (bucket_of(hash, buckets), (buckets + 1).div_ceil(2));
    let words = bound(bucket) / 4..bound(bucket + 1).div_ceil(4);
    words.fold(false, |found, at| found | has_print(word(prints + at), hash as u16))
}

/// Whether one of the word's four fingerprints is this one.
fn has_print(word: u64, print: u16) -> bool {
    const EACH: u64 = 0x0001_0001_0001_0001;
    let differences = word ^ (EACH * u64::from(print));
    differences.wrapping_sub(EACH) & !differences & (EACH << 15) != 0
}
