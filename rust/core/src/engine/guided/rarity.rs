//! How unusual a position is.
//!
//! A *fact* is a kind at a place. Each situation counts how often it has seen each fact, and a
//! position is as rare as its rarest fact. A new situation has low counts, so it is served until it
//! has caught up with the others, and shuffling the same pieces in one corner soon stops paying.

use super::aim::{Aim, Spot};
use crate::algorithms::KeyIndex;
use crate::runtime::{Budget, Claim, Stop};

/// On large boards several facts share a counter.
const MAX_COUNTERS: usize = 8192;

pub struct Rarity<'b> {
    situations: KeyIndex<'b>,
    /// A row of counters for each situation.
    counts: Vec<u32>,
    row: usize,
    claim: Claim<'b>,
}

impl<'b> Rarity<'b> {
    pub fn new(aim: &Aim, budget: &'b Budget) -> Self {
        let facts = aim.puzzle.kinds().len() * aim.puzzle.frame().area();
        let row = facts.next_power_of_two().min(MAX_COUNTERS);
        Self { situations: KeyIndex::new(1, budget), counts: vec![], row, claim: budget.claim() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.counts)
    }

    /// Counts the facts of a position, and returns how often the rarest has now been seen.
    pub fn observe(&mut self, aim: &Aim, situation: u64, layout: &[Spot]) -> Result<u32, Stop> {
        let first = self.situations.insert(&[situation])? * self.row;
        if first == self.counts.len() {
            self.claim.reserve(&mut self.counts, self.row)?;
            self.counts.resize(first + self.row, 0);
        }
        let (counts, frame) = (&mut self.counts[first..][..self.row], aim.puzzle.frame());
        let mut rarest = u32::MAX;
        for (&[row, col], &kind) in layout.iter().zip(&aim.kinds) {
            let fact = (kind * frame.height + usize::from(row)) * frame.width + usize::from(col);
            let count = &mut counts[fact & (self.row - 1)];
            *count = count.saturating_add(1);
            rarest = rarest.min(*count);
        }
        Ok(rarest)
    }
}
