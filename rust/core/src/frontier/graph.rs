//! What a frontier searches: keys, and reversible moves between them.

use crate::space::Expander;

pub trait Graph: Sync {
    fn expander(&self) -> Box<dyn Expander + '_>;
    /// About how much memory an expander takes.
    fn expander_bytes(&self) -> usize;

    /// Whether the search ends at the first layer that holds a goal.
    fn seeks_goals(&self) -> bool {
        false
    }

    /// Whether no move joins two keys of one layer. Duplicate detection can then skip that layer.
    fn is_bipartite(&self) -> bool {
        false
    }

    /// Those of the keys, new at this depth, that are worth keeping. A key that is pruned must also
    /// be pruned at every greater depth.
    fn prune<'k>(&self, keys: &'k [u64], _depth: usize, _buffer: &'k mut Vec<u64>) -> &'k [u64] {
        keys
    }
}
