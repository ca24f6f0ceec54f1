//! What a frontier searches: keys, and reversible moves between them.

use crate::space::Expander;

pub trait Graph: Sync {
    fn expander(&self) -> Box<dyn Expander + '_>;
    /// About how much memory an expander and a pruner take.
    fn expander_bytes(&self) -> usize;
    fn work_per_successor(&self) -> usize;

    /// Whether the search ends at the first layer that holds a goal.
    fn seeks_goals(&self) -> bool {
        false
    }

    /// Whether no move joins two keys of one layer. Duplicate detection can then skip that layer.
    fn is_bipartite(&self) -> bool {
        false
    }

    /// One thread's means to leave keys out, if any are to be.
    fn pruner(&self) -> Option<Box<dyn Pruner + '_>> {
        None
    }
}

pub trait Pruner: Send {
    /// Says of each key, new at this depth, whether it is worth keeping. A key that is pruned must
    /// also be pruned at every greater depth.
    fn keeps(&mut self, keys: &[u64], depth: usize) -> &[bool];
}
