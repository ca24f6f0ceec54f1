//! The search context that the frontiers of one search share, and each thread's own state.

use super::{DuplicateTable, FilterForm, Graph, KeyList, Pool, Pruner};
use crate::algorithms::Width;
use crate::runtime::{Budget, Claim, Folder, Stop, Work};
use crate::space::Expander;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub pool: &'a Pool<'a>,
    pub budget: &'a Budget,
    pub work: &'a Work<'a>,
    /// Where keys go when memory is short.
    pub folder: Option<&'a Folder>,
    /// That of the archives.
    pub filter: FilterForm,
    /// Whether even tiny layers are split, shared out and put on disk, as tests want.
    pub eager: bool,
}

impl Context<'_> {
    /// The bytes that key lists can still grow by.
    pub fn room(&self) -> usize {
        self.budget.memory_left() + self.pool.spare_bytes()
    }
}

/// One thread's state.
pub struct Worker<'a, W> {
    pub expander: Box<dyn Expander + 'a>,
    pub table: DuplicateTable<'a, W>,
    /// For each shard, the successors that wait for duplicate detection.
    pub outbox: Vec<KeyList>,
    pub pruner: Option<Box<dyn Pruner + 'a>>,
    pub found: Found<'a>,
}

impl<'a, W: Width> Worker<'a, W> {
    pub fn new(graph: &'a dyn Graph, width: W, budget: &'a Budget) -> Result<Self, Stop> {
        let claim = budget.claim_for(graph.expander_bytes())?;
        Ok(Self {
            expander: graph.expander(),
            table: DuplicateTable::new(width, budget),
            outbox: Vec::new(),
            pruner: graph.pruner(),
            found: Found { keys: Vec::new(), marks: width.marks(), claim },
        })
    }
}

/// The keys that end a search: goals, or those where two frontiers meet.
pub struct Found<'a> {
    /// They are kept without their marks.
    pub keys: Vec<u64>,
    marks: u64,
    claim: Claim<'a>,
}

impl Found<'_> {
    pub fn record(&mut self, key: &[u64]) -> Result<(), Stop> {
        self.claim.reserve(&mut self.keys, key.len())?;
        self.keys.push(key[0] & !self.marks);
        self.keys.extend_from_slice(&key[1..]);
        Ok(())
    }
}
