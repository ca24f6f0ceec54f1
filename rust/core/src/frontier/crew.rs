//! What the waves of one search work with.

use super::graph::{Graph, Walker};
use super::pile::{Pile, Pool};
use super::sieve::Sieve;
use crate::algorithms::Width;
use crate::runtime::{Budget, Claim, Folder, Stop, Work};

#[derive(Clone, Copy)]
pub struct Crew<'a> {
    pub pool: &'a Pool<'a>,
    pub budget: &'a Budget,
    pub work: &'a Work<'a>,
    /// Where keys go when memory is short.
    pub folder: Option<&'a Folder>,
    /// Whether even tiny layers are split, shared out and put on disk, as tests want.
    pub eager: bool,
}

impl Crew<'_> {
    /// The bytes that piles can still grow by.
    pub fn room(&self) -> usize {
        self.budget.memory_left() + self.pool.spare_bytes()
    }
}

/// One thread's tools.
pub struct Worker<'a, W> {
    pub walker: Box<dyn Walker + 'a>,
    pub sieve: Sieve<'a, W>,
    /// For each part, the successors that wait to be sifted.
    pub outbox: Vec<Pile>,
    pub selected: Vec<u64>,
    pub found: Found<'a>,
}

impl<'a, W: Width> Worker<'a, W> {
    pub fn new(graph: &'a dyn Graph, width: W, budget: &'a Budget) -> Result<Self, Stop> {
        let claim = budget.claim();
        claim.add(graph.walker_bytes())?;
        Ok(Self {
            walker: graph.walker(),
            sieve: Sieve::new(width, budget),
            outbox: Vec::new(),
            selected: Vec::new(),
            found: Found { keys: Vec::new(), claim },
        })
    }
}

/// The keys that end a search: goals, or those where two waves meet.
pub struct Found<'a> {
    pub keys: Vec<u64>,
    claim: Claim<'a>,
}

impl Found<'_> {
    pub fn note(&mut self, key: &[u64]) -> Result<(), Stop> {
        self.claim.reserve(&mut self.keys, key.len())?;
        self.keys.extend_from_slice(key);
        Ok(())
    }
}
