//! What a wave spreads over: keys, and reversible moves between them.

use crate::runtime::Halt;

/// Takes a batch of successors, and the indices of the goals among them.
pub type Sink<'s> = &'s mut dyn FnMut(&[u64], &[usize]) -> Result<(), Halt>;

pub trait Graph: Sync {
    fn walker(&self) -> Box<dyn Walker + '_>;
    /// About how much memory a walker takes.
    fn walker_bytes(&self) -> usize;

    /// Whether no move joins two keys of one layer.
    fn alternates(&self) -> bool {
        false
    }

    /// Those of the keys, new at this depth, that are worth keeping. One that is not must not be
    /// at any greater depth either.
    fn select<'k>(&self, keys: &'k [u64], _depth: usize, _buffer: &'k mut Vec<u64>) -> &'k [u64] {
        keys
    }
}

/// One thread's view of a graph.
pub trait Walker: Send {
    /// Hands every successor of the keys to the sink.
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt>;
}
