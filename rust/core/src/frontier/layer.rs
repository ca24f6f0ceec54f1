//! The positions at one distance, split by hash into a power of two of shards.

use super::{KeyList, Pool, Run};
use crate::algorithms::{Width, hash, shard_of};
use crate::runtime::Stop;

pub struct Layer {
    pub shards: Vec<KeyList>,
    pub words: usize,
}

impl Layer {
    pub fn new(shards: Vec<KeyList>) -> Self {
        Self { words: shards.iter().map(KeyList::words).sum(), shards }
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.shards.iter().flat_map(KeyList::runs)
    }

    /// The key lists that hold the keys that would be in `shard` if the layer had `shards` shards.
    fn lists_of(&self, shard: usize, shards: usize) -> impl Iterator<Item = &KeyList> {
        self.shards[shard % self.shards.len()..].iter().step_by(shards)
    }

    /// About how many words `visit_shard` visits.
    pub fn words_in_shard(&self, shard: usize, shards: usize) -> usize {
        self.lists_of(shard, shards).map(KeyList::words).sum::<usize>()
            / shards.div_ceil(self.shards.len())
    }

    /// Visits the keys that would be in `shard` if the layer had `shards` shards.
    pub fn visit_shard(
        &self,
        (shard, shards): (usize, usize),
        width: impl Width,
        pool: &Pool,
        mut visit: impl FnMut(&[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (words, mut chosen) = (width.words(), Vec::new());
        self.lists_of(shard, shards).try_for_each(|list| {
            list.visit(pool, |block| {
                if self.shards.len() >= shards {
                    return visit(block);
                }
                chosen.resize(block.len(), 0);
                let mut kept = 0;
                for key in block.chunks_exact(words) {
                    chosen[kept..][..words].copy_from_slice(key);
                    kept += words * usize::from(shard_of(hash(key), shards) == shard);
                }
                visit(&chosen[..kept])
            })
        })
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.shards.iter_mut().for_each(|list| list.clear(pool));
        self.words = 0;
    }
}
