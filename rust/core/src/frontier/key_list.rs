//! Lists of keys, made of equal blocks that are reused and never moved. So the memory that is
//! counted is the memory that is used: no list doubles, and the heap cannot fragment. Any of a
//! list's blocks may be on disk instead.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::runtime::{Budget, Claim, DataFile, Extent, Stop, lock};

/// A block holds at least this many words.
pub const BLOCK_WORDS: usize = 512;
/// What the allocator and the lists of blocks add to each.
const BLOCK_OVERHEAD: usize = 96;
/// About how many words are written or read at once.
pub const EXTENT_WORDS: usize = 16 * BLOCK_WORDS;

pub type Block = Vec<u64>;

pub struct Pool<'b> {
    /// A whole number of keys, and of pairs, which are a pattern's keys.
    block_words: usize,
    lent: AtomicUsize,
    spare: Mutex<Vec<Block>>,
    claim: Claim<'b>,
    budget: &'b Budget,
}

impl<'b> Pool<'b> {
    pub fn new(key_words: usize, budget: &'b Budget) -> Self {
        Self {
            block_words: BLOCK_WORDS.next_multiple_of(key_words << (key_words % 2)),
            lent: AtomicUsize::new(0),
            spare: Mutex::default(),
            claim: budget.claim(),
            budget,
        }
    }

    pub fn block_bytes(&self) -> usize {
        self.block_words * 8 + BLOCK_OVERHEAD
    }

    pub fn lent_bytes(&self) -> usize {
        self.lent.load(Relaxed) * self.block_bytes()
    }

    pub fn spare_bytes(&self) -> usize {
        lock(&self.spare).len() * self.block_bytes()
    }

    pub fn take(&self) -> Result<Block, Stop> {
        self.lent.fetch_add(1, Relaxed);
        if let Some(block) = lock(&self.spare).pop() {
            return Ok(block);
        }
        self.claim.add(self.block_bytes())?;
        let mut block = Block::new();
        block.try_reserve_exact(self.block_words).map_err(|_| Stop::OutOfMemory)?;
        Ok(block)
    }

    pub fn give_back(&self, blocks: &mut Vec<Block>) {
        self.lent.fetch_sub(blocks.len(), Relaxed);
        blocks.iter_mut().for_each(Block::clear);
        lock(&self.spare).append(blocks);
    }
}

/// Some of a list's keys: what a thread takes at a time.
#[derive(Clone, Copy)]
pub enum Run<'p> {
    Held(&'p [u64]),
    Stored(&'p Extent),
}

impl Run<'_> {
    /// Visits the keys, at most a block at a time.
    pub fn visit(
        self,
        pool: &Pool,
        mut visit: impl FnMut(&[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        match self {
            Self::Held(keys) => visit(keys),
            Self::Stored(extent) => extent.read()?.chunks(pool.block_words).try_for_each(visit),
        }
    }
}

#[derive(Default)]
pub struct KeyList {
    open: Block,
    full: Vec<Block>,
    pub stored: Vec<Extent>,
}

impl KeyList {
    pub fn stored(stored: Vec<Extent>) -> Self {
        Self { stored, ..Self::default() }
    }

    /// Appends one key.
    #[inline(always)]
    pub fn push(&mut self, key: &[u64], pool: &Pool) -> Result<(), Stop> {
        if self.open.capacity() - self.open.len() < key.len() {
            self.open_block(pool)?;
        }
        self.open.extend_from_slice(key);
        Ok(())
    }

    /// Appends any number of keys.
    pub fn extend(&mut self, mut keys: &[u64], pool: &Pool) -> Result<(), Stop> {
        while !keys.is_empty() {
            if self.open.is_empty() || self.open.len() == pool.block_words {
                self.open_block(pool)?;
            }
            let (now, later) = keys.split_at(keys.len().min(pool.block_words - self.open.len()));
            self.open.extend_from_slice(now);
            keys = later;
        }
        Ok(())
    }

    #[cold]
    fn open_block(&mut self, pool: &Pool) -> Result<(), Stop> {
        self.close();
        self.open = pool.take()?;
        Ok(())
    }

    fn close(&mut self) {
        if self.open.capacity() > 0 {
            self.full.push(std::mem::take(&mut self.open));
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &[u64]> {
        self.full.iter().chain([&self.open]).map(Vec::as_slice).filter(|keys| !keys.is_empty())
    }

    pub fn is_in_memory(&self) -> bool {
        self.blocks().next().is_some()
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.stored.iter().map(Run::Stored).chain(self.blocks().map(Run::Held))
    }

    pub fn visit(
        &self,
        pool: &Pool,
        mut visit: impl FnMut(&[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for (index, run) in self.runs().enumerate() {
            if index % 64 == 63 {
                pool.budget.check()?;
            }
            run.visit(pool, &mut visit)?;
        }
        Ok(())
    }

    pub fn words(&self) -> usize {
        self.blocks().map(<[u64]>::len).chain(self.stored.iter().map(Extent::words)).sum()
    }

    /// Moves the keys that are in memory to a file.
    pub fn spill(&mut self, file: &Arc<DataFile>, pool: &Pool) -> Result<(), Stop> {
        self.close();
        for blocks in self.full.chunks(EXTENT_WORDS.div_ceil(pool.block_words)) {
            self.stored.push(file.append(&blocks.concat())?);
        }
        pool.give_back(&mut self.full);
        Ok(())
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.close();
        self.stored.clear();
        pool.give_back(&mut self.full);
    }
}
