//! Count-based novelty: how unusual a position is.
//!
//! A *fact* is a kind at a place. Each partition of the positions counts how often it has seen each
//! fact, and a position is as novel as its rarest fact. A new partition has low counts, so it is
//! preferred until it has caught up, and shuffling the same pieces in one corner soon ranks last.

use super::{Layout, Subgoal};
use crate::algorithms::KeyIndex;
use crate::runtime::{Budget, Claim, Stop};

/// On large boards several facts share a counter.
const MAX_COUNTERS: usize = 8192;

pub struct Novelty<'b> {
    partitions: KeyIndex<'b>,
    /// A row of counters for each partition.
    counts: Vec<u32>,
    row: usize,
    claim: Claim<'b>,
}

impl<'b> Novelty<'b> {
    pub fn new(subgoal: &Subgoal, budget: &'b Budget) -> Self {
        let facts = subgoal.puzzle.kinds().len() * subgoal.puzzle.frame().area();
        let row = facts.next_power_of_two().min(MAX_COUNTERS);
        Self { partitions: KeyIndex::new(1, budget), counts: vec![], row, claim: budget.claim() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.counts)
    }

    /// Counts a position's facts in the partition `key`, and returns the rarest one's new count.
    pub fn observe(&mut self, subgoal: &Subgoal, key: u64, layout: &Layout) -> Result<u32, Stop> {
        let first = self.partitions.insert(&[key])? * self.row;
        if first == self.counts.len() {
            self.claim.reserve(&mut self.counts, self.row)?;
            self.counts.resize(first + self.row, 0);
        }
        let (counts, frame) = (&mut self.counts[first..][..self.row], subgoal.puzzle.frame());
        let mut rarest = u32::MAX;
        for (&[row, col], &kind) in layout.iter().zip(&subgoal.kinds) {
            let fact = (kind * frame.height + usize::from(row)) * frame.width + usize::from(col);
            let count = &mut counts[fact & (self.row - 1)];
            *count = count.saturating_add(1);
            rarest = rarest.min(*count);
        }
        Ok(rarest)
    }
}
