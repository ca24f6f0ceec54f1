//! What a frontier searches: keys, and reversible moves between them.

use crate::runtime::Halt;

/// Takes a batch of successors, and the indices of the goals among them.
pub type Sink<'s> = &'s mut dyn FnMut(&[u64], &[usize]) -> Result<(), Halt>;

pub trait Graph: Sync {
    fn walker(&self) -> Box<dyn Walker + '_>;
    /// About how much memory a walker takes.
    fn walker_bytes(&self) -> usize;

    /// Whether no move joins two keys of one layer, so that duplicate detection can skip that
    /// layer.
    fn is_bipartite(&self) -> bool {
        false
    }

    /// Those of the keys, new at this depth, that are worth keeping. A key that is pruned must also
    /// be pruned at every greater depth.
    fn prune<'k>(&self, keys: &'k [u64], _depth: usize, _buffer: &'k mut Vec<u64>) -> &'k [u64] {
        keys
    }
}

/// One thread's view of a graph.
pub trait Walker: Send {
    /// Hands every successor of the keys to the sink.
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt>;
}
