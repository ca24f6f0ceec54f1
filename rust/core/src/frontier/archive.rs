//! Finished layers, cut down to 16 to 18 bits a position.
//!
//! They are only needed to reconstruct the path, and for that a filter is enough. It has no false
//! negatives. A false positive is a dead end, since no path from there reaches the start in time. No
//! proof rests on it.

use std::sync::{Arc, Mutex};

use super::{BLOCK_WORDS, Block, Context, FilterForm, KeyList, Pool};
use crate::algorithms::{Width, hash, shard_of};
use crate::runtime::{Budget, Claim, DataFile, Extent, Stop, lock};

/// One shard of a layer.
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

pub struct Archive {
    form: FilterForm,
    log: Mutex<Vec<Block>>,
    /// For each depth, a filter of each shard.
    pub layers: Vec<Vec<Filter>>,
}

impl Archive {
    pub fn new(form: FilterForm) -> Self {
        Self { form, log: Mutex::default(), layers: Vec::new() }
    }

    /// Stores one shard of a layer, in the file if one is given.
    pub fn store(
        &self,
        shard: &KeyList,
        width: impl Width,
        pool: &Pool,
        file: Option<&Arc<DataFile>>,
    ) -> Result<Filter, Stop> {
        let (buckets, words) = self.form.build(shard, width, pool)?;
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

    /// A test for the layer at one depth: true for every key in it, and for few others.
    pub fn filter<'a>(
        &'a self,
        depth: usize,
        budget: &'a Budget,
    ) -> impl FnMut(&[u64]) -> Result<bool, Stop> + 'a {
        let (log, shards) = (lock(&self.log), &self.layers[depth]);
        let (mut read, mut claim) = (Vec::<Vec<u64>>::new(), budget.claim());
        #[inline(always)]
        move |key| {
            let hash = hash(key);
            let shard = shard_of(hash, shards.len());
            let Filter { buckets, storage } = &shards[shard];
            Ok(match storage {
                Storage::Memory { start, .. } => {
                    self.form.holds(hash, *buckets, |at| word(&log, start + at))
                }
                Storage::Disk(extent) => {
                    read_once(extent, shard, &mut read, &mut claim, budget)?;
                    self.form.holds(hash, *buckets, |at| read[shard][at])
                }
            })
        }
    }
}

/// Brings one shard's filter into memory. The others stay, unless memory is short.
fn read_once(
    extent: &Extent,
    shard: usize,
    read: &mut Vec<Vec<u64>>,
    claim: &mut Claim,
    budget: &Budget,
) -> Result<(), Stop> {
    if read.get(shard).is_none_or(Vec::is_empty) {
        if budget.memory_left() < 2 * claim.bytes() {
            read.clear();
            claim.set(0)?;
        }
        claim.add(extent.words() * 8)?;
        read.resize(read.len().max(shard + 1), Vec::new());
        read[shard] = extent.read()?;
    }
    Ok(())
}

#[inline(always)]
fn word(log: &[Block], at: usize) -> u64 {
    log[at / BLOCK_WORDS][at % BLOCK_WORDS]
}
