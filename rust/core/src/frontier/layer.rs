//! The positions at one distance, split by hash into a power of two of shards.

use super::{KeyList, Pool, Run};
use crate::algorithms::{Width, shard_of};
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
        let mut chosen = Vec::new();
        self.lists_of(shard, shards).try_for_each(|list| {
            list.visit(pool, |block| {
                if self.shards.len() >= shards {
                    return visit(block);
                }
                block.clone_into(&mut chosen);
                visit(
                    width.retain(&mut chosen, |_, key| shard_of(width.hash(key), shards) == shard),
                )
            })
        })
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.shards.iter_mut().for_each(|list| list.clear(pool));
        self.words = 0;
    }
}
